#include "base/instant.h"
#include "engine/builder.h"
#include "engine/inspect.h"
#include "engine/speculation.h"
#include "engine/trace_state.h"
#include "fluid/kernel/dispatch.h"
#include "fluid/simulation.h"
#include "scene/clock.h"

struct sp_player {
    sp_scene *scene;
    sp_world *world;
    sp_jobs *jobs;
    sp_checkpoint_store checkpoints;
    sp_simulation *simulation;
    sp_simulator *simulators[SP_EFFECT_COUNT]; // NULL for an effect that has none
    sp_speculation *speculation;               // NULL unless the trace is `realtime`
    sp_player *speculator;                     // plays the speculation's trace; NULL until needed
    sp_player_options options;
    sp_overrides overrides;
    sp_builder builder;
    sp_description description;
    sp_frame frame;
};

sp_player *sp_player_create(sp_trace *trace, const sp_player_options *options) {
    const sp_player_options given = options ? *options : (sp_player_options){0};
    sp_player *player = sp_new_zeroed(sp_player, 1);
    player->scene = trace->scene;
    player->world = &trace->world;
    player->jobs = sp_jobs_create(given.threads);
    // With 32-bit addresses, as in a page, the players of four traces share 2 GB.
    player->checkpoints =
        SP_CHECKPOINT_STORE(SP_CHECKPOINT_BUDGET / (SIZE_MAX > UINT32_MAX ? 1 : 4));
    const sp_resources resources = {player->jobs, sp_choose_lanes(given.lanes),
                                    &player->checkpoints};
    player->simulation = sp_simulation_create(player->jobs, resources.lanes, &player->checkpoints);
    for (size_t i = 0; i < SP_EFFECT_COUNT; i++)
        if (SP_ALL_EFFECTS[i]->create_simulator)
            player->simulators[i] = SP_ALL_EFFECTS[i]->create_simulator(resources);
    if (trace->realtime)
        player->speculation = sp_speculation_create(trace);
    player->options = given;
    player->overrides = SP_NO_OVERRIDES;
    return player;
}

static void release_builder(sp_builder *builder) {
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
    sp_release(&builder->carries);
    sp_release(&builder->parts);
}

static void end_speculation(sp_player *player) {
    sp_dispose(&player->speculator, sp_player_destroy);
    sp_dispose(&player->speculation, sp_speculation_destroy);
}

void sp_player_destroy(sp_player *player) {
    if (!player)
        return;
    end_speculation(player);
    for (size_t i = 0; i < SP_EFFECT_COUNT; i++)
        if (player->simulators[i])
            player->simulators[i]->destroy(player->simulators[i]);
    sp_simulation_destroy(player->simulation);
    sp_jobs_destroy(player->jobs);
    release_builder(&player->builder);
    sp_release(&player->checkpoints.series);
    sp_release(&player->description.rows);
    free(player);
}

// One run through the phases. It stops at the first effect that is not prepared by the deadline.
typedef struct pipeline {
    sp_player *player;
    sp_assembly assembly; // with no `frame` if the run only prepares
    int64_t deadline;
    double done; // the share that the last effect has prepared
} pipeline;

// Returns whether the engine is to build its own part of the phase.
static bool begin_phase(const pipeline *run, sp_phase phase) {
    if (run->done >= 1)
        run->player->world->phase = phase;
    return run->done >= 1 && run->assembly.frame;
}

static void run_effects(pipeline *run, sp_phase phase) {
    begin_phase(run, phase);
    for (size_t i = 0; i < SP_EFFECT_COUNT && run->done >= 1; i++) {
        sp_simulator *simulator = run->player->simulators[i];
        if (!simulator || SP_ALL_EFFECTS[i]->phase != phase)
            continue;
        if (simulator->prepare)
            run->done = simulator->prepare(simulator, run->player->world, run->deadline);
        if (simulator->build && run->done >= 1 && run->assembly.frame)
            simulator->build(simulator, &run->assembly);
    }
}

// Derives the world at a time, and builds `frame` unless that is NULL. Returns the share prepared.
static double run_phases(sp_player *player, double time, int64_t deadline, sp_frame *frame,
                         unsigned extras) {
    sp_scene *scene = player->scene;
    sp_builder *builder = &player->builder;
    pipeline run = {player,
                    {scene, player->world, time, extras, frame, &builder->objects, &builder->poses,
                     &builder->instances, NULL},
                    deadline,
                    1};
    player->world->time = time;
    scene->ground_view = player->world->ground;

    run_effects(&run, SP_PHASE_GROUND);
    if (frame) { // even a preview has the objects, on the ground as far as that is derived
        sp_build_story(builder, scene, time, frame);
        sp_build_objects(builder, scene, time, frame);
    }
    run_effects(&run, SP_PHASE_MATERIAL);
    player->world->ground->present_time =
        NAN; // what is simulated cannot depend on the frame's time
    run_effects(&run, SP_PHASE_WATER);
    if (extras & SP_WITH_INSTANCES) // after the water has moved the objects that float
        sp_build_instances(builder, scene, time, frame);
    if (begin_phase(&run, SP_PHASE_PARTICLES))
        run.assembly.fluids =
            sp_simulate(player->simulation, player->world, extras & SP_WITH_PARTICLES, frame);
    run_effects(&run, SP_PHASE_PARTICLES);
    run_effects(&run, SP_PHASE_MESHES);
    scene->ground_view = NULL;
    return run.done;
}

static const sp_description *describe(sp_player *player) {
    player->description.rows.count = 0;
    for (size_t i = 0; i < SP_EFFECT_COUNT; i++) {
        const sp_simulator *simulator = player->simulators[i];
        if (simulator && simulator->describe)
            simulator->describe(simulator, &player->frame, &player->description);
    }
    return &player->description;
}

static double build(sp_player *player, double time, int64_t deadline, unsigned extras) {
    sp_frame *frame = &player->frame;
    player->builder.instances.count = 0;
    const double done = run_phases(player, time, deadline, frame, extras);
    frame->instances = player->builder.instances.items;
    frame->instance_count = player->builder.instances.count;
    if (done >= 1 && extras & SP_WITH_DESCRIPTION)
        frame->description = describe(player);
    return done;
}

// Nothing happens beyond these, and within them step numbers fit 64 bits.
static double time_of(const sp_scene *scene, double seconds) {
    const double latest = scene->clock.cut_off ? scene->clock.now : 8 * SP_LONGEST_TIME;
    return fmin(fmax(sp_recording_time(&scene->clock, seconds), -1), latest);
}

// Takes the frame from the speculation, apart from the roads, which must last as
// long as the trace.
static void speculate(sp_player *player, double seconds, double time, unsigned extras) {
    if (!sp_speculation_catch_up(player->speculation))
        sp_dispose(&player->speculator, sp_player_destroy);
    sp_trace *ahead = sp_speculation_trace(player->speculation, time);
    if (!player->speculator) {
        player->speculator = sp_player_create(ahead, &player->options);
        sp_player_override(player->speculator, &player->overrides);
    }
    sp_frame own = {0};
    sp_build_story(&player->builder, player->scene, time, &own);
    player->frame = *sp_player_frame(player->speculator, seconds, extras);
    player->frame.roads = own.roads;
    player->frame.road_count = own.road_count;
}

// Returns the share prepared.
static double build_by(sp_player *player, double seconds, unsigned extras, int64_t deadline) {
    sp_scene *scene = player->scene;
    player->frame = (sp_frame){.time = seconds};
    sp_lock_acquire(&scene->lock);
    const double time = time_of(scene, seconds);
    if (scene->clock.finished)
        end_speculation(player);
    double done = 1;
    if (player->speculation && sp_clock_has_due(scene, time) &&
        (deadline == INT64_MAX || run_phases(player, time, deadline, NULL, 0) >= 1))
        speculate(player, seconds, time, extras);
    else
        done = build(player, time, deadline, extras);
    sp_lock_release(&scene->lock);
    return done;
}

const sp_frame *sp_player_frame(sp_player *player, double seconds, unsigned extras) {
    build_by(player, seconds, extras, INT64_MAX);
    return &player->frame;
}

static int64_t deadline_after(double budget) {
    return sp_wall_microseconds() + (int64_t)(fmin(budget, SP_LONGEST_STEP) * 1e6);
}

const sp_frame *sp_player_attempt(sp_player *player, double seconds, unsigned extras, double budget,
                                  double *done) {
    *done = build_by(player, seconds, extras, deadline_after(budget));
    return &player->frame;
}

double sp_player_prepare(sp_player *player, double seconds, double budget) {
    sp_scene *scene = player->scene;
    const int64_t deadline = deadline_after(budget);
    sp_lock_acquire(&scene->lock);
    const double done = run_phases(player, time_of(scene, seconds), deadline, NULL, 0);
    sp_lock_release(&scene->lock);
    return done;
}

bool sp_player_override(sp_player *player, const sp_overrides *overrides) {
    const sp_overrides settings = overrides ? *overrides : SP_NO_OVERRIDES;
    sp_lock_acquire(&player->scene->lock);
    const bool accepted = sp_simulation_override(player->simulation, player->scene, settings);
    if (accepted)
        player->overrides = settings;
    if (accepted && player->speculator)
        sp_player_override(player->speculator, &settings);
    sp_lock_release(&player->scene->lock);
    return accepted;
}
