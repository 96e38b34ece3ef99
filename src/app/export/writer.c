#include "app/export/writer.h"

#include "app/export/encoder.h"
#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/interrupt.h"

#include <errno.h>
#include <glib.h>
#include <stdatomic.h>

enum { MOST_THREADS = 8, POLL_MICROSECONDS = 50000 };

typedef struct picture_slot {
    sp_picture picture; // without pixels until it is first borrowed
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
    SP_AUTOFREE char *path = sp_output_path(&writer->output, full->frame);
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

// One thread keeps a stream's frames in order. Files need none.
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
