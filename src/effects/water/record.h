// The water's statements, and the liquids and evaporation rates that follow from them.
#pragma once

#include "effects/effect.h"
#include "effects/water/liquid.h"
#include "scene/buoyancy.h"
#include "siteplay/water.h"

typedef enum sp_water_property {
    SP_FLOATS,
    SP_ABSORBS,
    SP_OBSTRUCTS,
    SP_WATER_PROPERTIES
} sp_water_property;

// A FLOAT, an ABSORB or an OBSTACLE.
typedef struct sp_property_change {
    double time;
    sp_id object;
    sp_water_property property;
    double amount;   // a density, a volume, or 1; 0 removes the property
    double duration; // that ABSORB takes under water
    bool by_model;   // a FLOAT with no DENSITY, which leaves the mass to a model's waterline
} sp_property_change;

typedef struct sp_liquid_change {
    double time;
    sp_liquid liquid;
} sp_liquid_change;

typedef SP_ARRAY(sp_liquid_change) sp_liquids;

struct sp_water_record {
    SP_ARRAY(sp_property_change) changes;
    SP_ARRAY(sp_liquids) liquids; // indexed by fluid number, up to the last fluid with a LIQUID
    sp_changes evaporation;       // m/s, or NAN to follow the humidity
    sp_changes sea_colors;        // the levels are the scene's
};

extern const sp_statement_group sp_water_statements;

#define SP_MM_AN_HOUR (1e-3 / 3600) // in m/s

// The liquid that a fluid object carries. `fluid` may be SP_NO_ID.
const sp_liquid *sp_liquid_at(const sp_scene *scene, sp_id fluid, double time);

// The sea at a time. Its level is minus infinity while there is none.
sp_sea sp_sea_at(const sp_scene *scene, double time);

// The rate of evaporation from open water, in m/s.
double sp_evaporation_at(const sp_scene *scene, double time);

// How fast a film evaporates from the ground or an object, in m/s, and how long a full film lasts.
double sp_drying_rate(const sp_liquid *liquid, double evaporation);
double sp_drying_time(const sp_liquid *liquid, double evaporation);
