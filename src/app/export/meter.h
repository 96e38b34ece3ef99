// A progress bar on standard error, when that is a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct sp_meter {
    bool visible;
    uint64_t total;
    int64_t started, shown; // in microseconds
} sp_meter;

sp_meter sp_meter_start(uint64_t total);
void sp_meter_show(sp_meter *meter, uint64_t done);

// Ends its line.
void sp_meter_stop(const sp_meter *meter);
