// A value through time. Tracks only grow, and nothing before the clock is ever rewritten.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "siteplay/frame.h"

enum {
    SP_EASED = 1,    // the motion starts and stops gently
    SP_JUMPS = 2,    // starts away from the last motion's end; on a path, perhaps not
    SP_UNPLACED = 4, // from here to SP_FOLLOWS, all but SP_GROUND_ROLL are for positions
    SP_ON_PATH = 8,
    SP_REVERSED = 16,
    SP_TAIL_FIRST = 32,
    SP_STEERS_HEADING = 64, // the path overrides the object's own track
    SP_STEERS_PITCH = 128,
    SP_BLENDED = 256,
    SP_GROUND_ROLL = 512, // `to` is a roll kept from the ground, and `from` the entity's own
    SP_FOLLOWS = 1024,    // on a path, stays `from` ahead of `leader`; below 0 is behind
    SP_CONTINUES = 2048,  // a step of a machine's cycle, after the cycle's first on this track
    SP_PACKED = 4096,     // on an angle's track, stands for whole cycles; see curves.h
    SP_ON_GROUND = 8192,  // a position is draped, whatever the entity's class
    // A position hangs from `parent`, a crane's hook, and does not turn with the hook. The leg is
    // the offset from the hook, in metres along the entity's own axes.
    SP_SLUNG = 32768,
};

typedef struct sp_curve sp_curve;

// One motion of a channel. A segment holds until the next starts, and rests at `to` after `end`.
// The value is an angle, an opacity, a distance along a path, or a share of a leg.
typedef struct sp_segment {
    double start, end;
    union {
        double from;
        double period; // between the starts of packed cycles
    };
    union {
        double to;
        sp_id leader;
        const sp_curve *curve;
    };
    union {
        uint32_t way;    // the number of the path or the leg
        uint32_t cycles; // how many are packed
    };
    sp_id parent;
    uint32_t source;
    uint32_t flags : 16;
    // A steady change of speed: (last speed − first) / (last + first), times SP_FULL_ACCELERATION.
    int32_t acceleration : 16;
} sp_segment;

enum { SP_FULL_ACCELERATION = INT16_MAX }; // of a motion that starts from rest

typedef SP_ARRAY(sp_segment) sp_track;

// The two ends of a vector's motion.
typedef struct sp_leg {
    sp_vec3 from, to;
} sp_leg;

// The segment in force at a time; NULL before the first. For an angle's past, use sp_motion_at.
static inline const sp_segment *sp_segment_at(const sp_track *track, double time) {
    const uint32_t count = sp_count_until(track, time);
    return count > 0 ? &track->items[count - 1] : NULL;
}

static inline double sp_ease(double share) {
    return share * share * (3 - 2 * share);
}

// A segment's value at a time. For a segment that SP_FOLLOWS, use sp_travel_at.
static inline double sp_segment_value(const sp_segment *segment, double time) {
    if (time >= segment->end)
        return segment->to;
    double share = (time - segment->start) / (segment->end - segment->start);
    if (segment->acceleration != 0)
        share += share * (share - 1) * segment->acceleration / SP_FULL_ACCELERATION;
    return sp_mix(segment->from, segment->to, segment->flags & SP_EASED ? sp_ease(share) : share);
}

// A setting's new value. Each kind of setting uses the members that it needs.
typedef struct sp_change {
    double time;
    union {
        struct {
            double number;
            union {
                const char *text;
                double slope;
            };
        };
        const sp_terrain *terrain;
        float color[4]; // the fourth is 0 for none
    };
} sp_change;

typedef SP_ARRAY(sp_change) sp_changes;

// The change in force at a time; NULL before the first.
static inline const sp_change *sp_change_at(const sp_changes *changes, double time) {
    const uint32_t count = sp_count_until(changes, time);
    return count > 0 ? &changes->items[count - 1] : NULL;
}

// The time of the first change after `time`, or infinity.
static inline double sp_next_change(const sp_changes *changes, double time) {
    const uint32_t next = sp_count_until(changes, time);
    return next < changes->count ? changes->items[next].time : INFINITY;
}

static inline double sp_number_at(const sp_changes *changes, double time, double otherwise) {
    const sp_change *change = sp_change_at(changes, time);
    return change ? change->number : otherwise;
}

static inline const char *sp_text_at(const sp_changes *changes, double time) {
    const sp_change *change = sp_change_at(changes, time);
    return change ? change->text : "";
}

// Adds a change at `now`, for the caller to fill. It replaces another change at the same instant.
static inline sp_change *sp_change_now(sp_changes *changes, double now) {
    sp_change *change =
        changes->count > 0 && sp_last(changes)->time == now ? sp_last(changes) : sp_push(changes);
    *change = (sp_change){.time = now};
    return change;
}

static inline void sp_change_color(sp_changes *changes, double now, sp_vec3 color) {
    sp_change *change = sp_change_now(changes, now);
    sp_vec3_store_floats(change->color, color);
    change->color[3] = 1;
}
