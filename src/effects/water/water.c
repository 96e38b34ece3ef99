// Puts the water into a frame.
#include "effects/water/water.h"

#include "effects/deposit/landings.h"
#include "effects/water/currents.h"
#include "effects/water/history.h"
#include "effects/water/lumps.h"
#include "effects/water/picture.h"
#include "effects/water/sources.h"
#include "effects/water/wetting.h"
#include "fluid/fluids.h"
#include "siteplay/siteplay.h"

#define DARKENING_RAIN 3.0 // mm/h, from about which everything looks damp at once

typedef struct simulator {
    sp_simulator base;
    sp_water_history history;
    sp_water_picture picture;
    SP_ARRAY(sp_pond) ponds;
    SP_ARRAY(sp_watercourse) streams;
    SP_ARRAY(sp_wet_object) objects;
    SP_ARRAY(sp_vec3) offsets; // of the frame's objects
    sp_waters waters;
} simulator;

static bool has_water(const sp_scene *scene, double time) {
    return sp_count_until(&scene->fluids->rain, time) > 0 ||
           sp_count_until(&scene->water->declarations, time) > 0 ||
           sp_count_until(&scene->water->wetting->splashes, time) > 0 ||
           (sp_named_pond_count(scene) > 0 && sp_named_pond_of(scene, 0).created <= time) ||
           sp_deposits_water(scene, time);
}

static void list_ponds(simulator *self, const sp_water_state *state) {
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

static void list_streams(simulator *self, const sp_water_state *state) {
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
static void move_objects(simulator *self, const sp_assembly *assembly) {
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

static void list_objects(simulator *self, const sp_water_state *state,
                         const sp_assembly *assembly) {
    bool floats = false;
    self->objects.count = self->offsets.count = 0;
    while (state->bodies.count > 0 && self->offsets.count < assembly->objects->count)
        *sp_push(&self->offsets) = (sp_vec3){0};
    sp_each(body, &state->bodies) {
        const sp_object *object = sp_frame_object(assembly->frame, body->id);
        if (!object)
            continue;
        const sp_berth berth = sp_berth_of(state, assembly->scene, body, assembly->time);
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

static void build(sp_simulator *base, const sp_assembly *assembly) {
    simulator *self = (simulator *)base;
    const sp_scene *scene = assembly->scene;
    const double time = assembly->time;
    sp_wet_until(scene, time);
    if (time < 0 || !has_water(scene, time))
        return;
    const sp_water_state *state = sp_water_at(&self->history, scene, time);
    const double rain = sp_number_at(&scene->fluids->rain, time, 0);
    self->waters = (sp_waters){
        .balance = sp_balance_of(state),
        .wetness = fmax(sp_rain_wetness(scene, time), 0.5 * rain / (rain + DARKENING_RAIN))};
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
        sp_draw_stains(&self->picture, state, scene, &self->waters);
    }
    assembly->frame->waters = &self->waters;
    assembly->frame->effects_digest = sp_water_state_hash(
        state, sp_hash_number(assembly->frame->effects_digest, self->waters.wetness));
}

static double prepare(sp_simulator *base, const sp_scene *scene, double time, int64_t deadline) {
    return sp_water_history_prepare(&((simulator *)base)->history, scene, time, deadline);
}

static void destroy(sp_simulator *base) {
    simulator *self = (simulator *)base;
    sp_water_history_release(&self->history);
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

sp_simulator *sp_water_simulator(sp_resources resources) {
    (void)resources;
    simulator *self = sp_new_zeroed(simulator, 1);
    self->base = (sp_simulator){prepare, build, destroy};
    return &self->base;
}
