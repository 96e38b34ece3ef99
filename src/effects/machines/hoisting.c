#include "effects/machines/hoisting.h"

#include "effects/machines/chain.h"

// The innermost joint that carries a part, or the part itself; 0 for none.
static int first_joint_of(const sp_model *model, int node) {
    int first = 0;
    for (; node > 0; node = model->parts[node].parent)
        if (sp_joint_of(model, &model->parts[node], SP_TOOL_HOOK).kind != SP_JOINT_NONE)
            first = node;
    return first;
}

static int hook_node_of(const sp_model *model) {
    return sp_find_node(model, sp_slice_of("hook"));
}

int sp_crane_hook_node(const sp_model *model) {
    const int hook = hook_node_of(model);
    const sp_part *first = &model->parts[first_joint_of(model, hook)];
    return hook > 0 && sp_joint_of(model, first, SP_TOOL_HOOK).kind == SP_JOINT_HOR ? hook : -1;
}

bool sp_crane_part_moves(const sp_model *model, int node) {
    const int slewing = first_joint_of(model, hook_node_of(model));
    return slewing > 0 && sp_is_carried_by(model, node, slewing);
}

// The crane whose hook, or a part of whose hook, is a position segment's parent; or NULL.
static const sp_entity *crane_of_segment(const sp_scene *scene, const sp_segment *position,
                                         double time) {
    if (!position || position->parent == SP_NO_ID)
        return NULL;
    const sp_entity *part = scene->entities.items[position->parent];
    if (part->kind != SP_PART || !sp_exists_at(part, time))
        return NULL;
    const sp_entity *crane = part->details->owner;
    const sp_model *model = sp_class_at(scene, crane, time)->model;
    const int hook = sp_crane_hook_node(model);
    const int node = sp_find_node(model, sp_slice_of(part->details->part_name));
    return hook > 0 && sp_is_carried_by(model, node, hook) ? crane : NULL;
}

const sp_entity *sp_crane_of_load(const sp_scene *scene, const sp_entity *load, double time) {
    const sp_segment *position = sp_segment_at(&load->tracks[SP_POSITION], time);
    return sp_exists_at(load, time) ? crane_of_segment(scene, position, time) : NULL;
}

static void add_hanging(sp_hangings *list, sp_hanging added) {
    sp_hanging *last = list->count > 0 ? sp_last(list) : NULL;
    if (last && last->load == added.load && last->crane == added.crane &&
        last->is_slung == added.is_slung && last->during.to == added.during.from)
        last->during.to = added.during.to;
    else if (added.during.to > added.during.from)
        *sp_push(list) = added;
}

static void list_hangings_of(const sp_scene *scene, const sp_entity *load, sp_hangings *list) {
    const sp_track *track = &load->tracks[SP_POSITION];
    sp_each(position, track) {
        const sp_entity *crane = crane_of_segment(scene, position, position->start);
        if (!crane)
            continue;
        const double next = position == sp_last(track) ? INFINITY : position[1].start;
        const double end = fmin(next, fmin(load->destroyed, crane->destroyed));
        add_hanging(list, (sp_hanging){.crane = crane,
                                       .load = load,
                                       .during = {position->start, end},
                                       .source = position->source,
                                       .is_slung = position->flags & SP_SLUNG});
    }
}

sp_hangings sp_list_hangings(const sp_scene *scene) {
    sp_hangings list = {0};
    sp_each(entity, &scene->entities) {
        if ((*entity)->kind != SP_FLUID)
            list_hangings_of(scene, *entity, &list);
    }
    return list;
}
