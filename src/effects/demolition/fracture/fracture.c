// Breaks a solid into pieces, one cut at a time.
#include "effects/demolition/fracture/fracture.h"

#define ROUGHNESS 0.11
#define TILT 0.3

// A piece in two parts that do not touch would seem to float. Such a piece's priority is this many
// times its size, and the cut goes through the gap.
#define GAP_PRIORITY 2.0

typedef struct fracture_piece {
    sp_solid solid;
    uint64_t key;
    double priority;
    sp_vec3 low, high;
    sp_vec3 gap, gap_normal; // the normal is 0 for none
} fracture_piece;

struct sp_fracture {
    const sp_source_model *model;
    SP_ARRAY(fracture_piece *) pieces; // the next to be cut is last
    uint32_t wanted, tries_left;
};

// Looks for an empty slice among 64 slices of the piece across `normal`.
static bool find_gap(fracture_piece *piece, sp_vec3 normal) {
    const sp_solid *solid = &piece->solid;
    double low = INFINITY;
    double high = -INFINITY;
    sp_each(corner, &solid->corners) {
        low = MIN(low, sp_dot(*corner, normal));
        high = MAX(high, sp_dot(*corner, normal));
    }
    if (high - low <= 1e-3 * sp_distance(piece->low, piece->high))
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
            const sp_vec3 middle = sp_vec3_mix(piece->low, piece->high, 0.5);
            const double beyond = low + (slice + 0.5) / per_slice - sp_dot(middle, normal);
            piece->gap = sp_add(middle, sp_times(normal, beyond));
            piece->gap_normal = normal;
            return true;
        }
    }
    return false;
}

// Keeps the pieces sorted by rising priority, and by falling key where priorities are equal.
static void insert_piece(sp_fracture *fracture, fracture_piece *added) {
    uint32_t low = 0;
    fracture_piece **last = sp_push(&fracture->pieces);
    fracture_piece **pieces = fracture->pieces.items;
    for (uint32_t high = fracture->pieces.count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (pieces[middle]->priority == added->priority
                ? pieces[middle]->key > added->key
                : pieces[middle]->priority < added->priority)
            low = middle + 1;
        else
            high = middle;
    }
    memmove(pieces + low + 1, pieces + low,
            (size_t)(last - pieces - low) * sizeof(fracture_piece *));
    pieces[low] = added;
}

// The priority is the size times a random factor, so that some pieces stay large.
static void add_piece(sp_fracture *fracture, const sp_solid *solid, uint64_t key) {
    static const sp_vec3 across[] = {{0, 1, 0},
                                     {1, 0, 0},
                                     {0, 0, 1},
                                     {SP_SQRT2 / 2, 0, SP_SQRT2 / 2},
                                     {SP_SQRT2 / 2, 0, -SP_SQRT2 / 2}};
    fracture_piece *piece = sp_new(fracture_piece, 1);
    *piece =
        (fracture_piece){*solid, key, .low = *solid->corners.items, .high = *solid->corners.items};
    sp_each(corner, &solid->corners) {
        piece->low = sp_vec3_min(piece->low, *corner);
        piece->high = sp_vec3_max(piece->high, *corner);
    }
    bool has_gap = false;
    for (size_t i = 0; i < SP_COUNT_OF(across) && !has_gap; i++)
        has_gap = find_gap(piece, across[i]);
    sp_random_stream rng = sp_random_for(key, 'u');
    piece->priority = sp_distance(piece->low, piece->high) *
                      (has_gap ? GAP_PRIORITY : sp_uniform(&rng, 0.6, 1.3));
    insert_piece(fracture, piece);
}

sp_fracture *sp_fracture_create(sp_solid *whole, const sp_source_model *model, uint32_t pieces,
                                uint64_t key) {
    sp_fracture *fracture = sp_new(sp_fracture, 1);
    *fracture = (sp_fracture){model, .wanted = pieces, .tries_left = 2 * pieces + 8};
    if (whole->facets.count > 0)
        add_piece(fracture, whole, key);
    *whole = (sp_solid){0};
    return fracture;
}

static fracture_piece pop(sp_fracture *fracture) {
    SP_AUTOFREE fracture_piece *taken = fracture->pieces.items[--fracture->pieces.count];
    return *taken;
}

// The cut is roughly square to the piece's longest side, and near the middle.
static sp_cutter cutter_for(const fracture_piece *piece) {
    sp_random_stream rng = sp_random_for(piece->key, 'b');
    const sp_vec3 sides = sp_subtract(piece->high, piece->low);
    if (sp_length(piece->gap_normal) > 0)
        return sp_cutter_through(piece->gap, piece->gap_normal, sp_length(sides), 0, &rng);
    const double longest = MAX(sides.x, MAX(sides.y, sides.z));
    const sp_vec3 square = sides.y == longest   ? (sp_vec3){0, 1, 0}
                           : sides.x == longest ? (sp_vec3){1, 0, 0}
                                                : (sp_vec3){0, 0, 1};
    const sp_vec3 normal = sp_add(square, sp_times(sp_uniform_vector(&rng), TILT));
    const sp_vec3 origin = sp_add(sp_vec3_mix(piece->low, piece->high, 0.5),
                                  sp_times(square, longest * sp_uniform(&rng, -0.14, 0.14)));
    const double across = sp_length(sp_subtract(sides, sp_times(square, longest)));
    return sp_cutter_through(origin, normal, MAX(across, 0.01 * longest), ROUGHNESS, &rng);
}

bool sp_fracture_cut(sp_fracture *fracture) {
    const uint32_t count = fracture->pieces.count;
    if (count == 0 || count >= fracture->wanted || fracture->tries_left == 0)
        return false;
    fracture->tries_left--;
    fracture_piece whole = pop(fracture);
    const sp_cutter cutter = cutter_for(&whole);
    sp_solid halves[2] = {0};
    sp_solid_cut(&whole.solid, fracture->model->shells.items, &cutter, halves);
    sp_solid_release(&whole.solid);
    for (int side = 0; side < 2; side++)
        if (halves[side].facets.count > 0)
            add_piece(fracture, &halves[side], sp_hash_word(whole.key, (uint64_t)side));
    return true;
}

uint32_t sp_fracture_count(const sp_fracture *fracture) {
    return fracture->pieces.count;
}

sp_solid sp_fracture_take(sp_fracture *fracture) {
    return pop(fracture).solid;
}

void sp_fracture_destroy(sp_fracture *fracture) {
    while (fracture->pieces.count > 0) {
        sp_solid left = sp_fracture_take(fracture);
        sp_solid_release(&left);
    }
    sp_release(&fracture->pieces);
    free(fracture);
}
