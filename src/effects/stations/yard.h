// A yard is where vehicles stop at a node, off the road. Seen from its gate, vehicles turn right
// and loop round into the waiting line, which faces left. The bays lie ahead of the line, and past
// the bays is the park for vehicles that have pulled clear. More lanes open further out. A node
// with no station has only a park, in the place of the line.
//
//            further lanes     faces, or heaps     further lanes
//     out    park  <-  <-      bay  bay  bay       <-  <-  line
//      ^     ->  ->  ->  ->  ->  ->  ->  ->  ->  ->  ->  ->  ->
//      |                                      gate
//     left <--
#pragma once

#include "effects/stations/course.h"
#include "effects/stations/min_heap.h"

typedef struct sp_yard_line sp_yard_line;

// Vehicles nose to tail, with room on their left to pass.
typedef struct sp_yard_lane {
    sp_yard_line *line;
    uint32_t number;
    uint32_t path; // from the tail to the head
    double out;
    double tail, head;              // to the left of the gate
    SP_ARRAY(sp_visitor *) members; // from the head
    bool listed;                    // among the line's `open`
} sp_yard_lane;

struct sp_yard_line {
    sp_yard_plan *yard;
    double tail, head; // of its first lanes
    bool closes_up;
    double outmost, inmost; // how far out its lanes lie
    SP_ARRAY(sp_yard_lane *) lanes;
    sp_min_heap open; // the lanes that may have room
};

// Ground that trucks tip on, in rows from the far side back to the aisle that they reverse from.
typedef struct sp_paddock {
    double aisle, far;
    double strip; // the width that each bay has
} sp_paddock;

// Where a bay's next heap goes. Each bay has its own strip of every paddock.
typedef struct sp_tipping_front {
    uint32_t paddock;
    double filled, row, across; // the depth of the full rows and of this row, and this row's width
} sp_tipping_front;

struct sp_yard_plan {
    sp_node_record *node;
    sp_vehicle_size size; // of the largest vehicle that fits
    sp_placement gate;
    double setback; // from the node to the gate
    double radius, lane_width;
    double near_side, far_side; // how far out the two sides of the loop are
    double bay_pitch;
    double depth;                    // of the ground that is kept beyond the far side
    sp_earthwork_approach *approach; // NULL unless the yard is at an earthwork
    double edge;                     // how far out that earthwork starts
    uint32_t bays;
    sp_yard_line line, park; // the `line` of a yard with no bays is unused
    SP_ARRAY(sp_paddock) paddocks;
    sp_tipping_front *fronts; // by bay
};

// The directions in a yard, as headings from the gate's.
enum { SP_OUTWARD = 0, SP_LEFTWARD = 90, SP_INWARD = 180, SP_RIGHTWARD = -90 };

sp_placement sp_in_yard(const sp_yard_plan *yard, double out, double left, double heading);

// A strip of the yard between two distances out, and two to the left.
sp_plot sp_yard_plot(const sp_yard_plan *yard, sp_interval out, sp_interval left);

// Lays out a new yard for a node, on the nearest free ground. Machines need `machine_room` beside
// each bay, each way.
sp_yard_plan *sp_lay_out_yard(sp_scene *scene, sp_node_record *node, sp_vehicle_size size,
                              double machine_room);
void sp_yard_free(sp_yard_plan *yard);

// The ground that was first kept for a yard.
sp_plot sp_ground_of_yard(const sp_yard_plan *yard);

// Adds a lane to a line, and draws the lane.
sp_yard_lane *sp_open_lane(sp_scene *scene, sp_yard_line *line);

// Draws a track through corners, each given as (out, 0, left).
void sp_surface_track(sp_scene *scene, const sp_yard_plan *yard, const sp_vec3 *corners,
                      uint32_t count, double width);

// The room that a vehicle leaves to the next.
static inline double sp_gap_for(double length) {
    return 0.3 + 0.2 * length;
}

// How far to the left the middle of a bay is.
static inline double sp_bay_left(const sp_yard_plan *yard, uint32_t bay) {
    return yard->radius + yard->bay_pitch * (bay + 0.5);
}

// Where a yard's arrivals stop.
static inline sp_yard_line *sp_line_to_join(sp_yard_plan *yard) {
    return yard->bays > 0 ? &yard->line : &yard->park;
}

// How far out a truck has turned off the aisle, toward a tip or a face.
static inline double sp_mouth_of_bays(const sp_yard_plan *yard) {
    return yard->far_side - yard->lane_width + yard->radius;
}

static inline sp_placement sp_bay_mouth(const sp_yard_plan *yard, uint32_t bay, double bearing) {
    return sp_in_yard(yard, sp_mouth_of_bays(yard), sp_bay_left(yard, bay), bearing);
}

// How far out the tail of a truck is, that tips with no heap.
static inline double sp_tipping_edge(const sp_yard_plan *yard) {
    return sp_mouth_of_bays(yard) + 0.8 * yard->size.length;
}
