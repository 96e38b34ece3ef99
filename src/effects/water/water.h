// Water on the ground: ponds, streams, soaking, and what floats.
#pragma once

#include "effects/simulator.h"

extern const sp_statement_group sp_water_statements;

// Gives the scene its record of them.
void sp_water_open(sp_scene *scene);
void sp_water_close(sp_scene *scene);

sp_simulator *sp_water_simulator(sp_resources resources);
