// Opens a glTF document, and reads its buffers and buffer views.
#include "importer/gltf/gltf.h"

#include <meshoptimizer.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, DEEPEST_JSON = 256 };

// The part of `bytes` that is asked for; or NULL if that runs past the end.
static GBytes *region(GBytes *bytes, size_t offset, size_t length) {
    return offset + length <= g_bytes_get_size(bytes)
               ? g_bytes_new_from_bytes(bytes, offset, length)
               : NULL;
}

static GBytes *chunk_at(GBytes *glb, size_t offset) {
    const uint8_t *header = g_bytes_get_region(glb, 1, offset, CHUNK_HEADER);
    uint32_t length = 0;
    if (header)
        memcpy(&length, header, sizeof length);
    return header ? region(glb, offset + CHUNK_HEADER, GUINT32_FROM_LE(length)) : NULL;
}

static json_object *parse(GBytes *text, char **error) {
    json_tokener *parser = json_tokener_new_ex(DEEPEST_JSON);
    size_t length = 0;
    const char *start = g_bytes_get_data(text, &length);
    json_object *root =
        json_tokener_parse_ex(parser, start ? start : "", (int)MIN(length, INT_MAX));
    const enum json_tokener_error fault = json_tokener_get_error(parser);
    if (fault == json_tokener_continue)
        sp_fail(error, "it is damaged (its JSON is cut short)");
    else if (!root)
        sp_fail(error, "it is damaged (at byte %zu of its JSON: %s)",
                json_tokener_get_parse_end(parser), json_tokener_error_desc(fault));
    json_tokener_free(parser);
    return root;
}

bool sp_gltf_open(sp_gltf *gltf, sp_import_context *context, GBytes *contents, char **error) {
    *gltf =
        (sp_gltf){.context = context,
                  .bytes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
                  .images = g_hash_table_new(NULL, NULL),
                  .materials = g_hash_table_new_full(NULL, NULL, NULL, free)};
    const char *header = g_bytes_get_region(contents, 1, 0, GLB_HEADER);
    const bool binary = header && memcmp(header, "glTF", 4) == 0;
    if (binary && header[4] == 1)
        return sp_fail(error, "it is binary glTF of version 1, so save it again as version 2");
    g_autoptr(GBytes) text = binary ? chunk_at(contents, GLB_HEADER) : g_bytes_ref(contents);
    if (!text)
        return sp_fail(error, "it is damaged (it is cut short)");
    if (binary)
        gltf->binary_chunk = chunk_at(contents, GLB_HEADER + CHUNK_HEADER + g_bytes_get_size(text));
    gltf->root = parse(text, error);
    return gltf->root;
}

void sp_gltf_close(sp_gltf *gltf) {
    json_object_put(gltf->root);
    g_bytes_unref(gltf->binary_chunk);
    g_hash_table_unref(gltf->bytes);
    g_hash_table_unref(gltf->images);
    g_hash_table_unref(gltf->materials);
}

sp_json sp_gltf_entry(const sp_gltf *gltf, const char *list, sp_json index) {
    return sp_json_item(sp_json_member(gltf->root, list), sp_json_as_size(index, SP_JSON_NO_SIZE));
}

sp_json sp_gltf_extension(sp_json object, const char *name) {
    return sp_json_member(sp_json_member(object, "extensions"), name);
}

GBytes *sp_gltf_load_uri(const sp_gltf *gltf, const char *uri, char **error) {
    const char *comma = strchr(uri, ',');
    if (g_str_has_prefix(uri, "data:") && comma) {
        size_t length = 0;
        uint8_t *decoded = g_base64_decode(comma + 1, &length);
        return g_bytes_new_take(decoded, length);
    }
    SP_AUTOFREE char *path = sp_import_find(gltf->context, gltf->context->path, uri, error);
    GBytes *contents = path ? sp_model_file_contents(path) : NULL;
    if (path && !contents)
        sp_fail(error, "it cannot be read");
    return contents;
}

static GBytes *load_buffer(const sp_gltf *gltf, sp_json buffer, char **error) {
    const char *uri = sp_json_text(buffer, "uri");
    if (!*uri && gltf->binary_chunk &&
        buffer == sp_json_item(sp_json_member(gltf->root, "buffers"), 0))
        return g_bytes_ref(gltf->binary_chunk);
    SP_AUTOFREE char *why = NULL;
    GBytes *bytes = *uri ? sp_gltf_load_uri(gltf, uri, &why) : NULL;
    if (why)
        sp_fail(error, "its buffer is '%.200s', but %s", uri, why);
    else if (!bytes)
        sp_fail(error, "its buffer is missing or cut short");
    return bytes;
}

// The bytes that an object's buffer, byteOffset and byteLength give.
static GBytes *stored_bytes(sp_gltf *gltf, sp_json range, char **error) {
    sp_json buffer = sp_gltf_entry(gltf, "buffers", sp_json_member(range, "buffer"));
    GBytes *whole = g_hash_table_lookup(gltf->bytes, buffer);
    if (!whole && (whole = load_buffer(gltf, buffer, error)))
        g_hash_table_insert(gltf->bytes, (gpointer)buffer, whole);
    GBytes *bytes = whole ? region(whole, sp_json_size(range, "byteOffset", 0),
                                   sp_json_size(range, "byteLength", 0))
                          : NULL;
    if (!bytes)
        sp_fail(error, "its data runs past the end of its buffer");
    return bytes;
}

static bool undo_filter(const char *filter, uint8_t *items, size_t count, size_t stride) {
    if (g_str_equal(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(items, count, stride);
    else if (g_str_equal(filter, "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(items, count, stride);
    else if (g_str_equal(filter, "EXPONENTIAL"))
        meshopt_decodeFilterExp(items, count, stride);
    else
        return !*filter || g_str_equal(filter, "NONE");
    return true;
}

// meshoptimizer asserts on the strides and counts that are refused here.
static bool decode_meshopt(sp_json packing, GBytes *packed, uint8_t *items, size_t count,
                           size_t stride) {
    const char *mode = sp_json_text(packing, "mode");
    size_t length = 0;
    const uint8_t *bytes = g_bytes_get_data(packed, &length);
    if (g_str_equal(mode, "ATTRIBUTES"))
        return stride % 4 == 0 &&
               meshopt_decodeVertexBuffer(items, count, stride, bytes, length) == 0 &&
               undo_filter(sp_json_text(packing, "filter"), items, count, stride);
    if (stride != 2 && stride != 4)
        return false;
    if (g_str_equal(mode, "TRIANGLES"))
        return count % 3 == 0 &&
               meshopt_decodeIndexBuffer(items, count, stride, bytes, length) == 0;
    return meshopt_decodeIndexSequence(items, count, stride, bytes, length) == 0;
}

static GBytes *unpacked_bytes(sp_gltf *gltf, sp_json packing, char **error) {
    g_autoptr(GBytes) packed = stored_bytes(gltf, packing, error);
    const size_t count = sp_json_size(packing, "count", 0);
    const size_t stride = sp_json_size(packing, "byteStride", 0);
    SP_AUTOFREE uint8_t *items = packed && stride <= 256 ? sp_new(uint8_t, count * stride) : NULL;
    if (items && decode_meshopt(packing, packed, items, count, stride))
        return g_bytes_new_take(sp_take(&items), count * stride);
    sp_fail(error, "its meshopt data cannot be decoded");
    return NULL;
}

GBytes *sp_gltf_view(sp_gltf *gltf, sp_json index, char **error) {
    sp_json view = sp_gltf_entry(gltf, "bufferViews", index);
    GBytes *bytes = g_hash_table_lookup(gltf->bytes, view);
    if (bytes)
        return bytes;
    sp_json packing = sp_gltf_extension(view, "EXT_meshopt_compression");
    bytes = packing ? unpacked_bytes(gltf, packing, error) : stored_bytes(gltf, view, error);
    if (bytes)
        g_hash_table_insert(gltf->bytes, (gpointer)view, bytes);
    return bytes;
}
