// A course is the way that a vehicle is to drive, as stretches of paths. A drive is a course with
// its times.
#pragma once

#include "effects/stations/curves.h"

typedef struct sp_course_leg {
    uint32_t path, flags; // SP_REVERSED and SP_TAIL_FIRST
    double from, to;
    double pace; // the model's metres for each metre drawn
} sp_course_leg;

typedef struct sp_course {
    sp_scene *scene;
    sp_placement end; // where the legs so far leave the vehicle
    double radius;    // that the vehicle turns in
    double pace;      // of the legs that are added next
    SP_ARRAY(sp_course_leg) legs;
} sp_course;

// These add a curve to a placement, driven forward or in reverse.
void sp_steer_to(sp_course *course, sp_placement to);
void sp_reverse_to(sp_course *course, sp_placement to);

// Adds a curve to the start of a stretch of a path, and then the stretch.
void sp_follow_path(sp_course *course, uint32_t path, bool reversed, double from, double to);

// The length that is drawn.
double sp_course_length(const sp_course *course);

typedef struct sp_drive_step {
    double start; // seconds into the drive
    sp_segment travel;
} sp_drive_step;

typedef struct sp_drive {
    SP_ARRAY(sp_drive_step) steps;
    uint32_t next; // the step to start next
    double duration;
} sp_drive;

// Times a course. The vehicle gathers speed, unless it is already `moving`, keeps to one speed by
// the model's distances, and slows to a stop at the end and wherever it changes direction. Returns
// the first step of the leg with number `marked`.
uint32_t sp_time_course(sp_drive *drive, const sp_course *course, double duration, bool moving,
                        uint32_t marked);

// The seconds into a drive at which a step starts. Step number `steps.count` is the end.
static inline double sp_step_time(const sp_drive *drive, uint32_t step) {
    return step < drive->steps.count ? drive->steps.items[step].start : drive->duration;
}
