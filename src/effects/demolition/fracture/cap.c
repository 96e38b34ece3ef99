// Fills a section by sweeping a line across it and counting windings. That needs no loops to be
// traced, so holes, islands, overlaps, T-junctions and small gaps are all the same to it.
#include "effects/demolition/fracture/cut.h"

#include <glib.h>

enum { MOST_STATIONS = 6 };

enum { LOW, HIGH };

// Where a patch's two sides are at one s, and whether each has a corner there.
typedef struct station {
    double s, t[2];
    bool bends[2];
} station;

// A convex patch that the sweep is still adding to.
typedef struct patch {
    int winding, pleat, count;
    station stations[MOST_STATIONS];
} patch;

typedef SP_ARRAY(patch) patches;

typedef struct sweep {
    const sp_blade *blade;
    uint32_t shell;
    sp_solid *halves;
    sp_section crossed; // the edges that the line is on, by rising t
    patches open, next; // likewise
} sweep;

static double edge_at(const sp_section_edge *edge, double s) {
    return edge->start + edge->slope * (CLAMP(s, edge->from, edge->to) - edge->from);
}

static sp_vec3 on_blade(const sp_blade *blade, int pleat, double s, double t) {
    const sp_vec3 own = {s, t, blade->heights[pleat] + blade->slopes[pleat] * s};
    return sp_add(blade->origin, sp_apply(&blade->axes, own));
}

static double width_of(const station *at) {
    return at->t[HIGH] - at->t[LOW];
}

// Where the shell overlaps itself the patch is repeated, which keeps each half closed.
static void finish(const sweep *work, const patch *done) {
    sp_vec3 corners[2][2 * MOST_STATIONS];
    uint32_t count = 0;
    for (int i = 0; i < 2 * done->count; i++) {
        const int side = i < done->count ? LOW : HIGH;
        const station *at = &done->stations[side == LOW ? i : 2 * done->count - 1 - i];
        const bool pointed =
            side == HIGH && at->bends[LOW] && width_of(at) <= work->blade->tolerance;
        if (at->bends[side] && !pointed)
            corners[0][count++] = on_blade(work->blade, done->pleat, at->s, at->t[side]);
    }

    for (uint32_t i = 0; i < count; i++)
        corners[1][i] = corners[0][count - 1 - i];
    for (int copy = 0; copy < abs(done->winding) && count >= 3; copy++)
        for (int side = 0; side < 2; side++)
            sp_solid_add_facet(&work->halves[side], corners[side ^ (done->winding < 0)],
                               (sp_facet){0, count, work->shell, SP_CUT_FACE});
}

// How far one side of a patch's last station would stand out, if the patch went on to `next`.
static double bulge_of(const patch *whole, const station *next, int side) {
    const station *joint = &whole->stations[whole->count - 1];
    const station *corner = joint - 1;
    while (!corner->bends[side])
        corner--;
    const double chord =
        sp_mix(corner->t[side], next->t[side], (joint->s - corner->s) / (next->s - corner->s));
    return side == LOW ? chord - joint->t[side] : joint->t[side] - chord;
}

// Adds a trapezium to a patch, if it carries on from it and leaves it convex.
static bool extend(patch *whole, const patch *more, double tolerance) {
    station *joint = &whole->stations[whole->count - 1];
    const station *start = &more->stations[0];
    const double low = bulge_of(whole, start + 1, LOW);
    const double high = bulge_of(whole, start + 1, HIGH);
    const bool straight = MAX(low, high) <= tolerance;
    if (whole->winding != more->winding || whole->pleat != more->pleat ||
        fabs(joint->t[LOW] - start->t[LOW]) + fabs(joint->t[HIGH] - start->t[HIGH]) > tolerance ||
        MIN(low, high) < -tolerance || (whole->count == MOST_STATIONS && !straight))
        return false;
    joint->bends[LOW] = low > tolerance;
    joint->bends[HIGH] = high > tolerance;
    whole->count -= straight;
    whole->stations[whole->count++] = start[1];
    return true;
}

static void sort_crossed(sweep *work, double s) {
    sp_section_edge *edges = work->crossed.items;
    for (uint32_t i = 1; i < work->crossed.count; i++) {
        const sp_section_edge moved = edges[i];
        uint32_t place = i;
        for (; place > 0 && edge_at(&edges[place - 1], s) > edge_at(&moved, s); place--)
            edges[place] = edges[place - 1];
        edges[place] = moved;
    }
}

// Sorts the edges for a strip from `from`, and gives its end: `to`, or where two of them cross.
static double sort_strip(sweep *work, double from, double to) {
    const double tolerance = work->blade->tolerance;
    sort_crossed(work, (from + to) / 2);
    for (uint32_t i = 1; i < work->crossed.count; i++) {
        const sp_section_edge *high = &work->crossed.items[i];
        const double before = edge_at(high, from) - edge_at(high - 1, from);
        const double after = edge_at(high, to) - edge_at(high - 1, to);
        if (MIN(before, after) >= -tolerance)
            continue;
        const double meeting = sp_mix(from, to, before / (before - after));
        if (meeting > from + tolerance && meeting < to - tolerance)
            return sort_strip(work, from, meeting);
    }
    return to;
}

static patch trapezium(const sweep *work, const sp_section_edge *low, double from, double to) {
    const sp_section_edge *high = low + 1;
    return (patch){.pleat = sp_pleat_at(work->blade, (from + to) / 2),
                   .count = 2,
                   .stations = {{from, {edge_at(low, from), edge_at(high, from)}, {true, true}},
                                {to, {edge_at(low, to), edge_at(high, to)}, {true, true}}}};
}

// A strip whose windings do not cancel looks through a gap in the shell, and is left open.
static void fill_strip(sweep *work, double from, double to) {
    const double tolerance = work->blade->tolerance;
    int winding = 0;
    sp_each(edge, &work->crossed) {
        winding += edge->winding;
    }
    const uint32_t count = winding == 0 ? work->crossed.count : 0;
    uint32_t waiting = 0;
    work->next.count = 0;
    for (uint32_t i = 0; i + 1 < count; i++) {
        patch more = trapezium(work, &work->crossed.items[i], from, to);
        more.winding = winding += work->crossed.items[i].winding;
        const station *ends = more.stations;
        if (winding == 0 || width_of(ends) + width_of(ends + 1) < tolerance)
            continue;
        for (; waiting < work->open.count; waiting++) {
            patch *whole = &work->open.items[waiting];
            if (whole->stations[whole->count - 1].t[LOW] > ends->t[LOW] + tolerance)
                break;
            if (extend(whole, &more, tolerance)) {
                more = work->open.items[waiting++];
                break;
            }
            finish(work, whole);
        }
        *sp_push(&work->next) = more;
    }
    for (; waiting < work->open.count; waiting++)
        finish(work, &work->open.items[waiting]);
    const patches spare = work->open;
    work->open = work->next;
    work->next = spare;
}

static gint by_start(gconstpointer first, gconstpointer second, gpointer unused) {
    (void)unused;
    const sp_section_edge *a = first;
    const sp_section_edge *b = second;
    return (a->from > b->from) - (a->from < b->from);
}

void sp_section_cap(sp_section *section, const sp_blade *blade, uint32_t shell,
                    sp_solid halves[2]) {
    sweep work = {.blade = blade, .shell = shell, .halves = halves};
    g_qsort_with_data(section->items, (gint)section->count, sizeof *section->items, by_start, NULL);
    uint32_t met = 0;
    for (double from = section->items[0].from; from < INFINITY;) {
        const double reach = MAX(from + blade->tolerance, nextafter(from, INFINITY));
        for (; met < section->count && section->items[met].from <= reach; met++)
            *sp_push(&work.crossed) = section->items[met];
        double to = met < section->count ? section->items[met].from : INFINITY;
        uint32_t kept = 0;
        sp_each(edge, &work.crossed) {
            if (edge->to > reach) {
                to = MIN(to, edge->to);
                work.crossed.items[kept++] = *edge;
            }
        }
        work.crossed.count = kept;
        to = sort_strip(&work, from, to);
        fill_strip(&work, from, to);
        from = to;
    }
    sp_release(&work.crossed);
    sp_release(&work.open);
    sp_release(&work.next);
}
