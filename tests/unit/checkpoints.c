// The checkpoint store, and the history that steps a solver by way of it.
#include "effects/history.h"
#include "support/check.h"

enum { STATE_BYTES = 100 };

// Adds `rate` to a total in each step of one second. Changing `rate` stands for more input.
typedef struct counter_state {
    int steps, total;
} counter_state;

typedef struct counter {
    sp_history history;
    counter_state now;
    int rate, steps_taken;
} counter;

static bool step(sp_history *history, double limit) {
    counter *self = (counter *)history;
    if (self->now.steps + 1 > limit)
        return false;
    self->now = (counter_state){self->now.steps + 1, self->now.total + self->rate};
    self->steps_taken++;
    return true;
}

static sp_checkpoint save(const sp_history *history, bool copy) {
    const counter_state *now = &((const counter *)history)->now;
    return (sp_checkpoint){now->steps, (uint64_t)now->steps,
                           copy ? sp_duplicate(now, sizeof *now) : NULL, 0};
}

static void restore(sp_history *history, const void *saved) {
    ((counter *)history)->now = saved ? *(const counter_state *)saved : (counter_state){0};
}

static size_t size(const void *saved, double previous) {
    (void)saved;
    (void)previous;
    return STATE_BYTES;
}

static const sp_solver_type counter_type = {step, save, restore, {size, free}};

static int total_at(counter *self, const sp_clock *clock, double time) {
    self->steps_taken = 0;
    assert_true(sp_history_seek(&self->history, clock, time, INT64_MAX) == 1);
    return self->now.total;
}

TEST(two_solvers_share_one_budget_and_stay_evenly_covered) {
    sp_checkpoint_store store = SP_CHECKPOINT_STORE((size_t)40 * STATE_BYTES);
    const sp_clock ended = {.finished = true};
    counter solvers[2];
    for (int i = 0; i < 2; i++)
        solvers[i] = (counter){sp_history_of(&counter_type, &store, 1), .rate = i + 1};
    for (int time = 1; time <= 1000; time++)
        for (int i = 0; i < 2; i++) {
            assert_int_equal(total_at(&solvers[i], &ended, time), (i + 1) * time);
            assert_true(store.bytes <= store.budget);
        }
    // Thinning leaves at least half of 40 checkpoints for 2,000 steps.
    for (int time = 999; time >= 0; time -= 37)
        for (int i = 0; i < 2; i++) {
            assert_int_equal(total_at(&solvers[i], &ended, time), (i + 1) * time);
            assert_true(solvers[i].steps_taken <= 2000 / 20);
        }
    for (int i = 0; i < 2; i++)
        sp_history_release(&solvers[i].history);
    assert_int_equal(store.bytes, 0);
    assert_int_equal(store.series.count, 0);
    sp_release(&store.series);
}

TEST(steps_past_the_live_edge_last_only_until_more_input_arrives) {
    sp_checkpoint_store store = SP_CHECKPOINT_STORE(SP_CHECKPOINT_BUDGET);
    sp_clock clock = {.now = 10.5, .statements = 1};
    counter solver = {sp_history_of(&counter_type, &store, 1), .rate = 1};
    assert_int_equal(total_at(&solver, &clock, 20), 20);
    assert_int_equal(total_at(&solver, &clock, 21), 21);
    assert_int_equal(solver.steps_taken, 1);
    clock.statements++;
    solver.rate = 100;
    assert_int_equal(total_at(&solver, &clock, 21), 10 + 11 * 100);
    assert_int_equal(total_at(&solver, &clock, 15), 10 + 5 * 100);
    assert_int_equal(total_at(&solver, &clock, 7), 7);
    sp_history_release(&solver.history);
    sp_release(&store.series);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_solvers_share_one_budget_and_stay_evenly_covered),
        cmocka_unit_test(steps_past_the_live_edge_last_only_until_more_input_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
