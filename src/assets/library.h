// Finds, loads and keeps the models and images that a trace names.
#pragma once

#include "assets/survey_file.h"
#include "base/slice.h"
#include "base/text_list.h"
#include "siteplay/model.h"

typedef struct sp_library sp_library;

// How a CLASS fits its model, in this order. Fitting is baked into vertices, pivots and bounds.
typedef struct sp_fit {
    bool z_up;        // the file has +Z up; a file that says so itself is turned only once
    double turn;      // degrees about +Y
    double size[3];   // stretches the model about the origin to these extents, unless all are 0
    double scale;     // above 0
    double offset[3]; // moves every part but the root
} sp_fit;

// `folders` is searched in order and ends with NULL. A library is used by one thread at a time.
sp_library *sp_library_create(const char *const *folders);
void sp_library_destroy(sp_library *library);

// Keeps the library from opening any file outside its folders. Call this before the first use.
void sp_library_confine(sp_library *library);

// The path of a file beside `folder`, which may be NULL, or else in the library's folders; or NULL.
// The caller frees the path.
char *sp_library_find(const sp_library *library, const char *folder, const char *name,
                      char **error);

// These load the file that sp_library_find gives; a model may also be bundled or a plain shape.
// Never NULL: a placeholder stands in for what cannot be loaded, and each fault adds a sentence to
// `warnings`, which may be NULL. The result lasts as long as the library, and equal requests give
// one pointer.
const sp_model *sp_library_model(sp_library *library, const char *folder, const char *name,
                                 const sp_fit *fit, sp_text_list *warnings);
const sp_image *sp_library_image(sp_library *library, const char *folder, const char *name,
                                 sp_text_list *warnings);

// The model that sp_library_model would fit. It lasts as long as the library.
const struct sp_raw_model *sp_library_raw_model(sp_library *library, const char *folder,
                                                const char *name);

// Reads a survey or map file, or answers a request that needs none if `name` is NULL. Never NULL.
// The answer lasts as long as the library, and equal requests give one pointer.
const sp_survey_answer *sp_library_survey(sp_library *library, const char *folder, const char *name,
                                          const sp_survey_request *request);

// Remembers that a statement names a file, whether or not the file is ever loaded.
void sp_library_note_name(sp_library *library, const char *folder, sp_slice name);

// The paths of the files so named, and of the files that loaded models refer to. Free the list with
// sp_texts_free.
char **sp_library_files(const sp_library *library);

// Whether a model stands in for a file that could not be loaded; and the reason, or NULL.
bool sp_library_is_placeholder(const sp_library *library, const sp_model *model);
const char *sp_library_failure(const sp_library *library, const sp_model *model);

// A warning, for the caller to free, if the model is too big to be in metres. Otherwise NULL,
// as for an IFC file, which states its unit.
char *sp_doubt_units(const char *name, const sp_model *model);

// The bundled models' names in alphabetical order, without the shapes. Free with sp_texts_free.
char **sp_library_bundled_names(void);
