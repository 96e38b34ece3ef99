// The tiling textures that procedural.frag generates. Shaders read them through patterns.glsl.
#pragma once

#include "render/programs.h"
#include "render/tile_mask.h"

typedef enum sp_pattern {
    SP_PATTERN_SOIL, // also serves for sprites; the next two are made from it, while it is bound
    SP_PATTERN_MOTTLES,
    SP_PATTERN_CLOUDS,
    SP_PATTERN_STONES,
    SP_PATTERN_RIPPLES,
    SP_PATTERN_LUMPS,
    SP_PATTERN_COUNT,
} sp_pattern;

typedef struct sp_patterns {
    GLuint textures[SP_PATTERN_COUNT];
} sp_patterns;

// Binds a pattern to its unit. The first call for a pattern bakes the texture, which changes the
// framebuffer and the viewport.
void sp_patterns_bind(sp_patterns *patterns, sp_pattern which, sp_programs *programs,
                      sp_tile_mask *tiles);

void sp_patterns_release(sp_patterns *patterns);
