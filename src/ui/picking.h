// What is under the pointer.
#pragma once

#include "render/view.h"
#include "siteplay/frame.h"

// Where a ray first meets an object or the ground.
typedef struct sp_surface_point {
    bool found; // false for the sky
    sp_vec3 point;
} sp_surface_point;

typedef struct sp_pick {
    sp_id object;  // SP_NO_ID for none; never a part
    sp_vec3 point; // on the object, or the ground, or in the air as far off as the target
    sp_surface_point surface;
    // The name of the part whose triangle is hit, if the object is a structure: one with no wheels,
    // joints or linkages. Otherwise NULL.
    const char *element;
} sp_pick;

// `x` and `y` are pixels from the top left. If the ray hits no triangle, picks an object whose
// centre is within `slack` pixels, or else an object whose bounds the ray crosses, such as a
// lattice.
sp_pick sp_pick_at(const sp_frame *frame, const sp_view *view, sp_size size, double x, double y,
                   double slack);
