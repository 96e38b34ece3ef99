// One fluid object's paste as a player simulates it: a state, and the grids that go with it.
#pragma once

#include "base/jobs.h"
#include "effects/paste/recipe.h"
#include "effects/paste/state.h"
#include "fluid/collider_schedule.h"

// A step is a power of two of these seconds, and starts at a multiple of its length.
#define SP_PASTE_TICK (1.0 / 15360)
enum { SP_LONGEST_PASTE_STEP = 32 };

#define SP_MOST_FORCE 1e18 // a drag or a 1/m; it keeps their product within a float

// The links that a mass is taken to have until they have been counted.
enum { SP_UNCOUNTED_LINKS = 48 };

// What all of a player's pastes share.
typedef struct sp_workshop {
    sp_jobs *jobs;
    const sp_kernel *sampler;
    const sp_paste_kernel *kernel;
    sp_spots *spots; // one for each thread
    sp_collider_schedule collider_schedule;
    sp_barriers barriers;
    sp_neighbours awake;
    sp_numbers order, doubted;
    size_t page_bytes;
    uint64_t ticks, mass_steps; // of effort
} sp_workshop;

typedef struct sp_body {
    sp_workshop *shop;
    sp_flow flow;
    sp_paste_state state;
    sp_neighbours asleep; // those of `state`, numbered by birth
} sp_body;

// The recipe as it applies to the particles that there are.
typedef struct sp_law {
    sp_recipe recipe;
    int64_t ticks; // in a step
} sp_law;

// A step, or the first part of one.
typedef struct sp_stride {
    double from, to;
    double last; // the last instant whose births and deaths it takes in
    sp_law law;
    sp_link link;
    sp_surroundings around;
} sp_stride;

static inline double sp_tick_time(int64_t ticks) {
    return sp_instant((double)ticks * SP_PASTE_TICK);
}

static inline float sp_lightness_of(const sp_birth *birth) {
    return (float)fmin(1 / birth->mass, SP_MOST_FORCE);
}

static inline sp_member sp_member_from(const sp_mass *mass) {
    return (sp_member){.position = {mass->position[0], mass->position[1], mass->position[2]},
                       .radius = mass->radius};
}

static inline bool sp_has_set(const sp_stride *stride, double born) {
    return stride->from - born >= stride->law.recipe.setting_time;
}

static inline float sp_squared_distance(const float a[3], const float b[3]) {
    const float x = a[0] - b[0];
    const float y = a[1] - b[1];
    const float z = a[2] - b[2];
    return x * x + y * y + z * z;
}

// In body.c.
sp_law sp_law_at(const sp_body *body, double time);

// It points into the workshop, and lasts until the next.
sp_surroundings sp_surroundings_of(const sp_body *body, double from, double to);

// Makes a state the body's own, in place of the one that it has.
void sp_body_adopt(sp_body *body, sp_paste_state state);
void sp_body_move_origin(sp_body *body, sp_vec3 origin);

// Makes the grid of sleepers, or fits it to particles of up to this size.
void sp_body_fit_grid(sp_body *body, const sp_law *law, float largest);

// Puts those awake in the workshop's grid, numbered by their places in the state.
void sp_body_sort(sp_body *body, const sp_stride *stride);

// A particle of a page that is asleep, as the grid holds it.
sp_member sp_sleeper(const sp_paste_state *state, const sp_page *page, uint32_t number);

// In step.c. Takes the next whole step if it ends by `time`, and returns whether it did.
bool sp_body_step(sp_body *body, double time);

// Whether the state is also that at a time before its next whole step ends.
bool sp_body_is_at(const sp_body *body, double time);

// Takes it on to such a time, after which the state is fit only to be shown.
void sp_body_lean(sp_body *body, double time);

// In calm.c. Whether nothing can stir after this step until something is born, dies or changes.
bool sp_body_is_calm(const sp_body *body, const sp_stride *stride);

// When that next happens to a state that is calm. Any time after `horizon` will do for a later one.
double sp_calm_until(const sp_body *body, double horizon);

// Whether a surface or sink may come within `margin` of a page's sleepers.
bool sp_barrier_nears(const sp_conditions *conditions, const sp_barrier *barrier,
                      const sp_page *page, sp_vec3 origin, float margin);

// In births.c. The first birth from a time on, or a time before which there is none.
double sp_next_birth(const sp_flow *flow, double from, double horizon);

// Before a step: moves the origin to its births if they are far, and gives their largest size, or
// 0.
float sp_body_expect(sp_body *body, const sp_stride *stride);

// Adds them, clear of those in the grids, and takes them to its end.
void sp_body_give_birth(sp_body *body, const sp_stride *stride);

// In support.c. How one mass stands towards another, as SP_TOUCHES and SP_RESTS.
unsigned sp_bearing(const sp_stride *stride, const sp_member *upper, const sp_member *lower);

// Fills the first of the workshop's spots with the members of a grid that may touch a mass.
void sp_find_touching(const sp_body *body, const sp_stride *stride, const sp_neighbours *grid,
                      const sp_member *own);

// How a mass stands towards one surface, towards all of them, and towards the sleepers.
unsigned sp_feel_surface(const sp_body *body, const sp_stride *stride, uint32_t surface,
                         const sp_member *own);
unsigned sp_feel_surfaces(const sp_body *body, const sp_stride *stride, const sp_member *own);
unsigned sp_feel_sleepers(const sp_body *body, const sp_stride *stride, const sp_member *own);

// In sleep.c. It stays among the awake until sp_body_drop_idle.
void sp_body_lull(sp_body *body, const sp_mass *mass);

// Drops from the awake those that have gone or fallen asleep.
void sp_body_drop_idle(sp_body *body);

// Puts to sleep those that are ready, or mounts them if their support moves.
void sp_body_settle(sp_body *body, const sp_stride *stride);

// In waking.c. Wakes or sinks the sleepers that this step's surroundings disturb.
void sp_body_disturb(sp_body *body, const sp_stride *stride);

// Takes away those that have sunk or died.
void sp_body_reap(sp_body *body, const sp_stride *stride);

// In riding.c. Has a mass ride one of this step's surfaces, from the step's start or from its end.
void sp_mount(const sp_body *body, sp_mass *mass, uint32_t surface, bool from_start);

// Mounts a mass at the step's end if it is on a moving surface, or on a rider in the awake grid.
void sp_try_mounting(const sp_body *body, const sp_stride *stride, sp_mass *mass);

// Before a step: those that cannot ride on through it sleep or come loose.
void sp_body_dismount(sp_body *body, const sp_stride *stride);

// Takes the rest to its end.
void sp_body_carry(sp_body *body, const sp_stride *stride);
