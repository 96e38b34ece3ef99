// The shortest way through the corners of the obstacles. Only an obstacle that a way has met is
// searched round, so a clear way costs one test of each.
#include "effects/stations/detours.h"

#include "effects/stations/plots.h"

enum { START, GOAL, MOST_MET = 12 };

typedef struct waypoint {
    sp_vec3 point;
    double distance; // to the goal
    uint32_t next;
    bool is_final;
} waypoint;

typedef struct detour_search {
    const sp_plots *obstacles;
    double margin;
    sp_plots met;
    SP_ARRAY(waypoint) points;
} detour_search;

static const sp_plot *obstacle_between(const detour_search *search, const sp_plots *among,
                                       sp_vec3 from, sp_vec3 to) {
    const sp_plot way = sp_plot_along(from, to, 0);
    sp_each(obstacle, among) {
        if (sp_plots_overlap(obstacle, &way) &&
            !sp_plot_holds(obstacle, search->points.items[START].point) &&
            !sp_plot_holds(obstacle, search->points.items[GOAL].point))
            return obstacle;
    }
    return NULL;
}

static void meet(detour_search *search, const sp_plot *obstacle) {
    const sp_vec3 ahead = sp_times(obstacle->ahead, obstacle->half_length + search->margin);
    const sp_vec3 aside = sp_times((sp_vec3){obstacle->ahead.z, 0, -obstacle->ahead.x},
                                   obstacle->half_width + search->margin);
    *sp_push(&search->met) = *obstacle;
    for (int i = 0; i < 4; i++) {
        sp_vec3 corner = sp_add(obstacle->centre, sp_times(ahead, i & 1 ? 1 : -1));
        corner = sp_add(corner, sp_times(aside, i & 2 ? 1 : -1));
        corner.y = search->points.items[START].point.y;
        *sp_push(&search->points) = (waypoint){.point = corner};
    }
}

static waypoint *nearest_open(detour_search *search) {
    waypoint *nearest = NULL;
    sp_each(point, &search->points) {
        if (!point->is_final && point->distance < (nearest ? nearest->distance : INFINITY))
            nearest = point;
    }
    return nearest;
}

// Dijkstra's algorithm, from the goal. With no way, the start leads straight to the goal.
static void find_way(detour_search *search) {
    sp_each(point, &search->points) {
        *point = (waypoint){point->point, INFINITY, GOAL, false};
    }
    search->points.items[GOAL].distance = 0;
    for (waypoint *from; (from = nearest_open(search));) {
        from->is_final = true;
        sp_each(to, &search->points) {
            const double distance =
                from->distance + sp_length_xz(sp_subtract(to->point, from->point));
            if (distance < to->distance &&
                !obstacle_between(search, &search->met, from->point, to->point))
                *to =
                    (waypoint){to->point, distance, (uint32_t)(from - search->points.items), false};
        }
    }
}

static const sp_plot *obstacle_on_way(const detour_search *search) {
    const waypoint *points = search->points.items;
    const sp_plot *found = NULL;
    for (uint32_t at = START; at != GOAL && !found; at = points[at].next)
        found = obstacle_between(search, search->obstacles, points[at].point,
                                 points[points[at].next].point);
    return found;
}

void sp_add_detour(sp_point_list *corners, sp_vec3 goal, const sp_plots *obstacles, double margin) {
    detour_search search = {.obstacles = obstacles, .margin = margin};
    *sp_push(&search.points) = (waypoint){.point = *sp_last(corners), .next = GOAL};
    *sp_push(&search.points) = (waypoint){.point = goal};
    for (const sp_plot *met; search.met.count < MOST_MET && (met = obstacle_on_way(&search));) {
        meet(&search, met);
        find_way(&search);
    }
    for (uint32_t at = search.points.items[START].next; at != GOAL;
         at = search.points.items[at].next)
        *sp_push(corners) = search.points.items[at].point;
    sp_release(&search.points);
    sp_release(&search.met);
}
