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

// assimp only notes an FBX file's axis. DAE and IFC files it stands up, by turning the root.
sp_upright sp_upright_of(const struct aiScene *scene) {
    const int32_t *axis = noted(scene, "UpAxis", AI_INT32);
    const int32_t *sign = noted(scene, "UpAxisSign", AI_INT32);
    const double up = sign && *sign < 0 ? -1 : 1;
    if (axis && *axis == Z)
        return (sp_upright){true, {{1, 0, 0}, {0, 0, -up}, {0, up, 0}}};
    if (axis && *axis == X)
        return (sp_upright){false, {{0, up, 0}, {-up, 0, 0}, {0, 0, 1}}};
    const bool turned = is_read_by(scene, "Collada") && scene->mRootNode->mTransformation.b3 > 0;
    return (sp_upright){turned || is_read_by(scene, "IFC"), SP_IDENTITY};
}
