// Holds the frame rate: picks how much to reduce each moving picture, from the time that the last
// ones took. A still picture is never reduced. All times are seconds, on one clock.
#pragma once

#include "render/quality.h"

enum { SP_PACER_LEVELS = 5, SP_PACER_SAMPLES = 31 };

typedef struct sp_pacer {
    int level;   // of moving pictures; 0 is no reduction
    int deepest; // the last level that may be used
    int shown;   // the level of the last picture
    bool timing; // the last picture has begun, and has not been timed yet
    double began, changed;
    double samples[SP_PACER_SAMPLES];
    int sample_count;
    double sampled;   // the sum of the samples
    double period;    // the least time that the screen takes over a picture
    double unreduced; // what a picture took when level 0 was last left
    double spare;     // for how long pictures have been fast enough to try the level above
    struct {
        int failures; // each lengthens the wait before the level is tried again
        double trial; // for how much longer giving the level up would be a failure
    } tries[SP_PACER_LEVELS];
} sp_pacer;

// A pacer that is not `enabled` never reduces a picture.
sp_pacer sp_pacer_create(bool enabled);

// Starts a picture, because the scene has changed. It is a moving picture if more are known to
// follow, as in playing, or if the scene changed a moment ago too.
sp_reduction sp_pacer_begin(sp_pacer *pacer, bool more_follow, double now);

// Notes that the motion is over, so that there is no need to wait and see.
void sp_pacer_stop(sp_pacer *pacer);

// Whether the last picture was reduced and the scene has come to rest. If so, starts a full one.
bool sp_pacer_begin_still(sp_pacer *pacer, double now);

// Times the picture that was begun, if any. Call this once the screen is ready for the next.
void sp_pacer_end(sp_pacer *pacer, double now);

// The seconds until sp_pacer_end or sp_pacer_begin_still is due, or INFINITY.
double sp_pacer_wait(const sp_pacer *pacer, double now);
