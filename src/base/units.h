// The units and axes that a trace is written in. Everything past the parser is in metres and
// seconds with +Y up, and is converted back only to be shown.
#pragma once

#include "base/vector.h"

#define SP_FOOT 0.3048 // metres

typedef struct sp_units {
    double time;   // seconds
    double length; // metres
    bool z_up;     // vectors are (east, north, up)
} sp_units;

#define SP_PLAIN_UNITS ((sp_units){.time = 1, .length = 1})

// The units in an sp_progress.
#define SP_UNITS_OF(progress)                                                                      \
    ((sp_units){(progress)->time_unit, (progress)->length_unit, (progress)->z_up})

// "m" or "ft".
static inline const char *sp_length_name(sp_units units) {
    return units.length == SP_FOOT ? "ft" : "m";
}

// The two arguments that "%g %s" takes, for a length in a message.
#define SP_LENGTH(units, metres) (metres) / (units).length, sp_length_name(units)

// In cubic metres.
static inline double sp_volume_unit(sp_units units) {
    return units.length * units.length * units.length;
}

// Convert between the trace's axes and the engine's. Subtracting from 0 never gives -0.
static inline sp_vec3 sp_axes_from_trace(sp_units units, sp_vec3 v) {
    return units.z_up ? (sp_vec3){v.x, v.z, 0 - v.y} : v;
}

static inline sp_vec3 sp_axes_to_trace(sp_units units, sp_vec3 v) {
    return units.z_up ? (sp_vec3){v.x, 0 - v.z, v.y} : v;
}

// For sizes and scale factors, which have no direction. The function is its own inverse.
static inline sp_vec3 sp_reorder_axes(sp_units units, sp_vec3 v) {
    return units.z_up ? (sp_vec3){v.x, v.z, v.y} : v;
}

// A position, an offset or a velocity, in the trace's units and axes.
static inline sp_vec3 sp_point_to_trace(sp_units units, sp_vec3 v) {
    const double unit = units.length;
    return sp_axes_to_trace(units, (sp_vec3){v.x / unit, v.y / unit, v.z / unit});
}
