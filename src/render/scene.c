#include "render/scene.h"

#include "siteplay/water.h"

// From 0 to 1, and about two thirds of the way at `typical`.
static float saturating(double amount, double typical) {
    return (float)(1 - exp(-MAX(amount, 0) / typical));
}

float sp_general_wetness(const sp_frame *frame) {
    return frame->waters ? (float)frame->waters->wetness : saturating(frame->rain, 3);
}

// water.frag has the same tile, cycle and count of cycles.
static void set_ripples(sp_scene *scene, const sp_drawing *drawing) {
    const double tile = 8, cycle = 1.5, cycles = 256;
    const sp_vec3 eye = sp_eye_from_anchor(drawing);
    scene->ripple_place[0] = (float)fmod(eye.x / tile, 1);
    scene->ripple_place[1] = (float)fmod(eye.z / tile, 1);
    scene->ripple_clock = (float)fmod(drawing->elapsed / cycle, cycles);
    // Ripples run before the wind, and stir even in a calm.
    const double *wind = drawing->frame->wind;
    const double share = 0.4 / (4 + hypot(wind[0], wind[2]));
    scene->breeze[0] = (float)(0.04 + share * wind[0]);
    scene->breeze[1] = (float)(0.03 + share * wind[2]);
}

static void set_weather(sp_scene *scene, const sp_frame *frame, double distance) {
    scene->overcast = saturating(frame->rain + 3 * frame->snow, 1);
    scene->wetness = sp_general_wetness(frame);
    scene->raining = saturating(frame->rain, 10);
    scene->snow_cover = saturating(frame->snow, 1.5);
    // Haze scales with the view, or it would hide a 20 km road and never show on a pit.
    const double thickness = 1 + 3.5 * saturating(frame->rain + 5 * frame->snow, 15);
    scene->visibility = (float)((400 + 5 * distance) / thickness);
}

sp_scene sp_scene_for(const sp_drawing *drawing) {
    const sp_camera *camera = &drawing->camera;
    sp_scene scene = {
        .pixel_base = (float)camera->pixel_base,
        .pixel_growth = (float)camera->pixel_growth,
        .eye_height = (float)(camera->eye.y - drawing->level),
        .picture_size = {(float)camera->size.width, (float)camera->size.height},
    };
    sp_camera_matrix(camera, scene.to_clip);
    sp_vec3_store_floats(scene.right, camera->right);
    sp_vec3_store_floats(scene.up, camera->up);
    sp_vec3_store_floats(scene.forward, camera->forward);
    set_weather(&scene, drawing->frame, sp_view_scale(drawing));
    set_ripples(&scene, drawing);
    return scene;
}
