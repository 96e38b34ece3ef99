#include "scene/motion_checker.h"

#include "scene/clock.h"
#include "scene/drape.h"
#include "scene/drive.h"
#include "scene/lines.h"
#include "trace/parser.h"

#include <glib.h>

#define JUMP_TOLERANCE 0.25 // metres
#define PICK_UP_REACH 2.0   // metres that ATTACH may snap a load by, beyond its own size
#define SPEED_TOLERANCE 1.01

sp_motion_checker *sp_motion_checker_create(void) {
    sp_motion_checker *motion_checker = sp_new_zeroed(sp_motion_checker, 1);
    motion_checker->cells =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, free, (GDestroyNotify)g_ptr_array_unref);
    return motion_checker;
}

void sp_motion_checker_destroy(sp_motion_checker *motion_checker) {
    if (motion_checker)
        g_hash_table_destroy(motion_checker->cells);
    free(motion_checker);
}

sp_watch *sp_watch_of(sp_entity *entity) {
    if (!entity->live->watch) {
        entity->live->watch = sp_new_zeroed(sp_watch, 1);
        entity->live->watch->placed = INFINITY;
    }
    return entity->live->watch;
}

static double time_unit(const sp_scene *scene) {
    return sp_parser_units(scene->parser).time;
}

double sp_time_rounding(const sp_scene *scene) {
    return 0.0151 * time_unit(scene);
}

void sp_report_finding(sp_scene *scene, const sp_place *place, const sp_entity *entity,
                       sp_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *finding = sp_format_list(format, arguments);
    va_end(arguments);
    SP_AUTOFREE char *message =
        sp_format("%s, at time %.10g", finding,
                  sp_trace_time(&scene->clock, scene->clock.now) / time_unit(scene));
    sp_parser_report(scene->parser, place, SP_WARNING, code, sp_whole_of(entity)->id, message);
}

// How early a motion may be cut off, and still count as having ended.
static double grace(const sp_scene *scene, double duration) {
    return fmax(fmin(sp_time_rounding(scene), 0.05 * duration), 0.002 * duration);
}

// How long its last motion on this channel has yet to run, as the model sees it.
static double time_left(const sp_scene *scene, const sp_entity *entity, sp_channel channel) {
    const sp_live *live = entity->live;
    if (live->remainders[channel].duration > 0)
        return live->remainders[channel].duration;
    const sp_segment *motion = sp_segment_at(sp_track_of(entity, channel), scene->clock.now);
    if (!motion || !live->watch)
        return 0;
    // In a queue it may stand before it is due, and close up after.
    const double due = live->watch->promises[channel].due;
    const bool queuing = channel == SP_POSITION && live->queue;
    return (queuing ? due : fmin(due, motion->end)) - scene->clock.now;
}

void sp_check_cut_short(sp_scene *scene, const sp_entity *entity, const char *kind,
                        const sp_planned_motion *promise, double left) {
    sp_current *current = &scene->current;
    if (current->deliberate || promise->duration == 0 || left <= grace(scene, promise->duration))
        return;
    current->deliberate = true; // one finding is enough for one statement
    sp_place place;
    sp_call_place(current->call, &place);
    sp_report_finding(scene, &place, entity, SP_CODE_MOTION_CUT_SHORT,
                      "%s: the %s of '%s' from line %u is cut short, with %.4g of its %.4g to go",
                      current->call->row->keyword, kind, entity->name, promise->line,
                      left / time_unit(scene), promise->duration / time_unit(scene));
}

static void check_cut_short(sp_scene *scene, sp_entity *entity, sp_channel channel) {
    static const char *const kinds[] = {"move", "turn", "pitching", "rolling", "scaling"};
    sp_check_cut_short(scene, entity, kinds[channel], &sp_watch_of(entity)->promises[channel],
                       time_left(scene, entity, channel));
}

static bool is_subject(const sp_scene *scene, const sp_entity *entity) {
    const sp_entity *subject = scene->current.subject;
    return subject && (entity == subject || sp_whole_of(entity) == subject);
}

void sp_watch_takeover(sp_scene *scene, sp_entity *entity, sp_channel channel, double duration) {
    sp_watch *watch = sp_watch_of(entity);
    sp_planned_motion promise = {.due = sp_clock_after(scene, duration)};
    if (is_subject(scene, entity)) {
        check_cut_short(scene, entity, channel);
        sp_place place;
        sp_call_place(scene->current.call, &place);
        promise.duration = duration;
        promise.line = place.line;
        if (channel == SP_POSITION)
            watch->place = place;
    }
    watch->promises[channel] = promise;
    if (channel == SP_POSITION) {
        watch->placed = fmin(watch->placed, scene->clock.now);
        watch->travelled |= duration > 0;
        watch->moved = true;
    }
}

void sp_watch_own_timing(const sp_scene *scene, sp_entity *entity) {
    sp_planned_motion *promises = sp_watch_of(entity)->promises;
    for (sp_channel channel = SP_POSITION; channel <= SP_PITCH; channel++) {
        const sp_segment *motion = sp_segment_at(&entity->tracks[channel], scene->clock.now);
        if (motion && motion->start == scene->clock.now)
            promises[channel] = (sp_planned_motion){.due = scene->clock.now};
    }
}

void sp_watch_resumption(sp_scene *scene, sp_entity *entity, sp_channel channel, double left) {
    sp_planned_motion *promise = &sp_watch_of(entity)->promises[channel];
    const double paused = sp_last(sp_track_of(entity, channel))->start;
    if (promise->due > paused)
        promise->due = sp_clock_after(scene, left);
}

void sp_watch_destruction(sp_scene *scene, sp_entity *entity) {
    if (entity == scene->current.subject)
        check_cut_short(scene, entity, SP_POSITION);
    sp_let_go(scene, entity); // leaving a queue may write its position once more
    sp_stop_standing(scene, entity);
    free(entity->live->watch);
}

// Where it is before a statement, and where the model would think that it is.
typedef struct whereabouts {
    sp_vec3 shown, believed;
    bool seen;
} whereabouts;

static whereabouts locate(const sp_scene *scene, const sp_entity *entity) {
    const sp_live *live = entity->live;
    const double now = scene->clock.now;
    const sp_pose pose = sp_pose_now(scene, entity);
    whereabouts where = {pose.position, pose.position,
                         pose.placed && !pose.hidden && live->watch && live->watch->placed < now};
    if (!where.seen)
        return where;
    const sp_segment *travel = sp_last(&entity->tracks[SP_POSITION]);
    const double left = time_left(scene, entity, SP_POSITION);
    if (left > grace(scene, live->watch->promises[SP_POSITION].duration))
        return where;
    if (live->line) {
        where.believed = sp_line_head(live->line);
    } else if (travel->flags & SP_ON_PATH) {
        const sp_way way = sp_way_of(scene, travel, now);
        where.believed = sp_way_point(&way, live->queue ? way.line->length : travel->to);
    } else {
        where.believed = sp_pose_at(scene, entity, (sp_moment){now, INFINITY}).position;
    }
    where.believed = sp_draped_point(scene, entity, travel, where.believed);
    return where;
}

static double size_of(const sp_scene *scene, const sp_entity *entity) {
    const sp_model *model = sp_class_at(scene, entity, scene->clock.now)->model;
    return sp_distance(sp_vec3_load(model->low), sp_vec3_load(model->high));
}

static void check_jump(sp_scene *scene, const sp_entity *entity, const whereabouts *before) {
    const sp_segment *travel = sp_last(&entity->tracks[SP_POSITION]);
    if (!(travel->flags & SP_JUMPS) || travel->start < scene->clock.now)
        return;
    const sp_vec3 here = sp_pose_now(scene, entity).position;
    const double slack =
        JUMP_TOLERANCE + (entity->live->parent ? PICK_UP_REACH + size_of(scene, entity) : 0);
    const bool has_lanes =
        travel->flags & SP_ON_PATH && sp_way_of(scene, travel, scene->clock.now).offset != 0;
    const double distance = sp_distance(here, before->shown);
    const sp_units units = sp_parser_units(scene->parser);
    if (fmin(distance, sp_distance(here, before->believed)) > slack)
        sp_report_finding(scene, &entity->live->watch->place, entity, SP_CODE_JUMP,
                          "%s: '%s' jumps %.4g %s%s", scene->current.call->row->keyword,
                          entity->name, SP_LENGTH(units, distance),
                          has_lanes ? " to its lane (BLEND eases it in)" : "");
}

static void check_speed(sp_scene *scene, const sp_entity *entity, double length) {
    const sp_class *class = sp_class_at(scene, entity, scene->clock.now);
    const double duration = entity->live->watch->promises[SP_POSITION].duration;
    const double rounding = grace(scene, duration) / 3; // one figure was rounded, not three
    const sp_units units = sp_parser_units(scene->parser);
    const double speed_unit = units.length / units.time;
    if (duration > 0 && length / (duration + rounding) > class->max_speed * SPEED_TOLERANCE)
        sp_report_finding(scene, &entity->live->watch->place, entity, SP_CODE_TOO_FAST,
                          "%s: '%s' goes at a speed of %.4g, over its MAXSPEED of %.4g",
                          scene->current.call->row->keyword, entity->name,
                          length / duration / speed_unit, class->max_speed / speed_unit);
}

static double length_of_travel(const sp_scene *scene, const sp_entity *entity) {
    const sp_segment *travel = sp_last(&entity->tracks[SP_POSITION]);
    if (travel->flags & SP_ON_PATH)
        return entity->live->speed * entity->live->watch->promises[SP_POSITION].duration;
    return sp_distance(scene->legs.items[travel->way].from, scene->legs.items[travel->way].to);
}

void sp_watch_statement(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    if (entity->kind != SP_SOLID) {
        call->row->run(call);
        return;
    }
    const whereabouts before = locate(scene, entity);
    sp_watch_of(entity)->moved = false;
    call->row->run(call);
    if (!entity->live || !entity->live->watch->moved)
        return;
    entity->live->watch->moved = false;
    if (before.seen)
        check_jump(scene, entity, &before);
    check_speed(scene, entity, length_of_travel(scene, entity));
}
