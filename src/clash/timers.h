// A priority queue of numbers by time. Equal times come out in the order of their `rank`.
#pragma once

#include "base/array.h"

typedef struct sp_timer {
    double time;
    uint64_t rank;
    uint32_t number;
} sp_timer;

typedef SP_ARRAY(sp_timer) sp_timers;

void sp_timers_add(sp_timers *timers, sp_timer timer);

// Removes the earliest timer, and returns it.
sp_timer sp_timers_take(sp_timers *timers);

// The earliest time, or infinity.
static inline double sp_timers_next(const sp_timers *timers) {
    return timers->count > 0 ? timers->items[0].time : __builtin_inf();
}
