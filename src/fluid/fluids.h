// The recording of fluid objects: every setting through time, and no particles.
#pragma once

#include "fluid/domain.h"
#include "fluid/emitter.h"
#include "fluid/extent.h"
#include "scene/pose.h"
#include "scene/world.h"

typedef struct sp_particle_driver sp_particle_driver;

// What a particle has turned into by the end of its life.
typedef struct sp_aging {
    double growth;
    bool recolors, fades;
    sp_vec3 color;
    double alpha;
} sp_aging;

// The settings that a particle takes at birth.
typedef struct sp_birth {
    sp_domain source, velocity, color;
    double inherit, alpha, size, largest_size, mass, life;
    sp_aging aging;
    double driver_params[3]; // for the particle driver
    uint32_t paste;          // above 0 for paste, which effects/paste simulates
    const char *material;    // the material's keyword, or NULL
} sp_birth;

// A container is a box or a cylinder that is open at the far end of its third axis. Particles die
// on its walls and on its contents.
typedef enum sp_role { SP_BOUNCE, SP_SINK_INSIDE, SP_SINK_OUTSIDE, SP_CONTAINER } sp_role;

typedef struct sp_obstacle {
    sp_domain domain;
    sp_role role;
    sp_id carrier; // SP_NO_ID in world space
} sp_obstacle;

typedef SP_ARRAY(sp_obstacle) sp_obstacles;

// A sink that changes as material lands on it: a container, or a heap.
typedef struct sp_deposit_sink {
    const sp_obstacle *obstacle;
    sp_domain domain; // in place of the obstacle's
    double level;     // the share of a container that is full
} sp_deposit_sink;

typedef SP_ARRAY(sp_deposit_sink) sp_deposit_sinks;

typedef struct sp_index_range {
    uint32_t first, end;
} sp_index_range;

// The settings that reach every particle, from `time` on.
typedef struct sp_physics {
    double time;
    sp_vec3 gravity, wind;
    double drag, restitution, friction;
    double floor;     // particles die below this height
    bool ground_sink; // particles die below the terrain too
    sp_index_range bounces, sinks;
    sp_index_range targets; // the containers that receive the deposits
    bool ground_deposit;    // particles deposit on the ground, and die there whatever the floor
} sp_physics;

// A source at the instant of a birth, and a moment later.
typedef struct sp_source_pose {
    sp_pose pose, later;
} sp_source_pose;

// How SETLOOK SURFACE builds a surface, from `time` on. A size of 0 follows from the particles'.
typedef struct sp_surfacing {
    double time;
    double voxel;
    int neighbourhood, gap; // in voxels
    bool spheres;
    bool with_detail; // the surface replaces any look, at high quality
} sp_surfacing;

typedef struct sp_fluid_record {
    const sp_entity *entity;
    const sp_particle_driver *driver; // NULL for an ordinary fluid object
    uint64_t key;                     // of the object's random stream
    double tile;                      // above 0 for weather
    sp_emitter emitter;
    SP_ARRAY(sp_birth) births;
    SP_ARRAY(sp_source_pose) bursts;
    SP_ARRAY(sp_physics) physics;
    sp_obstacles bounces, sinks;
    SP_ARRAY(sp_surfacing) surfacings;
    sp_changes looks; // an sp_look, with a class's number as the slope
    double rate;      // `rate` and `birth` are the latest settings
    sp_birth birth;
} sp_fluid_record;

typedef struct sp_wind {
    double time;
    sp_vec3 velocity;
} sp_wind;

struct sp_fluids {
    SP_ARRAY(sp_fluid_record *) records;
    sp_lifetimes lifetimes; // until an object and its last particle are both gone
    SP_ARRAY(sp_wind) winds;
    sp_changes rain, snow;
    double max_particles;
    // Adds a fluid object's deposit sinks at a time, and returns the time at which the sinks next
    // change. Containers that are apart from `reach` may be left out. Safe on any thread. The
    // deposit effect supplies this function.
    double (*find_deposit_sinks)(const sp_world *world, const sp_fluid_record *fluid, double time,
                                 const sp_extent *reach, sp_deposit_sinks *deposit_sinks);
    // A track that is 1 while a fluid object has nothing left to pour, and so has no births but
    // bursts. Any thread. The deposit effect supplies it.
    const sp_changes *(*dry_spells_of)(const sp_world *world, const sp_fluid_record *fluid);
    double reserved; // an upper bound on the particles alive from now on
};

extern const sp_statement_group sp_birth_statements, sp_force_statements, sp_material_statements;

// Gives the scene its fluid records.
void sp_fluids_open(sp_scene *scene, uint64_t max_particles);
void sp_fluids_close(sp_scene *scene);

sp_fluid_record *sp_fluid_add(sp_scene *scene, sp_slice name);

static inline sp_fluid_record *sp_record_of(const sp_scene *scene, const sp_entity *entity) {
    return scene->fluids->records.items[entity->details->fluid];
}

static inline sp_fluid_record *sp_subject_fluid(const sp_call *call) {
    return sp_record_of(call->scene, call->scene->current.subject);
}

// Whether the call can apply to its subject, which a particle driver may own. If not, rejects the
// call.
bool sp_fluid_accepts(const sp_call *call);

static inline bool sp_is_dry(const sp_world *world, const sp_fluid_record *fluid, double time) {
    return sp_number_at(world->scene->fluids->dry_spells_of(world, fluid), time, 0) > 0;
}

static inline sp_vec3 sp_wind_at(const sp_fluids *fluids, double time) {
    const uint32_t count = sp_count_until(&fluids->winds, time);
    return count > 0 ? fluids->winds.items[count - 1].velocity : (sp_vec3){0};
}

// The first physics also applies before the object existed.
const sp_physics *sp_physics_at(const sp_fluid_record *fluid, double time);

// Starts new physics now, as a copy of the latest, for the caller to change.
sp_physics *sp_new_physics(sp_scene *scene, sp_fluid_record *fluid);

// Births from now on have this rate and these settings. Ask fluid/limits.h first.
void sp_fluid_emit(sp_scene *scene, sp_fluid_record *fluid, double rate, const sp_birth *birth);
void sp_fluid_burst(sp_scene *scene, sp_fluid_record *fluid, uint64_t count);

// Sets the rate to 0, and leaves a birth that is due exactly now to the next stream. Unlike
// sp_fluid_emit, this never records a run for that one birth.
void sp_fluid_shut_off(sp_scene *scene, sp_fluid_record *fluid);

// Gives the fluid object the look and physics of the material with this keyword.
void sp_fluid_set_material(sp_scene *scene, sp_fluid_record *fluid, const char *keyword);

// The interval over which a source's velocity is measured, in seconds.
#define SP_VELOCITY_LEAD 1e-4

sp_source_pose sp_source_pose_at(const sp_scene *scene, const sp_entity *source, double time,
                                 bool with_velocity);
