// The command line, parsed and checked as far as possible without the trace.
#pragma once

#include "app/headless.h"
#include "app/import/request.h"
#include "app/network/byte_log.h"
#include "app/time_option.h"
#include "engine/inspect.h"
#include "render/cut_fill.h"
#include "render/renderer.h"
#include "siteplay/siteplay.h"

enum { SP_EXIT_OK = 0, SP_EXIT_FAILED = 1, SP_EXIT_USAGE = 2 };

// The commands, as bits, so that an option can list the commands that take it.
typedef enum sp_command {
    SP_COMMAND_PLAY = 1,
    SP_COMMAND_RENDER = 2,
    SP_COMMAND_CHECK = 4,
    SP_COMMAND_STATE = 8,
    SP_COMMAND_MODELS = 16,
    SP_COMMAND_HELP = 32,
    SP_COMMAND_EXPORT = 64,
    SP_COMMAND_DEMO = 128,
    SP_COMMAND_IMPORT = 256,
    SP_COMMAND_REPORT = 512,
} sp_command;

typedef struct sp_frame_shard {
    int number, count; // from 1
} sp_frame_shard;

// A string is NULL when its option was not given. Times stay as typed, because their unit is the
// trace's; they have been checked, so sp_time_option_read cannot fail.
typedef struct sp_options {
    sp_command command;
    char *operand;        // the trace or "-"; for `demo`, `models` and `help`, a name or NULL
    char **compared;      // the traces after the first, ending with NULL; NULL for none
    char **model_folders; // ends with NULL
    uint64_t max_particles;
    int threads; // 0 for one on each processor
    gboolean sort, help;

    sp_import_request log;
    bool describes_log; // one of the options in `log` was given

    char **at; // ends with NULL; only `state` may have more than one
    char *from, *to, *every;

    // play and render
    sp_size size; // 1280x720 unless given
    double speed; // 1 unless given
    char *view, *follow;
    sp_quality quality;
    gboolean stats; // `state` too
    gboolean cut_fill;
    double cut_fill_range; // in the trace's unit; 0 unless given

    // play
    gboolean paused, quit_at_end;
    char *record;

    // The network. With `listen` or `join`, the operand is that address.
    char *listen, *share, *join;
    const char *key; // what followed a slash in `share` or `join`, or NULL
    gboolean realtime;
    sp_byte_log *byte_log; // under --join, receives the leader's trace; NULL until one comes

    // render
    char *output; // `export` too
    double fps;
    double duration;   // seconds of video; 0 unless given
    unsigned overlays; // SP_OVERLAY_ bits
    sp_frame_shard shard;
    sp_device device;

    gboolean motion, strict, json;      // check
    gboolean csv;                       // report, as is `json`
    gboolean particles, hash;           // state
    char *only;                         // state and export
    double origin[3];                   // export
    gboolean list;                      // demo
    gboolean markdown, man, completion; // help
} sp_options;

// Parses the words after the command's name, which end with NULL. Fails on a usage error. Clear the
// options either way.
bool sp_options_parse(sp_options *options, sp_command command, char **words, char **error);
void sp_options_clear(sp_options *options);

enum { SP_MOST_REPORTED = 256 };

typedef struct sp_trace_paths {
    const char *items[SP_MOST_REPORTED + 1]; // ends with NULL
    uint32_t count;
} sp_trace_paths;

// The operand, and the traces that are compared with it.
sp_trace_paths sp_traces_of(const sp_options *options);

static inline sp_cut_fill_view sp_cut_fill_option(const sp_options *options) {
    return (sp_cut_fill_view){options->cut_fill || options->cut_fill_range > 0,
                              options->cut_fill_range};
}

typedef struct sp_option {
    const char *name, *value; // the value's name in the help; NULL for a flag
    const struct sp_value_kind *kind;
    size_t offset; // of its field in sp_options
    unsigned commands;
    const char *help;
} sp_option;

// Iterates over the options that any of these commands takes, starting and ending with NULL.
const sp_option *sp_next_option(unsigned commands, const sp_option *after);

// Warns of an --at or a --from that lies outside the trace.
void sp_warn_of_times(const sp_options *options, sp_progress progress);

// "s", "min", "h" or "d".
const char *sp_time_unit_name(const sp_progress *progress);
