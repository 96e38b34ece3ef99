// What came of reading a model, as bytes that pass from one process to another.
#pragma once

#include "assets/album.h"
#include "assets/draft.h"

#include <stdio.h>

// Either the draft or the error is NULL. False if it could not all be written.
bool sp_parcel_write(FILE *output, const sp_draft *draft, const GError *error,
                     const GPtrArray *warnings);

// Whether the bytes are all of a parcel from this release.
bool sp_parcel_is_whole(GBytes *parcel);

// Gives the draft, its textures in the album, or the error. It trusts nothing in a whole parcel, as
// the process that wrote it had read a file that may have damaged its memory.
sp_draft *sp_parcel_open(GBytes *parcel, sp_album *album, GPtrArray *warnings, GError **error);
