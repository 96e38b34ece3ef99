// check --motion: watches the recording being written for the model's likely errors. It changes
// nothing that a frame shows.
#pragma once

#include "scene/scene.h"

#include <glib.h>

// A motion as the model gave it, whatever queues and pauses then make of it.
typedef struct sp_planned_motion {
    double due, duration;
    uint32_t line;
} sp_planned_motion;

// A box on the ground, turned to a heading.
typedef struct sp_footprint {
    sp_vec3 centre, half;
    sp_sine_cosine heading;
} sp_footprint;

struct sp_watch {
    sp_planned_motion promises[SP_BLEND];
    sp_place place;           // of the statement that last set its position
    double placed;            // when it was first given a position
    sp_event *arrival;        // when it will next be looked at, standing
    bool moved;               // by the statement being watched
    bool travelled, standing; // `footprint` holds while it is standing
    sp_footprint footprint;
    gint64 cell;
    guint index; // among those in that cell
};

struct sp_motion_checker {
    GHashTable *cells; // of those standing: a GPtrArray of entities for each occupied cell
};

sp_motion_checker *sp_motion_checker_create(void);

// NULL is ignored.
void sp_motion_checker_destroy(sp_motion_checker *motion_checker);

// Runs a statement that has a subject, and sees whether that jumped or went too fast.
void sp_watch_statement(sp_call *call);

// A new motion is about to take over a channel.
void sp_watch_takeover(sp_scene *scene, sp_entity *entity, sp_channel channel, double duration);

// The statement being run ends a `kind` of work that had `left` seconds to go.
void sp_check_cut_short(sp_scene *scene, const sp_entity *entity, const char *kind,
                        const sp_planned_motion *promise, double left);

// Its position has a new segment.
void sp_watch_position(sp_scene *scene, sp_entity *entity);

// The glide that it has just begun is timed by siteplay. To the model it has already ended, so it
// is never too fast or cut short.
void sp_watch_own_timing(const sp_scene *scene, sp_entity *entity);

// A paused motion is about to go on, for `left` more seconds.
void sp_watch_resumption(sp_scene *scene, sp_entity *entity, sp_channel channel, double left);

// It is about to be destroyed.
void sp_watch_destruction(sp_scene *scene, sp_entity *entity);

// For the motion checker's own files.
sp_watch *sp_watch_of(sp_entity *entity);
void sp_stop_standing(sp_scene *scene, sp_entity *entity);

// The most that rounding to two decimals can put two of the trace's times out, in seconds.
double sp_time_rounding(const sp_scene *scene);

// Reports at a place, and adds the time.
SP_PRINTF(5, 6)
void sp_report_finding(sp_scene *scene, const sp_place *place, const sp_entity *entity,
                       sp_code code, const char *format, ...);
