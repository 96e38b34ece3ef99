#include "ground/reshaping.h"

#include "ground/ground.h"
#include "ground/loose.h"
#include "ground/shape_work.h"

void sp_note_ground(sp_changes *terrains, double time, const sp_terrain *terrain) {
    if (terrain != sp_latest_ground(terrains))
        sp_change_now(terrains, time)->terrain = terrain;
}

static const sp_terrain *apply(sp_terrain_editor *editor, const sp_reshaping *reshaping,
                               const sp_terrain *terrain) {
    switch (reshaping->kind) {
    case SP_NEW_GROUND: return sp_carry_loose(editor, terrain, reshaping->terrain);
    case SP_TO_SHAPE:
        return sp_finish_shape(editor, terrain, reshaping->shape, reshaping->edit,
                               reshaping->cover);
    case SP_CRATER:
        return sp_cut_crater(editor, terrain, reshaping->from, reshaping->radius,
                             reshaping->volume);
    case SP_RUBBLE_FALL:
        return sp_lay_rubble(editor, terrain, reshaping->pile, reshaping->since, reshaping->until);
    case SP_RUBBLE_CLEARANCE:
        return sp_clear_rubble(editor, terrain, reshaping->pile, reshaping->until);
    default:
        return sp_compact_fill(editor, terrain, reshaping->from, reshaping->to, reshaping->radius);
    }
}

static const sp_terrain *reshaped(sp_ground *ground, uint32_t number, const sp_terrain *terrain) {
    sp_reshaping *reshaping = &ground->reshapings.items[number];
    if (reshaping->before != terrain) {
        reshaping->before = terrain;
        reshaping->after = apply(&ground->editor, reshaping, terrain);
    }
    return reshaping->after;
}

double sp_next_reshaping(const sp_scene *scene, const sp_ground_history *history) {
    const sp_ground *ground = scene->ground;
    return history->reshapings < ground->reshapings.count
               ? ground->reshapings.items[history->reshapings].time
               : INFINITY;
}

void sp_apply_reshapings(const sp_scene *scene, sp_ground_history *history, double now) {
    for (; sp_next_reshaping(scene, history) <= now; history->reshapings++)
        sp_note_ground(
            &history->terrains, now,
            reshaped(scene->ground, history->reshapings, sp_latest_ground(&history->terrains)));
}

void sp_rewind_ground(const sp_scene *scene, sp_ground_history *history, double time) {
    history->terrains.count = sp_count_until(&history->terrains, time);
    history->reshapings = sp_count_until(&scene->ground->reshapings, time);
}

const sp_terrain *sp_ground_now(sp_scene *scene) {
    sp_ground *ground = scene->ground;
    if (ground->catch_up && ground->caught_up_at != scene->clock.now) {
        ground->caught_up_at = scene->clock.now;
        const sp_ground_history *history = ground->catch_up(scene);
        const sp_terrain *terrain = sp_latest_ground(&history->terrains);
        for (uint32_t i = history->reshapings; i < ground->reshapings.count; i++)
            terrain = reshaped(ground, i, terrain);
        sp_note_ground(&scene->terrains, scene->clock.now, terrain);
    }
    return sp_latest_ground(&scene->terrains);
}

void sp_reshape(sp_scene *scene, sp_reshaping reshaping) {
    sp_ground *ground = scene->ground;
    reshaping.time = scene->clock.now;
    reshaping.before = sp_ground_now(scene);
    reshaping.after = apply(&ground->editor, &reshaping, reshaping.before);
    *sp_push(&ground->reshapings) = reshaping;
    sp_change_now(&ground->reshaping_times, reshaping.time);
    sp_note_ground(&scene->terrains, reshaping.time, reshaping.after);
}

sp_ground_shape *sp_keep_shape(sp_scene *scene, sp_ground_shape *shape) {
    shape->cache = scene->ground->editor.cache;
    return *sp_push(&scene->ground->shapes) = shape;
}
