// The pile that the pieces land in: the paper's mound of dust, plus a heap where they come down.
#pragma once

#include "effects/demolition/rubble.h"

// A layer grows to its height between two times.
typedef struct sp_pile_layer {
    float height, from, to;
} sp_pile_layer;

typedef struct sp_pile_node {
    float ground;
    sp_pile_layer mound, heap;
    float shade;
} sp_pile_node;

// A grid of `side` by `side` nodes. A pile with only `spec` set is bare ground.
typedef struct sp_pile {
    const sp_demolition_spec *spec;
    sp_vec3 corner, along, across; // the last two are the sides of a cell
    int side;
    sp_pile_node *nodes;
    double initial_depth; // how far under the ground the pile starts
    double growth_end;
    sp_vec3 color;

    SP_ARRAY(sp_vertex) vertices;
    SP_ARRAY(uint32_t) indices;
    sp_mesh mesh;
    sp_part part;
} sp_pile;

// Builds the pile where and when the fragments would come to rest on bare ground.
void sp_pile_build(sp_pile *pile, const sp_rubble_piece *fragments, uint32_t count);
void sp_pile_release(sp_pile *pile);

// The height of the pile or the ground over a place.
double sp_pile_height(const sp_pile *pile, sp_vec3 place, double time);

// The visible part of the pile, valid until the next call, or NULL. `digest` identifies the pile.
const sp_part *sp_pile_part(sp_pile *pile, double time, uint64_t digest);
