// The drawn scene behind the interface, kept so that the scene is redrawn only on a change.
#pragma once

#include "render/gpu.h"
#include "ui/compositor.h"

// All zeros is an empty cache.
typedef struct sp_scene_cache {
    sp_render_texture buffer;
    sp_size size;            // as shown
    sp_size stored;          // smaller, for a reduced picture
    sp_render_params params; // these three are what the buffer holds
    sp_panes panes;
    uint32_t current_run;
} sp_scene_cache;

void sp_scene_cache_clear(sp_scene_cache *cache);

// Whether the cache was last drawn with these panes, and this view, selection and colouring.
bool sp_scene_cache_holds(const sp_scene_cache *cache, const sp_runs *runs, const sp_panes *panes,
                          const sp_render_params *params);

// Sizes the buffer for a picture that is drawn with these params, and returns its framebuffer.
unsigned sp_scene_cache_fit(sp_scene_cache *cache, const sp_render_params *params);

// As sp_compositor_draw_runs, into the cache's buffer.
bool sp_scene_cache_draw(sp_scene_cache *cache, sp_compositor *compositor, const sp_runs *runs,
                         const sp_panes *panes, sp_render_params params, unsigned overlays,
                         char **error);

// Copies the cache, at its full size, to a place in a framebuffer, which is left bound.
void sp_scene_cache_copy(const sp_scene_cache *cache, unsigned framebuffer, int left, int bottom);

// Copies the cache to the top left of the default framebuffer, which is left bound.
void sp_scene_cache_show(const sp_scene_cache *cache, sp_size screen);
