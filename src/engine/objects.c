#include "engine/builder.h"

// The statement behind a motion under way, or else behind the last motion.
static uint32_t source_at(const sp_entity *entity, double time) {
    uint32_t moving = 0;
    uint32_t last = 0;
    for (sp_channel channel = 0; channel < SP_MOTION_CHANNELS; channel++) {
        sp_segment step;
        const sp_segment *segment = sp_motion_at(sp_track_of(entity, channel), time, &step);
        if (segment && time < segment->end)
            moving = MAX(moving, segment->source);
        if (segment)
            last = MAX(last, segment->source);
    }
    return moving ? moving : last;
}

// An object at work may move only its parts.
static uint32_t source_with_parts(const sp_entity *entity, double time) {
    uint32_t source = source_at(entity, time);
    const sp_segment *travel = sp_segment_at(&entity->tracks[SP_POSITION], time);
    if (!entity->details || (travel && time < travel->end))
        return source;
    sp_each(part, &entity->details->parts) {
        const uint32_t part_source = source_at(*part, time);
        source = MAX(source, part_source);
    }
    return source;
}

static void set_bounds(const sp_model *model, const sp_pose *pose, sp_object *object) {
    const sp_vec3 low = sp_vec3_load(model->low);
    const sp_vec3 high = sp_vec3_load(model->high);
    const sp_vec3 half = sp_stretch(sp_times(sp_subtract(high, low), 0.5), pose->stretch);
    const sp_vec3 centre = sp_to_world(pose, sp_vec3_mix(low, high, 0.5));
    const sp_mat3 *rotation = &pose->rotation;
    sp_vec3_store(object->centre, centre);
    object->radius = sp_length(half);
    object->top = centre.y + fabs(rotation->x.y * half.x) + fabs(rotation->y.y * half.y) +
                  fabs(rotation->z.y * half.z);
}

// As an object tips over, its label moves from the top of its body to the top of its bounds.
static void place_label(const sp_class *class, const sp_pose *pose, sp_object *object) {
    const sp_vec3 top = {object->centre[0], object->top, object->centre[2]};
    const double up = pose->stretch.y < 0 ? -pose->rotation.y.y : pose->rotation.y.y;
    const double upright = CLAMP((up - 0.7) / 0.2, 0, 1);
    sp_vec3_store(object->label_point,
                  class ? sp_vec3_mix(top, sp_to_world(pose, class->label_point), upright) : top);
}

static void add_details(sp_builder *builder, const sp_scene *scene, const sp_entity *entity,
                        double time, sp_object *object) {
    object->label = sp_text_at(sp_setting_of(entity, SP_LABEL), time);
    object->state = (int)sp_number_at(sp_setting_of(entity, SP_STATE), time, -1);
    object->rolled = sp_odometer_at(scene, entity, time);
    const sp_change *color = sp_change_at(sp_setting_of(entity, SP_COLOR), time);
    if (color && color->color[3] > 0)
        memcpy(object->paint, color->color, sizeof object->paint);
    const sp_segment *fade = sp_segment_at(sp_track_of(entity, SP_OPACITY), time);
    if (fade)
        object->opacity = (float)sp_segment_value(fade, time);
    sp_each(series, &entity->details->stats) {
        const sp_change *change = sp_change_at(&series->changes, time);
        if (change)
            *sp_push(&builder->object_stats) =
                (sp_stat){series->name, change->text, change->number, ""};
        object->stat_count += change != NULL;
    }
    sp_each(tally, &entity->details->tallies) {
        const sp_change *change = sp_change_at(&tally->changes, time);
        if (change)
            *sp_push(&builder->state_times) =
                (sp_state_time){tally->state, sp_tally_at(change, time)};
        object->state_time_count += change != NULL;
    }
}

static void add_object(sp_builder *builder, const sp_scene *scene, const sp_entity *entity,
                       double time) {
    static const sp_model nothing = {0};
    sp_pose *pose = sp_push(&builder->poses);
    *pose = sp_pose_at(scene, entity, SP_AT(time));
    const sp_class *class = sp_class_at(scene, entity, time);
    sp_object *object = sp_push(&builder->objects);
    *object = (sp_object){
        .id = entity->id,
        .parent = pose->parent,
        .name = entity->name,
        .class_name = class ? class->name : NULL,
        .parent_name = pose->parent == SP_NO_ID ? NULL : scene->entities.items[pose->parent]->name,
        .is_part = entity->kind == SP_PART,
        .is_fluid = entity->kind == SP_FLUID,
        .visible = pose->placed && !pose->hidden,
        .heading = pose->angles.heading + 0,
        .pitch = pose->angles.pitch + 0,
        .roll = pose->angles.roll + 0,
        .label = "",
        .state = -1,
        .source = scene->keeps_source ? source_with_parts(entity, time) : 0,
        .opacity = 1};
    sp_vec3_store(object->position, sp_add(pose->position, (sp_vec3){0})); // 0, never -0
    sp_vec3_store(object->scale, pose->scale);
    set_bounds(class ? class->model : &nothing, pose, object);
    place_label(class, pose, object);
    if (class)
        memcpy(object->paint, class->paint, sizeof object->paint);
    if (entity->details)
        add_details(builder, scene, entity, time, object);
}

void sp_build_objects(sp_builder *builder, const sp_scene *scene, double time, sp_frame *frame) {
    builder->objects.count = builder->poses.count = 0;
    builder->object_stats.count = builder->state_times.count = 0;
    sp_reserve(&builder->object_stats, 1);
    sp_reserve(&builder->state_times, 1);
    sp_lifetimes_at(&scene->lifetimes, time, &builder->alive);
    sp_each(id, &builder->alive) {
        add_object(builder, scene, scene->entities.items[*id], time);
    }
    // Only now have these two arrays stopped moving.
    const sp_stat *stats = builder->object_stats.items;
    const sp_state_time *state_times = builder->state_times.items;
    sp_each(object, &builder->objects) {
        object->stats = stats;
        object->state_times = state_times;
        stats += object->stat_count;
        state_times += object->state_time_count;
    }
    frame->objects = builder->objects.items;
    frame->object_count = builder->objects.count;
}
