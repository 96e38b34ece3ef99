// Draws hand-built frames through a headless context, and reads their pixels.
#pragma once

#include "app/headless.h"
#include "assets/library.h"
#include "support/check.h"
#include "ui/compositor.h"

enum { STUDIO_WIDTH = 240, STUDIO_HEIGHT = 160, STUDIO_CAPACITY = 16 };

typedef struct studio {
    sp_headless *headless;
    sp_compositor *compositor;
    sp_renderer *renderer; // the stage's
    sp_library *library;
    sp_frame frame;
    sp_render_params params;
    sp_instance instances[STUDIO_CAPACITY];
    sp_fluid fluids[STUDIO_CAPACITY];
    sp_batch batches[STUDIO_CAPACITY];
} studio;

typedef struct photo {
    uint8_t pixels[STUDIO_HEIGHT][STUDIO_WIDTH][4]; // bottom row first
} photo;

// Runs the tests at each quality, with a studio as their state, and counts those that fail.
int studio_run(struct CMUnitTest *tests, size_t count);
int studio_run_at(sp_quality quality, struct CMUnitTest *tests, size_t count);

// Empties the frame, and looks from `eye` with a field of view of 45 degrees.
void studio_reset(studio *set, sp_vec3 eye, sp_vec3 target);

const sp_model *studio_model(studio *set, const char *name);

// A shape such as "box", standing on `base`, painted in an sRGB colour.
sp_instance *studio_add(studio *set, const char *shape, sp_vec3 base, sp_vec3 extent,
                        sp_vec3 color);

// The particles are not copied.
sp_fluid *studio_pour(studio *set, sp_look look, const sp_particle *particles, size_t count);

// Fails the test on a GL error.
photo studio_shoot(studio *set);

// The bytes where a point of the world falls.
const uint8_t *photo_at(const photo *picture, const studio *set, sp_vec3 point);

// How many pixels differ by more than `within` in some channel.
int photo_differences(const photo *a, const photo *b, int within);

bool is_red(const uint8_t *pixel);
int count_red(const photo *picture);

// The sRGB curve, from a byte to linear light.
double linear_light(uint8_t byte);
