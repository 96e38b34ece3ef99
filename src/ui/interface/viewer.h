// The loop that the window and the web page both drive. One turn of the loop calls, in order:
//
//     sp_viewer_handle (for each event), sp_viewer_poll, sp_viewer_advance, sp_viewer_resize,
//     sp_viewer_show_time, sp_viewer_draw_scene, and if `stale` sp_viewer_draw_interface
//
// Each step does work only if its result has changed. All need the GL context current. The host
// feeds the trace, supplies the events, and serves the interface's requests.
#pragma once

#include "ui/interface/ui.h"
#include "ui/pacer.h"
#include "ui/scene_cache.h"

// The host's playbacks, one for each run.
typedef struct sp_playbacks {
    sp_playback *items[SP_MOST_RUNS];
    uint32_t count;
} sp_playbacks;

typedef struct sp_viewer {
    sp_ui *ui;
    sp_compositor *compositor;
    sp_playbacks playbacks;
    uint32_t findings;  // of all the runs, when the report's table was made
    bool offers_charts; // the charts' panel is to open once compared runs have a STAT
    sp_scene_cache cache;
    sp_pacer pacer;
    bool was_playing; // when the scene was last drawn
    sp_overrides applied;
    double ticked, marked; // when the playhead last moved, and a cost was last counted
    double totals[SP_COST_COUNT];
    unsigned counts[SP_COST_COUNT];
    bool has_new_frame; // the cache does not hold the interface's frame
    bool stale;         // the screen does not show the present state
} sp_viewer;

typedef struct sp_viewer_options {
    sp_quality quality;
    sp_transport transport;
    sp_framing framing;
    sp_clipboard clipboard;
    bool holds_frame_rate; // by reducing the pictures that move
} sp_viewer_options;

// NULL if the renderer cannot be made.
sp_viewer *sp_viewer_create(const sp_playbacks *playbacks, const sp_viewer_options *options,
                            char **error);
void sp_viewer_destroy(sp_viewer *viewer);

// Replaces the renderer. After sp_viewer_release_gl, which is for a lost context, no frame can be
// shown or drawn until sp_viewer_set_quality succeeds.
bool sp_viewer_set_quality(sp_viewer *viewer, sp_quality quality, char **error);
void sp_viewer_release_gl(sp_viewer *viewer);

// Shows other traces. A reload keeps the time, camera and selection.
void sp_viewer_change_trace(sp_viewer *viewer, const sp_playbacks *playbacks, bool reload);

// Handles one event, once a frame has been shown.
void sp_viewer_handle(sp_viewer *viewer, const sp_input_event *event);

// Takes in what has been read of the trace, and ends an old notice. `now` is by the events' clock.
void sp_viewer_poll(sp_viewer *viewer, double now);

// Moves the playhead and the camera on to `now`, which is by sp_wall_seconds.
void sp_viewer_advance(sp_viewer *viewer, double now);

// `scale` is the pixels in a unit of the interface.
void sp_viewer_resize(sp_viewer *viewer, sp_size size, float scale);

// Gives the interface the frame for a time, or a preview of that frame.
void sp_viewer_show_time(sp_viewer *viewer, double time);

// Draws that frame into the cache: reduced if things move, and again in full once they have
// stopped. The next turn is due within sp_pacer_wait.
bool sp_viewer_draw_scene(sp_viewer *viewer, char **error);

// Copies the cache to the default framebuffer, and lays the interface over the scene.
void sp_viewer_draw_interface(sp_viewer *viewer);

// Charges the time since the last charge to a step.
void sp_viewer_count_cost(sp_viewer *viewer, sp_cost cost);
