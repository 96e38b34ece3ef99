// The window's camera navigation: automatic until the user orbits, pans, zooms or flies.
#pragma once

#include "ui/runs.h"

typedef struct sp_navigator {
    sp_view view;
    sp_framing framing; // its strings are interned
    bool manual;        // the user has moved the camera, which may still follow an object
    bool riding;        // on the followed object
    bool fitted;        // the view was fitted to the whole site before any move
    bool widened;       // the lens is widened for a tall picture
    double under_eye, under_target; // the heights of the ground there, at the last update
} sp_navigator;

// Returns to the automatic camera. With neither name, the trace chooses the view.
void sp_navigator_automate(sp_navigator *camera, const char *view, const char *follow);

// Brings `view` up to date with a frame.
void sp_navigator_update(sp_navigator *camera, sp_trace *trace, const sp_frame *frame,
                         sp_size size);

// The same, with the frame of whichever run directs the camera.
void sp_navigator_update_for_runs(sp_navigator *camera, const sp_runs *runs, sp_size size);

// Leaves the camera in place, under manual control and following nothing.
void sp_navigator_release(sp_navigator *camera);

// In degrees about the target: anticlockwise seen from above, and up.
void sp_navigator_orbit(sp_navigator *camera, double around, double up);

// Slides the camera so that `grabbed` moves by this many pixels to the right and down.
void sp_navigator_pan(sp_navigator *camera, sp_size size, sp_vec3 grabbed, double x, double y);

// Multiplies the distance to `point`, which stays where it is in the picture.
void sp_navigator_zoom(sp_navigator *camera, sp_vec3 point, double factor);

// `way` is to the right, up and ahead on the level. 1 goes as far as the target is from the eye.
void sp_navigator_fly(sp_navigator *camera, sp_vec3 way);

// Closes in on an object from the present direction.
void sp_navigator_focus(sp_navigator *camera, const sp_object *object);

// Looks square at the line between two points, from the nearer side, with `radius` metres in view.
void sp_navigator_face_gap(sp_navigator *camera, sp_vec3 from, sp_vec3 to, double radius);

// Changes between looking straight down at the target and at an angle.
void sp_navigator_toggle_plan(sp_navigator *camera);
