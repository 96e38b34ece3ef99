#include "render/uniforms.h"

#include "siteplay/water.h"

// Maps an amount to the range 0 to 1, with `typical` at about two thirds.
static float saturating(double amount, double typical) {
    return (float)(1 - exp(-MAX(amount, 0) / typical));
}

float sp_general_wetness(const sp_frame *frame) {
    return frame->waters ? (float)frame->waters->wetness : saturating(frame->rain, 3);
}

// water.frag has the same tile, cycle and count of cycles.
static void set_ripples(sp_frame_uniforms *uniforms, const sp_draw_context *context) {
    const double tile = 8, cycle = 1.5, cycles = 256;
    const sp_vec3 eye = sp_eye_from_anchor(context);
    uniforms->ripple_origin[0] = (float)fmod(eye.x / tile, 1);
    uniforms->ripple_origin[1] = (float)fmod(eye.z / tile, 1);
    uniforms->ripple_clock = (float)fmod(context->elapsed / cycle, cycles);
    // Ripples drift with the wind, and move a little even in a calm.
    const double *wind = context->frame->wind;
    const double share = 0.4 / (4 + hypot(wind[0], wind[2]));
    uniforms->breeze[0] = (float)(0.04 + share * wind[0]);
    uniforms->breeze[1] = (float)(0.03 + share * wind[2]);
}

static void set_weather(sp_frame_uniforms *uniforms, const sp_frame *frame, double distance) {
    uniforms->overcast = saturating(frame->rain + 3 * frame->snow, 1);
    uniforms->wetness = sp_general_wetness(frame);
    uniforms->raining = saturating(frame->rain, 10);
    uniforms->snow_cover = saturating(frame->snow, 1.5);
    // Haze scales with the view, or it would hide a 20 km road and never show on a pit.
    const double thickness = 1 + 3.5 * saturating(frame->rain + 5 * frame->snow, 15);
    uniforms->visibility = (float)((400 + 5 * distance) / thickness);
}

static const double period = 100000; // metres

// How many times a layer of the soil texture repeats in `period`.
typedef struct soil_layer {
    double along_x, along_z;
} soil_layer;

// About 3 m, 54 m, 760 m, 12 km and 100 km across.
static const soil_layer gravel = {29989, 5003}, yard = {1789, -421}, field = {97, 89},
                        region = {7, -4}, country = {1, 0};

// A pixel can afford only two or three layers. As the view widens past `crossover` metres, a fine
// layer fades out and a coarse layer fades in.
typedef struct soil_slot {
    const soil_layer *fine, *coarse;
    double crossover;
} soil_slot;

static const soil_slot low_slots[SP_SOIL_SLOTS] = {
    {&gravel, &field, 40}, {&yard, &region, 900}, {&field, &field, 1}};
static const soil_slot full_slots[SP_SOIL_SLOTS] = {
    {&gravel, &region, 140}, {&yard, &country, 1500}, {&field, &field, 2000}};

static void place_layer(vec4 transform, const soil_layer *chosen, sp_vec3 eye) {
    const double x = eye.x / period;
    const double z = eye.z / period;
    transform[0] = (float)(chosen->along_x / period);
    transform[1] = (float)(chosen->along_z / period);
    transform[2] = (float)fmod(chosen->along_x * x + chosen->along_z * z, 1);
    transform[3] = (float)fmod(chosen->along_x * z - chosen->along_z * x, 1);
}

// Chooses the soil layers that suit this view, and places them.
static void set_soil(sp_frame_uniforms *uniforms, const sp_draw_context *context) {
    const soil_slot *slots = context->preset->quality == SP_QUALITY_LOW ? low_slots : full_slots;
    const double width = sp_view_scale(context);
    for (int i = 0; i < SP_SOIL_SLOTS; i++) {
        const double octaves = log2(width / slots[i].crossover);
        place_layer(uniforms->soil_layers[i], octaves < 0 ? slots[i].fine : slots[i].coarse,
                    sp_eye_from_anchor(context));
        uniforms->soil_weights[i] = (float)CLAMP(octaves, -1, 1);
    }
    // The third slot has no coarser layer, and fades slowly so that it is never seen to repeat.
    uniforms->soil_weights[2] = (float)(1 / (1 + pow(width / slots[2].crossover, 2)));
}

sp_frame_uniforms sp_uniforms_for(const sp_draw_context *context) {
    const sp_camera *camera = &context->camera;
    sp_frame_uniforms uniforms = {
        .pixel_base = (float)camera->pixel_base,
        .pixel_growth = (float)camera->pixel_growth,
        .eye_height = (float)(camera->eye.y - context->level),
        .viewport_size = {(float)camera->size.width, (float)camera->size.height},
    };
    sp_camera_matrix(camera, uniforms.to_clip);
    sp_vec3_store_floats(uniforms.right, camera->right);
    sp_vec3_store_floats(uniforms.up, camera->up);
    sp_vec3_store_floats(uniforms.forward, camera->forward);
    set_weather(&uniforms, context->frame, sp_view_scale(context));
    set_ripples(&uniforms, context);
    set_soil(&uniforms, context);
    return uniforms;
}
