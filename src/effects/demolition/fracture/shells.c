// Finds the solids in a soup of triangles. CAD exports have faces wound at random, T-junctions,
// sheets, and edges that many faces share, so whether a shell is closed is judged by its moments.
#include "effects/demolition/dice.h"
#include "effects/demolition/fracture/solid.h"

#include <glib.h>

typedef struct face {
    sp_vec3 corners[3];
    uint32_t points[3]; // equal for corners that are in one place
    uint32_t parent;    // in the tree of faces that hang together
    uint32_t group;
    bool opposed; // it is wound against its parent
} face;

// Of a group of faces, about one of its corners. A closed one has ∮n dA = 0 and ∮n xᵀ dA = V·I.
typedef struct moments {
    uint32_t root, count, largest;
    double area, opposed_area, largest_area;
    sp_vec3 low, high, normal;
    sp_mat3 flux;
} moments;

typedef struct soup {
    SP_ARRAY(face) faces;
    SP_ARRAY(moments) groups;
} soup;

// A point or an edge, and the first two faces that have it.
typedef struct sighting {
    uint64_t key;
    uint32_t count, faces[2];
    bool rising[2];
} sighting;

static sighting *sighting_of(GHashTable *seen, sighting *room, uint64_t key) {
    sighting *found = g_hash_table_lookup(seen, &key);
    if (!found) {
        found = &room[g_hash_table_size(seen)];
        *found = (sighting){.key = key};
        g_hash_table_add(seen, found);
    }
    return found;
}

static void weld(soup *all, sighting *room, double grain) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    sp_each(one, &all->faces) {
        for (int i = 0; i < 3; i++) {
            const sp_vec3 at =
                sp_times(sp_subtract(one->corners[i], *all->faces.items->corners), 1 / grain);
            uint64_t key = sp_hash_number(0, floor(at.x + 0.4321));
            key = sp_hash_number(sp_hash_number(key, floor(at.y + 0.4321)), floor(at.z + 0.4321));
            one->points[i] = (uint32_t)(sighting_of(seen, room, key) - room);
        }
    }
}

// Afterwards the face's `opposed` is measured against the root.
static uint32_t root_of(face *faces, uint32_t index) {
    face *own = &faces[index];
    while (faces[own->parent].parent != own->parent) {
        face *above = &faces[own->parent];
        const uint32_t next = above->parent;
        own->opposed ^= above->opposed;
        own->parent = next;
        above->opposed ^= faces[next].opposed;
        above->parent = faces[next].parent;
    }
    return own->parent;
}

static void join(face *faces, uint32_t a, uint32_t b, bool opposed) {
    const uint32_t first = root_of(faces, a);
    const uint32_t second = root_of(faces, b);
    if (first == second)
        return;
    faces[MAX(first, second)].opposed = opposed ^ faces[a].opposed ^ faces[b].opposed;
    faces[MAX(first, second)].parent = MIN(first, second);
}

// Two faces that are alone on an edge agree if they run along it in opposite directions.
static void join_by_edges(soup *all, sighting *room) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < 3 * all->faces.count; i++) {
        const uint32_t *points = all->faces.items[i / 3].points;
        const uint64_t from = points[i % 3];
        const uint64_t to = points[(i + 1) % 3];
        sighting *edge =
            sighting_of(seen, room, sp_hash_word(0, MIN(from, to) << 32 | MAX(from, to)));
        edge->faces[edge->count % 2] = i / 3;
        edge->rising[edge->count++ % 2] = from < to;
    }
    for (const sighting *edge = room; edge < room + g_hash_table_size(seen); edge++)
        if (edge->count == 2)
            join(all->faces.items, edge->faces[0], edge->faces[1],
                 edge->rising[0] == edge->rising[1]);
}

static void add_moments(moments *group, const face *faces, uint32_t index) {
    const face *one = &faces[index];
    const sp_vec3 normal = sp_area_vector(one->corners, 3);
    const double area = sp_length(normal);
    sp_vec3 middle = sp_times(faces[group->root].corners[0], -1);
    for (int i = 0; i < 3; i++) {
        middle = sp_add(middle, sp_times(one->corners[i], 1.0 / 3));
        group->low = sp_vec3_min(group->low, one->corners[i]);
        group->high = sp_vec3_max(group->high, one->corners[i]);
    }
    group->count++;
    group->area += area;
    group->opposed_area += one->opposed ? area : 0;
    group->largest = area > group->largest_area ? index : group->largest;
    group->largest_area = MAX(area, group->largest_area);
    group->normal = sp_add(group->normal, normal);
    group->flux = (sp_mat3){sp_add(group->flux.x, sp_times(normal, middle.x)),
                            sp_add(group->flux.y, sp_times(normal, middle.y)),
                            sp_add(group->flux.z, sp_times(normal, middle.z))};
}

// A root comes before the rest of its tree.
static void measure(soup *all) {
    face *faces = all->faces.items;
    all->groups.count = 0;
    for (uint32_t i = 0; i < all->faces.count; i++) {
        const uint32_t root = root_of(faces, i);
        faces[i].group = root == i ? all->groups.count : faces[root].group;
        if (root == i)
            *sp_push(&all->groups) = (moments){
                .root = i, .largest = i, .low = *faces[i].corners, .high = *faces[i].corners};
        add_moments(&all->groups.items[faces[i].group], faces, i);
    }
}

static double volume_of(const moments *group) {
    return (group->flux.x.x + group->flux.y.y + group->flux.z.z) / 3;
}

static bool is_closed(const moments *group) {
    const double volume = volume_of(group);
    const double error = sp_distance(group->flux.x, (sp_vec3){volume, 0, 0}) +
                         sp_distance(group->flux.y, (sp_vec3){0, volume, 0}) +
                         sp_distance(group->flux.z, (sp_vec3){0, 0, volume});
    return sp_length(group->normal) < 2e-3 * group->area && error < 0.05 * fabs(volume) &&
           fabs(volume) > 1e-7 * group->area * sp_distance(group->low, group->high);
}

static void turn_over(face *one) {
    const sp_vec3 second = one->corners[1];
    one->corners[1] = one->corners[2];
    one->corners[2] = second;
}

// The greater part of each group keeps its winding.
static void wind_alike(soup *all) {
    measure(all);
    sp_each(one, &all->faces) {
        const moments *group = &all->groups.items[one->group];
        if (one->opposed != (group->opposed_area > group->area / 2))
            turn_over(one);
        one->opposed = false;
    }
}

// What is not closed by itself may be closed together with what it touches.
static void join_open_groups(soup *all, sighting *room) {
    measure(all);
    memset(room, 0, 3 * (size_t)all->faces.count * sizeof *room);
    for (uint32_t i = 0; i < all->faces.count; i++) {
        const face *one = &all->faces.items[i];
        if (is_closed(&all->groups.items[one->group]))
            continue;
        for (int k = 0; k < 3; k++) {
            sighting *point = &room[one->points[k]];
            if (point->count++ == 0)
                point->faces[0] = i;
            join(all->faces.items, point->faces[0], i, false);
        }
    }
}

static bool encloses(const moments *outer, const moments *inner) {
    const sp_vec3 room =
        sp_vec3_min(sp_subtract(inner->low, outer->low), sp_subtract(outer->high, inner->high));
    return room.x > 0 && room.y > 0 && room.z > 0 && is_closed(outer);
}

// A closed group that faces inward is a cavity if it is within the largest, and else a mistake.
static void settle_inverted_groups(soup *all) {
    measure(all);
    const moments *largest = all->groups.items;
    sp_each(group, &all->groups) {
        largest = fabs(volume_of(group)) > fabs(volume_of(largest)) ? group : largest;
    }
    sp_each(one, &all->faces) {
        const moments *group = &all->groups.items[one->group];
        const bool cavity = volume_of(group) * volume_of(largest) < 0 && encloses(largest, group);
        if (!is_closed(group))
            continue;
        if (volume_of(cavity ? largest : group) < 0)
            turn_over(one);
        if (cavity)
            join(all->faces.items, largest->root, group->root, false);
    }
}

static void add_shells(sp_solid *solid, sp_fabric *fabric, soup *all, uint32_t first_triangle) {
    measure(all);
    const uint32_t first_shell = fabric->shells.count;
    sp_each(group, &all->groups) {
        *sp_push(&fabric->shells) = (sp_shell){is_closed(group), first_triangle + group->largest};
    }
    const uint32_t first_facet = solid->facets.count;
    for (uint32_t i = 0; i < all->faces.count; i++) {
        const face *one = &all->faces.items[i];
        sp_solid_add_facet(solid, one->corners,
                           (sp_facet){0, 3, first_shell + one->group, first_triangle + i});
    }
    // A counting sort by shell, in which each group's count becomes its next free place.
    SP_AUTOFREE sp_facet *unsorted =
        sp_duplicate(solid->facets.items + first_facet, all->faces.count * sizeof(sp_facet));
    uint32_t place = first_facet;
    sp_each(group, &all->groups) {
        place += group->count;
        group->count = place - group->count;
    }
    for (uint32_t i = 0; i < all->faces.count; i++)
        solid->facets.items[all->groups.items[all->faces.items[i].group].count++] = unsorted[i];
}

// Gives the size of what it has gathered.
static double gather(soup *all, sp_fabric *fabric, const sp_standing_part *standing) {
    const sp_mat3 *axes = &standing->axes;
    const bool mirrored = sp_dot(axes->x, sp_cross(axes->y, axes->z)) < 0;
    double size = 0;
    for (size_t m = 0; m < standing->part->mesh_count; m++) {
        const sp_mesh *mesh = &standing->part->meshes[m];
        for (size_t i = 0; i < mesh->index_count; i += 3) {
            const sp_source_triangle source = {standing, mesh, &mesh->indices[i]};
            face one = {.parent = all->faces.count};
            for (int k = 0; k < 3; k++)
                one.corners[k] = sp_source_corner(&source, mirrored ? 2 - k : k);
            if (!(sp_length(sp_area_vector(one.corners, 3)) > 0))
                continue;
            *sp_push(&all->faces) = one;
            *sp_push(&fabric->triangles) = source;
            for (int k = 0; k < 3; k++)
                size = fmax(size, sp_distance(one.corners[k], *all->faces.items->corners));
        }
    }
    return size;
}

void sp_solid_add_part(sp_solid *solid, sp_fabric *fabric, const sp_standing_part *part) {
    const uint32_t first_triangle = fabric->triangles.count;
    soup all = {0};
    const double size = gather(&all, fabric, part);
    if (all.faces.count == 0)
        return;
    SP_AUTOFREE sighting *room = sp_new_zeroed(sighting, 3 * (size_t)all.faces.count);
    weld(&all, room, 1e-6 * size);
    join_by_edges(&all, room);
    wind_alike(&all);
    join_open_groups(&all, room);
    settle_inverted_groups(&all);
    add_shells(solid, fabric, &all, first_triangle);
    sp_release(&all.faces);
    sp_release(&all.groups);
}
