// The output of `render`, as -o names it, and the threads that write pictures there while the next
// are drawn.
#pragma once

#include "app/options.h"
#include "app/picture.h"

typedef enum sp_output_kind {
    SP_OUTPUT_STILL,
    SP_OUTPUT_NUMBERED,
    SP_OUTPUT_STREAM,
    SP_OUTPUT_VIDEO,
} sp_output_kind;

typedef struct sp_output {
    sp_output_kind kind;
    const char *path;
    // Numbered pictures: which bytes of the path stand for the number, and its least width.
    int number_start, number_end, digits;
} sp_output;

// Fails on a usage error. The output borrows the options' path.
bool sp_output_read(sp_output *output, const sp_options *options, char **error);

// Checks before the work starts, as far as possible, that the output can be written.
bool sp_output_check(const sp_output *output, char **error);

// The files that writing the frames from `first` up to `end` would replace. Free with g_strfreev.
char **sp_output_existing(const sp_output *output, uint64_t first, uint64_t end);

typedef struct sp_writer sp_writer;

sp_writer *sp_writer_create(const sp_output *output, const sp_options *options, char **error);

// Waits for a picture to fill. NULL once writing has failed or an interrupt is waiting.
sp_picture *sp_writer_borrow(sp_writer *writer);

// Queues the picture last borrowed for writing. Frames must come in order.
void sp_writer_submit(sp_writer *writer, uint64_t frame);

// Waits for every picture, and fails if any was not written. Only now is an old video replaced.
bool sp_writer_finish(sp_writer *writer, char **error);

// Removes a partial video, unless sp_writer_finish was called.
void sp_writer_destroy(sp_writer *writer);
