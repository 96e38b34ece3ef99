#include "effects/water/course.h"

#include "base/angles.h"

enum { WINDOW = 2, STRAIGHT_START = 3 }; // nodes to each side in the average; before any fork

#define LEAST_SLOPE 0.001 // of a stream's surface, over a flat
#define FRICTION 0.3      // Darcy's factor for shallow water on rough earth
#define LAMINAR 24.0      // and what it gains, over the Reynolds number q/ν
#define WIDTH 4.0         // metres, at 1 m³/s
#define LEAST_WIDTH 0.05
#define USUAL_EASE 0.3 // a slope of 2.7%

// Newton's method, as libm's last bits differ between machines.
static double cube_root(double value) {
    if (value <= 0)
        return 0;
    int exponent = 0;
    frexp(value, &exponent);
    double root = ldexp(1, exponent / 3);
    for (int i = 0; i < 6; i++)
        root = (2 * root + value / (root * root)) / 3;
    return root;
}

// Gravity along the slope S balances friction where v³ = 8·g·S·q/f, for q m³/s on each metre.
sp_channel_flow sp_channel_for(double flow, const sp_liquid *liquid) {
    const double width = LEAST_WIDTH + WIDTH * sqrt(flow);
    const double q = fmax(flow, 1e-12) / width;
    const double friction = FRICTION + LAMINAR * SP_WATER_VISCOSITY * liquid->viscosity / q;
    return (sp_channel_flow){width, cube_root(8 * SP_GRAVITY * q / friction)};
}

static sp_vec3 downhill_at(const sp_drainage *map, uint32_t cell) {
    const float *at = &map->heights[cell];
    return sp_normalize((sp_vec3){(at[-1] - at[1]) / map->spacing[0], 0,
                                  (at[-map->columns] - at[map->columns]) / map->spacing[1]});
}

// The steepest neighbour alone would bend every stream to the grid. So of those that are nearly as
// steep, this takes the one that best makes up for how far the way has strayed from the fall line.
static uint32_t next_cell(const sp_drainage *map, uint32_t cell, double *strayed) {
    const sp_vec3 here = sp_cell_point(map, cell);
    const sp_vec3 downhill = downhill_at(map, cell);
    uint32_t best = sp_neighbour(map, cell, map->ways[cell]);
    const sp_vec3 steepest = sp_subtract(sp_cell_point(map, best), here);
    const double enough = 0.7 * steepest.y / sp_length_xz(steepest);
    double least = *strayed + sp_cross(downhill, steepest).y;
    for (int way = 0; way < SP_NEIGHBOURS && enough < 0; way++) {
        const uint32_t beside = sp_neighbour(map, cell, way);
        const sp_vec3 step = sp_subtract(sp_cell_point(map, beside), here);
        const double off = *strayed + sp_cross(downhill, step).y;
        if (map->hollow[beside] == map->hollow[cell] && step.y < enough * sp_length_xz(step) &&
            fabs(off) < fabs(least)) {
            best = beside;
            least = off;
        }
    }
    *strayed = CLAMP(least, -sp_cell_side(map), sp_cell_side(map));
    return best;
}

static void lead_in(sp_course *course, const sp_drainage *map, const sp_branch *start) {
    const sp_vec3 goal = sp_cell_point(map, start->cell);
    double height = INFINITY;
    for (uint32_t i = 0; i < start->via_count; i++) {
        const sp_vec3 to = i + 1 < start->via_count ? start->via[i + 1] : goal;
        const double length = sp_length_xz(sp_subtract(to, start->via[i]));
        const int count = (int)fmin(floor(length / sp_cell_side(map) + 0.75), 256);
        for (int k = 0; k < count; k++) {
            sp_vec3 point = sp_vec3_mix(start->via[i], to, (double)k / count);
            height = fmax(fmin(height, sp_terrain_height(map->terrain, point.x, point.z)), goal.y);
            point.y = height;
            *sp_push(&course->nodes) = (sp_node){.point = point, .cell = SP_NO_CELL};
        }
    }
}

// The paper's internal flow: a moving average of the ground's shape. The ends stay where they are.
static void smooth(sp_course *course) {
    const int count = (int)course->nodes.count;
    sp_node *nodes = course->nodes.items;
    SP_AUTOFREE sp_node *raw = sp_duplicate(nodes, course->nodes.count * sizeof *nodes);
    sp_vec3 before = raw[0].point;
    for (int i = 1; i < count; i++) {
        const int window = MIN(WINDOW, MIN(i, count - 1 - i));
        sp_vec3 offset = {0};
        for (int k = i - window; k <= i + window; k++)
            offset = sp_add(offset, sp_subtract(raw[k].point, raw[i].point));
        const sp_vec3 mean = sp_add(raw[i].point, sp_times(offset, 1.0 / (2 * window + 1)));
        const double length = fmax(sp_distance(before, mean), 1e-6);
        const double slope = fmax((before.y - mean.y) / length, LEAST_SLOPE);
        nodes[i].point = (sp_vec3){mean.x, raw[i].point.y, mean.z};
        nodes[i].along = nodes[i - 1].along + length;
        nodes[i].effort = nodes[i - 1].effort + length / cube_root(slope);
        before = mean;
    }
}

sp_course *sp_course_trace(const sp_drainage *map, const sp_branch *start, sp_channel_flow channel,
                           double flow, const sp_footprints *obstacles) {
    sp_course *course = sp_new_zeroed(sp_course, 1);
    course->references = 1;
    course->hollow = map->hollow[start->cell];
    lead_in(course, map, start);
    const double depth = flow / (channel.width * channel.pace * USUAL_EASE);
    double strayed = 0;
    for (uint32_t cell = start->cell, taken = 0;; taken++) {
        *sp_push(&course->nodes) = (sp_node){.point = sp_cell_point(map, cell), .cell = cell};
        if (map->ways[cell] == SP_NO_WAY || sp_meets_drop(course, map))
            break;
        cell = next_cell(map, cell, &strayed);
        if (obstacles &&
            (sp_meets_obstacle(course, map, sp_cell_point(map, cell), channel.width, depth,
                               obstacles) ||
             (taken >= STRAIGHT_START && sp_meets_fork(course, map, channel.width, depth))))
            break;
    }
    smooth(course);
    return course;
}

void sp_course_keep(sp_course *course) {
    course->references++;
}

void sp_course_drop(sp_course *course) {
    if (--course->references > 0)
        return;
    sp_release(&course->nodes);
    free(course);
}

sp_station sp_station_at(const sp_course *course, double effort) {
    if (course->nodes.count == 1)
        return (sp_station){course->nodes.items[0].point, {1, 0, 0}, 0, USUAL_EASE};
    const uint32_t passed = sp_count_until(&course->nodes, effort);
    const sp_node *to = &course->nodes.items[CLAMP(passed, 1, course->nodes.count - 1)];
    const sp_node *from = to - 1;
    const double share = (effort - from->effort) / (to->effort - from->effort);
    return (sp_station){
        sp_vec3_mix(from->point, to->point, share),
        sp_normalize((sp_vec3){to->point.x - from->point.x, 0, to->point.z - from->point.z}),
        sp_mix(from->along, to->along, share),
        (to->along - from->along) / (to->effort - from->effort)};
}
