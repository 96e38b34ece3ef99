// EXCAVATE: pits and trenches, cut into the ground as it stands.
#pragma once

#include "trace/statement.h"

// Handlers for the three forms. Each takes two arguments after its word, and then these options.
void sp_excavate_box(sp_call *call);
void sp_excavate_disc(sp_call *call);
void sp_excavate_path(sp_call *call);

enum { SP_EXCAVATION_SLOPE = 2, SP_EXCAVATION_CELL };
