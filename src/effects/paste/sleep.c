#include "effects/paste/sleep.h"

#include "base/random.h"
#include "effects/paste/contacts.h"

#define STILL_RADIUS 0.6F // in radii: a mass that stays this near its anchor is still
#define STILL_SHARE 0.125 // of the setting time: how long a supported mass must be still
#define WEDGED_SHARE 0.5  // of the setting time: after this, any contact will do

// Sudden changes of velocity that shake a rider off, in metres a second.
#define HARDEST_DROP 1.F
#define HARDEST_JOLT 20.F

enum { NO_SURFACE = INT32_MAX };

// A mass is lost DEEPEST metres above or below the origin, or FURTHEST metres beside it. All awake
// masses are lost once no mass has had a support or been born for LONGEST_ADRIFT ticks.
#define DEEPEST 2e3F
#define FURTHEST 1e5F
#define LONGEST_ADRIFT (60 / SP_PASTE_TICK)

// The mass stays in the state's `awake` until compact_awake.
static void put_to_sleep(sp_paste_body *body, const sp_mass *mass) {
    sp_page *page = sp_page_for_writing(&body->state, mass->number);
    sp_paste_grain *grain = &page->grains[mass->number % SP_PAGE];
    sp_shift(grain->position, mass->position, body->state.origin, page->origin);
    grain->status = SP_PASTE_ASLEEP;
    page->asleep++;
    for (int axis = 0; axis < 3; axis++) {
        page->low[axis] = MIN(page->low[axis], grain->position[axis]);
        page->high[axis] = MAX(page->high[axis], grain->position[axis]);
    }
    const sp_grid_member sleeper = sp_sleeper(&body->state, page, mass->number);
    sp_hash_grid_add(&body->asleep, &sleeper);
}

static void compact_awake(sp_paste_body *body) {
    sp_paste_state *state = &body->state;
    uint32_t kept = 0;
    sp_each(mass, &state->awake) {
        if (sp_grain_of(state, mass->number)->status == SP_PASTE_AWAKE)
            state->awake.items[kept++] = *mass;
    }
    state->awake.count = kept;
}

static const sp_posed_obstacle *posed(const sp_paste_body *body, uint32_t surface) {
    return &body->scratch->collider_schedule.obstacles.items[surface];
}

static uint32_t mount_of(const sp_paste_body *body, uint32_t surface) {
    return (uint32_t)(posed(body, surface)->obstacle - body->system.record->bounces.items) + 1;
}

static uint32_t surface_of(const sp_paste_body *body, const sp_paste_step *step, uint32_t mount) {
    for (uint32_t i = 0; i < step->environment.conditions.surface_count; i++)
        if (mount_of(body, i) == mount)
            return i;
    return NO_SURFACE;
}

static void mount_on(const sp_paste_body *body, sp_mass *mass, uint32_t surface, bool from_start) {
    const sp_transform *transform =
        from_start ? &posed(body, surface)->start : &posed(body, surface)->end;
    const sp_vec3 place = {mass->position[0], mass->position[1], mass->position[2]};
    const sp_vec3 away = sp_add(sp_subtract(body->state.origin, transform->origin), place);
    sp_vec3_store_floats(mass->anchor, sp_apply_inverse(&transform->inverse, away));
    mass->mount = mount_of(body, surface);
    mass->links = SP_UNCOUNTED_LINKS;
}

// The rider at the end of the step.
static sp_grid_member carried(const sp_paste_body *body, const sp_paste_step *step,
                              const sp_mass *mass, uint32_t surface) {
    const sp_transform *end = &posed(body, surface)->end;
    const sp_vec3 unit = {mass->anchor[0], mass->anchor[1], mass->anchor[2]};
    sp_grid_member rider = {.radius = mass->radius};
    sp_vec3_store_floats(rider.position, sp_add(sp_subtract(end->origin, body->state.origin),
                                                sp_apply(&end->axes, unit)));
    for (int axis = 0; axis < 3; axis++) {
        const float *row = step->environment.conditions.surfaces[surface].motion.rows[axis];
        rider.velocity[axis] =
            row[0] * mass->anchor[0] + row[1] * mass->anchor[1] + row[2] * mass->anchor[2] + row[3];
    }
    return rider;
}

static bool meets_another(const sp_paste_body *body, const sp_paste_step *step,
                          const sp_grid_member *rider, uint32_t surface) {
    const sp_id carrier = posed(body, surface)->obstacle->carrier;
    for (uint32_t i = 0; i < step->environment.conditions.surface_count; i++)
        if (posed(body, i)->obstacle->carrier != carrier &&
            (sp_surface_contact(body, step, i, rider) != 0))
            return true;
    return false;
}

static bool can_ride(const sp_paste_body *body, const sp_paste_step *step, const sp_mass *mass,
                     uint32_t surface) {
    const sp_grid_member rider = carried(body, step, mass, surface);
    const float *normal = step->environment.conditions.surfaces[surface].end.rows[2];
    float level = 0;
    float drop = 0;
    for (int axis = 0; axis < 3; axis++) {
        level += normal[axis] * step->environment.up[axis];
        drop += (mass->velocity[axis] - rider.velocity[axis]) * step->environment.up[axis];
    }
    return fabsf(level) > SP_STEEPEST_REST && drop < HARDEST_DROP &&
           sp_squared_distance(mass->velocity, rider.velocity) < HARDEST_JOLT * HARDEST_JOLT &&
           !meets_another(body, step, &rider, surface);
}

static void release_rider(sp_mass *mass, double time) {
    mass->mount = 0;
    mass->anchored = time;
    memcpy(mass->anchor, mass->position, sizeof mass->anchor);
}

// Mounts a mass at the step's end if the mass rests on a moving surface, or on a rider.
static void try_mounting(const sp_paste_body *body, const sp_paste_step *step, sp_mass *mass) {
    const sp_grid_member own = sp_member_from(mass);
    uint32_t surface = NO_SURFACE;
    for (uint32_t i = 0; i < step->environment.conditions.surface_count; i++)
        if (sp_surface_contact(body, step, i, &own) & SP_CONTACT_CARRIED)
            surface = MIN(surface, i);
    sp_find_touching(body, step, &body->scratch->awake, &own);
    sp_each(slot, body->scratch->slots) {
        const sp_grid_member rider = sp_member_at(&body->scratch->awake, *slot);
        if (sp_mass_contact(step, &own, &rider) & SP_CONTACT_RESTING)
            surface = MIN(surface, surface_of(body, step, rider.number));
    }
    if (surface == NO_SURFACE || meets_another(body, step, &own, surface))
        return;
    mount_on(body, mass, surface, false);
    memcpy(mass->velocity, carried(body, step, mass, surface).velocity, sizeof mass->velocity);
}

// A rider that cannot ride through the step sleeps if its surface has stopped, or else comes loose.
static void dismount_riders(sp_paste_body *body, const sp_paste_step *step) {
    bool any_slept = false;
    sp_each(mass, &body->state.awake) {
        if (!mass->mount)
            continue;
        const uint32_t surface = surface_of(body, step, mass->mount);
        if (surface != NO_SURFACE &&
            !sp_collider_moves(&step->environment.conditions.surfaces[surface])) {
            put_to_sleep(body, mass);
            any_slept = true;
        } else if (surface == NO_SURFACE || !can_ride(body, step, mass, surface)) {
            release_rider(mass, step->from);
        }
    }
    if (any_slept)
        compact_awake(body);
}

void sp_paste_move_riders(sp_paste_body *body, const sp_paste_step *step) {
    sp_each(mass, &body->state.awake) {
        if (!mass->mount)
            continue;
        const sp_grid_member rider = carried(body, step, mass, surface_of(body, step, mass->mount));
        body->state.last_active = body->state.step;
        mass->sunk =
            body->scratch->kernel->sinks(&step->environment, mass->position, rider.position);
        memcpy(mass->position, rider.position, sizeof mass->position);
        memcpy(mass->velocity, rider.velocity, sizeof mass->velocity);
    }
}

// How long a mass has been still. A mass that has moved gets a new anchor.
static double time_still(const sp_paste_step *step, sp_mass *mass) {
    const float still_radius = STILL_RADIUS * mass->radius;
    if (sp_squared_distance(mass->position, mass->anchor) > still_radius * still_radius) {
        memcpy(mass->anchor, mass->position, sizeof mass->anchor);
        mass->anchored = step->to;
    }
    return step->to - mass->anchored;
}

static bool is_ready(sp_paste_body *body, const sp_paste_step *step, sp_mass *mass) {
    const double setting_time = step->parameters.rheology.setting_time;
    const double still = time_still(step, mass);
    if (still < STILL_SHARE * setting_time && !sp_has_set(step, mass->born))
        return false;
    const sp_grid_member own = sp_member_from(mass);
    unsigned contact = sp_surfaces_contact(body, step, &own);
    if (!(contact & (SP_CONTACT_NEAR_MOTION | SP_CONTACT_RESTING)))
        contact |= sp_sleepers_contact(body, step, &own);
    if (contact & (SP_CONTACT_RESTING | SP_CONTACT_NEAR_MOTION))
        body->state.last_active = body->state.step;
    if (contact & SP_CONTACT_NEAR_MOTION)
        return false;
    const bool weightless = sp_squared_distance(step->environment.up, (float[3]){0}) == 0;
    return contact & SP_CONTACT_RESTING ||
           (still >= WEDGED_SHARE * setting_time && (contact & SP_CONTACT_TOUCHING || weightless));
}

// Mounts the masses that have set. The awake grid is reused for the riders, numbered by mount.
static void mount_set(sp_paste_body *body, const sp_paste_step *step) {
    sp_masses *masses = &body->state.awake;
    sp_hash_grid *riders = &body->scratch->awake;
    bool any_loose = false;
    sp_each(mass, masses) {
        any_loose |= !mass->mount && sp_has_set(step, mass->born);
    }
    if (!any_loose)
        return;
    sp_hash_grid_clear(riders, body->asleep.cells_per_metre);
    sp_each(mass, masses) {
        sp_grid_member rider = sp_member_from(mass);
        rider.number = mass->mount;
        if (mass->mount)
            sp_hash_grid_add(riders, &rider);
    }
    sp_each(mass, masses) {
        if (!mass->mount && sp_has_set(step, mass->born))
            try_mounting(body, step, mass);
    }
}

// All masses are tested before any sleeps, so their order does not matter.
void sp_paste_update_sleep(sp_paste_body *body, const sp_paste_step *step) {
    const sp_masses *masses = &body->state.awake;
    sp_indices *ready = &body->scratch->order;
    ready->count = 0;
    for (uint32_t i = 0; i < masses->count; i++)
        if (!masses->items[i].mount && is_ready(body, step, &masses->items[i]))
            *sp_push(ready) = i;
    sp_each(place, ready) {
        put_to_sleep(body, &masses->items[*place]);
    }
    if (ready->count > 0)
        compact_awake(body);
    if (step->environment.conditions.moving)
        mount_set(body, step);
}

// Takes a sleeper out of the grid, and queues a support check for each sleeper in contact.
static sp_grid_member remove_sleeper(sp_paste_body *body, const sp_paste_step *step,
                                     uint32_t number) {
    sp_page *page = sp_page_for_writing(&body->state, number);
    const sp_grid_member own = sp_sleeper(&body->state, page, number);
    sp_hash_grid_remove(&body->asleep, own.position, number);
    page->asleep--;
    page->grains[number % SP_PAGE].status = SP_PASTE_AWAKE;
    sp_find_touching(body, step, &body->asleep, &own);
    sp_each(slot, body->scratch->slots) {
        const sp_grid_member other = sp_member_at(&body->asleep, *slot);
        if (sp_mass_contact(step, &other, &own))
            *sp_push(&body->scratch->support_checks) = other.number;
    }
    return own;
}

static void wake(sp_paste_body *body, const sp_paste_step *step, uint32_t number) {
    const sp_grid_member own = remove_sleeper(body, step, number);
    sp_paste_add_mass(body, number, own.position, step->from);
}

static void kill_particle(sp_paste_body *body, const sp_paste_step *step, uint32_t number) {
    if (sp_grain_of(&body->state, number)->status == SP_PASTE_ASLEEP)
        remove_sleeper(body, step, number);
    sp_page *page = sp_page_for_writing(&body->state, number);
    page->grains[number % SP_PAGE].status = SP_PASTE_DEAD;
    page->alive--;
    page->extremes.largest = 0;
}

// The order of the checks does not matter: waking a sleeper never gives another a support.
static void wake_unsupported(sp_paste_body *body, const sp_paste_step *step) {
    sp_indices *support_checks = &body->scratch->support_checks;
    while (support_checks->count > 0) {
        const uint32_t number = support_checks->items[--support_checks->count];
        const sp_page *page = sp_page_of(&body->state, number);
        if (page->grains[number % SP_PAGE].status != SP_PASTE_ASLEEP)
            continue;
        const sp_grid_member own = sp_sleeper(&body->state, page, number);
        if (!(sp_surfaces_contact(body, step, &own) & SP_CONTACT_RESTING) &&
            !(sp_sleepers_contact(body, step, &own) & SP_CONTACT_RESTING))
            wake(body, step, number);
    }
}

// A hash of the physics and the still colliders, which decide where a mass may sleep.
static uint64_t hash_static_scene(const sp_paste_body *body, const sp_paste_step *step) {
    const sp_conditions *conditions = &step->environment.conditions;
    const sp_terrain *terrain = body->scratch->collider_schedule.spans.items->terrain;
    const sp_rheology_track *track = sp_rheology_track_of(body->system.scene, body->system.record);
    const float physics[] = {conditions->floor,
                             (float)(sp_rheology_at(track, step->from) - track->items)};
    uint64_t hash = sp_hash_bytes(terrain ? terrain->digest : 0, physics, sizeof physics);
    hash = sp_hash_bytes(hash, step->environment.up, sizeof step->environment.up);
    for (uint32_t i = 0; i < conditions->surface_count + conditions->sink_count; i++) {
        const sp_collider *collider = &conditions->surfaces[i];
        if (sp_collider_moves(collider))
            continue;
        const float shape[] = {collider->kind, collider->outside, collider->inner,
                               i < conditions->surface_count};
        hash = sp_hash_bytes(hash, shape, sizeof shape);
        hash = sp_hash_bytes(hash, &collider->end, sizeof collider->end);
    }
    return hash;
}

static bool moves_near(const sp_paste_body *body, const sp_paste_step *step, uint32_t collider,
                       const sp_page *page) {
    const sp_conditions *conditions = &step->environment.conditions;
    const float margin = 2 * step->link.elastic_reach * body->state.extremes.largest;
    return sp_collider_nears_page(conditions, &conditions->surfaces[collider], page,
                                  body->state.origin, margin) &&
           sp_collider_moves(&conditions->surfaces[collider]);
}

static bool is_near_motion(const sp_paste_body *body, const sp_paste_step *step,
                           const sp_page *page) {
    const sp_conditions *conditions = &step->environment.conditions;
    for (uint32_t i = 0; i < conditions->surface_count + conditions->sink_count; i++)
        if (moves_near(body, step, i, page))
            return true;
    return false;
}

// Set paste whose only support is a moving surface rides that surface in one piece.
static void mount_sleepers(sp_paste_body *body, const sp_paste_step *step, uint32_t surface) {
    sp_paste_state *state = &body->state;
    const uint32_t first_woken = state->awake.count;
    for (uint32_t i = 0; i < state->pages.count; i++) {
        sp_page *const *page = &state->pages.items[i];
        if (!moves_near(body, step, surface, *page))
            continue;
        for (uint32_t place = 0; place < (*page)->count; place++) {
            const sp_grid_member own =
                sp_sleeper(state, *page, (state->first_page + i) * SP_PAGE + place);
            if ((*page)->grains[place].status == SP_PASTE_ASLEEP &&
                sp_surface_contact(body, step, surface, &own) & SP_CONTACT_CARRIED)
                wake(body, step, own.number);
        }
    }
    wake_unsupported(body, step);
    for (uint32_t i = first_woken; i < state->awake.count; i++)
        if (sp_has_set(step, state->awake.items[i].born))
            mount_on(body, &state->awake.items[i], surface, true);
}

// If the static scene has `changed`, every sleeper's support is checked, and sleepers that have not
// set wake regardless. Returns whether any sleeper sank.
static bool disturb_page(sp_paste_body *body, const sp_paste_step *step, uint32_t first,
                         bool changed) {
    bool sank = false;
    for (uint32_t number = first; number < first + SP_PAGE; number++) {
        const sp_page *page = sp_page_of(&body->state, first);
        const sp_paste_grain *grain = &page->grains[number % SP_PAGE];
        if (grain->status != SP_PASTE_ASLEEP)
            continue;
        const sp_grid_member own = sp_sleeper(&body->state, page, number);
        const unsigned contact = sp_surfaces_contact(body, step, &own);
        const bool sinks =
            body->scratch->kernel->sinks(&step->environment, own.position, own.position);
        sank |= sinks;
        if (sinks)
            kill_particle(body, step, number);
        else if (contact & SP_CONTACT_NEAR_MOTION || (changed && !sp_has_set(step, grain->born)))
            wake(body, step, number);
        else if (changed && !(contact & SP_CONTACT_RESTING))
            *sp_push(&body->scratch->support_checks) = number;
    }
    return sank;
}

void sp_paste_wake_disturbed(sp_paste_body *body, const sp_paste_step *step) {
    sp_paste_state *state = &body->state;
    const uint64_t static_hash = hash_static_scene(body, step);
    const bool changed = static_hash != state->static_hash;
    state->static_hash = static_hash;
    const sp_conditions *conditions = &step->environment.conditions;
    for (uint32_t i = 0; i < conditions->surface_count && conditions->moving; i++)
        mount_sleepers(body, step, i);
    dismount_riders(body, step);
    if (!changed && !conditions->moving)
        return;
    bool sank = false;
    for (uint32_t i = 0; i < state->pages.count; i++)
        if (state->pages.items[i] && (changed || is_near_motion(body, step, state->pages.items[i])))
            sank |= disturb_page(body, step, (state->first_page + i) * SP_PAGE, changed);
    wake_unsupported(body, step);
    if (sank)
        sp_paste_state_compact(state);
}

static void kill_expired(sp_paste_body *body, const sp_paste_step *step) {
    const sp_paste_state *state = &body->state;
    for (uint32_t i = 0; i < state->pages.count; i++) {
        sp_page *const *page = &state->pages.items[i];
        if (!*page || (*page)->extremes.next_death > step->last)
            continue;
        for (uint32_t place = 0; place < (*page)->count; place++) {
            const sp_paste_grain *grain = &(*page)->grains[place];
            if (grain->status != SP_PASTE_DEAD && grain->dies <= step->last)
                kill_particle(body, step, (state->first_page + i) * SP_PAGE + place);
        }
    }
}

static bool is_lost(const sp_mass *mass) {
    return fabsf(mass->position[1]) > DEEPEST ||
           MAX(fabsf(mass->position[0]), fabsf(mass->position[2])) > FURTHEST;
}

void sp_paste_remove_dead(sp_paste_body *body, const sp_paste_step *step) {
    sp_paste_state *state = &body->state;
    const bool adrift = (double)(state->step - state->last_active) > LONGEST_ADRIFT;
    bool any = state->extremes.next_death <= step->last;
    sp_each(mass, &state->awake) {
        if (mass->sunk || adrift || is_lost(mass)) {
            kill_particle(body, step, mass->number);
            any = true;
        }
    }
    if (!any)
        return;
    kill_expired(body, step);
    wake_unsupported(body, step);
    compact_awake(body);
    sp_paste_state_compact(state);
}
