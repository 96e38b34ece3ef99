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
#include "ui/compositor.h"

#include <glad/gl.h>

// The drawn scene behind the interface, kept so that the scene is redrawn only on a change.
typedef struct scene_cache {
    unsigned buffer;
    sp_render_params params; // what the buffer holds
} scene_cache;

static void clear_cache(scene_cache *cache) {
    glDeleteFramebuffers(1, &cache->params.framebuffer);
    glDeleteRenderbuffers(1, &cache->buffer);
    *cache = (scene_cache){0};
}

static bool same_size(sp_size a, sp_size b) {
    return a.width == b.width && a.height == b.height;
}

// Whether the cache was last drawn with this view, size, selection and colouring.
static bool cache_holds(const scene_cache *cache, const sp_render_params *params) {
    const sp_view *held = &cache->params.view;
    return same_size(cache->params.size, params->size) &&
           cache->params.selected == params->selected &&
           cache->params.clashing == params->clashing &&
           cache->params.cut_fill_range == params->cut_fill_range &&
           cache->params.selected_part == params->selected_part &&
           sp_vec3_equal(held->eye, params->view.eye) &&
           sp_vec3_equal(held->target, params->view.target) &&
           held->field_of_view == params->view.field_of_view && held->plan == params->view.plan;
}

static void resize_cache(scene_cache *cache, sp_size size) {
    clear_cache(cache);
    glGenRenderbuffers(1, &cache->buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, cache->buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
    glGenFramebuffers(1, &cache->params.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, cache->params.framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, cache->buffer);
}

// As sp_compositor_draw, into the cache's buffer.
static bool draw_to_cache(scene_cache *cache, sp_compositor *compositor, sp_trace *trace,
                          const sp_frame *frame, sp_render_params params, unsigned overlays,
                          char **error) {
    if (!same_size(cache->params.size, params.size))
        resize_cache(cache, params.size);
    params.framebuffer = cache->params.framebuffer;
    cache->params = params;
    return sp_compositor_draw(compositor, trace, frame, &params, overlays, error);
}

// Copies the cache to the window, and leaves the window bound.
static void show_cache(const scene_cache *cache) {
    const sp_size size = cache->params.size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, cache->params.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

// Seconds between polls of the input, the file and signals, while nothing moves.
static const double short_wait = 0.04, long_wait = 0.2;
static const double shortest_frame = 1.0 / 240; // for displays that do not wait for the screen
static const double longest_step = 2;           // a longer gap is a stopped process
static const double video_notice_seconds = 20;  // as the user may have looked away meanwhile

typedef struct play_session {
    const sp_options *options;
    sp_document *document;
    sp_document *reloading; // the changed file, until read as far as the playhead
    sp_display *display;
    sp_compositor *compositor;
    sp_ui *ui;
    sp_sync *sync;
    sp_video *video; // being saved, or NULL
    scene_cache cache;
    sp_overrides applied;
    const char *at;        // --at, until the trace's unit of time is known
    const char *view;      // --view, until the trace is known to have or lack that view
    double ticked, marked; // when the playhead last moved, and a cost was last counted
    double totals[SP_COST_COUNT];
    unsigned counts[SP_COST_COUNT];
    bool stale; // the window does not show the present state
    bool stopped;
} play_session;

// GL is asynchronous, so its time is charged to the right step only after glFinish.
static void count_cost(play_session *play, sp_cost cost) {
    if (play->ui->showing_costs)
        glFinish();
    const double now = sp_wall_seconds();
    const double taken = now - play->marked;
    play->ui->costs[cost] = sp_mix(play->ui->costs[cost], taken, play->counts[cost] ? 0.25 : 1);
    play->totals[cost] += taken;
    play->counts[cost]++;
    play->marked = now;
}

static void print_costs(const play_session *play) {
    static const char *const names[] = {"frame", "scene", "interface", "present"};
    for (sp_cost cost = 0; cost < SP_COST_COUNT; cost++)
        g_printerr("%-10s %8.2f ms each, %u times\n", names[cost],
                   1000 * play->totals[cost] / MAX(play->counts[cost], 1), play->counts[cost]);
    sp_print_renderer();
}

static void show_document(play_session *play) {
    sp_document_update(play->document, &play->ui->shown);
    sp_sync_show_trace(play->sync, play->ui->shown.name, sp_document_byte_log(play->document));
}

static void replace_document(play_session *play, sp_document *document, bool reload) {
    sp_ui_change_trace(play->ui, reload);
    sp_renderer_clear_caches(sp_compositor_renderer(play->compositor));
    sp_document_close(play->document);
    play->document = document;
    play->applied.fluid = SP_NO_ID;
    show_document(play);
}

// NULL, with a notice, if the trace cannot be opened.
static sp_document *open_with(play_session *play, const char *path, const sp_options *options) {
    SP_AUTOFREE char *error = NULL;
    sp_dispose(&play->reloading, sp_document_close);
    sp_document *document = sp_document_open(path, options, &error);
    if (document)
        sp_document_start(document);
    else
        sp_ui_notify(play->ui, "%s", error);
    play->stale = true;
    return document;
}

// Only the first input is recorded.
static sp_document *open_another(play_session *play, const char *path) {
    if (play->options->join) {
        sp_ui_notify(play->ui, "The leader chooses the trace");
        return NULL;
    }
    sp_options options = *play->options;
    options.record = options.listen = NULL;
    return open_with(play, path, &options);
}

static void poll_leader(play_session *play) {
    bool reload = false;
    const sp_options *options = sp_sync_take_trace(play->sync, &reload);
    sp_document *document = options ? open_with(play, options->operand, options) : NULL;
    if (document)
        replace_document(play, document, reload);
}

static void reload(play_session *play) {
    const char *path = sp_document_path(play->document);
    if (!path)
        sp_ui_notify(play->ui, "A pipe cannot be read again");
    else if ((play->reloading = open_another(play, path)))
        sp_ui_notify(play->ui, "Reading %s again", play->ui->shown.name);
}

static void poll_files(play_session *play) {
    sp_ui *ui = play->ui;
    SP_AUTOFREE char *dropped = sp_take(&play->display->dropped);
    sp_document *document = dropped ? open_another(play, dropped) : NULL;
    if (document) {
        play->at = play->view = NULL;
        replace_document(play, document, false);
    }
    SP_AUTOFREE char *conversion = sp_import_progress_take();
    if (conversion) {
        sp_ui_notify(ui, "Still %s", conversion);
        play->stale = true;
    }
    if (sp_document_take_change(play->document))
        reload(play);
    if (play->reloading && sp_document_has_reached(play->reloading, ui->transport.time)) {
        replace_document(play, sp_take(&play->reloading), true);
        sp_transport_await(&ui->transport, &ui->shown.progress, ui->transport.time);
        sp_ui_notify(ui, "Reloaded %s", ui->shown.name);
    }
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
        !sp_auto_camera_check_view(ui->shown.trace, sp_take(&play->view), &error)) {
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
    play->stale |= sp_document_update(play->document, &ui->shown);
    apply_options(play);
    const char *failure = sp_document_take_failure(play->document);
    if (failure) {
        sp_ui_notify(ui, "%s", failure);
        ui->notice_until = INFINITY;
        play->stale = true;
    }
    if (ui->notice && play->display->controls.now > ui->notice_until) {
        sp_dispose(&ui->notice, free);
        play->stale = true;
    }
}

static void apply_overrides(play_session *play) {
    sp_overrides *overrides = &play->ui->overrides;
    if (!sp_document_set_overrides(play->document,
                                   overrides->fluid == SP_NO_ID ? NULL : overrides)) {
        sp_ui_notify(play->ui, "Those settings would pass the limit on particles");
        *overrides = play->applied;
    }
    play->applied = *overrides;
}

// Events wait behind a request, so that a snapshot shows the state at its key press.
static void handle_events(play_session *play) {
    const sp_input_event *event = NULL;
    while (!play->ui->requests && (event = sp_display_next_event(play->display))) {
        sp_ui_handle(play->ui, event);
        play->stale = true;
    }
}

static bool take_request(sp_ui *ui, unsigned request) {
    const bool asked = ui->requests & request;
    ui->requests &= ~request;
    return asked;
}

// What the names of saved pictures and videos start with.
static char *output_stem(const sp_shown_trace *shown) {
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
    SP_AUTOFREE char *stem = output_stem(&ui->shown);
    play->stale = true;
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
    clear_cache(&play->cache);
}

static void poll_video(play_session *play) {
    if (take_request(play->ui, SP_REQUEST_CANCEL_VIDEO) && play->video) {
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
    play->stopped |= take_request(play->ui, SP_REQUEST_QUIT);
    if (take_request(play->ui, SP_REQUEST_FULLSCREEN))
        sp_display_toggle_fullscreen(play->display);
    if (take_request(play->ui, SP_REQUEST_RELOAD))
        reload(play);
    if (take_request(play->ui, SP_REQUEST_OVERRIDES))
        apply_overrides(play);
    poll_video(play);
}

static char *unused_snapshot_name(const sp_shown_trace *shown) {
    SP_AUTOFREE char *stem = output_stem(shown);
    for (unsigned number = 1;; number++) {
        char *name = sp_format("%s-%04u.png", stem, number);
        if (!g_file_test(name, G_FILE_TEST_EXISTS))
            return name;
        free(name);
    }
}

static bool write_snapshot(const sp_ui *ui, sp_compositor *compositor, const char *path,
                           char **error) {
    sp_render_params params = sp_ui_render_params(ui);
    params.selected = SP_NO_ID;
    scene_cache target = {0};
    sp_picture picture = sp_picture_create(params.size);
    bool done = draw_to_cache(&target, compositor, ui->shown.trace, ui->shown.frame, params,
                              ui->overlays, error);
    if (done) {
        sp_picture_read(&picture, target.params.framebuffer);
        done = sp_picture_save(&picture, path, error);
    }
    sp_picture_clear(&picture);
    clear_cache(&target);
    return done;
}

// Saves the scene and its overlays, as `render` would draw them, under a new name in the current
// folder. A notice gives that name, or the failure.
static void save_snapshot(sp_ui *ui, sp_compositor *compositor) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *name = unused_snapshot_name(&ui->shown);
    SP_AUTOFREE char *path = g_canonicalize_filename(name, NULL);
    if (ui->unprepared > 0)
        sp_ui_notify(ui, "No picture was saved: this moment is still being simulated");
    else if (write_snapshot(ui, compositor, name, &error))
        sp_ui_notify(ui, "Saved %s", path);
    else
        sp_ui_notify(ui, "%s", error);
}

static void present(play_session *play) {
    if (!same_size(play->cache.params.size, play->ui->size)) { // resized while saving a video
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    show_cache(&play->cache);
    sp_ui_draw(play->ui, play->display->controls.now);
    count_cost(play, SP_COST_INTERFACE);
    SP_AUTOFREE char *raw = sp_ui_title(play->ui);
    SP_AUTOFREE char *title = g_utf8_make_valid(raw, -1);
    sp_display_present(play->display, title);
    count_cost(play, SP_COST_PRESENT);
    play->stale = false;
}

// Gives the interface the frame for a time, or a preview of that frame. Returns whether it is new.
static bool show_time(play_session *play, double time) {
    sp_ui *ui = play->ui;
    play->stale |= ui->scale != play->display->scale || play->display->damaged;
    ui->size = play->display->size;
    ui->scale = play->display->scale;
    play->marked = sp_wall_seconds();
    bool is_new = false;
    const sp_frame *frame =
        sp_document_frame(play->document, time, sp_compositor_extras(play->compositor), &is_new);
    ui->unprepared = sp_document_unprepared(play->document);
    play->stale |= ui->unprepared > 0;
    sp_ui_show(ui, frame, is_new);
    if (is_new)
        count_cost(play, SP_COST_FRAME);
    return is_new;
}

// Draws the video's next frame, if the encoder is ready for a frame, and shows the progress.
static bool draw_video(play_session *play, char **error) {
    sp_ui *ui = play->ui;
    const double time = sp_video_next_time(play->video);
    if (!isnan(time))
        show_time(play, time);
    if (!isnan(time) && ui->unprepared <= 0) {
        sp_render_params params = sp_video_render_params(play->video, ui->shown.frame);
        params.cut_fill_range = ui->cut_fill_range;
        if (!draw_to_cache(&play->cache, play->compositor, ui->shown.trace, ui->shown.frame, params,
                           ui->overlays, error))
            return false;
        sp_video_add(play->video, play->cache.params.framebuffer);
        ui->video = sp_video_progress_of(play->video);
        play->stale = true;
    }
    if (play->stale || play->display->damaged)
        present(play);
    return true;
}

// Does only the steps whose results have changed.
static bool draw(play_session *play, char **error) {
    sp_ui *ui = play->ui;
    const bool is_new = show_time(play, ui->transport.time);
    const sp_frame *frame = ui->shown.frame;
    if (take_request(ui, SP_REQUEST_SNAPSHOT))
        save_snapshot(ui, play->compositor);
    if (take_request(ui, SP_REQUEST_VIDEO))
        start_video(play);
    const sp_render_params params = sp_ui_render_params(ui);
    if (is_new || !cache_holds(&play->cache, &params)) {
        if (!draw_to_cache(&play->cache, play->compositor, ui->shown.trace, frame, params, 0,
                           error))
            return false;
        count_cost(play, SP_COST_SCENE);
        play->stale = true;
    }
    if (play->stale)
        present(play);
    return true;
}

static double wait_time(const play_session *play) {
    const bool moving = sp_ui_is_moving(play->ui) || sp_sync_is_moving(play->sync, play->ui);
    if (play->video || (moving && !sp_display_is_minimised(play->display)))
        return shortest_frame - (sp_wall_seconds() - play->ticked);
    // Redrawing often while a file loads would slow the loading.
    const sp_shown_trace *shown = &play->ui->shown;
    const bool eager = shown->live || play->ui->transport.anchor != SP_ANCHOR_NONE;
    return (eager && !shown->progress.finished) || play->reloading ? short_wait : long_wait;
}

static bool is_over(const play_session *play) {
    const sp_ui *ui = play->ui;
    return play->stopped || sp_display_is_closed(play->display) ||
           (play->options->quit_at_end && !play->video &&
            sp_transport_state(&ui->transport, &ui->shown.progress) == SP_ENDED);
}

static bool run(play_session *play, char **error) {
    show_document(play);
    play->ticked = sp_wall_seconds();
    do {
        poll_input(play);
        const double now = sp_wall_seconds();
        play->stale |= sp_sync_prepare(play->sync, play->ui, now);
        sp_ui_advance(play->ui, fmin(now - play->ticked, longest_step));
        play->stale |= sp_sync_update(play->sync, play->ui, now);
        play->ticked = now;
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
    const sp_clipboard clipboard = sp_display_clipboard(play->display);
    play->ui = sp_ui_create(sp_transport_create(options->speed, !options->paused),
                            (sp_framing){options->view, options->follow}, &clipboard);
    play->ui->showing_costs = options->stats;
    play->ui->cut_fill = sp_cut_fill_option(options);
    play->sync = sp_sync_open(options, sp_display_wake, error);
    const bool done = play->sync && run(play, error);
    sp_dispose(&play->video, sp_video_close);
    sp_dispose(&play->sync, sp_sync_close);
    if (options->stats)
        print_costs(play);
    clear_cache(&play->cache);
    sp_ui_destroy(play->ui);
    return done;
}

static bool run_in_window(play_session *play, char **error) {
    play->display = sp_display_open(play->options->size, error);
    if (!play->display)
        return false;
    sp_document_start(play->document);
    play->compositor = sp_compositor_create(play->options->quality, error);
    const bool done = play->compositor && run_with_interface(play, error);
    sp_compositor_destroy(play->compositor);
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
    play_session play = {.options = options,
                         .at = options->at ? options->at[0] : NULL,
                         .view = options->view,
                         .applied.fluid = SP_NO_ID};
    play.document = sp_document_open(options->operand, options, &error);
    bool done = play.document != NULL;
    if (done) {
        sp_interrupt_watch(on_signal, &play);
        done = run_in_window(&play, &error);
        while (g_source_remove_by_user_data(&play))
            continue;
        sp_dispose(&play.reloading, sp_document_close);
        done &= sp_document_close(play.document);
    }
    if (error)
        return sp_log_failure(SP_EXIT_FAILED, error);
    return done ? SP_EXIT_OK : SP_EXIT_FAILED;
}
