// A machine's work as a list of cues. They wait in the event queue, so PAUSE and STOP reach them,
// and the dirt stops when the machine does.
#pragma once

#include "effects/machines/loads.h"

enum { SP_MOST_JOINTS = 4, SP_MOST_CUES = 15 };

typedef struct sp_joint {
    const char *part;
    sp_channel channel;
} sp_joint;

typedef struct sp_cue {
    double from, to; // shares of the whole; with none between them, no joint moves
    double angles[SP_MOST_JOINTS];
    bool steady;   // it runs straight on into the next, with no easing
    double scoops; // the share of the whole in which the bucket fills from here, or 0
    bool pours;    // until the next cue
} sp_cue;

// Where a machine's dirt comes from and goes.
typedef struct sp_spill {
    const char *part;
    sp_domain source, velocity; // in that part's frame
    double rate, life;
    double floor; // the height at which it is gone
    bool heaps;
} sp_spill;

typedef struct sp_routine {
    double duration;
    sp_joint joints[SP_MOST_JOINTS];
    int joint_count;
    sp_cue cues[SP_MOST_CUES];
    int cue_count;
    sp_spill spill;
    sp_transfer transfer;
} sp_routine;

// Cuts short any routine that it is in. What that has not yet moved stays where it was.
void sp_end_routine(sp_scene *scene, const sp_entity *machine);

// Sets the call's subject to work, once any earlier routine is ended. The dirt is the fluid object
// NAME.dirt, made on first use.
void sp_start_routine(const sp_call *call, const sp_routine *routine);
