// Paste is a function of the trace and the time, and getting to a time costs little.
#include "effects/paste/paste.h"
#include "engine/trace_state.h"
#include "fluid/kernel/dispatch.h"
#include "support/paste.h"

// It pours, bursts, dies, rides, is pushed, falls, idles, moves house and changes its kind.
static const char busy[] = "CLASS C empty; CREATE Table C; PLACE Table AT (0,0.3,0); CREATE Tool "
                           "C; PLACE Tool AT (6,0,0);" PASTE_OF("SET 0.3") FLOOR NOZZLE
    "SETSIZE P 0.03 0.04; SETLIFE P 3; SETAGING P ALPHA 0; PLACE P AT (0,0.5,0);"
    "ADDBOUNCE P DISC (0,0,0) (0,1,0) 0.2 ON Table; ADDBOUNCE P PLANE (0,0,0) (1,0,0) ON Tool;"
    "TIME 0; SETRATE P 90; TIME 0.5001; BURST P 30; SETLIFE P 1h; TIME 1; SETRATE P 0;"
    "TIME 1.5; SLIDE Table (0.1,0.1,0) 0.4; TIME 2; SLIDE Tool (-5.9,0,0) 1; TIME 3.25;"
    "DESTROY Table; TIME 4; SETSIZE P 0.01; SETLIFE P 0.4; PLACE P AT (-900,0.05,0); BURST P 20;"
    "TIME 4.5; PASTE P Z 60; TIME 600; SETSIZE P 0.05; PLACE P AT (0,0.4,0); SETRATE P 30;"
    "ADDSINK P INSIDE SPHERE (0,0,0) 0.1; TIME 600.5; DESTROY P; TIME 602;";

static const double times[] = {0,    0.31,  0.5001, 0.75, 1.2,   1.7,    1.95,  2.6,    3.01, 3.25,
                               3.47, 4.001, 4.39,   4.7,  333.3, 600.04, 600.5, 600.77, 601.9};

enum { TIMES = G_N_ELEMENTS(times) };

static uint64_t digest(sp_player *player, double time) {
    return sp_frame_hash(sp_player_frame(player, time, SP_WITH_PARTICLES));
}

static uint64_t by_seeking(sp_trace *trace, double time, sp_player_options options) {
    sp_player *fresh = sp_player_create(trace, &options);
    const uint64_t hash = digest(fresh, time);
    sp_player_destroy(fresh);
    return hash;
}

static void check_piping(const uint64_t *known) {
    g_autoptr(replay) live = replay_open((sp_trace_options){0});
    int next = 0;
    for (const char *at = busy; *at; at++) {
        sp_trace_feed(live->trace, at, 1);
        if (*at != ';')
            continue;
        const double edge = sp_trace_progress(live->trace).end;
        for (; next < TIMES && times[next] < edge; next++)
            assert_int_equal(digest(live->player, times[next]), known[next]);
        digest(live->player, edge);
        digest(live->player, edge + 0.27);
    }
    assert_int_equal(next, TIMES);
}

TEST(every_route_gives_one_hash) {
    g_autoptr(replay) run = replay_of(busy);
    uint64_t known[TIMES];
    for (int i = 0; i < TIMES; i++)
        known[i] = by_seeking(run->trace, times[i], (sp_player_options){1, 4 << i % 3});
    for (int i = 0; i < TIMES; i++) {
        for (int frame = 9; frame > 0; frame--)
            sp_player_frame(run->player, times[i] - frame / 61.0, 0);
        assert_int_equal(digest(run->player, times[i]), known[i]);
    }
    for (int i = TIMES - 1; i >= 0; i--)
        assert_int_equal(digest(run->player, times[i]), known[i]);
    for (int i = 0; i < TIMES; i++)
        assert_int_equal(digest(run->player, times[i * 7 % TIMES]), known[i * 7 % TIMES]);
    check_piping(known);
}

TEST(a_crowd_is_the_same_on_any_threads_and_lanes) {
    g_autoptr(replay) run = replay_of(PASTE_OF("SET 0.02") FLOOR
                                      "PLACE P AT (0,0,0); SETSOURCE P BOX (0,0,0) (0.5,0.2,0.5);"
                                      "SETSIZE P 0.02 0.03; BURST P 2500;");
    const uint64_t known = by_seeking(run->trace, 0.06, (sp_player_options){1, 4});
    assert_int_equal(by_seeking(run->trace, 0.06, (sp_player_options){2, 8}), known);
    assert_int_equal(by_seeking(run->trace, 0.06, (sp_player_options){3, 16}), known);
}

// A paste simulator on its own, so that its effort can be read.
typedef struct rig {
    replay *run;
    sp_jobs *jobs;
    sp_checkpoint_store *store;
    sp_simulator *simulator;
    uint64_t digest; // of the last visit
} rig;

static rig rig_of(const char *text, size_t budget) {
    sp_jobs *jobs = sp_jobs_create(1);
    sp_checkpoint_store *store = sp_new(sp_checkpoint_store, 1);
    *store = SP_CHECKPOINT_STORE(budget);
    return (rig){replay_of(text), jobs, store,
                 sp_paste_effect.create_simulator((sp_resources){jobs, sp_choose_lanes(0), store}),
                 0};
}

static void rig_clear(rig *own) {
    own->simulator->destroy(own->simulator);
    assert_int_equal(own->store->bytes, 0);
    sp_release(&own->store->series);
    free(own->store);
    sp_jobs_destroy(own->jobs);
    replay_close(own->run);
}

// These traces deposit nothing, so the earlier phases have no work.
static double prepare(rig *own, double time, int64_t deadline) {
    sp_world *world = &own->run->trace->world;
    world->time = time;
    world->phase = SP_PHASE_PARTICLES;
    return own->simulator->prepare(own->simulator, world, deadline);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rig, rig_clear)

// Returns the seconds that it simulated. P must be the trace's first object.
static double visit(rig *own, double time) {
    const double before = sp_paste_effort_of(own->simulator).seconds;
    prepare(own, time, INT64_MAX);
    sp_fluid fluid = {0};
    sp_frame frame = {.fluid_count = 1};
    own->simulator->build(own->simulator, &(sp_assembly){.scene = own->run->trace->scene,
                                                         .world = &own->run->trace->world,
                                                         .time = time,
                                                         .frame = &frame,
                                                         .fluids = &fluid});
    own->digest = frame.effects_digest;
    return sp_paste_effort_of(own->simulator).seconds - before;
}

static const char wall[] = PASTE_OF("SET 0.05") FLOOR
    "SETSOURCE P DISC (0,0,0) (1,0,0) 0.03; PLACE P AT (0,0.035,0);"
    "DEFINE LAYER by { SLIDE P (0,0.06,0) 0; SLIDE P ($by,0,0) 0.5; }"
    "DEFINE LAYERS { LAYER 0.4; AFTER 0.5 LAYER -0.4; }"
    "TIME 0; SLIDE P (0,-0.06,0) 0; SETRATE P 200; REPEAT 10 1 LAYERS; TIME 10; SETRATE P 0;";

TEST(a_seek_in_a_played_wall_simulates_a_quarter_of_a_second_at_most) {
    g_auto(rig) own = rig_of(wall, 256 << 20);
    assert_near(visit(&own, 28800), 10.5, 0.5);
    for (int i = 0; i < 40; i++)
        assert_true(visit(&own, fmod(i * 6.1803, 11)) <= 0.25);
    assert_true(visit(&own, 20000) <= 0.25);
    assert_near(visit(&own, 19000) + visit(&own, 30000), 0, 0);
}

TEST(checkpoints_thin_to_their_budget_and_change_nothing) {
    enum { BUDGET = 250000 };
    g_auto(rig) roomy = rig_of(wall, 256 << 20);
    g_auto(rig) tight = rig_of(wall, BUDGET);
    visit(&roomy, 12);
    visit(&tight, 12);
    assert_true(roomy.store->bytes > 2 * BUDGET);
    assert_true(tight.store->bytes <= BUDGET);
    for (int i = 5; i > 0; i--) {
        visit(&roomy, i * 1.9);
        assert_true(visit(&tight, i * 1.9) <= 2);
        assert_int_equal(tight.digest, roomy.digest);
    }
}

TEST(preparing_makes_headway_past_its_deadline_and_changes_nothing) {
    g_auto(rig) prepared = rig_of(wall, 256 << 20);
    g_auto(rig) direct = rig_of(wall, 256 << 20);
    int turns = 0;
    for (double done = 0; done < 1; turns++) {
        const double before = done;
        done = prepare(&prepared, 1, 0);
        assert_true(done >= before && turns <= 480);
    }
    assert_true(turns > 400);
    assert_near(visit(&prepared, 1), 0, 0);
    visit(&direct, 1);
    assert_int_equal(prepared.digest, direct.digest);
}

TEST(a_surface_that_moves_far_away_is_seldom_looked_at) {
    g_auto(rig) own = rig_of(PASTE_OF("SET 0") FLOOR
                             "PLACE P AT (0,0.02,0); BURST P 1; CLASS C empty; CREATE T C;"
                             "PLACE T AT (9,0,0); ADDBOUNCE P DISC (0,0,0) (1,0,0) 1 ON T;"
                             "TIME 0; SLIDE T (600,0,0) 600;",
                             256 << 20);
    assert_true(visit(&own, 28800) < 600.0 / 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_route_gives_one_hash),
        cmocka_unit_test(a_crowd_is_the_same_on_any_threads_and_lanes),
        cmocka_unit_test(preparing_makes_headway_past_its_deadline_and_changes_nothing),
        cmocka_unit_test(a_seek_in_a_played_wall_simulates_a_quarter_of_a_second_at_most),
        cmocka_unit_test(checkpoints_thin_to_their_budget_and_change_nothing),
        cmocka_unit_test(a_surface_that_moves_far_away_is_seldom_looked_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
