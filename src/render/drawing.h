// What every pass of one picture shares.
#pragma once

#include "render/camera.h"
#include "render/programs.h"
#include "render/triangle.h"

typedef struct sp_drawing {
    const sp_frame *frame;
    sp_camera camera;
    sp_id selected;
    const sp_tier *tier;
    sp_programs *programs;
} sp_drawing;

// A world position as measured from the eye, after which floats lose nothing that shows.
static inline sp_vec3 sp_from_eye(const sp_drawing *drawing, const double position[3]) {
    return sp_subtract(sp_vec3_load(position), drawing->camera.eye);
}

// From 0 to 1, as a byte.
static inline uint8_t sp_byte(float share) {
    return (uint8_t)(CLAMP(share, 0.0F, 1.0F) * 255 + 0.5F);
}

// Whether particles of this look hide what is behind them.
static inline bool sp_look_is_solid(sp_look look) {
    return look == SP_LOOK_BLOB || look == SP_LOOK_GRAIN;
}
