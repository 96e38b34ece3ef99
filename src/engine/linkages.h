// Moves the parts that follow from other motions: rams, cranks, steering, tracks and limbs. Only
// the picture has these motions, as it has the rolling of wheels.
#pragma once

#include "scene/pose.h"

// How far a walker's limbs are swung, as shares of their full swing.
typedef struct sp_gait {
    double ahead, aside;
} sp_gait;

// An object that is being drawn.
typedef struct sp_linked_object {
    const sp_scene *scene;
    const sp_entity *entity;
    const sp_model *model;
    const sp_object *object;
    double time;
    bool knows_curvature, knows_gait; // each is worked out on first use
    double curvature;
    sp_gait gait;
} sp_linked_object;

// Turns and slides a ram or a crank, from its `pose` at rest on its parent, for its target's
// position. A telescope that is closed is hidden.
void sp_aim_linked_part(const sp_linked_object *owner, const sp_part *part, sp_vec3 target,
                        sp_pose *pose);

// Turns a part that steers or walks, from its `pose` at rest on its parent.
void sp_turn_linked_part(sp_linked_object *owner, const sp_part *part, sp_pose *pose);

// The part to draw for a track.
const sp_part *sp_running_track(const sp_linked_object *owner, const sp_part *track);
