#include "effects/demolition/clearing.h"

#define LAST_SHARE 0.35       // of the rubble's depth, over which a piece shrinks to nothing
#define THINNEST_SUPPORT 0.02 // metres

static int nearest_sample(const sp_rubble_pile *pile, sp_vec3 at) {
    const double column = round((at.x - pile->place.x) / pile->place.cell[0]);
    const double row = round((at.z - pile->place.z) / pile->place.cell[1]);
    return (int)CLAMP(row, 0, pile->rows - 1) * pile->columns +
           (int)CLAMP(column, 0, pile->columns - 1);
}

// A piece that lies beside the pile goes with the edge of the pile, on the way to the peak.
static int support_of(const sp_rubble_pile *pile, sp_vec3 at, int peak) {
    const sp_vec3 from = sp_place_of_rubble_sample(pile, nearest_sample(pile, at));
    const sp_vec3 to = sp_place_of_rubble_sample(pile, peak);
    const int steps = MAX(pile->columns, pile->rows);
    for (int step = 0; step <= steps; step++) {
        const int sample = nearest_sample(pile, sp_vec3_mix(from, to, (double)step / steps));
        if (pile->samples[sample].depth >= THINNEST_SUPPORT)
            return sample;
    }
    return -1;
}

void sp_find_supports(const sp_demolition_spec *spec, sp_rubble_pieces *pieces) {
    const sp_rubble_pile *pile = &spec->pile;
    int peak = 0;
    for (int i = 0; i < pile->columns * pile->rows; i++)
        peak = pile->samples[i].depth > pile->samples[peak].depth ? i : peak;
    sp_each(piece, pieces) {
        piece->support = pile->samples && !piece->in_ground
                             ? support_of(pile, sp_world_place(spec, piece->rest.position), peak)
                             : -1;
    }
}

static double share_left(const sp_rubble_pile *pile, const sp_rubble_piece *piece,
                         const sp_terrain *ground, double time) {
    if (piece->support < 0 || time < piece->rested)
        return 1;
    const sp_vec3 at = sp_place_of_rubble_sample(pile, piece->support);
    const double laid = sp_rubble_depth(pile, at.x, at.z, time);
    if (laid < THINNEST_SUPPORT / 2)
        return 1;
    const sp_ground_point now = sp_ground_point_at(ground, at.x, at.z);
    return sp_kind_of_cover(now.cover) == SP_COVER_RUBBLE
               ? sp_saturate((now.height - now.firm) / (LAST_SHARE * laid))
               : 0;
}

// A piece rises only with the firm ground. Whatever else is laid on the piece buries it.
static double shift_of(const sp_demolition_spec *spec, const sp_rubble_piece *piece,
                       const sp_terrain *ground, double time) {
    if (piece->in_ground || time < piece->rested)
        return 0;
    const sp_vec3 at = sp_world_place(spec, piece->rest.position);
    const sp_ground_point then = sp_ground_point_at(spec->bed, at.x, at.z);
    const sp_ground_point now = sp_ground_point_at(ground, at.x, at.z);
    const double planned = then.height + sp_rubble_depth(&spec->pile, at.x, at.z, time);
    return fmin(now.height - planned, fmax(now.firm - then.firm, 0));
}

void sp_lower_pieces(const sp_demolition_spec *spec, sp_rubble_pieces *pieces,
                     const sp_terrain *ground, double time) {
    sp_each(piece, pieces) {
        piece->shift = shift_of(spec, piece, ground, time);
        piece->left = share_left(&spec->pile, piece, ground, time);
    }
}

static bool overlap(const sp_rubble_pile *a, const sp_rubble_pile *b) {
    if (!a->samples || !b->samples)
        return false;
    const sp_vec3 a_end = sp_place_of_rubble_sample(a, a->columns * a->rows - 1);
    const sp_vec3 b_end = sp_place_of_rubble_sample(b, b->columns * b->rows - 1);
    return a->place.x < b_end.x && b->place.x < a_end.x && a->place.z < b_end.z &&
           b->place.z < a_end.z;
}

void sp_keep_cleared(const sp_demolition_spec *spec, sp_rubble_pieces *pieces,
                     const sp_demolition_spec *later) {
    if (later->start < spec->start + spec->duration || !overlap(&spec->pile, &later->pile))
        return;
    sp_each(piece, pieces) {
        piece->left = fmin(piece->left, share_left(&spec->pile, piece, later->bed, spec->span));
    }
}
