#include "effects/demolition/fracture/cut.h"

// A facet with more corners is halved first. Splitting at a fold or a pleat adds only one to a
// convex facet, and the rest of the room is for slivers that rounding has dented.
enum { MOST_CORNERS = 16, ROOM = 4 * MOST_CORNERS };

typedef struct polygon {
    uint32_t count;
    sp_vec3 corners[ROOM];
} polygon;

typedef struct cutting {
    const sp_blade *blade;
    sp_solid *halves;
    sp_section section;
    sp_facet facet; // the one being cut
} cutting;

sp_blade sp_blade_through(sp_vec3 origin, sp_vec3 normal, double size, double roughness,
                          sp_dice *dice) {
    sp_blade blade = {.origin = origin, .axes.z = sp_unit(normal), .tolerance = 1e-6 * size};
    blade.axes.x = sp_unit(sp_cross(blade.axes.z, sp_roll_vector(dice)));
    blade.axes.y = sp_cross(blade.axes.z, blade.axes.x);
    double steepness = sp_roll(dice, 0, 1) < 0.5 ? -4 * roughness : 4 * roughness;
    blade.slopes[0] = steepness * sp_roll(dice, 0.3, 1);
    for (int i = 0; i < SP_FOLDS; i++) {
        const double fold = size * ((i + sp_roll(dice, 0.2, 0.8)) / SP_FOLDS - 0.5) / 2;
        steepness = -steepness;
        blade.folds[i] = fold;
        blade.slopes[i + 1] = steepness * sp_roll(dice, 0.3, 1) * (i + 1 < SP_FOLDS ? 2 : 1);
        blade.heights[i + 1] = blade.heights[i] + (blade.slopes[i] - blade.slopes[i + 1]) * fold;
    }
    const double offset = blade.heights[sp_pleat_at(&blade, 0)];
    for (int i = 0; i <= SP_FOLDS; i++)
        blade.heights[i] -= offset;
    return blade;
}

static void add_edge(cutting *work, sp_vec3 first, sp_vec3 second) {
    const sp_vec3 a = sp_unapply(&work->blade->axes, sp_subtract(first, work->blade->origin));
    const sp_vec3 b = sp_unapply(&work->blade->axes, sp_subtract(second, work->blade->origin));
    if (a.x == b.x)
        return;
    const double slope = (b.y - a.y) / (b.x - a.x);
    *sp_push(&work->section) = a.x < b.x ? (sp_section_edge){a.x, b.x, a.y, slope, 1}
                                         : (sp_section_edge){b.x, a.x, b.y, slope, -1};
}

static void add_corner(polygon *shape, sp_vec3 corner) {
    if (shape->count < ROOM)
        shape->corners[shape->count++] = corner;
}

// Parts it where `levels`, one for each corner, pass 0. Its outline goes below 0 at
// `crossings[0]`, and comes back at `crossings[1]`.
static void split(const sp_vec3 *corners, uint32_t count, const double *levels, polygon sides[2],
                  sp_vec3 crossings[2]) {
    sides[0].count = sides[1].count = 0;
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        const bool above = levels[i] > 0;
        if (above != (levels[last] > 0)) {
            crossings[above] =
                sp_vec3_mix(corners[last], corners[i], levels[last] / (levels[last] - levels[i]));
            add_corner(&sides[0], crossings[above]);
            add_corner(&sides[1], crossings[above]);
        }
        add_corner(&sides[above], corners[i]);
    }
}

static void keep(cutting *work, int side, const sp_vec3 *corners, uint32_t count) {
    work->facet.count = count;
    if (count >= 3)
        sp_solid_add_facet(&work->halves[side], corners, work->facet);
}

// The polygon lies between the pleats `first` and `last`. It is split at a fold only if it must be.
static void cut_polygon(cutting *work, const sp_vec3 *corners, uint32_t count, int first,
                        int last) {
    const sp_blade *blade = work->blade;
    double along[ROOM];
    double above[ROOM];
    double levels[ROOM];
    int lowest = last;
    int highest = first;
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 offset = sp_subtract(corners[i], blade->origin);
        along[i] = sp_dot(offset, blade->axes.x);
        above[i] = sp_dot(offset, blade->axes.z);
        const int pleat = sp_pleat_at(blade, along[i]);
        lowest = MIN(lowest, MAX(pleat, first));
        highest = MAX(highest, MIN(pleat, last));
    }
    bool reaches[2] = {false, false};
    for (int pleat = lowest; pleat <= highest; pleat++)
        for (uint32_t i = 0; i < count; i++) {
            levels[i] = above[i] - blade->heights[pleat] - blade->slopes[pleat] * along[i];
            reaches[levels[i] > 0] = true;
        }
    if (!reaches[0] || !reaches[1]) {
        keep(work, reaches[1], corners, count);
        return;
    }
    polygon sides[2];
    sp_vec3 crossings[2] = {0};
    for (uint32_t i = 0; i < count && lowest < highest; i++)
        levels[i] = along[i] - blade->folds[lowest];
    split(corners, count, levels, sides, crossings);
    if (lowest < highest) {
        cut_polygon(work, sides[0].corners, sides[0].count, lowest, lowest);
        cut_polygon(work, sides[1].corners, sides[1].count, lowest + 1, highest);
        return;
    }
    keep(work, 0, sides[0].corners, sides[0].count);
    keep(work, 1, sides[1].corners, sides[1].count);
    add_edge(work, crossings[0], crossings[1]);
}

static void cut_facet(cutting *work, const sp_vec3 *corners, uint32_t count) {
    for (; count > MOST_CORNERS; count -= MOST_CORNERS - 2) {
        sp_vec3 fan[MOST_CORNERS] = {corners[0]};
        memcpy(fan + 1, corners + count - (MOST_CORNERS - 1), (MOST_CORNERS - 1) * sizeof *fan);
        cut_polygon(work, fan, MOST_CORNERS, 0, SP_FOLDS);
    }
    cut_polygon(work, corners, count, 0, SP_FOLDS);
}

void sp_solid_cut(const sp_solid *solid, const sp_shell *shells, const sp_blade *blade,
                  sp_solid halves[2]) {
    cutting work = {.blade = blade, .halves = halves};
    sp_each(facet, &solid->facets) {
        work.facet = *facet;
        cut_facet(&work, solid->corners.items + facet->first, facet->count);
        if (facet < sp_last(&solid->facets) && facet[1].shell == facet->shell)
            continue;
        if (work.section.count > 0 && shells[facet->shell].closed)
            sp_section_cap(&work.section, blade, facet->shell, halves);
        work.section.count = 0;
    }
    sp_release(&work.section);
}
