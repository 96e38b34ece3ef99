#include "render/layers.h"

enum { MOST_SLABS = 48 };

static const sp_attribute sprite_fields[] = {
    {4, GL_FLOAT, offsetof(sp_sprite, position)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_sprite, color)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_sprite, look)},
    {3, GL_FLOAT, offsetof(sp_sprite, velocity)},
};

void sp_layers_init(sp_layers *layers) {
    glGenVertexArrays(1, &layers->vertex_array);
    glGenBuffers(1, &layers->buffer);
}

void sp_layers_release(sp_layers *layers) {
    glDeleteVertexArrays(1, &layers->vertex_array);
    glDeleteBuffers(1, &layers->buffer);
    sp_release(&layers->staged);
    sp_release(&layers->runs);
}

static const sp_sprite *in_order(const sp_sprites *sprites, uint32_t place) {
    return &sprites->all.items[sprites->order.entries.items[place].index];
}

static void stage_slab(sp_layers *layers, const sp_sprites *sprites, uint32_t first, uint32_t end,
                       sp_vec3 forward) {
    const sp_sprite *middle = in_order(sprites, first + (end - first) / 2);
    const float depth = (float)sp_dot(sp_vec3_widen(middle->position), forward);
    uint32_t counts[SP_PROGRAM_COUNT] = {0};
    for (uint32_t i = first; i < end; i++)
        counts[in_order(sprites, i)->program]++;
    uint32_t places[SP_PROGRAM_COUNT];
    uint32_t place = first;
    for (sp_program program = 0; program < SP_PROGRAM_COUNT; program++) {
        places[program] = place;
        if (counts[program] > 0)
            *sp_push(&layers->runs) = (sp_sprite_run){program, place, counts[program], depth};
        place += counts[program];
    }
    for (uint32_t i = first; i < end; i++) {
        const sp_sprite *sprite = in_order(sprites, i);
        layers->staged.items[places[sprite->program]++] = *sprite;
    }
}

void sp_layers_stage(sp_layers *layers, const sp_drawing *drawing, const sp_sprites *sprites) {
    const uint32_t count = sprites->order.entries.count;
    const uint32_t slab = count / MOST_SLABS + 1;
    layers->runs.count = layers->drawn = 0;
    sp_reserve(&layers->staged, count);
    for (uint32_t first = 0; first < count; first += slab)
        stage_slab(layers, sprites, first, MIN(first + slab, count), drawing->camera.forward);
    sp_buffer_stream(GL_ARRAY_BUFFER, layers->buffer, layers->staged.items,
                     count * sizeof(sp_sprite));
}

static void draw_run(const sp_layers *layers, const sp_drawing *drawing, const sp_sprite_run *run) {
    const bool points = run->program == SP_PROGRAM_SPECK;
    const sp_layout layout = {.attributes = sprite_fields,
                              .count = SP_COUNT_OF(sprite_fields),
                              .stride = sizeof(sp_sprite),
                              .per_instance = !points};
    sp_programs_use(drawing->programs, run->program);
    glBindVertexArray(layers->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, layers->buffer);
    sp_layout_apply(&layout, run->first);
    if (points)
        glDrawArrays(GL_POINTS, 0, (GLsizei)run->count);
    else
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)run->count);
}

void sp_layers_draw(sp_layers *layers, const sp_drawing *drawing, sp_mesh_queue *translucent,
                    float depth) {
    while (layers->drawn < layers->runs.count && layers->runs.items[layers->drawn].depth >= depth) {
        const sp_sprite_run *run = &layers->runs.items[layers->drawn++];
        sp_meshes_draw_translucent(translucent, drawing, run->depth);
        draw_run(layers, drawing, run);
    }
    sp_meshes_draw_translucent(translucent, drawing, depth);
}
