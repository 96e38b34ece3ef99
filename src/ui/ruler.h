// The points that the user has clicked: what they measure, and their text in a trace's language.
#pragma once

#include "base/array.h"
#include "base/units.h"
#include "engine/inspect.h"
#include "render/view.h"
#include "ui/clock.h"

typedef struct sp_ruler {
    SP_ARRAY(sp_vec3) points;
    bool measuring;       // a click in the scene adds a point
    unsigned path_number; // in the name of the last PATH that was written
} sp_ruler;

// In metres. `grade` is the rise over the plan distance, and NAN for a plumb line.
typedef struct sp_measurement {
    double distance, plan_distance, rise, grade;
} sp_measurement;

sp_measurement sp_measure(sp_vec3 from, sp_vec3 to);

// Adds the point as its text would read back, unless that is the same as the last point.
void sp_ruler_add(sp_ruler *ruler, sp_units units, sp_vec3 point);

// The length of the line through all the points.
double sp_ruler_length(const sp_ruler *ruler);

// "12.50 m", to the same hundredth as a point.
sp_text sp_length_text(sp_units units, double metres);

// "-8.0%  (-4.6°)", or "plumb".
sp_text sp_grade_text(double grade);

// "X 12.50   Y 0.00   Z -3.25 m", in the trace's units and axes.
sp_text sp_coordinates_text(sp_units units, sp_vec3 point);

// The next three give text to paste into the trace, which the caller frees.
char *sp_point_literal(sp_units units, sp_vec3 point);
char *sp_camera_statement(sp_units units, const sp_view *view);

// The path's name is one that neither the trace nor an earlier call has used.
char *sp_ruler_path_statement(sp_ruler *ruler, sp_units units, sp_trace *trace);
