// libsiteplay: feed a trace its text, and ask a player for the world at any time.
//
//     sp_trace *trace = sp_trace_create(&(sp_trace_options){.name = "pour.vtf"});
//     sp_trace_feed(trace, text, length);
//     sp_trace_finish(trace);
//     sp_player *player = sp_player_create(trace, NULL);
//     const sp_frame *frame = sp_player_frame(player, 12.5, SP_WITH_PARTICLES);
//
// One thread may feed a trace while others use players on it. A zeroed option is its default.
// Running out of memory aborts the process.
#ifndef SITEPLAY_SITEPLAY_H
#define SITEPLAY_SITEPLAY_H

#include "siteplay/demolition.h"
#include "siteplay/deposit.h"
#include "siteplay/diagnostic.h"
#include "siteplay/frame.h"
#include "siteplay/water.h"

typedef struct sp_trace sp_trace;
typedef struct sp_player sp_player;

// Called on the feeding thread. It must not call into the trace. The diagnostic lasts for the call.
typedef void sp_diagnostic_handler(const sp_diagnostic *diagnostic, void *context);

// Gets, piece by piece, a text that gives the same frames with no sorting and no other trace file:
// each well-formed statement as it is read, with those of an included file in place of its INCLUDE.
// Called on the feeding thread. It must not call into the trace.
typedef void sp_echo_handler(const char *bytes, size_t length, void *context);

typedef struct sp_trace_options {
    const char *name;                 // for diagnostics; default "<stdin>"
    const char *folder;               // where its files are looked for first; default "."
    const char *const *model_folders; // looked in next; ends with NULL
    uint64_t max_particles;           // default 20,000,000
    bool check_motion;                // warn of the model's likely errors
    bool keep_source;                 // keep the text of motions, for an inspector
    bool confined;                    // no INCLUDE, and no file outside `model_folders`
    bool realtime;                    // frames past `end` have what AFTER and queues will do
    sp_diagnostic_handler *on_diagnostic;
    sp_echo_handler *on_echo;
    void *context;
} sp_trace_options;

// How far a trace has been read. Times are seconds on its clock.
typedef struct sp_progress {
    bool started;  // the start is known; until then it reads 0
    bool finished; // the input has ended
    bool has_epoch;
    bool echo_lacks_file; // a defined statement has included one, which `on_echo` does not get
    bool bounds_settled;
    double start;      // the world is empty before it
    double end;        // the last TIME so far; once finished, when the last motion ends too
    double time_unit;  // seconds in one bare unit of time
    double timestep;   // of particles
    double epoch;      // the date of time 0, in seconds since 1970, with no time zone
    uint64_t revision; // grows whenever a frame at or after `end` may have changed
    uint64_t bytes, statements, errors, warnings;
    uint64_t objects, classes, paths, fluids;
    // A box around what the opening statements lay out, for a first view. It depends on the text
    // alone, not on how that arrived, and stops changing once `bounds_settled`.
    double low[3], high[3];
    // What UNITS LENGTH and UP say. A frame is in metres with +Y up, whatever they say.
    double length_unit; // metres in one of the trace's lengths
    bool z_up;
} sp_progress;

typedef struct sp_player_options {
    int threads; // default: one for each processor
    int lanes;   // the widest vector to use: 4, 8 or 16 floats; default: the widest there is
} sp_player_options;

// What a frame holds besides objects, counts and bounds. SP_WITH_DETAIL adds, to the instances,
// the surfaces that are drawn only at high quality.
enum { SP_WITH_INSTANCES = 1, SP_WITH_PARTICLES = 2, SP_WITH_DETAIL = 4 };

// The release, as "major.minor.patch". Any thread.
const char *sp_version(void);

// Never fails. `options` may be NULL; its strings are copied.
sp_trace *sp_trace_create(const sp_trace_options *options);

// Destroy its players first. NULL is ignored.
void sp_trace_destroy(sp_trace *trace);

// Reads more text, cut anywhere. A bad statement is reported and skipped. One thread at a time.
void sp_trace_feed(sp_trace *trace, const char *bytes, size_t length);

// Says that the input has ended. Later text is ignored. On the feeding thread.
void sp_trace_finish(sp_trace *trace);

// Never fails. Any thread.
sp_progress sp_trace_progress(sp_trace *trace);

// Never fails. `options` may be NULL. A player is used by one thread at a time.
sp_player *sp_player_create(sp_trace *trace, const sp_player_options *options);

// NULL is ignored.
void sp_player_destroy(sp_player *player);

// The world at a finite time, with the SP_WITH_ extras asked for. It is the same to the bit
// whatever was asked before. Until the trace is finished, a frame at or after its `end` is
// provisional. The frame lasts until this player's next one.
const sp_frame *sp_player_frame(sp_player *player, double seconds, unsigned extras);

// Spends about `budget` seconds on the work behind the frame at a time, and gives the share of it
// that is done. At 1 that frame is quick to get. It only fills caches, and so is never needed.
double sp_player_prepare(sp_player *player, double seconds, double budget);

#endif
