// The system's fonts, with fallback, holding just the glyphs that have been asked for.
#pragma once

#include "ui/theme.h"

typedef struct sp_fonts sp_fonts;

sp_fonts *sp_fonts_create(void);
void sp_fonts_destroy(sp_fonts *fonts);

// Returns the face's font, and notes which of the text's glyphs are not loaded.
sp_font *sp_fonts_for(sp_fonts *fonts, sp_face face, const char *text, const char *end);

// Whether glyphs have been asked for since the last update.
bool sp_fonts_lacking(const sp_fonts *fonts);

// Rebuilds the selected toolkit's fonts if need be. Call this between passes.
void sp_fonts_update(sp_fonts *fonts, float scale);
