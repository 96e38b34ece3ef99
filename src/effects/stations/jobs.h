// The passes and tips that make up a service.
#pragma once

#include "effects/stations/visitor.h"

// A share of a service, for the machine or the truck to do now.
typedef struct sp_job {
    const sp_deferred *statement; // the SERVE
    const sp_node_record *node;
    const sp_bay *bay; // NULL if the truck is served where it stands
    sp_entity *truck;
    double duration;
    double volume; // NAN for the default of DIG or TIP
} sp_job;

// These run DIG and TIP. Where no machine can do the work, the volume still moves.
void sp_load_pass(sp_scene *scene, const sp_job *job);
void sp_tip_load(sp_scene *scene, const sp_job *job);

// Ends a machine's pass, or a truck's tip, with no finding. A truck's bed comes down.
void sp_break_off_work(sp_scene *scene, sp_entity *worker);
