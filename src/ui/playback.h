// One trace that is being viewed: its player, its lists, and the frame that was last built.
#pragma once

#include "ui/results.h"
#include "ui/trace_lists.h"

typedef struct sp_playback sp_playback;

// What the interface knows of a trace.
typedef struct sp_shown_trace {
    const char *name;
    sp_trace *trace;
    sp_trace_lists *lists;
    sp_progress progress;
    const sp_frame *frame;
    bool live;     // the trace comes from a pipe
    bool quiet;    // no input has arrived for a while
    double loaded; // the share of a file that has been read
} sp_shown_trace;

typedef struct sp_playback_options {
    const char *name; // is copied
    sp_trace *trace;  // must outlive the playback, as must its lists
    sp_trace_lists *lists;
    bool live;
    int threads;
    // Seconds of work on a frame before a preview is shown instead, and then in each later call.
    double first_slice, later_slices;
} sp_playback_options;

sp_playback *sp_playback_create(const sp_playback_options *options);
void sp_playback_destroy(sp_playback *playback);

// The name is copied, and shows from the next update.
void sp_playback_rename(sp_playback *playback, const char *name);

// Notes the share of a file that has been fed to the trace.
void sp_playback_set_loaded(sp_playback *playback, double share);

// Brings all of `shown` but its frame up to date, and returns whether anything changed.
bool sp_playback_update(sp_playback *playback, sp_shown_trace *shown);

// Whether the frame at a time can no longer change.
bool sp_playback_has_reached(const sp_playback *playback, double time);

// Builds the frame for a time, unless the last frame still holds; `is_new` says which. For a slow
// frame, each call does part of the work, and returns a preview until the work is done.
const sp_frame *sp_playback_frame(sp_playback *playback, double time, unsigned extras,
                                  bool *is_new);

// The share of the frame's work that is left; 0 unless the last frame was a preview.
double sp_playback_unprepared(const sp_playback *playback);

// Does a slice of the work behind a finished trace's results, and returns the share that is done.
// At 1, `results` gets a list that lasts as long as the playback.
double sp_playback_prepare_results(sp_playback *playback, sp_results *results);

// As sp_player_override.
bool sp_playback_set_overrides(sp_playback *playback, const sp_overrides *overrides);
