// Finds, loads and keeps the models and images that a trace names.
#pragma once

#include "base/slice.h"
#include "base/text_list.h"
#include "siteplay/model.h"

#include <glib.h>

typedef struct sp_library sp_library;

// How a CLASS fits its model, in this order. Fitting is baked into vertices, pivots and bounds.
typedef struct sp_fit {
    bool z_up;      // the file has +Z up; one that says so itself is turned only once
    double turn;    // degrees about +Y
    double size[3]; // stretches it about the origin to these extents; all 0 leaves it
    double scale;   // above 0
} sp_fit;

// `folders` is searched in order and ends with NULL. A library is used by one thread at a time.
sp_library *sp_library_create(const char *const *folders);
void sp_library_destroy(sp_library *library);

// Before its first use: it will open no file outside its folders.
void sp_library_confine(sp_library *library);

// A file (beside `folder`, which may be NULL, then in the library's folders), a bundled model or a
// shape. Never NULL: a placeholder stands in for what cannot be loaded. Each thing that went wrong
// adds a sentence to `warnings`, unless that is NULL. The model lasts as long as the library,
// and one request gives one pointer.
const sp_model *sp_library_model(sp_library *library, const char *folder, const char *name,
                                 const sp_fit *fit, sp_text_list *warnings);

// The same for an image.
const sp_image *sp_library_image(sp_library *library, const char *folder, const char *name,
                                 sp_text_list *warnings);

// The path of the file that those two would read, or NULL. Free it with free.
char *sp_library_find(const sp_library *library, const char *folder, const char *name,
                      char **error);

// Remembers that a statement names a file, whether or not that is ever loaded.
void sp_library_note_name(sp_library *library, const char *folder, sp_slice name);

// The paths of the files so named, and of those that loaded models refer to. Free with g_strfreev.
char **sp_library_files(const sp_library *library);

// Whether the model stands in for one that could not be loaded.
bool sp_library_is_placeholder(const sp_library *library, const sp_model *model);

// Why it could not be, or NULL.
const char *sp_library_failure(const sp_library *library, const sp_model *model);

// A sentence, to be freed with free, if the model is too big to be in metres. Otherwise NULL.
char *sp_doubt_units(const char *name, const sp_model *model);

// The bundled models' names in alphabetical order, without the shapes. Free with g_strfreev.
char **sp_library_bundled_names(void);
