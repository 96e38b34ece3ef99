// Loads font files into the selected toolkit.
#pragma once

#include "ui/toolkit.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sp_font_file {
    const char *bytes;
    size_t length;
    int index;
} sp_font_file;

// `ranges` holds first and last characters, ends with 0, and must last until the fonts are
// uploaded. The file must last until the fonts are cleared. With `merge`, the glyphs join the last
// font.
void sp_toolkit_clear_fonts(void);
sp_font *sp_toolkit_add_font(const sp_font_file *file, float size, const uint16_t *ranges,
                             bool merge);
sp_font *sp_toolkit_add_builtin_font(void);
void sp_toolkit_upload_fonts(void);

#ifdef __cplusplus
}
#endif
