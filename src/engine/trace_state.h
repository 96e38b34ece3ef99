// What the engine's own files share.
#pragma once

#include "effects/effect.h"
#include "siteplay/siteplay.h"

#define SP_EFFECT_ADDRESS(name) &sp_##name##_effect,
#define SP_ALL_EFFECTS ((const sp_effect *const[]){SP_EFFECTS(SP_EFFECT_ADDRESS)})

enum { SP_EFFECT_COUNT = SP_COUNT_OF(SP_ALL_EFFECTS), SP_CORE_GROUP_COUNT = 15 };

// Every group of statements, in the order of the manual. The list ends with NULL.
typedef struct sp_statement_table {
    const sp_statement_group *groups[SP_CORE_GROUP_COUNT + SP_EFFECT_COUNT + 1];
} sp_statement_table;

sp_statement_table sp_all_statements(void);

struct sp_trace {
    sp_scene *scene;
    struct sp_effect_records effect_records;
    sp_world world;
    sp_statement_table statements;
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

// Reads text a little at a time, so that frames are built in between.
void sp_trace_read(sp_trace *trace, sp_slice text);
