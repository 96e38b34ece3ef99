#include "effects/stations/visits.h"

#include "effects/stations/plots.h"
#include "effects/stations/service.h"
#include "effects/stations/site.h"
#include "effects/stations/statistics.h"
#include "scene/drive.h"
#include "scene/motion_checker.h"
#include "scene/statements.h"

#define LONGEST_GLIDE 5.0 // seconds that the picture takes over a trip of no time
#define YARD_SPEED 0.5    // lengths of a vehicle a second
#define WALKING_SPEED 1.4 // metres a second

typedef struct visit_event {
    sp_event event;
    sp_visitor *visitor;
} visit_event;

static void show_phase(sp_scene *scene, const sp_visitor *visitor) {
    static const struct {
        const char *name;
        uint32_t color;
    } states[] = {[SP_IDLE] = {"idle", SP_IDLE_COLOR},
                  [SP_TRAVELLING] = {"travelling", 0x3D9BE9},
                  [SP_WAITING] = {"waiting", 0xE5604D},
                  [SP_IN_SERVICE + SP_STATION_WORK] = {"working", 0x35C4C0},
                  [SP_IN_SERVICE + SP_STATION_LOAD] = {"loading", 0xF2A93B},
                  [SP_IN_SERVICE + SP_STATION_TIP] = {"tipping", 0xA884E0}};
    const unsigned state =
        visitor->phase + (visitor->phase == SP_IN_SERVICE ? visitor->node->station.kind : 0);
    sp_set_automatic_state(scene, visitor->entity, states[state].name, states[state].color);
}

void sp_set_phase(sp_scene *scene, sp_visitor *visitor, sp_visit_phase phase) {
    if ((visitor->phase == SP_WAITING) != (phase == SP_WAITING))
        sp_count_waiting(scene, visitor->node, phase == SP_WAITING ? 1 : -1);
    visitor->phase = phase;
    show_phase(scene, visitor);
}

static void arrive(sp_scene *scene, sp_visitor *visitor) {
    visitor->arrived = scene->clock.now;
    scene->clock.end = fmax(scene->clock.end, scene->clock.now);
    sp_set_phase(scene, visitor, visitor->node->station.servers > 0 ? SP_WAITING : SP_IDLE);
}

// Takes the place that is free as the vehicle enters the yard, in the time that is left.
static void enter_yard(sp_scene *scene, sp_visitor *visitor) {
    sp_drive *drive = &visitor->drive;
    sp_take_place(scene, sp_line_to_join(visitor->node->yard), visitor);
    visitor->spot = (sp_spot){0};
    sp_course course = {scene, visitor->entry, sp_turning_radius(visitor->size), .pace = 1};
    sp_drive_in(&course, (sp_lane_place_offer){visitor->lane, visitor->place});
    sp_time_course(drive, &course, drive->duration - sp_step_time(drive, drive->next),
                   drive->next > 0, SP_NOT_FOUND);
    visitor->entry_step = SP_NOT_FOUND;
    sp_release(&course.legs);
}

// Starts the steps that are due. Returns the seconds until the next, or 0 at the end of the drive.
static double start_steps(sp_scene *scene, sp_visitor *visitor) {
    sp_drive *drive = &visitor->drive;
    double wait = 0;
    while (wait <= 0 && drive->next < drive->steps.count) {
        if (drive->next == visitor->entry_step)
            enter_yard(scene, visitor);
        const sp_drive_step *step = &drive->steps.items[drive->next++];
        wait = fmax(sp_instant(sp_step_time(drive, drive->next) - step->start), 0);
        scene->current.source = visitor->source;
        sp_record_path(scene, visitor->entity, step->travel, wait, 0);
        if (scene->motion_checker)
            sp_checker_exempt_glide(scene, visitor->entity);
    }
    return wait;
}

static void end_drive(sp_scene *scene, sp_visitor *visitor) {
    visitor->driving = NULL;
    if (visitor->phase == SP_TRAVELLING)
        arrive(scene, visitor);
    if (visitor->lane)
        sp_close_up(scene, visitor->lane);
}

static bool run_drive(sp_scene *scene, sp_event *event) {
    sp_visitor *visitor = ((visit_event *)event)->visitor;
    const double wait = start_steps(scene, visitor);
    event->time = sp_clock_after(scene, wait);
    if (wait == 0)
        end_drive(scene, visitor);
    return wait > 0;
}

// STOP leaves a vehicle where it is. A trip that is stopped never arrives.
static void pause_drive(sp_scene *scene, sp_event *event, bool paused) {
    sp_visitor *visitor = ((visit_event *)event)->visitor;
    if (!paused || visitor->entity->live->paused)
        return;
    visitor->driving = NULL;
    if (visitor->phase != SP_TRAVELLING)
        return;
    sp_give_up_place(scene, visitor);
    sp_set_phase(scene, visitor, SP_IDLE);
    visitor->node = NULL;
}

static void run_first_steps(sp_scene *scene, sp_visitor *visitor) {
    visitor->source = sp_current_source(scene);
    const double wait =
        visitor->drive.steps.count > 0 ? start_steps(scene, visitor) : visitor->drive.duration;
    if (wait == 0) {
        end_drive(scene, visitor);
        return;
    }
    scene->clock.started = true;
    visit_event *driving = sp_new(visit_event, 1);
    *driving = (visit_event){
        {.time = sp_clock_after(scene, wait), .run = run_drive, .set_paused = pause_drive},
        visitor};
    sp_event_set_subject(&driving->event, visitor->entity);
    sp_event_queue_add(&scene->event_queue, visitor->driving = &driving->event);
}

void sp_start_drive(sp_scene *scene, sp_visitor *visitor, sp_course *course, double duration) {
    visitor->entry_step = sp_time_course(&visitor->drive, course, duration, false, SP_NOT_FOUND);
    sp_release(&course->legs);
    run_first_steps(scene, visitor);
}

double sp_manoeuvre_time(const sp_visitor *visitor, const sp_course *course) {
    return sp_course_length(course) / fmax(YARD_SPEED * visitor->size.length, WALKING_SPEED);
}

void sp_stand_at(sp_scene *scene, sp_entity *object, sp_placement at) {
    const uint32_t path = sp_curve_between(scene, at, sp_ahead_of(at, 1), 1);
    sp_record_path(scene, object, (sp_segment){.way = path}, 0, 0);
}

void sp_vacate(sp_scene *scene, sp_visitor *visitor) {
    if (visitor->driving)
        sp_event_queue_cancel(&scene->event_queue, sp_take(&visitor->driving));
    if (visitor->bay)
        sp_take(&visitor->bay)->occupant = NULL;
    sp_give_up_place(scene, visitor);
}

double sp_trip_left(const sp_scene *scene, const sp_visitor *visitor) {
    if (visitor->phase != SP_TRAVELLING)
        return 0;
    const sp_drive *drive = &visitor->drive;
    const double left =
        sp_wait_of(scene, visitor->driving) + drive->duration - sp_step_time(drive, drive->next);
    return left > sp_end_tolerance(scene, visitor->trip_duration) ? left : 0;
}

// Ends a trip, a wait or a service, as the object is sent elsewhere.
static void end_visit(sp_scene *scene, sp_visitor *visitor) {
    const sp_planned_motion trip = {.duration = visitor->trip_duration, .line = visitor->trip_line};
    if (scene->motion_checker && scene->current.call)
        sp_check_cut_short(scene, visitor->entity, "trip", &trip, sp_trip_left(scene, visitor));
    sp_leave_service(scene, visitor);
    if (visitor->phase == SP_WAITING)
        sp_count_waiting(scene, visitor->node, -1);
    visitor->phase = SP_IDLE;
}

static void measure(const sp_scene *scene, sp_visitor *visitor) {
    static const sp_model no_model;
    const sp_class *class = sp_class_at(scene, visitor->entity, scene->clock.now);
    const sp_model *model = class ? class->model : &no_model;
    const sp_vec3 scale = sp_local_now(scene, visitor->entity).scale;
    const sp_clearance own = sp_clearance_of(scene, visitor->entity);
    visitor->size = sp_size_of_model(model, scale);
    const double middle = (model->high[0] + model->low[0]) / 2 * scale.x;
    const double half = (visitor->size.length + sp_gap_for(visitor->size.length)) / 2;
    visitor->fore = fmax(half + middle, own.fore);
    visitor->aft = fmax(half - middle, own.aft);
}

static sp_visitor *add_visitor(sp_scene *scene, const sp_visitor *measured) {
    sp_stations_record *record = sp_stations_of(scene);
    sp_drive_detach(scene, measured->entity);
    sp_leave_queues(scene, measured->entity);
    while (record->visitors.count <= measured->entity->id)
        *sp_push(&record->visitors) = NULL;
    return record->visitors.items[measured->entity->id] = sp_duplicate(measured, sizeof *measured);
}

// A vehicle that has set off may still be on its way back from a face or from among the heaps.
static bool has_left_yard(const sp_scene *scene, const sp_visitor *visitor) {
    if (!visitor->yard || visitor->lane || visitor->bay || visitor->set_off >= scene->clock.now)
        return false;
    const sp_yard_plan *yard = visitor->yard;
    sp_plot ground = sp_ground_of_yard(yard);
    const double beyond = fmax(visitor->spot.out - yard->far_side - yard->depth, 0);
    ground.centre = sp_add(ground.centre, sp_times(ground.ahead, beyond / 2));
    ground.half_length += beyond / 2 + (beyond > 0 ? yard->lane_width : 0);
    return !sp_plot_holds(&ground, sp_pose_now(scene, visitor->entity).position);
}

sp_visitor *sp_visitor_for(const sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *object = scene->current.subject;
    sp_node_record *goal = sp_node_of(scene, call->args[SP_VISIT_NODE].index);
    sp_visitor newcomer = {.entity = object, .load = NAN};
    sp_visitor *known = sp_visitor_of(scene, object);
    sp_visitor *visitor = known ? known : &newcomer;
    measure(scene, visitor);
    sp_lay_out_site(scene, visitor->size);
    if (!sp_has_way(scene, object, goal)) {
        sp_reject(call, &call->args[SP_VISIT_NODE], SP_CODE_NO_WAY,
                  "'%s' has no way by road from '%s' to '%s'", object->name,
                  visitor->node ? visitor->node->name : "where it is", goal->name);
        return NULL;
    }
    sp_provide_yard(scene, goal, visitor->size);
    if (has_left_yard(scene, visitor))
        visitor->yard = NULL;
    return known ? known : add_visitor(scene, &newcomer);
}

static void appear(sp_scene *scene, sp_visitor *visitor, double duration) {
    sp_vacate(scene, visitor);
    sp_take_place(scene, sp_line_to_join(visitor->node->yard), visitor);
    const sp_segment stands = {
        .from = visitor->place, .to = visitor->place, .way = visitor->lane->path};
    sp_record_path(scene, visitor->entity, stands, 0, 0);
    sp_start_drive(scene, visitor, &(sp_course){0}, duration);
}

// Whether another vehicle may be about to use the ground that a vehicle leaves at a node.
static bool is_wanted(const sp_scene *scene, const sp_node_record *node) {
    const sp_node now = sp_node_at(scene, node, scene->clock.now);
    return now.waiting + now.serving > 0;
}

// However slow its trip is, a vehicle does not dawdle over its first few lengths.
static void clear_briskly(sp_course *course, const sp_visitor *visitor, double duration) {
    double distance = 0;
    sp_each(leg, &course->legs) {
        distance += (leg->to - leg->from) * leg->pace;
    }
    const double brisk = distance / duration / (YARD_SPEED / 2 * visitor->size.length);
    double gone = 0;
    for (uint32_t i = 0; i + 1 < course->legs.count && gone < visitor->size.length; i++) {
        sp_course_leg *leg = &course->legs.items[i];
        leg->pace = fmin(leg->pace, brisk);
        gone += leg->to - leg->from;
    }
}

// The course ends at the place that is free now, which is a guess at the place on arrival.
static void set_off(sp_scene *scene, sp_visitor *visitor, double duration) {
    sp_yard_plan *yard = visitor->node->yard;
    sp_course course = sp_course_from(scene, visitor);
    const double distance = sp_drive_to_yard(&course, visitor, yard);
    const uint32_t entry_leg = course.legs.count;
    if (visitor->yard && duration > 0 && is_wanted(scene, visitor->yard->node))
        clear_briskly(&course, visitor, duration);
    visitor->entry = course.end;
    sp_vacate(scene, visitor);
    visitor->set_off = scene->clock.now;
    sp_drive_in(&course, sp_next_place(scene, sp_line_to_join(yard), visitor));
    const double shown =
        duration > 0 ? duration : fmin(sp_manoeuvre_time(visitor, &course), LONGEST_GLIDE);
    if (duration == 0)
        arrive(scene, visitor);
    visitor->entry_step = sp_time_course(&visitor->drive, &course, shown, false, entry_leg);
    sp_release(&course.legs);
    run_first_steps(scene, visitor);
    if (scene->motion_checker && visitor->entity->kind == SP_SOLID)
        sp_check_speed(scene, visitor->entity, distance, duration);
}

void sp_go(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_track *track = &scene->current.subject->tracks[SP_POSITION];
    const double duration = call->args[SP_VISIT_DURATION].number;
    const bool appears = !sp_pose_now(scene, scene->current.subject).placed ||
                         (duration == 0 && track->items[0].start == scene->clock.now);
    sp_visitor *visitor = sp_visitor_for(call);
    if (!visitor)
        return;
    end_visit(scene, visitor);
    visitor->node = sp_node_of(scene, call->args[SP_VISIT_NODE].index);
    visitor->phase = SP_TRAVELLING;
    visitor->trip_duration = duration;
    if (duration > 0)
        show_phase(scene, visitor);
    if (scene->motion_checker) {
        sp_location place;
        sp_call_location(call, &place);
        visitor->trip_line = place.line;
    }
    if (appears)
        appear(scene, visitor, duration);
    else if (duration == 0 && !visitor->driving && visitor->lane &&
             visitor->lane->line == sp_line_to_join(visitor->node->yard))
        arrive(scene, visitor);
    else
        set_off(scene, visitor, duration);
}

void sp_visitor_free(sp_visitor *visitor) {
    if (visitor)
        sp_release(&visitor->drive.steps);
    free(visitor);
}

void sp_visitor_called_away(sp_scene *scene, sp_entity *entity) {
    sp_visitor *visitor = sp_visitor_of(scene, entity);
    if (!visitor)
        return;
    end_visit(scene, visitor);
    sp_vacate(scene, visitor);
    show_phase(scene, visitor);
    sp_visitor_free(sp_take(&sp_stations_of(scene)->visitors.items[entity->id]));
}

void sp_visitor_updated(sp_scene *scene, sp_entity *entity) {
    sp_visitor *visitor = sp_visitor_of(scene, entity);
    if (visitor && visitor->lane)
        sp_close_up(scene, visitor->lane);
}
