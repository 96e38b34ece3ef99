// Static lumps on level ground, where nothing but its own cling holds the water: round sheets that
// deepen a little as they widen.
#include "base/angles.h"
#include "effects/water/lumps.h"

enum { MOST_PUDDLES = 256, BEARINGS = 24, RINGS = 8, HALVINGS = 8 };

#define DEPTH 0.01 // of a cubic metre of water
#define NEARBY 1.0 // water that lands within this of a puddle's edge runs into it
#define SHALLOWEST 0.002

double sp_puddle_depth(const sp_puddle *puddle) {
    const double thickness = sqrt((double)puddle->water.liquid.viscosity);
    return fmax(DEPTH * sqrt(sqrt(puddle->water.volume * thickness)), SHALLOWEST);
}

double sp_puddle_radius(const sp_puddle *puddle) {
    return sqrt(puddle->water.volume / (SP_PI * sp_puddle_depth(puddle)));
}

static double distance_from(const sp_puddle *puddle, sp_vec3 point) {
    return sp_length_xz(sp_subtract(point, puddle->centre));
}

sp_puddle *sp_puddle_at(const sp_water_state *state, sp_vec3 point) {
    sp_each(puddle, &state->puddles) {
        if (distance_from(puddle, point) < sp_puddle_radius(puddle))
            return puddle;
    }
    return NULL;
}

static void take_in(sp_puddle *puddle, sp_vec3 point, sp_parcel parcel) {
    if (parcel.volume > 0)
        puddle->centre = sp_vec3_mix(puddle->centre, point,
                                     parcel.volume / (puddle->water.volume + parcel.volume));
    sp_parcel_add(&puddle->water, parcel);
}

// When there are too many, a dry one makes room, or else the nearest takes the water.
void sp_add_to_puddle(sp_water_state *state, sp_vec3 point, sp_parcel parcel) {
    point.y = state->terrain ? state->terrain->origin[1] : 0;
    sp_puddle *nearest = NULL;
    sp_puddle *driest = NULL;
    double gap = INFINITY;
    sp_each(puddle, &state->puddles) {
        const double own = distance_from(puddle, point) - sp_puddle_radius(puddle);
        if (own < gap) {
            gap = own;
            nearest = puddle;
        }
        if (puddle->water.volume == 0 && (!driest || puddle->bed.wet < driest->bed.wet))
            driest = puddle;
    }
    sp_puddle *fresh = gap <= NEARBY                         ? NULL
                       : state->puddles.count < MOST_PUDDLES ? sp_push(&state->puddles)
                                                             : driest;
    if (fresh)
        *fresh = (sp_puddle){.centre = point, .water = parcel, .shape = (uint8_t)state->steps};
    else if (nearest)
        take_in(nearest, point, parcel);
}

// A dry one is kept while its stain shows or its bed is soaked.
void sp_sink_puddles(const sp_water_step *step) {
    sp_water_state *state = step->state;
    uint32_t kept = 0;
    sp_each(puddle, &state->puddles) {
        sp_parcel *water = &puddle->water;
        if (water->volume > 0) {
            const double area = water->volume / sp_puddle_depth(puddle);
            const sp_loss loss = sp_loss_of(step, &puddle->bed, area, &water->liquid);
            const bool dries = loss.depth > 0 && water->volume < SP_LEAST_VOLUME;
            sp_lose(step, &puddle->bed, loss,
                    sp_parcel_take(water, dries ? INFINITY : loss.depth * area).volume);
        } else {
            puddle->bed.depth = sp_drained(step, puddle->bed.depth);
        }
        if (water->volume > 0 || puddle->bed.depth > 0 ||
            step->to - puddle->bed.wet < sp_drying_time(&water->liquid, step->evaporation))
            state->puddles.items[kept++] = *puddle;
    }
    state->puddles.count = kept;
}

static void join_touching(sp_water_state *state) {
    double radii[MOST_PUDDLES];
    sp_puddle *puddles = state->puddles.items;
    uint32_t kept = 0;
    sp_each(puddle, &state->puddles) {
        const double radius = sp_puddle_radius(puddle);
        uint32_t met = radius > 0 ? 0 : kept;
        while (met < kept &&
               (radii[met] == 0 ||
                fabs(puddles[met].centre.x - puddle->centre.x) > radii[met] + radius ||
                distance_from(&puddles[met], puddle->centre) >= radii[met] + radius))
            met++;
        if (met == kept) {
            radii[kept] = radius;
            puddles[kept++] = *puddle;
            continue;
        }
        sp_bed *bed = &puddles[met].bed;
        bed->area += puddle->bed.area;
        if (bed->area > 0)
            bed->depth = sp_mix(bed->depth, puddle->bed.depth, puddle->bed.area / bed->area);
        take_in(&puddles[met], puddle->centre, puddle->water);
        radii[met] = sp_puddle_radius(&puddles[met]);
    }
    state->puddles.count = kept;
}

// How much more the pond below a cell can take, if the cell is no higher than the level ground.
static double room_below(const sp_water_state *state, uint32_t cell) {
    const sp_drainage *map = state->map;
    if (cell == SP_NO_CELL || map->hollow[cell] == SP_NO_BASIN || map->heights[cell] > 0)
        return 0;
    uint32_t basin = sp_pond_over(state, map->hollow[cell]);
    const double held = state->pools.items[basin].water.volume;
    while (map->basins.items[basin].whole != SP_NO_BASIN)
        basin = map->basins.items[basin].whole;
    return map->basins.items[basin].capacity - held;
}

// The cell at a distance from the middle of a puddle.
static uint32_t cell_out(const sp_water_state *state, const sp_puddle *puddle, sp_sine_cosine way,
                         double distance) {
    return sp_cell_at(state->map, puddle->centre.x + distance * way.cosine,
                      puddle->centre.z + distance * way.sine);
}

// What lies beyond the first way down that it covers runs off there, at about a metre a second.
static void run_off_edge(const sp_water_step *step, uint32_t number, const sp_sine_cosine *ways) {
    const sp_water_state *state = step->state;
    sp_puddle *puddle = &state->puddles.items[number];
    const double radius = sp_puddle_radius(puddle);
    const int rings = (int)CLAMP(radius / sp_cell_side(state->map), 1, RINGS);
    for (int i = 0; i < BEARINGS * rings; i++) {
        const sp_sine_cosine way = ways[i % BEARINGS];
        const int ring = i / BEARINGS + 1;
        double lip = radius * ring / rings;
        if (room_below(state, cell_out(state, puddle, way, lip)) <= SP_LEAST_VOLUME)
            continue;
        double back = radius / rings;
        for (int halving = 0; halving < HALVINGS; halving++) {
            back /= 2;
            if (room_below(state, cell_out(state, puddle, way, lip - back)) > SP_LEAST_VOLUME)
                lip -= back;
        }
        const uint32_t cell = cell_out(state, puddle, way, lip);
        const double beyond = puddle->water.volume * (1 - lip * lip / (radius * radius));
        const double leaving = beyond * fmin(step->duration / fmax(radius, 1), 1);
        sp_pour_at(step, sp_cell_point(state->map, cell),
                   sp_parcel_take(&puddle->water, fmin(leaving, room_below(state, cell))));
        return;
    }
}

static bool touches_terrain(const sp_drainage *map, const sp_puddle *puddle) {
    const sp_vec3 low = sp_cell_point(map, 0);
    const sp_vec3 high = sp_cell_point(map, (uint32_t)(map->columns * map->rows - 1));
    return distance_from(puddle, sp_vec3_max(low, sp_vec3_min(puddle->centre, high))) <
           sp_puddle_radius(puddle);
}

void sp_spread_puddles(const sp_water_step *step) {
    sp_water_state *state = step->state;
    join_touching(state);
    const bool may_run = state->pools.count > 0 && state->puddles.count > 0;
    sp_sine_cosine ways[BEARINGS];
    for (int i = 0; may_run && i < BEARINGS; i++)
        ways[i] = sp_sincos(360.0 * i / BEARINGS);
    for (uint32_t i = 0; may_run && i < state->puddles.count; i++)
        if (touches_terrain(state->map, &state->puddles.items[i]))
            run_off_edge(step, i, ways);
    sp_each(puddle, &state->puddles) {
        if (puddle->water.volume > 0)
            puddle->bed.wet = step->to;
    }
}
