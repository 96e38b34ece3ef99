// What materials land in and pile up on: containers and heaps.
#pragma once

#include "effects/simulator.h"

extern const sp_statement_group sp_deposit_statements;

// Gives the scene its record of them.
void sp_deposit_open(sp_scene *scene);
void sp_deposit_close(sp_scene *scene);

sp_simulator *sp_deposit_simulator(sp_resources resources);
