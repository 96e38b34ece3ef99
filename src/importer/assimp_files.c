#include "importer/assimp_precision.h"

typedef struct assimp_file {
    struct aiFile calls;
    GBytes *contents;
    size_t position;
} assimp_file;

static size_t size_of(struct aiFile *file) {
    return g_bytes_get_size(((assimp_file *)file)->contents);
}

static size_t position_of(struct aiFile *file) {
    return ((assimp_file *)file)->position;
}

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count) {
    assimp_file *open = (assimp_file *)file;
    count = size > 0 ? MIN(count, (size_of(file) - open->position) / size) : 0;
    if (count > 0)
        memcpy(items, g_bytes_get_region(open->contents, size, open->position, count),
               size * count);
    open->position += size * count;
    return count;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const size_t from = origin == aiOrigin_SET   ? 0
                        : origin == aiOrigin_CUR ? position_of(file)
                                                 : size_of(file);
    if (from + offset > size_of(file))
        return AI_FAILURE;
    ((assimp_file *)file)->position = from + offset;
    return AI_SUCCESS;
}

static void forget_missing(sp_assimp_files *files) {
    sp_dispose(&files->missing_materials, free);
    sp_dispose(&files->why_missing, free);
}

// After the material file that an OBJ names, assimp tries others, and says nothing if all fail.
static void note_materials(sp_assimp_files *files, const char *name, const char *error) {
    if (!error) {
        forget_missing(files);
    } else if (!files->missing_materials) {
        files->missing_materials = sp_copy_text(sp_file_name(name));
        files->why_missing = sp_copy_text(error);
    }
}

static char *find(sp_assimp_files *files, const char *name) {
    if (g_str_equal(name, files->name))
        return sp_copy_text(files->context->path);
    SP_AUTOFREE char *error = NULL;
    char *path = sp_import_find(files->context, files->context->path, name, &error);
    if (sp_file_is(name, ".mtl"))
        note_materials(files, name, error);
    return path;
}

static GBytes *contents_of(const sp_assimp_files *files, const char *path) {
    g_autoptr(GBytes) contents = sp_model_file_contents(path);
    const bool is_model = g_str_equal(path, files->context->path);
    return contents && is_model && files->remainders ? sp_with_remainders(contents)
                                                     : sp_take(&contents);
}

static struct aiFile *open_named(struct aiFileIO *calls, const char *name, const char *mode) {
    sp_assimp_files *files = (sp_assimp_files *)calls;
    SP_AUTOFREE char *path = mode[0] == 'r' ? find(files, name) : NULL;
    const assimp_file file = {.calls = {.ReadProc = read_items,
                                        .TellProc = position_of,
                                        .FileSizeProc = size_of,
                                        .SeekProc = seek},
                              .contents = path ? contents_of(files, path) : NULL};
    return file.contents ? sp_duplicate(&file, sizeof file) : NULL;
}

static void close_file(SP_UNUSED struct aiFileIO *calls, struct aiFile *file) {
    g_bytes_unref(((assimp_file *)file)->contents);
    free(file);
}

void sp_assimp_files_open(sp_assimp_files *files, sp_import_context *context) {
    *files = (sp_assimp_files){.calls = {.OpenProc = open_named, .CloseProc = close_file},
                               .context = context,
                               .name = sp_lower_case_name(sp_file_name(context->path))};
}

void sp_assimp_files_close(sp_assimp_files *files) {
    if (files->missing_materials)
        sp_import_warn(files->context, "materials", files->missing_materials, files->why_missing,
                       "the model is drawn in grey");
    forget_missing(files);
    free(files->name);
}
