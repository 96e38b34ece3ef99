// The interface's copies of a trace's lists: problems, marks, viewpoints and Gantt rows.
#pragma once

#include "base/array.h"
#include "base/lock.h"
#include "base/vector.h"
#include "engine/inspect.h"

typedef struct sp_problem {
    double time;
    sp_severity severity;
    sp_code code;
    sp_id objects[2]; // SP_NO_ID for none
    bool has_points;  // a clash has these two: its nearest points, and the distance between them
    sp_vec3 points[2];
    double distance;
    char *place; // "file:line"
    char *message, *excerpt;
} sp_problem;

typedef struct sp_finding_tally {
    sp_code code;
    const char *pair; // "A and B" for the clashes of two objects, or NULL for all of this kind
    uint32_t count;
} sp_finding_tally;

typedef struct sp_trace_lists {
    SP_ARRAY(sp_problem) problems; // in time order
    SP_ARRAY(sp_mark) marks;       // in time order
    SP_ARRAY(sp_viewpoint) viewpoints;
    SP_ARRAY(sp_gantt_row) rows;
    SP_ARRAY(sp_problem) arriving;      // from the feeding thread, under the lock
    SP_ARRAY(sp_finding_tally) tallies; // under the lock, as is their total
    uint32_t found;
    uint32_t findings; // what `found` was at the last update
    sp_lock lock;
    unsigned reported[2]; // by severity; only the feeding thread uses these
} sp_trace_lists;

sp_trace_lists *sp_trace_lists_create(void);
void sp_trace_lists_destroy(sp_trace_lists *lists);

// Call this on the feeding thread. Only the first few thousand of each severity are kept, but
// every finding is counted.
void sp_trace_lists_report(sp_trace_lists *lists, const sp_diagnostic *diagnostic);

void sp_trace_lists_update(sp_trace_lists *lists, sp_trace *trace);

// The nearest mark or problem after `time` (before it, if `direction` is negative), or NAN.
double sp_trace_lists_next(const sp_trace_lists *lists, double time, int direction);
