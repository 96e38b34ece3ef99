// What the files of the glTF 2 reader share. Nothing in a document is trusted: a number that is out
// of range, or a member that is missing, reads as NULL or as the default.
#pragma once

#include "importer/builder.h"
#include "importer/material.h"

#include <json-c/json.h>

typedef const json_object *sp_json;

// Each of these takes NULL, or a value of the wrong type, as an empty one.
sp_json sp_json_member(sp_json object, const char *key);
size_t sp_json_length(sp_json array);
sp_json sp_json_item(sp_json array, size_t index);
double sp_json_as_number(sp_json value, double otherwise);
const char *sp_json_as_text(sp_json value); // "" if it is no text
double sp_json_number(sp_json object, const char *key, double otherwise);
const char *sp_json_text(sp_json object, const char *key);
bool sp_json_is_true(sp_json object, const char *key);

// A count, an offset or an index. SP_JSON_NO_SIZE, which no range check passes, if it is negative
// or huge.
#define SP_JSON_NO_SIZE ((size_t)UINT32_MAX)
size_t sp_json_as_size(sp_json value, size_t otherwise);
size_t sp_json_size(sp_json object, const char *key, size_t otherwise);

// Overwrites as many of the `count` numbers as the member gives.
void sp_json_numbers(sp_json object, const char *key, double *numbers, size_t count);

typedef struct sp_gltf {
    sp_import_context *context;
    json_object *root;
    GBytes *binary_chunk;  // of a GLB file, or NULL
    GHashTable *bytes;     // the GBytes of each buffer and buffer view that has been read
    GHashTable *images;    // the sp_image of each image that has been read
    GHashTable *materials; // the sp_imported_material of each material that has been read
} sp_gltf;

// Takes the text of a .gltf file, or the bytes of a GLB file. Close it even after a failure.
bool sp_gltf_open(sp_gltf *gltf, sp_import_context *context, GBytes *contents, char **error);
void sp_gltf_close(sp_gltf *gltf);

// The entry that `index` stands for in one of the document's lists, such as "meshes".
sp_json sp_gltf_entry(const sp_gltf *gltf, const char *list, sp_json index);

sp_json sp_gltf_extension(sp_json object, const char *name);

// What a data URI holds, or the file that sp_import_find gives. The caller unrefs the bytes.
GBytes *sp_gltf_load_uri(const sp_gltf *gltf, const char *uri, char **error);

// A buffer view's bytes, decompressed. They last until the document is closed.
GBytes *sp_gltf_view(sp_gltf *gltf, sp_json index, char **error);

// `count` elements of `width` numbers each. The caller frees `numbers`.
typedef struct sp_gltf_values {
    double *numbers;
    size_t count, width;
} sp_gltf_values;

static inline void sp_gltf_values_release(sp_gltf_values *values) {
    free(values->numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sp_gltf_values, sp_gltf_values_release)

// Reads an accessor whose elements have at least `least_width` numbers. With no `index`, it
// succeeds and gives no numbers.
bool sp_gltf_read_accessor(sp_gltf *gltf, sp_json index, size_t least_width, sp_gltf_values *values,
                           char **error);

// Maps an accessor's integers to 0..1 or -1..1, if the accessor asks for that.
void sp_gltf_normalize(sp_json accessor, sp_gltf_values *values);

// A primitive's material, which lasts until the document is closed.
const sp_imported_material *sp_gltf_material(sp_gltf *gltf, sp_json primitive);

// How a node deforms its mesh at rest.
typedef struct sp_gltf_pose {
    sp_json weights;                    // of the morph targets, or NULL
    SP_ARRAY(sp_node_transform) joints; // from the mesh's frame to the model's; empty with no skin
} sp_gltf_pose;

// Fills an empty surface, which the caller releases even after a failure.
bool sp_gltf_read_primitive(sp_gltf *gltf, sp_json primitive, const sp_gltf_pose *pose,
                            sp_imported_surface *surface, char **error);

// Sets the context's model to the document's scene.
void sp_gltf_read_scene(sp_gltf *gltf);
