// The window's camera: the director's until the user takes it.
#pragma once

#include "ui/auto_camera.h"

typedef struct sp_navigator {
    sp_view view;
    sp_framing framing;             // its strings are interned
    bool manual;                    // the user has moved it; it may still be following an object
    bool riding;                    // on the object that it follows
    double under_eye, under_target; // the heights of the ground there, at the last update
} sp_navigator;

// Gives the camera back to the director. With neither name, the trace directs it.
void sp_navigator_automate(sp_navigator *camera, const char *view, const char *follow);

// Brings `view` up to date with a frame.
void sp_navigator_update(sp_navigator *camera, sp_trace *trace, const sp_frame *frame,
                         sp_size size);

// Leaves it where it is, following nothing.
void sp_navigator_release(sp_navigator *camera);

// In degrees about the target: anticlockwise seen from above, and up.
void sp_navigator_orbit(sp_navigator *camera, double around, double up);

// Slides it so that `grabbed` moves by this many pixels to the right and down.
void sp_navigator_pan(sp_navigator *camera, sp_size size, sp_vec3 grabbed, double x, double y);

// Multiplies the distance to `point`, which stays where it is in the picture.
void sp_navigator_zoom(sp_navigator *camera, sp_vec3 point, double factor);

// `way` is to the right, up and ahead on the level. 1 goes as far as the target is from the eye.
void sp_navigator_fly(sp_navigator *camera, sp_vec3 way);

// Closes in on an object from the present direction.
void sp_navigator_focus(sp_navigator *camera, const sp_object *object);

// Changes between looking straight down at the target and at an angle.
void sp_navigator_toggle_plan(sp_navigator *camera);
