#include "effects/demolition/fracture/fracture.h"

#include "effects/demolition/fracture/cut.h"

#include <glib.h>

#define ROUGHNESS 0.11
#define TILT 0.3

// A piece in two parts that do not touch would look as if one hung in the air, so it is taken for
// this many times its size, and parted at the gap.
#define GAP_URGENCY 2.0

typedef struct piece {
    sp_solid solid;
    uint64_t key;
    double urgency;
    sp_vec3 low, high;
    sp_vec3 gap, gap_normal; // the normal is 0 for none
} piece;

struct sp_fracture {
    const sp_fabric *fabric;
    GSequence *pieces; // the most urgent first
    uint32_t count, wanted, tries_left;
};

// Looks for an empty one among 64 slices across this direction.
static bool find_gap(piece *one, sp_vec3 normal) {
    const sp_solid *solid = &one->solid;
    double low = INFINITY;
    double high = -INFINITY;
    sp_each(corner, &solid->corners) {
        low = MIN(low, sp_dot(*corner, normal));
        high = MAX(high, sp_dot(*corner, normal));
    }
    if (high - low <= 1e-3 * sp_distance(one->low, one->high))
        return false;
    const double per_slice = 63.99 / (high - low);
    uint64_t filled = 0;
    for (uint32_t i = 0; i < solid->facets.count && filled != UINT64_MAX; i++) {
        const sp_facet *facet = &solid->facets.items[i];
        int first = 63;
        int last = 0;
        for (uint32_t k = facet->first; k < facet->first + facet->count; k++) {
            const int slice = (int)((sp_dot(solid->corners.items[k], normal) - low) * per_slice);
            first = MIN(first, slice);
            last = MAX(last, slice);
        }
        filled |= UINT64_MAX << first & UINT64_MAX >> (63 - last);
    }
    for (int i = 0; i < 64 && filled != UINT64_MAX; i++) {
        const int slice = i % 2 ? 31 - i / 2 : 32 + i / 2;
        if (!(filled >> slice & 1)) {
            const sp_vec3 middle = sp_vec3_mix(one->low, one->high, 0.5);
            const double beyond = low + (slice + 0.5) / per_slice - sp_dot(middle, normal);
            one->gap = sp_add(middle, sp_times(normal, beyond));
            one->gap_normal = normal;
            return true;
        }
    }
    return false;
}

static gint by_urgency(gconstpointer first, gconstpointer second, gpointer unused) {
    (void)unused;
    const piece *a = first;
    const piece *b = second;
    if (a->urgency != b->urgency)
        return a->urgency > b->urgency ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

// Some pieces are taken for less than their size, and so stay large.
static void add_piece(sp_fracture *fracture, const sp_solid *solid, uint64_t key) {
    static const sp_vec3 across[] = {{0, 1, 0},
                                     {1, 0, 0},
                                     {0, 0, 1},
                                     {SP_SQRT2 / 2, 0, SP_SQRT2 / 2},
                                     {SP_SQRT2 / 2, 0, -SP_SQRT2 / 2}};
    piece *one = sp_new(piece, 1);
    *one = (piece){*solid, key, .low = *solid->corners.items, .high = *solid->corners.items};
    sp_each(corner, &solid->corners) {
        one->low = sp_vec3_min(one->low, *corner);
        one->high = sp_vec3_max(one->high, *corner);
    }
    bool parted = false;
    for (size_t i = 0; i < SP_COUNT_OF(across) && !parted; i++)
        parted = find_gap(one, across[i]);
    sp_dice dice = sp_dice_for(key, 'u');
    one->urgency =
        sp_distance(one->low, one->high) * (parted ? GAP_URGENCY : sp_roll(&dice, 0.6, 1.3));
    g_sequence_insert_sorted(fracture->pieces, one, by_urgency, NULL);
    fracture->count++;
}

sp_fracture *sp_fracture_create(sp_solid *whole, const sp_fabric *fabric, uint32_t pieces,
                                uint64_t key) {
    sp_fracture *fracture = sp_new(sp_fracture, 1);
    *fracture = (sp_fracture){fabric, g_sequence_new(NULL), 0, pieces, 2 * pieces + 8};
    if (whole->facets.count > 0)
        add_piece(fracture, whole, key);
    *whole = (sp_solid){0};
    return fracture;
}

static piece pop(sp_fracture *fracture) {
    GSequenceIter *first = g_sequence_get_begin_iter(fracture->pieces);
    SP_AUTOFREE piece *taken = g_sequence_get(first);
    g_sequence_remove(first);
    fracture->count--;
    return *taken;
}

// Roughly square to its longest side, and near its middle.
static sp_blade blade_for(const piece *one) {
    sp_dice dice = sp_dice_for(one->key, 'b');
    const sp_vec3 sides = sp_subtract(one->high, one->low);
    if (sp_length(one->gap_normal) > 0)
        return sp_blade_through(one->gap, one->gap_normal, sp_length(sides), 0, &dice);
    const double longest = MAX(sides.x, MAX(sides.y, sides.z));
    const sp_vec3 square = sides.y == longest   ? (sp_vec3){0, 1, 0}
                           : sides.x == longest ? (sp_vec3){1, 0, 0}
                                                : (sp_vec3){0, 0, 1};
    const sp_vec3 normal = sp_add(square, sp_times(sp_roll_vector(&dice), TILT));
    const sp_vec3 origin = sp_add(sp_vec3_mix(one->low, one->high, 0.5),
                                  sp_times(square, longest * sp_roll(&dice, -0.14, 0.14)));
    const double across = sp_length(sp_subtract(sides, sp_times(square, longest)));
    return sp_blade_through(origin, normal, MAX(across, 0.01 * longest), ROUGHNESS, &dice);
}

bool sp_fracture_cut(sp_fracture *fracture) {
    if (fracture->count == 0 || fracture->count >= fracture->wanted || fracture->tries_left == 0)
        return false;
    fracture->tries_left--;
    piece whole = pop(fracture);
    const sp_blade blade = blade_for(&whole);
    sp_solid halves[2] = {0};
    sp_solid_cut(&whole.solid, fracture->fabric->shells.items, &blade, halves);
    sp_solid_release(&whole.solid);
    for (int side = 0; side < 2; side++)
        if (halves[side].facets.count > 0)
            add_piece(fracture, &halves[side], sp_hash_word(whole.key, (uint64_t)side));
    return true;
}

uint32_t sp_fracture_count(const sp_fracture *fracture) {
    return fracture->count;
}

sp_solid sp_fracture_take(sp_fracture *fracture) {
    return pop(fracture).solid;
}

void sp_fracture_destroy(sp_fracture *fracture) {
    while (fracture->count > 0) {
        sp_solid left = sp_fracture_take(fracture);
        sp_solid_release(&left);
    }
    g_sequence_free(fracture->pieces);
    free(fracture);
}
