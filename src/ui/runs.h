// The traces that are shown together, and their one clock. That clock is the current run's own. The
// others keep their TIMEs on it, except that runs with no moment in common start together.
#pragma once

#include "ui/auto_camera.h"
#include "ui/playback.h"
#include "ui/toolkit.h"

enum { SP_MOST_RUNS = 4 };

typedef struct sp_runs {
    sp_shown_trace items[SP_MOST_RUNS];
    uint32_t count;
    uint32_t current; // the run that has the selection, and that the panels are about
} sp_runs;

typedef SP_ARRAY(const char *) sp_stat_names;

// One trace on its own, with no name, lists or frame.
sp_runs sp_one_run(sp_trace *trace);

// What to add to a time on the clock, to get the same moment in a run.
double sp_runs_offset(const sp_runs *runs, uint32_t run);

// The time of the frame that a run shows. A run that has ended before the others holds its last.
double sp_runs_time(const sp_runs *runs, uint32_t run, double time);

// The current run's progress, but from the earliest start to the latest end of any run.
sp_progress sp_runs_progress(const sp_runs *runs);

// As sp_trace_skip_idle, for the times when every run is idle.
double sp_runs_skip_idle(const sp_runs *runs, double time, int direction);

// The run from which the one camera takes its view. Every run must have a frame.
const sp_shown_trace *sp_runs_director(const sp_runs *runs, const sp_framing *framing);

// As sp_auto_camera_check_view, for a view that any of the runs has.
bool sp_runs_check_view(const sp_runs *runs, const char *name, char **error);

// The name of each STAT that any run ever sets, once. The caller releases the list.
sp_stat_names sp_runs_stat_names(const sp_runs *runs);

// The STAT of this name in a run's frame, or NULL.
const sp_stat *sp_run_stat(const sp_shown_trace *run, const char *name);

// The colour of a run's title and lines.
sp_color sp_run_color(uint32_t run);

// The file's name, with its folder or else a number if another run has that name. `paths` ends with
// NULL, and "-" is standard input. The caller frees the text.
char *sp_run_title(const char *const *paths, uint32_t run);
