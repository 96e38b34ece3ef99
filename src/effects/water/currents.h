// The water's surface at a place: how high it is, and how it moves.
#pragma once

#include "effects/water/state.h"

enum { SP_MOST_OPENINGS = 6 };

// Where water enters a pond, or leaves it if the flow is negative.
typedef struct sp_basin_opening {
    sp_vec3 point;
    double flow;
} sp_basin_opening;

typedef struct sp_openings {
    sp_basin_opening items[SP_MOST_OPENINGS]; // the strongest
    int count;
} sp_openings;

sp_openings sp_openings_of(const sp_water_state *state, uint32_t basin);
sp_vec3 sp_pond_current(const sp_openings *openings, sp_vec3 point, double depth);

// A stream across its way at one effort.
typedef struct sp_section {
    sp_vec3 point; // the middle of its surface
    sp_vec3 velocity;
    double width, depth;
} sp_section;

sp_section sp_section_at(const sp_water_state *state, const sp_reach *reach, double effort);

typedef struct sp_sounding {
    double level; // minus infinity where there is no water
    double density;
    sp_vec3 velocity;
    uint32_t stream; // as in sp_berth
} sp_sounding;

sp_sounding sp_sound(const sp_water_state *state, sp_vec3 point);
