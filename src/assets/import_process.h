// Runs the program siteplay-import, so that a model file that crashes its reader, hangs it or fills
// its memory ends only that process. The program is looked for beside this one, then on the PATH.
#pragma once

#include "assets/serialized_model.h"
#include "assets/survey_file.h"
#include "base/os/process.h"

// What importing one model may use: a fixed amount, and more for each megabyte of its files.
enum {
    SP_IMPORT_SECONDS = 5,
    SP_IMPORT_SECONDS_A_MEGABYTE = 3,
    SP_IMPORT_MEGABYTES = 1000,
    SP_IMPORT_MEGABYTES_A_MEGABYTE = 100,
    // An IFC file counts as this many times its size, and this many megabytes more.
    SP_IFC_WEIGHT = 10,
    SP_IFC_FIXED_MEGABYTES = 40,
};

#define SP_IMPORT_NEEDS_MORE "needs more memory than the limit of %d MB plus %d times its size"

// Has every later import that is slow call `report`, on the importing thread, with the file's path.
// Call this before any thread imports.
void sp_importer_set_progress(sp_progress_function *report);

// Imports a model file into `result`. `allowed` is as for sp_file_find.
void sp_importer_read(const char *path, char *const *allowed, sp_image_cache *images,
                      sp_import_result *result);

// The folder's entry that equals `name` but for letter case, accents' spelling or encoding; or
// NULL.
char *sp_importer_match_entry(const char *folder, const char *name);

// A compressed raster is far larger than its file, so a survey has this much more time.
enum { SP_SURVEY_SECONDS = 30 };

// Fills an empty answer by running siteplay-survey, a second importer that alone loads GDAL. `path`
// is NULL for a request that reads no file.
void sp_importer_survey(const sp_survey_request *request, const char *path, char *const *allowed,
                        sp_survey_answer *answer);
