// The dust clouds of demolitions, as off-screen particles. Their puffs would fill the picture
// dozens of times over. Hidden puffs are culled, and the rest go into one layer, at the resolution
// that the quality preset can afford.
#pragma once

#include "render/context.h"
#include "render/draw_order.h"
#include "render/targets.h"

// The instance attributes of a puff.
typedef struct sp_cloud_puff {
    float position[3], radius;
    float color[4];
    float variety, sunlight;
    float visible[4]; // the left, bottom, right and top of what is not hidden, in radii
} sp_cloud_puff;

typedef struct sp_dust_clouds {
    SP_ARRAY(sp_cloud_puff) all;
    // A sample of the puffs, which shades the rest and is then projected on the ground.
    SP_ARRAY(sp_cloud_puff) occluders;
    SP_ARRAY(sp_cloud_puff) shown; // farthest first
    sp_draw_order order;
    sp_tile_mask covered;
    float area;  // of the shown puffs, in multiples of the picture's area
    float depth; // at which the layer is sorted among other blended things
    sp_vertex_array array;
} sp_dust_clouds;

void sp_dust_clouds_init(sp_dust_clouds *clouds);
void sp_dust_clouds_release(sp_dust_clouds *clouds);
void sp_dust_clouds_gather(sp_dust_clouds *clouds, const sp_draw_context *context);

// Blends the clouds into the picture. Needs the lumps texture and sp_targets_copy_depth.
void sp_dust_clouds_draw(sp_dust_clouds *clouds, const sp_draw_context *context,
                         const sp_render_targets *targets);
