#include "effects/machines/obstacles.h"

#include "effects/machines/hoisting.h"
#include "effects/machines/part_tree.h"

// In a model with more parts, a part counts only if it is in the way at rest, which is quick to
// see.
enum { MOST_PARTS_TO_POSE = 64, GROUND_SAMPLES = 4 };

typedef struct survey {
    const sp_scene *scene;
    const sp_corridor *corridor;
    sp_extent_box bounds; // of the corridor's line
    double highest;
} survey;

// Narrows a range of shares of a line to those within `half` of 0, along one axis.
static void clip_to_slab(double from, double to, double half, sp_interval *shares) {
    if (from == to) {
        shares->to = fabs(from) <= half ? shares->to : -1;
        return;
    }
    const double first = (-half - from) / (to - from);
    const double second = (half - from) / (to - from);
    shares->from = MAX(shares->from, MIN(first, second));
    shares->to = MIN(shares->to, MAX(first, second));
}

static bool is_in_corridor(const survey *work, sp_extent_box box) {
    const sp_vec3 half = sp_add(box.half, work->corridor->half);
    const sp_vec3 apart = sp_subtract(box.centre, work->bounds.centre);
    if (fabs(apart.x) > half.x + work->bounds.half.x ||
        fabs(apart.z) > half.z + work->bounds.half.z)
        return false;
    for (int i = 1; i < SP_CORRIDOR_POINTS; i++) {
        const sp_vec3 from = sp_subtract(work->corridor->points[i - 1], box.centre);
        const sp_vec3 to = sp_subtract(work->corridor->points[i], box.centre);
        sp_interval shares = {0, 1};
        clip_to_slab(from.x, to.x, half.x, &shares);
        clip_to_slab(from.z, to.z, half.z, &shares);
        if (shares.from <= shares.to)
            return true;
    }
    return false;
}

static bool is_in_way(const survey *work, sp_extent_box box) {
    return box.centre.y + box.half.y > work->highest && is_in_corridor(work, box);
}

static void consider_box(survey *work, sp_extent_box box) {
    if (is_in_way(work, box))
        work->highest = box.centre.y + box.half.y;
}

typedef struct posed_model {
    const sp_entity *object;
    const sp_model *model;
    sp_pose pose;
    int lifted; // the number of the part that is the load, or -1
} posed_model;

// A part that is being erected counts in its own place, where it may soon be.
static void consider_part(survey *work, const posed_model *posed, int node, sp_extent_box at_rest) {
    if ((posed->lifted >= 0 && sp_is_carried_by(posed->model, node, posed->lifted)) ||
        sp_crane_part_moves(posed->model, node))
        return;
    const sp_scene *scene = work->scene;
    const double now = scene->clock.now;
    const sp_part *part = &posed->model->parts[node];
    const sp_pose pose = sp_node_pose(scene, posed->object, &posed->pose, node, SP_AT(now));
    if (pose.hidden)
        return;
    const sp_entity *named = sp_named_part(posed->object, sp_slice_of(part->name));
    if (named && sp_is_erection(sp_change_at(sp_setting_of(named, SP_HIDDEN), now)))
        consider_box(work, at_rest);
    if (!named || !sp_hook_of_slung(scene, named, now))
        consider_box(work, sp_box_of_part(part, &pose));
}

// The tree is walked in its stored order, past each branch that is out of the way.
static void consider_parts(survey *work, const posed_model *posed) {
    const sp_part_branch *tree = sp_part_tree_of(work->scene, posed->model);
    const sp_mat3 axes = sp_axes_of(&posed->pose);
    for (const sp_part_branch *branch = tree; tree && branch < tree + tree->size;) {
        sp_extent_box box = sp_turned_box(&axes, branch->box);
        box.centre = sp_add(box.centre, posed->pose.position);
        const bool matters = posed->model->part_count <= MOST_PARTS_TO_POSE || is_in_way(work, box);
        if (matters && branch->size == 1)
            consider_part(work, posed, branch->node, box);
        branch += matters ? 1 : branch->size;
    }
}

// Whether an object, or one that it is attached to, is the crane or its load, or hangs from
// any crane.
static bool is_carried(const survey *work, const sp_entity *object) {
    const sp_load_shape *load = work->corridor->load;
    for (; object; object = object->live->parent ? sp_whole_object_of(object->live->parent) : NULL)
        if (object == work->corridor->crane ||
            (load && load->node == 0 && load->object == object) ||
            sp_crane_of_load(work->scene, object, work->scene->clock.now))
            return true;
    return false;
}

// Whatever its joints do, a model stays within twice its reach at rest.
static void consider_object(survey *work, const sp_entity *object) {
    const sp_model *model = sp_class_at(work->scene, object, work->scene->clock.now)->model;
    const sp_load_shape *load = work->corridor->load;
    const sp_pose whole = sp_pose_now(work->scene, object);
    const sp_vec3 corner =
        sp_vec3_max(sp_vec3_load(model->high), sp_times(sp_vec3_load(model->low), -1));
    const double reach =
        (model->part_count > 1 ? 2 : 1) * sp_length(sp_stretch(corner, whole.stretch));
    if (whole.placed && is_in_way(work, (sp_extent_box){whole.position, {reach, reach, reach}}) &&
        !is_carried(work, object))
        consider_parts(work, &(posed_model){object, model, whole,
                                            load && load->object == object ? load->node : -1});
}

static void consider_ground(survey *work, const sp_terrain *terrain) {
    const sp_corridor *corridor = work->corridor;
    for (int i = 0; i <= GROUND_SAMPLES * (SP_CORRIDOR_POINTS - 1); i++) {
        const int leg = MIN(i / GROUND_SAMPLES, SP_CORRIDOR_POINTS - 2);
        const sp_vec3 at = sp_vec3_mix(corridor->points[leg], corridor->points[leg + 1],
                                       (double)i / GROUND_SAMPLES - leg);
        for (int x = -1; x <= 1; x++)
            for (int z = -1; z <= 1; z++)
                work->highest =
                    fmax(work->highest, sp_terrain_height(terrain, at.x + x * corridor->half.x,
                                                          at.z + z * corridor->half.z));
    }
}

double sp_highest_in_corridor(sp_scene *scene, const sp_corridor *corridor, double least) {
    sp_vec3 low = corridor->points[0];
    sp_vec3 high = low;
    for (int i = 1; i < SP_CORRIDOR_POINTS; i++) {
        low = sp_vec3_min(low, corridor->points[i]);
        high = sp_vec3_max(high, corridor->points[i]);
    }
    survey work = {scene, corridor, sp_box_between(low, high), least};
    consider_ground(&work, scene->see_ground(scene));
    sp_indices alive = {0};
    sp_lifetimes_at(&scene->lifetimes, scene->clock.now, &alive);
    sp_each(id, &alive) {
        const sp_entity *entity = scene->entities.items[*id];
        if (entity->kind == SP_SOLID)
            consider_object(&work, entity);
    }
    sp_release(&alive);
    return work.highest;
}
