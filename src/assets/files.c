#include "assets/files.h"

#include "assets/import_process.h"

#include <stdio.h>

char **sp_allowed_folders(const char *const *folders) {
    sp_text_list allowed = {0};
    for (; *folders; folders++) {
        SP_AUTOFREE char *real = sp_real_path(*folders);
        if (real)
            *sp_push(&allowed) = sp_path_join(real, ""); // which ends in a slash
    }
    return sp_text_list_terminate(&allowed);
}

static bool is_allowed(char *const *allowed, const char *path) {
    SP_AUTOFREE char *real = sp_real_path(path);
    for (; real && *allowed; allowed++)
        if (strncmp(real, *allowed, strlen(*allowed)) == 0)
            return true;
    return false;
}

char *sp_lower_case_name(const char *name) {
    char *lower = sp_copy_text(name);
    for (char *at = lower; *at; at++)
        *at = (char)(*at >= 'A' && *at <= 'Z' ? *at + ('a' - 'A') : *at);
    return lower;
}

char *sp_match_entry(const char *folder, const char *name, char *(*fold)(const char *name)) {
    sp_text_list entries = sp_folder_entries(folder);
    SP_AUTOFREE char *wanted = fold(name);
    const char *best = NULL;
    sp_each(entry, &entries) {
        SP_AUTOFREE char *folded = fold(*entry);
        if (strcmp(folded, wanted) == 0 && (!best || strcmp(*entry, best) < 0))
            best = *entry;
    }
    char *match = sp_copy_text(best);
    sp_text_list_release(&entries);
    return match;
}

// Only the importer has the Unicode tables that a name beyond ASCII needs.
static char *match_caseless(const char *folder, const char *name) {
    const char *at = name;
    while (*at && (unsigned char)*at < 0x80)
        at++;
    char *entry = *at ? sp_importer_match_entry(folder, name) : NULL;
    return entry ? entry : sp_match_entry(folder, name, sp_lower_case_name);
}

static char *find_entry(sp_entry_matcher *match, const char *folder, const char *name) {
    SP_AUTOFREE char *exact = sp_path_join(folder, name);
    if (sp_path_exists(exact))
        return sp_take(&exact);
    SP_AUTOFREE char *entry = match(folder, name);
    return entry ? sp_path_join(folder, entry) : NULL;
}

char *sp_file_find_by(sp_entry_matcher *match, char *const *allowed, const char *folder,
                      const char *name) {
    SP_AUTOFREE char *steps = sp_copy_text(name);
    SP_AUTOFREE char *path = sp_copy_text(name[0] == '/' ? "/" : folder);
    char *rest = NULL;
    for (char *step = strtok_r(steps, "/\\", &rest); path && step;
         step = strtok_r(NULL, "/\\", &rest)) {
        SP_AUTOFREE char *parent = path;
        path = find_entry(match, parent, step);
    }
    return path && (!allowed || is_allowed(allowed, path)) ? sp_take(&path) : NULL;
}

char *sp_file_find(char *const *allowed, const char *folder, const char *name) {
    return sp_file_find_by(match_caseless, allowed, folder, name);
}

const char *sp_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\", name[-1]))
        name--;
    return name;
}

bool sp_file_is(const char *name, const char *extensions) {
    const char *extension = strrchr(name, '.');
    for (const char *at = extensions; extension && at; at = strchr(at + 1, '.'))
        if (sp_slice_is((sp_slice){at, strcspn(at, " ")}, extension))
            return true;
    return false;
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
