// Frames past the last TIME of a `realtime` trace, as they will be if the model adds nothing.
//
// An event in the queue cannot enter the recording early, as a late statement may still change the
// event. So the events run in a second trace, read from the same text. That trace is thrown away
// and read afresh when a statement arrives for a time that the trace has passed.
#pragma once

#include "engine/inspect.h"

typedef struct sp_speculation sp_speculation;

sp_speculation *sp_speculation_create(sp_trace *trace, sp_player_options options);
void sp_speculation_destroy(sp_speculation *speculation);

// As sp_player_frame, with the trace locked. NULL if the trace's own frame lacks nothing.
const sp_frame *sp_speculation_frame(sp_speculation *speculation, double seconds, unsigned extras);

// As sp_player_override, with settings that have been accepted.
void sp_speculation_override(sp_speculation *speculation, sp_overrides overrides);
