#include "app/export/obj.h"

#include "base/array.h"
#include "base/random.h"
#include "siteplay/siteplay.h"

#include <glib.h>
#include <inttypes.h>

enum { LONGEST_WORD = 200, MOST_MATERIALS = 32 };

// Red, green, blue, alpha and roughness, a byte each from the lowest.
enum { CHANNELS = 5, ALPHA = 3, ROUGHNESS = 4 };
#define EVERY_SHADE UINT64_MAX
#define MAIN_SHADES 0xC0C0C0C0C0U

typedef struct face {
    uint32_t places[3], normals[3]; // the file's numbers for them
    uint64_t look;
} face;

struct sp_obj {
    FILE *shapes, *materials;
    sp_units units;
    sp_vec3 origin;
    double extent;
    uint32_t place_count, normal_count;
    GHashTable *names;    // to how often each has been asked for
    GHashTable *looks;    // those that are in the file of materials
    GHashTable *textures; // to their mean colour

    // For the group in hand.
    SP_ARRAY(sp_vec3) places;
    GHashTable *welded; // some of `places`
    SP_ARRAY(uint32_t) place_of_vertex;
    SP_ARRAY(face) faces;
};

static guint hash_place(gconstpointer place) {
    uint64_t words[3];
    memcpy(words, place, sizeof words);
    return (guint)sp_hash_word(sp_hash_word(sp_hash_word(0, words[0]), words[1]), words[2]);
}

static gboolean is_same_place(gconstpointer a, gconstpointer b) {
    return sp_vec3_equal(*(const sp_vec3 *)a, *(const sp_vec3 *)b);
}

sp_obj *sp_obj_create(FILE *shapes, FILE *materials, const char *library, sp_units units,
                      sp_vec3 origin) {
    sp_obj *obj = sp_new(sp_obj, 1);
    *obj = (sp_obj){.shapes = shapes,
                    .materials = materials,
                    .units = units,
                    .origin = origin,
                    .names = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL),
                    .looks = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL),
                    .textures = g_hash_table_new_full(NULL, NULL, NULL, free),
                    .welded = g_hash_table_new(hash_place, is_same_place)};
    fprintf(shapes, "# siteplay %s. Lengths in %s, %s up, from (%.15g,%.15g,%.15g).\nmtllib %s\n",
            sp_version(), sp_length_name(units), units.z_up ? "Z" : "Y", origin.x, origin.y,
            origin.z, library);
    return obj;
}

void sp_obj_destroy(sp_obj *obj) {
    g_hash_table_destroy(obj->names);
    g_hash_table_destroy(obj->looks);
    g_hash_table_destroy(obj->textures);
    g_hash_table_destroy(obj->welded);
    sp_release(&obj->places);
    sp_release(&obj->place_of_vertex);
    sp_release(&obj->faces);
    free(obj);
}

double sp_obj_extent(const sp_obj *obj) {
    return obj->extent;
}

char *sp_obj_word(const char *name) {
    SP_AUTOFREE char *valid = g_utf8_make_valid(name, -1);
    GString *word = g_string_new(*name ? "" : "_");
    for (const char *at = valid; *at && word->len < LONGEST_WORD; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        const bool safe =
            g_unichar_isgraph(letter) && !g_unichar_isspace(letter) && !strchr("#\\", *at);
        g_string_append_unichar(word, safe ? letter : '_');
    }
    return g_string_free(word, false);
}

static void write_name(sp_obj *obj, const char *name) {
    SP_AUTOFREE char *word = sp_obj_word(name);
    size_t uses = GPOINTER_TO_SIZE(g_hash_table_lookup(obj->names, word));
    SP_AUTOFREE char *unique = sp_copy_text(word);
    while (g_hash_table_contains(obj->names, unique)) {
        free(unique);
        unique = sp_format("%s.%zu", word, ++uses);
    }
    fprintf(obj->shapes, "g %s\no %s\n", unique, unique);
    g_hash_table_insert(obj->names, sp_take(&word), GSIZE_TO_POINTER(uses));
    g_hash_table_insert(obj->names, sp_take(&unique), GSIZE_TO_POINTER(1));
}

static sp_vec3 widened(const float v[3]) {
    return (sp_vec3){v[0], v[1], v[2]};
}

// `places` has room, so the table's keys do not move.
static uint32_t write_place(sp_obj *obj, sp_vec3 place) {
    sp_vec3 *kept = &obj->places.items[obj->places.count];
    *kept = sp_add(place, (sp_vec3){0}); // -0 would hash apart from 0
    const sp_vec3 *known = g_hash_table_lookup(obj->welded, kept);
    if (known)
        return obj->place_count - (uint32_t)(kept - known) + 1;
    obj->places.count++;
    g_hash_table_add(obj->welded, kept);
    const sp_vec3 at = sp_subtract(sp_point_to_trace(obj->units, place), obj->origin);
    obj->extent = fmax(fmax(obj->extent, fabs(at.x)), fmax(fabs(at.y), fabs(at.z)));
    fprintf(obj->shapes, "v %.6f %.6f %.6f\n", at.x, at.y, at.z);
    return ++obj->place_count;
}

static void write_vertices(sp_obj *obj, const sp_mesh *mesh, const sp_mat3 *axes, sp_vec3 position,
                           bool mirrored) {
    const sp_mat3 cofactors = {sp_cross(axes->y, axes->z), sp_cross(axes->z, axes->x),
                               sp_cross(axes->x, axes->y)};
    obj->place_of_vertex.count = 0;
    for (const sp_vertex *each = mesh->vertices; each < mesh->vertices + mesh->vertex_count;
         each++) {
        *sp_push(&obj->place_of_vertex) =
            write_place(obj, sp_add(position, sp_apply(axes, widened(each->position))));
        const sp_vec3 turned = sp_unit(sp_apply(&cofactors, widened(each->normal)));
        const sp_vec3 normal = sp_axes_to_trace(obj->units, sp_times(turned, mirrored ? -1 : 1));
        fprintf(obj->shapes, "vn %.4f %.4f %.4f\n", normal.x, normal.y, normal.z);
    }
}

// From 0 to 1; white for no texture.
static const double *mean_of(sp_obj *obj, const sp_image *texture) {
    static const double white[3] = {1, 1, 1};
    const double *known = texture ? g_hash_table_lookup(obj->textures, texture) : white;
    if (known)
        return known;
    double *mean = sp_new_zeroed(double, 3);
    const size_t count = (size_t)texture->width * (size_t)texture->height;
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 3; channel++)
            mean[channel] += texture->pixels[4 * i + channel] / (UINT8_MAX * (double)count);
    g_hash_table_insert(obj->textures, (gpointer)texture, mean);
    return mean;
}

static uint64_t look_of(const sp_vertex *vertex, const sp_instance *instance,
                        const double texture[3]) {
    const double painted = instance->paint[3] * (double)vertex->paint / UINT8_MAX;
    uint64_t look = (uint64_t)vertex->roughness << 8 * ROUGHNESS |
                    (uint64_t)lround(vertex->color[3] * (double)instance->opacity) << 8 * ALPHA;
    for (int channel = 0; channel < 3; channel++)
        look |= (uint64_t)lround(texture[channel] * sp_mix(vertex->color[channel],
                                                           instance->paint[channel] * UINT8_MAX,
                                                           painted))
                << 8 * channel;
    return look;
}

static void add_mesh(sp_obj *obj, const sp_instance *instance, const sp_mesh *mesh) {
    const sp_mat3 axes = {widened(instance->axes[0]), widened(instance->axes[1]),
                          widened(instance->axes[2])};
    const bool mirrored = sp_dot(sp_cross(axes.x, axes.y), axes.z) < 0;
    const double *texture = mean_of(obj, mesh->texture);
    write_vertices(obj, mesh, &axes, sp_vec3_load(instance->position), mirrored);
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        face added = {.look = look_of(&mesh->vertices[mesh->indices[i]], instance, texture)};
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = mesh->indices[i + (mirrored ? 2 - corner : corner)];
            added.places[corner] = obj->place_of_vertex.items[vertex];
            added.normals[corner] = obj->normal_count + vertex + 1;
        }
        if (added.places[0] != added.places[1] && added.places[1] != added.places[2] &&
            added.places[2] != added.places[0])
            *sp_push(&obj->faces) = added;
    }
    obj->normal_count += (uint32_t)mesh->vertex_count;
}

static int compare_looks(gconstpointer a, gconstpointer b, gpointer shades) {
    const uint64_t first = ((const face *)a)->look & *(const uint64_t *)shades;
    const uint64_t second = ((const face *)b)->look & *(const uint64_t *)shades;
    return (first > second) - (first < second);
}

// The end of the faces that look like the first.
static const face *end_of_run(const sp_obj *obj, const face *first, uint64_t shades) {
    const face *end = first;
    while (end < obj->faces.items + obj->faces.count && !((end->look ^ first->look) & shades))
        end++;
    return end;
}

// Gives how many looks there are.
static size_t sort_faces(sp_obj *obj, uint64_t shades) {
    g_qsort_with_data(obj->faces.items, (int)obj->faces.count, sizeof(face), compare_looks,
                      &shades);
    size_t count = 0;
    for (const face *run = obj->faces.items; run < obj->faces.items + obj->faces.count; count++)
        run = end_of_run(obj, run, shades);
    return count;
}

// Ns runs from 0 to 1000, and is read back as 1000·(1 − roughness)².
static void use_material(sp_obj *obj, const face *first, const face *end) {
    uint64_t sums[CHANNELS] = {0};
    for (const face *each = first; each < end; each++)
        for (int channel = 0; channel < CHANNELS; channel++)
            sums[channel] += each->look >> 8 * channel & UINT8_MAX;
    uint64_t look = 0;
    double shares[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        const uint64_t mean = sums[channel] / (uint64_t)MAX(end - first, 1);
        look = look << 8 | mean;
        shares[channel] = (double)mean / UINT8_MAX;
    }
    char *name = sp_format("look-%010" PRIx64, look);
    const double smoothness = 1 - shares[ROUGHNESS];
    fprintf(obj->shapes, "usemtl %s\n", name);
    if (g_hash_table_add(obj->looks, name))
        fprintf(obj->materials, "newmtl %s\nKd %.4f %.4f %.4f\nKs 0.2 0.2 0.2\nNs %.1f\nd %.4f\n\n",
                name, shares[0], shares[1], shares[2], 1000 * smoothness * smoothness,
                shares[ALPHA]);
}

// A material for each look, unless colours vary freely: then one for each main shade.
static void write_faces(sp_obj *obj) {
    const uint64_t shades =
        sort_faces(obj, EVERY_SHADE) > MOST_MATERIALS ? MAIN_SHADES : EVERY_SHADE;
    if (shades != EVERY_SHADE)
        sort_faces(obj, shades);
    for (const face *each = obj->faces.items; each < obj->faces.items + obj->faces.count;) {
        const face *end = end_of_run(obj, each, shades);
        for (use_material(obj, each, end); each < end; each++)
            fprintf(obj->shapes, "f %u//%u %u//%u %u//%u\n", each->places[0], each->normals[0],
                    each->places[1], each->normals[1], each->places[2], each->normals[2]);
    }
}

void sp_obj_write(sp_obj *obj, const sp_obj_group *group) {
    const sp_instance *end = group->instances + group->count;
    size_t vertices = 0;
    for (const sp_instance *each = group->instances; each < end; each++)
        for (size_t i = 0; i < each->part->mesh_count; i++)
            vertices += each->part->meshes[i].vertex_count;
    obj->places.count = obj->faces.count = 0;
    sp_reserve(&obj->places, vertices);
    write_name(obj, group->name);
    for (const sp_instance *each = group->instances; each < end; each++) {
        for (size_t i = 0; i < each->part->mesh_count; i++)
            add_mesh(obj, each, &each->part->meshes[i]);
        if (!group->joined || each + 1 == end)
            g_hash_table_remove_all(obj->welded);
    }
    if (obj->faces.count > 0)
        write_faces(obj);
}
