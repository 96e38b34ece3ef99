// Turns filled voxels into coloured triangles.
//
// The cubes' corners are the voxels' centres. A corner's weight sums the filled voxels: 8 for its
// own, 4 for a neighbour by a face, 2 by an edge and 1 by a vertex, or (1 2 1) along each axis.
#include "effects/surface/voxels.h"

#include <math.h>

enum {
    CORNERS = SP_BLOCK_SIDE + 1,
    SIDE = CORNERS + 2 * SP_MESH_MARGIN,
    ROW = 32,
    LAYER = SIDE * ROW,
    CELLS = SIDE * LAYER,
    // The weight of each voxel in a lone group of 2³, such as the voxels nearest a particle.
    INSIDE_WEIGHT = 27,
};

// With a layer to spare at each end.
typedef uint16_t weight_field[CELLS + 2 * LAYER];

typedef struct sp_mesher {
    sp_cube_case cases[SP_CUBE_CASES];
    uint32_t filled[SIDE][SIDE];
    uint32_t inside[CORNERS][CORNERS];
    uint16_t vertex_on[CORNERS][CORNERS][CORNERS][3]; // the edge from a corner along an axis
    weight_field weights, smoothed, spare[2];
} sp_mesher;

static const int strides[3] = {1, ROW, LAYER};

static sp_mesher *create_mesher(void) {
    sp_mesher *mesher = sp_new_zeroed(sp_mesher, 1);
    for (unsigned inside = 0; inside < SP_CUBE_CASES; inside++)
        mesher->cases[inside] = sp_cube_case_of(inside);
    return mesher;
}

static int cell_of(int x, int y, int z) {
    return (z + SP_MESH_MARGIN + 1) * LAYER + (y + SP_MESH_MARGIN) * ROW + x + SP_MESH_MARGIN;
}

static void gather_from(sp_mesher *mesher, const sp_voxel_block *block, int which) {
    int start[3]; // of the block's apron
    for (int axis = 0; axis < 3; axis++)
        start[axis] = sp_adjacent_offset(which, axis) * SP_BLOCK_SIDE - SP_APRON + SP_MESH_MARGIN;
    for (int z = MAX(start[2], 0); z < MIN(start[2] + SP_APRON_SIDE, SIDE); z++)
        for (int y = MAX(start[1], 0); y < MIN(start[1] + SP_APRON_SIDE, SIDE); y++) {
            const uint32_t bits = block->filled[z - start[2]][y - start[1]];
            mesher->filled[z][y] |= start[0] < 0 ? bits >> -start[0] : bits << start[0];
        }
}

// Whether the voxels that weigh on the block's corners are neither all filled nor all empty.
static bool has_border(const sp_mesher *mesher) {
    const uint32_t near = ((1U << (CORNERS + 2)) - 1) << (SP_MESH_MARGIN - 1);
    uint32_t any = 0;
    uint32_t all = near;
    for (int z = SP_MESH_MARGIN - 1; z <= SP_MESH_MARGIN + CORNERS; z++)
        for (int y = SP_MESH_MARGIN - 1; y <= SP_MESH_MARGIN + CORNERS; y++) {
            any |= mesher->filled[z][y];
            all &= mesher->filled[z][y];
        }
    return any & near && all != near;
}

static void weigh_along(uint16_t *restrict out, const uint16_t *restrict in, int axis, int shift) {
    const ptrdiff_t stride = strides[axis];
    for (ptrdiff_t i = LAYER; i < LAYER + CELLS; i++)
        out[i] = (uint16_t)(in[i - stride] + 2 * in[i] + in[i + stride]) >> shift;
}

// `out` may be `in`.
static void weigh(sp_mesher *mesher, weight_field out, const weight_field in, int shift) {
    weigh_along(mesher->spare[0], in, 0, shift);
    weigh_along(mesher->spare[1], mesher->spare[0], 1, shift);
    weigh_along(out, mesher->spare[1], 2, 0);
}

static void weigh_corners(sp_mesher *mesher) {
    memset(mesher->weights, 0, sizeof mesher->weights);
    for (int z = 0; z < SIDE; z++)
        for (int y = 0; y < SIDE; y++)
            for (uint32_t bits = mesher->filled[z][y]; bits; bits &= bits - 1)
                mesher->weights[(z + 1) * LAYER + y * ROW + __builtin_ctz(bits)] = 1;
    weigh(mesher, mesher->weights, mesher->weights, 0);
    for (int z = 0; z < CORNERS; z++)
        for (int y = 0; y < CORNERS; y++) {
            const uint16_t *weights = &mesher->weights[cell_of(0, y, z)];
            uint32_t bits = 0;
            for (int x = 0; x < CORNERS; x++)
                bits |= (uint32_t)(weights[x] >= INSIDE_WEIGHT) << x;
            mesher->inside[z][y] = bits;
        }
}

static void set_unit(float out[3], const float v[3]) {
    const float length = sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (int axis = 0; axis < 3; axis++)
        out[axis] = v[axis] / length;
}

// The normal runs down the gradient of the smoothed weights. Across a thin crack the gradient may
// point inward, so the component along the edge is forced outward.
static void set_normal(sp_vertex *vertex, const sp_mesher *mesher, int cell, int along,
                       float share) {
    const uint16_t *from = &mesher->smoothed[cell];
    const uint16_t *to = from + strides[along];
    float slope[3];
    for (int axis = 0; axis < 3; axis++) {
        const int step = strides[axis];
        slope[axis] =
            (1 - share) * (float)(from[-step] - from[step]) + share * (float)(to[-step] - to[step]);
    }
    const float outward = mesher->weights[cell] >= INSIDE_WEIGHT ? 1 : -1;
    slope[along] = outward * fmaxf(outward * slope[along], 1);
    set_unit(vertex->normal, slope);
}

// The surface is where the weight would be half a unit short of inside, so never on a corner.
static void add_crossing(sp_mesher *mesher, sp_voxel_block *block, int x, int y, int z, int axis) {
    const int cell = cell_of(x, y, z);
    const int from = mesher->weights[cell];
    const int to = mesher->weights[cell + strides[axis]];
    const int steps = SP_VOXEL_STEPS / 2 * (2 * (INSIDE_WEIGHT - from) - 1) / (to - from);
    const float share = (float)steps / SP_VOXEL_STEPS;
    mesher->vertex_on[z][y][x][axis] = (uint16_t)block->vertices.count;
    sp_vertex *vertex = sp_push(&block->vertices);
    *vertex = (sp_vertex){.position = {(float)x, (float)y, (float)z}};
    vertex->position[axis] += share;
    set_normal(vertex, mesher, cell, axis, share);
}

static void add_crossings(sp_mesher *mesher, sp_voxel_block *block, int y, int z) {
    const uint32_t here = mesher->inside[z][y];
    const uint32_t crossed[3] = {(here ^ here >> 1) & ((1U << SP_BLOCK_SIDE) - 1),
                                 y < SP_BLOCK_SIDE ? here ^ mesher->inside[z][y + 1] : 0,
                                 z < SP_BLOCK_SIDE ? here ^ mesher->inside[z + 1][y] : 0};
    for (int axis = 0; axis < 3; axis++)
        for (uint32_t bits = crossed[axis]; bits; bits &= bits - 1)
            add_crossing(mesher, block, __builtin_ctz(bits), y, z, axis);
}

static void march_row(const sp_mesher *mesher, sp_voxel_block *block, int y, int z) {
    const uint32_t rows[4] = {mesher->inside[z][y], mesher->inside[z][y + 1],
                              mesher->inside[z + 1][y], mesher->inside[z + 1][y + 1]};
    const uint32_t any = rows[0] | rows[1] | rows[2] | rows[3];
    const uint32_t all = rows[0] & rows[1] & rows[2] & rows[3];
    for (uint32_t mixed = (any | any >> 1) & ~(all & all >> 1) & ((1U << SP_BLOCK_SIDE) - 1); mixed;
         mixed &= mixed - 1) {
        const int x = __builtin_ctz(mixed);
        unsigned inside = 0;
        for (int i = 0; i < 4; i++)
            inside |= (rows[i] >> x & 3) << 2 * i;
        const sp_cube_case *cube = &mesher->cases[inside];
        for (int i = 0; i < cube->count; i++) {
            const int corner = cube->edges[i] / 3;
            *sp_push(&block->indices) = mesher->vertex_on[z + (corner >> 2)][y + (corner >> 1 & 1)]
                                                         [x + (corner & 1)][cube->edges[i] % 3];
        }
    }
}

static void march(sp_mesher *mesher, sp_voxel_block *block) {
    weigh_corners(mesher);
    weigh(mesher, mesher->smoothed, mesher->weights, 0);
    weigh(mesher, mesher->smoothed, mesher->smoothed, 1);
    for (int z = 0; z < CORNERS; z++)
        for (int y = 0; y < CORNERS; y++)
            add_crossings(mesher, block, y, z);
    for (int z = 0; z < SP_BLOCK_SIDE; z++)
        for (int y = 0; y < SP_BLOCK_SIDE; y++)
            march_row(mesher, block, y, z);
}

// An icosahedron's corner 4·a + s is (0, ±1, ±φ) turned a times about (1,1,1), with the signs in s.
// Eight faces take a corner from each turn, and twelve take two from one turn and one from the
// next.
static void add_sphere(sp_voxel_block *block, const float centre[3]) {
    const float radius = 0.7F;
    const uint32_t first = block->vertices.count;
    for (int corner = 0; corner < 12; corner++) {
        float direction[3] = {0};
        direction[(corner / 4 + 1) % 3] = corner & 1 ? -1 : 1;
        direction[(corner / 4 + 2) % 3] = corner & 2 ? -1.618034F : 1.618034F;
        sp_vertex *vertex = sp_push(&block->vertices);
        *vertex = (sp_vertex){0};
        set_unit(vertex->normal, direction);
        for (int axis = 0; axis < 3; axis++)
            vertex->position[axis] = centre[axis] + radius * vertex->normal[axis];
    }
    for (uint32_t face = 0; face < 20; face++) {
        const uint32_t x = face & 1;
        const uint32_t y = face >> 1 & 1;
        const uint32_t z = face >> 2 & 1;
        const uint32_t turn = face / 4 % 3;
        const uint32_t slanted[3] = {y + 2 * z, 4 + z + 2 * x, 8 + x + 2 * y};
        const uint32_t paired[3] = {4 * turn + 2 * y, 4 * turn + 2 * y + 1,
                                    4 * ((turn + 1) % 3) + y + 2 * x};
        const bool mirrored = face < 8 ? x ^ y ^ z : x ^ y;
        for (int i = 0; i < 3; i++)
            *sp_push(&block->indices) = first + (face < 8 ? slanted : paired)[mirrored ? 2 - i : i];
    }
}

static void add_spheres(const sp_mesher *mesher, sp_voxel_block *block) {
    for (int z = SP_MESH_MARGIN; z < SP_MESH_MARGIN + SP_BLOCK_SIDE; z++)
        for (int y = SP_MESH_MARGIN; y < SP_MESH_MARGIN + SP_BLOCK_SIDE; y++) {
            const uint32_t here = mesher->filled[z][y];
            const uint32_t buried = here << 1 & here >> 1 & mesher->filled[z][y - 1] &
                                    mesher->filled[z][y + 1] & mesher->filled[z - 1][y] &
                                    mesher->filled[z + 1][y];
            for (uint32_t bits = (uint16_t)((here & ~buried) >> SP_MESH_MARGIN); bits;
                 bits &= bits - 1)
                add_sphere(block,
                           (const float[]){(float)__builtin_ctz(bits), (float)(y - SP_MESH_MARGIN),
                                           (float)(z - SP_MESH_MARGIN)});
        }
}

enum {
    CELL_STEPS = 2 * SP_VOXEL_STEPS,
    MAX_SEARCH =
        SP_APRON / 2 + 3, // in colour cells, from a vertex to the particle that led to the vertex
    WET = 130,
    CLEAR = 30, // roughnesses
};

typedef struct color_blend {
    uint64_t channels[4], weight;
} color_blend;

// x, y and z are in colour cells, from the corner of the first adjacent block.
static void add_color(color_blend *sum, const sp_adjacent_blocks adjacent, unsigned x, unsigned y,
                      unsigned z, uint64_t weight) {
    const sp_voxel_block *block =
        adjacent[z / SP_COLOR_SIDE * 9 + y / SP_COLOR_SIDE * 3 + x / SP_COLOR_SIDE];
    const uint8_t *cell =
        block ? block->colors[z % SP_COLOR_SIDE][y % SP_COLOR_SIDE][x % SP_COLOR_SIDE] : NULL;
    if (!cell || cell[3] == 0)
        return;
    for (int channel = 0; channel < 4; channel++)
        sum->channels[channel] += weight * cell[channel];
    sum->weight += weight;
}

static uint64_t weight_of(unsigned cell, unsigned at, unsigned radius) {
    const unsigned middle = cell * CELL_STEPS;
    return radius * CELL_STEPS - (middle > at ? middle - at : at - middle);
}

static color_blend blend_within(const sp_adjacent_blocks adjacent, const unsigned at[3],
                                unsigned radius) {
    unsigned first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] = at[axis] / CELL_STEPS + 1 - radius;
    color_blend sum = {0};
    for (unsigned z = first[2]; z < first[2] + 2 * radius; z++)
        for (unsigned y = first[1]; y < first[1] + 2 * radius; y++) {
            const uint64_t weight = weight_of(z, at[2], radius) * weight_of(y, at[1], radius);
            for (unsigned x = first[0]; x < first[0] + 2 * radius; x++)
                add_color(&sum, adjacent, x, y, z, weight * weight_of(x, at[0], radius));
        }
    return sum;
}

// Gives a vertex the mean colour of the nearest occupied voxels, and a roughness to suit. A colour
// cell's middle is half a voxel past the centre of its first voxel.
static void color_vertex(sp_vertex *vertex, const sp_adjacent_blocks adjacent) {
    unsigned at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (unsigned)((vertex->position[axis] + SP_BLOCK_SIDE - 0.5F) * SP_VOXEL_STEPS);
    color_blend sum = {0};
    for (unsigned radius = 1; sum.weight == 0 && radius <= MAX_SEARCH; radius++)
        sum = blend_within(adjacent, at, radius);
    const double share = 1 / (double)MAX(sum.weight, 1);
    for (int channel = 0; channel < 4; channel++)
        vertex->color[channel] = (uint8_t)((double)sum.channels[channel] * share + 0.5);
    vertex->roughness = vertex->color[3] < UINT8_MAX ? CLEAR : WET;
}

void sp_mesh_voxels(sp_voxel_scratch *scratch, sp_voxel_block *block,
                    const sp_adjacent_blocks adjacent, bool spheres) {
    if (!scratch->mesher)
        scratch->mesher = create_mesher();
    sp_mesher *mesher = scratch->mesher;
    block->vertices.count = block->indices.count = 0;
    memset(mesher->filled, 0, sizeof mesher->filled);
    for (int which = 0; which < SP_ADJACENT; which++)
        if (adjacent[which])
            gather_from(mesher, adjacent[which], which);
    if (!has_border(mesher))
        return;
    if (spheres)
        add_spheres(mesher, block);
    else
        march(mesher, block);
    sp_each(vertex, &block->vertices) {
        color_vertex(vertex, adjacent);
    }
}
