// The shader programs, each compiled when it is first used.
//
// On a software renderer, reading a uniform costs a pixel more than the arithmetic done with it. So
// the quality preset, the sun, and whether there is weather or wet ground are compiled in.
#pragma once

#include "render/gpu.h"

// The direction to the sun, which never moves.
enum { SP_SUN_X = -5, SP_SUN_Y = 7, SP_SUN_Z = 5 };

static inline sp_vec3 sp_sun_direction(void) {
    return sp_normalize((sp_vec3){SP_SUN_X, SP_SUN_Y, SP_SUN_Z});
}

typedef enum sp_program {
    SP_PROGRAM_SOIL,
    SP_PROGRAM_MOTTLES,
    SP_PROGRAM_SKY_CLOUDS,
    SP_PROGRAM_STONES,
    SP_PROGRAM_RIPPLES,
    SP_PROGRAM_LUMPS,
    SP_PROGRAM_STACKED_LEVELS,
    SP_PROGRAM_STACKED_GREY_LEVELS,
    SP_PROGRAM_SKY,
    SP_PROGRAM_UNSHADOWED_GROUND, // where there is no shadow and no wet patch
    SP_PROGRAM_GROUND,
    SP_PROGRAM_TERRAIN,
    SP_PROGRAM_DUG_GROUND,
    SP_PROGRAM_HEAPED_GROUND,
    SP_PROGRAM_MIXED_GROUND,
    SP_PROGRAM_CUT_FILL,
    SP_PROGRAM_LOOSE_MASK, // where heaps and rubble hide roads
    SP_PROGRAM_HOLE,       // in the ground plane, where the terrain is
    SP_PROGRAM_EARTHWORK,
    SP_PROGRAM_OPENING,   // in the ground, over a sunken road
    SP_PROGRAM_ROAD_CORE, // the part of the surface that hides the ground
    SP_PROGRAM_ROAD,
    SP_PROGRAM_PLAN,
    SP_PROGRAM_DRAPED_PLAN,
    SP_PROGRAM_SMALL_MESH, // lit and shadowed per vertex
    SP_PROGRAM_MESH,       // lit per vertex
    SP_PROGRAM_LARGE_MESH,
    SP_PROGRAM_TEXTURED_MESH,
    SP_PROGRAM_CUT_OUT_MESH,
    SP_PROGRAM_EARTH, // this and the next four are in the order of sp_finish
    SP_PROGRAM_RUBBLE,
    SP_PROGRAM_WET_CONCRETE,
    SP_PROGRAM_CONTAINED_WATER,
    SP_PROGRAM_SAND,
    SP_PROGRAM_OPEN_WATER,
    SP_PROGRAM_SEA,
    SP_PROGRAM_UNDERSEA,
    SP_PROGRAM_MESH_CASTER,
    SP_PROGRAM_CUT_OUT_CASTER,
    SP_PROGRAM_SPLAT_CASTER,
    SP_PROGRAM_TERRAIN_CASTER,
    SP_PROGRAM_SSAO,
    SP_PROGRAM_SSAO_BLUR,
    SP_PROGRAM_FXAA,
    SP_PROGRAM_ENCODE,
    SP_PROGRAM_UPSAMPLE,
    SP_PROGRAM_CLOUD,
    SP_PROGRAM_CLOUD_SHADOW,
    SP_PROGRAM_POINT_SPRITE,
    SP_PROGRAM_DUST,
    SP_PROGRAM_DROPLET, // from here on, in the order of sp_look
    SP_PROGRAM_BLOB,
    SP_PROGRAM_GRAIN,
    SP_PROGRAM_SMOKE,
    SP_PROGRAM_FLAKE,
    SP_PROGRAM_STREAK,
    SP_PROGRAM_COUNT,
} sp_program;

typedef struct sp_programs {
    const sp_quality_preset *preset;
    bool weather, wet_ground;
    GLuint ids[SP_PROGRAM_COUNT][2][2]; // by `weather` and `wet_ground`
    char *failure;                      // the first error
} sp_programs;

// A program that does not compile draws nothing, and sets `failure`.
GLuint sp_programs_use(sp_programs *programs, sp_program which);

// False if any program has failed.
bool sp_programs_check(const sp_programs *programs, char **error);
void sp_programs_release(sp_programs *programs);
