// The particles that show in a picture, as sprites relative to the eye.
#pragma once

#include "render/context.h"
#include "render/coverage.h"
#include "render/draw_order.h"

// The vertex attributes of a particle.
typedef struct sp_sprite {
    float position[3];
    float size;
    uint8_t color[4];
    uint8_t look, variety[2];
    uint8_t program; // an sp_program
    float velocity[3];
} sp_sprite;

typedef SP_ARRAY(sp_particle) sp_weather_particles;

typedef struct sp_sprites {
    SP_ARRAY(sp_sprite) all;
    SP_ARRAY(sp_screen_disc) discs; // a disc for each sprite; a radius of 0 skips occlusion culling
    sp_draw_order order;            // the sprites that are not hidden, farthest first
    sp_weather_particles weather;
    sp_coverage coverage;
    double nearest;      // the least depth of any sprite but rain and snow
    uint32_t puff_count; // of smoke and dust
    float puff_area;     // in pixels
} sp_sprites;

void sp_sprites_gather(sp_sprites *sprites, const sp_draw_context *context);
void sp_sprites_release(sp_sprites *sprites);

// One of `count` puffs that together hide as much as a simulated grain of dust does, after Chen,
// Wegman and Wang. The puff's velocity is the length of its motion blur in metres, which is longer
// for a finer grain.
sp_particle sp_dust_puff(const sp_particle *grain, int index, int count);

// Repeats the one simulated cube of rain or snow round the eye, to fill any view. Replaces `copies`
// with the eye-relative particles that are in view, above the ground, and within one cube's side of
// the eye. Heavy weather is thinned to the preset's budget.
void sp_weather_repeat(sp_weather_particles *copies, const sp_draw_context *context,
                       const sp_fluid *fluid);
