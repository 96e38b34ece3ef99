// The uniform block that every shader reads. shaders/common.glsl has the same fields and says what
// they mean. Each vec3 is followed by a float, as std140 packs them.
#pragma once

#include "render/context.h"

enum { SP_SOIL_SLOTS = 3 };

typedef struct sp_frame_uniforms {
    mat4 to_clip;
    vec3 right;
    float pixel_base;
    vec3 up;
    float pixel_growth;
    vec3 forward;
    float eye_height;
    vec2 viewport_size;
    vec2 shadow_depth;
    float visibility, overcast, wetness, snow_cover;
    vec2 ripple_origin, breeze;
    vec2 wet_origin;
    float ripple_clock, raining;
    vec4 soil_weights;
    vec4 cascades[SP_MAX_CASCADES];
    vec4 soil_layers[SP_SOIL_SLOTS];
} sp_frame_uniforms;

// How wet the weather has made everything, from 0 to 1.
float sp_general_wetness(const sp_frame *frame);

// Fills in all but the shadow fields and `wet_origin`.
sp_frame_uniforms sp_uniforms_for(const sp_draw_context *context);
