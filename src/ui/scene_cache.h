// The drawn scene behind the interface, kept so that the scene is redrawn only on a change.
#pragma once

#include "ui/compositor.h"

// All zeros is an empty cache.
typedef struct sp_scene_cache {
    unsigned buffer;
    sp_render_params params; // what the buffer holds
} sp_scene_cache;

void sp_scene_cache_clear(sp_scene_cache *cache);

// Whether the cache was last drawn with this view, size, selection and colouring.
bool sp_scene_cache_holds(const sp_scene_cache *cache, const sp_render_params *params);

// As sp_compositor_draw, into the cache's buffer.
bool sp_scene_cache_draw(sp_scene_cache *cache, sp_compositor *compositor, sp_trace *trace,
                         const sp_frame *frame, sp_render_params params, unsigned overlays,
                         char **error);

// Copies the cache to the top left of the default framebuffer, which is left bound.
void sp_scene_cache_show(const sp_scene_cache *cache, sp_size screen);
