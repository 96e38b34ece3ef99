// Reads a glTF material, and its colour texture.
#include "importer/gltf/gltf.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

// How opaque the clearest glass is drawn, so that it can still be seen.
#define GLASS_OPACITY 0.25

static const sp_image *load_image(sp_gltf *gltf, sp_json image) {
    const char *uri = sp_json_text(image, "uri");
    SP_AUTOFREE char *error = NULL;
    g_autoptr(GBytes) loaded = *uri ? sp_gltf_load_uri(gltf, uri, &error) : NULL;
    GBytes *bytes = *uri ? loaded : sp_gltf_view(gltf, sp_json_member(image, "bufferView"), &error);
    const sp_image *decoded = bytes ? sp_import_decode_image(gltf->context, bytes, &error) : NULL;
    const char *name = *uri && !g_str_has_prefix(uri, "data:") ? uri : sp_json_text(image, "name");
    return decoded ? decoded
                   : sp_import_missing_texture(gltf->context, *name ? name : "embedded", error);
}

// A texture's own source is a PNG or JPEG. Extensions give others, with or without that source.
static const sp_image *image_of(sp_gltf *gltf, sp_json texture) {
    sp_json source = sp_json_member(texture, "source");
    if (!source)
        source = sp_json_member(sp_gltf_extension(texture, "EXT_texture_webp"), "source");
    sp_json image = sp_gltf_entry(gltf, "images", source);
    if (!image)
        return sp_import_missing_texture(gltf->context, "embedded",
                                         "it has no PNG, JPEG or WebP image");
    if (!g_hash_table_contains(gltf->images, image))
        g_hash_table_insert(gltf->images, (gpointer)image, (gpointer)load_image(gltf, image));
    return g_hash_table_lookup(gltf->images, image);
}

static uint8_t sampling_of(sp_json sampler) {
    const size_t across = sp_json_size(sampler, "wrapS", 0);
    const size_t down = sp_json_size(sampler, "wrapT", 0);
    return (across == CLAMP_TO_EDGE     ? SP_CLAMP_U
            : across == MIRRORED_REPEAT ? SP_MIRROR_U
                                        : 0) |
           (down == CLAMP_TO_EDGE     ? SP_CLAMP_V
            : down == MIRRORED_REPEAT ? SP_MIRROR_V
                                      : 0) |
           (sp_json_size(sampler, "magFilter", 0) == NEAREST ? SP_NEAREST_TEXEL : 0);
}

static void read_texture(sp_gltf *gltf, sp_json use, sp_imported_material *material) {
    sp_json texture = sp_gltf_entry(gltf, "textures", sp_json_member(use, "index"));
    sp_json transform = sp_gltf_extension(use, "KHR_texture_transform");
    material->texture = image_of(gltf, texture);
    material->sampling =
        sampling_of(sp_gltf_entry(gltf, "samplers", sp_json_member(texture, "sampler")));
    material->uv_set =
        (unsigned)sp_json_size(transform, "texCoord", sp_json_size(use, "texCoord", 0));
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    sp_json_numbers(transform, "offset", offset, 2);
    sp_json_numbers(transform, "scale", scale, 2);
    const double c = cos(sp_json_number(transform, "rotation", 0));
    const double s = sin(sp_json_number(transform, "rotation", 0));
    const double map[2][3] = {{scale[0] * c, scale[1] * s, offset[0]},
                              {-scale[0] * s, scale[1] * c, offset[1]}};
    memcpy(material->uv_map, map, sizeof map);
}

// The renderer cuts at an alpha of one half, so the texture's alpha is bent to put `cutoff` there.
static const sp_image *with_cutoff(sp_image_cache *images, const sp_image *image, double cutoff) {
    SP_AUTOFREE uint8_t *pixels = sp_duplicate(image->pixels, sp_image_length(image));
    for (size_t i = 3; i < sp_image_length(image); i += 4) {
        const double alpha = pixels[i] / 255.0;
        const double above = cutoff < 1 ? (alpha - cutoff) / (1 - cutoff) : 1;
        pixels[i] = (uint8_t)(alpha < cutoff ? 127 * alpha / cutoff : 128.5 + 127 * above);
    }
    return sp_image_cache_copy(images, &(sp_image){image->width, image->height, pixels});
}

static void read_alpha(const sp_gltf *gltf, sp_json source, sp_imported_material *material) {
    const char *mode = sp_json_text(source, "alphaMode");
    const double clear = sp_json_number(sp_gltf_extension(source, "KHR_materials_transmission"),
                                        "transmissionFactor", 0);
    const bool has_holes =
        material->texture && sp_cached_image_traits(material->texture).has_transparency;
    const double cutoff = sp_json_number(source, "alphaCutoff", 0.5) / material->color[3];
    if (g_str_equal(mode, "BLEND")) {
        material->texture_has_transparency = has_holes;
    } else if (g_str_equal(mode, "MASK") && cutoff > 1) {
        material->color[3] = 0;
    } else {
        const bool cut = g_str_equal(mode, "MASK") && cutoff > 0;
        material->color[3] = 1;
        material->sampling |= !has_holes ? 0 : cut ? SP_CUT_OUT : SP_IGNORE_ALPHA;
        if (has_holes && cut && cutoff != 0.5)
            material->texture = with_cutoff(gltf->context->images, material->texture, cutoff);
    }
    material->color[3] *= (float)(1 - (1 - GLASS_OPACITY) * clear);
    material->blended = g_str_equal(mode, "BLEND") || material->color[3] < 1;
}

static bool has_paint(const sp_gltf *gltf) {
    sp_json materials = sp_json_member(gltf->root, "materials");
    for (size_t i = 0; i < sp_json_length(materials); i++)
        if (sp_is_paint(sp_json_text(sp_json_item(materials, i), "name")))
            return true;
    return false;
}

static sp_imported_material read_material(sp_gltf *gltf, sp_json source) {
    sp_json glossy = sp_gltf_extension(source, "KHR_materials_pbrSpecularGlossiness");
    sp_json base = glossy ? glossy : sp_json_member(source, "pbrMetallicRoughness");
    double color[4] = {1, 1, 1, 1};
    sp_json_numbers(base, glossy ? "diffuseFactor" : "baseColorFactor", color, 4);
    sp_imported_material material = {
        .color = {(float)color[0], (float)color[1], (float)color[2], (float)color[3]},
        .linear = true,
        .paint = sp_is_paint(sp_json_text(source, "name")) || !has_paint(gltf)};
    // A factor that only scales a texture says nothing of the surface.
    if (sp_json_member(base, glossy ? "specularGlossinessTexture" : "metallicRoughnessTexture"))
        sp_set_finish(&material, 1, 1);
    else if (glossy)
        sp_set_finish(&material, (float)(1 - sp_json_number(base, "glossinessFactor", 1)), 0);
    else
        sp_set_finish(&material, (float)sp_json_number(base, "roughnessFactor", 1),
                      (float)sp_json_number(base, "metallicFactor", 1));
    sp_json use = sp_json_member(base, glossy ? "diffuseTexture" : "baseColorTexture");
    if (use)
        read_texture(gltf, use, &material);
    read_alpha(gltf, source, &material);
    return material;
}

const sp_imported_material *sp_gltf_material(sp_gltf *gltf, sp_json primitive) {
    sp_json source = sp_gltf_entry(gltf, "materials", sp_json_member(primitive, "material"));
    if (!g_hash_table_contains(gltf->materials, source)) {
        const sp_imported_material read = read_material(gltf, source);
        g_hash_table_insert(gltf->materials, (gpointer)source, sp_duplicate(&read, sizeof read));
    }
    return g_hash_table_lookup(gltf->materials, source);
}
