#include "app/export/output.h"

#include "app/export/encoder.h"
#include "assets/files.h"
#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/interrupt.h"
#include "base/os/paths.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>

// Finds the last %d or %05d in the file's base name. Every other character is literal.
static bool find_number(sp_output *output) {
    g_autoptr(GRegex) pattern =
        g_regex_new("^.*(%([0-9]{0,2})d)[^/]*$", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, output->path, 0, &match))
        return false;
    g_match_info_fetch_pos(match, 1, &output->number_start, &output->number_end);
    output->digits = (int)g_ascii_strtoll(output->path + output->number_start + 1, NULL, 10);
    return true;
}

bool sp_output_read(sp_output *output, const sp_options *options, char **error) {
    const char *path = options->output;
    *output = (sp_output){.kind = SP_OUTPUT_STREAM, .path = path};
    if (g_str_equal(path, "-"))
        return !sp_is_terminal(SP_STANDARD_OUTPUT) ||
               sp_fail(error, "-o - writes pictures to standard output, which is a terminal");
    if (sp_file_is(path, ".png")) {
        output->kind = options->at ? SP_OUTPUT_STILL : SP_OUTPUT_NUMBERED;
        return options->at || find_number(output) ||
               sp_fail(error, "give --at for one picture, or a name like frame%%05d.png for many");
    }
    output->kind = SP_OUTPUT_VIDEO;
    if (!sp_encoder_takes(path))
        return sp_fail(error, "cannot tell what '%s' is to be: end it in .png, .mp4, .webm or .gif",
                       path);
    return !options->at ||
           sp_fail(error, "--at is for one picture; a video starts at --from and ends at --to");
}

bool sp_output_check(const sp_output *output, char **error) {
    if (output->kind == SP_OUTPUT_STREAM)
        return true;
    SP_AUTOFREE char *folder = g_path_get_dirname(output->path);
    if (g_file_test(output->path, G_FILE_TEST_IS_DIR))
        return sp_fail(error, "cannot write %s: it is a directory", output->path);
    if (!sp_folder_is_writable(folder))
        return sp_fail(error, "cannot write %s: %s", output->path, g_strerror(errno));
    return output->kind != SP_OUTPUT_VIDEO || sp_encoder_is_installed(error);
}

static char *frame_path(const sp_output *output, uint64_t frame) {
    if (output->kind != SP_OUTPUT_NUMBERED)
        return sp_copy_text(output->path);
    return sp_format("%.*s%0*" PRIu64 "%s", output->number_start, output->path, output->digits,
                     frame, output->path + output->number_end);
}

static void add_if_there(GStrvBuilder *found, const sp_output *output, uint64_t frame) {
    SP_AUTOFREE char *path = frame_path(output, frame);
    if (sp_file_describe(path).is_regular)
        g_strv_builder_add(found, path);
}

char **sp_output_existing(const sp_output *output, uint64_t first, uint64_t end) {
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    if (output->kind == SP_OUTPUT_STILL || output->kind == SP_OUTPUT_VIDEO)
        add_if_there(found, output, 0);
    if (output->kind != SP_OUTPUT_NUMBERED)
        return g_strv_builder_end(found);
    const char *slash = strrchr(output->path, '/');
    const size_t before = (size_t)(output->number_start - (slash ? slash + 1 - output->path : 0));
    const size_t around = before + strlen(output->path + output->number_end);
    SP_AUTOFREE char *folder = g_path_get_dirname(output->path);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        SP_AUTOFREE char *digits = strlen(entry) > around
                                       ? g_strndup(entry + before, strlen(entry) - around)
                                       : sp_copy_text("");
        guint64 frame = 0;
        if (g_ascii_string_to_unsigned(digits, 10, first, end - 1, &frame, NULL))
            add_if_there(found, output, frame);
    }
    return g_strv_builder_end(found);
}

enum { MOST_THREADS = 8, POLL_MICROSECONDS = 50000 };

typedef struct picture_slot {
    sp_picture picture; // has no pixels until first borrowed
    uint64_t frame;
} picture_slot;

struct sp_writer {
    sp_output output;
    sp_size size;
    sp_encoder *encoder;
    GThreadPool *pool;
    GAsyncQueue *spare;
    picture_slot slots[MOST_THREADS + 1];
    int slot_count;
    picture_slot *borrowed;
    atomic_uint written;
    atomic_bool failed;
    char *error; // set by the one thread that sets `failed`
};

static bool write_ppm(const sp_picture *picture, char **error) {
    SP_AUTOFREE char *header =
        sp_format("P6\n%d %d\n255\n", picture->size.width, picture->size.height);
    return (sp_write_all(SP_STANDARD_OUTPUT, header, strlen(header)) &&
            sp_write_all(SP_STANDARD_OUTPUT, picture->pixels, sp_picture_bytes(picture))) ||
           sp_fail(error, "cannot write to standard output: %s", g_strerror(errno));
}

static bool write_slot(const sp_writer *writer, const picture_slot *full, char **error) {
    if (writer->encoder)
        return sp_encoder_write(writer->encoder, &full->picture);
    if (writer->output.kind == SP_OUTPUT_STREAM)
        return write_ppm(&full->picture, error);
    SP_AUTOFREE char *path = frame_path(&writer->output, full->frame);
    return sp_picture_save(&full->picture, path, error);
}

static void work(gpointer full, gpointer data) {
    sp_writer *writer = data;
    SP_AUTOFREE char *error = NULL;
    if (!writer->failed && write_slot(writer, full, &error))
        writer->written++;
    else if (!atomic_exchange(&writer->failed, true))
        writer->error = sp_take(&error);
    g_async_queue_push(writer->spare, full);
}

// A single thread keeps a stream's frames in order. Numbered files may be written in any order.
static int count_threads(const sp_output *output, const sp_options *options) {
    const int wanted = options->threads > 0 ? options->threads : (int)g_get_num_processors();
    return output->kind == SP_OUTPUT_NUMBERED ? MIN(wanted, MOST_THREADS) : 1;
}

sp_writer *sp_writer_create(const sp_output *output, const sp_options *options, char **error) {
    sp_encoder *encoder = NULL;
    if (output->kind == SP_OUTPUT_VIDEO) {
        encoder = sp_encoder_start(output->path, options->size, options->fps, error);
        if (!encoder)
            return NULL;
    }
    const int threads = count_threads(output, options);
    sp_writer *writer = sp_new(sp_writer, 1);
    *writer = (sp_writer){.output = *output,
                          .size = options->size,
                          .encoder = encoder,
                          .pool = g_thread_pool_new(work, writer, threads, true, NULL),
                          .spare = g_async_queue_new(),
                          .slot_count = threads + 1};
    for (int i = 0; i < writer->slot_count; i++)
        g_async_queue_push(writer->spare, &writer->slots[i]);
    return writer;
}

static picture_slot *wait_for_slot(sp_writer *writer) {
    picture_slot *spare = NULL;
    while (!spare && !sp_interrupt_is_waiting())
        spare = g_async_queue_timeout_pop(writer->spare, POLL_MICROSECONDS);
    return spare;
}

sp_picture *sp_writer_borrow(sp_writer *writer) {
    writer->borrowed = wait_for_slot(writer);
    if (!writer->borrowed || writer->failed)
        return NULL;
    if (!writer->borrowed->picture.pixels)
        writer->borrowed->picture = sp_picture_create(writer->size);
    return &writer->borrowed->picture;
}

void sp_writer_submit(sp_writer *writer, uint64_t frame) {
    writer->borrowed->frame = frame;
    g_thread_pool_push(writer->pool, sp_take(&writer->borrowed), NULL);
}

// Killing an encoder that has hung frees the thread that writes to it.
static void drain(sp_writer *writer) {
    for (int left = writer->slot_count - (writer->borrowed != NULL); left > 0;) {
        if (writer->encoder && sp_interrupt_is_overdue())
            sp_encoder_kill(writer->encoder);
        left -= g_async_queue_timeout_pop(writer->spare, POLL_MICROSECONDS) != NULL;
    }
}

bool sp_writer_finish(sp_writer *writer, char **error) {
    drain(writer);
    if (writer->encoder)
        return sp_encoder_finish(writer->encoder, error);
    if (!writer->failed && !sp_interrupt_is_waiting())
        return true;
    const char *reason = writer->failed ? writer->error : "interrupted";
    if (writer->output.kind != SP_OUTPUT_NUMBERED)
        return sp_fail(error, "%s", reason);
    return sp_fail(error, "%s; whole pictures written: %u", reason, (unsigned)writer->written);
}

void sp_writer_destroy(sp_writer *writer) {
    if (writer->encoder)
        sp_encoder_kill(writer->encoder);
    g_thread_pool_free(writer->pool, true, true);
    sp_dispose(&writer->encoder, sp_encoder_destroy);
    for (int i = 0; i < writer->slot_count; i++)
        sp_picture_clear(&writer->slots[i].picture);
    g_async_queue_unref(writer->spare);
    sp_dispose(&writer->error, free);
    free(writer);
}
