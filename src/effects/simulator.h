// How an effect with state of its own takes part in a frame. A player has one simulator for each,
// which begins with an sp_simulator and holds that player's caches.
#pragma once

#include "base/jobs.h"
#include "scene/pose.h"

typedef SP_ARRAY(sp_object) sp_objects;
typedef SP_ARRAY(sp_pose) sp_poses;
typedef SP_ARRAY(sp_instance) sp_instances;

// A frame that is being built. The scene is locked.
typedef struct sp_assembly {
    const sp_scene *scene;
    double time;     // the recording's
    unsigned extras; // SP_WITH_
    sp_frame *frame;
    sp_objects *objects;     // the frame's, to change but not to add to
    sp_poses *poses;         // of `objects`
    sp_instances *instances; // to change and add to; they become the frame's at the end
    sp_fluid *fluids;        // the frame's, once the particles are in
} sp_assembly;

typedef struct sp_simulator sp_simulator;

struct sp_simulator {
    // Works towards the frame at `time` until sp_wall_microseconds() passes `deadline`, and gives
    // the share that is done, which is 1 once `build` will be quick. NULL if it always is.
    double (*prepare)(sp_simulator *self, const sp_scene *scene, double time, int64_t deadline);
    // Adds its part, whether or not `prepare` has run. What it adds lasts until its next call.
    void (*build)(sp_simulator *self, const sp_assembly *assembly);
    void (*destroy)(sp_simulator *self);
};

// What a player lends its simulators.
typedef struct sp_resources {
    sp_jobs *jobs;
    int lanes; // from sp_choose_lanes
} sp_resources;
