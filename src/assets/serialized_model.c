// The format, in the machine's byte order. A number has 32 bits. A list is its count, then its
// items, and a text is a list of bytes.
//
//   whole:  SIGNATURE, list of files, error or "", list of warnings, and if there is no error:
//           was_z_up, whether there is a map conversion, that conversion, list of images,
//           list of parts
//   map:    name of the grid, origin, x_axis and rise as six doubles
//   image:  width, height, pixels
//   part:   name, parent, pivot as three doubles, joint's kind, its limits as two doubles,
//           linkage, list of meshes
//   mesh:   image's number or NO_IMAGE, translucent, list of sp_vertex, list of indices
#include "assets/serialized_model.h"

#include "base/error.h"
#include "trace/characters.h"

#define SIGNATURE "siteplay model " SITEPLAY_VERSION
#define NO_IMAGE UINT32_MAX

typedef SP_ARRAY(const sp_image *) texture_list;

void sp_import_result_release(sp_import_result *result) {
    sp_dispose(&result->model, sp_raw_model_destroy);
    sp_dispose(&result->error, free);
    sp_text_list_release(&result->warnings);
    sp_text_list_release(&result->files);
}

static void write_number(FILE *output, uint32_t number) {
    fwrite(&number, sizeof number, 1, output);
}

static void write_list(FILE *output, const void *items, size_t count, size_t item_size) {
    write_number(output, (uint32_t)count);
    if (count > 0)
        fwrite(items, item_size, count, output);
}

static void write_texts(FILE *output, const sp_text_list *texts) {
    write_number(output, texts->count);
    sp_each(text, texts) {
        write_list(output, *text, strlen(*text), 1);
    }
}

static uint32_t texture_number(const texture_list *textures, const sp_image *image) {
    for (uint32_t i = 0; i < textures->count; i++)
        if (textures->items[i] == image)
            return i;
    return NO_IMAGE;
}

static void write_map(FILE *output, const sp_map_conversion *map) {
    write_number(output, map->crs != NULL);
    if (!map->crs)
        return;
    write_list(output, map->crs, strlen(map->crs), 1);
    fwrite(map->origin, sizeof map->origin, 1, output);
    fwrite(map->x_axis, sizeof map->x_axis, 1, output);
    fwrite(&map->rise, sizeof map->rise, 1, output);
}

static void write_model(FILE *output, const sp_raw_model *model) {
    texture_list textures = {0};
    sp_each(part, &model->parts) {
        sp_each(mesh, &part->meshes) {
            if (mesh->texture && texture_number(&textures, mesh->texture) == NO_IMAGE)
                *sp_push(&textures) = mesh->texture;
        }
    }
    write_number(output, model->was_z_up);
    write_map(output, &model->map);
    write_number(output, textures.count);
    sp_each(image, &textures) {
        write_number(output, (uint32_t)(*image)->width);
        write_number(output, (uint32_t)(*image)->height);
        fwrite((*image)->pixels, sp_image_length(*image), 1, output);
    }
    write_number(output, model->parts.count);
    sp_each(part, &model->parts) {
        write_list(output, part->name, strlen(part->name), 1);
        write_number(output, (uint32_t)part->parent);
        fwrite(&part->pivot, sizeof part->pivot, 1, output);
        write_number(output, part->joint.kind);
        fwrite((double[]){part->joint.low, part->joint.high}, sizeof(double), 2, output);
        write_list(output, part->linkage, part->linkage ? strlen(part->linkage) : 0, 1);
        write_number(output, part->meshes.count);
        sp_each(mesh, &part->meshes) {
            write_number(output, texture_number(&textures, mesh->texture));
            write_number(output, mesh->translucent);
            write_list(output, mesh->vertices.items, mesh->vertices.count, sizeof(sp_vertex));
            write_list(output, mesh->indices.items, mesh->indices.count, sizeof(uint32_t));
        }
    }
    sp_release(&textures);
}

bool sp_serialize_model(FILE *output, const sp_import_result *result) {
    fwrite(SIGNATURE, sizeof SIGNATURE, 1, output);
    write_texts(output, &result->files);
    write_list(output, result->error, result->error ? strlen(result->error) : 0, 1);
    write_texts(output, &result->warnings);
    if (!result->error)
        write_model(output, result->model);
    return fflush(output) == 0 && !ferror(output);
}

// The unread bytes. Once damage is found their text is NULL, and each read gives nothing or 0.
typedef sp_slice unread_bytes;

static const void *read_items(unread_bytes *in, uint64_t count, size_t item_size) {
    if (!in->text || count > in->length / item_size) {
        *in = (unread_bytes){0};
        return NULL;
    }
    const char *items = in->text;
    *in = sp_slice_between(items + count * item_size, sp_slice_end(*in));
    return items;
}

static void read_value(unread_bytes *in, void *value, size_t size) {
    const void *bytes = read_items(in, 1, size);
    if (bytes)
        memcpy(value, bytes, size);
}

static uint32_t read_number(unread_bytes *in) {
    uint32_t number = 0;
    read_value(in, &number, sizeof number);
    return number;
}

static void *read_list(unread_bytes *in, uint32_t *count, uint32_t *capacity, size_t item_size) {
    const uint32_t stated = read_number(in);
    const void *items = read_items(in, stated, item_size);
    *count = *capacity = items ? stated : 0;
    return sp_duplicate(items, *count * item_size);
}

#define READ_ARRAY(in, array)                                                                      \
    ((array)->items = read_list(in, &(array)->count, &(array)->capacity, sizeof *(array)->items))

// A path may be any bytes, but a name or a message must be UTF-8.
static char *read_text(unread_bytes *in, bool is_path) {
    const uint32_t length = read_number(in);
    const char *text = read_items(in, length, 1);
    if (text && !is_path && !sp_is_utf8((sp_slice){text, length}))
        *in = (unread_bytes){0};
    return sp_format("%.*s", (int)MIN(length, INT32_MAX), in->text ? text : "");
}

static void read_texts(unread_bytes *in, bool are_paths, sp_text_list *texts) {
    for (uint32_t left = read_number(in); left > 0 && in->text; left--)
        *sp_push(texts) = read_text(in, are_paths);
}

static const sp_image *read_image(unread_bytes *in, sp_image_cache *images) {
    const uint32_t width = read_number(in);
    const uint32_t height = read_number(in);
    const sp_image image = {(int)width, (int)height, read_items(in, (uint64_t)width * height, 4)};
    const bool valid = image.pixels && image.width > 0 && image.height > 0;
    return valid ? sp_image_cache_copy(images, &image) : NULL;
}

static void read_part(unread_bytes *in, const texture_list *textures, sp_raw_part *part) {
    *part = (sp_raw_part){.name = read_text(in, false)};
    part->parent = (int)read_number(in);
    read_value(in, &part->pivot, sizeof part->pivot);
    part->joint.kind = (sp_joint_kind)read_number(in);
    read_value(in, &part->joint.low, sizeof part->joint.low);
    read_value(in, &part->joint.high, sizeof part->joint.high);
    part->linkage = read_text(in, false);
    for (uint32_t left = read_number(in); left > 0 && in->text; left--) {
        sp_raw_mesh *mesh = sp_push(&part->meshes);
        const uint32_t texture = read_number(in);
        mesh->texture = texture < textures->count ? textures->items[texture] : NULL;
        mesh->translucent = read_number(in);
        READ_ARRAY(in, &mesh->vertices);
        READ_ARRAY(in, &mesh->indices);
    }
}

static void read_map(unread_bytes *in, sp_map_conversion *map) {
    if (!read_number(in))
        return;
    map->crs = read_text(in, false);
    read_value(in, map->origin, sizeof map->origin);
    read_value(in, map->x_axis, sizeof map->x_axis);
    read_value(in, &map->rise, sizeof map->rise);
}

static sp_raw_model *read_model(unread_bytes *in, sp_image_cache *images) {
    sp_raw_model *model = sp_new_zeroed(sp_raw_model, 1);
    model->was_z_up = read_number(in);
    read_map(in, &model->map);
    texture_list textures = {0};
    for (uint32_t left = read_number(in); left > 0 && in->text; left--)
        *sp_push(&textures) = read_image(in, images);
    for (uint32_t left = read_number(in); left > 0 && in->text; left--)
        read_part(in, &textures, sp_push(&model->parts));
    sp_release(&textures);
    return model;
}

bool sp_deserialize_model(sp_slice bytes, sp_image_cache *images, sp_import_result *result) {
    const char *signature = read_items(&bytes, 1, sizeof SIGNATURE);
    if (!signature || memcmp(signature, SIGNATURE, sizeof SIGNATURE) != 0)
        return false;
    read_texts(&bytes, true, &result->files);
    SP_AUTOFREE char *error = read_text(&bytes, false);
    read_texts(&bytes, false, &result->warnings);
    result->model = *error ? NULL : read_model(&bytes, images);
    if (!bytes.text || bytes.length > 0)
        sp_fail(&result->error, "it is damaged");
    if (*error)
        sp_fail(&result->error, "%s", error);
    if (result->error || !sp_raw_model_check(result->model, &result->error))
        sp_dispose(&result->model, sp_raw_model_destroy);
    return true;
}
