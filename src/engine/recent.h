// What a position track says of an object's past.
#pragma once

#include "scene/track.h"

// Whether the object has done more than stand where it was first placed, by the time at which
// `travel`, which may be NULL, is the track's segment.
static inline bool sp_has_moved(const sp_track *track, const sp_segment *travel) {
    return travel && (travel != track->items || travel->end > travel->start);
}
