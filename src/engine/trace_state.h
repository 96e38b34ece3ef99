// What the engine's own files share.
#pragma once

#include "scene/scene.h"
#include "siteplay/siteplay.h"

#include <glib.h>

struct sp_trace {
    sp_scene *scene;
    sp_diagnostic_handler *on_diagnostic;
    sp_echo_handler *on_echo;
    void *context;
    uint64_t bytes, errors, warnings;
    sp_string text; // all that has been read, if `realtime`
    bool realtime;
    char *folder;
    bool confined;
    bool closed; // by sp_trace_finish
};

// Every group of the statement table, in the order of the manual. It ends with NULL.
extern const sp_statement_group *const sp_statement_table[];

// Reads text a little at a time, so that frames are built in between.
void sp_trace_read(sp_trace *trace, sp_slice text);
