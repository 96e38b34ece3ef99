// A crawler track as it runs. The track is a loop with round ends that fills its part's bounds.
// It looks the same after each cleat's pitch, so a few copies of its meshes show any distance.
#pragma once

#include "siteplay/model.h"

bool sp_has_track_shape(const sp_part *part);

// SP_TRACK_PHASES copies of a part whose linkage is a track, in one block for the caller to free.
sp_part *sp_make_track_phases(const sp_part *track);

// The copy that shows the track once the machine has gone a distance ahead, in the model's metres.
const sp_part *sp_track_phase(const sp_part *track, double distance);
