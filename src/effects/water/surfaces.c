// Each lump's surface is a grid of vertices: level for a pond or a puddle, and a ribbon for
// a stream.
#include "base/angles.h"
#include "effects/water/currents.h"
#include "effects/water/lumps.h"
#include "effects/water/picture.h"

enum {
    SMALLEST_SIDE = 12, // quads, of a pond or a puddle
    LARGEST_SIDE = 96,
    STILL_QUADS = 60000, // in all of those
    SPOKES = 64,         // round a puddle
    ACROSS = 5,          // vertices, of a stream
    MOST_SECTIONS = 400,
};

#define PUDDLE_CELL 0.1 // metres of its radius for each quad of its side
#define SLIGHTEST 1e-5  // cubic metres; less is not drawn

static void begin(sp_water_picture *picture, sp_vec3 origin, const sp_liquid *liquid) {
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

// The vertices are in rows of `width`, which run as x does where the next row lies as z does.
static void finish(sp_water_picture *picture, uint32_t width) {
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

// Its rim passes under the banks. Past its lip, where the ground is lower, the rim lies on that.
static void draw_pond(sp_water_picture *picture, const sp_water_state *state, uint32_t basin,
                      int side) {
    const sp_drainage *map = state->map;
    const sp_fullness shape = sp_pond_shape(state, basin);
    const sp_openings openings = sp_openings_of(state, basin);
    const sp_cell_box wet = shape.wet;
    const int longest = MAX(wet.high[0] - wet.low[0], wet.high[1] - wet.low[1]);
    const int stride = longest / side + 1;
    const int first[2] = {(wet.low[0] - 1) / stride, (wet.low[1] - 1) / stride};
    const int last[2] = {wet.high[0] / stride + 1, wet.high[1] / stride + 1};
    begin(picture, sp_cell_point(map, map->basins.items[basin].bottom),
          &state->pools.items[basin].water.liquid);
    for (int row = first[1]; row <= last[1]; row++)
        for (int column = first[0]; column <= last[0]; column++) {
            sp_vec3 at = {map->terrain->origin[0] + column * stride * map->spacing[0], shape.level,
                          map->terrain->origin[2] + row * stride * map->spacing[1]};
            double depth = shape.level - sp_terrain_height(map->terrain, at.x, at.z);
            if (depth > 0 && !sp_drains_to_pond(state, sp_cell_at(map, at.x, at.z), basin)) {
                at.y -= depth;
                depth = 0;
            }
            const sp_vec3 current = sp_pond_current(&openings, at, depth);
            add_vertex(picture, at, depth, current,
                       (3 * sp_length(current) - 0.2) * CLAMP(5 * depth, 0, 1));
        }
    finish(picture, (uint32_t)(last[0] - first[0] + 1));
}

// A few waves round its edge, which stay as it grows.
static double lobe(double degrees, int number) {
    return 1 + 0.09 * sp_sincos(2 * degrees + 71 * number).sine +
           0.07 * sp_sincos(3 * degrees + 133 * number).sine + 0.03 * sp_sincos(7 * degrees).sine;
}

// It lies only on the level ground.
static void draw_puddle(sp_water_picture *picture, const sp_water_state *state,
                        const sp_puddle *puddle, int most) {
    const double radius = sp_puddle_radius(puddle);
    const int side = (int)CLAMP(radius / PUDDLE_CELL, SMALLEST_SIDE, most);
    double edge[SPOKES + 2];
    for (int i = 0; i < SPOKES + 2; i++)
        edge[i] = 1.05 * radius * lobe(360.0 * i / SPOKES, puddle->shape);
    begin(picture, puddle->centre, &puddle->water.liquid);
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
    finish(picture, (uint32_t)side + 1);
}

// It is deepest in the middle, and clings to the ground where that is higher or lower than its bed.
static void draw_section(sp_water_picture *picture, const sp_water_state *state, sp_section section,
                         double taper) {
    const sp_vec3 way = sp_normalize(section.velocity);
    const double speed = sp_length(section.velocity);
    const double froude = speed / sqrt(SP_GRAVITY * section.depth);
    for (int i = 0; i < ACROSS; i++) {
        const double out = 2.0 * i / (ACROSS - 1) - 1;
        const double profile = (1 - out * out) * taper;
        sp_vec3 at =
            sp_add(section.point, sp_times((sp_vec3){way.z, 0, -way.x},
                                           0.6 * out * section.width * (0.4 + 0.6 * taper)));
        const double ground = sp_terrain_height(state->terrain, at.x, at.z);
        const double depth =
            CLAMP(section.point.y - ground, 0.6 * section.depth, 1.6 * section.depth) * profile;
        at.y = ground + depth;
        add_vertex(picture, at, depth, sp_times(section.velocity, 1 - out * out / 2),
                   fmin(0.2 * (froude - 1) * fmin(speed, 1.5), 0.5));
    }
}

// An end that meets nothing tapers.
static void draw_stream(sp_water_picture *picture, const sp_water_state *state,
                        const sp_reach *reach) {
    const sp_section start = sp_section_at(state, reach, reach->tail);
    const double length = sp_station_at(reach->course, reach->head).along -
                          sp_station_at(reach->course, reach->tail).along;
    const double spacing = fmin(state->terrain->spacing[0], state->terrain->spacing[1]);
    const int count = (int)CLAMP(length / fmax(spacing / 2, start.width / 3), 2, MOST_SECTIONS);
    const bool advancing = reach->head < sp_effort_at(reach, reach->mouth);
    const bool receding = reach->tail > sp_effort_at(reach, reach->first);
    begin(picture, start.point, &reach->water.liquid);
    for (int i = 0; i <= count; i++) {
        const double share = (double)i / count;
        const double behind = receding ? share * length : INFINITY;
        const double ahead = advancing ? (1 - share) * length : INFINITY;
        draw_section(picture, state,
                     sp_section_at(state, reach, sp_mix(reach->tail, reach->head, share)),
                     sqrt(fmin(fmin(behind / 4, ahead) / start.width, 1)));
    }
    finish(picture, ACROSS);
}

static void draw_still_water(sp_water_picture *picture, const sp_water_state *state) {
    int count = 0;
    sp_each(pool, &state->pools) {
        count += pool->water.volume > SLIGHTEST;
    }
    sp_each(puddle, &state->puddles) {
        count += puddle->water.volume > SLIGHTEST;
    }
    const int side =
        (int)CLAMP(sqrt((double)STILL_QUADS / MAX(count, 1)), SMALLEST_SIDE, LARGEST_SIDE);
    sp_each(puddle, &state->puddles) {
        if (puddle->water.volume > SLIGHTEST)
            draw_puddle(picture, state, puddle, side);
    }
    for (uint32_t i = 0; i < state->pools.count; i++)
        if (state->pools.items[i].water.volume > SLIGHTEST)
            draw_pond(picture, state, i, side);
}

void sp_draw_surfaces(sp_water_picture *picture, const sp_water_state *state, sp_waters *waters) {
    picture->surfaces.count = picture->vertices.count = picture->indices.count = 0;
    sp_each(reach, &state->reaches) {
        if (reach->water.volume > SLIGHTEST && reach->flow > 0 && reach->head > reach->tail)
            draw_stream(picture, state, reach);
    }
    draw_still_water(picture, state);
    // Only now have these two arrays stopped moving.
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
}
