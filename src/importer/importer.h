// siteplay-import reads a model file. This is what its source files share.
#pragma once

#include "assets/files.h"
#include "assets/import_process.h"
#include "base/error.h"

#include <assimp/cfileio.h>
#include <glib.h>

// The import of one model file.
typedef struct sp_import_context {
    const char *path;
    char **allowed; // as for sp_file_find
    sp_image_cache *images;
    sp_import_result result;
    FILE *output; // for reports of progress, and then the result
} sp_import_context;

// The readers set the result's model or its error, or both. A damaged file can also crash or hang
// them. Coin's state is global, so a process reads VRML only once.
void sp_read_with_assimp(sp_import_context *context);
void sp_read_gltf(sp_import_context *context);
void sp_read_ifc(sp_import_context *context);
void sp_read_vrml(sp_import_context *context);

// Why a shape is left out.
#define SP_NOT_A_SURFACE "it is lines or points, and only surfaces are drawn"

// Sets a part's joint from the text of its node's property `joint`, or else warns.
void sp_import_joint(sp_import_context *context, const char *text, sp_raw_part *part);

// The diagonal of a model's bounds; and in `reach`, how far the model goes from its origin.
double sp_model_size(const sp_raw_model *model, double *reach);

// Mends a checked model's normals, and gives each part a name of its own in valid UTF-8.
void sp_repair_model(sp_raw_model *model);

// A file's bytes, without the legal text that assimp or Coin would refuse. NULL if it is
// unreadable.
GBytes *sp_model_file_contents(const char *path);

// Matches a name whatever its letter case, its accents' spelling and its encoding.
sp_entry_matcher sp_match_unicode_entry;

// Raises this process's limits of time and memory by what a file adds to them.
void sp_raise_limits_for(const char *path);
void sp_raise_limits_by(double megabytes);

// The readable file that `name`, a path or a URL written in the file `from`, stands for; or NULL.
// Nothing is fetched from a network. The caller frees the path.
char *sp_import_find(sp_import_context *context, const char *from, const char *name, char **error);

// Adds a warning, unless it has been given.
SP_PRINTF(2, 3) void sp_import_note(sp_import_context *context, const char *format, ...);

// Warns if single precision visibly rounds a model of this size, at this distance from its origin.
void sp_import_warn_if_rounded(sp_import_context *context, double distance, double size);

// Warns, once, that a `kind` of file cannot be loaded, and of the `outcome`.
void sp_import_warn(sp_import_context *context, const char *kind, const char *name,
                    const char *error, const char *outcome);

// Warns that a texture cannot be loaded, and gives a placeholder.
const sp_image *sp_import_missing_texture(sp_import_context *context, const char *name,
                                          const char *error);

// Decodes WebP, and all that the image cache does. NULL on failure.
const sp_image *sp_import_decode_image(sp_import_context *context, GBytes *bytes, char **error);

// Finds and decodes a texture, or else warns and gives a placeholder.
const sp_image *sp_import_texture(sp_import_context *context, const char *from, const char *name);

// The callbacks through which assimp opens files, so that they are found as sp_import_find does.
typedef struct sp_assimp_files {
    struct aiFileIO calls;
    sp_import_context *context;
    char *name;              // what to ask assimp for: the model, without its folder
    char *missing_materials; // the first OBJ material file that was not found, or NULL
    char *why_missing;
    bool remainders; // the model is given as sp_with_remainders makes it
} sp_assimp_files;

// Closing warns if the materials were never found.
void sp_assimp_files_open(sp_assimp_files *files, sp_import_context *context);
void sp_assimp_files_close(sp_assimp_files *files);
