#include "effects/water/ground_change.h"

#include "effects/deposit/landings.h"
#include "effects/water/routing.h"
#include "effects/water/standing_water.h"

enum { FEWEST_CELLS = 1 << 14 }; // for the tiles, however often the ground has been analysed

// A token bucket limits the rate of analysis. Its unit is a second of the recording.
#define SECONDS_A_CELL 0.004
#define BURST (4e6 * SECONDS_A_CELL)

#define CHECK_INTERVAL 60.0 // seconds, while the ground changes only away from the water

static uint64_t digest_of(const sp_terrain *terrain) {
    return terrain ? terrain->digest : 0;
}

void sp_ensure_drainage(const sp_water_step *step) {
    sp_water_state *state = step->state;
    sp_analysis *analysis = &state->analysis;
    if (state->map || !state->terrain)
        return;
    analysis->terrain = analysis->checked = state->terrain;
    analysis->count++;
    analysis->coarsening =
        sp_coarsening_for(state->terrain, MAX(SP_MOST_CELLS / analysis->count, FEWEST_CELLS));
    state->map = sp_drainage_of(step->maps, analysis->terrain, analysis->coarsening);
    state->sea.is_measured = false;
    analysis->paid_at =
        fmax(analysis->paid_at, step->from) + SECONDS_A_CELL * sp_cell_count(state->map);
    sp_each(basin, &state->map->basins) {
        *sp_push(&state->ponds) =
            (sp_pond_state){.high_water = basin->base, .active = basin->children[0] == SP_NO_BASIN};
    }
}

// Whether the ground has changed near water.

static bool square_differs(const sp_water_state *state, sp_tile_key key, sp_vec3 low,
                           sp_vec3 high) {
    const sp_tile_place place = sp_place_of_tile(state->terrain, key);
    if (place.x > high.x || place.x + SP_TILE_CELLS * place.cell[0] < low.x || place.z > high.z ||
        place.z + SP_TILE_CELLS * place.cell[1] < low.z)
        return false;
    const sp_tile_summary before = sp_summary_of_tile(state->analysis.terrain, key);
    const sp_tile_summary after = sp_summary_of_tile(state->terrain, key);
    if (before.digest == after.digest || !(before.is_divided || after.is_divided))
        return before.digest != after.digest;
    for (int quarter = 0; quarter < 4; quarter++)
        if (square_differs(state, sp_quarter_of(key, quarter), low, high))
            return true;
    return false;
}

static bool changed_within(const sp_water_state *state, sp_vec3 low, sp_vec3 high) {
    sp_tile_key keys[4];
    const int count = sp_keys_over(state->terrain, low, high, SP_FINEST_LEVEL, keys);
    for (int i = 0; i < count; i++)
        if (square_differs(state, keys[i], low, high))
            return true;
    return false;
}

static bool changed_around(const sp_water_state *state, sp_vec3 point, double radius) {
    const sp_vec3 around = {radius, 0, radius};
    return changed_within(state, sp_subtract(point, around), sp_add(point, around));
}

static bool changed_along(const sp_water_state *state, const sp_reach *reach) {
    sp_vec3 low = sp_reach_start(reach)->point;
    sp_vec3 high = low;
    for (uint32_t node = reach->first; node <= reach->last; node++) {
        low = sp_vec3_min(low, reach->path->nodes.items[node].point);
        high = sp_vec3_max(high, reach->path->nodes.items[node].point);
    }
    return changed_within(state, low, high);
}

static bool changed_under_water(const sp_water_step *step) {
    const sp_water_state *state = step->state;
    bool changed = false;
    for (uint32_t i = 0; i < state->ponds.count && !changed; i++)
        if (state->ponds.items[i].water.volume > 0) {
            const sp_plan_box wet = sp_box_in_world(state->map, sp_pond_shape(state, i).wet);
            changed = changed_within(state, wet.low, wet.high);
        }
    sp_each(puddle, &state->puddles) {
        changed = changed || (puddle->water.volume > 0 &&
                              changed_around(state, puddle->centre, sp_puddle_radius(puddle)));
    }
    sp_each(reach, &state->reaches) {
        changed = changed || (reach->flow > 0 && changed_along(state, reach));
    }
    for (uint32_t i = 0; i < sp_named_pond_count(step->scene) && !changed; i++) {
        const sp_named_pond pond = sp_named_pond_of(step->scene, i);
        changed = pond.created <= step->from && changed_around(state, pond.point, 0);
    }
    return changed;
}

// Whether a square has changed where rain is caught. Heaps on open level ground catch none.
static bool site_differs(const sp_water_state *state, sp_tile_key key) {
    const sp_tile_summary before = sp_summary_of_tile(state->analysis.checked, key);
    const sp_tile_summary after = sp_summary_of_tile(state->terrain, key);
    if (before.digest == after.digest)
        return false;
    for (int quarter = 0; after.is_divided && quarter < 4; quarter++)
        if (site_differs(state, sp_quarter_of(key, quarter)))
            return true;
    if (after.is_divided)
        return false;
    const sp_tile_place place = sp_place_of_tile(state->terrain, key);
    const uint32_t middle = sp_cell_at(state->map, place.x + place.cell[0] * SP_TILE_CELLS / 2,
                                       place.z + place.cell[1] * SP_TILE_CELLS / 2);
    return (middle != SP_NO_CELL && state->map->grid.site_areas[middle] > 0) ||
           sp_holds_worked_ground(state->terrain, key);
}

static bool changed_on_site(sp_water_state *state) {
    const sp_tiling *tiling = state->terrain->tiles;
    for (int root = 0; root < 4; root++)
        if (!tiling || site_differs(state, sp_root_key(tiling, root)))
            return true;
    state->analysis.checked = state->terrain;
    return false;
}

// Moving the water.

// The part of an old pond that lies over one hollow of the new map, or over no hollow.
typedef struct pond_part {
    double volume;
    sp_vec3 point; // the first place in it
} pond_part;

// Measures an old pond's parts, of which the last is over no hollow. Returns their total volume.
static double measure_parts(const sp_water_state *state, const sp_water_state *old, uint32_t basin,
                            pond_part *parts) {
    const sp_drainage *map = old->map;
    const sp_pond_geometry shape = sp_pond_shape(old, basin);
    const sp_plan_box wet = sp_box_in_world(map, shape.wet);
    double total = 0;
    for (uint32_t first = 0; first < sp_cell_count(map); first += SP_BLOCK_CELLS) {
        const sp_vec3 low = sp_cell_point(map, first);
        const sp_vec3 high = sp_cell_point(map, first + SP_BLOCK_CELLS - 1);
        if (low.x > wet.high.x || high.x < wet.low.x || low.z > wet.high.z || high.z < wet.low.z)
            continue;
        for (uint32_t cell = first; cell < first + SP_BLOCK_CELLS; cell++) {
            const double depth = shape.level - sp_cell_height(map, cell);
            if (depth <= 0 || map->hollow[cell] == SP_NO_BASIN ||
                sp_pond_over(old, map->hollow[cell]) != basin)
                continue;
            const sp_vec3 point = sp_cell_point(map, cell);
            pond_part *part = &parts[MIN(sp_hollow_at(state->map, point), state->ponds.count)];
            part->point = part->volume > 0 ? part->point : point;
            part->volume += depth * map->grid.areas[cell];
            total += depth * map->grid.areas[cell];
        }
    }
    return total;
}

// The new pond takes over a share of the old pond's bed, so the ground does not soak afresh.
static void inherit_bed(sp_pond_state *pond, const sp_pond_state *old, double share) {
    const double area = share * old->bed.area;
    pond->bed.area += area;
    if (pond->bed.area > 0)
        pond->bed.depth = sp_mix(pond->bed.depth, old->bed.depth, area / pond->bed.area);
    pond->bed.wet_at = fmax(pond->bed.wet_at, old->bed.wet_at);
    pond->overflow += share * old->overflow;
    if (old->high_water > pond->high_water) {
        pond->high_water = old->high_water;
        pond->high_water_at = old->high_water_at;
    }
}

// Each column of water stays where it is, so a new dam leaves water on both of its sides.
static void move_pond(const sp_water_step *step, sp_water_state *old, uint32_t basin) {
    sp_water_state *state = step->state;
    sp_pond_state *pond = &old->ponds.items[basin];
    const uint32_t count = state->ponds.count;
    SP_AUTOFREE pond_part *parts = sp_new_zeroed(pond_part, count + 1);
    double total = pond->water.volume > 0 ? measure_parts(state, old, basin, parts) : 0;
    if (total == 0) {
        const sp_vec3 bottom = sp_cell_point(old->map, old->map->basins.items[basin].bottom);
        total = 1;
        parts[MIN(sp_hollow_at(state->map, bottom), count)] = (pond_part){total, bottom};
    }
    for (uint32_t i = 0; i <= count; i++) {
        const double share = parts[i].volume / total;
        const sp_liquid_volume water = {share * pond->water.volume, pond->water.liquid};
        if (share > 0 && i < count) {
            inherit_bed(&state->ponds.items[i], pond, share);
            if (state->ponds.items[i].water.volume == 0)
                state->ponds.items[i].water.liquid = water.liquid; // which a stain dries as
            sp_add_to_pond(state, i, water);
        } else if (share > 0) {
            sp_pour_at(step, parts[i].point, water);
        }
    }
}

// A stream runs on where its bed is as it was. Any other stream's water goes where the front was.
static void move_reach(const sp_water_step *step, const sp_water_state *old, sp_reach reach) {
    sp_water_state *state = step->state;
    const uint32_t confluence = sp_same_cell(old->map, state->map, reach.confluence);
    sp_flow_path *path = (confluence == SP_NO_CELL) == (reach.confluence == SP_NO_CELL)
                             ? sp_flow_path_moved(reach.path, old->map, state->map)
                             : NULL;
    if (path) {
        reach.path = path;
        reach.confluence = confluence;
        path->traced = step->from;
        *sp_push(&state->reaches) = reach;
        return;
    }
    sp_liquid_add(&reach.water, reach.waiting);
    sp_pour_at(step, sp_station_at(reach.path, reach.front).point, reach.water);
}

static void move_puddles(const sp_water_step *step, sp_water_state *old) {
    sp_water_state *state = step->state;
    sp_each(puddle, &old->puddles) {
        const sp_vec3 at = puddle->centre;
        if (at.y == sp_terrain_level(state->terrain) &&
            sp_is_level_ground(state->map, sp_cell_at(state->map, at.x, at.z))) {
            *sp_push(&state->puddles) = *puddle;
            puddle->water.volume = 0;
        }
    }
    sp_each(puddle, &old->puddles) {
        sp_pour_at(step, puddle->centre, puddle->water);
    }
}

static bool has_water_on_ground(const sp_water_state *state) {
    const sp_water_balance balance = sp_balance_of(state);
    return balance.standing > state->film_store.volume || balance.flowing > 0;
}

// With no water on the ground, the new map waits until it is needed.
static void replace_map(const sp_water_step *step) {
    sp_water_state *state = step->state;
    sp_water_state old = {0};
    sp_water_state_copy(&old, state);
    sp_each(reach, &state->reaches) {
        sp_flow_path_unref(reach->path);
    }
    state->ponds.count = state->puddles.count = state->reaches.count = 0;
    step->puddle_index->count = 0;
    state->map = NULL;
    state->analysis.terrain = state->analysis.checked = state->terrain;
    if (has_water_on_ground(&old))
        sp_ensure_drainage(step);
    move_puddles(step, &old);
    for (uint32_t i = 0; i < old.ponds.count; i++)
        if (old.ponds.items[i].water.volume > 0 || old.ponds.items[i].bed.area > 0)
            move_pond(step, &old, i);
    sp_each(reach, &old.reaches) {
        move_reach(step, &old, *reach);
    }
    sp_water_state_release(&old);
}

static uint64_t survey_digest(const sp_terrain *terrain) {
    return digest_of(sp_survey_of(terrain));
}

void sp_follow_ground(const sp_water_step *step) {
    sp_water_state *state = step->state;
    sp_analysis *analysis = &state->analysis;
    state->terrain = sp_terrain_at(step->scene, step->from);
    if (digest_of(state->terrain) == digest_of(analysis->terrain))
        return;
    const bool is_new =
        !state->terrain || survey_digest(state->terrain) != survey_digest(analysis->terrain);
    if (!is_new && step->from < analysis->paid_at - BURST)
        return;
    const uint32_t reshapings = sp_count_until(&step->scene->ground->reshapings, step->from);
    if (is_new || !state->map || reshapings != analysis->reshapings ||
        (step->rain > 0 ? changed_on_site(state) : !has_water_on_ground(state)) ||
        changed_under_water(step))
        replace_map(step);
    else
        analysis->next_check = step->from + CHECK_INTERVAL;
    analysis->reshapings = reshapings;
}

// A change that came too soon after the last analysis or check waits until the next is due.
double sp_next_ground_check(const sp_water_step *step) {
    const sp_water_state *state = step->state;
    const sp_analysis *analysis = &state->analysis;
    if (!state->wet && state->inflows.count == 0 && step->rain == 0)
        return INFINITY;
    const double due = fmax(analysis->paid_at - BURST, analysis->next_check);
    double change = sp_terrain_until(step->scene, step->from);
    if (due > step->from &&
        digest_of(sp_terrain_at(step->scene, step->from)) != digest_of(analysis->terrain))
        change = step->from;
    return fmax(change, due);
}
