#include "render/transparency.h"

enum { MAX_SLICES = 48 };

static const sp_vertex_attribute sprite_fields[] = {
    {4, GL_FLOAT, offsetof(sp_sprite, position)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_sprite, color)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_sprite, look)},
    {3, GL_FLOAT, offsetof(sp_sprite, velocity)},
};

static const sp_vertex_attribute water_fields[] = {
    {4, GL_FLOAT, offsetof(sp_water_vertex, position)},
    {3, GL_FLOAT, offsetof(sp_water_vertex, velocity)},
};

void sp_transparency_init(sp_transparency *pass) {
    pass->sprites = sp_vertex_array_create(NULL);
    pass->water =
        sp_vertex_array_create(&(sp_vertex_layout){SP_LAYOUT(sp_water_vertex, water_fields)});
}

void sp_transparency_release(sp_transparency *pass) {
    sp_vertex_array_release(&pass->sprites);
    sp_vertex_array_release(&pass->water);
    sp_release(&pass->sorted);
    sp_release(&pass->batches);
}

static void draw_surface(const sp_vertex_array *array, const sp_water_surface *surface,
                         sp_vec3 origin, GLuint program) {
    sp_uniform_vec3(program, "origin", origin);
    glUniform4f(glGetUniformLocation(program, "liquid"), surface->color[0], surface->color[1],
                surface->color[2], MAX(surface->clarity, 1e-4F));
    sp_buffer_stream(GL_ARRAY_BUFFER, array->vertices, surface->vertices,
                     surface->vertex_count * sizeof *surface->vertices);
    sp_buffer_stream(GL_ELEMENT_ARRAY_BUFFER, array->indices, surface->indices,
                     surface->index_count * sizeof *surface->indices);
    glDrawElements(GL_TRIANGLES, (GLsizei)surface->index_count, GL_UNSIGNED_INT, NULL);
}

void sp_transparency_draw_water(const sp_transparency *pass, const sp_draw_context *context) {
    const sp_waters *waters = context->frame->waters;
    const GLuint program = sp_programs_use(context->programs, SP_PROGRAM_OPEN_WATER);
    glUniform1f(glGetUniformLocation(program, "slack"),
                context->frame->terrain ? context->preset->terrain_tolerance : 0);
    glBindVertexArray(pass->water.id);
    for (size_t i = 0; i < waters->surface_count; i++) {
        const sp_water_surface *surface = &waters->surfaces[i];
        if (surface->index_count > 0)
            draw_surface(&pass->water, surface, sp_from_eye(context, surface->origin), program);
    }
}

static const sp_sprite *in_order(const sp_sprites *sprites, uint32_t position) {
    return &sprites->all.items[sprites->order.entries.items[position].index];
}

static void add_slice(sp_transparency *pass, const sp_sprites *sprites, uint32_t first,
                      uint32_t end, sp_vec3 forward) {
    const sp_sprite *middle = in_order(sprites, first + (end - first) / 2);
    const float depth = (float)sp_dot(sp_vec3_widen(middle->position), forward);
    uint32_t counts[SP_PROGRAM_COUNT] = {0};
    for (uint32_t i = first; i < end; i++)
        counts[in_order(sprites, i)->program]++;
    uint32_t positions[SP_PROGRAM_COUNT];
    uint32_t position = first;
    for (sp_program program = 0; program < SP_PROGRAM_COUNT; program++) {
        positions[program] = position;
        if (counts[program] > 0)
            *sp_push(&pass->batches) = (sp_sprite_batch){program, position, counts[program], depth};
        position += counts[program];
    }
    for (uint32_t i = first; i < end; i++) {
        const sp_sprite *sprite = in_order(sprites, i);
        pass->sorted.items[positions[sprite->program]++] = *sprite;
    }
}

void sp_transparency_upload(sp_transparency *pass, const sp_draw_context *context,
                            const sp_sprites *sprites) {
    const uint32_t count = sprites->order.entries.count;
    const uint32_t slice = count / MAX_SLICES + 1;
    pass->batches.count = pass->drawn = 0;
    sp_reserve(&pass->sorted, count);
    for (uint32_t first = 0; first < count; first += slice)
        add_slice(pass, sprites, first, MIN(first + slice, count), context->camera.forward);
    sp_buffer_stream(GL_ARRAY_BUFFER, pass->sprites.vertices, pass->sorted.items,
                     count * sizeof(sp_sprite));
}

static void draw_batch(const sp_transparency *pass, const sp_draw_context *context,
                       const sp_sprite_batch *batch) {
    const bool points = batch->program == SP_PROGRAM_POINT_SPRITE;
    const sp_vertex_layout layout = {SP_LAYOUT(sp_sprite, sprite_fields), .per_instance = !points};
    sp_programs_use(context->programs, batch->program);
    glBindVertexArray(pass->sprites.id);
    glBindBuffer(GL_ARRAY_BUFFER, pass->sprites.vertices);
    sp_layout_apply(&layout, batch->first);
    if (points)
        glDrawArrays(GL_POINTS, 0, (GLsizei)batch->count);
    else
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)batch->count);
}

void sp_transparency_draw(sp_transparency *pass, const sp_draw_context *context,
                          sp_mesh_queue *translucent, float depth) {
    uint32_t waiting = 0;
    while (pass->drawn < pass->batches.count && pass->batches.items[pass->drawn].depth >= depth) {
        const sp_sprite_batch *batch = &pass->batches.items[pass->drawn++];
        sp_mesh_queue_draw_translucent(translucent, context, batch->depth);
        draw_batch(pass, context, batch);
        sp_count_vertices(context, &waiting, batch->count);
    }
    sp_mesh_queue_draw_translucent(translucent, context, depth);
}
