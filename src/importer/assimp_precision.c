#include "importer/assimp_precision.h"

#include <float.h>

// Nearer than this, floats are less than a thousandth apart.
#define NEAR 8192

typedef struct scene_repair {
    sp_scene_origins origins;
    double farthest_rounded; // the largest coordinate that the second reading did not mend
    double largest_mesh;
} scene_repair;

static sp_vec3 stored_translation(const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (sp_vec3){m->a4, m->b4, m->c4};
}

static bool is_far(sp_vec3 point) {
    return sp_length(point) >= NEAR;
}

static bool has_far_node(const struct aiNode *node) {
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (has_far_node(node->mChildren[i]))
            return true;
    return is_far(stored_translation(node));
}

static bool is_far_mesh(const struct aiMesh *mesh) {
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        if (is_far(sp_assimp_vector(mesh->mVertices[i])))
            return true;
    return false;
}

bool sp_scene_is_far(const struct aiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (is_far_mesh(scene->mMeshes[i]))
            return true;
    return has_far_node(scene->mRootNode);
}

// The two readings disagree where assimp has turned or scaled a coordinate as it read the file.
static double mend_number(scene_repair *repair, double coarse, double rest) {
    const double whole = SP_REMAINDER_STEP * round((coarse - rest) / SP_REMAINDER_STEP) + rest;
    if (fabs(whole - coarse) <= 2 * FLT_EPSILON * fabs(coarse))
        return whole;
    repair->farthest_rounded = fmax(repair->farthest_rounded, fabs(coarse));
    return coarse;
}

static sp_vec3 mend(scene_repair *repair, sp_vec3 coarse, sp_vec3 rest) {
    return (sp_vec3){mend_number(repair, coarse.x, rest.x), mend_number(repair, coarse.y, rest.y),
                     mend_number(repair, coarse.z, rest.z)};
}

static void note_origin(const scene_repair *repair, gconstpointer item, sp_vec3 origin) {
    g_hash_table_insert(repair->origins.by_item, (gpointer)item,
                        sp_duplicate(&origin, sizeof origin));
}

static const sp_vec3 unknown = {NAN, NAN, NAN};

static void recentre_mesh(scene_repair *repair, struct aiMesh *mesh, const struct aiMesh *twin) {
    const bool paired = twin && twin->mNumVertices == mesh->mNumVertices;
    const sp_vec3 origin = sp_assimp_vector(mesh->mVertices[0]);
    note_origin(repair, mesh, origin);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        const sp_vec3 rest = paired ? sp_assimp_vector(twin->mVertices[i]) : unknown;
        const sp_vec3 own =
            sp_subtract(mend(repair, sp_assimp_vector(mesh->mVertices[i]), rest), origin);
        mesh->mVertices[i] = (struct aiVector3D){(float)own.x, (float)own.y, (float)own.z};
        repair->largest_mesh = fmax(repair->largest_mesh, sp_length(own));
    }
}

static void mend_node(scene_repair *repair, const struct aiNode *node, const struct aiNode *twin) {
    const bool paired = twin && twin->mNumChildren == node->mNumChildren;
    const sp_vec3 stored = stored_translation(node);
    if (is_far(stored))
        note_origin(repair, node,
                    mend(repair, stored, paired ? stored_translation(twin) : unknown));
    for (unsigned i = 0; i < node->mNumChildren; i++)
        mend_node(repair, node->mChildren[i], paired ? twin->mChildren[i] : NULL);
}

sp_scene_origins sp_recentre_scene(const struct aiScene *scene, const struct aiScene *remainders,
                                   sp_import_context *context) {
    scene_repair repair = {.origins = {g_hash_table_new_full(NULL, NULL, NULL, free)}};
    const bool paired = remainders && remainders->mNumMeshes == scene->mNumMeshes;
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (is_far_mesh(scene->mMeshes[i]))
            recentre_mesh(&repair, scene->mMeshes[i], paired ? remainders->mMeshes[i] : NULL);
    mend_node(&repair, scene->mRootNode, paired ? remainders->mRootNode : NULL);
    sp_import_warn_if_rounded(context, repair.farthest_rounded, repair.largest_mesh);
    return repair.origins;
}

void sp_scene_origins_release(sp_scene_origins *origins) {
    sp_dispose(&origins->by_item, g_hash_table_unref);
}

static sp_vec3 origin_of(const sp_scene_origins *origins, gconstpointer item, sp_vec3 otherwise) {
    const sp_vec3 *found = origins->by_item ? g_hash_table_lookup(origins->by_item, item) : NULL;
    return found ? *found : otherwise;
}

sp_vec3 sp_mesh_origin(const sp_scene_origins *origins, const struct aiMesh *mesh) {
    return origin_of(origins, mesh, (sp_vec3){0, 0, 0});
}

sp_vec3 sp_node_translation(const sp_scene_origins *origins, const struct aiNode *node) {
    return origin_of(origins, node, stored_translation(node));
}
