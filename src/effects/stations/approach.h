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

struct sp_earthwork_approach {
    const sp_container_record *earthwork;
    sp_placement rim; // the middle of the near side, facing the far side
    double length;    // from the near side to the far side
    sp_haul_ramp ramp;
    sp_work_stages stages;
    sp_work_place place;
    double back, left; // the room that its yards have taken: before the rim, and with their bays
};

// Puts a yard, and its node's junction, at the station's earthwork. Sets the yard's `approach`.
void sp_approach_earthwork(sp_scene *scene, sp_yard_plan *yard);
