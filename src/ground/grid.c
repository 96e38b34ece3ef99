#include "ground/grid.h"

enum { SWEEPS = 16 };

sp_grid sp_grid_make(int columns, int rows, float value) {
    sp_grid grid = {columns, rows, NULL};
    grid.values = sp_new_zeroed(float, sp_grid_size(&grid));
    for (size_t i = 0; i < sp_grid_size(&grid); i++)
        grid.values[i] = value;
    return grid;
}

void sp_grid_set_border(sp_grid *grid, float value) {
    for (int column = 0; column < grid->columns; column++)
        *sp_grid_at(grid, column, 0) = *sp_grid_at(grid, column, grid->rows - 1) = value;
    for (int row = 0; row < grid->rows; row++)
        *sp_grid_at(grid, 0, row) = *sp_grid_at(grid, grid->columns - 1, row) = value;
}

// The mean of the known heights in a square of four, or NAN.
static float mean_of_square(const sp_grid *grid, int column, int row) {
    float sum = 0;
    float count = 0;
    for (int r = row; r < MIN(row + 2, grid->rows); r++)
        for (int c = column; c < MIN(column + 2, grid->columns); c++)
            if (!isnan(*sp_grid_at(grid, c, r))) {
                sum += *sp_grid_at(grid, c, r);
                count++;
            }
    return count > 0 ? sum / count : NAN;
}

static sp_grid halve(const sp_grid *grid) {
    const sp_grid half = sp_grid_make((grid->columns + 1) / 2, (grid->rows + 1) / 2, NAN);
    for (int row = 0; row < half.rows; row++)
        for (int column = 0; column < half.columns; column++)
            *sp_grid_at(&half, column, row) = mean_of_square(grid, 2 * column, 2 * row);
    return half;
}

// Interpolates a sample from the half-size grid. The sample lies a quarter of the way from the
// middle of its square to the middle of the next.
static float guess_from(const sp_grid *half, int column, int row) {
    const int c = column / 2;
    const int r = row / 2;
    const int next_c = MIN(c + (column % 2 ? 1 : -1), half->columns - 1);
    const int next_r = MIN(r + (row % 2 ? 1 : -1), half->rows - 1);
    const float beside = *sp_grid_at(half, next_c, r) + *sp_grid_at(half, c, next_r);
    return (9 * *sp_grid_at(half, c, r) + 3 * beside + *sp_grid_at(half, next_c, next_r)) / 16;
}

// One red-black Gauss-Seidel sweep, over the samples of one colour.
static void relax(sp_grid *grid, const bool *unknown, int color) {
    const int down = grid->columns;
    for (int row = 1; row < grid->rows - 1; row++)
        for (int column = 1 + (row + color) % 2; column < grid->columns - 1; column += 2) {
            float *at = sp_grid_at(grid, column, row);
            if (unknown[at - grid->values])
                *at = (at[-1] + at[1] + at[-down] + at[down]) / 4;
        }
}

// Laplace's equation, from coarse to fine: sweeps alone would spread a height one sample at a time.
void sp_grid_fill(sp_grid *grid) {
    if (MIN(grid->columns, grid->rows) <= 2)
        return;
    sp_grid half = halve(grid);
    sp_grid_fill(&half);
    bool *unknown = sp_new_zeroed(bool, sp_grid_size(grid));
    for (int row = 1; row < grid->rows - 1; row++)
        for (int column = 1; column < grid->columns - 1; column++) {
            float *at = sp_grid_at(grid, column, row);
            unknown[at - grid->values] = isnan(*at);
            if (isnan(*at))
                *at = guess_from(&half, column, row);
        }
    for (int sweep = 0; sweep < 2 * SWEEPS; sweep++)
        relax(grid, unknown, sweep % 2);
    free(unknown);
    free(half.values);
}
