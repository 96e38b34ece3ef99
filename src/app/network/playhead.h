// Dead reckoning. A follower works out where the playhead is from the last news of it, and the
// leader, doing the same sum, sends news only when that would go wrong.
#pragma once

#include "app/network/protocol.h"

// How far --realtime has run by `now`, which is on the stamp's clock.
double sp_playhead_edge(const sp_playhead *playhead, sp_trace *trace, double now);

sp_transport sp_playhead_predict(const sp_playhead *playhead, sp_trace *trace,
                                 const sp_progress *progress, double now);

// Whether `actual` is what follows from `announced`, to within a millisecond of playing.
bool sp_playhead_is_predicted(const sp_playhead *announced, const sp_playhead *actual,
                              sp_trace *trace, const sp_progress *progress);

// Whether they are set alike, in all but their time and the mouse's hold.
bool sp_transports_agree(const sp_transport *a, const sp_transport *b);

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

// `ping_time` and `received` are on our clock, and `pong_time` is on the leader's.
void sp_skew_add(sp_skew *skew, double ping_time, double pong_time, double received);

// Of the latest samples, the quickest, which waited least in queues on the way.
sp_skew_estimate sp_skew_best(const sp_skew *skew);
