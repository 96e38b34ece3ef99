// The meshes and images that are on the GPU. Each goes there when it is first drawn.
//
// A mesh with a digest is known by that and not by its address, and is dropped once it has gone
// unused and its room is wanted. It may change with every frame, so it goes up just as it is: with
// no simpler levels, and no bars.
#pragma once

#include "render/detail.h"
#include "render/gpu.h"

#include <glib.h>

typedef struct sp_gpu_mesh {
    GLuint vertex_array, buffers[3]; // vertices, bars and indices
    GLuint texture;                  // 0 for none
    sp_detail detail;
    bool translucent;
    sp_finish finish;
    // Its rank among the meshes of one picture, so that no order depends on an address.
    uint64_t ranked_in;
    uint32_t rank;
    uint64_t digest;
    size_t bytes;
    GList by_use; // its link in sp_uploads.by_use
} sp_gpu_mesh;

typedef struct sp_uploads {
    GHashTable *meshes, *images; // by address
    GHashTable *made;            // by digest
    GQueue by_use;               // those of `made`, least lately used first
    size_t made_bytes;
    const sp_tier *tier;
} sp_uploads;

void sp_uploads_init(sp_uploads *uploads, const sp_tier *tier);
void sp_uploads_release(sp_uploads *uploads);
void sp_uploads_forget(sp_uploads *uploads);

// The mesh must have a triangle.
sp_gpu_mesh *sp_uploads_mesh(sp_uploads *uploads, const sp_mesh *mesh);

// Drops meshes with digests that `picture` does not use, until they all fit in about `bytes`.
void sp_uploads_trim(sp_uploads *uploads, uint64_t picture, size_t bytes);

// An sRGB texture with the top row at t = 0, shrunk if it is larger than GL allows.
GLuint sp_uploads_image(sp_uploads *uploads, const sp_image *image);
