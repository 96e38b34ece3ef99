// Heaps and hollows: what tipping and digging do to ground that has no design.
#pragma once

#include "ground/editor.h"

// Loose material that lands on one spot.
typedef struct sp_heap_load {
    sp_vec3 point;
    double spread; // the radius over which the material lands
    double slope;  // the tangent of its angle of repose
    uint32_t cover;
} sp_heap_load;

// Grains that are poured on one spot come to rest as a cone, over whatever was there.
const sp_terrain *sp_pile_heap(sp_terrain_editor *editor, const sp_terrain *terrain,
                               const sp_heap_load *load, double volume);

// Where a machine digs, and what it must leave standing. Heights are world heights.
typedef struct sp_dig_site {
    sp_vec3 point, machine;
    double floor;           // of a hollow, at its deepest
    sp_scoop_limits limits; // whose ends count from `point`
} sp_dig_site;

// Finds the toe, on a machine's side, of the heap or rubble at a point. The heap may have been dug
// back from the point. False if there is none.
bool sp_find_heap_face(const sp_terrain *terrain, sp_vec3 point, sp_vec3 machine, sp_vec3 *toe);

// Takes from the heap or rubble at a site, and then digs a hollow there. Takes what is dug off
// `volume`.
const sp_terrain *sp_dig_ground(sp_terrain_editor *editor, const sp_terrain *terrain,
                                const sp_dig_site *site, double *volume);

// Marks as compacted the fill that lies within a distance of a line.
const sp_terrain *sp_compact_fill(sp_terrain_editor *editor, const sp_terrain *terrain,
                                  sp_vec3 from, sp_vec3 to, double radius);

// Lays the heaps and rubble of `old` on a new ground, in place of any that the new ground has.
const sp_terrain *sp_carry_loose(sp_terrain_editor *editor, const sp_terrain *old,
                                 const sp_terrain *ground);
