// Where a picture is taken from.
#pragma once

#include "base/vector.h"

typedef struct sp_view {
    sp_vec3 eye, target;
    double field_of_view; // vertical, in degrees
    // Parallel projection, straight down with -Z at the top. It shows as much as the perspective
    // view would at the target's distance.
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

// Where a point falls in the picture. False if it is behind the eye.
bool sp_view_project(const sp_view *view, sp_size size, sp_vec3 point, double *x, double *y);

// How many pixels a metre covers at a point.
double sp_view_pixels_per_metre(const sp_view *view, sp_size size, sp_vec3 point);
