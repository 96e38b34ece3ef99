// Waking and dying. A sleeper rests on a surface or on a sleeper below it, and is looked at again
// whenever either may have gone.
#include "base/random.h"
#include "effects/paste/body.h"

#include <string.h>

// A mass is lost this many metres above, below or beside the origin; and all that are awake are,
// once none has had a support or been born for this many ticks.
#define DEEPEST 2e3F
#define FURTHEST 1e5F
#define LONGEST_ADRIFT (60 / SP_PASTE_TICK)

// Takes a sleeper out of the grid, and casts doubt on those that it may have held.
static sp_member lift(sp_body *body, const sp_stride *stride, uint32_t number) {
    sp_page *page = sp_page_to_change(&body->state, number);
    const sp_member own = sp_sleeper(&body->state, page, number);
    sp_neighbours_remove(&body->asleep, own.position, number);
    page->asleep--;
    page->grains[number % SP_PAGE].status = SP_STIRRING;
    sp_find_touching(body, stride, &body->asleep, &own);
    sp_each(spot, body->shop->spots) {
        const sp_member other = sp_member_at(&body->asleep, *spot);
        if (sp_bearing(stride, &other, &own))
            *sp_push(&body->shop->doubted) = other.number;
    }
    return own;
}

static void wake(sp_body *body, const sp_stride *stride, uint32_t number) {
    const sp_member own = lift(body, stride, number);
    const sp_grain *grain = &sp_page_of(&body->state, number)->grains[number % SP_PAGE];
    body->state.touched = body->state.step;
    sp_mass *mass = sp_push(&body->state.awake);
    *mass = (sp_mass){.radius = own.radius,
                      .lightness = sp_lightness_of(&body->flow.record->births.items[grain->birth]),
                      .links = SP_UNCOUNTED_LINKS,
                      .number = number,
                      .anchored = stride->from,
                      .born = grain->born};
    memcpy(mass->position, own.position, sizeof own.position);
    memcpy(mass->anchor, own.position, sizeof own.position);
}

static void bury(sp_body *body, const sp_stride *stride, uint32_t number) {
    if (sp_page_of(&body->state, number)->grains[number % SP_PAGE].status == SP_ASLEEP)
        lift(body, stride, number);
    sp_page *page = sp_page_to_change(&body->state, number);
    page->grains[number % SP_PAGE].status = SP_GONE;
    page->alive--;
    page->extremes.largest = 0;
}

// Who wakes does not depend on the order: waking one never gives another a support.
static void resolve_doubts(sp_body *body, const sp_stride *stride) {
    sp_numbers *doubted = &body->shop->doubted;
    while (doubted->count > 0) {
        const uint32_t number = doubted->items[--doubted->count];
        const sp_page *page = sp_page_of(&body->state, number);
        if (page->grains[number % SP_PAGE].status != SP_ASLEEP)
            continue;
        const sp_member own = sp_sleeper(&body->state, page, number);
        if (!(sp_feel_surfaces(body, stride, &own) & SP_RESTS) &&
            !(sp_feel_sleepers(body, stride, &own) & SP_RESTS))
            wake(body, stride, number);
    }
}

static uint64_t hash_floats(uint64_t hash, const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = sp_hash_word(hash, bits);
    }
    return hash;
}

// Of all that is still and bears on who may sleep.
static uint64_t digest_stillness(const sp_body *body, const sp_stride *stride) {
    const sp_conditions *conditions = &stride->around.conditions;
    const sp_terrain *terrain = body->shop->collider_schedule.spans.items->terrain;
    const sp_recipes *recipes = sp_recipes_of(body->flow.scene, body->flow.record);
    const float rules[] = {conditions->floor,
                           (float)(sp_recipe_at(recipes, stride->from) - recipes->items)};
    uint64_t hash = hash_floats(terrain ? terrain->digest : 0, rules, SP_COUNT_OF(rules));
    hash = hash_floats(hash, stride->around.up, 3);
    for (uint32_t i = 0; i < conditions->surface_count + conditions->sink_count; i++) {
        const sp_barrier *barrier = &conditions->surfaces[i];
        if (sp_barrier_moves(barrier))
            continue;
        const float form[] = {barrier->kind, barrier->outside, barrier->inner,
                              i < conditions->surface_count};
        hash = hash_floats(hash, form, SP_COUNT_OF(form));
        for (int row = 0; row < 3; row++)
            hash = hash_floats(hash, barrier->end.rows[row], 4);
    }
    return hash;
}

static bool stirs(const sp_body *body, const sp_stride *stride, uint32_t barrier,
                  const sp_page *page) {
    const sp_conditions *conditions = &stride->around.conditions;
    const float margin = 2 * stride->link.elastic_reach * body->state.extremes.largest;
    return sp_barrier_nears(conditions, &conditions->surfaces[barrier], page, body->state.origin,
                            margin) &&
           sp_barrier_moves(&conditions->surfaces[barrier]);
}

static bool is_near_motion(const sp_body *body, const sp_stride *stride, const sp_page *page) {
    const sp_conditions *conditions = &stride->around.conditions;
    for (uint32_t i = 0; i < conditions->surface_count + conditions->sink_count; i++)
        if (stirs(body, stride, i, page))
            return true;
    return false;
}

// All that has set, and has no support but a moving surface, goes with it in one piece.
static void carry_off(sp_body *body, const sp_stride *stride, uint32_t surface) {
    sp_paste_state *state = &body->state;
    const uint32_t first_woken = state->awake.count;
    for (uint32_t i = 0; i < state->pages.count; i++) {
        sp_page *const *page = &state->pages.items[i];
        if (!stirs(body, stride, surface, *page))
            continue;
        for (uint32_t place = 0; place < (*page)->count; place++) {
            const sp_member own =
                sp_sleeper(state, *page, (state->first_page + i) * SP_PAGE + place);
            if ((*page)->grains[place].status == SP_ASLEEP &&
                sp_feel_surface(body, stride, surface, &own) & SP_CARRIED)
                wake(body, stride, own.number);
        }
    }
    resolve_doubts(body, stride);
    for (uint32_t i = first_woken; i < state->awake.count; i++)
        if (sp_has_set(stride, state->awake.items[i].born))
            sp_mount(body, &state->awake.items[i], surface, true);
}

// After a change every sleeper is doubted, and those that have not set wake whatever holds them.
// Returns whether any sank.
static bool disturb_page(sp_body *body, const sp_stride *stride, uint32_t first, bool changed) {
    bool sank = false;
    for (uint32_t number = first; number < first + SP_PAGE; number++) {
        const sp_page *page = sp_page_of(&body->state, first);
        const sp_grain *grain = &page->grains[number % SP_PAGE];
        if (grain->status != SP_ASLEEP)
            continue;
        const sp_member own = sp_sleeper(&body->state, page, number);
        const unsigned felt = sp_feel_surfaces(body, stride, &own);
        const bool sinks = body->shop->kernel->sinks(&stride->around, own.position, own.position);
        sank |= sinks;
        if (sinks)
            bury(body, stride, number);
        else if (felt & SP_STIRRED || (changed && !sp_has_set(stride, grain->born)))
            wake(body, stride, number);
        else if (changed && !(felt & SP_RESTS))
            *sp_push(&body->shop->doubted) = number;
    }
    return sank;
}

void sp_body_disturb(sp_body *body, const sp_stride *stride) {
    sp_paste_state *state = &body->state;
    const uint64_t stillness = digest_stillness(body, stride);
    const bool changed = stillness != state->stillness;
    state->stillness = stillness;
    const sp_conditions *conditions = &stride->around.conditions;
    for (uint32_t i = 0; i < conditions->surface_count && conditions->moving; i++)
        carry_off(body, stride, i);
    sp_body_dismount(body, stride);
    if (!changed && !conditions->moving)
        return;
    bool sank = false;
    for (uint32_t i = 0; i < state->pages.count; i++)
        if (state->pages.items[i] &&
            (changed || is_near_motion(body, stride, state->pages.items[i])))
            sank |= disturb_page(body, stride, (state->first_page + i) * SP_PAGE, changed);
    resolve_doubts(body, stride);
    if (sank)
        sp_paste_state_tidy(state);
}

static void bury_expired(sp_body *body, const sp_stride *stride) {
    const sp_paste_state *state = &body->state;
    for (uint32_t i = 0; i < state->pages.count; i++) {
        sp_page *const *page = &state->pages.items[i];
        if (!*page || (*page)->extremes.next_death > stride->last)
            continue;
        for (uint32_t place = 0; place < (*page)->count; place++) {
            const sp_grain *grain = &(*page)->grains[place];
            if (grain->status != SP_GONE && grain->dies <= stride->last)
                bury(body, stride, (state->first_page + i) * SP_PAGE + place);
        }
    }
}

static bool is_lost(const sp_mass *mass) {
    return fabsf(mass->position[1]) > DEEPEST ||
           MAX(fabsf(mass->position[0]), fabsf(mass->position[2])) > FURTHEST;
}

void sp_body_reap(sp_body *body, const sp_stride *stride) {
    sp_paste_state *state = &body->state;
    const bool adrift = (double)(state->step - state->touched) > LONGEST_ADRIFT;
    bool any = state->extremes.next_death <= stride->last;
    sp_each(mass, &state->awake) {
        if (mass->sunk || adrift || is_lost(mass)) {
            bury(body, stride, mass->number);
            any = true;
        }
    }
    if (!any)
        return;
    bury_expired(body, stride);
    resolve_doubts(body, stride);
    sp_body_drop_idle(body);
    sp_paste_state_tidy(state);
}
