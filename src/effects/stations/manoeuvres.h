// The courses that vehicles take: through a yard, and by road between yards.
#pragma once

#include "effects/stations/lanes.h"

// A course with no legs, from where a vehicle is now. Release its legs.
sp_course sp_course_from(sp_scene *scene, const sp_visitor *visitor);

// Adds the way from the start of the course to the near side of a node's yard. Returns the model's
// distance.
double sp_drive_to_yard(sp_course *course, const sp_visitor *visitor, const sp_yard_plan *yard);

// Adds the way from the near side of a yard to a place in the line that arrivals join.
void sp_drive_in(sp_course *course, sp_lane_place_offer to);

// Adds the way from a bay to a place in the park.
void sp_drive_clear(sp_course *course, const sp_visitor *visitor);

// Adds the way from the start of the course, wherever that is, to a spot in a yard.
void sp_drive_to_spot(sp_course *course, const sp_visitor *visitor, const sp_yard_plan *yard,
                      sp_spot spot);

sp_placement sp_placement_at(const sp_yard_plan *yard, sp_spot spot);

// Whether roads lead to a node from where the model has an object, or else from the nearest road.
bool sp_has_way(sp_scene *scene, const sp_entity *object, sp_node_record *goal);
