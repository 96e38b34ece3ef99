// Designs a demolition's pile from the statement alone, with no fracture: points of the structure
// fall as its fragments will, and the rubble lies where and when the points land.
#pragma once

#include "effects/demolition/spec.h"

// Sets the spec's `span`, `color` and `pile`.
void sp_design_mound(sp_demolition_spec *spec);
