// What a library has loaded, as byte strings that another library can replay with no files and no
// importer. A web page holds its models, images and surveys in this form.
//
// A request is a kind and a file's name in lower case with no folder, such as "model truck.glb".
// Where files of one name differ, "model truck.glb/3" answers from the third such request on.
#pragma once

#include "assets/height_image.h"
#include "assets/serialized_model.h"

typedef struct sp_answer {
    const char *request;
    sp_slice bytes;
} sp_answer;

typedef struct sp_answers sp_answers;

sp_answers *sp_answers_create(void);
void sp_answers_destroy(sp_answers *answers);

size_t sp_answers_count(const sp_answers *answers);
sp_answer sp_answers_at(const sp_answers *answers, size_t index);

// Copies the request. The bytes must last as long as `answers`.
void sp_answers_add(sp_answers *answers, sp_answer answer);

// These record one request. No path, warning or reason for a failure is kept. A NULL image failed.
void sp_answers_record_model(sp_answers *answers, const char *name, const sp_import_result *result);
void sp_answers_record_image(sp_answers *answers, const char *name, const char *path,
                             const sp_image *image);
void sp_answers_record_heights(sp_answers *answers, const char *name, const sp_height_image *image);
void sp_answers_record_survey(sp_answers *answers, const char *name,
                              const sp_survey_answer *survey);

// Replays one request. The result is empty if there is no answer.
sp_slice sp_answers_next(sp_answers *answers, const char *kind, const char *name);

// These replay one request, and fail if there is no answer.
const sp_image *sp_answers_next_image(sp_answers *answers, const char *name, sp_image_cache *images,
                                      char **error);
bool sp_answers_next_heights(sp_answers *answers, const char *name, sp_height_image *image,
                             char **error);

#define SP_NO_ANSWER "the page does not hold it"

// From now on, the library records what it loads; or it replays, and opens no file. `answers` must
// last as long as the library is used.
void sp_library_record(sp_library *library, sp_answers *answers);
void sp_library_replay(sp_library *library, sp_answers *answers);

// The names of the files that statements have given, as written. Free with sp_texts_free.
char **sp_library_names(const sp_library *library);
