// How a station works an earthwork. Its yard lies at one side. Each lift starts at the far side and
// is worked back toward the yard, so trucks stay on ground that the front has not reached. They
// pass between the lifts by a ramp, which is worked last, from its far end back to the rim.
//
//     cut:  yard ______ rim           truck  machine
//                      \  ~~~ ramp ~~~_______________ face
//                       \                            \________/  far side
//                        \___________________________________/
#pragma once

#include "effects/stations/yard.h"

struct sp_approach {
    const sp_container_record *earthwork;
    sp_placement rim; // the middle of the near side, facing the far side
    double length;    // from the near side to the far side
    bool is_straight; // the floor runs on from `rim`
    sp_haul_ramp ramp;
    sp_work_stages stages;
    sp_work_place place;
    double back, left; // the room that its yards have taken: before the rim, and with their bays
};

// Puts a yard, and its node's junction, at the station's earthwork. Sets the yard's `approach`.
void sp_approach_earthwork(sp_scene *scene, sp_yard_plan *yard);

// A straight way from where a bay leaves the aisle to the face.
typedef struct sp_way_to_face {
    double bearing;  // to the left of outward
    double distance; // to the face, or to whatever is too steep before it
} sp_way_to_face;

sp_way_to_face sp_find_face(sp_scene *scene, const sp_yard_plan *yard, uint32_t bay);

// Whether a bay's truck or machine would stand on those of another bay at the earthwork.
bool sp_is_stand_taken(const sp_scene *scene, const sp_yard_plan *yard, const sp_bay *bay);

// How far a yard's trucks can drive straight on from a placement, up to a limit.
double sp_drivable_distance(sp_scene *scene, const sp_yard_plan *yard, sp_placement from,
                            double limit);
