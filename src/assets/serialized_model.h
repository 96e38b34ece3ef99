// The outcome of importing a model, as the bytes that the importer writes and the engine reads.
#pragma once

#include "assets/image_cache.h"
#include "assets/raw_model.h"

#include <stdio.h>

typedef struct sp_import_result {
    sp_raw_model *model; // NULL on failure
    char *error;         // NULL on success
    sp_text_list warnings;
    sp_text_list files; // the path of each file that the model refers to
} sp_import_result;

void sp_import_result_release(sp_import_result *result);

// False if the bytes could not all be written.
bool sp_serialize_model(FILE *output, const sp_import_result *result);

// Fills an empty `result`, whose textures go into `images`. False if the bytes are not from this
// release. Nothing in them is trusted, as the model file may have damaged the importer's memory.
bool sp_deserialize_model(sp_slice bytes, sp_image_cache *images, sp_import_result *result);
