// What the engine's own files share.
#pragma once

#include "effects/effect.h"
#include "engine/clashes.h"
#include "engine/language.h"

#define SP_EFFECT_ADDRESS(name) &sp_##name##_effect,
#define SP_ALL_EFFECTS ((const sp_effect *const[]){SP_EFFECTS(SP_EFFECT_ADDRESS)})

enum { SP_EFFECT_COUNT = SP_COUNT_OF(SP_ALL_EFFECTS) };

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
    SP_ARRAY(sp_clash) clashes;
    bool realtime;
    char *folder;
    bool confined;
    bool closed; // by sp_trace_finish
};

static inline void sp_unlock_scene(sp_scene *const *scene) {
    sp_lock_release(&(*scene)->lock);
}

// Declares `scene`, locked until the end of the enclosing block.
#define SP_LOCKED_SCENE(trace)                                                                     \
    __attribute__((cleanup(sp_unlock_scene))) sp_scene *const scene = (trace)->scene;              \
    sp_lock_acquire(&scene->lock)
