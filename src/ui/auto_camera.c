#include "ui/auto_camera.h"

#include "base/error.h"
#include "base/string.h"
#include "ui/overlay.h"

#include <string.h>

static const double field_of_view = 40;
static const double radians = SP_PI / 180;
static const double headroom = 2; // metres

sp_view sp_look_at(sp_vec3 eye, sp_vec3 target) {
    return (sp_view){.eye = eye, .target = target, .field_of_view = field_of_view};
}

// From a target toward the eye. At a bearing of 0 the eye is on the +Z side.
static sp_vec3 toward_eye(double bearing, double elevation) {
    const double level = cos(elevation * radians);
    return (sp_vec3){level * sin(bearing * radians), sin(elevation * radians),
                     level * cos(bearing * radians)};
}

static sp_vec3 site_centre(const sp_outline *site) {
    return sp_vec3_mix(site->low, site->high, 0.5);
}

// How far the site reaches from its centre along `side` + `slope`·back.
static double reach(const sp_outline *site, sp_vec3 side, double slope) {
    const sp_vec3 normal = sp_add(side, sp_times(site->back, slope));
    const sp_vec3 centre = site_centre(site);
    double most = -INFINITY;
    for (uint32_t i = 0; i < site->count; i++)
        most = fmax(most, sp_dot(sp_subtract(site->points[i], centre), normal));
    return most;
}

// The apex of a view frustum whose two opposite sides touch the site: `distance` back from the
// site's centre, and `shift` to the side.
typedef struct frustum_apex {
    double distance, shift;
} frustum_apex;

static frustum_apex fit(const sp_outline *site, sp_vec3 side, double slope) {
    const double one = reach(site, side, slope);
    const double other = reach(site, sp_times(side, -1), slope);
    return (frustum_apex){(one + other) / (2 * slope), (one - other) / 2};
}

// The shift that centres the site from this distance: that of the narrowest frustum that fits.
static double centring(const sp_outline *site, sp_vec3 side, double slope, double distance) {
    double narrow = 0;
    for (int halving = 0; halving < 30; halving++) {
        const double middle = (narrow + slope) / 2;
        *(fit(site, side, middle).distance > distance ? &narrow : &slope) = middle;
    }
    return fit(site, side, slope).shift;
}

// The slope of the sides of a frustum that spans this many pixels.
static double slope_of(double pixels, sp_size size) {
    return tan(field_of_view / 2 * radians) * pixels / size.height;
}

static double home_distance(const sp_outline *site, sp_safe_area room, sp_size size) {
    if (room.height <= 0)
        return INFINITY;
    const sp_vec3 up = sp_cross(site->back, site->right);
    const double nearest = reach(site, (sp_vec3){0}, 1) + headroom;
    return fmax(nearest, fmax(fit(site, site->right, slope_of(room.width, size)).distance,
                              fit(site, up, slope_of(room.height, size)).distance));
}

// Centres the site, seen from the side, as large as fits in a safe area.
static sp_view home_view(const sp_site_summary *opening, sp_size size) {
    const sp_outline *site = &opening->outline;
    const sp_safe_areas areas = sp_safe_areas_of(opening, size);
    const double distance =
        fmin(home_distance(site, areas.between, size), home_distance(site, areas.below, size));
    const sp_vec3 back = site->back;
    const sp_vec3 up = sp_cross(back, site->right);
    const double across = centring(site, site->right, slope_of(size.width, size), distance);
    const double upward = centring(site, up, slope_of(size.height, size), distance);
    const sp_vec3 shift = sp_add(sp_times(site->right, across), sp_times(up, upward));
    const sp_vec3 centre = site_centre(site);
    const sp_vec3 eye = sp_add(sp_add(centre, shift), sp_times(back, distance));
    const double to_target = fmax((eye.y - centre.y) / back.y, distance / 2);
    return sp_look_at(eye, sp_subtract(eye, sp_times(back, to_target)));
}

static double plan_distance(const sp_outline *site, sp_safe_area room, sp_size size) {
    if (room.height <= 0)
        return INFINITY;
    return fmax(fmax(reach(site, (sp_vec3){1, 0, 0}, 0), headroom) / slope_of(room.width, size),
                fmax(reach(site, (sp_vec3){0, 0, 1}, 0), headroom) / slope_of(room.height, size));
}

// Centres the site, seen from straight above, as large as fits in a safe area.
static sp_view plan_view(const sp_site_summary *opening, sp_size size) {
    const sp_outline *site = &opening->outline;
    const sp_safe_areas areas = sp_safe_areas_of(opening, size);
    const double distance =
        fmin(plan_distance(site, areas.between, size), plan_distance(site, areas.below, size));
    const sp_vec3 centre = site_centre(site);
    sp_view view = sp_look_at(sp_add(centre, (sp_vec3){0, distance, 0}), centre);
    view.plan = true;
    return view;
}

sp_view sp_auto_camera_chase(const sp_object *object) {
    const sp_vec3 target = sp_vec3_load(object->centre);
    const double radius = object->radius > 0 ? object->radius : 2;
    const double distance = 3.6 * radius + fmin(2 * radius, 12);
    return sp_look_at(sp_add(target, sp_times(toward_eye(35, 18), distance)), target);
}

sp_view sp_auto_camera_ride(const sp_object *object) {
    const double radius = fmax(object->radius, 0.5);
    const sp_vec3 ahead = toward_eye(object->heading + 90, object->pitch - 8);
    const sp_vec3 roof = {object->centre[0], object->top + 0.2 * radius, object->centre[2]};
    sp_view view = sp_look_at(sp_subtract(roof, sp_times(ahead, 0.5 * radius)),
                              sp_add(roof, sp_times(ahead, 4 * radius)));
    view.field_of_view = 60;
    return view;
}

const sp_object *sp_find_object(const sp_frame *frame, const char *name) {
    for (size_t i = 0; i < frame->object_count; i++)
        if (strcmp(frame->objects[i].name, name) == 0)
            return &frame->objects[i];
    return NULL;
}

static bool find_view(sp_trace *trace, const char *name, sp_size size, sp_view *view) {
    sp_viewpoint point;
    for (size_t i = 0; sp_trace_viewpoints(trace, i, &point, 1); i++) {
        if (strcmp(point.name, name) == 0) {
            *view = sp_look_at(sp_vec3_load(point.eye), sp_vec3_load(point.target));
            return true;
        }
    }
    const bool plan = strcmp(name, "plan") == 0;
    const sp_site_summary opening = sp_trace_site_summary(trace);
    *view = plan ? plan_view(&opening, size) : home_view(&opening, size);
    return plan || strcmp(name, "home") == 0;
}

bool sp_auto_camera_check_view(sp_trace *trace, const char *name, char **error) {
    sp_view view;
    if (find_view(trace, name, (sp_size){1, 1}, &view))
        return true;
    sp_string names = {0};
    sp_viewpoint point;
    for (size_t i = 0; sp_trace_viewpoints(trace, i, &point, 1); i++)
        sp_string_append_format(&names, ", %s", point.name);
    sp_fail(error, "there is no view \"%s\"; the views are home, plan%s", name,
            sp_string_text(&names));
    sp_release(&names);
    return false;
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

bool sp_auto_camera_fits_site(const sp_frame *frame, const sp_framing *framing) {
    if (framing->view)
        return strcmp(framing->view, "home") == 0 || strcmp(framing->view, "plan") == 0;
    return !framing->follow && frame->direction.follow == SP_NO_ID && !frame->direction.has_view;
}

sp_view sp_auto_camera_view(sp_trace *trace, const sp_frame *frame, const sp_framing *framing,
                            sp_size size) {
    const sp_object *asked = framing->follow ? sp_find_object(frame, framing->follow) : NULL;
    if (asked && asked->visible)
        return over_ground(sp_auto_camera_chase(asked), frame->terrain);
    sp_view view;
    if (framing->view && find_view(trace, framing->view, size, &view))
        return view;
    const sp_direction *direction = &frame->direction;
    const sp_object *followed = sp_frame_object(frame, direction->follow);
    if (followed && followed->visible)
        return over_ground(sp_auto_camera_chase(followed), frame->terrain);
    if (direction->has_view)
        return sp_look_at(sp_vec3_load(direction->eye), sp_vec3_load(direction->target));
    const sp_site_summary opening = sp_trace_site_summary(trace);
    return home_view(&opening, size);
}
