// What the pieces land in: the paper's mound of dust, and on it a heap where they come down.
#pragma once

#include "effects/demolition/charge.h"
#include "effects/demolition/rubble.h"

// It grows to its height between two times.
typedef struct sp_pile_layer {
    float height, from, to;
} sp_pile_layer;

typedef struct sp_pile_node {
    float ground;
    sp_pile_layer mound, heap;
    float shade;
} sp_pile_node;

// A grid of `side` by `side` nodes. All zeros but for `charge` is bare ground.
typedef struct sp_pile {
    const sp_charge *charge;
    sp_vec3 corner, along, across; // the last two are the sides of a cell
    int side;
    sp_pile_node *nodes;
    double sunk;  // how far under the ground it starts
    double grown; // when it stops growing
    sp_vec3 color;

    SP_ARRAY(sp_vertex) vertices;
    SP_ARRAY(uint32_t) indices;
    sp_mesh mesh;
    sp_part part;
} sp_pile;

// Raises it where and when these fragments would come to rest on bare ground.
void sp_pile_raise(sp_pile *pile, const sp_rubble *fragments, uint32_t count);
void sp_pile_release(sp_pile *pile);

// The height of the pile or the ground over a place.
double sp_pile_level(const sp_pile *pile, sp_vec3 place, double time);

// What shows of it, until the next call, or NULL. `digest` tells this pile from others.
const sp_part *sp_pile_part(sp_pile *pile, double time, uint64_t digest);
