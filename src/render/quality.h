// The settings of each quality level.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum sp_quality {
    SP_QUALITY_AUTO, // picked from the GL renderer's name
    SP_QUALITY_LOW,
    SP_QUALITY_MEDIUM,
    SP_QUALITY_HIGH,
} sp_quality;

// What a moving picture gives up, to be drawn in time. All zeros is nothing.
typedef struct sp_reduction {
    float shrink; // the share of the width, and of the height, that is not drawn
    bool fewer_effects;
} sp_reduction;

enum { SP_MAX_CASCADES = 3 };

typedef struct sp_quality_preset {
    sp_quality quality;
    int samples; // 0 for no multisampling
    bool fxaa;   // anti-aliases edges after drawing
    bool ssao;   // screen-space ambient occlusion
    int cascades;
    double cascade_ends[SP_MAX_CASCADES]; // in distances from the eye to the target
    int shadow_size;                      // of one cascade, in texels
    uint32_t particle_casters;            // the most particles that cast shadows
    float tolerance;                      // the error allowed in a simplified mesh, in pixels
    float terrain_tolerance;              // the same, for the terrain
    uint32_t patch_budget;                // of terrain
    float small_mesh; // the radius in pixels below which a mesh is shadowed per vertex
    float large_mesh; // the radius, in distances to the target, above which lighting is per pixel
    float largest_point;     // the diameter in pixels up to which a particle is a point
    float hidden_share;      // a particle is culled once covered to this share of its radius
    float smoke_budget;      // the overdraw allowed for puffs, in multiples of the picture's area
    float cloud_budget;      // the same for dust clouds, which lose resolution to fit
    int dust_puffs;          // drawn for each grain that is near enough
    uint32_t weather_budget; // particles drawn for rain, and again for snow
    float anisotropy;
    bool uses_processor; // for work that a software driver does more slowly: see occlusion.h
    bool stacked_levels; // in place of the patterns' mipmaps: see patterns.glsl
} sp_quality_preset;

// SP_QUALITY_AUTO and the last three members depend on whether `gl_renderer` names a GPU.
sp_quality_preset sp_preset_for(sp_quality quality, const char *gl_renderer);

// A preset with the budgets of the low quality. It has the same shaders and shadow maps, so that a
// renderer can change between the two from one picture to the next.
sp_quality_preset sp_preset_with_fewer_effects(const sp_quality_preset *preset);
