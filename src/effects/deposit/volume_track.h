// A volume through time, which is 0 at first and changes at a steady rate within each ramp. The
// time between ramps costs no memory.
#pragma once

#include "base/array.h"

// A ramp starts from the volume that the ramp before it left. A ramp of no length is a jump.
typedef struct sp_ramp {
    double start;
    double end; // infinity while the ramp goes on
    double rate;
    double after; // the volume from `end` on
} sp_ramp;

typedef SP_ARRAY(sp_ramp) sp_volume_track;

double sp_volume_at(const sp_volume_track *track, double time);
double sp_volume_rate_at(const sp_volume_track *track, double time);

// The time until which the volume stays as it is at `time`.
double sp_volume_steady_until(const sp_volume_track *track, double time);

// Sets the volume at `now`, and its rate from then on. Nothing has been set for a later time.
void sp_volume_set(sp_volume_track *track, double now, double volume, double rate);

// Forgets what has been set for times after `time`.
void sp_volume_rewind(sp_volume_track *track, double time);
