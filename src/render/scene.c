#include "render/scene.h"

#include <cglm/cglm.h>

// Linear light. In clear weather, sun and sky together show a level surface in its own colour.
typedef struct lighting {
    vec3 sun, sky, ground, zenith, horizon;
} lighting;

static const lighting clear = {.sun = {0.94F, 0.87F, 0.74F},
                               .sky = {0.295F, 0.3475F, 0.445F},
                               .ground = {0.27F, 0.22F, 0.16F},
                               .zenith = {0.13F, 0.30F, 0.68F},
                               .horizon = {0.66F, 0.74F, 0.83F}};

static const lighting cloudy = {.sun = {0.22F, 0.22F, 0.22F},
                                .sky = {0.50F, 0.53F, 0.58F},
                                .ground = {0.13F, 0.12F, 0.11F},
                                .zenith = {0.21F, 0.235F, 0.28F},
                                .horizon = {0.42F, 0.45F, 0.49F}};

sp_vec3 sp_sun_direction(void) {
    return (sp_vec3){-0.34, 0.75, sqrt(1 - 0.34 * 0.34 - 0.75 * 0.75)};
}

// From 0 to 1, and about two thirds of the way at `typical`.
static float saturating(double amount, double typical) {
    return (float)(1 - exp(-MAX(amount, 0) / typical));
}

static void blend(float result[3], const float from[3], const float to[3], float share) {
    for (int i = 0; i < 3; i++)
        result[i] = glm_lerp(from[i], to[i], share);
}

static void set_weather(sp_scene *scene, const sp_frame *frame, double distance) {
    scene->overcast = saturating(frame->rain + 3 * frame->snow, 1);
    scene->wetness = saturating(frame->rain, 3);
    scene->snow_cover = saturating(frame->snow, 1.5);
    // Haze scales with the view, or it would hide a 20 km road and never show on a pit.
    const double thickness = 1 + 6 * saturating(frame->rain + 5 * frame->snow, 15);
    scene->visibility = (float)((1500 + 14 * distance) / thickness);
    blend(scene->sun_light, clear.sun, cloudy.sun, scene->overcast);
    blend(scene->sky_light, clear.sky, cloudy.sky, scene->overcast);
    blend(scene->ground_light, clear.ground, cloudy.ground, scene->overcast);
    blend(scene->ground_light, scene->ground_light, cloudy.horizon, scene->snow_cover);
    blend(scene->zenith, clear.zenith, cloudy.zenith, scene->overcast);
    blend(scene->horizon, clear.horizon, cloudy.horizon, scene->overcast);
}

sp_scene sp_scene_for(const sp_drawing *drawing) {
    const sp_camera *camera = &drawing->camera;
    sp_scene scene = {
        .pixel_base = (float)camera->pixel_base,
        .pixel_growth = (float)camera->pixel_growth,
        .eye_height = (float)camera->eye.y,
        .picture_size = {(float)camera->size.width, (float)camera->size.height},
    };
    sp_camera_matrix(camera, scene.to_clip);
    sp_vec3_store_floats(scene.right, camera->right);
    sp_vec3_store_floats(scene.up, camera->up);
    sp_vec3_store_floats(scene.forward, camera->forward);
    sp_vec3_store_floats(scene.to_sun, sp_sun_direction());
    set_weather(&scene, drawing->frame, MAX(camera->distance, camera->eye.y));
    return scene;
}
