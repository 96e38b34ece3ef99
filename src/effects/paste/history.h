// Gets a paste to any time, by way of checkpoints.
#pragma once

#include "effects/paste/step.h"

// What all of a player's checkpoints share.
typedef struct sp_shelf {
    size_t count;     // but for the empty starts
    size_t bytes;     // beside their pages
    int64_t interval; // in ticks of work
} sp_shelf;

#define SP_NEW_SHELF ((sp_shelf){.interval = (int64_t)(0.25 / SP_PASTE_TICK + 0.5)})

typedef struct sp_history {
    sp_paste_body body;
    sp_shelf *shelf;
    SP_ARRAY(sp_paste_state) checkpoints; // in order, from the empty start

    // While the body is past the live edge: its last state before that, and the recording as it
    // was.
    bool provisional;
    sp_paste_state edge;
    uint64_t statements;
    double live_edge;
} sp_history;

void sp_history_open(sp_history *history, sp_paste_scratch *scratch, sp_shelf *shelf, sp_flow flow);
void sp_history_close(sp_history *history);

// Goes back or ahead to the best state from which to reach a time.
void sp_history_aim(sp_history *history, double time);

// After that, takes a step towards it, if there is a whole one to take.
bool sp_history_step(sp_history *history, double time);

// Drops the checkpoints that the shelf's interval has no place for.
void sp_history_thin(sp_history *history);
