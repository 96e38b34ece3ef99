// Writes pictures to their target on other threads, while the next ones are drawn.
#pragma once

#include "app/export/output.h"
#include "app/picture.h"

typedef struct sp_writer sp_writer;

sp_writer *sp_writer_create(const sp_output *output, const sp_options *options, char **error);

// Waits for a picture to fill. NULL once writing has failed or an interrupt is waiting.
sp_picture *sp_writer_borrow(sp_writer *writer);

// Takes back the picture last borrowed, to write it. Frames must come in order.
void sp_writer_submit(sp_writer *writer, uint64_t frame);

// Waits for all to be written, and says if any was not. Only now is an old video replaced.
bool sp_writer_finish(sp_writer *writer, char **error);

// A video that sp_writer_finish has not seen is removed.
void sp_writer_destroy(sp_writer *writer);
