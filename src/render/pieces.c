#include "render/pieces.h"

#include "render/scene.h"
#include "siteplay/water.h"

#include <cglm/cglm.h>

// Meshes that effects have made are kept within this, unless one picture needs more.
static const size_t made_budget = 64U << 20;

typedef struct gathering {
    sp_pieces *pieces;
    const sp_drawing *drawing;
    sp_uploads *uploads;
    float wetness;            // of everything
    const sp_mesh *last_mesh; // neighbours often share a mesh, which saves looking it up
    sp_gpu_mesh *last_upload;
} gathering;

// A part, ready to place.
typedef struct pose {
    sp_vec3 position; // from the eye
    sp_mat3 axes;
    const float *paint;
    float opacity, wetness;
    bool selected;
} pose;

static const sp_gpu_mesh *ranked_mesh(gathering *work, const sp_mesh *mesh) {
    if (mesh != work->last_mesh) {
        work->last_mesh = mesh;
        work->last_upload = sp_uploads_mesh(work->uploads, mesh);
    }
    sp_gpu_mesh *uploaded = work->last_upload;
    if (uploaded->ranked_in != work->pieces->picture) {
        uploaded->ranked_in = work->pieces->picture;
        uploaded->rank = work->pieces->mesh_count++;
        work->pieces->finishes |= 1U << uploaded->finish;
    }
    return uploaded;
}

static sp_placement placement_of(const pose *at) {
    const sp_mat3 *m = &at->axes;
    return (sp_placement){
        .rows = {{(float)m->x.x, (float)m->y.x, (float)m->z.x, (float)at->position.x},
                 {(float)m->x.y, (float)m->y.y, (float)m->z.y, (float)at->position.y},
                 {(float)m->x.z, (float)m->y.z, (float)m->z.z, (float)at->position.z}},
        .paint = {sp_byte(at->paint[0]), sp_byte(at->paint[1]), sp_byte(at->paint[2]),
                  sp_byte(at->paint[3])},
        .opacity = sp_byte(at->opacity),
        .selected = at->selected ? UINT8_MAX : 0,
        .wetness = sp_byte(at->wetness),
    };
}

static double longest_axis(const sp_mat3 *m) {
    const double x = sp_dot(m->x, m->x);
    const double y = sp_dot(m->y, m->y);
    const double z = sp_dot(m->z, m->z);
    return sqrt(MAX(x, MAX(y, z)));
}

static void add_mesh(gathering *work, const sp_mesh *mesh, const pose *at) {
    const sp_camera *camera = &work->drawing->camera;
    const sp_gpu_mesh *uploaded = ranked_mesh(work, mesh);
    const double scale = longest_axis(&at->axes);
    const double radius = uploaded->detail.radius * scale;
    const sp_vec3 centre =
        sp_add(at->position, sp_apply(&at->axes, sp_vec3_widen(uploaded->detail.centre)));
    const double depth = sp_dot(centre, camera->forward);
    if (!(radius > 0 && radius + fabs(depth) < FLT_MAX))
        return;
    sp_piece *piece = sp_push(&work->pieces->all);
    *piece = (sp_piece){
        .placement = placement_of(at),
        .mesh = uploaded,
        .radius = (float)radius,
        .scale = (float)scale,
        .depth = (float)depth,
        .pixel = (float)sp_camera_pixel(camera, MAX(depth - radius, 0)),
        .mirrored = sp_dot(sp_cross(at->axes.x, at->axes.y), at->axes.z) < 0,
        .in_view = sp_camera_sees(camera, centre, radius),
    };
    sp_vec3_store_floats(piece->centre, centre);
    piece->placement.two_sided = uploaded->detail.closed ? 0 : UINT8_MAX;
    if (piece->in_view)
        work->pieces->nearest = MIN(work->pieces->nearest, depth - radius);
}

static void add_part(gathering *work, const sp_part *part, const pose *at) {
    for (size_t i = 0; i < part->mesh_count && sp_byte(at->opacity) > 0; i++)
        if (part->meshes[i].index_count > 0)
            add_mesh(work, &part->meshes[i], at);
}

static sp_mat3 scaled(const sp_mat3 *m, double factor) {
    return (sp_mat3){sp_times(m->x, factor), sp_times(m->y, factor), sp_times(m->z, factor)};
}

static void magnify(pose *at, const sp_drawing *drawing, const sp_magnifier *magnifier) {
    const sp_vec3 anchor = sp_from_eye(drawing, magnifier->anchor);
    const double pixel = sp_camera_pixel(&drawing->camera, sp_dot(anchor, drawing->camera.forward));
    if (magnifier->size <= 0 || magnifier->size >= magnifier->pixels * pixel)
        return;
    const double growth = magnifier->pixels * pixel / magnifier->size;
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

static void add_instance(gathering *work, const sp_instance *instance) {
    const sp_drawing *drawing = work->drawing;
    pose at = {
        .position = sp_from_eye(drawing, instance->position),
        .axes = {sp_vec3_widen(instance->axes[0]), sp_vec3_widen(instance->axes[1]),
                 sp_vec3_widen(instance->axes[2])},
        .paint = instance->paint,
        .opacity = instance->opacity,
        .wetness = fmaxf(work->wetness, own_wetness(drawing->frame, instance->object)),
        .selected = drawing->selected != SP_NO_ID && instance->object == drawing->selected,
    };
    if (instance->magnifier >= 0)
        magnify(&at, drawing, &drawing->frame->magnifiers[instance->magnifier]);
    add_part(work, instance->part, &at);
}

// Its turn follows from where it is, so it tumbles in flight and lies still at rest.
static sp_mat3 tumble(const sp_particle *particle) {
    const float *at = particle->position;
    const float phase = particle->variety * 1000;
    const float travel = (at[0] + at[1] + at[2]) / (0.5F + particle->size);
    mat4 turn;
    glm_rotate_make(turn, phase + travel,
                    (vec3){cosf(phase * 3), sinf(phase * 7), sinf(phase * 3)});
    return (sp_mat3){sp_vec3_widen(turn[0]), sp_vec3_widen(turn[1]), sp_vec3_widen(turn[2])};
}

static void add_model_particle(gathering *work, const sp_model *model, sp_vec3 origin,
                               const sp_particle *particle) {
    const sp_vec3 extent = sp_subtract(sp_vec3_load(model->high), sp_vec3_load(model->low));
    const sp_vec3 middle = sp_add(sp_vec3_load(model->low), sp_times(extent, 0.5));
    const sp_vec3 centre = sp_add(origin, sp_vec3_widen(particle->position));
    const sp_mat3 turn = tumble(particle);
    const float paint[4] = {particle->color[0], particle->color[1], particle->color[2], 1};
    pose at = {.axes = scaled(&turn, particle->size / MAX(extent.x, MAX(extent.y, extent.z))),
               .paint = paint,
               .opacity = particle->color[3]};
    for (size_t i = 0; i < model->part_count; i++) {
        const sp_vec3 pivot = sp_subtract(sp_vec3_load(model->parts[i].pivot), middle);
        at.position = sp_add(centre, sp_apply(&at.axes, pivot));
        add_part(work, &model->parts[i], &at);
    }
}

static void add_fluid(gathering *work, const sp_fluid *fluid) {
    for (size_t i = 0; i < fluid->batch_count; i++) {
        const sp_batch *batch = &fluid->batches[i];
        const sp_vec3 origin = sp_from_eye(work->drawing, batch->origin);
        for (size_t j = 0; j < batch->count; j++)
            add_model_particle(work, fluid->model, origin, &batch->particles[j]);
    }
}

void sp_pieces_gather(sp_pieces *pieces, const sp_drawing *drawing, sp_uploads *uploads) {
    const sp_frame *frame = drawing->frame;
    gathering work = {.pieces = pieces,
                      .drawing = drawing,
                      .uploads = uploads,
                      .wetness = sp_general_wetness(frame)};
    pieces->all.count = 0;
    pieces->nearest = INFINITY;
    pieces->picture++;
    pieces->mesh_count = pieces->finishes = 0;
    for (size_t i = 0; i < frame->instance_count; i++)
        add_instance(&work, &frame->instances[i]);
    for (size_t i = 0; i < frame->fluid_count; i++) {
        const sp_fluid *fluid = &frame->fluids[i];
        if (fluid->visible && !fluid->surfaced && fluid->look == SP_LOOK_MODEL && fluid->model)
            add_fluid(&work, fluid);
    }
    sp_uploads_trim(uploads, pieces->picture, made_budget);
}

static sp_vec3 half_edge(const sp_piece *piece, int axis) {
    const float(*rows)[4] = piece->placement.rows;
    return sp_times((sp_vec3){rows[0][axis], rows[1][axis], rows[2][axis]},
                    piece->mesh->detail.half_size[axis]);
}

sp_block sp_piece_block(const sp_piece *piece) {
    return (sp_block){sp_vec3_widen(piece->centre),
                      {half_edge(piece, 0), half_edge(piece, 1), half_edge(piece, 2)}};
}
