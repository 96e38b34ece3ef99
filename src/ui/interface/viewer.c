#include "ui/interface/viewer.h"

#include "base/instant.h"
#include "render/gl.h"

static const double longest_step = 2; // seconds; a longer gap is a stopped process

// Returns whether anything changed.
static bool update_runs(sp_viewer *viewer) {
    sp_runs *runs = &viewer->ui->runs;
    bool changed = false;
    runs->count = viewer->playbacks.count;
    for (uint32_t run = 0; run < runs->count; run++)
        changed |= sp_playback_update(viewer->playbacks.items[run], &runs->items[run]);
    sp_ui_update_shown(viewer->ui);
    return changed;
}

sp_viewer *sp_viewer_create(const sp_playbacks *playbacks, const sp_viewer_options *options,
                            char **error) {
    sp_compositor *compositor = sp_compositor_create(options->quality, error);
    if (!compositor)
        return NULL;
    sp_viewer *viewer = sp_new(sp_viewer, 1);
    *viewer = (sp_viewer){
        .ui = sp_ui_create(options->transport, options->framing, &options->clipboard),
        .compositor = compositor,
        .playbacks = *playbacks,
        .offers_charts = playbacks->count > 1,
        .pacer = sp_pacer_create(options->holds_frame_rate),
        .applied.fluid = SP_NO_ID,
        .ticked = sp_wall_seconds(),
    };
    update_runs(viewer);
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

void sp_viewer_change_trace(sp_viewer *viewer, const sp_playbacks *playbacks, bool reload) {
    sp_ui_change_trace(viewer->ui, reload);
    if (viewer->compositor)
        sp_compositor_clear_caches(viewer->compositor);
    viewer->playbacks = *playbacks;
    viewer->offers_charts = playbacks->count > 1 && !reload;
    for (uint32_t run = 0; run < playbacks->count && viewer->applied.fluid != SP_NO_ID; run++)
        sp_playback_set_overrides(playbacks->items[run], NULL);
    viewer->applied.fluid = SP_NO_ID;
    update_runs(viewer);
}

void sp_viewer_handle(sp_viewer *viewer, const sp_input_event *event) {
    sp_ui_handle(viewer->ui, event);
    viewer->stale = true;
}

static void apply_overrides(sp_viewer *viewer) {
    sp_overrides *overrides = &viewer->ui->overrides;
    const uint32_t current = viewer->ui->runs.current;
    for (uint32_t run = 0; run < viewer->playbacks.count; run++)
        if (run != current && overrides->fluid == SP_NO_ID)
            sp_playback_set_overrides(viewer->playbacks.items[run], NULL);
    if (!sp_playback_set_overrides(viewer->playbacks.items[current],
                                   overrides->fluid == SP_NO_ID ? NULL : overrides)) {
        sp_ui_notify(viewer->ui, "Those settings would pass the limit on particles");
        *overrides = viewer->applied;
    }
    viewer->applied = *overrides;
}

// Clashes are still being found after a trace has been read, and each renews the table.
static void update_study(sp_viewer *viewer) {
    sp_ui *ui = viewer->ui;
    sp_study_run runs[SP_MOST_RUNS] = {0};
    uint32_t findings = 0;
    for (uint32_t run = 0; run < ui->runs.count; run++) {
        const double done =
            sp_playback_prepare_results(viewer->playbacks.items[run], &runs[run].results);
        ui->studied = (run + done) / ui->runs.count;
        viewer->stale |= done < 1;
        if (done < 1)
            return;
        runs[run].lists = ui->runs.items[run].lists;
        runs[run].units = SP_UNITS_OF(&ui->runs.items[run].progress);
        findings += runs[run].lists->findings;
    }
    if (ui->study.count > 0 && findings == viewer->findings)
        return;
    sp_study_release(&ui->study);
    ui->study = sp_study_of(runs, ui->runs.count);
    viewer->findings = findings;
    viewer->stale = true;
}

// On a phone the charts would leave the panes too little room.
static void offer_charts(sp_viewer *viewer) {
    sp_ui *ui = viewer->ui;
    for (uint32_t run = 0; run < ui->runs.count && viewer->offers_charts; run++) {
        if (ui->free_area.width > 0 && sp_trace_stat_name(ui->runs.items[run].trace, 0)) {
            viewer->offers_charts = false;
            ui->dock = ui->dock || ui->narrow ? ui->dock : SP_PANEL_CHARTS;
            viewer->stale = true;
        }
    }
}

void sp_viewer_poll(sp_viewer *viewer, double now) {
    sp_ui *ui = viewer->ui;
    ui->controls.now = now; // a notice lasts from now, even after idling
    if (sp_ui_take_request(ui, SP_REQUEST_OVERRIDES))
        apply_overrides(viewer);
    viewer->stale |= update_runs(viewer);
    offer_charts(viewer);
    if (ui->dock == SP_PANEL_REPORT && ui->shown.progress.finished)
        update_study(viewer);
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
    ui->scale = scale;
    sp_ui_arrange_panes(ui);
}

void sp_viewer_show_time(sp_viewer *viewer, double time) {
    sp_ui *ui = viewer->ui;
    viewer->marked = sp_wall_seconds();
    sp_pacer_end(&viewer->pacer,
                 viewer->marked); // simulating is not timed, as no level shortens it
    const unsigned extras = sp_compositor_extras(viewer->compositor);
    bool is_new = !ui->shown.frame;
    ui->unprepared = 0;
    for (uint32_t run = 0; run < ui->runs.count; run++) {
        sp_playback *playback = viewer->playbacks.items[run];
        bool is_built = false;
        ui->runs.items[run].frame =
            sp_playback_frame(playback, sp_runs_time(&ui->runs, run, time), extras, &is_built);
        ui->unprepared += sp_playback_unprepared(playback) / ui->runs.count;
        is_new |= is_built;
    }
    viewer->stale |= ui->unprepared > 0;
    viewer->has_new_frame |= is_new;
    sp_ui_show(ui, is_new);
    if (is_new)
        sp_viewer_count_cost(viewer, SP_COST_FRAME);
}

static bool is_dragging(const sp_ui *ui) {
    return ui->drag.moved && ui->drag.button < SP_BUTTON_COUNT &&
           ui->controls.buttons[ui->drag.button];
}

// Whether the scene needs drawing. If so, sets the params's reduction.
static bool begin_picture(sp_viewer *viewer, sp_render_params *params) {
    const sp_ui *ui = viewer->ui;
    const double now = sp_wall_seconds();
    const bool playing = sp_transport_is_moving(&ui->transport, &ui->shown.progress);
    if (viewer->was_playing && !ui->transport.playing)
        sp_pacer_stop(&viewer->pacer);
    viewer->was_playing = playing;
    if (!viewer->has_new_frame &&
        sp_scene_cache_holds(&viewer->cache, &ui->runs, &ui->panes, params))
        return sp_pacer_begin_still(&viewer->pacer, now);
    params->reduction =
        sp_pacer_begin(&viewer->pacer, playing || ui->flying || is_dragging(ui), now);
    return true;
}

bool sp_viewer_draw_scene(sp_viewer *viewer, char **error) {
    const sp_ui *ui = viewer->ui;
    sp_render_params params = sp_ui_render_params(ui);
    if (!begin_picture(viewer, &params))
        return true;
    if (!sp_scene_cache_draw(&viewer->cache, viewer->compositor, &ui->runs, &ui->panes, params, 0,
                             error))
        return false;
    sp_viewer_count_cost(viewer, SP_COST_SCENE);
    viewer->has_new_frame = false;
    viewer->stale = true;
    return true;
}

void sp_viewer_draw_interface(sp_viewer *viewer) {
    sp_ui *ui = viewer->ui;
    const float covered = ui->covered;
    const sp_rect area = ui->free_area;
    sp_scene_cache_show(&viewer->cache, ui->screen);
    sp_ui_draw(ui, ui->controls.now);
    sp_viewer_count_cost(viewer, SP_COST_INTERFACE);
    const bool moves_panes = ui->runs.count > 1 && (ui->free_area.width != area.width ||
                                                    ui->free_area.height != area.height);
    viewer->stale = ui->covered != covered || moves_panes;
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
