// What the engine knows of an effect. docs/architecture.md has the recipe for adding one.
#pragma once

#include "base/checkpoints.h"
#include "base/jobs.h"
#include "effects/list.h"
#include "frame/description.h"
#include "scene/pose.h"
#include "scene/world.h"

typedef SP_ARRAY(sp_object) sp_objects;
typedef SP_ARRAY(sp_pose) sp_poses;
typedef SP_ARRAY(sp_instance) sp_instances;

// A frame that is being built. The scene is locked.
typedef struct sp_assembly {
    const sp_scene *scene;
    const sp_world *world;
    double time;     // on the recording's clock
    unsigned extras; // SP_WITH_ flags
    sp_frame *frame;
    sp_objects *objects;     // the frame's, to change but not to add to
    sp_poses *poses;         // of `objects`
    sp_instances *instances; // to change and add to; they become the frame's at the end
    sp_fluid *fluids;        // the frame's, from SP_PHASE_PARTICLES on
} sp_assembly;

// An opaque instance in the part's own colours, for `instances`. The length of each axis scales the
// part. A click on the instance selects `object`, which may be SP_NO_ID.
static inline sp_instance sp_instance_of(const sp_part *part, sp_id object, sp_vec3 position,
                                         sp_mat3 axes) {
    sp_instance instance = {.part = part, .opacity = 1, .object = object, .magnifier = -1};
    sp_vec3_store(instance.position, position);
    sp_vec3_store_floats(instance.axes[0], axes.x);
    sp_vec3_store_floats(instance.axes[1], axes.y);
    sp_vec3_store_floats(instance.axes[2], axes.z);
    return instance;
}

// One player's caches for one effect. The effect's own struct begins with an sp_simulator. For each
// frame, the player calls the first three functions in order; any of those three may be NULL.
typedef struct sp_simulator sp_simulator;

struct sp_simulator {
    // Does the slow work for `world->time`, until sp_wall_microseconds() passes `deadline`. Returns
    // the share that is done. It is called again until it returns 1.
    double (*prepare)(sp_simulator *self, sp_world *world, int64_t deadline);
    // Adds the effect to the frame. What it adds must last until the next call of `prepare`.
    void (*build)(sp_simulator *self, const sp_assembly *assembly);
    // Adds rows for `state` and the inspector, once all phases have built the frame.
    void (*describe)(const sp_simulator *self, const sp_frame *frame, sp_description *out);
    void (*destroy)(sp_simulator *self);
};

// What a player lends its simulators.
typedef struct sp_resources {
    sp_jobs *jobs;
    int lanes; // from sp_choose_lanes
    sp_checkpoint_store *checkpoints;
} sp_resources;

// An effect leaves out the members that it does not need.
typedef struct sp_effect {
    const sp_statement_group *statements;
    // Create and destroy the effect's record, `scene->effects->NAME`, and its share of the world.
    void (*open)(sp_scene *scene, sp_world *world);
    void (*close)(sp_scene *scene, sp_world *world);
    sp_simulator *(*create_simulator)(sp_resources resources);
    sp_phase phase; // in which the simulator runs
    // Under check --motion, reports the findings that need the whole recording, once it has ended.
    void (*check)(sp_scene *scene);
} sp_effect;

#define SP_DECLARE_EFFECT(name)                                                                    \
    typedef struct sp_##name##_record sp_##name##_record;                                          \
    extern const sp_effect sp_##name##_effect;
SP_EFFECTS(SP_DECLARE_EFFECT)

// What each effect's statements have recorded. Only the effect defines its record's struct.
struct sp_effect_records {
#define SP_RECORD_OF(name) sp_##name##_record *name; // NOLINT(bugprone-macro-parentheses)
    SP_EFFECTS(SP_RECORD_OF)
};
