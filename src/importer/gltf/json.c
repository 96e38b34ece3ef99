#include "importer/gltf/gltf.h"

sp_json sp_json_member(sp_json object, const char *key) {
    return json_object_is_type(object, json_type_object) ? json_object_object_get(object, key)
                                                         : NULL;
}

size_t sp_json_length(sp_json array) {
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

sp_json sp_json_item(sp_json array, size_t index) {
    return index < sp_json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

double sp_json_as_number(sp_json value, double otherwise) {
    return json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int)
               ? json_object_get_double(value)
               : otherwise;
}

const char *sp_json_as_text(sp_json value) {
    return json_object_is_type(value, json_type_string)
               ? json_object_get_string((json_object *)value)
               : "";
}

double sp_json_number(sp_json object, const char *key, double otherwise) {
    return sp_json_as_number(sp_json_member(object, key), otherwise);
}

const char *sp_json_text(sp_json object, const char *key) {
    return sp_json_as_text(sp_json_member(object, key));
}

bool sp_json_is_true(sp_json object, const char *key) {
    return json_object_get_boolean(sp_json_member(object, key));
}

size_t sp_json_as_size(sp_json value, size_t otherwise) {
    const double number = sp_json_as_number(value, (double)otherwise);
    return number >= 0 && number < SP_JSON_NO_SIZE ? (size_t)number : SP_JSON_NO_SIZE;
}

size_t sp_json_size(sp_json object, const char *key, size_t otherwise) {
    return sp_json_as_size(sp_json_member(object, key), otherwise);
}

void sp_json_numbers(sp_json object, const char *key, double *numbers, size_t count) {
    sp_json list = sp_json_member(object, key);
    for (size_t i = 0; i < count; i++)
        numbers[i] = sp_json_as_number(sp_json_item(list, i), numbers[i]);
}
