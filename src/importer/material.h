// What the renderer uses of a model file's materials.
#pragma once

#include "importer/importer.h"

#include <assimp/scene.h>

typedef struct sp_imported_material {
    float color[4];
    bool linear;     // this colour and the vertices' are linear, as in glTF, and not sRGB
    bool is_default; // the file has no material, so the vertices' own colours stand alone
    bool blended;    // alpha counts
    bool paint;
    uint8_t roughness, metallic;
    const sp_image *texture;
    uint8_t sampling; // sp_sampling flags
    bool texture_has_transparency;
    double uv_map[2][3]; // turns the file's (u, v, 1) into (u, v) from the top left
    unsigned uv_set;     // which of a mesh's sets of texture coordinates to use
} sp_imported_material;

// Converts each of the scene's materials. The caller frees the array.
sp_imported_material *sp_read_materials(const struct aiScene *scene, sp_import_context *context);

// Whether COLOR changes a material of this name. If a model has no such name, all change.
bool sp_is_paint(const char *name);

// The roughness of a surface with this Phong exponent.
uint8_t sp_phong_roughness(float exponent);

// Both factors are 1 when a file gives none, and the surface is then a usual one.
void sp_set_finish(sp_imported_material *material, float roughness, float metallic);

// Sets a vertex's texture coordinates from the file's.
void sp_map_uv(const sp_imported_material *material, double u, double v, sp_vertex *vertex);

// Bakes the material into a vertex. `tint`, the vertex's own colour, may be NULL.
void sp_bake_material(const sp_imported_material *material, const struct aiColor4D *tint,
                      sp_vertex *vertex);
