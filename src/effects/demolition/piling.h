// Records a demolition's pile in the ground, a layer at a time, and clears the pile away.
#pragma once

#include "effects/demolition/spec.h"

// Starts to lay the spec's pile. Events lay the rest as the clock passes.
void sp_record_pile(sp_scene *scene, sp_demolition_spec *spec);
