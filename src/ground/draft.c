#include "ground/draft.h"

#include "base/array.h"
#include "base/random.h"
#include "ground/tiles.h"

#include <stdlib.h>

void sp_terrain_draft_open(sp_terrain_draft *draft, int columns, int rows, float height,
                           sp_ground_kind kind) {
    draft->ground = sp_grid_make(columns, rows, height);
    draft->kinds = sp_new(uint8_t, sp_grid_size(&draft->ground));
    memset(draft->kinds, (int)kind, sp_grid_size(&draft->ground));
}

void sp_terrain_draft_release(sp_terrain_draft *draft) {
    free(draft->ground.values);
    free(draft->kinds);
}

void sp_terrain_draft_enclose(sp_terrain_draft *draft) {
    const uint32_t count = (uint32_t)sp_grid_size(&draft->ground);
    const uint32_t down = (uint32_t)draft->ground.columns;
    uint8_t *kinds = draft->kinds;
    memset(kinds, SP_GROUND_LEVEL, down);
    memset(kinds + count - down, SP_GROUND_LEVEL, down);
    for (uint32_t first = 0; first < count; first += down)
        kinds[first] = kinds[first + down - 1] = SP_GROUND_LEVEL;
    draft->kinds = memset(sp_new(uint8_t, count), SP_GROUND_SITE, count);
    SP_ARRAY(uint32_t) front = {0};
    *sp_push(&front) = 0;
    while (front.count > 0) {
        const uint32_t sample = front.items[--front.count];
        const uint32_t around[] = {sample - down, sample + down, sample - 1, sample + 1};
        for (const uint32_t *next = around; next < around + SP_COUNT_OF(around); next++)
            if (*next < count && draft->kinds[*next] != kinds[*next]) {
                draft->kinds[*next] = kinds[*next];
                *sp_push(&front) = *next;
            }
    }
    sp_release(&front);
    free(kinds);
}

int sp_site_triangles(const sp_terrain *terrain, int column, int row) {
    const int down = terrain->columns;
    const uint8_t *kind = &terrain->kinds[row * down + column];
    if (*kind != SP_GROUND_SITE)
        return 0;
    const int ring[SP_SAMPLE_TRIANGLES + 1] = {1, down + 1, down, -1, -down - 1, -down, 1};
    int count = 0;
    for (int i = 0; i < SP_SAMPLE_TRIANGLES; i++)
        count += kind[ring[i]] != SP_GROUND_APRON && kind[ring[i + 1]] != SP_GROUND_APRON;
    return count;
}

static double area_of_site(const sp_terrain *terrain) {
    double triangles = 0;
    for (int row = 0; row < terrain->rows; row++)
        for (int column = 0; column < terrain->columns; column++)
            triangles += sp_site_triangles(terrain, column, row);
    return triangles / SP_SAMPLE_TRIANGLES * terrain->spacing[0] * terrain->spacing[1];
}

sp_terrain *sp_design_grid_make(const sp_terrain_draft *draft) {
    const sp_grid *grid = &draft->ground;
    sp_terrain terrain = {.origin = {draft->origin.x, draft->origin.y, draft->origin.z},
                          .spacing = {draft->spacing[0], draft->spacing[1]},
                          .columns = grid->columns,
                          .rows = grid->rows,
                          .heights = grid->values,
                          .kinds = draft->kinds};
    const double layout[] = {draft->origin.x,   draft->origin.y,   draft->origin.z,
                             draft->spacing[0], draft->spacing[1], grid->columns};
    for (size_t i = 0; i < SP_COUNT_OF(layout); i++)
        terrain.digest = sp_hash_number(terrain.digest, layout[i]);
    for (size_t i = 0; i < sp_grid_size(grid); i++) {
        terrain.lowest = MIN(terrain.lowest, grid->values[i]);
        terrain.highest = MAX(terrain.highest, grid->values[i]);
        terrain.digest = sp_hash_number(terrain.digest, grid->values[i]);
    }
    terrain.digest = sp_hash_bytes(terrain.digest, terrain.kinds, sp_grid_size(grid));
    return sp_duplicate(&terrain, sizeof terrain);
}

sp_terrain *sp_terrain_make(sp_terrain_draft *draft) {
    sp_grid_set_border(&draft->ground, 0);
    sp_terrain_draft_enclose(draft);
    sp_terrain *terrain = sp_design_grid_make(draft);
    terrain->site_area = area_of_site(terrain);
    terrain->ranges = sp_survey_ranges(terrain);
    return terrain;
}

void sp_terrain_free(sp_terrain *terrain) {
    free((sp_height_range *)terrain->ranges);
    free((float *)terrain->heights);
    free((uint8_t *)terrain->kinds);
    free(terrain);
}
