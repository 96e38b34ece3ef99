// The dirt that machines carry. A truck's load is the container NAME.load, which is filled and
// emptied directly, with no tracers, so that a long haul costs next to nothing.
#pragma once

#include "effects/deposit/record.h"

// Dirt that moves into or out of a truck while a machine pours.
typedef struct sp_transfer {
    sp_container_record *bucket, *bed; // each NULL for none
    double volume;
    double bed_change;  // above 0 for loading, and below for tipping
    uint32_t discharge; // by which particles carry the volume, or SP_NOT_FOUND
    double duration;    // of the pouring
    double left;        // the share of the pouring that is still to do
    double since;       // when the pouring last started or resumed
    bool running;
} sp_transfer;

// These two make the containers on first use. A `volume` of NAN means a default for the truck's
// size.
sp_transfer sp_plan_loading(sp_scene *scene, sp_entity *excavator, const sp_domain *bucket,
                            sp_entity *truck, double volume);
sp_transfer sp_plan_tipping(sp_scene *scene, sp_entity *truck, double volume);

// Lets the particles carry the volume, if they have somewhere to land and no flow of their own.
void sp_transfer_add_discharge(sp_scene *scene, sp_transfer *transfer, const sp_fluid_record *dirt);

void sp_transfer_scoop(sp_scene *scene, const sp_transfer *transfer, double duration);
void sp_transfer_run(sp_scene *scene, sp_transfer *transfer, bool running);
