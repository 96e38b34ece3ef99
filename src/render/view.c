#include "render/view.h"

#include "render/camera.h"

sp_ray sp_view_ray(const sp_view *view, sp_size size, double x, double y) {
    const sp_camera camera = sp_camera_from(view, size);
    const double pixel = sp_camera_pixel(&camera, 1);
    const sp_vec3 aside = sp_add(sp_times(camera.right, (x - size.width / 2.0) * pixel),
                                 sp_times(camera.up, (size.height / 2.0 - y) * pixel));
    if (!camera.plan)
        return (sp_ray){camera.eye, sp_unit(sp_add(camera.forward, aside))};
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
