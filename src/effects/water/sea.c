#include "effects/water/sea.h"

#include "effects/water/standing_water.h"

void sp_update_sea(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const double level = sp_sea_level_at(step->scene, step->from);
    if (level == sp_sea_level(state))
        return;
    state->sea = (sp_sea_state){.present = isfinite(level), .level = level};
    for (uint32_t i = 0; i < state->ponds.count; i++)
        if (state->map->basins.items[i].children[0] == SP_NO_BASIN && sp_holds_sea(state, i))
            state->totals.runoff += sp_take_from_pond(state, i, INFINITY).volume;
    sp_each(puddle, &state->puddles) {
        if (puddle->centre.y < level)
            state->totals.runoff += sp_take_from_puddle(step, puddle, INFINITY).volume;
    }
}

double sp_area_under_sea(sp_water_state *state) {
    const sp_drainage *map = state->map;
    sp_sea_state *sea = &state->sea;
    if (!sea->is_measured) {
        sea->area = 0;
        for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
            sea->area += sp_cell_height(map, cell) < sea->level ? map->grid.site_areas[cell] : 0;
        sea->is_measured = true;
    }
    return sea->area;
}
