// What the deposits hand on to the water: where it reaches the ground, and what containers hold.
// Times are the recording's. Each answer is a function of the recording up to the time asked about.
#pragma once

#include "effects/effect.h"

// A steady flow onto one spot, from DEPOSIT … WATER or over a container's rim. A still source
// makes a few for each fourfold rise in its age, and a moving one a few for each metre.
typedef struct sp_landing {
    double start;
    double end;    // after `start`; one past the time asked about means only "not yet"
    double rate;   // m³/s
    sp_vec3 point; // its middle
    double radius; // of the patch that it wets; above 0
    sp_vec3 velocity;
    sp_id fluid; // the fluid object, or SP_NO_ID
} sp_landing;

typedef struct sp_landings {
    const sp_landing *items; // by rising start; they last until the ledger next works
    uint32_t count;
} sp_landings;

// Those that have started by a time. One that starts before the live edge keeps its number.
sp_landings sp_water_landings(const sp_world *world, double time);

// Whether a DEPOSIT … WATER has been given by a time.
bool sp_deposits_water(const sp_scene *scene, double time);

// A FILL: the contents go steadily to `volume`, and are there at `end`.
typedef struct sp_filling {
    double time, end, volume;
} sp_filling;

// What DRAIN and FILL have asked of a container.
typedef struct sp_orders {
    sp_changes drains; // m³/s
    SP_ARRAY(sp_filling) fillings;
} sp_orders;

// CONTAINER name POND p: a name for the water that gathers at a place. The water carries out its
// orders, and reports what it holds.
typedef struct sp_named_pond {
    double created;
    sp_vec3 point;
    const sp_orders *orders;
} sp_named_pond;

// They are numbered in order of creation, and last for ever.
uint32_t sp_named_pond_count(const sp_scene *scene);
sp_named_pond sp_named_pond_of(const sp_scene *scene, uint32_t pond);

// Sets what the frame says of one that exists. `depth` is at its deepest.
void sp_report_pond(const sp_assembly *assembly, uint32_t pond, double volume, double depth);

// The contents of a container, as heights in the world.
typedef struct sp_bath {
    double floor, surface;
    double density; // kg/m³
} sp_bath;

// Finds the container of water or slurry that a point of an object is in or over, if there is one
// that the object does not carry.
bool sp_bath_at(const sp_world *world, sp_id object, sp_vec3 point, double time, sp_bath *bath);
