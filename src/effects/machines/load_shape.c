#include "effects/machines/load_shape.h"

#define SLING_SPREAD 0.55 // of the distance from a load's middle to its end
#define NARROW 0.6        // metres from the middle; a narrower side needs no pair of slings

static sp_vec3 absolute(sp_vec3 v) {
    return (sp_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

sp_extent_box sp_box_between(sp_vec3 low, sp_vec3 high) {
    return (sp_extent_box){sp_vec3_mix(low, high, 0.5), sp_times(sp_subtract(high, low), 0.5)};
}

sp_extent_box sp_turned_box(const sp_mat3 *axes, sp_extent_box box) {
    const sp_mat3 spread = {absolute(axes->x), absolute(axes->y), absolute(axes->z)};
    return (sp_extent_box){sp_apply(axes, box.centre), sp_apply(&spread, box.half)};
}

sp_extent_box sp_box_of_part(const sp_part *part, const sp_pose *pose) {
    const sp_mat3 axes = sp_axes_of(pose);
    sp_extent_box box = sp_turned_box(
        &axes, sp_box_between(sp_vec3_of_floats(part->low), sp_vec3_of_floats(part->high)));
    box.centre = sp_add(box.centre, pose->position);
    return box;
}

// The number of the load's next part after `node` that has meshes, or -1.
static int next_part(const sp_load_shape *shape, int node) {
    while (++node < (int)shape->model->part_count)
        if (shape->model->parts[node].mesh_count > 0 &&
            sp_is_carried_by(shape->model, node, shape->node))
            return node;
    return -1;
}

static sp_pose pose_in_load(const sp_load_shape *shape, int node) {
    sp_pose pose = sp_node_pose(shape->scene, shape->object, &shape->whole, node, shape->moment);
    const sp_mat3 *own = &shape->own.rotation;
    pose.position = sp_apply_inverse(own, sp_subtract(pose.position, shape->own.position));
    pose.rotation =
        (sp_mat3){sp_apply_inverse(own, pose.rotation.x), sp_apply_inverse(own, pose.rotation.y),
                  sp_apply_inverse(own, pose.rotation.z)};
    return pose;
}

sp_load_shape sp_measure_load(const sp_scene *scene, const sp_entity *object, int node,
                              sp_moment moment) {
    sp_load_shape shape = {.scene = scene,
                           .object = object,
                           .model = sp_class_at(scene, object, moment.time)->model,
                           .node = node,
                           .moment = moment,
                           .whole = sp_pose_at(scene, object, moment)};
    shape.own = sp_node_pose(scene, object, &shape.whole, node, moment);
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    for (int i = next_part(&shape, node - 1); i >= 0; i = next_part(&shape, i)) {
        const sp_pose pose = pose_in_load(&shape, i);
        const sp_extent_box box = sp_box_of_part(&shape.model->parts[i], &pose);
        low = sp_vec3_min(low, sp_subtract(box.centre, box.half));
        high = sp_vec3_max(high, sp_add(box.centre, box.half));
    }
    if (low.x <= high.x)
        shape.bounds = sp_box_between(low, high);
    return shape;
}

static sp_vec3 nearest_on_edge(sp_vec3 from, sp_vec3 to, sp_vec3 point) {
    const sp_vec3 edge = sp_subtract(to, from);
    const double square = sp_dot(edge, edge);
    const double share = square > 0 ? sp_dot(sp_subtract(point, from), edge) / square : 0;
    return sp_vec3_mix(from, to, CLAMP(share, 0, 1));
}

// The search for the point of a surface that is nearest to an ideal point.
typedef struct sling_end {
    sp_vec3 ideal, nearest;
    double distance;
} sling_end;

static void consider_point(sling_end *end, sp_vec3 point) {
    const double distance = sp_distance(point, end->ideal);
    if (distance < end->distance)
        *end = (sling_end){end->ideal, point, distance};
}

static void consider_triangle(sling_end *end, const sp_vec3 corners[3]) {
    const sp_vec3 normal = sp_normalize(
        sp_cross(sp_subtract(corners[1], corners[0]), sp_subtract(corners[2], corners[0])));
    bool is_over_face = true;
    for (int i = 0; i < 3; i++) {
        const sp_vec3 from = corners[i];
        const sp_vec3 to = corners[(i + 1) % 3];
        is_over_face &=
            sp_dot(sp_cross(sp_subtract(to, from), sp_subtract(end->ideal, from)), normal) > 0;
        consider_point(end, nearest_on_edge(from, to, end->ideal));
    }
    const double height = sp_dot(sp_subtract(end->ideal, corners[0]), normal);
    if (is_over_face)
        consider_point(end, sp_subtract(end->ideal, sp_times(normal, height)));
}

static void consider_part(sling_end *ends, int count, const sp_part *part, const sp_pose *pose) {
    for (const sp_mesh *mesh = part->meshes; mesh < part->meshes + part->mesh_count; mesh++)
        for (size_t first = 0; first < mesh->index_count; first += 3) {
            sp_vec3 corners[3];
            for (size_t i = 0; i < 3; i++)
                corners[i] = sp_to_world(
                    pose, sp_vec3_of_floats(mesh->vertices[mesh->indices[first + i]].position));
            for (int i = 0; i < count; i++)
                consider_triangle(&ends[i], corners);
        }
}

void sp_fix_slings(const sp_load_shape *shape, sp_lift *lift) {
    const sp_vec3 half = shape->bounds.half;
    const double narrow = fmax(NARROW, 0.15 * fmax(half.x, half.z));
    const int along = half.x > narrow;
    const int across = half.z > narrow;
    sling_end ends[SP_MOST_SLINGS];
    int count = 0;
    for (int x = -along; x <= along; x += 2)
        for (int z = -across; z <= across; z += 2) {
            const sp_vec3 shares = {x * SLING_SPREAD, 1, z * SLING_SPREAD};
            const sp_vec3 ideal = sp_add(shape->bounds.centre, sp_stretch(half, shares));
            ends[count++] = (sling_end){ideal, ideal, INFINITY};
        }
    for (int i = next_part(shape, shape->node - 1); i >= 0; i = next_part(shape, i)) {
        const sp_pose pose = pose_in_load(shape, i);
        consider_part(ends, count, &shape->model->parts[i], &pose);
    }
    lift->sling_count = count;
    for (int i = 0; i < count; i++)
        lift->sling_ends[i] = ends[i].nearest;
}
