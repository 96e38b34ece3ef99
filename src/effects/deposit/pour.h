// A POUR under way. It waits in the agenda, so PAUSE and STOP on its fluid object reach it.
#pragma once

#include "effects/deposit/record.h"

// The most that one fluid object may have running at once.
enum { SP_MOST_POURS = 64 };

// The particles a second with which a fluid object would pour now.
double sp_pouring_rate(const sp_scene *scene, const sp_fluid_record *fluid);

// `into` and `from` are containers, or SP_NO_VESSEL. Ask fluid/limits.h about the rate first.
void sp_start_pour(sp_scene *scene, sp_fluid_record *fluid, double volume, double duration,
                   uint32_t into, uint32_t from);
