#include "ui/fonts.h"

#include "base/array.h"
#include "ui/native/glyphs.h"

#include <fontconfig/fontconfig.h>
#include <glib.h>
#include <math.h>
#include <stb_truetype.h>

enum { CHARACTERS = 0x10000, REPLACEMENT = 0xFFFD }; // Dear ImGui's characters have 16 bits

typedef SP_ARRAY(uint16_t) glyph_ranges;

// Every installed font, best first, for one weight.
typedef struct font_fallbacks {
    FcFontSet *set;
    GMappedFile **files; // each opened on first use
} font_fallbacks;

struct sp_fonts {
    FcConfig *config;
    font_fallbacks regular, medium;
    uint8_t wanted[CHARACTERS]; // a bit for each face
    sp_font *faces[SP_FACE_COUNT];
    float scale;
    bool lacking;
};

static font_fallbacks find_fallbacks(FcConfig *config, const char *weight) {
    SP_AUTOFREE char *name = g_strconcat("Roboto,Noto Sans,DejaVu Sans,sans-serif:", weight, NULL);
    FcPattern *pattern = FcNameParse((const FcChar8 *)name);
    FcConfigSubstitute(config, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result = FcResultMatch;
    FcFontSet *set = FcFontSort(config, pattern, FcFalse, NULL, &result);
    FcPatternDestroy(pattern);
    set = set ? set : FcFontSetCreate();
    return (font_fallbacks){set, sp_new_zeroed(GMappedFile *, set->nfont)};
}

static void release_fallbacks(font_fallbacks *list) {
    for (int i = 0; i < list->set->nfont; i++)
        sp_dispose(&list->files[i], g_mapped_file_unref);
    free(list->files);
    FcFontSetDestroy(list->set);
}

sp_fonts *sp_fonts_create(void) {
    sp_fonts *fonts = sp_new_zeroed(sp_fonts, 1);
    fonts->config = FcInitLoadConfigAndFonts();
    fonts->regular = find_fallbacks(fonts->config, "regular");
    fonts->medium = find_fallbacks(fonts->config, "medium");
    for (int character = ' '; character <= '~'; character++)
        fonts->wanted[character] = UINT8_MAX;
    fonts->wanted[REPLACEMENT] = UINT8_MAX;
    return fonts;
}

void sp_fonts_destroy(sp_fonts *fonts) {
    release_fallbacks(&fonts->regular);
    release_fallbacks(&fonts->medium);
    FcConfigDestroy(fonts->config);
    free(fonts);
}

sp_font *sp_fonts_for(sp_fonts *fonts, sp_face face, const char *text, const char *end) {
    for (const char *at = text; at < end; at++) {
        const bool starts_multibyte = (unsigned char)*at >= 0xC0;
        const gunichar character =
            starts_multibyte ? g_utf8_get_char_validated(at, end - at) : CHARACTERS;
        if (character < CHARACTERS && !(fonts->wanted[character] >> face & 1)) {
            fonts->wanted[character] |= 1U << face;
            fonts->lacking = true;
        }
    }
    return fonts->faces[face];
}

bool sp_fonts_lacking(const sp_fonts *fonts) {
    return fonts->lacking;
}

static bool covers(const FcPattern *font, uint16_t character) {
    FcCharSet *characters = NULL;
    return FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, character);
}

// False for the kinds that Dear ImGui cannot read, such as Type 1 and bitmap fonts.
static bool open_font(font_fallbacks *list, int number, sp_font_file *file) {
    FcChar8 *path = NULL;
    int index = 0;
    FcPatternGetString(list->set->fonts[number], FC_FILE, 0, &path);
    FcPatternGetInteger(list->set->fonts[number], FC_INDEX, 0, &index);
    if (!list->files[number] && path)
        list->files[number] = g_mapped_file_new((const char *)path, FALSE, NULL);
    GMappedFile *mapped = list->files[number];
    if (!mapped || g_mapped_file_get_length(mapped) == 0)
        return false;
    *file = (sp_font_file){g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped),
                           index & UINT16_MAX}; // the high bits pick an instance of a variable font
    const unsigned char *bytes = (const unsigned char *)file->bytes;
    const int offset = stbtt_GetFontOffsetForIndex(bytes, file->index);
    stbtt_fontinfo info;
    return offset >= 0 && stbtt_InitFont(&info, bytes, offset);
}

// Assigns each wanted character to the best font that has it, whatever other text is shown.
static void assign_characters(const sp_fonts *fonts, sp_face face, font_fallbacks *list,
                              glyph_ranges *ranges) {
    sp_font_file file;
    for (int character = ' '; character < CHARACTERS; character++) {
        if (!(fonts->wanted[character] >> face & 1))
            continue;
        for (int i = 0; i < list->set->nfont; i++) {
            if (covers(list->set->fonts[i], character) &&
                (ranges[i].count > 0 || open_font(list, i, &file))) {
                *sp_push(&ranges[i]) = character;
                *sp_push(&ranges[i]) = character;
                break;
            }
        }
    }
}

static sp_font *add_face(sp_fonts *fonts, sp_face face, GPtrArray *kept) {
    font_fallbacks *list = face >= SP_FACE_STRONG ? &fonts->medium : &fonts->regular;
    const float size = roundf(sp_face_height(face) * fonts->scale);
    SP_AUTOFREE glyph_ranges *ranges = sp_new_zeroed(glyph_ranges, list->set->nfont + 1);
    assign_characters(fonts, face, list, ranges);
    sp_font *font = NULL;
    sp_font_file file;
    for (int i = 0; i < list->set->nfont; i++) {
        if (ranges[i].count > 0 && open_font(list, i, &file)) {
            *sp_push(&ranges[i]) = 0;
            font = sp_toolkit_add_font(&file, size, ranges[i].items, font != NULL);
        }
        g_ptr_array_add(kept, ranges[i].items);
    }
    return font ? font : sp_toolkit_add_builtin_font();
}

void sp_fonts_update(sp_fonts *fonts, float scale) {
    if (!fonts->lacking && scale == fonts->scale)
        return;
    fonts->lacking = false;
    fonts->scale = scale;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(free);
    sp_toolkit_clear_fonts();
    for (sp_face face = 0; face < SP_FACE_COUNT; face++)
        fonts->faces[face] = add_face(fonts, face, kept);
    sp_toolkit_upload_fonts();
}
