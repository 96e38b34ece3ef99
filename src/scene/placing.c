// Putting an object somewhere at once: in the world, on a path, or on another object.
#include "scene/drive.h"
#include "scene/references.h"
#include "scene/statements.h"

enum { DEEPEST_ATTACHMENT = 256 };

static void place_at(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *object = scene->current.subject;
    sp_drive_detach(scene, object);
    sp_drive_position(scene, object, call->args[1].vector, SP_OVER(0));
}

static void place_on(sp_call *call) {
    sp_drive_path(call->scene, call->scene->current.subject,
                  (sp_segment){.way = call->args[1].index}, 0, 0);
}

// How many levels of attachment are below an entity.
static int levels_below(const sp_entity *entity) {
    int levels = 0;
    for (const sp_entity *child = entity->live->first_child; child;
         child = child->live->next_sibling) {
        const int below = 1 + levels_below(child);
        levels = MAX(levels, below);
    }
    for (uint32_t i = 0; entity->details && i < entity->details->parts.count; i++) {
        const int below = levels_below(entity->details->parts.items[i]);
        levels = MAX(levels, below);
    }
    return levels;
}

// A part that no statement has named moves with the nearest named part that carries it.
static bool moves_with(const sp_scene *scene, const sp_value *value, const sp_entity *carrier) {
    const sp_entity *object = sp_object_of(scene, value);
    const sp_class *class = sp_class_at(scene, object, scene->clock.now);
    const sp_entity *part = NULL;
    int node = class && value->member.length > 0 ? sp_find_node(class->model, value->member) : 0;
    for (; node > 0 && !part; node = class->model->parts[node].parent)
        part = sp_named_part(object, sp_slice_of(class->model->parts[node].name));
    return sp_moves_with(scene, part ? part : object, carrier, scene->clock.now);
}

static bool may_attach(const sp_call *call) {
    const sp_entity *child = call->scene->current.subject;
    const sp_entity *parent = sp_object_of(call->scene, &call->args[1]);
    sp_assume(parent);
    if (moves_with(call->scene, &call->args[1], child)) {
        sp_reject(call, &call->args[1], SP_CODE_ATTACHMENT_CYCLE,
                  "attaching '%s' to '%s' would make an attachment cycle", child->name,
                  parent->name);
        return false;
    }
    int levels = levels_below(child);
    for (const sp_entity *above = parent; above; levels++)
        above = above->live->parent ? sp_whole_object_of(above->live->parent) : NULL;
    if (levels > DEEPEST_ATTACHMENT)
        sp_reject(call, &call->args[1], SP_CODE_LIMIT,
                  "attaching '%s' to '%s' is past the limit of 256 levels of attachment",
                  child->name, parent->name);
    return levels <= DEEPEST_ATTACHMENT;
}

static void attach(sp_call *call) {
    if (!may_attach(call))
        return;
    sp_scene *scene = call->scene;
    sp_entity *child = scene->current.subject;
    const sp_vec3 offset = call->args[2].given ? call->args[2].vector : (sp_vec3){0};
    sp_drive_angles(scene, child, (sp_angles){0});
    sp_drive_place(scene, child, sp_entity_of(scene, &call->args[1]), offset, SP_JUMPS);
}

static void attach_in_place(sp_call *call) {
    if (!may_attach(call))
        return;
    sp_scene *scene = call->scene;
    sp_entity *child = scene->current.subject;
    sp_entity *parent = sp_entity_of(scene, &call->args[1]);
    const sp_pose inner = sp_pose_now(scene, child);
    const sp_pose outer = sp_pose_now(scene, parent);
    const sp_mat3 turn = {sp_apply_inverse(&outer.rotation, inner.rotation.x),
                          sp_apply_inverse(&outer.rotation, inner.rotation.y),
                          sp_apply_inverse(&outer.rotation, inner.rotation.z)};
    sp_drive_angles(scene, child, sp_angles_of(&turn));
    sp_drive_place(scene, child, parent, sp_to_local(&outer, inner.position), 0);
}

static void detach(sp_call *call) {
    sp_drive_detach(call->scene, call->scene->current.subject);
}

#define OBJECT SP_VALUE("obj", sp_whole_object)
#define CHILD SP_VALUE("child", sp_whole_object)
#define PARENT SP_VALUE("parent", sp_object_or_part)

// clang-format off
static const sp_statement rows[] = {
    {"PLACE", place_at, 0, "Puts it there, facing as it does. It leaves any path or parent.",
     {OBJECT, SP_NAMED("AT", "p", sp_point)}},
    {"PLACE", place_on, 0, "Puts it at the path's start, facing along it.",
     {OBJECT, SP_NAMED("ON", "path", sp_path_name)}},
    {"ATTACH", attach, 0,
     "Puts the child at an offset in the parent's frame, its angles reset, to move and turn with it.",
     {CHILD, PARENT, SP_MAYBE("offset", sp_point)}},
    {"ATTACH", attach_in_place, 0, "The same, from where it stands and as it faces.",
     {CHILD, PARENT, SP_WORD("KEEP")}},
    {"DETACH", detach, 0, "Leaves it where it is in the world, facing as it does.", {CHILD}},
};
// clang-format on

const sp_statement_group sp_placing_statements = SP_GROUP("Placing", rows);
