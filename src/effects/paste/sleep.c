// Falling asleep, waking and dying. A sleeper rests on a surface or on a sleeper below it, and is
// looked at again whenever either may have gone.
#include "base/random.h"
#include "effects/paste/body.h"

#include <string.h>

#define LEASH 0.6F     // in radii: a mass that stays within this is still
#define TOUCHING 1.1F  // in spacings
#define BENEATH 0.25F  // the sine of the least angle by which a support is below
#define WEDGED 8       // in patiences: a mass that is still this long needs nothing beneath it
#define DEEPEST 2000.F // metres above or below where it began, at which a mass is lost

static void find_touching(const sp_body *body, const sp_stride *stride, const sp_member *own) {
    const float range = TOUCHING * stride->link.elastic_reach *
                        (own->radius + body->state.extremes.largest / 2);
    body->shop->kernel->find(&body->asleep, own->position, range, body->shop->spots);
}

static unsigned bearing(const sp_stride *stride, const sp_member *upper, const sp_member *lower) {
    const float distance = sqrtf(sp_squared_distance(upper->position, lower->position));
    if (distance > TOUCHING * stride->link.elastic_reach * (upper->radius + lower->radius))
        return 0;
    float rise = 0;
    for (int axis = 0; axis < 3; axis++)
        rise += (upper->position[axis] - lower->position[axis]) * stride->around.up[axis];
    return SP_TOUCHES | (rise > BENEATH * distance ? SP_RESTS : 0);
}

static unsigned feel_surroundings(const sp_body *body, const sp_stride *stride,
                                  const sp_member *own) {
    return body->shop->kernel->feel(&stride->around, own->position,
                                    own->radius * stride->link.elastic_reach);
}

static unsigned feel_all(const sp_body *body, const sp_stride *stride, const sp_member *own) {
    unsigned felt = feel_surroundings(body, stride, own);
    if (felt & (SP_RESTS | SP_STIRRED | SP_SUNK))
        return felt;
    find_touching(body, stride, own);
    sp_each(spot, body->shop->spots) {
        const sp_member other = sp_member_at(&body->asleep, *spot);
        felt |= bearing(stride, own, &other);
    }
    return felt;
}

// Takes a sleeper out of the grid, and casts doubt on those that it may have held.
static sp_member lift(sp_body *body, const sp_stride *stride, uint32_t number) {
    sp_page *page = sp_page_to_change(&body->state, number);
    const sp_member own = sp_sleeper(&body->state, page, number);
    sp_neighbours_remove(&body->asleep, own.position, number);
    page->asleep--;
    page->grains[number % SP_PAGE].status = SP_STIRRING;
    find_touching(body, stride, &own);
    sp_each(spot, body->shop->spots) {
        const sp_member other = sp_member_at(&body->asleep, *spot);
        if (bearing(stride, &other, &own))
            *sp_push(&body->shop->doubted) = other.number;
    }
    return own;
}

static void wake(sp_body *body, const sp_stride *stride, uint32_t number) {
    const sp_member own = lift(body, stride, number);
    const sp_grain *grain = &sp_page_of(&body->state, number)->grains[number % SP_PAGE];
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
        if (!(feel_all(body, stride, &own) & SP_RESTS))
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
    const sp_terrain *terrain = body->shop->forecast.spans.items->terrain;
    const float rules[] = {conditions->floor, stride->link.elastic_reach,
                           (float)stride->law.recipe.setting_time};
    uint64_t hash = hash_floats(terrain ? terrain->digest : 0, rules, G_N_ELEMENTS(rules));
    hash = hash_floats(hash, stride->around.up, 3);
    for (uint32_t i = 0; i < conditions->surface_count + conditions->sink_count; i++) {
        const sp_barrier *barrier = &conditions->surfaces[i];
        if (sp_barrier_moves(barrier))
            continue;
        const float form[] = {barrier->kind, barrier->outside, barrier->inner,
                              i < conditions->surface_count};
        hash = hash_floats(hash, form, G_N_ELEMENTS(form));
        for (int row = 0; row < 3; row++)
            hash = hash_floats(hash, barrier->end.rows[row], 4);
    }
    return hash;
}

static bool is_near_motion(const sp_body *body, const sp_stride *stride, const sp_page *page) {
    const sp_conditions *conditions = &stride->around.conditions;
    const float margin = 2 * stride->link.elastic_reach * body->state.extremes.largest;
    for (uint32_t i = 0; i < conditions->surface_count + conditions->sink_count; i++)
        if (sp_barrier_nears(conditions, &conditions->surfaces[i], page, body->state.origin,
                             margin) &&
            sp_barrier_moves(&conditions->surfaces[i]))
            return true;
    return false;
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
        const unsigned felt = feel_surroundings(body, stride, &own);
        const bool fresh = stride->from - grain->born < stride->law.recipe.setting_time;
        sank |= felt & SP_SUNK;
        if (felt & SP_SUNK)
            bury(body, stride, number);
        else if (felt & SP_STIRRED || (changed && fresh))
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
    if (!changed && !stride->around.conditions.moving)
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

// Drops from the awake those that have gone or fallen asleep.
static void keep_stirring(sp_paste_state *state) {
    uint32_t kept = 0;
    sp_each(mass, &state->awake) {
        if (sp_page_of(state, mass->number)->grains[mass->number % SP_PAGE].status == SP_STIRRING)
            state->awake.items[kept++] = *mass;
    }
    state->awake.count = kept;
}

void sp_body_reap(sp_body *body, const sp_stride *stride) {
    sp_paste_state *state = &body->state;
    bool any = state->extremes.next_death <= stride->last;
    sp_each(mass, &state->awake) {
        if (mass->sunk || fabsf(mass->position[1]) > DEEPEST) {
            bury(body, stride, mass->number);
            any = true;
        }
    }
    if (!any)
        return;
    bury_expired(body, stride);
    resolve_doubts(body, stride);
    keep_stirring(state);
    sp_paste_state_tidy(state);
}

static bool is_ready(const sp_body *body, const sp_stride *stride, sp_mass *mass) {
    const float leash = LEASH * mass->radius;
    if (sp_squared_distance(mass->position, mass->anchor) > leash * leash) {
        memcpy(mass->anchor, mass->position, sizeof mass->anchor);
        mass->anchored = stride->to;
    }
    const double still = (stride->to - mass->anchored) / stride->law.patience;
    if (still < 1 && stride->to - mass->born < stride->law.recipe.setting_time)
        return false;
    const sp_member own = {{mass->position[0], mass->position[1], mass->position[2]},
                           .radius = mass->radius};
    const unsigned felt = feel_all(body, stride, &own);
    const bool afloat = sp_squared_distance(stride->around.up, (float[3]){0}) == 0;
    return !(felt & SP_STIRRED) &&
           (felt & SP_RESTS || (still >= WEDGED && (felt & SP_TOUCHES || afloat)));
}

static void put_to_sleep(sp_body *body, const sp_mass *mass) {
    sp_page *page = sp_page_to_change(&body->state, mass->number);
    sp_grain *grain = &page->grains[mass->number % SP_PAGE];
    sp_shift(grain->position, mass->position, body->state.origin, page->origin);
    grain->status = SP_ASLEEP;
    page->asleep++;
    for (int axis = 0; axis < 3; axis++) {
        page->low[axis] = MIN(page->low[axis], grain->position[axis]);
        page->high[axis] = MAX(page->high[axis], grain->position[axis]);
    }
    const sp_member sleeper = sp_sleeper(&body->state, page, mass->number);
    sp_neighbours_add(&body->asleep, &sleeper);
}

// All are judged before any sleeps, so their order does not matter.
void sp_body_settle(sp_body *body, const sp_stride *stride) {
    sp_paste_state *state = &body->state;
    sp_numbers *ready = &body->shop->order;
    ready->count = 0;
    for (uint32_t i = 0; i < state->awake.count; i++)
        if (is_ready(body, stride, &state->awake.items[i]))
            *sp_push(ready) = i;
    sp_each(place, ready) {
        put_to_sleep(body, &state->awake.items[*place]);
    }
    if (ready->count > 0)
        keep_stirring(state);
}
