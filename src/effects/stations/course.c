#include "effects/stations/course.h"

#define RUN_UP 4.0 // turning radii, in which a vehicle reaches its speed

static void add_curve(sp_course *course, sp_placement to, uint32_t flags) {
    const double about = flags & SP_TAIL_FIRST ? 180 : 0;
    const uint32_t path = sp_curve_between(
        course->scene, (sp_placement){course->end.position, course->end.heading + about},
        (sp_placement){to.position, to.heading + about}, course->radius);
    if (path != SP_NOT_FOUND)
        *sp_push(&course->legs) =
            (sp_course_leg){path, flags, 0, sp_path_length(course->scene, path), course->pace};
    course->end = to;
}

void sp_steer_to(sp_course *course, sp_placement to) {
    add_curve(course, to, 0);
}

void sp_reverse_to(sp_course *course, sp_placement to) {
    add_curve(course, to, SP_TAIL_FIRST);
}

void sp_follow_path(sp_course *course, uint32_t path, bool reversed, double from, double to) {
    sp_steer_to(course, sp_placement_along(course->scene, path, reversed, from));
    if (to <= from)
        return;
    *sp_push(&course->legs) =
        (sp_course_leg){path, reversed ? SP_REVERSED : 0, from, to, course->pace};
    course->end = sp_placement_along(course->scene, path, reversed, to);
}

double sp_course_length(const sp_course *course) {
    double length = 0;
    sp_each(leg, &course->legs) {
        length += leg->to - leg->from;
    }
    return length;
}

// Legs in one direction, in the model's metres, with steady acceleration over `up` at the start and
// over `down` at the end. Times are in the time that a metre takes at full speed.
typedef struct run {
    double length, up, down;
} run;

static double speed_at(const run *whole, double gone) {
    const double left = fmax(whole->length - gone, 0);
    return gone < whole->up     ? sqrt(gone / whole->up)
           : left < whole->down ? sqrt(left / whole->down)
                                : 1;
}

static double model_length(const sp_course_leg *leg) {
    return (leg->to - leg->from) * leg->pace;
}

// The run that starts at leg number `first`. Sets `end` to the leg after the run.
static run run_from(const sp_course *course, uint32_t first, bool moving, uint32_t *end) {
    const sp_course_leg *legs = course->legs.items;
    run whole = {0};
    for (*end = first;
         *end < course->legs.count && !((legs[*end].flags ^ legs[first].flags) & SP_TAIL_FIRST);
         ++*end)
        whole.length += model_length(&legs[*end]);
    const double most = moving ? whole.length : whole.length / 2;
    whole.up = moving ? 0 : fmin(RUN_UP * course->radius * legs[first].pace, most);
    whole.down = fmin(RUN_UP * course->radius * legs[*end - 1].pace, most);
    return whole;
}

// Adds a step for each part of a leg in which the acceleration is steady. The leg starts `gone`
// into its run.
static void add_steps(sp_drive *drive, const sp_course_leg *leg, const run *whole, double gone) {
    const double length = model_length(leg);
    const double breaks[] = {whole->up - gone, whole->length - whole->down - gone, length};
    double done = 0;
    for (size_t i = 0; i < SP_COUNT_OF(breaks); i++) {
        const double until = fmin(breaks[i], length);
        if (until <= done)
            continue;
        const double first = speed_at(whole, gone + done);
        const double last = speed_at(whole, gone + until);
        const double sum = fmax(first + last, 1e-6);
        const sp_segment travel = {.from = sp_mix(leg->from, leg->to, done / length),
                                   .to = sp_mix(leg->from, leg->to, until / length),
                                   .way = leg->path,
                                   .flags = leg->flags,
                                   .acceleration =
                                       (int)((last - first) / sum * SP_FULL_ACCELERATION)};
        *sp_push(&drive->steps) = (sp_drive_step){drive->duration, travel};
        drive->duration += 2 * (until - done) / sum;
        done = until;
    }
}

uint32_t sp_time_course(sp_drive *drive, const sp_course *course, double duration, bool moving,
                        uint32_t marked) {
    uint32_t marked_step = SP_NOT_FOUND;
    drive->steps.count = drive->next = 0;
    drive->duration = 0;
    for (uint32_t leg = 0, end = 0; leg < course->legs.count;) {
        const run whole = run_from(course, leg, moving && leg == 0, &end);
        for (double gone = 0; leg < end; leg++) {
            marked_step = leg == marked ? drive->steps.count : marked_step;
            add_steps(drive, &course->legs.items[leg], &whole, gone);
            gone += model_length(&course->legs.items[leg]);
        }
    }
    sp_each(step, &drive->steps) {
        step->start = sp_instant(duration * (step->start / drive->duration));
    }
    drive->duration = sp_instant(duration);
    return marked_step;
}
