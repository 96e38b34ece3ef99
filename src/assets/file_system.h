// The files that assimp opens for itself, found as a reading finds them.
#pragma once

#include "assets/reading.h"

#include <assimp/cfileio.h>

typedef struct sp_file_system {
    struct aiFileIO calls;
    const sp_reading *reading;
    char *name;              // what to ask assimp for: the model, without its folder
    char *missing_materials; // the first OBJ material file that was not found, or NULL
    char *why_missing;
} sp_file_system;

void sp_file_system_open(sp_file_system *system, const sp_reading *reading);

// Warns if the materials were never found.
void sp_file_system_close(sp_file_system *system);
