#include "effects/machines/hoisting.h"

#include "effects/machines/chain.h"

int sp_crane_hook_node(const sp_model *model) {
    return model->crane_hook > 0 ? model->crane_hook : -1;
}

bool sp_crane_part_moves(const sp_model *model, int node) {
    return model->crane_slewing > 0 && sp_is_carried_by(model, node, model->crane_slewing);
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
