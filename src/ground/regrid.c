#include "ground/regrid.h"

// Where a grid's samples lie along one axis. `first` counts spacings from `start`.
typedef struct grid_axis {
    double start, spacing, first, count;
} grid_axis;

static grid_axis extend(grid_axis old, double scale, double low, double high, int margin) {
    const double spacing = old.spacing * scale;
    const double first = fmin(floor((low - old.start) / spacing) - margin, 0);
    const double last =
        fmax(ceil((high - old.start) / spacing) + margin, ceil((old.count - 1) / scale));
    return (grid_axis){old.start, spacing, first, last - first + 1};
}

static bool fits(const grid_axis axes[2], double samples) {
    return axes[0].count * axes[1].count <= samples &&
           fmax(axes[0].count, axes[1].count) <= SP_LARGEST_GRID;
}

static bool lay_out(const sp_terrain *old, const sp_regridding *wanted, grid_axis axes[2]) {
    const double fresh = wanted->is_cell_binding ? wanted->cell : 1;
    const grid_axis x = old ? (grid_axis){old->origin[0], old->spacing[0], 0, old->columns}
                            : (grid_axis){wanted->anchor.x, fresh, 0, 1};
    const grid_axis z = old ? (grid_axis){old->origin[2], old->spacing[1], 0, old->rows}
                            : (grid_axis){wanted->anchor.z, fresh, 0, 1};
    const double side = fmax(x.spacing, z.spacing);
    const double most = fmax(SP_MOST_REGRIDDED, x.count * z.count);
    double scale = 1;
    while (side * scale > wanted->cell)
        scale /= 2;
    while (true) {
        axes[0] = extend(x, scale, wanted->low.x, wanted->high.x, wanted->margin);
        axes[1] = extend(z, scale, wanted->low.z, wanted->high.z, wanted->margin);
        const bool is_finer = (scale < 1 || !old) && !wanted->is_cell_binding;
        if (fits(axes, is_finer ? wanted->usual_samples : most))
            return true;
        scale *= 2;
        if (wanted->is_cell_binding && side * scale > wanted->cell)
            return false;
    }
}

// The kind of ground at a place that is counted in cells. The site ends at its last sample before
// the apron, and halfway to the level ground.
static uint8_t kind_at(const sp_terrain *terrain, double across, double down) {
    if (across < 0 || across >= terrain->columns - 1 || down < 0 || down >= terrain->rows - 1)
        return SP_GROUND_LEVEL;
    const int columns = terrain->columns;
    const double u = across - floor(across);
    const double v = down - floor(down);
    const uint8_t *near = &terrain->kinds[(int)down * columns + (int)across];
    const uint8_t corners[] = {near[0], near[u >= v ? 1 : columns], near[columns + 1]};
    const double weights[] = {1 - fmax(u, v), fabs(u - v), fmin(u, v)};
    int heaviest = 0;
    for (int i = 0; i < 3; i++) {
        if (weights[i] > 0 && corners[i] == SP_GROUND_APRON)
            return SP_GROUND_APRON;
        heaviest = weights[i] > weights[heaviest] ? i : heaviest;
    }
    return corners[heaviest];
}

// Places are counted in the old cells, so that an old sample is met with no rounding.
static void resample(sp_terrain_draft *draft, const sp_terrain *old, const grid_axis axes[2]) {
    const sp_terrain in_cells = {
        .spacing = {1, 1}, .columns = old->columns, .rows = old->rows, .heights = old->heights};
    const double scale = axes[0].spacing / old->spacing[0];
    size_t sample = 0;
    for (int row = 0; row < draft->ground.rows; row++)
        for (int column = 0; column < draft->ground.columns; column++, sample++) {
            const double across = (axes[0].first + column) * scale;
            const double down = (axes[1].first + row) * scale;
            draft->ground.values[sample] = (float)sp_terrain_height(&in_cells, across, down);
            draft->kinds[sample] = kind_at(old, across, down);
        }
}

bool sp_regrid(const sp_terrain *old, const sp_regridding *wanted, sp_terrain_draft *draft) {
    grid_axis axes[2];
    if (!lay_out(old, wanted, axes))
        return false;
    *draft = (sp_terrain_draft){.origin = {axes[0].start + axes[0].first * axes[0].spacing,
                                           old ? old->origin[1] : 0,
                                           axes[1].start + axes[1].first * axes[1].spacing},
                                .spacing = {axes[0].spacing, axes[1].spacing}};
    sp_terrain_draft_open(draft, (int)axes[0].count, (int)axes[1].count, 0, SP_GROUND_LEVEL);
    if (old)
        resample(draft, old, axes);
    return true;
}
