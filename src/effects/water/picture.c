#include "effects/water/picture.h"

#include "base/angles.h"
#include "base/map.h"
#include "base/spare.h"
#include "effects/water/currents.h"
#include "effects/water/standing_water.h"
#include "effects/water/wetting.h"
#include "fluid/fluids.h"

enum {
    SMALLEST_SIDE = 12, // quads, of a pond or a puddle
    LARGEST_SIDE = 96,
    STILL_QUADS = 60000, // in all ponds and puddles together
    SPOKES = 64,         // round a puddle
    ACROSS = 5,          // vertices, of a stream
    MOST_SECTIONS = 400,
};
enum { MOST_DROPS = 1500 };                        // in one fall
enum { MOST_PATCHES = 512, MOST_VISITS = 300000 }; // cell visits; later stains are left out

#define PUDDLE_CELL 0.1  // metres of a puddle's radius for each quad of its side
#define LEAST_DRAWN 1e-5 // cubic metres; less is not drawn
#define DROPS 6000.0     // drops a second at 1 m³/s; proportional to the root of the flow
#define DAMPING 0.4      // air drag over mass, in 1/s, as for WATER particles
#define SEEPAGE 0.5      // metres by which a stain is wider than its water
#define WICKING 0.06     // metres by which a stain is higher than its water
#define FARTHEST 1e12

static void begin_surface(sp_water_picture *picture, sp_vec3 origin, const sp_liquid *liquid) {
    sp_water_surface *surface = sp_push(&picture->surfaces);
    *surface = (sp_water_surface){.clarity = liquid->clarity};
    sp_vec3_store(surface->origin, origin);
    memcpy(surface->color, liquid->color, sizeof surface->color);
}

static void add_vertex(sp_water_picture *picture, sp_vec3 point, double depth, sp_vec3 velocity,
                       double foam) {
    sp_water_surface *surface = sp_last(&picture->surfaces);
    sp_water_vertex *vertex = sp_push(&picture->vertices);
    *vertex = (sp_water_vertex){.depth = (float)depth,
                                .velocity = {(float)velocity.x, (float)velocity.z},
                                .foam = (float)CLAMP(foam, 0, 1)};
    sp_vec3_store_floats(vertex->position, sp_subtract(point, sp_vec3_load(surface->origin)));
    surface->vertex_count++;
}

// Triangulates the last surface: rows of `width` vertices, wound like rows along x in order of z.
static void end_surface(sp_water_picture *picture, uint32_t width) {
    sp_water_surface *surface = sp_last(&picture->surfaces);
    const uint32_t count = (uint32_t)surface->vertex_count;
    const sp_water_vertex *own = picture->vertices.items + picture->vertices.count - count;
    for (uint32_t row = 0; row + width < count; row += width)
        for (uint32_t near = row; near + 1 < row + width; near++) {
            const uint32_t far = near + width;
            if (MAX(MAX(own[near].depth, own[near + 1].depth),
                    MAX(own[far].depth, own[far + 1].depth)) <= 0)
                continue;
            const uint32_t corners[] = {near, far + 1, near + 1, near, far, far + 1};
            for (size_t i = 0; i < SP_COUNT_OF(corners); i++)
                *sp_push(&picture->indices) = corners[i];
            surface->index_count += SP_COUNT_OF(corners);
        }
    surface->digest = sp_hash_bytes(width, own, count * sizeof *own) | 1;
    if (surface->index_count == 0) {
        picture->vertices.count -= count;
        picture->surfaces.count--;
    }
}

// A pond's mesh extends under the banks. Beyond the spill point, the mesh lies on the lower ground.
static void draw_pond(sp_water_picture *picture, const sp_water_state *state, uint32_t basin,
                      int side) {
    const sp_drainage *map = state->map;
    const sp_pond_geometry shape = sp_pond_shape(state, basin);
    const sp_pond_flows flows = sp_pond_flows_of(state, basin);
    const sp_plan_box wet = sp_box_in_world(map, shape.wet);
    const sp_vec3 size = sp_subtract(wet.high, wet.low);
    const double *finest = map->grid.finest;
    const double stride = floor(fmax(size.x / finest[0], size.z / finest[1]) / side) + 1;
    const sp_vec3 quad = {stride * finest[0], 0, stride * finest[1]};
    const sp_vec3 first = {map->corner.x + floor(shape.wet.low[0] / quad.x) * quad.x, shape.level,
                           map->corner.z + floor(shape.wet.low[1] / quad.z) * quad.z};
    const int last[2] = {(int)ceil((wet.high.x - first.x) / quad.x),
                         (int)ceil((wet.high.z - first.z) / quad.z)};
    begin_surface(picture, sp_cell_point(map, map->basins.items[basin].bottom),
                  &state->ponds.items[basin].water.liquid);
    for (int row = 0; row <= last[1]; row++)
        for (int column = 0; column <= last[0]; column++) {
            sp_vec3 at = sp_add(first, (sp_vec3){column * quad.x, 0, row * quad.z});
            double depth = shape.level - sp_terrain_height(state->terrain, at.x, at.z);
            if (depth > 0 && !sp_drains_to_pond(state, at, basin)) {
                at.y -= depth;
                depth = 0;
            }
            const sp_vec3 current = sp_pond_current(&flows, at, depth);
            add_vertex(picture, at, depth, current,
                       (3 * sp_length(current) - 0.2) * CLAMP(5 * depth, 0, 1));
        }
    end_surface(picture, (uint32_t)last[0] + 1);
}

// The relative radius of a puddle's wavy outline, which keeps its shape as the puddle grows.
static double lobe(double degrees, int number) {
    return 1 + 0.09 * sp_sincos(2 * degrees + 71 * number).sine +
           0.07 * sp_sincos(3 * degrees + 133 * number).sine + 0.03 * sp_sincos(7 * degrees).sine;
}

// A puddle is drawn only over level ground.
static void draw_puddle(sp_water_picture *picture, const sp_water_state *state,
                        const sp_puddle *puddle, int most) {
    const double radius = sp_puddle_radius(puddle);
    const int side = (int)CLAMP(radius / PUDDLE_CELL, SMALLEST_SIDE, most);
    double edge[SPOKES + 2];
    for (int i = 0; i < SPOKES + 2; i++)
        edge[i] = 1.05 * radius * lobe(360.0 * i / SPOKES, puddle->shape);
    begin_surface(picture, puddle->centre, &puddle->water.liquid);
    for (int row = 0; row <= side; row++)
        for (int column = 0; column <= side; column++) {
            const sp_vec3 out =
                sp_times((sp_vec3){2 * column - side, 0, 2 * row - side}, 1.3 * radius / side);
            const double turn = (sp_heading_of(out) + 180) / 360 * SPOKES;
            const double inside = 1 - sp_length(out) / sp_mix(edge[(int)turn], edge[(int)turn + 1],
                                                              turn - floor(turn));
            sp_vec3 at = sp_add(puddle->centre, out);
            const double ground = sp_terrain_height(state->terrain, at.x, at.z);
            const double depth =
                sp_puddle_depth(puddle) * (ground == at.y ? CLAMP(6 * inside, -1, 1) : -1);
            at.y += fmax(depth, 0);
            add_vertex(picture, at, depth, (sp_vec3){0}, 0);
        }
    end_surface(picture, (uint32_t)side + 1);
}

// A cross-section is deepest in the middle, and follows the ground to each side of the bed.
static void draw_section(sp_water_picture *picture, const sp_water_state *state,
                         sp_cross_section section, double taper) {
    const sp_vec3 direction = sp_normalize(section.velocity);
    const double speed = sp_length(section.velocity);
    const double froude = speed / sqrt(SP_GRAVITY * section.depth);
    for (int i = 0; i < ACROSS; i++) {
        const double out = 2.0 * i / (ACROSS - 1) - 1;
        const double profile = (1 - out * out) * taper;
        sp_vec3 at =
            sp_add(section.point, sp_times((sp_vec3){direction.z, 0, -direction.x},
                                           0.6 * out * section.width * (0.4 + 0.6 * taper)));
        const double ground = sp_terrain_height(state->terrain, at.x, at.z);
        const double depth =
            CLAMP(section.point.y - ground, 0.6 * section.depth, 1.6 * section.depth) * profile;
        at.y = ground + depth;
        add_vertex(picture, at, depth, sp_times(section.velocity, 1 - out * out / 2),
                   fmin(0.2 * (froude - 1) * fmin(speed, 1.5), 0.5));
    }
}

// A stream is a ribbon, which tapers at an advancing front or a receding back.
static void draw_stream(sp_water_picture *picture, const sp_water_state *state,
                        const sp_reach *reach) {
    const sp_cross_section start = sp_section_at(state, reach, reach->back);
    const double length = sp_path_length(reach->path, reach->back, reach->front);
    const double spacing = state->map->grid.finest[0];
    const int count = (int)CLAMP(length / fmax(spacing / 2, start.width / 3), 2, MOST_SECTIONS);
    const bool advancing = reach->front < sp_travel_time_at(reach, reach->mouth);
    const bool receding = reach->back > sp_travel_time_at(reach, reach->first);
    begin_surface(picture, start.point, &reach->water.liquid);
    for (int i = 0; i <= count; i++) {
        const double share = (double)i / count;
        const double behind = receding ? share * length : INFINITY;
        const double ahead = advancing ? (1 - share) * length : INFINITY;
        draw_section(picture, state,
                     sp_section_at(state, reach, sp_mix(reach->back, reach->front, share)),
                     sqrt(fmin(fmin(behind / 4, ahead) / start.width, 1)));
    }
    end_surface(picture, ACROSS);
}

static void draw_still_water(sp_water_picture *picture, const sp_water_state *state) {
    int count = 0;
    sp_each(pond, &state->ponds) {
        count += pond->water.volume > LEAST_DRAWN;
    }
    sp_each(puddle, &state->puddles) {
        count += puddle->water.volume > LEAST_DRAWN;
    }
    const int side =
        (int)CLAMP(sqrt((double)STILL_QUADS / MAX(count, 1)), SMALLEST_SIDE, LARGEST_SIDE);
    sp_each(puddle, &state->puddles) {
        if (puddle->water.volume > LEAST_DRAWN)
            draw_puddle(picture, state, puddle, side);
    }
    for (uint32_t i = 0; i < state->ponds.count; i++)
        if (state->ponds.items[i].water.volume > LEAST_DRAWN)
            draw_pond(picture, state, i, side);
}

// A number from -1 to 1, from one of the four 16-bit fields of a hash.
static double jitter(uint64_t bits, int which) {
    return (int16_t)(bits >> 16 * which) * 0x1p-15;
}

// A waterfall is drops, each a formula in the time. Drops leave the brink fast enough to reach the
// foot, so they clear the face, and they are blown by the wind.
static void draw_fall(sp_water_picture *picture, const sp_water_state *state, const sp_reach *reach,
                      sp_vec3 wind) {
    const sp_path_node *brink = sp_last(&reach->path->nodes);
    const sp_cross_section section = sp_section_at(state, reach, brink->travel_time);
    const sp_vec3 direction =
        sp_subtract(sp_cell_point(state->map, reach->path->branches[0].cell), brink->point);
    const double duration = sqrt(-2 * direction.y / SP_GRAVITY);
    const sp_vec3 launch = {direction.x / duration, 0, direction.z / duration};
    const sp_vec3 across =
        sp_times(sp_normalize((sp_vec3){direction.z, 0, -direction.x}), section.width / 2);
    const sp_vec3 pull = sp_add((sp_vec3){0, -SP_GRAVITY, 0}, sp_times(wind, DAMPING));
    const double lasts = sqrt(2 * sp_waterfall_height(state, reach) / SP_GRAVITY);
    const int count = (int)fmin(DROPS * sqrt(reach->flow) * duration + 1, MOST_DROPS);
    for (int i = 0; i < count; i++) {
        const uint64_t seed = SP_HASH_VALUES(0, brink->point.x, brink->point.z, i);
        const double turns = state->time / duration + jitter(seed, 0);
        const double age = (turns - floor(turns)) * duration;
        if (age > lasts)
            continue;
        const uint64_t bits = sp_hash_number(seed, floor(turns));
        const sp_vec3 velocity = sp_add(sp_times(launch, 1.1 + 0.15 * jitter(bits, 0)),
                                        sp_times(across, 0.3 * jitter(bits, 1)));
        const sp_vec3 start =
            sp_add(section.point, sp_times(across, (jitter(bits, 2) + jitter(bits, 3)) * 0.6));
        const sp_vec3 flown = sp_times(sp_add(velocity, sp_times(pull, age / 2)), age);
        sp_particle *drop = sp_push(&picture->drops);
        *drop = (sp_particle){
            .size = (float)((0.03 + 0.05 * section.width) * (1 + 0.4 * jitter(seed, 1))),
            .variety = (float)fabs(jitter(seed, 2)),
            .color = {0, 0, 0, 0.7F}};
        for (int c = 0; c < 3; c++)
            drop->color[c] = sp_blend(reach->water.liquid.color[c], 1, 0.6 + 0.3 * jitter(seed, 3));
        sp_vec3_store_floats(
            drop->position, sp_add(sp_subtract(start, sp_vec3_load(picture->spray.origin)), flown));
        sp_vec3_store_floats(drop->velocity, sp_add(velocity, sp_times(pull, age)));
    }
}

static void draw_falls(sp_water_picture *picture, const sp_water_state *state, sp_vec3 wind,
                       sp_waters *waters) {
    picture->drops.count = 0;
    sp_each(reach, &state->reaches) {
        if (sp_waterfall_height(state, reach) == 0)
            continue;
        if (picture->drops.count == 0)
            sp_vec3_store(picture->spray.origin, sp_last(&reach->path->nodes)->point);
        draw_fall(picture, state, reach, wind);
    }
    picture->spray.particles = picture->drops.items;
    picture->spray.count = picture->drops.count;
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    sp_each(drop, &picture->drops) {
        const sp_vec3 at = sp_vec3_of_floats(drop->position);
        low = sp_vec3_min(low, at);
        high = sp_vec3_max(high, at);
    }
    waters->spray = (sp_fluid){.id = SP_NO_ID,
                               .name = "",
                               .live = picture->drops.count,
                               .batches = &picture->spray,
                               .batch_count = picture->drops.count > 0,
                               .visible = true,
                               .look = SP_LOOK_DROPLET};
    sp_vec3_store(waters->spray.low, sp_add(low, sp_vec3_load(picture->spray.origin)));
    sp_vec3_store(waters->spray.high, sp_add(high, sp_vec3_load(picture->spray.origin)));
}

// Paints stains: the wet ground where water bodies lie or have lain.
typedef struct stain_canvas {
    sp_water_picture *picture;
    const sp_water_state *state;
    double evaporation;
    double visits;
    uint32_t recent; // the patch last painted
} stain_canvas;

// The wetness cells over a box of ground.
typedef struct cell_range {
    int64_t low[2], high[2];
} cell_range;

// Finds the cells over a box. Returns false if painting them would exceed the budget of visits.
static bool reserve_cells(stain_canvas *canvas, sp_vec3 low, sp_vec3 high, cell_range *cells) {
    const double count =
        ((high.x - low.x) / SP_WET_CELL + 1) * ((high.z - low.z) / SP_WET_CELL + 1);
    if (canvas->visits + count > MOST_VISITS || !(sp_length(low) < FARTHEST))
        return false;
    canvas->visits += count;
    *cells =
        (cell_range){{(int64_t)floor(low.x / SP_WET_CELL), (int64_t)floor(low.z / SP_WET_CELL)},
                     {(int64_t)floor(high.x / SP_WET_CELL), (int64_t)floor(high.z / SP_WET_CELL)}};
    return true;
}

static sp_vec3 middle_of(int64_t i, int64_t j) {
    return (sp_vec3){((double)i + 0.5) * SP_WET_CELL, 0, ((double)j + 0.5) * SP_WET_CELL};
}

static sp_wet_patch *patch_at(stain_canvas *canvas, int64_t column, int64_t row) {
    const uint32_t count = canvas->picture->patches.count;
    for (uint32_t i = 0; i < count; i++, canvas->recent = (canvas->recent + 1) % count) {
        sp_wet_patch *patch = &canvas->picture->patches.items[canvas->recent];
        if (patch->column == column && patch->row == row)
            return patch;
    }
    if (count >= MOST_PATCHES) {
        canvas->visits = MOST_VISITS;
        return NULL;
    }
    canvas->recent = count;
    *sp_push(&canvas->picture->patches) = (sp_wet_patch){.column = column, .row = row};
    return sp_last(&canvas->picture->patches);
}

static void paint(stain_canvas *canvas, int64_t i, int64_t j, double wetness) {
    const uint8_t value = (uint8_t)(UINT8_MAX * CLAMP(wetness, 0, 1));
    const int64_t across = (i % SP_WET_SIDE + SP_WET_SIDE) % SP_WET_SIDE;
    const int64_t down = (j % SP_WET_SIDE + SP_WET_SIDE) % SP_WET_SIDE;
    sp_wet_patch *patch =
        value > 0 ? patch_at(canvas, (i - across) / SP_WET_SIDE, (j - down) / SP_WET_SIDE) : NULL;
    if (patch)
        patch->wetness[down][across] = MAX(patch->wetness[down][across], value);
}

static double wetness_since(const stain_canvas *canvas, double time, const sp_liquid *liquid) {
    return sp_wetness_of(1 - (canvas->state->time - time) /
                                 sp_drying_time(liquid, canvas->evaporation));
}

static void stain_disc(stain_canvas *canvas, sp_vec3 centre, double radius, double wetness) {
    const sp_vec3 around = {radius + SEEPAGE, 0, radius + SEEPAGE};
    cell_range cells;
    if (wetness <= 0 ||
        !reserve_cells(canvas, sp_subtract(centre, around), sp_add(centre, around), &cells))
        return;
    for (int64_t j = cells.low[1]; j <= cells.high[1]; j++)
        for (int64_t i = cells.low[0]; i <= cells.high[0]; i++) {
            const double beyond = sp_length_xz(sp_subtract(middle_of(i, j), centre)) - radius;
            paint(canvas, i, j, wetness * fmin(1 - beyond / SEEPAGE, 1));
        }
}

static void stain_bed(stain_canvas *canvas, const sp_reach *reach) {
    const double start = sp_travel_time_at(reach, reach->first);
    const double length = sp_path_length(reach->path, start, reach->farthest);
    const double wetness = wetness_since(canvas, reach->bed.wet_at, &reach->water.liquid);
    if (length <= 0 || wetness <= 0)
        return;
    const double radius =
        fmax(reach->bed.area / length, sp_channel_for(reach->flow, &reach->water.liquid).width) / 2;
    for (double travel_time = start;
         travel_time <= reach->farthest && canvas->visits + 100 < MOST_VISITS;) {
        const sp_path_station station = sp_station_at(reach->path, travel_time);
        stain_disc(canvas, station.point, radius, wetness);
        travel_time += fmax(radius, SP_WET_CELL / 2) / station.slope_root;
        canvas->visits++;
    }
}

// Each height of a pond's banks emerged between the time of the high-water mark and now.
static void stain_banks(stain_canvas *canvas, uint32_t number) {
    const sp_drainage *map = canvas->state->map;
    const sp_pond_state *pond = &canvas->state->ponds.items[number];
    const sp_basin *basin = &map->basins.items[number];
    if (pond->high_water <= basin->base ||
        wetness_since(canvas, pond->bed.wet_at, &pond->water.liquid) <= 0)
        return;
    const double level = sp_pond_shape(canvas->state, number).level;
    uint32_t highest = number;
    while (map->basins.items[highest].spill_level < pond->high_water &&
           map->basins.items[highest].parent != SP_NO_BASIN)
        highest = map->basins.items[highest].parent;
    basin = &map->basins.items[highest];
    const sp_plan_box wet = sp_box_in_world(
        map, sp_basin_at_volume(map, basin, sp_basin_volume(map, basin, pond->high_water + WICKING))
                 .wet);
    cell_range cells;
    if (!reserve_cells(canvas, wet.low, wet.high, &cells))
        return;
    for (int64_t j = cells.low[1]; j <= cells.high[1]; j++)
        for (int64_t i = cells.low[0]; i <= cells.high[0]; i++) {
            const sp_vec3 at = middle_of(i, j);
            const double height = sp_terrain_height(canvas->state->terrain, at.x, at.z);
            if (height >= pond->high_water + WICKING ||
                !sp_drains_to_pond(canvas->state, at, number))
                continue;
            const double bank = pond->high_water - level;
            const double up = bank > 0 ? CLAMP((height - level) / bank, 0, 1) : 0;
            const double wetness = wetness_since(
                canvas, sp_mix(pond->bed.wet_at, pond->high_water_at, up), &pond->water.liquid);
            paint(canvas, i, j, wetness * fmin(1 - (height - pond->high_water) / WICKING, 1));
        }
}

static int by_place(const void *left, const void *right) {
    const sp_wet_patch *a = left;
    const sp_wet_patch *b = right;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static void draw_stains(sp_water_picture *picture, const sp_water_state *state,
                        const sp_world *world, sp_waters *waters) {
    stain_canvas canvas = {picture, state, sp_evaporation_at(world->scene, state->time), 0, 0};
    picture->patches.count = 0;
    if (waters->wetness >= 1)
        return;
    for (ptrdiff_t i = 0; i < hmlen(world->wetting->tiles); i++)
        if (!sp_paint_film_tile(&world->wetting->inflows, &world->wetting->tiles[i], state->time,
                                sp_push(&picture->patches)))
            picture->patches.count--;
    sp_each(puddle, &state->puddles) {
        stain_disc(&canvas, puddle->centre, sqrt(puddle->bed.area / SP_PI),
                   wetness_since(&canvas, puddle->bed.wet_at, &puddle->water.liquid));
    }
    for (uint32_t i = 0; i < state->ponds.count; i++)
        if (state->ponds.items[i].active)
            stain_banks(&canvas, i);
    sp_each(reach, &state->reaches) {
        stain_bed(&canvas, reach);
    }
    sp_sort(picture->patches.items, picture->patches.count, sizeof(sp_wet_patch), by_place);
    sp_each(patch, &picture->patches) {
        patch->digest = sp_hash_bytes(0, patch->wetness, sizeof patch->wetness) | 1;
    }
    waters->patches = picture->patches.items;
    waters->patch_count = picture->patches.count;
}

void sp_draw_water(sp_water_picture *picture, const sp_water_state *state, const sp_world *world,
                   sp_waters *waters) {
    picture->surfaces.count = picture->vertices.count = picture->indices.count = 0;
    sp_each(reach, &state->reaches) {
        if (reach->water.volume > LEAST_DRAWN && reach->flow > 0 && reach->front > reach->back)
            draw_stream(picture, state, reach);
    }
    draw_still_water(picture, state);
    // Pointers are set last, because the vertex and index arrays move as they grow.
    const sp_water_vertex *vertices = picture->vertices.items;
    const uint32_t *indices = picture->indices.items;
    sp_each(surface, &picture->surfaces) {
        surface->vertices = vertices;
        surface->indices = indices;
        vertices += surface->vertex_count;
        indices += surface->index_count;
    }
    waters->surfaces = picture->surfaces.items;
    waters->surface_count = picture->surfaces.count;
    draw_falls(picture, state, sp_wind_at(world->scene->fluids, state->time), waters);
    draw_stains(picture, state, world, waters);
}
