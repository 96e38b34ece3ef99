#include "ui/navigator.h"

#include "base/text.h"

static const double radians = SP_PI / 180;
static const double nearest = 0.3, farthest = 2e5; // metres from the eye to the target
static const double lowest_eye = 0.3;

static sp_vec3 offset_of(const sp_view *view) {
    return sp_subtract(view->eye, view->target);
}

// The level direction toward the top of the picture.
static sp_vec3 ahead_of(const sp_view *view) {
    const sp_vec3 offset = offset_of(view);
    const sp_vec3 level = {-offset.x, 0, -offset.z};
    return view->plan || sp_length(level) == 0 ? (sp_vec3){0, 0, -1} : sp_normalize(level);
}

static sp_vec3 right_of(const sp_view *view) {
    return sp_cross(ahead_of(view), (sp_vec3){0, 1, 0});
}

void sp_navigator_automate(sp_navigator *camera, const char *view, const char *follow) {
    camera->framing = (sp_framing){sp_lasting_text(view), sp_lasting_text(follow)};
    camera->manual = camera->riding = false;
}

static void track_object(sp_navigator *camera, const sp_frame *frame) {
    const char *name = camera->framing.follow;
    const sp_object *object = name ? sp_find_object(frame, name) : NULL;
    if (!object || !object->visible)
        return;
    const sp_vec3 centre = sp_vec3_load(object->centre);
    if (camera->riding) {
        camera->view = sp_auto_camera_ride(object);
    } else if (!sp_vec3_equal(centre, camera->view.target)) {
        camera->view.eye = sp_add(centre, offset_of(&camera->view));
        camera->view.target = centre;
    }
}

// A lens's angle is vertical, so a phone held upright would lose both sides of a trace's view. A
// tall picture has that angle across instead.
static void widen_lens(sp_navigator *camera, sp_size size) {
    sp_view *view = &camera->view;
    const double tallness = camera->fitted ? 1 : fmax((double)size.height / size.width, 1);
    const double half = sp_look_at(view->eye, view->target).field_of_view * SP_PI / 360;
    if (tallness > 1 || camera->widened)
        view->field_of_view = atan(tan(half) * tallness) * 360 / SP_PI;
    camera->widened = tallness > 1;
}

void sp_navigator_update(sp_navigator *camera, sp_trace *trace, const sp_frame *frame,
                         sp_size size) {
    sp_view *view = &camera->view;
    if (camera->manual || camera->riding) {
        track_object(camera, frame);
    } else {
        *view = sp_auto_camera_view(trace, frame, &camera->framing, size);
        camera->fitted = sp_auto_camera_fits_site(frame, &camera->framing);
    }
    if (!camera->riding)
        widen_lens(camera, size);
    camera->under_eye = sp_terrain_height(frame->terrain, view->eye.x, view->eye.z);
    camera->under_target = sp_terrain_height(frame->terrain, view->target.x, view->target.z);
    if (camera->manual && frame->terrain && !view->plan) // the eye may be inside a hill
        view->eye.y = fmax(view->eye.y, camera->under_eye + lowest_eye);
}

void sp_navigator_update_for_runs(sp_navigator *camera, const sp_runs *runs, sp_size size) {
    const sp_shown_trace *director = sp_runs_director(runs, &camera->framing);
    sp_navigator_update(camera, director->trace, director->frame, size);
}

static void take_over(sp_navigator *camera) {
    camera->manual = true;
    camera->riding = false;
    camera->framing.view = NULL;
}

void sp_navigator_release(sp_navigator *camera) {
    take_over(camera);
    camera->framing.follow = NULL;
}

void sp_navigator_orbit(sp_navigator *camera, double around, double up) {
    sp_view *view = &camera->view;
    const sp_vec3 offset = offset_of(view);
    const double distance = fmax(sp_length(offset), nearest);
    const double before = atan2(offset.y, hypot(offset.x, offset.z));
    const double ground =
        asin(CLAMP((camera->under_eye + lowest_eye - view->target.y) / distance, -0.99, 0.01));
    const double elevation = CLAMP(before + up * radians, fmin(before, ground), 89 * radians);
    const double bearing = atan2(offset.x, offset.z) + around * radians;
    const sp_vec3 back = {cos(elevation) * sin(bearing), sin(elevation),
                          cos(elevation) * cos(bearing)};
    view->eye = sp_add(view->target, sp_times(back, distance));
    view->plan = false;
    take_over(camera);
}

// The eye stops at the ground, and a target that has sunk comes back along the line of sight.
static void move(sp_navigator *camera, sp_vec3 step) {
    sp_view *view = &camera->view;
    step.y = fmax(step.y, fmin(camera->under_eye + lowest_eye - view->eye.y, 0));
    view->eye = sp_add(view->eye, step);
    view->target = sp_add(view->target, step);
    const double above = view->eye.y - camera->under_target;
    if (step.y < 0 && view->target.y < camera->under_target && above > 0)
        view->target = sp_vec3_mix(view->eye, view->target, above / (view->eye.y - view->target.y));
    sp_navigator_release(camera);
}

void sp_navigator_pan(sp_navigator *camera, sp_size size, sp_vec3 grabbed, double x, double y) {
    const sp_view *view = &camera->view;
    const double pixels = sp_view_pixels_per_metre(view, size, grabbed);
    const sp_vec3 right = right_of(view);
    const sp_vec3 up = sp_cross(sp_normalize(offset_of(view)), right);
    if (pixels > 0)
        move(camera, sp_add(sp_times(right, -x / pixels), sp_times(up, y / pixels)));
}

void sp_navigator_zoom(sp_navigator *camera, sp_vec3 point, double factor) {
    sp_view *view = &camera->view;
    const double distance = fmax(sp_length(offset_of(view)), nearest);
    const double allowed = CLAMP(factor, nearest / distance, fmax(farthest / distance, 1));
    const sp_vec3 pivot = camera->framing.follow ? view->target : point;
    view->eye = sp_vec3_mix(pivot, view->eye, allowed);
    view->target = sp_vec3_mix(pivot, view->target, allowed);
    take_over(camera);
}

void sp_navigator_fly(sp_navigator *camera, sp_vec3 way) {
    const sp_view *view = &camera->view;
    const sp_vec3 level = sp_add(sp_times(right_of(view), way.x), sp_times(ahead_of(view), way.z));
    const double distance = fmax(sp_length(offset_of(view)), 4);
    if (view->plan && way.y != 0)
        sp_navigator_zoom(camera, view->target, exp(way.y));
    move(camera, sp_times((sp_vec3){level.x, view->plan ? 0 : way.y, level.z}, distance));
}

void sp_navigator_focus(sp_navigator *camera, const sp_object *object) {
    sp_view close = sp_auto_camera_chase(object);
    const sp_vec3 back = sp_normalize(offset_of(&camera->view));
    if (back.y > 0.1) {
        close.eye = sp_add(close.target, sp_times(back, 1.3 * sp_length(offset_of(&close))));
        close.plan = camera->view.plan;
    }
    camera->view = close;
    sp_navigator_release(camera);
}

void sp_navigator_face_gap(sp_navigator *camera, sp_vec3 from, sp_vec3 to, double radius) {
    const sp_vec3 back = offset_of(&camera->view);
    sp_vec3 side = {to.z - from.z, 0, from.x - to.x};
    if (sp_length(side) < 0.01)
        side = hypot(back.x, back.z) > 0.01 ? (sp_vec3){back.x, 0, back.z} : (sp_vec3){0, 0, 1};
    side = sp_times(sp_normalize(side), sp_dot(side, back) < 0 ? -1 : 1);
    const sp_vec3 middle = sp_vec3_mix(from, to, 0.5);
    const sp_vec3 away = sp_times((sp_vec3){side.x, 0.6, side.z}, 2.5 * radius);
    camera->view = sp_look_at(sp_add(middle, away), middle);
    sp_navigator_release(camera);
}

void sp_navigator_toggle_plan(sp_navigator *camera) {
    sp_view *view = &camera->view;
    const bool plan = !view->plan;
    if (!camera->manual && !camera->framing.follow) {
        sp_navigator_automate(camera, plan ? "plan" : "home", NULL);
        return;
    }
    const sp_vec3 back = plan ? (sp_vec3){0, 1, 0} : (sp_vec3){0, 0.5, sqrt(0.75)};
    view->eye = sp_add(view->target, sp_times(back, sp_length(offset_of(view))));
    view->plan = plan;
    take_over(camera);
}
