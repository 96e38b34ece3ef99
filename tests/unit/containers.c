// Levels, pours and overflow, against answers worked by hand.
#include "effects/deposit/landings.h"
#include "engine/trace_state.h"
#include "support/deposits.h"

#define FORM "CONTAINER Form BOX (-1,0,-1) (1,2,1); FUZZYOBJECT F; PLACE F AT (0,4,0);\n"
#define STREAM "DEPOSIT F INTO Form; SETRATE F 500; SETFLOW F 0.1;\n"

static double volume_at(replay *run, double time, const char *name) {
    return container_at(run, time, name)->volume;
}

// The fall of 4 m takes √(8/9.81) = 0.903 s.
TEST(the_level_follows_what_has_landed) {
    g_autoptr(replay) run = replay_of(FORM STREAM "TIME 0; TIME 10; SETRATE F 0;");
    assert_near(volume_at(run, 0.89, "Form"), 0, 0);
    assert_near(volume_at(run, 5, "Form"), 0.1 * (5 - 0.903), 0.003);
    assert_near(volume_at(run, 11, "Form"), 1, 1e-12);
    assert_near(container_at(run, 1e6, "Form")->level, 0.25, 1e-12);
}

TEST(a_cylinder_is_measured_whichever_end_comes_first) {
    g_autoptr(replay) run = replay_of(
        "CONTAINER A CYLINDER (0,1,0) (0,4,0) 2; CONTAINER B CYLINDER (9,4,0) (9,1,0) 2;\n"
        "FILL A 10; FILL B 10;");
    for (const char *const *name = (const char *const[]){"A", "B", NULL}; *name; name++) {
        const sp_container *tank = container_at(run, 0, *name);
        assert_near(tank->level, 10 / (4 * G_PI), 1e-12);
        assert_near(tank->capacity, 12 * G_PI, 1e-12);
        assert_near(tank->centre[1], 1, 0);
    }
}

TEST(particles_land_on_the_rising_surface) {
    g_autoptr(replay) run = replay_of(FORM STREAM);
    for (int time = 10; time < 80; time += 20) {
        const double level = container_at(run, time, "Form")->level;
        assert_near(fluid_at(run, time, "F")->low[1], level, 0.03);
    }
}

TEST(a_stream_is_shared_by_where_it_lands) {
    g_autoptr(replay) run = replay_of(
        "CONTAINER A BOX (0,0,-1) (1,9,1); CONTAINER B BOX (1,0,-1) (3,9,1);\n"
        "CONTAINER NoTarget BOX (3,0,-1) (4,9,1); FUZZYOBJECT F; PLACE F AT (0,10,0);\n"
        "SETSOURCE F LINE (0,0,0) (4,0,0); DEPOSIT F INTO A; DEPOSIT F INTO B; POUR F 20 100;");
    assert_near(volume_at(run, 110, "A"), 5, 0.5);
    assert_near(volume_at(run, 110, "B"), 10, 0.5);
    assert_near(volume_at(run, 110, "NoTarget"), 0, 0);
}

// It crosses 12 m in 12 s, and is over each 2 m form for a sixth of that.
TEST(a_moving_source_fills_what_it_passes_over) {
    g_autoptr(replay) run =
        replay_of(FORM "CONTAINER Next BOX (3,0,-1) (5,2,1);\n"
                       "DEPOSIT F INTO Next; PLACE F AT (-4,4,0);\n" STREAM "SLIDE F (12,0,0) 12;");
    assert_near(volume_at(run, 20, "Form"), 0.2, 0.06);
    assert_near(volume_at(run, 20, "Next"), 0.2, 0.06);
}

TEST(nothing_gets_in_through_a_wall_a_lid_or_a_sink) {
    static const char *const misses[] = {
        "PLACE F AT (-2,1.9,0); SETVELOCITY F (6,0,0);", "ADDBOUNCE F PLANE (0,3,0) (0,1,0);",
        "ADDSINK F INSIDE BOX (-1,2.5,-1) (1,3,1);", "PLACE F AT (0,-1,0);"};
    for (size_t i = 0; i < G_N_ELEMENTS(misses); i++) {
        g_autofree char *text = g_strconcat(FORM STREAM, misses[i], NULL);
        g_autoptr(replay) run = replay_of(text);
        assert_near(volume_at(run, 20, "Form"), 0, 0);
    }
}

TEST(a_jet_that_gets_over_the_rim_is_kept_by_the_far_wall) {
    g_autoptr(replay) run = replay_of(FORM STREAM "PLACE F AT (-1.5,2.5,0); SETVELOCITY F (5,0,0);"
                                                  "TIME 0; TIME 10; SETFLOW F 0;");
    assert_near(volume_at(run, 12, "Form"), 1, 1e-12);
    assert_true(fluid_at(run, 5, "F")->high[0] <= 1);
}

TEST(a_pour_credits_exactly_its_volume_and_stops) {
    static const char *const aims[] = {"", "PLACE F AT (30,4,0);", "SLIDE F (9,0,0) 3;",
                                       "DESTROY F; FUZZYOBJECT F;", "SETFLOW F 5;"};
    for (size_t i = 0; i < G_N_ELEMENTS(aims); i++) {
        g_autofree char *text = g_strconcat(FORM, aims[i], "POUR F 1.7 3 INTO Form;", NULL);
        g_autoptr(replay) run = replay_of(text);
        assert_true(fluid_at(run, 2.9, "F")->rate > 0);
        assert_near(fluid_at(run, 3, "F")->rate, 0, 0);
        assert_near(volume_at(run, 4.2, "Form"), 1.7, 1e-12);
        assert_near(volume_at(run, 99, "Form"), 1.7, 1e-12);
    }
}

TEST(pours_overlap_pause_and_stop) {
    g_autoptr(replay) run = replay_of(FORM "TIME 0; POUR F 1 4 INTO Form; POUR F 0.5 0 INTO Form;\n"
                                           "TIME 2; POUR F 1 4 INTO Form; TIME 3; PAUSE F;\n"
                                           "TIME 10; RESUME F; TIME 20; POUR F 2 4 INTO Form;\n"
                                           "TIME 21; STOP F;");
    assert_near(volume_at(run, 9, "Form"), 0.5 + 0.75 + 0.25, 1e-12);
    assert_int_equal(fluid_at(run, 9, "F")->live, 0);
    assert_near(volume_at(run, 19, "Form"), 2.5, 1e-12);
    assert_near(volume_at(run, 30, "Form"), 3, 1e-12);
}

TEST(a_bucket_moves_with_its_crane_and_empties_as_it_pours) {
    g_autoptr(replay) run =
        replay_of(FORM "CLASS B box; CREATE B B; PLACE B AT (-10,5,0); TGTSCALE B (2,2,2) 0;\n"
                       "CONTAINER Skip BOX (-0.25,0,-0.25) (0.25,1,0.25) ON B; FILL Skip 1.5;\n"
                       "TIME 0; SLIDE B (10,0,0) 5; TIME 5; POUR F 1.5 6 INTO Form FROM Skip;\n"
                       "TIME 20; DESTROY B; CONTAINER Skip BOX (0,0,0) (1,1,1);");
    assert_near3(container_at(run, 2, "Skip")->centre, -6, 5, 0, 1e-12);
    assert_near(container_at(run, 2, "Skip")->level, 1.5, 1e-12);
    assert_near(container_at(run, 9, "Skip")->level, 0.5, 1e-12);
    assert_near(volume_at(run, 11, "Skip"), 0, 0);
    assert_near(container_at(run, 20, "Skip")->capacity, 1, 0);
    assert_int_equal(frame_at(run, 20)->deposits->container_count, 2);
}

TEST(fill_and_drain_are_steady_and_stop_at_the_ends) {
    g_autoptr(replay) run =
        replay_of(FORM "TIME 0; FILL Form 2; FILL Form 6 8; TIME 10; DRAIN Form 0.5;\n"
                       "TIME 30; FILL Form 1; TIME 31; DRAIN Form 0; TIME 40; FILL Form 16.5 4;");
    static const double known[][2] = {{0, 2},  {2, 3},    {9, 6},    {14, 4}, {22, 0},
                                      {29, 0}, {39, 0.5}, {41, 4.5}, {43, 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        assert_near(volume_at(run, known[i][0], "Form"), known[i][1], 1e-12);
    assert_near(container_at(run, 50, "Form")->overflowed, 8.5, 1e-12);
    assert_near(sp_trace_progress(run->trace).end, 44, 0);
}

TEST(what_it_cannot_hold_overflows_into_the_next_and_onto_the_ground) {
    g_autoptr(replay) run =
        replay_of(FORM "CONTAINER Tray BOX (-2,0,-2) (2,0.5,2); WATER F; POUR F 20 20 INTO Form;");
    assert_near(container_at(run, 8.5, "Form")->overflowed, 0, 0);
    assert_near(container_at(run, 12, "Form")->overflowed, 12 - 8 - 0.96, 0.03);
    assert_near(volume_at(run, 30, "Form"), 8, 0);
    assert_near(volume_at(run, 30, "Tray"), 8, 0);
    assert_near(container_at(run, 30, "Tray")->overflowed, 4, 1e-9);
    assert_near(water_landed_by(run, 30), 4, 1e-9);
}

TEST(rain_falls_into_open_water) {
    g_autoptr(replay) run =
        replay_of(FORM "CONTAINER Tank BOX (5,0,0) (7,1,3) MATERIAL water;\n"
                       "TIME 0; RAIN 20; TIME 30min; DEPOSIT Rain INTO Form; TIME 1h; RAIN 0;");
    assert_near(container_at(run, 7200, "Tank")->level, 0.02, 1e-12);
    assert_near(container_at(run, 7200, "Form")->level, 0.01, 1e-12);
    sp_container_liquid liquid;
    assert_true(
        sp_container_liquid_at(&run->trace->world, SP_NO_ID, (sp_vec3){6, 3, 1}, 7200, &liquid));
    assert_near(liquid.surface, 0.02, 1e-12);
    assert_false(
        sp_container_liquid_at(&run->trace->world, SP_NO_ID, (sp_vec3){4, 3, 1}, 7200, &liquid));
}

TEST(a_flow_that_is_never_turned_off_costs_little) {
    g_autoptr(replay) run = replay_of(FORM "DEPOSIT F WATER; PLACE F AT (5,1,0);" STREAM);
    assert_near(water_landed_by(run, 1e9), 1e8, 1);
    assert_true(sp_water_landings(&run->trace->world, 1e9).count < 20);
}

TEST(bad_containers_are_named) {
    static const struct {
        const char *text;
        sp_code code;
        const char *words;
    } cases[] = {
        {"CONTAINER Form BOX (0,0,0) (1,1,1);", SP_CODE_NAME_IN_USE, "by a container"},
        {"CONTAINER Flat BOX (0,0,0) (1,0,1);", SP_CODE_BAD_ARGUMENT, "would hold nothing"},
        {"CONTAINER Drum CYLINDER (0,1,0) (4,1,0) 1;", SP_CODE_BAD_ARGUMENT, "on its side"},
        {"CONTAINER C BOX (0,0,0) (1,1,1) MATERIAL concret;", SP_CODE_BAD_ARGUMENT, "CONCRETE"},
        {"DEPOSIT F INTO Forn;", SP_CODE_UNKNOWN_NAME, "'Form'"},
        {"DEPOSIT F HEAP REPOSE 90;", SP_CODE_OUT_OF_RANGE, "from 1 to 80"},
        {"DRAIN Form -1;", SP_CODE_OUT_OF_RANGE, "'-1'"},
        {"CONTAINER P POND (0,0,0); POUR F 1 1 INTO P;", SP_CODE_WRONG_OBJECT, "is a pond"},
        {"REPEAT 65 0 POUR F 1 9;", SP_CODE_LIMIT, "64 pours"},
        {"SNOW 1; SETFLOW Snow 1;", SP_CODE_WRONG_OBJECT, "weather"},
        {"CONTAINER C BOX (0,0,0) (1,1,1) ON F; DESTROY F; FILL C 1;", SP_CODE_UNKNOWN_NAME,
         "destroyed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(FORM, cases[i].text, NULL);
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, text);
        assert_one_diagnostic(run, cases[i].code, 2, cases[i].words);
    }
}

#define FULL_TANK                                                                                  \
    "CLASS C box; CREATE Skip C; PLACE Skip AT (0,0,0); TIME 0; RAIN 36;"                          \
    "CONTAINER Tank BOX (-1,0,-1) (1,1,1) ON Skip MATERIAL WATER; FILL Tank 4;\n"

// 36 mm an hour on 4 m² is 0.04 litres a second.
TEST(an_overflow_ends_with_its_container_even_when_that_is_told_live) {
    g_autoptr(replay) run = replay_open((sp_trace_options){0});
    replay_feed(run, FULL_TANK "TIME 50;");
    assert_near(water_landed_by(run, 500.2), 0.02, 1e-9);
    replay_feed(run, "TIME 100; DESTROY Skip; TIME 101;");
    assert_near(water_landed_by(run, 86400), 0.004, 1e-9);
}

TEST(an_overflow_goes_along_with_its_container) {
    g_autoptr(replay) run = replay_of(
        FULL_TANK "CONTAINER Pit BOX (95,-1,-5) (110,0,5); TIME 10; SLIDE Skip (100,0,0) 5;");
    assert_near(volume_at(run, 115, "Pit"), 0.004, 4e-5);
}

TEST(a_pour_is_judged_by_what_it_emits_and_paste_by_its_volume) {
    g_autoptr(replay) run =
        replay_of(FORM "SETLIFE F 10h; POUR F 1 2; FUZZYOBJECT P; PLACE P AT (5,0,0); PASTE P;"
                       "SETSIZE P 0.1; SETLIFE P 10h; POUR P 0.0405 1;");
    assert_int_equal(fluid_at(run, 2, "F")->live, 3000);
    assert_int_equal(fluid_at(run, 2, "P")->live, 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_level_follows_what_has_landed),
        cmocka_unit_test(a_cylinder_is_measured_whichever_end_comes_first),
        cmocka_unit_test(particles_land_on_the_rising_surface),
        cmocka_unit_test(a_stream_is_shared_by_where_it_lands),
        cmocka_unit_test(a_moving_source_fills_what_it_passes_over),
        cmocka_unit_test(nothing_gets_in_through_a_wall_a_lid_or_a_sink),
        cmocka_unit_test(a_jet_that_gets_over_the_rim_is_kept_by_the_far_wall),
        cmocka_unit_test(a_pour_credits_exactly_its_volume_and_stops),
        cmocka_unit_test(pours_overlap_pause_and_stop),
        cmocka_unit_test(a_bucket_moves_with_its_crane_and_empties_as_it_pours),
        cmocka_unit_test(fill_and_drain_are_steady_and_stop_at_the_ends),
        cmocka_unit_test(what_it_cannot_hold_overflows_into_the_next_and_onto_the_ground),
        cmocka_unit_test(rain_falls_into_open_water),
        cmocka_unit_test(a_flow_that_is_never_turned_off_costs_little),
        cmocka_unit_test(bad_containers_are_named),
        cmocka_unit_test(an_overflow_ends_with_its_container_even_when_that_is_told_live),
        cmocka_unit_test(an_overflow_goes_along_with_its_container),
        cmocka_unit_test(a_pour_is_judged_by_what_it_emits_and_paste_by_its_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
