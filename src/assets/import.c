#include "assets/import.h"

#include "assets/file_system.h"
#include "assets/files.h"
#include "assets/limits.h"
#include "assets/material.h"
#include "assets/upright.h"
#include "base/error.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <glib.h>

// Where a file gives no normals, edges sharper than this many degrees stay sharp.
#define CREASE_ANGLE 35

typedef struct placement {
    sp_mat3 axes;
    sp_vec3 origin;
} placement;

typedef struct importer {
    const struct aiScene *scene;
    const sp_material *materials;
    sp_draft *draft;
} importer;

static sp_vec3 widen(struct aiVector3D v) {
    return (sp_vec3){v.x, v.y, v.z};
}

static placement place_within(const placement *parent, const struct aiMatrix4x4 *m) {
    const sp_mat3 axes = {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}};
    const sp_vec3 offset = sp_apply(&parent->axes, (sp_vec3){m->a4, m->b4, m->c4});
    return (placement){sp_compose(&parent->axes, &axes), sp_add(parent->origin, offset)};
}

static bool is_translucent(const struct aiMesh *source, const sp_material *material) {
    bool translucent = material->color[3] < 1 || material->texture_has_holes;
    for (unsigned i = 0; source->mColors[0] && i < source->mNumVertices; i++)
        translucent |= source->mColors[0][i].a < 1;
    return translucent && material->blended;
}

static void add_vertices(importer *in, sp_draft_mesh *mesh, const struct aiMesh *source,
                         const placement *from_pivot) {
    const sp_material *material = &in->materials[source->mMaterialIndex];
    const sp_mat3 normal_axes = sp_normal_matrix(&from_pivot->axes);
    const struct aiVector3D *uv = source->mTextureCoords[material->uv_set];
    uv = uv ? uv : source->mTextureCoords[0];
    sp_vertex plain = {0};
    sp_material_apply(material, NULL, &plain);
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        sp_vertex *vertex = sp_push(&mesh->vertices);
        *vertex = plain;
        const sp_vec3 position =
            sp_add(from_pivot->origin, sp_apply(&from_pivot->axes, widen(source->mVertices[i])));
        const sp_vec3 normal = sp_unit(sp_apply(&normal_axes, widen(source->mNormals[i])));
        sp_vec3_store_floats(vertex->position, position);
        sp_vec3_store_floats(vertex->normal, normal);
        for (int axis = 0; uv && axis < 2; axis++) {
            const double *map = material->uv_map[axis];
            vertex->uv[axis] = (float)(map[0] * uv[i].x + map[1] * uv[i].y + map[2]);
        }
        if (source->mColors[0])
            sp_material_apply(material, &source->mColors[0][i], vertex);
    }
}

static void add_mesh(importer *in, const struct aiMesh *source, int part, placement place) {
    if (!(source->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) || !source->mNormals)
        return;
    const sp_material *material = &in->materials[source->mMaterialIndex];
    sp_draft_mesh *mesh =
        sp_draft_mesh_for(in->draft, part, material->texture, is_translucent(source, material));
    const uint32_t first = mesh->vertices.count;
    place.origin = sp_subtract(place.origin, in->draft->parts.items[part].pivot);
    add_vertices(in, mesh, source, &place);
    const bool mirrored = sp_is_mirror(&place.axes);
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces;
         face++)
        if (face->mNumIndices == 3)
            sp_draft_add_triangle(mesh, first + face->mIndices[0],
                                  first + face->mIndices[mirrored ? 2 : 1],
                                  first + face->mIndices[mirrored ? 1 : 2]);
}

// assimp makes up a name for each node that has none, and nodes for IFC's site, relations and
// holes.
static bool is_named(const struct aiNode *node) {
    static const char *const made_up[] = {
        "",          "nodes[*]", "defaultobject", "<*>",           "*$Assimp*",
        "$Collada*", "$Rel*",    "IfcSite*",      "IfcMappedItem", "IfcOpeningElement_*"};
    for (size_t i = 0; i < SP_COUNT_OF(made_up); i++)
        if (g_pattern_match_simple(made_up[i], node->mName.data))
            return false;
    return true;
}

static void add_node(importer *in, const struct aiNode *node, bool named, int part,
                     const placement *parent) {
    const placement place = place_within(parent, &node->mTransformation);
    if (named)
        part = sp_draft_add_part(in->draft, node->mName.data, part, place.origin);
    // The land of an IFC file is a part that carries nothing, so that it can be told from the rest.
    const bool is_land =
        !named && node->mNumMeshes > 0 && g_str_has_prefix(node->mName.data, "IfcSite");
    const int owner =
        is_land ? sp_draft_add_part(in->draft, node->mName.data, part, place.origin) : part;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        add_mesh(in, in->scene->mMeshes[node->mMeshes[i]], owner, place);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(in, node->mChildren[i], is_named(node->mChildren[i]), part, &place);
}

// The root is assimp's own, named for the file or the scene, except for a glTF file's only one.
static bool is_root_named(const struct aiNode *root, const char *name) {
    return sp_file_is(name, ".glb .gltf") && is_named(root) &&
           !g_str_equal(root->mName.data, "ROOT");
}

static void explain(char **error) {
    SP_AUTOFREE char *reason = sp_copy_text(aiGetErrorString());
    if (strstr(reason, "bad_alloc"))
        sp_fail(error, "it is damaged, or " SP_IMPORT_NEEDS_MORE);
    else
        sp_fail(error, "it is damaged or of an unknown format (%.160s)",
                g_strstrip(g_strdelimit(reason, "\r\n\t", ' ')));
}

static sp_draft *convert(const struct aiScene *scene, const char *name, const sp_reading *reading,
                         char **error) {
    if (!scene || !scene->mRootNode) {
        explain(error);
        return NULL;
    }
    SP_AUTOFREE sp_material *materials = sp_materials_read(scene, reading);
    importer in = {.scene = scene, .materials = materials, .draft = sp_draft_create()};
    in.draft->stood_up = sp_stand_up(scene);
    add_node(&in, scene->mRootNode, is_root_named(scene->mRootNode, name), 0,
             &(placement){.axes = SP_IDENTITY});
    aiReleaseImport(scene);
    return sp_draft_finish(in.draft, error);
}

static const struct aiScene *read_scene(sp_file_system *files) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_ANGLE);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const struct aiScene *scene = aiImportFileExWithProperties(
        files->name,
        aiProcess_ValidateDataStructure | aiProcess_GlobalScale | aiProcess_Triangulate |
            aiProcess_SortByPType | aiProcess_FindInvalidData | aiProcess_GenUVCoords |
            aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices,
        &files->calls, settings);
    aiReleasePropertyStore(settings);
    return scene;
}

sp_draft *sp_import_file(const sp_reading *reading, char **error) {
    if (sp_file_starts(reading->path, "glTF\1")) {
        sp_fail(error, "it is binary glTF of version 1, so save it again as version 2");
        return NULL;
    }
    sp_file_system files;
    sp_file_system_open(&files, reading);
    sp_draft *draft = convert(read_scene(&files), files.name, reading, error);
    sp_file_system_close(&files);
    return draft;
}

sp_draft *sp_import_embedded(const sp_embedded *file, const sp_reading *reading, char **error) {
    const struct aiScene *scene = aiImportFileFromMemory(
        (const char *)file->bytes, (unsigned)file->length, aiProcess_GenNormals, "glb");
    return convert(scene, file->name, reading, error);
}
