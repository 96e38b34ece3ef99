// What the renderer uses of a model file's materials.
#pragma once

#include "assets/reading.h"

#include <assimp/scene.h>

typedef struct sp_material {
    float color[4];
    bool linear;  // its colour and its vertices' are linear light, as in glTF, and not sRGB
    bool made_up; // the file has none, so its vertices' own colours stand alone
    bool blended; // alpha counts
    bool paint;
    uint8_t roughness, metallic;
    const sp_image *texture;
    bool texture_has_holes;
    double uv_map[2]
                 [3]; // to the texture's top left from assimp's (u, v, 1), which is from the bottom
    unsigned uv_set;  // which of a mesh's texture coordinates it uses
} sp_material;

// One for each of the scene's materials; free the array with free.
sp_material *sp_materials_read(const struct aiScene *scene, const sp_reading *reading);

// Whether COLOR changes a material of this name. In a model with none such, it changes all.
bool sp_is_paint(const char *name);

// For a surface as glossy as this Phong exponent.
uint8_t sp_roughness_of(float exponent);

// Bakes the material into a vertex. `tint`, the vertex's own colour, may be NULL.
void sp_material_apply(const sp_material *material, const struct aiColor4D *tint,
                       sp_vertex *vertex);
