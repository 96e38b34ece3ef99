#include "base/instant.h"
#include "effects/demolition/demolition.h"
#include "effects/deposit/deposit.h"
#include "effects/paste/paste.h"
#include "effects/surface/surface.h"
#include "effects/water/water.h"
#include "engine/builder.h"
#include "engine/inspect.h"
#include "engine/speculation.h"
#include "engine/trace_state.h"
#include "fluid/kernel/dispatch.h"
#include "fluid/simulation.h"
#include "scene/clock.h"

#include <glib.h>

// In the order in which they build. The first two go before the instances and the particles, as
// water carries objects.
static sp_simulator *(*const makers[])(sp_resources resources) = {
    sp_deposit_simulator, sp_water_simulator, sp_paste_simulator, sp_demolition_simulator,
    sp_surface_simulator};

enum { EARLY_SIMULATORS = 2, SIMULATORS = SP_COUNT_OF(makers) };

struct sp_player {
    sp_scene *scene;
    sp_jobs *jobs;
    sp_simulation *simulation;
    sp_simulator *simulators[SIMULATORS];
    sp_speculation *speculation; // NULL unless the trace is `realtime`
    sp_builder builder;
    sp_frame frame;
    bool previewing;
};

sp_player *sp_player_create(sp_trace *trace, const sp_player_options *options) {
    sp_player *player = sp_new_zeroed(sp_player, 1);
    player->scene = trace->scene;
    player->jobs = sp_jobs_create(options ? options->threads : 0);
    const sp_resources resources = {player->jobs, sp_choose_lanes(options ? options->lanes : 0)};
    player->simulation = sp_simulation_create(resources.jobs, resources.lanes);
    for (int i = 0; i < SIMULATORS; i++)
        player->simulators[i] = makers[i](resources);
    if (trace->realtime)
        player->speculation =
            sp_speculation_create(trace, options ? *options : (sp_player_options){0});
    return player;
}

void sp_builder_release(sp_builder *builder) {
    sp_release(&builder->alive);
    sp_release(&builder->objects);
    sp_release(&builder->poses);
    sp_release(&builder->object_stats);
    sp_release(&builder->stats);
    sp_release(&builder->state_times);
    sp_release(&builder->states);
    sp_release(&builder->roads);
    sp_release(&builder->plans);
    sp_release(&builder->instances);
    sp_release(&builder->magnifiers);
    sp_release(&builder->magnifier_of);
    sp_release(&builder->parts);
}

void sp_player_destroy(sp_player *player) {
    if (!player)
        return;
    sp_dispose(&player->speculation, sp_speculation_destroy);
    for (int i = 0; i < SIMULATORS; i++)
        if (player->simulators[i])
            player->simulators[i]->destroy(player->simulators[i]);
    sp_simulation_destroy(player->simulation);
    sp_jobs_destroy(player->jobs);
    sp_builder_release(&player->builder);
    free(player);
}

static void add_effects(const sp_player *player, const sp_assembly *assembly, int first, int end) {
    for (int i = first; i < end; i++)
        if (player->simulators[i])
            player->simulators[i]->build(player->simulators[i], assembly);
}

// Prepares the first `count` simulators in turn, and gives the share done of the last one reached.
static double prepare(const sp_player *player, int count, double time, int64_t deadline) {
    double done = 1;
    for (int i = 0; i < count && done >= 1; i++)
        if (player->simulators[i] && player->simulators[i]->prepare)
            done = player->simulators[i]->prepare(player->simulators[i], player->scene, time,
                                                  deadline);
    return done;
}

// Particles meet heaps and wet ground, so a preview has none until the early simulators are ready.
static void build(sp_player *player, double time, unsigned extras) {
    const sp_scene *scene = player->scene;
    sp_frame *frame = &player->frame;
    sp_builder *builder = &player->builder;
    sp_assembly assembly = {
        scene, time, extras, frame, &builder->objects, &builder->poses, &builder->instances, NULL};
    const bool ready = !player->previewing || prepare(player, EARLY_SIMULATORS, time, 0) >= 1;
    builder->instances.count = 0;
    sp_build_objects(builder, scene, time, frame);
    sp_build_story(builder, scene, time, frame);
    if (ready)
        add_effects(player, &assembly, 0, EARLY_SIMULATORS);
    if (extras & SP_WITH_INSTANCES)
        sp_build_instances(builder, scene, time, frame);
    if (ready)
        assembly.fluids =
            sp_simulate(player->simulation, scene, time, extras & SP_WITH_PARTICLES, frame);
    if (!player->previewing)
        add_effects(player, &assembly, EARLY_SIMULATORS, SIMULATORS);
    frame->instances = builder->instances.items;
    frame->instance_count = builder->instances.count;
}

// Nothing happens beyond these, and within them step numbers fit 64 bits.
static double time_of(const sp_scene *scene, double seconds) {
    return fmin(fmax(sp_recording_time(&scene->clock, seconds), -1), 8 * SP_LONGEST_TIME);
}

// Roads and terrain must last as long as the trace, which a speculation's do not.
static void adopt(sp_player *player, double time, const sp_frame *speculated) {
    sp_frame own = {0};
    sp_build_story(&player->builder, player->scene, time, &own);
    player->frame = *speculated;
    player->frame.roads = own.roads;
    player->frame.road_count = own.road_count;
    player->frame.terrain = own.terrain;
}

const sp_frame *sp_player_frame(sp_player *player, double seconds, unsigned extras) {
    sp_scene *scene = player->scene;
    player->frame = (sp_frame){.time = seconds};
    sp_lock_take(&scene->lock);
    const double time = time_of(scene, seconds);
    const sp_frame *speculated = player->speculation && !player->previewing
                                     ? sp_speculation_frame(player->speculation, seconds, extras)
                                     : NULL;
    if (speculated)
        adopt(player, time, speculated);
    else
        build(player, time, extras);
    sp_lock_give(&scene->lock);
    return &player->frame;
}

const sp_frame *sp_player_preview(sp_player *player, double seconds, unsigned extras) {
    player->previewing = true;
    const sp_frame *frame = sp_player_frame(player, seconds, extras);
    player->previewing = false;
    return frame;
}

double sp_player_prepare(sp_player *player, double seconds, double budget) {
    sp_scene *scene = player->scene;
    const int64_t deadline =
        sp_wall_microseconds() + (int64_t)(fmin(budget, SP_LONGEST_STEP) * G_USEC_PER_SEC);
    sp_lock_take(&scene->lock);
    const double done = prepare(player, SIMULATORS, time_of(scene, seconds), deadline);
    sp_lock_give(&scene->lock);
    return done;
}

bool sp_player_override(sp_player *player, const sp_overrides *overrides) {
    const sp_variation variation =
        overrides ? (sp_variation){overrides->fluid, overrides->rate, overrides->restitution,
                                   overrides->friction, overrides->timestep}
                  : SP_AS_WRITTEN;
    sp_lock_take(&player->scene->lock);
    const bool accepted = sp_simulation_vary(player->simulation, player->scene, variation);
    if (accepted && player->speculation)
        sp_speculation_override(player->speculation, overrides);
    sp_lock_give(&player->scene->lock);
    return accepted;
}
