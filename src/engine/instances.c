#include "engine/builder.h"
#include "engine/recent.h"

typedef struct instance_job {
    sp_builder *builder;
    const sp_scene *scene;
    const sp_frame *frame;
    double time;
} instance_job;

static const double truck_radius = 4;

enum { NO_MAGNIFIER = -1, NOT_YET_KNOWN = -2 };

// A vehicle covers this share of the picture, or less in a fleet that would then hide the site.
static float vehicle_share(size_t fleet) {
    return (float)fmin(1 / 40.0, 0.4 / sqrt((double)fleet));
}

// Whatever has wheels or a machine's joints, or has a state and has moved.
static bool is_vehicle(const instance_job *job, const sp_object *object, const sp_class *class) {
    if (class->has_wheels)
        return true;
    for (size_t i = 0; i < class->model->part_count; i++)
        if (class->model->parts[i].joint.kind != SP_JOINT_NONE)
            return true;
    if (object->state < 0 || object->parent != SP_NO_ID)
        return false;
    const sp_track *track = &job->scene->entities.items[object->id]->tracks[SP_POSITION];
    return sp_has_moved(track, sp_segment_at(track, job->time));
}

// MINPIXELS replaces the size that a vehicle has by default. Until the fleet has been counted,
// `share` is relative to a truck's, so that a worker stays the smaller.
static int add_magnifier(const instance_job *job, const sp_object *object) {
    const sp_class *class =
        sp_class_at(job->scene, job->scene->entities.items[object->id], job->time);
    if (!class || !(object->radius > 0))
        return NO_MAGNIFIER;
    const sp_change *setting = sp_change_at(&class->min_pixels, job->time);
    if (setting ? setting->number <= 0 : !is_vehicle(job, object, class))
        return NO_MAGNIFIER;
    sp_magnifier *magnifier = sp_push(&job->builder->magnifiers);
    *magnifier =
        (sp_magnifier){.size = (float)(2 * object->radius),
                       .pixels = setting ? (float)setting->number : 0,
                       .share = setting ? 0 : (float)CLAMP(object->radius / truck_radius, 0.5, 1),
                       .color[3] = object->state >= 0 ? 1 : 0,
                       .object = object->id};
    memcpy(magnifier->anchor, object->position, sizeof magnifier->anchor);
    if (object->state >= 0)
        memcpy(magnifier->color, job->frame->states[object->state].color, sizeof(float[3]));
    return (int)job->builder->magnifiers.count - 1;
}

// An object that is attached to a magnified object is magnified too, about the same point.
static int magnifier_of(const instance_job *job, const sp_object *object) {
    sp_builder *builder = job->builder;
    int *known = &builder->magnifier_of.items[object - job->frame->objects];
    if (*known != NOT_YET_KNOWN)
        return *known;
    *known = object->parent == SP_NO_ID
                 ? NO_MAGNIFIER
                 : magnifier_of(job, sp_frame_object(job->frame, object->parent));
    if (*known == NO_MAGNIFIER)
        *known = add_magnifier(job, object);
    return *known;
}

static sp_mat3 rolled_axes(const sp_pose *pose, double radius, double distance) {
    sp_pose wheel = *pose;
    const double tread = radius * fabs(pose->stretch.y);
    if (tread > 0) {
        const sp_mat3 spin =
            sp_rotation((sp_angles){.pitch = -distance / tread * SP_DEGREES_PER_RADIAN});
        wheel.rotation = sp_compose(&pose->rotation, &spin);
    }
    return sp_axes_of(&wheel);
}

static void add_instance(const instance_job *job, const sp_object *object, const sp_part *part,
                         const sp_drawn_part *drawn) {
    if (part->mesh_count == 0 || drawn->pose.hidden || drawn->opacity <= 0)
        return;
    const sp_mat3 axes = part->wheel_radius > 0
                             ? rolled_axes(&drawn->pose, part->wheel_radius, object->rolled)
                             : sp_axes_of(&drawn->pose);
    const int magnifier = magnifier_of(job, object);
    sp_instance *instance = sp_push(&job->builder->instances);
    instance->part = part;
    instance->opacity = drawn->opacity;
    instance->object = object->id;
    instance->magnifier = magnifier;
    sp_vec3_store(instance->position, drawn->pose.position);
    sp_vec3_store_floats(instance->axes[0], axes.x);
    sp_vec3_store_floats(instance->axes[1], axes.y);
    sp_vec3_store_floats(instance->axes[2], axes.z);
    memcpy(instance->paint, drawn->paint, sizeof instance->paint);
}

static sp_drawn_part draw_part(const instance_job *job, const sp_entity *entity,
                               const sp_model *model, int node) {
    const sp_drawn_part *parts = job->builder->parts.items;
    const sp_drawn_part *parent = &parts[model->parts[node].parent];
    const sp_entity *named = sp_part_record(entity, model->parts[node].name);
    sp_drawn_part drawn = {sp_part_pose(job->scene, model, node, &parts[0].pose, &parent->pose,
                                        named, SP_AT(job->time)),
                           parent->paint, parent->opacity};
    if (!named)
        return drawn;
    const sp_change *color = sp_change_at(sp_setting_of(named, SP_COLOR), job->time);
    const sp_segment *fade = sp_segment_at(sp_track_of(named, SP_OPACITY), job->time);
    drawn.paint = color && color->color[3] > 0 ? color->color : drawn.paint;
    drawn.opacity *= fade ? (float)sp_segment_value(fade, job->time) : 1;
    return drawn;
}

static void draw_object(const instance_job *job, const sp_object *object, const sp_pose *pose) {
    const sp_entity *entity = job->scene->entities.items[object->id];
    const sp_model *model = sp_class_at(job->scene, entity, job->time)->model;
    sp_builder *builder = job->builder;
    sp_reserve(&builder->parts, model->part_count);
    for (size_t node = 0; node < model->part_count; node++) {
        builder->parts.items[node] = node == 0
                                         ? (sp_drawn_part){*pose, object->paint, object->opacity}
                                         : draw_part(job, entity, model, (int)node);
        add_instance(job, object, &model->parts[node], &builder->parts.items[node]);
    }
}

static bool may_show(const instance_job *job, size_t number) {
    const sp_object *object = &job->frame->objects[number];
    const sp_details *details = job->scene->entities.items[object->id]->details;
    return object->visible ||
           (details && details->has_erected_parts && job->builder->poses.items[number].placed);
}

void sp_build_instances(sp_builder *builder, const sp_scene *scene, double time, sp_frame *frame) {
    const instance_job job = {builder, scene, frame, time};
    builder->magnifiers.count = builder->magnifier_of.count = 0;
    for (size_t i = 0; i < frame->object_count; i++)
        *sp_push(&builder->magnifier_of) = NOT_YET_KNOWN;
    // An effect's instances for an object, such as its load, are magnified with the object.
    sp_each(instance, &builder->instances) {
        const sp_object *object = sp_frame_object(frame, instance->object);
        if (object)
            instance->magnifier = magnifier_of(&job, object);
    }
    for (size_t i = 0; i < frame->object_count; i++)
        if (frame->objects[i].class_name && may_show(&job, i))
            draw_object(&job, &frame->objects[i], &builder->poses.items[i]);
    const float share = vehicle_share(builder->magnifiers.count);
    sp_each(magnifier, &builder->magnifiers) {
        magnifier->share *= share;
    }
    frame->magnifiers = builder->magnifiers.items;
    frame->magnifier_count = builder->magnifiers.count;
}
