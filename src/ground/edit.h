// One change to the ground, as a rule for each sample. A tile keeps the rule in place of its
// result, so a month of tips takes little memory, and any moment of it can be read at once.
#pragma once

#include "ground/tiles.h"

// A strip of ground that a scoop must not undermine. Its ends count from the edit's axis, along x
// and z.
typedef struct sp_keep_out {
    float from[2], to[2];
    float radius, height;
} sp_keep_out;

enum { SP_MOST_KEEP_OUTS = 6 };

// Where a machine may dig. Faces fall steeply from the rim of its reach and from each strip.
typedef struct sp_scoop_limits {
    sp_keep_out reach; // the ground outside this strip is kept
    sp_keep_out keep_outs[SP_MOST_KEEP_OUTS];
    int keep_out_count;
} sp_scoop_limits;

typedef enum sp_edit_kind {
    SP_EDIT_CUT,     // lowers the ground, with whatever lies on it
    SP_EDIT_STRIP,   // lowers only heaps and rubble
    SP_EDIT_FILL,    // raises the firm ground
    SP_EDIT_PILE,    // adds a heap or rubble
    SP_EDIT_COMPACT, // works the fill within `limits->reach`, and changes no height
} sp_edit_kind;

static inline bool sp_edit_lowers(sp_edit_kind kind) {
    return kind == SP_EDIT_CUT || kind == SP_EDIT_STRIP;
}

// The ground moves to a cone, but no farther than a level, a design surface and the limits. The
// cone is upside down for an edit that lowers. Heights are above the terrain's origin.
typedef struct sp_ground_edit {
    double x, z;                   // the cone's axis, in the world
    const sp_scoop_limits *limits; // NULL for none
    float tip, slope;              // an infinite tip leaves only the other bounds
    float reach;                   // nothing changes farther from the axis
    float level;
    uint32_t cover; // of the ground that moves
    sp_edit_kind kind;
} sp_ground_edit;

// An edit with no cone and no bounds yet.
static inline sp_ground_edit sp_unbounded_edit(sp_edit_kind kind, uint32_t cover) {
    const float far = sp_edit_lowers(kind) ? -INFINITY : INFINITY;
    return (sp_ground_edit){
        .tip = far, .reach = INFINITY, .level = far, .cover = cover, .kind = kind};
}

// `design` has a height for each sample of the tile, or is NULL.
void sp_edit_tile(const sp_ground_edit *edit, const sp_tile_place *place, const float *design,
                  sp_tile_samples *samples);

// Whether an edit leaves the same bits with or without an earlier one that has the same design.
bool sp_edit_supersedes(const sp_ground_edit *edit, const sp_ground_edit *earlier);

// The four samples around one cell of a tile, in rows.
typedef struct sp_cell_corners {
    int first; // the number of the first in the tile
    float heights[4], firm[4];
    uint32_t covers[4];
} sp_cell_corners;

static inline int sp_corner_sample(const sp_cell_corners *corners, int corner) {
    return corners->first + (corner >> 1) * SP_TILE_SIDE + (corner & 1);
}

// Gives the same bits as sp_edit_tile.
void sp_edit_cell(const sp_ground_edit *edit, const sp_tile_place *place, const float *design,
                  sp_cell_corners *corners);

// How each sample of a tile answers to the cone's advance, which is its tip's height for an edit
// that raises and minus that for an edit that lowers. A sample moves by the advance less `starts`,
// and at most by `depths`.
typedef struct sp_edit_response {
    float starts[SP_TILE_ROOM], depths[SP_TILE_ROOM];
    float distances[SP_TILE_ROOM]; // from the axis
} sp_edit_response;

void sp_respond_to_edit(const sp_ground_edit *edit, const sp_tile_place *place, const float *design,
                        const sp_tile_samples *samples, sp_edit_response *response);

// Sums up a tile's samples, and returns their volume in heaps, in metres times cells.
double sp_summarize_samples(const sp_tile_samples *samples, sp_tile_summary *summary);

uint64_t sp_hash_edit(uint64_t hash, const sp_ground_edit *edit);
