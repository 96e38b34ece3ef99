// Places in a yard's waiting line and park. A lane is short and closes up by itself, so a departure
// costs the same however many wait.
#pragma once

#include "effects/stations/visitor.h"

typedef struct sp_lane_place_offer {
    sp_yard_lane *lane;
    double place;
} sp_lane_place_offer;

// The place that a vehicle would get now: at the end of the first lane that has room.
sp_lane_place_offer sp_next_place(sp_scene *scene, sp_yard_line *line, const sp_visitor *visitor);

void sp_take_place(sp_scene *scene, sp_yard_line *line, sp_visitor *visitor);

// Takes a vehicle out of its lane, if it has one.
void sp_give_up_place(sp_scene *scene, sp_visitor *visitor);

// Moves a lane's members up, as far as any that is paused or still driving in lets them.
void sp_close_up(sp_scene *scene, sp_yard_lane *lane);

// Whether a vehicle has reached its lane.
bool sp_is_in_lane(const sp_visitor *visitor);
