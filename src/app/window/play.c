#include "app/commands.h"

#include "app/import_progress.h"
#include "app/network/sync.h"
#include "app/picture.h"
#include "app/report.h"
#include "app/stopwatch.h"
#include "app/window/display.h"
#include "app/window/document.h"
#include "app/window/video.h"
#include "base/os/interrupt.h"
#include "ui/interface/viewer.h"

// Seconds between polls of the input, the file and signals, while nothing moves.
static const double short_wait = 0.04, long_wait = 0.2;
static const double shortest_frame = 1.0 / 240; // for displays that do not wait for the screen
static const double video_notice_seconds = 20;  // as the user may have looked away meanwhile

typedef struct play_session {
    const sp_options *options;
    sp_document *documents[SP_MOST_RUNS];
    sp_document *reloading[SP_MOST_RUNS]; // a changed file, until read as far as the playhead
    uint32_t count;
    sp_display *display;
    sp_viewer *viewer;
    sp_ui *ui; // the viewer's
    sp_sync *sync;
    sp_video *video;  // being saved, or NULL
    const char *at;   // --at, until the trace's unit of time is known
    const char *view; // --view, until the trace is known to have or lack that view
    bool stopped;
} play_session;

static void print_costs(const play_session *play) {
    static const char *const names[] = {"frame", "scene", "interface", "present"};
    for (sp_cost cost = 0; cost < SP_COST_COUNT; cost++)
        g_printerr("%-10s %8.2f ms each, %u times\n", names[cost],
                   1000 * play->viewer->totals[cost] / MAX(play->viewer->counts[cost], 1),
                   play->viewer->counts[cost]);
    sp_print_renderer();
}

static void share_document(play_session *play) {
    sp_sync_show_trace(play->sync, play->ui->shown.name, sp_document_byte_log(play->documents[0]));
}

// Gives runs of one name titles that tell them apart.
static sp_playbacks titled_playbacks(const play_session *play) {
    sp_playbacks playbacks = {.count = play->count};
    sp_trace_paths paths = sp_traces_of(play->options);
    for (uint32_t i = 0; i < play->count; i++) {
        const char *path = sp_document_path(play->documents[i]);
        paths.items[i] = path ? path : paths.items[i];
        playbacks.items[i] = sp_document_playback(play->documents[i]);
    }
    for (uint32_t i = 0; i < play->count && play->count > 1; i++) {
        SP_AUTOFREE char *title = sp_run_title(paths.items, i);
        sp_playback_rename(playbacks.items[i], title);
    }
    return playbacks;
}

static void replace_document(play_session *play, uint32_t run, sp_document *document, bool reload) {
    sp_document *old = play->documents[run];
    play->documents[run] = document;
    const sp_playbacks playbacks = titled_playbacks(play);
    sp_viewer_change_trace(play->viewer, &playbacks, reload);
    sp_document_close(old);
    share_document(play);
}

// NULL, with a notice, if the trace cannot be opened.
static sp_document *open_with(play_session *play, uint32_t run, const char *path,
                              const sp_options *options) {
    SP_AUTOFREE char *error = NULL;
    sp_dispose(&play->reloading[run], sp_document_close);
    sp_document *document = sp_document_open(path, options, &error);
    if (document)
        sp_document_start(document);
    else
        sp_ui_notify(play->ui, "%s", error);
    play->viewer->stale = true;
    return document;
}

// Only the first input is recorded.
static sp_document *open_another(play_session *play, uint32_t run, const char *path) {
    if (play->options->join) {
        sp_ui_notify(play->ui, "The leader chooses the trace");
        return NULL;
    }
    sp_options options = *play->options;
    options.record = options.listen = NULL;
    return open_with(play, run, path, &options);
}

static void poll_leader(play_session *play) {
    bool reload = false;
    const sp_options *options = sp_sync_take_trace(play->sync, &reload);
    sp_document *document = options ? open_with(play, 0, options->operand, options) : NULL;
    if (document)
        replace_document(play, 0, document, reload);
}

static void reload(play_session *play, uint32_t run) {
    const char *path = sp_document_path(play->documents[run]);
    if (!path)
        sp_ui_notify(play->ui, "A pipe cannot be read again");
    else if ((play->reloading[run] = open_another(play, run, path)))
        sp_ui_notify(play->ui, "Reading %s again", play->ui->runs.items[run].name);
}

static void poll_reload(play_session *play, uint32_t run) {
    sp_ui *ui = play->ui;
    if (sp_document_take_change(play->documents[run]))
        reload(play, run);
    if (play->reloading[run] &&
        sp_playback_has_reached(sp_document_playback(play->reloading[run]),
                                ui->transport.time + sp_runs_offset(&ui->runs, run))) {
        replace_document(play, run, sp_take(&play->reloading[run]), true);
        sp_transport_await(&ui->transport, &ui->shown.progress, ui->transport.time);
        sp_ui_notify(ui, "Reloaded %s", ui->runs.items[run].name);
    }
}

// A dropped file takes the current run's place.
static void poll_files(play_session *play) {
    sp_ui *ui = play->ui;
    SP_AUTOFREE char *dropped = sp_take(&play->display->dropped);
    sp_document *document = dropped ? open_another(play, ui->runs.current, dropped) : NULL;
    if (document) {
        play->at = play->view = NULL;
        replace_document(play, ui->runs.current, document, false);
    }
    SP_AUTOFREE char *conversion = sp_import_progress_take();
    if (conversion) {
        sp_ui_notify(ui, "Still %s", conversion);
        play->viewer->stale = true;
    }
    for (uint32_t run = 0; run < play->count; run++)
        poll_reload(play, run);
}

static void apply_options(play_session *play) {
    sp_ui *ui = play->ui;
    const sp_progress *progress = &ui->shown.progress;
    if (play->at && (progress->started || progress->finished)) {
        sp_transport_await(&ui->transport, progress,
                           sp_time_option_read(play->at, 0, progress).seconds);
        play->at = NULL;
    }
    SP_AUTOFREE char *error = NULL;
    if (play->view && progress->finished &&
        !sp_runs_check_view(&ui->runs, sp_take(&play->view), &error)) {
        sp_log("%s", error);
        sp_ui_notify(ui, "--view: %s", error);
    }
}

static void poll_input(play_session *play) {
    sp_ui *ui = play->ui;
    ui->controls.now = play->display->controls.now; // a notice lasts from now, even after idling
    if (!play->video) {                             // which needs its trace to the end
        poll_files(play);
        poll_leader(play);
    }
    for (uint32_t run = 0; run < play->count; run++)
        sp_document_update(play->documents[run]);
    sp_viewer_poll(play->viewer, play->display->controls.now);
    apply_options(play);
    for (uint32_t run = 0; run < play->count; run++) {
        const char *failure = sp_document_take_failure(play->documents[run]);
        if (failure) {
            sp_ui_notify(ui, "%s", failure);
            ui->notice_until = INFINITY;
            play->viewer->stale = true;
        }
    }
}

// Events wait behind a request, so that a snapshot shows the state at its key press.
static void handle_events(play_session *play) {
    const sp_input_event *event = NULL;
    while (!play->ui->requests && (event = sp_display_next_event(play->display)))
        sp_viewer_handle(play->viewer, event);
}

// What the names of saved pictures and videos start with.
static char *output_stem(const sp_ui *ui) {
    const sp_shown_trace *shown = &ui->shown;
    if (ui->runs.count > 1)
        return sp_copy_text("comparison");
    char *stem = sp_copy_text(shown->live ? "siteplay" : shown->name);
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';
    return stem;
}

// Tells the user of a video's `path`, or else why there is no video.
static void report_video(sp_ui *ui, const char *path, const char *reason) {
    if (path) {
        sp_ui_notify(ui, "Saved %s", path);
    } else {
        sp_ui_notify(ui, "No video was saved: %s", reason);
        sp_log("no video was saved: %s", reason);
    }
    ui->notice_until = ui->controls.now + video_notice_seconds;
}

static void start_video(play_session *play) {
    sp_ui *ui = play->ui;
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *stem = output_stem(ui);
    play->viewer->stale = true;
    play->video = sp_video_start(ui, stem, &error);
    if (!play->video) {
        report_video(ui, NULL, error);
        return;
    }
    sp_transport_pause(&ui->transport, &ui->shown.progress);
    ui->video = sp_video_progress_of(play->video);
}

// The cache has held the video's frames, overlays and all.
static void close_video(play_session *play) {
    sp_dispose(&play->video, sp_video_close);
    play->ui->video.saving = false;
    sp_scene_cache_clear(&play->viewer->cache);
}

static void poll_video(play_session *play) {
    if (sp_ui_take_request(play->ui, SP_REQUEST_CANCEL_VIDEO) && play->video) {
        close_video(play);
        sp_ui_notify(play->ui, "Cancelled. No video was saved");
    } else if (play->video && sp_video_has_ended(play->video)) {
        SP_AUTOFREE char *error = NULL;
        SP_AUTOFREE char *path = sp_video_save(play->video, &error);
        close_video(play);
        report_video(play->ui, path, error);
    }
}

static void serve_requests(play_session *play) {
    play->stopped |= sp_ui_take_request(play->ui, SP_REQUEST_QUIT);
    if (sp_ui_take_request(play->ui, SP_REQUEST_FULLSCREEN))
        sp_display_toggle_fullscreen(play->display);
    if (sp_ui_take_request(play->ui, SP_REQUEST_RELOAD))
        for (uint32_t run = 0; run < play->count; run++)
            reload(play, run);
    poll_video(play);
}

static char *unused_snapshot_name(const sp_ui *ui) {
    SP_AUTOFREE char *stem = output_stem(ui);
    for (unsigned number = 1;; number++) {
        char *name = sp_format("%s-%04u.png", stem, number);
        if (!g_file_test(name, G_FILE_TEST_EXISTS))
            return name;
        free(name);
    }
}

// Draws the runs and their overlays as `render` would, with nothing selected.
static bool draw_picture(const sp_ui *ui, sp_compositor *compositor, sp_navigator *camera,
                         sp_size size, sp_scene_cache *target, char **error) {
    const sp_panes panes = sp_panes_of_picture(&ui->runs, size, ui->overlays);
    sp_navigator_update_for_runs(camera, &ui->runs, panes.size);
    sp_render_params params = sp_ui_render_params(ui);
    params.view = camera->view;
    params.size = panes.size;
    params.selected = SP_NO_ID;
    return sp_scene_cache_draw(target, compositor, &ui->runs, &panes, params, ui->overlays, error);
}

static bool write_snapshot(const sp_ui *ui, sp_compositor *compositor, const char *path,
                           char **error) {
    sp_navigator camera = ui->camera;
    sp_scene_cache target = {0};
    sp_picture picture = sp_picture_create(ui->panes.whole);
    bool done = draw_picture(ui, compositor, &camera, picture.size, &target, error);
    if (done) {
        sp_picture_read(&picture, target.buffer.framebuffer);
        done = sp_picture_save(&picture, path, error);
    }
    sp_picture_clear(&picture);
    sp_scene_cache_clear(&target);
    return done;
}

// Saves the scene and its overlays, as `render` would draw them, under a new name in the current
// folder. A notice gives that name, or the failure.
static void save_snapshot(sp_ui *ui, sp_compositor *compositor) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *name = unused_snapshot_name(ui);
    SP_AUTOFREE char *path = g_canonicalize_filename(name, NULL);
    if (ui->unprepared > 0)
        sp_ui_notify(ui, "No picture was saved: this moment is still being simulated");
    else if (write_snapshot(ui, compositor, name, &error))
        sp_ui_notify(ui, "Saved %s", path);
    else
        sp_ui_notify(ui, "%s", error);
}

static void present(play_session *play) {
    sp_viewer_draw_interface(play->viewer);
    sp_display_present(play->display, sp_ui_title(play->ui));
    sp_viewer_count_cost(play->viewer, SP_COST_PRESENT);
}

static void show_time(play_session *play, double time) {
    play->viewer->stale |= play->display->damaged;
    sp_viewer_resize(play->viewer, play->display->size, play->display->scale);
    sp_viewer_show_time(play->viewer, time);
}

// Draws the video's next frame, if the encoder is ready for a frame, and shows the progress.
static bool draw_video(play_session *play, char **error) {
    sp_ui *ui = play->ui;
    const double time = sp_video_next_time(play->video);
    if (!isnan(time))
        show_time(play, time);
    if (!isnan(time) && ui->unprepared <= 0) {
        if (!draw_picture(ui, play->viewer->compositor, sp_video_camera(play->video),
                          sp_video_size(play->video), &play->viewer->cache, error))
            return false;
        sp_video_add(play->video, play->viewer->cache.buffer.framebuffer);
        ui->video = sp_video_progress_of(play->video);
        play->viewer->stale = true;
    }
    if (play->viewer->stale || play->display->damaged)
        present(play);
    return true;
}

static bool draw(play_session *play, char **error) {
    sp_ui *ui = play->ui;
    show_time(play, ui->transport.time);
    if (sp_ui_take_request(ui, SP_REQUEST_SNAPSHOT))
        save_snapshot(ui, play->viewer->compositor);
    if (sp_ui_take_request(ui, SP_REQUEST_VIDEO))
        start_video(play);
    if (!sp_viewer_draw_scene(play->viewer, error))
        return false;
    if (play->viewer->stale)
        present(play);
    if (play->display->minimised)
        sp_pacer_stop(
            &play->viewer->pacer); // the wait that follows is no part of the picture's time
    return true;
}

static double wait_time(const play_session *play) {
    const bool moving = sp_ui_is_moving(play->ui) || sp_sync_is_moving(play->sync, play->ui);
    const double due = play->display->minimised
                           ? INFINITY
                           : sp_pacer_wait(&play->viewer->pacer, sp_wall_seconds());
    if (play->video || play->viewer->stale || due <= 0 || (moving && !play->display->minimised))
        return shortest_frame - (sp_wall_seconds() - play->viewer->ticked);
    // Redrawing often while a file loads would slow the loading.
    const sp_shown_trace *shown = &play->ui->shown;
    bool eager = play->ui->transport.anchor != SP_ANCHOR_NONE;
    bool reloading = false;
    for (uint32_t run = 0; run < play->count; run++) {
        eager |= play->ui->runs.items[run].live;
        reloading |= play->reloading[run] != NULL;
    }
    return fmin(due, (eager && !shown->progress.finished) || reloading ? short_wait : long_wait);
}

static bool is_over(const play_session *play) {
    const sp_ui *ui = play->ui;
    return play->stopped || sp_display_is_closed(play->display) ||
           (play->options->quit_at_end && !play->video &&
            sp_transport_state(&ui->transport, &ui->shown.progress) == SP_ENDED);
}

static bool run(play_session *play, char **error) {
    share_document(play);
    play->viewer->ticked = sp_wall_seconds();
    do {
        poll_input(play);
        const double now = sp_wall_seconds();
        play->viewer->stale |= sp_sync_prepare(play->sync, play->ui, now);
        sp_viewer_advance(play->viewer, now);
        play->viewer->stale |= sp_sync_update(play->sync, play->ui, now);
        if (!(play->video ? draw_video : draw)(play, error))
            return false;
        sp_sync_report(play->sync, play->ui, now);
        sp_display_poll(play->display, wait_time(play));
        handle_events(play);
        serve_requests(play);
        g_main_context_iteration(NULL, FALSE); // for signals
    } while (!is_over(play));
    return true;
}

static bool run_with_interface(play_session *play, char **error) {
    const sp_options *options = play->options;
    play->ui = play->viewer->ui;
    play->ui->showing_costs = options->stats;
    play->ui->cut_fill = sp_cut_fill_option(options);
    play->sync = sp_sync_open(options, sp_display_wake, error);
    const bool done = play->sync && run(play, error);
    sp_dispose(&play->video, sp_video_close);
    sp_dispose(&play->sync, sp_sync_close);
    if (options->stats)
        print_costs(play);
    return done;
}

static bool run_in_window(play_session *play, char **error) {
    play->display = sp_display_open(play->options->size, error);
    if (!play->display)
        return false;
    for (uint32_t run = 0; run < play->count; run++)
        sp_document_start(play->documents[run]);
    const sp_playbacks playbacks = titled_playbacks(play);
    const sp_options *options = play->options;
    const sp_viewer_options viewing = {options->quality,
                                       sp_transport_create(options->speed, !options->paused),
                                       {options->view, options->follow},
                                       sp_display_clipboard(play->display),
                                       options->quality == SP_QUALITY_AUTO};
    play->viewer = sp_viewer_create(&playbacks, &viewing, error);
    const bool done = play->viewer && run_with_interface(play, error);
    sp_dispose(&play->viewer, sp_viewer_destroy);
    sp_display_close(play->display);
    return done;
}

// A second signal ends the process at once, as GLib puts back the default action.
static gboolean on_signal(void *play) {
    ((play_session *)play)->stopped = true;
    return G_SOURCE_REMOVE;
}

int sp_command_play(const sp_options *options) {
    SP_AUTOFREE char *error = NULL;
    play_session play = {
        .options = options, .at = options->at ? options->at[0] : NULL, .view = options->view};
    const sp_trace_paths paths = sp_traces_of(options);
    while (play.count < paths.count && (play.documents[play.count] = sp_document_open(
                                            paths.items[play.count], options, &error)))
        play.count++;
    bool done = play.count == paths.count;
    if (done) {
        sp_interrupt_watch(on_signal, &play);
        done = run_in_window(&play, &error);
        while (g_source_remove_by_user_data(&play))
            continue;
    }
    for (uint32_t run = 0; run < play.count; run++) {
        sp_dispose(&play.reloading[run], sp_document_close);
        done &= sp_document_close(play.documents[run]);
    }
    if (error)
        return sp_log_failure(SP_EXIT_FAILED, error);
    return done ? SP_EXIT_OK : SP_EXIT_FAILED;
}
