#include "app/window/document.h"

#include "app/options.h"
#include "base/instant.h"
#include "base/os/paths.h"
#include "base/text.h"

static const gint64 settled_after = G_USEC_PER_SEC / 5;

// Seconds of work on a frame before a preview is shown instead, and then between polls for input.
static const double first_slice = 0.3, later_slices = 0.08;

struct sp_document {
    char *path;
    sp_input *input;
    sp_trace_lists *lists;
    sp_playback *playback;
    bool failure_reported;

    sp_file_facts opened, seen;
    gint64 seen_since;
};

static bool same_version(sp_file_facts a, sp_file_facts b) {
    return a.changed == b.changed && a.size == b.size && a.inode == b.inode;
}

static void on_diagnostic(const sp_diagnostic *diagnostic, void *lists) {
    sp_trace_lists_report(lists, diagnostic);
}

sp_document *sp_document_open(const char *path, const sp_options *options, char **error) {
    sp_options reading = *options;
    reading.motion = TRUE;
    const sp_file_facts opened = sp_file_describe(path);
    sp_trace_lists *lists = sp_trace_lists_create();
    sp_input *input = sp_input_open(
        path, &reading, &(sp_input_listener){.on_diagnostic = on_diagnostic, .context = lists},
        error);
    if (!input) {
        sp_trace_lists_destroy(lists);
        return NULL;
    }
    const bool standard_input = g_str_equal(path, "-");
    const sp_input_status status = sp_input_status_of(input);
    SP_AUTOFREE char *name = sp_base_name(status.address ? status.address : path);
    sp_document *document = sp_new(sp_document, 1);
    *document = (sp_document){
        .path = standard_input || status.live ? NULL : sp_copy_text(path),
        .input = input,
        .playback = sp_playback_create(&(sp_playback_options){
            standard_input ? "standard input" : name, sp_input_trace(input), lists, status.live,
            options->threads, first_slice, later_slices}),
        .lists = lists,
        .opened = opened,
        .seen = opened,
    };
    return document;
}

void sp_document_start(sp_document *document) {
    sp_input_start(document->input);
}

bool sp_document_close(sp_document *document) {
    sp_playback_destroy(document->playback);
    const bool clean = sp_input_close(document->input);
    sp_trace_lists_destroy(document->lists);
    free(document->path);
    free(document);
    return clean;
}

const char *sp_document_path(const sp_document *document) {
    return document->path;
}

sp_byte_log *sp_document_byte_log(const sp_document *document) {
    return sp_input_status_of(document->input).byte_log;
}

sp_playback *sp_document_playback(const sp_document *document) {
    return document->playback;
}

void sp_document_update(sp_document *document) {
    const sp_input_status status = sp_input_status_of(document->input);
    sp_playback_set_loaded(document->playback,
                           status.size > 0 ? (double)status.fed / (double)status.size : 0);
}

const char *sp_document_take_failure(sp_document *document) {
    const char *failure =
        document->failure_reported ? NULL : sp_input_status_of(document->input).failure;
    document->failure_reported |= failure != NULL;
    return failure;
}

bool sp_document_take_change(sp_document *document) {
    if (!document->path)
        return false;
    const sp_file_facts latest = sp_file_describe(document->path);
    const gint64 now = sp_wall_microseconds();
    if (!same_version(latest, document->seen)) {
        document->seen = latest;
        document->seen_since = now;
    }
    // An empty or missing file is about to be written again.
    if (same_version(latest, document->opened) || latest.size == 0 ||
        now - document->seen_since < settled_after)
        return false;
    document->opened = latest;
    return true;
}
