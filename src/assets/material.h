// What the renderer uses of a model file's materials.
#pragma once

#include "assets/album.h"
#include "assets/fence.h"

#include <assimp/scene.h>

typedef struct sp_material {
    float color[4];
    bool linear;  // its colour and its vertices' are linear light, as in glTF, and not sRGB
    bool blended; // alpha counts
    bool paint;
    uint8_t roughness, metallic;
    const sp_image *texture;
    bool texture_has_holes;
} sp_material;

// One for each of the scene's materials; free the array with g_free. Textures that are not
// embedded are looked for around `path`, and each that fails adds a sentence to `warnings`.
sp_material *sp_materials_read(const struct aiScene *scene, const char *path, const sp_fence *fence,
                               sp_album *album, GPtrArray *warnings);

// Bakes the material into a vertex. `tint`, the vertex's own colour, may be NULL.
void sp_material_apply(const sp_material *material, const struct aiColor4D *tint,
                       sp_vertex *vertex);
