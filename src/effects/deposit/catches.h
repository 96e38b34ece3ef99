// What particles land on: the contents of their containers, and the heap that they are making.
#pragma once

#include "effects/deposit/record.h"

// Stands for every heap.
extern const sp_obstacle sp_heap_obstacle;

// As in sp_fluids.
double sp_find_catches(const sp_world *world, const sp_fluid_record *fluid, double time,
                       sp_deposit_sinks *catches);
