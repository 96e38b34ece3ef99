#include "render/mesh_queue.h"

static const sp_vertex_attribute instance_fields[] = {
    {4, GL_FLOAT, offsetof(sp_instance_data, rows[0])},
    {4, GL_FLOAT, offsetof(sp_instance_data, rows[1])},
    {4, GL_FLOAT, offsetof(sp_instance_data, rows[2])},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_instance_data, paint)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_instance_data, opacity)},
};

static const sp_vertex_layout instance_layout = {SP_LAYOUT(sp_instance_data, instance_fields),
                                                 .first_location = 5, .per_instance = true};

void sp_mesh_queue_init(sp_mesh_queue *queue) {
    glGenBuffers(1, &queue->buffer);
    glGenBuffers(1, &queue->kept_buffer);
}

void sp_mesh_queue_release(sp_mesh_queue *queue) {
    sp_occlusion_release(&queue->occlusion);
    glDeleteBuffers(1, &queue->kept_buffer);
    glDeleteBuffers(1, &queue->buffer);
    sp_release(&queue->queued);
    sp_release(&queue->instance_data);
    sp_order_release(&queue->order);
}

static sp_mesh_draw simplified(const sp_mesh_instance *instance, double error, sp_program program) {
    const int level = sp_lod_select(&instance->mesh->lod, (float)error / instance->scale);
    return (sp_mesh_draw){.instance = instance, .level = level, .program = program};
}

static const sp_lod_level *level_of(const sp_mesh_draw *item) {
    return &item->instance->mesh->lod.levels[item->level];
}

// Haze and reflections change too much across a mesh as large as a river to be interpolated. Bad
// normals can be mended only per pixel, where the face is known.
static sp_program program_for(const sp_mesh_instance *instance, const sp_draw_context *context) {
    if (instance->mesh->texture)
        return instance->mesh->info.cut_out ? SP_PROGRAM_CUT_OUT_MESH : SP_PROGRAM_TEXTURED_MESH;
    if (instance->mesh->finish != SP_FINISH_PLAIN)
        return SP_PROGRAM_EARTH + instance->mesh->finish - SP_FINISH_EARTH;
    if (instance->mesh->info.bad_normals)
        return SP_PROGRAM_LARGE_MESH;
    if (instance->radius < context->preset->small_mesh * instance->pixel)
        return SP_PROGRAM_SMALL_MESH;
    const bool large = instance->radius > context->preset->large_mesh * context->camera.distance;
    return large ? SP_PROGRAM_LARGE_MESH : SP_PROGRAM_MESH;
}

static sp_mesh_draw draw_for(const sp_mesh_instance *instance, const sp_draw_context *context) {
    return simplified(instance, context->preset->tolerance * instance->pixel,
                      program_for(instance, context));
}

// Equal for instances that one call can draw. Programs are slow to switch, so they sort first.
static uint32_t batch_key(const sp_mesh_draw *item) {
    const uint32_t shape = item->instance->mesh->number * 2 + item->instance->mirrored;
    return (uint32_t)item->program << 26 | (shape * SP_MAX_LODS + (uint32_t)item->level);
}

static void enqueue(sp_mesh_queue *queue, sp_mesh_draw item, uint32_t key) {
    *sp_push(&queue->order.entries) = (sp_draw_key){key, queue->queued.count};
    *sp_push(&queue->queued) = item;
}

static const sp_mesh_draw *in_order(const sp_mesh_queue *queue, uint32_t position) {
    return &queue->queued.items[queue->order.entries.items[position].index];
}

static void sort_and_upload(sp_mesh_queue *queue) {
    const uint32_t count = queue->queued.count;
    sp_order_sort(&queue->order);
    sp_reserve(&queue->instance_data, count);
    for (uint32_t i = 0; i < count; i++)
        queue->instance_data.items[i] = in_order(queue, i)->instance->data;
    sp_buffer_stream(GL_ARRAY_BUFFER, queue->buffer, queue->instance_data.items,
                     count * sizeof(sp_instance_data));
}

// How many of the next instances, up to `limit`, one call can draw.
static uint32_t batch_size(const sp_mesh_queue *queue, uint32_t limit) {
    if (in_order(queue, queue->drawn)->is_culled)
        return 1;
    const uint32_t key = batch_key(in_order(queue, queue->drawn));
    uint32_t end = queue->drawn + 1;
    while (end < limit && batch_key(in_order(queue, end)) == key)
        end++;
    return end - queue->drawn;
}

static sp_kept_range range_of(const sp_mesh_draw *item) {
    const sp_lod_level *level = level_of(item);
    return item->is_culled ? item->kept : (sp_kept_range){level->first, level->count};
}

static void draw_batch(const sp_mesh_queue *queue, uint32_t count) {
    const sp_mesh_draw *first = in_order(queue, queue->drawn);
    const sp_gpu_mesh *mesh = first->instance->mesh;
    const sp_kept_range range = range_of(first);
    glBindVertexArray(mesh->array.id);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                 first->is_culled ? queue->kept_buffer : mesh->array.indices);
    glBindBuffer(GL_ARRAY_BUFFER, queue->buffer);
    sp_layout_apply(&instance_layout, queue->drawn);
    glFrontFace(first->instance->mirrored ? GL_CW : GL_CCW);
    (mesh->info.closed ? glEnable : glDisable)(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)range.count, GL_UNSIGNED_INT,
                            sp_buffer_offset(range.first * sizeof(uint32_t)), (GLsizei)count);
    glDisable(GL_CULL_FACE);
}

static void advance(sp_mesh_queue *queue, uint32_t count) {
    queue->drawn += count;
    if (queue->drawn == queue->queued.count)
        queue->drawn = queue->queued.count = queue->order.entries.count = 0;
}

static void use_material(const sp_mesh_queue *queue, const sp_draw_context *context) {
    const sp_mesh_draw *next = in_order(queue, queue->drawn);
    sp_programs_use(context->programs, next->program);
    if (next->instance->mesh->texture)
        sp_texture_bind(SP_UNIT_IMAGE, next->instance->mesh->texture);
}

void sp_mesh_queue_add_caster(sp_mesh_queue *queue, const sp_mesh_instance *instance,
                              double error) {
    const bool cut_out = instance->mesh->info.cut_out;
    const sp_mesh_draw item =
        simplified(instance, error, cut_out ? SP_PROGRAM_CUT_OUT_CASTER : SP_PROGRAM_MESH_CASTER);
    enqueue(queue, item, batch_key(&item));
}

// A culled instance needs a call of its own, which a small mesh with many instances does not repay.
// The shaders cut holes and thicken wires, and so change what those meshes cover.
static bool is_worth_culling(const sp_mesh_draw *item) {
    enum { FEWEST_INDICES = 120 };
    const sp_gpu_mesh *mesh = item->instance->mesh;
    const bool is_thickened = mesh->has_wires && item->program != SP_PROGRAM_SMALL_MESH;
    return !mesh->info.cut_out && !is_thickened &&
           (mesh->digest != 0 || level_of(item)->count >= FEWEST_INDICES);
}

static void sort_nearest_first(sp_mesh_queue *queue, sp_vec3 forward) {
    sp_each(entry, &queue->order.entries) {
        const sp_vec3 centre = sp_vec3_widen(queue->queued.items[entry->index].instance->centre);
        entry->key = sp_key_for_depth((float)-sp_dot(centre, forward));
    }
    sp_order_sort(&queue->order);
}

// Drops the instances that have no triangles left.
static void keep_visible(sp_mesh_queue *queue) {
    const uint32_t count = queue->queued.count;
    queue->queued.count = queue->order.entries.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sp_mesh_draw item = queue->queued.items[i];
        if (item.kept.count > 0 || !item.is_culled)
            enqueue(queue, item, batch_key(&item));
    }
}

static void cull_triangles(sp_mesh_queue *queue, const sp_camera *camera) {
    sp_occlusion *occlusion = &queue->occlusion;
    sp_occlusion_begin(occlusion, camera, (sp_vec3){0});
    sort_nearest_first(queue, camera->forward);
    sp_each(entry, &queue->order.entries) {
        sp_mesh_draw *item = &queue->queued.items[entry->index];
        item->is_culled = is_worth_culling(item);
        if (item->is_culled)
            item->kept = sp_occlusion_add(occlusion, item->instance, level_of(item));
    }
}

static void recheck(void *of, size_t index, SP_UNUSED int worker) {
    sp_mesh_queue *queue = of;
    sp_mesh_draw *item = &queue->queued.items[index];
    if (item->kept.count > 0)
        item->kept = sp_occlusion_recheck(&queue->occlusion, item->instance, item->kept);
}

static bool culls_triangles(const sp_quality_preset *preset) {
    return preset->uses_processor && preset->samples == 0;
}

void sp_mesh_queue_finish_culling(sp_mesh_queue *queue, const sp_draw_context *context) {
    if (!culls_triangles(context->preset))
        return;
    sp_jobs_run(context->jobs, recheck, queue, queue->queued.count);
    keep_visible(queue);
}

void sp_mesh_queue_draw_silhouettes(sp_mesh_queue *queue, sp_silhouettes *map) {
    sort_nearest_first(queue, map->view.light.z);
    sp_each(entry, &queue->order.entries) {
        sp_mesh_draw *item = &queue->queued.items[entry->index];
        item->is_culled = !item->instance->mesh->info.cut_out &&
                          sp_silhouettes_add(map, item->instance, level_of(item));
    }
    keep_visible(queue);
}

static void upload_kept(sp_mesh_queue *queue) {
    if (queue->occlusion.kept.count == 0)
        return;
    // An index buffer can be filled only through some vertex array.
    glBindVertexArray(queue->queued.items->instance->mesh->array.id);
    sp_buffer_stream(GL_ELEMENT_ARRAY_BUFFER, queue->kept_buffer, queue->occlusion.kept.items,
                     queue->occlusion.kept.count * sizeof(uint32_t));
    queue->occlusion.kept.count = 0;
}

void sp_mesh_queue_draw(sp_mesh_queue *queue, const sp_draw_context *context) {
    if (queue->queued.count == 0)
        return;
    upload_kept(queue);
    sort_and_upload(queue);
    for (uint32_t waiting = 0; queue->queued.count > 0;) {
        const uint32_t count = batch_size(queue, queue->queued.count);
        use_material(queue, context);
        draw_batch(queue, count);
        sp_count_vertices(context, &waiting,
                          count * range_of(in_order(queue, queue->drawn)).count / 2);
        advance(queue, count);
    }
}

static bool is_translucent(const sp_mesh_instance *instance) {
    return instance->mesh->translucent || sp_instance_is_faded(instance);
}

// A transient mesh is drawn however small it is, as it may be one fragment of a larger whole.
static bool is_visible(const sp_mesh_instance *instance) {
    return instance->in_view &&
           (instance->radius > 0.1F * instance->pixel || instance->mesh->digest != 0);
}

void sp_mesh_queue_add_opaque(sp_mesh_queue *queue, const sp_draw_context *context,
                              const sp_mesh_instances *instances) {
    sp_each(instance, &instances->all) {
        if (is_visible(instance) && !is_translucent(instance)) {
            const sp_mesh_draw item = draw_for(instance, context);
            enqueue(queue, item, batch_key(&item));
        }
    }
    if (culls_triangles(context->preset))
        cull_triangles(queue, &context->camera);
}

// The depth of the near side, so that the contents of a tank or a form are drawn before its walls.
static float sorting_depth(const sp_mesh_instance *instance) {
    return instance->depth - instance->radius;
}

void sp_mesh_queue_add_translucent(sp_mesh_queue *queue, const sp_draw_context *context,
                                   const sp_mesh_instances *instances) {
    sp_each(instance, &instances->all) {
        if (is_visible(instance) && is_translucent(instance))
            enqueue(queue, draw_for(instance, context), sp_key_for_depth(sorting_depth(instance)));
    }
    sort_and_upload(queue);
}

// A faded solid gets a depth pre-pass, so that only its outer surface shows, and not every inner
// face in the order of the model file.
static bool needs_prepass(const sp_mesh_instance *instance) {
    return !instance->mesh->translucent && instance->radius > 8 * instance->pixel;
}

static void draw_prepass(const sp_mesh_queue *queue) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_TRUE);
    draw_batch(queue, 1);
    glDepthMask(GL_FALSE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void sp_mesh_queue_draw_translucent(sp_mesh_queue *queue, const sp_draw_context *context,
                                    float depth) {
    uint32_t limit = queue->drawn;
    while (limit < queue->queued.count && sorting_depth(in_order(queue, limit)->instance) >= depth)
        limit++;
    while (queue->queued.count > 0 && queue->drawn < limit) {
        const bool prepass = needs_prepass(in_order(queue, queue->drawn)->instance);
        const uint32_t count = prepass ? 1 : batch_size(queue, limit);
        use_material(queue, context);
        if (prepass)
            draw_prepass(queue);
        draw_batch(queue, count);
        advance(queue, count);
    }
}
