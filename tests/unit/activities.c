// Waiting statements, interruptions, states and the machines.
#include "base/angles.h"
#include "engine/inspect.h"
#include "support/replay.h"

#define SETUP "CLASS C dump-truck; CREATE A C; PLACE A AT (0,0,0); PATH P (0,0,0) (100,0,0);"
#define PIT                                                                                        \
    "CLASS E excavator; CLASS T dump-truck; CREATE E E; PLACE E AT (0,0,0); SHOW E:teeth;"         \
    "CREATE T T; PLACE T AT (1,0,-6.5);\n"

TEST(ties_run_as_written_and_ahead_of_their_time) {
    g_autoptr(replay) run =
        replay_of(SETUP "TIME 0.1; AFTER 0.2 SLIDE A (1,0,0) 0; AFTER 0.2 SCALE A (2,2,2) 0;"
                        "AFTER 0.2 TGTSCALE A (3,3,3) 0; TIME 0.3; PLACE A AT (7,0,0);"
                        "REPEAT 3 2 SLIDE A (0,1,0) 0;");
    assert_near3(object_at(run, 0.3, "A")->position, 7, 1, 0, 0);
    assert_near(object_at(run, 0.3, "A")->scale[0], 3, 0);
    assert_near(object_at(run, 4.29, "A")->position[1], 2, 0);
    assert_near(object_at(run, 99, "A")->position[1], 3, 0);
}

TEST(a_pause_shifts_motions_parts_and_waiting_statements) {
    g_autoptr(replay) run =
        replay_of(SETUP "MOVE A P 10; ROTATE A:bed VERT 40 4; AFTER 3 LABEL A late;"
                        "TIME 2; PAUSE A; AFTER 10 RESUME A; SCALE A (9,1,1) 8;");
    assert_near(object_at(run, 11, "A")->position[0], 20, 1e-9);
    assert_near(object_at(run, 11, "A:bed")->pitch, 20, 1e-9);
    assert_near(object_at(run, 11, "A")->scale[0], 1, 0);
    assert_string_equal(object_at(run, 12.9, "A")->label, "");
    assert_string_equal(object_at(run, 13, "A")->label, "late");
    assert_near(object_at(run, 13, "A")->position[0], 30, 1e-9);
    assert_near(object_at(run, 13, "A:bed")->pitch, 30, 1e-9);
    assert_near(object_at(run, 13, "A")->scale[0], 2, 1e-9);
}

TEST(stop_cancels_in_place) {
    g_autoptr(replay) run =
        replay_of(SETUP "MOVE A P 10; REPEAT 9 4 ROTATE A:bed VERT 4 4; TIME 5; STOP A;"
                        "TIME 6; RESUME A;");
    assert_near(object_at(run, 50, "A")->position[0], 50, 1e-9);
    assert_near(object_at(run, 50, "A:bed")->pitch, 5, 1e-9);
    assert_near(sp_trace_progress(run->trace).end, 6, 0);
}

TEST(states_add_up_and_make_bars) {
    g_autoptr(replay) run =
        replay_of(SETUP "TIME 100; STATE A idle; TIME 103; STATE A busy; TIME 104;"
                        "STATE A idle; STATECOLOR busy red; TIME 110;");
    const sp_object *object = object_at(run, 106, "A");
    assert_int_equal(object->state, 0);
    assert_near(object->state_times[0].seconds, 5, 0);
    assert_near(object->state_times[1].seconds, 1, 0);
    sp_gantt_bar bars[4];
    assert_int_equal(sp_trace_gantt_bars(run->trace, object->id, 103.5, 200, bars, 4), 2);
    assert_near(bars[0].from, 103, 0);
    assert_near3(bars[0].state.color, 1, 0, 0, 0);
    assert_near(bars[1].to, 110, 0);
}

TEST(the_timeline_knows_pace_events_and_idleness) {
    g_autoptr(replay) run =
        replay_of("UNITS TIME min;" SETUP "MOVE A P 1; STAT s 2; TIME 10; VIEWRATIO 5;"
                  "TIME 20; MOVE A P 1; STAT s 7;");
    assert_near(sp_trace_play(run->trace, 0, 12), 1200, 1e-9);
    assert_near(sp_trace_play(run->trace, 1200, -3), 540, 1e-9);
    assert_near(sp_trace_playing_time(run->trace, 0, 1200), 12, 1e-9);
    assert_near(sp_trace_next_event(run->trace, 600, 1), 1200, 0);
    assert_near(sp_trace_next_event(run->trace, 600, -1), 0, 0);
    assert_near(sp_trace_skip_idle(run->trace, 30, 1), 30, 0);
    assert_near(sp_trace_skip_idle(run->trace, 90, 1), 1200, 0);
    assert_near(sp_trace_skip_idle(run->trace, 900, -1), 60, 0);
    sp_sample samples[2];
    sp_trace_series(run->trace, "s", 0, 1200, samples, 2);
    assert_near(samples[0].high, 2, 0);
    assert_near(samples[1].last, 7, 0);
}

TEST(the_hook_reaches_its_point_from_any_stance) {
    g_autoptr(replay) run = replay_with(
        (sp_trace_options){0},
        "CLASS K tower-crane SCALE 0.8; CREATE K K; PLACE K AT (5,2,5); HORIZORIENT K 130;"
        "HOOKTO K (-9,3,20) 10; TIME 10; HOOKTO K (11,20,4) 10; TIME 20;\n"
        "HOOKTO K (90,0,0) 5;");
    assert_one_diagnostic(run, SP_CODE_OUT_OF_REACH, 2, "out of reach");
    assert_near3(object_at(run, 10, "K:hook")->position, -9, 3, 20, 1e-6);
    assert_near3(object_at(run, 30, "K:hook")->position, 11, 20, 4, 1e-6);
    assert_near3(object_at(run, 10.01, "K:hook")->position, -9, 3, 20, 1e-3); // it starts gently
}

// Returns the bucket's lowest point, and fails if any of it is in the truck's bounds.
static double check_bucket(const sp_frame *frame) {
    double lowest = INFINITY;
    for (size_t i = 0; i < frame->instance_count; i++) {
        const sp_instance *drawn = &frame->instances[i];
        for (size_t m = 0; strcmp(drawn->part->name, "bucket") == 0 && m < drawn->part->mesh_count;
             m++) {
            for (size_t v = 0; v < drawn->part->meshes[m].vertex_count; v++) {
                const float *own = drawn->part->meshes[m].vertices[v].position;
                double at[3];
                for (int a = 0; a < 3; a++)
                    at[a] = drawn->position[a] + own[0] * drawn->axes[0][a] +
                            own[1] * drawn->axes[1][a] + own[2] * drawn->axes[2][a];
                assert_false(fabs(at[0] - 1) < 4.2 && at[1] < 3.36 && fabs(at[2] + 6.5) < 1.5);
                lowest = fmin(lowest, at[1]);
            }
        }
    }
    return lowest;
}

TEST(a_pass_reaches_the_dirt_and_clears_the_ground_and_the_truck) {
    static const sp_vec3 points[] = {{7, 0, 2}, {4, 0, 0}, {-9, 0, 3}, {0, 2, 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        g_autofree char *text =
            g_strdup_printf(PIT "REPEAT 2 20 DIG E (%g,%g,%g) T 20 VOLUME 0.001;", points[i].x,
                            points[i].y, points[i].z);
        g_autoptr(replay) run = replay_of(text);
        double nearest = INFINITY;
        sp_vec3 last = sp_vec3_load(object_at(run, 0, "E:teeth")->position);
        for (int tick = 0; tick <= 400; tick++) {
            assert_true(check_bucket(sp_player_frame(run->player, tick / 10.0, SP_WITH_INSTANCES)) >
                        -0.01);
            const sp_vec3 teeth = sp_vec3_load(object_at(run, tick / 10.0, "E:teeth")->position);
            assert_true(sp_distance(teeth, last) < 1.5);
            nearest = fmin(nearest, sp_distance(teeth, points[i]));
            last = teeth;
        }
        assert_true(nearest < 0.5);
        const sp_fluid *dirt = fluid_at(run, 19, "E.dirt");
        assert_true(dirt->live > 100 && dirt->low[0] > -2.6 && dirt->high[0] < 2.8);
        assert_true(dirt->low[2] > -7.8 && dirt->high[2] < -5.2 && dirt->low[1] > 1.4);
    }
}

TEST(what_is_out_of_reach_is_named) {
    g_autoptr(replay) far = replay_with((sp_trace_options){0}, PIT "DIG E (14,0,0) T 20;");
    assert_one_diagnostic(far, SP_CODE_OUT_OF_REACH, 2, "the point is out of reach");
    g_autoptr(replay) gone =
        replay_with((sp_trace_options){0}, PIT "PLACE T AT (0,0,20); DIG E (7,0,0) T 9;");
    assert_one_diagnostic(gone, SP_CODE_OUT_OF_REACH, 2, "the truck is out of reach");
}

TEST(dirt_stops_while_the_tipper_is_paused) {
    g_autoptr(replay) run = replay_of(SETUP "TIP A 20; TIME 9; PAUSE A; TIME 19; RESUME A;");
    assert_true(fluid_at(run, 8.9, "A.dirt")->live > 100 &&
                fluid_at(run, 8.9, "A.dirt")->high[0] < -3);
    assert_int_equal(fluid_at(run, 18, "A.dirt")->live, 0);
    assert_true(object_at(run, 18, "A:bed")->pitch > 45);
    assert_true(fluid_at(run, 21, "A.dirt")->live > 100);
    assert_true(object_at(run, 29, "A:bed")->pitch > 0);
    assert_near(object_at(run, 30, "A:bed")->pitch, 0, 0);
    assert_int_equal(fluid_at(run, 30, "A.dirt")->live, 0);
}

TEST(a_pass_of_a_repeat_ends_before_the_next_begins) {
    g_autoptr(replay) run = replay_of(SETUP "DEFINE BLINK x { HIDE $x; AFTER 10 SHOW $x; }"
                                            "REPEAT 3 10 BLINK A; AFTER 20 PLACE A AT (1,0,0);");
    for (int time = 5; time < 40; time += 10)
        assert_int_equal(object_at(run, time, "A")->visible, time > 30);
}

TEST(ties_go_by_the_text_however_many_times_they_were_put_off) {
    g_autoptr(replay) run =
        replay_of(SETUP "AFTER 5 AFTER 5 LABEL A first; AFTER 10 LABEL A second;"
                        "REPEAT 3 10 PLACE A AT (1,0,0); AFTER 20 PLACE A AT (2,0,0);");
    assert_string_equal(object_at(run, 10, "A")->label, "second");
    assert_near(object_at(run, 20, "A")->position[0], 2, 0);
}

TEST(epoch_times_tie_as_small_ones_do) {
    g_autoptr(replay) run = replay_of(
        SETUP "FUZZYOBJECT F; PLACE F AT (0,0,0); TIME 1700000000; SETRATE F 10;"
              "AFTER 0.3 LABEL A first; AFTER 0.3 HIDE A; TIME 1700000000.3; LABEL A second;");
    assert_false(object_at(run, 1700000000.3, "A")->visible);
    assert_string_equal(object_at(run, 1700000001, "A")->label, "second");
    for (int tenth = 1; tenth < 10; tenth++)
        assert_int_equal(fluid_at(run, 1700000000 + tenth / 10.0, "F")->live, tenth);
}

TEST(a_defined_repair_ends_the_pause_that_it_waits_in) {
    g_autoptr(replay) run =
        replay_of(SETUP "DEFINE GO x { RESUME $x; } DEFINE FIX x { GO $x; }"
                        "TIME 0; MOVE A P 10; TIME 5; PAUSE A; AFTER 10 FIX A;");
    assert_near(object_at(run, 17, "A")->position[0], 70, 1e-9);
}

TEST(what_a_pause_holds_is_destroyed_with_its_object) {
    g_autoptr(replay) run =
        replay_of(SETUP "TIME 0; PAUSE A; MOVE A P 10; DESTROY A; CREATE A C; PLACE A AT (0,0,5);"
                        "TIME 1; PAUSE A; RESUME A;");
    assert_near3(object_at(run, 9, "A")->position, 0, 0, 5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_run_as_written_and_ahead_of_their_time),
        cmocka_unit_test(a_pause_shifts_motions_parts_and_waiting_statements),
        cmocka_unit_test(stop_cancels_in_place),
        cmocka_unit_test(states_add_up_and_make_bars),
        cmocka_unit_test(the_timeline_knows_pace_events_and_idleness),
        cmocka_unit_test(the_hook_reaches_its_point_from_any_stance),
        cmocka_unit_test(a_pass_reaches_the_dirt_and_clears_the_ground_and_the_truck),
        cmocka_unit_test(what_is_out_of_reach_is_named),
        cmocka_unit_test(dirt_stops_while_the_tipper_is_paused),
        cmocka_unit_test(a_pass_of_a_repeat_ends_before_the_next_begins),
        cmocka_unit_test(ties_go_by_the_text_however_many_times_they_were_put_off),
        cmocka_unit_test(epoch_times_tie_as_small_ones_do),
        cmocka_unit_test(a_defined_repair_ends_the_pause_that_it_waits_in),
        cmocka_unit_test(what_a_pause_holds_is_destroyed_with_its_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
