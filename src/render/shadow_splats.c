#include "render/shadow_splats.h"

static const sp_vertex_attribute splat_fields[] = {
    {4, GL_FLOAT, offsetof(sp_shadow_splat, centre)},
    {1, GL_FLOAT, offsetof(sp_shadow_splat, variety)},
};
static const sp_vertex_layout splat_layout = {SP_LAYOUT(sp_shadow_splat, splat_fields)};

void sp_splats_init(sp_shadow_splats *splats) {
    splats->array = sp_vertex_array_create(&splat_layout);
}

void sp_splats_release(sp_shadow_splats *splats) {
    sp_release(&splats->points);
    sp_release(&splats->boxes);
    sp_vertex_array_release(&splats->array);
}

static bool casts_shadow(const sp_fluid *fluid) {
    return fluid->visible && !fluid->surfaced && fluid->tile == 0 &&
           sp_look_is_opaque(sp_look_drawn(fluid));
}

// A particle's variety is fixed at birth, so the same particles are sampled in every frame.
static void splat_batch(sp_shadow_splats *splats, const sp_batch *batch, sp_vec3 origin,
                        float share) {
    const float growth = 1 / sqrtf(share);
    for (size_t i = 0; i < batch->count; i++) {
        const sp_particle *particle = &batch->particles[i];
        if (!(particle->variety < share * particle->color[3]))
            continue;
        sp_shadow_splat *splat = sp_push(&splats->points);
        *splat = (sp_shadow_splat){.size = particle->size * growth,
                                   .variety = particle->variety / share};
        // A splat is set back from the sun, so a stream is shaded in bulk and not grain by grain.
        const sp_vec3 back = sp_times(sp_sun_direction(), -2 * splat->size);
        sp_vec3_store_floats(splat->centre,
                             sp_add(sp_add(origin, back), sp_vec3_widen(particle->position)));
    }
}

static void bound_splats(sp_shadow_splats *splats, uint32_t first) {
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    for (uint32_t i = first; i < splats->points.count; i++) {
        const sp_shadow_splat *splat = &splats->points.items[i];
        const sp_vec3 reach = {splat->size, splat->size, splat->size};
        low = sp_vec3_min(low, sp_subtract(sp_vec3_widen(splat->centre), reach));
        high = sp_vec3_max(high, sp_add(sp_vec3_widen(splat->centre), reach));
    }
    const sp_vec3 half = sp_times(sp_subtract(high, low), 0.5);
    *sp_push(&splats->boxes) =
        (sp_culling_box){sp_add(low, half), {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
}

static void splat_fluid(sp_shadow_splats *splats, const sp_draw_context *context,
                        const sp_fluid *fluid, float share) {
    const uint32_t first = splats->points.count;
    for (size_t i = 0; i < fluid->batch_count; i++)
        splat_batch(splats, &fluid->batches[i], sp_from_eye(context, fluid->batches[i].origin),
                    share);
    if (splats->points.count > first)
        bound_splats(splats, first);
}

static bool blocks_light(const sp_mesh_instance *instance) {
    return !instance->mesh->translucent && instance->mesh->finish != SP_FINISH_WATER &&
           instance->data.opacity > UINT8_MAX * 2 / 3;
}

bool sp_casts_triangles(const sp_mesh_instance *instance, const sp_quality_preset *preset) {
    return blocks_light(instance) && instance->radius > 5 * preset->tolerance * instance->pixel;
}

// Few meshes fill their box, so the splat has about half the area that the box shows to the sun.
static void splat_instance(sp_shadow_splats *splats, const sp_mesh_instance *instance) {
    const sp_culling_box box = sp_instance_box(instance);
    const sp_vec3 *edges = box.half_edges;
    double area = 0;
    for (int i = 0; i < 3; i++)
        area += 2 * fabs(sp_dot(sp_cross(edges[i], edges[(i + 1) % 3]), sp_sun_direction()));
    const float size = MIN((float)sqrt(area), 2 * instance->radius);
    const float *at = instance->centre;
    *sp_push(&splats->points) = (sp_shadow_splat){{at[0], at[1], at[2]}, size, 0.3F};
    *sp_push(&splats->boxes) = box;
}

static void splat_particles(sp_shadow_splats *splats, const sp_draw_context *context) {
    const sp_frame *frame = context->frame;
    const size_t budget = context->preset->particle_casters;
    size_t solid = 0;
    for (size_t i = 0; i < frame->fluid_count; i++)
        solid += casts_shadow(&frame->fluids[i]) ? frame->fluids[i].live : 0;
    for (size_t i = 0; i < frame->fluid_count && budget > 0; i++)
        if (casts_shadow(&frame->fluids[i]))
            splat_fluid(splats, context, &frame->fluids[i],
                        (float)budget / (float)MAX(solid, budget));
}

void sp_splats_gather(sp_shadow_splats *splats, const sp_draw_context *context,
                      const sp_mesh_instances *instances) {
    splats->points.count = splats->boxes.count = 0;
    splat_particles(splats, context);
    sp_each(instance, &instances->all) {
        if (blocks_light(instance) && !sp_casts_triangles(instance, context->preset))
            splat_instance(splats, instance);
    }
    sp_vertex_array_stream(&splats->array, splats->points.items,
                           splats->points.count * sizeof(sp_shadow_splat));
}
