// Where streams start, meet and end. None points at another: each hands its water to a cell, and
// whatever lump is there takes it.
#include "base/map.h"
#include "base/random.h"
#include "effects/water/lumps.h"
#include <stdlib.h>

enum { FARTHEST_TOUCH = 6 }; // cells

#define TOUCHING 0.4 // of its width, within which another stream takes it in
#define NEARBY 1.5   // water that lands within this of a stream's start joins it there

void sp_find_mouth(const sp_water_state *state, sp_reach *reach) {
    const double level = sp_level_over(state, reach->course->hollow);
    reach->mouth = reach->first;
    for (uint32_t high = reach->last; reach->mouth < high;) {
        const uint32_t middle = (reach->mouth + high) / 2;
        if (reach->course->nodes.items[middle].point.y < level)
            high = middle;
        else
            reach->mouth = middle + 1;
    }
}

// Adding one may move the others, but never to an earlier place.
static sp_reach *add_reach(sp_water_state *state, sp_reach reach) {
    sp_find_mouth(state, &reach);
    sp_reach *place = sp_push(&state->reaches);
    for (; place > state->reaches.items &&
           sp_start_of(place - 1)->point.y < sp_start_of(&reach)->point.y;
         place--)
        *place = place[-1];
    *place = reach;
    return place;
}

// Where two streams meet, both end and a new one begins.
static sp_reach *cut(sp_water_state *state, sp_reach *upper, uint32_t node) {
    const double effort = sp_effort_at(upper, node);
    const double length = upper->head - upper->tail;
    sp_reach lower = *upper;
    lower.first = upper->last = node;
    upper->joins = upper->course->nodes.items[node].cell;
    lower.tail = fmax(lower.tail, effort);
    lower.head = fmax(lower.head, effort);
    upper->tail = fmin(upper->tail, effort);
    upper->head = fmin(upper->head, effort);
    upper->farthest = fmin(upper->farthest, effort);
    upper->mouth = MIN(upper->mouth, node);
    const double share = length > 0 ? (lower.head - lower.tail) / length : 0;
    lower.water = sp_parcel_take(&upper->water, share * upper->water.volume);
    lower.waiting.volume = 0;
    lower.received *= share > 0;
    lower.flow *= share > 0;
    upper->thirst -= lower.thirst *= share;
    upper->bed.area -= lower.bed.area *= share;
    sp_course_keep(lower.course);
    return add_reach(state, lower);
}

// The node at which it passes over a cell, or `last` if it does not.
static uint32_t node_on(const sp_reach *reach, const sp_drainage *map, uint32_t cell) {
    const sp_node *nodes = reach->course->nodes.items;
    const double height = sp_cell_height(map, cell);
    if (reach->stale || reach->course->hollow != map->hollow[cell])
        return reach->last;
    uint32_t node = reach->first;
    for (uint32_t high = reach->last; node < high;) {
        const uint32_t middle = (node + high) / 2;
        if (nodes[middle].point.y > height)
            node = middle + 1;
        else
            high = middle;
    }
    for (; node < reach->last && nodes[node].point.y == height; node++)
        if (nodes[node].cell == cell)
            return node;
    return reach->last;
}

// An entry of an stb_ds set of cells.
typedef struct taken_cell {
    uint32_t key;
} taken_cell;

// The cell of another stream that a node is on, or that is lower and within so many cells of it.
static uint32_t touched_cell(const sp_drainage *map, taken_cell *taken, uint32_t cell, int within) {
    if (cell == SP_NO_CELL || hmgeti(taken, cell) >= 0)
        return cell;
    const div_t place = div((int)cell, map->columns);
    for (int row = MAX(place.quot - within, 0); row <= MIN(place.quot + within, map->rows - 1);
         row++)
        for (int column = MAX(place.rem - within, 0);
             column <= MIN(place.rem + within, map->columns - 1); column++) {
            const uint32_t other = (uint32_t)(row * map->columns + column);
            if (map->heights[other] < map->heights[cell] && hmgeti(taken, other) >= 0)
                return other;
        }
    return SP_NO_CELL;
}

// Ends a new one where it first touches another.
static void find_meeting(const sp_water_state *state, sp_reach *fresh, double width) {
    const sp_course *course = fresh->course;
    const int within = (int)fmin(TOUCHING * width / sp_cell_side(state->map), FARTHEST_TOUCH);
    taken_cell *taken = NULL;
    sp_each(reach, &state->reaches) {
        const bool may_meet = !reach->stale && reach->course->hollow == course->hollow;
        for (uint32_t node = reach->first; may_meet && node < reach->last; node++)
            hmputs(taken, (taken_cell){reach->course->nodes.items[node].cell});
    }
    fresh->last = course->nodes.count - 1;
    fresh->joins = SP_NO_CELL;
    for (uint32_t node = 0; node < fresh->last && hmlen(taken) > 0; node++) {
        fresh->joins = touched_cell(state->map, taken, course->nodes.items[node].cell, within);
        if (fresh->joins != SP_NO_CELL)
            fresh->last = node;
    }
    hmfree(taken);
}

static void settle(const sp_water_step *step, uint32_t cell, sp_parcel parcel) {
    sp_water_state *state = step->state;
    const sp_drainage *map = state->map;
    if (map->hollow[cell] != SP_NO_BASIN) {
        sp_add_to_pond(state, map->hollow[cell], parcel);
        return;
    }
    while (map->ways[cell] != SP_NO_WAY)
        cell = sp_neighbour(map, cell, map->ways[cell]);
    if (map->exits[cell] || step->from < state->stormy_until)
        state->totals.runoff += parcel.volume;
    else
        sp_add_to_puddle(state, sp_cell_point(map, cell), parcel);
}

static void start_stream(const sp_water_step *step, const sp_branch *start, uint64_t key,
                         sp_parcel parcel) {
    sp_water_state *state = step->state;
    if (state->reaches.count >= SP_MOST_STREAMS || parcel.volume < SP_LEAST_VOLUME ||
        step->duration == 0) {
        settle(step, start->cell, parcel);
        return;
    }
    const double flow = parcel.volume / step->duration;
    const sp_channel_flow channel = sp_channel_for(flow, &parcel.liquid);
    sp_reach fresh = {
        .course = sp_course_trace(state->map, start, channel, flow,
                                  state->reaches.count < SP_MANY_STREAMS ? &step->obstacles : NULL),
        .water.liquid = parcel.liquid,
        .waiting = parcel};
    fresh.course->key = key;
    fresh.course->traced = step->from;
    find_meeting(state, &fresh, channel.width);
    add_reach(state, fresh);
}

static bool is_still(const sp_water_state *state, uint32_t cell) {
    return state->map->ways[cell] == SP_NO_WAY ||
           sp_cell_height(state->map, cell) < sp_level_over(state, state->map->hollow[cell]);
}

void sp_pour_on_cell(const sp_water_step *step, uint32_t cell, sp_parcel parcel) {
    sp_water_state *state = step->state;
    if (parcel.volume <= 0)
        return;
    if (is_still(state, cell)) {
        settle(step, cell, parcel);
        return;
    }
    sp_each(reach, &state->reaches) {
        if (!reach->stale && sp_start_of(reach)->cell == cell) {
            sp_parcel_add(&reach->waiting, parcel);
            return;
        }
    }
    sp_each(reach, &state->reaches) {
        const uint32_t node = node_on(reach, state->map, cell);
        if (node < reach->last) {
            sp_parcel_add(&cut(state, reach, node)->waiting, parcel);
            return;
        }
    }
    start_stream(step, &(sp_branch){.cell = cell}, 0, parcel);
}

void sp_pour_at(const sp_water_step *step, sp_vec3 point, sp_parcel parcel) {
    sp_water_state *state = step->state;
    const uint32_t cell = sp_cell_at(state->map, point.x, point.z);
    if (parcel.volume <= 0)
        return;
    if (sp_is_level_ground(state->map, cell)) {
        sp_add_to_puddle(state, point, parcel);
        return;
    }
    sp_each(reach, &state->reaches) {
        if (!reach->stale && reach->course->hollow == state->map->hollow[cell] &&
            sp_length_xz(sp_subtract(sp_start_of(reach)->point, point)) < NEARBY &&
            !is_still(state, cell)) {
            sp_parcel_add(&reach->waiting, parcel);
            return;
        }
    }
    sp_pour_on_cell(step, cell, parcel);
}

static void follow(const sp_water_step *step, uint32_t from, const sp_branch *branch,
                   sp_parcel parcel) {
    if (branch->via_count == 0) {
        sp_pour_on_cell(step, branch->cell, parcel);
        return;
    }
    const uint64_t key = sp_hash_word(sp_hash_word(0, from), branch->cell);
    sp_each(reach, &step->state->reaches) {
        if (!reach->stale && reach->first == 0 && reach->course->key == key) {
            sp_parcel_add(&reach->waiting, parcel);
            return;
        }
    }
    start_stream(step, branch, key, parcel);
}

void sp_hand_on(const sp_water_step *step, const sp_reach *reach, sp_parcel parcel) {
    const sp_course *course = reach->course;
    const uint32_t end = course->nodes.items[reach->last].cell;
    const double whole = parcel.volume;
    if (whole <= 0)
        return;
    if (reach->joins != SP_NO_CELL)
        sp_pour_on_cell(step, reach->joins, parcel);
    else if (course->branch_count == 0 || is_still(step->state, end))
        sp_pour_on_cell(step, end, parcel);
    else if (course->branch_count == 1)
        follow(step, end, &course->branches[0], parcel);
    else {
        follow(step, end, &course->branches[0],
               sp_parcel_take(&parcel, whole * course->branches[0].share));
        follow(step, end, &course->branches[1], parcel);
    }
}
