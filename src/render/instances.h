// Every mesh that a frame places, relative to the eye: the frame's instances and MODEL particles.
#pragma once

#include "render/context.h"
#include "render/gpu_cache.h"
#include "render/tile_mask.h"

typedef enum sp_highlight {
    SP_HIGHLIGHT_NONE = 0,
    SP_HIGHLIGHT_STATE = 128, // the paint covers the whole mesh, and shows through shade and haze
    SP_HIGHLIGHT_SELECTED = 255,
} sp_highlight;

// The instance attributes of mesh.vert.
typedef struct sp_instance_data {
    float rows[3][4]; // from the mesh's frame to eye-relative metres
    uint8_t paint[4];
    uint8_t opacity, highlight, two_sided, wetness;
} sp_instance_data;

typedef struct sp_mesh_instance {
    sp_instance_data data;
    const sp_gpu_mesh *mesh;
    float centre[3], radius; // the bounding sphere
    float scale;             // along the longest axis
    float depth;             // of the centre
    float pixel;             // the width of a pixel at the near side, in metres
    bool mirrored;
    bool in_view;
} sp_mesh_instance;

typedef struct sp_mesh_instances {
    SP_ARRAY(sp_mesh_instance) all;
    double nearest; // the least depth of any instance in view
    uint64_t frame_number;
    uint32_t mesh_count;
    unsigned finishes; // a bit for each sp_finish in the picture
} sp_mesh_instances;

void sp_instances_gather(sp_mesh_instances *instances, const sp_draw_context *context,
                         sp_gpu_cache *cache);

// The oriented bounding box.
sp_culling_box sp_instance_box(const sp_mesh_instance *instance);

static inline bool sp_instance_is_faded(const sp_mesh_instance *instance) {
    return instance->data.opacity < UINT8_MAX;
}
