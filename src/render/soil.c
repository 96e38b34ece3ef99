#include "render/soil.h"

static const double period = 100000; // metres

// How many repeats it makes in that period.
typedef struct layer {
    double along_x, along_z;
} layer;

// About 3 m, 54 m, 760 m, 12 km and 100 km across.
static const layer gravel = {29989, 5003}, yard = {1789, -421}, field = {97, 89}, region = {7, -4},
                   country = {1, 0};

// A pixel has time for only two or three layers. As the view widens past `handover` metres, a fine
// layer fades out and a coarse one fades in to take its place.
typedef struct slot {
    const layer *fine, *coarse;
    double handover;
} slot;

static const slot low_slots[SP_SOIL_SLOTS] = {
    {&gravel, &field, 40}, {&yard, &region, 900}, {&field, &field, 1}};
static const slot full_slots[SP_SOIL_SLOTS] = {
    {&gravel, &region, 140}, {&yard, &country, 1500}, {&field, &field, 2000}};

static void place_layer(vec4 placing, const layer *chosen, sp_vec3 eye) {
    const double x = eye.x / period;
    const double z = eye.z / period;
    placing[0] = (float)(chosen->along_x / period);
    placing[1] = (float)(chosen->along_z / period);
    placing[2] = (float)fmod(chosen->along_x * x + chosen->along_z * z, 1);
    placing[3] = (float)fmod(chosen->along_x * z - chosen->along_z * x, 1);
}

void sp_soil_place(sp_scene *scene, const sp_drawing *drawing) {
    const slot *slots = drawing->tier->quality == SP_QUALITY_LOW ? low_slots : full_slots;
    const double width = sp_view_scale(drawing);
    for (int i = 0; i < SP_SOIL_SLOTS; i++) {
        const double octaves = log2(width / slots[i].handover);
        place_layer(scene->soil_layers[i], octaves < 0 ? slots[i].fine : slots[i].coarse,
                    sp_eye_from_anchor(drawing));
        scene->soil_weights[i] = (float)CLAMP(octaves, -1, 1);
    }
    // The third has nothing to hand over to, and fades slowly so that it is never seen to repeat.
    scene->soil_weights[2] = (float)(1 / (1 + pow(width / slots[2].handover, 2)));
}
