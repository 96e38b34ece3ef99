// assimp reads coordinates in single precision, which at a northing of 5,000 km rounds them by up
// to 0.25 m. So a file that lies far from its origin is read twice: as it is, which gives each
// coordinate to the nearest multiple of SP_REMAINDER_STEP, and with each large number replaced by
// its remainder, which gives the rest.
#pragma once

#include "importer/builder.h"
#include "importer/importer.h"

#include <assimp/scene.h>

#define SP_REMAINDER_STEP 1024.0

// A model file's bytes, with each large real number replaced by its remainder. This covers every
// text format, and binary PLY and FBX. NULL for any other file.
GBytes *sp_with_remainders(GBytes *contents);

// Whether a scene has coordinates that single precision rounds by a thousandth or more.
bool sp_scene_is_far(const struct aiScene *scene);

// What a scene's floats cannot hold. All zeros suits a scene that has not been recentred.
typedef struct sp_scene_origins {
    GHashTable *by_item; // an sp_vec3 for a mesh's origin, or for a node's translation
} sp_scene_origins;

// Rewrites the far meshes of `scene` about origins of their own. `remainders`, the second reading,
// may be NULL. Warns if the coordinates stay visibly rounded.
sp_scene_origins sp_recentre_scene(const struct aiScene *scene, const struct aiScene *remainders,
                                   sp_import_context *context);
void sp_scene_origins_release(sp_scene_origins *origins);

sp_vec3 sp_mesh_origin(const sp_scene_origins *origins, const struct aiMesh *mesh);
sp_vec3 sp_node_translation(const sp_scene_origins *origins, const struct aiNode *node);

static inline sp_vec3 sp_assimp_vector(struct aiVector3D v) {
    return (sp_vec3){v.x, v.y, v.z};
}
