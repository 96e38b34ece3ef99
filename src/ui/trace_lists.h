// The window's own lists of what a trace holds: problems, marks, viewpoints and Gantt rows.
#pragma once

#include "base/array.h"
#include "engine/inspect.h"

#include <glib.h>

typedef struct sp_problem {
    double time;
    sp_severity severity;
    sp_id object;
    char *place; // "file:line"
    char *message, *excerpt;
} sp_problem;

typedef struct sp_trace_lists {
    SP_ARRAY(sp_problem) problems; // in time order
    SP_ARRAY(sp_mark) marks;       // in time order
    SP_ARRAY(sp_viewpoint) viewpoints;
    SP_ARRAY(sp_gantt_row) rows;
    GAsyncQueue *arriving;
    unsigned reported[2]; // by severity; the feeding thread's
} sp_trace_lists;

sp_trace_lists *sp_trace_lists_create(void);
void sp_trace_lists_destroy(sp_trace_lists *lists);

// For the thread that feeds the trace. Of a flood, only the first few thousand are kept.
void sp_trace_lists_report(sp_trace_lists *lists, const sp_diagnostic *diagnostic);

// Brings the lists up to date.
void sp_trace_lists_update(sp_trace_lists *lists, sp_trace *trace);

// The nearest mark or problem after `time` (before it, if `direction` is negative), or NAN.
double sp_trace_lists_next(const sp_trace_lists *lists, double time, int direction);
