// The particles that show in a picture, as sprites measured from the eye.
#pragma once

#include "render/cover.h"
#include "render/drawing.h"
#include "render/order.h"
#include "render/weather.h"

// What the GPU is told of a particle.
typedef struct sp_sprite {
    float position[3];
    float size;
    uint8_t color[4];
    uint8_t look, variety[2];
    uint8_t program; // the sp_program that draws it
    float velocity[3];
} sp_sprite;

typedef struct sp_sprites {
    SP_ARRAY(sp_sprite) all;
    SP_ARRAY(sp_disc) discs; // where each is; the radius is 0 if it is not to be tested
    sp_order order;          // those that are not hidden, farthest first
    sp_particles weather;
    sp_cover cover;
    double nearest;      // the least depth of any but weather
    uint32_t puff_count; // of smoke and dust
    float puff_area;     // in pixels
} sp_sprites;

void sp_sprites_gather(sp_sprites *sprites, const sp_drawing *drawing);
void sp_sprites_release(sp_sprites *sprites);
