#include "engine/builder.h"
#include "engine/inspect.h"
#include "engine/rehearsal.h"
#include "engine/trace_state.h"
#include "fluid/simulation.h"
#include "scene/clock.h"

struct sp_player {
    sp_scene *scene;
    sp_jobs *jobs;
    sp_simulation *simulation;
    sp_rehearsal *rehearsal; // NULL unless the trace is `realtime`
    sp_builder builder;
    sp_frame frame;
};

sp_player *sp_player_create(sp_trace *trace, const sp_player_options *options) {
    sp_player *player = g_new0(sp_player, 1);
    player->scene = trace->scene;
    player->jobs = sp_jobs_create(options ? options->threads : 0);
    player->simulation = sp_simulation_create(player->jobs, options ? options->lanes : 0);
    if (trace->text)
        player->rehearsal = sp_rehearsal_create(trace, options ? *options : (sp_player_options){0});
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
    g_clear_pointer(&player->rehearsal, sp_rehearsal_destroy);
    sp_simulation_destroy(player->simulation);
    sp_jobs_destroy(player->jobs);
    sp_builder_release(&player->builder);
    g_free(player);
}

static void build(sp_player *player, double time, unsigned extras) {
    const sp_scene *scene = player->scene;
    sp_frame *frame = &player->frame;
    sp_build_objects(&player->builder, scene, time, frame);
    if (extras & SP_WITH_INSTANCES)
        sp_build_instances(&player->builder, scene, time, frame);
    sp_build_story(&player->builder, scene, time, frame);
    sp_simulate(player->simulation, scene, time, extras & SP_WITH_PARTICLES, frame);
}

// Roads and terrain must last as long as the trace, which a rehearsal's do not.
static void adopt(sp_player *player, double time, const sp_frame *rehearsed) {
    sp_frame own = {0};
    sp_build_story(&player->builder, player->scene, time, &own);
    player->frame = *rehearsed;
    player->frame.roads = own.roads;
    player->frame.road_count = own.road_count;
    player->frame.terrain = own.terrain;
}

const sp_frame *sp_player_frame(sp_player *player, double seconds, unsigned extras) {
    sp_scene *scene = player->scene;
    player->frame = (sp_frame){.time = seconds};
    sp_lock_take(&scene->lock);
    // Nothing happens beyond these, and within them step numbers fit 64 bits.
    const double time =
        fmin(fmax(sp_recording_time(&scene->clock, seconds), -1), 8 * SP_LONGEST_TIME);
    const sp_frame *rehearsed =
        player->rehearsal ? sp_rehearsal_frame(player->rehearsal, seconds, extras) : NULL;
    if (rehearsed)
        adopt(player, time, rehearsed);
    else
        build(player, time, extras);
    sp_lock_give(&scene->lock);
    return &player->frame;
}

bool sp_player_try(sp_player *player, const sp_tryout *tryout) {
    const sp_variation variation =
        tryout ? (sp_variation){tryout->fluid, tryout->rate, tryout->restitution, tryout->friction,
                                tryout->timestep}
               : SP_AS_WRITTEN;
    sp_lock_take(&player->scene->lock);
    const bool accepted = sp_simulation_vary(player->simulation, player->scene, variation);
    if (accepted && player->rehearsal)
        sp_rehearsal_try(player->rehearsal, tryout);
    sp_lock_give(&player->scene->lock);
    return accepted;
}
