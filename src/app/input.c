#include "app/input.h"

#include "app/import/import.h"
#include "app/network/byte_log.h"
#include "app/report.h"
#include "assets/files.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/os/descriptors.h"
#include "base/os/paths.h"
#include "base/os/sockets.h"
#include "clash/finder.h"
#include "engine/inspect.h"
#include "engine/language.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <stdbool.h>

// The file that --record writes. An existing recording is kept until the new trace is complete;
// meanwhile the new bytes go to a partial file in the same folder.
typedef struct recording {
    int descriptor;      // -1 once writing has failed
    char *old, *partial; // both NULL unless there is an old file to replace
} recording;

// Symbolic links are resolved, so that they will lead to the new file.
static bool open_partial(recording *file, const char *path) {
    sp_close(&file->descriptor);
    file->old = sp_real_path(path);
    file->partial = file->old ? sp_create_partial(file->old) : NULL;
    file->descriptor = file->partial ? sp_open_to_write(file->partial) : -1;
    return file->descriptor >= 0;
}

// If the recording was not finished, logs where the bytes so far are.
static void close_recording(recording *file) {
    sp_close(&file->descriptor);
    if (file->partial && sp_file_describe(file->partial).size == 0)
        g_unlink(file->partial);
    else if (file->partial)
        sp_log("%s is as it was; what was received is in %s", file->old, file->partial);
    free(file->partial);
    free(file->old);
    free(file);
}

static recording *open_recording(const char *path, char **error) {
    const sp_file_facts old = sp_file_describe(path);
    recording *file = sp_new_zeroed(recording, 1);
    file->descriptor = sp_open_to_write(path);
    if (file->descriptor >= 0 && (!old.is_regular || old.size == 0 || open_partial(file, path)))
        return file;
    sp_fail(error, "cannot record to %s: %s", path, g_strerror(errno));
    close_recording(file);
    return NULL;
}

// Writes unbuffered, so that the bytes survive a killed process. Nothing is written after a
// failure, so that the file has no hole.
static bool write_recording(recording *file, const char *bytes, size_t length, char **error) {
    if (file->descriptor < 0 || sp_write_all(file->descriptor, bytes, length))
        return true;
    sp_fail(error, "the recording has stopped: %s; it keeps all that was written before that",
            g_strerror(errno));
    sp_close(&file->descriptor);
    return false;
}

// Renames the partial file over the old recording, unless writing has failed.
static bool commit_recording(recording *file, char **error) {
    if (!file->partial || file->descriptor < 0)
        return true;
    if (!sp_write_through(file->descriptor) || g_rename(file->partial, file->old) != 0)
        return sp_fail(error, "cannot record to %s: %s", file->old, g_strerror(errno));
    sp_dispose(&file->partial, free);
    return true;
}

// Where a trace's bytes come from: a file, a pipe, a socket, a leader or an imported log.
typedef struct byte_source {
    int descriptor;
    sp_wakeup wakeup; // ends the wait for input
    bool live;        // not a regular file
    sp_file_facts file;
    char *address;         // where the listener is bound, or NULL
    bool listening;        // the descriptor still waits for a connection
    sp_byte_log *byte_log; // read in place of a descriptor, or NULL
    uint64_t offset;       // of the next byte in the byte log or in the imported trace
    sp_import *import;     // read in place of a descriptor, or NULL
} byte_source;

static bool open_path(byte_source *source, const char *path, char **error) {
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    source->descriptor = sp_open_to_read(path);
    if (source->descriptor < 0 || !sp_file_describe_open(source->descriptor, &source->file))
        return sp_fail(error, "cannot read %s: %s", name, g_strerror(errno));
    if (source->file.is_folder)
        return sp_fail(error, "%s is a directory, not a trace", name);
    source->live = !source->file.is_regular;
    return source->live || source->file.size > 0 || sp_fail(error, "%s is empty", name);
}

// The source will be the first connection to [HOST:]PORT that sends something.
static bool open_listener(byte_source *source, const char *address, char **error) {
    source->descriptor = sp_socket_listen(address, error);
    if (source->descriptor < 0)
        return false;
    source->listening = true;
    source->address = sp_socket_address(source->descriptor);
    sp_log("listening on %s", source->address);
    return true;
}

// Options that describe a log make each operand one, whatever its name, unless that ends in .vtf.
static bool is_log(const char *path, const sp_options *options) {
    const sp_trace_paths operands = sp_traces_of(options);
    return !options->listen && !options->join &&
           (sp_is_log_name(path) || (options->describes_log && !sp_file_is(path, ".vtf") &&
                                     g_strv_contains(operands.items, path)));
}

static bool open_log(byte_source *source, const char *path, const sp_options *options,
                     char **error) {
    source->import = sp_import_log(path, &options->log, error);
    source->live = false;
    source->file.size = source->import ? sp_import_trace(source->import).length : 0;
    return source->import;
}

// `path` is "-" for standard input. Close the source even if this fails.
static bool open_source(byte_source *source, const char *path, const sp_options *options,
                        char **error) {
    *source = (byte_source){.descriptor = -1, .wakeup = SP_NO_WAKEUP, .live = true};
    if (is_log(path, options))
        return sp_wakeup_open(&source->wakeup, error) && open_log(source, path, options, error);
    if (options->join)
        source->byte_log =
            options->byte_log ? sp_byte_log_retain(options->byte_log) : sp_byte_log_create();
    return sp_wakeup_open(&source->wakeup, error) &&
           (options->join || (options->listen ? open_listener(source, options->listen, error)
                                              : open_path(source, path, error)));
}

static void close_source(byte_source *source) {
    sp_dispose(&source->byte_log, sp_byte_log_release);
    sp_dispose(&source->import, sp_import_destroy);
    free(source->address);
    sp_close(&source->descriptor);
    sp_wakeup_close(&source->wakeup);
}

static size_t read_byte_log(byte_source *source, char *bytes, size_t capacity) {
    sp_byte_log_wait(source->byte_log, source->offset);
    const size_t length = sp_byte_log_read(source->byte_log, source->offset, bytes, capacity);
    source->offset += length;
    return length;
}

static size_t read_import(byte_source *source, char *bytes, size_t capacity) {
    const sp_slice trace = sp_import_trace(source->import);
    const size_t length = MIN(capacity, trace.length - source->offset);
    memcpy(bytes, trace.text + source->offset, length);
    source->offset += length;
    return length;
}

static void accept_sender(byte_source *source) {
    int listener = source->descriptor;
    source->descriptor = sp_socket_await_sender(listener, source->wakeup.descriptor);
    source->listening = false;
    sp_close(&listener);
}

// Waits for some bytes and returns their count: 0 at the end, on failure, or once interrupted.
static size_t read_source(byte_source *source, char *bytes, size_t capacity, char **error) {
    if (source->byte_log)
        return read_byte_log(source, bytes, capacity);
    if (source->import)
        return read_import(source, bytes, capacity);
    if (source->listening)
        accept_sender(source);
    for (;;) {
        GPollFD waits[] = {{.fd = source->wakeup.descriptor, .events = G_IO_IN},
                           {.fd = source->descriptor, .events = G_IO_IN}};
        const bool ready = g_poll(waits, SP_COUNT_OF(waits), -1) > 0;
        if (ready && waits[0].revents)
            return 0;
        const gssize length = ready ? sp_read_some(source->descriptor, bytes, capacity) : -1;
        if (length >= 0)
            return (size_t)length;
        if (!sp_is_busy()) {
            sp_fail(error, "cannot read the trace: %s", g_strerror(errno));
            return 0;
        }
    }
}

// Small enough to stay in the processor's cache between the read and the parse.
enum { CHUNK_BYTES = 128 * 1024 };

struct sp_input {
    byte_source source;
    sp_trace *trace;
    sp_input_listener listener;
    sp_report report;
    sp_clash_finder *finder; // under --motion
    recording *record;       // under --record
    bool cut_short;          // the trace has ended inside a statement
    sp_byte_log *shared;     // under --share
    GString *unsorted;       // all the text so far, under --sort
    GAsyncQueue *arrived;    // of GBytes, from the drainer to the feeder; empty bytes mean the end
    GThread *drainer, *feeder;
    atomic_bool stopping, ended;
    _Atomic uint64_t received, fed;
    char *_Atomic failure;
    char chunk[CHUNK_BYTES];
};

static void on_diagnostic(const sp_diagnostic *diagnostic, void *context) {
    sp_input *input = context;
    sp_diagnostic located = *diagnostic;
    if (input->source.import)
        sp_import_locate(input->source.import, &located);
    sp_report_add(&input->report, &located);
    input->cut_short |= diagnostic->code == SP_CODE_CUT_SHORT;
    if (input->listener.on_diagnostic)
        input->listener.on_diagnostic(&located, input->listener.context);
}

static void on_echo(const char *bytes, size_t length, void *context) {
    const sp_input *input = context;
    if (input->shared)
        sp_byte_log_append(input->shared, (sp_slice){bytes, length});
    if (input->listener.on_echo)
        input->listener.on_echo(bytes, length, input->listener.context);
}

static sp_trace *create_trace(sp_input *input, const char *path, const sp_options *options) {
    const bool standard = g_str_equal(path, "-");
    const bool remote = options->listen || options->join;
    SP_AUTOFREE char *folder = g_path_get_dirname(path);
    // A log's models are named on the command line, and so are found from the working folder.
    SP_AUTOFREE char *imported = input->source.import ? sp_format("%s, as imported", path) : NULL;
    return sp_trace_create(
        &(sp_trace_options){.name = remote     ? "<network>"
                                    : imported ? imported
                                    : standard ? NULL
                                               : path,
                            .folder = input->source.live || imported ? NULL : folder,
                            .model_folders = (const char *const *)options->model_folders,
                            .max_particles = options->max_particles,
                            .check_motion = options->motion,
                            .keep_source = options->motion,
                            .confined = remote,
                            .realtime = options->realtime,
                            .on_diagnostic = on_diagnostic,
                            .on_echo = input->shared || input->listener.on_echo ? on_echo : NULL,
                            .context = input});
}

// Whether a file is the log, or one of its tables.
static bool is_imported(const byte_source *source, sp_file_facts file) {
    for (const char *const *path = source->import ? sp_import_files(source->import) : NULL;
         path && *path; path++)
        if (sp_is_same_file(file, sp_file_describe(*path)))
            return true;
    return false;
}

static bool open_record(sp_input *input, const char *path, char **error) {
    if (sp_is_same_file(sp_file_describe(path), input->source.file))
        return sp_fail(error, "cannot record to %s: it is the trace itself", path);
    if (is_imported(&input->source, sp_file_describe(path)))
        return sp_fail(error, "cannot record to %s: the trace is imported from that file", path);
    input->record = open_recording(path, error);
    return input->record;
}

sp_input *sp_input_open(const char *path, const sp_options *options,
                        const sp_input_listener *listener, char **error) {
    if (sp_file_is(path, ".glb .gltf .obj .fbx .dae .stl .ply .ifc .ifczip .wrl")) {
        sp_fail(error,
                "%s is a model, not a trace. To see it, play a trace that says: "
                "CLASS C \"%s\"; CREATE A C; PLACE A AT (0,0,0);",
                path, path);
        return NULL;
    }
    // A file dropped on the window later must not overwrite the recording.
    const char *record = g_strcmp0(path, options->operand) == 0 ? options->record : NULL;
    sp_input *input = sp_new_zeroed(sp_input, 1);
    if (!open_source(&input->source, path, options, error) ||
        (record && !open_record(input, record, error))) {
        close_source(&input->source);
        free(input);
        return NULL;
    }
    input->listener = listener ? *listener : (sp_input_listener){0};
    input->shared = options->share ? sp_byte_log_create() : NULL;
    input->unsorted = options->sort ? g_string_new(NULL) : NULL;
    input->trace = create_trace(input, path, options);
    input->finder = options->motion ? sp_clash_finder_create(input->trace) : NULL;
    return input;
}

bool sp_input_close(sp_input *input) {
    input->stopping = true;
    sp_wakeup_signal(&input->source.wakeup);
    if (input->source.byte_log)
        sp_byte_log_end(input->source.byte_log);
    sp_dispose(&input->drainer, g_thread_join);
    sp_dispose(&input->feeder, g_thread_join);
    sp_dispose(&input->arrived, g_async_queue_unref);
    sp_report_close(&input->report);
    const bool good = !input->failure && sp_trace_progress(input->trace).errors == 0;
    sp_dispose(&input->finder, sp_clash_finder_destroy);
    sp_trace_destroy(input->trace);
    close_source(&input->source);
    sp_dispose(&input->record, close_recording);
    if (input->unsorted)
        g_string_free(input->unsorted, true);
    sp_dispose(&input->shared, sp_byte_log_release);
    free(input->failure);
    free(input);
    return good;
}

sp_trace *sp_input_trace(const sp_input *input) {
    return input->trace;
}

sp_input_status sp_input_status_of(sp_input *input) {
    sp_input_status status = {.live = input->source.live, .ended = input->ended};
    status.fed = input->fed;
    const uint64_t received = input->received;
    status.size = MAX(status.live ? 0 : input->source.file.size, received);
    status.failure = input->failure;
    status.address = input->source.address;
    status.byte_log = input->shared;
    return status;
}

bool sp_input_check_outputs(const sp_input *input, const char *const *outputs, char **error) {
    g_auto(GStrv) paths = sp_trace_files(input->trace);
    for (; *outputs; outputs++) {
        const sp_file_facts output = sp_file_describe(*outputs);
        if (sp_is_same_file(output, input->source.file))
            return sp_fail(error, "cannot write %s: it is the trace itself", *outputs);
        if (is_imported(&input->source, output))
            return sp_fail(error, "cannot write %s: the trace is imported from that file",
                           *outputs);
        for (char **path = paths; output.is_regular && *path; path++)
            if (sp_is_same_file(output, sp_file_describe(*path)))
                return sp_fail(error, "cannot write %s: the trace reads that file, as %s", *outputs,
                               *path);
    }
    return true;
}

static void note_failure(sp_input *input, const char *message) {
    sp_log("%s", message);
    if (!input->failure)
        input->failure = sp_copy_text(message);
}

// Reads into `chunk`, records the bytes under --record, and returns their count.
static size_t receive(sp_input *input) {
    SP_AUTOFREE char *error = NULL;
    const size_t length = read_source(&input->source, input->chunk, CHUNK_BYTES, &error);
    if (input->record && length > 0)
        write_recording(input->record, input->chunk, length, &error);
    input->received += length;
    if (error)
        note_failure(input, error);
    else if (input->received == 0 && !input->stopping)
        note_failure(input, "the input is empty: it ended before its first byte");
    return length;
}

static void finish_record(sp_input *input) {
    SP_AUTOFREE char *error = NULL;
    const char *const replaced[] = {input->record->old, NULL};
    if (!sp_input_check_outputs(input, replaced, &error) ||
        !commit_recording(input->record, &error))
        note_failure(input, error);
}

// Looks for clashes in what has been read, until more input waits.
static void find_clashes(sp_input *input) {
    const double slice = 0.02; // seconds
    while (input->finder && !input->stopping && sp_clash_finder_run(input->finder, slice))
        if (input->arrived && g_async_queue_length(input->arrived) > 0)
            return;
}

static void tell_progress(const sp_input *input) {
    if (input->listener.on_progress)
        input->listener.on_progress(input->listener.context);
}

static void finish(sp_input *input) {
    if (input->unsorted)
        sp_trace_feed_sorted(input->trace, input->unsorted->str, input->unsorted->len);
    else
        sp_trace_finish(input->trace);
    if (input->shared)
        sp_byte_log_end(input->shared);
    if (input->record && !input->failure && !input->cut_short)
        finish_record(input);
    find_clashes(input);
    sp_report_close(&input->report);
    input->ended = true;
}

// A length of 0 means the end. Returns whether more may follow.
static bool feed(sp_input *input, const char *bytes, size_t length) {
    if (input->stopping)
        return false;
    if (length == 0)
        finish(input);
    else if (input->unsorted)
        g_string_append_len(input->unsorted, bytes, (gssize)length);
    else
        sp_trace_feed(input->trace, bytes, length);
    input->fed += length;
    tell_progress(input);
    return length > 0;
}

bool sp_input_step(sp_input *input) {
    return !input->ended && feed(input, input->chunk, receive(input));
}

void sp_input_read_all(sp_input *input) {
    while (sp_input_step(input))
        continue;
}

static gpointer feed_file(gpointer input) {
    sp_input_read_all(input);
    return NULL;
}

static gpointer drain_pipe(gpointer data) {
    sp_input *input = data;
    size_t length = 0;
    do {
        length = receive(input);
        g_async_queue_push(input->arrived, g_bytes_new(input->chunk, length));
    } while (length > 0);
    return NULL;
}

static gpointer feed_drained(gpointer data) {
    sp_input *input = data;
    for (bool more = true; more;) {
        GBytes *bytes = g_async_queue_pop(input->arrived);
        more = feed(input, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        g_bytes_unref(bytes);
        if (more && input->finder && g_async_queue_length(input->arrived) <= 0) {
            find_clashes(input);
            tell_progress(input);
        }
    }
    return NULL;
}

void sp_input_start(sp_input *input) {
    if (input->source.live) {
        input->arrived = g_async_queue_new_full((GDestroyNotify)g_bytes_unref);
        input->drainer = g_thread_new("drainer", drain_pipe, input);
    }
    input->feeder = g_thread_new("feeder", input->source.live ? feed_drained : feed_file, input);
}
