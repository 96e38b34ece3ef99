// What each quality level spends.
#pragma once

#include "render/renderer.h"

enum { SP_MAX_CASCADES = 3 };

typedef struct sp_tier {
    sp_quality quality;
    int samples;    // 0 for no multisampling
    bool smoothing; // of edges, after drawing
    bool occlusion; // darkens creases
    int cascades;
    double cascade_ends[SP_MAX_CASCADES]; // in distances from the eye to the target
    int shadow_size;                      // of one cascade, in texels
    uint32_t particle_casters;            // the most particles that throw shadows
    float tolerance;                      // how far a simplified mesh may stray, in pixels
    float terrain_tolerance;              // the same, for the terrain
    uint32_t patch_budget;                // of terrain
    float small_mesh;    // the radius in pixels below which a mesh is shadowed at its vertices
    float large_mesh;    // the radius, in distances to the target, above which it is lit by pixel
    float largest_speck; // the diameter in pixels up to which a particle is a point
    float hidden_share;  // a particle is dropped once covered out to this share of its radius
    float smoke_budget;  // how many times over puffs may fill the picture
    float billow_budget; // the same for the dust of demolitions, which is drawn coarser to fit
    int dust_puffs;      // drawn for each grain that is near enough
    uint32_t weather_budget; // particles drawn for rain, and again for snow
    float anisotropy;
} sp_tier;

// SP_QUALITY_AUTO and anisotropic filtering depend on whether `gl_renderer` names a real GPU.
sp_tier sp_tier_for(sp_quality quality, const char *gl_renderer);
