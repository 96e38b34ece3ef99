// A machine's work cycle as a list of steps. The next step waits in the event queue, so PAUSE and
// STOP reach the cycle, and the dirt stops when the machine does.
#pragma once

#include "effects/machines/loads.h"

enum { SP_MAX_JOINTS = 4, SP_MAX_CYCLE_STEPS = 15 };

typedef struct sp_machine_joint {
    const char *part;
    sp_channel channel;
} sp_machine_joint;

typedef struct sp_cycle_step {
    double from, to; // shares of the cycle; no joint moves unless `to` is the later
    double angles[SP_MAX_JOINTS];
    bool linear;       // the step runs straight on into the next, with no easing
    double fill_share; // the share of the cycle in which the bucket fills from here, or 0
    bool pours;        // until the next step
} sp_cycle_step;

// Where a machine's dirt comes from and goes.
typedef struct sp_dirt_emitter {
    const char *part;
    sp_domain source, velocity; // in that part's frame
    double rate, life;
    double floor; // the height at which a particle is removed
    bool heaps;
} sp_dirt_emitter;

typedef struct sp_work_cycle {
    double duration;
    sp_machine_joint joints[SP_MAX_JOINTS];
    int joint_count;
    sp_cycle_step steps[SP_MAX_CYCLE_STEPS];
    int step_count;
    sp_dirt_emitter emitter;
    sp_transfer transfer;
} sp_work_cycle;

// Cuts short the machine's cycle, if any. Dirt that the cycle has not yet moved stays where it was.
void sp_end_cycle(sp_scene *scene, const sp_entity *machine);

// Starts a cycle for the call's subject; end any earlier cycle first. The dirt is the fluid object
// NAME.dirt, made on first use.
void sp_start_cycle(const sp_call *call, const sp_work_cycle *cycle);

// Finds the subject's parts with these names, which end with NULL. If a part is missing, rejects
// the call with a message that names the `kind` of machine.
bool sp_find_joints(const sp_call *call, const char *kind, const char *const *names,
                    const sp_part **parts);
