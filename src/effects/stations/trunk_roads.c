// The trunk roads are a greedy spanner: from the nearest pair of nodes up, a pair gets a
// carriageway only if the carriageways so far make a long detour.
#include "effects/stations/trunk_roads.h"

#include "effects/stations/min_heap.h"
#include "effects/stations/plots.h"
#include "effects/stations/roads.h"

enum { NEIGHBOURS = 12 }; // the nearest nodes that a node may get a trunk road to

#define DENSE 4.0          // lanes for each node, beyond which roads are shared
#define LONGEST_DETOUR 2.0 // times the straight line

static sp_road_record *road_of(const sp_scene *scene, uint32_t number) {
    return &sp_stations_of(scene)->roads.items[number];
}

static bool has_own_ends(const sp_scene *scene, const sp_road_record *road) {
    return sp_node_of(scene, road->ends[0])->has_own_position &&
           sp_node_of(scene, road->ends[1])->has_own_position;
}

bool sp_road_may_share(const sp_scene *scene, const sp_road_record *road) {
    return road->via.count == 0 && isnan(road->width) &&
           (road->has_own_length || !has_own_ends(scene, road));
}

static sp_plot line_between(const sp_scene *scene, uint32_t from, uint32_t to) {
    return sp_plot_along(sp_node_of(scene, from)->junction, sp_node_of(scene, to)->junction, 0);
}

static bool cross(const sp_scene *scene, const sp_road_record *a, const sp_road_record *b) {
    for (int i = 0; i < 4; i++)
        if (a->ends[i / 2] == b->ends[i % 2])
            return false;
    const sp_plot first = line_between(scene, a->ends[0], a->ends[1]);
    const sp_plot second = line_between(scene, b->ends[0], b->ends[1]);
    return sp_plots_overlap(&first, &second);
}

static bool need_trunks(const sp_scene *scene, const sp_indices *roads) {
    const sp_stations_record *record = sp_stations_of(scene);
    for (uint32_t i = 0; i < roads->count && record->lane_count > DENSE * record->nodes.count;
         i++) {
        if (!has_own_ends(scene, road_of(scene, roads->items[i])))
            return true;
        for (uint32_t j = 0; j < i; j++)
            if (cross(scene, road_of(scene, roads->items[i]), road_of(scene, roads->items[j])))
                return true;
    }
    return false;
}

typedef struct trunk_plan {
    sp_scene *scene;
    sp_way_on *ways;
    sp_indices ends;   // of the pairs that may get a trunk road, two by two
    sp_min_heap pairs; // by distance; the number is an index into `ends`
} trunk_plan;

static double distance_between(const sp_scene *scene, uint32_t from, uint32_t to) {
    return 2 * line_between(scene, from, to).half_length;
}

static void propose(trunk_plan *plan, uint32_t from, uint32_t to) {
    sp_min_heap_add(&plan->pairs,
                    (sp_costed){distance_between(plan->scene, from, to), plan->ends.count});
    *sp_push(&plan->ends) = from;
    *sp_push(&plan->ends) = to;
}

// Proposes a node's nearest neighbours, among those that the model's roads lead to.
static void propose_neighbours(trunk_plan *plan, uint32_t node) {
    sp_min_heap others = {0};
    sp_find_ways(plan->scene, SP_EITHER_WAY, node, plan->ways);
    for (uint32_t i = 0; i < sp_stations_of(plan->scene)->nodes.count; i++)
        if (i != node && plan->ways[i].distance < INFINITY &&
            sp_node_of(plan->scene, i)->placed < INFINITY)
            sp_min_heap_add(&others, (sp_costed){distance_between(plan->scene, node, i), i});
    for (int i = 0; i < NEIGHBOURS && others.count > 0; i++)
        propose(plan, node, sp_min_heap_take(&others).number);
    sp_release(&others);
}

static void draw_trunks(trunk_plan *plan, const sp_indices *roads) {
    SP_AUTOFREE bool *proposed = sp_new_zeroed(bool, sp_stations_of(plan->scene)->nodes.count);
    for (uint32_t i = 0; i < 2 * roads->count; i++) {
        const uint32_t node = road_of(plan->scene, roads->items[i / 2])->ends[i % 2];
        if (!proposed[node])
            propose_neighbours(plan, node);
        proposed[node] = true;
    }
    while (plan->pairs.count > 0) {
        const sp_costed pair = sp_min_heap_take(&plan->pairs);
        const uint32_t *ends = &plan->ends.items[pair.number];
        sp_find_ways(plan->scene, SP_BY_CARRIAGEWAY, ends[1], plan->ways);
        if (plan->ways[ends[0]].distance > LONGEST_DETOUR * pair.cost + 1)
            sp_draw_trunk_road(plan->scene, ends[0], ends[1]);
    }
}

// A road between two clusters that no trunk road joins gets a carriageway of its own.
static void share_trunks(sp_scene *scene, const sp_indices *roads) {
    trunk_plan plan = {scene, .ways = sp_new(sp_way_on, sp_stations_of(scene)->nodes.count)};
    draw_trunks(&plan, roads);
    sp_each(number, roads) {
        const sp_road_record *road = road_of(scene, *number);
        sp_min_heap_add(
            &plan.pairs,
            (sp_costed){distance_between(scene, road->ends[0], road->ends[1]), *number});
    }
    while (plan.pairs.count > 0) {
        sp_road_record *road = road_of(scene, sp_min_heap_take(&plan.pairs).number);
        sp_find_ways(scene, SP_BY_CARRIAGEWAY, road->ends[1], plan.ways);
        if (isinf(plan.ways[road->ends[0]].distance))
            sp_draw_road(scene, road);
        else
            sp_draw_road_along(scene, road, plan.ways);
    }
    free(plan.ways);
    sp_release(&plan.ends);
    sp_release(&plan.pairs);
}

void sp_draw_roads(sp_scene *scene) {
    sp_indices *undrawn = &sp_stations_of(scene)->undrawn;
    sp_indices sharing = {0};
    uint32_t kept = 0;
    sp_each(number, undrawn) {
        sp_road_record *road = road_of(scene, *number);
        if (isinf(sp_node_of(scene, road->ends[0])->placed +
                  sp_node_of(scene, road->ends[1])->placed))
            undrawn->items[kept++] = *number;
        else if (sp_road_may_share(scene, road))
            *sp_push(&sharing) = *number;
        else
            sp_draw_road(scene, road);
    }
    undrawn->count = kept;
    if (need_trunks(scene, &sharing))
        share_trunks(scene, &sharing);
    else
        for (uint32_t i = 0; i < sharing.count; i++)
            sp_draw_road(scene, road_of(scene, sharing.items[i]));
    sp_release(&sharing);
}
