// Conservative advancement: an interval is passed over if its sweeps are proved to stay apart, and
// is halved otherwise.
#include "clash/watch.h"

#define CORE_INSET 0.1     // metres
#define THINNEST_CORE 5e-4 // metres, so that no triangle collapses
#define ROUNDING 5e-4      // metres by which a distance may fall short of a rule's
#define PRECISION 0.002    // metres, of a least distance
#define SAME_DISTANCE 2e-4 // metres
#define SHORTEST_TIME 1e-6 // seconds; it ends the halving at a path's corner

// A search that has made this many sweeps loosens its tolerance, as a drum may spin for hours.
enum { PATIENCE = 400 };

typedef struct time_search {
    const sp_watch *watch;
    double limit;
    double tolerance;  // a gap that dips less than this below the limit may be missed
    double resolution; // metres of travel within which the first gap is placed
    int sweeps, most_sweeps;
    double clear_until, time; // the results
    sp_gap gap;
} time_search;

static double core_factor(double half, sp_vec3 axis) {
    const double size = half * sp_length(axis);
    return size > THINNEST_CORE ? fmax(size - CORE_INSET, THINNEST_CORE) / size : 1;
}

void sp_shrink_to_core(sp_swept_mesh *mesh, double raise) {
    const sp_mesh_box *box = &mesh->tree->root;
    for (int end = 0; end < 2; end++) {
        sp_part_frame *place = &mesh->sweep.ends[end];
        sp_mat3 *axes = &place->axes;
        const sp_vec3 centre = sp_point_in_world(place, box->centre);
        *axes = (sp_mat3){sp_times(axes->x, core_factor(box->half.x, axes->x)),
                          sp_times(axes->y, core_factor(box->half.y, axes->y)),
                          sp_times(axes->z, core_factor(box->half.z, axes->z))};
        place->origin = sp_subtract(centre, sp_apply(axes, box->centre));
        place->origin.y += raise;
    }
}

static void flatten(sp_sweep *sweep) {
    for (int end = 0; end < 2; end++) {
        sp_part_frame *place = &sweep->ends[end];
        place->origin.y = place->axes.x.y = place->axes.y.y = place->axes.z.y = 0;
    }
    sweep->stray.vertical = 0;
}

static sp_swept_pair sweeps_of(const sp_watch *watch, double from, double to) {
    sp_swept_pair pair;
    for (int side = 0; side < 2; side++) {
        const sp_body *body = watch->bodies[side];
        pair.of[side] =
            sp_body_sweep(watch->sweeper, body, body->stage.from, (sp_interval){from, to});
        if (watch->code == SP_CODE_KEEPOUT)
            flatten(&pair.of[side].sweep);
    }
    if (sp_watches_core(watch) && !watch->ignores_core)
        sp_shrink_to_core(&pair.of[0], watch->raise);
    return pair;
}

static sp_gap gap_at(const sp_watch *watch, double time, double limit) {
    const sp_swept_pair pair = sweeps_of(watch, time, time);
    return sp_least_gap(&pair, limit);
}

// Takes the gap at a time as the result, if that is under the limit.
static bool take_gap(time_search *search, double time) {
    const sp_gap gap = gap_at(search->watch, time, search->limit);
    if (isinf(gap.distance))
        return false;
    search->gap = gap;
    search->time = time;
    return true;
}

static bool can_halve(double from, double to) {
    const double middle = (from + to) / 2;
    return to - from > SHORTEST_TIME && middle > from && middle < to;
}

// Finds the first gap under the limit after `from`.
static bool find_first(time_search *search, double from, double to) {
    if (search->most_sweeps > 0 && search->sweeps++ >= search->most_sweeps)
        return false;
    const sp_swept_pair pair = sweeps_of(search->watch, from, to);
    if (!sp_may_come_within(&pair, search->limit - search->tolerance))
        return false;
    const double travel = sp_relative_travel(&pair);
    const bool is_last = travel <= search->tolerance || !can_halve(from, to);
    if ((is_last || travel <= search->resolution) && take_gap(search, to)) {
        search->clear_until = from;
        return true;
    }
    const double middle = (from + to) / 2;
    return !is_last && (find_first(search, from, middle) || find_first(search, middle, to));
}

// Branch and bound. The limit is the least distance so far.
static void find_least(time_search *search, double from, double to) {
    if (search->limit < SP_TOUCHING || !can_halve(from, to))
        return;
    const double weariness = (double)search->sweeps++ / PATIENCE;
    const double tolerance = PRECISION * (1 + weariness * weariness);
    const sp_swept_pair pair = sweeps_of(search->watch, from, to);
    if (sp_relative_travel(&pair) <= tolerance ||
        !sp_may_come_within(&pair, fmax(search->limit - tolerance, SP_TOUCHING / 2)))
        return;
    const double middle = (from + to) / 2;
    if (take_gap(search, middle))
        search->limit = search->gap.distance - SAME_DISTANCE / 4;
    const bool later_first = search->time > middle;
    find_least(search, later_first ? middle : from, later_first ? to : middle);
    find_least(search, later_first ? from : middle, later_first ? middle : to);
}

// A breach lasts until the bodies are this much further apart than the rule asks.
static double release_margin(const sp_watch *watch) {
    return sp_watches_core(watch) ? 0.25 : fmax(0.05 * watch->distance, 0.05);
}

// Steps on while the bodies stay near. The distance between two triangles that slide in straight
// lines is greatest at an end of the step.
static void follow_breach(const sp_watch *watch, double end, sp_breach *breach) {
    const double release = watch->distance + release_margin(watch);
    sp_gap gap = breach->least;
    double step = (end - breach->time) / 4;
    for (double time = breach->during.to = breach->time; time < end && isfinite(gap.distance);) {
        const double next = step < end - time && time + step > time ? time + step : end;
        const sp_swept_pair pair = sweeps_of(watch, time, next);
        const sp_gap same = sp_gap_again(&pair, &gap, 1);
        if (same.distance + sp_stray_of(&pair) > release + release_margin(watch) &&
            can_halve(time, next)) {
            step = (next - time) / 2;
            continue;
        }
        step = 1.5 * (next - time);
        time = breach->during.to = next;
        gap = gap_at(watch, time, fmin(release, same.distance + SAME_DISTANCE));
        if (gap.distance < breach->least.distance - SAME_DISTANCE &&
            breach->least.distance >= SP_TOUCHING)
            *breach = (sp_breach){breach->during, time, gap};
    }
}

// Of all the times at which the least distance is reached, the first is wanted.
static void refine_breach(const sp_watch *watch, sp_breach *breach) {
    time_search search = {.watch = watch,
                          .limit = breach->least.distance,
                          .time = breach->time,
                          .gap = breach->least};
    find_least(&search, breach->during.from, breach->during.to);
    const double least = search.gap.distance;
    search.limit = least < SP_TOUCHING ? SP_TOUCHING : least + SAME_DISTANCE;
    search.tolerance = least < SP_TOUCHING ? SP_TOUCHING / 2 : SAME_DISTANCE / 2;
    search.most_sweeps = search.sweeps + PATIENCE;
    search.resolution = PRECISION;
    if (search.time > breach->during.from && !take_gap(&search, breach->during.from))
        find_first(&search, breach->during.from, search.time);
    breach->time = search.time;
    breach->least = search.gap;
    breach->least.distance = least < SP_TOUCHING ? 0 : fmin(least, search.gap.distance);
}

static bool find_start(const sp_watch *watch, sp_interval during, time_search *search) {
    *search = (time_search){.watch = watch,
                            .limit = fmax(watch->distance - ROUNDING, SP_TOUCHING),
                            .tolerance = SP_TOUCHING / 2,
                            .resolution = release_margin(watch),
                            .clear_until = during.from};
    return take_gap(search, during.from) ||
           (during.to > during.from && find_first(search, during.from, during.to));
}

bool sp_has_breach(const sp_watch *watch, sp_interval during) {
    time_search search;
    return find_start(watch, during, &search);
}

bool sp_find_breach(const sp_watch *watch, sp_interval during, sp_breach *breach) {
    time_search search;
    if (!find_start(watch, during, &search))
        return false;
    *breach = (sp_breach){{search.clear_until, search.time}, search.time, search.gap};
    follow_breach(watch, during.to, breach);
    refine_breach(watch, breach);
    return true;
}
