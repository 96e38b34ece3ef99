// A machine's work cycle as a list of steps. The next step waits in the event queue, so PAUSE and
// STOP reach the cycle, and the dirt stops when the machine does.
#pragma once

#include "effects/machines/chain.h"
#include "effects/machines/loads.h"
#include "effects/machines/route.h"

typedef struct sp_cycle_step {
    double from, to; // shares of the cycle; no joint moves unless `to` is the later
    sp_joint_values values;
    sp_placement placement; // in the world, if the machine `drives` there
    bool drives;
    bool takes_over;   // every joint, even a joint that is paused or is already at its value
    bool linear;       // the step runs straight on into the next, with no easing
    double fill_share; // the share of the cycle in which the bucket fills from here, or 0
    bool pours;        // until the next step
    double rolled;     // how far the machine has just rolled, straight to `placement`, or 0
    int action;        // what the cycle's `act` is to do as the step starts, or 0
} sp_cycle_step;

typedef SP_ARRAY(sp_cycle_step) sp_cycle_steps;

// Where a machine's dirt comes from and goes.
typedef struct sp_dirt_emitter {
    const char *part;           // NULL for a cycle that moves no dirt, and so has no transfer
    sp_domain source, velocity; // in that part's frame
    double rate, life;
    double floor; // the height at which a particle is removed
    bool heaps;
} sp_dirt_emitter;

typedef struct sp_work_cycle {
    double duration;
    const sp_chain *chain;
    sp_cycle_steps steps; // in order of `from`; whoever builds the cycle releases them
    double end;           // the share of the cycle at which the next move starts
    sp_dirt_emitter emitter;
    sp_transfer transfer;
    const sp_entity *loaded_truck; // that the bucket empties into, or NULL
    sp_vec3 truck_position;        // where the steps expect that truck

    // A cycle on an earthwork keeps the machine on the ground, and is planned as it goes: at `end`,
    // `plan_more` replaces the steps with others, which that function owns.
    const sp_lifted_shape *earthwork;
    void (*plan_more)(sp_scene *scene, sp_entity *machine, struct sp_work_cycle *cycle);
    void (*roll)(sp_scene *scene, const sp_entity *machine, const struct sp_work_cycle *cycle,
                 const sp_cycle_step *step);

    // Work that is not the chain's own: setting a pump's legs, or handling a crane's load.
    void (*act)(sp_scene *scene, sp_entity *machine, const struct sp_work_cycle *cycle,
                const sp_cycle_step *step);
    struct sp_lift *lift; // whose load pauses with the cycle, or NULL
} sp_work_cycle;

// These add a step that moves the joints, or the joints and the machine, from the end of the last
// move until a share of the cycle. The pointer lasts until the next step is added.
sp_cycle_step *sp_cycle_move(sp_work_cycle *cycle, sp_joint_values values, double until);
void sp_cycle_drive(sp_work_cycle *cycle, sp_joint_values values, sp_placement placement,
                    double until);

// Pours from a share of the cycle, which may fall within the last move, until the next move.
void sp_cycle_pour(sp_work_cycle *cycle, double from);

// Cuts short the machine's cycle, if any. Dirt that the cycle has not yet moved stays where it was.
void sp_end_cycle(sp_scene *scene, const sp_entity *machine);

// Starts a cycle for the call's subject; end any earlier cycle first. The dirt is the fluid object
// NAME.dirt, made on first use.
void sp_start_cycle(const sp_call *call, const sp_work_cycle *cycle);
