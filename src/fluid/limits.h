// The limits on particles, judged on reading, so that no frame can run out of memory or time.
#pragma once

#include "fluid/fluids.h"

// A life may last this many steps, and a fluid object may emit this many particles a second.
#define SP_LONGEST_LIFE 134217728.0
#define SP_HIGHEST_RATE 1e9

// So many steps of one particle keep a core busy for some ten seconds.
#define SP_SLOW_SEEK 5e10

// Each function returns whether a change is within the limits, and if not rejects the call at the
// argument given. The changes are a fluid object's new rate and life, its new at-birth settings,
// the stream of an object that is about to be made, and `count` more particles now.
bool sp_allow_stream(const sp_call *call, const sp_value *argument, const sp_fluid_record *fluid,
                     double rate, double life);
bool sp_allow_birth(const sp_call *call, const sp_value *argument, const sp_fluid_record *fluid,
                    const sp_birth *birth);
bool sp_allow_new_stream(const sp_call *call, const sp_value *argument, double rate, double life);
bool sp_allow_burst(const sp_call *call, const sp_value *count, const sp_fluid_record *fluid);
