// Reads an accessor's numbers, whatever their type and layout.
#include "importer/gltf/gltf.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

static size_t size_of(size_t type) {
    return type == BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT   ? 4
                                                     : 0;
}

static size_t width_of(const char *type) {
    static const char *const names[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    for (size_t width = 0; width < SP_COUNT_OF(names); width++)
        if (g_strcmp0(names[width], type) == 0)
            return width;
    return 0;
}

static double number_at(const uint8_t *bytes, size_t type) {
    uint32_t bits = 0;
    for (size_t i = 0; i < size_of(type); i++)
        bits |= (uint32_t)bytes[i] << 8 * i;
    float real = 0;
    memcpy(&real, &bits, sizeof real);
    if (type == BYTE || type == SHORT)
        return type == BYTE ? (int8_t)bits : (int16_t)bits;
    return type == FLOAT ? (double)real : (double)bits;
}

// Gives `values`, whose count and width are set, the numbers at a bufferView and byteOffset.
static bool read_numbers(sp_gltf *gltf, sp_json place, size_t type, sp_gltf_values *values,
                         char **error) {
    sp_json index = sp_json_member(place, "bufferView");
    GBytes *view = sp_gltf_view(gltf, index, error);
    const size_t size = size_of(type);
    const size_t stated = sp_json_size(sp_gltf_entry(gltf, "bufferViews", index), "byteStride", 0);
    const size_t stride = stated > 0 ? stated : size * values->width;
    const uint8_t *bytes =
        view && size > 0 && values->count > 0
            ? g_bytes_get_region(view, 1, sp_json_size(place, "byteOffset", 0),
                                 (values->count - 1) * stride + size * values->width)
            : NULL;
    if (!bytes)
        return sp_fail(error, "an accessor does not fit its buffer view");
    values->numbers = sp_new(double, values->count * values->width);
    for (size_t i = 0; i < values->count; i++)
        for (size_t j = 0; j < values->width; j++)
            values->numbers[i * values->width + j] = number_at(bytes + i * stride + j * size, type);
    return true;
}

static bool apply_sparse(sp_gltf *gltf, sp_json sparse, size_t type, const sp_gltf_values *values,
                         char **error) {
    sp_json where = sp_json_member(sparse, "indices");
    g_auto(sp_gltf_values) places = {.count = sp_json_size(sparse, "count", 0), .width = 1};
    g_auto(sp_gltf_values) changes = {.count = places.count, .width = values->width};
    if (!read_numbers(gltf, where, sp_json_size(where, "componentType", 0), &places, error) ||
        !read_numbers(gltf, sp_json_member(sparse, "values"), type, &changes, error))
        return false;
    sp_assume(places.numbers && changes.numbers);
    for (size_t i = 0; i < places.count; i++) {
        if (!(places.numbers[i] >= 0 && places.numbers[i] < (double)values->count))
            return sp_fail(error, "a sparse accessor has an index out of range");
        memcpy(values->numbers + (size_t)places.numbers[i] * values->width,
               changes.numbers + i * values->width, values->width * sizeof(double));
    }
    return true;
}

void sp_gltf_normalize(sp_json accessor, sp_gltf_values *values) {
    const size_t type = sp_json_size(accessor, "componentType", 0);
    if (!sp_json_is_true(accessor, "normalized") || type == FLOAT)
        return;
    const double most = ldexp(1, 8 * (int)size_of(type) - (type == BYTE || type == SHORT)) - 1;
    for (size_t i = 0; i < values->count * values->width; i++)
        values->numbers[i] = fmax(values->numbers[i] / most, -1);
}

bool sp_gltf_read_accessor(sp_gltf *gltf, sp_json index, size_t least_width, sp_gltf_values *values,
                           char **error) {
    if (!index)
        return true;
    sp_json accessor = sp_gltf_entry(gltf, "accessors", index);
    sp_json sparse = sp_json_member(accessor, "sparse");
    const size_t type = sp_json_size(accessor, "componentType", 0);
    *values = (sp_gltf_values){.count = sp_json_size(accessor, "count", 0),
                               .width = width_of(sp_json_text(accessor, "type"))};
    if (values->width < least_width)
        return sp_fail(error, "an accessor is missing, or is of the wrong type");
    if (!sp_json_member(accessor, "bufferView"))
        values->numbers = sp_new_zeroed(double, values->count * values->width);
    else if (!read_numbers(gltf, accessor, type, values, error))
        return false;
    if (sparse && !apply_sparse(gltf, sparse, type, values, error))
        return false;
    sp_gltf_normalize(accessor, values);
    return true;
}
