#include "scene/lines.h"

#include "scene/clock.h"
#include "scene/drive.h"
#include "scene/layout.h"
#include "scene/motion_checker.h"
#include "scene/references.h"
#include "scene/traffic.h"

#define SLOWEST_SPEED 2.0 // metres a second, for one that came slowly or not at all
#define LONGEST_GLIDE 5.0 // seconds, when JOIN gives no duration

typedef struct member {
    sp_entity *entity;
    double speed;
    double back; // from the head to its place
    sp_vec3 place, sent_to;
} member;

// The front rows glide from place to place. Behind them each lane is a queue that closes up along
// the line, and whose first member moves to the front rows when they have room.
struct sp_line {
    sp_polyline shape;
    uint32_t abreast;
    double spacing;
    SP_ARRAY(member) members;   // of the front rows
    SP_ARRAY(sp_queue *) lanes; // none until the front rows are first full
    double tickets;
};

const sp_polyline *sp_line_shape(const sp_line *line) {
    return &line->shape;
}

sp_vec3 sp_line_head(const sp_line *line) {
    return line->shape.points[0];
}

void sp_line_free(sp_line *line) {
    sp_polyline_release(&line->shape);
    sp_release(&line->members);
    sp_release(&line->lanes);
    free(line);
}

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

static uint32_t room_in_front(const sp_line *line) {
    return (SP_SINGLE_MEMBERS + line->abreast - 1) / line->abreast * line->abreast;
}

static void set_place(const sp_line *line, member *who, uint32_t lane, double back) {
    const sp_way way = way_to_head(line, lane);
    who->back = back;
    who->place = sp_way_point(&way, line->shape.length - back);
}

// A paused member keeps its place, and those behind it wait. Gives where the front rows end.
static double assign_places(const sp_scene *scene, sp_line *line) {
    double back = 0;
    double aft = 0;
    for (uint32_t i = 0; i < line->members.count; i++) {
        member *who = &line->members.items[i];
        if (i % line->abreast == 0) {
            const sp_clearance row = clearance_of_row(scene, line, i);
            back += i > 0 ? aft + row.fore : 0;
            aft = row.aft;
        }
        if (who->entity->live->paused)
            back = fmax(back, who->back);
        else
            set_place(line, who, i % line->abreast, back);
    }
    return back + aft;
}

static void send(sp_scene *scene, sp_line *line, member *who, double duration) {
    const sp_way way = way_to_head(line, 0);
    const sp_angles facing = sp_way_angles(&way, line->shape.length - who->back);
    sp_entity *entity = who->entity;
    entity->live->line = NULL; // so that this motion does not count as leaving
    sp_drive_position(scene, entity, who->place, SP_OVER(duration));
    entity->live->line = line;
    who->sent_to = who->place;
    if (!isnan(facing.heading) &&
        sp_wrap(facing.heading - sp_number_now(scene, entity, SP_HEADING)) != 0)
        sp_drive_heading(scene, entity, facing.heading, SP_OVER(duration));
    if (facing.pitch != sp_number_now(scene, entity, SP_PITCH))
        sp_drive_number(scene, entity, SP_PITCH, facing.pitch, SP_OVER(duration));
}

// Sends a member on to a new place, taking `least` seconds or more. Gives the time that it needs.
static double move_up(sp_scene *scene, sp_line *line, member *who, double least) {
    const sp_vec3 here = sp_local_now(scene, who->entity).position;
    const double duration = fmax(least, sp_distance(here, who->place) / who->speed);
    const double left = sp_last(&who->entity->tracks[SP_POSITION])->end - scene->clock.now;
    send(scene, line, who, fmax(duration, left));
    if (scene->motion_checker)
        sp_watch_own_timing(scene, who->entity);
    return duration;
}

// Each arrives no sooner than the one ahead, so none comes inside another's clearance.
static void close_up(sp_scene *scene, sp_line *line) {
    double duration = 0;
    sp_each(who, &line->members) {
        const sp_live *live = who->entity->live;
        if (live->line && !live->paused && !sp_vec3_equal(who->sent_to, who->place))
            duration = move_up(scene, line, who, duration);
    }
}

static void place_lanes(sp_scene *scene, sp_line *line) {
    const double front = line->shape.length - assign_places(scene, line);
    double slowest = INFINITY;
    sp_each(who, &line->members) {
        slowest = fmin(slowest, who->speed);
    }
    sp_each(lane, &line->lanes) {
        sp_lane_set_front(scene, *lane, front, slowest);
    }
}

void sp_line_review(sp_scene *scene, sp_line *line) {
    place_lanes(scene, line);
    close_up(scene, line);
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

// Finds a member a place in the shortest lane, at its front or its end, and gives that lane.
static sp_queue *place_in_lane(sp_scene *scene, sp_line *line, member *who, bool at_front) {
    open_lanes(scene, line);
    place_lanes(scene, line);
    uint32_t shortest = 0;
    for (uint32_t lane = 1; lane < line->abreast; lane++)
        if (sp_lane_count(line->lanes.items[lane]) < sp_lane_count(line->lanes.items[shortest]))
            shortest = lane;
    sp_queue *lane = line->lanes.items[shortest];
    set_place(line, who, shortest,
              line->shape.length -
                  sp_lane_slot(lane, sp_clearance_of(scene, who->entity), at_front));
    return lane;
}

static void enter_lane(sp_scene *scene, sp_line *line, sp_queue *lane, const member *who,
                       bool at_front) {
    line->tickets++;
    sp_lane_join(scene, lane,
                 (sp_lane_place){who->entity, at_front ? -line->tickets : line->tickets, who->speed,
                                 line->shape.length - who->back});
}

// Moves back to the lanes those whom FRONT has pushed out of the front rows.
static void make_room_in_front(sp_scene *scene, sp_line *line) {
    while (line->members.count > room_in_front(line) &&
           !sp_last(&line->members)->entity->live->paused) {
        member last = line->members.items[--line->members.count];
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
    if (!next.entity || line->members.count >= room_in_front(line))
        return;
    *sp_push(&line->members) = (member){.entity = next.entity,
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
    sp_each(who, &line->members) {
        if (who->entity != entity)
            line->members.items[kept++] = *who;
    }
    line->members.count = kept;
    fill_front(scene, line);
    sp_line_review(scene, line);
}

static void glide_in(sp_scene *scene, sp_line *line, member *who, const sp_value *asked) {
    const sp_local from = sp_local_now(scene, who->entity);
    const double distance = from.placed ? sp_distance(from.position, who->place) : 0;
    const double duration = sp_number_or(asked, fmin(distance / who->speed, LONGEST_GLIDE));
    if (duration > 0)
        who->speed = fmax(who->speed, distance / duration);
    send(scene, line, who, from.placed ? duration : 0);
    if (scene->motion_checker && !asked->given)
        sp_watch_own_timing(scene, who->entity);
}

static void join(sp_call *call) {
    enum { OBJECT, LINE, DURATION, FRONT };
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    sp_line *line = scene->lines.items[call->args[LINE].index];
    sp_drive_unhook(scene, entity);
    if (entity->live->line)
        sp_line_leave(scene, entity);
    member newcomer = {.entity = entity, .speed = fmax(entity->live->speed, SLOWEST_SPEED)};
    if (!call->args[FRONT].given && line->members.count >= room_in_front(line)) {
        sp_queue *lane = place_in_lane(scene, line, &newcomer, false);
        glide_in(scene, line, &newcomer, &call->args[DURATION]);
        enter_lane(scene, line, lane, &newcomer, false);
        return;
    }
    member *who = sp_push(&line->members);
    for (; call->args[FRONT].given && who > line->members.items; who--)
        *who = who[-1];
    *who = newcomer;
    make_room_in_front(scene, line);
    sp_line_review(scene, line);
    glide_in(scene, line, who, &call->args[DURATION]);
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
    sp_names_add(scene->line_names, sp_keep(scene, args[NAME].text), scene->lines.count);
    *sp_push(&scene->lines) = sp_duplicate(&line, sizeof line);
    sp_layout_polyline(scene, &line.shape);
}

static const sp_type lanes = {"a whole number", sp_read_whole_number, 1, 1000, "from 1 to 1000", 0};
static const sp_signature row_forms[] = {{SP_VALUE("n", lanes), SP_VALUE("spacing", sp_span)},
                                         {{0}}};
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
