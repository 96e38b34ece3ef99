// Has a model file read by the program siteplay-import, so that a file that crashes its reader,
// hangs it or fills its memory ends only that process.
#pragma once

#include "assets/draft.h"
#include "assets/reading.h"

// The importer is looked for beside the running program, then on the PATH. Where there is none,
// assimp reads the file in this process.
sp_draft *sp_quarantine_read(const sp_reading *reading, char **error);

// Whether the file is one for Coin, and not for assimp.
bool sp_is_vrml(const char *path);
