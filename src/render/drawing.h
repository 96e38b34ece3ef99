// What every pass of one picture shares.
#pragma once

#include "render/camera.h"
#include "render/programs.h"
#include "render/triangle.h"

typedef struct sp_drawing {
    const sp_frame *frame;
    sp_camera camera;
    double level;    // the height of the level ground
    double altitude; // of the eye, above whatever ground is under it
    sp_vec3 anchor;  // the shot's, on the level ground
    double elapsed;  // since the shot's start
    sp_id selected;
    const sp_tier *tier;
    sp_programs *programs;
} sp_drawing;

// A world position as measured from the eye, after which floats lose nothing that shows.
static inline sp_vec3 sp_from_eye(const sp_drawing *drawing, const double position[3]) {
    return sp_subtract(sp_vec3_load(position), drawing->camera.eye);
}

static inline sp_vec3 sp_eye_from_anchor(const sp_drawing *drawing) {
    return sp_subtract(drawing->camera.eye, drawing->anchor);
}

// About how many metres the view takes in. Haze, soil and the reach of shadows all follow it.
static inline double sp_view_scale(const sp_drawing *drawing) {
    return MAX(drawing->camera.distance, drawing->altitude);
}

// From 0 to 1, as a byte.
static inline uint8_t sp_byte(float share) {
    return (uint8_t)(CLAMP(share, 0.0F, 1.0F) * 255 + 0.5F);
}

// Particles that are too scattered to make their surface are drawn as lumps.
static inline sp_look sp_look_drawn(const sp_fluid *fluid) {
    return fluid->look == SP_LOOK_SURFACE ? SP_LOOK_BLOB : fluid->look;
}

// Whether particles of this look hide what is behind them.
static inline bool sp_look_is_solid(sp_look look) {
    return look == SP_LOOK_BLOB || look == SP_LOOK_GRAIN;
}
