#include "effects/water/sea.h"

#include "effects/water/standing_water.h"

void sp_update_sea(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const double level = sp_sea_at(step->scene, step->from).level;
    if (level == sp_sea_level(state))
        return;
    state->sea = (sp_sea_state){.present = isfinite(level), .level = level};
    for (uint32_t i = 0; i < state->ponds.count; i++)
        if (state->map->basins.items[i].children[0] == SP_NO_BASIN && sp_holds_sea(state, i))
            state->totals.runoff += sp_take_from_pond(state, i, INFINITY).volume;
    sp_each(puddle, &state->puddles) {
        if (puddle->centre.y < level)
            state->totals.runoff += sp_liquid_take(&puddle->water, INFINITY).volume;
    }
}

double sp_area_under_sea(sp_water_state *state) {
    const sp_drainage *map = state->map;
    const sp_terrain *terrain = state->terrain;
    sp_sea_state *sea = &state->sea;
    if (sea->level > terrain->origin[1] + terrain->highest)
        return terrain->site_area;
    if (sea->measured_on != map) {
        uint32_t cells = 0;
        for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
            cells += sp_cell_height(map, cell) < sea->level && !map->outfalls[cell] &&
                     !sp_is_level_ground(map, cell);
        sea->area = fmin(cells * map->cell_area, terrain->site_area);
        sea->measured_on = map;
    }
    return sea->area;
}
