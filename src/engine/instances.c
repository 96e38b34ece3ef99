#include "assets/linkages.h"
#include "engine/builder.h"
#include "engine/linkages.h"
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
    if (class->is_vehicle)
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
    if (drawn->pose.hidden || drawn->opacity <= 0)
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

static bool has_been_moved(const sp_entity *part, double time) {
    for (sp_channel channel = SP_POSITION; channel <= SP_ROLL; channel++)
        if (sp_segment_at(sp_track_of(part, channel), time))
            return true;
    return false;
}

// What is attached to a part has the part's own pose, so the linkages that carry it must rest.
static void hold_parts(const instance_job *job, const sp_linked_object *owner) {
    sp_drawn_part *parts = job->builder->parts.items;
    sp_each(named, &owner->entity->details->parts) {
        const sp_object *object = sp_frame_object(job->frame, (*named)->id);
        int node = sp_find_node(owner->model, sp_slice_of((*named)->details->part_name));
        if (!object || node < 0)
            continue;
        parts[node].is_held |= has_been_moved(*named, job->time);
        for (; node > 0 && job->builder->carries.items[object - job->frame->objects];
             node = owner->model->parts[node].parent)
            parts[node].is_held = true;
    }
}

static void apply_settings(const sp_entity *record, double time, sp_drawn_part *drawn) {
    const sp_change *color = sp_change_at(sp_setting_of(record, SP_COLOR), time);
    const sp_segment *fade = sp_segment_at(sp_track_of(record, SP_OPACITY), time);
    drawn->paint = color && color->color[3] > 0 ? color->color : drawn->paint;
    drawn->opacity *= fade ? (float)sp_segment_value(fade, time) : 1;
}

// Poses a part, after its parent and after any part that it points at.
static const sp_drawn_part *posed_part(const instance_job *job, sp_linked_object *owner, int node) {
    sp_drawn_part *parts = job->builder->parts.items;
    sp_drawn_part *drawn = &parts[node];
    if (drawn->is_posed)
        return drawn;
    const sp_part *part = &owner->model->parts[node];
    const sp_drawn_part *parent = posed_part(job, owner, part->parent);
    const sp_entity *record = sp_part_record(owner->entity, part->name);
    drawn->pose = sp_part_pose(job->scene, owner->model, node, &parts[0].pose, &parent->pose,
                               record, SP_AT(job->time));
    drawn->paint = parent->paint;
    drawn->opacity = parent->opacity;
    drawn->is_posed = true;
    if (record)
        apply_settings(record, job->time, drawn);
    if (drawn->is_held || part->linkage.kind == SP_LINKAGE_NONE)
        return drawn;
    if (sp_linkage_aims(part->linkage.kind))
        sp_aim_linked_part(owner, part, posed_part(job, owner, part->linkage.target)->pose.position,
                           &drawn->pose);
    else
        sp_turn_linked_part(owner, part, &drawn->pose);
    return drawn;
}

static void draw_object(const instance_job *job, const sp_object *object, const sp_pose *pose) {
    const sp_entity *entity = job->scene->entities.items[object->id];
    const sp_model *model = sp_class_at(job->scene, entity, job->time)->model;
    sp_linked_object owner = {job->scene, entity, model, object, .time = job->time};
    sp_builder *builder = job->builder;
    sp_reserve(&builder->parts, model->part_count);
    builder->parts.items[0] = (sp_drawn_part){*pose, object->paint, object->opacity, true, false};
    for (size_t node = 1; node < model->part_count; node++)
        builder->parts.items[node].is_posed = builder->parts.items[node].is_held = false;
    const bool has_named_parts = entity->details && entity->details->parts.count > 0;
    if (has_named_parts)
        hold_parts(job, &owner);
    for (size_t node = 0; node < model->part_count; node++) {
        const sp_part *part = &model->parts[node];
        const sp_linkage_kind kind = part->linkage.kind;
        if (part->mesh_count > 0 && (has_named_parts || kind != SP_LINKAGE_TELESCOPE))
            add_instance(job, object,
                         kind == SP_LINKAGE_TRACK ? sp_running_track(&owner, part) : part,
                         posed_part(job, &owner, (int)node));
    }
}

static void find_carriers(sp_builder *builder, const sp_frame *frame) {
    builder->carries.count = 0;
    for (size_t i = 0; i < frame->object_count; i++)
        *sp_push(&builder->carries) = false;
    for (size_t i = 0; i < frame->object_count; i++) {
        const sp_object *object = &frame->objects[i];
        const sp_object *parent = object->parent == SP_NO_ID || object->is_part
                                      ? NULL
                                      : sp_frame_object(frame, object->parent);
        if (parent)
            builder->carries.items[parent - frame->objects] = true;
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
    find_carriers(builder, frame);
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
