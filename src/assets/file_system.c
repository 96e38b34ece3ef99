#include "assets/file_system.h"

#include "assets/contents.h"
#include "assets/files.h"

#include <glib.h>

typedef struct open_file {
    struct aiFile calls;
    GBytes *contents;
    size_t place;
} open_file;

static size_t size_of(struct aiFile *file) {
    return g_bytes_get_size(((open_file *)file)->contents);
}

static size_t tell(struct aiFile *file) {
    return ((open_file *)file)->place;
}

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count) {
    open_file *open = (open_file *)file;
    count = size > 0 ? MIN(count, (size_of(file) - open->place) / size) : 0;
    if (count > 0)
        memcpy(items, g_bytes_get_region(open->contents, size, open->place, count), size * count);
    open->place += size * count;
    return count;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const size_t from = origin == aiOrigin_SET   ? 0
                        : origin == aiOrigin_CUR ? tell(file)
                                                 : size_of(file);
    if (from + offset > size_of(file))
        return AI_FAILURE;
    ((open_file *)file)->place = from + offset;
    return AI_SUCCESS;
}

static void forget_missing(sp_file_system *system) {
    sp_dispose(&system->missing_materials, free);
    sp_dispose(&system->why_missing, free);
}

// After the material file that an OBJ names, assimp tries others, and says nothing if all fail.
static void note_materials(sp_file_system *system, const char *name, const char *error) {
    if (!error) {
        forget_missing(system);
    } else if (!system->missing_materials) {
        system->missing_materials = sp_copy_text(sp_file_name(name));
        system->why_missing = sp_copy_text(error);
    }
}

static char *find(sp_file_system *system, const char *name) {
    const sp_reading *reading = system->reading;
    if (g_str_equal(name, system->name))
        return sp_copy_text(reading->path);
    SP_AUTOFREE char *error = NULL;
    char *path = sp_reading_find(reading, reading->path, name, &error);
    if (sp_file_is(name, ".mtl"))
        note_materials(system, name, error);
    return path;
}

static struct aiFile *open_named(struct aiFileIO *calls, const char *name, const char *mode) {
    SP_AUTOFREE char *path = mode[0] == 'r' ? find((sp_file_system *)calls, name) : NULL;
    const open_file file = {.calls = {.ReadProc = read_items,
                                      .TellProc = tell,
                                      .FileSizeProc = size_of,
                                      .SeekProc = seek},
                            .contents = path ? sp_contents_of(path) : NULL};
    return file.contents ? sp_duplicate(&file, sizeof file) : NULL;
}

static void close_file(struct aiFileIO *calls, struct aiFile *file) {
    (void)calls;
    g_bytes_unref(((open_file *)file)->contents);
    free(file);
}

// assimp knows a binary glTF file by its extension alone, and by that only in lower case.
static char *plain_name(const char *path) {
    SP_AUTOFREE char *lower = g_ascii_strdown(sp_file_name(path), -1);
    const bool misnamed = sp_file_starts(path, "glTF") && !sp_file_is(lower, ".glb");
    return g_strconcat(lower, misnamed ? ".glb" : "", NULL);
}

void sp_file_system_open(sp_file_system *system, const sp_reading *reading) {
    *system = (sp_file_system){.calls = {.OpenProc = open_named, .CloseProc = close_file},
                               .reading = reading,
                               .name = plain_name(reading->path)};
}

void sp_file_system_close(sp_file_system *system) {
    if (system->missing_materials)
        sp_reading_lacks(system->reading, "materials", system->missing_materials,
                         system->why_missing, "the model is drawn in grey");
    forget_missing(system);
    free(system->name);
}
