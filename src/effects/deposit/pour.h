// A POUR under way. It waits in the event queue, so PAUSE and STOP on its fluid object reach it.
#pragma once

#include "effects/deposit/record.h"

// The most that one fluid object may have running at once.
enum { SP_MOST_POURS = 64 };

#define SP_SHORTEST_POUR 0.05 // seconds; one that is over at once still has particles to show

// The particles a second with which a fluid object would now pour this many m³/s.
double sp_pouring_rate(const sp_scene *scene, const sp_fluid_record *fluid, double flow);

// `into` and `from` are containers, or SP_NO_VESSEL. Ask fluid/limits.h about the rate first.
void sp_start_pour(sp_scene *scene, sp_fluid_record *fluid, double volume, double duration,
                   uint32_t into, uint32_t from);
