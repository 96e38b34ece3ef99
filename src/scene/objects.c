// Statements that create, destroy, colour and hide objects.
#include "scene/drive.h"
#include "scene/motion_checker.h"
#include "scene/part_patterns.h"
#include "scene/references.h"
#include "scene/statements.h"

sp_entity *sp_create_object(sp_scene *scene, sp_slice name, uint32_t class) {
    sp_entity *object = sp_scene_add(scene, sp_keep_text(scene, name), SP_SOLID);
    object->first_class = class;
    sp_name_entity(scene, object);
    return object;
}

static void create(sp_call *call) {
    if (sp_claim_name(call, &call->args[0], "an object", call->scene->entity_names))
        sp_create_object(call->scene, call->args[0].text, call->args[1].index);
}

// Ends an object, with its parts and all that is attached to the object or the parts.
static void destroy_entity(sp_scene *scene, sp_entity *entity) {
    while (entity->live->first_child)
        destroy_entity(scene, entity->live->first_child);
    for (uint32_t i = 0; entity->details && i < entity->details->parts.count; i++)
        destroy_entity(scene, entity->details->parts.items[i]);
    sp_leave_queues(scene, entity); // this may write the position once more
    if (entity->live->paused)
        sp_cancel_frozen(scene, entity);
    sp_set_parent(entity, NULL);
    if (scene->motion_checker)
        sp_checker_stop_standing(scene, entity);
    sp_scene_retire(scene, entity);
    if (entity->kind != SP_PART)
        sp_names_remove(scene->entity_names, entity->name);
    if (entity->kind == SP_FLUID)
        scene->fluid_destroyed(scene, entity);
    if (scene->entity_destroyed)
        scene->entity_destroyed(scene, entity);
    if (scene->model_ended)
        scene->model_ended(scene, entity);
}

static void destroy(sp_call *call) {
    if (call->scene->motion_checker)
        sp_check_channel_cut_short(call->scene, call->scene->current.subject, SP_POSITION);
    destroy_entity(call->scene, call->scene->current.subject);
}

// Makes a change to the subject, or to all the parts that a pattern matches.
static void change_each(const sp_call *call, void (*change)(const sp_call *, sp_pattern_target)) {
    sp_entity *subject = call->scene->current.subject;
    if (call->args[0].choice != SP_PART_PATTERN) {
        change(call, (sp_pattern_target){subject, SP_MATCH_OUTERMOST});
        return;
    }
    sp_pattern_targets targets = {0};
    sp_select_parts(call->scene, subject, call->args[0].member, &targets);
    sp_each(target, &targets) {
        change(call, *target);
    }
    sp_release(&targets);
}

static void paint_one(const sp_call *call, sp_pattern_target target) {
    sp_change_color(&sp_details_of(target.entity)->settings[SP_COLOR], call->scene->clock.now,
                    call->args[1].vector);
}

static void unpaint_one(const sp_call *call, sp_pattern_target target) {
    sp_set(call->scene, target.entity, SP_COLOR)->color[3] = 0;
}

// A part's opacity multiplies that of the parts that it carries, so only the outermost takes it.
static void fade_one(const sp_call *call, sp_pattern_target target) {
    sp_drive_number(call->scene, target.entity, SP_OPACITY,
                    target.role == SP_MATCH_OUTERMOST ? call->args[1].number : 1,
                    SP_OVER(sp_number_or(&call->args[2], 0)));
}

// A container stays as it is, so that its parts can be shown again one by one.
static void hide_one(const sp_call *call, sp_pattern_target target) {
    if (target.role != SP_MATCH_CONTAINER)
        sp_set(call->scene, target.entity, SP_HIDDEN)->number = 1;
}

static void show_one(const sp_call *call, sp_pattern_target target) {
    sp_set(call->scene, target.entity, SP_HIDDEN)->number = 0;
}

static void paint(sp_call *call) {
    change_each(call, paint_one);
}

static void unpaint(sp_call *call) {
    change_each(call, unpaint_one);
}

static void fade(sp_call *call) {
    change_each(call, fade_one);
}

static void hide(sp_call *call) {
    change_each(call, hide_one);
}

static void show(sp_call *call) {
    change_each(call, show_one);
}

#define OBJECT SP_VALUE("obj", sp_object_or_parts)

// clang-format off
static const sp_statement rows[] = {
    {"CREATE", create, 0, "A new object, unseen until placed, moved, or attached to something placed.",
     {SP_VALUE("obj", sp_name), SP_VALUE("class", sp_class_name)}},
    {"DESTROY", destroy, 0, "Ends it, with all that is attached to it. The name is free again.",
     {SP_VALUE("obj", sp_whole_object)}},
    {"COLOR", unpaint, 0, "Gives it back its class's colour.", {OBJECT, SP_WORD("NONE")}},
    {"COLOR", paint, 0, "Repaints it.", {OBJECT, SP_VALUE("c", sp_color)}},
    {"OPACITY", fade, 0, "Fades it to a, from 0 (clear) to 1 (solid), over d.",
     {OBJECT, SP_VALUE("a", sp_fraction), SP_MAYBE("d", sp_duration)}},
    {"HIDE", hide, 0, "Hides it, and what is attached to it.", {OBJECT}},
    {"SHOW", show, 0, "Undoes HIDE.", {OBJECT}},
};
// clang-format on

const sp_statement_group sp_object_statements = SP_GROUP("Objects", rows);
