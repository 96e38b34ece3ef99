#include "effects/paste/body.h"

#define MOST_FORCE 1e18 // caps a drag and a 1/m, so that their product fits a float

// The particle size that the presets are for, in metres. Finer pastes are scale models.
#define USUAL_SIZE 0.025

#define MAX_SPRING_STEP 0.42   // h·√K
#define MAX_VISCOUS_STEP 0.075 // h·Z

sp_paste_parameters sp_paste_parameters_at(const sp_paste_body *body, double time) {
    const sp_particle_system *system = &body->system;
    const double length_scale = fmax(USUAL_SIZE / body->state.extremes.smallest, 1);
    const double time_scale = sqrt(length_scale);
    sp_paste_parameters parameters = {
        *sp_rheology_at(sp_rheology_track_of(system->scene, system->record), time),
        SP_LONGEST_PASTE_STEP};
    parameters.rheology.setting_time /= parameters.rheology.own_setting_time ? 1 : time_scale;
    parameters.rheology.stiffness *= parameters.rheology.own_stiffness ? 1 : length_scale;
    parameters.rheology.viscosity *= parameters.rheology.own_viscosity ? 1 : time_scale;
    const double longest = fmin(MAX_SPRING_STEP / sqrt(parameters.rheology.stiffness),
                                MAX_VISCOUS_STEP / fmax(parameters.rheology.viscosity, 1));
    while (parameters.ticks > 1 && (double)parameters.ticks * SP_PASTE_TICK > longest)
        parameters.ticks /= 2;
    return parameters;
}

sp_paste_environment sp_paste_environment_of(const sp_paste_body *body, double from, double to) {
    sp_paste_scratch *scratch = body->scratch;
    sp_collider_schedule_short_step(&scratch->collider_schedule, &body->system, from, to);
    const sp_step_span *span = scratch->collider_schedule.spans.items;
    sp_paste_environment environment = {sp_conditions_of(&body->system, &scratch->collider_schedule,
                                                         span, body->state.origin, 1, NULL,
                                                         &scratch->colliders),
                                        .drag = (float)fmin(span->physics->drag, MOST_FORCE)};
    sp_vec3_store_floats(environment.gravity, span->physics->gravity);
    sp_vec3_store_floats(environment.wind, span->physics->wind);
    sp_vec3_store_floats(environment.up, sp_times(sp_normalize(span->physics->gravity), -1));
    return environment;
}

sp_mass *sp_paste_add_mass(sp_paste_body *body, uint32_t number, const float position[3],
                           double time) {
    const sp_paste_grain *grain = sp_grain_of(&body->state, number);
    const sp_birth *birth = &body->system.record->births.items[grain->birth];
    sp_mass *mass = sp_push(&body->state.awake);
    *mass = (sp_mass){.position = {position[0], position[1], position[2]},
                      .radius = grain->size / 2,
                      .inverse_mass = (float)fmin(1 / birth->mass, MOST_FORCE),
                      .number = number,
                      .links = SP_UNCOUNTED_LINKS,
                      .anchor = {position[0], position[1], position[2]},
                      .anchored = time,
                      .born = grain->born};
    body->state.last_active = body->state.step;
    return mass;
}

sp_grid_member sp_sleeper(const sp_paste_state *state, const sp_page *page, uint32_t number) {
    const sp_paste_grain *grain = &page->grains[number % SP_PAGE];
    sp_grid_member sleeper = {.radius = grain->size / 2, .number = number};
    sp_shift(sleeper.position, grain->position, page->origin, state->origin);
    return sleeper;
}

static bool sleeps_in(const sp_page *page, uint32_t place) {
    return page && page->grains[place].status == SP_PASTE_ASLEEP;
}

// Replaces the sleepers of a page's old version in the grid with the sleepers of the new version.
static void update_grid_page(sp_paste_body *body, uint32_t number, const sp_page *old,
                             const sp_page *new) {
    for (uint32_t i = 0; i < SP_PAGE && old != new; i++) {
        const bool was = sleeps_in(old, i);
        const bool is = sleeps_in(new, i);
        const sp_grid_member before =
            was ? sp_sleeper(&body->state, old, number * SP_PAGE + i) : (sp_grid_member){0};
        const sp_grid_member after =
            is ? sp_sleeper(&body->state, new, number * SP_PAGE + i) : (sp_grid_member){0};
        if (was && is && before.radius == after.radius && before.position[0] == after.position[0] &&
            before.position[1] == after.position[1] && before.position[2] == after.position[2])
            continue;
        if (was)
            sp_hash_grid_remove(&body->asleep, before.position, before.number);
        if (is)
            sp_hash_grid_add(&body->asleep, &after);
    }
}

static void rebuild_grid(sp_paste_body *body, float cells_per_metre) {
    const sp_paste_state *state = &body->state;
    sp_hash_grid_clear(&body->asleep, cells_per_metre);
    for (uint32_t i = 0; i < state->pages.count; i++)
        update_grid_page(body, state->first_page + i, NULL, state->pages.items[i]);
}

void sp_paste_set_state(sp_paste_body *body, sp_paste_state state) {
    sp_paste_state old = body->state;
    body->state = state;
    if (!sp_vec3_equal(old.origin, state.origin))
        sp_hash_grid_release(&body->asleep);
    for (uint32_t i = 0; body->asleep.cells && i < old.pages.count; i++)
        update_grid_page(body, old.first_page + i, old.pages.items[i],
                         sp_page_numbered(&state, old.first_page + i));
    for (uint32_t i = 0; body->asleep.cells && i < state.pages.count; i++)
        if (state.first_page + i - old.first_page >= old.pages.count)
            update_grid_page(body, state.first_page + i, NULL, state.pages.items[i]);
    sp_paste_state_release(&old);
}

void sp_paste_move_origin(sp_paste_body *body, sp_vec3 origin) {
    sp_paste_state *state = &body->state;
    sp_each(mass, &state->awake) {
        sp_shift(mass->position, mass->position, state->origin, origin);
        if (!mass->mount)
            sp_shift(mass->anchor, mass->anchor, state->origin, origin);
    }
    state->origin = origin;
    state->origin_step = state->step;
    sp_hash_grid_release(&body->asleep);
}

// A cell is as wide as two links or four masses. A grid that is near that width is not rebuilt.
void sp_paste_fit_grid(sp_paste_body *body, const sp_paste_parameters *parameters, float largest) {
    const double diameters =
        2 * fmax(fmax(parameters->rheology.elastic_reach, parameters->rheology.viscous_reach), 2);
    const float cells_per_metre = (float)(1 / (diameters * largest));
    const float change = body->asleep.cells_per_metre / cells_per_metre;
    if (change > 1.25F || change < 0.8F)
        rebuild_grid(body, cells_per_metre);
}
