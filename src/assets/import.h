// Reads model files through assimp.
#pragma once

#include "assets/album.h"
#include "assets/draft.h"
#include "assets/fence.h"
#include "base/embedded.h"

// NULL if it is damaged, of an unknown format or without surfaces. Its textures go in the album,
// and each that cannot be loaded adds a sentence to `warnings`. The files that it refers to must
// be inside the fence, which may be NULL.
sp_draft *sp_import_file(const char *path, sp_fence *fence, sp_album *album, GPtrArray *warnings,
                         GError **error);

// The same for a GLB file in the program.
sp_draft *sp_import_embedded(const sp_embedded *file, sp_album *album, GPtrArray *warnings,
                             GError **error);
