// The water effect, after Chae and Park ("the paper"); docs/water.md gives the equations.
//
// Water on the ground is stored as whole water bodies, not on a grid: a pond for each basin of the
// terrain, puddles on level ground, reaches of streams, one film, and what each object holds. Every
// transfer takes a volume from one store and adds it to another, so the balance always closes.
//
// A step (run_step in solver.c) applies any new terrain and statements; drifts, wets and dries
// objects; takes infiltration and evaporation; moves streams on; adds inflows, rain and FILL; and
// pumps, and routes the new water downhill. Steps are short after a change and then lengthen, so
// work grows with changes and hardly with time. A frame shows a partial step, which is then
// discarded. A seek restores the last checkpoint before its time and steps on from there
// (effects/history.h). Steps end at the same times whatever time is asked for, so every route gives
// the same state.
//
// Each file calls only the files above it in this list:
//   record          the statements, and liquids (liquid.h)
//   wetting         the film on the ground, as a formula in the inflows and the rain
//   cells           the ground and the site, sampled as finely as each place needs
//   drainage        a terrain's flow directions, basins and channel heads
//   flow_path       the path of a stream, and the path's splits
//   state           the stores of water, the balance, and losses
//   standing_water  ponds and puddles
//   sea             the sea's level, and what it covers
//   puddle_index    the puddles near a place
//   routing         streams and overflow
//   currents        the water's level and velocity at a place
//   objects         wetting, absorbing, obstructing and floating
//   ground_change   when the drainage is analysed again, and how the water follows
//   sources         inflows and rain
//   pumps           FILL, DRAIN and TRANSFER on named ponds
//   picture         surfaces, waterfalls and stains
//   solver          steps and checkpoints
//   findings        the shortfalls of transfers out of ponds
//   water           the water's part of a frame
#include "effects/deposit/landings.h"
#include "effects/water/currents.h"
#include "effects/water/findings.h"
#include "effects/water/objects.h"
#include "effects/water/picture.h"
#include "effects/water/pumps.h"
#include "effects/water/routing.h"
#include "effects/water/solver.h"
#include "effects/water/standing_water.h"
#include "effects/water/wetting.h"
#include "fluid/fluids.h"
#include "siteplay/deposit.h"
#include "siteplay/siteplay.h"

#define DARKENING_RAIN 3.0 // mm/h, from about which everything looks damp at once

typedef struct water_simulator {
    sp_simulator base;
    sp_water_solver solver;
    sp_water_picture picture;
    SP_ARRAY(sp_pond) ponds;
    SP_ARRAY(sp_watercourse) streams;
    SP_ARRAY(sp_wet_object) objects;
    SP_ARRAY(sp_vec3) offsets; // how far floating moves each of the frame's objects
    sp_sea sea;
    sp_waters waters;
} water_simulator;

static bool has_water(const sp_world *world) {
    const sp_scene *scene = world->scene;
    const double time = world->time;
    if (time < 0)
        return false;
    return sp_count_until(&scene->fluids->rain, time) > 0 ||
           sp_count_until(&scene->effects->water->changes, time) > 0 ||
           sp_count_until(&scene->sea_levels, time) > 0 ||
           sp_count_until(&world->wetting->inflows, time) > 0 ||
           (sp_named_pond_count(scene) > 0 && sp_named_pond_of(scene, 0).created <= time) ||
           sp_deposits_water(scene, time);
}

static void list_ponds(water_simulator *self, const sp_water_state *state) {
    self->ponds.count = 0;
    for (uint32_t i = 0; i < state->ponds.count; i++) {
        const sp_pond_state *pond = &state->ponds.items[i];
        if (pond->water.volume == 0)
            continue;
        const sp_pond_geometry shape = sp_pond_shape(state, i);
        const sp_vec3 at = sp_cell_point(state->map, state->map->basins.items[i].bottom);
        *sp_push(&self->ponds) = (sp_pond){
            {at.x, at.y, at.z}, shape.level, pond->water.volume, shape.area, pond->overflow};
    }
    sp_each(puddle, &state->puddles) {
        const sp_vec3 at = puddle->centre;
        const double depth = sp_puddle_depth(puddle);
        const double volume = puddle->water.volume;
        if (volume > 0)
            *sp_push(&self->ponds) =
                (sp_pond){{at.x, at.y, at.z}, at.y + depth, volume, volume / depth, 0};
    }
    self->waters.ponds = self->ponds.items;
    self->waters.pond_count = self->ponds.count;
}

static void list_streams(water_simulator *self, const sp_water_state *state) {
    self->streams.count = 0;
    sp_each(reach, &state->reaches) {
        const sp_path_station back = sp_station_at(reach->path, reach->back);
        const sp_path_station front = sp_station_at(reach->path, reach->front);
        const double length = front.along - back.along;
        const double drop = sp_waterfall_height(state, reach);
        if (reach->flow == 0 || (length <= 0 && drop == 0))
            continue;
        const sp_channel_flow channel = sp_channel_for(reach->flow, &reach->water.liquid);
        const double speed =
            channel.unit_speed *
            (length > 0 ? length / (reach->front - reach->back) : front.slope_root);
        sp_watercourse *stream = sp_push(&self->streams);
        *stream = (sp_watercourse){.flow = reach->flow,
                                   .volume = reach->water.volume,
                                   .length = length,
                                   .width = channel.width,
                                   .depth = reach->flow / (channel.width * speed),
                                   .speed = speed,
                                   .drop = drop};
        sp_vec3_store(stream->start, back.point);
        sp_vec3_store(stream->end, front.point);
    }
    self->waters.streams = self->streams.items;
    self->waters.stream_count = self->streams.count;
}

// How far floating moves an object: as far as what the object is attached to. `id` may be SP_NO_ID.
static sp_vec3 offset_of(const water_simulator *self, const sp_assembly *assembly, sp_id id) {
    const sp_object *root = sp_frame_object(assembly->frame, id);
    while (root && root->parent != SP_NO_ID)
        root = sp_frame_object(assembly->frame, root->parent);
    return root ? self->offsets.items[root - assembly->objects->items] : (sp_vec3){0};
}

// Containers and their contents are in the frame already, on their carriers' recorded poses.
static void move_cargo(const water_simulator *self, const sp_assembly *assembly) {
    const sp_deposits *deposits = assembly->frame->deposits;
    sp_each(instance, assembly->instances) {
        sp_vec3_store(instance->position, sp_add(sp_vec3_load(instance->position),
                                                 offset_of(self, assembly, instance->object)));
    }
    for (size_t i = 0; deposits && i < deposits->container_count; i++) {
        sp_container *container = (sp_container *)&deposits->containers[i];
        sp_vec3_store(container->centre, sp_add(sp_vec3_load(container->centre),
                                                offset_of(self, assembly, container->object)));
    }
}

static void move_objects(water_simulator *self, const sp_assembly *assembly) {
    sp_object *objects = assembly->objects->items;
    for (uint32_t i = 0; i < assembly->objects->count; i++) {
        const sp_vec3 offset = offset_of(self, assembly, objects[i].id);
        sp_pose *pose = &assembly->poses->items[i];
        pose->position = sp_add(pose->position, offset);
        sp_vec3_store(objects[i].position, sp_add(sp_vec3_load(objects[i].position), offset));
        sp_vec3_store(objects[i].centre, sp_add(sp_vec3_load(objects[i].centre), offset));
        sp_vec3_store(objects[i].label_point, sp_add(sp_vec3_load(objects[i].label_point), offset));
        objects[i].top += offset.y;
    }
    move_cargo(self, assembly);
}

static void list_objects(water_simulator *self, const sp_water_state *state,
                         const sp_assembly *assembly) {
    bool floats = false;
    self->objects.count = self->offsets.count = 0;
    while (state->objects.count > 0 && self->offsets.count < assembly->objects->count)
        *sp_push(&self->offsets) = (sp_vec3){0};
    sp_each(wet, &state->objects) {
        const sp_object *object = sp_frame_object(assembly->frame, wet->id);
        if (!object)
            continue;
        const sp_floating_pose pose =
            sp_floating_pose_of(state, assembly->world, wet, assembly->time);
        *sp_push(&self->objects) =
            (sp_wet_object){wet->id, sp_object_wetness(assembly->scene, wet, assembly->time),
                            wet->held.volume * wet->held.liquid.density, pose.draught, pose.afloat};
        const ptrdiff_t number = object - assembly->objects->items;
        self->offsets.items[number] = pose.offset;
        if (wet->properties[SP_FLOATS] > 0) // the sea may have moved the frame's pose already
            self->offsets.items[number].y +=
                pose.given_height - assembly->poses->items[number].position.y;
        floats |= wet->properties[SP_FLOATS] > 0;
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
    return has_water(world) ? (1 + sp_solve_water(&self->solver, world, deadline)) / 2 : 1;
}

static void build(sp_simulator *base, const sp_assembly *assembly) {
    water_simulator *self = (water_simulator *)base;
    const sp_scene *scene = assembly->scene;
    const double time = assembly->time;
    if (!has_water(assembly->world))
        return;
    sp_water_state *state = &self->solver.shown;
    state->terrain = assembly->frame->terrain; // with what is being dug or tipped
    const double rain = sp_number_at(&scene->fluids->rain, time, 0);
    self->waters = (sp_waters){.balance = sp_balance_of(state),
                               .wetness = fmax(sp_rain_wetness(assembly->world->wetting, time),
                                               0.5 * rain / (rain + DARKENING_RAIN))};
    self->sea = sp_sea_at(scene, time);
    if (state->sea.present) {
        self->waters.sea = &self->sea;
        assembly->frame->effects_digest =
            SP_HASH_VALUES(assembly->frame->effects_digest, self->sea.level, self->sea.color[0],
                           self->sea.color[1], self->sea.color[2]);
    }
    list_ponds(self, state);
    list_streams(self, state);
    list_objects(self, state, assembly);
    for (uint32_t i = 0; i < state->pumping.count; i++) {
        const sp_pond_storage pond = sp_pond_storage_at(state, sp_named_pond_of(scene, i).point);
        const sp_pond_pumping *pumping = &state->pumping.items[i];
        sp_report_pond(assembly, i,
                       (sp_pond_report){pond.volume, pond.depth, pumping->added, pumping->taken,
                                        pumping->passed});
    }
    if (assembly->extras & SP_WITH_INSTANCES)
        sp_draw_water(&self->picture, state, assembly->world, &self->waters);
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
    if (waters->sea)
        sp_describe(out, "sea", waters->sea->level, SP_ROW_LENGTH);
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
    sp_water_solver_release(&self->solver);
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
    self->solver = sp_water_solver_of(resources.checkpoints);
    return &self->base;
}

static void open_water(sp_scene *scene, sp_world *world) {
    scene->effects->water = sp_new_zeroed(sp_water_record, 1);
    world->wetting = sp_wetting_create();
}

static void close_water(sp_scene *scene, sp_world *world) {
    sp_water_record *record = scene->effects->water;
    sp_each(liquids, &record->liquids) {
        sp_release(liquids);
    }
    sp_release(&record->liquids);
    sp_release(&record->changes);
    sp_release(&record->sea_colors);
    sp_release(&record->evaporation);
    free(record);
    sp_wetting_destroy(world->wetting);
}

const sp_effect sp_water_effect = {.statements = &sp_water_statements,
                                   .open = open_water,
                                   .close = close_water,
                                   .create_simulator = create_simulator,
                                   .phase = SP_PHASE_WATER,
                                   .check = sp_check_pumps};
