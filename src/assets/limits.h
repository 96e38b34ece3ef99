// What the reading of one model may use: so much, and more for each megabyte of its files.
#pragma once

#include "base/memory.h"

#include <glib.h>

#define SP_IMPORT_SECONDS 5
#define SP_IMPORT_SECONDS_A_MEGABYTE 3
#define SP_IMPORT_MEGABYTES 1000
#define SP_IMPORT_MEGABYTES_A_MEGABYTE 100

// clang-format off
#define SP_IMPORT_TAKES_LONGER                                                                     \
    "takes longer to read than the limit of " G_STRINGIFY(SP_IMPORT_SECONDS) " s plus "            \
    G_STRINGIFY(SP_IMPORT_SECONDS_A_MEGABYTE) " s a megabyte"
#define SP_IMPORT_NEEDS_MORE                                                                       \
    "needs more memory than the limit of " G_STRINGIFY(SP_IMPORT_MEGABYTES) " MB plus "            \
    G_STRINGIFY(SP_IMPORT_MEGABYTES_A_MEGABYTE) " times its size"
// clang-format on
