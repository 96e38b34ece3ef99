// Writes JSON to a file, through a buffer. The writer inserts the commas.
#pragma once

#include "base/units.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct sp_json {
    FILE *file;
    sp_units units; // the trace's
    bool needs_comma;
    size_t length;
    char buffer[64 * 1024];
} sp_json;

// `bracket` is one of "{[" to open, and of "}]" to close.
void sp_json_open(sp_json *json, char bracket);
void sp_json_close(sp_json *json, char bracket);

// Returns `json`, for the value's call.
sp_json *sp_json_key(sp_json *json, const char *key);

// `text` is UTF-8, or NULL for null.
void sp_json_text(sp_json *json, const char *text);
void sp_json_bool(sp_json *json, bool value);

// A number that is not finite is written as null.
void sp_json_double(sp_json *json, double value);
void sp_json_float(sp_json *json, float value);
void sp_json_floats(sp_json *json, const float values[3]);

// These three functions take metres (or factors) with +Y up, and write in the trace's own units and
// axes.
void sp_json_point(sp_json *json, const double metres[3]);
void sp_json_box(sp_json *json, const double low[3], const double high[3]);
void sp_json_factors(sp_json *json, const double factors[3]);

// Ends a document, and flushes the buffer to the file.
void sp_json_end_line(sp_json *json);
