// Prepares a model file's bytes for assimp or Coin.
#include "importer/importer.h"

// assimp and Coin read text only as UTF-8 with no byte-order mark.
static GBytes *as_plain_text(GBytes *contents) {
    size_t length = 0;
    const char *text = g_bytes_get_data(contents, &length);
    if (length > 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0)
        return g_bytes_new_from_bytes(contents, 3, length - 3);
    const bool wide =
        length > 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0);
    char *narrow =
        wide ? g_convert(text, (gssize)length, "UTF-8", "UTF-16", NULL, &length, NULL) : NULL;
    return narrow ? g_bytes_new_take(narrow, length) : g_bytes_ref(contents);
}

// Takes ownership of the contents, and gives them without what matches the pattern.
static GBytes *without(const char *pattern, GBytes *contents) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    size_t length = 0;
    const char *text = g_bytes_get_data(contents, &length);
    if (memchr(text, 0, length))
        return contents;
    char *rest = g_regex_replace_literal(regex, text, (gssize)length, 0, "", 0, NULL);
    if (!rest)
        return contents;
    g_bytes_unref(contents);
    return g_bytes_new_take(rest, strlen(rest));
}

// assimp misreads the last number of a text PLY file whose last line has no end.
static GBytes *with_line_end(GBytes *contents) {
    size_t length = 0;
    const char *text = g_bytes_get_data(contents, &length);
    if (!g_strstr_len(text, (gssize)MIN(length, 32), "format ascii") || text[length - 1] == '\n')
        return g_bytes_ref(contents);
    return g_string_free_to_bytes(g_string_append(g_string_new_len(text, (gssize)length), "\n"));
}

// assimp refuses a whole DAE file for a space before a number, and an STL file for an empty solid.
GBytes *sp_model_file_contents(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file)
        return NULL;
    g_autoptr(GBytes) raw = g_mapped_file_get_bytes(file);
    if (sp_file_is(path, ".dae"))
        return without("(?<=>)\\s+(?=[-.0-9])", as_plain_text(raw));
    if (sp_file_starts(path, "ply"))
        return with_line_end(raw);
    if (sp_file_is(path, ".stl") && sp_file_starts(path, "solid"))
        return without("^solid.*\\R\\s*endsolid.*\\R?", g_bytes_ref(raw));
    return sp_file_is(path, ".obj .mtl .gltf .wrl .vrml") ? as_plain_text(raw) : g_bytes_ref(raw);
}
