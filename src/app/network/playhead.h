// Dead reckoning. A follower predicts the playhead from the last announcement. The leader makes the
// same prediction, and announces again only when the prediction would be wrong.
#pragma once

#include "app/network/protocol.h"

// How far --realtime has run by `now`, which is on the stamp's clock.
double sp_playhead_edge(const sp_playhead *playhead, sp_trace *trace, double now);

sp_transport sp_playhead_predict(const sp_playhead *playhead, sp_trace *trace,
                                 const sp_progress *progress, double now);

// Whether `announced` predicts `actual`, to within a millisecond of playing.
bool sp_playhead_is_predicted(const sp_playhead *announced, const sp_playhead *actual,
                              sp_trace *trace, const sp_progress *progress);

// Whether two transports have the same settings, apart from `time` and `held`.
bool sp_transports_agree(const sp_transport *a, const sp_transport *b);

enum { SP_SKEW_SAMPLES = 32 };

// How far the leader's clock is ahead of ours, in seconds, from a ping. The offset is wrong by half
// the difference between the two directions, so by less than `delay`, half a round trip.
typedef struct sp_skew_estimate {
    double offset, delay;
} sp_skew_estimate;

// The latest estimates. All zeros means no samples.
typedef struct sp_skew {
    sp_skew_estimate samples[SP_SKEW_SAMPLES];
    unsigned count;
} sp_skew;

// `ping_time` and `received` are on our clock, and `pong_time` is on the leader's.
void sp_skew_add(sp_skew *skew, double ping_time, double pong_time, double received);

// The recent sample with the least delay, which waited least in queues on the way.
sp_skew_estimate sp_skew_best(const sp_skew *skew);
