#include "app/export/payload.h"

#include "app/export/statements.h"
#include "app/input.h"
#include "app/report.h"
#include "app/state/json.h"
#include "assets/files.h"
#include "base/error.h"
#include "engine/replay.h"

#include <zlib.h>

enum { MOST_FINDINGS = 100000 };

typedef struct payload_writer {
    const sp_options *options;
    GPtrArray *blobs; // of GBytes, each different
    bool clean;
    sp_json json;
} payload_writer;

// What reading one trace gives.
typedef struct trace_contents {
    sp_string echo;
    SP_ARRAY(sp_diagnostic) findings; // each owns its `file` and `message`
    sp_answers *answers;
    size_t answers_written;
} trace_contents;

static void keep_echo(const char *bytes, size_t length, void *context) {
    trace_contents *contents = context;
    sp_string_append_slice(&contents->echo, (sp_slice){bytes, length});
}

// Other diagnostics quote text that is no statement, and the paths of files.
static void keep_finding(const sp_diagnostic *diagnostic, void *context) {
    trace_contents *contents = context;
    if (!diagnostic->is_finding || contents->findings.count == MOST_FINDINGS)
        return;
    sp_diagnostic *kept = sp_push(&contents->findings);
    *kept = *diagnostic;
    kept->file = g_utf8_make_valid(sp_file_name(diagnostic->file), -1);
    kept->message = sp_copy_text(diagnostic->message);
}

static void forget_written(trace_contents *contents) {
    sp_each(finding, &contents->findings) {
        free((char *)finding->file);
        free((char *)finding->message);
    }
    contents->findings.count = contents->echo.count = 0;
    contents->answers_written = sp_answers_count(contents->answers);
}

static void release_contents(trace_contents *contents) {
    forget_written(contents);
    sp_release(&contents->findings);
    sp_release(&contents->echo);
    sp_answers_destroy(contents->answers);
}

static void write_blob_number(payload_writer *writer, const char *key, sp_slice bytes) {
    g_autoptr(GBytes) blob = g_bytes_new(bytes.text, bytes.length);
    guint number = writer->blobs->len;
    if (!g_ptr_array_find_with_equal_func(writer->blobs, blob, g_bytes_equal, &number))
        g_ptr_array_add(writer->blobs, g_bytes_ref(blob));
    sp_json_double(sp_json_key(&writer->json, key), number);
}

static void write_party(sp_json *json, const sp_diagnostic *finding, int which) {
    sp_json_open(json, '{');
    sp_json_double(sp_json_key(json, "id"), which == 0 ? finding->object : finding->other);
    sp_json_text(sp_json_key(json, "name"), finding->names[which]);
    if (finding->has_points) {
        sp_json_open(sp_json_key(json, "point"), '[');
        for (int axis = 0; axis < 3; axis++)
            sp_json_double(json, finding->points[which][axis]);
        sp_json_close(json, ']');
    }
    sp_json_close(json, '}');
}

static void write_finding(sp_json *json, const sp_diagnostic *finding) {
    sp_json_open(json, '{');
    sp_json_double(sp_json_key(json, "code"), finding->code);
    sp_json_text(sp_json_key(json, "file"), finding->file);
    sp_json_double(sp_json_key(json, "line"), (double)finding->line);
    sp_json_text(sp_json_key(json, "message"), finding->message);
    sp_json_double(sp_json_key(json, "time"), finding->time);
    sp_json_double(sp_json_key(json, "distance"), finding->distance);
    sp_json_open(sp_json_key(json, "objects"), '[');
    write_party(json, finding, 0);
    write_party(json, finding, 1);
    sp_json_close(json, ']');
    sp_json_close(json, '}');
}

static void write_trace(payload_writer *writer, const char *path, sp_trace *trace,
                        const trace_contents *contents) {
    sp_json *json = &writer->json;
    SP_AUTOFREE char *name =
        g_utf8_make_valid(g_str_equal(path, "-") ? "trace" : sp_file_name(path), -1);
    g_auto(GStrv) files = sp_trace_file_names(trace);
    sp_string text = sp_bare_statements(sp_string_slice(&contents->echo), files);
    sp_json_open(json, '{');
    sp_json_text(sp_json_key(json, "name"), name);
    write_blob_number(writer, "text", sp_string_slice(&text));
    sp_release(&text);
    sp_json_double(sp_json_key(json, "maxParticles"), (double)writer->options->max_particles);
    sp_json_open(sp_json_key(json, "files"), '{');
    for (size_t i = contents->answers_written; i < sp_answers_count(contents->answers); i++) {
        const sp_answer answer = sp_answers_at(contents->answers, i);
        write_blob_number(writer, answer.request, answer.bytes);
    }
    sp_json_close(json, '}');
    sp_json_open(sp_json_key(json, "findings"), '[');
    sp_each(finding, &contents->findings) write_finding(json, finding);
    sp_json_close(json, ']');
    sp_json_close(json, '}');
}

static bool check_echo(sp_trace *trace, char **error) {
    return !sp_trace_progress(trace).echo_lacks_file ||
           sp_fail(error, "a page cannot hold a file that a DEFINE includes; move the INCLUDE out "
                          "of the definition");
}

static bool read_trace(sp_input *input, const sp_options *options, char **error) {
    sp_input_read_all(input);
    if (sp_input_status_of(input).failure ||
        !sp_input_check_outputs(input, (const char *const[]){options->output, NULL}, error))
        return false;
    if (!options->compared) // where one run ends, another may go on
        sp_warn_of_times(options, sp_trace_progress(sp_input_trace(input)));
    return check_echo(sp_input_trace(input), error);
}

static bool add_trace(payload_writer *writer, const char *path, char **error) {
    sp_options reading = *writer->options;
    reading.motion = true;
    trace_contents contents = {.answers = sp_answers_create()};
    const sp_input_listener listener = {
        .on_diagnostic = keep_finding, .on_echo = keep_echo, .context = &contents};
    sp_input *input = sp_input_open(path, &reading, &listener, error);
    bool read = false;
    if (input) {
        sp_trace_record(sp_input_trace(input), contents.answers);
        read = read_trace(input, &reading, error);
        if (read)
            write_trace(writer, path, sp_input_trace(input), &contents);
        writer->clean &= sp_input_close(input);
    }
    release_contents(&contents);
    return read;
}

static void write_blob(sp_json *json, GBytes *blob) {
    gsize length = 0;
    const Bytef *bytes = g_bytes_get_data(blob, &length);
    uLongf packed_length = compressBound(length);
    SP_AUTOFREE Bytef *packed = sp_new(Bytef, packed_length);
    compress(packed, &packed_length, bytes, length);
    SP_AUTOFREE char *text = g_base64_encode(packed, packed_length);
    sp_json_text(json, text);
}

// Ends the list of traces, and the payload.
static void end_payload(payload_writer *writer) {
    sp_json *json = &writer->json;
    sp_json_close(json, ']');
    sp_json_open(sp_json_key(json, "blobs"), '[');
    for (guint i = 0; i < writer->blobs->len; i++)
        write_blob(json, writer->blobs->pdata[i]);
    sp_json_close(json, ']');
    sp_json_close(json, '}');
    sp_json_end_line(json);
}

static bool write_payload(payload_writer *writer, const char *const *paths, char **error) {
    sp_json *json = &writer->json;
    sp_json_open(json, '{');
    if (writer->options->at)
        sp_json_text(sp_json_key(json, "at"), writer->options->at[0]);
    sp_json_open(sp_json_key(json, "traces"), '[');
    for (; *paths; paths++)
        if (!add_trace(writer, *paths, error))
            return false;
    end_payload(writer);
    return true;
}

char *sp_payload_of(const char *const *paths, const sp_options *options, bool *clean,
                    char **error) {
    g_autoptr(GPtrArray) blobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    SP_AUTOFREE char *text = NULL;
    size_t length = 0;
    payload_writer writer = {options, blobs, true, {.file = open_memstream(&text, &length)}};
    const bool written = write_payload(&writer, paths, error);
    fclose(writer.json.file);
    *clean &= writer.clean;
    if (!written)
        return NULL;
    g_auto(GStrv) pieces = g_strsplit(text, "<", -1);
    return g_strjoinv("\\u003c", pieces);
}

typedef struct payload_printer {
    trace_contents contents; // first, as the listener's functions share one context
    const sp_options *options;
    sp_input *input;
    GAsyncQueue *ended; // gets one item when the input has ended
} payload_printer;

static void print_new_contents(payload_printer *printer) {
    g_autoptr(GPtrArray) blobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    payload_writer writer = {printer->options, blobs, true, {.file = stdout}};
    sp_json_open(&writer.json, '{');
    sp_json_open(sp_json_key(&writer.json, "traces"), '[');
    write_trace(&writer, printer->options->operand, sp_input_trace(printer->input),
                &printer->contents);
    end_payload(&writer);
    fflush(stdout);
    forget_written(&printer->contents);
}

static void print_progress(void *context) {
    payload_printer *printer = context;
    const sp_input_status status = sp_input_status_of(printer->input);
    const bool has_news = printer->contents.echo.count > 0 || printer->contents.findings.count > 0;
    if (status.ended)
        g_async_queue_push(printer->ended, printer);
    else if (status.live && has_news)
        print_new_contents(printer);
}

int sp_print_payloads(const sp_options *options) {
    if (options->compared)
        return sp_log_failure(SP_EXIT_USAGE, "export -o - takes one trace");
    sp_options reading = *options;
    reading.motion = true;
    g_autoptr(GAsyncQueue) ended = g_async_queue_new();
    payload_printer printer = {{.answers = sp_answers_create()}, options, NULL, ended};
    const sp_input_listener listener = {.on_diagnostic = keep_finding,
                                        .on_progress = print_progress,
                                        .on_echo = keep_echo,
                                        .context = &printer};
    SP_AUTOFREE char *error = NULL;
    bool clean = false;
    printer.input = sp_input_open(options->operand, &reading, &listener, &error);
    if (printer.input) {
        sp_trace_record(sp_input_trace(printer.input), printer.contents.answers);
        sp_input_start(printer.input);
        g_async_queue_pop(ended);
        if (!sp_input_status_of(printer.input).failure &&
            check_echo(sp_input_trace(printer.input), &error))
            print_new_contents(&printer);
        clean = sp_input_close(printer.input);
    }
    release_contents(&printer.contents);
    if (error)
        return sp_log_failure(SP_EXIT_FAILED, error);
    return clean && !ferror(stdout) ? SP_EXIT_OK : SP_EXIT_FAILED;
}
