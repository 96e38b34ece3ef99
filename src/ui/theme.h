// The colours and type sizes of the interface and the overlays. Lengths are at scale 1.
#pragma once

#include "ui/toolkit.h"

#define SP_RGBA(rgb, alpha)                                                                        \
    ((sp_color)(alpha) << 24 | ((rgb)&0xFFU) << 16 | ((rgb)&0xFF00U) | (rgb) >> 16)

#define SP_COLOR_PANEL SP_RGBA(0x15181DU, 244)
#define SP_COLOR_CARD SP_RGBA(0x15181DU, 205)
#define SP_COLOR_MENU SP_RGBA(0x22262DU, 255)
#define SP_COLOR_WELL SP_RGBA(0x000000U, 80)
#define SP_COLOR_HOVER SP_RGBA(0xFFFFFFU, 20)
#define SP_COLOR_RULE SP_RGBA(0xFFFFFFU, 26)
#define SP_COLOR_TEXT SP_RGBA(0xF0F2F5U, 255)
#define SP_COLOR_SOFT SP_RGBA(0xB4BCC8U, 255)
#define SP_COLOR_FAINT SP_RGBA(0x7C8594U, 255)
#define SP_COLOR_INK SP_RGBA(0x15181DU, 255)
#define SP_COLOR_ACCENT SP_RGBA(0xFFC233U, 255)
#define SP_COLOR_DATA SP_RGBA(0x62B6FFU, 255)
#define SP_COLOR_GOOD SP_RGBA(0x5AD68CU, 255)
#define SP_COLOR_WARNING SP_RGBA(0xFF9645U, 255)
#define SP_COLOR_ERROR SP_RGBA(0xFF6262U, 255)

#define SP_ROUNDING 5.0F
#define SP_MARGIN 12.0F
#define SP_ROW 24.0F
#define SP_FINGER 44.0F // the least size of a target on a touch screen
#define SP_CARD_WIDTH 192.0F
#define SP_TOOLBAR_HEIGHT 38.0F
#define SP_TIMELINE_HEIGHT 50.0F
#define SP_PLAYBAR_HEIGHT 36.0F

typedef enum sp_face {
    SP_FACE_BODY,
    SP_FACE_SMALL,
    SP_FACE_STRONG,
    SP_FACE_LARGE,
    SP_FACE_COUNT,
} sp_face;

static inline float sp_face_height(sp_face face) {
    static const float heights[] = {16, 14, 16, 23};
    return heights[face];
}

static inline sp_color sp_color_faded(sp_color color, unsigned alpha) {
    return (color & 0xFFFFFFU) | alpha << 24;
}

static inline sp_color sp_color_of(const float rgb[3]) {
    sp_color color = 0xFF000000U;
    for (int channel = 0; channel < 3; channel++)
        color |= (sp_color)(uint8_t)(rgb[channel] * 255) << (8 * channel);
    return color;
}

// Dark or light, whichever reads better on `background`.
static inline sp_color sp_color_on(sp_color background) {
    const unsigned luma = 299 * (background & 0xFFU) + 587 * (background >> 8 & 0xFFU) +
                          114 * (background >> 16 & 0xFFU);
    return luma > 140000 ? SP_COLOR_INK : SP_COLOR_TEXT;
}
