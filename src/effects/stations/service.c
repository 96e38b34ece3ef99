#include "effects/stations/service.h"

#include "effects/stations/jobs.h"
#include "effects/stations/plant.h"
#include "effects/stations/spots.h"
#include "effects/stations/statistics.h"
#include "effects/stations/visits.h"
#include "scene/motion_checker.h"
#include "scene/statements.h"
#include "trace/parser.h"

enum { SERVER = SP_VISIT_DURATION + 1, VOLUME };
enum { BEDFUL = 5 }; // passes of DIG's own volume

// Shares of a service. The work ends early enough that rounding in the model's times never cuts
// the work short.
#define LONGEST_PULL_IN 0.3
#define LONGEST_BACKING_IN 0.45
#define WORK_ENDS 0.95

#define SHORTEST_PASS 25.0 // seconds, if the service is long enough for one

struct sp_service {
    sp_event event; // runs at the start of each job, and at the end
    sp_visitor *visitor;
    sp_bay *bay; // NULL if no bay was free
    double duration, pull_in;
    double volume;
    uint32_t jobs, next; // passes, or one tip
    uint32_t line;
    bool holds_machine; // the machine is paused because the vehicle is
};

// The seconds from the start of a service to a job. Job number `jobs` is the end of the work.
static double job_time(const sp_service *service, uint32_t job) {
    return sp_instant(
        sp_mix(service->pull_in, WORK_ENDS * service->duration, (double)job / service->jobs));
}

static double next_time(const sp_service *service) {
    return service->next < service->jobs ? job_time(service, service->next)
                                         : sp_instant(service->duration);
}

// The seconds that a service has yet to run, or 0 if only rounding is left.
static double time_left(const sp_scene *scene, const sp_service *service) {
    const double left = sp_wait_of(scene, &service->event) + service->duration - next_time(service);
    return left > sp_end_tolerance(scene, service->duration) ? left : 0;
}

static void show_machine(sp_scene *scene, const sp_bay *bay) {
    sp_entity *machine = sp_machine_at(scene, bay);
    if (bay && machine)
        sp_set_automatic_state(scene, machine, bay->service ? "busy" : "idle",
                               bay->service ? SP_BUSY_COLOR : SP_IDLE_COLOR);
}

static void release_machine(sp_scene *scene, sp_service *service) {
    sp_entity *machine = sp_machine_at(scene, service->bay);
    if (machine && service->holds_machine)
        sp_resume(scene, machine);
    service->holds_machine = false;
}

// The caller disposes of the event.
static void end_service(sp_scene *scene, sp_service *service) {
    sp_visitor *visitor = service->visitor;
    release_machine(scene, service);
    visitor->service = NULL;
    if (service->bay)
        service->bay->service = NULL;
    show_machine(scene, service->bay);
    sp_count_service_ended(scene, visitor->node);
    scene->clock.end = fmax(scene->clock.end, scene->clock.now);
    sp_set_phase(scene, visitor, SP_IDLE);
}

static void start_job(sp_scene *scene, sp_service *service) {
    const sp_visitor *visitor = service->visitor;
    const sp_job job = {service->event.statement,
                        visitor->node,
                        service->bay,
                        visitor->entity,
                        job_time(service, service->next + 1) - job_time(service, service->next),
                        service->volume / service->jobs};
    scene->current.source = visitor->source;
    if (visitor->node->station.kind == SP_STATION_LOAD)
        sp_load_pass(scene, &job);
    else
        sp_tip_load(scene, &job);
}

static bool run_service(sp_scene *scene, sp_event *event) {
    sp_service *service = (sp_service *)event;
    do {
        if (service->next == service->jobs) {
            end_service(scene, service);
            return false;
        }
        const double started = next_time(service);
        start_job(scene, service);
        service->next++;
        event->time = sp_clock_after(scene, next_time(service) - started);
    } while (event->time <= scene->clock.now);
    return true;
}

static void stop_loading(sp_scene *scene, const sp_service *service) {
    sp_entity *machine = sp_machine_at(scene, service->bay);
    if (machine && service->visitor->node->station.kind == SP_STATION_LOAD)
        sp_break_off_work(scene, machine);
}

// A machine pauses with the vehicle that it serves. STOP ends the service.
static void pause_service(sp_scene *scene, sp_event *event, bool paused) {
    sp_service *service = (sp_service *)event;
    sp_entity *machine = sp_machine_at(scene, service->bay);
    if (!paused) {
        release_machine(scene, service);
    } else if (!service->visitor->entity->live->paused) {
        stop_loading(scene, service);
        end_service(scene, service);
    } else if (machine && !machine->live->paused) {
        sp_pause(scene, machine);
        service->holds_machine = true;
    }
}

SP_PRINTF(4, 5)
static void report(sp_scene *scene, const sp_entity *object, sp_code code, const char *format,
                   ...) {
    if (!scene->motion_checker || !scene->current.call)
        return;
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *what = sp_format_list(format, arguments);
    va_end(arguments);
    SP_AUTOFREE char *finding = sp_format("%s: %s", scene->current.call->row->keyword, what);
    sp_location place;
    sp_call_location(scene->current.call, &place);
    sp_report_finding(scene, &place, object->id, code, scene->clock.now, finding);
}

void sp_leave_service(sp_scene *scene, sp_visitor *visitor) {
    sp_service *service = visitor->service;
    if (!service)
        return;
    const double left = time_left(scene, service);
    const double unit = sp_parser_units(scene->parser).time;
    if (left > 0) {
        report(scene, visitor->entity, SP_CODE_MOTION_CUT_SHORT,
               "'%s' leaves before its service at '%s' from line %u ends, with %.4g of its %.4g "
               "to go",
               visitor->entity->name, visitor->node->name, service->line, left / unit,
               service->duration / unit);
        stop_loading(scene, service);
        if (visitor->node->station.kind == SP_STATION_TIP)
            sp_break_off_work(scene, visitor->entity);
    }
    end_service(scene, service);
    sp_event_queue_cancel(&scene->event_queue, &service->event);
}

// How long an object has waited for a service that starts now.
static double end_wait(sp_scene *scene, sp_visitor *visitor, sp_node_record *node, bool appears) {
    const double left = sp_trip_left(scene, visitor);
    const double waited = visitor->phase == SP_WAITING && visitor->node == node
                              ? scene->clock.now - visitor->arrived
                              : 0;
    if (visitor->node == node && left > 0)
        report(scene, visitor->entity, SP_CODE_NOT_ARRIVED,
               "'%s' is served before it has arrived at '%s', with %.4g of its trip to go",
               visitor->entity->name, node->name, left / sp_parser_units(scene->parser).time);
    else if (visitor->node != node && !appears)
        report(scene, visitor->entity, SP_CODE_NOT_ARRIVED,
               "'%s' is served before it has arrived at '%s': no GO has sent it there",
               visitor->entity->name, node->name);
    sp_leave_service(scene, visitor);
    if (visitor->phase == SP_WAITING)
        sp_count_waiting(scene, visitor->node, -1);
    visitor->phase = SP_IDLE;
    visitor->node = node;
    return waited;
}

// What stands in the way of using a bay, from the least trouble to the most.
typedef enum obstacle { OWN_BAY, NO_OBSTACLE, OCCUPIED, ENDING, BLOCKED, BUSY } obstacle;

static obstacle obstacle_in(const sp_scene *scene, const sp_bay *bay, const sp_visitor *visitor) {
    if (bay->service)
        return time_left(scene, bay->service) > 0 ? BUSY : ENDING;
    if (!bay->occupant || bay->occupant == visitor)
        return bay->occupant ? OWN_BAY : NO_OBSTACLE;
    return bay->occupant->entity->live->paused ? BLOCKED : OCCUPIED;
}

// The bay that SERVER names if it is free, or else the least troubled.
static sp_bay *choose_bay(const sp_call *call, const sp_visitor *visitor) {
    sp_scene *scene = call->scene;
    const sp_station *station = &visitor->node->station;
    const sp_value *server = &call->args[SERVER];
    sp_bay *best = server->given ? &station->bays[(uint32_t)server->number - 1] : station->bays;
    obstacle least = obstacle_in(scene, best, visitor);
    if (server->given && least != BUSY)
        return best;
    if (server->given)
        report(scene, visitor->entity, SP_CODE_NO_FREE_SERVER,
               "server %.0f of '%s' is still serving '%s'", server->number, visitor->node->name,
               best->service->visitor->entity->name);
    for (sp_bay *bay = station->bays; bay < station->bays + station->servers; bay++) {
        const obstacle own = obstacle_in(scene, bay, visitor);
        best = own < least ? bay : best;
        least = MIN(own, least);
    }
    if (least == BUSY && !server->given)
        report(scene, visitor->entity, SP_CODE_NO_FREE_SERVER,
               "more are served at once at '%s' than there are servers (%u)", visitor->node->name,
               station->servers);
    return least == BUSY ? NULL : best;
}

static void pull_clear(sp_scene *scene, sp_visitor *visitor, double most) {
    sp_course course = sp_course_from(scene, visitor);
    sp_vacate(scene, visitor);
    sp_take_place(scene, &visitor->yard->park, visitor);
    sp_drive_clear(&course, visitor);
    const double usual = sp_manoeuvre_time(visitor, &course);
    sp_start_drive(scene, visitor, &course, most > 0 ? fmin(usual, most) : usual);
}

// A vehicle that has no bay is served in the line.
static void stay_in_line(sp_scene *scene, sp_visitor *visitor, double most, bool appears) {
    sp_yard_plan *yard = visitor->node->yard;
    if ((visitor->yard == yard && (visitor->lane || visitor->bay)) ||
        (most == 0 && visitor->driving))
        return;
    sp_course course = sp_course_from(scene, visitor);
    if (!appears)
        sp_drive_to_yard(&course, visitor, yard);
    sp_vacate(scene, visitor);
    sp_take_place(scene, &yard->line, visitor);
    sp_drive_in(&course, (sp_lane_place_offer){visitor->lane, visitor->place});
    sp_start_drive(scene, visitor, &course,
                   appears    ? 0
                   : most > 0 ? most
                              : sp_manoeuvre_time(visitor, &course));
}

// The face that one bay works comes toward the others too, so those that are idle give way.
static void clear_face(sp_scene *scene, sp_node_record *node, const sp_bay *working, double most) {
    sp_station *station = &node->station;
    for (sp_bay *bay = station->bays; bay < station->bays + station->servers; bay++) {
        if (bay == working || bay->service ||
            (bay->occupant && bay->occupant->entity->live->paused) ||
            !sp_follow_face(scene, node, bay, true))
            continue;
        if (bay->occupant)
            pull_clear(scene, bay->occupant, most);
        sp_summon_machine(scene, node, bay, most);
    }
}

// Returns the seconds that the vehicle takes to reach its spot.
static double pull_in(sp_scene *scene, const sp_service *service, sp_bay *bay, double most,
                      bool appears) {
    sp_visitor *visitor = service->visitor;
    sp_node_record *node = visitor->node;
    sp_follow_face(scene, node, bay, bay->occupant == visitor);
    const sp_spot spot = sp_take_spot(scene, node->yard, (uint32_t)(bay - node->station.bays),
                                      visitor, service->volume);
    if (appears)
        sp_stand_at(scene, visitor->entity, sp_placement_at(node->yard, spot));
    sp_course course = sp_course_from(scene, visitor);
    sp_drive_to_spot(&course, visitor, node->yard, spot);
    const double duration = sp_summon_machine(scene, node, bay, most)
                                ? most
                                : fmin(most, sp_manoeuvre_time(visitor, &course));
    sp_vacate(scene, visitor);
    if (bay->occupant)
        pull_clear(scene, bay->occupant, 1.5 * duration);
    bay->occupant = visitor;
    visitor->bay = bay;
    visitor->yard = node->yard;
    visitor->spot = spot;
    sp_start_drive(scene, visitor, &course, duration);
    if (node->yard->approach && most > 0)
        clear_face(scene, node, bay, most);
    return duration;
}

// A heap needs fresh ground even if its bay is not to be had, so the occupant is left where it is.
static sp_bay *bay_for_heap(sp_scene *scene, sp_visitor *visitor, sp_bay *bay) {
    sp_station *station = &visitor->node->station;
    if (bay && obstacle_in(scene, bay, visitor) != BLOCKED)
        return bay;
    bay = bay ? bay : station->bays;
    if (bay->occupant && bay->occupant != visitor) {
        if (bay->occupant->entity->live->paused)
            sp_close_paddock(visitor->node->yard, (uint32_t)(bay - station->bays));
        sp_take(&bay->occupant)->bay = NULL;
    }
    return bay;
}

// Frees the chosen bay for a service, and moves the vehicle. The server works on the vehicle where
// that stands if there is no time to pull in, or if another vehicle is paused in the bay. A heap
// cannot go there, so a truck that makes a heap in no time is at once at its spot.
static void take_bay(sp_scene *scene, sp_service *service, bool appears) {
    sp_visitor *visitor = service->visitor;
    sp_bay *bay = service->bay;
    const sp_station *station = &visitor->node->station;
    const bool backs_in = station->kind == SP_STATION_TIP || station->earthwork;
    const double most = (backs_in ? LONGEST_BACKING_IN : LONGEST_PULL_IN) * service->duration;
    if (bay && bay->service)
        sp_leave_service(scene, bay->service->visitor);
    scene->current.allows_jump = station->heaps && most == 0;
    if (station->heaps) {
        service->pull_in =
            pull_in(scene, service, bay_for_heap(scene, visitor, bay), most, appears);
    } else if (bay && (most > 0 || appears) && obstacle_in(scene, bay, visitor) != BLOCKED) {
        service->pull_in = pull_in(scene, service, bay, most, appears);
    } else {
        stay_in_line(scene, visitor, most, appears);
        service->pull_in = most;
    }
    if (bay)
        bay->service = service;
    show_machine(scene, bay);
}

static uint32_t count_jobs(const sp_service *service) {
    const sp_station_kind kind = service->visitor->node->station.kind;
    if (kind != SP_STATION_LOAD)
        return kind == SP_STATION_TIP;
    const double passes = (WORK_ENDS * service->duration - service->pull_in) / SHORTEST_PASS;
    return isnan(service->volume) ? BEDFUL : (uint32_t)CLAMP(passes, 1, BEDFUL);
}

static bool can_serve(const sp_call *call, const sp_node_record *node) {
    if (node->station.servers == 0)
        sp_reject(call, &call->args[SP_VISIT_NODE], SP_CODE_WRONG_OBJECT,
                  "the node '%s' has no STATION to serve at", node->name);
    else if (sp_number_or(&call->args[SERVER], 1) > node->station.servers)
        sp_reject(call, &call->args[SERVER], SP_CODE_OUT_OF_RANGE,
                  "expected a server of '%s', from 1 to %u", node->name, node->station.servers);
    else
        return true;
    return false;
}

static void note_load(sp_visitor *visitor, double volume) {
    const sp_station_kind kind = visitor->node->station.kind;
    if (kind == SP_STATION_LOAD)
        visitor->load = fmax(visitor->load, 0) + volume;
    else if (kind == SP_STATION_TIP)
        visitor->load = visitor->load > volume ? visitor->load - volume : NAN;
}

static void begin_service(sp_scene *scene, sp_service *service, double waited) {
    sp_visitor *visitor = service->visitor;
    visitor->service = service;
    sp_count_service_begun(scene, visitor->node, waited);
    sp_set_phase(scene, visitor, SP_IN_SERVICE);
    note_load(visitor, service->volume);
    service->jobs = count_jobs(service);
    service->event.time = sp_clock_after(scene, next_time(service));
    scene->clock.started |= service->duration > 0;
    if (service->duration > 0)
        sp_clock_note_busy(&scene->clock, sp_clock_after(scene, service->duration));
    sp_event_set_subject(&service->event, visitor->entity);
    sp_event_queue_add(&scene->event_queue, &service->event);
    if (service->event.time == scene->clock.now)
        sp_event_queue_run(&scene->event_queue, scene, &service->event);
}

void sp_serve(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_node_record *node = sp_node_of(scene, call->args[SP_VISIT_NODE].index);
    const bool appears = !sp_pose_now(scene, scene->current.subject).placed;
    sp_visitor *visitor = can_serve(call, node) ? sp_visitor_for(call) : NULL;
    sp_deferred *statement = visitor ? sp_call_defer(call, NULL) : NULL;
    if (!statement)
        return;
    const double waited = end_wait(scene, visitor, node, appears);
    sp_location place;
    sp_call_location(call, &place);
    sp_service *service = sp_new(sp_service, 1);
    *service = (sp_service){
        .event = {.run = run_service, .set_paused = pause_service, .statement = statement},
        .visitor = visitor,
        .bay = choose_bay(call, visitor),
        .duration = call->args[SP_VISIT_DURATION].number,
        .volume = sp_number_or(&call->args[VOLUME], NAN),
        .line = place.line};
    take_bay(scene, service, appears);
    begin_service(scene, service, waited);
}
