// Dead reckoning. A follower works out where the playhead is from the last news of it, and the
// leader, doing the same sum, sends news only when that would go wrong.
#pragma once

#include "app/network/protocol.h"

// How far --realtime has run by `now`, which is on the stamp's clock.
double sp_playhead_edge(const sp_playhead *playhead, sp_trace *trace, double now);

sp_transport sp_playhead_predict(const sp_playhead *playhead, sp_trace *trace,
                                 const sp_progress *progress, double now);

// Whether `actual` is what follows from `told`, to within a millisecond of playing.
bool sp_playhead_foretells(const sp_playhead *told, const sp_playhead *actual, sp_trace *trace,
                           const sp_progress *progress);

// Whether they are set alike, in all but their time and the mouse's hold.
bool sp_transports_agree(const sp_transport *a, const sp_transport *b);
