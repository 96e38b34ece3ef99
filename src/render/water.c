#include "render/water.h"

#include "render/gpu.h"

static const sp_attribute vertex_fields[] = {
    {4, GL_FLOAT, offsetof(sp_water_vertex, position)},
    {3, GL_FLOAT, offsetof(sp_water_vertex, velocity)},
};

static const sp_layout vertex_layout = {.attributes = vertex_fields,
                                        .count = SP_COUNT_OF(vertex_fields),
                                        .stride = sizeof(sp_water_vertex)};

void sp_water_buffers_init(sp_water_buffers *water) {
    glGenVertexArrays(1, &water->vertex_array);
    glGenBuffers(2, water->buffers);
    glBindVertexArray(water->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, water->buffers[0]);
    sp_layout_apply(&vertex_layout, 0);
}

void sp_water_buffers_release(sp_water_buffers *water) {
    glDeleteBuffers(2, water->buffers);
    glDeleteVertexArrays(1, &water->vertex_array);
}

static void draw_surface(const sp_water_buffers *water, const sp_water_surface *surface,
                         sp_vec3 origin, GLuint program) {
    glUniform3f(glGetUniformLocation(program, "origin"), (float)origin.x, (float)origin.y,
                (float)origin.z);
    glUniform4f(glGetUniformLocation(program, "liquid"), surface->color[0], surface->color[1],
                surface->color[2], MAX(surface->clarity, 1e-4F));
    sp_buffer_stream(GL_ARRAY_BUFFER, water->buffers[0], surface->vertices,
                     surface->vertex_count * sizeof *surface->vertices);
    sp_buffer_stream(GL_ELEMENT_ARRAY_BUFFER, water->buffers[1], surface->indices,
                     surface->index_count * sizeof *surface->indices);
    glDrawElements(GL_TRIANGLES, (GLsizei)surface->index_count, GL_UNSIGNED_INT, NULL);
}

void sp_water_surfaces_draw(const sp_water_buffers *water, const sp_drawing *drawing) {
    const sp_waters *waters = drawing->frame->waters;
    const GLuint program = sp_programs_use(drawing->programs, SP_PROGRAM_OPEN_WATER);
    glUniform1f(glGetUniformLocation(program, "slack"),
                drawing->frame->terrain ? drawing->tier->terrain_tolerance : 0);
    glBindVertexArray(water->vertex_array);
    for (size_t i = 0; i < waters->surface_count; i++) {
        const sp_water_surface *surface = &waters->surfaces[i];
        if (surface->index_count > 0)
            draw_surface(water, surface, sp_from_eye(drawing, surface->origin), program);
    }
}
