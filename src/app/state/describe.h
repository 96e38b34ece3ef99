// A frame as the JSON that `state` prints.
#pragma once

#include "app/options.h"
#include "app/state/json.h"
#include "siteplay/frame.h"

// Writes one line, as --particles, --hash and --only ask. `time` is in the trace's unit. The frame
// needs SP_WITH_DESCRIPTION.
void sp_describe_frame(sp_json *json, const sp_frame *frame, double time,
                       const sp_options *options);
