// One fluid object's paste as a player simulates it: a state, and the grids that index the state.
#pragma once

#include "base/jobs.h"
#include "effects/paste/record.h"
#include "effects/paste/state.h"
#include "fluid/collider_schedule.h"

// A step lasts a power of two of ticks, and starts at a multiple of its own length.
#define SP_PASTE_TICK (1.0 / 15360)
enum { SP_LONGEST_PASTE_STEP = 32 };

// The count of links that a mass is assumed to have, until a step has counted the links.
enum { SP_UNCOUNTED_LINKS = 48 };

typedef struct sp_listed_place {
    float position[3];
} sp_listed_place;

// Verlet lists: the neighbours of each group of awake masses, found with some leeway so that the
// lists serve for several steps. Like the grids, they are only a cache.
typedef struct sp_neighbour_lists {
    SP_ARRAY(sp_grid_slots) of_tasks;
    SP_ARRAY(sp_listed_place) places; // of the awake masses, when the awake grid was filled
    float leeway;                     // how far a mass may move from there
    const sp_hash_grid *asleep;       // the sleepers and the link that the lists are for
    sp_paste_link link;
} sp_neighbour_lists;

// What all of a player's pastes share.
typedef struct sp_paste_scratch {
    sp_jobs *jobs;
    const sp_kernel *sampler;
    const sp_paste_kernel *kernel;
    sp_grid_slots *slots; // one for each thread
    sp_collider_schedule collider_schedule;
    sp_colliders colliders;
    sp_hash_grid awake;
    sp_neighbour_lists neighbours;
    sp_indices order, support_checks;
    sp_checkpoint_store *checkpoints; // pages count against its budget, as checkpoints share them
    uint64_t ticks, mass_steps;       // totals, for sp_paste_effort
} sp_paste_scratch;

typedef struct sp_paste_body {
    sp_paste_scratch *scratch;
    sp_particle_system system;
    sp_paste_state state;
    sp_hash_grid asleep; // the sleepers of `state`, numbered by birth
} sp_paste_body;

// The rheology, scaled for the smallest living particle, and the step length that keeps it stable.
typedef struct sp_paste_parameters {
    sp_rheology rheology;
    int64_t ticks; // in a step
} sp_paste_parameters;

// A whole step, or the first part of a step.
typedef struct sp_paste_step {
    double from, to;
    double last; // the last instant whose births and deaths belong to the step
    sp_paste_parameters parameters;
    sp_paste_link link;
    sp_paste_environment environment;
} sp_paste_step;

static inline double sp_tick_time(int64_t ticks) {
    return sp_instant((double)ticks * SP_PASTE_TICK);
}

static inline sp_grid_member sp_member_from(const sp_mass *mass) {
    return (sp_grid_member){.position = {mass->position[0], mass->position[1], mass->position[2]},
                            .radius = mass->radius};
}

static inline bool sp_has_set(const sp_paste_step *step, double born) {
    return step->from - born >= step->parameters.rheology.setting_time;
}

static inline float sp_squared_distance(const float a[3], const float b[3]) {
    const float x = a[0] - b[0];
    const float y = a[1] - b[1];
    const float z = a[2] - b[2];
    return x * x + y * y + z * z;
}

sp_paste_parameters sp_paste_parameters_at(const sp_paste_body *body, double time);

// The result points into the scratch, and lasts until the next call.
sp_paste_environment sp_paste_environment_of(const sp_paste_body *body, double from, double to);

// Takes ownership of `state`, and releases the body's previous state.
void sp_paste_set_state(sp_paste_body *body, sp_paste_state state);
void sp_paste_move_origin(sp_paste_body *body, sp_vec3 origin);

// Creates the grid of sleepers, or resizes its cells for particles of up to this size.
void sp_paste_fit_grid(sp_paste_body *body, const sp_paste_parameters *parameters, float largest);

// Adds a living particle to the state's awake masses, at rest at `position` since `time`.
sp_mass *sp_paste_add_mass(sp_paste_body *body, uint32_t number, const float position[3],
                           double time);

// A sleeping particle of a page, as a member of the grid.
sp_grid_member sp_sleeper(const sp_paste_state *state, const sp_page *page, uint32_t number);
