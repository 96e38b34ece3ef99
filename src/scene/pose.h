// Where things are at a time. Each answer is a pure function of the recording up to that time.
#pragma once

#include "scene/part_patterns.h"

// The motions under way at `time`, carried on for `lead` more seconds. With a small lead this
// gives a velocity that no later statement can change.
typedef struct sp_moment {
    double time, lead;
} sp_moment;

#define SP_AT(time) ((sp_moment){(time), 0})

// An entity's channels, in its parent's frame; a part's are from its rest pose.
typedef struct sp_local {
    sp_vec3 position;
    sp_angles angles;
    sp_vec3 scale;
    sp_id parent;
    bool placed;
} sp_local;

typedef struct sp_pose {
    sp_vec3 position;
    sp_mat3 rotation;
    sp_angles angles;
    sp_vec3 scale;   // the entity's own
    sp_vec3 stretch; // of the shape and offsets: for a part, times its object's scale
    sp_id parent;
    bool placed, hidden; // both take account of the entity's ancestors
    double hidden_since; // the time of the latest HIDE that hides it
} sp_pose;

sp_local sp_local_at(const sp_scene *scene, const sp_entity *entity, sp_moment moment);
sp_pose sp_pose_at(const sp_scene *scene, const sp_entity *entity, sp_moment moment);

// As sp_local_at, but at the height that statements gave, and not the height at which the sea holds
// the entity. Motions start from here, so the sea leaves nothing in the recording.
sp_local sp_given_local_at(const sp_scene *scene, const sp_entity *entity, sp_moment moment);

static inline sp_local sp_local_now(const sp_scene *scene, const sp_entity *entity) {
    return sp_given_local_at(scene, entity, SP_AT(scene->clock.now));
}

static inline sp_pose sp_pose_now(const sp_scene *scene, const sp_entity *entity) {
    return sp_pose_at(scene, entity, SP_AT(scene->clock.now));
}

// The pose of part number `node` of an object's model, given the poses of the object and of the
// parent part. `named` is what sp_part_record gives for the part.
sp_pose sp_part_pose(const sp_scene *scene, const sp_model *model, int node, const sp_pose *object,
                     const sp_pose *above, const sp_entity *named, sp_moment moment);

// The same, from the object's pose alone.
sp_pose sp_node_pose(const sp_scene *scene, const sp_entity *object, const sp_pose *whole, int node,
                     sp_moment moment);

// The frame that a part's channels are measured in: the parent part's, moved to the part's pivot.
sp_pose sp_rest_frame(const sp_scene *scene, const sp_entity *object, const sp_pose *whole,
                      int node, sp_moment moment);

// The hook in whose slings an object or a part hangs, or NULL.
const sp_entity *sp_hook_of_slung(const sp_scene *scene, const sp_entity *entity, double time);

// Whether an entity is the carrier, or is attached to it, hangs from it or is a part of it, at any
// remove.
bool sp_moves_with(const sp_scene *scene, const sp_entity *entity, const sp_entity *carrier,
                   double time);

// The way that a position segment on a path follows.
sp_way sp_way_of(const sp_scene *scene, const sp_segment *segment, double time);

// The value of a position segment: a distance along its path, or a share of its leg.
double sp_travel_at(const sp_scene *scene, const sp_segment *segment, sp_moment moment);

// The position segment of the entity that a segment SP_FOLLOWS.
static inline const sp_segment *sp_leader_travel(const sp_scene *scene, const sp_segment *segment,
                                                 double time) {
    return sp_segment_at(&scene->entities.items[segment->leader]->tracks[SP_POSITION], time);
}

// How far behind its position an entity's rear follows a path.
double sp_guide_point_at(const sp_scene *scene, const sp_entity *entity, double time);

// How far an entity's wheels have rolled.
double sp_odometer_at(const sp_scene *scene, const sp_entity *entity, double time);

// The time until which the entity's pose stays as it is at `time`; `time` for a moving entity.
// Particles skip work while a pose is still.
double sp_still_until(const sp_scene *scene, const sp_entity *entity, double time);

// Whether the entity jumped to another pose, rather than moved there, after `from` and by `to`.
bool sp_jumped(const sp_scene *scene, const sp_entity *entity, double from, double to);

static inline sp_vec3 sp_to_world(const sp_pose *pose, sp_vec3 offset) {
    return sp_add(pose->position, sp_apply(&pose->rotation, sp_stretch(offset, pose->stretch)));
}

// A pose's x, y and z axes in the world, stretched and turned.
static inline sp_mat3 sp_axes_of(const sp_pose *pose) {
    return (sp_mat3){sp_times(pose->rotation.x, pose->stretch.x),
                     sp_times(pose->rotation.y, pose->stretch.y),
                     sp_times(pose->rotation.z, pose->stretch.z)};
}

// A point's offset in a pose's frame. Along an axis that is scaled to nothing, the offset is 0.
sp_vec3 sp_to_local(const sp_pose *pose, sp_vec3 point);
