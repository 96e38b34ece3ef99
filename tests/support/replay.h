// A trace read from a string, with its diagnostics and a player.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "siteplay/siteplay.h"
#include "support/check.h"

#include <glib.h>

typedef struct heard {
    sp_severity severity;
    sp_code code;
    uint64_t line, column;
    double time;
    char *message;
} heard;

typedef struct replay {
    sp_trace *trace;
    sp_player *player;
    SP_ARRAY(heard) diagnostics;
} replay;

void replay_close(replay *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(replay, replay_close)

// With nothing fed yet. The options' handler is replaced.
replay *replay_open(sp_trace_options options);

// These read the whole text. The second fails the test if that draws any diagnostic.
replay *replay_with(sp_trace_options options, const char *text);
replay *replay_of(const char *text);

void replay_feed(replay *run, const char *text);

// The frames of one trace, as they are known from reading it whole.
typedef struct known_frames {
    int count;
    double (*time_of)(int number); // which rises with the number
    uint64_t (*digest)(replay *run, double time);
    const uint64_t *digests;
} known_frames;

// Feeds the text a line at a time, and ends it. After each line, builds the frame `ahead` past the
// live edge, and checks the known frames that are now behind the edge: most of them must get
// there. At the end, checks all in reverse.
replay *replay_piped(const char *text, double ahead, known_frames known);

// Of `frame_at`.
uint64_t frame_hash_at(replay *run, double time);

// With instances and particles. The rest fail the test if there is no such name.
const sp_frame *frame_at(replay *run, double time);
const sp_object *object_at(replay *run, double time, const char *name);
const sp_fluid *fluid_at(replay *run, double time, const char *name);
bool exists_at(replay *run, double time, const char *name);

// A particle with its position in the world.
typedef struct seen_particle {
    double position[3];
    sp_particle own;
} seen_particle;

seen_particle particle_of(const sp_fluid *fluid, size_t number);

// The trace draws exactly one diagnostic, with this code and line, and with `words` in its message.
void assert_one_diagnostic(const replay *run, sp_code code, uint64_t line, const char *words);
