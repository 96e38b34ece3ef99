// Finds the solids in a soup of triangles. CAD exports have faces wound at random, T-junctions,
// sheets, and edges that many faces share, so whether a shell is closed is judged by its moments.
#include "base/random.h"
#include "effects/demolition/fracture/solid.h"

typedef struct soup_face {
    sp_vec3 corners[3];
    uint32_t points[3]; // equal for corners that are in one place
    uint32_t parent;    // in the union-find tree of connected faces
    uint32_t group;
    bool opposed; // the face is wound against its parent
} soup_face;

// The moments of a group of faces, about a corner. If closed, ∮n dA = 0 and ∮n xᵀ dA = V·I.
typedef struct face_group {
    uint32_t root, count, largest;
    double area, opposed_area, largest_area;
    sp_vec3 low, high, normal;
    sp_mat3 flux;
} face_group;

typedef struct triangle_soup {
    SP_ARRAY(soup_face) faces;
    SP_ARRAY(face_group) groups;
} triangle_soup;

// A point or an edge. An edge also has two of the faces that share the edge.
typedef struct soup_entry {
    uint64_t key;  // a hash
    uint32_t next; // 1 + the next entry in the same bucket, or 0
    uint32_t count, faces[2];
    bool rising[2]; // the face runs from the edge's lower point number to the higher
} soup_entry;

// Entries in order of insertion. The size is known beforehand, so the table never rehashes.
typedef struct soup_table {
    soup_entry *entries;
    uint32_t *buckets; // 1 + the first entry, or 0
    uint32_t size, count;
} soup_table;

static soup_entry *entry_for(soup_table *table, uint64_t key) {
    uint32_t *link = &table->buckets[key % table->size];
    while (*link && table->entries[*link - 1].key != key)
        link = &table->entries[*link - 1].next;
    if (!*link) {
        table->entries[table->count] = (soup_entry){.key = key};
        *link = ++table->count;
    }
    return &table->entries[*link - 1];
}

// Numbers the corners' points. Corners within one cell of side `tolerance` share a point.
static void weld(triangle_soup *soup, soup_table cells, double tolerance) {
    sp_each(face, &soup->faces) {
        for (int i = 0; i < 3; i++) {
            const sp_vec3 at =
                sp_times(sp_subtract(face->corners[i], *soup->faces.items->corners), 1 / tolerance);
            uint64_t key = sp_hash_number(0, floor(at.x + 0.4321));
            key = sp_hash_number(sp_hash_number(key, floor(at.y + 0.4321)), floor(at.z + 0.4321));
            face->points[i] = (uint32_t)(entry_for(&cells, key) - cells.entries);
        }
    }
}

// Afterwards the face's `opposed` is measured against the root.
static uint32_t root_of(soup_face *faces, uint32_t index) {
    soup_face *face = &faces[index];
    while (faces[face->parent].parent != face->parent) {
        soup_face *above = &faces[face->parent];
        const uint32_t next = above->parent;
        face->opposed ^= above->opposed;
        face->parent = next;
        above->opposed ^= faces[next].opposed;
        above->parent = faces[next].parent;
    }
    return face->parent;
}

static void join(soup_face *faces, uint32_t a, uint32_t b, bool opposed) {
    const uint32_t first = root_of(faces, a);
    const uint32_t second = root_of(faces, b);
    if (first == second)
        return;
    faces[MAX(first, second)].opposed = opposed ^ faces[a].opposed ^ faces[b].opposed;
    faces[MAX(first, second)].parent = MIN(first, second);
}

// The only two faces on an edge are wound alike if they run along the edge in opposite directions.
static void join_by_edges(triangle_soup *soup, soup_table edges) {
    for (uint32_t i = 0; i < 3 * soup->faces.count; i++) {
        const uint32_t *points = soup->faces.items[i / 3].points;
        const uint64_t from = points[i % 3];
        const uint64_t to = points[(i + 1) % 3];
        soup_entry *edge = entry_for(&edges, sp_hash_word(0, MIN(from, to) << 32 | MAX(from, to)));
        edge->faces[edge->count % 2] = i / 3;
        edge->rising[edge->count++ % 2] = from < to;
    }
    for (const soup_entry *edge = edges.entries; edge < edges.entries + edges.count; edge++)
        if (edge->count == 2)
            join(soup->faces.items, edge->faces[0], edge->faces[1],
                 edge->rising[0] == edge->rising[1]);
}

static void add_moments(face_group *group, const soup_face *faces, uint32_t index) {
    const soup_face *face = &faces[index];
    const sp_vec3 normal = sp_area_vector(face->corners, 3);
    const double area = sp_length(normal);
    sp_vec3 middle = sp_times(faces[group->root].corners[0], -1);
    for (int i = 0; i < 3; i++) {
        middle = sp_add(middle, sp_times(face->corners[i], 1.0 / 3));
        group->low = sp_vec3_min(group->low, face->corners[i]);
        group->high = sp_vec3_max(group->high, face->corners[i]);
    }
    group->count++;
    group->area += area;
    group->opposed_area += face->opposed ? area : 0;
    group->largest = area > group->largest_area ? index : group->largest;
    group->largest_area = MAX(area, group->largest_area);
    group->normal = sp_add(group->normal, normal);
    group->flux = (sp_mat3){sp_add(group->flux.x, sp_times(normal, middle.x)),
                            sp_add(group->flux.y, sp_times(normal, middle.y)),
                            sp_add(group->flux.z, sp_times(normal, middle.z))};
}

// A root comes before the rest of its tree.
static void measure_groups(triangle_soup *soup) {
    soup_face *faces = soup->faces.items;
    soup->groups.count = 0;
    for (uint32_t i = 0; i < soup->faces.count; i++) {
        const uint32_t root = root_of(faces, i);
        faces[i].group = root == i ? soup->groups.count : faces[root].group;
        if (root == i)
            *sp_push(&soup->groups) = (face_group){
                .root = i, .largest = i, .low = *faces[i].corners, .high = *faces[i].corners};
        add_moments(&soup->groups.items[faces[i].group], faces, i);
    }
}

static double volume_of(const face_group *group) {
    return (group->flux.x.x + group->flux.y.y + group->flux.z.z) / 3;
}

static bool is_closed(const face_group *group) {
    const double volume = volume_of(group);
    const double error = sp_distance(group->flux.x, (sp_vec3){volume, 0, 0}) +
                         sp_distance(group->flux.y, (sp_vec3){0, volume, 0}) +
                         sp_distance(group->flux.z, (sp_vec3){0, 0, volume});
    return sp_length(group->normal) < 2e-3 * group->area && error < 0.05 * fabs(volume) &&
           fabs(volume) > 1e-7 * group->area * sp_distance(group->low, group->high);
}

static void flip(soup_face *face) {
    const sp_vec3 second = face->corners[1];
    face->corners[1] = face->corners[2];
    face->corners[2] = second;
}

// The greater part of each group keeps its winding.
static void unify_winding(triangle_soup *soup) {
    measure_groups(soup);
    sp_each(face, &soup->faces) {
        const face_group *group = &soup->groups.items[face->group];
        if (face->opposed != (group->opposed_area > group->area / 2))
            flip(face);
        face->opposed = false;
    }
}

// An open group may be closed together with the open groups that it touches.
static void join_open_groups(triangle_soup *soup) {
    measure_groups(soup);
    // For each point, 1 + the first open face at the point, or 0.
    SP_AUTOFREE uint32_t *firsts = sp_new_zeroed(uint32_t, 3 * (size_t)soup->faces.count);
    for (uint32_t i = 0; i < soup->faces.count; i++) {
        const soup_face *face = &soup->faces.items[i];
        if (is_closed(&soup->groups.items[face->group]))
            continue;
        for (int k = 0; k < 3; k++) {
            uint32_t *first = &firsts[face->points[k]];
            *first = *first ? *first : i + 1;
            join(soup->faces.items, *first - 1, i, false);
        }
    }
}

static bool encloses(const face_group *outer, const face_group *inner) {
    const sp_vec3 margin =
        sp_vec3_min(sp_subtract(inner->low, outer->low), sp_subtract(outer->high, inner->high));
    return margin.x > 0 && margin.y > 0 && margin.z > 0 && is_closed(outer);
}

// A closed group that faces inward is flipped, unless it is a cavity in the largest group.
static void fix_inverted_groups(triangle_soup *soup) {
    measure_groups(soup);
    const face_group *largest = soup->groups.items;
    sp_each(group, &soup->groups) {
        largest = fabs(volume_of(group)) > fabs(volume_of(largest)) ? group : largest;
    }
    sp_each(face, &soup->faces) {
        const face_group *group = &soup->groups.items[face->group];
        const bool cavity = volume_of(group) * volume_of(largest) < 0 && encloses(largest, group);
        if (!is_closed(group))
            continue;
        if (volume_of(cavity ? largest : group) < 0)
            flip(face);
        if (cavity)
            join(soup->faces.items, largest->root, group->root, false);
    }
}

static void add_shells(sp_solid *solid, sp_source_model *model, triangle_soup *soup,
                       uint32_t first_triangle) {
    measure_groups(soup);
    const uint32_t first_shell = model->shells.count;
    sp_each(group, &soup->groups) {
        *sp_push(&model->shells) = (sp_shell){is_closed(group), first_triangle + group->largest};
    }
    const uint32_t first_facet = solid->facets.count;
    for (uint32_t i = 0; i < soup->faces.count; i++) {
        const soup_face *face = &soup->faces.items[i];
        sp_solid_add_facet(solid, face->corners,
                           (sp_facet){0, 3, first_shell + face->group, first_triangle + i});
    }
    // A counting sort by shell, in which each group's count becomes its next free place.
    SP_AUTOFREE sp_facet *unsorted =
        sp_duplicate(solid->facets.items + first_facet, soup->faces.count * sizeof(sp_facet));
    uint32_t place = first_facet;
    sp_each(group, &soup->groups) {
        place += group->count;
        group->count = place - group->count;
    }
    for (uint32_t i = 0; i < soup->faces.count; i++)
        solid->facets.items[soup->groups.items[soup->faces.items[i].group].count++] = unsorted[i];
}

// Adds a part's triangles to the soup and the model. Returns the size of the soup.
static double gather_faces(triangle_soup *soup, sp_source_model *model,
                           const sp_posed_part *posed) {
    const bool mirrored = sp_is_mirror(&posed->axes);
    double size = 0;
    for (size_t m = 0; m < posed->part->mesh_count; m++) {
        const sp_mesh *mesh = &posed->part->meshes[m];
        for (size_t i = 0; i < mesh->index_count; i += 3) {
            const sp_source_triangle source = {posed, mesh, &mesh->indices[i]};
            soup_face face = {.parent = soup->faces.count};
            for (int k = 0; k < 3; k++)
                face.corners[k] = sp_source_corner(&source, mirrored ? 2 - k : k);
            if (!(sp_length(sp_area_vector(face.corners, 3)) > 0))
                continue;
            *sp_push(&soup->faces) = face;
            *sp_push(&model->triangles) = source;
            for (int k = 0; k < 3; k++)
                size = fmax(size, sp_distance(face.corners[k], *soup->faces.items->corners));
        }
    }
    return size;
}

void sp_solid_add_part(sp_solid *solid, sp_source_model *model, const sp_posed_part *part) {
    const uint32_t first_triangle = model->triangles.count;
    triangle_soup soup = {0};
    const double size = gather_faces(&soup, model, part);
    if (soup.faces.count == 0)
        return;
    const uint32_t corners = 3 * soup.faces.count;
    SP_AUTOFREE soup_entry *entries = sp_new(soup_entry, corners);
    SP_AUTOFREE uint32_t *buckets = sp_new_zeroed(uint32_t, 2 * (size_t)corners);
    weld(&soup, (soup_table){entries, buckets, corners, 0}, 1e-6 * size);
    join_by_edges(&soup, (soup_table){entries, buckets + corners, corners, 0});
    unify_winding(&soup);
    join_open_groups(&soup);
    fix_inverted_groups(&soup);
    add_shells(solid, model, &soup, first_triangle);
    sp_release(&soup.faces);
    sp_release(&soup.groups);
}
