#include "scene/lines.h"

#include "scene/channels.h"
#include "scene/layout.h"
#include "scene/motion_checker.h"
#include "scene/references.h"

#define SLOWEST_SPEED 2.0 // metres a second, for a member that came slowly or never moved
#define LONGEST_GLIDE 5.0 // seconds, when JOIN gives no duration

static sp_clearance clearance_of_row(const sp_scene *scene, const sp_line *line, uint32_t first) {
    sp_clearance most = {0};
    for (uint32_t i = first; i < MIN(first + line->abreast, line->members.count); i++) {
        const sp_clearance own = sp_clearance_of(scene, line->members.items[i].entity);
        most = (sp_clearance){fmax(most.fore, own.fore), fmax(most.aft, own.aft)};
    }
    return most;
}

// The line as its members face it: from the tail to the head, with a lane to one side.
static sp_way way_to_head(const sp_line *line, uint32_t lane) {
    return (sp_way){&line->shape, true, (lane - (line->abreast - 1) / 2.0) * line->spacing};
}

static uint32_t front_capacity(const sp_line *line) {
    return (SP_SINGLE_MEMBERS + line->abreast - 1) / line->abreast * line->abreast;
}

static void set_place(const sp_line *line, sp_line_member *member, uint32_t lane, double back) {
    const sp_way way = way_to_head(line, lane);
    member->back = back;
    member->place = sp_way_point(&way, line->shape.length - back);
}

// A paused member keeps its place, and the members behind wait. Returns where the front rows end.
static double assign_places(const sp_scene *scene, sp_line *line) {
    double back = 0;
    double aft = 0;
    for (uint32_t i = 0; i < line->members.count; i++) {
        sp_line_member *member = &line->members.items[i];
        if (i % line->abreast == 0) {
            const sp_clearance row = clearance_of_row(scene, line, i);
            back += i > 0 ? aft + row.fore : 0;
            aft = row.aft;
        }
        if (member->entity->live->paused)
            back = fmax(back, member->back);
        else
            set_place(line, member, i % line->abreast, back);
    }
    return back + aft;
}

static void glide_to_place(sp_scene *scene, sp_line *line, sp_line_member *member,
                           double duration) {
    const sp_way way = way_to_head(line, 0);
    const sp_angles facing = sp_way_angles(&way, line->shape.length - member->back);
    sp_entity *entity = member->entity;
    const sp_vec3 from = sp_local_now(scene, entity).position;
    if (entity->live->queue)
        sp_queue_leave(scene, entity);
    sp_record_leg(scene, entity, (sp_leg){from, member->place}, SP_OVER(duration));
    entity->live->line = line;
    member->sent_to = member->place;
    if (!isnan(facing.heading) &&
        sp_wrap(facing.heading - sp_number_now(scene, entity, SP_HEADING)) != 0)
        sp_drive_heading(scene, entity, facing.heading, SP_OVER(duration));
    if (facing.pitch != sp_number_now(scene, entity, SP_PITCH))
        sp_drive_number(scene, entity, SP_PITCH, facing.pitch, SP_OVER(duration));
}

// Sends a member to a new place, in `least` seconds or more. Returns the time that the move needs.
static double move_up(sp_scene *scene, sp_line *line, sp_line_member *member, double least) {
    const sp_vec3 here = sp_local_now(scene, member->entity).position;
    const double duration = fmax(least, sp_distance(here, member->place) / member->speed);
    const double left = sp_last_travel(member->entity)->end - scene->clock.now;
    glide_to_place(scene, line, member, fmax(duration, left));
    if (scene->motion_checker)
        sp_checker_exempt_glide(scene, member->entity);
    return duration;
}

// No member arrives sooner than the member ahead, so none comes inside another's clearance.
static void close_up(sp_scene *scene, sp_line *line) {
    double duration = 0;
    sp_each(member, &line->members) {
        const sp_live *live = member->entity->live;
        if (live->line && !live->paused && !sp_vec3_equal(member->sent_to, member->place))
            duration = move_up(scene, line, member, duration);
    }
}

static void place_lanes(sp_scene *scene, sp_line *line) {
    const double front = line->shape.length - assign_places(scene, line);
    double slowest = INFINITY;
    sp_each(member, &line->members) {
        slowest = fmin(slowest, member->speed);
    }
    sp_each(lane, &line->lanes) {
        sp_lane_set_front(scene, *lane, front, slowest);
    }
}

static void update_line(sp_scene *scene, sp_line *line) {
    place_lanes(scene, line);
    close_up(scene, line);
}

void sp_update_queues(sp_scene *scene, sp_entity *entity) {
    if (entity->live->queue)
        sp_queue_update(scene, entity);
    if (entity->live->line)
        update_line(scene, entity->live->line);
    scene->entity_updated(scene, entity);
}

// Each lane has a path of its own, with no name.
static void open_lanes(sp_scene *scene, sp_line *line) {
    for (uint32_t lane = line->lanes.count; lane < line->abreast; lane++) {
        sp_path *path = sp_new_zeroed(sp_path, 1);
        sp_polyline_make(&path->line, line->shape.points, line->shape.count, false);
        sp_change_now(&path->offset, scene->clock.now)->number = way_to_head(line, lane).offset;
        *sp_push(&scene->paths) = path;
        scene->lane_count++;
        *sp_push(&line->lanes) = sp_lane_create(scene, scene->paths.count - 1);
    }
}

// Gives a member a place at the front or the end of the shortest lane, and returns that lane.
static sp_queue *place_in_lane(sp_scene *scene, sp_line *line, sp_line_member *member,
                               bool at_front) {
    open_lanes(scene, line);
    place_lanes(scene, line);
    uint32_t shortest = 0;
    for (uint32_t lane = 1; lane < line->abreast; lane++)
        if (sp_lane_count(line->lanes.items[lane]) < sp_lane_count(line->lanes.items[shortest]))
            shortest = lane;
    sp_queue *lane = line->lanes.items[shortest];
    set_place(line, member, shortest,
              line->shape.length -
                  sp_lane_slot(lane, sp_clearance_of(scene, member->entity), at_front));
    return lane;
}

static void enter_lane(sp_scene *scene, sp_line *line, sp_queue *lane, const sp_line_member *member,
                       bool at_front) {
    line->last_ticket++;
    sp_lane_join(scene, lane,
                 (sp_lane_place){member->entity, at_front ? -line->last_ticket : line->last_ticket,
                                 member->speed, line->shape.length - member->back});
}

// Moves the members that FRONT has pushed out of the front rows back to the lanes.
static void trim_front(sp_scene *scene, sp_line *line) {
    while (line->members.count > front_capacity(line) &&
           !sp_last(&line->members)->entity->live->paused) {
        sp_line_member last = line->members.items[--line->members.count];
        sp_queue *lane = place_in_lane(scene, line, &last, true);
        move_up(scene, line, &last, 0);
        enter_lane(scene, line, lane, &last, true);
    }
}

// Gives a free place in the front rows to the member of the lanes whose turn is first.
static void fill_front(sp_scene *scene, sp_line *line) {
    sp_lane_place next = {.ticket = INFINITY};
    sp_each(lane, &line->lanes) {
        if (sp_lane_count(*lane) > 0 && sp_lane_first(scene, *lane).ticket < next.ticket)
            next = sp_lane_first(scene, *lane);
    }
    if (!next.entity || line->members.count >= front_capacity(line))
        return;
    *sp_push(&line->members) = (sp_line_member){.entity = next.entity,
                                                .speed = next.speed,
                                                .back = line->shape.length - next.distance,
                                                .sent_to.x = NAN};
    sp_queue_leave(scene, next.entity);
}

void sp_line_leave(sp_scene *scene, sp_entity *entity) {
    sp_line *line = entity->live->line;
    entity->live->line = NULL;
    if (entity->live->queue) {
        sp_queue_leave(scene, entity);
        return;
    }
    uint32_t kept = 0;
    sp_each(member, &line->members) {
        if (member->entity != entity)
            line->members.items[kept++] = *member;
    }
    line->members.count = kept;
    fill_front(scene, line);
    update_line(scene, line);
}

static void glide_in(sp_scene *scene, sp_line *line, sp_line_member *member,
                     const sp_value *asked) {
    const sp_local from = sp_local_now(scene, member->entity);
    const double distance = from.placed ? sp_distance(from.position, member->place) : 0;
    const double duration = sp_number_or(asked, fmin(distance / member->speed, LONGEST_GLIDE));
    if (duration > 0)
        member->speed = fmax(member->speed, distance / duration);
    glide_to_place(scene, line, member, from.placed ? duration : 0);
    if (scene->motion_checker && !asked->given)
        sp_checker_exempt_glide(scene, member->entity);
}

static void join(sp_call *call) {
    enum { OBJECT, LINE, DURATION, FRONT };
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    sp_line *line = scene->lines.items[call->args[LINE].index];
    sp_drive_detach(scene, entity);
    scene->entity_called_away(scene, entity);
    if (entity->live->line)
        sp_line_leave(scene, entity);
    sp_line_member newcomer = {.entity = entity, .speed = fmax(entity->live->speed, SLOWEST_SPEED)};
    if (!call->args[FRONT].given && line->members.count >= front_capacity(line)) {
        sp_queue *lane = place_in_lane(scene, line, &newcomer, false);
        glide_in(scene, line, &newcomer, &call->args[DURATION]);
        enter_lane(scene, line, lane, &newcomer, false);
        return;
    }
    sp_line_member *member = sp_push(&line->members);
    for (; call->args[FRONT].given && member > line->members.items; member--)
        *member = member[-1];
    *member = newcomer;
    trim_front(scene, line);
    update_line(scene, line);
    glide_in(scene, line, member, &call->args[DURATION]);
}

static void define_line(sp_call *call) {
    enum { NAME, POINTS, ABREAST };
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    sp_line line = {.abreast = 1};
    if (!sp_claim_name(call, &args[NAME], "a queue", scene->line_names))
        return;
    if (!sp_polyline_make(&line.shape, args[POINTS].points, args[POINTS].count, false)) {
        sp_reject(call, &args[POINTS], SP_CODE_BAD_ARGUMENT, "expected two different points");
        return;
    }
    if (args[ABREAST].given) {
        line.abreast = (uint32_t)args[ABREAST].parts[0].number;
        line.spacing = args[ABREAST].parts[1].number;
    }
    sp_names_add(scene->line_names, sp_keep_text(scene, args[NAME].text), scene->lines.count);
    *sp_push(&scene->lines) = sp_duplicate(&line, sizeof line);
    sp_layout_polyline(scene, &line.shape);
}

static const sp_type lanes = {"a whole number", sp_read_whole_number, 1, 1000, "from 1 to 1000", 0};
static const sp_signature row_forms[] = {
    {SP_VALUE("n", lanes), SP_VALUE("spacing", sp_length_or_zero)}, {{0}}};
static const sp_type row = {.description = "a row", .read = sp_read_compound, .forms = row_forms};

// clang-format off
static const sp_statement rows[] = {
    {"QUEUE", define_line, 0,
     "A waiting line that faces its head at p1, is spaced by clearances, and runs on straight past "
     "its last point.",
     {SP_VALUE("name", sp_name), SP_VALUE("p1 p2 ...", sp_points),
      SP_OPTION("ABREAST", "n spacing", row)}},
    {"JOIN", join, SP_MOTION,
     "Glides to its place in the line, which closes up when one leaves. With no d it takes at most 5 s.",
     {SP_VALUE("obj", sp_whole_object), SP_VALUE("queue", sp_line_name), SP_MAYBE("d", sp_duration),
      SP_FLAG("FRONT")}},
};
// clang-format on

const sp_statement_group sp_line_statements = SP_GROUP("Waiting lines", rows);
