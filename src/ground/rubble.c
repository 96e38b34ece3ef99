#include "ground/rubble.h"

#include "base/random.h"
#include "ground/grid.h"

#define CELLS_A_CRATER 10.0 // along its radius
#define CRATER_REACH 3.0    // in radii; on a hillside the cone runs on uphill
#define FINEST_CELL 0.01    // metres
#define ROUNDING 1e-3       // metres that a clearance takes beyond the design, to leave no film

static double depth_by(const sp_rubble_sample *sample, double time) {
    return sample->depth > 0 ? sample->depth * sp_fade(sample->from, sample->to, time) : 0;
}

double sp_rubble_depth(const sp_rubble_pile *pile, double x, double z, double time) {
    if (!pile->samples)
        return 0;
    const double column = (x - pile->place.x) / pile->place.cell[0];
    const double row = (z - pile->place.z) / pile->place.cell[1];
    if (!(column >= 0 && column < pile->columns - 1 && row >= 0 && row < pile->rows - 1))
        return 0;
    const sp_rubble_sample *first = &pile->samples[(int)row * pile->columns + (int)column];
    const double u = column - (int)column;
    const double v = row - (int)row;
    return (1 - MAX(u, v)) * depth_by(first, time) +
           fabs(u - v) * depth_by(first + (u > v ? 1 : pile->columns), time) +
           MIN(u, v) * depth_by(first + pile->columns + 1, time);
}

// The part of a pile that grows between two times, on one terrain.
typedef struct rubble_layer {
    const sp_terrain *terrain;
    const sp_rubble_pile *pile;
    double since, until;
    sp_edit_kind kind;
    int level;
} rubble_layer;

static bool reaches(const rubble_layer *layer, const sp_tile_place *place) {
    const sp_rubble_pile *pile = layer->pile;
    const double *cell = pile->place.cell;
    const double across = (place->x - pile->place.x) / cell[0];
    const double down = (place->z - pile->place.z) / cell[1];
    const sp_sample_range columns = sp_samples_between(
        floor(across), ceil(across + SP_TILE_CELLS * place->cell[0] / cell[0]), pile->columns);
    const sp_sample_range rows = sp_samples_between(
        floor(down), ceil(down + SP_TILE_CELLS * place->cell[1] / cell[1]), pile->rows);
    for (int row = rows.first; row <= rows.last; row++)
        for (int column = columns.first; column <= columns.last; column++) {
            const sp_rubble_sample *sample = &pile->samples[row * pile->columns + column];
            if (sample->depth > 0 && sample->from < layer->until && sample->to > layer->since)
                return true;
        }
    return false;
}

// The heights that a tile's ground moves to.
static void design_tile(const rubble_layer *layer, const sp_tile_place *place,
                        const sp_tile_samples *ground, float design[SP_TILE_ROOM]) {
    for (int padded = 0; padded < SP_TILE_ROOM; padded++) {
        const int i = MIN(padded, SP_TILE_SAMPLES - 1);
        const int row = i / SP_TILE_SIDE;
        const double x = place->x + i % SP_TILE_SIDE * place->cell[0];
        const double z = place->z + row * place->cell[1];
        const double had = sp_rubble_depth(layer->pile, x, z, layer->until);
        double rise = 0;
        if (had > 0 && layer->kind == SP_EDIT_PILE)
            rise = had - sp_rubble_depth(layer->pile, x, z, layer->since);
        else if (had > 0 && sp_kind_of_cover(ground->covers[i]) < SP_COVER_EARTH_HEAP)
            rise = -had - ROUNDING;
        design[padded] = (float)(ground->heights[i] + rise);
    }
}

static void choose_within(sp_terrain_editor *editor, const rubble_layer *layer, sp_tile_key key) {
    const sp_tile_place place = sp_place_of_tile(layer->terrain, key);
    if (!reaches(layer, &place))
        return;
    const sp_tile_summary summary = sp_summary_of_tile(layer->terrain, key);
    if (key.level > layer->level || !sp_tile_is_exact(layer->terrain, key, &summary)) {
        for (int quarter = 0; quarter < 4; quarter++)
            choose_within(editor, layer, sp_quarter_of(key, quarter));
        return;
    }
    sp_chosen_tile *tile = sp_choose_tile(editor, layer->terrain, key, NULL);
    float design[SP_TILE_ROOM];
    design_tile(layer, &place, &tile->samples, design);
    tile->design = sp_arena_copy(&editor->arena, design, sizeof design);
}

static const sp_terrain *apply_layer(sp_terrain_editor *editor, rubble_layer layer,
                                     uint32_t cover) {
    const sp_rubble_pile *pile = layer.pile;
    layer.level = sp_level_for_cell(layer.terrain, fmax(pile->place.cell[0], pile->place.cell[1]));
    const sp_vec3 last = sp_place_of_rubble_sample(pile, pile->columns * pile->rows - 1);
    sp_tile_key keys[4];
    const int count =
        sp_keys_over(layer.terrain, sp_place_of_rubble_sample(pile, 0), last, layer.level, keys);
    editor->chosen.count = 0;
    for (int i = 0; i < count; i++)
        choose_within(editor, &layer, keys[i]);
    const sp_ground_edit edit = sp_unbounded_edit(layer.kind, cover);
    return sp_apply_edit(editor, layer.terrain, &edit,
                         SP_HASH_VALUES(pile->digest, layer.since, layer.until), 0);
}

const sp_terrain *sp_lay_rubble(sp_terrain_editor *editor, const sp_terrain *terrain,
                                const sp_rubble_pile *pile, double since, double until) {
    return apply_layer(editor, (rubble_layer){terrain, pile, since, until, .kind = SP_EDIT_PILE},
                       pile->cover);
}

const sp_terrain *sp_clear_rubble(sp_terrain_editor *editor, const sp_terrain *terrain,
                                  const sp_rubble_pile *pile, double until) {
    return apply_layer(editor, (rubble_layer){terrain, pile, 0, until, .kind = SP_EDIT_STRIP},
                       sp_cover_of(SP_COVER_SCRAPED, 0));
}

const sp_terrain *sp_cut_crater(sp_terrain_editor *editor, const sp_terrain *terrain, sp_vec3 point,
                                double depth, double volume) {
    sp_ground_edit edit = sp_unbounded_edit(SP_EDIT_CUT, sp_cover_of(SP_COVER_HOLLOW, 0));
    edit.x = point.x;
    edit.z = point.z;
    edit.slope = 1;
    edit.tip = (float)(point.y - depth - sp_terrain_level(terrain));
    edit.reach = (float)(CRATER_REACH * depth);
    const double cell = fmax(depth / CELLS_A_CRATER, FINEST_CELL);
    sp_choose_tiles_reached(editor, terrain, &edit,
                            (sp_edit_resolution){.level = sp_level_for_cell(terrain, cell)});
    sp_solve_edit(editor, terrain, &edit, volume);
    return sp_apply_edit(editor, terrain, &edit, 0, 0);
}
