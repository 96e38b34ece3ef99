// What the -o of `render` names.
#pragma once

#include "app/options.h"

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

// Fails on a wrong call. The target borrows the options' path.
bool sp_output_read(sp_output *output, const sp_options *options, char **error);

// Finds out before the work, as far as can be, whether it could be written.
bool sp_output_check(const sp_output *output, char **error);

// The files that writing the frames from `first` up to `end` would replace. Free with g_strfreev.
char **sp_output_existing(const sp_output *output, uint64_t first, uint64_t end);

// The PNG for a frame. Free it with free.
char *sp_output_path(const sp_output *output, uint64_t frame);
