#include "scene/channels.h"

#include "scene/clock.h"
#include "scene/drape.h"
#include "scene/motion_checker.h"

enum { STEERS = SP_STEERS_HEADING | SP_STEERS_PITCH };

static const sp_segment *latest(const sp_entity *entity, sp_channel channel) {
    const sp_track *track = sp_track_of(entity, channel);
    return track->count > 0 ? sp_last(track) : NULL;
}

static uint32_t position_flags(const sp_entity *entity) {
    const sp_segment *position = latest(entity, SP_POSITION);
    return position ? position->flags : 0;
}

static uint32_t add_leg(sp_scene *scene, sp_vec3 from, sp_vec3 to) {
    *sp_push(&scene->legs) = (sp_leg){from, to};
    return scene->legs.count - 1;
}

// The distance that wheels roll for each unit of a position segment's value.
static double rolling_slope(const sp_scene *scene, const sp_entity *entity,
                            const sp_segment *segment) {
    if (segment->flags & SP_ON_PATH)
        return segment->flags & SP_TAIL_FIRST ? -1 : 1;
    const sp_leg *leg = &scene->legs.items[segment->way];
    const sp_vec3 travel = sp_subtract(leg->to, leg->from);
    const sp_mat3 rotation = sp_rotation(sp_local_now(scene, entity).angles);
    return copysign(sp_length_xz(travel), sp_dot(travel, rotation.x));
}

static void update_odometer(sp_scene *scene, sp_entity *entity, const sp_segment *next) {
    const sp_class *class = sp_class_at(scene, entity, scene->clock.now);
    if (!(class && class->has_odometer) && sp_setting_of(entity, SP_ODOMETER)->count == 0)
        return;
    double rolled = sp_odometer_at(scene, entity, scene->clock.now);
    const double slope = rolling_slope(scene, entity, next);
    if (next->flags & SP_FOLLOWS)
        rolled -= slope * (sp_travel_at(scene, next, SP_AT(scene->clock.now)) - next->from);
    sp_change *reading = sp_set(scene, entity, SP_ODOMETER);
    reading->number = rolled;
    reading->slope = slope;
}

static inline void record(sp_scene *scene, sp_entity *entity, sp_channel channel,
                          sp_segment segment, double duration) {
    segment.start = scene->clock.now;
    segment.end = sp_clock_after(scene, duration);
    if (channel == SP_POSITION)
        update_odometer(scene, entity, &segment);
    sp_track *track = sp_track_to_write(entity, channel);
    if (track->capacity == 0 && channel < SP_COMMON_CHANNELS && scene->spare_tracks.count > 0)
        *track = scene->spare_tracks.items[--scene->spare_tracks.count];
    if (track->count > 0 && sp_last(track)->start == segment.start)
        segment.flags |= track->items[--track->count].flags & SP_JUMPS;
    if ((channel == SP_HEADING || channel == SP_PITCH) && track->count > 0 &&
        sp_last(track)->flags & ~segment.flags & SP_CONTINUES)
        sp_pack_steps(&scene->curves, track);
    *sp_push(track) = segment;
    if (duration > 0)
        sp_clock_note_busy(&scene->clock, segment.end);
    if (scene->motion_checker && channel == SP_POSITION)
        sp_checker_position_changed(scene, entity);
}

uint32_t sp_current_source(sp_scene *scene) {
    sp_current *current = &scene->current;
    if (!scene->keeps_source || current->source || !current->call)
        return current->source;
    sp_location place;
    sp_call_location(current->call, &place);
    sp_call_write(current->call, sp_string_clear(&scene->scratch));
    *sp_push(&scene->sources) =
        (sp_kept_source){place.file, sp_keep_text(scene, sp_string_slice(&scene->scratch)),
                         place.line, (uint32_t)place.column};
    current->source = scene->sources.count;
    return current->source;
}

static inline void take_over(sp_scene *scene, sp_entity *entity, sp_channel channel,
                             sp_segment segment, double duration) {
    segment.source = sp_current_source(scene);
    if (channel < SP_MOTION_CHANNELS) {
        entity->live->remainders[channel].duration = 0;
        // A motion that takes time, before any TIME, starts the clock at 0.
        scene->clock.started |= duration > 0;
    }
    if (scene->motion_checker && channel < SP_BLEND)
        sp_checker_start_motion(scene, entity, channel, duration);
    record(scene, entity, channel, segment, duration);
}

void sp_retime(sp_scene *scene, sp_entity *entity, sp_channel channel, double from, double to,
               double duration) {
    sp_segment segment = *sp_last(sp_track_of(entity, channel));
    segment.from = from;
    segment.to = to;
    segment.flags &= ~(SP_JUMPS | SP_FOLLOWS);
    record(scene, entity, channel, segment, duration);
}

void sp_drive_behind(sp_scene *scene, sp_entity *entity, const sp_entity *leader, double offset) {
    sp_segment segment = *sp_last_travel(entity);
    segment.from = offset;
    segment.leader = leader->id;
    segment.flags = (segment.flags & ~SP_JUMPS) | SP_FOLLOWS;
    record(scene, entity, SP_POSITION, segment, 0);
}

void sp_drive_onto_lane(sp_scene *scene, sp_entity *entity, uint32_t path, double distance) {
    sp_segment segment = *sp_last_travel(entity);
    segment.from = segment.to = distance;
    segment.way = path;
    segment.flags = SP_ON_PATH | SP_REVERSED | STEERS;
    record(scene, entity, SP_POSITION, segment, 0);
}

static uint32_t steering_flag(sp_channel channel) {
    return channel == SP_HEADING ? SP_STEERS_HEADING : channel == SP_PITCH ? SP_STEERS_PITCH : 0;
}

double sp_number_now(const sp_scene *scene, const sp_entity *entity, sp_channel channel) {
    if (steering_flag(channel) & position_flags(entity)) {
        const sp_angles angles = sp_local_now(scene, entity).angles;
        return channel == SP_HEADING ? angles.heading : angles.pitch;
    }
    const sp_segment *segment = latest(entity, channel);
    return segment ? sp_segment_value(segment, scene->clock.now) : channel == SP_OPACITY;
}

static bool is_turning(const sp_scene *scene, const sp_entity *entity, sp_channel channel) {
    const sp_segment *segment = latest(entity, channel);
    return segment &&
           (segment->end > scene->clock.now || entity->live->remainders[channel].duration > 0);
}

// The ground sets a draped entity's roll for as long as the path sets the pitch. The entity then
// keeps that roll until it is next put on a path.
static void keep_ground_roll(sp_scene *scene, sp_entity *entity) {
    const double own = sp_number_now(scene, entity, SP_ROLL);
    const double roll = sp_local_now(scene, entity).angles.roll;
    if (roll != own && !is_turning(scene, entity, SP_ROLL))
        record(scene, entity, SP_ROLL,
               (sp_segment){.from = own, .to = roll, .flags = SP_GROUND_ROLL}, 0);
}

static void drop_ground_roll(sp_scene *scene, sp_entity *entity) {
    const sp_segment *roll = latest(entity, SP_ROLL);
    if (roll && roll->flags & SP_GROUND_ROLL)
        record(scene, entity, SP_ROLL, (sp_segment){.from = roll->from, .to = roll->from}, 0);
}

// The entity goes on along its path, which no longer sets this angle.
static void stop_steering(sp_scene *scene, sp_entity *entity, uint32_t flag) {
    if (scene->drapes && flag == SP_STEERS_PITCH)
        keep_ground_roll(scene, entity);
    sp_track *track = &entity->tracks[SP_POSITION];
    const sp_segment travel = *sp_last(track);
    const double now = scene->clock.now;
    if (travel.flags & SP_FOLLOWS)
        sp_drive_behind(scene, entity, scene->entities.items[travel.leader], travel.from);
    else
        sp_retime(scene, entity, SP_POSITION, sp_segment_value(&travel, now), travel.to,
                  fmax(travel.end - now, 0));
    sp_last(track)->flags &= ~flag;
}

static uint32_t flags_for(sp_timing timing, bool changes) {
    return timing.flags | (timing.duration == 0 && changes ? SP_JUMPS : 0);
}

static void write_number(sp_scene *scene, sp_entity *entity, sp_channel channel, double from,
                         double to, sp_timing timing) {
    if (steering_flag(channel) & position_flags(entity))
        stop_steering(scene, entity, steering_flag(channel));
    take_over(scene, entity, channel, (sp_segment){.from = from, .to = to, .flags = timing.flags},
              timing.duration);
}

void sp_drive_number(sp_scene *scene, sp_entity *entity, sp_channel channel, double to,
                     sp_timing timing) {
    const double from = sp_number_now(scene, entity, channel);
    timing.flags = flags_for(timing, from != to);
    write_number(scene, entity, channel, from, to, timing);
}

// Turning at once to face a goal is not a jump, so the entity's load is swept round with it.
void sp_drive_heading(sp_scene *scene, sp_entity *entity, double heading, sp_timing timing) {
    const double from = sp_number_now(scene, entity, SP_HEADING);
    const double to = timing.duration > 0 ? from + sp_wrap(heading - from) : heading;
    write_number(scene, entity, SP_HEADING, from, to, timing);
}

static void hold_angle(sp_scene *scene, sp_entity *entity, sp_channel channel, double angle) {
    const sp_segment *segment = latest(entity, channel);
    if (steering_flag(channel) & position_flags(entity) || is_turning(scene, entity, channel) ||
        (segment ? segment->to : 0) != angle)
        write_number(scene, entity, channel, angle, angle, SP_OVER(0));
}

void sp_drive_angles(sp_scene *scene, sp_entity *entity, sp_angles angles) {
    hold_angle(scene, entity, SP_HEADING, angles.heading);
    hold_angle(scene, entity, SP_PITCH, angles.pitch);
    hold_angle(scene, entity, SP_ROLL, angles.roll);
}

void sp_drive_scale(sp_scene *scene, sp_entity *entity, sp_vec3 to, sp_timing timing) {
    const sp_vec3 from = sp_local_now(scene, entity).scale;
    const sp_segment segment = {.to = 1,
                                .way = add_leg(scene, from, to),
                                .flags = flags_for(timing, !sp_vec3_equal(from, to))};
    take_over(scene, entity, SP_SCALE, segment, timing.duration);
}

// Hands the angles that a path has been setting back to the entity's own tracks.
static void keep_path_angles(sp_scene *scene, sp_entity *entity) {
    const uint32_t steered = position_flags(entity) & STEERS;
    if (!steered)
        return;
    const sp_angles angles = sp_local_now(scene, entity).angles;
    if (steered & SP_STEERS_HEADING)
        hold_angle(scene, entity, SP_HEADING, angles.heading);
    if (steered & SP_STEERS_PITCH)
        hold_angle(scene, entity, SP_PITCH, angles.pitch);
}

static void end_blend(sp_scene *scene, sp_entity *entity) {
    if (position_flags(entity) & SP_BLENDED && is_turning(scene, entity, SP_BLEND)) {
        entity->live->remainders[SP_BLEND].duration = 0;
        sp_retime(scene, entity, SP_BLEND, 0, 0, 0);
    }
}

void sp_set_parent(sp_entity *entity, sp_entity *parent) {
    sp_live *live = entity->live;
    if (live->next_sibling)
        live->next_sibling->live->previous_sibling = live->previous_sibling;
    if (live->previous_sibling)
        live->previous_sibling->live->next_sibling = live->next_sibling;
    else if (live->parent)
        live->parent->live->first_child = live->next_sibling;
    live->parent = parent;
    live->previous_sibling = NULL;
    live->next_sibling = parent ? parent->live->first_child : NULL;
    if (live->next_sibling)
        live->next_sibling->live->previous_sibling = entity;
    if (parent)
        parent->live->first_child = entity;
}

void sp_record_leg(sp_scene *scene, sp_entity *entity, sp_leg leg, sp_timing timing) {
    keep_path_angles(scene, entity);
    end_blend(scene, entity);
    const sp_entity *parent = entity->live->parent;
    const sp_segment segment = {.to = 1,
                                .way = add_leg(scene, leg.from, leg.to),
                                .parent = parent ? parent->id : SP_NO_ID,
                                .flags = flags_for(timing, !sp_vec3_equal(leg.from, leg.to))};
    take_over(scene, entity, SP_POSITION, segment, timing.duration);
}

void sp_record_slung(sp_scene *scene, sp_entity *entity, const sp_entity *hook, sp_leg offsets,
                     sp_timing timing) {
    keep_path_angles(scene, entity);
    end_blend(scene, entity);
    const sp_segment segment = {.to = 1,
                                .way = add_leg(scene, offsets.from, offsets.to),
                                .parent = hook->id,
                                .flags = timing.flags | SP_SLUNG};
    take_over(scene, entity, SP_POSITION, segment, timing.duration);
}

void sp_drive_detach(sp_scene *scene, sp_entity *entity) {
    if (!entity->live->parent && !(position_flags(entity) & SP_SLUNG))
        return;
    const sp_pose pose = sp_pose_now(scene, entity);
    sp_drive_angles(scene, entity, pose.angles);
    const sp_vec3 lands =
        sp_draped_point(scene, entity, &(sp_segment){.parent = SP_NO_ID}, pose.position);
    const uint32_t flags =
        (pose.placed ? 0 : SP_UNPLACED) | (lands.y != pose.position.y ? SP_JUMPS : 0);
    sp_set_parent(entity, NULL);
    sp_record_leg(scene, entity, (sp_leg){pose.position, pose.position}, (sp_timing){0, flags});
}

void sp_ease_in(sp_scene *scene, sp_entity *entity, const sp_local *stood, double duration) {
    const sp_local starts = sp_local_now(scene, entity);
    const sp_vec3 turn = {sp_wrap(stood->angles.heading - starts.angles.heading),
                          sp_wrap(stood->angles.pitch - starts.angles.pitch),
                          sp_wrap(stood->angles.roll - starts.angles.roll)};
    const uint32_t offsets = add_leg(scene, sp_subtract(stood->position, starts.position), turn);
    take_over(scene, entity, SP_BLEND, (sp_segment){.from = 1, .way = offsets, .flags = SP_EASED},
              duration);
    sp_last(&entity->tracks[SP_POSITION])->flags |= SP_BLENDED;
}

void sp_record_path(sp_scene *scene, sp_entity *entity, sp_segment segment, double duration,
                    double blend) {
    const sp_local stood = blend > 0 ? sp_local_now(scene, entity) : (sp_local){0};
    segment.parent = SP_NO_ID;
    segment.flags |= SP_ON_PATH | STEERS;
    if (!stood.placed)
        segment.flags |= SP_JUMPS;
    if (scene->paths.items[segment.way]->line.climbs_straight)
        keep_path_angles(scene, entity);
    for (sp_channel angle = SP_HEADING; angle <= SP_PITCH; angle++)
        if (is_turning(scene, entity, angle))
            hold_angle(scene, entity, angle, sp_number_now(scene, entity, angle));
    end_blend(scene, entity);
    drop_ground_roll(scene, entity);
    take_over(scene, entity, SP_POSITION, segment, duration);
    if (stood.placed)
        sp_ease_in(scene, entity, &stood, blend);
}
