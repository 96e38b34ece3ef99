// Composes a whole picture from the scene and its overlays. Needs a current GL context with glad
// loaded, and no window. The pixels depend on the arguments alone.
#pragma once

#include "ui/auto_camera.h"
#include "ui/overlay.h"

typedef struct sp_compositor sp_compositor;

sp_compositor *sp_compositor_create(sp_quality quality, char **error);
void sp_compositor_destroy(sp_compositor *compositor);

// The compositor owns the renderer.
sp_renderer *sp_compositor_renderer(sp_compositor *compositor);

// Draws a frame of `trace`, built with instances and particles, and the SP_OVERLAY_ bits asked for.
// The params's anchor and start are taken from the trace. Leaves the params's framebuffer bound.
bool sp_compositor_draw(sp_compositor *compositor, sp_trace *trace, const sp_frame *frame,
                        const sp_render_params *params, unsigned overlays, char **error);

// The SP_WITH_ extras that a frame needs, to be drawn by this compositor.
unsigned sp_compositor_extras(const sp_compositor *compositor);
