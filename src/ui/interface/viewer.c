#include "ui/interface/viewer.h"

#include "base/instant.h"
#include "render/gl.h"

static const double longest_step = 2; // seconds; a longer gap is a stopped process

sp_viewer *sp_viewer_create(sp_playback *playback, const sp_viewer_options *options, char **error) {
    sp_compositor *compositor = sp_compositor_create(options->quality, error);
    if (!compositor)
        return NULL;
    sp_viewer *viewer = sp_new(sp_viewer, 1);
    *viewer = (sp_viewer){
        .ui = sp_ui_create(options->transport, options->framing, &options->clipboard),
        .compositor = compositor,
        .playback = playback,
        .applied.fluid = SP_NO_ID,
        .ticked = sp_wall_seconds(),
    };
    sp_playback_update(playback, &viewer->ui->shown);
    return viewer;
}

void sp_viewer_destroy(sp_viewer *viewer) {
    sp_ui_destroy(viewer->ui);
    sp_viewer_release_gl(viewer);
    free(viewer);
}

bool sp_viewer_set_quality(sp_viewer *viewer, sp_quality quality, char **error) {
    sp_viewer_release_gl(viewer);
    viewer->compositor = sp_compositor_create(quality, error);
    return viewer->compositor != NULL;
}

void sp_viewer_release_gl(sp_viewer *viewer) {
    sp_scene_cache_clear(&viewer->cache);
    sp_dispose(&viewer->compositor, sp_compositor_destroy);
}

void sp_viewer_change_trace(sp_viewer *viewer, sp_playback *playback, bool reload) {
    sp_ui_change_trace(viewer->ui, reload);
    if (viewer->compositor)
        sp_renderer_clear_caches(sp_compositor_renderer(viewer->compositor));
    viewer->playback = playback;
    viewer->applied.fluid = SP_NO_ID;
    sp_playback_update(playback, &viewer->ui->shown);
}

void sp_viewer_handle(sp_viewer *viewer, const sp_input_event *event) {
    sp_ui_handle(viewer->ui, event);
    viewer->stale = true;
}

static void apply_overrides(sp_viewer *viewer) {
    sp_overrides *overrides = &viewer->ui->overrides;
    if (!sp_playback_set_overrides(viewer->playback,
                                   overrides->fluid == SP_NO_ID ? NULL : overrides)) {
        sp_ui_notify(viewer->ui, "Those settings would pass the limit on particles");
        *overrides = viewer->applied;
    }
    viewer->applied = *overrides;
}

void sp_viewer_poll(sp_viewer *viewer, double now) {
    sp_ui *ui = viewer->ui;
    ui->controls.now = now; // a notice lasts from now, even after idling
    if (sp_ui_take_request(ui, SP_REQUEST_OVERRIDES))
        apply_overrides(viewer);
    viewer->stale |= sp_playback_update(viewer->playback, &ui->shown);
    if (ui->notice && now > ui->notice_until) {
        sp_dispose(&ui->notice, free);
        viewer->stale = true;
    }
}

void sp_viewer_advance(sp_viewer *viewer, double now) {
    sp_ui_advance(viewer->ui, fmin(now - viewer->ticked, longest_step));
    viewer->ticked = now;
}

void sp_viewer_resize(sp_viewer *viewer, sp_size size, float scale) {
    sp_ui *ui = viewer->ui;
    viewer->stale |= ui->scale != scale || ui->screen.height != size.height;
    ui->screen = size;
    ui->size = (sp_size){size.width, MAX(size.height - (int)(ui->covered * scale), 1)};
    ui->scale = scale;
}

void sp_viewer_show_time(sp_viewer *viewer, double time) {
    sp_ui *ui = viewer->ui;
    viewer->marked = sp_wall_seconds();
    bool is_new = false;
    const sp_frame *frame = sp_playback_frame(viewer->playback, time,
                                              sp_compositor_extras(viewer->compositor), &is_new);
    ui->unprepared = sp_playback_unprepared(viewer->playback);
    viewer->stale |= ui->unprepared > 0;
    viewer->has_new_frame |= is_new;
    sp_ui_show(ui, frame, is_new);
    if (is_new)
        sp_viewer_count_cost(viewer, SP_COST_FRAME);
}

bool sp_viewer_draw_scene(sp_viewer *viewer, char **error) {
    const sp_shown_trace *shown = &viewer->ui->shown;
    const sp_render_params params = sp_ui_render_params(viewer->ui);
    if (!viewer->has_new_frame && sp_scene_cache_holds(&viewer->cache, &params))
        return true;
    if (!sp_scene_cache_draw(&viewer->cache, viewer->compositor, shown->trace, shown->frame, params,
                             0, error))
        return false;
    sp_viewer_count_cost(viewer, SP_COST_SCENE);
    viewer->has_new_frame = false;
    viewer->stale = true;
    return true;
}

void sp_viewer_draw_interface(sp_viewer *viewer) {
    sp_ui *ui = viewer->ui;
    const float covered = ui->covered;
    sp_scene_cache_show(&viewer->cache, ui->screen);
    sp_ui_draw(ui, ui->controls.now);
    sp_viewer_count_cost(viewer, SP_COST_INTERFACE);
    viewer->stale = ui->covered != covered;
}

// GL is asynchronous, so its time is charged to the right step only after glFinish.
void sp_viewer_count_cost(sp_viewer *viewer, sp_cost cost) {
    sp_ui *ui = viewer->ui;
    if (ui->showing_costs)
        glFinish();
    const double now = sp_wall_seconds();
    const double taken = now - viewer->marked;
    ui->costs[cost] = sp_mix(ui->costs[cost], taken, viewer->counts[cost] ? 0.25 : 1);
    viewer->totals[cost] += taken;
    viewer->counts[cost]++;
    viewer->marked = now;
}
