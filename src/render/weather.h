// Repeats the one simulated cube of rain or snow round the eye, so that it fills any view.
#pragma once

#include "base/array.h"
#include "render/drawing.h"

typedef SP_ARRAY(sp_particle) sp_particles;

// Replaces `copies` with those in view, within one side of the cube from the eye and above the
// ground, placed from the eye. Heavy weather is thinned to the tier's budget.
void sp_weather_repeat(sp_particles *copies, const sp_drawing *drawing, const sp_fluid *fluid);
