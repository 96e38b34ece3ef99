// What came of reading a model, as bytes that pass from one process to another.
#pragma once

#include "assets/draft.h"
#include "assets/reading.h"

#include <glib.h>
#include <stdio.h>

// Either the draft or the error is NULL. False if it could not all be written.
bool sp_parcel_write(FILE *output, const sp_draft *draft, const char *error,
                     const sp_reading *reading);

// Whether the bytes are all of a parcel from this release.
bool sp_parcel_is_whole(GBytes *parcel);

// Gives the draft, or the error; the reading takes its textures, warnings and files. It trusts
// nothing in a whole parcel, as the process that wrote it had read a file that may have damaged its
// memory.
sp_draft *sp_parcel_open(GBytes *parcel, const sp_reading *reading, char **error);
