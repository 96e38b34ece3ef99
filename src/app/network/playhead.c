#include "app/network/playhead.h"

#include "base/instant.h"
#include "engine/inspect.h"

static const double tolerance = 0.001;

double sp_playhead_edge(const sp_playhead *playhead, sp_trace *trace, double now) {
    const double shown = fmax(now - playhead->stamp, 0) * playhead->edge_speed;
    return fmin(sp_trace_play(trace, playhead->edge, shown), SP_LONGEST_TIME);
}

sp_transport sp_playhead_predict(const sp_playhead *playhead, sp_trace *trace,
                                 const sp_progress *progress, double now) {
    sp_transport transport = playhead->transport;
    transport.placed = false;
    // The end of a --realtime trace may arrive before the playhead that says the edge has stopped.
    if (transport.anchor == SP_ANCHOR_EDGE && playhead->edge_speed > 0 && progress->finished)
        transport.anchor = SP_ANCHOR_NONE;
    sp_transport_advance(&transport, trace, progress, now - playhead->stamp);
    if (transport.time < progress->start || transport.time > progress->end)
        sp_transport_await(&transport, progress, transport.time);
    return transport;
}

bool sp_transports_agree(const sp_transport *a, const sp_transport *b) {
    return a->speed == b->speed && a->playing == b->playing && a->reverse == b->reverse &&
           a->looping == b->looping && a->skipping_idle == b->skipping_idle &&
           a->anchor == b->anchor && a->goal == b->goal && a->loop.from == b->loop.from &&
           a->loop.to == b->loop.to;
}

static bool is_near(sp_trace *trace, double a, double b, double speed) {
    return fabs(sp_trace_playing_time(trace, a, b)) <= tolerance * speed;
}

// A playhead at rest must be exact, so that all viewers show the very same frame.
bool sp_playhead_is_predicted(const sp_playhead *announced, const sp_playhead *actual,
                              sp_trace *trace, const sp_progress *progress) {
    const sp_transport *truth = &actual->transport;
    const sp_transport guess = sp_playhead_predict(announced, trace, progress, actual->stamp);
    const double speed = sp_transport_is_moving(truth, progress) ? truth->speed : 0;
    return sp_transports_agree(&guess, truth) && guess.held == truth->held &&
           is_near(trace, guess.time, truth->time, speed) &&
           announced->edge_speed == actual->edge_speed &&
           is_near(trace, sp_playhead_edge(announced, trace, actual->stamp), actual->edge,
                   actual->edge_speed);
}

void sp_skew_add(sp_skew *skew, double ping_time, double pong_time, double received) {
    if (received >= ping_time)
        skew->samples[skew->count++ % SP_SKEW_SAMPLES] =
            (sp_skew_estimate){pong_time - (ping_time + received) / 2, (received - ping_time) / 2};
}

sp_skew_estimate sp_skew_best(const sp_skew *skew) {
    sp_skew_estimate best = skew->samples[0];
    for (unsigned i = 1; i < skew->count && i < SP_SKEW_SAMPLES; i++)
        if (skew->samples[i].delay < best.delay)
            best = skew->samples[i];
    return best;
}
