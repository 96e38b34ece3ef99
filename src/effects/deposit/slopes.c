#include "effects/deposit/slopes.h"

#include "base/random.h"

#include <stdlib.h>

// A cone has from this many cells along its reach to twice as many.
enum { CELLS_A_REACH = 14, CELLS = 24, SIDE = CELLS + 1, RIMMED = SIDE + 2 };

#define FINEST_CELL (1.0 / 32) // metres
#define APRON 1.2              // how far a cone is drawn, as a share of its reach
#define ROUNDED_TIP 0.08       // likewise, the radius of its tip
#define ANCHORAGE 1024.0       // tiles within a square of this side share an origin, and a grain

typedef struct sample {
    double height, ground;
    const sp_mound *top;
} sample;

void sp_slopes_release(sp_slopes *slopes) {
    sp_forms_release(&slopes->forms);
    sp_release(&slopes->footings);
    sp_release(&slopes->instances);
}

static void add_footings(sp_slopes *slopes, const sp_mound *mound) {
    const sp_cone *cone = &mound->cone;
    int exponent = 0;
    frexp(cone->reach / CELLS_A_REACH, &exponent);
    const double cell = fmax(ldexp(0.5, exponent), FINEST_CELL);
    const double side = CELLS * cell;
    const double reach = APRON * cone->reach + 2 * cell;
    const double left = floor((cone->apex[0] - reach) / side);
    const double near = floor((cone->apex[2] - reach) / side);
    const int columns = (int)(floor((cone->apex[0] + reach) / side) - left);
    const int rows = (int)(floor((cone->apex[2] + reach) / side) - near);
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++)
            *sp_push(&slopes->footings) = (sp_footing){cell, left + column, near + row, mound};
}

static int compare_tiles(const sp_footing *a, const sp_footing *b) {
    if (a->cell != b->cell)
        return a->cell < b->cell ? -1 : 1;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static int compare_footings(const void *first, const void *second) {
    const sp_footing *a = first;
    const sp_footing *b = second;
    const int order = compare_tiles(a, b);
    return order != 0 ? order : (a->mound > b->mound) - (a->mound < b->mound);
}

// In the height of a cone of this reach and a slope of 1.
static double roughness_at(double x, double z, double reach) {
    return fmin(0.025 * reach, 0.3) * sp_lumps(x / 5.3, z / 5.3) +
           fmin(0.04 * reach, 0.13) *
               sp_lumps((0.8 * x + 0.6 * z) / 1.5, (0.8 * z - 0.6 * x) / 1.5) +
           fmin(0.03 * reach, 0.05) *
               sp_lumps((0.6 * x - 0.8 * z) / 0.55, (0.6 * z + 0.8 * x) / 0.55);
}

// The true cones are made a little uneven, rounded at the tip and run out at the toe.
static sample sample_at(const sp_footing *footings, uint32_t count, const sp_terrain *terrain,
                        double x, double z) {
    sample here = {-INFINITY, sp_terrain_height(terrain, x, z), footings->mound};
    for (uint32_t i = 0; i < count; i++) {
        const sp_cone *cone = &footings[i].mound->cone;
        const double distance = sp_cone_distance(cone, x, z);
        const double tip = ROUNDED_TIP * cone->reach;
        const double rounded = distance < tip ? (distance * distance / tip + tip) / 2 : distance;
        const double height = cone->apex[1] - cone->slope * rounded;
        if (distance <= APRON * cone->reach && height > here.height) {
            here.height = height;
            here.top = footings[i].mound;
        }
    }
    if (here.height == -INFINITY) {
        here.height = here.ground - footings->cell / 2;
        return here;
    }
    const sp_cone *top = &here.top->cone;
    const double depth =
        here.height - here.ground + top->slope * roughness_at(x, z, CELLS_A_REACH * footings->cell);
    const double fillet = top->slope * footings->cell;
    here.height = here.ground + (depth + sqrt(depth * depth + fillet * fillet)) / 2 - fillet / 4;
    return here;
}

// Only a level top can ripple.
static sp_finish finish_of(const sp_stuff *stuff) {
    return stuff->finish == SP_FINISH_WATER ? SP_FINISH_WET_CONCRETE : stuff->finish;
}

static bool shows(const sample *corner) {
    return corner->height > corner->ground;
}

static double depth_of(const sample *node) {
    return node->height - node->ground;
}

// A node that would be under the ground moves in to the toe, so that the outline is smooth.
static sp_vec3 offset_of(const sample *node, double cell) {
    if (shows(node))
        return (sp_vec3){0, node->height, 0};
    sp_vec3 sum = {0};
    int count = 0;
    for (int row = -1; row <= 1; row++)
        for (int column = -1; column <= 1; column++) {
            const sample *next = node + (ptrdiff_t)row * RIMMED + column;
            if (!shows(next))
                continue;
            const double share = depth_of(node) / (depth_of(node) - depth_of(next));
            sum = sp_add(sum,
                         (sp_vec3){share * column * cell, sp_mix(node->ground, next->ground, share),
                                   share * row * cell});
            count++;
        }
    return count > 0 ? sp_times(sum, 1.0 / count) : (sp_vec3){0, node->ground, 0};
}

static sp_vec3 anchor_of(const sp_footing *tile) {
    const double side = CELLS * tile->cell;
    return (sp_vec3){round(tile->column * side / ANCHORAGE) * ANCHORAGE, 0,
                     round(tile->row * side / ANCHORAGE) * ANCHORAGE};
}

static void build(sp_form *form, const sp_footing *tile, uint32_t count,
                  const sp_terrain *terrain) {
    const double cell = tile->cell;
    const sp_vec3 corner = {tile->column * CELLS * cell, 0, tile->row * CELLS * cell};
    const sp_vec3 from_anchor = sp_subtract(corner, anchor_of(tile));
    const sp_finish finish = finish_of(&tile->mound->stuff);
    sample samples[RIMMED * RIMMED];
    for (int row = -1; row <= SIDE; row++)
        for (int column = -1; column <= SIDE; column++)
            samples[(row + 1) * RIMMED + column + 1] =
                sample_at(tile, count, terrain, corner.x + column * cell, corner.z + row * cell);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const sample *at = &samples[(row + 1) * RIMMED + column + 1];
            const sp_vec3 normal = {at[-1].height - at[1].height, 2 * cell,
                                    at[-RIMMED].height - at[RIMMED].height};
            const sp_vec3 node = sp_add(from_anchor, (sp_vec3){column * cell, 0, row * cell});
            sp_form_add_vertex(form, sp_add(node, offset_of(at, cell)), normal,
                               at->top->stuff.color, finish);
            const uint32_t here = (uint32_t)(row * SIDE + column);
            if (row > 0 && column > 0 &&
                (shows(at) || shows(at - 1) || shows(at - RIMMED) || shows(at - RIMMED - 1)))
                sp_form_add_quad(form, here - SIDE - 1, here - 1, here, here - SIDE);
        }
    sp_form_finish(form, "heap", finish);
}

static uint64_t hash_mound(uint64_t hash, const sp_mound *mound) {
    return sp_hash_look(sp_hash_cone(hash, &mound->cone), &mound->stuff);
}

static void add_tile(sp_slopes *slopes, const sp_footing *tile, uint32_t count,
                     const sp_terrain *terrain) {
    uint64_t digest = terrain ? terrain->digest : 0;
    digest = sp_hash_number(sp_hash_number(digest, tile->column), tile->row);
    for (uint32_t i = 0; i < count; i++)
        digest = hash_mound(digest, tile[i].mound);
    sp_form *form = sp_forms_get(&slopes->forms, digest);
    if (form->part.mesh_count == 0)
        build(form, tile, count, terrain);
    if (form->indices.count == 0)
        return;
    sp_instance *instance = sp_push(&slopes->instances);
    *instance = (sp_instance){.part = &form->part,
                              .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                              .opacity = 1,
                              .object = SP_NO_ID,
                              .magnifier = -1};
    sp_vec3_store(instance->position, anchor_of(tile));
}

static void lay_tiles(sp_slopes *slopes, const sp_heaps *heaps, const sp_terrain *terrain) {
    slopes->footings.count = slopes->instances.count = 0;
    sp_each(number, &heaps->showing) {
        add_footings(slopes, &heaps->mounds.items[*number]);
    }
    const sp_footing *footings = slopes->footings.items;
    const uint32_t count = slopes->footings.count;
    if (count > 0)
        qsort(slopes->footings.items, count, sizeof *footings, compare_footings);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_tiles(&footings[first], &footings[end]) == 0)
            end++;
        add_tile(slopes, &footings[first], end - first, terrain);
    }
    sp_forms_sweep(&slopes->forms);
}

void sp_draw_slopes(sp_slopes *slopes, const sp_heaps *heaps, const sp_terrain *terrain,
                    sp_instances *instances) {
    uint64_t digest = terrain ? terrain->digest : 0;
    sp_each(number, &heaps->showing) {
        digest = hash_mound(digest, &heaps->mounds.items[*number]);
    }
    if (digest != slopes->digest)
        lay_tiles(slopes, heaps, terrain);
    slopes->digest = digest;
    sp_each(instance, &slopes->instances) {
        *sp_push(instances) = *instance;
    }
}
