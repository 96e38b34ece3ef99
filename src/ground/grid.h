// A grid of heights. NAN marks a height that is not known yet.
#pragma once

#include "base/memory.h"
#include "base/vector.h"
#include "siteplay/frame.h"

enum { SP_LARGEST_GRID = 4096 }; // samples a side

#define SP_LARGEST_HEIGHT 1e6 // metres from the level ground
#define SP_MOST_VISITS 4e8    // visits to samples, while triangles or roads are rasterised

typedef struct sp_grid {
    int columns, rows;
    float *values;
} sp_grid;

static inline size_t sp_grid_size(const sp_grid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

static inline float *sp_grid_at(const sp_grid *grid, int column, int row) {
    return &grid->values[(size_t)row * (size_t)grid->columns + (size_t)column];
}

// The samples from `first` to `last` along one axis.
typedef struct sp_sample_range {
    int first, last;
} sp_sample_range;

// The samples, out of `count`, that lie between two places, which are counted in cells.
static inline sp_sample_range sp_samples_between(double low, double high, int count) {
    return (sp_sample_range){(int)CLAMP(ceil(low), 0, count),
                             (int)CLAMP(floor(high), -1, count - 1)};
}

// Smoothstep: from 0 at `low` to 1 at `high`.
static inline double sp_fade(double low, double high, double value) {
    const double share = CLAMP((value - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

// The caller frees the grid's `values`.
sp_grid sp_grid_make(int columns, int rows, float value);

void sp_grid_set_border(sp_grid *grid, float value);

// Interpolates between the known heights: each unknown height becomes the mean of its four
// neighbours. The border must be known.
void sp_grid_fill(sp_grid *grid);
