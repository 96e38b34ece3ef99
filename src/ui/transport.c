#include "ui/transport.h"

#include "base/memory.h"
#include "engine/inspect.h"

#include <math.h>

static const double speeds[] = {1.0 / 64, 1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1,
                                2,        4,        8,        15,      30,      60,      120,
                                300,      600,      1800,     3600,    10000,   30000,   100000};

sp_transport sp_transport_create(double speed, bool playing) {
    return (sp_transport){.speed = speed, .playing = playing, .anchor = SP_ANCHOR_START};
}

sp_time_span sp_transport_loop(const sp_transport *transport, const sp_progress *progress) {
    const sp_time_span loop = {fmax(transport->loop.from, progress->start),
                               fmin(transport->loop.to, progress->end)};
    return loop.from < loop.to ? loop : (sp_time_span){progress->start, progress->end};
}

static bool repeats(const sp_transport *transport, const sp_progress *progress) {
    return transport->looping && progress->start < progress->end &&
           transport->anchor == SP_ANCHOR_NONE;
}

sp_play_state sp_transport_state(const sp_transport *transport, const sp_progress *progress) {
    const bool at_end = transport->time >= progress->end;
    if (transport->anchor == SP_ANCHOR_EDGE)
        return SP_LIVE;
    if (transport->anchor != SP_ANCHOR_NONE)
        return SP_WAITING;
    if (!transport->playing)
        return at_end && progress->finished ? SP_ENDED : SP_PAUSED;
    if (transport->reverse)
        return SP_REVERSING;
    return at_end && !progress->finished && !repeats(transport, progress) ? SP_WAITING : SP_PLAYING;
}

const char *sp_play_state_name(sp_play_state state) {
    static const char *const names[] = {"paused",  "playing", "reversing",
                                        "waiting", "live",    "ended"};
    return names[state];
}

bool sp_transport_is_moving(const sp_transport *transport, const sp_progress *progress) {
    const sp_play_state state = sp_transport_state(transport, progress);
    return !transport->held && (state == SP_PLAYING || state == SP_REVERSING);
}

void sp_transport_seek(sp_transport *transport, const sp_progress *progress, double time) {
    transport->time = fmax(progress->start, fmin(time, progress->end));
    transport->anchor = progress->started || progress->finished ? SP_ANCHOR_NONE : SP_ANCHOR_START;
    transport->placed = true;
}

void sp_transport_await(sp_transport *transport, const sp_progress *progress, double time) {
    sp_transport_seek(transport, progress, time);
    transport->goal = time;
    if (!progress->finished && (!progress->started || time > progress->end))
        transport->anchor = SP_ANCHOR_GOAL;
}

static void follow_anchor(sp_transport *transport, const sp_progress *progress) {
    if (transport->anchor == SP_ANCHOR_START)
        sp_transport_seek(transport, progress, progress->start);
    else if (transport->anchor == SP_ANCHOR_GOAL)
        sp_transport_await(transport, progress, transport->goal);
    else if (transport->anchor == SP_ANCHOR_EDGE)
        sp_transport_to_end(transport, progress);
}

static double played(const sp_transport *transport, sp_trace *trace, const sp_progress *progress,
                     double elapsed) {
    const int direction = transport->reverse ? -1 : 1;
    const double time =
        sp_trace_play(trace, transport->time, direction * elapsed * transport->speed);
    if (!transport->skipping_idle)
        return time;
    const double busy = sp_trace_skip_idle(trace, time, direction);
    if (!isnan(busy))
        return busy;
    return transport->reverse ? fmin(time, progress->start) : fmax(time, progress->end);
}

// A playhead that ran off the loop enters at the other end. A playhead outside goes to the entry.
static double wrapped(const sp_transport *transport, sp_time_span loop, double time) {
    const double entry = transport->reverse ? loop.to : loop.from;
    const double exit = transport->reverse ? loop.from : loop.to;
    if (transport->time < loop.from || transport->time > loop.to)
        return entry;
    if (time > loop.from && time < loop.to)
        return time;
    return transport->skipping_idle ? entry : entry + fmod(time - exit, loop.to - loop.from);
}

void sp_transport_advance(sp_transport *transport, sp_trace *trace, const sp_progress *progress,
                          double elapsed) {
    follow_anchor(transport, progress);
    const bool placed = transport->placed;
    transport->placed = false;
    if (!sp_transport_is_moving(transport, progress))
        return;
    double time = transport->time;
    if (!placed && elapsed > 0) {
        time = played(transport, trace, progress, elapsed);
        if (repeats(transport, progress))
            time = wrapped(transport, sp_transport_loop(transport, progress), time);
    }
    transport->time = fmax(progress->start, fmin(time, progress->end));
    const bool ran_out =
        transport->reverse ? time <= progress->start : time >= progress->end && progress->finished;
    if (ran_out && !repeats(transport, progress))
        transport->playing = transport->reverse = false;
}

void sp_transport_skip(sp_transport *transport, sp_trace *trace, const sp_progress *progress,
                       double shown) {
    sp_transport_seek(transport, progress,
                      sp_trace_play(trace, transport->time, shown * transport->speed));
}

void sp_transport_to_end(sp_transport *transport, const sp_progress *progress) {
    sp_transport_seek(transport, progress, progress->end);
    transport->reverse = false;
    transport->playing = !progress->finished;
    if (!progress->finished)
        transport->anchor = SP_ANCHOR_EDGE;
}

void sp_transport_pause(sp_transport *transport, const sp_progress *progress) {
    const bool between = transport->playing && transport->time < progress->end;
    sp_transport_seek(transport, progress,
                      between ? round(transport->time * 1000) / 1000 : transport->time);
    transport->playing = false;
}

void sp_transport_toggle(sp_transport *transport, const sp_progress *progress) {
    if (transport->playing) {
        sp_transport_pause(transport, progress);
        return;
    }
    if (transport->reverse && transport->time <= progress->start)
        transport->time = progress->end;
    else if (!transport->reverse && progress->finished && transport->time >= progress->end)
        transport->time = progress->start;
    transport->playing = transport->placed = true;
}

void sp_transport_reverse(sp_transport *transport) {
    if (transport->anchor != SP_ANCHOR_START)
        transport->anchor = SP_ANCHOR_NONE;
    transport->reverse = !transport->reverse;
    transport->playing = transport->placed = true;
}

void sp_transport_shift_speed(sp_transport *transport, int direction) {
    const size_t count = SP_COUNT_OF(speeds);
    for (size_t i = 0; i < count; i++) {
        const double speed = speeds[direction > 0 ? i : count - 1 - i];
        if ((speed - transport->speed) * direction > 0) {
            transport->speed = speed;
            return;
        }
    }
}
