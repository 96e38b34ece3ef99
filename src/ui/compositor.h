// Composes a whole picture from the scene and its overlays. Needs a current GL context with glad
// loaded, and no window. The pixels depend on the arguments alone.
#pragma once

#include "ui/auto_camera.h"
#include "ui/cut_fill_scale.h"
#include "ui/overlay.h"
#include "ui/panes.h"

typedef struct sp_compositor sp_compositor;

sp_compositor *sp_compositor_create(sp_quality quality, char **error);
void sp_compositor_destroy(sp_compositor *compositor);

// The compositor owns the renderer.
sp_renderer *sp_compositor_renderer(sp_compositor *compositor);

// Call this when a trace that has been drawn is closed.
void sp_compositor_clear_caches(sp_compositor *compositor);

// Draws a frame of `trace`, built with instances and particles, and the SP_OVERLAY_ bits asked for.
// The params's anchor and start are taken from the trace. Leaves the params's framebuffer bound.
bool sp_compositor_draw(sp_compositor *compositor, sp_trace *trace, const sp_frame *frame,
                        const sp_render_params *params, unsigned overlays, char **error);

// Draws each run's frame in its pane, as sp_compositor_draw would draw it alone, but that the STATs
// share charts. `params` has a pane's size, and the current run's selection.
bool sp_compositor_draw_runs(sp_compositor *compositor, const sp_runs *runs, const sp_panes *panes,
                             const sp_render_params *params, unsigned overlays, char **error);

// As sp_cut_fill_range, for one scale that suits every run.
double sp_runs_cut_fill_range(sp_cut_fill_view view, const sp_runs *runs);

// The SP_WITH_ extras that a frame needs, to be drawn by this compositor.
unsigned sp_compositor_extras(const sp_compositor *compositor);
