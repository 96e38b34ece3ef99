// Splits a text into its TIME blocks, for logs that were written one object at a time.
#pragma once

#include "trace/parser.h"

typedef struct sp_time_block {
    sp_slice text;
    uint32_t line;
    uint64_t column;
    sp_slice written; // the TIME's argument; empty for the preamble, and from END on
    double time;
} sp_time_block;

typedef SP_ARRAY(sp_time_block) sp_time_blocks;

// The first block is what comes before any TIME. The text is read with the setup of `parser`.
sp_time_blocks sp_find_time_blocks(const sp_parser *parser, sp_slice text);

// Orders all blocks but the first, stably. A bare time counts `unit` seconds.
void sp_sort_time_blocks(sp_time_blocks *blocks, double unit);
