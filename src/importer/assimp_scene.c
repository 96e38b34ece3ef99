// Reads a model through assimp, and flattens its scene into parts.
#include "importer/material.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

// Where a file gives no normals, edges sharper than this many degrees stay sharp.
#define CREASE_ANGLE 35

typedef struct node_transform {
    sp_mat3 axes;
    sp_vec3 origin;
} node_transform;

typedef struct scene_walk {
    const struct aiScene *scene;
    const sp_imported_material *materials;
    sp_raw_model *model;
    sp_import_context *context;
} scene_walk;

static sp_vec3 widen(struct aiVector3D v) {
    return (sp_vec3){v.x, v.y, v.z};
}

static node_transform child_transform(const node_transform *parent, const struct aiMatrix4x4 *m) {
    const sp_mat3 axes = {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}};
    const sp_vec3 offset = sp_apply(&parent->axes, (sp_vec3){m->a4, m->b4, m->c4});
    return (node_transform){sp_compose(&parent->axes, &axes), sp_add(parent->origin, offset)};
}

static bool is_translucent(const struct aiMesh *source, const sp_imported_material *material) {
    bool translucent = material->color[3] < 1 || material->texture_has_transparency;
    for (unsigned i = 0; source->mColors[0] && i < source->mNumVertices; i++)
        translucent |= source->mColors[0][i].a < 1;
    return translucent && material->blended;
}

static void add_vertices(scene_walk *in, sp_raw_mesh *mesh, const struct aiMesh *source,
                         const node_transform *from_pivot) {
    const sp_imported_material *material = &in->materials[source->mMaterialIndex];
    const sp_mat3 normal_axes = sp_normal_matrix(&from_pivot->axes);
    const struct aiVector3D *uv = source->mTextureCoords[material->uv_set];
    uv = uv ? uv : source->mTextureCoords[0];
    sp_vertex plain = {0};
    sp_bake_material(material, NULL, &plain);
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        sp_vertex *vertex = sp_push(&mesh->vertices);
        *vertex = plain;
        const sp_vec3 position =
            sp_add(from_pivot->origin, sp_apply(&from_pivot->axes, widen(source->mVertices[i])));
        const sp_vec3 normal = sp_normalize(sp_apply(&normal_axes, widen(source->mNormals[i])));
        sp_vec3_store_floats(vertex->position, position);
        sp_vec3_store_floats(vertex->normal, normal);
        for (int axis = 0; uv && axis < 2; axis++) {
            const double *map = material->uv_map[axis];
            vertex->uv[axis] = (float)(map[0] * uv[i].x + map[1] * uv[i].y + map[2]);
        }
        if (source->mColors[0])
            sp_bake_material(material, &source->mColors[0][i], vertex);
    }
}

static void add_mesh(scene_walk *in, const struct aiMesh *source, int part, node_transform place) {
    if (!(source->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) || !source->mNormals)
        return;
    const sp_imported_material *material = &in->materials[source->mMaterialIndex];
    sp_raw_mesh *mesh =
        sp_raw_mesh_for(in->model, part, material->texture, is_translucent(source, material));
    const uint32_t first = mesh->vertices.count;
    place.origin = sp_subtract(place.origin, in->model->parts.items[part].pivot);
    add_vertices(in, mesh, source, &place);
    const bool mirrored = sp_is_mirror(&place.axes);
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces;
         face++)
        if (face->mNumIndices == 3)
            sp_raw_mesh_add_triangle(mesh, first + face->mIndices[0],
                                     first + face->mIndices[mirrored ? 2 : 1],
                                     first + face->mIndices[mirrored ? 1 : 2]);
}

// assimp makes up a name for each node that has none, and nodes for IFC's site, relations and
// holes.
static bool is_named(const struct aiNode *node) {
    static const char *const generated[] = {
        "",          "nodes[*]", "defaultobject", "<*>",           "*$Assimp*",
        "$Collada*", "$Rel*",    "IfcSite*",      "IfcMappedItem", "IfcOpeningElement_*"};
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

// Reads a kind, and then perhaps the lower limit and the upper: "VERT -40 85".
static bool parse_joint(const char *text, sp_joint *joint) {
    static const char *const kinds[] = {"", "HOR", "VERT", "SLIDE", "HOIST"};
    text += strspn(text, " ");
    const size_t length = strcspn(text, " ");
    *joint = (sp_joint){SP_JOINT_NONE, -INFINITY, INFINITY};
    for (sp_joint_kind kind = SP_JOINT_HOR; kind <= SP_JOINT_HOIST; kind++)
        if (strlen(kinds[kind]) == length && g_ascii_strncasecmp(text, kinds[kind], length) == 0)
            joint->kind = kind;
    if (joint->kind == SP_JOINT_HOIST)
        joint->low = 0;
    text += length;
    for (int i = 0; i < 2; i++) {
        char *end = NULL;
        const double limit = g_ascii_strtod(text, &end);
        if (end > text)
            *(i == 0 ? &joint->low : &joint->high) = limit;
        text = end;
    }
    return joint->kind != SP_JOINT_NONE && !text[strspn(text, " ")] && sp_joint_is_valid(*joint);
}

// A node declares a joint in its property `joint`, which glTF keeps in the node's `extras`.
static void read_joint(scene_walk *in, const struct aiNode *node, sp_raw_part *part) {
    const struct aiString *text = metadata(node->mMetaData, "joint", AI_AISTRING);
    sp_joint joint;
    if (text && parse_joint(text->data, &joint))
        part->joint = joint;
    else if (text)
        sp_import_warn(in->context, "joint", part->name,
                       "it needs HOR, VERT, SLIDE or HOIST and then the lower and upper limits, as "
                       "in \"VERT -40 85\"",
                       "it is ignored");
}

static void add_node(scene_walk *in, const struct aiNode *node, bool named, int part,
                     const node_transform *parent) {
    const node_transform place = child_transform(parent, &node->mTransformation);
    if (named) {
        part = sp_raw_model_add_part(in->model, node->mName.data, part, place.origin);
        read_joint(in, node, &in->model->parts.items[part]);
    }
    // An IFC file's land is a part with no children, so that it can be told from the building.
    const bool is_land =
        !named && node->mNumMeshes > 0 && g_str_has_prefix(node->mName.data, "IfcSite");
    const int owner =
        is_land ? sp_raw_model_add_part(in->model, node->mName.data, part, place.origin) : part;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        add_mesh(in, in->scene->mMeshes[node->mMeshes[i]], owner, place);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(in, node->mChildren[i], is_named(node->mChildren[i]), part, &place);
}

// The root is assimp's own, named for the file or the scene, unless it is a glTF file's only root.
static bool is_root_named(const struct aiNode *root, const char *name) {
    return sp_file_is(name, ".glb .gltf") && is_named(root) &&
           !g_str_equal(root->mName.data, "ROOT");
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

// Turns the root so that +Y is up, and says whether the file had Z up. assimp has turned a DAE or
// IFC root already. An FBX file has no root transform of its own, and releases of assimp differ in
// what they put there, so the root is replaced.
static bool turn_upright(const struct aiScene *scene) {
    struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    if (!is_read_by(scene, "FBX"))
        return is_read_by(scene, "IFC") || (is_read_by(scene, "Collada") && root->b3 > 0);
    const int32_t *axis = metadata(scene->mMetaData, "UpAxis", AI_INT32);
    const int32_t *sign = metadata(scene->mMetaData, "UpAxisSign", AI_INT32);
    *root = turn_to_y(axis ? *axis : Y, sign && *sign < 0 ? -1 : 1);
    return axis && *axis == Z;
}

static void convert(const struct aiScene *scene, const char *name, sp_import_context *context) {
    SP_AUTOFREE char *reason = sp_copy_text(aiGetErrorString());
    if (scene && scene->mRootNode) {
        SP_AUTOFREE sp_imported_material *materials = sp_read_materials(scene, context);
        scene_walk in = {.scene = scene,
                         .materials = materials,
                         .model = sp_raw_model_create(),
                         .context = context};
        in.model->was_z_up = turn_upright(scene);
        add_node(&in, scene->mRootNode, is_root_named(scene->mRootNode, name), 0,
                 &(node_transform){.axes = SP_IDENTITY});
        aiReleaseImport(scene);
        context->result.model = in.model;
    } else if (strstr(reason, "bad_alloc")) {
        sp_fail(&context->result.error, "it is damaged, or " SP_IMPORT_NEEDS_MORE,
                SP_IMPORT_MEGABYTES, SP_IMPORT_MEGABYTES_A_MEGABYTE);
    } else {
        sp_fail(&context->result.error, "it is damaged or of an unknown format (%.160s)",
                g_strstrip(g_strdelimit(reason, "\r\n\t", ' ')));
    }
}

void sp_read_with_assimp(sp_import_context *context) {
    if (sp_file_starts(context->path, "glTF\1")) {
        sp_fail(&context->result.error,
                "it is binary glTF of version 1, so save it again as version 2");
        return;
    }
    sp_assimp_files files;
    sp_assimp_files_open(&files, context);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_ANGLE);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_GlobalScale |
                           aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_FindInvalidData | aiProcess_GenUVCoords |
                           aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices;
    convert(aiImportFileExWithProperties(files.name, steps, &files.calls, settings), files.name,
            context);
    aiReleasePropertyStore(settings);
    sp_assimp_files_close(&files);
}

// A bundled model is already welded triangles with normals, which must stay as they are.
void sp_read_bundled_glb(sp_import_context *context) {
    convert(aiImportFile(context->path, aiProcess_GenNormals), context->path, context);
}
