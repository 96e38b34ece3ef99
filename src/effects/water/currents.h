// The water's level and velocity at a place, for floating objects and for drawing.
#pragma once

#include "effects/water/state.h"

enum { SP_MOST_POND_FLOWS = 6 };

// An inlet of a pond, or an outlet if the flow is negative.
typedef struct sp_point_flow {
    sp_vec3 point;
    double flow;
} sp_point_flow;

typedef struct sp_pond_flows {
    sp_point_flow items[SP_MOST_POND_FLOWS]; // the strongest
    int count;
} sp_pond_flows;

sp_pond_flows sp_pond_flows_of(const sp_water_state *state, uint32_t basin);
sp_vec3 sp_pond_current(const sp_pond_flows *flows, sp_vec3 point, double depth);

// A stream's cross-section.
typedef struct sp_cross_section {
    sp_vec3 point; // the middle of the surface
    sp_vec3 velocity;
    double width, depth;
} sp_cross_section;

sp_cross_section sp_section_at(const sp_water_state *state, const sp_reach *reach,
                               double travel_time);

// The height of the waterfall at a reach's end, or 0 if no water is falling there.
double sp_waterfall_height(const sp_water_state *state, const sp_reach *reach);

typedef struct sp_water_sample {
    double level; // minus infinity where there is no water
    double density;
    sp_vec3 velocity;
    uint32_t stream; // an index into the state's reaches, or UINT32_MAX
} sp_water_sample;

sp_water_sample sp_sample_water(const sp_water_state *state, sp_vec3 point);
