// Where a course ends in branches: at an obstacle, at a fork, or over a drop. A branch always
// starts lower than the split, so water never comes round again.
#include "base/angles.h"
#include "effects/water/course.h"

enum { BEARINGS = 11, MIDDLE_BEARING = BEARINGS / 2 }; // looked along for a fork

#define BEARING_STEP 18.0 // degrees
#define LEAST_SHARE 0.1   // a fork that would take less is passed by
#define LEAST_DIVIDE 0.01 // metres by which the ground between two branches stands over the bed
#define STEEP 1.2         // water leaves a slope of 50 degrees
#define LEAST_DROP 0.5

static sp_vec3 level_part(sp_vec3 v) {
    return (sp_vec3){v.x, 0, v.z};
}

// The level direction of its last few nodes, or of the step to `next` if it has only one.
static sp_vec3 heading_of(const sp_course *course, sp_vec3 next) {
    const sp_node *last = sp_last(&course->nodes);
    const sp_node *earlier = last - MIN(course->nodes.count - 1, 4);
    return sp_normalize(level_part(sp_subtract(next, earlier->point)));
}

static double steepness(const sp_drainage *map, uint32_t cell) {
    if (map->ways[cell] == SP_NO_WAY)
        return 0;
    const sp_vec3 step = sp_subtract(sp_cell_point(map, sp_neighbour(map, cell, map->ways[cell])),
                                     sp_cell_point(map, cell));
    return -step.y / sp_length_xz(step);
}

bool sp_meets_drop(sp_course *course, const sp_drainage *map) {
    const uint32_t lip = sp_last(&course->nodes)->cell;
    uint32_t foot = lip;
    while (steepness(map, foot) > STEEP)
        foot = sp_neighbour(map, foot, map->ways[foot]);
    course->falls = map->heights[lip] - map->heights[foot] >= LEAST_DROP;
    if (course->falls)
        course->branches[course->branch_count++] = (sp_branch){.share = 1, .cell = foot};
    return course->falls;
}

bool sp_footprint_holds(const sp_footprint *footprint, sp_vec3 point, double margin) {
    const sp_vec3 *corners = footprint->corners;
    const sp_vec3 from = level_part(sp_subtract(point, corners[0]));
    for (int side = 1; side < 4; side += 2) {
        const sp_vec3 edge = level_part(sp_subtract(corners[side], corners[0]));
        const double along = sp_dot(from, sp_normalize(edge));
        if (along < -margin || along > sp_length(edge) + margin)
            return false;
    }
    return true;
}

// Round the corner that stands out most to one `side`. Its share is how far it must go aside.
static sp_branch way_round(const sp_drainage *map, const sp_footprint *footprint, sp_vec3 here,
                           sp_vec3 ahead, sp_vec3 side, double clearance) {
    double aside = -INFINITY;
    double nearest = INFINITY;
    double farthest = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const sp_vec3 corner = sp_subtract(footprint->corners[i], here);
        aside = fmax(aside, sp_dot(corner, side));
        nearest = fmin(nearest, sp_dot(corner, ahead));
        farthest = fmax(farthest, sp_dot(corner, ahead));
    }
    const sp_vec3 abreast = sp_add(here, sp_times(side, aside + clearance));
    sp_branch branch = {.share = fmax(aside, 0),
                        .via = {here, sp_add(abreast, sp_times(ahead, nearest - clearance / 2))},
                        .via_count = 2};
    const sp_vec3 past = sp_add(abreast, sp_times(ahead, farthest + sp_cell_side(map)));
    branch.cell = sp_cell_at(map, past.x, past.z);
    return branch;
}

// The nearer way round takes more. A stream passes under or over what is not in its way.
bool sp_meets_obstacle(sp_course *course, const sp_drainage *map, sp_vec3 next, double width,
                       double depth, const sp_footprints *obstacles) {
    const sp_vec3 here = sp_last(&course->nodes)->point;
    const sp_vec3 ahead = heading_of(course, next);
    const double clearance = (width + sp_cell_side(map)) / 2;
    const sp_vec3 felt = sp_add(next, sp_times(ahead, clearance));
    sp_each(footprint, obstacles) {
        if (!sp_footprint_holds(footprint, felt, sp_cell_side(map) / 4) ||
            footprint->top <= next.y + depth ||
            footprint->bottom > next.y + depth + sp_cell_side(map))
            continue;
        for (int sign = -1; sign <= 1; sign += 2) {
            const sp_vec3 side = {-sign * ahead.z, 0, sign * ahead.x};
            const sp_branch branch = way_round(map, footprint, here, ahead, side, clearance);
            if (branch.cell != SP_NO_CELL && sp_cell_height(map, branch.cell) < here.y)
                course->branches[course->branch_count++] = branch;
        }
        sp_branch *ways = course->branches;
        const double across = ways[0].share + ways[1].share;
        ways[0].share = course->branch_count == 2 && across > 0 ? ways[1].share / across : 1;
        ways[1].share = 1 - ways[0].share;
        return course->branch_count > 0;
    }
    return false;
}

// It looks across the way ahead for two runs of lower ground with a divide between them. Each takes
// a share in proportion to the root of its slope.
bool sp_meets_fork(sp_course *course, const sp_drainage *map, double width, double depth) {
    const sp_vec3 here = sp_last(&course->nodes)->point;
    const sp_vec3 ahead = heading_of(course, here);
    const double radius = fmax(width, 3 * sp_cell_side(map));
    sp_branch runs[2] = {0};
    int run = 0;
    for (int i = 0; i < BEARINGS; i++) {
        const sp_sine_cosine turn = sp_sincos((i - MIDDLE_BEARING) * BEARING_STEP);
        const sp_vec3 way = {radius * (ahead.x * turn.cosine - ahead.z * turn.sine), 0,
                             radius * (ahead.x * turn.sine + ahead.z * turn.cosine)};
        const uint32_t cell = sp_cell_at(map, here.x + way.x, here.z + way.z);
        if (cell == SP_NO_CELL)
            return false;
        const double drop = here.y - sp_cell_height(map, cell);
        if (drop < -LEAST_DIVIDE && runs[0].share > 0)
            run = 1;
        const double midway =
            sp_terrain_height(map->terrain, here.x + way.x / 2, here.z + way.z / 2);
        if (drop > 0 && sqrt(drop) > runs[run].share && midway < here.y + depth)
            runs[run] = (sp_branch){sqrt(drop), {here}, 1, cell};
    }
    const double both = runs[0].share + runs[1].share;
    if (fmin(runs[0].share, runs[1].share) <= LEAST_SHARE * both)
        return false;
    runs[0].share /= both;
    runs[1].share = 1 - runs[0].share;
    memcpy(course->branches, runs, sizeof runs);
    course->branch_count = 2;
    return true;
}
