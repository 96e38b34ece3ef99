// Checks and mends a draft that came from a file.
#include "assets/draft.h"
#include "base/error.h"

#include <glib.h>

static bool fits_a_float(sp_vec3 v) {
    return sp_length(v) < G_MAXFLOAT;
}

static bool is_finite(const sp_draft_part *part) {
    bool finite = fits_a_float(part->pivot);
    sp_each(mesh, &part->meshes) {
        sp_each(vertex, &mesh->vertices) {
            finite &= fits_a_float(sp_vec3_of_floats(vertex->position));
        }
    }
    return finite;
}

static bool is_linked(const sp_draft_part *part, int number) {
    bool linked = part->parent < number && part->parent >= (number > 0 ? 0 : -1);
    sp_each(mesh, &part->meshes) {
        linked &= mesh->indices.count > 0 && mesh->indices.count % 3 == 0;
        sp_each(index, &mesh->indices) {
            linked &= *index < mesh->vertices.count;
        }
    }
    return linked;
}

static const char *fault_of(const sp_draft *draft) {
    bool has_surfaces = false;
    sp_each(part, &draft->parts) {
        if (!is_linked(part, (int)(part - draft->parts.items)))
            return "it is damaged";
        if (!is_finite(part))
            return "it has coordinates that are not finite";
        has_surfaces |= part->meshes.count > 0;
    }
    return has_surfaces ? NULL : "it has no surfaces";
}

sp_draft *sp_draft_if_sound(sp_draft *draft, char **error) {
    const char *fault = fault_of(draft);
    if (!fault)
        return draft;
    sp_draft_destroy(draft);
    sp_fail(error, "%s", fault);
    return NULL;
}

// A vertex whose normal is nothing, or not a number, takes that of a triangle.
static void mend(sp_draft_mesh *mesh) {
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
                             sp_length(face) > 0 ? sp_unit(face) : (sp_vec3){0, 1, 0});
    }
}

// A second "door" is "door.2", so that a statement can reach it; unless a node has that name.
static void number_namesakes(sp_draft *draft) {
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    sp_each(part, &draft->parts) {
        g_hash_table_insert(uses, sp_copy_text(part->name), NULL);
    }
    sp_each(part, &draft->parts) {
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

sp_draft *sp_draft_finish(sp_draft *draft, char **error) {
    if (!sp_draft_if_sound(draft, error))
        return NULL;
    number_namesakes(draft);
    sp_each(part, &draft->parts) {
        sp_each(mesh, &part->meshes) {
            mend(mesh);
        }
    }
    return draft;
}
