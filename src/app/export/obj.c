#include "app/export/obj.h"

#include "base/array.h"
#include "base/random.h"
#include "siteplay/siteplay.h"

#include <glib.h>
#include <inttypes.h>

enum { LONGEST_WORD = 200, MOST_MATERIALS = 32 };

// A material is packed as red, green, blue, alpha and roughness, a byte each from the lowest.
enum { CHANNELS = 5, ALPHA = 3, ROUGHNESS = 4 };
#define ALL_BITS UINT64_MAX
#define HIGH_BITS 0xC0C0C0C0C0U

typedef struct obj_face {
    uint32_t positions[3], normals[3]; // indices in the file
    uint64_t material;
} obj_face;

struct sp_obj {
    FILE *shapes, *materials;
    sp_units units;
    sp_vec3 origin;
    double extent;
    uint32_t position_count, normal_count;
    GHashTable *names;             // maps each name to its number of uses
    GHashTable *written_materials; // the names in the MTL file
    GHashTable *textures;          // maps each texture to its mean colour

    // For the group being written.
    SP_ARRAY(sp_vec3) positions;
    GHashTable *welded; // pointers into `positions`
    SP_ARRAY(uint32_t) position_index;
    SP_ARRAY(obj_face) faces;
};

static guint hash_point(gconstpointer point) {
    uint64_t words[3];
    memcpy(words, point, sizeof words);
    return (guint)sp_hash_word(sp_hash_word(sp_hash_word(0, words[0]), words[1]), words[2]);
}

static gboolean is_same_point(gconstpointer a, gconstpointer b) {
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
                    .written_materials = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL),
                    .textures = g_hash_table_new_full(NULL, NULL, NULL, free),
                    .welded = g_hash_table_new(hash_point, is_same_point)};
    fprintf(shapes, "# siteplay %s. Lengths in %s, %s up, from (%.15g,%.15g,%.15g).\nmtllib %s\n",
            sp_version(), sp_length_name(units), units.z_up ? "Z" : "Y", origin.x, origin.y,
            origin.z, library);
    return obj;
}

void sp_obj_destroy(sp_obj *obj) {
    g_hash_table_destroy(obj->names);
    g_hash_table_destroy(obj->written_materials);
    g_hash_table_destroy(obj->textures);
    g_hash_table_destroy(obj->welded);
    sp_release(&obj->positions);
    sp_release(&obj->position_index);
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

// `positions` was reserved beforehand, so the keys of `welded` do not move.
static uint32_t write_position(sp_obj *obj, sp_vec3 point) {
    sp_vec3 *kept = &obj->positions.items[obj->positions.count];
    *kept = sp_add(point, (sp_vec3){0}); // -0 would hash apart from 0
    const sp_vec3 *known = g_hash_table_lookup(obj->welded, kept);
    if (known)
        return obj->position_count - (uint32_t)(kept - known) + 1;
    obj->positions.count++;
    g_hash_table_add(obj->welded, kept);
    const sp_vec3 at = sp_subtract(sp_point_to_trace(obj->units, point), obj->origin);
    obj->extent = fmax(fmax(obj->extent, fabs(at.x)), fmax(fabs(at.y), fabs(at.z)));
    fprintf(obj->shapes, "v %.6f %.6f %.6f\n", at.x, at.y, at.z);
    return ++obj->position_count;
}

static void write_vertices(sp_obj *obj, const sp_mesh *mesh, const sp_mat3 *axes, sp_vec3 position,
                           bool mirrored) {
    const sp_mat3 cofactors = {sp_cross(axes->y, axes->z), sp_cross(axes->z, axes->x),
                               sp_cross(axes->x, axes->y)};
    obj->position_index.count = 0;
    for (const sp_vertex *each = mesh->vertices; each < mesh->vertices + mesh->vertex_count;
         each++) {
        *sp_push(&obj->position_index) =
            write_position(obj, sp_add(position, sp_apply(axes, widened(each->position))));
        const sp_vec3 turned = sp_normalize(sp_apply(&cofactors, widened(each->normal)));
        const sp_vec3 normal = sp_axes_to_trace(obj->units, sp_times(turned, mirrored ? -1 : 1));
        fprintf(obj->shapes, "vn %.4f %.4f %.4f\n", normal.x, normal.y, normal.z);
    }
}

// A texture's mean colour, from 0 to 1; white for no texture.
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

static uint64_t material_of(const sp_vertex *vertex, const sp_instance *instance,
                            const double texture[3]) {
    const double painted = instance->paint[3] * (double)vertex->paint / UINT8_MAX;
    uint64_t material = (uint64_t)vertex->roughness << 8 * ROUGHNESS |
                        (uint64_t)lround(vertex->color[3] * (double)instance->opacity) << 8 * ALPHA;
    for (int channel = 0; channel < 3; channel++)
        material |= (uint64_t)lround(texture[channel] * sp_mix(vertex->color[channel],
                                                               instance->paint[channel] * UINT8_MAX,
                                                               painted))
                    << 8 * channel;
    return material;
}

static void add_mesh(sp_obj *obj, const sp_instance *instance, const sp_mesh *mesh) {
    const sp_mat3 axes = {widened(instance->axes[0]), widened(instance->axes[1]),
                          widened(instance->axes[2])};
    const bool mirrored = sp_dot(sp_cross(axes.x, axes.y), axes.z) < 0;
    const double *texture = mean_of(obj, mesh->texture);
    write_vertices(obj, mesh, &axes, sp_vec3_load(instance->position), mirrored);
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        obj_face added = {.material =
                              material_of(&mesh->vertices[mesh->indices[i]], instance, texture)};
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t vertex = mesh->indices[i + (mirrored ? 2 - corner : corner)];
            added.positions[corner] = obj->position_index.items[vertex];
            added.normals[corner] = obj->normal_count + vertex + 1;
        }
        if (added.positions[0] != added.positions[1] && added.positions[1] != added.positions[2] &&
            added.positions[2] != added.positions[0])
            *sp_push(&obj->faces) = added;
    }
    obj->normal_count += (uint32_t)mesh->vertex_count;
}

static int compare_materials(gconstpointer a, gconstpointer b, gpointer mask) {
    const uint64_t first = ((const obj_face *)a)->material & *(const uint64_t *)mask;
    const uint64_t second = ((const obj_face *)b)->material & *(const uint64_t *)mask;
    return (first > second) - (first < second);
}

// The end of the run of faces whose material matches the first face's, under the mask.
static const obj_face *end_of_run(const sp_obj *obj, const obj_face *first, uint64_t mask) {
    const obj_face *end = first;
    while (end < obj->faces.items + obj->faces.count && !((end->material ^ first->material) & mask))
        end++;
    return end;
}

// Returns how many materials differ under the mask.
static size_t sort_faces(sp_obj *obj, uint64_t mask) {
    g_qsort_with_data(obj->faces.items, (int)obj->faces.count, sizeof(obj_face), compare_materials,
                      &mask);
    size_t count = 0;
    for (const obj_face *run = obj->faces.items; run < obj->faces.items + obj->faces.count; count++)
        run = end_of_run(obj, run, mask);
    return count;
}

// Ns runs from 0 to 1000, and is read back as 1000·(1 − roughness)².
static void use_material(sp_obj *obj, const obj_face *first, const obj_face *end) {
    uint64_t sums[CHANNELS] = {0};
    for (const obj_face *each = first; each < end; each++)
        for (int channel = 0; channel < CHANNELS; channel++)
            sums[channel] += each->material >> 8 * channel & UINT8_MAX;
    uint64_t material = 0;
    double shares[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        const uint64_t mean = sums[channel] / (uint64_t)MAX(end - first, 1);
        material = material << 8 | mean;
        shares[channel] = (double)mean / UINT8_MAX;
    }
    char *name = sp_format("look-%010" PRIx64, material);
    const double smoothness = 1 - shares[ROUGHNESS];
    fprintf(obj->shapes, "usemtl %s\n", name);
    if (g_hash_table_add(obj->written_materials, name))
        fprintf(obj->materials, "newmtl %s\nKd %.4f %.4f %.4f\nKs 0.2 0.2 0.2\nNs %.1f\nd %.4f\n\n",
                name, shares[0], shares[1], shares[2], 1000 * smoothness * smoothness,
                shares[ALPHA]);
}

// Writes each distinct material, or if there are too many, merges those with the same high bits.
static void write_faces(sp_obj *obj) {
    const uint64_t mask = sort_faces(obj, ALL_BITS) > MOST_MATERIALS ? HIGH_BITS : ALL_BITS;
    if (mask != ALL_BITS)
        sort_faces(obj, mask);
    for (const obj_face *each = obj->faces.items; each < obj->faces.items + obj->faces.count;) {
        const obj_face *end = end_of_run(obj, each, mask);
        for (use_material(obj, each, end); each < end; each++)
            fprintf(obj->shapes, "f %u//%u %u//%u %u//%u\n", each->positions[0], each->normals[0],
                    each->positions[1], each->normals[1], each->positions[2], each->normals[2]);
    }
}

void sp_obj_write(sp_obj *obj, const sp_obj_group *group) {
    const sp_instance *end = group->instances + group->count;
    size_t vertices = 0;
    for (const sp_instance *each = group->instances; each < end; each++)
        for (size_t i = 0; i < each->part->mesh_count; i++)
            vertices += each->part->meshes[i].vertex_count;
    obj->positions.count = obj->faces.count = 0;
    sp_reserve(&obj->positions, vertices);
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
