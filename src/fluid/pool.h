// The blocks that a time needs, in order of birth, reusing those already held.
#pragma once

#include "fluid/block.h"

enum { SP_BLOCK_SIZES = 11 }; // 1, 2, 4 … SP_LARGEST_BLOCK

typedef SP_ARRAY(sp_block *) sp_blocks;

// Spare blocks, so that steady play allocates nothing.
typedef struct sp_pool {
    sp_blocks spare[SP_BLOCK_SIZES + 1]; // the last are effects'
    sp_blocks old;                       // during a selection, the last one
    uint32_t next_old;
    sp_checkpoint_plan plan;
} sp_pool;

void sp_pool_release(sp_pool *pool);

// Empties the list into the pool.
void sp_pool_return(sp_pool *pool, sp_blocks *blocks);

// Fills an empty list with copies of another's blocks.
void sp_pool_copy(sp_pool *pool, const sp_blocks *from, sp_blocks *to);

// Between these, sp_pool_select is called for each fluid object, in order of their numbers.
void sp_pool_begin_selection(sp_pool *pool, sp_blocks *blocks);
void sp_pool_end_selection(sp_pool *pool);

// Appends the blocks with particles that are born and not too old, and sets their `shown` lanes.
void sp_pool_select(sp_pool *pool, const sp_particle_system *system, double time,
                    sp_blocks *blocks);
