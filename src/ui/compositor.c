#include "ui/compositor.h"

#include "render/gl.h"
#include "ui/scene_cache.h"

struct sp_compositor {
    // A renderer keeps one trace's ground and meshes. All but the first are made on first use.
    sp_renderer *renderers[SP_MOST_RUNS];
    sp_canvas *canvas;   // made on first use, as finding fonts takes time
    sp_scene_cache pane; // holds each run's picture, on its way to its place
};

sp_compositor *sp_compositor_create(sp_quality quality, char **error) {
    sp_renderer *renderer = sp_renderer_create(quality, error);
    if (!renderer)
        return NULL;
    return sp_duplicate(&(sp_compositor){.renderers = {renderer}}, sizeof(sp_compositor));
}

void sp_compositor_destroy(sp_compositor *compositor) {
    if (!compositor)
        return;
    sp_dispose(&compositor->canvas, sp_canvas_destroy);
    sp_scene_cache_clear(&compositor->pane);
    for (int run = 0; run < SP_MOST_RUNS; run++)
        sp_dispose(&compositor->renderers[run], sp_renderer_destroy);
    free(compositor);
}

sp_renderer *sp_compositor_renderer(sp_compositor *compositor) {
    return compositor->renderers[0];
}

void sp_compositor_clear_caches(sp_compositor *compositor) {
    for (int run = 0; run < SP_MOST_RUNS && compositor->renderers[run]; run++)
        sp_renderer_clear_caches(compositor->renderers[run]);
}

static bool has_overlays(const sp_frame *frame, unsigned overlays) {
    bool any = overlays & SP_OVERLAY_CLOCK || frame->stat_count > 0 || *frame->caption ||
               frame->state_count > 0 || frame->node_count > 0 || frame->earthwork_count > 0;
    for (size_t i = 0; i < frame->object_count && !any; i++)
        any = *frame->objects[i].label;
    return any && overlays != 0;
}

static sp_canvas *canvas_of(sp_compositor *compositor) {
    if (!compositor->canvas)
        compositor->canvas = sp_canvas_create();
    return compositor->canvas;
}

static bool draw_with(sp_compositor *compositor, sp_renderer *renderer, sp_trace *trace,
                      const sp_frame *frame, const sp_render_params *params, unsigned overlays,
                      char **error) {
    sp_render_params anchored = *params;
    anchored.anchor = sp_trace_site_summary(trace).anchor;
    anchored.start = sp_trace_progress(trace).start;
    if (!sp_renderer_draw(renderer, frame, &anchored, error))
        return false;
    const bool has_scale = params->view.plan || params->cut_fill_range > 0;
    if (!has_overlays(frame, overlays) && !(has_scale && overlays & SP_OVERLAY_SCALE))
        return true;
    sp_canvas *canvas = canvas_of(compositor);
    sp_label_rects placed;
    do {
        sp_canvas_begin(canvas, params->size, sp_overlay_scale(params->size), &(sp_controls){0});
        sp_overlay_draw(canvas, &(sp_overlay){trace, frame, params, overlays, canvas->bounds},
                        &placed);
    } while (!sp_canvas_end(canvas));
    sp_canvas_render(canvas);
    return true;
}

bool sp_compositor_draw(sp_compositor *compositor, sp_trace *trace, const sp_frame *frame,
                        const sp_render_params *params, unsigned overlays, char **error) {
    return draw_with(compositor, compositor->renderers[0], trace, frame, params, overlays, error);
}

// Draws a run into the compositor's own buffer.
static bool draw_pane(sp_compositor *compositor, const sp_runs *runs, uint32_t number,
                      sp_render_params params, unsigned overlays, char **error) {
    const sp_shown_trace *run = &runs->items[number];
    sp_renderer **renderer = &compositor->renderers[number];
    if (!*renderer)
        *renderer = sp_renderer_create(sp_renderer_quality(compositor->renderers[0]), error);
    params.framebuffer = sp_scene_cache_fit(&compositor->pane, &params);
    if (number != runs->current) {
        params.selected = SP_NO_ID;
        params.selected_part = NULL;
        params.clashing = NULL;
    }
    return *renderer && draw_with(compositor, *renderer, run->trace, run->frame, &params,
                                  overlays & ~SP_OVERLAY_STATS, error);
}

static void draw_titles_and_charts(sp_canvas *canvas, const sp_runs *runs, const sp_panes *panes) {
    double time = -INFINITY;
    for (uint32_t run = 0; run < runs->count; run++)
        time = fmax(time, runs->items[run].frame->time - sp_runs_offset(runs, run));
    do {
        sp_canvas_begin(canvas, panes->whole, sp_overlay_scale(panes->whole), &(sp_controls){0});
        sp_panes_draw_titles(canvas, panes, runs);
        sp_panes_draw_charts(canvas, panes, runs, time);
    } while (!sp_canvas_end(canvas));
    sp_canvas_render(canvas);
}

bool sp_compositor_draw_runs(sp_compositor *compositor, const sp_runs *runs, const sp_panes *panes,
                             const sp_render_params *params, unsigned overlays, char **error) {
    if (runs->count == 1)
        return sp_compositor_draw(compositor, runs->items[0].trace, runs->items[0].frame, params,
                                  overlays, error);
    glBindFramebuffer(GL_FRAMEBUFFER, params->framebuffer);
    glClearColor(0x15 / 255.0F, 0x18 / 255.0F, 0x1D / 255.0F, 1); // as SP_COLOR_INK
    glClear(GL_COLOR_BUFFER_BIT);
    for (uint32_t run = 0; run < runs->count; run++) {
        if (!draw_pane(compositor, runs, run, *params, overlays, error))
            return false;
        const sp_rect place = panes->scenes[run];
        sp_scene_cache_copy(&compositor->pane, params->framebuffer, (int)place.x,
                            panes->whole.height - (int)sp_bottom(place));
    }
    if (overlays)
        draw_titles_and_charts(canvas_of(compositor), runs, panes);
    return true;
}

// A range that was asked for is in the first run's unit.
double sp_runs_cut_fill_range(sp_cut_fill_view view, const sp_runs *runs) {
    double range = 0;
    for (uint32_t i = 0; i < (view.range > 0 ? 1 : runs->count); i++)
        range = fmax(range, sp_cut_fill_range(view, runs->items[i].trace, runs->items[i].frame));
    return range;
}

unsigned sp_compositor_extras(const sp_compositor *compositor) {
    const bool fine = sp_renderer_quality(compositor->renderers[0]) == SP_QUALITY_HIGH;
    return SP_WITH_INSTANCES | SP_WITH_PARTICLES | (fine ? SP_WITH_DETAIL : 0);
}
