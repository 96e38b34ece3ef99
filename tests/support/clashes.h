// Traces that are read with the clash finder.
#pragma once

#include "engine/clashes.h"
#include "support/replay.h"

// Feeds the text `chunk` bytes at a time, and looks for clashes after each.
replay *replay_with_clashes(const char *text, size_t chunk);

typedef struct clash_list {
    sp_clash items[512];
    size_t count;
} clash_list;

// Free it.
clash_list *clashes_of(const replay *run);
