// The bank that a machine digs at, where its station has no cut: a rock face in the side of a
// mound. It is scenery, and no part of the ground.
#pragma once

#include "effects/stations/record.h"

// Adds a bank from now on. `at` is its middle, and faces away from the machine.
void sp_add_bank(sp_scene *scene, sp_placement at, sp_vec3 size);

void sp_draw_banks(const sp_assembly *assembly);
