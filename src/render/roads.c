#include "render/roads.h"

#include "base/map.h"
#include "render/road_mesh.h"

typedef struct sp_gpu_road {
    const void *key; // the address of the road's points
    sp_vertex_array array;
    sp_road_mesh mesh;
    double width, step;
    bool draped;
    uint64_t ground; // the digest of the terrain that the mesh is fitted to
} sp_gpu_road;

static const sp_vertex_attribute vertex_fields[] = {
    {4, GL_FLOAT, offsetof(sp_road_vertex, middle)},
    {4, GL_FLOAT, offsetof(sp_road_vertex, aside)},
    {1, GL_FLOAT, offsetof(sp_road_vertex, height)},
};

static const sp_vertex_layout vertex_layout = {SP_LAYOUT(sp_road_vertex, vertex_fields)};

static const float gravel[3] = {0.45F, 0.43F, 0.40F};

static void release(sp_gpu_road *road) {
    sp_vertex_array_release(&road->array);
    sp_road_mesh_release(&road->mesh);
}

void sp_roads_clear(sp_gpu_roads *roads) {
    for (ptrdiff_t i = 0; i < hmlen(roads->uploaded); i++)
        release(&roads->uploaded[i]);
    hmfree(roads->uploaded);
}

static sp_gpu_road upload(const sp_road *road, const sp_terrain *terrain) {
    const sp_road_mesh mesh = sp_road_mesh_build(road, terrain);
    const sp_gpu_road uploaded = {.key = road->points,
                                  .array = sp_vertex_array_create(NULL),
                                  .mesh = mesh,
                                  .width = road->width,
                                  .step = sp_road_step(road, terrain),
                                  .draped = road->draped,
                                  .ground = terrain ? terrain->digest : 0};
    sp_vertices_upload(uploaded.array.vertices, &vertex_layout, mesh.vertices.items,
                       mesh.vertices.count);
    sp_indices_upload(uploaded.array.indices, mesh.indices.items, mesh.indices.count);
    return uploaded;
}

static void follow_ground(sp_gpu_road *uploaded, const sp_road *road, const sp_terrain *terrain) {
    const uint64_t ground = terrain ? terrain->digest : 0;
    if (uploaded->ground == ground)
        return;
    uploaded->ground = ground;
    sp_road_mesh_refit(&uploaded->mesh, road, terrain);
    glBindBuffer(GL_ARRAY_BUFFER, uploaded->array.vertices);
    sp_each(stretch, &uploaded->mesh.stretches) {
        if (stretch->is_new)
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(stretch->first * sizeof(sp_road_vertex)),
                            (GLsizeiptr)(stretch->count * sizeof(sp_road_vertex)),
                            &uploaded->mesh.vertices.items[stretch->first]);
    }
}

// The result is valid until the next call.
static const sp_road_mesh *find(sp_gpu_roads *roads, const sp_road *road, const sp_terrain *terrain,
                                GLuint *array) {
    sp_gpu_road *found = hmgetp_null(roads->uploaded, road->points);
    if (!found || found->width != road->width || found->draped != road->draped ||
        found->step != sp_road_step(road, terrain)) {
        if (found)
            release(found);
        sp_gpu_road uploaded = upload(road, terrain);
        hmputs(roads->uploaded, uploaded);
        found = hmgetp(roads->uploaded, road->points);
    }
    follow_ground(found, road, terrain);
    *array = found->array.id;
    return &found->mesh;
}

static GLsizei index_count_for(const sp_road_mesh *mesh, sp_program which) {
    if (which == SP_PROGRAM_ROAD || which == SP_PROGRAM_ROAD_CORE)
        return (GLsizei)mesh->surface_index_count;
    const bool is_drawn = which == SP_PROGRAM_OPENING ? mesh->sunken : mesh->banked;
    return is_drawn ? (GLsizei)mesh->indices.count : 0;
}

static void draw_road(sp_gpu_roads *roads, const sp_draw_context *context, const sp_road *road,
                      sp_program which) {
    GLuint array = 0;
    const sp_road_mesh *mesh = find(roads, road, context->frame->terrain, &array);
    const sp_vec3 origin = sp_from_eye(context, road->points[0]);
    const GLsizei count = index_count_for(mesh, which);
    if (count == 0 || !sp_camera_sees(&context->camera, origin, mesh->radius))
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
    glBindVertexArray(array);
    glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, NULL);
}

static bool has_surface(const sp_road *road) {
    return road->point_count > 1 && road->width > 0;
}

bool sp_roads_are_sunken(sp_gpu_roads *roads, const sp_draw_context *context) {
    const sp_frame *frame = context->frame;
    GLuint array = 0;
    for (size_t i = 0; i < frame->road_count; i++)
        if (has_surface(&frame->roads[i]) &&
            find(roads, &frame->roads[i], frame->terrain, &array)->sunken)
            return true;
    return false;
}

static bool comes_near(const sp_draw_context *context, const sp_road *road, sp_vec3 low,
                       sp_vec3 high, double margin) {
    for (size_t i = 1; i < road->point_count; i++) {
        const sp_vec3 from = sp_from_eye(context, road->points[i - 1]);
        const sp_vec3 to = sp_from_eye(context, road->points[i]);
        const sp_vec3 gap = sp_vec3_max(sp_subtract(sp_vec3_min(from, to), high),
                                        sp_subtract(low, sp_vec3_max(from, to)));
        if (MAX(gap.x, gap.z) < margin)
            return true;
    }
    return false;
}

bool sp_roads_come_near(const sp_draw_context *context, sp_vec3 low, sp_vec3 high) {
    // More than road.vert's widening and its bias together.
    const double farthest = sp_length(sp_vec3_max(high, sp_times(low, -1)));
    const double bias = 2 + 30 * sp_camera_pixel(&context->camera, farthest);
    for (size_t i = 0; i < context->frame->road_count; i++) {
        const sp_road *road = &context->frame->roads[i];
        if (has_surface(road) && comes_near(context, road, low, high, bias + 2 * road->width))
            return true;
    }
    return false;
}

static void draw_all(sp_gpu_roads *roads, const sp_draw_context *context, sp_program which) {
    for (size_t i = 0; i < context->frame->road_count; i++)
        if (has_surface(&context->frame->roads[i]))
            draw_road(roads, context, &context->frame->roads[i], which);
    glPolygonOffset(0, 0);
}

void sp_roads_draw_cores(sp_gpu_roads *roads, const sp_draw_context *context) {
    glPolygonOffset(1, 6);
    draw_all(roads, context, SP_PROGRAM_ROAD_CORE);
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
