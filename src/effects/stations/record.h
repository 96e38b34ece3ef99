// What NODE, ROAD, STATION, GO and SERVE have recorded. The model's side is nodes, roads, visits
// and services. The picture's side is carriageways, yards and courses, which are planned at height
// 0 and draped on the ground.
#pragma once

#include "effects/deposit/record.h"
#include "effects/effect.h"
#include "effects/machines/route.h"
#include "scene/clock.h"
#include "siteplay/stations.h"

typedef struct sp_yard_plan sp_yard_plan;
typedef struct sp_earthwork_approach sp_earthwork_approach;
typedef struct sp_visitor sp_visitor;
typedef struct sp_service sp_service;

typedef struct sp_vehicle_size {
    double length, width, height;
} sp_vehicle_size;

#define SP_ON_FOOT 2.5 // metres: the waiting lines of anything shorter hold twice as many

// A node's statistics from `time` on.
typedef struct sp_node_tally {
    double time;
    uint32_t serving;
    uint64_t begun, served;
    double waited; // by the services that have begun
    double busy;   // the seconds that all servers have worked by `time`
} sp_node_tally;

typedef struct sp_dated_point {
    double time;
    sp_vec3 point;
} sp_dated_point;

// One server of a station.
typedef struct sp_bay {
    sp_service *service;      // NULL while the bay is free
    sp_visitor *occupant;     // stands in the bay, even after its service; or NULL
    sp_entity *machine;       // NULL for none
    const sp_yard_plan *yard; // where the machine has been sent
    double bearing, run; // at an earthwork: the way from the bay's mouth to where the truck stands
    double reach;        // from there to the far end of the truck or its machine
} sp_bay;

typedef struct sp_station {
    sp_station_kind kind;
    double opened;
    bool heaps;
    const sp_container_record *earthwork; // of FROM or INTO, or NULL
    bool has_own_class;                   // the trace chose the machines, so their size stays
    uint32_t servers;
    sp_bay *bays;
} sp_station;

// A carriageway, in one direction.
typedef struct sp_heading_along {
    uint32_t carriageway;
    bool reversed;
} sp_heading_along;

typedef SP_ARRAY(sp_heading_along) sp_carriageways_along;

typedef struct sp_node_record {
    const char *name;
    uint32_t number;
    double declared, placed; // `placed` is infinity until the node has a position
    bool has_own_position;
    sp_vec3 position;
    sp_vec3 junction; // where its roads meet: the position, or the gate of a yard at an earthwork
    SP_ARRAY(sp_dated_point) signs;
    sp_indices roads;            // that start or end here
    sp_carriageways_along exits; // the carriageways that start or end here, leading away
    bool redraw;                 // the junction or the sign is out of date
    struct sp_way_on *ways;      // for each node, the shortest way here; NULL until asked for
    uint64_t ways_revision;
    sp_station station;
    sp_yard_plan *yard; // the newest; NULL until something needs a yard
    SP_ARRAY(sp_node_tally) tallies;
} sp_node_record;

// A ROAD, as the model sees it.
typedef struct sp_road_record {
    uint32_t ends[2];
    double length, width; // NAN if not given; drawing the road then sets the length
    bool has_own_length, one_way;
    SP_ARRAY(sp_vec3) via;
    sp_carriageways_along drawn; // from the first end to the second; empty until the road is drawn
} sp_road_record;

// A road as it is drawn between two nodes. Several ROADs may share a carriageway.
typedef struct sp_carriageway {
    uint32_t ends[2];
    uint32_t surface;   // the path that is drawn
    uint32_t lanes;     // the path that is driven, with the offset of a lane
    double own_width;   // NAN to suit the traffic
    double pace;        // the model's metres for each metre drawn
    const sp_vec3 *via; // of the ROAD that it was drawn for
    uint32_t via_count;
    uint64_t corners_digest;
    bool travelled[2]; // forward, and in reverse
} sp_carriageway;

// A rectangle of ground that is in use.
typedef struct sp_plot {
    sp_vec3 centre, ahead; // `ahead` is a unit vector
    double half_length, half_width;
    const sp_yard_plan *yard; // NULL for a road or a node
} sp_plot;

typedef SP_ARRAY(sp_plot) sp_plots;

// The bank that a machine digs at: where it stands, and how far it reaches each way.
typedef struct sp_bank {
    double time;
    sp_placement at;
    sp_vec3 size;
} sp_bank;

struct sp_stations_record {
    SP_ARRAY(sp_node_record *) nodes;
    sp_names *names;
    SP_ARRAY(sp_road_record) roads;
    uint64_t revision; // rises when shortest ways may have changed
    double lane_count; // of all ROADs: 2 for each, or 1 with ONEWAY

    // What has yet to be laid out.
    uint32_t unplaced; // a count of nodes
    sp_indices undrawn, unbuilt, to_redraw;
    bool layout_is_due, has_traffic;
    uint32_t classes_seen;

    sp_vehicle_size traffic; // the largest that roads must take
    SP_ARRAY(sp_carriageway) carriageways;
    SP_ARRAY(sp_yard_plan *) yards;
    sp_plots plots;
    sp_plots barriers; // that no trip crosses: stations' earthworks, with their yards, and heaps
    SP_ARRAY(sp_bank) banks;
    const sp_model *face_model, *mound_model;
    uint32_t usual_machine; // a class, or SP_NOT_FOUND
    struct {
        uint64_t key;
        uint32_t value;
    } * curves; // paths, by a hash of the placements that they join

    SP_ARRAY(sp_visitor *) visitors; // by id; NULL for an object that is not on the roads
};

static inline sp_stations_record *sp_stations_of(const sp_scene *scene) {
    return scene->effects->stations;
}

static inline sp_node_record *sp_node_of(const sp_scene *scene, uint32_t number) {
    return sp_stations_of(scene)->nodes.items[number];
}

static inline sp_vec3 sp_in_plan(sp_vec3 point) {
    return (sp_vec3){point.x, 0, point.z};
}

static inline sp_vec3 sp_direction_of(double heading) {
    return sp_ahead_of((sp_placement){.heading = heading}, 1).position;
}

static inline sp_placement sp_turned_by(sp_placement at, double angle) {
    return (sp_placement){at.position, at.heading + angle};
}

// A placement ahead of another and to its left, with the same heading.
static inline sp_placement sp_beside(sp_placement from, double ahead, double left) {
    const sp_placement leftward = sp_turned_by(sp_ahead_of(from, ahead), 90);
    return (sp_placement){sp_ahead_of(leftward, left).position, from.heading};
}

static inline double sp_turning_radius(sp_vehicle_size size) {
    return fmax(0.85 * size.length, 1.5 * size.width);
}

static inline sp_vehicle_size sp_larger_size(sp_vehicle_size a, sp_vehicle_size b) {
    return (sp_vehicle_size){fmax(a.length, b.length), fmax(a.width, b.width),
                             fmax(a.height, b.height)};
}

// Notes that a node's junction and sign must be worked out again.
static inline void sp_redraw_node(sp_scene *scene, sp_node_record *node) {
    if (!node->redraw)
        *sp_push(&sp_stations_of(scene)->to_redraw) = node->number;
    node->redraw = true;
}

// The seconds until an event, frozen or not.
static inline double sp_wait_of(const sp_scene *scene, const sp_event *event) {
    return event->frozen ? event->time : event->time - scene->clock.now;
}

enum { SP_IDLE_COLOR = 0x8FA0B3, SP_BUSY_COLOR = 0x4DBD74 };
