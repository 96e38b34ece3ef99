#include "render/view.h"

#include "base/macros.h"

static const double closest_near = 0.01;

static void look_down(sp_camera *camera, const sp_view *view, double growth) {
    camera->eye = sp_add(view->target, (sp_vec3){0, camera->distance, 0});
    camera->right = (sp_vec3){1, 0, 0};
    camera->up = (sp_vec3){0, 0, -1};
    camera->forward = (sp_vec3){0, -1, 0};
    camera->pixel_base = growth * camera->distance;
    // Zooming in on a plan must not cut the top off a crane, or lose the ground.
    camera->near = -1000 - camera->distance;
    camera->far = 1000 + 2 * camera->distance + fabs(view->target.y);
}

static void look_ahead(sp_camera *camera, const sp_view *view, double growth) {
    const sp_vec3 ahead = sp_normalize(sp_subtract(view->target, view->eye));
    camera->eye = view->eye;
    camera->forward = sp_length(ahead) > 0 ? ahead : (sp_vec3){0, 0, -1};
    const sp_vec3 side = sp_normalize(sp_cross(camera->forward, (sp_vec3){0, 1, 0}));
    camera->right = sp_length(side) > 0 ? side : (sp_vec3){1, 0, 0};
    camera->up = sp_cross(camera->right, camera->forward);
    camera->pixel_growth = growth;
    camera->near = MAX(closest_near, camera->distance / 50);
    camera->far = INFINITY;
}

sp_camera sp_camera_from(const sp_view *view, sp_size size) {
    sp_camera camera = {.size = size, .plan = view->plan};
    camera.distance = MAX(sp_distance(view->eye, view->target), closest_near);
    const double growth = 2 * tan(view->field_of_view * SP_PI / 360) / size.height;
    (view->plan ? look_down : look_ahead)(&camera, view, growth);
    return camera;
}

void sp_camera_fit_near(sp_camera *camera, double depth) {
    // With a nearer plane, the depth buffer could not tell surfaces apart at the target.
    const double limit = MAX(closest_near, camera->distance / 2000);
    camera->near = MIN(camera->near, MAX(depth, limit));
}

static void set_row(mat4 matrix, int row, sp_vec3 axis, double scale, double constant) {
    matrix[0][row] = (float)(axis.x * scale);
    matrix[1][row] = (float)(axis.y * scale);
    matrix[2][row] = (float)(axis.z * scale);
    matrix[3][row] = (float)constant;
}

void sp_camera_matrix(const sp_camera *camera, mat4 matrix) {
    const double pixel = sp_camera_pixel(camera, 1);
    set_row(matrix, 0, camera->right, 2 / (pixel * camera->size.width), 0);
    set_row(matrix, 1, camera->up, 2 / (pixel * camera->size.height), 0);
    if (camera->plan) {
        const double range = camera->far - camera->near;
        set_row(matrix, 2, camera->forward, 2 / range, -(camera->far + camera->near) / range);
        set_row(matrix, 3, camera->forward, 0, 1);
    } else {
        set_row(matrix, 2, camera->forward, 1, -2 * camera->near);
        set_row(matrix, 3, camera->forward, 1, 0);
    }
}

static bool within_sides(const sp_camera *camera, double offset, double depth, double radius,
                         int pixels) {
    const double slope = camera->pixel_growth * pixels / 2;
    const double outside = fabs(offset) - sp_camera_pixel(camera, depth) * pixels / 2;
    return outside <= 0 || outside * outside <= radius * radius * (1 + slope * slope);
}

bool sp_camera_sees(const sp_camera *camera, sp_vec3 centre, double radius) {
    const double depth = sp_dot(centre, camera->forward);
    return (camera->plan || depth > -radius) &&
           within_sides(camera, sp_dot(centre, camera->right), depth, radius, camera->size.width) &&
           within_sides(camera, sp_dot(centre, camera->up), depth, radius, camera->size.height);
}

sp_ray sp_view_ray(const sp_view *view, sp_size size, double x, double y) {
    const sp_camera camera = sp_camera_from(view, size);
    const double pixel = sp_camera_pixel(&camera, 1);
    const sp_vec3 aside = sp_add(sp_times(camera.right, (x - size.width / 2.0) * pixel),
                                 sp_times(camera.up, (size.height / 2.0 - y) * pixel));
    if (!camera.plan)
        return (sp_ray){camera.eye, sp_normalize(sp_add(camera.forward, aside))};
    const sp_vec3 top = sp_add(camera.eye, sp_times(camera.forward, camera.near));
    return (sp_ray){sp_add(top, aside), camera.forward};
}

bool sp_view_project(const sp_view *view, sp_size size, sp_vec3 point, double *x, double *y) {
    const sp_camera camera = sp_camera_from(view, size);
    const sp_vec3 offset = sp_subtract(point, camera.eye);
    const double pixel = sp_camera_pixel(&camera, sp_dot(offset, camera.forward));
    if (pixel <= 0)
        return false;
    *x = size.width / 2.0 + sp_dot(offset, camera.right) / pixel;
    *y = size.height / 2.0 - sp_dot(offset, camera.up) / pixel;
    return true;
}

double sp_view_pixels_per_metre(const sp_view *view, sp_size size, sp_vec3 point) {
    const sp_camera camera = sp_camera_from(view, size);
    const double depth = sp_dot(sp_subtract(point, camera.eye), camera.forward);
    return 1 / sp_camera_pixel(&camera, fmax(depth, 1e-3));
}
