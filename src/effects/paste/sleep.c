// Falling asleep.
#include "effects/paste/body.h"

#include <string.h>

#define LEASH 0.6F     // in radii: a mass that stays within this is still
#define PATIENCE 0.125 // the share of its setting time that it must be still for
#define WEDGED 0.5     // and that after which it needs nothing beneath it

void sp_body_lull(sp_body *body, const sp_mass *mass) {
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

void sp_body_drop_idle(sp_body *body) {
    sp_paste_state *state = &body->state;
    uint32_t kept = 0;
    sp_each(mass, &state->awake) {
        if (sp_page_of(state, mass->number)->grains[mass->number % SP_PAGE].status == SP_STIRRING)
            state->awake.items[kept++] = *mass;
    }
    state->awake.count = kept;
}

// For how long it has been still.
static double watch(const sp_stride *stride, sp_mass *mass) {
    const float leash = LEASH * mass->radius;
    if (sp_squared_distance(mass->position, mass->anchor) > leash * leash) {
        memcpy(mass->anchor, mass->position, sizeof mass->anchor);
        mass->anchored = stride->to;
    }
    return stride->to - mass->anchored;
}

static bool is_ready(sp_body *body, const sp_stride *stride, sp_mass *mass) {
    const double setting_time = stride->law.recipe.setting_time;
    const double still = watch(stride, mass);
    if (still < PATIENCE * setting_time && !sp_has_set(stride, mass->born))
        return false;
    const sp_member own = sp_member_from(mass);
    unsigned felt = sp_feel_surfaces(body, stride, &own);
    if (!(felt & (SP_STIRRED | SP_RESTS)))
        felt |= sp_feel_sleepers(body, stride, &own);
    if (felt & (SP_RESTS | SP_STIRRED))
        body->state.touched = body->state.step;
    if (felt & SP_STIRRED)
        return false;
    const bool afloat = sp_squared_distance(stride->around.up, (float[3]){0}) == 0;
    return felt & SP_RESTS || (still >= WEDGED * setting_time && (felt & SP_TOUCHES || afloat));
}

// The grid of the awake is done with for this step, and now holds the riders, by their mounts.
static void mount_set(sp_body *body, const sp_stride *stride) {
    sp_masses *masses = &body->state.awake;
    sp_neighbours *riders = &body->shop->awake;
    bool any_loose = false;
    sp_each(mass, masses) {
        any_loose |= !mass->mount && sp_has_set(stride, mass->born);
    }
    if (!any_loose)
        return;
    sp_neighbours_clear(riders, body->asleep.cells_a_metre);
    sp_each(mass, masses) {
        sp_member rider = sp_member_from(mass);
        rider.number = mass->mount;
        if (mass->mount)
            sp_neighbours_add(riders, &rider);
    }
    sp_each(mass, masses) {
        if (!mass->mount && sp_has_set(stride, mass->born))
            sp_try_mounting(body, stride, mass);
    }
}

// All are judged before any sleeps, so their order does not matter.
void sp_body_settle(sp_body *body, const sp_stride *stride) {
    const sp_masses *masses = &body->state.awake;
    sp_numbers *ready = &body->shop->order;
    ready->count = 0;
    for (uint32_t i = 0; i < masses->count; i++)
        if (!masses->items[i].mount && is_ready(body, stride, &masses->items[i]))
            *sp_push(ready) = i;
    sp_each(place, ready) {
        sp_body_lull(body, &masses->items[*place]);
    }
    if (ready->count > 0)
        sp_body_drop_idle(body);
    if (stride->around.conditions.moving)
        mount_set(body, stride);
}
