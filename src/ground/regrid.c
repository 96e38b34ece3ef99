#include "ground/regrid.h"

// Where a grid's samples lie along one axis. `first` counts spacings from `start`.
typedef struct ruler {
    double start, spacing, first, count;
} ruler;

static ruler extend(ruler old, double scale, double low, double high, int margin) {
    const double spacing = old.spacing * scale;
    const double first = fmin(floor((low - old.start) / spacing) - margin, 0);
    const double last =
        fmax(ceil((high - old.start) / spacing) + margin, ceil((old.count - 1) / scale));
    return (ruler){old.start, spacing, first, last - first + 1};
}

static bool fits(const ruler rulers[2], double samples) {
    return rulers[0].count * rulers[1].count <= samples &&
           fmax(rulers[0].count, rulers[1].count) <= SP_LARGEST_GRID;
}

static bool lay_out(const sp_terrain *old, const sp_regridding *wanted, ruler rulers[2]) {
    const double fresh = wanted->is_cell_binding ? wanted->cell : 1;
    const ruler x = old ? (ruler){old->origin[0], old->spacing[0], 0, old->columns}
                        : (ruler){wanted->anchor.x, fresh, 0, 1};
    const ruler z = old ? (ruler){old->origin[2], old->spacing[1], 0, old->rows}
                        : (ruler){wanted->anchor.z, fresh, 0, 1};
    const double side = fmax(x.spacing, z.spacing);
    const double most = fmax(SP_MOST_REGRIDDED, x.count * z.count);
    double scale = 1;
    while (side * scale > wanted->cell)
        scale /= 2;
    while (true) {
        rulers[0] = extend(x, scale, wanted->low.x, wanted->high.x, wanted->margin);
        rulers[1] = extend(z, scale, wanted->low.z, wanted->high.z, wanted->margin);
        const bool is_finer = (scale < 1 || !old) && !wanted->is_cell_binding;
        if (fits(rulers, is_finer ? wanted->usual_samples : most))
            return true;
        scale *= 2;
        if (wanted->is_cell_binding && side * scale > wanted->cell)
            return false;
    }
}

// At a place that is counted in cells. The site ends at its last sample before the apron, and
// halfway to the level ground.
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
static void resample(sp_draft *draft, const sp_terrain *old, const ruler rulers[2]) {
    const sp_terrain in_cells = {
        .spacing = {1, 1}, .columns = old->columns, .rows = old->rows, .heights = old->heights};
    const double scale = rulers[0].spacing / old->spacing[0];
    size_t sample = 0;
    for (int row = 0; row < draft->ground.rows; row++)
        for (int column = 0; column < draft->ground.columns; column++, sample++) {
            const double across = (rulers[0].first + column) * scale;
            const double down = (rulers[1].first + row) * scale;
            draft->ground.values[sample] = (float)sp_terrain_height(&in_cells, across, down);
            draft->kinds[sample] = kind_at(old, across, down);
        }
}

bool sp_regrid(const sp_terrain *old, const sp_regridding *wanted, sp_draft *draft) {
    ruler rulers[2];
    if (!lay_out(old, wanted, rulers))
        return false;
    *draft = (sp_draft){.origin = {rulers[0].start + rulers[0].first * rulers[0].spacing,
                                   old ? old->origin[1] : 0,
                                   rulers[1].start + rulers[1].first * rulers[1].spacing},
                        .spacing = {rulers[0].spacing, rulers[1].spacing}};
    sp_draft_open(draft, (int)rulers[0].count, (int)rulers[1].count, 0, SP_GROUND_LEVEL);
    if (old)
        resample(draft, old, rulers);
    return true;
}
