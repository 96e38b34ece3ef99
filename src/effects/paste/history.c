#include "effects/paste/history.h"

#include "scene/clock.h"

static void keep(sp_history *history) {
    const sp_paste_state *state = &history->body.state;
    *sp_push(&history->checkpoints) = sp_paste_state_copy(state);
    history->shelf->count++;
    history->shelf->bytes += sp_paste_state_bytes(state);
}

static void discard(const sp_history *history, sp_paste_state *checkpoint) {
    history->shelf->count--;
    history->shelf->bytes -= sp_paste_state_bytes(checkpoint);
    sp_paste_state_release(checkpoint);
}

void sp_history_open(sp_history *history, sp_paste_scratch *scratch, sp_shelf *shelf,
                     sp_flow flow) {
    *history = (sp_history){.body = {.scratch = scratch, .flow = flow, .state = SP_NEW_PASTE},
                            .shelf = shelf};
    *sp_push(&history->checkpoints) = SP_NEW_PASTE;
}

void sp_history_close(sp_history *history) {
    for (uint32_t i = 1; i < history->checkpoints.count; i++)
        discard(history, &history->checkpoints.items[i]);
    sp_release(&history->checkpoints);
    if (history->provisional)
        sp_paste_state_release(&history->edge);
    sp_paste_state_release(&history->body.state);
    sp_hash_grid_release(&history->body.asleep);
}

static const sp_paste_state *checkpoint_before(const sp_history *history, double time) {
    uint32_t low = 0;
    for (uint32_t high = history->checkpoints.count - 1; low < high;) {
        const uint32_t middle = (low + high + 1) / 2;
        if (sp_tick_time(history->checkpoints.items[middle].step) <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return &history->checkpoints.items[low];
}

void sp_history_aim(sp_history *history, double time) {
    sp_paste_body *body = &history->body;
    const sp_clock *clock = &body->flow.scene->clock;
    if (history->provisional &&
        (history->statements != clock->statements || history->live_edge != sp_live_edge(clock) ||
         sp_tick_time(body->state.step) > time)) {
        sp_paste_set_state(body, history->edge);
        history->provisional = false;
    }
    const sp_paste_state *checkpoint = checkpoint_before(history, time);
    if (sp_tick_time(body->state.step) > time || checkpoint->step > body->state.step)
        sp_paste_set_state(body, sp_paste_state_copy(checkpoint));
}

bool sp_history_step(sp_history *history, double time) {
    sp_paste_body *body = &history->body;
    const sp_clock *clock = &body->flow.scene->clock;
    const double live_edge = sp_live_edge(clock);
    if (history->provisional)
        return sp_paste_advance(body, time);
    if (sp_paste_advance(body, time < live_edge ? time : sp_instant_before(live_edge))) {
        const int64_t interval = history->shelf->interval;
        if (body->state.work / interval > sp_last(&history->checkpoints)->work / interval)
            keep(history);
        return true;
    }
    if (time < live_edge || sp_paste_is_at(body, time))
        return false;
    history->provisional = true;
    history->edge = sp_paste_state_copy(&body->state);
    history->statements = clock->statements;
    history->live_edge = live_edge;
    return sp_paste_advance(body, time);
}

void sp_history_thin(sp_history *history) {
    const int64_t interval = history->shelf->interval;
    sp_paste_state *checkpoints = history->checkpoints.items;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < history->checkpoints.count; i++)
        if (checkpoints[i].work / interval > checkpoints[kept - 1].work / interval)
            checkpoints[kept++] = checkpoints[i];
        else
            discard(history, &checkpoints[i]);
    history->checkpoints.count = kept;
}
