#include "ground/edit.h"

#include "base/macros.h"
#include "base/random.h"

#define FACE_SLOPE 1.7F  // of the faces at a scoop's limits: 60 degrees
#define WALL_SLOPE 20.0F // of a limit on its far side, so that higher ground is kept too

#define INLINE static inline __attribute__((always_inline))

// Four samples. Only operations that IEEE 754 rounds exactly are used.
typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t quad_bits __attribute__((vector_size(16), aligned(4), may_alias));

INLINE quad choose(quad_bits where, quad a, quad b) {
    return (quad)((where & (quad_bits)a) | (~where & (quad_bits)b));
}

INLINE quad_bits choose_bits(quad_bits where, quad_bits a, quad_bits b) {
    return (where & a) | (~where & b);
}

INLINE quad each(float value) {
    return (quad){value, value, value, value};
}

INLINE quad_bits each_cover(uint32_t cover) {
    return (int32_t)cover + (quad_bits){0};
}

#ifdef __SSE2__
#define lesser __builtin_ia32_minps
#define greater __builtin_ia32_maxps
#define root __builtin_ia32_sqrtps
#else
INLINE quad lesser(quad a, quad b) {
    return choose(a < b, a, b);
}

INLINE quad greater(quad a, quad b) {
    return choose(a > b, a, b);
}

INLINE quad root(quad v) {
    return (quad){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}
#endif

typedef struct sample_quad {
    quad x, z; // from the edit's axis
    quad design, heights, firm;
    quad_bits covers;
} sample_quad;

// How far the samples are outside a strip; negative inside.
INLINE quad outside_of(const sp_keep_out *strip, const sample_quad *at) {
    const float way[] = {strip->to[0] - strip->from[0], strip->to[1] - strip->from[1]};
    const float squared = way[0] * way[0] + way[1] * way[1];
    quad x = at->x - strip->from[0];
    quad z = at->z - strip->from[1];
    const quad along = (x * way[0] + z * way[1]) * (squared > 0 ? 1 / squared : 0);
    const quad share = lesser(greater(along, each(0)), each(1));
    x -= share * way[0];
    z -= share * way[1];
    return root(x * x + z * z) - strip->radius;
}

// The height of a limit, at a distance into the ground that the limit keeps.
INLINE quad limit_height(const sp_keep_out *strip, quad into) {
    return strip->height + greater(FACE_SLOPE * into, WALL_SLOPE * into);
}

INLINE quad limits_height(const sp_scoop_limits *limits, const sample_quad *at) {
    quad height = limits->reach.height + FACE_SLOPE * outside_of(&limits->reach, at);
    for (int i = 0; i < limits->keep_out_count; i++)
        height = greater(
            height, limit_height(&limits->keep_outs[i], -outside_of(&limits->keep_outs[i], at)));
    return height;
}

// The height that the ground does not pass, however far the cone advances.
INLINE quad bound_of(const sp_ground_edit *edit, sp_edit_kind kind, const sample_quad *at,
                     quad distance) {
    const quad_bits reached = distance <= edit->reach;
    if (!sp_edit_lowers(kind))
        return choose(reached, lesser(each(edit->level), at->design), each(-INFINITY));
    quad bound = greater(each(edit->level), at->design);
    if (edit->limits)
        bound = greater(bound, limits_height(edit->limits, at));
    if (kind == SP_EDIT_STRIP)
        bound = greater(bound, at->firm);
    return choose(reached, bound, each(INFINITY));
}

INLINE void edit_quad(const sp_ground_edit *edit, sp_edit_kind kind, sample_quad *at) {
    if (kind == SP_EDIT_COMPACT) {
        const quad_bits worked =
            (outside_of(&edit->limits->reach, at) <= 0) & (at->covers >> 24 == SP_COVER_FILL);
        at->covers += worked & each_cover((SP_COVER_COMPACTED - SP_COVER_FILL) << 24);
        return;
    }
    const quad distance = root(at->x * at->x + at->z * at->z);
    const quad bound = bound_of(edit, kind, at, distance);
    if (sp_edit_lowers(kind)) {
        const quad target = greater(edit->tip + edit->slope * distance, bound);
        const quad_bits bared = (target <= at->firm) & (target < at->heights);
        at->covers = choose_bits(bared, each_cover(edit->cover), at->covers);
        at->heights = lesser(at->heights, target);
        at->firm = lesser(at->firm, target);
        return;
    }
    const quad target = lesser(edit->tip - edit->slope * distance, bound);
    at->covers = choose_bits(target > at->heights, each_cover(edit->cover), at->covers);
    at->heights = greater(at->heights, target);
    if (kind == SP_EDIT_FILL)
        at->firm = greater(at->firm, target);
}

// A tile's lattice, from an edit's axis.
typedef struct tile_offsets {
    float x, z, cell[2];
    float no_design;
} tile_offsets;

INLINE tile_offsets offsets_of(const sp_ground_edit *edit, const sp_tile_place *place) {
    return (tile_offsets){(float)(place->x - edit->x),
                          (float)(place->z - edit->z),
                          {(float)place->cell[0], (float)place->cell[1]},
                          sp_edit_lowers(edit->kind) ? -INFINITY : INFINITY};
}

// The padding after the last sample repeats that sample's place.
INLINE sample_quad load_quad(const tile_offsets *tile, const float *design,
                             const sp_tile_samples *samples, int first) {
#define FOUR(of, i) of(i), of((i) + 1), of((i) + 2), of((i) + 3)
#define TWELVE(of, i) FOUR(of, i), FOUR(of, (i) + 4), FOUR(of, (i) + 8)
#define SEVENTY_TWO(of, i)                                                                         \
    TWELVE(of, i), TWELVE(of, (i) + 12), TWELVE(of, (i) + 24), TWELVE(of, (i) + 36),               \
        TWELVE(of, (i) + 48), TWELVE(of, (i) + 60)
#define ALL(of)                                                                                    \
    SEVENTY_TWO(of, 0), SEVENTY_TWO(of, 72), SEVENTY_TWO(of, 144), SEVENTY_TWO(of, 216), of(288),  \
        of(288), of(288), of(288)
#define COLUMN(i) (float)((i) % SP_TILE_SIDE)
#define ROW(i) (float)(int)((i) / SP_TILE_SIDE)
    static const float columns[SP_TILE_ROOM] = {ALL(COLUMN)};
    static const float rows[SP_TILE_ROOM] = {ALL(ROW)};
    return (sample_quad){tile->x + *(const quad *)&columns[first] * tile->cell[0],
                         tile->z + *(const quad *)&rows[first] * tile->cell[1],
                         design ? *(const quad *)&design[first] : each(tile->no_design),
                         *(const quad *)&samples->heights[first],
                         *(const quad *)&samples->firm[first],
                         *(const quad_bits *)&samples->covers[first]};
}

INLINE void edit_tile_as(sp_edit_kind kind, const sp_ground_edit *edit, const tile_offsets *tile,
                         const float *design, sp_tile_samples *samples) {
    for (int first = 0; first < SP_TILE_ROOM; first += 4) {
        sample_quad at = load_quad(tile, design, samples, first);
        edit_quad(edit, kind, &at);
        *(quad *)&samples->heights[first] = at.heights;
        *(quad_bits *)&samples->covers[first] = at.covers;
        if (kind != SP_EDIT_PILE)
            *(quad *)&samples->firm[first] = at.firm;
    }
}

// Heaps are most of a long job's edits, so they get a loop of their own.
void sp_edit_tile(const sp_ground_edit *edit, const sp_tile_place *place, const float *design,
                  sp_tile_samples *samples) {
    const sp_ground_edit own = *edit; // a copy, which stores to the samples cannot alias
    const tile_offsets tile = offsets_of(edit, place);
    if (own.kind == SP_EDIT_PILE && !design)
        edit_tile_as(SP_EDIT_PILE, &own, &tile, NULL, samples);
    else
        edit_tile_as(own.kind, &own, &tile, design, samples);
}

// Rounding keeps numbers in order, so a cone that has only advanced passes the earlier everywhere.
bool sp_edit_supersedes(const sp_ground_edit *edit, const sp_ground_edit *earlier) {
    const float sign = sp_edit_lowers(edit->kind) ? -1 : 1;
    return edit->kind == earlier->kind && edit->cover == earlier->cover && !edit->limits &&
           edit->x == earlier->x && edit->z == earlier->z && edit->slope == earlier->slope &&
           edit->reach >= earlier->reach && sign * edit->tip >= sign * earlier->tip &&
           sign * edit->level >= sign * earlier->level;
}

void sp_edit_cell(const sp_ground_edit *edit, const sp_tile_place *place, const float *design,
                  sp_cell_corners *corners) {
    const tile_offsets tile = offsets_of(edit, place);
    const int row = corners->first / SP_TILE_SIDE;
    const float column = (float)(corners->first % SP_TILE_SIDE);
    sample_quad at = {tile.x + (column + (quad){0, 1, 0, 1}) * tile.cell[0],
                      tile.z + ((float)row + (quad){0, 0, 1, 1}) * tile.cell[1],
                      each(tile.no_design),
                      *(const quad *)corners->heights,
                      *(const quad *)corners->firm,
                      *(const quad_bits *)corners->covers};
    for (int i = 0; design && i < 4; i++)
        at.design[i] = design[sp_corner_sample(corners, i)];
    edit_quad(edit, edit->kind, &at);
    *(quad *)corners->heights = at.heights;
    *(quad *)corners->firm = at.firm;
    *(quad_bits *)corners->covers = at.covers;
}

void sp_respond_to_edit(const sp_ground_edit *edit, const sp_tile_place *place, const float *design,
                        const sp_tile_samples *samples, sp_edit_response *response) {
    const sp_ground_edit own = *edit;
    const tile_offsets tile = offsets_of(edit, place);
    const float sign = sp_edit_lowers(own.kind) ? -1 : 1;
    for (int first = 0; first < SP_TILE_ROOM; first += 4) {
        const sample_quad at = load_quad(&tile, design, samples, first);
        const quad distance = root(at.x * at.x + at.z * at.z);
        *(quad *)&response->distances[first] = distance;
        *(quad *)&response->starts[first] = sign * at.heights + own.slope * distance;
        *(quad *)&response->depths[first] =
            sign * (bound_of(&own, own.kind, &at, distance) - at.heights);
    }
}

double sp_summarize_samples(const sp_tile_samples *samples, sp_tile_summary *summary) {
    const float *weights = sp_tile_weights();
    quad lowest = each(samples->heights[0]);
    quad highest = lowest;
    quad top = each(-INFINITY);
    quad heaped = each(0);
    quad_bits has_loose = {0};
    for (int first = 0; first < SP_TILE_ROOM; first += 4) {
        const quad weight = *(const quad *)&weights[first];
        const quad_bits is_sample = weight > 0;
        const quad height = choose(is_sample, *(const quad *)&samples->heights[first], lowest);
        const quad depth = height - *(const quad *)&samples->firm[first];
        const quad_bits is_loose = is_sample & (depth > 0);
        const quad_bits is_heap =
            is_loose & (*(const quad_bits *)&samples->covers[first] >> 24 >= SP_COVER_EARTH_HEAP);
        lowest = lesser(lowest, height);
        highest = greater(highest, height);
        top = greater(top, choose(is_heap, height, top));
        heaped += choose(is_heap, depth * weight, each(0));
        has_loose |= is_loose;
    }
    *summary = SP_EMPTY_SUMMARY;
    for (int i = 0; i < 4; i++)
        *summary = sp_join_summaries(*summary, &(sp_tile_summary){.range = {lowest[i], highest[i]},
                                                                  .heap_top = top[i],
                                                                  .has_loose = has_loose[i]});
    return (double)heaped[0] + heaped[1] + heaped[2] + heaped[3];
}

uint64_t sp_hash_edit(uint64_t hash, const sp_ground_edit *edit) {
    hash = SP_HASH_VALUES(hash, edit->x, edit->z, edit->tip, edit->slope, edit->reach, edit->level,
                          edit->cover, edit->kind);
    return edit->limits ? sp_hash_bytes(hash, edit->limits, sizeof *edit->limits) : hash;
}
