// What acts on a fluid object's particles, step by step. A moving surface is posed once a step,
// for all blocks, and steps that are alike share one span.
#pragma once

#include "fluid/fluids.h"
#include "fluid/kernel/kernel.h"

// A fluid object as one player simulates it.
typedef struct sp_particle_system {
    const sp_scene *scene;
    const sp_world *world;
    const sp_fluid_record *record;
    const sp_emitter *emitter;
    double timestep;
    double restitution, friction; // overrides; NAN for the values of sp_physics
} sp_particle_system;

static inline double sp_step_time(const sp_particle_system *system, int64_t step) {
    return sp_instant((double)step * system->timestep);
}

static inline double sp_restitution_of(const sp_particle_system *system,
                                       const sp_physics *physics) {
    return isnan(system->restitution) ? physics->restitution : system->restitution;
}

static inline double sp_friction_of(const sp_particle_system *system, const sp_physics *physics) {
    return isnan(system->friction) ? physics->friction : system->friction;
}

// One lane of the positions or the velocities.
static inline sp_vec3 sp_lane_vector(float *const arrays[3], uint32_t lane) {
    return (sp_vec3){arrays[0][lane], arrays[1][lane], arrays[2][lane]};
}

// The step that a time falls in.
int64_t sp_step_at(const sp_particle_system *system, double time);

// A domain in the world. The columns of `inverse` are the rows of the inverse of `axes`.
typedef struct sp_transform {
    sp_vec3 origin;
    sp_mat3 axes, inverse;
} sp_transform;

typedef struct sp_posed_obstacle {
    const sp_obstacle *obstacle;
    sp_transform start, end;
    double level;     // of a container
    sp_extent extent; // of a deposit sink, through the step
} sp_posed_obstacle;

// Identical steps, up to the next span's first step. Particles at rest wake as a span starts.
typedef struct sp_step_span {
    int64_t first_step;
    double duration; // of one step
    const sp_physics *physics;
    const sp_terrain *terrain; // only if particles die on the ground
    uint32_t first_obstacle, surface_count, sink_count;
    uint32_t deposit_count; // deposit sinks are the last of the sinks
    bool moving, whole;
} sp_step_span;

typedef struct sp_collider_schedule {
    SP_ARRAY(sp_step_span) spans;
    SP_ARRAY(sp_posed_obstacle) obstacles;
    int64_t end_step;
    const sp_extent *reach;         // if not NULL, holds every particle that takes these steps
    sp_deposit_sinks deposit_sinks; // scratch
} sp_collider_schedule;

typedef SP_ARRAY(sp_collider) sp_colliders;

void sp_collider_schedule_release(sp_collider_schedule *schedule);

// Covers steps from `from` up to `to`, or as many as fit in a bounded memory.
void sp_collider_schedule_steps(sp_collider_schedule *schedule, const sp_particle_system *system,
                                int64_t from, int64_t to);

// Makes the schedule a single span, of one short step between two times.
void sp_collider_schedule_short_step(sp_collider_schedule *schedule,
                                     const sp_particle_system *system, double from, double to);

// A span's conditions for particles of one mass and origin. The result points into `colliders`.
// Deposit sinks and high ground that are apart from `reach`, which may be NULL, are left out.
sp_conditions sp_conditions_of(const sp_particle_system *system,
                               const sp_collider_schedule *schedule, const sp_step_span *span,
                               sp_vec3 origin, double mass, const sp_extent *reach,
                               sp_colliders *colliders);

// An extent that lanes about an origin cannot leave in a number of steps under one physics.
sp_extent sp_reach_of(const sp_particle_system *system, const sp_physics *physics,
                      const sp_lanes *lanes, sp_vec3 origin, int64_t steps);

// `terrain` may be NULL.
sp_heightfield sp_heightfield_of(const sp_terrain *terrain, sp_vec3 origin);

// The map whose columns are `axes` and `offset`.
sp_affine sp_affine_of(const sp_mat3 *axes, sp_vec3 offset);
