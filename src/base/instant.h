// Times are doubles, kept on whole nanoseconds, so that 0.1 + 0.2 and 0.3 are one instant, and so
// are 0.1min and 6s.
#pragma once

#include <math.h>
#include <stdint.h>
#include <time.h>

#define SP_TICK 1e-9

// No time or duration in a trace is larger, in seconds.
#define SP_LONGEST_TIME 1e13

static inline double sp_instant(double seconds) {
    // Past 26 days a double is nearly as coarse as a nanosecond.
    if (!(fabs(seconds) < 2.25e6))
        return seconds;
    const double rounder = 0x1.8p52; // adding this number leaves no bits for a fraction
    return (seconds * 1e9 + rounder - rounder) / 1e9;
}

// The time from a trace's start. A start as large as a calendar's leaves a double no nanoseconds,
// so the difference is rounded to the finest decimal that the double can hold.
static inline double sp_time_since(double start, double seconds) {
    if (fabs(start) < 2.25e6)
        return sp_instant(sp_instant(seconds) - start);
    double ticks = 1e8;
    while (fabs(start) * ticks > 2.25e15)
        ticks /= 10;
    return rint((seconds - start) * ticks) / ticks;
}

// The latest distinct time before `seconds`.
static inline double sp_instant_before(double seconds) {
    const double earlier = sp_instant(seconds - SP_TICK);
    return earlier < seconds ? earlier : nextafter(seconds, -INFINITY);
}

// A monotonic clock, in microseconds from an arbitrary start.
static inline int64_t sp_wall_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

// The wall clock in seconds, from no particular moment.
static inline double sp_wall_seconds(void) {
    return (double)sp_wall_microseconds() / 1e6;
}
