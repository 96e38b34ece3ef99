// How water comes to the ground and is taken from it: landings, rain, and orders to named ponds.
#pragma once

#include "effects/water/state.h"

// Makes the map of the state's terrain, if it has none yet.
void sp_survey_water(const sp_water_step *step);

// Pours the water that lay on the last terrain onto the one that has replaced it.
void sp_change_terrain(const sp_water_step *step);

void sp_land_splashes(const sp_water_step *step);
void sp_land_rain(const sp_water_step *step);

// When rain runs on the terrain: the start of the step, a later time, or infinity.
double sp_rain_runs_from(const sp_water_step *step);

// The volume and the greatest depth of the water that gathers at a place.
typedef struct sp_gathering {
    double volume, depth;
} sp_gathering;

sp_gathering sp_gathering_at(const sp_water_state *state, sp_vec3 point);

// Starts each FILL that is due, and carries out those that take no time.
void sp_start_fillings(const sp_water_step *step);

typedef SP_ARRAY(double) sp_demands;

// Adds what FILL adds, and gives what is to be taken from each named pond. Release the result.
sp_demands sp_fill_named_ponds(const sp_water_step *step);

// Takes as much of that as is there.
void sp_pump(const sp_water_step *step, sp_demands *demands);

double sp_next_order(const sp_water_step *step);
