#include "render/sprites.h"

#include <cglm/cglm.h>

// The camera in floats, as this runs for every particle.
typedef struct lens {
    vec3 right, up, forward;
    float pixel_base, pixel_growth;
    float half_width, half_height; // in pixels
    float near;
    float largest_speck;
    float ground; // its height from the eye
} lens;

static lens lens_of(const sp_drawing *drawing) {
    const sp_camera *camera = &drawing->camera;
    lens result = {.pixel_base = (float)camera->pixel_base,
                   .pixel_growth = (float)camera->pixel_growth,
                   .half_width = (float)camera->size.width / 2,
                   .half_height = (float)camera->size.height / 2,
                   .near = camera->plan ? (float)camera->near : 0.05F,
                   .largest_speck = drawing->tier->largest_speck,
                   .ground = (float)-camera->eye.y};
    sp_vec3_store_floats(result.right, camera->right);
    sp_vec3_store_floats(result.up, camera->up);
    sp_vec3_store_floats(result.forward, camera->forward);
    return result;
}

static float dot(const vec3 a, const vec3 b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// How far its sprite can reach from its centre; sprite.vert draws it no longer than this.
static float reach_of(const sp_particle *particle, sp_look look) {
    const bool stretched = look == SP_LOOK_STREAK || look == SP_LOOK_DROPLET;
    return particle->size +
           (stretched ? sqrtf(dot(particle->velocity, particle->velocity)) / 30 : 0);
}

static void add_sprite(sp_sprites *sprites, const lens *eye, sp_look look,
                       const sp_particle *particle, const vec3 at) {
    const float depth = dot(at, eye->forward);
    const float pixel = eye->pixel_base + eye->pixel_growth * depth;
    const float outside_x = fabsf(dot(at, eye->right)) - eye->half_width * pixel;
    const float outside_y = fabsf(dot(at, eye->up)) - eye->half_height * pixel;
    const float outside = MAX(outside_x, outside_y);
    const float reach = reach_of(particle, look);
    if (!(depth > eye->near && outside < reach + pixel && particle->color[3] > 0))
        return;
    // A point is dropped whole when its centre leaves the picture.
    const bool speck = outside < 0 && reach <= eye->largest_speck * pixel && look != SP_LOOK_SMOKE;
    const unsigned variety = (unsigned)(particle->variety * UINT16_MAX);
    *sp_push(&sprites->order.entries) = (sp_ranked){sp_key_for_depth(depth), sprites->all.count};
    *sp_push(&sprites->all) = (sp_sprite){
        .position = {at[0], at[1], at[2]},
        .size = particle->size,
        .color = {sp_byte(particle->color[0]), sp_byte(particle->color[1]),
                  sp_byte(particle->color[2]), sp_byte(particle->color[3])},
        .look = (uint8_t)look,
        .variety = {(uint8_t)(variety >> 8), (uint8_t)variety},
        .program = (uint8_t)(speck ? SP_PROGRAM_SPECK : SP_PROGRAM_DROPLET + look),
        .velocity = {particle->velocity[0], particle->velocity[1], particle->velocity[2]},
    };
    sprites->nearest = MIN(sprites->nearest, depth - particle->size);
}

static void add_batch(sp_sprites *sprites, const lens *eye, sp_look look, const sp_batch *batch,
                      sp_vec3 from_eye) {
    vec3 origin;
    sp_vec3_store_floats(origin, from_eye);
    for (size_t i = 0; i < batch->count; i++) {
        const sp_particle *particle = &batch->particles[i];
        vec3 at;
        glm_vec3_add(origin, (float *)particle->position, at);
        add_sprite(sprites, eye, look, particle, at);
    }
}

void sp_sprites_gather(sp_sprites *sprites, const sp_drawing *drawing) {
    const lens eye = lens_of(drawing);
    sprites->all.count = sprites->order.entries.count = 0;
    sprites->nearest = INFINITY;
    sprites->has_smoke = false;
    for (size_t i = 0; i < drawing->frame->fluid_count; i++) {
        const sp_fluid *fluid = &drawing->frame->fluids[i];
        if (!fluid->visible || fluid->look == SP_LOOK_MODEL)
            continue;
        sprites->has_smoke |= fluid->look == SP_LOOK_SMOKE && fluid->live > 0;
        for (size_t j = 0; j < fluid->batch_count; j++)
            add_batch(sprites, &eye, fluid->look, &fluid->batches[j],
                      sp_from_eye(drawing, fluid->batches[j].origin));
    }
    sp_order_sort(&sprites->order);
}

void sp_sprites_release(sp_sprites *sprites) {
    sp_release(&sprites->all);
    sp_order_release(&sprites->order);
}
