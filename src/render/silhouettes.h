// A shadow map that the processor fills, for a software driver. Each caster is drawn into a
// silhouette of its own, which is then copied to the map. A silhouette depends only on the caster's
// shape and on its place within a texel, so a caster that stands still keeps its silhouette from
// one picture to the next, however the camera moves.
#pragma once

#include "render/draw_order.h"
#include "render/occlusion.h"

// GL_DEPTH_COMPONENT32, which WebGL lacks. Mesa copies whole numbers as they are, but floats
// slowly.
enum { SP_SILHOUETTES_FORMAT = 0x81A7 };

// The part of light space that a map shows, in metres from the eye.
typedef struct sp_shadow_view {
    sp_mat3 light;    // x and y are across the sun's rays, and z is along them
    double x, y;      // of the map's first corner
    double texel;     // in metres
    sp_size size;     // in texels
    double near, far; // the map's depths 0 and 1
} sp_shadow_view;

// Some texels, counted from the texel that holds a caster's centre, or from a map's first texel.
typedef struct sp_texel_box {
    int left, bottom, width, height;
} sp_texel_box;

typedef struct sp_silhouette {
    uint64_t digest; // of all that the silhouette depends on
    sp_texel_box box;
    uint32_t first; // in `nearness`
} sp_silhouette;

// The silhouettes of one picture.
typedef struct sp_silhouette_set {
    SP_ARRAY(sp_silhouette) all;
    SP_ARRAY(float) nearness; // in texels toward the sun from each caster's centre, row by row
    sp_draw_order by_digest;
} sp_silhouette_set;

typedef struct sp_silhouettes {
    sp_shadow_view view;
    sp_silhouette_set present, previous;
    sp_occlusion occlusion;
    SP_ARRAY(float) depths; // of the map, with rows of `written.width`
    sp_size written;        // holds this picture's view and the previous picture's
    uint32_t drawn;         // how many silhouettes this picture had to draw
} sp_silhouettes;

// Starts an empty map.
void sp_silhouettes_begin(sp_silhouettes *map, const sp_shadow_view *view);

// Quickest for the casters nearest the sun first. False for a caster that is too large to draw
// here.
bool sp_silhouettes_add(sp_silhouettes *map, const sp_mesh_instance *instance,
                        const sp_lod_level *level);

// Turns the depths into whole numbers, in place.
void sp_silhouettes_end(sp_silhouettes *map);

// Copies an ended map to the bound depth texture, at column `left`, and clears what the previous
// view held there.
void sp_silhouettes_upload(const sp_silhouettes *map, int left);

// Call when meshes are freed, as a silhouette knows a static mesh by its address.
void sp_silhouettes_forget(sp_silhouettes *map);
void sp_silhouettes_release(sp_silhouettes *map);
