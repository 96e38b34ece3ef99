#include "effects/stations/site.h"

#include "effects/stations/plant.h"
#include "effects/stations/positions.h"
#include "effects/stations/roads.h"
#include "effects/stations/trunk_roads.h"
#include "effects/stations/visitor.h"

#define TOLERANCE 1.1 // times the size that a yard was laid out for

static const sp_vehicle_size usual_truck = {8.4, 3, 3.4};

// A yard at an earthwork has nowhere else to go.
static bool suits(const sp_yard_plan *yard, sp_vehicle_size size) {
    return yard && yard->bays == yard->node->station.servers &&
           (yard->approach || (size.length <= TOLERANCE * yard->size.length &&
                               size.width <= TOLERANCE * yard->size.width));
}

static void add_yard(sp_scene *scene, sp_node_record *node, sp_vehicle_size size) {
    const bool is_first = !node->yard || node->yard->bays == 0;
    if (node->yard)
        size = sp_larger_size(size, node->yard->size);
    sp_lay_out_yard(scene, node, size, sp_machine_room(scene, &node->station, size));
    if (is_first)
        sp_install_machines(scene, node);
}

void sp_provide_yard(sp_scene *scene, sp_node_record *node, sp_vehicle_size size) {
    if (suits(node->yard, size))
        return;
    add_yard(scene, node, size);
    sp_redraw_nodes(scene);
}

static bool has_roads_drawn(const sp_scene *scene, const sp_node_record *node) {
    sp_each(number, &node->roads) {
        if (sp_stations_of(scene)->roads.items[*number].drawn.count == 0)
            return false;
    }
    return node->placed < INFINITY;
}

static sp_vehicle_size truck_size(const sp_stations_record *record) {
    return record->traffic.length > 3 ? record->traffic : usual_truck;
}

// These come before the roads, which lead to their gates.
static void build_at_earthworks(sp_scene *scene, bool places_nodes) {
    sp_stations_record *record = sp_stations_of(scene);
    uint32_t kept = 0;
    sp_each(number, &record->unbuilt) {
        sp_node_record *node = sp_node_of(scene, *number);
        if (node->station.earthwork && (places_nodes || node->placed < INFINITY))
            add_yard(scene, node, truck_size(record));
        else
            record->unbuilt.items[kept++] = *number;
    }
    if (kept < record->unbuilt.count)
        sp_reroute_roads(scene);
    record->unbuilt.count = kept;
}

// A station with no machine and no tipping waits for its first visitor, who may be on foot.
static void build_stations(sp_scene *scene) {
    sp_stations_record *record = sp_stations_of(scene);
    uint32_t kept = 0;
    sp_each(number, &record->unbuilt) {
        sp_node_record *node = sp_node_of(scene, *number);
        const bool for_trucks = node->station.kind != SP_STATION_WORK;
        if (!has_roads_drawn(scene, node) || (!for_trucks && !record->has_traffic))
            record->unbuilt.items[kept++] = *number;
        else if (for_trucks)
            add_yard(scene, node, truck_size(record));
        else if (node->station.bays[0].machine)
            add_yard(scene, node, record->traffic);
    }
    record->unbuilt.count = kept;
}

static void draw_site(sp_scene *scene) {
    sp_draw_roads(scene);
    build_stations(scene);
    sp_redraw_nodes(scene);
}

void sp_admit_classes(sp_scene *scene) {
    sp_stations_record *record = sp_stations_of(scene);
    for (; record->classes_seen < scene->classes.count; record->classes_seen++) {
        const sp_model *model = scene->classes.items[record->classes_seen].model;
        if (sp_find_node(model, sp_slice_of("bed")) > 0)
            sp_admit_traffic(scene, sp_size_of_model(model, (sp_vec3){1, 1, 1}));
    }
}

static bool run_layout(sp_scene *scene, sp_event *event) {
    (void)event;
    sp_stations_of(scene)->layout_is_due = false;
    sp_admit_classes(scene);
    build_at_earthworks(scene, false);
    draw_site(scene);
    return false;
}

void sp_site_changed(sp_scene *scene) {
    sp_stations_record *record = sp_stations_of(scene);
    record->revision++;
    if (!record->layout_is_due)
        sp_schedule_for(scene, NULL, scene->clock.now, run_layout);
    record->layout_is_due = true;
}

void sp_lay_out_site(sp_scene *scene, sp_vehicle_size size) {
    sp_stations_of(scene)->has_traffic = true;
    sp_admit_classes(scene);
    sp_admit_traffic(scene, size);
    build_at_earthworks(scene, true);
    sp_place_nodes(scene);
    draw_site(scene);
}
