// The scene's rows of the statement table, and what goes around every handler.
#pragma once

#include "scene/clock.h"
#include "scene/lines.h"

#include <glib.h>

extern const sp_statement_group sp_class_statements, sp_object_statements, sp_placing_statements,
    sp_path_statements, sp_motion_statements, sp_story_statements, sp_camera_statements,
    sp_activity_statements;

// Runs a statement, or puts it off if it moves something that is paused.
void sp_scene_run(sp_call *call);

// Ends an object, with its parts and all that is attached to them.
void sp_destroy(sp_scene *scene, sp_entity *entity);

// Keeps the call until its subject is resumed.
void sp_wait_for_resume(const sp_call *call);

// Drops what waits for an entity's RESUME.
void sp_cancel_frozen(sp_scene *scene, const sp_entity *entity);

// Makes an event one that PAUSE and STOP on this entity will reach.
void sp_event_set_subject(sp_event *event, const sp_entity *entity);

// Has the queue or the line that it is in, if any, look again at its clearances and its pause.
void sp_review_place(sp_scene *scene, sp_entity *entity);

// Reports what went wrong with a file as warnings at an argument, and frees the list.
void sp_warn_of_file(const sp_call *call, const sp_value *argument, sp_text_list *warnings);

// How the options SIZE, SCALE, UP and TURN fit a model. UP is of the type sp_up_axis.
sp_fit sp_fit_of(const sp_value *size, const sp_value *scale, const sp_value *up,
                 const sp_value *turn);
extern const sp_type sp_up_axis;
