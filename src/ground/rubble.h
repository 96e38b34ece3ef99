// What a demolition does to the ground: a pile of rubble that grows, and a blast's crater.
#pragma once

#include "ground/editor.h"

// The rubble at one point grows to its depth between two times.
typedef struct sp_rubble_sample {
    float depth, from, to;
} sp_rubble_sample;

// The design of a pile: depths that are added to whatever ground is there. The samples lie on the
// lattice of the ground's tiles, so that the tiles hold the pile exactly. All zeros is no pile.
typedef struct sp_rubble_pile {
    sp_tile_place place; // of the first sample
    int columns, rows;
    sp_rubble_sample *samples; // row by row; those on the border have no depth
    uint32_t cover;
    uint64_t digest;
} sp_rubble_pile;

static inline sp_vec3 sp_place_of_rubble_sample(const sp_rubble_pile *pile, int sample) {
    const div_t at = div(sample, pile->columns);
    return (sp_vec3){pile->place.x + at.rem * pile->place.cell[0], 0,
                     pile->place.z + at.quot * pile->place.cell[1]};
}

// The depth that the design has at a place, by a time on the pile's own clock.
double sp_rubble_depth(const sp_rubble_pile *pile, double x, double z, double time);

// Adds what a pile gains between two times.
const sp_terrain *sp_lay_rubble(sp_terrain_editor *editor, const sp_terrain *terrain,
                                const sp_rubble_pile *pile, double since, double until);

// Takes off the depth that a pile had by a time, as far as that is still there. Heaps stay.
const sp_terrain *sp_clear_rubble(sp_terrain_editor *editor, const sp_terrain *terrain,
                                  const sp_rubble_pile *pile, double until);

// Cuts a cone with sides at 45 degrees, whose tip is at most `depth` under a point, and which takes
// at most `volume`.
const sp_terrain *sp_cut_crater(sp_terrain_editor *editor, const sp_terrain *terrain, sp_vec3 point,
                                double depth, double volume);
