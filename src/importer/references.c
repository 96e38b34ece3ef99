// Finds the files that a model refers to, and warns of those that cannot be loaded.
#include "base/os/process.h"
#include "importer/importer.h"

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

// Each file raises the limits once, however often it is read.
void sp_raise_limits_for(const char *path) {
    static GHashTable *counted;
    static double megabytes;
    counted = counted ? counted : g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    char *real = sp_real_path(path);
    if (real && g_hash_table_add(counted, real))
        megabytes += (double)sp_file_describe(path).size / 1e6;
    sp_process_limit(
        SP_IMPORT_SECONDS + (unsigned)(SP_IMPORT_SECONDS_A_MEGABYTE * megabytes),
        (uint64_t)(1e6 * (SP_IMPORT_MEGABYTES + SP_IMPORT_MEGABYTES_A_MEGABYTE * megabytes)));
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

void sp_import_warn(sp_import_context *context, const char *kind, const char *name,
                    const char *error, const char *outcome) {
    SP_AUTOFREE char *warning = sp_format("cannot load the %s '%.200s' of '%s': %s; %s", kind, name,
                                          sp_file_name(context->path), error, outcome);
    SP_AUTOFREE char *valid = g_utf8_make_valid(warning, -1);
    sp_each(earlier, &context->result.warnings) {
        if (g_str_equal(*earlier, valid))
            return;
    }
    *sp_push(&context->result.warnings) = sp_take(&valid);
}

const sp_image *sp_import_missing_texture(sp_import_context *context, const char *name,
                                          const char *error) {
    sp_import_warn(context, "texture", name, error, "a placeholder stands in");
    return sp_image_cache_placeholder(context->images);
}

const sp_image *sp_import_texture(sp_import_context *context, const char *from, const char *name) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *path = sp_import_find(context, from, name, &error);
    const sp_image *image = path ? sp_image_cache_load(context->images, path, &error) : NULL;
    return image ? image : sp_import_missing_texture(context, name, error);
}
