#include "render/meshes.h"

static const sp_attribute placement_fields[] = {
    {4, GL_FLOAT, offsetof(sp_placement, rows[0])},
    {4, GL_FLOAT, offsetof(sp_placement, rows[1])},
    {4, GL_FLOAT, offsetof(sp_placement, rows[2])},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_placement, paint)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_placement, opacity)},
};

static const sp_layout placement_layout = {.attributes = placement_fields,
                                           .count = SP_COUNT_OF(placement_fields),
                                           .first_location = 5,
                                           .stride = sizeof(sp_placement),
                                           .per_instance = true};

void sp_mesh_queue_init(sp_mesh_queue *queue) {
    glGenBuffers(1, &queue->buffer);
}

void sp_mesh_queue_release(sp_mesh_queue *queue) {
    glDeleteBuffers(1, &queue->buffer);
    sp_release(&queue->queued);
    sp_release(&queue->placements);
    sp_order_release(&queue->order);
}

static sp_queued simplified(const sp_piece *piece, double error, sp_program program) {
    const int level = sp_detail_level(&piece->mesh->detail, (float)error / piece->scale);
    return (sp_queued){piece, level, program};
}

// Haze and reflections change too much across something as large as a river to be interpolated.
// Bad normals can be mended only at pixels, where the face is known.
static sp_program program_for(const sp_piece *piece, const sp_drawing *drawing) {
    if (piece->mesh->texture)
        return SP_PROGRAM_TEXTURED_MESH;
    if (piece->mesh->finish != SP_FINISH_PLAIN)
        return SP_PROGRAM_EARTH + piece->mesh->finish - SP_FINISH_EARTH;
    if (piece->mesh->detail.bad_normals)
        return SP_PROGRAM_LARGE_MESH;
    if (piece->radius < drawing->tier->small_mesh * piece->pixel)
        return SP_PROGRAM_SMALL_MESH;
    const bool large = piece->radius > drawing->tier->large_mesh * drawing->camera.distance;
    return large ? SP_PROGRAM_LARGE_MESH : SP_PROGRAM_MESH;
}

static sp_queued as_seen(const sp_piece *piece, const sp_drawing *drawing) {
    return simplified(piece, drawing->tier->tolerance * piece->pixel, program_for(piece, drawing));
}

// Equal for pieces that one call can draw. It sorts by program first, as those are slow to change.
static uint32_t batch_key(const sp_queued *item) {
    const uint32_t shape = item->piece->mesh->rank * 2 + item->piece->mirrored;
    return (uint32_t)item->program << 26 | (shape * SP_MAX_LEVELS + (uint32_t)item->level);
}

static void enqueue(sp_mesh_queue *queue, sp_queued item, uint32_t key) {
    *sp_push(&queue->order.entries) = (sp_ranked){key, queue->queued.count};
    *sp_push(&queue->queued) = item;
}

static const sp_queued *in_order(const sp_mesh_queue *queue, uint32_t place) {
    return &queue->queued.items[queue->order.entries.items[place].index];
}

static void sort_and_upload(sp_mesh_queue *queue) {
    const uint32_t count = queue->queued.count;
    sp_order_sort(&queue->order);
    sp_reserve(&queue->placements, count);
    for (uint32_t i = 0; i < count; i++)
        queue->placements.items[i] = in_order(queue, i)->piece->placement;
    sp_buffer_stream(GL_ARRAY_BUFFER, queue->buffer, queue->placements.items,
                     count * sizeof(sp_placement));
}

// How many of the next pieces, up to `limit`, one call can draw.
static uint32_t run_length(const sp_mesh_queue *queue, uint32_t limit) {
    const uint32_t key = batch_key(in_order(queue, queue->drawn));
    uint32_t end = queue->drawn + 1;
    while (end < limit && batch_key(in_order(queue, end)) == key)
        end++;
    return end - queue->drawn;
}

static void draw_run(const sp_mesh_queue *queue, uint32_t count) {
    const sp_queued *first = in_order(queue, queue->drawn);
    const sp_gpu_mesh *mesh = first->piece->mesh;
    const sp_level *level = &mesh->detail.levels[first->level];
    glBindVertexArray(mesh->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, queue->buffer);
    sp_layout_apply(&placement_layout, queue->drawn);
    glFrontFace(first->piece->mirrored ? GL_CW : GL_CCW);
    (mesh->detail.closed ? glEnable : glDisable)(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)level->count, GL_UNSIGNED_INT,
                            sp_buffer_offset(level->first * sizeof(uint32_t)), (GLsizei)count);
    glDisable(GL_CULL_FACE);
}

static void advance(sp_mesh_queue *queue, uint32_t count) {
    queue->drawn += count;
    if (queue->drawn == queue->queued.count)
        queue->drawn = queue->queued.count = queue->order.entries.count = 0;
}

static void use_material(const sp_mesh_queue *queue, const sp_drawing *drawing) {
    const sp_queued *next = in_order(queue, queue->drawn);
    sp_programs_use(drawing->programs, next->program);
    if (next->program == SP_PROGRAM_TEXTURED_MESH)
        sp_texture_bind(SP_UNIT_IMAGE, next->piece->mesh->texture);
}

void sp_mesh_queue_add_caster(sp_mesh_queue *queue, const sp_piece *piece, double error) {
    const sp_queued item = simplified(piece, error, SP_PROGRAM_MESH_CASTER);
    enqueue(queue, item, batch_key(&item));
}

void sp_mesh_queue_draw_casters(sp_mesh_queue *queue) {
    sort_and_upload(queue);
    while (queue->queued.count > 0) {
        const uint32_t count = run_length(queue, queue->queued.count);
        draw_run(queue, count);
        advance(queue, count);
    }
}

static bool is_translucent(const sp_piece *piece) {
    return piece->mesh->translucent || sp_piece_is_faded(piece);
}

// What an effect makes may be one speck of a larger whole.
static bool shows(const sp_piece *piece) {
    return piece->in_view && (piece->radius > 0.1F * piece->pixel || piece->mesh->digest != 0);
}

void sp_meshes_draw_opaque(sp_mesh_queue *queue, const sp_drawing *drawing,
                           const sp_pieces *pieces) {
    for (uint32_t i = 0; i < pieces->all.count; i++) {
        const sp_piece *piece = &pieces->all.items[i];
        if (shows(piece) && !is_translucent(piece)) {
            const sp_queued item = as_seen(piece, drawing);
            enqueue(queue, item, batch_key(&item));
        }
    }
    sort_and_upload(queue);
    while (queue->queued.count > 0) {
        const uint32_t count = run_length(queue, queue->queued.count);
        use_material(queue, drawing);
        draw_run(queue, count);
        advance(queue, count);
    }
}

// By its near side, so that what a tank or a form holds is drawn before it.
static float sorting_depth(const sp_piece *piece) {
    return piece->depth - piece->radius;
}

void sp_meshes_queue_translucent(sp_mesh_queue *queue, const sp_drawing *drawing,
                                 const sp_pieces *pieces) {
    for (uint32_t i = 0; i < pieces->all.count; i++) {
        const sp_piece *piece = &pieces->all.items[i];
        if (shows(piece) && is_translucent(piece))
            enqueue(queue, as_seen(piece, drawing), sp_key_for_depth(sorting_depth(piece)));
    }
    sort_and_upload(queue);
}

// A faded solid shows its outer skin alone, not every face inside it in the order of its file.
static bool needs_skin(const sp_piece *piece) {
    return !piece->mesh->translucent && piece->radius > 8 * piece->pixel;
}

static void draw_skin_depth(const sp_mesh_queue *queue) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_TRUE);
    draw_run(queue, 1);
    glDepthMask(GL_FALSE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void sp_meshes_draw_translucent(sp_mesh_queue *queue, const sp_drawing *drawing, float depth) {
    uint32_t limit = queue->drawn;
    while (limit < queue->queued.count && sorting_depth(in_order(queue, limit)->piece) >= depth)
        limit++;
    while (queue->queued.count > 0 && queue->drawn < limit) {
        const bool skinned = needs_skin(in_order(queue, queue->drawn)->piece);
        const uint32_t count = skinned ? 1 : run_length(queue, limit);
        use_material(queue, drawing);
        if (skinned)
            draw_skin_depth(queue);
        draw_run(queue, count);
        advance(queue, count);
    }
}
