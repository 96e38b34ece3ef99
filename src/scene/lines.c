#include "scene/lines.h"

#include "scene/clock.h"
#include "scene/drive.h"
#include "scene/layout.h"
#include "scene/references.h"
#include "scene/traffic.h"

#define SLOWEST_SPEED 2.0 // metres a second, for one that came slowly or not at all
#define LONGEST_GLIDE 5.0 // seconds, when JOIN gives no duration

typedef struct member {
    sp_entity *entity;
    double speed;
    double back; // from the head to the place that it has been sent to
    sp_vec3 place;
} member;

struct sp_line {
    sp_polyline shape;
    uint32_t abreast;
    double spacing;
    SP_ARRAY(member) members;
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
    g_free(line);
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

// A paused member keeps its place, and those behind it wait.
static void assign_places(const sp_scene *scene, sp_line *line) {
    double back = 0;
    for (uint32_t i = 0; i < line->members.count; i++) {
        member *who = &line->members.items[i];
        if (i > 0 && i % line->abreast == 0)
            back += clearance_of_row(scene, line, i - line->abreast).aft +
                    clearance_of_row(scene, line, i).fore;
        if (who->entity->live->paused) {
            back = fmax(back, who->back);
            continue;
        }
        const sp_way way = way_to_head(line, i % line->abreast);
        who->back = back;
        who->place = sp_way_point(&way, line->shape.length - back);
    }
}

static void send(sp_scene *scene, sp_line *line, const member *who, double duration) {
    const sp_way way = way_to_head(line, 0);
    const sp_angles facing = sp_way_angles(&way, line->shape.length - who->back);
    sp_entity *entity = who->entity;
    entity->live->line = NULL; // so that this motion does not count as leaving
    sp_drive_position(scene, entity, who->place, SP_OVER(duration));
    entity->live->line = line;
    if (!isnan(facing.heading) &&
        sp_wrap(facing.heading - sp_number_now(scene, entity, SP_HEADING)) != 0)
        sp_drive_heading(scene, entity, facing.heading, SP_OVER(duration));
    if (facing.pitch != sp_number_now(scene, entity, SP_PITCH))
        sp_drive_number(scene, entity, SP_PITCH, facing.pitch, SP_OVER(duration));
}

static const sp_segment *glide_of(const member *who) {
    return sp_last(&who->entity->tracks[SP_POSITION]);
}

// How far its place now is from the one that it was last sent to.
static double shift_of(const sp_scene *scene, const member *who) {
    if (who->entity->live->line == NULL || who->entity->live->paused)
        return 0;
    return sp_distance(scene->legs.items[glide_of(who)->way].to, who->place);
}

// Each arrives no sooner than the one ahead, so none comes inside another's clearance.
static void close_up(sp_scene *scene, sp_line *line) {
    double duration = 0;
    sp_each(who, &line->members) {
        const double shift = shift_of(scene, who);
        if (shift > 0) {
            const sp_vec3 here = sp_local_now(scene, who->entity).position;
            duration = fmax(duration, sp_distance(here, who->place) / who->speed);
            send(scene, line, who, fmax(duration, glide_of(who)->end - scene->clock.now));
        }
    }
}

void sp_line_review(sp_scene *scene, sp_line *line) {
    assign_places(scene, line);
    close_up(scene, line);
}

void sp_line_leave(sp_scene *scene, sp_entity *entity) {
    sp_line *line = entity->live->line;
    uint32_t kept = 0;
    sp_each(who, &line->members) {
        if (who->entity != entity)
            line->members.items[kept++] = *who;
    }
    line->members.count = kept;
    entity->live->line = NULL;
    sp_line_review(scene, line);
}

static void join(sp_call *call) {
    enum { OBJECT, LINE, DURATION, FRONT };
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    sp_line *line = scene->lines.items[call->args[LINE].index];
    sp_drive_unhook(scene, entity);
    if (entity->live->line)
        sp_line_leave(scene, entity);
    member *who = sp_push(&line->members);
    for (; call->args[FRONT].given && who > line->members.items; who--)
        *who = who[-1];
    *who = (member){.entity = entity, .speed = fmax(entity->live->speed, SLOWEST_SPEED)};
    assign_places(scene, line);
    close_up(scene, line);

    const sp_local from = sp_local_now(scene, entity);
    const double distance = from.placed ? sp_distance(from.position, who->place) : 0;
    const double duration =
        sp_number_or(&call->args[DURATION], fmin(distance / who->speed, LONGEST_GLIDE));
    if (duration > 0)
        who->speed = fmax(who->speed, distance / duration);
    send(scene, line, who, from.placed ? duration : 0);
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
    *sp_push(&scene->lines) = g_memdup2(&line, sizeof line);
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
