// What the -o of `render` names.
#pragma once

#include "app/options.h"

typedef enum sp_target_kind {
    SP_TARGET_STILL,
    SP_TARGET_NUMBERED,
    SP_TARGET_STREAM,
    SP_TARGET_VIDEO,
} sp_target_kind;

typedef struct sp_target {
    sp_target_kind kind;
    const char *path;
    // Numbered pictures: which bytes of the path stand for the number, and its least width.
    int number_start, number_end, digits;
} sp_target;

// Fails on a wrong call. The target borrows the options' path.
bool sp_target_read(sp_target *target, const sp_options *options, char **error);

// Finds out before the work, as far as can be, whether it could be written.
bool sp_target_check(const sp_target *target, char **error);

// The files that writing the frames from `first` up to `end` would replace. Free with g_strfreev.
char **sp_target_existing(const sp_target *target, uint64_t first, uint64_t end);

// The PNG for a frame. Free it with free.
char *sp_target_path(const sp_target *target, uint64_t frame);
