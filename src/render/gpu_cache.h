// The meshes and images that are on the GPU. Each is uploaded when it is first drawn.
//
// A static mesh is known by its address. A transient mesh, which an effect makes, is known by its
// digest, and the least recently used is evicted first. A transient mesh may change with every
// frame, so it is uploaded as it is, with no levels of detail and no wires.
#pragma once

#include "base/arena.h"
#include "render/gpu.h"
#include "render/lod.h"
#include "render/mesh_info.h"

typedef struct sp_gpu_mesh {
    sp_vertex_array array; // `extra` holds the wire vertices
    GLuint texture;        // 0 for none
    sp_mesh_info info;
    sp_lod lod;            // without its wires
    const sp_mesh *source; // valid during the frame that asked for the mesh
    bool translucent, has_wires;
    sp_finish finish;
    // The last frame that drew the mesh, and the mesh's number there, so that no drawing order
    // depends on an address.
    uint64_t last_frame;
    uint32_t number;
    // For a transient mesh only.
    uint64_t digest;
    size_t bytes;
    struct sp_gpu_mesh *older, *newer;
} sp_gpu_mesh;

// With only `preset` set, the cache is empty.
typedef struct sp_gpu_cache {
    const sp_quality_preset *preset;
    struct {
        uint64_t key; // the address of a static mesh, or the digest of a transient mesh
        sp_gpu_mesh *value;
    } * meshes, *transient;
    struct {
        const sp_image *key;
        GLuint value;
    } * images;
    sp_gpu_mesh *oldest, *newest; // the transient meshes, in order of last use
    size_t transient_bytes;
    sp_arena records;    // holds every sp_gpu_mesh
    sp_gpu_mesh *unused; // the records of evicted meshes, linked by `older`
} sp_gpu_cache;

// Frees everything, and leaves the cache empty.
void sp_gpu_cache_clear(sp_gpu_cache *cache);

// The mesh must have a triangle.
sp_gpu_mesh *sp_gpu_cache_mesh(sp_gpu_cache *cache, const sp_mesh *mesh);

// Evicts transient meshes that `frame_number` does not use, until the rest fit in `bytes`.
void sp_gpu_cache_trim(sp_gpu_cache *cache, uint64_t frame_number, size_t bytes);

// An sRGB texture with the top row at t = 0, shrunk if the image is larger than GL allows.
GLuint sp_gpu_cache_image(sp_gpu_cache *cache, const sp_image *image);
