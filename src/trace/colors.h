// Colours by CSS name, or as "#rrggbb".
#pragma once

#include "base/names.h"
#include "base/vector.h"

bool sp_scan_color(sp_slice text, sp_vec3 *color);
void sp_suggest_color(sp_suggestion *suggestion);

// 0xRRGGBB as components from 0 to 1.
static inline sp_vec3 sp_color_of(uint32_t rgb) {
    return (sp_vec3){(rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0};
}
