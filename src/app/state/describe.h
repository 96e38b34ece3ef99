// A frame as the JSON that `state` prints.
#pragma once

#include "app/options.h"
#include "app/state/json.h"
#include "siteplay/frame.h"

// Writes one line, as --particles, --hash and --only ask. `time` is in the trace's unit, which is
// `time_unit` seconds.
void sp_describe_frame(sp_json *json, const sp_frame *frame, double time, double time_unit,
                       const sp_options *options);
