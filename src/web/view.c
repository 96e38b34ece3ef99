// The entry points through which view.js and input.js drive the viewer that the window has too.
#include "web/web.h"

#include "base/instant.h"
#include "ui/interface/shortcuts.h"
#include "ui/interface/viewer.h"

#include <emscripten.h>
#include <emscripten/html5.h>

// Seconds of work on a frame before a preview is shown instead, and then between paints.
static const double first_slice = 0.15, later_slices = 0.04;
static const double quiet_check = 1.1; // seconds after which a live trace may have gone quiet

typedef struct web_view {
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context;
    sp_viewer *viewer;
    sp_playbacks playbacks; // none while no trace is open
    sp_trace_lists *lists[SP_MOST_RUNS];
    uint32_t reported[SP_MOST_RUNS]; // how many of each trace's diagnostics are in its lists
    char *at;                        // a time to go to, until the trace's unit of time is known
    bool resting;                    // no turn of the loop was due after the last one
    char *failure;
} web_view;

static web_view view;

// clang-format off
EM_JS(void, copy_text, (void *context, const char *text), { Module.host.copyText(text); })
// clang-format on

static void set_clipboard(void *context, const char *text) {
    copy_text(context, text);
}

static bool create_context(void) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.depth = attributes.antialias = false;
    view.context = emscripten_webgl_create_context("#picture", &attributes);
    return view.context && emscripten_webgl_make_context_current(view.context) == 0;
}

// Makes the renderer, at the start or for a restored context. A trace must be
// open. Gives NULL, or the reason for failing.
SP_ENTRY const char *sp_web_start_gl(sp_quality quality, bool holds_frame_rate,
                                     bool has_fullscreen) {
    sp_dispose(&view.failure, free);
    if (!view.context && !create_context())
        return "This page needs WebGL 2, which this browser lacks or has turned off.";
    const sp_viewer_options options = {quality, sp_transport_create(1, true),
                                       .clipboard.set = set_clipboard,
                                       .holds_frame_rate = holds_frame_rate};
    if (view.viewer)
        sp_viewer_set_quality(view.viewer, quality, &view.failure);
    else if ((view.viewer = sp_viewer_create(&view.playbacks, &options, &view.failure)))
        view.viewer->ui->refused =
            ~(unsigned)(SP_REQUEST_OVERRIDES | (has_fullscreen ? SP_REQUEST_FULLSCREEN : 0));
    return view.failure;
}

SP_ENTRY void sp_web_lose_gl(void) {
    if (view.viewer)
        sp_viewer_release_gl(view.viewer);
    emscripten_webgl_destroy_context(view.context);
    view.context = 0;
}

// Call this once the traces are loaded.
SP_ENTRY void sp_web_open_view(void) {
    const char *names[SP_MOST_RUNS + 1] = {0};
    view.playbacks.count = (uint32_t)sp_web_trace_count();
    for (uint32_t run = 0; run < view.playbacks.count; run++)
        names[run] = sp_web_trace_at((int)run)->name;
    for (uint32_t run = 0; run < view.playbacks.count; run++) {
        sp_trace *trace = sp_web_trace_at((int)run)->trace;
        SP_AUTOFREE char *title = sp_run_title(names, run);
        view.lists[run] = sp_trace_lists_create();
        view.reported[run] = 0;
        view.playbacks.items[run] = sp_playback_create(&(sp_playback_options){
            title, trace, view.lists[run], !sp_trace_progress(trace).finished, 1, first_slice,
            later_slices});
    }
    view.resting = true;
    if (view.viewer)
        sp_viewer_change_trace(view.viewer, &view.playbacks, false);
}

// Call this before the traces are closed.
SP_ENTRY void sp_web_close_view(void) {
    while (view.playbacks.count > 0) {
        sp_playback_destroy(view.playbacks.items[--view.playbacks.count]);
        sp_trace_lists_destroy(view.lists[view.playbacks.count]);
    }
    sp_dispose(&view.at, free);
}

// Pauses at a time, written as the clock's field takes it.
SP_ENTRY void sp_web_go_to(const char *time) {
    free(view.at);
    view.at = sp_copy_text(time);
}

static void go_to_time(sp_ui *ui) {
    const sp_progress *progress = &ui->shown.progress;
    if (!view.at || !(progress->started || progress->finished))
        return;
    SP_AUTOFREE char *at = sp_take(&view.at);
    double time = 0;
    view.viewer->stale = true;
    if (sp_language_time(at, ui->runs.items[0].progress.time_unit, &time)) {
        time -= sp_runs_offset(&ui->runs, 0); // the time is the first run's, whichever is current
    } else if (!sp_clock_parse(progress, at, progress->start, &time)) {
        sp_ui_notify(ui, "“%s” is not a time", at);
        return;
    }
    sp_transport_await(&ui->transport, progress, time);
    ui->transport.playing = false;
    sp_pacer_stop(&view.viewer->pacer);
}

static void take_diagnostics(void) {
    for (uint32_t run = 0; run < view.playbacks.count; run++) {
        const sp_web_trace *web = sp_web_trace_at((int)run);
        for (uint32_t *next = &view.reported[run]; *next < web->diagnostics.count; ++*next)
            sp_trace_lists_report(view.lists[run], &web->diagnostics.items[*next]);
    }
}

// One turn of the loop. `now` is by the events' clock. Gives NULL, or the reason for failing.
SP_ENTRY const char *sp_web_turn(double now, int width, int height, float scale, bool coarse) {
    sp_viewer *viewer = view.viewer;
    sp_ui *ui = viewer->ui;
    sp_dispose(&view.failure, free);
    take_diagnostics();
    sp_viewer_poll(viewer, now);
    go_to_time(ui);
    if (view.resting) // the time spent at rest is not played
        viewer->ticked = sp_wall_seconds();
    sp_viewer_advance(viewer, sp_wall_seconds());
    viewer->stale |= ui->coarse != coarse;
    ui->coarse = coarse;
    sp_viewer_resize(viewer, (sp_size){width, height}, scale);
    sp_viewer_show_time(viewer, ui->transport.time);
    if (sp_viewer_draw_scene(viewer, &view.failure) && viewer->stale)
        sp_viewer_draw_interface(viewer);
    view.resting = !sp_ui_is_moving(ui);
    return view.failure;
}

// The seconds until the next turn is due: 0 while anything moves, and INFINITY at rest.
SP_ENTRY double sp_web_wait(double now) {
    const sp_ui *ui = view.viewer->ui;
    if (!view.resting || view.viewer->stale)
        return 0;
    const double timer =
        fmin(ui->notice ? fmax(ui->notice_until - now, 0) + 0.01 : INFINITY,
             ui->shown.progress.finished || ui->shown.quiet ? INFINITY : quiet_check);
    return fmin(timer, sp_pacer_wait(&view.viewer->pacer, sp_wall_seconds()));
}

// Whether the picture is that of the playhead's time, no preview, and in full if it is at rest.
SP_ENTRY bool sp_web_is_drawn(void) {
    const sp_viewer *viewer = view.viewer;
    return viewer->ui->unprepared <= 0 && !viewer->stale &&
           (viewer->pacer.shown == 0 || !view.resting);
}

// What the window has as its title. The text lasts until the next call.
SP_ENTRY const char *sp_web_status(void) {
    return sp_ui_title(view.viewer->ui);
}

// input.js has the same lists. The low bits of `flags` are the buttons.
enum { WITH_SHIFT = 8, WITH_CONTROL = 16, BY_TOUCH = 32 };
enum { KEY_WAS_USED = 1, WANTS_FULLSCREEN = 2 };

// Handles a change to the pointer or the keys. `key` has gone down, and `released` has come up.
SP_ENTRY int sp_web_event(double now, float x, float y, unsigned flags, float wheel, int key,
                          int released) {
    sp_ui *ui = view.viewer->ui;
    if (!ui->shown.frame)
        return 0;
    sp_input_event event = {{now,
                             {x, y},
                             .shift = flags & WITH_SHIFT,
                             .control = flags & WITH_CONTROL,
                             .touch = flags & BY_TOUCH,
                             .wheel = wheel,
                             .key = key},
                            .released = released};
    for (int button = 0; button < SP_BUTTON_COUNT; button++)
        event.controls.buttons[button] = flags >> button & 1;
    const bool used =
        key && sp_shortcut_is_offered(ui, key | (flags & WITH_SHIFT ? SP_SHIFT : 0) |
                                              (flags & WITH_CONTROL ? SP_CONTROL : 0));
    event.shortcut = used ? key : 0;
    sp_viewer_handle(view.viewer, &event);
    return (used ? KEY_WAS_USED : 0) |
           (sp_ui_take_request(ui, SP_REQUEST_FULLSCREEN) ? WANTS_FULLSCREEN : 0);
}
