// Reads a model through assimp, and flattens its scene into parts.
#include "importer/assimp_precision.h"
#include "importer/material.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

typedef struct scene_walk {
    const struct aiScene *scene;
    const sp_imported_material *materials;
    const sp_scene_origins *origins;
    sp_model_builder builder;
    sp_import_context *context;
} scene_walk;

static bool is_translucent(const struct aiMesh *source, const sp_imported_material *material) {
    bool translucent = material->color[3] < 1 || material->texture_has_transparency;
    for (unsigned i = 0; source->mColors[0] && i < source->mNumVertices; i++)
        translucent |= source->mColors[0][i].a < 1;
    return translucent && material->blended;
}

static void add_vertices(sp_imported_surface *surface, const struct aiMesh *source,
                         const sp_imported_material *material, sp_vec3 origin) {
    const struct aiVector3D *uv = source->mTextureCoords[material->uv_set];
    uv = uv ? uv : source->mTextureCoords[0];
    sp_vertex plain = {0};
    sp_bake_material(material, NULL, &plain);
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        sp_vertex *vertex = sp_push(&surface->mesh.vertices);
        *vertex = plain;
        *sp_push(&surface->points) = sp_add(origin, sp_assimp_vector(source->mVertices[i]));
        sp_vec3_store_floats(vertex->normal, sp_assimp_vector(source->mNormals[i]));
        if (uv)
            sp_map_uv(material, uv[i].x, uv[i].y, vertex);
        if (source->mColors[0])
            sp_bake_material(material, &source->mColors[0][i], vertex);
    }
}

static void add_mesh(scene_walk *in, const struct aiMesh *source, int part,
                     const sp_node_transform *place) {
    const char *name = in->builder.model->parts.items[part].name;
    if (source->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE))
        sp_import_warn(in->context, "shape", *name ? name : "unnamed", SP_NOT_A_SURFACE,
                       "it is left out");
    if (!(source->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) || !source->mNormals)
        return;
    const sp_imported_material *material = &in->materials[source->mMaterialIndex];
    sp_imported_surface surface = {
        .mesh = {.texture = material->texture, .translucent = is_translucent(source, material)}};
    add_vertices(&surface, source, material, sp_mesh_origin(in->origins, source));
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces;
         face++)
        if (face->mNumIndices == 3)
            sp_raw_mesh_add_triangle(&surface.mesh, face->mIndices[0], face->mIndices[1],
                                     face->mIndices[2]);
    sp_model_builder_add(&in->builder, part, &surface, place);
    sp_imported_surface_release(&surface);
}

// assimp makes up a name for each node that has none.
static bool is_named(const struct aiNode *node) {
    static const char *const generated[] = {"", "defaultobject", "<*>", "*$Assimp*", "$Collada*"};
    for (size_t i = 0; i < SP_COUNT_OF(generated); i++)
        if (g_pattern_match_simple(generated[i], node->mName.data))
            return false;
    return true;
}

static const void *metadata(const struct aiMetadata *entries, const char *key,
                            enum aiMetadataType type) {
    for (unsigned i = 0; entries && i < entries->mNumProperties; i++)
        if (g_str_equal(entries->mKeys[i].data, key) && entries->mValues[i].mType == type)
            return entries->mValues[i].mData;
    return NULL;
}

static sp_node_transform own_transform(const scene_walk *in, const struct aiNode *node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    return (sp_node_transform){
        {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
        sp_node_translation(in->origins, node)};
}

static void add_node(scene_walk *in, const struct aiNode *node, bool named, int part,
                     const sp_node_transform *parent) {
    const sp_node_transform own = own_transform(in, node);
    const sp_node_transform place = sp_chain_transforms(parent, &own);
    const struct aiString *joint = metadata(node->mMetaData, "joint", AI_AISTRING);
    if (named)
        part = sp_raw_model_add_part(in->builder.model, node->mName.data, part, place.origin);
    if (named && joint)
        sp_import_joint(in->context, joint->data, &in->builder.model->parts.items[part]);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        add_mesh(in, in->scene->mMeshes[node->mMeshes[i]], part, &place);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(in, node->mChildren[i], is_named(node->mChildren[i]), part, &place);
}

enum { X, Y, Z };

static bool is_read_by(const struct aiScene *scene, const char *importer) {
    const struct aiString *name = metadata(scene->mMetaData, "SourceAsset_Format", AI_AISTRING);
    return name && strstr(name->data, importer);
}

static struct aiMatrix4x4 turn_to_y(int axis, ai_real sign) {
    if (axis == Z)
        return (struct aiMatrix4x4){.a1 = 1, .b3 = sign, .c2 = -sign, .d4 = 1};
    if (axis == X)
        return (struct aiMatrix4x4){.a2 = -sign, .b1 = sign, .c3 = 1, .d4 = 1};
    return (struct aiMatrix4x4){.a1 = 1, .b2 = sign, .c3 = sign, .d4 = 1};
}

// Turns the root so that +Y is up, and says whether the file had Z up. assimp has turned a DAE
// root already. An FBX file has no root transform of its own, and releases of assimp differ in
// what they put there, so the root is replaced.
static bool turn_upright(const struct aiScene *scene) {
    struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    if (!is_read_by(scene, "FBX"))
        return is_read_by(scene, "Collada") && root->b3 > 0;
    const int32_t *axis = metadata(scene->mMetaData, "UpAxis", AI_INT32);
    const int32_t *sign = metadata(scene->mMetaData, "UpAxisSign", AI_INT32);
    *root = turn_to_y(axis ? *axis : Y, sign && *sign < 0 ? -1 : 1);
    return axis && *axis == Z;
}

// The root is assimp's own, named for the file or the scene, unless it is a glTF 1 file's only
// root.
static bool is_root_named(const struct aiNode *root, const char *path) {
    return sp_file_is(path, ".gltf") && is_named(root) && !g_str_equal(root->mName.data, "ROOT");
}

// assimp leaves an FBX file in the file's unit, which it states in centimetres.
static double metres_a_unit(const struct aiScene *scene) {
    const float *single = metadata(scene->mMetaData, "UnitScaleFactor", AI_FLOAT);
    const double *full = metadata(scene->mMetaData, "UnitScaleFactor", AI_DOUBLE);
    return !is_read_by(scene, "FBX") ? 1 : (single ? *single : full ? *full : 1) / 100.0;
}

static void convert(const struct aiScene *scene, const sp_scene_origins *origins,
                    sp_import_context *context) {
    SP_AUTOFREE sp_imported_material *materials = sp_read_materials(scene, context);
    scene_walk in = {scene, materials, origins, {.model = sp_raw_model_create()}, context};
    const double unit = metres_a_unit(scene);
    in.builder.model->was_z_up = turn_upright(scene);
    add_node(&in, scene->mRootNode, is_root_named(scene->mRootNode, context->path), 0,
             &(sp_node_transform){.axes = {{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}}});
    context->result.model = sp_model_builder_finish(&in.builder);
}

static void explain_failure(char **error) {
    SP_AUTOFREE char *reason = sp_copy_text(aiGetErrorString());
    if (strstr(reason, "bad_alloc"))
        sp_fail(error, "it is damaged, or " SP_IMPORT_NEEDS_MORE, SP_IMPORT_MEGABYTES,
                SP_IMPORT_MEGABYTES_A_MEGABYTE);
    else
        sp_fail(error, "it is damaged or of an unknown format (%.160s)",
                g_strstrip(g_strdelimit(reason, "\r\n\t", ' ')));
}

// Texture coordinates that are all equal are not invalid: they pick one colour from a palette.
static const struct aiScene *load_scene(sp_assimp_files *files) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, SP_CREASE_ANGLE);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_PP_FID_IGNORE_TEXTURECOORDS, true);
    const struct aiScene *scene = aiImportFileExWithProperties(
        files->name, aiProcess_ValidateDataStructure, &files->calls, settings);
    aiReleasePropertyStore(settings);
    return scene && scene->mRootNode ? scene : NULL;
}

// Faces are split and vertices joined only once the meshes are about origins of their own.
void sp_read_with_assimp(sp_import_context *context) {
    const unsigned steps = aiProcess_Triangulate | aiProcess_FindInvalidData |
                           aiProcess_GenUVCoords | aiProcess_GenSmoothNormals |
                           aiProcess_JoinIdenticalVertices;
    sp_assimp_files files;
    sp_assimp_files_open(&files, context);
    const struct aiScene *scene = load_scene(&files);
    sp_scene_origins origins = {0};
    if (scene && sp_scene_is_far(scene)) {
        files.remainders = true;
        const struct aiScene *remainders = load_scene(&files);
        origins = sp_recentre_scene(scene, remainders, context);
        aiReleaseImport(remainders);
    }
    scene = scene ? aiApplyPostProcessing(scene, steps) : NULL;
    if (scene)
        convert(scene, &origins, context);
    else
        explain_failure(&context->result.error);
    aiReleaseImport(scene);
    sp_scene_origins_release(&origins);
    sp_assimp_files_close(&files);
}
