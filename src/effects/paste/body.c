#include "effects/paste/body.h"

// In metres. The presets are for this, and finer pastes are scale models of it.
#define USUAL_SIZE 0.025

#define MOST_SWING 0.42 // h·√K
#define MOST_DRAG 0.075 // h·Z
#define MOST_GRIP 0.6F  // h·Z, summed over a mass's links
#define ALONG 3         // a drag along a link is a third as much, taken over all directions

sp_law sp_law_at(const sp_body *body, double time) {
    const sp_flow *flow = &body->flow;
    const double fineness = fmax(USUAL_SIZE / body->state.extremes.smallest, 1);
    const double pace = sqrt(fineness);
    sp_law law = {*sp_recipe_at(sp_recipes_of(flow->scene, flow->record), time),
                  SP_LONGEST_PASTE_STEP};
    law.recipe.setting_time /= law.recipe.own_setting_time ? 1 : pace;
    law.recipe.stiffness *= law.recipe.own_stiffness ? 1 : fineness;
    law.recipe.viscosity *= law.recipe.own_viscosity ? 1 : pace;
    const double longest =
        fmin(MOST_SWING / sqrt(law.recipe.stiffness), MOST_DRAG / fmax(law.recipe.viscosity, 1));
    while (law.ticks > 1 && (double)law.ticks * SP_PASTE_TICK > longest)
        law.ticks /= 2;
    return law;
}

sp_surroundings sp_surroundings_of(const sp_body *body, double from, double to) {
    sp_workshop *shop = body->shop;
    sp_collider_schedule_short_step(&shop->collider_schedule, &body->flow, from, to);
    const sp_steps *span = shop->collider_schedule.spans.items;
    sp_surroundings around = {sp_conditions_of(&body->flow, &shop->collider_schedule, span,
                                               body->state.origin, 1, &shop->barriers),
                              .drag = (float)fmin(span->rules->drag, SP_MOST_FORCE)};
    sp_vec3_store_floats(around.gravity, span->rules->gravity);
    sp_vec3_store_floats(around.wind, span->rules->wind);
    sp_vec3_store_floats(around.up, sp_times(sp_unit(span->rules->gravity), -1));
    return around;
}

sp_member sp_sleeper(const sp_paste_state *state, const sp_page *page, uint32_t number) {
    const sp_grain *grain = &page->grains[number % SP_PAGE];
    sp_member sleeper = {.radius = grain->size / 2, .number = number};
    sp_shift(sleeper.position, grain->position, page->origin, state->origin);
    return sleeper;
}

static bool sleeps_in(const sp_page *page, uint32_t place) {
    return page && page->grains[place].status == SP_ASLEEP;
}

// Changes the grid from holding the sleepers of one version of a page to those of another.
static void exchange(sp_body *body, uint32_t number, const sp_page *old, const sp_page *new) {
    for (uint32_t i = 0; i < SP_PAGE && old != new; i++) {
        const bool was = sleeps_in(old, i);
        const bool is = sleeps_in(new, i);
        const sp_member before =
            was ? sp_sleeper(&body->state, old, number * SP_PAGE + i) : (sp_member){0};
        const sp_member after =
            is ? sp_sleeper(&body->state, new, number * SP_PAGE + i) : (sp_member){0};
        if (was && is && before.radius == after.radius && before.position[0] == after.position[0] &&
            before.position[1] == after.position[1] && before.position[2] == after.position[2])
            continue;
        if (was)
            sp_neighbours_remove(&body->asleep, before.position, before.number);
        if (is)
            sp_neighbours_add(&body->asleep, &after);
    }
}

static void regrid(sp_body *body, float cells_a_metre) {
    const sp_paste_state *state = &body->state;
    sp_neighbours_clear(&body->asleep, cells_a_metre);
    for (uint32_t i = 0; i < state->pages.count; i++)
        exchange(body, state->first_page + i, NULL, state->pages.items[i]);
}

void sp_body_adopt(sp_body *body, sp_paste_state state) {
    sp_paste_state old = body->state;
    body->state = state;
    if (!sp_vec3_equal(old.origin, state.origin))
        sp_neighbours_release(&body->asleep);
    for (uint32_t i = 0; body->asleep.cells && i < old.pages.count; i++)
        exchange(body, old.first_page + i, old.pages.items[i],
                 sp_page_numbered(&state, old.first_page + i));
    for (uint32_t i = 0; body->asleep.cells && i < state.pages.count; i++)
        if (state.first_page + i - old.first_page >= old.pages.count)
            exchange(body, state.first_page + i, NULL, state.pages.items[i]);
    sp_paste_state_release(&old);
}

void sp_body_move_origin(sp_body *body, sp_vec3 origin) {
    sp_paste_state *state = &body->state;
    sp_each(mass, &state->awake) {
        sp_shift(mass->position, mass->position, state->origin, origin);
        if (!mass->mount)
            sp_shift(mass->anchor, mass->anchor, state->origin, origin);
    }
    state->origin = origin;
    state->origin_step = state->step;
    sp_neighbours_release(&body->asleep);
}

// A cell is as wide as two links or four masses. One that is nearly so is left as it is.
void sp_body_fit_grid(sp_body *body, const sp_law *law, float largest) {
    const double diameters =
        2 * fmax(fmax(law->recipe.elastic_reach, law->recipe.viscous_reach), 2);
    const float cells_a_metre = (float)(1 / (diameters * largest));
    const float change = body->asleep.cells_a_metre / cells_a_metre;
    if (change > 1.25F || change < 0.8F)
        regrid(body, cells_a_metre);
}

enum { NOOKS = 4 * 4 * 4 };

// Which sixty-fourth of its cell a mass is in, numbered along a Hilbert curve.
static uint32_t nook_of(const sp_neighbours *grid, const sp_mass *mass) {
    static const uint8_t curve[NOOKS] = {
        0,  7,  8,  9,  1,  6,  15, 14, 30, 25, 16, 17, 29, 26, 19, 18, 3,  4,  11, 10, 2,  5,
        12, 13, 31, 24, 23, 22, 28, 27, 20, 21, 60, 59, 52, 53, 61, 58, 51, 50, 32, 39, 40, 41,
        35, 36, 43, 42, 63, 56, 55, 54, 62, 57, 48, 49, 33, 38, 47, 46, 34, 37, 44, 45};
    return curve[sp_place_along(grid, mass->position[0]) % 4 * 16 +
                 sp_place_along(grid, mass->position[1]) % 4 * 4 +
                 sp_place_along(grid, mass->position[2]) % 4];
}

// A counting sort, which leaves the masses' places in the state in the workshop's `order`.
static void order_by_nook(sp_workshop *shop, const sp_masses *masses) {
    const uint32_t count = masses->count;
    sp_reserve(&shop->order, 2 * (size_t)count + 1);
    uint32_t *nooks = shop->order.items + count;
    uint32_t starts[NOOKS + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        nooks[i] = nook_of(&shop->awake, &masses->items[i]);
        starts[nooks[i] + 1]++;
    }
    for (int nook = 1; nook < NOOKS; nook++)
        starts[nook] += starts[nook - 1];
    for (uint32_t i = 0; i < count; i++)
        shop->order.items[starts[nooks[i]]++] = i;
    shop->order.count = count;
}

// Filling the cells a nook at a time makes each bunch compact, so that it has few neighbours.
void sp_body_sort(sp_body *body, const sp_stride *stride) {
    sp_workshop *shop = body->shop;
    sp_neighbours_clear(&shop->awake, body->asleep.cells_a_metre);
    order_by_nook(shop, &body->state.awake);
    const float grip = (float)stride->law.recipe.viscosity * stride->around.conditions.duration;
    sp_each(place, &shop->order) {
        const sp_mass *mass = &body->state.awake.items[*place];
        const float most = MOST_GRIP / (float)MAX(mass->links, 1);
        sp_neighbours_add(&shop->awake,
                          &(sp_member){{mass->position[0], mass->position[1], mass->position[2]},
                                       mass->radius,
                                       {mass->velocity[0], mass->velocity[1], mass->velocity[2]},
                                       ALONG * MIN(grip, most),
                                       mass->lightness,
                                       *place});
    }
}
