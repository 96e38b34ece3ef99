// The blocks that a time needs, in order of birth, reusing the blocks of the last time.
#pragma once

#include "fluid/block.h"

enum { SP_BLOCK_SIZES = 11 }; // 1, 2, 4 … SP_LARGEST_BLOCK

typedef SP_ARRAY(sp_block *) sp_blocks;

// Spare blocks, so that steady play allocates nothing.
typedef struct sp_block_pool {
    sp_blocks spare[SP_BLOCK_SIZES + 1]; // the last list is for particle drivers
    sp_blocks old;                       // during a selection, the previous selection
    uint32_t next_old;
    sp_checkpoint_plan plan;
} sp_block_pool;

void sp_block_pool_release(sp_block_pool *pool);

// Empties the list into the pool.
void sp_block_pool_return(sp_block_pool *pool, sp_blocks *blocks);

// Fills an empty list with copies of the blocks of `from`.
void sp_block_pool_copy(sp_block_pool *pool, const sp_blocks *from, sp_blocks *to);

// Between these two calls, call sp_block_pool_select for each fluid object, in order of number.
void sp_block_pool_begin_selection(sp_block_pool *pool, sp_blocks *blocks);
void sp_block_pool_end_selection(sp_block_pool *pool);

// Appends the blocks with particles that are born and not too old, and sets their `output` lanes.
void sp_block_pool_select(sp_block_pool *pool, const sp_particle_system *system, double time,
                          sp_blocks *blocks);
