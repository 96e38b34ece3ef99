// Particles that push and drag on each other.
#pragma once

#include "effects/simulator.h"

extern const sp_statement_group sp_paste_statements;

// Gives the scene its record of them.
void sp_paste_open(sp_scene *scene);
void sp_paste_close(sp_scene *scene);

sp_simulator *sp_paste_simulator(sp_resources resources);
