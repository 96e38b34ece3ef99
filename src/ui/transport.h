// The transport controls: the playhead's time and motion, in a trace that may still be arriving.
#pragma once

#include "siteplay/siteplay.h"

// Somewhere that the playhead stays while reading goes on.
typedef enum sp_anchor {
    SP_ANCHOR_NONE,
    SP_ANCHOR_START, // until the start is known
    SP_ANCHOR_GOAL,  // on the newest time, until `goal` has been read
    SP_ANCHOR_EDGE,  // on the newest time
} sp_anchor;

typedef enum sp_play_state {
    SP_PAUSED,
    SP_PLAYING,
    SP_REVERSING,
    SP_WAITING, // for more of the trace
    SP_LIVE,
    SP_ENDED,
} sp_play_state;

typedef struct sp_time_span {
    double from, to;
} sp_time_span;

typedef struct sp_transport {
    double time, speed;
    bool playing, reverse;
    bool looping, skipping_idle;
    bool held;   // by the mouse
    bool placed; // just set by a seek, so the next advance shows this very time
    sp_anchor anchor;
    double goal;
    sp_time_span loop; // empty for the whole trace
} sp_transport;

sp_transport sp_transport_create(double speed, bool playing);
sp_play_state sp_transport_state(const sp_transport *transport, const sp_progress *progress);
const char *sp_play_state_name(sp_play_state state);
bool sp_transport_is_moving(const sp_transport *transport, const sp_progress *progress);

// Plays for `elapsed` seconds of real time, and follows what has been read since the last call.
void sp_transport_advance(sp_transport *transport, sp_trace *trace, const sp_progress *progress,
                          double elapsed);

// Goes as near to a time as has been read.
void sp_transport_seek(sp_transport *transport, const sp_progress *progress, double time);

// Goes to a time, waiting if the trace has not been read that far.
void sp_transport_await(sp_transport *transport, const sp_progress *progress, double time);

// Goes by `shown` seconds of playing at the present speed; back if negative.
void sp_transport_skip(sp_transport *transport, sp_trace *trace, const sp_progress *progress,
                       double shown);

// Goes to the end, and stays at the end while the trace grows.
void sp_transport_to_end(sp_transport *transport, const sp_progress *progress);

// Stops on a whole millisecond, so that the clock tells exactly which moment is shown.
void sp_transport_pause(sp_transport *transport, const sp_progress *progress);

// Pauses or plays. With nothing left to play, starts again from the other end.
void sp_transport_toggle(sp_transport *transport, const sp_progress *progress);

void sp_transport_reverse(sp_transport *transport);

// Steps to the next faster or slower speed, between 1/64 and 100,000.
void sp_transport_shift_speed(sp_transport *transport, int direction);

// The span that looping repeats.
sp_time_span sp_transport_loop(const sp_transport *transport, const sp_progress *progress);
