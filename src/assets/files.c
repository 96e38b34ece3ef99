#include "assets/files.h"

#include <glib.h>
#include <stdio.h>

// macOS writes an accent as a character of its own. Old programs write Windows-1252.
static char *folded(const char *name) {
    SP_AUTOFREE char *text = g_utf8_validate(name, -1, NULL)
                                 ? sp_copy_text(name)
                                 : g_convert(name, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    SP_AUTOFREE char *caseless = text ? g_utf8_casefold(text, -1) : NULL;
    return caseless ? g_utf8_normalize(caseless, -1, G_NORMALIZE_NFD) : g_ascii_strdown(name, -1);
}

// Of several entries that match, the first in byte order, so that every run takes the same one.
static char *find_entry(const char *folder, const char *name) {
    SP_AUTOFREE char *exact = g_build_filename(folder, name, NULL);
    if (g_file_test(exact, G_FILE_TEST_EXISTS))
        return sp_take(&exact);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    SP_AUTOFREE char *wanted = folded(name);
    SP_AUTOFREE char *best = NULL;
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        SP_AUTOFREE char *found = folded(entry);
        if (g_str_equal(found, wanted) && (!best || strcmp(entry, best) < 0)) {
            free(best);
            best = sp_copy_text(entry);
        }
    }
    return best ? g_build_filename(folder, best, NULL) : NULL;
}

char *sp_file_find(const sp_fence *fence, const char *folder, const char *name) {
    g_auto(GStrv) steps = g_strsplit_set(name, "/\\", -1);
    char *path = sp_copy_text(g_path_is_absolute(name) ? "/" : folder);
    for (char **step = steps; path && *step; step++) {
        SP_AUTOFREE char *parent = path;
        path = find_entry(parent, *step);
    }
    if (path && !sp_fence_allows(fence, path))
        sp_dispose(&path, free);
    return path;
}

const char *sp_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\", name[-1]))
        name--;
    return name;
}

bool sp_file_is(const char *name, const char *extensions) {
    SP_AUTOFREE char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) known = g_strsplit(extensions, " ", -1);
    const char *extension = strrchr(lower, '.');
    return extension && g_strv_contains((const char *const *)known, extension);
}

bool sp_file_starts(const char *path, const char *start) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    while (*start && getc(file) == (unsigned char)*start)
        start++;
    fclose(file);
    return !*start;
}
