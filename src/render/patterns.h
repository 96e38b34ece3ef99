// The tiling textures that shaders/pattern.frag makes. Each is drawn when it is first wanted.
#pragma once

#include "render/programs.h"
#include "render/tiles.h"

typedef enum sp_pattern {
    SP_PATTERN_SOIL, // also for clouds and puffs
    SP_PATTERN_STONES,
    SP_PATTERN_RIPPLES,
    SP_PATTERN_LUMPS,
    SP_PATTERN_COUNT,
} sp_pattern;

typedef struct sp_patterns {
    GLuint textures[SP_PATTERN_COUNT];
} sp_patterns;

// Binds it to its own unit. The first call for each changes the framebuffer and the viewport.
void sp_patterns_bind(sp_patterns *patterns, sp_pattern which, sp_programs *programs,
                      sp_tiles *tiles);

void sp_patterns_release(sp_patterns *patterns);
