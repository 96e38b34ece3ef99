// The steps that take a crane's hook up, across and down again.
#pragma once

#include "effects/machines/obstacles.h"

// A journey of the hook between two poses. The hook crosses over whatever is in the corridor.
typedef struct sp_hook_trip {
    sp_joint_values from, to;
    sp_corridor corridor;           // whose points sp_plan_hook_trip fills in
    double depth;                   // from the hook down to the underside of the load
    double least_height;            // in the world, that the underside is to clear in any case
    double risen, crossed, lowered; // the shares of the cycle at which the stages end
    int crossing_action;
} sp_hook_trip;

// Adds a trip's steps to a cycle. The crane has the pose `crane`.
void sp_plan_hook_trip(sp_scene *scene, const sp_pose *crane, sp_hook_trip *trip,
                       sp_work_cycle *cycle);
