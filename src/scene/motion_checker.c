#include "scene/motion_checker.h"

#include "base/map.h"
#include "scene/buoyancy.h"
#include "scene/clock.h"
#include "scene/drape.h"
#include "scene/lines.h"
#include "trace/parser.h"

#define JUMP_TOLERANCE 0.25 // metres
#define PICK_UP_REACH 2.0   // metres that ATTACH may snap a load by, beyond its own size
#define SPEED_TOLERANCE 1.01

// For overlaps only the middle of a box counts, as bounds are loose and neighbours may touch.
#define CORE 0.7
// A worker in a building or a truck under a crane is no error: sizes must be within this ratio.
#define COMPARABLE 4.0
// Scenery often overlaps on purpose. Two objects that have never travelled must be this alike.
#define ALIKE 1.25

// The core of a standing object's bounds: an upright box, turned to a heading.
typedef struct standing_box {
    sp_vec3 centre, half;
    sp_sine_cosine heading;
} standing_box;

// What the checker knows of a live entity.
struct sp_checked_entity {
    sp_planned_motion planned[SP_BLEND]; // by channel
    sp_location place;                   // of the statement that last set the position
    double placed;                       // when the entity was first given a position
    sp_event *arrival;                   // the check for overlaps at the end of the present move
    bool moved;                          // by the current statement
    bool travelled, standing;            // the members below are valid while `standing`
    standing_box box;
    int64_t cell;
    uint32_t index; // in the cell's list
};

// The box's centre and reach are copied here, so that a search passes quickly over distant objects.
typedef struct standing_object {
    sp_entity *entity;
    sp_vec3 centre;
    double radius;
} standing_object;

typedef SP_ARRAY(standing_object) standing_list;

struct sp_motion_checker {
    struct {
        int64_t key;
        standing_list value;
    } * cells; // a spatial hash of the standing objects, with no empty cells
};

sp_motion_checker *sp_motion_checker_create(void) {
    return sp_new_zeroed(sp_motion_checker, 1);
}

void sp_motion_checker_destroy(sp_motion_checker *checker) {
    if (!checker)
        return;
    for (ptrdiff_t i = 0; i < hmlen(checker->cells); i++)
        free(checker->cells[i].value.items);
    hmfree(checker->cells);
    free(checker);
}

static sp_checked_entity *checked_of(sp_entity *entity) {
    if (!entity->live->checked) {
        entity->live->checked = sp_new_zeroed(sp_checked_entity, 1);
        entity->live->checked->placed = INFINITY;
    }
    return entity->live->checked;
}

static double time_unit(const sp_scene *scene) {
    return sp_parser_units(scene->parser).time;
}

// The most that rounding to two decimals can put two of the trace's times out, in seconds.
static double time_rounding(const sp_scene *scene) {
    return 0.0151 * time_unit(scene);
}

// A clash's time is worked out and not stated, so it is shown to about a hundredth of a second.
static double shown_time(const sp_scene *scene, double time, const sp_finding_figures *figures) {
    const double stated = sp_trace_time(&scene->clock, time) / time_unit(scene);
    const double steps = pow(10, ceil(log10(100 * time_unit(scene))));
    return figures->points ? round(stated * steps) / steps : stated;
}

// A diagnostic takes its time from the clock, so the clock stands at `time` during the report.
void sp_report_measured_finding(sp_scene *scene, const sp_location *place, sp_id object,
                                sp_code code, double time, const char *finding,
                                const sp_finding_figures *figures) {
    SP_AUTOFREE char *message = sp_format("%s, at time %.*g", finding, figures->points ? 14 : 10,
                                          shown_time(scene, time, figures));
    const double now = scene->clock.now;
    scene->clock.now = time;
    scene->finding = figures;
    sp_parser_report(scene->parser, place, SP_WARNING, code, object, message);
    scene->finding = NULL;
    scene->clock.now = now;
}

void sp_report_finding(sp_scene *scene, const sp_location *place, sp_id object, sp_code code,
                       double time, const char *finding) {
    sp_report_measured_finding(scene, place, object, code, time, finding,
                               &(sp_finding_figures){SP_NO_ID, NAN, NULL});
}

SP_PRINTF(5, 6)
static void report_finding(sp_scene *scene, const sp_location *place, const sp_entity *entity,
                           sp_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *finding = sp_format_list(format, arguments);
    va_end(arguments);
    sp_report_finding(scene, place, sp_whole_object_of(entity)->id, code, scene->clock.now,
                      finding);
}

double sp_end_tolerance(const sp_scene *scene, double duration) {
    return fmax(fmin(time_rounding(scene), 0.05 * duration), 0.002 * duration);
}

// How long an entity's last motion on a channel has yet to run, as the model sees it.
static double time_left(const sp_scene *scene, const sp_entity *entity, sp_channel channel) {
    const sp_live *live = entity->live;
    if (live->remainders[channel].duration > 0)
        return live->remainders[channel].duration;
    const sp_segment *motion = sp_segment_at(sp_track_of(entity, channel), scene->clock.now);
    if (!motion || !live->checked)
        return 0;
    // A queue's member may stand before it is due, and close up afterwards.
    const double due = live->checked->planned[channel].due;
    const bool queuing = channel == SP_POSITION && live->queue;
    return (queuing ? due : fmin(due, motion->end)) - scene->clock.now;
}

void sp_check_cut_short(sp_scene *scene, const sp_entity *entity, const char *kind,
                        const sp_planned_motion *planned, double left) {
    sp_current *current = &scene->current;
    if (current->allows_cut_short || planned->duration == 0 ||
        left <= sp_end_tolerance(scene, planned->duration))
        return;
    current->allows_cut_short = true; // one finding is enough for one statement
    sp_location place;
    sp_call_location(current->call, &place);
    report_finding(scene, &place, entity, SP_CODE_MOTION_CUT_SHORT,
                   "%s: the %s of '%s' from line %u is cut short, with %.4g of its %.4g to go",
                   current->call->row->keyword, kind, entity->name, planned->line,
                   left / time_unit(scene), planned->duration / time_unit(scene));
}

void sp_check_channel_cut_short(sp_scene *scene, sp_entity *entity, sp_channel channel) {
    static const char *const kinds[] = {"move", "turn", "pitching", "rolling", "scaling"};
    sp_check_cut_short(scene, entity, kinds[channel], &checked_of(entity)->planned[channel],
                       time_left(scene, entity, channel));
}

static bool is_subject(const sp_scene *scene, const sp_entity *entity) {
    const sp_entity *subject = scene->current.subject;
    return subject && (entity == subject || sp_whole_object_of(entity) == subject);
}

void sp_checker_start_motion(sp_scene *scene, sp_entity *entity, sp_channel channel,
                             double duration) {
    sp_checked_entity *checked = checked_of(entity);
    sp_planned_motion planned = {.due = sp_clock_after(scene, duration)};
    if (is_subject(scene, entity)) {
        sp_check_channel_cut_short(scene, entity, channel);
        sp_location place;
        sp_call_location(scene->current.call, &place);
        planned.duration = duration;
        planned.line = place.line;
        if (channel == SP_POSITION)
            checked->place = place;
    }
    checked->planned[channel] = planned;
    if (channel == SP_POSITION) {
        checked->placed = fmin(checked->placed, scene->clock.now);
        checked->travelled |= duration > 0;
        checked->moved = true;
    }
}

void sp_checker_set_place(sp_entity *entity, const sp_location *place) {
    sp_checked_entity *checked = checked_of(entity);
    checked->place = *place;
    checked->travelled = true;
}

void sp_checker_exempt_glide(const sp_scene *scene, sp_entity *entity) {
    sp_planned_motion *planned = checked_of(entity)->planned;
    for (sp_channel channel = SP_POSITION; channel <= SP_PITCH; channel++) {
        const sp_segment *motion = sp_segment_at(&entity->tracks[channel], scene->clock.now);
        if (motion && motion->start == scene->clock.now)
            planned[channel] = (sp_planned_motion){.due = scene->clock.now};
    }
}

void sp_checker_resume_motion(sp_scene *scene, sp_entity *entity, sp_channel channel, double left) {
    sp_planned_motion *planned = &checked_of(entity)->planned[channel];
    const double paused = sp_last(sp_track_of(entity, channel))->start;
    if (planned->due > paused)
        planned->due = sp_clock_after(scene, left);
}

// Where an entity is shown before a statement, and where the model assumes that the entity is.
typedef struct prior_position {
    sp_vec3 shown, assumed;
    bool visible;
} prior_position;

static prior_position prior_position_of(const sp_scene *scene, const sp_entity *entity) {
    const sp_live *live = entity->live;
    const double now = scene->clock.now;
    const sp_pose pose = sp_pose_now(scene, entity);
    prior_position where = {pose.position, pose.position,
                            pose.placed && !pose.hidden && live->checked &&
                                live->checked->placed < now};
    if (!where.visible)
        return where;
    const sp_segment *travel = sp_last_travel(entity);
    const double left = time_left(scene, entity, SP_POSITION);
    if (left > sp_end_tolerance(scene, live->checked->planned[SP_POSITION].duration))
        return where;
    if (live->line) {
        where.assumed = live->line->shape.points[0];
    } else if (travel->flags & SP_ON_PATH) {
        const sp_way way = sp_way_of(scene, travel, now);
        where.assumed = sp_way_point(&way, live->queue ? way.line->length : travel->to);
    } else {
        where.assumed = sp_pose_at(scene, entity, (sp_moment){now, INFINITY}).position;
    }
    where.assumed = sp_draped_point(scene, entity, travel, where.assumed);
    if (sp_follows_sea(scene, entity, travel, now))
        where.assumed.y = pose.position.y;
    return where;
}

static double size_of(const sp_scene *scene, const sp_entity *entity) {
    const sp_model *model = sp_class_at(scene, entity, scene->clock.now)->model;
    return sp_distance(sp_vec3_load(model->low), sp_vec3_load(model->high));
}

static void check_jump(sp_scene *scene, const sp_entity *entity, const prior_position *before) {
    const sp_segment *travel = sp_last_travel(entity);
    if (!(travel->flags & SP_JUMPS) || travel->start < scene->clock.now)
        return;
    const sp_vec3 here = sp_pose_now(scene, entity).position;
    const double slack =
        JUMP_TOLERANCE + (entity->live->parent ? PICK_UP_REACH + size_of(scene, entity) : 0);
    const bool has_lanes =
        travel->flags & SP_ON_PATH && sp_way_of(scene, travel, scene->clock.now).offset != 0;
    const double distance = sp_distance(here, before->shown);
    const sp_units units = sp_parser_units(scene->parser);
    if (fmin(distance, sp_distance(here, before->assumed)) <= slack)
        return;
    SP_AUTOFREE char *finding =
        sp_format("%s: '%s' jumps %.4g %s%s", scene->current.call->row->keyword, entity->name,
                  SP_LENGTH(units, distance), has_lanes ? " to its lane (BLEND eases it in)" : "");
    sp_report_measured_finding(scene, &entity->live->checked->place, entity->id, SP_CODE_JUMP,
                               scene->clock.now, finding,
                               &(sp_finding_figures){SP_NO_ID, distance, NULL});
}

void sp_check_speed(sp_scene *scene, const sp_entity *entity, double length, double duration) {
    const sp_class *class = sp_class_at(scene, entity, scene->clock.now);
    const double rounding =
        sp_end_tolerance(scene, duration) / 3; // one figure was rounded, not three
    const sp_units units = sp_parser_units(scene->parser);
    const double speed_unit = units.length / units.time;
    if (duration > 0 && length / (duration + rounding) > class->max_speed * SPEED_TOLERANCE)
        report_finding(scene, &entity->live->checked->place, entity, SP_CODE_TOO_FAST,
                       "%s: '%s' goes at a speed of %.4g, over its MAXSPEED of %.4g",
                       scene->current.call->row->keyword, entity->name,
                       length / duration / speed_unit, class->max_speed / speed_unit);
}

static double length_of_travel(const sp_scene *scene, const sp_entity *entity) {
    const sp_segment *travel = sp_last_travel(entity);
    if (travel->flags & SP_ON_PATH)
        return entity->live->speed * entity->live->checked->planned[SP_POSITION].duration;
    return sp_distance(scene->legs.items[travel->way].from, scene->legs.items[travel->way].to);
}

void sp_checker_run_statement(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    if (entity->kind != SP_SOLID) {
        call->row->run(call);
        return;
    }
    const prior_position before = prior_position_of(scene, entity);
    checked_of(entity)->moved = false;
    call->row->run(call);
    if (!entity->live || !entity->live->checked->moved)
        return;
    entity->live->checked->moved = false;
    if (before.visible && !scene->current.allows_jump)
        check_jump(scene, entity, &before);
    sp_check_speed(scene, entity, length_of_travel(scene, entity),
                   entity->live->checked->planned[SP_POSITION].duration);
}

static sp_vec3 absolute(sp_vec3 v) {
    return (sp_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

// The body's bounds where the model has a body, so that a boom over a truck does not count.
static standing_box standing_box_of(const sp_model *model, const sp_pose *pose) {
    const sp_part *body = &model->parts[0];
    sp_vec3 low = sp_vec3_load(model->low);
    sp_vec3 high = sp_vec3_load(model->high);
    if (body->mesh_count > 0) {
        low = (sp_vec3){body->low[0], body->low[1], body->low[2]};
        high = (sp_vec3){body->high[0], body->high[1], body->high[2]};
    }
    for (const sp_part *part = body; part < body + model->part_count; part++) {
        if (part->linkage.kind != SP_LINKAGE_STEER || part->wheel_radius > 0)
            continue; // what is left is a half of an articulated body
        low = sp_vec3_min(low, sp_add(sp_vec3_load(part->pivot), sp_vec3_of_floats(part->low)));
        high = sp_vec3_max(high, sp_add(sp_vec3_load(part->pivot), sp_vec3_of_floats(part->high)));
    }
    const sp_vec3 half = sp_stretch(sp_times(sp_subtract(high, low), CORE / 2), pose->scale);
    const sp_mat3 lean = sp_rotation((sp_angles){0, pose->angles.pitch, pose->angles.roll});
    const sp_mat3 spread = {absolute(lean.x), absolute(lean.y), absolute(lean.z)};
    return (standing_box){sp_to_world(pose, sp_vec3_mix(low, high, 0.5)),
                          sp_apply(&spread, absolute(half)), sp_sincos(pose->angles.heading)};
}

static double radius_of(const standing_box *box) {
    return sp_length_xz(box->half);
}

// The separating axis test, on `a`'s two horizontal axes.
static bool has_separating_axis(const standing_box *a, const standing_box *b) {
    const sp_vec3 apart = sp_subtract(b->centre, a->centre);
    const double ahead = apart.x * a->heading.cosine - apart.z * a->heading.sine;
    const double aside = apart.x * a->heading.sine + apart.z * a->heading.cosine;
    const double along =
        fabs(a->heading.cosine * b->heading.cosine + a->heading.sine * b->heading.sine);
    const double across =
        fabs(a->heading.sine * b->heading.cosine - a->heading.cosine * b->heading.sine);
    return fabs(ahead) >= a->half.x + b->half.x * along + b->half.z * across ||
           fabs(aside) >= a->half.z + b->half.x * across + b->half.z * along;
}

static bool within_ratio(double a, double b, double ratio) {
    return a <= b * ratio && b <= a * ratio;
}

static bool overlap(const sp_checked_entity *first, const sp_checked_entity *second) {
    const standing_box *a = &first->box;
    const standing_box *b = &second->box;
    const bool alike = within_ratio(a->half.x, b->half.x, ALIKE) &&
                       within_ratio(a->half.y, b->half.y, ALIKE) &&
                       within_ratio(a->half.z, b->half.z, ALIKE);
    const bool comparable = within_ratio(radius_of(a), radius_of(b), COMPARABLE) &&
                            within_ratio(a->half.y, b->half.y, COMPARABLE);
    return (first->travelled || second->travelled ? comparable : alike) &&
           fabs(a->centre.y - b->centre.y) < a->half.y + b->half.y && !has_separating_axis(a, b) &&
           !has_separating_axis(b, a);
}

// Each tier of sizes, a factor of 4 apart, has its own grid, coarse enough for the tier above.
static int tier_of(const standing_box *box) {
    return (int)ceil(log2(radius_of(box)) / 2);
}

static int64_t cell_of(const standing_box *box, int tier, int right, int down) {
    const double side = ldexp(5, 2 * tier);
    const double column = fmod(floor(box->centre.x / side) + right, 0x1p26);
    const double row = fmod(floor(box->centre.z / side) + down, 0x1p26);
    return ((int64_t)tier * (1 << 27) + (int64_t)column) * 134217689 + (int64_t)row;
}

static standing_list *standing_in(sp_motion_checker *checker, int64_t cell) {
    const ptrdiff_t index = hmgeti(checker->cells, cell);
    return index < 0 ? NULL : &checker->cells[index].value;
}

static const sp_entity *find_overlap_in(const standing_list *standing,
                                        const sp_checked_entity *checked) {
    const double radius = radius_of(&checked->box);
    sp_each(other, standing) {
        const sp_vec3 apart = sp_subtract(other->centre, checked->box.centre);
        const double reach = radius + other->radius;
        if (apart.x * apart.x + apart.z * apart.z <= reach * reach &&
            overlap(checked, other->entity->live->checked))
            return other->entity;
    }
    return NULL;
}

// Searches the 3 by 3 cells around a box, in the box's own tier and the tiers on either side.
static const sp_entity *find_overlap(sp_motion_checker *checker, const sp_checked_entity *checked) {
    const int tier = tier_of(&checked->box);
    const sp_entity *found = NULL;
    for (int i = 0; i < 27 && !found; i++) {
        const standing_list *standing = standing_in(
            checker, cell_of(&checked->box, tier + i / 9 - 1, i / 3 % 3 - 1, i % 3 - 1));
        found = standing ? find_overlap_in(standing, checked) : NULL;
    }
    return found;
}

static void start_standing(sp_motion_checker *checker, sp_entity *entity) {
    sp_checked_entity *checked = entity->live->checked;
    checked->standing = true;
    checked->cell = cell_of(&checked->box, tier_of(&checked->box), 0, 0);
    if (!standing_in(checker, checked->cell))
        hmput(checker->cells, checked->cell, (standing_list){0});
    standing_list *standing = standing_in(checker, checked->cell);
    checked->index = standing->count;
    *sp_push(standing) = (standing_object){entity, checked->box.centre, radius_of(&checked->box)};
}

void sp_checker_stop_standing(sp_scene *scene, sp_entity *entity) {
    sp_checked_entity *checked = checked_of(entity);
    if (checked->arrival)
        sp_event_queue_cancel(&scene->event_queue, checked->arrival);
    checked->arrival = NULL;
    if (!checked->standing)
        return;
    checked->standing = false;
    standing_list *standing = standing_in(scene->motion_checker, checked->cell);
    standing->items[checked->index] = standing->items[--standing->count];
    standing->items[checked->index].entity->live->checked->index = checked->index;
    if (standing->count > 0)
        return;
    free(standing->items);
    (void)hmdel(scene->motion_checker->cells, checked->cell);
}

// Checks an object once, a moment after it comes to rest, against the objects already standing.
static bool check_arrival(sp_scene *scene, sp_event *event) {
    sp_entity *entity = ((sp_entity_event *)event)->entity;
    sp_checked_entity *checked = entity->live->checked;
    checked->arrival = NULL;
    const sp_pose pose = sp_pose_now(scene, entity);
    checked->box = standing_box_of(sp_class_at(scene, entity, scene->clock.now)->model, &pose);
    if (!pose.placed || pose.hidden || radius_of(&checked->box) < 1e-3)
        return false;
    const sp_entity *other = find_overlap(scene->motion_checker, checked);
    if (other && !sp_pose_now(scene, other).hidden) {
        SP_AUTOFREE char *finding =
            sp_format("'%s' and '%s' (line %u) overlap where they stand", entity->name, other->name,
                      other->live->checked->place.line);
        sp_report_measured_finding(scene, &checked->place, entity->id, SP_CODE_OVERLAP,
                                   scene->clock.now, finding,
                                   &(sp_finding_figures){other->id, NAN, NULL});
    }
    start_standing(scene->motion_checker, entity);
    return false;
}

// A model cannot know where WORK leaves a machine, so that machine overlaps nothing.
void sp_checker_position_changed(sp_scene *scene, sp_entity *entity) {
    sp_checker_stop_standing(scene, entity);
    sp_checked_entity *checked = entity->live->checked;
    const sp_segment *travel = sp_last_travel(entity);
    if (entity->kind != SP_SOLID || entity->live->parent || !checked->place.file ||
        travel->flags & (SP_FOLLOWS | SP_ON_GROUND | SP_SLUNG))
        return;
    const double time = sp_instant(travel->end + fmin(time_rounding(scene), 1));
    checked->arrival = sp_schedule_for(scene, entity, time, check_arrival);
}
