// Times and quantities as people read and type them.
#pragma once

#include "base/memory.h"
#include "siteplay/siteplay.h"

typedef struct sp_text {
    char text[96];
} sp_text;

SP_PRINTF(1, 2) sp_text sp_print(const char *format, ...);

// "4:05.2", "1:04:05.2" or "3d 01:04:05.2"; with an EPOCH, the time of day. Up to 3 decimals,
// rounded down as a clock does.
sp_text sp_clock_time(const sp_progress *progress, double time, int decimals);

// "Mon 2 Mar 2026", or "" without an EPOCH.
sp_text sp_clock_date(const sp_progress *progress, double time);

// "2 Mar". Needs an EPOCH.
sp_text sp_clock_day(const sp_progress *progress, double time);

// The time as the trace would write it: "TIME 12.5".
sp_text sp_clock_statement(const sp_progress *progress, double time);

// A tick's label: only the fields that distinguish ticks `step` seconds apart.
sp_text sp_clock_tick(const sp_progress *progress, double time, double step);

// "s", "min", "h" or "d", for the seconds in a unit of time.
const char *sp_time_name(double unit);

// True of a duration under half a millisecond, such as the rounding of a trace's times leaves
// between an arrival and its service. People are shown 0 for it.
bool sp_is_negligible(double seconds);

// The two largest units: "45 s", "3 min 20 s", "2 h 5 min".
sp_text sp_clock_duration(double seconds);

// Reads a time as a trace writes it ("90", "1.5h"), as the clock shows it ("1:04:05", "3d 01:04",
// or with an EPOCH "07:30" on the day of `now` and "2026-03-02 07:30"), or from `now` ("+5min").
bool sp_clock_parse(const sp_progress *progress, const char *text, double now, double *time);

// A few significant digits, with the thousands apart: "12 480", "3.25".
sp_text sp_number(double number);

// "1/4×" or "1 000×".
sp_text sp_speed_text(double speed);

// The least of 1, 2, 5, 10, 20… times a power of ten that is at least `least`.
double sp_round_step(double least);
