// The ground's height under each lane, by the rule of sp_terrain_height.
#pragma once

#include "fluid/kernel/vectors.h"
#include "ground/tiles.h"

// The cell along one axis. The ground is level beyond the grid, so a place is clamped to the edge.
INLINE ints cell_of(const sp_grid_axis *axis, floats place, floats *share) {
    const floats from_base =
        minimum(maximum(place * axis->cells_per_metre + axis->offset, splat((float)-axis->base)),
                splat((float)(axis->cells - axis->base)));
    const floats last = splat((float)(axis->cells - 1));
    const ints cell = __builtin_convertvector(minimum(from_base + (float)axis->base, last), ints);
    *share = from_base - to_floats(cell - axis->base);
    return cell;
}

INLINE floats heights_at(const float *heights, ints places) {
    floats found = {0};
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++)
        found[i] = heights[places[i]];
    return found;
}

INLINE floats survey_under(const sp_heightfield *ground, triple place) {
    if (!ground->heights)
        return splat(ground->level);
    const int32_t row = ground->axes[0].cells + 1;
    floats u;
    floats v;
    const ints corner =
        cell_of(&ground->axes[0], place.x, &u) + cell_of(&ground->axes[1], place.z, &v) * row;
    const floats first = heights_at(ground->heights, corner);
    const floats middle = heights_at(ground->heights, corner + 1 + ((u < v) & (row - 1)));
    const floats last = heights_at(ground->heights, corner + row + 1);
    return ground->level +
           (first + maximum(u, v) * (middle - first) + minimum(u, v) * (last - middle));
}

// Tiles that are below every place can be passed over, unless the survey is above some place.
INLINE bool is_near_tiles(const sp_heightfield *ground, triple place, mask wanted, floats survey) {
    bounding_box box = EMPTY_BOX;
    enclose(&box, place, wanted);
    box = across_lanes(box);
    const double *origin = ground->origin;
    const double clear = any(wanted & (place.y < survey + ground->skin))
                             ? -INFINITY
                             : origin[1] + box.low.y[0] - ground->skin;
    return sp_may_have_tiles_in(
        ground->tiled, &(sp_vec3){origin[0] + box.low.x[0], clear, origin[2] + box.low.z[0]},
        &(sp_vec3){origin[0] + box.high.x[0], 0, origin[2] + box.high.z[0]});
}

// Out of line, as the lanes look their tiles up one by one.
static __attribute__((noinline)) void read_tiles(const sp_heightfield *ground, const triple *place,
                                                 const mask *wanted, floats *heights) {
    if (!is_near_tiles(ground, *place, *wanted, *heights))
        return;
    for (int i = 0; i < LANES; i++) {
        if (!(*wanted)[i])
            continue;
        const double *origin = ground->origin;
        const double height =
            sp_tile_height_near(ground->tiled, origin[0] + place->x[i], origin[2] + place->z[i],
                                origin[1] + place->y[i] - ground->skin);
        if (!isnan(height))
            (*heights)[i] = (float)(height - origin[1]);
    }
}

// Right in the `wanted` lanes, unless the ground is below `place`: then any height below `place`
// may be given.
INLINE floats ground_under(const sp_heightfield *ground, triple place, mask wanted) {
    floats heights = survey_under(ground, place);
    if (ground->tiled) {
        wanted &= (place.x >= ground->low[0]) & (place.x <= ground->high[0]) &
                  (place.z >= ground->low[1]) & (place.z <= ground->high[1]) &
                  (place.y <= ground->high[2] + ground->skin);
        if (any(wanted)) {
            const triple copy = place;
            const mask lanes = wanted;
            floats found = heights;
            read_tiles(ground, &copy, &lanes, &found);
            heights = found;
        }
    }
    return heights + ground->skin;
}
