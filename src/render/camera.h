// A view made ready for drawing. Everything sent to GL is measured from `eye`, on the world's axes.
#pragma once

#include "render/view.h"

#include <cglm/types.h>

typedef struct sp_camera {
    sp_vec3 eye;
    sp_vec3 right, up, forward;
    sp_size size;
    bool plan;
    double distance; // to the target
    // A pixel at `depth` along `forward` is pixel_base + pixel_growth·depth metres wide.
    double pixel_base, pixel_growth;
    double near, far; // depths; a plan's `near` is negative, and a perspective's `far` is infinite
} sp_camera;

sp_camera sp_camera_from(const sp_view *view, sp_size size);

// Pulls the near plane in, if need be, to show something at this depth.
void sp_camera_admit(sp_camera *camera, double depth);

// From metres about the eye to clip space.
void sp_camera_matrix(const sp_camera *camera, mat4 matrix);

// Whether any of a sphere, placed from the eye, may be in the picture.
bool sp_camera_sees(const sp_camera *camera, sp_vec3 centre, double radius);

static inline double sp_camera_pixel(const sp_camera *camera, double depth) {
    return camera->pixel_base + camera->pixel_growth * depth;
}
