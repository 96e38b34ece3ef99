// The scene's rows of the statement table, and the helpers that handlers share.
#pragma once

#include "scene/clock.h"
#include "scene/lines.h"

extern const sp_statement_group sp_class_statements, sp_object_statements, sp_placing_statements,
    sp_path_statements, sp_motion_statements, sp_story_statements, sp_camera_statements,
    sp_activity_statements;

// Runs a statement, or defers a statement that moves a paused entity.
void sp_scene_run(sp_call *call);

// Defers the call until its subject is resumed.
void sp_wait_for_resume(const sp_call *call);

// The work of PAUSE and RESUME.
void sp_pause(sp_scene *scene, sp_entity *entity);
void sp_resume(sp_scene *scene, sp_entity *entity);

// The work of CREATE, for a name that is free.
sp_entity *sp_create_object(sp_scene *scene, sp_slice name, uint32_t class);

// Adds a class that no statement can name. `name` must last as long as the scene.
sp_class *sp_add_class(sp_scene *scene, const char *name, const sp_model *model);

// Gives an entity a state, unless the trace has given the entity a STATE of its own. `color` is
// 0xRRGGBB, for a state that is new.
void sp_set_automatic_state(sp_scene *scene, sp_entity *entity, const char *name, uint32_t color);

// Cancels the events that wait for an entity's RESUME.
void sp_cancel_frozen(sp_scene *scene, const sp_entity *entity);

// Makes PAUSE, RESUME and STOP on an entity apply to an event.
void sp_event_set_subject(sp_event *event, const sp_entity *entity);

// Reports what went wrong with a file as warnings at an argument, and frees the list.
void sp_warn_of_file(const sp_call *call, const sp_value *argument, sp_text_list *warnings);

// How the options SIZE, SCALE, UP and TURN fit a model. UP is of the type sp_up_axis.
sp_fit sp_fit_of(const sp_value *size, const sp_value *scale, const sp_value *up,
                 const sp_value *turn);
extern const sp_type sp_up_axis;
