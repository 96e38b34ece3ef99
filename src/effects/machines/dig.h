// One pass of DIG. A machine that slews digs from where it stands, and any other drives.
#pragma once

#include "effects/machines/cycle.h"
#include "effects/machines/solver.h"

// The arguments of DIG.
enum { SP_DIG_MACHINE, SP_DIG_POINT, SP_DIG_TRUCK, SP_DIG_DURATION, SP_DIG_VOLUME };

#define SP_LOADING 0.64 // the share of a pass by which the truck is taken to have pulled in

typedef struct sp_dig_pass {
    const sp_call *call;
    const sp_chain *chain;
    sp_pose pose;    // of the machine, now
    sp_vec3 point;   // that the bucket goes to
    bool comes_near; // nothing is out of reach: the bucket goes as near as it can
    const sp_model *truck_model;
    sp_pose truck_pose;
    sp_vec3 load, truck_top; // in the world: where the dirt goes, and a point as high as the truck
    sp_work_cycle cycle;
    sp_domain bowl; // the space that dirt fills, in the bucket's frame
} sp_dig_pass;

// These add the cycle's steps and set the bowl, or else reject the call. A pass that
// `comes_near` fails only for want of room to drive, and rejects nothing.
bool sp_plan_excavator_pass(sp_dig_pass *pass);
bool sp_plan_loader_pass(sp_dig_pass *pass);
