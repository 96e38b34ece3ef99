// Where the face of an earthwork now is, and how near to it a truck can drive.
#pragma once

#include "effects/stations/approach.h"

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
