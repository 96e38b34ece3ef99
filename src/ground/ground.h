// The ground's shape and soil through the recording's time. sp_terrain_at is in scene/drape.h.
#pragma once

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
    SP_ARRAY(struct sp_land) lands; // the cache of the terrains made so far
    sp_names *recipes;              // numbers in `lands`
    size_t samples;                 // in all the lands
    const sp_ground *lender; // NULL, or the longer-lived ground of a trace with the same text
    const sp_terrain *fitted, *unfitted; // the ground after and before the last FROMPATHS
    SP_ARRAY(sp_soil) soils;             // the first has been there for ever
};

extern const sp_statement_group sp_ground_statements;

void sp_ground_open(sp_scene *scene);
void sp_ground_close(sp_scene *scene);

sp_soil sp_soil_at(const sp_scene *scene, double time);

// The first time after `time` at which the terrain or the soil changes, or infinity for none yet.
double sp_terrain_until(const sp_scene *scene, double time);
double sp_soil_until(const sp_scene *scene, double time);
