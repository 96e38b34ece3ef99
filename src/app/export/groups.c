#include "app/export/groups.h"

#include "siteplay/water.h"

#include <glib.h>

// A mesh that is not among the frame's instances.
typedef struct sheet {
    sp_instance instance;
    sp_part part;
    sp_mesh mesh;
    sp_vertex *vertices;
    SP_ARRAY(uint32_t) indices;
} sheet;

static void free_sheet(gpointer data) {
    sheet *made = data;
    free(made->vertices);
    sp_release(&made->indices);
    free(made);
}

static bool is_wanted(const char *only, const char *name) {
    return !only || g_str_equal(only, name);
}

static void add_group(sp_groups *groups, sp_obj_group group) {
    *sp_push(&groups->list) = group;
    for (size_t i = 0; i < group.count; i++)
        for (size_t m = 0; m < group.instances[i].part->mesh_count; m++)
            groups->triangles += group.instances[i].part->meshes[m].index_count / 3;
}

// A fluid's particles may outlive its object.
static const sp_fluid *fluid_of(const sp_frame *frame, sp_id id) {
    for (size_t i = 0; i < frame->fluid_count; i++)
        if (frame->fluids[i].id == id)
            return &frame->fluids[i];
    return NULL;
}

static void add_instances(sp_groups *groups, const sp_frame *frame, const sp_instance *first,
                          size_t count, const char *only) {
    const sp_object *object = sp_frame_object(frame, first->object);
    const sp_fluid *fluid = !object || object->is_fluid ? fluid_of(frame, first->object) : NULL;
    const char *part = first->part->name && *first->part->name ? first->part->name : NULL;
    const char *owner = object ? object->name : fluid ? fluid->name : NULL;
    const bool surface = fluid && fluid->surfaced && g_strcmp0(part, "surface") == 0;
    const char *name = owner ? owner : part ? part : "site";
    if (is_wanted(only, name))
        add_group(groups,
                  (sp_obj_group){g_strjoin(":", name, owner && !surface ? part : NULL, NULL), first,
                                 count, surface});
}

static bool belong_together(const sp_instance *a, const sp_instance *b) {
    return a->object == b->object && g_strcmp0(a->part->name, b->part->name) == 0;
}

static sheet *new_sheet(sp_groups *groups, const double origin[3], size_t vertex_count) {
    sheet *made = sp_new_zeroed(sheet, 1);
    made->vertices = sp_new(sp_vertex, vertex_count);
    made->mesh = (sp_mesh){.vertices = made->vertices, .vertex_count = vertex_count};
    made->part = (sp_part){.meshes = &made->mesh, .mesh_count = 1};
    made->instance = (sp_instance){.part = &made->part,
                                   .position = {origin[0], origin[1], origin[2]},
                                   .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                   .opacity = 1};
    g_ptr_array_add(groups->sheets, made);
    return made;
}

static sp_vertex terrain_vertex(const sp_terrain *terrain, int column, int row) {
    const float *height = &terrain->heights[(size_t)row * terrain->columns + column];
    const int west = column > 0 ? -1 : 0;
    const int east = column + 1 < terrain->columns ? 1 : 0;
    const int north = row > 0 ? -terrain->columns : 0;
    const int south = row + 1 < terrain->rows ? terrain->columns : 0;
    return (sp_vertex){.position = {(float)(column * terrain->spacing[0]), *height,
                                    (float)(row * terrain->spacing[1])},
                       .normal = {(float)((height[west] - height[east]) / terrain->spacing[0]), 2,
                                  (float)((height[north] - height[south]) / terrain->spacing[1])},
                       .color = {158, 132, 98, UINT8_MAX},
                       .roughness = UINT8_MAX};
}

static void add_terrain(sp_groups *groups, const sp_terrain *terrain) {
    const uint32_t columns = (uint32_t)terrain->columns;
    const uint32_t cell[6] = {0, columns + 1, 1, 0, columns, columns + 1};
    sheet *made = new_sheet(groups, terrain->origin, (size_t)columns * terrain->rows);
    for (int row = 0; row < terrain->rows; row++)
        for (int column = 0; column < terrain->columns; column++) {
            const uint32_t at = row * columns + column;
            const bool has_cell = column + 1 < terrain->columns && row + 1 < terrain->rows;
            made->vertices[at] = terrain_vertex(terrain, column, row);
            for (int corner = 0; corner < 6 && has_cell; corner++)
                *sp_push(&made->indices) = at + cell[corner];
        }
    made->mesh.indices = made->indices.items;
    made->mesh.index_count = made->indices.count;
    add_group(groups, (sp_obj_group){sp_copy_text("terrain"), &made->instance, 1, false});
}

static void add_water(sp_groups *groups, const sp_water_surface *water) {
    sheet *made = new_sheet(groups, water->origin, water->vertex_count);
    sp_vertex vertex = {.normal = {0, 1, 0}, .color = {[3] = 190}, .roughness = 20};
    for (int channel = 0; channel < 3; channel++)
        vertex.color[channel] = (uint8_t)lroundf(water->color[channel] * UINT8_MAX);
    for (size_t i = 0; i < water->vertex_count; i++) {
        memcpy(vertex.position, water->vertices[i].position, sizeof vertex.position);
        made->vertices[i] = vertex;
    }
    made->mesh.indices = water->indices;
    made->mesh.index_count = water->index_count;
    add_group(groups, (sp_obj_group){sp_copy_text("water"), &made->instance, 1, false});
}

sp_groups sp_groups_of(const sp_frame *frame, const char *only) {
    sp_groups groups = {.sheets = g_ptr_array_new_with_free_func(free_sheet)};
    for (size_t first = 0, end = 0; first < frame->instance_count; first = end) {
        while (end < frame->instance_count &&
               belong_together(&frame->instances[first], &frame->instances[end]))
            end++;
        add_instances(&groups, frame, &frame->instances[first], end - first, only);
    }
    if (frame->terrain && is_wanted(only, "terrain"))
        add_terrain(&groups, frame->terrain);
    if (frame->waters && is_wanted(only, "water"))
        for (size_t i = 0; i < frame->waters->surface_count; i++)
            add_water(&groups, &frame->waters->surfaces[i]);
    return groups;
}

void sp_groups_clear(sp_groups *groups) {
    sp_each(group, &groups->list) {
        free(group->name);
    }
    sp_release(&groups->list);
    g_ptr_array_unref(groups->sheets);
}
