// Sparse blocks of voxels, and particles sorted into them.
#pragma once

#include "effects/surface/shell.h"
#include "effects/surface/voxels.h"

#include <glib.h>

typedef struct sp_lattice {
    GHashTable *by_place;
    SP_ARRAY(sp_voxel_block *) used; // by this build, in the order in which it first needed them
    sp_voxel_block *recent[8];       // of those, by which of their coordinates are odd
    uint64_t build;
} sp_lattice;

void sp_lattice_open(sp_lattice *lattice);
void sp_lattice_close(sp_lattice *lattice);

// Starts a build, in which each particle leaves a footprint in the blocks that it touches. Takes
// the blocks and the effort from `budget`, and stops with false as soon as that runs out.
bool sp_lattice_sort(sp_lattice *lattice, const sp_fluid *fluid, const sp_shell_settings *settings,
                     sp_shell_cost *budget);

// Makes one of SP_AROUND a block part of this build.
void sp_lattice_use_beside(sp_lattice *lattice, const sp_voxel_block *block, int which);

// Frees the blocks that this build has not used.
void sp_lattice_sweep(sp_lattice *lattice);

// Those with particles in them. Any thread.
void sp_lattice_look_around(const sp_lattice *lattice, const sp_voxel_block *block,
                            sp_blocks_around around);
