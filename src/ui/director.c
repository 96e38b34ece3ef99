#include "ui/director.h"

#include "base/error.h"
#include "engine/inspect.h"

#include <string.h>

static const double field_of_view = 40;
static const double radians = G_PI / 180;
static const double least_extent = 4, headroom = 2; // metres

// The share of the picture that the home view fills, leaving room for the window's bars.
static const double fill_across = 0.92, fill_up = 0.74;

sp_view sp_director_look(sp_vec3 eye, sp_vec3 target) {
    return (sp_view){.eye = eye, .target = target, .field_of_view = field_of_view};
}

// From a target toward the eye. At a bearing of 0 the eye is on the +Z side.
static sp_vec3 toward_eye(double bearing, double elevation) {
    const double level = cos(elevation * radians);
    return (sp_vec3){level * sin(bearing * radians), sin(elevation * radians),
                     level * cos(bearing * radians)};
}

static sp_vec3 site_centre(const sp_progress *progress) {
    return sp_vec3_mix(sp_vec3_load(progress->low), sp_vec3_load(progress->high), 0.5);
}

static sp_vec3 site_half_size(const sp_progress *progress) {
    const sp_vec3 size = sp_subtract(sp_vec3_load(progress->high), sp_vec3_load(progress->low));
    return sp_times(sp_vec3_max(size, (sp_vec3){least_extent, 0, least_extent}), 0.5);
}

// How far a box about the origin reaches along `side` + `slope`·`back`.
static double reach(sp_vec3 half, sp_vec3 side, double slope, sp_vec3 back) {
    const sp_vec3 normal = sp_add(side, sp_times(back, slope));
    return fabs(normal.x) * half.x + fabs(normal.y) * half.y + fabs(normal.z) * half.z;
}

// Pushes two opposite sides of the view's pyramid against the box. They meet `distance` back from
// its centre and `shift` to the side.
typedef struct apex {
    double distance, shift;
} apex;

static apex fit(sp_vec3 half, sp_vec3 side, double slope, sp_vec3 back) {
    const double one = reach(half, side, slope, back);
    const double other = reach(half, sp_times(side, -1), slope, back);
    return (apex){(one + other) / (2 * slope), (one - other) / 2};
}

sp_view sp_director_home(const sp_progress *progress, sp_size size) {
    const sp_vec3 half = site_half_size(progress);
    // The long way of the site runs across the picture, and a flat site is seen from higher up.
    const double bearing = sp_mix(18, 60, half.z / (half.x + half.z));
    const double elevation = sp_mix(30, 16, fmin(2 * half.y / fmax(half.x, half.z), 1));
    const sp_vec3 back = toward_eye(bearing, elevation);
    const sp_vec3 right = toward_eye(bearing + 90, 0);
    const sp_vec3 up = sp_cross(back, right);
    const double slope = tan(field_of_view / 2 * radians);
    const apex wide = fit(half, right, slope * fill_across * size.width / size.height, back);
    const apex tall = fit(half, up, slope * fill_up, back);
    const sp_vec3 shift = sp_add(sp_times(right, wide.shift), sp_times(up, tall.shift));
    const sp_vec3 centre = site_centre(progress);
    const double distance = fmax(wide.distance, tall.distance);
    const sp_vec3 eye = sp_add(sp_add(centre, shift), sp_times(back, distance));
    return sp_director_look(eye, sp_subtract(eye, sp_times(back, (eye.y - centre.y) / back.y)));
}

sp_view sp_director_plan(const sp_progress *progress, sp_size size) {
    const sp_vec3 half = site_half_size(progress);
    const double shown = fmax(half.z / fill_up, half.x / fill_across * size.height / size.width);
    const sp_vec3 centre = site_centre(progress);
    const sp_vec3 above = {0, shown / tan(field_of_view / 2 * radians), 0};
    sp_view view = sp_director_look(sp_add(centre, above), centre);
    view.plan = true;
    return view;
}

sp_view sp_director_chase(const sp_object *object) {
    const sp_vec3 target = sp_vec3_load(object->centre);
    const double radius = object->radius > 0 ? object->radius : 2;
    const double distance = 3.6 * radius + fmin(2 * radius, 12);
    return sp_director_look(sp_add(target, sp_times(toward_eye(35, 18), distance)), target);
}

sp_view sp_director_ride(const sp_object *object) {
    const double radius = fmax(object->radius, 0.5);
    const sp_vec3 ahead = toward_eye(object->heading + 90, object->pitch - 8);
    const sp_vec3 roof = {object->centre[0], object->top + 0.2 * radius, object->centre[2]};
    sp_view view = sp_director_look(sp_subtract(roof, sp_times(ahead, 0.5 * radius)),
                                    sp_add(roof, sp_times(ahead, 4 * radius)));
    view.field_of_view = 60;
    return view;
}

const sp_object *sp_director_find(const sp_frame *frame, const char *name) {
    for (size_t i = 0; i < frame->object_count; i++)
        if (strcmp(frame->objects[i].name, name) == 0)
            return &frame->objects[i];
    return NULL;
}

static bool find_view(sp_trace *trace, const sp_progress *progress, const char *name, sp_size size,
                      sp_view *view) {
    sp_viewpoint point;
    for (size_t i = 0; sp_trace_viewpoints(trace, i, &point, 1); i++) {
        if (strcmp(point.name, name) == 0) {
            *view = sp_director_look(sp_vec3_load(point.eye), sp_vec3_load(point.target));
            return true;
        }
    }
    const bool plan = strcmp(name, "plan") == 0;
    *view = plan ? sp_director_plan(progress, size) : sp_director_home(progress, size);
    return plan || strcmp(name, "home") == 0;
}

bool sp_director_check_view(sp_trace *trace, const char *name, GError **error) {
    sp_view view;
    if (find_view(trace, &(sp_progress){0}, name, (sp_size){1, 1}, &view))
        return true;
    g_autoptr(GString) names = g_string_new("home, plan");
    sp_viewpoint point;
    for (size_t i = 0; sp_trace_viewpoints(trace, i, &point, 1); i++)
        g_string_append_printf(names, ", %s", point.name);
    return sp_fail(error, "there is no view \"%s\"; the views are %s", name, names->str);
}

// Raises the eye until no hillside or pit wall hides the target.
static sp_view over_ground(sp_view view, const sp_terrain *terrain) {
    enum { LOOKS = 24, TOO_NEAR = 4 };
    for (int i = TOO_NEAR; terrain && i <= LOOKS; i++) {
        const double share = (double)i / LOOKS;
        const sp_vec3 at = sp_vec3_mix(view.target, view.eye, share);
        const double rise = sp_terrain_height(terrain, at.x, at.z) - view.target.y;
        view.eye.y = fmax(view.eye.y, view.target.y + rise / share + headroom);
    }
    return view;
}

sp_view sp_director_view(sp_trace *trace, const sp_frame *frame, const sp_progress *progress,
                         const sp_framing *framing, sp_size size) {
    const sp_object *asked = framing->follow ? sp_director_find(frame, framing->follow) : NULL;
    if (asked && asked->visible)
        return over_ground(sp_director_chase(asked), frame->terrain);
    sp_view view;
    if (framing->view && find_view(trace, progress, framing->view, size, &view))
        return view;
    const sp_direction *direction = &frame->direction;
    const sp_object *followed = sp_frame_object(frame, direction->follow);
    if (followed && followed->visible)
        return over_ground(sp_director_chase(followed), frame->terrain);
    if (direction->has_view)
        return sp_director_look(sp_vec3_load(direction->eye), sp_vec3_load(direction->target));
    return sp_director_home(progress, size);
}
