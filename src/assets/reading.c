#include "assets/reading.h"

#include "assets/files.h"
#include "base/error.h"

#include <glib.h>

// A model often names a file by where it lay on its author's disk, so ever shorter ends of that
// path are tried: C:\Site\maps\brick.png, then Site\maps\brick.png, and so on.
static char *find_by_its_end(const sp_fence *fence, const char *folder, const char *name) {
    enum { LONGEST_PATH = 4096 };
    for (const char *end = strlen(name) > LONGEST_PATH ? "" : name; *end;) {
        SP_AUTOFREE char *path = sp_file_find(fence, folder, end);
        if (path && !g_file_test(path, G_FILE_TEST_IS_DIR))
            return sp_take(&path);
        end += strcspn(end, "/\\");
        end += strspn(end, "/\\");
    }
    return NULL;
}

static char *find_around(const sp_fence *fence, const char *folder, const char *name) {
    static const char *const usual[] = {"textures", "../textures", "maps", "images"};
    char *path = find_by_its_end(fence, folder, name);
    for (size_t i = 0; !path && i < SP_COUNT_OF(usual); i++) {
        SP_AUTOFREE char *moved = g_build_filename(usual[i], sp_file_name(name), NULL);
        path = sp_file_find(fence, folder, moved);
    }
    return path;
}

static const char *without_scheme(const char *name) {
    return g_ascii_strncasecmp(name, "file://", strlen("file://")) == 0 ? name + strlen("file://")
                                                                        : name;
}

char *sp_reading_find(const sp_reading *reading, const char *from, const char *name, char **error) {
    name = without_scheme(name);
    SP_AUTOFREE char *folder = g_path_get_dirname(from);
    SP_AUTOFREE char *unescaped = g_uri_unescape_string(name, NULL);
    SP_AUTOFREE char *path = find_around(reading->fence, folder, name);
    if (!path && unescaped && !g_str_equal(unescaped, name))
        path = find_around(reading->fence, folder, unescaped);
    if (!path)
        sp_fail(error, "it is not beside the model%s%s",
                reading->fence ? " and in a --models folder" : "",
                strstr(name, "://") ? ", and nothing is fetched from the network" : "");
    if (!path || !sp_file_check(path, error))
        return NULL;
    g_ptr_array_add(reading->files, sp_copy_text(path));
    if (reading->on_file)
        reading->on_file(path);
    return sp_take(&path);
}

void sp_reading_lacks(const sp_reading *reading, const char *kind, const char *name,
                      const char *error, const char *outcome) {
    SP_AUTOFREE char *warning = sp_format("cannot load the %s '%.200s' of '%s': %s; %s", kind, name,
                                          sp_file_name(reading->path), error, outcome);
    if (!g_ptr_array_find_with_equal_func(reading->warnings, warning, g_str_equal, NULL))
        g_ptr_array_add(reading->warnings, sp_take(&warning));
}

const sp_image *sp_reading_lacks_texture(const sp_reading *reading, const char *name,
                                         const char *error) {
    sp_reading_lacks(reading, "texture", name, error, "a placeholder stands in");
    return sp_album_placeholder(reading->album);
}

const sp_image *sp_reading_texture(const sp_reading *reading, const char *from, const char *name) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *path = sp_reading_find(reading, from, name, &error);
    const sp_image *image = path ? sp_album_load(reading->album, path, &error) : NULL;
    return image ? image : sp_reading_lacks_texture(reading, name, error);
}
