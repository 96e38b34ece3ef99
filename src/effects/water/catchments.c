// Where the rain on a terrain's site gathers. Areas are counted in whole sixths of the terrain's
// cells, so that the parts add up to the site exactly.
#include "base/angles.h"
#include "effects/water/drainage.h"
#include "ground/draft.h"

enum { MOST_SPRINGS = 48 };

#define LEAST_CATCHMENT 40.0 // square metres, for a spring

// Rain on the site's edge runs inwards where that is the steepest way over the site. Gives the cell
// that the rain on an exit reaches first.
static uint32_t inwards_from(const sp_drainage *map, const uint32_t *sixths, uint32_t exit) {
    uint32_t best = exit;
    double steepest = 0;
    for (int way = 0; way < SP_NEIGHBOURS; way++) {
        const uint32_t beside = sp_neighbour(map, exit, way);
        const sp_vec3 step = sp_subtract(sp_cell_point(map, beside), sp_cell_point(map, exit));
        if (sixths[beside] > 0 && -step.y / sp_length_xz(step) > steepest) {
            steepest = -step.y / sp_length_xz(step);
            best = beside;
        }
    }
    return best;
}

// The area of the site whose rain each cell takes. Free it with free.
static uint32_t *share_out_site(const sp_drainage *map) {
    const int stride = map->stride;
    uint32_t *sixths = sp_new_zeroed(uint32_t, sp_cell_count(map));
    for (int row = 0; row < map->terrain->rows; row++)
        for (int column = 0; column < map->terrain->columns; column++)
            sixths[(row + stride / 2) / stride * map->columns + (column + stride / 2) / stride] +=
                (uint32_t)sp_site_triangles(map->terrain, column, row);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (!map->exits[cell] || sixths[cell] == 0)
            continue;
        const uint32_t inner = inwards_from(map, sixths, cell);
        if (!map->exits[inner])
            sixths[inner] += sixths[cell]; // what an exit holds goes no further, so it may stay
    }
    return sixths;
}

// Passes each cell's share of the rain downhill, once all that drains to it has arrived.
void sp_find_springs(sp_drainage *map) {
    const double sixth = map->terrain->spacing[0] * map->terrain->spacing[1] / SP_SAMPLE_TRIANGLES;
    SP_AUTOFREE uint8_t *awaited = sp_new_zeroed(uint8_t, sp_cell_count(map));
    SP_AUTOFREE uint32_t *gathered = share_out_site(map);
    double sloping = 0;
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (map->ways[cell] != SP_NO_WAY) {
            awaited[sp_neighbour(map, cell, map->ways[cell])]++;
            sloping += gathered[cell];
        }
    const double enough = fmax(sloping / MOST_SPRINGS, LEAST_CATCHMENT / sixth);
    for (uint32_t start = 0; start < sp_cell_count(map); start++)
        for (uint32_t cell = start; awaited[cell] == 0;) {
            awaited[cell] = UINT8_MAX;
            uint32_t passed = gathered[cell];
            if (map->ways[cell] == SP_NO_WAY) {
                if (map->hollow[cell] != SP_NO_BASIN)
                    map->basins.items[map->hollow[cell]].sheet += passed * sixth;
                break;
            }
            if (passed >= enough) {
                *sp_push(&map->springs) = (sp_spring){cell, passed * sixth};
                passed = 0;
            }
            cell = sp_neighbour(map, cell, map->ways[cell]);
            gathered[cell] += passed;
            awaited[cell]--;
        }
}
