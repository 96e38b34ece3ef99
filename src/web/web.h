// The traces of a page. JavaScript loads them through the entry points in traces.c.
#pragma once

#include "base/array.h"
#include "engine/replay.h"

// Marks a function that JavaScript calls, as engine._NAME. engine.js declares their types.
#define SP_ENTRY __attribute__((used, visibility("default")))

enum { SP_MOST_WEB_TRACES = 4 };

typedef struct sp_web_trace {
    char *name;
    sp_trace *trace;
    sp_player *script_player; // for siteplay.state; made on first use
    sp_answers *answers;
    // The payload's findings, and what reading the trace here reports. Each owns its `file` and
    // `message`, and has no excerpt.
    SP_ARRAY(sp_diagnostic) diagnostics;
    sp_text_list names; // of the findings' objects
} sp_web_trace;

int sp_web_trace_count(void);
sp_web_trace *sp_web_trace_at(int index);
