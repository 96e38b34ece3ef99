// Measures and mends a model that came from a file.
#include "importer/importer.h"

// A vertex whose normal is zero, or not a number, takes the normal of a triangle.
static void mend_vertices(sp_raw_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->indices.count; i++) {
        sp_vertex *all = mesh->vertices.items;
        sp_vertex *vertex = &all[mesh->indices.items[i]];
        if (!isfinite(vertex->uv[0] + vertex->uv[1]))
            vertex->uv[0] = vertex->uv[1] = 0;
        if (fabs(sp_length(sp_vec3_of_floats(vertex->normal)) - 1) < 0.01)
            continue;
        const uint32_t *corners = &mesh->indices.items[i - i % 3];
        const sp_vec3 first = sp_vec3_of_floats(all[corners[0]].position);
        const sp_vec3 face =
            sp_cross(sp_subtract(sp_vec3_of_floats(all[corners[1]].position), first),
                     sp_subtract(sp_vec3_of_floats(all[corners[2]].position), first));
        sp_vec3_store_floats(vertex->normal,
                             sp_length(face) > 0 ? sp_normalize(face) : (sp_vec3){0, 1, 0});
    }
}

// A second "door" is "door.2", so that a statement can reach it; unless a node has that name.
static void number_duplicate_names(sp_raw_model *model) {
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    sp_each(part, &model->parts) {
        SP_AUTOFREE char *written = part->name;
        part->name = g_utf8_make_valid(written, -1);
        g_hash_table_insert(uses, sp_copy_text(part->name), NULL);
    }
    sp_each(part, &model->parts) {
        char *name = part->name;
        guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
        part->name = use > 1 ? sp_format("%s.%u", name, use) : sp_copy_text(name);
        while (use > 1 && g_hash_table_contains(uses, part->name)) {
            free(part->name);
            part->name = sp_format("%s.%u", name, ++use);
        }
        g_hash_table_insert(uses, name, GUINT_TO_POINTER(use));
    }
}

double sp_model_size(const sp_raw_model *model, double *reach) {
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    *reach = 0;
    sp_each(part, &model->parts) {
        sp_each(mesh, &part->meshes) {
            sp_each(vertex, &mesh->vertices) {
                const sp_vec3 point = sp_add(part->pivot, sp_vec3_of_floats(vertex->position));
                low = sp_vec3_min(low, point);
                high = sp_vec3_max(high, point);
                *reach = fmax(*reach, sp_length(point));
            }
        }
    }
    return sp_distance(low, high);
}

void sp_repair_model(sp_raw_model *model) {
    number_duplicate_names(model);
    sp_each(part, &model->parts) {
        sp_each(mesh, &part->meshes) {
            mend_vertices(mesh);
        }
    }
}
