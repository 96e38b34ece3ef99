#include "ground/regrid.h"

#include "ground/tiles.h"

// Where a grid's samples lie along one axis. `first` counts cells from the terrain's origin.
typedef struct grid_axis {
    double first, count;
} grid_axis;

static grid_axis axis_over(double origin, double cell, double low, double high, int margin) {
    const double first = floor((low - origin) / cell) - margin;
    return (grid_axis){first, ceil((high - origin) / cell) + margin - first + 1};
}

static bool lay_out(const sp_terrain *old, const sp_regridding *wanted, sp_tile_place *unit,
                    grid_axis axes[2]) {
    const int finest = sp_level_for_cell(old, wanted->cell);
    for (int level = sp_survey_of(old) ? MIN(finest, 0) : finest; level <= SP_COARSEST_LEVEL;
         level++) {
        *unit = sp_place_of_tile(old, (sp_tile_key){.level = level});
        axes[0] = axis_over(unit->x, unit->cell[0], wanted->low.x, wanted->high.x, wanted->margin);
        axes[1] = axis_over(unit->z, unit->cell[1], wanted->low.z, wanted->high.z, wanted->margin);
        const double most = wanted->is_cell_binding ? SP_MOST_REGRIDDED : wanted->usual_samples;
        if (wanted->is_cell_binding && level > finest)
            return false;
        if (axes[0].count * axes[1].count <= most &&
            fmax(axes[0].count, axes[1].count) <= SP_LARGEST_GRID)
            return true;
    }
    return false;
}

bool sp_regrid(const sp_terrain *old, const sp_regridding *wanted, sp_terrain_draft *draft) {
    sp_tile_place unit;
    grid_axis axes[2];
    if (!lay_out(old, wanted, &unit, axes))
        return false;
    *draft = (sp_terrain_draft){.origin = {unit.x + axes[0].first * unit.cell[0], old->origin[1],
                                           unit.z + axes[1].first * unit.cell[1]},
                                .spacing = {unit.cell[0], unit.cell[1]}};
    sp_terrain_draft_open(draft, (int)axes[0].count, (int)axes[1].count, 0, SP_GROUND_LEVEL);
    for (int row = 0; row < draft->ground.rows; row++)
        for (int column = 0; column < draft->ground.columns; column++) {
            const sp_vec3 at = sp_add(draft->origin, sp_sample_place(draft, column, row));
            *sp_grid_at(&draft->ground, column, row) =
                (float)(sp_terrain_height(old, at.x, at.z) - at.y);
        }
    return true;
}
