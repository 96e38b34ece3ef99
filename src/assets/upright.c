#include "assets/upright.h"

#include <assimp/metadata.h>
#include <glib.h>

enum { X, Y, Z };

static const void *noted(const struct aiScene *scene, const char *key, enum aiMetadataType type) {
    const struct aiMetadata *notes = scene->mMetaData;
    for (unsigned i = 0; notes && i < notes->mNumProperties; i++)
        if (g_str_equal(notes->mKeys[i].data, key) && notes->mValues[i].mType == type)
            return notes->mValues[i].mData;
    return NULL;
}

static bool is_read_by(const struct aiScene *scene, const char *importer) {
    const struct aiString *name = noted(scene, "SourceAsset_Format", AI_AISTRING);
    return name && strstr(name->data, importer);
}

static struct aiMatrix4x4 turn_to_y(int axis, ai_real sign) {
    if (axis == Z)
        return (struct aiMatrix4x4){.a1 = 1, .b3 = sign, .c2 = -sign, .d4 = 1};
    if (axis == X)
        return (struct aiMatrix4x4){.a2 = -sign, .b1 = sign, .c3 = 1, .d4 = 1};
    return (struct aiMatrix4x4){.a1 = 1, .b2 = sign, .c3 = sign, .d4 = 1};
}

// assimp stands DAE and IFC files up, by turning the root. An FBX file has no root transform of its
// own, and releases of assimp differ in what they put there, so ours replaces theirs.
bool sp_stand_up(const struct aiScene *scene) {
    struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    if (!is_read_by(scene, "FBX"))
        return is_read_by(scene, "IFC") || (is_read_by(scene, "Collada") && root->b3 > 0);
    const int32_t *axis = noted(scene, "UpAxis", AI_INT32);
    const int32_t *sign = noted(scene, "UpAxisSign", AI_INT32);
    *root = turn_to_y(axis ? *axis : Y, sign && *sign < 0 ? -1 : 1);
    return axis && *axis == Z;
}
