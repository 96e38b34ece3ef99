// The dirt that machines carry. A machine's cycle records discharges here, and the ledger finds
// their volumes. A truck is loaded directly, with no tracers, so that a long haul costs next to
// nothing.
#pragma once

#include "effects/deposit/record.h"

// Dirt that moves into or out of a truck while a machine pours.
typedef struct sp_transfer {
    sp_entity *truck;
    sp_container_record *bucket;          // NULL for none
    bool loads;                           // false for a tip
    double volume;                        // NAN for the default
    const sp_container_record *earthwork; // that is dug from or tipped into, or NULL
    sp_work_place place;                  // of its front
    const sp_dig_site *site;              // of a pass at a point; NULL if the dirt is supplied
    double duration;                      // of the pouring
    double cycle_duration;
    double cycle_rest;          // the seconds of the cycle that follow the pouring
    double scoop_rest;          // the seconds of scooping that a pause has put off
    uint32_t scooping, pouring; // discharges; `scooping` may be SP_NOT_FOUND
} sp_transfer;

// A `volume` of NAN means a fifth of the truck's capacity for a pass, and the whole load for a tip.
sp_transfer sp_plan_loading(sp_scene *scene, sp_entity *excavator, const sp_domain *bucket,
                            sp_entity *truck, double volume);
sp_transfer sp_plan_tipping(sp_scene *scene, sp_entity *truck, double volume);

// Records the discharges of a transfer whose durations have been set. `dirt` may be NULL.
void sp_transfer_add_discharge(sp_scene *scene, sp_transfer *transfer, const sp_fluid_record *dirt);

void sp_transfer_scoop(sp_scene *scene, const sp_transfer *transfer, double duration);
void sp_transfer_pause_scoop(sp_scene *scene, sp_transfer *transfer, bool paused);

// Starts or stops the pouring. A stop within rounding of the cycle's end moves the rest at once.
void sp_transfer_run(sp_scene *scene, const sp_transfer *transfer, bool running);
