#include "app/window/document.h"

#include "app/options.h"
#include "base/os/paths.h"

static const gint64 quiet_after = G_USEC_PER_SEC;
static const gint64 settled_after = G_USEC_PER_SEC / 5;

// Seconds of work on a frame before a preview is shown instead, and then between polls for input.
static const double first_slice = 0.3, later_slices = 0.08;

struct sp_document {
    char *path, *name;
    sp_input *input;
    sp_player *player;
    sp_trace_lists *lists;
    bool failure_reported;

    sp_progress progress;
    gint64 last_growth; // when the progress last changed

    sp_file_facts opened, seen;
    gint64 seen_since;

    const sp_frame *frame; // NULL when a frame must be built
    uint64_t revision;     // of the trace when the frame was built
    bool provisional;
    double unprepared;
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
    const char *address = sp_input_status_of(input).address;
    sp_document *document = sp_new(sp_document, 1);
    *document = (sp_document){
        .path = standard_input || sp_input_status_of(input).live ? NULL : sp_copy_text(path),
        .name = standard_input ? sp_copy_text("standard input")
                               : g_filename_display_basename(address ? address : path),
        .input = input,
        .player = sp_player_create(sp_input_trace(input),
                                   &(sp_player_options){.threads = options->threads}),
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
    sp_player_destroy(document->player);
    const bool clean = sp_input_close(document->input);
    sp_trace_lists_destroy(document->lists);
    free(document->path);
    free(document->name);
    free(document);
    return clean;
}

const char *sp_document_path(const sp_document *document) {
    return document->path;
}

sp_byte_log *sp_document_byte_log(const sp_document *document) {
    return sp_input_status_of(document->input).byte_log;
}

static bool same_progress(const sp_progress *a, const sp_progress *b) {
    return a->revision == b->revision && a->bytes == b->bytes && a->statements == b->statements &&
           a->errors == b->errors && a->warnings == b->warnings && a->finished == b->finished;
}

bool sp_document_update(sp_document *document, sp_shown_trace *shown) {
    sp_trace *trace = sp_input_trace(document->input);
    const sp_input_status status = sp_input_status_of(document->input);
    const sp_progress progress = sp_trace_progress(trace);
    const gint64 now = sp_wall_microseconds();
    const bool grown = !same_progress(&progress, &document->progress);
    document->progress = progress;
    document->last_growth = grown ? now : document->last_growth;
    const bool quiet = !progress.finished && now - document->last_growth > quiet_after;
    const bool changed = grown || quiet != shown->quiet;
    sp_trace_lists_update(document->lists, trace);
    *shown = (sp_shown_trace){
        .name = document->name,
        .trace = trace,
        .lists = document->lists,
        .progress = progress,
        .frame = shown->frame,
        .live = status.live,
        .quiet = quiet,
        .loaded = status.size > 0 ? (double)status.fed / (double)status.size : 0,
    };
    return changed;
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

static bool is_final(const sp_progress *progress, double time) {
    return progress->finished || sp_has_passed(progress, time);
}

bool sp_document_has_reached(const sp_document *document, double time) {
    const sp_progress progress = sp_trace_progress(sp_input_trace(document->input));
    return is_final(&progress, time);
}

const sp_frame *sp_document_frame(sp_document *document, double time, unsigned extras,
                                  bool *is_new) {
    const sp_progress *progress = &document->progress;
    const bool previewed = document->unprepared > 0;
    *is_new =
        !document->frame || document->frame->time != time ||
        (document->provisional && (progress->revision != document->revision || progress->finished));
    if (!*is_new && !previewed)
        return document->frame;
    document->unprepared =
        1 - sp_player_prepare(document->player, time, previewed ? later_slices : first_slice);
    *is_new |= document->unprepared <= 0;
    if (*is_new) {
        document->revision = progress->revision;
        document->provisional = !is_final(progress, time);
        document->frame = (document->unprepared > 0 ? sp_player_preview : sp_player_frame)(
            document->player, time, extras | SP_WITH_DESCRIPTION);
    }
    return document->frame;
}

double sp_document_unprepared(const sp_document *document) {
    return document->unprepared;
}

bool sp_document_set_overrides(sp_document *document, const sp_overrides *overrides) {
    document->frame = NULL;
    return sp_player_override(document->player, overrides);
}
