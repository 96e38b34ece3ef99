#include "effects/history.h"

sp_history sp_history_of(const sp_solver_type *type, sp_checkpoint_store *store,
                         uint64_t interval) {
    return (sp_history){
        .type = type, .store = store, .series = {&type->checkpoint, .interval = interval}};
}

void sp_history_release(sp_history *history) {
    sp_checkpoints_clear(history->store, &history->series);
    sp_dispose(&history->last_final, history->type->checkpoint.destroy);
}

static double time_of(const sp_history *history) {
    return history->type->save(history, false).time;
}

// Starts from the latest state that is known to hold at or before `time`.
static void choose_start(sp_history *history, const sp_clock *clock, double time) {
    const sp_solver_type *type = history->type;
    if (sp_lookahead_must_restore(&history->lookahead, clock) ||
        (history->last_final && time_of(history) > time)) {
        type->restore(history, history->last_final);
        sp_dispose(&history->last_final, type->checkpoint.destroy);
        history->lookahead.provisional = false;
    }
    const uint32_t count = sp_count_until(&history->series.checkpoints, time);
    const sp_checkpoint best =
        count > 0 ? history->series.checkpoints.items[count - 1] : (sp_checkpoint){0};
    if (time_of(history) > fmax(time, 0) || time_of(history) < best.time)
        type->restore(history, best.state);
}

static bool step(sp_history *history, const sp_clock *clock, double time) {
    const sp_solver_type *type = history->type;
    if (!history->last_final && type->step(history, sp_final_time(clock, time))) {
        if (sp_checkpoint_is_due(&history->series, type->save(history, false).work))
            sp_checkpoint_add(history->store, &history->series, type->save(history, true));
        sp_checkpoints_trim(history->store);
        return true;
    }
    if (sp_lookahead_must_save(&history->lookahead, time))
        history->last_final = type->save(history, true).state;
    return history->last_final && type->step(history, time);
}

double sp_history_seek(sp_history *history, const sp_clock *clock, double time, int64_t deadline) {
    choose_start(history, clock, time);
    history->start = fmin(time_of(history), time == history->goal ? history->start : INFINITY);
    history->goal = time;
    while (step(history, clock, time))
        if (deadline < INT64_MAX && time_of(history) < time && sp_wall_microseconds() > deadline)
            return fmin((time_of(history) - history->start) / (time - history->start), 0.999);
    return 1;
}
