// Where a picture is taken from, and the camera that projects it.
#pragma once

#include "base/vector.h"

#include <cglm/types.h>

typedef struct sp_view {
    sp_vec3 eye, target;
    double field_of_view; // vertical, in degrees
    // An orthographic view, straight down with -Z at the top. A plan shows as much as the
    // perspective view would at the target's distance.
    bool plan;
} sp_view;

typedef struct sp_size {
    int width, height;
} sp_size;

typedef struct sp_ray {
    sp_vec3 origin, direction; // the direction has length 1
} sp_ray;

// The ray through a place in the picture, in pixels from its top left corner.
sp_ray sp_view_ray(const sp_view *view, sp_size size, double x, double y);

// Where a point falls in the picture. False if the point is behind the eye.
bool sp_view_project(const sp_view *view, sp_size size, sp_vec3 point, double *x, double *y);

// How many pixels a metre covers at a point.
double sp_view_pixels_per_metre(const sp_view *view, sp_size size, sp_vec3 point);

// A view made ready for drawing. Everything sent to GL is relative to `eye`, on the world's axes.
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
void sp_camera_fit_near(sp_camera *camera, double depth);

// The matrix from eye-relative metres to clip space.
void sp_camera_matrix(const sp_camera *camera, mat4 matrix);

// Frustum culling: whether any of a sphere, relative to the eye, may be in the picture.
bool sp_camera_sees(const sp_camera *camera, sp_vec3 centre, double radius);

static inline double sp_camera_pixel(const sp_camera *camera, double depth) {
    return camera->pixel_base + camera->pixel_growth * depth;
}
