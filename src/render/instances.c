#include "render/instances.h"

#include "render/magnify.h"
#include "render/uniforms.h"
#include "siteplay/water.h"

#include <cglm/cglm.h>

// The bytes of transient meshes that stay cached, unless one picture needs more.
static const size_t transient_budget = 64U << 20;

typedef struct instance_gatherer {
    sp_mesh_instances *instances;
    const sp_draw_context *context;
    sp_gpu_cache *cache;
    float wetness;            // from the weather
    const sp_mesh *last_mesh; // consecutive instances often share a mesh, which saves a look-up
    sp_gpu_mesh *last_upload;
} instance_gatherer;

// The transform and appearance of one part of a model.
typedef struct posed_part {
    sp_vec3 position; // relative to the eye
    sp_mat3 axes;
    const float *paint;
    float opacity, wetness;
    sp_highlight highlight;
} posed_part;

static const sp_gpu_mesh *numbered_mesh(instance_gatherer *gatherer, const sp_mesh *mesh) {
    if (mesh != gatherer->last_mesh) {
        gatherer->last_mesh = mesh;
        gatherer->last_upload = sp_gpu_cache_mesh(gatherer->cache, mesh);
    }
    sp_gpu_mesh *uploaded = gatherer->last_upload;
    if (uploaded->last_frame != gatherer->instances->frame_number) {
        uploaded->last_frame = gatherer->instances->frame_number;
        uploaded->source = mesh;
        uploaded->number = gatherer->instances->mesh_count++;
        gatherer->instances->finishes |= 1U << uploaded->finish;
    }
    return uploaded;
}

static sp_instance_data data_of(const posed_part *at) {
    const sp_mat3 *m = &at->axes;
    return (sp_instance_data){
        .rows = {{(float)m->x.x, (float)m->y.x, (float)m->z.x, (float)at->position.x},
                 {(float)m->x.y, (float)m->y.y, (float)m->z.y, (float)at->position.y},
                 {(float)m->x.z, (float)m->y.z, (float)m->z.z, (float)at->position.z}},
        .paint = {sp_unorm8(at->paint[0]), sp_unorm8(at->paint[1]), sp_unorm8(at->paint[2]),
                  sp_unorm8(at->paint[3])},
        .opacity = sp_unorm8(at->opacity),
        .highlight = (uint8_t)at->highlight,
        .wetness = sp_unorm8(at->wetness),
    };
}

static double longest_axis(const sp_mat3 *m) {
    const double x = sp_dot(m->x, m->x);
    const double y = sp_dot(m->y, m->y);
    const double z = sp_dot(m->z, m->z);
    return sqrt(MAX(x, MAX(y, z)));
}

static void add_mesh(instance_gatherer *gatherer, const sp_mesh *mesh, const posed_part *at) {
    const sp_camera *camera = &gatherer->context->camera;
    const sp_gpu_mesh *uploaded = numbered_mesh(gatherer, mesh);
    const double scale = longest_axis(&at->axes);
    const double radius = uploaded->info.radius * scale;
    const sp_vec3 centre =
        sp_add(at->position, sp_apply(&at->axes, sp_vec3_widen(uploaded->info.centre)));
    const double depth = sp_dot(centre, camera->forward);
    if (!(radius > 0 && radius + fabs(depth) < FLT_MAX))
        return;
    sp_mesh_instance *instance = sp_push(&gatherer->instances->all);
    *instance = (sp_mesh_instance){
        .data = data_of(at),
        .mesh = uploaded,
        .radius = (float)radius,
        .scale = (float)scale,
        .depth = (float)depth,
        .pixel = (float)sp_camera_pixel(camera, MAX(depth - radius, 0)),
        .mirrored = sp_dot(sp_cross(at->axes.x, at->axes.y), at->axes.z) < 0,
        .in_view = sp_camera_sees(camera, centre, radius),
    };
    sp_vec3_store_floats(instance->centre, centre);
    instance->data.two_sided = uploaded->info.closed ? 0 : UINT8_MAX;
    if (instance->in_view)
        gatherer->instances->nearest = MIN(gatherer->instances->nearest, depth - radius);
}

static void add_part(instance_gatherer *gatherer, const sp_part *part, const posed_part *at) {
    for (size_t i = 0; i < part->mesh_count && sp_unorm8(at->opacity) > 0; i++)
        if (part->meshes[i].index_count > 0)
            add_mesh(gatherer, &part->meshes[i], at);
}

static sp_mat3 scaled(const sp_mat3 *m, double factor) {
    return (sp_mat3){sp_times(m->x, factor), sp_times(m->y, factor), sp_times(m->z, factor)};
}

static void magnify(posed_part *at, const sp_draw_context *context, const sp_magnifier *magnifier) {
    const sp_camera *camera = &context->camera;
    const sp_vec3 anchor = sp_from_eye(context, magnifier->anchor);
    const double pixel = sp_camera_pixel(camera, sp_dot(anchor, camera->forward));
    if (pixel <= 0)
        return;
    sp_magnifier drawn = *magnifier;
    drawn.pixels *= 1 - context->shrink;
    const double growth = sp_magnification(&drawn, camera->size, 1 / pixel);
    if (sp_takes_state_color(magnifier, camera->size, magnifier->size * growth / pixel)) {
        at->paint = magnifier->color;
        at->highlight = SP_HIGHLIGHT_STATE;
    }
    if (growth == 1)
        return;
    at->position = sp_vec3_mix(anchor, at->position, growth);
    at->axes = scaled(&at->axes, growth);
}

static int compare_wet(const void *id, const void *object) {
    const sp_id wanted = *(const sp_id *)id;
    const sp_id found = ((const sp_wet_object *)object)->id;
    return (wanted > found) - (wanted < found);
}

static float own_wetness(const sp_frame *frame, sp_id id) {
    const sp_waters *waters = frame->waters;
    if (!waters || waters->object_count == 0)
        return 0;
    const sp_object *object = sp_frame_object(frame, id);
    const sp_id whole = object && object->is_part ? object->parent : id;
    const sp_wet_object *wet =
        bsearch(&whole, waters->objects, waters->object_count, sizeof *wet, compare_wet);
    return wet ? (float)wet->wetness : 0;
}

static bool is_selected(const sp_draw_context *context, const sp_instance *instance) {
    const char *name = instance->part->name;
    return context->selected != SP_NO_ID && instance->object == context->selected &&
           (!context->selected_part || (name && strcmp(name, context->selected_part) == 0));
}

static void add_instance(instance_gatherer *gatherer, const sp_instance *instance) {
    const sp_draw_context *context = gatherer->context;
    posed_part at = {
        .position = sp_from_eye(context, instance->position),
        .axes = {sp_vec3_widen(instance->axes[0]), sp_vec3_widen(instance->axes[1]),
                 sp_vec3_widen(instance->axes[2])},
        .paint = instance->paint,
        .opacity = instance->opacity,
        .wetness = fmaxf(gatherer->wetness, own_wetness(context->frame, instance->object)),
    };
    if (instance->magnifier >= 0)
        magnify(&at, context, &context->frame->magnifiers[instance->magnifier]);
    if (is_selected(context, instance))
        at.highlight = SP_HIGHLIGHT_SELECTED;
    for (int i = 0; context->clashing && i < 2; i++)
        if (instance->object == context->clashing[i])
            at.highlight = SP_HIGHLIGHT_SELECTED;
    add_part(gatherer, instance->part, &at);
}

// A particle's rotation follows from its position, so it tumbles in flight and lies still at rest.
static sp_mat3 tumble(const sp_particle *particle) {
    const float *at = particle->position;
    const float phase = particle->variety * 1000;
    const float travel = (at[0] + at[1] + at[2]) / (0.5F + particle->size);
    mat4 turn;
    glm_rotate_make(turn, phase + travel,
                    (vec3){cosf(phase * 3), sinf(phase * 7), sinf(phase * 3)});
    return (sp_mat3){sp_vec3_widen(turn[0]), sp_vec3_widen(turn[1]), sp_vec3_widen(turn[2])};
}

static void add_model_particle(instance_gatherer *gatherer, const sp_model *model, sp_vec3 origin,
                               const sp_particle *particle) {
    const sp_vec3 extent = sp_subtract(sp_vec3_load(model->high), sp_vec3_load(model->low));
    const sp_vec3 middle = sp_add(sp_vec3_load(model->low), sp_times(extent, 0.5));
    const sp_vec3 centre = sp_add(origin, sp_vec3_widen(particle->position));
    const sp_mat3 turn = tumble(particle);
    const float paint[4] = {particle->color[0], particle->color[1], particle->color[2], 1};
    posed_part at = {.axes = scaled(&turn, particle->size / MAX(extent.x, MAX(extent.y, extent.z))),
                     .paint = paint,
                     .opacity = particle->color[3]};
    for (size_t i = 0; i < model->part_count; i++) {
        const sp_vec3 pivot = sp_subtract(sp_vec3_load(model->parts[i].pivot), middle);
        at.position = sp_add(centre, sp_apply(&at.axes, pivot));
        add_part(gatherer, &model->parts[i], &at);
    }
}

static void add_fluid(instance_gatherer *gatherer, const sp_fluid *fluid) {
    for (size_t i = 0; i < fluid->batch_count; i++) {
        const sp_batch *batch = &fluid->batches[i];
        const sp_vec3 origin = sp_from_eye(gatherer->context, batch->origin);
        for (size_t j = 0; j < batch->count; j++)
            add_model_particle(gatherer, fluid->model, origin, &batch->particles[j]);
    }
}

void sp_instances_gather(sp_mesh_instances *instances, const sp_draw_context *context,
                         sp_gpu_cache *cache) {
    const sp_frame *frame = context->frame;
    instance_gatherer gatherer = {.instances = instances,
                                  .context = context,
                                  .cache = cache,
                                  .wetness = sp_general_wetness(frame)};
    instances->all.count = 0;
    instances->nearest = INFINITY;
    instances->frame_number++;
    instances->mesh_count = instances->finishes = 0;
    for (size_t i = 0; i < frame->instance_count; i++)
        add_instance(&gatherer, &frame->instances[i]);
    for (size_t i = 0; i < frame->fluid_count; i++) {
        const sp_fluid *fluid = &frame->fluids[i];
        if (fluid->visible && !fluid->surfaced && fluid->look == SP_LOOK_MODEL && fluid->model)
            add_fluid(&gatherer, fluid);
    }
    sp_gpu_cache_trim(cache, instances->frame_number, transient_budget);
}

static sp_vec3 half_edge(const sp_mesh_instance *instance, int axis) {
    const float(*rows)[4] = instance->data.rows;
    return sp_times((sp_vec3){rows[0][axis], rows[1][axis], rows[2][axis]},
                    instance->mesh->info.half_size[axis]);
}

sp_culling_box sp_instance_box(const sp_mesh_instance *instance) {
    return (sp_culling_box){
        sp_vec3_widen(instance->centre),
        {half_edge(instance, 0), half_edge(instance, 1), half_edge(instance, 2)}};
}
