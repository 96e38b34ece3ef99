// How far the leader's clock is ahead of ours, from the round trips of pings.
#pragma once

enum { SP_SKEW_SAMPLES = 32 };

// In seconds. The offset is wrong by half the difference between the two ways, so by less than
// `delay`, which is half a round trip.
typedef struct sp_skew_estimate {
    double offset, delay;
} sp_skew_estimate;

// All zeros is one with no samples.
typedef struct sp_skew {
    sp_skew_estimate samples[SP_SKEW_SAMPLES];
    unsigned count;
} sp_skew;

// `asked` and `heard` are on our clock, and `answered` is on the leader's.
void sp_skew_add(sp_skew *skew, double asked, double answered, double heard);

// Of the latest samples, the quickest, which waited least in queues on the way.
sp_skew_estimate sp_skew_best(const sp_skew *skew);
