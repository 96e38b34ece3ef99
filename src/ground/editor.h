// Makes the next terrain from the last. An edit has three steps: choose the tiles, find how far the
// edit must advance to move a volume, and apply it.
#pragma once

#include "base/arena.h"
#include "ground/edit.h"
#include "ground/tile_cache.h"

typedef struct sp_chosen_tile {
    sp_tile_key key;
    const float *design; // NULL, or heights that last as long as the new terrain
    sp_tile_summary summary;
    sp_tile_samples samples;
} sp_chosen_tile;

// One sample's part in the volume that an edit moves; see sp_edit_response.
typedef struct sp_volume_term {
    float start, depth, area, distance;
} sp_volume_term;

enum { SP_SPENT_HOLLOWS = 256 };

// All zeros is a valid start. Every terrain that an editor makes lasts until `arena` is released.
typedef struct sp_terrain_editor {
    sp_arena arena;
    SP_ARRAY(sp_chosen_tile) chosen;
    SP_ARRAY(sp_volume_term) terms;           // scratch space
    sp_tile_cache *cache;                     // NULL for none; the editor does not own it
    uint64_t spent_hollows[SP_SPENT_HOLLOWS]; // a cache of the digs that found nothing to take
} sp_terrain_editor;

void sp_terrain_editor_release(sp_terrain_editor *editor);

// Adds a square to the chosen tiles. If the square is changed, any finer tiles in it are lost.
sp_chosen_tile *sp_choose_tile(sp_terrain_editor *editor, const sp_terrain *terrain,
                               sp_tile_key key, const float *design);

typedef struct sp_edit_resolution {
    int level; // of the coarsest tiles that the edit may use
    // Where loose material lies this deep, finer tiles are merged up to `merged_level`; 0 for
    // never.
    double merge_depth;
    int merged_level;
} sp_edit_resolution;

// Chooses the tiles that an edit may change within its reach.
void sp_choose_tiles_reached(sp_terrain_editor *editor, const sp_terrain *terrain,
                             const sp_ground_edit *edit, sp_edit_resolution wanted);

typedef struct sp_edit_solution {
    double volume; // that is moved: less than was asked for if the chosen tiles have no more
    double extent; // the distance from the axis of the farthest sample that moves
} sp_edit_solution;

// Draws an edit's tip back until the edit moves no more than a volume in the chosen tiles.
sp_edit_solution sp_solve_edit(sp_terrain_editor *editor, const sp_terrain *terrain,
                               sp_ground_edit *edit, double volume);

// Applies an edit to the chosen tiles, and clears the choice. Returns `terrain` itself if nothing
// changes. `design_digest` identifies the tiles' designs. `heaped` is the exact volume of a new
// heap; for any other edit it is 0, and the samples tell what is taken from heaps.
const sp_terrain *sp_apply_edit(sp_terrain_editor *editor, const sp_terrain *terrain,
                                const sp_ground_edit *edit, uint64_t design_digest, double heaped);

// Stores the chosen tiles with the samples that they now have, and clears the choice. `digest`
// identifies the change, and `heaped` is the volume in all heaps afterwards.
const sp_terrain *sp_store_chosen(sp_terrain_editor *editor, const sp_terrain *terrain,
                                  uint64_t digest, double heaped);
