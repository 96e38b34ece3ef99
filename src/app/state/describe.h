// A frame as the JSON that `state` prints.
#pragma once

#include "app/options.h"
#include "app/state/json.h"
#include "siteplay/frame.h"

#include <glib.h>

// Writes one line, as --particles, --hash and --only ask. `time` is in the trace's unit.
void sp_describe_frame(sp_json *json, const sp_frame *frame, double time,
                       const sp_options *options);

// Each adds its members to the frame's object.
void sp_describe_deposit(sp_json *json, const sp_frame *frame, const char *only);
void sp_describe_water(sp_json *json, const sp_frame *frame, const char *only);
void sp_describe_demolition(sp_json *json, const sp_frame *frame, const char *only);

// `only` is the name that --only gives, or NULL.
static inline bool sp_is_wanted(const char *name, const char *only) {
    return !only || g_str_equal(name, only);
}
