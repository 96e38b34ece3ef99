// The ground's shape and soil through the recording's time. sp_terrain_at is in scene/drape.h.
#pragma once

#include "ground/reshaping.h"
#include "scene/drape.h"

typedef struct sp_soil {
    double time;         // when this soil takes effect
    double density;      // kg/m³, dry bulk density
    double moisture;     // from 0, dry, to 1, saturated
    double grain;        // the diameter of a typical grain
    double porosity;     // the share of the volume that is pores
    double permeability; // m/s
    double humidity;     // of the air, from 0 to 1
} sp_soil;

struct sp_ground {
    SP_ARRAY(struct sp_land) lands; // the cache of the surveys and fitted grids made so far
    sp_names *recipes;              // numbers in `lands`
    size_t samples;                 // in all the lands and shapes
    const sp_ground *lender; // NULL, or the longer-lived ground of a trace with the same text
    SP_ARRAY(sp_ground_shape *) shapes;
    SP_ARRAY(sp_reshaping) reshapings;
    sp_changes reshaping_times;
    sp_terrain_editor editor; // owns every terrain that has tiles

    // Has the ledger derive the ground up to the clock. NULL until material can change the ground.
    const sp_ground_history *(*catch_up)(sp_scene *scene);
    double caught_up_at;

    bool is_shaped;             // the ground is more than level ground with heaps and hollows
    const sp_terrain *unfitted; // the ground before the last FROMPATHS, if that is `is_shaped`
    uint32_t fitted_after;      // how many reshapings there were after the last FROMPATHS
    SP_ARRAY(sp_soil) soils;    // the first has been there for ever
};

extern const sp_statement_group sp_ground_statements;

void sp_ground_open(sp_scene *scene);
void sp_ground_close(sp_scene *scene);

sp_soil sp_soil_at(const sp_scene *scene, double time);

// The first time after `time` at which the soil changes, or infinity for none yet.
double sp_soil_until(const sp_scene *scene, double time);
