// Sorts an object's parts into bodies.
#include "clash/body.h"

#include "base/map.h"
#include "effects/machines/hoisting.h"

typedef struct tree_key {
    const sp_model *model;
    uint64_t node, joined;
} tree_key;

struct sp_shared_tree {
    tree_key key;
    sp_mesh_tree *value;
};

void sp_mesh_trees_release(sp_mesh_trees *trees) {
    for (ptrdiff_t i = 0; i < hmlen(trees->by_parts); i++) {
        sp_mesh_tree_release(trees->by_parts[i].value);
        free(trees->by_parts[i].value);
    }
    hmfree(trees->by_parts);
}

static sp_mesh_tree *shared_tree(sp_mesh_trees *trees, tree_key key) {
    sp_mesh_tree *tree = hmget(trees->by_parts, key);
    if (!tree) {
        tree = sp_new(sp_mesh_tree, 1);
        *tree = sp_mesh_tree_of(key.model, (int)key.node, key.joined);
        hmput(trees->by_parts, key, tree);
    }
    return tree;
}

static double first_motion(const sp_entity *record, sp_channel channel) {
    const sp_track *track = record ? sp_track_of(record, channel) : NULL;
    return track && track->count > 0 ? track->items[0].start : INFINITY;
}

// When a part first differs from its parent. A parent's scale moves its parts, but does not scale
// them.
static double parting_time(const sp_entity *object, const sp_model *model, int node) {
    const sp_part *part = &model->parts[node];
    const sp_entity *record = sp_part_record(object, part->name);
    double first = record ? sp_next_change(sp_setting_of(record, SP_HIDDEN), -INFINITY) : INFINITY;
    for (sp_channel channel = 0; channel <= SP_SCALE; channel++)
        first = fmin(first, first_motion(record, channel));
    if (part->parent > 0)
        first = fmin(
            first, first_motion(sp_part_record(object, model->parts[part->parent].name), SP_SCALE));
    return first;
}

double sp_regrouping_time(const sp_scene *scene, const sp_entity *object, double born) {
    double until = fmin(object->destroyed, sp_next_change(sp_setting_of(object, SP_CLASS), born));
    const sp_model *model = sp_class_at(scene, object, born)->model;
    if (sp_has_many_parts(model) || !object->details)
        return until;
    for (int node = 1; node < (int)model->part_count; node++) {
        const double parts = parting_time(object, model, node);
        until = parts > born ? fmin(until, parts) : until;
    }
    return until;
}

static void add_body(sp_mesh_trees *trees, const sp_entity *object, tree_key key, double time,
                     sp_bodies *made) {
    sp_mesh_tree *tree = shared_tree(trees, key);
    if (tree->root.count == 0)
        return;
    sp_body *body = *sp_push(made) = sp_new_zeroed(sp_body, 1);
    body->part = (sp_object_node){object, (int)key.node};
    body->tree = tree;
    body->born = time;
}

static void add_joined_bodies(sp_mesh_trees *trees, const sp_entity *object, const sp_model *model,
                              double time, sp_bodies *made) {
    const bool is_crane = sp_crane_hook_node(model) > 0;
    int heads[SP_MOST_JOINED_PARTS] = {0};
    uint64_t joined[SP_MOST_JOINED_PARTS] = {1};
    for (int node = 1; node < (int)model->part_count; node++) {
        const bool is_apart = is_crane || parting_time(object, model, node) <= time;
        heads[node] = is_apart ? node : heads[model->parts[node].parent];
        joined[heads[node]] |= (uint64_t)1 << (node - heads[node]);
    }
    for (size_t node = 0; node < model->part_count; node++)
        if (joined[node])
            add_body(trees, object, (tree_key){model, node, joined[node]}, time, made);
}

void sp_make_bodies(const sp_scene *scene, sp_mesh_trees *trees, const sp_entity *object,
                    double time, sp_bodies *made) {
    const sp_model *model = sp_class_at(scene, object, time)->model;
    if (!sp_has_many_parts(model)) {
        add_joined_bodies(trees, object, model, time, made);
        return;
    }
    for (size_t node = 0; node < model->part_count; node++)
        add_body(trees, object, (tree_key){model, node, 1}, time, made);
}

void sp_body_destroy(sp_body *body) {
    sp_release(&body->carriers);
    sp_release(&body->lasting_contacts);
    free(body);
}

sp_swept_mesh sp_body_sweep(sp_sweeper *sweeper, const sp_body *body, double since,
                            sp_interval during) {
    const sp_mesh_box *box = &body->tree->root;
    const sp_vec3 extent = sp_add(sp_absolute(box->centre), box->half);
    if (body->moving_tracks == 0)
        during.to = during.from;
    return (sp_swept_mesh){body->tree, sp_sweep_of(sweeper, body->part, extent, since, during)};
}
