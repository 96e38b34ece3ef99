#include "render/tier.h"

#include <string.h>

static const sp_tier tiers[] = {
    [SP_QUALITY_LOW] = {.cascades = 1,
                        .cascade_ends = {4},
                        .shadow_size = 1024,
                        .smallest_caster = 2,
                        .tolerance = 0.8,
                        .largest_speck = 8,
                        .weather_budget = 4000},
    [SP_QUALITY_MEDIUM] = {.cascades = 2,
                           .cascade_ends = {1.6, 8},
                           .shadow_size = 1536,
                           .smallest_caster = 1,
                           .tolerance = 0.4,
                           .largest_speck = 6,
                           .weather_budget = 10000},
    [SP_QUALITY_HIGH] = {.samples = 4,
                         .cascades = 3,
                         .cascade_ends = {0.6, 1.8, 10},
                         .shadow_size = 2048,
                         .smallest_caster = 0.3,
                         .tolerance = 0.15,
                         .largest_speck = 4,
                         .weather_budget = 30000},
};

static bool is_software(const char *gl_renderer) {
    static const char *const marks[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (strstr(gl_renderer, marks[i]))
            return true;
    return false;
}

sp_tier sp_tier_for(sp_quality quality, const char *gl_renderer) {
    const bool software = is_software(gl_renderer);
    if (quality == SP_QUALITY_AUTO)
        quality = software ? SP_QUALITY_MEDIUM : SP_QUALITY_HIGH;
    sp_tier tier = tiers[quality];
    tier.quality = quality;
    // In software, anisotropic filtering alone would cost more than the rest of the picture.
    tier.anisotropy = software ? 1 : 8;
    return tier;
}
