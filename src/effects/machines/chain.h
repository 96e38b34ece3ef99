// A machine's chain of joints, as its model gives them. The first joint slews the rest, or else the
// machine drives to its work. The other joints move in one upright plane, in which x is out from
// the slewing axis and y is up from the machine's origin.
#pragma once

#include "assets/joints.h"
#include "base/angles.h"
#include "scene/channels.h"

enum { SP_MAX_JOINTS = 8 };

typedef struct sp_chain_joint {
    const char *part; // NULL for the slide that stands for the machine's own driving
    sp_joint_kind kind;
    double low, high;
    sp_vec3 link;      // at rest, to the next joint or to the tool point
    sp_vec3 direction; // of a slide, at rest
} sp_chain_joint;

typedef struct sp_chain {
    const sp_model *model;
    sp_tool tool;
    const sp_part *tool_part;
    sp_chain_joint joints[SP_MAX_JOINTS];
    int count;
    sp_vec3 axis;      // of slewing, in the model's frame, at height 0
    double heading;    // of the plane at rest
    double offset;     // of the plane, to the right of the axis
    bool works_behind; // a boom that is folded backward works at negative x
    // A bucket's convex outline in the plane, from its hinge, and the outline's longest radius.
    SP_ARRAY(sp_vec3) outline;
    double sweep;
} sp_chain;

// A value for each joint, in the units of sp_joint_kind.
typedef struct sp_joint_values {
    double of[SP_MAX_JOINTS];
} sp_joint_values;

struct sp_machines_record {
    SP_ARRAY(sp_chain *) chains;           // those that have been read so far
    struct sp_kept_plan *plans;            // see plans.h
    SP_ARRAY(struct sp_work_crew *) crews; // see work.c
    SP_ARRAY(struct sp_hook_log *) hooks;  // see rigging.h
    struct sp_kept_tree *trees;            // see part_tree.h
    const sp_model *sling;                 // NULL until the first lift
};

// Whether part number `node` is part number `carrier`, or is carried by that part.
static inline bool sp_is_carried_by(const sp_model *model, int node, int carrier) {
    while (node > carrier)
        node = model->parts[node].parent;
    return node == carrier;
}

// The chain of the call's subject, which lasts as long as the scene. If the subject's model has no
// such chain, rejects the call and gives NULL.
const sp_chain *sp_chain_of(const sp_call *call, sp_tool tool);

void sp_chain_destroy(sp_chain *chain);

static inline bool sp_chain_slews(const sp_chain *chain) {
    return chain->joints[0].kind == SP_JOINT_HOR;
}

// How far a bucket hangs below its hinge, when it is pitched from rest.
double sp_bucket_depth(const sp_chain *chain, double pitch);

sp_joint_values sp_joints_now(const sp_scene *scene, const sp_entity *machine,
                              const sp_chain *chain);

// The value of joint number `joint`, whose part is the entity `part`.
double sp_joint_now(const sp_scene *scene, const sp_entity *part, const sp_chain *chain, int joint);

// Moves that joint to its value. A rope needs the other values too, to stay plumb.
void sp_drive_joint(sp_scene *scene, sp_entity *part, const sp_chain *chain, int joint,
                    const sp_joint_values *values, sp_timing timing);

// A vector in the plane, turned anticlockwise.
static inline sp_vec3 sp_turned(sp_vec3 v, sp_sine_cosine turn) {
    return (sp_vec3){v.x * turn.cosine - v.y * turn.sine, v.x * turn.sine + v.y * turn.cosine, 0};
}
