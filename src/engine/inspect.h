// Questions about a whole trace, for a timeline and its panels. No question affects a frame.
//
// All functions are safe while another thread feeds the trace. Times are seconds on the trace's
// clock, and strings last as long as the trace. A function that fills an array returns the count
// written.
#pragma once

#include "base/instant.h"
#include "fluid/overrides.h"
#include "frame/description.h"
#include "scene/site_summary.h"
#include "siteplay/siteplay.h"

// Whether the trace's clock is past a time, so that no statement can still come for it.
static inline bool sp_has_passed(const sp_progress *progress, double seconds) {
    return progress->started &&
           sp_time_since(progress->start, seconds) < sp_time_since(progress->start, progress->end);
}

// What the opening statements show, as far as they have been read.
sp_site_summary sp_trace_site_summary(sp_trace *trace);

typedef struct sp_mark {
    double time;
    const char *text;
} sp_mark;

// The MARKs from number `first` on, in time order.
size_t sp_trace_marks(sp_trace *trace, size_t first, sp_mark *marks, size_t capacity);

// The VIEWPOINTs from number `first` on.
size_t sp_trace_viewpoints(sp_trace *trace, size_t first, sp_viewpoint *views, size_t capacity);

// VIEWRATIO at a time, as seconds of trace shown in one second at speed 1.
double sp_trace_view_ratio(sp_trace *trace, double time);

// Where the playhead is after `shown` seconds of playing at speed 1 from `time`, through any
// changes of VIEWRATIO. Negative `shown` plays backward. The result may pass the trace's ends.
double sp_trace_play(sp_trace *trace, double time, double shown);

// The inverse: how long playing from `from` to `to` takes at speed 1.
double sp_trace_playing_time(sp_trace *trace, double from, double to);

bool sp_trace_has_path(sp_trace *trace, const char *name);

// Counts the statements in each of `count` equal intervals between two times.
void sp_trace_statement_counts(sp_trace *trace, double from, double to, float *statements,
                               size_t count);

// The nearest time after `time` (before it, if `direction` is negative) with a statement, or NAN.
double sp_trace_next_event(sp_trace *trace, double time, int direction);

// The nearest time from `time` on (back, if `direction` is negative) at which something moves,
// flows or is said, or NAN. The result is `time` itself unless the site is idle then.
double sp_trace_skip_idle(sp_trace *trace, double time, int direction);

typedef struct sp_sample {
    double low, high, last; // NAN before the series begins
} sp_sample;

// A STAT's range and closing value in each of `count` equal intervals between two times.
void sp_trace_series(sp_trace *trace, const char *name, double from, double to, sp_sample *samples,
                     size_t count);

// The STATs' names in order of first use, and then NULL.
const char *sp_trace_stat_name(sp_trace *trace, size_t number);

// As sp_trace_series, how many wait at a node, which is given by its index in sp_frame.nodes.
void sp_trace_node_queue(sp_trace *trace, size_t node, double from, double to, sp_sample *samples,
                         size_t count);

// An object that has been given a STATE.
typedef struct sp_gantt_row {
    sp_id object;
    const char *name;
    double created, destroyed; // INFINITY while the object lives
} sp_gantt_row;

typedef struct sp_gantt_bar {
    double from, to;
    sp_state state; // with its last colour
} sp_gantt_bar;

// The rows from number `first` on, in order of their first STATE.
size_t sp_trace_gantt_rows(sp_trace *trace, size_t first, sp_gantt_row *rows, size_t capacity);

// One object's bars that touch the interval between two times, uncut. A bar that lies wholly
// within (to - from) / capacity of the previous bar may be left out, so that the rest fit.
size_t sp_trace_gantt_bars(sp_trace *trace, sp_id object, double from, double to,
                           sp_gantt_bar *bars, size_t capacity);

typedef struct sp_time_in_state {
    const char *state;
    double seconds;
} sp_time_in_state;

typedef struct sp_class_times {
    const char *name; // for a part or a fluid object, which has no class, its own
    uint32_t objects;
    SP_ARRAY(sp_time_in_state) times;
} sp_class_times;

typedef SP_ARRAY(sp_class_times) sp_class_times_list;

// Sums over every object that has had a STATE, destroyed or not, each under its last class. The
// caller releases the list, and each class's times.
sp_class_times_list sp_trace_class_times(sp_trace *trace);

typedef struct sp_recent_motion {
    sp_id object;
    double at_rest; // seconds since it last moved; INFINITY if it has only ever been placed
    double speed;   // 0 at rest; else the mean over the last seconds, in a straight line
} sp_recent_motion;

// Fills in the rest of each entry from its `object`, looking back `seconds` for the speed.
void sp_trace_recent_motions(sp_trace *trace, double time, double seconds,
                             sp_recent_motion *motions, size_t count);

typedef struct sp_source {
    const char *file;
    uint64_t line;
    const char *text; // the statement; NULL when the text was not kept
    uint64_t column;
} sp_source;

// The statement behind sp_object.source. Needs sp_trace_options.keep_source.
sp_source sp_trace_source(sp_trace *trace, uint32_t source);

// The paths of the files that the trace so far names, and of their textures, materials and buffers.
// On the feeding thread. The list ends with NULL; free each path and the list.
char **sp_trace_files(sp_trace *trace);

// The player's frames become those of the trace with these settings written in; NULL removes them.
// Returns false, and changes nothing, if the settings pass a limit.
bool sp_player_override(sp_player *player, const sp_overrides *overrides);

// As sp_player_frame, but stops at the first effect that is not prepared within `budget` seconds,
// and then gives a preview, which has no description. `done` gets what sp_player_prepare would
// give.
const sp_frame *sp_player_attempt(sp_player *player, double seconds, unsigned extras, double budget,
                                  double *done);

// A time as a trace writes it: "90", "1.5min". A bare number counts `time_unit` seconds.
bool sp_language_time(const char *text, double time_unit, double *seconds);

// The seconds from 1970 to a date as EPOCH writes it, or NAN.
double sp_language_date(const char *text);
