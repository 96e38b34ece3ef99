#include "effects/water/puddle_index.h"

#include <string.h>

#define STRIP_WIDTH 4.0 // metres
#define MARGIN 0.001    // metres, more than any rounding within FARTHEST
#define FARTHEST 1e9    // metres from the origin, beyond which a place is in every strip

// Strip numbers, inclusive, to be taken modulo SP_STRIPS.
typedef struct strip_range {
    uint32_t first, last;
} strip_range;

static strip_range strips_within(double place, double distance) {
    if (!(fabs(place) < FARTHEST && distance < (SP_STRIPS - 2) * STRIP_WIDTH / 2))
        return (strip_range){0, SP_STRIPS - 1};
    const double shifted = place + 2 * FARTHEST;
    return (strip_range){(uint32_t)((shifted - distance - MARGIN) / STRIP_WIDTH),
                         (uint32_t)((shifted + distance + MARGIN) / STRIP_WIDTH)};
}

void sp_index_puddle(sp_puddle_index *index, uint32_t number, sp_vec3 centre, double radius) {
    if (index->count == 0)
        memset(index->strips, 0, sizeof index->strips);
    index->are_all_wet &= index->count > 0 && radius > 0;
    index->radii[number] = radius;
    index->count += number == index->count;
    for (int axis = 0; axis < 2; axis++) {
        const strip_range range = strips_within(axis == 0 ? centre.x : centre.z, radius);
        for (uint32_t strip = range.first; strip <= range.last; strip++)
            index->strips[axis][strip % SP_STRIPS].words[number / 64] |= UINT64_C(1) << number % 64;
    }
}

static inline sp_puddle_set puddles_in(const sp_puddle_set *strips, strip_range range) {
    sp_puddle_set found = {0};
    for (uint32_t strip = range.first; strip <= range.last; strip++)
        for (int i = 0; i < SP_PUDDLE_WORDS; i++)
            found.words[i] |= strips[strip % SP_STRIPS].words[i];
    return found;
}

sp_puddle_set sp_puddles_near(const sp_puddle_index *index, sp_vec3 point, double distance) {
    if (index->count == 0)
        return (sp_puddle_set){0};
    sp_puddle_set found = puddles_in(index->strips[0], strips_within(point.x, distance));
    const sp_puddle_set along_z = puddles_in(index->strips[1], strips_within(point.z, distance));
    for (int i = 0; i < SP_PUDDLE_WORDS; i++)
        found.words[i] &= along_z.words[i];
    return found;
}
