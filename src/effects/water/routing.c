#include "effects/water/routing.h"

#include "base/angles.h"
#include "base/map.h"
#include "base/spare.h"
#include "effects/water/standing_water.h"

enum {
    MOST_STREAMS = 256, // beyond this many, water goes straight to where it would end
    MANY_STREAMS = 160, // beyond this many, no stream splits and no dry reach is kept
    FARTHEST_TOUCH = 6, // cells between streams that join
    MOST_SWEEPS = 64,   // routing passes in a step; any water left waits for the next step
};

enum { BEARINGS = 24, RINGS = 8, HALVINGS = 8 }; // in the search for a slope under a puddle

#define TOUCHING 0.4 // the share of its width within which a stream joins another
#define NEARBY 1.5   // an inflow within this many metres of a reach's start feeds that reach

// The first node of a reach that is below a level, or else `last`.
static uint32_t first_node_below(const sp_reach *reach, double level) {
    uint32_t low = reach->first;
    for (uint32_t high = reach->last; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (reach->path->nodes.items[middle].point.y < level)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Inserts a reach in order of height. Other reaches may move, but never to a lower index.
static sp_reach *add_reach(sp_water_state *state, sp_reach reach) {
    reach.mouth = first_node_below(&reach, sp_level_over(state, reach.path->hollow));
    sp_reach *place = sp_push(&state->reaches);
    for (; place > state->reaches.items &&
           sp_reach_start(place - 1)->point.y < sp_reach_start(&reach)->point.y;
         place--)
        *place = place[-1];
    *place = reach;
    return place;
}

// Splits a reach at a confluence, and returns the downstream part.
static sp_reach *split_reach(sp_water_state *state, sp_reach *upper, uint32_t node) {
    const double travel_time = sp_travel_time_at(upper, node);
    const double length = upper->front - upper->back;
    sp_reach lower = *upper;
    lower.first = upper->last = node;
    upper->confluence = upper->path->nodes.items[node].cell;
    lower.back = fmax(lower.back, travel_time);
    lower.front = fmax(lower.front, travel_time);
    upper->back = fmin(upper->back, travel_time);
    upper->front = fmin(upper->front, travel_time);
    upper->farthest = fmin(upper->farthest, travel_time);
    upper->mouth = MIN(upper->mouth, node);
    const double share = length > 0 ? (lower.front - lower.back) / length : 0;
    lower.water = sp_liquid_take(&upper->water, share * upper->water.volume);
    lower.waiting.volume = 0;
    lower.received *= share > 0;
    lower.flow *= share > 0;
    upper->loss_due -= lower.loss_due *= share;
    upper->bed.area -= lower.bed.area *= share;
    lower.path->references++;
    return add_reach(state, lower);
}

// The node at which a reach crosses a cell, or `last` if there is none.
static uint32_t node_on(const sp_reach *reach, const sp_drainage *map, uint32_t cell) {
    const sp_path_node *nodes = reach->path->nodes.items;
    const double height = sp_cell_height(map, cell);
    if (reach->stale || reach->path->hollow != map->hollow[cell])
        return reach->last;
    uint32_t node = first_node_below(reach, nextafter(height, INFINITY));
    for (; node < reach->last && nodes[node].point.y == height; node++)
        if (nodes[node].cell == cell)
            return node;
    return reach->last;
}

// An entry of an stb_ds set of cells.
typedef struct occupied_cell {
    uint32_t key;
} occupied_cell;

// An occupied cell that is `cell` itself, or is lower and within a distance; else SP_NO_CELL.
static uint32_t touched_cell(const sp_drainage *map, occupied_cell *occupied, uint32_t cell,
                             double distance) {
    if (cell == SP_NO_CELL || hmgeti(occupied, cell) >= 0)
        return cell;
    const int within = (int)fmin(distance / sp_cell_side(map, cell), FARTHEST_TOUCH);
    uint32_t first = cell;
    for (int i = 0; i < within; i++)
        first = sp_neighbour(map, sp_neighbour(map, first, SP_MINUS_X), SP_MINUS_Z);
    for (int row = -within; row <= within; row++, first = sp_neighbour(map, first, SP_PLUS_Z)) {
        uint32_t other = first;
        for (int column = -within; column <= within; column++) {
            if (map->grid.heights[other] < map->grid.heights[cell] && hmgeti(occupied, other) >= 0)
                return other;
            other = sp_neighbour(map, other, SP_PLUS_X);
        }
    }
    return SP_NO_CELL;
}

// Ends a new reach where it first touches another reach.
static void find_confluence(const sp_water_state *state, sp_reach *added, double width) {
    const sp_flow_path *path = added->path;
    occupied_cell *occupied = NULL;
    sp_each(reach, &state->reaches) {
        const bool may_meet = !reach->stale && reach->path->hollow == path->hollow;
        for (uint32_t node = reach->first; may_meet && node < reach->last; node++)
            hmputs(occupied, (occupied_cell){reach->path->nodes.items[node].cell});
    }
    added->last = path->nodes.count - 1;
    added->confluence = SP_NO_CELL;
    for (uint32_t node = 0; node < added->last && hmlen(occupied) > 0; node++) {
        added->confluence =
            touched_cell(state->map, occupied, path->nodes.items[node].cell, TOUCHING * width);
        if (added->confluence != SP_NO_CELL)
            added->last = node;
    }
    hmfree(occupied);
}

// Sends water straight to the pond, puddle or outfall that a cell drains to, with no stream.
static void send_to_outlet(const sp_water_step *step, uint32_t cell, sp_liquid_volume water) {
    sp_water_state *state = step->state;
    const sp_drainage *map = state->map;
    if (map->hollow[cell] != SP_NO_BASIN) {
        sp_add_to_pond(state, map->hollow[cell], water);
        return;
    }
    while (map->downhill[cell] != SP_NO_CELL)
        cell = map->downhill[cell];
    if (sp_is_outfall(map, cell) || step->from < state->storm_end)
        state->totals.runoff += water.volume;
    else
        sp_add_to_puddle(step, sp_cell_point(map, cell), water);
}

static void start_stream(const sp_water_step *step, const sp_path_branch *start, uint64_t key,
                         sp_liquid_volume water) {
    sp_water_state *state = step->state;
    if (state->reaches.count >= MOST_STREAMS || water.volume < SP_LEAST_VOLUME ||
        step->duration == 0) {
        send_to_outlet(step, start->cell, water);
        return;
    }
    const double flow = water.volume / step->duration;
    const sp_channel_flow channel = sp_channel_for(flow, &water.liquid);
    sp_reach added = {
        .path = sp_flow_path_trace(state->map, start, channel, flow,
                                   state->reaches.count < MANY_STREAMS ? &step->obstacles : NULL),
        .water.liquid = water.liquid,
        .waiting = water};
    added.path->key = key;
    added.path->traced = step->from;
    find_confluence(state, &added, channel.width);
    add_reach(state, added);
}

static bool is_standing_water(const sp_water_state *state, uint32_t cell) {
    return state->map->downhill[cell] == SP_NO_CELL ||
           sp_cell_height(state->map, cell) < sp_level_over(state, state->map->hollow[cell]);
}

void sp_pour_on_cell(const sp_water_step *step, uint32_t cell, sp_liquid_volume water) {
    sp_water_state *state = step->state;
    if (water.volume <= 0)
        return;
    if (is_standing_water(state, cell)) {
        send_to_outlet(step, cell, water);
        return;
    }
    sp_each(reach, &state->reaches) {
        if (!reach->stale && sp_reach_start(reach)->cell == cell) {
            sp_liquid_add(&reach->waiting, water);
            return;
        }
    }
    sp_each(reach, &state->reaches) {
        const uint32_t node = node_on(reach, state->map, cell);
        if (node < reach->last) {
            sp_liquid_add(&split_reach(state, reach, node)->waiting, water);
            return;
        }
    }
    start_stream(step, &(sp_path_branch){.cell = cell}, 0, water);
}

void sp_pour_at(const sp_water_step *step, sp_vec3 point, sp_liquid_volume water) {
    sp_water_state *state = step->state;
    const uint32_t cell = sp_cell_at(state->map, point.x, point.z);
    if (water.volume <= 0)
        return;
    if (sp_is_level_ground(state->map, cell)) {
        sp_add_to_puddle(step, point, water);
        return;
    }
    sp_each(reach, &state->reaches) {
        if (!reach->stale && reach->path->hollow == state->map->hollow[cell] &&
            sp_length_xz(sp_subtract(sp_reach_start(reach)->point, point)) < NEARBY &&
            !is_standing_water(state, cell)) {
            sp_liquid_add(&reach->waiting, water);
            return;
        }
    }
    sp_pour_on_cell(step, cell, water);
}

static void feed_branch(const sp_water_step *step, uint32_t from, const sp_path_branch *branch,
                        sp_liquid_volume water) {
    if (branch->via_count == 0) {
        sp_pour_on_cell(step, branch->cell, water);
        return;
    }
    const sp_vec3 start = sp_cell_point(step->state->map, from);
    const sp_vec3 end = sp_cell_point(step->state->map, branch->cell);
    const uint64_t key = SP_HASH_VALUES(0, start.x, start.z, end.x, end.z);
    sp_each(reach, &step->state->reaches) {
        if (!reach->stale && reach->first == 0 && reach->path->key == key) {
            sp_liquid_add(&reach->waiting, water);
            return;
        }
    }
    start_stream(step, branch, key, water);
}

// Passes a reach's outflow to whatever is downstream. The state's reaches may move in memory.
static void pass_downstream(const sp_water_step *step, const sp_reach *reach,
                            sp_liquid_volume water) {
    const sp_flow_path *path = reach->path;
    const uint32_t end = path->nodes.items[reach->last].cell;
    const double total = water.volume;
    if (total <= 0)
        return;
    if (reach->confluence != SP_NO_CELL)
        sp_pour_on_cell(step, reach->confluence, water);
    else if (path->branch_count == 0 || is_standing_water(step->state, end))
        sp_pour_on_cell(step, end, water);
    else {
        if (path->branch_count == 2)
            feed_branch(step, end, &path->branches[0],
                        sp_liquid_take(&water, total * path->branches[0].share));
        feed_branch(step, end, &path->branches[path->branch_count - 1], water);
    }
}

static double unit_speed_of(const sp_reach *reach, double flow) {
    return sp_channel_for(flow, &reach->water.liquid).unit_speed;
}

static void apply_loss(const sp_water_step *step, sp_reach *reach, sp_liquid_volume *water) {
    const double volume = sp_liquid_take(water, reach->loss_due).volume;
    reach->loss_due -= volume;
    sp_record_loss(step, &reach->bed, reach->loss, volume);
}

// The share of a reach's water that passes the mouth in the step.
static double share_leaving(const sp_water_step *step, const sp_reach *reach) {
    const double mouth = sp_travel_time_at(reach, reach->mouth);
    const double past = reach->front + unit_speed_of(reach, reach->flow) * step->duration - mouth;
    if (reach->water.volume < SP_LEAST_VOLUME)
        return 1;
    return past <= 0                            ? 0
           : past >= reach->front - reach->back ? 1
                                                : past / (reach->front - reach->back);
}

// All outflows are measured before any is passed on, because passing water on may split a reach.
void sp_advance_streams(const sp_water_step *step) {
    sp_water_state *state = step->state;
    typedef struct outflow {
        sp_reach reach;
        sp_liquid_volume water;
    } outflow;
    static sp_spare spare;
    SP_ARRAY(outflow) outflows;
    sp_borrow(&outflows, &spare);
    sp_each(reach, &state->reaches) {
        if (reach->flow == 0 && reach->water.volume == 0)
            continue;
        const double area = sp_path_length(reach->path, reach->back, reach->front) *
                            sp_channel_for(reach->flow, &reach->water.liquid).width;
        reach->mouth = first_node_below(reach, sp_level_over(state, reach->path->hollow));
        reach->loss = sp_loss_of(step, &reach->bed, area, &reach->water.liquid);
        reach->loss_due = reach->loss.depth * area;
        apply_loss(step, reach, &reach->water);
        const sp_liquid_volume leaving =
            sp_liquid_take(&reach->water, share_leaving(step, reach) * reach->water.volume);
        *sp_push(&outflows) = (outflow){*reach, leaving};
    }
    sp_each(out, &outflows) {
        pass_downstream(step, &out->reach, out->water);
    }
    sp_give_back(&outflows, &spare);
}

// Routes each reach's waiting inflow, and returns whether there was any. Water takes a reach's
// whole travel time to pass, which gives the right volumes and flows in a step of any length.
static bool feed_streams(const sp_water_step *step) {
    bool fed = false;
    for (uint32_t i = 0; i < step->state->reaches.count; i++) {
        sp_reach *reach = &step->state->reaches.items[i];
        sp_liquid_volume inflow = sp_liquid_take(&reach->waiting, INFINITY);
        if (inflow.volume == 0)
            continue;
        fed = true;
        if (reach->flow == 0)
            reach->mouth = first_node_below(reach, sp_level_over(step->state, reach->path->hollow));
        reach->received += inflow.volume;
        apply_loss(step, reach, &inflow);
        const double flow = fmax(reach->flow, reach->received / step->duration);
        const double travel =
            (sp_travel_time_at(reach, reach->mouth) - sp_reach_start(reach)->travel_time) /
            unit_speed_of(reach, flow);
        sp_liquid_add(&reach->water,
                      sp_liquid_take(&inflow, inflow.volume * travel / step->duration));
        pass_downstream(step, reach, inflow);
    }
    return fed;
}

// The front advances while the reach holds water. The back follows once the inflow stops.
static void move_ends(const sp_water_step *step, sp_reach *reach) {
    const double mouth = sp_travel_time_at(reach, reach->mouth);
    const double inflow = reach->received / step->duration;
    const double run = unit_speed_of(reach, fmax(reach->flow, inflow)) * step->duration;
    reach->front = fmin(reach->front + (reach->water.volume > 0 ? run : 0), mouth);
    reach->back =
        inflow > 0 ? sp_reach_start(reach)->travel_time : fmin(reach->back + run, reach->front);
    const double length = reach->front - reach->back;
    const double stored_flow = length > 0 ? reach->water.volume * run / step->duration / length : 0;
    reach->flow = fmax(inflow, fmin(stored_flow, reach->flow));
    reach->farthest = fmax(reach->farthest, reach->front);
    reach->bed.wet_at = step->to;
}

// A dry reach is kept while its stain shows, unless there are many reaches.
void sp_finish_stream_step(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const bool crowded = state->reaches.count >= MANY_STREAMS;
    uint32_t kept = 0;
    sp_each(reach, &state->reaches) {
        const bool dry =
            reach->water.volume == 0 && reach->waiting.volume == 0 && reach->received == 0;
        if (dry) {
            reach->front = reach->back = sp_reach_start(reach)->travel_time;
            reach->flow = 0;
        } else {
            move_ends(step, reach);
        }
        reach->received = reach->loss_due = 0;
        if (dry && (crowded || step->to - reach->bed.wet_at >=
                                   sp_drying_time(&reach->water.liquid, step->evaporation)))
            sp_flow_path_unref(reach->path);
        else
            state->reaches.items[kept++] = *reach;
    }
    state->reaches.count = kept;
}

void sp_route_water(const sp_water_step *step) {
    sp_water_state *state = step->state;
    bool moved = state->map != NULL;
    for (int sweep = 0; moved && sweep < MOST_SWEEPS; sweep++) {
        moved = step->duration > 0 && feed_streams(step);
        for (uint32_t i = 0; i < state->ponds.count; i++) {
            const sp_liquid_volume overflow = sp_take_overflow(state, i);
            sp_pour_on_cell(step, state->map->basins.items[i].outlet, overflow);
            moved |= overflow.volume > 0;
        }
    }
}

// How much more the pond below a cell can take, if the cell is no higher than the level ground.
static double spare_capacity(const sp_water_state *state, uint32_t cell) {
    const sp_drainage *map = state->map;
    if (cell == SP_NO_CELL || map->hollow[cell] == SP_NO_BASIN || map->grid.heights[cell] > 0)
        return 0;
    uint32_t basin = sp_pond_over(state, map->hollow[cell]);
    const double held = state->ponds.items[basin].water.volume;
    while (map->basins.items[basin].parent != SP_NO_BASIN)
        basin = map->basins.items[basin].parent;
    return map->basins.items[basin].capacity - held;
}

// The cell at a distance from the middle of a puddle.
static uint32_t cell_along(const sp_water_state *state, const sp_puddle *puddle,
                           sp_sine_cosine direction, double distance) {
    return sp_cell_at(state->map, puddle->centre.x + distance * direction.cosine,
                      puddle->centre.z + distance * direction.sine);
}

// Where a puddle overlaps a slope, the water beyond the slope's edge runs down at about 1 m/s.
static void run_off_edge(const sp_water_step *step, uint32_t number,
                         const sp_sine_cosine *bearings) {
    const sp_water_state *state = step->state;
    sp_puddle *puddle = &state->puddles.items[number];
    const double radius = sp_puddle_radius(puddle);
    const int rings = (int)CLAMP(radius / state->map->grid.finest[0], 1, RINGS);
    for (int i = 0; i < BEARINGS * rings; i++) {
        const sp_sine_cosine bearing = bearings[i % BEARINGS];
        const int ring = i / BEARINGS + 1;
        double edge = radius * ring / rings;
        if (spare_capacity(state, cell_along(state, puddle, bearing, edge)) <= SP_LEAST_VOLUME)
            continue;
        double back = radius / rings;
        for (int halving = 0; halving < HALVINGS; halving++) {
            back /= 2;
            if (spare_capacity(state, cell_along(state, puddle, bearing, edge - back)) >
                SP_LEAST_VOLUME)
                edge -= back;
        }
        const uint32_t cell = cell_along(state, puddle, bearing, edge);
        const double beyond = puddle->water.volume * (1 - edge * edge / (radius * radius));
        const double leaving = beyond * fmin(step->duration / fmax(radius, 1), 1);
        sp_pour_at(step, sp_cell_point(state->map, cell),
                   sp_take_from_puddle(step, puddle, fmin(leaving, spare_capacity(state, cell))));
        return;
    }
}

// `low` and `high` bound the terrain.
static bool touches_terrain(const sp_water_step *step, uint32_t number, sp_vec3 low, sp_vec3 high) {
    const sp_vec3 centre = step->state->puddles.items[number].centre;
    const sp_vec3 nearest = sp_vec3_max(low, sp_vec3_min(centre, high));
    return sp_length_xz(sp_subtract(nearest, centre)) < step->puddle_index->radii[number];
}

static void run_off_edges(const sp_water_step *step) {
    sp_vec3 low;
    sp_vec3 high;
    sp_bound_terrain(step->state->map->grid.terrain, &low, &high);
    sp_sine_cosine bearings[BEARINGS];
    for (int i = 0; i < BEARINGS; i++)
        bearings[i] = sp_sincos(360.0 * i / BEARINGS);
    for (uint32_t i = 0; i < step->state->puddles.count; i++)
        if (touches_terrain(step, i, low, high))
            run_off_edge(step, i, bearings);
}

void sp_spread_puddles(const sp_water_step *step) {
    sp_water_state *state = step->state;
    sp_merge_puddles(step);
    if (state->ponds.count > 0 && state->puddles.count > 0)
        run_off_edges(step);
    sp_each(puddle, &state->puddles) {
        if (puddle->water.volume > 0)
            puddle->bed.wet_at = step->to;
    }
}
