// The particles that are in view, as sprites measured from the eye.
#pragma once

#include "render/drawing.h"
#include "render/order.h"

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
    sp_order order; // farthest first
    double nearest; // the least depth of any
    bool has_smoke;
} sp_sprites;

void sp_sprites_gather(sp_sprites *sprites, const sp_drawing *drawing);
void sp_sprites_release(sp_sprites *sprites);
