// What the water effect asks of deposits: where water lands, and what containers hold. Times are
// the recording's. Each answer is a function of the recording up to the time asked about.
#pragma once

#include "effects/effect.h"
#include "trace/stream.h"

// A steady flow onto one spot, from DEPOSIT … WATER or over a container's rim. A still source makes
// a few landings for each fourfold rise in its age, and a moving source a few for each metre.
typedef struct sp_landing {
    double start;
    double end;    // after `start`; an end past the time asked about means only "not yet"
    double rate;   // m³/s
    sp_vec3 point; // the middle of the wetted patch
    double radius; // of the wetted patch; above 0
    sp_vec3 velocity;
    sp_id fluid; // the fluid object, or SP_NO_ID
} sp_landing;

typedef struct sp_landings {
    const sp_landing *items; // by rising start; valid until the ledger next advances
    uint32_t count;
} sp_landings;

// The landings begun by a time. A landing that starts before the live edge keeps its number.
sp_landings sp_water_landings(const sp_world *world, double time);

// Whether a DEPOSIT … WATER has been given by a time.
bool sp_deposits_water(const sp_scene *scene, double time);

// CONTAINER name POND p: a name for the water that collects at a place. The water effect carries
// out the pond's DRAINs and orders, and reports the pond's volume.
typedef struct sp_named_pond {
    double created;
    sp_vec3 point;
    const sp_changes *drains; // m³/s
} sp_named_pond;

// Ponds are numbered in order of creation, and last for ever.
uint32_t sp_named_pond_count(const sp_scene *scene);
sp_named_pond sp_named_pond_of(const sp_scene *scene, uint32_t pond);

#define SP_NO_POND UINT32_MAX

// A FILL of a named pond, or a TRANSFER with a named pond at either end. The ledger moves the
// volume of a TRANSFER that is not `from` a pond: see sp_moved_into_pond.
typedef struct sp_pond_order {
    double time, end;
    double volume;       // that a FILL leaves in the pond, or that a TRANSFER moves
    uint32_t from, into; // named ponds, or SP_NO_POND
    bool is_fill;
    sp_location *place; // of the statement, if the water effect checks it for findings; or NULL
} sp_pond_order;

typedef SP_ARRAY(sp_pond_order) sp_pond_orders;

const sp_pond_orders *sp_pond_orders_of(const sp_scene *scene);

// All that has been transferred into a pond by a time, other than from ponds.
double sp_moved_into_pond(const sp_world *world, uint32_t pond, double time);

// A named pond at a frame's time.
typedef struct sp_pond_report {
    double volume, depth; // the depth is the greatest
    double added, taken;  // so far: by FILL, and by FILL, DRAIN and TRANSFER
    double passed;        // the part of `taken` that has gone into other ponds
} sp_pond_report;

// Enters an existing pond in the frame's containers, and in the balance of material.
void sp_report_pond(const sp_assembly *assembly, uint32_t pond, sp_pond_report report);

// The contents of a container, as heights in the world.
typedef struct sp_container_liquid {
    double floor, surface;
    double density; // kg/m³
} sp_container_liquid;

// Finds the container of water or slurry that a point of an object is in or over. Containers that
// the object carries are left out.
bool sp_container_liquid_at(const sp_world *world, sp_id object, sp_vec3 point, double time,
                            sp_container_liquid *liquid);

// The kilograms in the containers on an object, and on whatever is attached to the object.
double sp_cargo_mass(const sp_world *world, sp_id object, double time);
