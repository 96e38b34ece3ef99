#include "assets/library.h"

#include "assets/files.h"
#include "assets/import.h"
#include "assets/quarantine.h"
#include "assets/shapes.h"
#include "base/error.h"

#include <glib.h>

extern const sp_embedded sp_bundled_models[];

// No machine or building is so long, and most are longer in millimetres.
#define SUSPECT_METRES 1000

// What one name in one folder came to.
typedef struct source {
    sp_draft *draft;
    char *failure; // why the draft is a placeholder, or NULL
    GPtrArray *warnings;
    GHashTable *models; // by the bytes of their fit
} source;

struct sp_library {
    char **folders;
    sp_fence *fence; // NULL unless it is confined
    sp_album *album;
    GHashTable *sources;
    GHashTable *placeholders;
    GHashTable *named;   // a set of keys
    GPtrArray *referred; // the paths of the files that models refer to
};

static void destroy_source(gpointer data) {
    source *found = data;
    g_hash_table_unref(found->models);
    g_ptr_array_unref(found->warnings);
    sp_draft_destroy(found->draft);
    free(found->failure);
    free(found);
}

static GHashTable *table_by_bytes(GDestroyNotify destroy_value) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 destroy_value);
}

sp_library *sp_library_create(const char *const *folders) {
    sp_library *library = sp_new(sp_library, 1);
    *library = (sp_library){.folders = g_strdupv((char **)folders),
                            .album = sp_album_create(),
                            .sources = table_by_bytes(destroy_source),
                            .placeholders = g_hash_table_new(NULL, NULL),
                            .named = table_by_bytes(NULL),
                            .referred = g_ptr_array_new_with_free_func(free)};
    return library;
}

void sp_library_destroy(sp_library *library) {
    if (!library)
        return;
    g_ptr_array_unref(library->referred);
    g_hash_table_unref(library->named);
    g_hash_table_unref(library->placeholders);
    g_hash_table_unref(library->sources);
    sp_album_destroy(library->album);
    sp_dispose(&library->fence, sp_fence_destroy);
    g_strfreev(library->folders);
    free(library);
}

void sp_library_confine(sp_library *library) {
    library->fence = sp_fence_create((const char *const *)library->folders);
}

static const char *where_it_is_not(const sp_library *library) {
    return library->fence
               ? " in the --models folders, and a trace from the network may use no others"
               : "";
}

static char *find_file(const sp_library *library, const char *folder, const char *name) {
    char *path =
        folder || g_path_is_absolute(name) ? sp_file_find(library->fence, folder, name) : NULL;
    for (char **next = library->folders; !path && next && *next; next++)
        path = sp_file_find(library->fence, *next, name);
    return path;
}

static sp_draft *load_built_in(const sp_reading *reading) {
    SP_AUTOFREE char *lower = g_ascii_strdown(reading->path, -1);
    SP_AUTOFREE char *bundled_name = g_strconcat(lower, ".glb", NULL);
    const sp_embedded *bundled = sp_embedded_find(sp_bundled_models, bundled_name);
    return bundled ? sp_import_embedded(bundled, reading, NULL) : sp_shape_create(lower);
}

// A file comes first. But a folder or a program called "excavator" does not hide the bundled one.
static sp_draft *load(sp_library *library, const char *folder, const char *name,
                      GPtrArray *warnings, char **error) {
    SP_AUTOFREE char *path = find_file(library, folder, name);
    SP_AUTOFREE char *failure = NULL;
    sp_reading reading = {.path = path,
                          .fence = library->fence,
                          .album = library->album,
                          .warnings = warnings,
                          .files = library->referred};
    sp_draft *draft = path ? sp_quarantine_read(&reading, &failure) : NULL;
    if (draft)
        return draft;
    g_ptr_array_set_size(warnings, 0);
    reading.path = name;
    draft = load_built_in(&reading);
    if (!draft && failure)
        sp_fail(error, "%s", failure);
    else if (!draft)
        sp_fail(error, "there is no such file%s%s", where_it_is_not(library),
                strchr(name, '.') ? "" : ", and `siteplay models` lists no such name");
    return draft;
}

static char *describe_failure(const char *kind, const char *name, const char *error) {
    return sp_format("cannot load the %s '%s': %s; a placeholder stands in", kind, name, error);
}

static source *create_source(sp_library *library, const char *folder, const char *name) {
    source *made = sp_new_zeroed(source, 1);
    made->warnings = g_ptr_array_new_with_free_func(free);
    made->models = table_by_bytes(free);
    SP_AUTOFREE char *error = NULL;
    made->draft = load(library, folder, name, made->warnings, &error);
    if (!made->draft) {
        g_ptr_array_add(made->warnings, describe_failure("model", name, error));
        made->draft = sp_shape_create_placeholder();
        made->failure = g_utf8_make_valid(error, -1);
    }
    return made;
}

// The folder and the name, each with its terminator.
static GBytes *key_for(const char *folder, sp_slice name) {
    GString *text = g_string_append_c(g_string_new(folder), '\0');
    g_string_append_c(g_string_append_len(text, name.text, (gssize)name.length), '\0');
    return g_string_free_to_bytes(text);
}

static source *source_for(sp_library *library, const char *folder, const char *name) {
    g_autoptr(GBytes) key = key_for(folder, sp_slice_of(name));
    source *found = g_hash_table_lookup(library->sources, key);
    if (!found) {
        found = create_source(library, folder, name);
        g_hash_table_insert(library->sources, sp_take(&key), found);
    }
    return found;
}

const sp_model *sp_library_model(sp_library *library, const char *folder, const char *name,
                                 const sp_fit *fit, sp_text_list *warnings) {
    source *found = source_for(library, folder, name);
    for (guint i = 0; warnings && i < found->warnings->len; i++)
        *sp_push(warnings) = g_utf8_make_valid(found->warnings->pdata[i], -1);

    const double numbers[] = {fit->z_up,    fit->turn,    fit->size[0],
                              fit->size[1], fit->size[2], fit->scale};
    g_autoptr(GBytes) key = g_bytes_new(numbers, sizeof numbers);
    sp_model *model = g_hash_table_lookup(found->models, key);
    if (!model) {
        model = sp_draft_fit(found->draft, fit);
        g_hash_table_insert(found->models, sp_take(&key), model);
        if (found->failure)
            g_hash_table_insert(library->placeholders, model, found->failure);
    }
    return model;
}

char *sp_library_find(const sp_library *library, const char *folder, const char *name,
                      char **error) {
    char *path = find_file(library, folder, name);
    if (!path)
        sp_fail(error, "there is no such file%s", where_it_is_not(library));
    return path;
}

const sp_image *sp_library_image(sp_library *library, const char *folder, const char *name,
                                 sp_text_list *warnings) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *path = sp_library_find(library, folder, name, &error);
    const sp_image *image = path ? sp_album_load(library->album, path, &error) : NULL;
    if (image)
        return image;
    *sp_push(warnings) = describe_failure("image", name, error);
    return sp_album_placeholder(library->album);
}

void sp_library_note_name(sp_library *library, const char *folder, sp_slice name) {
    g_hash_table_add(library->named, key_for(folder, name));
}

char **sp_library_files(const sp_library *library) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autoptr(GList) keys = g_hash_table_get_keys(library->named);
    for (const GList *key = keys; key; key = key->next) {
        const char *folder = g_bytes_get_data(key->data, NULL);
        SP_AUTOFREE char *path = find_file(library, folder, folder + strlen(folder) + 1);
        if (path)
            g_strv_builder_add(paths, path);
    }
    for (guint i = 0; i < library->referred->len; i++)
        g_strv_builder_add(paths, library->referred->pdata[i]);
    return g_strv_builder_end(paths);
}

bool sp_library_is_placeholder(const sp_library *library, const sp_model *model) {
    return g_hash_table_contains(library->placeholders, model);
}

const char *sp_library_failure(const sp_library *library, const sp_model *model) {
    return g_hash_table_lookup(library->placeholders, model);
}

char *sp_doubt_units(const char *name, const sp_model *model) {
    const sp_vec3 size = sp_subtract(sp_vec3_load(model->high), sp_vec3_load(model->low));
    const double across = fmax(size.x, fmax(size.y, size.z));
    if (across < SUSPECT_METRES)
        return NULL;
    return sp_format("the model '%s' is %.6g m across; if it is in millimetres, give its CLASS "
                     "SCALE 0.001 (SCALE 1 says that it is in metres)",
                     name, across);
}

// The build lists the files in alphabetical order.
char **sp_library_bundled_names(void) {
    GPtrArray *names = g_ptr_array_new();
    for (const sp_embedded *file = sp_bundled_models; file->name; file++)
        g_ptr_array_add(names, g_strndup(file->name, strlen(file->name) - strlen(".glb")));
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}
