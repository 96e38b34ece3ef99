#include "clash/seating.h"

// In metres.
#define SETTLING 0.2
#define SLIGHT_TRAVEL 0.1
#define PICK_UP_ROOM 2.0 // beyond the load's own size
#define PLUMB 0.25       // how far to the side of its place a part may be as it is lowered

static sp_vec3 centre_of(const sp_swept_mesh *mesh, int end) {
    return sp_point_in_world(&mesh->sweep.ends[end], mesh->tree->root.centre);
}

static sp_swept_mesh mesh_at(const sp_watch *watch, int side, double since, double time) {
    return sp_body_sweep(watch->sweeper, watch->bodies[side], since, (sp_interval){time, time});
}

// A load that rises, falls or rests is often given a height that is a little too low.
static bool is_settling(const sp_watch *watch, const sp_breach *breach) {
    const sp_body *load = watch->bodies[0];
    const sp_swept_mesh mesh = sp_body_sweep(watch->sweeper, load, load->stage.from, load->stage);
    const sp_vec3 travel = sp_subtract(centre_of(&mesh, 1), centre_of(&mesh, 0));
    if (fabs(travel.y) < SLIGHT_TRAVEL &&
        sp_length_xz(travel) + mesh.sweep.stray.level > SLIGHT_TRAVEL)
        return false;
    sp_watch raised = *watch;
    raised.raise = SETTLING;
    return !sp_has_breach(&raised, breach->during);
}

static bool core_overlaps(sp_swept_pair pair) {
    sp_shrink_to_core(&pair.of[0], 0);
    return isfinite(sp_least_gap(&pair, SP_TOUCHING).distance);
}

// Whether the middle of the first mesh is in the box of the second.
static bool is_embedded(const sp_swept_pair *pair) {
    const sp_swept_mesh *outer = &pair->of[1];
    const sp_mat3 *axes = &outer->sweep.ends[0].axes;
    const sp_vec3 half = outer->tree->root.half;
    const sp_vec3 along = sp_absolute(
        sp_apply_inverse(axes, sp_subtract(centre_of(&pair->of[0], 0), centre_of(outer, 0))));
    return along.x < half.x * sp_dot(axes->x, axes->x) &&
           along.y < half.y * sp_dot(axes->y, axes->y) &&
           along.z < half.z * sp_dot(axes->z, axes->z);
}

static double pick_up_time(const sp_entity *load, double time) {
    const sp_track *track = &load->tracks[SP_POSITION];
    const sp_segment *position = sp_segment_at(track, time);
    while (position > track->items && position[-1].parent == position->parent)
        position--;
    return position->start;
}

static bool had_model(const sp_scene *scene, const sp_body *body, double time) {
    return sp_exists_at(body->part.object, time) &&
           sp_class_at(scene, body->part.object, time)->model == body->tree->model;
}

static bool is_leaving(const sp_watch *watch, const sp_breach *breach) {
    const sp_body *load = watch->bodies[0];
    const double picked = pick_up_time(load->load, load->stage.from);
    if (!had_model(watch->sweeper->scene, load, picked) ||
        !had_model(watch->sweeper->scene, watch->bodies[1], picked))
        return false;
    const sp_swept_pair then = {
        {mesh_at(watch, 0, picked, picked), mesh_at(watch, 1, picked, picked)}};
    const sp_swept_mesh now = mesh_at(watch, 0, load->stage.from, breach->time);
    const double size = sp_length(sp_apply(&now.sweep.ends[0].axes, now.tree->root.half));
    const sp_vec3 moved = sp_subtract(centre_of(&now, 0), centre_of(&then.of[0], 0));
    if (sp_length(moved) > size + PICK_UP_ROOM || !then.of[1].sweep.visible)
        return false;
    // A small load may lie wholly inside a truck, and rise out through its top.
    return core_overlaps(then) || (is_embedded(&then) && sp_length(moved) < PICK_UP_ROOM);
}

static bool is_taking_its_place(const sp_watch *watch, const sp_breach *breach) {
    const sp_body *load = watch->bodies[0];
    if (load->part.object != watch->bodies[1]->part.object)
        return false;
    const sp_pose whole = sp_pose_at(watch->sweeper->scene, load->part.object, SP_AT(breach->time));
    const sp_swept_mesh now = mesh_at(watch, 0, load->stage.from, breach->time);
    sp_swept_pair seated = {{now, mesh_at(watch, 1, watch->bodies[1]->stage.from, breach->time)}};
    const sp_vec3 pivot = sp_vec3_load(load->tree->model->parts[load->part.node].pivot);
    sp_sweep *sweep = &seated.of[0].sweep;
    sweep->ends[0] = sweep->ends[1] =
        (sp_part_frame){sp_to_world(&whole, pivot), sp_axes_of(&whole)};
    return sp_length_xz(sp_subtract(centre_of(&now, 0), centre_of(&seated.of[0], 0))) < PLUMB &&
           (is_embedded(&seated) || core_overlaps(seated));
}

bool sp_is_only_seated(const sp_watch *watch, const sp_breach *breach) {
    return watch->bodies[0]->load &&
           (is_leaving(watch, breach) || is_taking_its_place(watch, breach) ||
            is_settling(watch, breach));
}
