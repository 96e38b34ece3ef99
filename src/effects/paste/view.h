// A paste's particles as a frame holds them. A page that has not changed is not written again.
#pragma once

#include "effects/paste/body.h"

// All zeros is an empty view.
typedef struct sp_paste_view {
    sp_pages shown;
    SP_ARRAY(sp_batch) batches;
    uint64_t frame_number;
} sp_paste_view;

void sp_paste_view_release(sp_paste_view *view);

// Adds the body's particles to a fluid's, and returns a digest of the body's state.
uint64_t sp_paste_show(sp_paste_view *view, const sp_paste_body *body, double time,
                       bool with_particles, sp_fluid *fluid);
