// Buildings that come down, and rock that is blasted.
#pragma once

#include "effects/simulator.h"

extern const sp_statement_group sp_demolition_statements;

// Gives the scene its record of them.
void sp_demolition_open(sp_scene *scene);
void sp_demolition_close(sp_scene *scene);

sp_simulator *sp_demolition_simulator(sp_resources resources);
