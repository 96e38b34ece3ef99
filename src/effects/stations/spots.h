// Where in a yard a vehicle stands for a service. Each load that makes a heap gets fresh ground, as
// in paddock dumping, so no truck ever crosses a heap.
#pragma once

#include "effects/stations/visitor.h"

// `volume` is what the vehicle is to tip, or NAN for all of its load.
sp_spot sp_take_spot(sp_scene *scene, sp_yard_plan *yard, uint32_t bay, const sp_visitor *visitor,
                     double volume);

// Sends a bay's later heaps to the next paddock, as a truck is stuck in this one.
void sp_close_paddock(sp_yard_plan *yard, uint32_t bay);
