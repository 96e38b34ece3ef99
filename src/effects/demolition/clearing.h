// Pieces that are at rest follow the frame's ground: they sink as the rubble under them is dug,
// and are gone with the last of it.
#pragma once

#include "effects/demolition/rubble.h"

// Sets each settled piece's `support`.
void sp_find_supports(const sp_demolition_spec *spec, sp_rubble_pieces *pieces);

// Sets each piece's `shift` and `left`, for a frame's ground and a time from sp_collapse_time.
void sp_lower_pieces(const sp_demolition_spec *spec, sp_rubble_pieces *pieces,
                     const sp_terrain *ground, double time);

// Keeps the pieces that were gone before a later demolition from showing in its pile.
void sp_keep_cleared(const sp_demolition_spec *spec, sp_rubble_pieces *pieces,
                     const sp_demolition_spec *later);
