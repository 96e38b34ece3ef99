// A frame as JSON, for `siteplay state` and for a page's scripts.
#pragma once

#include "app/state/json.h"
#include "siteplay/siteplay.h"

// What --hash, --particles and --only ask for.
typedef struct sp_frame_query {
    bool hash, particles;
    const char *only; // a name, or NULL
} sp_frame_query;

// The SP_WITH_ extras that the frame needs.
unsigned sp_frame_query_extras(const sp_frame_query *query);

// Writes one line. `time` is in the trace's unit.
void sp_json_frame(sp_json *json, const sp_frame *frame, double time, const sp_frame_query *query);
