// Finds the files that a model refers to, and warns of those that cannot be loaded.
#include "base/os/process.h"
#include "importer/importer.h"

#include <float.h>
#include <webp/decode.h>

// macOS writes an accent as a character of its own. Old programs write Windows-1252.
static char *fold_unicode(const char *name) {
    SP_AUTOFREE char *text = g_utf8_validate(name, -1, NULL)
                                 ? sp_copy_text(name)
                                 : g_convert(name, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    SP_AUTOFREE char *caseless = text ? g_utf8_casefold(text, -1) : NULL;
    return caseless ? g_utf8_normalize(caseless, -1, G_NORMALIZE_NFD) : sp_lower_case_name(name);
}

char *sp_match_unicode_entry(const char *folder, const char *name) {
    return sp_match_entry(folder, name, fold_unicode);
}

void sp_raise_limits_by(double megabytes) {
    static double total;
    total += megabytes;
    sp_process_limit(
        SP_IMPORT_SECONDS + (unsigned)(SP_IMPORT_SECONDS_A_MEGABYTE * total),
        (uint64_t)(1e6 * (SP_IMPORT_MEGABYTES + SP_IMPORT_MEGABYTES_A_MEGABYTE * total)));
}

// Each file raises the limits once, however often it is read.
void sp_raise_limits_for(const char *path) {
    static GHashTable *counted;
    counted = counted ? counted : g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    char *real = sp_real_path(path);
    const bool is_new = real && g_hash_table_add(counted, real);
    sp_raise_limits_by(is_new ? (double)sp_file_describe(path).size / 1e6 : 0);
}

// A model often names a file by where it lay on its author's disk, so ever shorter ends of that
// path are tried: C:\Site\maps\brick.png, then Site\maps\brick.png, and so on.
static char *find_by_suffix(char *const *allowed, const char *folder, const char *name) {
    enum { LONGEST_PATH = 4096 };
    for (const char *end = strlen(name) > LONGEST_PATH ? "" : name; *end;) {
        SP_AUTOFREE char *path = sp_file_find_by(sp_match_unicode_entry, allowed, folder, end);
        if (path && !g_file_test(path, G_FILE_TEST_IS_DIR))
            return sp_take(&path);
        end += strcspn(end, "/\\");
        end += strspn(end, "/\\");
    }
    return NULL;
}

static char *find_near(char *const *allowed, const char *folder, const char *name) {
    static const char *const usual[] = {"textures", "../textures", "maps", "images"};
    char *path = find_by_suffix(allowed, folder, name);
    for (size_t i = 0; !path && i < SP_COUNT_OF(usual); i++) {
        SP_AUTOFREE char *moved = g_build_filename(usual[i], sp_file_name(name), NULL);
        path = sp_file_find_by(sp_match_unicode_entry, allowed, folder, moved);
    }
    return path;
}

static const char *without_scheme(const char *name) {
    return g_ascii_strncasecmp(name, "file://", strlen("file://")) == 0 ? name + strlen("file://")
                                                                        : name;
}

char *sp_import_find(sp_import_context *context, const char *from, const char *name, char **error) {
    name = without_scheme(name);
    SP_AUTOFREE char *folder = g_path_get_dirname(from);
    SP_AUTOFREE char *unescaped = g_uri_unescape_string(name, NULL);
    SP_AUTOFREE char *path = find_near(context->allowed, folder, name);
    if (!path && unescaped && !g_str_equal(unescaped, name))
        path = find_near(context->allowed, folder, unescaped);
    if (!path)
        sp_fail(error, "it is not beside the model%s%s",
                context->allowed ? " and in a --models folder" : "",
                strstr(name, "://") ? ", and nothing is fetched from the network" : "");
    if (!path || !sp_file_check(path, error))
        return NULL;
    *sp_push(&context->result.files) = sp_copy_text(path);
    sp_raise_limits_for(path);
    return sp_take(&path);
}

// Each warning is compared with all those before it, so their number is bounded.
void sp_import_note(sp_import_context *context, const char *format, ...) {
    enum { MOST_WARNINGS = 100 };
    sp_text_list *warnings = &context->result.warnings;
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *warning =
        warnings->count < MOST_WARNINGS
            ? sp_format_list(format, arguments)
            : sp_format("'%s' has more faults than are listed", sp_file_name(context->path));
    va_end(arguments);
    SP_AUTOFREE char *valid = g_utf8_make_valid(warning, -1);
    sp_each(earlier, warnings) {
        if (g_str_equal(*earlier, valid))
            return;
    }
    *sp_push(warnings) = sp_take(&valid);
}

void sp_import_warn(sp_import_context *context, const char *kind, const char *name,
                    const char *error, const char *outcome) {
    sp_import_note(context, "cannot load the %s '%.200s' of '%s': %s; %s", kind, name,
                   sp_file_name(context->path), error, outcome);
}

// The unit is not known, so the rounding must be large beside both a metre and the model.
void sp_import_warn_if_rounded(sp_import_context *context, double distance, double size) {
    const double rounding = distance > 0 ? ldexp(FLT_EPSILON / 2, ilogb(distance)) : 0;
    if (rounding > 0.002 && rounding > size * 2e-5)
        sp_import_note(
            context,
            "'%s' reaches %.0f from its origin in single precision, which rounds it by up "
            "to %.2g; export it about a local origin, or as OBJ",
            sp_file_name(context->path), distance, rounding);
}

const sp_image *sp_import_missing_texture(sp_import_context *context, const char *name,
                                          const char *error) {
    sp_import_warn(context, "texture", name, error, "a placeholder stands in");
    return sp_image_cache_placeholder(context->images);
}

const sp_image *sp_import_decode_image(sp_import_context *context, GBytes *bytes, char **error) {
    size_t length = 0;
    const uint8_t *start = g_bytes_get_data(bytes, &length);
    sp_image image = {0};
    if (!start || !WebPGetInfo(start, length, &image.width, &image.height))
        return sp_image_cache_decode(context->images, start, length, error);
    if (!sp_image_check_size(image.width, image.height, error))
        return NULL;
    SP_AUTOFREE uint8_t *pixels = sp_new(uint8_t, sp_image_length(&image));
    image.pixels =
        WebPDecodeRGBAInto(start, length, pixels, sp_image_length(&image), 4 * image.width);
    if (!image.pixels)
        sp_fail(error, "it is damaged, or is an animated WebP image");
    return image.pixels ? sp_image_cache_copy(context->images, &image) : NULL;
}

const sp_image *sp_import_texture(sp_import_context *context, const char *from, const char *name) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *path = sp_import_find(context, from, name, &error);
    g_autoptr(GBytes) webp =
        path && sp_file_starts(path, "RIFF") ? sp_model_file_contents(path) : NULL;
    const sp_image *image = webp   ? sp_import_decode_image(context, webp, &error)
                            : path ? sp_image_cache_load(context->images, path, &error)
                                   : NULL;
    return image ? image : sp_import_missing_texture(context, name, error);
}
