#include "effects/water/history.h"

#include "base/instant.h"
#include "effects/water/step.h"
#include "effects/water/wetting.h"
#include "scene/clock.h"

enum { BUDGET = 64 << 20, SLICES = 256 };

void sp_water_history_release(sp_water_history *history) {
    sp_each(checkpoint, &history->checkpoints) {
        sp_water_state_release(checkpoint);
    }
    sp_release(&history->checkpoints);
    sp_water_state_release(&history->latest);
    sp_water_state_release(&history->shown);
}

static double last_kept(const sp_water_history *history) {
    return history->checkpoints.count > 0 ? sp_last(&history->checkpoints)->time : 0;
}

static bool is_due(const sp_water_history *history, const sp_water_state *state) {
    return state->steps % ((uint64_t)1 << history->thinnings) == 0;
}

static void keep(sp_water_history *history, sp_water_state checkpoint) {
    history->bytes += sp_water_state_size(&checkpoint, last_kept(history));
    *sp_push(&history->checkpoints) = checkpoint;
}

static void drop_every_other(sp_water_history *history) {
    const uint32_t count = history->checkpoints.count;
    history->thinnings++;
    history->bytes = history->checkpoints.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        sp_water_state *checkpoint = &history->checkpoints.items[i];
        if (is_due(history, checkpoint))
            keep(history, *checkpoint);
        else
            sp_water_state_release(checkpoint);
    }
}

// Says whether there was a step to take.
static bool step_towards(sp_water_history *history, const sp_scene *scene, double limit) {
    if (!sp_step_water(&history->latest, scene, limit))
        return false;
    if (history->latest.time > last_kept(history) && is_due(history, &history->latest)) {
        sp_water_state checkpoint = {0};
        sp_water_state_copy(&checkpoint, &history->latest);
        keep(history, checkpoint);
    }
    if (history->bytes > BUDGET && history->checkpoints.count > SLICES)
        drop_every_other(history);
    return true;
}

// Starts from the last state that is known before a time, and gives how far steps may be kept.
static double aim(sp_water_history *history, const sp_scene *scene, double time) {
    static const sp_water_state start;
    const double live_edge = sp_live_edge(&scene->clock);
    const double limit = time < live_edge ? time : sp_instant_before(live_edge);
    const uint32_t count = sp_count_until(&history->checkpoints, limit);
    const sp_water_state *best = count > 0 ? &history->checkpoints.items[count - 1] : &start;
    if (history->latest.time > limit || history->latest.time < best->time)
        sp_water_state_copy(&history->latest, best);
    return limit;
}

// The first half of the work is counted as wetting the ground.
double sp_water_history_prepare(sp_water_history *history, const sp_scene *scene, double time,
                                int64_t deadline) {
    const sp_wetting *wetting = scene->water->wetting;
    const double limit = aim(history, scene, time);
    while (wetting->reached < limit) {
        sp_wet_until(scene, fmin(fmax(wetting->reached, 0) + fmax(limit / SLICES, 1), limit));
        if (wetting->reached < limit && sp_wall_microseconds() > deadline)
            return wetting->reached / limit / 2;
    }
    while (step_towards(history, scene, limit))
        if (history->latest.time < limit && sp_wall_microseconds() > deadline)
            return fmin((1 + history->latest.time / limit) / 2, 0.999);
    return 1;
}

const sp_water_state *sp_water_at(sp_water_history *history, const sp_scene *scene, double time) {
    const double limit = aim(history, scene, time);
    while (step_towards(history, scene, limit)) {
    }
    sp_water_state_copy(&history->shown, &history->latest);
    while (limit < time && sp_step_water(&history->shown, scene, time)) {
    }
    sp_show_water(&history->shown, scene, time);
    return &history->shown;
}
