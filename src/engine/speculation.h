// Frames past the last TIME of a `realtime` trace, as they will be if the model adds nothing.
//
// An event in the queue cannot enter the recording early, as a late statement may still change the
// event. So the events run in a second trace, read from the same text. That trace is thrown away
// and read afresh when a statement arrives for a time that the trace has passed.
#pragma once

#include "engine/inspect.h"

typedef struct sp_speculation sp_speculation;

sp_speculation *sp_speculation_create(const sp_trace *trace);
void sp_speculation_destroy(sp_speculation *speculation);

// Feeds the second trace what the first has read since. Returns false if the second trace is no
// longer valid; destroy its player before the next call. The first trace is locked.
bool sp_speculation_catch_up(sp_speculation *speculation);

// The second trace, run ahead to a time on the recording's clock.
sp_trace *sp_speculation_trace(sp_speculation *speculation, double time);
