// The frame's wet ground: the film where water has landed, and where lumps lie or have lain.
#include "base/angles.h"
#include "base/map.h"
#include "effects/water/lumps.h"
#include "effects/water/picture.h"
#include "effects/water/wetting.h"
#include <stdlib.h>

enum { MOST_PATCHES = 512, MOST_VISITS = 300000 }; // to cells; beyond these, lumps leave no stain

#define SEEPAGE 0.5  // metres by which a stain is wider than its water
#define WICKING 0.06 // and by which it is higher
#define FARTHEST 1e12

typedef struct canvas {
    sp_water_picture *picture;
    const sp_water_state *state;
    double evaporation;
    double visits;
    uint32_t recent; // the patch last painted
} canvas;

// The cells over a box of ground.
typedef struct window {
    int64_t low[2], high[2];
} window;

// False if that is too much to paint.
static bool open_window(canvas *on, sp_vec3 low, sp_vec3 high, window *cells) {
    const double count =
        ((high.x - low.x) / SP_WET_CELL + 1) * ((high.z - low.z) / SP_WET_CELL + 1);
    if (on->visits + count > MOST_VISITS || !(sp_length(low) < FARTHEST))
        return false;
    on->visits += count;
    *cells = (window){{(int64_t)floor(low.x / SP_WET_CELL), (int64_t)floor(low.z / SP_WET_CELL)},
                      {(int64_t)floor(high.x / SP_WET_CELL), (int64_t)floor(high.z / SP_WET_CELL)}};
    return true;
}

static sp_vec3 middle_of(int64_t i, int64_t j) {
    return (sp_vec3){((double)i + 0.5) * SP_WET_CELL, 0, ((double)j + 0.5) * SP_WET_CELL};
}

static sp_wet_patch *patch_at(canvas *on, int64_t column, int64_t row) {
    const uint32_t count = on->picture->patches.count;
    for (uint32_t tried = 0; tried < count; tried++, on->recent = (on->recent + 1) % count) {
        sp_wet_patch *patch = &on->picture->patches.items[on->recent];
        if (patch->column == column && patch->row == row)
            return patch;
    }
    if (count >= MOST_PATCHES) {
        on->visits = MOST_VISITS;
        return NULL;
    }
    on->recent = count;
    *sp_push(&on->picture->patches) = (sp_wet_patch){.column = column, .row = row};
    return sp_last(&on->picture->patches);
}

static void paint(canvas *on, int64_t i, int64_t j, double wetness) {
    const uint8_t value = (uint8_t)(UINT8_MAX * CLAMP(wetness, 0, 1));
    const int64_t across = (i % SP_WET_SIDE + SP_WET_SIDE) % SP_WET_SIDE;
    const int64_t down = (j % SP_WET_SIDE + SP_WET_SIDE) % SP_WET_SIDE;
    sp_wet_patch *patch =
        value > 0 ? patch_at(on, (i - across) / SP_WET_SIDE, (j - down) / SP_WET_SIDE) : NULL;
    if (patch)
        patch->wetness[down][across] = MAX(patch->wetness[down][across], value);
}

static double wetness_since(const canvas *on, double time, const sp_liquid *liquid) {
    return sp_wetness_of(1 - (on->state->time - time) / sp_drying_time(liquid, on->evaporation));
}

static void stain_disc(canvas *on, sp_vec3 centre, double radius, double wetness) {
    const sp_vec3 around = {radius + SEEPAGE, 0, radius + SEEPAGE};
    window cells;
    if (wetness <= 0 ||
        !open_window(on, sp_subtract(centre, around), sp_add(centre, around), &cells))
        return;
    for (int64_t j = cells.low[1]; j <= cells.high[1]; j++)
        for (int64_t i = cells.low[0]; i <= cells.high[0]; i++) {
            const double beyond = sp_length_xz(sp_subtract(middle_of(i, j), centre)) - radius;
            paint(on, i, j, wetness * fmin(1 - beyond / SEEPAGE, 1));
        }
}

static void stain_bed(canvas *on, const sp_reach *reach) {
    const double start = sp_effort_at(reach, reach->first);
    const double length = sp_station_at(reach->course, reach->farthest).along -
                          sp_station_at(reach->course, start).along;
    const double wetness = wetness_since(on, reach->bed.wet, &reach->water.liquid);
    if (length <= 0 || wetness <= 0)
        return;
    const double radius =
        fmax(reach->bed.area / length, sp_channel_for(reach->flow, &reach->water.liquid).width) / 2;
    for (double effort = start; effort <= reach->farthest && on->visits + 100 < MOST_VISITS;) {
        const sp_station station = sp_station_at(reach->course, effort);
        stain_disc(on, station.point, radius, wetness);
        effort += fmax(radius, SP_WET_CELL / 2) / station.ease;
        on->visits++;
    }
}

// The water left each height of the banks at a time between when it was at its mark and now.
static void stain_banks(canvas *on, uint32_t number) {
    const sp_drainage *map = on->state->map;
    const sp_pool *pool = &on->state->pools.items[number];
    const sp_basin *basin = &map->basins.items[number];
    if (pool->mark <= basin->base || wetness_since(on, pool->bed.wet, &pool->water.liquid) <= 0)
        return;
    const double level = sp_pond_shape(on->state, number).level;
    uint32_t highest = number;
    while (map->basins.items[highest].lip < pool->mark &&
           map->basins.items[highest].whole != SP_NO_BASIN)
        highest = map->basins.items[highest].whole;
    basin = &map->basins.items[highest];
    const sp_cell_box wet =
        sp_basin_at_volume(map, basin, sp_basin_volume(map, basin, pool->mark + WICKING)).wet;
    const sp_vec3 around = {sp_cell_side(map), 0, sp_cell_side(map)};
    const sp_vec3 low = sp_cell_point(map, (uint32_t)(wet.low[1] * map->columns + wet.low[0]));
    const sp_vec3 high = sp_cell_point(map, (uint32_t)(wet.high[1] * map->columns + wet.high[0]));
    window cells;
    if (!open_window(on, sp_subtract(low, around), sp_add(high, around), &cells))
        return;
    for (int64_t j = cells.low[1]; j <= cells.high[1]; j++)
        for (int64_t i = cells.low[0]; i <= cells.high[0]; i++) {
            const sp_vec3 at = middle_of(i, j);
            const double height = sp_terrain_height(map->terrain, at.x, at.z);
            if (height >= pool->mark + WICKING ||
                !sp_drains_to_pond(on->state, sp_cell_at(map, at.x, at.z), number))
                continue;
            const double up =
                pool->mark > level ? CLAMP((height - level) / (pool->mark - level), 0, 1) : 0;
            const double wetness =
                wetness_since(on, sp_mix(pool->bed.wet, pool->marked, up), &pool->water.liquid);
            paint(on, i, j, wetness * fmin(1 - (height - pool->mark) / WICKING, 1));
        }
}

static int by_place(const void *left, const void *right) {
    const sp_wet_patch *a = left;
    const sp_wet_patch *b = right;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static void paint_film(sp_water_picture *picture, const sp_wetting *wetting, double time) {
    for (ptrdiff_t i = 0; i < hmlen(wetting->squares); i++)
        if (!sp_paint_square(&wetting->splashes, &wetting->squares[i].value, time,
                             sp_push(&picture->patches)))
            picture->patches.count--;
}

void sp_draw_stains(sp_water_picture *picture, const sp_water_state *state, const sp_world *world,
                    sp_waters *waters) {
    canvas on = {picture, state, sp_evaporation_at(world->scene, state->time), 0, 0};
    picture->patches.count = 0;
    if (waters->wetness >= 1)
        return;
    paint_film(picture, world->wetting, state->time);
    sp_each(puddle, &state->puddles) {
        stain_disc(&on, puddle->centre, sqrt(puddle->bed.area / SP_PI),
                   wetness_since(&on, puddle->bed.wet, &puddle->water.liquid));
    }
    for (uint32_t i = 0; i < state->pools.count; i++)
        if (state->pools.items[i].active)
            stain_banks(&on, i);
    sp_each(reach, &state->reaches) {
        stain_bed(&on, reach);
    }
    if (picture->patches.count > 0)
        qsort(picture->patches.items, picture->patches.count, sizeof(sp_wet_patch), by_place);
    sp_each(patch, &picture->patches) {
        patch->digest = sp_hash_bytes(0, patch->wetness, sizeof patch->wetness) | 1;
    }
    waters->patches = picture->patches.items;
    waters->patch_count = picture->patches.count;
}
