// check --motion: warns of a model's likely errors while the recording is written: jumps, speeding,
// motions cut short and overlapping objects. The checker changes nothing that a frame shows.
#pragma once

#include "scene/scene.h"
#include "trace/stream.h"

// A motion as the trace gave it, before any queue or pause changed the timing.
typedef struct sp_planned_motion {
    double due, duration;
    uint32_t line;
} sp_planned_motion;

sp_motion_checker *sp_motion_checker_create(void);
void sp_motion_checker_destroy(sp_motion_checker *checker); // NULL is ignored

// Runs a statement that has a subject, and checks whether the subject jumped or went too fast.
void sp_checker_run_statement(sp_call *call);

// Warns of a finding about an object, which may be SP_NO_ID, at a time on the recording's clock.
void sp_report_finding(sp_scene *scene, const sp_location *place, sp_id object, sp_code code,
                       double time, const char *finding);

// What a finding tells scripts and the window, beyond its words. See sp_diagnostic.
typedef struct sp_finding_figures {
    sp_id other;
    double distance;
    const double (*points)[3]; // two, or NULL
} sp_finding_figures;

void sp_report_measured_finding(sp_scene *scene, const sp_location *place, sp_id object,
                                sp_code code, double time, const char *finding,
                                const sp_finding_figures *figures);

// How early a motion may be cut off, and still count as having ended. It needs no checker.
double sp_end_tolerance(const sp_scene *scene, double duration);

// Warns if the current statement ends a `kind` of work that had `left` seconds to go.
void sp_check_cut_short(sp_scene *scene, const sp_entity *entity, const char *kind,
                        const sp_planned_motion *planned, double left);

// Likewise, for the motion on one of an entity's channels.
void sp_check_channel_cut_short(sp_scene *scene, sp_entity *entity, sp_channel channel);

// Warns if the move that the current statement has just given an object is over its MAXSPEED.
void sp_check_speed(sp_scene *scene, const sp_entity *entity, double length, double duration);

// Call these before a new motion takes over a channel, before a paused motion continues for `left`
// seconds, and after an entity's position has a new segment.
void sp_checker_start_motion(sp_scene *scene, sp_entity *entity, sp_channel channel,
                             double duration);
void sp_checker_resume_motion(sp_scene *scene, sp_entity *entity, sp_channel channel, double left);
void sp_checker_position_changed(sp_scene *scene, sp_entity *entity);

// Names the statement that is about to set down an entity other than its subject.
void sp_checker_set_place(sp_entity *entity, const sp_location *place);

// Exempts the glide that an entity has just begun, which siteplay timed. To the model the glide has
// already ended, so it is never too fast or cut short.
void sp_checker_exempt_glide(const sp_scene *scene, sp_entity *entity);

// Takes an entity that moves or is destroyed out of the check for overlaps.
void sp_checker_stop_standing(sp_scene *scene, sp_entity *entity);
