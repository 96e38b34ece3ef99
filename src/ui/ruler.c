#include "ui/ruler.h"

#include "base/string.h"

// Steps in one of the trace's units of length. A camera may be very near to its target.
static const double point_steps = 100, camera_steps = 1000;

sp_measurement sp_measure(sp_vec3 from, sp_vec3 to) {
    const sp_vec3 leg = sp_subtract(to, from);
    const double plan = hypot(leg.x, leg.z);
    return (sp_measurement){sp_length(leg), plan, leg.y, plan > 0 ? leg.y / plan : NAN};
}

// Adding 0 turns -0 into 0.
static double rounded(double number, double steps) {
    return round(number * steps) / steps + 0.0;
}

static sp_vec3 as_written(sp_units units, sp_vec3 point, double steps) {
    const sp_vec3 exact = sp_point_to_trace(units, point);
    return (sp_vec3){rounded(exact.x, steps), rounded(exact.y, steps), rounded(exact.z, steps)};
}

void sp_ruler_add(sp_ruler *ruler, sp_units units, sp_vec3 point) {
    const sp_vec3 added =
        sp_times(sp_axes_from_trace(units, as_written(units, point, point_steps)), units.length);
    if (ruler->points.count == 0 || !sp_vec3_equal(added, *sp_last(&ruler->points)))
        *sp_push(&ruler->points) = added;
}

double sp_ruler_length(const sp_ruler *ruler) {
    double length = 0;
    for (uint32_t i = 1; i < ruler->points.count; i++)
        length += sp_distance(ruler->points.items[i - 1], ruler->points.items[i]);
    return length;
}

sp_text sp_length_text(sp_units units, double metres) {
    return sp_print("%.2f %s", rounded(metres / units.length, point_steps), sp_length_name(units));
}

sp_text sp_grade_text(double grade) {
    if (isnan(grade))
        return (sp_text){"plumb"};
    return sp_print("%.1f%%  (%.1f°)", rounded(100 * grade, 10),
                    rounded(atan(grade) * 180 / SP_PI, 10));
}

sp_text sp_coordinates_text(sp_units units, sp_vec3 point) {
    const sp_vec3 at = as_written(units, point, point_steps);
    return sp_print("X %.2f   Y %.2f   Z %.2f %s", at.x, at.y, at.z, sp_length_name(units));
}

static sp_text literal(sp_units units, sp_vec3 point, double steps) {
    const sp_vec3 at = as_written(units, point, steps);
    return sp_print("(%.15g,%.15g,%.15g)", at.x, at.y, at.z);
}

char *sp_point_literal(sp_units units, sp_vec3 point) {
    return sp_copy_text(literal(units, point, point_steps).text);
}

char *sp_camera_statement(sp_units units, const sp_view *view) {
    const sp_vec3 eye = sp_camera_from(view, (sp_size){1, 1}).eye;
    return sp_format("CAMERA %s %s;", literal(units, eye, camera_steps).text,
                     literal(units, view->target, camera_steps).text);
}

char *sp_ruler_path_statement(sp_ruler *ruler, sp_units units, sp_trace *trace) {
    sp_text name;
    do
        name = sp_print("Path%u", ++ruler->path_number);
    while (sp_trace_has_path(trace, name.text));
    sp_string statement = {0};
    sp_string_append_format(&statement, "PATH %s", name.text);
    sp_each(point, &ruler->points)
        sp_string_append_format(&statement, " %s", literal(units, *point, point_steps).text);
    sp_string_append(&statement, ";");
    return statement.items;
}
