#include "support/skin.h"

static void add_mesh(skin *surface, GHashTable *numbers, const sp_instance *instance) {
    const sp_mesh *mesh = instance->part->meshes;
    g_autofree uint32_t *number_of = g_new0(uint32_t, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *own = mesh->vertices[i].position;
        const sp_vec3 place =
            sp_add(sp_vec3_load(instance->position),
                   sp_times((sp_vec3){own[0], own[1], own[2]}, instance->axes[0][0]));
        g_autoptr(GBytes) key = g_bytes_new(&place, sizeof place);
        if (!g_hash_table_contains(numbers, key)) {
            g_hash_table_insert(numbers, g_bytes_ref(key), GUINT_TO_POINTER(surface->places.count));
            *sp_push(&surface->places) = place;
            *sp_push(&surface->vertices) = mesh->vertices[i];
        }
        number_of[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    }
    for (size_t i = 0; i < mesh->index_count; i++)
        *sp_push(&surface->corners) = number_of[mesh->indices[i]];
}

skin *skin_of(const sp_instance *instances, size_t count) {
    skin *surface = g_new0(skin, 1);
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = 0; i < count; i++)
        if (g_strcmp0(instances[i].part->name, "surface") == 0)
            add_mesh(surface, numbers, &instances[i]);
    return surface;
}

void skin_free(skin *surface) {
    sp_release(&surface->places);
    sp_release(&surface->vertices);
    sp_release(&surface->corners);
    g_free(surface);
}

// The far side of each triangle at a vertex.
typedef struct fan {
    uint32_t from[16], to[16];
    uint32_t count;
} fan;

static uint32_t next_in(const fan *around, uint32_t vertex) {
    uint32_t next = 0;
    int found = 0;
    for (uint32_t i = 0; i < around->count; i++)
        if (around->from[i] == vertex) {
            next = around->to[i];
            found++;
        }
    assert_int_equal(found, 1);
    return next;
}

// The far sides must join into a single loop, which is all that the header says.
void assert_closed_manifold(const skin *surface) {
    g_autofree fan *fans = g_new0(fan, surface->places.count);
    const uint32_t *corners = surface->corners.items;
    for (uint32_t i = 0; i < surface->corners.count; i++) {
        fan *around = &fans[corners[i]];
        assert_true(around->count < G_N_ELEMENTS(around->from));
        around->from[around->count] = corners[i - i % 3 + (i + 1) % 3];
        around->to[around->count++] = corners[i - i % 3 + (i + 2) % 3];
    }
    for (const fan *around = fans; around < fans + surface->places.count; around++) {
        assert_true(around->count >= 3);
        uint32_t at = around->from[0];
        for (uint32_t step = 1; step <= around->count; step++) {
            at = next_in(around, at);
            assert_int_equal(at == around->from[0], step == around->count);
        }
    }
}

int64_t skin_euler_number(const skin *surface) {
    return (int64_t)surface->places.count - surface->corners.count / 2 + surface->corners.count / 3;
}

crossings skin_crossings(const skin *surface, sp_vec3 from) {
    crossings found = {0, -INFINITY};
    for (uint32_t i = 0; i < surface->corners.count; i += 3) {
        const sp_vec3 a = sp_subtract(surface->places.items[surface->corners.items[i]], from);
        const sp_vec3 b = sp_subtract(surface->places.items[surface->corners.items[i + 1]], from);
        const sp_vec3 c = sp_subtract(surface->places.items[surface->corners.items[i + 2]], from);
        const sp_vec3 areas = {sp_cross(b, c).x, sp_cross(c, a).x, sp_cross(a, b).x};
        if (areas.x * areas.y <= 0 || areas.y * areas.z <= 0)
            continue;
        const double x = sp_dot(areas, (sp_vec3){a.x, b.x, c.x}) / (areas.x + areas.y + areas.z);
        if (x > 0) {
            found.winding += areas.x > 0 ? 1 : -1;
            found.last_x = fmax(found.last_x, from.x + x);
        }
    }
    return found;
}
