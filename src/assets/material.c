#include "assets/material.h"

#include "assets/files.h"
#include "base/error.h"

#include <assimp/GltfMaterial.h>
#include <math.h>

typedef struct texture_finder {
    const struct aiScene *scene;
    const char *model_path;
    const sp_fence *fence;
    sp_album *album;
    GHashTable *by_name;
    GPtrArray *warnings;
} texture_finder;

static const char *last_step(const char *path) {
    const char *step = path + strlen(path);
    while (step > path && !strchr("/\\", step[-1]))
        step--;
    return step;
}

// Some formats refer to one as "*index", and others by the name of the file that it was.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    guint64 index = 0;
    if (name[0] == '*' && g_ascii_string_to_unsigned(name + 1, 10, 0, G_MAXUINT, &index, NULL))
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (g_str_equal(last_step(scene->mTextures[i]->mFilename.data), last_step(name)))
            return scene->mTextures[i];
    return NULL;
}

// A model often names a texture by where it lay on its author's disk.
static char *find_beside(const texture_finder *finder, const char *name) {
    g_autofree char *folder = g_path_get_dirname(finder->model_path);
    g_autofree char *unescaped = g_uri_unescape_string(name, NULL);
    g_autofree char *in_textures = g_build_filename("textures", last_step(name), NULL);
    const char *tries[] = {name, unescaped ? unescaped : name, last_step(name), in_textures};
    char *path = NULL;
    for (size_t i = 0; !path && i < G_N_ELEMENTS(tries); i++)
        path = sp_file_find(finder->fence, folder, tries[i]);
    return path;
}

static const sp_image *load_texture(const texture_finder *finder, const char *name,
                                    GError **error) {
    const struct aiTexture *embedded = find_embedded(finder->scene, name);
    if (embedded) {
        const uint8_t *bytes = (const uint8_t *)embedded->pcData;
        return embedded->mHeight == 0
                   ? sp_album_decode(finder->album, bytes, embedded->mWidth, error)
                   : sp_album_copy_bgra(finder->album, bytes, (int)embedded->mWidth,
                                        (int)embedded->mHeight);
    }
    g_autofree char *path = find_beside(finder, name);
    if (path)
        return sp_album_load(finder->album, path, error);
    sp_fail(error, "it is not beside the model%s",
            finder->fence ? " and in a --models folder" : "");
    return NULL;
}

static const sp_image *texture_named(texture_finder *finder, const char *name) {
    const sp_image *image = g_hash_table_lookup(finder->by_name, name);
    if (image)
        return image;
    g_autoptr(GError) error = NULL;
    image = load_texture(finder, name, &error);
    if (error) {
        g_ptr_array_add(finder->warnings,
                        g_strdup_printf("cannot load the texture '%s' of '%s': %s; a placeholder "
                                        "stands in",
                                        name, last_step(finder->model_path), error->message));
        image = sp_album_placeholder(finder->album);
    }
    g_hash_table_insert(finder->by_name, g_strdup(name), (gpointer)image);
    return image;
}

static float number_or(float otherwise, const struct aiMaterial *source, const char *key,
                       unsigned type, unsigned index) {
    float number = 0;
    return aiGetMaterialFloatArray(source, key, type, index, &number, NULL) == AI_SUCCESS
               ? number
               : otherwise;
}

static bool text_starts(const char *start, const struct aiMaterial *source, const char *key,
                        unsigned type, unsigned index) {
    struct aiString text;
    return aiGetMaterialString(source, key, type, index, &text) == AI_SUCCESS &&
           g_ascii_strncasecmp(text.data, start, strlen(start)) == 0;
}

static uint8_t to_byte(float share) {
    return (uint8_t)lrintf(fminf(fmaxf(share, 0), 1) * 255);
}

static void read_color(sp_material *material, const struct aiMaterial *source) {
    struct aiColor4D color = {0.8f, 0.8f, 0.8f, 1};
    material->linear = aiGetMaterialColor(source, AI_MATKEY_BASE_COLOR, &color) == AI_SUCCESS;
    if (!material->linear && material->texture)
        color = (struct aiColor4D){1, 1, 1, 1}; // in older formats a texture replaces the colour
    else if (!material->linear)
        aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
    // Exporters disagree on which end of the scale is opaque, and nobody means a hidden model.
    const float opacity = number_or(1, source, AI_MATKEY_OPACITY);
    memcpy(material->color, (float[]){color.r, color.g, color.b, opacity > 0 ? opacity : 1},
           sizeof material->color);
    material->blended = !text_starts("OPAQUE", source, AI_MATKEY_GLTF_ALPHAMODE);
}

static void read_finish(sp_material *material, const struct aiMaterial *source) {
    // A Phong exponent n is as glossy as the roughness (2 / (n + 2))^(1/4).
    const float shininess = fmaxf(number_or(0, source, AI_MATKEY_SHININESS), 0);
    const float roughness =
        number_or(powf(2 / (shininess + 2), 0.25f), source, AI_MATKEY_ROUGHNESS_FACTOR);
    const float metallic = number_or(0, source, AI_MATKEY_METALLIC_FACTOR);
    // glTF leaves both at 1 when it says nothing, or says it in a texture.
    const bool unstated = roughness == 1 && metallic == 1;
    material->roughness = to_byte(unstated ? 0.7f : roughness);
    material->metallic = to_byte(unstated ? 0 : metallic);
}

static sp_material read_material(texture_finder *finder, const struct aiMaterial *source) {
    sp_material material = {.paint = text_starts("paint", source, AI_MATKEY_NAME)};
    struct aiString name;
    if (aiGetMaterialString(source, AI_MATKEY_TEXTURE_DIFFUSE(0), &name) == AI_SUCCESS &&
        name.length > 0)
        material.texture = texture_named(finder, name.data);
    read_color(&material, source);
    read_finish(&material, source);
    material.texture_has_holes =
        material.texture && material.blended && !sp_image_is_opaque(material.texture);
    return material;
}

sp_material *sp_materials_read(const struct aiScene *scene, const char *path, const sp_fence *fence,
                               sp_album *album, GPtrArray *warnings) {
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    texture_finder finder = {scene, path, fence, album, by_name, warnings};
    sp_material *materials = g_new(sp_material, scene->mNumMaterials);
    bool any_paint = false;
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        materials[i] = read_material(&finder, scene->mMaterials[i]);
        any_paint |= materials[i].paint;
    }
    for (unsigned i = 0; !any_paint && i < scene->mNumMaterials; i++)
        materials[i].paint = true;
    return materials;
}

static float to_srgb(float linear) {
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

void sp_material_apply(const sp_material *material, const struct aiColor4D *tint,
                       sp_vertex *vertex) {
    const float *base = material->color;
    const float color[4] = {base[0] * (tint ? tint->r : 1), base[1] * (tint ? tint->g : 1),
                            base[2] * (tint ? tint->b : 1), base[3] * (tint ? tint->a : 1)};
    for (int i = 0; i < 3; i++)
        vertex->color[i] = to_byte(material->linear ? to_srgb(color[i]) : color[i]);
    vertex->color[3] = material->blended ? to_byte(color[3]) : 255;
    vertex->roughness = material->roughness;
    vertex->metallic = material->metallic;
    vertex->paint = material->paint ? 255 : 0;
}
