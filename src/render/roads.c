#include "render/roads.h"

#include "render/gpu.h"
#include "render/ribbon.h"

#include <glib.h>

typedef struct gpu_road {
    GLuint vertex_array, buffers[2];
    GLsizei surface_index_count, index_count;
    double width, radius;
    bool sunken, draped;
    const sp_terrain *terrain;
} gpu_road;

static const sp_attribute vertex_fields[] = {
    {4, GL_FLOAT, offsetof(sp_ribbon_vertex, middle)},
    {4, GL_FLOAT, offsetof(sp_ribbon_vertex, aside)},
    {1, GL_FLOAT, offsetof(sp_ribbon_vertex, height)},
};

static const sp_layout vertex_layout = {.attributes = vertex_fields,
                                        .count = SP_COUNT_OF(vertex_fields),
                                        .stride = sizeof(sp_ribbon_vertex)};

static const float gravel[3] = {0.45F, 0.43F, 0.40F};

static void delete_road(gpointer data) {
    gpu_road *road = data;
    glDeleteBuffers(2, road->buffers);
    glDeleteVertexArrays(1, &road->vertex_array);
    free(road);
}

void sp_roads_init(sp_roads *roads) {
    roads->uploaded = g_hash_table_new_full(NULL, NULL, NULL, delete_road);
}

void sp_roads_release(sp_roads *roads) {
    sp_dispose(&roads->uploaded, g_hash_table_destroy);
}

void sp_roads_forget(sp_roads *roads) {
    g_hash_table_remove_all(roads->uploaded);
}

static gpu_road *upload(const sp_road *road, const sp_terrain *terrain) {
    sp_ribbon ribbon = sp_ribbon_build(road, terrain);
    gpu_road *uploaded = sp_new(gpu_road, 1);
    *uploaded = (gpu_road){.surface_index_count = (GLsizei)ribbon.surface_index_count,
                           .index_count = (GLsizei)ribbon.indices.count,
                           .width = road->width,
                           .radius = ribbon.radius,
                           .sunken = ribbon.sunken,
                           .draped = road->draped,
                           .terrain = terrain};
    glGenVertexArrays(1, &uploaded->vertex_array);
    glBindVertexArray(uploaded->vertex_array);
    glGenBuffers(2, uploaded->buffers);
    sp_vertices_upload(uploaded->buffers[0], &vertex_layout, ribbon.vertices.items,
                       ribbon.vertices.count);
    sp_indices_upload(uploaded->buffers[1], ribbon.indices.items, ribbon.indices.count);
    sp_ribbon_release(&ribbon);
    return uploaded;
}

static const gpu_road *find(sp_roads *roads, const sp_road *road, const sp_terrain *terrain) {
    gpu_road *uploaded = g_hash_table_lookup(roads->uploaded, road->points);
    if (!uploaded || uploaded->width != road->width || uploaded->draped != road->draped ||
        uploaded->terrain != terrain) {
        uploaded = upload(road, terrain);
        g_hash_table_insert(roads->uploaded, (gpointer)road->points, uploaded);
    }
    return uploaded;
}

static GLsizei index_count_for(const gpu_road *road, sp_program which) {
    if (which == SP_PROGRAM_ROAD)
        return road->surface_index_count;
    const bool banked = road->index_count > road->surface_index_count;
    return (which == SP_PROGRAM_OPENING ? road->sunken : banked) ? road->index_count : 0;
}

// Metres by which a surface may lie under the terrain and still show. Its triangles are not the
// terrain's, and cut through bumps.
static float surface_slack(const sp_drawing *drawing, sp_program which) {
    const sp_terrain *terrain = drawing->frame->terrain;
    return terrain && which == SP_PROGRAM_ROAD ? 0.5F : 0;
}

static void draw_road(sp_roads *roads, const sp_drawing *drawing, const sp_road *road,
                      sp_program which) {
    const gpu_road *uploaded = find(roads, road, drawing->frame->terrain);
    const sp_vec3 origin = sp_from_eye(drawing, road->points[0]);
    const GLsizei count = index_count_for(uploaded, which);
    if (count == 0 || !sp_camera_sees(&drawing->camera, origin, uploaded->radius))
        return;
    const GLuint program = sp_programs_use(drawing->programs, which);
    glUniform3f(glGetUniformLocation(program, "origin"), (float)origin.x, (float)origin.y,
                (float)origin.z);
    glUniform1f(glGetUniformLocation(program, "half_width"), (float)road->width / 2);
    glUniform1f(glGetUniformLocation(program, "bank_spread"), (float)SP_BANK_SPREAD);
    glUniform1f(glGetUniformLocation(program, "slack"), surface_slack(drawing, which));
    glUniform3fv(glGetUniformLocation(program, "road_color"), 1,
                 road->colored ? road->color : gravel);
    glBindVertexArray(uploaded->vertex_array);
    glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, NULL);
}

static void draw_all(sp_roads *roads, const sp_drawing *drawing, sp_program which) {
    for (size_t i = 0; i < drawing->frame->road_count; i++)
        if (drawing->frame->roads[i].point_count > 1 && drawing->frame->roads[i].width > 0)
            draw_road(roads, drawing, &drawing->frame->roads[i], which);
    glPolygonOffset(0, 0);
}

void sp_roads_draw_earthworks(sp_roads *roads, const sp_drawing *drawing) {
    glPolygonOffset(1, 8);
    draw_all(roads, drawing, SP_PROGRAM_EARTHWORK);
}

void sp_roads_draw_openings(sp_roads *roads, const sp_drawing *drawing) {
    draw_all(roads, drawing, SP_PROGRAM_OPENING);
}

void sp_roads_draw_surfaces(sp_roads *roads, const sp_drawing *drawing) {
    glPolygonOffset(0.5F, 4);
    draw_all(roads, drawing, SP_PROGRAM_ROAD);
}
