// Reads model files through assimp.
#pragma once

#include "assets/draft.h"
#include "assets/reading.h"
#include "base/embedded.h"

// NULL if it is damaged, of an unknown format or without surfaces. A damaged file can also crash or
// hang assimp: sp_quarantine_read is safe from that.
sp_draft *sp_import_file(const sp_reading *reading, char **error);

// The same for a GLB file in the program.
sp_draft *sp_import_embedded(const sp_embedded *file, const sp_reading *reading, char **error);
