#include "scene/scene.h"

#include "scene/layout.h"
#include "scene/motion_checker.h"
#include "scene/references.h"
#include "scene/statements.h"

sp_scene *sp_scene_create(const char *const *folders) {
    sp_scene *scene = sp_new_zeroed(sp_scene, 1);
    scene->lock = SP_LOCK_INITIALIZER;
    scene->library = sp_library_create(folders);
    scene->interned = sp_names_create(false);
    scene->clock.timestep = 1.0 / 120;
    sp_event_queue_open(&scene->event_queue);
    scene->entity_names = sp_names_create(false);
    scene->class_names = sp_names_create(false);
    scene->path_names = sp_names_create(false);
    scene->line_names = sp_names_create(false);
    scene->story.stat_names = sp_names_create(false);
    scene->story.state_names = sp_names_create(false);
    scene->story.view_names = sp_names_create(false);
    scene->layout = sp_layout_create();
    return scene;
}

static void release_story(sp_story *story) {
    sp_each(series, &story->stats) {
        sp_release(&series->changes);
    }
    sp_each(state, &story->states) {
        sp_release(&state->color);
    }
    sp_each(queue, &story->node_queues) {
        sp_release(queue);
    }
    sp_release(&story->node_queues);
    sp_release(&story->stats);
    sp_release(&story->states);
    sp_release(&story->stated);
    sp_release(&story->captions);
    sp_release(&story->marks);
    sp_release(&story->plans);
    sp_release(&story->viewpoints);
    sp_release(&story->camera);
    sp_names_destroy(story->stat_names);
    sp_names_destroy(story->state_names);
    sp_names_destroy(story->view_names);
}

static void free_path(sp_path *path) {
    sp_polyline_release(&path->line);
    sp_release(&path->width);
    sp_release(&path->color);
    sp_release(&path->offset);
    sp_release(&path->draped);
    sp_queue_free(path->queues[0]);
    sp_queue_free(path->queues[1]);
    free(path);
}

static void release_objects(sp_scene *scene) {
    sp_each(entity, &scene->entities) {
        sp_entity_release(*entity);
    }
    sp_each(track, &scene->spare_tracks) {
        sp_release(track);
    }
    sp_release(&scene->spare_tracks);
    sp_each(class, &scene->classes) {
        sp_release(&class->guide_point);
        sp_release(&class->min_pixels);
        sp_release(&class->draped);
        sp_release(&class->safety_rules);
    }
    sp_each(path, &scene->paths) {
        free_path(*path);
    }
    sp_each(line, &scene->lines) {
        sp_polyline_release(&(*line)->shape);
        sp_release(&(*line)->members);
        sp_release(&(*line)->lanes);
        free(*line);
    }
    sp_release(&scene->entities);
    sp_release(&scene->classes);
    sp_release(&scene->paths);
    sp_release(&scene->roads);
    sp_release(&scene->lines);
    sp_release(&scene->legs);
    sp_release(&scene->sea_levels);
    sp_curve_table_release(&scene->curves);
    sp_lifetimes_release(&scene->lifetimes);
}

void sp_scene_destroy(sp_scene *scene) {
    sp_event_queue_close(&scene->event_queue);
    sp_motion_checker_destroy(scene->motion_checker);
    sp_layout_destroy(scene->layout);
    release_objects(scene);
    release_story(&scene->story);
    sp_release(&scene->clock.view_ratio);
    sp_release(&scene->clock.moments);
    sp_release(&scene->clock.busy);
    sp_release(&scene->sources);
    sp_release(&scene->terrains);
    sp_names_destroy(scene->entity_names);
    sp_names_destroy(scene->class_names);
    sp_names_destroy(scene->path_names);
    sp_names_destroy(scene->line_names);
    sp_release(&scene->scratch);
    sp_names_destroy(scene->interned);
    sp_arena_release(&scene->arena);
    sp_library_destroy(scene->library);
    free(scene);
}

static sp_entity *subject_of(const sp_call *call) {
    const sp_type *type = call->row->parameters[0].type;
    if (type == &sp_object_or_part || type == &sp_whole_object || type == &sp_fluid_object)
        return sp_entity_of(call->scene, &call->args[0]);
    if (type == &sp_object_or_parts)
        return call->args[0].choice == SP_PART_PATTERN ? sp_object_of(call->scene, &call->args[0])
                                                       : sp_entity_of(call->scene, &call->args[0]);
    return NULL;
}

static void count_statement(sp_clock *clock) {
    clock->overtaken |= clock->ahead;
    if (clock->moments.count == 0 || sp_last(&clock->moments)->time < clock->now)
        sp_push(&clock->moments)->time = clock->now;
    sp_last(&clock->moments)->statements = ++clock->statements;
}

void sp_scene_run(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_current outer = scene->current;
    sp_entity *subject = subject_of(call);
    sp_layout_before_statement(scene);
    scene->current = (sp_current){.call = call, .subject = subject};
    if (subject && call->row->flags & SP_MOTION && subject->live->paused)
        sp_wait_for_resume(call);
    else if (subject && scene->motion_checker)
        sp_checker_run_statement(call);
    else
        call->row->run(call);
    count_statement(&scene->clock);
    sp_layout_after_statement(scene, subject);
    scene->clock.last_work = scene->clock.now;
    scene->current = outer;
}
