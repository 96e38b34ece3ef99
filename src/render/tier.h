// What each quality level spends.
#pragma once

#include "render/renderer.h"

enum { SP_MAX_CASCADES = 3 };

typedef struct sp_tier {
    sp_quality quality;
    int samples; // 0 for no multisampling
    int cascades;
    double cascade_ends[SP_MAX_CASCADES]; // in distances from the eye to the target
    int shadow_size;                      // of one cascade, in texels
    double smallest_caster;               // the radius in pixels below which a part has no shadow
    double tolerance;                     // how far a simplified mesh may stray, in pixels
    float largest_speck;   // the diameter in pixels up to which a particle is a point
    size_t weather_budget; // particles drawn for rain, and again for snow
    float anisotropy;
} sp_tier;

// SP_QUALITY_AUTO and anisotropic filtering depend on whether `gl_renderer` names a real GPU.
sp_tier sp_tier_for(sp_quality quality, const char *gl_renderer);
