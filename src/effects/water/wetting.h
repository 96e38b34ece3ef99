// How wet the ground is under inflows and rain: a formula in the nearby inflows, so dust can ask
// about any earlier time. The wetting moves no volume. The stepped state's `film_store` separately
// counts the volume that clings, for the balance. Inflows are the deposit effect's landings
// (deposit/landings.h), and scene/lookahead.h explains the live edge.
#pragma once

#include "base/lifetimes.h"
#include "effects/water/record.h"
#include "scene/lookahead.h"
#include "siteplay/water.h"

#define SP_PATCH_SIDE (SP_WET_SIDE * SP_WET_CELL)
#define SP_INFLOW_SPREAD 1.6 // an inflow's film thins to nothing at this many radii

// A steady flow from the deposits onto one spot, with the properties of the film that it leaves.
typedef struct sp_point_inflow {
    double start, end;   // an end after the wetting's `reached` may still change
    double runoff_start; // the film takes the whole flow until this time, and none after
    double rate, radius;
    sp_vec3 point;
    float depth, drying; // a full film's depth, and the seconds that a full film takes to dry
    sp_id fluid;
} sp_point_inflow;

typedef SP_ARRAY(sp_point_inflow) sp_point_inflows;

// The film on one cell: full at `dry_at` - `drying`, and gone at `dry_at`.
typedef struct sp_cell_film {
    double dry_at, drying;
} sp_cell_film;

typedef struct sp_film_grid {
    sp_cell_film cells[SP_WET_SIDE][SP_WET_SIDE];
} sp_film_grid;

// A cache of the film that a tile's earliest inflows leave.
typedef struct sp_film_snapshot {
    double ready; // when the last of those inflows ended
    sp_film_grid *grid;
} sp_film_snapshot;

typedef struct sp_film_tile_key {
    int64_t column, row;
} sp_film_tile_key;

// The inflows that wet one square tile of the ground.
typedef struct sp_film_tile {
    sp_film_tile_key key;
    sp_indices inflows;
    SP_ARRAY(sp_film_snapshot) snapshots;
    double dry_at; // the whole tile is dry after this time
} sp_film_tile;

// How wet a surface looks and acts with this share of a full film on top.
static inline double sp_wetness_of(double share) {
    return share <= 0 ? 0 : share >= 0.4 ? 1 : sqrt(share / 0.4);
}

// The share of a full film that rain has left at a change of rain, and the share's rate of change.
typedef struct sp_rain_film {
    double time, share, rate;
} sp_rain_film;

typedef struct sp_wetting {
    double reached;    // the wetting is computed up to this time
    double final_time; // no statement read later can change the wetting up to this time
    sp_lookahead lookahead;
    sp_point_inflows inflows;
    sp_indices open; // the inflows that had not ended by `final_time`
    SP_ARRAY(sp_rain_film) rain_films;
    sp_film_tile *tiles; // an stb_ds map
} sp_wetting;

sp_wetting *sp_wetting_create(void);
void sp_wetting_destroy(sp_wetting *wetting);

// Computes the wetting up to the world's time. Returns progress, like sp_simulator's `prepare`.
double sp_wetting_prepare(sp_world *world, int64_t deadline);

// How wet rain has left everything, from 0, dry, to 1.
double sp_rain_wetness(const sp_wetting *wetting, double time);

// How wet rain and inflows have left a place. For later phases, on any thread.
double sp_ground_wetness(const sp_world *world, double x, double z, double time);

// Fills in a tile's patch of wetness for the frame, and returns whether any cell is wet.
bool sp_paint_film_tile(const sp_point_inflows *all, const sp_film_tile *tile, double time,
                        sp_wet_patch *patch);
