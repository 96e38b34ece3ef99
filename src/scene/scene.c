#include "scene/scene.h"

#include "scene/layout.h"
#include "scene/lines.h"
#include "scene/motion_checker.h"
#include "scene/traffic.h"

#include <glib.h>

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

static void release_things(sp_scene *scene) {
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
    }
    sp_each(path, &scene->paths) {
        free_path(*path);
    }
    sp_each(line, &scene->lines) {
        sp_line_free(*line);
    }
    sp_release(&scene->entities);
    sp_release(&scene->classes);
    sp_release(&scene->paths);
    sp_release(&scene->roads);
    sp_release(&scene->lines);
    sp_release(&scene->legs);
    sp_lifetimes_release(&scene->lifetimes);
}

void sp_scene_destroy(sp_scene *scene) {
    sp_event_queue_close(&scene->event_queue);
    sp_motion_checker_destroy(scene->motion_checker);
    sp_layout_destroy(scene->layout);
    release_things(scene);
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

const char *sp_keep(sp_scene *scene, sp_slice text) {
    return sp_arena_copy_text(&scene->arena, text);
}

const char *sp_intern(sp_scene *scene, sp_slice text) {
    return sp_names_intern(scene->interned, &scene->arena, text);
}

sp_entity *sp_scene_add(sp_scene *scene, const char *name, sp_entity_kind kind) {
    const sp_entity fresh = {.name = name,
                             .id = scene->entities.count,
                             .kind = kind,
                             .created = scene->clock.now,
                             .destroyed = INFINITY,
                             .live = sp_new(sp_live, 1)};
    sp_entity *entity = sp_arena_copy(&scene->arena, &fresh, sizeof fresh);
    *entity->live = (sp_live){.fore = NAN, .aft = NAN};
    *sp_push(&scene->entities) = entity;
    sp_lifetimes_begin(&scene->lifetimes, scene->clock.now);
    scene->object_count += kind == SP_SOLID;
    return entity;
}

void sp_scene_retire(sp_scene *scene, sp_entity *entity) {
    entity->destroyed = scene->clock.now;
    sp_lifetimes_end(&scene->lifetimes, entity->id, entity->destroyed);
    free(entity->live->member);
    free(entity->live);
    entity->live = NULL;
    for (int i = 0; i < SP_COMMON_CHANNELS; i++) {
        sp_track *track = &entity->tracks[i];
        if (track->count == 0)
            continue;
        *sp_push(&scene->spare_tracks) = (sp_track){track->items, 0, track->capacity};
        track->items =
            sp_arena_copy(&scene->arena, track->items, track->count * sizeof(sp_segment));
    }
}

void sp_name_entity(sp_scene *scene, const sp_entity *entity) {
    sp_names_add(scene->entity_names, entity->name, entity->id);
}

sp_entity *sp_scene_part(sp_scene *scene, sp_entity *owner, sp_slice name) {
    sp_entity *part = sp_named_part(owner, name);
    if (part)
        return part;
    sp_string_append_format(sp_string_clear(&scene->scratch), "%s:%.*s", owner->name,
                            (int)name.length, name.text);
    part = sp_scene_add(scene, sp_keep(scene, sp_string_slice(&scene->scratch)), SP_PART);
    sp_details_of(part)->owner = owner;
    part->details->part_name = part->name + strlen(owner->name) + 1;
    part->live->paused = owner->live->paused;
    sp_details *details = sp_details_of(owner);
    *sp_push(&details->parts) = part;
    return part;
}

sp_entity *sp_scene_find(const sp_scene *scene, sp_slice name) {
    const uint32_t id = sp_names_find(scene->entity_names, name);
    return id == SP_NOT_FOUND ? NULL : scene->entities.items[id];
}

uint32_t sp_current_source(sp_scene *scene) {
    sp_current *current = &scene->current;
    if (!scene->keeps_source || current->source || !current->call)
        return current->source;
    sp_place place;
    sp_call_place(current->call, &place);
    sp_call_write(current->call, sp_string_clear(&scene->scratch));
    *sp_push(&scene->sources) =
        (sp_kept_source){place.file, sp_keep(scene, sp_string_slice(&scene->scratch)), place.line};
    current->source = scene->sources.count;
    return current->source;
}
