#include "fluid/fluids.h"

#include "base/random.h"
#include "fluid/driver.h"
#include "scene/clock.h"

#include <float.h>

static bool counts_as_activity(const sp_fluid_record *fluid) {
    return fluid->rate > 0 && fluid->tile == 0 && !fluid->driver;
}

static void stop_stream(sp_scene *scene, sp_fluid_record *fluid) {
    sp_emitter_close(&fluid->emitter, scene->clock.now);
    if (counts_as_activity(fluid)) {
        sp_clock_note_busy(&scene->clock, scene->clock.now + fluid->birth.life);
        scene->clock.flows--;
    }
}

// A run with the present at-birth settings. An sp_birth that no run uses any more is overwritten.
static sp_run new_run(const sp_scene *scene, sp_fluid_record *fluid, bool settings_changed) {
    const sp_emitter *emitter = &fluid->emitter;
    const uint32_t used = emitter->runs.count > 0 ? sp_last(&emitter->runs)->birth + 1 : 0;
    if (settings_changed || fluid->births.count == 0) {
        fluid->births.count = used;
        *sp_push(&fluid->births) = fluid->birth;
    }
    return (sp_run){.start = scene->clock.now,
                    .rate = fluid->rate,
                    .life = fluid->birth.life,
                    .birth = fluid->births.count - 1};
}

static void start_stream(sp_scene *scene, sp_fluid_record *fluid, bool settings_changed) {
    sp_emitter_open(&fluid->emitter, new_run(scene, fluid, settings_changed));
    if (counts_as_activity(fluid)) {
        sp_clock_note_busy(&scene->clock, scene->clock.now);
        scene->clock.flows++;
    }
}

static void on_destroyed(sp_scene *scene, const sp_entity *entity) {
    sp_fluid_record *fluid = sp_record_of(scene, entity);
    stop_stream(scene, fluid);
    fluid->rate = 0;
    const double horizon =
        fluid->emitter.runs.count > 0 ? sp_last(&fluid->emitter.runs)->horizon : 0;
    sp_lifetimes_end(&scene->fluids->lifetimes, entity->details->fluid,
                     fmax(horizon, scene->clock.now));
}

void sp_fluids_open(sp_scene *scene, uint64_t max_particles) {
    scene->fluids = sp_new_zeroed(sp_fluids, 1);
    scene->fluids->max_particles = (double)max_particles;
    scene->fluid_destroyed = on_destroyed;
}

void sp_fluids_close(sp_scene *scene) {
    sp_fluids *fluids = scene->fluids;
    sp_each(record, &fluids->records) {
        sp_fluid_record *fluid = *record;
        sp_release(&fluid->emitter.runs);
        sp_release(&fluid->births);
        sp_release(&fluid->bursts);
        sp_release(&fluid->physics);
        sp_release(&fluid->bounces);
        sp_release(&fluid->sinks);
        sp_release(&fluid->looks);
        sp_release(&fluid->surfacings);
        free(fluid);
    }
    sp_release(&fluids->records);
    sp_release(&fluids->winds);
    sp_release(&fluids->rain);
    sp_release(&fluids->snow);
    sp_lifetimes_release(&fluids->lifetimes);
    free(fluids);
}

sp_fluid_record *sp_fluid_add(sp_scene *scene, sp_slice name) {
    sp_fluids *fluids = scene->fluids;
    const double now = scene->clock.now;
    sp_entity *entity = sp_scene_add(scene, sp_keep_text(scene, name), SP_FLUID);
    sp_name_entity(scene, entity);
    sp_details_of(entity)->fluid = fluids->records.count;
    sp_fluid_record *fluid = sp_new_zeroed(sp_fluid_record, 1);
    uint64_t created = 0;
    memcpy(&created, &now, sizeof now);
    fluid->entity = entity;
    fluid->key = sp_hash_word(sp_hash_text(scene->clock.seed, entity->name), created);
    fluid->emitter = SP_NEW_EMITTER;
    fluid->birth = (sp_birth){.color = sp_point_domain((sp_vec3){0.5, 0.5, 0.5}),
                              .alpha = 1,
                              .size = 0.05,
                              .largest_size = 0.05,
                              .mass = 1,
                              .life = 5,
                              .aging.growth = 1};
    *sp_push(&fluid->physics) = (sp_physics){.time = now,
                                             .gravity = {0, -9.81, 0},
                                             .wind = sp_wind_at(fluids, now),
                                             .restitution = 0.3,
                                             .friction = 0.2,
                                             .floor = -INFINITY};
    *sp_push(&fluids->records) = fluid;
    sp_lifetimes_begin(&fluids->lifetimes, now);
    return fluid;
}

bool sp_fluid_accepts(const sp_call *call) {
    const sp_fluid_record *fluid = sp_subject_fluid(call);
    const char *const *refused = fluid->driver ? fluid->driver->refused : NULL;
    while (refused && *refused && strcmp(*refused, call->row->keyword) != 0)
        refused++;
    if (!refused || !*refused)
        return true;
    sp_reject(call, &call->args[0], SP_CODE_WRONG_OBJECT, "cannot apply to '%s', %s",
              fluid->entity->name, fluid->driver->reason);
    return false;
}

const sp_physics *sp_physics_at(const sp_fluid_record *fluid, double time) {
    const uint32_t count = sp_count_until(&fluid->physics, time);
    return &fluid->physics.items[count > 0 ? count - 1 : 0];
}

// A new run starts too: a particle's short first step follows the physics at its run's start.
sp_physics *sp_new_physics(sp_scene *scene, sp_fluid_record *fluid) {
    sp_physics physics = *sp_last(&fluid->physics);
    if (physics.time == scene->clock.now)
        return sp_last(&fluid->physics);
    if (fluid->emitter.open && !fluid->driver) {
        stop_stream(scene, fluid);
        start_stream(scene, fluid, false);
    }
    physics.time = scene->clock.now;
    *sp_push(&fluid->physics) = physics;
    return sp_last(&fluid->physics);
}

// For the first view: roughly how far the object's particles fly.
static void estimate_reach(const sp_fluid_record *fluid) {
    const sp_birth *birth = &fluid->birth;
    const sp_physics *physics = sp_last(&fluid->physics);
    const double gravity = sp_length(physics->gravity);
    const double spread = sp_domain_reach(&birth->velocity);
    const double rising = fmax(birth->velocity.origin.y + spread, 0);
    const double aloft = fmin(birth->life, gravity > 0 ? 2 * rising / gravity + 0.5 : 5);
    const double flight = physics->drag > 0 ? fmin(aloft, birth->mass / physics->drag) : aloft;
    const double size = sp_domain_reach(&birth->source) + fmin(sp_length(birth->source.origin), 50);
    const double aside = (sp_length_xz(birth->velocity.origin) + spread) * flight;
    fluid->entity->live->reach = (sp_vec3){size + gravity * birth->life * birth->life / 2,
                                           size + rising * flight / 4, size + aside};
}

void sp_fluid_emit(sp_scene *scene, sp_fluid_record *fluid, double rate, const sp_birth *birth) {
    stop_stream(scene, fluid);
    const bool settings_changed = birth != &fluid->birth;
    scene->clock.has_flowed |= rate > 0 && !fluid->driver;
    fluid->rate = rate;
    fluid->birth = *birth;
    start_stream(scene, fluid, settings_changed);
    if (counts_as_activity(fluid))
        estimate_reach(fluid);
}

void sp_fluid_shut_off(sp_scene *scene, sp_fluid_record *fluid) {
    stop_stream(scene, fluid);
    fluid->rate = 0;
    fluid->emitter.lead = fmax(fluid->emitter.lead, DBL_MIN);
}

sp_source_pose sp_source_pose_at(const sp_scene *scene, const sp_entity *source, double time,
                                 bool with_velocity) {
    sp_source_pose source_pose;
    source_pose.pose = sp_pose_at(scene, source, SP_AT(time));
    source_pose.later = with_velocity
                            ? sp_pose_at(scene, source, (sp_moment){time, SP_VELOCITY_LEAD})
                            : source_pose.pose;
    return source_pose;
}

// The pose is taken now, as a later statement of this instant may move the source.
void sp_fluid_burst(sp_scene *scene, sp_fluid_record *fluid, uint64_t count) {
    const sp_source_pose source_pose =
        sp_source_pose_at(scene, fluid->entity, scene->clock.now, true);
    if (!source_pose.pose.placed || count == 0)
        return;
    stop_stream(scene, fluid);
    sp_run run = new_run(scene, fluid, false);
    run.rate = 0;
    run.count = count;
    run.burst = fluid->bursts.count;
    *sp_push(&fluid->bursts) = source_pose;
    sp_emitter_burst(&fluid->emitter, run);
    start_stream(scene, fluid, false);
    sp_clock_note_busy(&scene->clock, scene->clock.now + fluid->birth.life);
    estimate_reach(fluid);
}
