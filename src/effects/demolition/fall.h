// The motion of each piece: with the structure, then in flight, then sliding to rest on the pile.
#pragma once

#include "effects/demolition/rubble.h"

enum { SP_TOPPLE_STEPS = 256 };

typedef struct sp_fall {
    const sp_demolition_spec *spec;
    double height;
    double end; // every piece has been released by this time

    double end_delay; // of an implosion: how long after the middle the two ends fail

    sp_vec3 hinge, axis; // of a topple
    double depth;        // of the structure's base, in the direction of the topple
    double angles[SP_TOPPLE_STEPS + 1];
} sp_fall;

void sp_fall_plan(sp_fall *fall, const sp_demolition_spec *spec);

// Sets `released`, `start`, `velocity` and `spin`.
void sp_fall_release(const sp_fall *fall, sp_rubble_piece *piece);

// After sp_fall_release: sets when the piece lands, and where the piece slides to.
void sp_rubble_land(sp_rubble_piece *piece, const sp_demolition_spec *spec);

// After sp_rubble_land: lays the piece on its flat side, and embeds it in the pile.
void sp_rubble_settle(sp_rubble_piece *piece, const sp_demolition_spec *spec);

sp_piece_pose sp_rubble_pose(const sp_rubble_piece *piece, const sp_fall *fall, double time);

// Time enough for a blast's rock to come to rest on level ground.
double sp_blast_duration(const sp_demolition_spec *spec);
