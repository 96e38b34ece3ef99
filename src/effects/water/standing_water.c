#include "effects/water/standing_water.h"

#define PUDDLE_DEPTH 0.01 // metres, for a puddle of one cubic metre of water
#define NEARBY 1.0        // an inflow within this many metres of a puddle's edge joins the puddle
#define SHALLOWEST 0.002

uint32_t sp_pond_over(const sp_water_state *state, uint32_t hollow) {
    while (!state->ponds.items[hollow].active)
        hollow = state->map->basins.items[hollow].parent;
    return hollow;
}

bool sp_drains_to_pond(const sp_water_state *state, sp_vec3 point, uint32_t basin) {
    const uint32_t hollow = sp_hollow_at(state->map, point);
    return hollow != SP_NO_BASIN && sp_pond_over(state, hollow) == basin;
}

sp_pond_geometry sp_pond_shape(const sp_water_state *state, uint32_t basin) {
    return sp_basin_at_volume(state->map, &state->map->basins.items[basin],
                              state->ponds.items[basin].water.volume);
}

bool sp_holds_sea(const sp_water_state *state, uint32_t basin) {
    return sp_cell_height(state->map, state->map->basins.items[basin].bottom) < sp_sea_level(state);
}

double sp_level_over(const sp_water_state *state, uint32_t hollow) {
    if (hollow == SP_NO_BASIN)
        return sp_sea_level(state);
    const uint32_t basin = sp_pond_over(state, hollow);
    return state->ponds.items[basin].water.volume > 0 ? sp_pond_shape(state, basin).level
                                                      : sp_sea_level(state);
}

void sp_add_to_pond(sp_water_state *state, uint32_t hollow, sp_liquid_volume water) {
    const uint32_t basin = sp_pond_over(state, hollow);
    if (sp_holds_sea(state, basin))
        state->totals.runoff += water.volume;
    else
        sp_liquid_add(&state->ponds.items[basin].water, water);
}

// Splits a pond that has fallen to the saddle between its children. Both children are left full.
static void split_pond(sp_water_state *state, uint32_t parent) {
    const sp_basin *basins = state->map->basins.items;
    sp_pond_state *ponds = state->ponds.items;
    sp_pond_state rest = ponds[parent];
    ponds[parent] = (sp_pond_state){0};
    for (int i = 0; i < 2; i++) {
        const uint32_t number = basins[parent].children[i];
        ponds[number] = rest;
        ponds[number].water =
            sp_liquid_take(&rest.water, i == 0 ? basins[number].capacity : INFINITY);
        ponds[number].bed.area = sp_pond_shape(state, number).area;
    }
}

static void merge_ponds(sp_water_state *state, uint32_t parent) {
    const sp_basin *basin = &state->map->basins.items[parent];
    sp_pond_state *children[2] = {&state->ponds.items[basin->children[0]],
                                  &state->ponds.items[basin->children[1]]};
    sp_pond_state merged = *children[children[0]->high_water < children[1]->high_water];
    merged.water = children[0]->water;
    sp_liquid_add(&merged.water, children[1]->water);
    merged.bed.area = children[0]->bed.area + children[1]->bed.area;
    if (merged.bed.area > 0)
        merged.bed.depth = sp_mix(children[0]->bed.depth, children[1]->bed.depth,
                                  children[1]->bed.area / merged.bed.area);
    merged.spilt = 0;
    *children[0] = *children[1] = (sp_pond_state){0};
    state->ponds.items[parent] = merged;
}

sp_liquid_volume sp_take_from_pond(sp_water_state *state, uint32_t hollow, double volume) {
    sp_liquid_volume taken = {0};
    while (true) {
        const uint32_t basin = sp_pond_over(state, hollow);
        sp_liquid_volume *water = &state->ponds.items[basin].water;
        const double above = water->volume - state->map->basins.items[basin].base_volume;
        const double wanted = volume - taken.volume;
        sp_liquid_add(&taken, sp_liquid_take(water, fmin(wanted, above)));
        if (basin == hollow || wanted <= above)
            return taken;
        split_pond(state, basin);
    }
}

// Infiltration and evaporation are uniform, so a pond falls by their depth whatever its shape.
static void lower_pond(const sp_water_step *step, uint32_t number, double level, sp_loss loss) {
    const sp_basin *basin = &step->state->map->basins.items[number];
    sp_pond_state *pond = &step->state->ponds.items[number];
    const double left = sp_basin_volume(step->state->map, basin, level);
    sp_record_loss(step, &pond->bed, loss,
                   sp_liquid_take(&pond->water, pond->water.volume - left).volume);
    if (level >= basin->base || basin->children[0] == SP_NO_BASIN)
        return;
    split_pond(step->state, number);
    for (int i = 0; i < 2; i++)
        lower_pond(step, basin->children[i], level, loss);
}

void sp_apply_pond_losses(const sp_water_step *step) {
    sp_each(pond, &step->state->ponds) {
        pond->spilt = 0;
        if (pond->water.volume == 0) {
            pond->bed.depth = sp_after_percolation(step, pond->bed.depth);
            continue;
        }
        const uint32_t number = (uint32_t)(pond - step->state->ponds.items);
        const sp_pond_geometry shape = sp_pond_shape(step->state, number);
        const sp_loss loss = sp_loss_of(step, &pond->bed, shape.area, &pond->water.liquid);
        if (loss.depth > 0)
            lower_pond(step, number, shape.level - loss.depth, loss);
    }
}

// Whether a pond is full, to within the rounding that a spill leaves.
static bool is_full(const sp_water_state *state, uint32_t basin) {
    const sp_pond_state *pond = &state->ponds.items[basin];
    return pond->active &&
           pond->water.volume >= state->map->basins.items[basin].capacity * (1 - 1e-9);
}

sp_liquid_volume sp_take_overflow(sp_water_state *state, uint32_t number) {
    const sp_basin *basin = &state->map->basins.items[number];
    sp_pond_state *pond = &state->ponds.items[number];
    const double excess = pond->water.volume - basin->capacity;
    if (excess <= 1e-12 * basin->capacity)
        return (sp_liquid_volume){0};
    const sp_basin *parent =
        basin->parent == SP_NO_BASIN ? NULL : &state->map->basins.items[basin->parent];
    if (parent && is_full(state, parent->children[0]) && is_full(state, parent->children[1])) {
        merge_ponds(state, basin->parent);
        return (sp_liquid_volume){0};
    }
    pond->spilt += excess;
    return sp_liquid_take(&pond->water, excess);
}

// Sets overflows and high-water marks. Banks dry from the top down, in the order that they emerged.
void sp_finish_pond_step(const sp_water_step *step) {
    sp_each(pond, &step->state->ponds) {
        pond->overflow = pond->spilt / step->duration;
        if (pond->water.volume == 0)
            continue;
        pond->bed.wet_at = step->to;
        const uint32_t basin = (uint32_t)(pond - step->state->ponds.items);
        const double level = sp_pond_shape(step->state, basin).level;
        const double dry = step->to - sp_drying_time(&pond->water.liquid, step->evaporation);
        if (level >= pond->high_water) {
            pond->high_water = level;
            pond->high_water_at = step->to;
        } else if (dry > pond->high_water_at) {
            const double share = (dry - pond->high_water_at) / (step->to - pond->high_water_at);
            pond->high_water = sp_mix(pond->high_water, level, share);
            pond->high_water_at = dry;
        }
    }
}

double sp_puddle_depth(const sp_puddle *puddle) {
    const double thickness = sqrt((double)puddle->water.liquid.viscosity);
    const double depth = PUDDLE_DEPTH * sqrt(sqrt(puddle->water.volume * thickness));
    return depth > SHALLOWEST ? depth : SHALLOWEST;
}

double sp_puddle_radius(const sp_puddle *puddle) {
    if (puddle->water.volume == 0)
        return 0;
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

static void add_at(sp_puddle *puddle, sp_vec3 point, sp_liquid_volume water) {
    if (water.volume > 0)
        puddle->centre = sp_vec3_mix(puddle->centre, point,
                                     water.volume / (puddle->water.volume + water.volume));
    sp_liquid_add(&puddle->water, water);
}

static void index_puddle(const sp_water_step *step, const sp_puddle *puddle) {
    const uint32_t number = (uint32_t)(puddle - step->state->puddles.items);
    sp_index_puddle(step->puddle_index, number, puddle->centre, sp_puddle_radius(puddle));
}

// The puddle whose edge is nearest to a point, or NULL if no edge is within a distance. The first
// puddle wins a tie.
static sp_puddle *nearest_puddle(const sp_water_step *step, sp_vec3 point, double within) {
    sp_puddle *nearest = NULL;
    double gap = INFINITY;
    sp_puddle_set near = sp_puddles_near(step->puddle_index, point, within);
    for (uint32_t i; (i = sp_take_first_puddle(&near)) < SP_MOST_PUDDLES;) {
        sp_puddle *puddle = &step->state->puddles.items[i];
        const double distance = distance_from(puddle, point) - step->puddle_index->radii[i];
        if (distance < gap) {
            gap = distance;
            nearest = puddle;
        }
    }
    return gap <= within ? nearest : NULL;
}

// The place for a new puddle. At the limit, that is the puddle that has been dry longest, or NULL.
static sp_puddle *room_for_puddle(const sp_water_step *step) {
    sp_water_state *state = step->state;
    if (state->puddles.count < SP_MOST_PUDDLES)
        return sp_push(&state->puddles);
    if (step->puddle_index->are_all_wet)
        return NULL;
    sp_puddle *driest = NULL;
    sp_each(puddle, &state->puddles) {
        if (puddle->water.volume == 0 && (!driest || puddle->bed.wet_at < driest->bed.wet_at))
            driest = puddle;
    }
    step->puddle_index->are_all_wet = !driest;
    return driest;
}

// With no room for another puddle, the nearest takes the water, however far away.
void sp_add_to_puddle(const sp_water_step *step, sp_vec3 point, sp_liquid_volume water) {
    static const double wider[] = {4 * NEARBY, 16 * NEARBY, 64 * NEARBY, INFINITY};
    sp_water_state *state = step->state;
    point.y = state->terrain ? state->terrain->origin[1] : 0;
    if (point.y < sp_sea_level(state)) {
        state->totals.runoff += water.volume;
        return;
    }
    while (step->puddle_index->count < state->puddles.count)
        index_puddle(step, &state->puddles.items[step->puddle_index->count]);
    sp_puddle *nearest = nearest_puddle(step, point, NEARBY);
    sp_puddle *added = nearest ? NULL : room_for_puddle(step);
    if (added) {
        *added = (sp_puddle){.centre = point, .water = water, .shape = (uint8_t)state->steps};
        index_puddle(step, added);
        return;
    }
    for (size_t i = 0; !nearest && i < sizeof wider / sizeof *wider; i++)
        nearest = nearest_puddle(step, point, wider[i]);
    if (!nearest)
        return;
    add_at(nearest, point, water);
    index_puddle(step, nearest);
}

sp_liquid_volume sp_take_from_puddle(const sp_water_step *step, sp_puddle *puddle, double volume) {
    const sp_liquid_volume taken = sp_liquid_take(&puddle->water, volume);
    if (puddle < step->state->puddles.items + step->puddle_index->count)
        index_puddle(step, puddle);
    return taken;
}

sp_liquid_volume sp_take_standing_water(const sp_water_step *step, sp_vec3 point, double volume) {
    const uint32_t hollow = sp_hollow_at(step->state->map, point);
    if (hollow != SP_NO_BASIN)
        return sp_take_from_pond(step->state, hollow, volume);
    sp_puddle *puddle = sp_puddle_at(step->state, point);
    return puddle ? sp_take_from_puddle(step, puddle, volume) : (sp_liquid_volume){0};
}

// A dry puddle is kept while its stain shows or its bed holds water.
void sp_apply_puddle_losses(const sp_water_step *step) {
    sp_water_state *state = step->state;
    uint32_t kept = 0;
    sp_each(puddle, &state->puddles) {
        sp_liquid_volume *water = &puddle->water;
        if (water->volume > 0) {
            const double area = water->volume / sp_puddle_depth(puddle);
            const sp_loss loss = sp_loss_of(step, &puddle->bed, area, &water->liquid);
            const bool dries = loss.depth > 0 && water->volume < SP_LEAST_VOLUME;
            sp_record_loss(step, &puddle->bed, loss,
                           sp_liquid_take(water, dries ? INFINITY : loss.depth * area).volume);
        } else {
            puddle->bed.depth = sp_after_percolation(step, puddle->bed.depth);
        }
        if (water->volume > 0 || puddle->bed.depth > 0 ||
            step->to - puddle->bed.wet_at < sp_drying_time(&water->liquid, step->evaporation))
            state->puddles.items[kept++] = *puddle;
    }
    state->puddles.count = kept;
    step->puddle_index->count = 0;
}

// The first indexed puddle that is wet and overlaps a puddle of this radius, or NULL.
static sp_puddle *first_overlap(const sp_water_step *step, const sp_puddle *puddle, double radius) {
    const double *radii = step->puddle_index->radii;
    sp_puddle_set near = sp_puddles_near(step->puddle_index, puddle->centre, radius);
    for (uint32_t i; (i = sp_take_first_puddle(&near)) < step->puddle_index->count;) {
        sp_puddle *other = &step->state->puddles.items[i];
        if (radii[i] > 0 && distance_from(other, puddle->centre) < radii[i] + radius)
            return other;
    }
    return NULL;
}

static void merge_puddle(sp_puddle *into, const sp_puddle *puddle) {
    sp_bed *bed = &into->bed;
    bed->area += puddle->bed.area;
    if (bed->area > 0)
        bed->depth = sp_mix(bed->depth, puddle->bed.depth, puddle->bed.area / bed->area);
    add_at(into, puddle->centre, puddle->water);
}

// The index is built again from the puddles that are kept.
void sp_merge_puddles(const sp_water_step *step) {
    sp_puddle *puddles = step->state->puddles.items;
    sp_puddle_index *index = step->puddle_index;
    const uint32_t entered = index->count;
    index->count = 0;
    for (uint32_t i = 0; i < step->state->puddles.count; i++) {
        const sp_puddle *puddle = &puddles[i];
        const double radius = i < entered ? index->radii[i] : sp_puddle_radius(puddle);
        sp_puddle *met = radius > 0 ? first_overlap(step, puddle, radius) : NULL;
        if (met) {
            merge_puddle(met, puddle);
            index_puddle(step, met);
        } else {
            puddles[index->count] = *puddle;
            sp_index_puddle(index, index->count, puddle->centre, radius);
        }
    }
    step->state->puddles.count = index->count;
}
