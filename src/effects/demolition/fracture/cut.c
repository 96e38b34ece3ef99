// Cuts a solid in two with a folded plane, and caps the cut.
//
// A cap is filled by sweeping a line across the section and counting windings. The sweep traces no
// loops, so holes, islands, overlaps, T-junctions and small gaps need no special handling.
#include "effects/demolition/fracture/fracture.h"

// A facet with more corners is divided first. Splitting at a fold or a panel adds only one corner
// to a convex facet; the spare capacity is for slivers that rounding has made concave.
enum { MAX_CORNERS = 16, CORNER_CAPACITY = 4 * MAX_CORNERS };

enum { MAX_STATIONS = 6 };
enum { LOW, HIGH };

// Where the cutter meets a facet: t = start + slope·(s − from), up to s = to.
typedef struct section_edge {
    double from, to, start, slope;
    int winding;     // 1 if the inside is at greater t, or else -1
    uint32_t number; // in order of creation
} section_edge;

typedef SP_ARRAY(section_edge) cross_section;

static int panel_at(const sp_cutter *cutter, double s) {
    int panel = 0;
    while (panel < SP_FOLDS && cutter->folds[panel] <= s)
        panel++;
    return panel;
}

// A patch's two sides at one s, and whether each side has a corner there.
typedef struct cap_station {
    double s, t[2];
    bool bends[2];
} cap_station;

// A convex patch that the sweep is still adding to.
typedef struct cap_patch {
    int winding, panel, count;
    cap_station stations[MAX_STATIONS];
} cap_patch;

typedef SP_ARRAY(cap_patch) cap_patches;

typedef struct cap_sweep {
    const sp_cutter *cutter;
    uint32_t shell;
    sp_solid *halves;
    cross_section active;   // the edges that the sweep line crosses, by rising t
    cap_patches open, next; // by rising t
} cap_sweep;

static double edge_at(const section_edge *edge, double s) {
    return edge->start + edge->slope * (CLAMP(s, edge->from, edge->to) - edge->from);
}

static sp_vec3 on_cutter(const sp_cutter *cutter, int panel, double s, double t) {
    const sp_vec3 local = {s, t, cutter->heights[panel] + cutter->slopes[panel] * s};
    return sp_add(cutter->origin, sp_apply(&cutter->axes, local));
}

static double width_of(const cap_station *at) {
    return at->t[HIGH] - at->t[LOW];
}

// Where the shell overlaps itself the patch is repeated, which keeps each half closed.
static void emit_patch(const cap_sweep *sweep, const cap_patch *done) {
    sp_vec3 corners[2][2 * MAX_STATIONS];
    uint32_t count = 0;
    for (int i = 0; i < 2 * done->count; i++) {
        const int side = i < done->count ? LOW : HIGH;
        const cap_station *at = &done->stations[side == LOW ? i : 2 * done->count - 1 - i];
        const bool pointed =
            side == HIGH && at->bends[LOW] && width_of(at) <= sweep->cutter->tolerance;
        if (at->bends[side] && !pointed)
            corners[0][count++] = on_cutter(sweep->cutter, done->panel, at->s, at->t[side]);
    }
    for (uint32_t i = 0; i < count; i++)
        corners[1][i] = corners[0][count - 1 - i];
    for (int copy = 0; copy < abs(done->winding) && count >= 3; copy++)
        for (int side = 0; side < 2; side++)
            sp_solid_add_facet(&sweep->halves[side], corners[side ^ (done->winding < 0)],
                               (sp_facet){0, count, sweep->shell, SP_CUT_FACE});
}

// How far one side of a patch's last station would stand out, if the patch went on to `next`.
static double bulge_of(const cap_patch *patch, const cap_station *next, int side) {
    const cap_station *joint = &patch->stations[patch->count - 1];
    const cap_station *corner = joint - 1;
    while (!corner->bends[side])
        corner--;
    const double chord =
        sp_mix(corner->t[side], next->t[side], (joint->s - corner->s) / (next->s - corner->s));
    return side == LOW ? chord - joint->t[side] : joint->t[side] - chord;
}

// Adds a trapezium to a patch, if the trapezium continues the patch and leaves the patch convex.
static bool extend(cap_patch *patch, const cap_patch *more, double tolerance) {
    cap_station *joint = &patch->stations[patch->count - 1];
    const cap_station *start = &more->stations[0];
    const double low = bulge_of(patch, start + 1, LOW);
    const double high = bulge_of(patch, start + 1, HIGH);
    const bool straight = MAX(low, high) <= tolerance;
    if (patch->winding != more->winding || patch->panel != more->panel ||
        fabs(joint->t[LOW] - start->t[LOW]) + fabs(joint->t[HIGH] - start->t[HIGH]) > tolerance ||
        MIN(low, high) < -tolerance || (patch->count == MAX_STATIONS && !straight))
        return false;
    joint->bends[LOW] = low > tolerance;
    joint->bends[HIGH] = high > tolerance;
    patch->count -= straight;
    patch->stations[patch->count++] = start[1];
    return true;
}

static void sort_active(cap_sweep *sweep, double s) {
    section_edge *edges = sweep->active.items;
    for (uint32_t i = 1; i < sweep->active.count; i++) {
        const section_edge moved = edges[i];
        uint32_t place = i;
        for (; place > 0 && edge_at(&edges[place - 1], s) > edge_at(&moved, s); place--)
            edges[place] = edges[place - 1];
        edges[place] = moved;
    }
}

// Sorts the edges for a strip from `from`. Returns the strip's end: `to`, or where two edges cross.
static double sort_strip(cap_sweep *sweep, double from, double to) {
    const double tolerance = sweep->cutter->tolerance;
    sort_active(sweep, (from + to) / 2);
    for (uint32_t i = 1; i < sweep->active.count; i++) {
        const section_edge *high = &sweep->active.items[i];
        const double before = edge_at(high, from) - edge_at(high - 1, from);
        const double after = edge_at(high, to) - edge_at(high - 1, to);
        if (MIN(before, after) >= -tolerance)
            continue;
        const double meeting = sp_mix(from, to, before / (before - after));
        if (meeting > from + tolerance && meeting < to - tolerance)
            return sort_strip(sweep, from, meeting);
    }
    return to;
}

static cap_patch trapezium(const cap_sweep *sweep, const section_edge *low, double from,
                           double to) {
    const section_edge *high = low + 1;
    return (cap_patch){.panel = panel_at(sweep->cutter, (from + to) / 2),
                       .count = 2,
                       .stations = {{from, {edge_at(low, from), edge_at(high, from)}, {true, true}},
                                    {to, {edge_at(low, to), edge_at(high, to)}, {true, true}}}};
}

// A strip whose windings do not cancel passes through a gap in the shell, and is left open.
static void fill_strip(cap_sweep *sweep, double from, double to) {
    const double tolerance = sweep->cutter->tolerance;
    int winding = 0;
    sp_each(edge, &sweep->active) {
        winding += edge->winding;
    }
    const uint32_t count = winding == 0 ? sweep->active.count : 0;
    uint32_t open_index = 0;
    sweep->next.count = 0;
    for (uint32_t i = 0; i + 1 < count; i++) {
        cap_patch more = trapezium(sweep, &sweep->active.items[i], from, to);
        more.winding = winding += sweep->active.items[i].winding;
        const cap_station *ends = more.stations;
        if (winding == 0 || width_of(ends) + width_of(ends + 1) < tolerance)
            continue;
        for (; open_index < sweep->open.count; open_index++) {
            cap_patch *patch = &sweep->open.items[open_index];
            if (patch->stations[patch->count - 1].t[LOW] > ends->t[LOW] + tolerance)
                break;
            if (extend(patch, &more, tolerance)) {
                more = sweep->open.items[open_index++];
                break;
            }
            emit_patch(sweep, patch);
        }
        *sp_push(&sweep->next) = more;
    }
    for (; open_index < sweep->open.count; open_index++)
        emit_patch(sweep, &sweep->open.items[open_index]);
    const cap_patches spare = sweep->open;
    sweep->open = sweep->next;
    sweep->next = spare;
}

// Edges that start together keep their order, which qsort alone does not promise.
static int by_start(const void *first, const void *second) {
    const section_edge *a = first;
    const section_edge *b = second;
    const int by_from = (a->from > b->from) - (a->from < b->from);
    return by_from ? by_from : (a->number > b->number) - (a->number < b->number);
}

// Fills the section of one shell with facets for both halves. Reorders the section.
static void cap_section(cross_section *section, const sp_cutter *cutter, uint32_t shell,
                        sp_solid halves[2]) {
    cap_sweep sweep = {.cutter = cutter, .shell = shell, .halves = halves};
    qsort(section->items, section->count, sizeof *section->items, by_start);
    uint32_t met = 0;
    for (double from = section->items[0].from; from < INFINITY;) {
        const double reach = MAX(from + cutter->tolerance, nextafter(from, INFINITY));
        for (; met < section->count && section->items[met].from <= reach; met++)
            *sp_push(&sweep.active) = section->items[met];
        double to = met < section->count ? section->items[met].from : INFINITY;
        uint32_t kept = 0;
        sp_each(edge, &sweep.active) {
            if (edge->to > reach) {
                to = MIN(to, edge->to);
                sweep.active.items[kept++] = *edge;
            }
        }
        sweep.active.count = kept;
        to = sort_strip(&sweep, from, to);
        fill_strip(&sweep, from, to);
        from = to;
    }
    sp_release(&sweep.active);
    sp_release(&sweep.open);
    sp_release(&sweep.next);
}

typedef struct facet_polygon {
    uint32_t count;
    sp_vec3 corners[CORNER_CAPACITY];
} facet_polygon;

typedef struct cut_state {
    const sp_cutter *cutter;
    sp_solid *halves;
    cross_section section;
    sp_facet facet; // the facet being cut
} cut_state;

sp_cutter sp_cutter_through(sp_vec3 origin, sp_vec3 normal, double size, double roughness,
                            sp_random_stream *rng) {
    sp_cutter cutter = {.origin = origin, .axes.z = sp_normalize(normal), .tolerance = 1e-6 * size};
    cutter.axes.x = sp_normalize(sp_cross(cutter.axes.z, sp_uniform_vector(rng)));
    cutter.axes.y = sp_cross(cutter.axes.z, cutter.axes.x);
    double steepness = sp_uniform(rng, 0, 1) < 0.5 ? -4 * roughness : 4 * roughness;
    cutter.slopes[0] = steepness * sp_uniform(rng, 0.3, 1);
    for (int i = 0; i < SP_FOLDS; i++) {
        const double fold = size * ((i + sp_uniform(rng, 0.2, 0.8)) / SP_FOLDS - 0.5) / 2;
        steepness = -steepness;
        cutter.folds[i] = fold;
        cutter.slopes[i + 1] = steepness * sp_uniform(rng, 0.3, 1) * (i + 1 < SP_FOLDS ? 2 : 1);
        cutter.heights[i + 1] =
            cutter.heights[i] + (cutter.slopes[i] - cutter.slopes[i + 1]) * fold;
    }
    const double offset = cutter.heights[panel_at(&cutter, 0)];
    for (int i = 0; i <= SP_FOLDS; i++)
        cutter.heights[i] -= offset;
    return cutter;
}

static void add_edge(cut_state *state, sp_vec3 first, sp_vec3 second) {
    const sp_vec3 a =
        sp_apply_inverse(&state->cutter->axes, sp_subtract(first, state->cutter->origin));
    const sp_vec3 b =
        sp_apply_inverse(&state->cutter->axes, sp_subtract(second, state->cutter->origin));
    if (a.x == b.x)
        return;
    const double slope = (b.y - a.y) / (b.x - a.x);
    const uint32_t number = state->section.count;
    *sp_push(&state->section) = a.x < b.x ? (section_edge){a.x, b.x, a.y, slope, 1, number}
                                          : (section_edge){b.x, a.x, b.y, slope, -1, number};
}

static void add_corner(facet_polygon *shape, sp_vec3 corner) {
    if (shape->count < CORNER_CAPACITY)
        shape->corners[shape->count++] = corner;
}

// Splits a polygon where `levels`, one for each corner, pass 0. The outline goes below 0 at
// `crossings[0]`, and comes back at `crossings[1]`.
static void split(const sp_vec3 *corners, uint32_t count, const double *levels,
                  facet_polygon sides[2], sp_vec3 crossings[2]) {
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

static void emit_facet(cut_state *state, int side, const sp_vec3 *corners, uint32_t count) {
    state->facet.count = count;
    if (count >= 3)
        sp_solid_add_facet(&state->halves[side], corners, state->facet);
}

// The polygon lies between the panels `first` and `last`, and is split at a fold only if need be.
static void cut_polygon(cut_state *state, const sp_vec3 *corners, uint32_t count, int first,
                        int last) {
    const sp_cutter *cutter = state->cutter;
    double along[CORNER_CAPACITY];
    double above[CORNER_CAPACITY];
    double levels[CORNER_CAPACITY];
    int lowest = last;
    int highest = first;
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 offset = sp_subtract(corners[i], cutter->origin);
        along[i] = sp_dot(offset, cutter->axes.x);
        above[i] = sp_dot(offset, cutter->axes.z);
        const int panel = panel_at(cutter, along[i]);
        lowest = MIN(lowest, MAX(panel, first));
        highest = MAX(highest, MIN(panel, last));
    }
    bool reaches[2] = {false, false};
    for (int panel = lowest; panel <= highest; panel++)
        for (uint32_t i = 0; i < count; i++) {
            levels[i] = above[i] - cutter->heights[panel] - cutter->slopes[panel] * along[i];
            reaches[levels[i] > 0] = true;
        }
    if (!reaches[0] || !reaches[1]) {
        emit_facet(state, reaches[1], corners, count);
        return;
    }
    facet_polygon sides[2];
    sp_vec3 crossings[2] = {0};
    for (uint32_t i = 0; i < count && lowest < highest; i++)
        levels[i] = along[i] - cutter->folds[lowest];
    split(corners, count, levels, sides, crossings);
    if (lowest < highest) {
        cut_polygon(state, sides[0].corners, sides[0].count, lowest, lowest);
        cut_polygon(state, sides[1].corners, sides[1].count, lowest + 1, highest);
        return;
    }
    emit_facet(state, 0, sides[0].corners, sides[0].count);
    emit_facet(state, 1, sides[1].corners, sides[1].count);
    add_edge(state, crossings[0], crossings[1]);
}

static void cut_facet(cut_state *state, const sp_vec3 *corners, uint32_t count) {
    for (; count > MAX_CORNERS; count -= MAX_CORNERS - 2) {
        sp_vec3 fan[MAX_CORNERS] = {corners[0]};
        memcpy(fan + 1, corners + count - (MAX_CORNERS - 1), (MAX_CORNERS - 1) * sizeof *fan);
        cut_polygon(state, fan, MAX_CORNERS, 0, SP_FOLDS);
    }
    cut_polygon(state, corners, count, 0, SP_FOLDS);
}

void sp_solid_cut(const sp_solid *solid, const sp_shell *shells, const sp_cutter *cutter,
                  sp_solid halves[2]) {
    cut_state state = {.cutter = cutter, .halves = halves};
    sp_each(facet, &solid->facets) {
        state.facet = *facet;
        cut_facet(&state, solid->corners.items + facet->first, facet->count);
        if (facet < sp_last(&solid->facets) && facet[1].shell == facet->shell)
            continue;
        if (state.section.count > 0 && shells[facet->shell].closed)
            cap_section(&state.section, cutter, facet->shell, halves);
        state.section.count = 0;
    }
    sp_release(&state.section);
}
