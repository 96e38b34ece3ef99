// An interval index: finds the lifetimes that contain a time, at a cost that grows with the result.
#pragma once

#include "base/array.h"

enum { SP_LIFETIME_LEVELS = 8 }; // 16^8 covers every 32-bit number

// Lifetimes are numbered in order of their starts. All zeros is an empty index.
typedef struct sp_lifetimes {
    SP_ARRAY(double) starts;
    // Level 0 holds each end; an entry of a higher level is the latest of 16 entries a level down.
    SP_ARRAY(double) ends[SP_LIFETIME_LEVELS];
} sp_lifetimes;

typedef SP_ARRAY(uint32_t) sp_indices;

void sp_lifetimes_release(sp_lifetimes *index);

// Adds a lifetime that has no end yet. Starts must not decrease.
void sp_lifetimes_begin(sp_lifetimes *index, double start);
void sp_lifetimes_end(sp_lifetimes *index, uint32_t number, double end);

// Replaces `found` with the lifetimes for which start ≤ time < end, in order.
void sp_lifetimes_at(const sp_lifetimes *index, double time, sp_indices *found);
