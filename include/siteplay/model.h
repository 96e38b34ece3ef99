// Models as plain meshes. Right-handed, metres, +Y up, facing +X.
#ifndef SITEPLAY_MODEL_H
#define SITEPLAY_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sp_image {
    int width, height;
    const uint8_t *pixels; // sRGB and alpha, 4 bytes each, top row first
} sp_image;

// How a vertex's triangles read their texture. With no flag the texture repeats, and is smooth.
typedef enum sp_sampling {
    SP_CLAMP_U = 1,
    SP_CLAMP_V = 2,
    SP_MIRROR_U = 4,
    SP_MIRROR_V = 8,
    SP_NEAREST_TEXEL = 16,
    SP_CUT_OUT = 32, // there is no surface where alpha is under one half, and the rest is opaque
    SP_IGNORE_ALPHA = 64,
} sp_sampling;

// The material rides on the vertex, so that a part of many colours is still one draw.
typedef struct sp_vertex {
    float position[3]; // from its part's pivot
    float normal[3];
    float uv[2];      // from the top left of the texture
    uint8_t color[4]; // sRGB and alpha
    uint8_t roughness, metallic;
    uint8_t paint;    // 255 where COLOR replaces the vertex's own colour
    uint8_t sampling; // sp_sampling flags
} sp_vertex;

// Fine relief that the renderer adds to a mesh's own colours and normals.
typedef enum sp_finish {
    SP_FINISH_PLAIN,
    SP_FINISH_EARTH,        // loose soil, with clods
    SP_FINISH_RUBBLE,       // broken stone in dust
    SP_FINISH_WET_CONCRETE, // aggregate under a film of paste
    SP_FINISH_WATER,        // a level top that ripples and mirrors the sky
    SP_FINISH_SAND,         // fine grain, with runnels down its slopes
} sp_finish;

typedef struct sp_mesh {
    const sp_vertex *vertices;
    size_t vertex_count;
    const uint32_t *indices; // triangles, anticlockwise seen from outside
    size_t index_count;
    const sp_image *texture; // NULL for none
    bool translucent;
    // 0 for a mesh that lasts as long as the trace. One that an effect makes lasts only as long as
    // its frame, with its part; this is then a digest of it, so that a copy can be kept.
    uint64_t digest;
    sp_finish finish; // ignored where there is a texture
} sp_mesh;

typedef enum sp_joint_kind {
    SP_JOINT_NONE,
    SP_JOINT_HOR,   // turns about +Y, in degrees from rest
    SP_JOINT_VERT,  // turns about +Z, in degrees from rest
    SP_JOINT_SLIDE, // slides outward, in metres from rest
    SP_JOINT_HOIST, // a rope that hangs plumb, with its length in metres
} sp_joint_kind;

// How a machine may move a part. A limit that the model does not give is infinite.
typedef struct sp_joint {
    sp_joint_kind kind;
    double low, high;
} sp_joint;

typedef enum sp_linkage_kind {
    SP_LINKAGE_NONE,
    SP_LINKAGE_RAM, // points at `target`, and slides by `amount` of the change in its distance
    SP_LINKAGE_TELESCOPE, // likewise, but is drawn only while it is extended
    SP_LINKAGE_CRANK,     // turns about +Z, to keep `pin` at its distance from `target`
    SP_LINKAGE_STEER,     // turns about +Y in a curve; `target` is the fixed axle
    SP_LINKAGE_TRACK,     // a crawler track of `amount` cleats, which runs as the object travels
    SP_LINKAGE_WALK,      // swings about +Z by up to `amount` degrees as the object travels
} sp_linkage_kind;

// How a part moves by itself. A frame's instances already have this motion.
typedef struct sp_linkage {
    sp_linkage_kind kind;
    int target, pin; // parts
    double amount;
    const struct sp_part *phases; // copies of a track, which instances use while it runs
} sp_linkage;

// A named node. At rest every part is level and unscaled, with the model's own axes.
typedef struct sp_part {
    const char *name;
    int parent;            // an earlier part, or -1 for part 0, the nameless root
    double pivot[3];       // in the model's frame, at rest; the root's is the origin
    double wheel_radius;   // above 0 if it rolls about +Z as the object travels
    float low[3], high[3]; // the bounds of its own meshes, from the pivot
    const sp_mesh *meshes;
    size_t mesh_count;
    sp_joint joint; // as the model declares it
    sp_linkage linkage;
} sp_part;

typedef struct sp_model {
    const sp_part *parts; // at least the root
    size_t part_count;
    double low[3], high[3];        // the bounds at rest; all 0 when it has no meshes
    struct sp_names *part_numbers; // for siteplay's own use, and may be NULL
    int crane_hook, crane_slewing; // likewise: the numbers of those parts of a crane, or else 0
} sp_model;

#endif
