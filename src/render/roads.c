#include "render/roads.h"

#include "base/map.h"
#include "render/road_mesh.h"

typedef struct sp_gpu_road {
    const void *key; // the address of the road's points
    sp_vertex_array array;
    GLsizei surface_index_count, index_count;
    double width, radius;
    bool sunken, draped;
    const sp_terrain *terrain;
} sp_gpu_road;

static const sp_vertex_attribute vertex_fields[] = {
    {4, GL_FLOAT, offsetof(sp_road_vertex, middle)},
    {4, GL_FLOAT, offsetof(sp_road_vertex, aside)},
    {1, GL_FLOAT, offsetof(sp_road_vertex, height)},
};

static const sp_vertex_layout vertex_layout = {SP_LAYOUT(sp_road_vertex, vertex_fields)};

static const float gravel[3] = {0.45F, 0.43F, 0.40F};

void sp_roads_clear(sp_gpu_roads *roads) {
    for (ptrdiff_t i = 0; i < hmlen(roads->uploaded); i++)
        sp_vertex_array_release(&roads->uploaded[i].array);
    hmfree(roads->uploaded);
}

static sp_gpu_road upload(const sp_road *road, const sp_terrain *terrain) {
    sp_road_mesh mesh = sp_road_mesh_build(road, terrain);
    const sp_gpu_road uploaded = {.key = road->points,
                                  .array = sp_vertex_array_create(NULL),
                                  .surface_index_count = (GLsizei)mesh.surface_index_count,
                                  .index_count = (GLsizei)mesh.indices.count,
                                  .width = road->width,
                                  .radius = mesh.radius,
                                  .sunken = mesh.sunken,
                                  .draped = road->draped,
                                  .terrain = terrain};
    sp_vertices_upload(uploaded.array.vertices, &vertex_layout, mesh.vertices.items,
                       mesh.vertices.count);
    sp_indices_upload(uploaded.array.indices, mesh.indices.items, mesh.indices.count);
    sp_road_mesh_release(&mesh);
    return uploaded;
}

// The result is valid until the next call.
static const sp_gpu_road *find(sp_gpu_roads *roads, const sp_road *road,
                               const sp_terrain *terrain) {
    const sp_gpu_road *old = hmgetp_null(roads->uploaded, road->points);
    if (old && old->width == road->width && old->draped == road->draped && old->terrain == terrain)
        return old;
    if (old)
        sp_vertex_array_release(&old->array);
    sp_gpu_road uploaded = upload(road, terrain);
    hmputs(roads->uploaded, uploaded);
    return hmgetp(roads->uploaded, road->points);
}

static GLsizei index_count_for(const sp_gpu_road *road, sp_program which) {
    if (which == SP_PROGRAM_ROAD)
        return road->surface_index_count;
    const bool banked = road->index_count > road->surface_index_count;
    return (which == SP_PROGRAM_OPENING ? road->sunken : banked) ? road->index_count : 0;
}

static void draw_road(sp_gpu_roads *roads, const sp_draw_context *context, const sp_road *road,
                      sp_program which) {
    const sp_gpu_road *uploaded = find(roads, road, context->frame->terrain);
    const sp_vec3 origin = sp_from_eye(context, road->points[0]);
    const GLsizei count = index_count_for(uploaded, which);
    if (count == 0 || !sp_camera_sees(&context->camera, origin, uploaded->radius))
        return;
    const GLuint program = sp_programs_use(context->programs, which);
    sp_uniform_vec3(program, "origin", origin);
    glUniform1f(glGetUniformLocation(program, "half_width"), (float)road->width / 2);
    glUniform1f(glGetUniformLocation(program, "bank_spread"), (float)SP_BANK_SPREAD);
    // The metres by which a surface may lie under the terrain and still show. A road's triangles
    // differ from the terrain's, and cut through bumps.
    const float slack = context->frame->terrain && which == SP_PROGRAM_ROAD ? 0.5F : 0;
    glUniform1f(glGetUniformLocation(program, "slack"), slack);
    glUniform3fv(glGetUniformLocation(program, "road_color"), 1,
                 road->colored ? road->color : gravel);
    glBindVertexArray(uploaded->array.id);
    glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, NULL);
}

static void draw_all(sp_gpu_roads *roads, const sp_draw_context *context, sp_program which) {
    for (size_t i = 0; i < context->frame->road_count; i++)
        if (context->frame->roads[i].point_count > 1 && context->frame->roads[i].width > 0)
            draw_road(roads, context, &context->frame->roads[i], which);
    glPolygonOffset(0, 0);
}

void sp_roads_draw_earthworks(sp_gpu_roads *roads, const sp_draw_context *context) {
    glPolygonOffset(1, 8);
    draw_all(roads, context, SP_PROGRAM_EARTHWORK);
}

void sp_roads_draw_openings(sp_gpu_roads *roads, const sp_draw_context *context) {
    draw_all(roads, context, SP_PROGRAM_OPENING);
}

void sp_roads_draw_surfaces(sp_gpu_roads *roads, const sp_draw_context *context) {
    glPolygonOffset(0.5F, 4);
    draw_all(roads, context, SP_PROGRAM_ROAD);
}
