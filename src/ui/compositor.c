#include "ui/compositor.h"

struct sp_compositor {
    sp_renderer *renderer;
    sp_canvas *canvas; // made on first use, as finding fonts takes time
};

sp_compositor *sp_compositor_create(sp_quality quality, char **error) {
    sp_renderer *renderer = sp_renderer_create(quality, error);
    if (!renderer)
        return NULL;
    return sp_duplicate(&(sp_compositor){.renderer = renderer}, sizeof(sp_compositor));
}

void sp_compositor_destroy(sp_compositor *compositor) {
    if (!compositor)
        return;
    sp_dispose(&compositor->canvas, sp_canvas_destroy);
    sp_renderer_destroy(compositor->renderer);
    free(compositor);
}

sp_renderer *sp_compositor_renderer(sp_compositor *compositor) {
    return compositor->renderer;
}

static bool has_overlays(const sp_frame *frame, unsigned overlays) {
    bool any = overlays & SP_OVERLAY_CLOCK || frame->stat_count > 0 || *frame->caption ||
               frame->state_count > 0 || frame->node_count > 0 || frame->earthwork_count > 0;
    for (size_t i = 0; i < frame->object_count && !any; i++)
        any = *frame->objects[i].label;
    return any && overlays != 0;
}

bool sp_compositor_draw(sp_compositor *compositor, sp_trace *trace, const sp_frame *frame,
                        const sp_render_params *params, unsigned overlays, char **error) {
    sp_render_params anchored = *params;
    anchored.anchor = sp_trace_site_summary(trace).anchor;
    anchored.start = sp_trace_progress(trace).start;
    if (!sp_renderer_draw(compositor->renderer, frame, &anchored, error))
        return false;
    const bool has_scale = params->view.plan || params->cut_fill_range > 0;
    if (!has_overlays(frame, overlays) && !(has_scale && overlays & SP_OVERLAY_SCALE))
        return true;
    if (!compositor->canvas)
        compositor->canvas = sp_canvas_create();
    sp_canvas *canvas = compositor->canvas;
    sp_label_rects placed;
    do {
        sp_canvas_begin(canvas, params->size, sp_overlay_scale(params->size), &(sp_controls){0});
        sp_overlay_draw(canvas, &(sp_overlay){trace, frame, params, overlays, canvas->bounds},
                        &placed);
    } while (!sp_canvas_end(canvas));
    sp_canvas_render(canvas);
    return true;
}

unsigned sp_compositor_extras(const sp_compositor *compositor) {
    const bool fine = sp_renderer_quality(compositor->renderer) == SP_QUALITY_HIGH;
    return SP_WITH_INSTANCES | SP_WITH_PARTICLES | (fine ? SP_WITH_DETAIL : 0);
}
