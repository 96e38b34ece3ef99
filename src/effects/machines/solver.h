// Inverse kinematics for any chain, within the joints' limits. The point that is placed is the
// chain's tip: a hook, or the hinge of a bucket. Points are in the chain's plane.
#pragma once

#include "effects/machines/chain.h"

// How a chain falls short of a goal. The distance is 0 if the goal is reached.
typedef struct sp_shortfall {
    double distance;
    const sp_chain_joint *joint; // whose limit is in the way; NULL if the links are too short
    bool upper;                  // which of the joint's limits
} sp_shortfall;

static inline sp_shortfall sp_worse_shortfall(sp_shortfall a, sp_shortfall b) {
    return b.distance > a.distance ? b : a;
}

// Where the tip is, and how far the tool is pitched from rest.
typedef struct sp_tip_pose {
    sp_vec3 point;
    double pitch;
} sp_tip_pose;

sp_tip_pose sp_tip_pose_of(const sp_chain *chain, const sp_joint_values *values);

// Where the tip of a chain that slews is, in the model's frame.
sp_vec3 sp_tip_point_of(const sp_chain *chain, const sp_joint_values *values);

// Each solver starts from `values`, and leaves there the nearest pose that the limits allow.

// Slews toward a point in the model's frame, and changes that point to its place in the plane.
sp_shortfall sp_solve_slew(const sp_chain *chain, sp_vec3 *point, sp_joint_values *values);

sp_shortfall sp_solve_tip(const sp_chain *chain, sp_vec3 goal, sp_joint_values *values);

// Both of those, for a point in the model's frame.
sp_shortfall sp_solve_point(const sp_chain *chain, sp_vec3 point, sp_joint_values *values);

// As sp_solve_tip, but a tip that cannot reach the goal stays at the goal's height if it can.
sp_shortfall sp_solve_tip_level(const sp_chain *chain, sp_vec3 goal, sp_joint_values *values);

// Turns the bucket alone. The shortfall is that of the teeth.
sp_shortfall sp_solve_pitch(const sp_chain *chain, double pitch, sp_joint_values *values);

// Puts the bucket's hinge `out` from the axis, with the bucket's lowest point at a height, and as
// near to a pitch as it can be.
sp_shortfall sp_solve_bucket_on(const sp_chain *chain, double out, double height, double pitch,
                                sp_joint_values *values);

// Rejects a call because the `thing` that an argument gives is out of the subject's reach.
void sp_reject_shortfall(const sp_call *call, int argument, const char *thing,
                         sp_shortfall shortfall);
