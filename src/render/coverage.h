// Occlusion culling for solid particles: a bit mask of the pixels covered so far, going from front
// to back. Most particles of a thick stream are hidden, and need never be sent to GL.
#pragma once

#include "base/array.h"
#include "render/view.h"

// In pixels from the picture's corner. The centre is inside the picture.
typedef struct sp_screen_disc {
    float x, y, radius;
} sp_screen_disc;

typedef struct sp_coverage {
    SP_ARRAY(uint8_t) bits; // a bit for each pixel, with a border all round
    size_t row_bytes;
} sp_coverage;

// A larger disc is never found hidden, and covers no more than a disc of this radius.
enum { SP_COVERAGE_RADIUS = 24 };

void sp_coverage_reset(sp_coverage *coverage, sp_size size);
void sp_coverage_add(sp_coverage *coverage, sp_screen_disc disc);
bool sp_coverage_hides(const sp_coverage *coverage, sp_screen_disc disc);
