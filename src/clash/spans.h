// The boxes around a body during its stage, its halves, their halves and so on. A span is halved
// only when something is near it. Vehicles that make the same trip share their spans.
#pragma once

#include "clash/body.h"

typedef struct sp_body_span {
    sp_vec3 low, high;
    float travel;    // how much larger than the body the box may be; 0 if it is short enough
    uint32_t halves; // the first of two spans, or 0
    uint32_t whole;  // the span that this is half of
} sp_body_span;

sp_body_span sp_span_of(const sp_swept_mesh *mesh);

// What is known of two bodies on one trip. A headway is the share of the trip between them.
typedef struct sp_headways {
    sp_vec3 reach; // within which their boxes are near; all zeros if nothing is known
    double near;   // the greatest headway that does not keep them out of reach
    double clear;  // the least that does, as does any greater
} sp_headways;

struct sp_body_spans {
    SP_ARRAY(sp_body_span) all; // the first is the whole stage
    uint64_t trip;              // a digest of the motion, or 0 if that is not shared
    uint32_t users;
    sp_headways headways;
};

// The spans of recent trips. All zeros is an empty table.
typedef struct sp_shared_spans {
    sp_body_spans *by_trip[1024];
} sp_shared_spans;

void sp_shared_spans_release(sp_shared_spans *shared);

// A span, and its time in one body's stage.
typedef struct sp_timed_span {
    uint32_t number;
    sp_interval during;
} sp_timed_span;

// Gives a body its spans, unless it is hidden. The end of a stage of motion must be known.
bool sp_body_take_spans(sp_sweeper *sweeper, sp_shared_spans *shared, sp_body *body);
void sp_body_drop_spans(sp_body *body);

static inline sp_timed_span sp_whole_stage(const sp_body *body) {
    return (sp_timed_span){0, body->stage};
}

static inline const sp_body_span *sp_span_box(const sp_body *body, sp_timed_span span) {
    return &body->spans->all.items[span.number];
}

// Works out the halves of a span that has none, unless it is too brief.
void sp_add_span_halves(sp_sweeper *sweeper, const sp_body *body, sp_timed_span span);

// False if the span is short enough.
static inline bool sp_halve_span(sp_sweeper *sweeper, const sp_body *body, sp_timed_span span,
                                 sp_timed_span halves[2]) {
    if (sp_span_box(body, span)->travel > 0 && sp_span_box(body, span)->halves == 0)
        sp_add_span_halves(sweeper, body, span);
    const uint32_t first = sp_span_box(body, span)->halves;
    const double middle = (span.during.from + span.during.to) / 2;
    halves[0] = (sp_timed_span){first, {span.during.from, middle}};
    halves[1] = (sp_timed_span){first + 1, {middle, span.during.to}};
    return first > 0;
}

static inline sp_tagged_box sp_tagged_span(const sp_body *body, sp_timed_span span) {
    const sp_body_span *own = sp_span_box(body, span);
    return (sp_tagged_box){own->low, own->high, body->is, body->avoids, body->reach};
}
