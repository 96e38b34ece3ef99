// The shader programs, each compiled when it is first used.
//
// In software, reading a uniform costs a pixel more than the arithmetic done with it. So all that
// can be is compiled in: the tier, the sun, and whether there is any weather or wet ground.
#pragma once

#include "render/tier.h"

#include <glad/gl.h>

typedef enum sp_program {
    SP_PROGRAM_SOIL,
    SP_PROGRAM_STONES,
    SP_PROGRAM_RIPPLES,
    SP_PROGRAM_LUMPS,
    SP_PROGRAM_SKY,
    SP_PROGRAM_OPEN_GROUND, // where there is no shadow and no wet patch
    SP_PROGRAM_GROUND,
    SP_PROGRAM_TERRAIN,
    SP_PROGRAM_HOLE, // in the level ground, where the terrain is
    SP_PROGRAM_EARTHWORK,
    SP_PROGRAM_OPENING, // in the ground, over a sunken road
    SP_PROGRAM_ROAD,
    SP_PROGRAM_PLAN,
    SP_PROGRAM_DRAPED_PLAN,
    SP_PROGRAM_SMALL_MESH, // lit and shadowed at its vertices
    SP_PROGRAM_MESH,       // lit at its vertices
    SP_PROGRAM_LARGE_MESH,
    SP_PROGRAM_TEXTURED_MESH,
    SP_PROGRAM_EARTH, // these five in the order of sp_finish
    SP_PROGRAM_RUBBLE,
    SP_PROGRAM_WET_CONCRETE,
    SP_PROGRAM_HELD_WATER,
    SP_PROGRAM_SAND,
    SP_PROGRAM_OPEN_WATER,
    SP_PROGRAM_MESH_CASTER,
    SP_PROGRAM_SPECK_CASTER,
    SP_PROGRAM_OCCLUSION,
    SP_PROGRAM_DARKEN,
    SP_PROGRAM_SMOOTH,
    SP_PROGRAM_LAYER,
    SP_PROGRAM_BILLOW,
    SP_PROGRAM_BILLOW_SHADOW,
    SP_PROGRAM_SPECK,
    SP_PROGRAM_DUST,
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
    SP_UNIT_HEIGHTS,
    SP_UNIT_SLOPES,
    SP_UNIT_STONES,
    SP_UNIT_RIPPLES,
    SP_UNIT_LUMPS,
    SP_UNIT_WET_PAGES,
    SP_UNIT_WET_CELLS,
    SP_UNIT_COUNT,
} sp_texture_unit;

typedef struct sp_programs {
    const sp_tier *tier;
    bool weather, wet_ground;
    GLuint ids[SP_PROGRAM_COUNT][2][2]; // by those two
    char *failure;                      // the first
} sp_programs;

// A program that does not compile draws nothing, and sets `failure`.
GLuint sp_programs_use(sp_programs *programs, sp_program which);

// False if any has failed.
bool sp_programs_check(const sp_programs *programs, char **error);
void sp_programs_release(sp_programs *programs);
