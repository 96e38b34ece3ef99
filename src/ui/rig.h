// The window's camera: the director's until the user takes it.
#pragma once

#include "ui/director.h"

typedef struct sp_rig {
    sp_view view;
    sp_framing framing;             // its strings are interned
    bool taken;                     // the user has moved it; it may still be following an object
    bool riding;                    // on the object that it follows
    double under_eye, under_target; // the heights of the ground there, at the last update
} sp_rig;

// Gives the camera back to the director. With neither name, the trace directs it.
void sp_rig_direct(sp_rig *rig, const char *view, const char *follow);

// Brings `view` up to date with a frame.
void sp_rig_update(sp_rig *rig, sp_trace *trace, const sp_frame *frame, sp_size size);

// Leaves it where it is, following nothing.
void sp_rig_release(sp_rig *rig);

// In degrees about the target: anticlockwise seen from above, and up.
void sp_rig_orbit(sp_rig *rig, double around, double up);

// Slides it so that `grabbed` moves by this many pixels to the right and down.
void sp_rig_pan(sp_rig *rig, sp_size size, sp_vec3 grabbed, double x, double y);

// Multiplies the distance to `point`, which stays where it is in the picture.
void sp_rig_zoom(sp_rig *rig, sp_vec3 point, double factor);

// `way` is to the right, up and ahead on the level. 1 goes as far as the target is from the eye.
void sp_rig_fly(sp_rig *rig, sp_vec3 way);

// Closes in on an object from the present direction.
void sp_rig_focus(sp_rig *rig, const sp_object *object);

// Changes between looking straight down at the target and at an angle.
void sp_rig_toggle_plan(sp_rig *rig);
