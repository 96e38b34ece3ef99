// The dust of demolitions: puffs so large and so many that they would fill the picture dozens of
// times over. Those that others hide are dropped, and the rest go into one layer, at whatever
// resolution the tier can afford.
#pragma once

#include "render/drawing.h"
#include "render/film.h"
#include "render/order.h"

// What the GPU is told of a puff.
typedef struct sp_billow {
    float position[3], radius;
    float color[4];
    float variety, sunlight;
} sp_billow;

typedef struct sp_billows {
    SP_ARRAY(sp_billow) all;
    // A sample that stands for all in shading the others, and is then laid on the ground.
    SP_ARRAY(sp_billow) shading;
    SP_ARRAY(sp_billow) shown; // farthest first
    sp_order order;
    sp_tiles covered;
    float area;  // of those shown, in pictures
    float depth; // at which the layer goes among other things that are blended
    GLuint vertex_array, buffer;
} sp_billows;

void sp_billows_init(sp_billows *billows);
void sp_billows_release(sp_billows *billows);
void sp_billows_gather(sp_billows *billows, const sp_drawing *drawing);

// Blends them into the film. It needs the lumps, and a copy of the picture's depths.
void sp_billows_draw(sp_billows *billows, const sp_drawing *drawing, const sp_film *film);
