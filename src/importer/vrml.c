// Reads VRML97, and VRML 1.0, through Coin.
#include "importer/coin.h"
#include "importer/material.h"

#include <meshoptimizer.h>
#include <zlib.h>

// VRML's shininess is a share of this Phong exponent.
#define GREATEST_EXPONENT 128

struct sp_coin_listener {
    sp_import_context *context;
    sp_raw_model *model;
    int part;
    SP_ARRAY(const char *) files; // the nested files being walked; NULL for a file not found
    GPtrArray *texts;
    sp_imported_material material; // of the shape that is being walked
    bool texture_is_grey;
    bool any_paint;
    bool overrun;      // a mesh refers to more than it has
    char *parse_error; // Coin's first error in the latest file
};

static bool is_open(const sp_coin_listener *in, const char *path) {
    sp_each(file, &in->files) {
        if (*file == path)
            return true;
    }
    return false;
}

// Every path to one file gives the same pointer.
static const char *canonical_path(const char *path) {
    SP_AUTOFREE char *real = sp_real_path(path);
    return g_intern_string(real);
}

// The first URL whose file is found, or else the first of all.
static const char *choose(const sp_coin_listener *in, const char *const *urls) {
    for (const char *const *url = urls; *url; url++) {
        SP_AUTOFREE char *path = sp_import_find(in->context, *sp_last(&in->files), *url, NULL);
        if (path)
            return *url;
    }
    return *urls && **urls ? *urls : NULL;
}

static void warn_left_out(const sp_coin_listener *in, const char *name, const char *error) {
    sp_import_warn(in->context, "file", name, error, "it is left out");
}

const char *sp_coin_find(sp_coin_listener *in, const char *from, const char *url) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *path = sp_import_find(in->context, from, url, &error);
    if (path && is_open(in, canonical_path(path)))
        sp_fail(&error, "it includes itself");
    if (error)
        warn_left_out(in, url, error);
    return error ? NULL : canonical_path(path);
}

// Coin decompresses a file itself only where zlib's development files are installed.
static GBytes *unzip(const char *path) {
    gzFile file = gzopen(path, "rb");
    GString *text = g_string_new(NULL);
    char bytes[64 << 10];
    for (int length; (length = gzread(file, bytes, sizeof bytes)) > 0;)
        g_string_append_len(text, bytes, length);
    const bool whole = gzclose(file) == Z_OK;
    return g_string_free_to_bytes(whole ? text : g_string_truncate(text, 0));
}

const char *sp_coin_read(sp_coin_listener *in, const char *path, size_t *length) {
    GBytes *text = sp_file_starts(path, "\x1F\x8B") ? unzip(path) : sp_model_file_contents(path);
    if (text)
        g_ptr_array_add(in->texts, text);
    return text ? g_bytes_get_data(text, length) : NULL;
}

// Coin writes "Coin read error: WHAT\n\tOccurred at line N in FILE". It has no decoder for images,
// and says so of each image.
void sp_coin_report_error(sp_coin_listener *in, const char *message) {
    if (in->parse_error || strstr(message, "Could not read texture"))
        return;
    const char *what = strstr(message, ": ");
    const char *where = strstr(message, "at line");
    what = what ? what + strlen(": ") : message;
    in->parse_error = sp_format(
        "line %d: %.*s", where ? (int)g_ascii_strtoll(where + strlen("at line"), NULL, 10) : 1,
        (int)MIN(strcspn(what, "\n"), 160), what);
}

static void fail_as_damaged(const sp_coin_listener *in, char **error) {
    sp_fail(error, "it is damaged (%s)", in->parse_error ? in->parse_error : "it is not VRML");
}

const char *sp_coin_begin_inline(sp_coin_listener *in, const char *const *urls) {
    const char *url = choose(in, urls);
    const char *path = url ? sp_coin_find(in, *sp_last(&in->files), url) : NULL;
    sp_dispose(&in->parse_error, free);
    *sp_push(&in->files) = path;
    return path;
}

void sp_coin_end_inline(sp_coin_listener *in, bool damaged) {
    const char *path = in->files.items[--in->files.count];
    SP_AUTOFREE char *error = NULL;
    if (damaged) {
        fail_as_damaged(in, &error);
        warn_left_out(in, sp_file_name(path), error);
    }
}

void sp_coin_begin_part(sp_coin_listener *in, const char *name, const float pivot[3]) {
    in->part = sp_raw_model_add_part(in->model, name, in->part, sp_vec3_of_floats(pivot));
}

void sp_coin_end_part(sp_coin_listener *in) {
    in->part = in->model->parts.items[in->part].parent;
}

static bool has_item(const sp_coin_list *list, int corner, int face, int point) {
    const int place = list->per_vertex ? corner : face;
    const int item = list->index_count == 0      ? (list->per_vertex ? point : face)
                     : place < list->index_count ? list->indices[place]
                                                 : -1;
    return item >= 0 && item < list->count;
}

bool sp_coin_check_faces(sp_coin_listener *in, const sp_coin_list lists[SP_COIN_LISTS]) {
    for (int corner = 0, face = 0; corner < lists->index_count; corner++) {
        const int point = lists->indices[corner];
        face += point == -1;
        for (int i = 0; point != -1 && i < SP_COIN_LISTS; i++)
            in->overrun |=
                (i == 0 || lists[i].count > 0) && !has_item(&lists[i], corner, face, point);
    }
    return !in->overrun;
}

bool sp_coin_check_grid(sp_coin_listener *in, const sp_coin_list lists[SP_COIN_LISTS], int columns,
                        int rows) {
    if (columns < 2 || rows < 2)
        return false;
    for (int i = 0; i < SP_COIN_LISTS; i++) {
        const int fewer = lists[i].per_vertex ? 0 : 1;
        in->overrun |= (i == 0 || lists[i].count > 0) &&
                       lists[i].count < (int64_t)(columns - fewer) * (rows - fewer);
    }
    return !in->overrun;
}

void sp_coin_begin_shape(sp_coin_listener *in) {
    in->material = (sp_imported_material){.color = {1, 1, 1, 1}, .blended = true};
}

void sp_coin_name_material(sp_coin_listener *in, const char *name) {
    in->material.paint = sp_is_paint(name);
    in->any_paint |= in->material.paint;
}

static void use_texture(sp_coin_listener *in, const sp_image *image) {
    const sp_image_traits traits = sp_cached_image_traits(image);
    in->material.texture = image;
    in->material.texture_has_transparency = traits.has_transparency;
    in->texture_is_grey = traits.grey;
}

void sp_coin_use_image(sp_coin_listener *in, const char *const *urls) {
    const char *url = choose(in, urls);
    if (url)
        use_texture(in, sp_import_texture(in->context, *sp_last(&in->files), url));
}

void sp_coin_use_pixels(sp_coin_listener *in, const uint8_t *from_the_bottom, int width, int height,
                        int channels) {
    if (!from_the_bottom || width <= 0 || height <= 0 || channels < 1 || channels > 4)
        return;
    sp_image image = {.width = width, .height = height};
    SP_AUTOFREE uint8_t *pixels = sp_new(uint8_t, sp_image_length(&image));
    uint8_t *to = pixels;
    for (int row = height - 1; row >= 0; row--)
        for (int column = 0; column < width; column++, to += 4) {
            const uint8_t *from = from_the_bottom + ((size_t)row * width + column) * channels;
            for (int i = 0; i < 3; i++)
                to[i] = from[channels < 3 ? 0 : i];
            to[3] = channels % 2 ? 255 : from[channels - 1];
        }
    image.pixels = pixels;
    use_texture(in, sp_image_cache_copy(in->context->images, &image));
}

// A grey texture shades the material's colour, and any other texture replaces that colour.
static sp_vertex bake_vertex(sp_coin_listener *in, const sp_coin_vertex *corner) {
    const float *own = corner->color;
    const struct aiColor4D color = in->material.texture && !in->texture_is_grey
                                       ? (struct aiColor4D){1, 1, 1, own[3]}
                                       : (struct aiColor4D){own[0], own[1], own[2], own[3]};
    sp_vertex vertex = {0};
    in->material.roughness = sp_phong_roughness(GREATEST_EXPONENT * corner->shininess);
    sp_bake_material(&in->material, &color, &vertex);
    if (in->material.texture)
        memcpy(vertex.uv, (float[]){corner->uv[0], 1 - corner->uv[1]}, sizeof vertex.uv);
    return vertex;
}

// The normals say which side is the outside, whichever way the corners run and the frame mirrors.
void sp_coin_add_triangle(sp_coin_listener *in, const sp_coin_matrix frame,
                          const sp_coin_vertex corners[3]) {
    const sp_mat3 axes = {sp_vec3_of_floats(frame[0]), sp_vec3_of_floats(frame[1]),
                          sp_vec3_of_floats(frame[2])};
    const sp_mat3 normal_axes = sp_normal_matrix(&axes);
    const sp_vec3 origin =
        sp_subtract(sp_vec3_of_floats(frame[3]), in->model->parts.items[in->part].pivot);
    sp_raw_mesh *mesh =
        sp_raw_mesh_for(in->model, in->part, in->material.texture,
                        corners->color[3] < 1 || in->material.texture_has_transparency);
    const uint32_t first = mesh->vertices.count;
    sp_vec3 points[3];
    sp_vec3 outward = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        sp_vertex vertex = bake_vertex(in, &corners[i]);
        const sp_vec3 normal =
            sp_normalize(sp_apply(&normal_axes, sp_vec3_of_floats(corners[i].normal)));
        points[i] = sp_add(origin, sp_apply(&axes, sp_vec3_of_floats(corners[i].position)));
        outward = sp_add(outward, normal);
        sp_vec3_store_floats(vertex.position, points[i]);
        sp_vec3_store_floats(vertex.normal, normal);
        *sp_push(&mesh->vertices) = vertex;
    }
    const bool clockwise = sp_dot(outward, sp_cross(sp_subtract(points[1], points[0]),
                                                    sp_subtract(points[2], points[0]))) < 0;
    sp_raw_mesh_add_triangle(mesh, first, first + (clockwise ? 2 : 1), first + (clockwise ? 1 : 2));
}

// Coin gives each triangle vertices of its own, so equal vertices are joined.
static void weld(sp_raw_mesh *mesh) {
    uint32_t *indices = mesh->indices.items;
    sp_vertex *vertices = mesh->vertices.items;
    const size_t count = mesh->vertices.count;
    SP_AUTOFREE unsigned *places = sp_new(unsigned, count);
    mesh->vertices.count =
        meshopt_generateVertexRemap(places, indices, count, vertices, count, sizeof *vertices);
    meshopt_remapIndexBuffer(indices, indices, count, places);
    meshopt_remapVertexBuffer(vertices, vertices, count, sizeof *vertices, places);
}

static void finish(const sp_coin_listener *in) {
    double reach = 0;
    const double size = sp_model_size(in->model, &reach);
    sp_import_warn_if_rounded(in->context, reach, size);
    sp_each(part, &in->model->parts) {
        sp_each(mesh, &part->meshes) {
            weld(mesh);
            for (uint32_t i = 0; !in->any_paint && i < mesh->vertices.count; i++)
                mesh->vertices.items[i].paint = 255;
        }
    }
}

void sp_read_vrml(sp_import_context *context) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    sp_coin_listener in = {.context = context, .texts = texts, .model = sp_raw_model_create()};
    context->result.model = in.model;
    *sp_push(&in.files) = canonical_path(context->path);
    sp_coin_begin_shape(&in);
    if (!sp_coin_walk(&in, *in.files.items))
        fail_as_damaged(&in, &context->result.error);
    else if (in.overrun)
        sp_fail(&context->result.error, "it is damaged (a mesh uses more points, colours, normals "
                                        "or texture coordinates than it lists)");
    else
        finish(&in);
    sp_release(&in.files);
    free(in.parse_error);
}
