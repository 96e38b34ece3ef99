// The shader programs, compiled for one tier.
#pragma once

#include "render/tier.h"

#include <glad/gl.h>

typedef enum sp_program {
    SP_PROGRAM_SOIL,
    SP_PROGRAM_SKY,
    SP_PROGRAM_GROUND,
    SP_PROGRAM_EARTHWORK,
    SP_PROGRAM_ROAD,
    SP_PROGRAM_PLAN,
    SP_PROGRAM_MESH,
    SP_PROGRAM_TEXTURED_MESH,
    SP_PROGRAM_CASTER,
    SP_PROGRAM_SPECK,
    SP_PROGRAM_DROPLET, // from here on, in the order of sp_look
    SP_PROGRAM_BLOB,
    SP_PROGRAM_GRAIN,
    SP_PROGRAM_SMOKE,
    SP_PROGRAM_FLAKE,
    SP_PROGRAM_STREAK,
    SP_PROGRAM_COUNT,
} sp_program;

// Each sampler has one texture unit in every program.
typedef enum sp_texture_unit {
    SP_UNIT_IMAGE,
    SP_UNIT_SOIL,
    SP_UNIT_SHADOW,
    SP_UNIT_DEPTH,
    SP_UNIT_COUNT,
} sp_texture_unit;

typedef struct sp_programs {
    GLuint ids[SP_PROGRAM_COUNT];
} sp_programs;

// Release them even if this fails.
bool sp_programs_compile(sp_programs *programs, const sp_tier *tier, GError **error);
void sp_programs_release(sp_programs *programs);

static inline GLuint sp_programs_use(const sp_programs *programs, sp_program which) {
    glUseProgram(programs->ids[which]);
    return programs->ids[which];
}
