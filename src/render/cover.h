// Which pixels solid particles have covered so far, going from front to back. Most of a thick
// stream is hidden inside it, and need never be sent to GL.
#pragma once

#include "base/array.h"
#include "render/view.h"

// In pixels from the picture's corner. Its centre is inside the picture.
typedef struct sp_disc {
    float x, y, radius;
} sp_disc;

typedef struct sp_cover {
    SP_ARRAY(uint8_t) bits; // one for each pixel, with a border all round
    size_t row_bytes;
} sp_cover;

// A larger disc is never found hidden, and covers no more than one of this radius.
enum { SP_COVER_RADIUS = 24 };

void sp_cover_reset(sp_cover *cover, sp_size size);
void sp_cover_add(sp_cover *cover, sp_disc disc);
bool sp_cover_hides(const sp_cover *cover, sp_disc disc);
