#include "effects/stations/network.h"

#include "effects/stations/min_heap.h"

#define USUAL_ROAD 30 // lengths of a vehicle

double sp_length_to_draw(const sp_scene *scene, const sp_road_record *road) {
    return isnan(road->length) ? USUAL_ROAD * sp_stations_of(scene)->traffic.length : road->length;
}

typedef struct way_search {
    sp_way_on *ways;
    sp_min_heap frontier;
} way_search;

static void reach(way_search *search, uint32_t node, double distance, uint32_t link) {
    if (distance >= search->ways[node].distance)
        return;
    search->ways[node] = (sp_way_on){distance, link};
    sp_min_heap_add(&search->frontier, (sp_costed){distance, node});
}

static void spread_by_road(const sp_scene *scene, way_search *search, sp_costed from,
                           bool either_way) {
    sp_each(number, &sp_node_of(scene, from.number)->roads) {
        const sp_road_record *road = &sp_stations_of(scene)->roads.items[*number];
        if (either_way || !road->one_way || road->ends[1] == from.number)
            reach(search, sp_other_end(road->ends, from.number),
                  from.cost + sp_length_to_draw(scene, road), *number);
    }
}

static void spread_by_carriageway(const sp_scene *scene, way_search *search, sp_costed from) {
    sp_each(exit, &sp_node_of(scene, from.number)->exits) {
        const sp_carriageway *way = &sp_stations_of(scene)->carriageways.items[exit->carriageway];
        reach(search, way->ends[!exit->reversed],
              from.cost + scene->paths.items[way->surface]->line.length, exit->carriageway);
    }
}

void sp_find_ways(const sp_scene *scene, sp_network network, uint32_t goal, sp_way_on *ways) {
    for (uint32_t i = 0; i < sp_stations_of(scene)->nodes.count; i++)
        ways[i] = (sp_way_on){INFINITY, SP_NOT_FOUND};
    way_search search = {.ways = ways};
    reach(&search, goal, 0, SP_NOT_FOUND);
    while (search.frontier.count > 0) {
        const sp_costed nearest = sp_min_heap_take(&search.frontier);
        if (nearest.cost > ways[nearest.number].distance)
            continue;
        if (network == SP_BY_CARRIAGEWAY)
            spread_by_carriageway(scene, &search, nearest);
        else
            spread_by_road(scene, &search, nearest, network == SP_EITHER_WAY);
    }
    sp_release(&search.frontier);
}

const sp_way_on *sp_ways_to(sp_scene *scene, sp_node_record *goal) {
    const sp_stations_record *record = sp_stations_of(scene);
    if (!goal->ways || goal->ways_revision != record->revision) {
        goal->ways = sp_renew(sp_way_on, goal->ways, record->nodes.count);
        goal->ways_revision = record->revision;
        sp_find_ways(scene, SP_BY_ROAD, goal->number, goal->ways);
    }
    return goal->ways;
}
