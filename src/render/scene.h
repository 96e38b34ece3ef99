// The uniform block that every shader reads; shaders/scene.glsl has the same fields and says what
// they mean. Each vector of three is followed by a number, as std140 packs them.
#pragma once

#include "render/drawing.h"

enum { SP_SOIL_SLOTS = 3 };

// Toward the sun, which never moves.
enum { SP_SUN_X = -5, SP_SUN_Y = 7, SP_SUN_Z = 5 };

static inline sp_vec3 sp_sun_direction(void) {
    return sp_unit((sp_vec3){SP_SUN_X, SP_SUN_Y, SP_SUN_Z});
}

typedef struct sp_scene {
    mat4 to_clip;
    vec3 right;
    float pixel_base;
    vec3 up;
    float pixel_growth;
    vec3 forward;
    float eye_height;
    vec2 picture_size;
    vec2 shadow_depth;
    float visibility, overcast, wetness, snow_cover;
    vec2 ripple_place, breeze;
    vec2 wet_place;
    float ripple_clock, raining;
    vec4 soil_weights;
    vec4 cascades[SP_MAX_CASCADES];
    vec4 soil_layers[SP_SOIL_SLOTS];
} sp_scene;

// How wet the weather has made everything, from 0 to 1.
float sp_general_wetness(const sp_frame *frame);

// Everything but the fields of shadows, soil and wet ground.
sp_scene sp_scene_for(const sp_drawing *drawing);
