#include "effects/machines/machines.h"

#include "scene/references.h"

bool sp_find_joints(const sp_call *call, const char *kind, const char *const *names,
                    const sp_part **parts) {
    const sp_entity *machine = call->scene->current.subject;
    const sp_class *class = sp_class_at(call->scene, machine, call->scene->clock.now);
    for (int i = 0; names[i]; i++) {
        const int node = class ? sp_find_node(class->model, sp_slice_of(names[i])) : -1;
        if (node < 0) {
            sp_reject(call, &call->args[0], SP_CODE_WRONG_OBJECT,
                      "'%s' has no part '%s'; this needs a model like %s", machine->name, names[i],
                      kind);
            return false;
        }
        parts[i] = &class->model->parts[node];
    }
    return true;
}

#define D SP_VALUE("d", sp_duration)
#define VOLUME SP_OPTION("VOLUME", "v", sp_volume)

// clang-format off
static const sp_statement rows[] = {
    {"HOOKTO", sp_hook_to, SP_MOTION, "A tower-crane slews, trolleys and hoists its hook to p in the world.",
     {SP_VALUE("crane", sp_whole_object), SP_VALUE("p", sp_point), D}},
    {"DIG", sp_dig, SP_MOTION,
     "An excavator makes one pass, from p in the world into the truck, whose container truck.load "
     "gains v: by default a fifth of what it holds.",
     {SP_VALUE("excavator", sp_whole_object), SP_VALUE("p", sp_point),
      SP_VALUE("truck", sp_whole_object), D, VOLUME}},
    {"TIP", sp_tip, SP_MOTION,
     "A dump-truck tips its load, or v of it, and lowers its bed. From the first HEAP on, its dirt piles up.",
     {SP_VALUE("truck", sp_whole_object), D, VOLUME, SP_FLAG("HEAP")}},
};
// clang-format on

const sp_statement_group sp_machine_statements = SP_GROUP("Machines", rows);
