#include "render/quality.h"

#include "base/memory.h"
#include "render/gl.h"

static const sp_quality_preset presets[] = {
    [SP_QUALITY_LOW] = {.cascades = 1,
                        .cascade_ends = {4},
                        .shadow_size = 768,
                        .tolerance = 1,
                        .terrain_tolerance = 3,
                        .patch_budget = 200,
                        .small_mesh = 24,
                        .large_mesh = 4,
                        .largest_point = 10,
                        .smoke_budget = 0.35F,
                        .cloud_budget = 0.5F,
                        .dust_puffs = 1,
                        .weather_budget = 3000},
    [SP_QUALITY_MEDIUM] = {.fxaa = true,
                           .cascades = 2,
                           .cascade_ends = {1.6, 8},
                           .shadow_size = 1024,
                           .particle_casters = 2000,
                           .tolerance = 0.45F,
                           .terrain_tolerance = 2,
                           .patch_budget = 400,
                           .small_mesh = 10,
                           .large_mesh = 2,
                           .largest_point = 6,
                           .hidden_share = 0.5F,
                           .smoke_budget = 0.7F,
                           .cloud_budget = 1,
                           .dust_puffs = 3,
                           .weather_budget = 6000},
    [SP_QUALITY_HIGH] = {.samples = 4,
                         .ssao = true,
                         .cascades = 3,
                         .cascade_ends = {0.6, 1.8, 10},
                         .shadow_size = 2048,
                         .particle_casters = 40000,
                         .tolerance = 0.15F,
                         .terrain_tolerance = 0.7F,
                         .patch_budget = 4000,
                         .small_mesh = 3,
                         .largest_point = 4,
                         .hidden_share = 1,
                         .smoke_budget = 12,
                         .cloud_budget = 40,
                         .dust_puffs = 5,
                         .weather_budget = 30000},
};

static bool is_software(const char *gl_renderer) {
    static const char *const marks[] = {"llvmpipe", "softpipe", "SwiftShader", "Software",
                                        "Basic Render"};
    for (size_t i = 0; i < SP_COUNT_OF(marks); i++)
        if (strstr(gl_renderer, marks[i]))
            return true;
    return false;
}

sp_quality_preset sp_preset_for(sp_quality quality, const char *gl_renderer) {
    const bool software = is_software(gl_renderer);
    if (quality == SP_QUALITY_AUTO)
        quality = software ? SP_QUALITY_MEDIUM : SP_QUALITY_HIGH;
    sp_quality_preset preset = presets[quality];
    preset.quality = quality;
    // In software, anisotropic filtering alone would cost more than the rest of the picture.
    preset.anisotropy = software ? 1 : 8;
    preset.uses_processor = software && !SP_WEBGL;
    preset.stacked_levels = software && quality < SP_QUALITY_HIGH;
    return preset;
}

sp_quality_preset sp_preset_with_fewer_effects(const sp_quality_preset *preset) {
    const sp_quality_preset *low = &presets[SP_QUALITY_LOW];
    sp_quality_preset fewer = *preset;
    fewer.fxaa = preset->fxaa || preset->samples > 0;
    fewer.samples = 0;
    fewer.ssao = false;
    fewer.particle_casters = low->particle_casters;
    fewer.tolerance = low->tolerance;
    fewer.terrain_tolerance = low->terrain_tolerance;
    fewer.patch_budget = low->patch_budget;
    fewer.small_mesh = low->small_mesh;
    fewer.largest_point = low->largest_point;
    fewer.hidden_share = low->hidden_share;
    fewer.smoke_budget = low->smoke_budget;
    fewer.cloud_budget = low->cloud_budget;
    fewer.dust_puffs = low->dust_puffs;
    fewer.weather_budget = low->weather_budget;
    return fewer;
}
