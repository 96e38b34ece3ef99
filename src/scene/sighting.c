#include "scene/sighting.h"

#include "scene/drape.h"
#include "scene/pose.h"

enum { TURN_STEPS = 8 };

// In metres. An object is parked if it stands at the origin, with its shape near there too, and is
// not on a journey that a site could hold.
static const double at_origin = 1, near_origin = 200, longest_journey = 5e4;

typedef struct sighting {
    sp_site_boxes *boxes;
    const sp_scene *scene;
    sp_moment moment;
    bool parked;
    int children_left; // that may still be looked at
} sighting;

static void add_box(const sighting *look, const sp_pose *pose, sp_vec3 low, sp_vec3 high) {
    const sp_vec3 half = sp_times(sp_subtract(high, low), 0.5);
    const sp_mat3 axes = sp_axes_of(pose);
    const sp_vec3 centre = sp_to_world(pose, sp_vec3_mix(low, high, 0.5));
    *sp_push(look->boxes) = (sp_site_box){
        centre,
        {sp_times(axes.x, half.x), sp_times(axes.y, half.y), sp_times(axes.z, half.z)},
        look->parked && sp_level_length(centre) < near_origin};
}

static void add_parts(const sighting *look, const sp_entity *object, const sp_model *model,
                      const sp_pose *whole) {
    SP_ARRAY(sp_pose) poses = {0};
    sp_reserve(&poses, model->part_count);
    for (size_t node = 0; node < model->part_count; node++) {
        const sp_part *part = &model->parts[node];
        sp_pose *pose = &poses.items[node];
        *pose = node == 0
                    ? *whole
                    : sp_part_pose(look->scene, model, (int)node, whole, &poses.items[part->parent],
                                   sp_named_part(object, sp_slice_of(part->name)), look->moment);
        if (part->mesh_count > 0 && !pose->hidden)
            add_box(look, pose, (sp_vec3){part->low[0], part->low[1], part->low[2]},
                    (sp_vec3){part->high[0], part->high[1], part->high[2]});
    }
    sp_release(&poses);
}

// Particles that fall are taken to stop at the ground.
static void add_spray(const sighting *look, sp_vec3 source, sp_vec3 reach) {
    const sp_pose upright = {.position = source, .rotation = SP_IDENTITY, .stretch = {1, 1, 1}};
    const double ground =
        sp_terrain_height(sp_terrain_at(look->scene, look->moment.time), source.x, source.z);
    const double drop = fmin(reach.x, fmax(source.y - ground, 0));
    add_box(look, &upright, (sp_vec3){-reach.z, -drop, -reach.z},
            (sp_vec3){reach.z, reach.y, reach.z});
}

static bool is_clear(const sp_entity *object, sp_moment moment) {
    const sp_segment *fade = sp_segment_at(sp_track_of(object, SP_OPACITY), moment.time);
    return fade && sp_segment_value(fade, moment.time + moment.lead) <= 0;
}

static void add_shape(const sighting *look, const sp_entity *object, const sp_pose *pose) {
    const sp_class *class = sp_class_at(look->scene, object, look->moment.time);
    if (!class)
        add_spray(look, pose->position, object->live->reach);
    else if (is_clear(object, look->moment))
        return;
    else if (look->boxes->count + class->model->part_count <= SP_DETAILED_BOXES)
        add_parts(look, object, class->model, pose);
    else
        add_box(look, pose, sp_vec3_load(class->model->low), sp_vec3_load(class->model->high));
}

static void add_family(sighting *look, const sp_entity *object);

static void add_children(sighting *look, const sp_entity *parent) {
    for (const sp_entity *child = parent->live->first_child; child && look->children_left-- > 0;
         child = child->live->next_sibling)
        add_family(look, child);
}

static void add_family(sighting *look, const sp_entity *object) {
    const sp_pose pose = sp_pose_at(look->scene, object, look->moment);
    if (!pose.placed || pose.hidden)
        return;
    add_shape(look, object, &pose);
    add_children(look, object);
    for (uint32_t i = 0; object->details && i < object->details->parts.count; i++)
        add_children(look, object->details->parts.items[i]);
}

// When the present motions of an object and its parts end, on the channels from `first` to `last`.
static double end_of_motions(const sp_entity *entity, double time, sp_channel first,
                             sp_channel last) {
    double end = time;
    for (sp_channel channel = first; channel <= last; channel++) {
        const sp_segment *segment = sp_segment_at(sp_track_of(entity, channel), time);
        end = segment ? fmax(end, segment->end) : end;
    }
    for (uint32_t i = 0; entity->details && i < entity->details->parts.count; i++)
        end = fmax(end, end_of_motions(entity->details->parts.items[i], time, first, last));
    return end;
}

static bool is_parked(const sp_scene *scene, const sp_entity *object, sp_moment moment) {
    while (object->live->parent)
        object = sp_whole_of(object->live->parent);
    if (sp_level_length(sp_pose_at(scene, object, moment).position) >= at_origin)
        return false;
    const sp_vec3 from = sp_pose_at(scene, object, SP_AT(moment.time)).position;
    const sp_vec3 to = sp_pose_at(scene, object, (sp_moment){moment.time, INFINITY}).position;
    const double journey = sp_level_length(sp_subtract(to, from));
    return journey < at_origin || journey > longest_journey;
}

static void add_moment(sp_site_boxes *boxes, const sp_scene *scene, const sp_entity *object,
                       sp_moment moment) {
    sighting look = {boxes, scene, moment, is_parked(scene, object, moment),
                     SP_DETAILED_BOXES - (int)MIN(boxes->count, SP_DETAILED_BOXES)};
    add_family(&look, object);
}

void sp_sight_object(sp_site_boxes *boxes, const sp_scene *scene, const sp_entity *object,
                     double time) {
    add_moment(boxes, scene, object, SP_AT(time));
    if (object->live->parent || end_of_motions(object, time, 0, SP_CHANNELS - 1) > time)
        add_moment(boxes, scene, object, (sp_moment){time, INFINITY});
    // A jib that slews reaches farther on the way than at either end.
    const double turn = end_of_motions(object, time, SP_HEADING, SP_ROLL) - time;
    for (int step = 1; turn > 0 && step < TURN_STEPS && boxes->count < SP_DETAILED_BOXES; step++)
        add_moment(boxes, scene, object, (sp_moment){time, turn * step / TURN_STEPS});
}

void sp_sight_path(sp_site_boxes *boxes, const sp_scene *scene, const sp_path *path) {
    const sp_terrain *terrain = sp_terrain_at(scene, scene->clock.now);
    const bool draped = sp_number_at(&path->draped, scene->clock.now, 0) != 0;
    double width = 0;
    sp_each(change, &path->width) {
        width = fmax(width, change->number);
    }
    for (uint32_t i = 1; i < path->line.count; i++) {
        sp_vec3 ends[] = {path->line.points[i - 1], path->line.points[i]};
        for (int end = 0; draped && end < 2; end++)
            ends[end].y = sp_terrain_height(terrain, ends[end].x, ends[end].z);
        const sp_vec3 along = sp_times(sp_subtract(ends[1], ends[0]), 0.5);
        const sp_vec3 across = sp_times(sp_unit((sp_vec3){-along.z, 0, along.x}), width / 2);
        *sp_push(boxes) =
            (sp_site_box){.centre = sp_add(ends[0], along), .half = {.x = along, .z = across}};
    }
}
