// The water effect: ponds, streams, soaking, and what floats. This file steps the water to the time
// of a frame, and puts the water into the frame.
#include "effects/deposit/landings.h"
#include "effects/history.h"
#include "effects/water/currents.h"
#include "effects/water/lumps.h"
#include "effects/water/picture.h"
#include "effects/water/sources.h"
#include "effects/water/step.h"
#include "effects/water/wetting.h"
#include "fluid/fluids.h"
#include "siteplay/siteplay.h"

#define DARKENING_RAIN 3.0 // mm/h, from about which everything looks damp at once

typedef struct water_solver {
    sp_history history;
    sp_world *world;
    sp_water_state state; // after a whole step
} water_solver;

static bool take_step(sp_history *history, double limit) {
    water_solver *solver = (water_solver *)history;
    return sp_step_water(&solver->state, solver->world, limit);
}

static sp_checkpoint save(const sp_history *history, bool copy) {
    const sp_water_state *state = &((const water_solver *)history)->state;
    sp_water_state *saved = copy ? sp_new_zeroed(sp_water_state, 1) : NULL;
    if (saved)
        sp_water_state_copy(saved, state);
    return (sp_checkpoint){state->time, state->steps, saved, 0};
}

static void restore(sp_history *history, const void *state) {
    sp_water_state_copy(&((water_solver *)history)->state, state ? state : &(sp_water_state){0});
}

static size_t saved_size(const void *state, double previous) {
    return sp_water_state_size(state, previous);
}

static void destroy_saved(void *state) {
    sp_water_state_release(state);
    free(state);
}

static const sp_solver_type solver_type = {take_step, save, restore, {saved_size, destroy_saved}};

typedef struct water_simulator {
    sp_simulator base;
    water_solver solver;
    sp_water_state shown; // the solver's state, taken on by a short step to the frame's time
    sp_water_picture picture;
    SP_ARRAY(sp_pond) ponds;
    SP_ARRAY(sp_watercourse) streams;
    SP_ARRAY(sp_wet_object) objects;
    SP_ARRAY(sp_vec3) offsets; // of the frame's objects
    sp_waters waters;
} water_simulator;

static bool has_water(const sp_world *world) {
    const sp_scene *scene = world->scene;
    const double time = world->time;
    if (time < 0)
        return false;
    return sp_count_until(&scene->fluids->rain, time) > 0 ||
           sp_count_until(&scene->effects->water->declarations, time) > 0 ||
           sp_count_until(&world->wetting->splashes, time) > 0 ||
           (sp_named_pond_count(scene) > 0 && sp_named_pond_of(scene, 0).created <= time) ||
           sp_deposits_water(scene, time);
}

static void list_ponds(water_simulator *self, const sp_water_state *state) {
    self->ponds.count = 0;
    for (uint32_t i = 0; i < state->pools.count; i++) {
        const sp_pool *pool = &state->pools.items[i];
        if (pool->water.volume == 0)
            continue;
        const sp_fullness shape = sp_pond_shape(state, i);
        const sp_vec3 bottom = sp_cell_point(state->map, state->map->basins.items[i].bottom);
        *sp_push(&self->ponds) = (sp_pond){{bottom.x, bottom.y, bottom.z},
                                           shape.level,
                                           pool->water.volume,
                                           shape.area,
                                           pool->overflow};
    }
    sp_each(puddle, &state->puddles) {
        const sp_vec3 at = puddle->centre;
        const double depth = sp_puddle_depth(puddle);
        if (puddle->water.volume > 0)
            *sp_push(&self->ponds) = (sp_pond){{at.x, at.y, at.z},
                                               at.y + depth,
                                               puddle->water.volume,
                                               puddle->water.volume / depth,
                                               0};
    }
    self->waters.ponds = self->ponds.items;
    self->waters.pond_count = self->ponds.count;
}

static void list_streams(water_simulator *self, const sp_water_state *state) {
    self->streams.count = 0;
    sp_each(reach, &state->reaches) {
        const sp_station tail = sp_station_at(reach->course, reach->tail);
        const sp_station head = sp_station_at(reach->course, reach->head);
        const double length = head.along - tail.along;
        const double drop = sp_drop_of(state, reach);
        if (reach->flow == 0 || (length <= 0 && drop == 0))
            continue;
        const sp_channel_flow channel = sp_channel_for(reach->flow, &reach->water.liquid);
        const double speed =
            channel.pace * (length > 0 ? length / (reach->head - reach->tail) : head.ease);
        sp_watercourse *stream = sp_push(&self->streams);
        *stream = (sp_watercourse){.flow = reach->flow,
                                   .volume = reach->water.volume,
                                   .length = length,
                                   .width = channel.width,
                                   .depth = reach->flow / (channel.width * speed),
                                   .speed = speed,
                                   .drop = drop};
        sp_vec3_store(stream->start, tail.point);
        sp_vec3_store(stream->end, head.point);
    }
    self->waters.streams = self->streams.items;
    self->waters.stream_count = self->streams.count;
}

// Each moves with the floating object that it is, or that it hangs from.
static void move_objects(water_simulator *self, const sp_assembly *assembly) {
    sp_object *objects = assembly->objects->items;
    for (uint32_t i = 0; i < assembly->objects->count; i++) {
        const sp_object *root = &objects[i];
        while (root->parent != SP_NO_ID)
            root = sp_frame_object(assembly->frame, root->parent);
        const sp_vec3 offset = self->offsets.items[root - objects];
        sp_pose *pose = &assembly->poses->items[i];
        pose->position = sp_add(pose->position, offset);
        sp_vec3_store(objects[i].position, sp_add(sp_vec3_load(objects[i].position), offset));
        sp_vec3_store(objects[i].centre, sp_add(sp_vec3_load(objects[i].centre), offset));
        objects[i].top += offset.y;
    }
}

static void list_objects(water_simulator *self, const sp_water_state *state,
                         const sp_assembly *assembly) {
    bool floats = false;
    self->objects.count = self->offsets.count = 0;
    while (state->bodies.count > 0 && self->offsets.count < assembly->objects->count)
        *sp_push(&self->offsets) = (sp_vec3){0};
    sp_each(body, &state->bodies) {
        const sp_object *object = sp_frame_object(assembly->frame, body->id);
        if (!object)
            continue;
        const sp_berth berth = sp_berth_of(state, assembly->world, body, assembly->time);
        *sp_push(&self->objects) = (sp_wet_object){
            body->id, sp_body_wetness(assembly->scene, body, assembly->time),
            body->held.volume * body->held.liquid.density, berth.draught, berth.afloat};
        self->offsets.items[object - assembly->objects->items] = berth.offset;
        floats |= body->traits[SP_FLOATS] > 0;
    }
    if (floats)
        move_objects(self, assembly);
    self->waters.objects = self->objects.items;
    self->waters.object_count = self->objects.count;
}

// Wetting the ground counts as the first half of the work.
static double prepare(sp_simulator *base, sp_world *world, int64_t deadline) {
    water_simulator *self = (water_simulator *)base;
    const double wetted = sp_wetting_prepare(world, deadline);
    if (wetted < 1)
        return wetted / 2;
    if (!has_water(world))
        return 1;
    self->solver.world = world;
    const double stepped =
        sp_history_seek(&self->solver.history, &world->scene->clock, world->time, deadline);
    if (stepped < 1)
        return (1 + stepped) / 2;
    sp_water_state_copy(&self->shown, &self->solver.state);
    sp_show_water(&self->shown, world, world->time);
    return 1;
}

static void build(sp_simulator *base, const sp_assembly *assembly) {
    water_simulator *self = (water_simulator *)base;
    const sp_scene *scene = assembly->scene;
    const double time = assembly->time;
    if (!has_water(assembly->world))
        return;
    const sp_water_state *state = &self->shown;
    const double rain = sp_number_at(&scene->fluids->rain, time, 0);
    self->waters = (sp_waters){.balance = sp_balance_of(state),
                               .wetness = fmax(sp_rain_wetness(assembly->world->wetting, time),
                                               0.5 * rain / (rain + DARKENING_RAIN))};
    list_ponds(self, state);
    list_streams(self, state);
    list_objects(self, state, assembly);
    for (uint32_t i = 0; i < state->fillings.count; i++) {
        const sp_gathering pond = sp_gathering_at(state, sp_named_pond_of(scene, i).point);
        sp_report_pond(assembly, i, pond.volume, pond.depth);
    }
    if (assembly->extras & SP_WITH_INSTANCES) {
        sp_draw_surfaces(&self->picture, state, &self->waters);
        sp_draw_falls(&self->picture, state, sp_wind_at(scene->fluids, time), &self->waters);
        sp_draw_stains(&self->picture, state, assembly->world, &self->waters);
    }
    assembly->frame->waters = &self->waters;
    assembly->frame->effects_digest = sp_water_state_hash(
        state, sp_hash_number(assembly->frame->effects_digest, self->waters.wetness));
}

static void describe_pond(sp_description *out, const sp_pond *pond) {
    sp_describe_open(out, SP_ROW_ITEM, NULL, "pond", SP_NO_ID);
    sp_describe_point(out, "bottom", pond->bottom);
    sp_describe(out, "level", pond->level, SP_ROW_LENGTH);
    sp_describe(out, "depth", pond->level - pond->bottom[1], SP_ROW_LENGTH);
    sp_describe(out, "area", pond->area, SP_ROW_AREA);
    sp_describe(out, "volume", pond->volume, SP_ROW_VOLUME);
    sp_describe(out, "overflow", pond->overflow, SP_ROW_FLOW);
    sp_describe_close(out);
}

static void describe_stream(sp_description *out, const sp_watercourse *stream) {
    sp_describe_open(out, SP_ROW_ITEM, NULL, "stream", SP_NO_ID);
    sp_describe_point(out, "start", stream->start);
    sp_describe_point(out, "end", stream->end);
    sp_describe(out, "flow", stream->flow, SP_ROW_FLOW);
    sp_describe(out, "volume", stream->volume, SP_ROW_VOLUME);
    sp_describe(out, "length", stream->length, SP_ROW_LENGTH);
    sp_describe(out, "width", stream->width, SP_ROW_LENGTH);
    sp_describe(out, "depth", stream->depth, SP_ROW_LENGTH);
    sp_describe(out, "speed", stream->speed, SP_ROW_SPEED);
    sp_describe(out, "drop", stream->drop, SP_ROW_LENGTH);
    sp_describe_close(out);
}

static void describe_object(sp_description *out, const sp_frame *frame, const sp_wet_object *wet) {
    sp_describe_open(out, SP_ROW_ITEM, sp_frame_object(frame, wet->id)->name, "water", wet->id);
    sp_describe(out, "wetness", wet->wetness, SP_ROW_NUMBER);
    sp_describe(out, "gained", wet->gained, SP_ROW_KILOGRAMS);
    sp_describe(out, "draught", wet->draught, SP_ROW_LENGTH);
    sp_describe(out, "afloat", wet->afloat, SP_ROW_FLAG);
    sp_describe_close(out);
}

static void describe(const sp_simulator *base, const sp_frame *frame, sp_description *out) {
    (void)base;
    const sp_waters *waters = frame->waters;
    if (!waters)
        return;
    const sp_water_balance *balance = &waters->balance;
    sp_describe_open(out, SP_ROW_GROUP, "water", "whole site", SP_NO_ID);
    sp_describe(out, "poured", balance->poured, SP_ROW_VOLUME);
    sp_describe(out, "standing", balance->standing, SP_ROW_VOLUME);
    sp_describe(out, "flowing", balance->flowing, SP_ROW_VOLUME);
    sp_describe(out, "soaked", balance->soaked, SP_ROW_VOLUME);
    sp_describe(out, "lost", balance->lost, SP_ROW_VOLUME);
    sp_describe(out, "rained", balance->rained, SP_ROW_VOLUME);
    sp_describe(out, "evaporated", balance->evaporated, SP_ROW_VOLUME);
    sp_describe(out, "pumped", balance->pumped, SP_ROW_VOLUME);
    sp_describe(out, "runoff", balance->runoff, SP_ROW_VOLUME);
    sp_describe_open(out, SP_ROW_LIST, "ponds", NULL, SP_NO_ID);
    for (size_t i = 0; i < waters->pond_count; i++)
        describe_pond(out, &waters->ponds[i]);
    sp_describe_close(out);
    sp_describe_open(out, SP_ROW_LIST, "streams", NULL, SP_NO_ID);
    for (size_t i = 0; i < waters->stream_count; i++)
        describe_stream(out, &waters->streams[i]);
    sp_describe_close(out);
    sp_describe_open(out, SP_ROW_GROUP, "objects", NULL, SP_NO_ID);
    for (size_t i = 0; i < waters->object_count; i++)
        describe_object(out, frame, &waters->objects[i]);
    sp_describe_close(out);
    sp_describe_close(out);
}

static void destroy(sp_simulator *base) {
    water_simulator *self = (water_simulator *)base;
    sp_history_release(&self->solver.history);
    sp_water_state_release(&self->solver.state);
    sp_water_state_release(&self->shown);
    sp_release(&self->picture.surfaces);
    sp_release(&self->picture.vertices);
    sp_release(&self->picture.indices);
    sp_release(&self->picture.patches);
    sp_release(&self->picture.drops);
    sp_release(&self->ponds);
    sp_release(&self->streams);
    sp_release(&self->objects);
    sp_release(&self->offsets);
    free(self);
}

static sp_simulator *create_simulator(sp_resources resources) {
    water_simulator *self = sp_new_zeroed(water_simulator, 1);
    self->base = (sp_simulator){prepare, build, describe, destroy};
    self->solver.history = sp_history_of(&solver_type, resources.checkpoints, 1);
    return &self->base;
}

const sp_effect sp_water_effect = {&sp_water_statements, sp_water_open, sp_water_close,
                                   create_simulator, SP_PHASE_WATER};
