// The dirt that machines carry. A truck's is the container NAME.load, and is filled and emptied
// outright, with no tracers, so that a long haul costs next to nothing.
#pragma once

#include "effects/deposit/record.h"

// Dirt that changes hands while a machine pours.
typedef struct sp_transfer {
    sp_vessel *bucket, *bed; // each NULL for none
    double volume;
    double bed_change; // above 0 for loading, and below for tipping
    uint32_t feed;     // by which its particles carry the volume, or SP_NOT_FOUND
    double duration;   // of the pouring
    double left;       // the share of it that is still to do
    double since;      // when it last began to run
    bool running;
} sp_transfer;

// These make the containers on first use. A `volume` that is NAN is left to the truck's size.
sp_transfer sp_plan_loading(sp_scene *scene, sp_entity *excavator, const sp_domain *bucket,
                            sp_entity *truck, double volume);
sp_transfer sp_plan_tipping(sp_scene *scene, sp_entity *truck, double volume);

// Lets the particles carry it, if they have somewhere to land and no flow of their own.
void sp_transfer_by(sp_scene *scene, sp_transfer *transfer, const sp_fluid_record *dirt);

void sp_transfer_scoop(sp_scene *scene, const sp_transfer *transfer, double duration);
void sp_transfer_run(sp_scene *scene, sp_transfer *transfer, bool running);
