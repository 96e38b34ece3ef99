// Dates and times of day, as ISO 8601 and spreadsheets write them.
#pragma once

#include "base/slice.h"

typedef struct sp_written_time {
    bool dated;
    // Seconds from 1970 in UTC, or from midnight if there is no date. The two differ only for a
    // date such as 02/03/2026, and one is NAN for a date such as 25/03/2026.
    double day_first, month_first;
    int zone; // seconds ahead of UTC
} sp_written_time;

// Whether the whole text is a date, a time of day or both.
bool sp_scan_written_time(sp_slice text, sp_written_time *time);
