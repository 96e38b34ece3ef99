#include "render/cut_fill.h"

#include "render/terrain_squares.h"

const float sp_cut_fill_colors[2 * SP_CUT_FILL_BANDS][3] = {
    {0.55F, 0.04F, 0.13F}, {0.80F, 0.13F, 0.13F}, {0.95F, 0.36F, 0.16F}, {0.99F, 0.60F, 0.22F},
    {1.00F, 0.84F, 0.36F}, {0.66F, 0.90F, 0.93F}, {0.40F, 0.75F, 0.90F}, {0.20F, 0.56F, 0.84F},
    {0.12F, 0.37F, 0.73F}, {0.12F, 0.19F, 0.54F}};

// Two grounds, of which `walked` is searched square by square.
typedef struct comparison {
    const sp_terrain *walked, *other;
    double metres;
} comparison;

// The world heights between which a terrain lies, over a square of any lattice.
static void bound_heights(const sp_terrain *terrain, const sp_tile_place *place, double range[2]) {
    // The square's edges are left out, or its neighbours would widen the range.
    const double near = 1e-3;
    const double far = SP_TILE_CELLS - near;
    sp_tile_key keys[4];
    const int count = sp_keys_over(
        terrain, (sp_vec3){place->x + near * place->cell[0], 0, place->z + near * place->cell[1]},
        (sp_vec3){place->x + far * place->cell[0], 0, place->z + far * place->cell[1]},
        sp_level_for_cell(terrain, place->cell[0]), keys);
    sp_tile_summary all = SP_EMPTY_SUMMARY;
    for (int i = 0; i < count; i++) {
        const sp_tile_summary part = sp_summary_of_tile(terrain, keys[i]);
        all = sp_join_summaries(all, &part);
    }
    range[0] = sp_terrain_level(terrain) + all.range.lowest;
    range[1] = sp_terrain_level(terrain) + all.range.highest;
}

static bool samples_differ(const comparison *pair, sp_tile_key key, const sp_tile_place *place) {
    sp_tile_samples samples;
    sp_samples_of_tile(pair->walked, key, &samples);
    for (int row = 0; row < SP_TILE_SIDE; row++) {
        for (int column = 0; column < SP_TILE_SIDE; column++) {
            const double height =
                sp_terrain_level(pair->walked) + samples.heights[row * SP_TILE_SIDE + column];
            if (fabs(height - sp_terrain_height(pair->other, place->x + column * place->cell[0],
                                                place->z + row * place->cell[1])) > pair->metres)
                return true;
        }
    }
    return false;
}

static bool square_differs(const comparison *pair, sp_tile_key key) {
    const sp_tile_summary summary = sp_summary_of_tile(pair->walked, key);
    if (pair->other && sp_lattice_digest(pair->walked) == sp_lattice_digest(pair->other) &&
        summary.digest == sp_summary_of_tile(pair->other, key).digest)
        return false;
    const sp_tile_place place = sp_place_of_tile(pair->walked, key);
    const double level = sp_terrain_level(pair->walked);
    double other[2];
    bound_heights(pair->other, &place, other);
    if (fmax(level + summary.range.highest - other[0], other[1] - level - summary.range.lowest) <=
        pair->metres)
        return false;
    if (sp_tile_is_exact(pair->walked, key, &summary))
        return samples_differ(pair, key, &place);
    for (int quarter = 0; quarter < 4; quarter++)
        if (square_differs(pair, sp_quarter_of(key, quarter)))
            return true;
    return false;
}

bool sp_ground_has_moved(const sp_frame *frame, double metres) {
    if (!frame->terrain)
        return false;
    const comparison pair = {frame->terrain, frame->first_terrain, metres};
    sp_tile_key roots[4];
    const int count = sp_root_squares(frame->terrain, roots);
    for (int i = 0; i < count; i++)
        if (square_differs(&pair, roots[i]))
            return true;
    return false;
}
