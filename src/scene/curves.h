// Packs the finished steps of a machine's cycle, on one angle's track, into one segment that refers
// to a curve. Equal cycles share a curve, and equal cycles at even intervals share the segment too.
// Packing loses nothing: each step unpacks to the same bits, so no frame can tell.
#pragma once

#include "base/arena.h"
#include "scene/track.h"

// The curves that later cycles may share. All zeros is an empty table.
typedef struct sp_curve_table {
    struct sp_shared_bytes *by_hash;
    sp_arena arena;
} sp_curve_table;

void sp_curve_table_release(sp_curve_table *table);

// Packs the steps that end a track. The caller then adds a segment, so that the last segment of a
// track is never packed.
void sp_pack_steps(sp_curve_table *table, sp_track *track);

// The step in force at a time, of a segment that is SP_PACKED. `next` gets the start of the
// segment's next step, or infinity.
sp_segment sp_unpack_step(const sp_segment *packed, double time, double *next);

// As sp_segment_at, for any channel. A packed segment's step is written to `step`.
static inline const sp_segment *sp_motion_at(const sp_track *track, double time, sp_segment *step) {
    const sp_segment *segment = sp_segment_at(track, time);
    if (!segment || !(segment->flags & SP_PACKED))
        return segment;
    double next = 0;
    *step = sp_unpack_step(segment, time, &next);
    return step;
}
