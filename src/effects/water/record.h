// What the water's statements record.
#pragma once

#include "effects/effect.h"
#include "effects/water/drainage.h"
#include "effects/water/liquid.h"

typedef enum sp_trait { SP_FLOATS, SP_ABSORBS, SP_OBSTRUCTS, SP_TRAITS } sp_trait;

// A FLOAT, an ABSORB or an OBSTACLE.
typedef struct sp_declaration {
    double time;
    sp_id object;
    sp_trait trait;
    double amount;   // a density, a volume, or 1; 0 takes the trait away
    double duration; // that ABSORB takes under water
} sp_declaration;

typedef struct sp_dated_liquid {
    double time;
    sp_liquid liquid;
} sp_dated_liquid;

typedef SP_ARRAY(sp_dated_liquid) sp_liquids;

struct sp_water_record {
    SP_ARRAY(sp_declaration) declarations;
    SP_ARRAY(sp_liquids) liquids; // by the number of the fluid object, as far as any has one
    sp_changes evaporation;       // m/s, or NAN to follow the humidity
};

extern const sp_statement_group sp_water_statements;

void sp_water_open(sp_scene *scene, sp_world *world);
void sp_water_close(sp_scene *scene, sp_world *world);

#define SP_MM_AN_HOUR (1e-3 / 3600) // in m/s

// What a fluid object carries. `fluid` may be SP_NO_ID.
const sp_liquid *sp_liquid_at(const sp_scene *scene, sp_id fluid, double time);

// From open water, in m/s.
double sp_evaporation_at(const sp_scene *scene, double time);

// How fast a film of this liquid evaporates off the ground or an object, and how long a full one
// shows.
double sp_drying_rate(const sp_liquid *liquid, double evaporation);
double sp_drying_time(const sp_liquid *liquid, double evaporation);

// The world keeps one drainage map for each terrain, made when water first runs on that terrain.
const sp_drainage *sp_drainage_of(sp_world *world, const sp_terrain *terrain);
