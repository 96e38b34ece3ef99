// The scene behind the interface, kept in a buffer so that it is drawn only when it changes.
#pragma once

#include "ui/compositor.h"

typedef struct sp_scene_cache {
    unsigned buffer;
    sp_shot shot; // what the buffer holds
} sp_scene_cache;

void sp_scene_cache_clear(sp_scene_cache *cache);

// Whether it was last drawn with this view, size and selection.
bool sp_scene_cache_shows(const sp_scene_cache *cache, const sp_shot *shot);

// As sp_compositor_draw, into its own buffer.
bool sp_scene_cache_draw(sp_scene_cache *cache, sp_compositor *compositor, sp_trace *trace,
                         const sp_frame *frame, sp_shot shot, unsigned overlays, char **error);

// Copies it to the window, and leaves the window bound.
void sp_scene_cache_show(const sp_scene_cache *cache);
