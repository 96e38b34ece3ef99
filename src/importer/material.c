#include "importer/material.h"

// The roughness of a material whose file gives none.
#define USUAL_ROUGHNESS 0.7f

typedef struct texture_finder {
    const struct aiScene *scene;
    sp_import_context *context;
    GHashTable *by_name;
} texture_finder;

// Some formats refer to an embedded texture as "*index", and others by the name of the file that it
// was.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    guint64 index = 0;
    if (name[0] == '*' && g_ascii_string_to_unsigned(name + 1, 10, 0, G_MAXUINT, &index, NULL))
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (g_str_equal(sp_file_name(scene->mTextures[i]->mFilename.data), sp_file_name(name)))
            return scene->mTextures[i];
    return NULL;
}

static const sp_image *copy_bgra(sp_image_cache *images, sp_image image) {
    SP_AUTOFREE uint8_t *rgba = sp_duplicate(image.pixels, sp_image_length(&image));
    for (size_t i = 0; i < sp_image_length(&image); i += 4) {
        rgba[i] = image.pixels[i + 2];
        rgba[i + 2] = image.pixels[i];
    }
    return sp_image_cache_copy(images, &(sp_image){image.width, image.height, rgba});
}

static const sp_image *load_texture(const texture_finder *finder, const char *name) {
    sp_import_context *context = finder->context;
    const struct aiTexture *embedded = find_embedded(finder->scene, name);
    if (!embedded)
        return sp_import_texture(context, context->path, name);
    const uint8_t *bytes = (const uint8_t *)embedded->pcData;
    if (embedded->mHeight > 0)
        return copy_bgra(context->images,
                         (sp_image){(int)embedded->mWidth, (int)embedded->mHeight, bytes});
    SP_AUTOFREE char *error = NULL;
    g_autoptr(GBytes) encoded = g_bytes_new_static(bytes, embedded->mWidth);
    const sp_image *image = sp_import_decode_image(context, encoded, &error);
    return image ? image : sp_import_missing_texture(context, name, error);
}

static const sp_image *texture_named(texture_finder *finder, const char *name) {
    if (!g_hash_table_contains(finder->by_name, name))
        g_hash_table_insert(finder->by_name, sp_copy_text(name),
                            (gpointer)load_texture(finder, name));
    return g_hash_table_lookup(finder->by_name, name);
}

static float number_or(float otherwise, const struct aiMaterial *source, const char *key,
                       unsigned type, unsigned index) {
    float number = 0;
    return aiGetMaterialFloatArray(source, key, type, index, &number, NULL) == AI_SUCCESS
               ? number
               : otherwise;
}

// Empty if the material does not say.
static struct aiString text_of(const struct aiMaterial *source, const char *key, unsigned type,
                               unsigned index) {
    struct aiString text = {0};
    aiGetMaterialString(source, key, type, index, &text);
    return text;
}

bool sp_is_paint(const char *name) {
    return g_ascii_strncasecmp(name, "paint", strlen("paint")) == 0;
}

static uint8_t to_byte(float share) {
    return (uint8_t)lrintf(fminf(fmaxf(share, 0), 1) * 255);
}

static void read_color(sp_imported_material *material, const struct aiMaterial *source) {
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
    material->blended = true;
}

uint8_t sp_phong_roughness(float exponent) {
    return to_byte(exponent > 0 ? powf(2 / (exponent + 2), 0.25f) : USUAL_ROUGHNESS);
}

void sp_set_finish(sp_imported_material *material, float roughness, float metallic) {
    const bool unstated = roughness == 1 && metallic == 1;
    material->roughness = to_byte(unstated ? USUAL_ROUGHNESS : roughness);
    material->metallic = to_byte(unstated ? 0 : metallic);
}

static void read_finish(sp_imported_material *material, const struct aiMaterial *source) {
    const float roughness = number_or(NAN, source, AI_MATKEY_ROUGHNESS_FACTOR);
    sp_set_finish(material, roughness, number_or(0, source, AI_MATKEY_METALLIC_FACTOR));
    if (isnan(roughness))
        material->roughness = sp_phong_roughness(number_or(0, source, AI_MATKEY_SHININESS));
}

// aiProcess_TransformUVCoords misplaces a texture that is scaled or turned. assimp's coordinates
// run from the bottom left.
static void read_uv_transform(sp_imported_material *material, const struct aiMaterial *source) {
    struct aiUVTransform stated = {.mScaling = {1, 1}};
    aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), &stated.mTranslation.x,
                            &(unsigned){sizeof stated / sizeof(float)});
    const double x = stated.mScaling.x;
    const double y = stated.mScaling.y;
    const double c = cos((double)stated.mRotation);
    const double s = -sin((double)stated.mRotation);
    const double right = stated.mTranslation.x;
    const double down = 1 - stated.mTranslation.y;
    memcpy(material->uv_map, (double[2][3]){{x * c, -y * s, right}, {-x * s, -y * c, down}},
           sizeof material->uv_map);
}

static sp_imported_material read_material(texture_finder *finder, const struct aiMaterial *source) {
    const struct aiString title = text_of(source, AI_MATKEY_NAME);
    const float uv_set = number_or(0, source, AI_MATKEY_UVWSRC_DIFFUSE(0));
    sp_imported_material material = {
        .paint = sp_is_paint(title.data),
        .is_default = g_str_equal(title.data, AI_DEFAULT_MATERIAL_NAME),
        .uv_set = uv_set > 0 && uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? (unsigned)uv_set : 0};
    struct aiString name = text_of(source, AI_MATKEY_TEXTURE_DIFFUSE(0));
    if (name.length == 0)
        name = text_of(source, AI_MATKEY_TEXTURE(aiTextureType_BASE_COLOR, 0));
    if (name.length > 0)
        material.texture = texture_named(finder, name.data);
    read_color(&material, source);
    read_finish(&material, source);
    read_uv_transform(&material, source);
    material.texture_has_transparency =
        material.texture && sp_cached_image_traits(material.texture).has_transparency;
    return material;
}

sp_imported_material *sp_read_materials(const struct aiScene *scene, sp_import_context *context) {
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    texture_finder finder = {scene, context, by_name};
    sp_imported_material *materials = sp_new(sp_imported_material, scene->mNumMaterials);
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

void sp_bake_material(const sp_imported_material *material, const struct aiColor4D *tint,
                      sp_vertex *vertex) {
    const float *base =
        tint && material->is_default ? (const float[]){1, 1, 1, 1} : material->color;
    const float color[4] = {base[0] * (tint ? tint->r : 1), base[1] * (tint ? tint->g : 1),
                            base[2] * (tint ? tint->b : 1), base[3] * (tint ? tint->a : 1)};
    for (int i = 0; i < 3; i++)
        vertex->color[i] = to_byte(material->linear ? to_srgb(color[i]) : color[i]);
    vertex->color[3] = material->blended ? to_byte(color[3]) : 255;
    vertex->roughness = material->roughness;
    vertex->metallic = material->metallic;
    vertex->paint = material->paint ? 255 : 0;
    vertex->sampling = material->sampling;
}

void sp_map_uv(const sp_imported_material *material, double u, double v, sp_vertex *vertex) {
    for (int axis = 0; axis < 2; axis++) {
        const double *map = material->uv_map[axis];
        vertex->uv[axis] = (float)(map[0] * u + map[1] * v + map[2]);
    }
}
