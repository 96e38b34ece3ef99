// The limits on particles, judged on reading, so that no frame can run out of memory or time.
#pragma once

#include "fluid/fluids.h"

// A life may last this many steps, and a fluid object may emit this many particles a second.
#define SP_LONGEST_LIFE 134217728.0
#define SP_HIGHEST_RATE 1e9

// So many steps of one particle keep a core busy for some ten seconds.
#define SP_SLOW_SEEK 5e10

// Whether a fluid object may go on at this rate and life. If not, rejects the call at `argument`.
bool sp_allow_stream(const sp_call *call, const sp_value *argument, const sp_fluid_record *fluid,
                     double rate, double life);

// Likewise with these at-birth settings.
bool sp_allow_birth(const sp_call *call, const sp_value *argument, const sp_fluid_record *fluid,
                    const sp_birth *birth);

// Likewise for one that is about to be made.
bool sp_allow_new_stream(const sp_call *call, const sp_value *argument, double rate, double life);

// Likewise for `count` more particles now.
bool sp_allow_burst(const sp_call *call, const sp_value *count, const sp_fluid_record *fluid);
