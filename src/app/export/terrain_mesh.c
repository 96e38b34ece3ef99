#include "app/export/terrain_mesh.h"

#include "base/map.h"
#include "base/random.h"
#include "ground/grid.h"
#include "ground/tiles.h"

#define SOIL 0x9E8462
#define DUG_SOIL 0x7A6044

typedef struct mesher {
    const sp_terrain *terrain;
    sp_terrain_mesh mesh;
    sp_vec3 low, high;
    struct {
        uint64_t key;
        uint32_t value;
    } * shared; // the vertices on the edges of tiles, by position
} mesher;

static sp_vertex vertex_of(const mesher *self, sp_vec3 point, sp_vec3 normal, uint32_t cover) {
    const sp_cover_kind kind = sp_kind_of_cover(cover);
    const uint32_t color = kind >= SP_COVER_RUBBLE ? cover : kind >= SP_COVER_CUT ? DUG_SOIL : SOIL;
    sp_vertex vertex = {
        .color = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, UINT8_MAX},
        .roughness = UINT8_MAX};
    sp_vec3_store_floats(vertex.position, (sp_vec3){point.x - self->mesh.origin[0], point.y,
                                                    point.z - self->mesh.origin[2]});
    sp_vec3_store_floats(vertex.normal, normal);
    return vertex;
}

static uint32_t add_vertex(mesher *self, sp_vertex vertex, bool is_on_edge) {
    const uint64_t key =
        sp_hash_bytes(0, vertex.position, sizeof vertex.position) & UINT64_C(0x7FFFFFFF7FFFFFFF);
    const ptrdiff_t known = is_on_edge ? hmgeti(self->shared, key) : -1;
    if (known >= 0)
        return self->shared[known].value;
    if (is_on_edge)
        hmput(self->shared, key, self->mesh.vertices.count);
    *sp_push(&self->mesh.vertices) = vertex;
    return self->mesh.vertices.count - 1;
}

// The corners are in rows.
static void add_cell(mesher *self, const uint32_t corners[4]) {
    static const int order[] = {0, 3, 1, 0, 2, 3};
    for (size_t i = 0; i < SP_COUNT_OF(order); i++)
        *sp_push(&self->mesh.indices) = corners[order[i]];
}

static sp_vec3 normal_at(const sp_tile_samples *samples, const sp_tile_place *place, int column,
                         int row) {
    const float *height = &samples->heights[row * SP_TILE_SIDE + column];
    const int west = column > 0;
    const int east = column < SP_TILE_CELLS;
    const int north = row > 0;
    const int south = row < SP_TILE_CELLS;
    return (sp_vec3){(height[-west] - height[east]) / (place->cell[0] * (west + east)), 1,
                     (height[north ? -SP_TILE_SIDE : 0] - height[south ? SP_TILE_SIDE : 0]) /
                         (place->cell[1] * (north + south))};
}

static void add_tile(mesher *self, sp_tile_key key, const sp_tile_place *place) {
    const double slack = 1e-3;
    const sp_sample_range columns =
        sp_samples_between((self->low.x - place->x) / place->cell[0] - slack,
                           (self->high.x - place->x) / place->cell[0] + slack, SP_TILE_SIDE);
    const sp_sample_range rows =
        sp_samples_between((self->low.z - place->z) / place->cell[1] - slack,
                           (self->high.z - place->z) / place->cell[1] + slack, SP_TILE_SIDE);
    if (columns.first >= columns.last || rows.first >= rows.last)
        return;
    sp_tile_samples samples;
    sp_samples_of_tile(self->terrain, key, &samples);
    uint32_t numbers[SP_TILE_SAMPLES];
    for (int row = rows.first; row <= rows.last; row++)
        for (int column = columns.first; column <= columns.last; column++) {
            const int i = row * SP_TILE_SIDE + column;
            const sp_vec3 point = {place->x + column * place->cell[0], samples.heights[i],
                                   place->z + row * place->cell[1]};
            numbers[i] = add_vertex(
                self,
                vertex_of(self, point, normal_at(&samples, place, column, row), samples.covers[i]),
                row % SP_TILE_CELLS == 0 || column % SP_TILE_CELLS == 0);
            if (row > rows.first && column > columns.first)
                add_cell(self, (uint32_t[]){numbers[i - SP_TILE_SIDE - 1],
                                            numbers[i - SP_TILE_SIDE], numbers[i - 1], numbers[i]});
        }
}

static void add_square(mesher *self, sp_tile_key key) {
    const sp_tile_place place = sp_place_of_tile(self->terrain, key);
    const sp_vec3 low = sp_vec3_max(self->low, (sp_vec3){place.x, 0, place.z});
    const sp_vec3 high =
        sp_vec3_min(self->high, (sp_vec3){place.x + SP_TILE_CELLS * place.cell[0], 0,
                                          place.z + SP_TILE_CELLS * place.cell[1]});
    if (low.x >= high.x || low.z >= high.z)
        return;
    const sp_tile_summary summary = sp_summary_of_tile(self->terrain, key);
    if (!sp_tile_is_exact(self->terrain, key, &summary)) {
        for (int quarter = 0; quarter < 4; quarter++)
            add_square(self, sp_quarter_of(key, quarter));
    } else if (summary.is_edited || sp_is_over_survey(sp_survey_of(self->terrain), key)) {
        add_tile(self, key, &place);
    } else {
        uint32_t corners[4];
        for (int i = 0; i < 4; i++) {
            const sp_vec3 point = {i & 1 ? high.x : low.x, 0, i >> 1 ? high.z : low.z};
            corners[i] = add_vertex(self, vertex_of(self, point, (sp_vec3){0, 1, 0}, 0), true);
        }
        add_cell(self, corners);
    }
}

sp_terrain_mesh sp_mesh_terrain(const sp_terrain *terrain) {
    mesher self = {.terrain = terrain};
    sp_bound_terrain(terrain, &self.low, &self.high);
    memcpy(self.mesh.origin, terrain->origin, sizeof self.mesh.origin);
    if (!sp_survey_of(terrain))
        sp_vec3_store(self.mesh.origin, self.low);
    sp_tile_key keys[4];
    for (int i = 0, count = sp_keys_over(terrain, self.low, self.high, 0, keys); i < count; i++)
        add_square(&self, keys[i]);
    hmfree(self.shared);
    return self.mesh;
}
