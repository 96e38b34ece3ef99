// The shape of the ground and what it is made of, through time. Times are the recording's.
// The scene needs the shape too, so sp_terrain_at is in scene/drape.h.
#pragma once

#include "scene/drape.h"

#include <glib.h>

typedef struct sp_soil {
    double time;         // from when
    double density;      // kg/m³, dry and as it lies
    double moisture;     // from 0, dry, to 1, saturated
    double grain;        // the diameter of a typical grain
    double porosity;     // the share of its volume that is pores
    double permeability; // m/s
    double humidity;     // of the air, from 0 to 1
} sp_soil;

struct sp_ground {
    GHashTable *lands;       // each sp_land that has been made, by the text of its recipe
    size_t samples;          // in those
    const sp_ground *lender; // NULL, or that of a trace with the same text, which outlasts this
    const sp_terrain *fitted, *unfitted; // the ground after and before the last FROMPATHS
    SP_ARRAY(sp_soil) soils;             // the first has been there for ever
};

extern const sp_statement_group sp_ground_statements;

void sp_ground_open(sp_scene *scene);
void sp_ground_close(sp_scene *scene);

sp_soil sp_soil_at(const sp_scene *scene, double time);

// The first time after `time` at which each changes, or infinity if none has been recorded yet.
double sp_terrain_until(const sp_scene *scene, double time);
double sp_soil_until(const sp_scene *scene, double time);
