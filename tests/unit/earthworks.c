// Cuts, embankments, hollows and heaps: the ground changes by the ledger's volumes.
#include "support/deposits.h"

#define PLANT                                                                                      \
    "CLASS E excavator; CLASS T dump-truck; CREATE E E; PLACE E AT (0,0,0); CREATE T T; "          \
    "PLACE T AT (1,0,-6.5);\n"

// A floor of 20 by 10, 4 deep, with sides of 1 in 1.
#define PIT "CUT Pit BOX (10,-4,0) (30,0,10) SLOPE 45"
#define PIT_VOLUME (200 * 4 + 60 * 16 / 2. + G_PI * 64 / 3)

static replay *checked(const char *text) {
    return replay_with((sp_trace_options){.check_motion = true}, text);
}

static double height_at(replay *run, double time, double x, double z) {
    return sp_terrain_height(frame_at(run, time)->terrain, x, z);
}

static sp_earthwork first_at(replay *run, double time) {
    return frame_at(run, time)->earthworks[0];
}

// Steiner's formula: a convex floor of area A and perimeter P, with sides that run r for each 1
// of rise, holds A·h + P·r·h²/2 + π·r²·h³/3.
TEST(the_planned_volume_is_the_shape_s_and_nothing_changes_yet) {
    static const struct {
        const char *text;
        double area, perimeter, depth, run;
    } cases[] = {
        {PIT ";", 200, 60, 4, 1},
        {"CUT A DISC (3,-2,4) 5 SLOPE 30;", 25 * G_PI, 10 * G_PI, 2, 1.7320508},
        {"CUT A POLYGON (0,-1,0) (30,-1,0) (0,-1,40) SLOPE 45;", 600, 120, 1, 1},
        {"EMBANK A BOX (0,0,0) (8,3,50) SLOPE 26.565051;", 400, 116, 3, 2},
        {"EMBANK A DISC (500000,2,-5400000) 9 SLOPE 45;", 81 * G_PI, 18 * G_PI, 2, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = replay_of(cases[i].text);
        const double h = cases[i].depth;
        const double r = cases[i].run;
        const double volume =
            cases[i].area * h + cases[i].perimeter * r * h * h / 2 + G_PI * r * r * h * h * h / 3;
        assert_near(first_at(run, 1).planned, volume, 0.005 * volume);
        assert_near(first_at(run, 1).done, 0, 0);
        assert_near(surveyed_gain(frame_at(run, 1)), 0, 0);
    }
}

TEST(the_ground_changes_by_the_volume_as_that_is_moved) {
    g_autoptr(replay) run = replay_of(PIT "; EMBANK Bank BOX (60,0,0) (70,3,60);"
                                          "TIME 0; TRANSFER 1000 100 FROM Pit; TIME 100;"
                                          "TRANSFER 500 50 INTO Bank;");
    for (int step = 0; step < 12; step++) {
        const double time = 3.3 + 13 * step;
        const double gain = time < 100 ? -10 * time : -1000 + 10 * (time - 100);
        assert_near(surveyed_gain(frame_at(run, time)), gain, 0.004 * fabs(gain));
        assert_near(first_at(run, time).done, fmin(10 * time, 1000), 1e-9);
    }
}

TEST(a_cut_goes_down_a_lift_at_a_time_from_the_side_of_the_machine) {
    g_autoptr(replay) run =
        replay_of(PIT ";" PLANT "TIME 0; REPEAT 60 10 DIG E Pit T 10 VOLUME 20;");
    assert_near(height_at(run, 200, 11, 5), -2, 1e-4);
    assert_near(height_at(run, 200, 29, 5), 0, 1e-4);
    assert_near(height_at(run, 500, 11, 5), -4, 1e-4);
    assert_near(height_at(run, 500, 29, 5), -2, 1e-4);
    assert_near(container_at(run, 600, "T.load")->volume, 1200, 1e-9);
}

TEST(an_embankment_rises_in_lifts_from_where_the_truck_tips) {
    g_autoptr(replay) run = replay_of("EMBANK Bank BOX (-50,0,-12) (-3,2,0) SLOPE 45;" PLANT
                                      "TIME 0; TIP T 10 INTO Bank VOLUME 60; TIME 30;");
    assert_near(height_at(run, 30, -6, -6), 0.3, 1e-4);
    assert_near(height_at(run, 30, -45, -6), 0, 1e-4);
    assert_near(first_at(run, 30).done, 60, 1e-9);
    assert_near(frame_at(run, 30)->deposits->heaped, 0, 0);
}

TEST(with_a_volume_the_shape_advances_in_proportion) {
    g_autoptr(replay) run = checked(PIT " VOLUME 100; TIME 0; TRANSFER 100 100 FROM Pit;");
    assert_int_equal(run->diagnostics.count, 0);
    assert_near(first_at(run, 25).planned, 100, 0);
    assert_near(surveyed_gain(frame_at(run, 25)), -PIT_VOLUME / 4, 0.005 * PIT_VOLUME);
    assert_near(surveyed_gain(frame_at(run, 100)), -PIT_VOLUME, 0.005 * PIT_VOLUME);
}

TEST(a_cut_gives_no_more_than_it_holds) {
    g_autoptr(replay) run = checked(PIT " VOLUME 30;" PLANT "TIME 0; DIG E Pit T 10 VOLUME 20;\n"
                                        "TIME 10; DIG E Pit T 10 VOLUME 20;");
    assert_one_diagnostic(run, SP_CODE_SHORTFALL, 3, "a shortfall of 10");
    assert_near(container_at(run, 30, "T.load")->volume, 30, 1e-9);
    assert_near(height_at(run, 30, 20, 5), -4, 1e-4);
}

TEST(what_a_full_embankment_cannot_take_makes_a_heap) {
    g_autoptr(replay) run = checked("EMBANK Bank BOX (-9,0,-9) (-4,1,-4) VOLUME 8;" PLANT
                                    "TIME 0; TIP T 10 INTO Bank VOLUME 12; TIME 30;");
    assert_one_diagnostic(run, SP_CODE_SPILL, 2, "4 makes a heap");
    assert_near(first_at(run, 30).done, 8, 1e-9);
    assert_near(frame_at(run, 30)->deposits->heaped, 4, 1e-6);
    assert_near(frame_at(run, 30)->deposits->material.placed, 12, 1e-9);
}

TEST(a_stockpile_shrinks_before_the_ground_under_it_is_dug) {
    g_autoptr(replay) run =
        replay_of(PLANT "FUZZYOBJECT F; PLACE F AT (8,6,3); DEPOSIT F HEAP; TIME 0; POUR F 20 5;"
                        "TIME 10; REPEAT 12 10 DIG E (8,0,3) T 10 VOLUME 2;");
    assert_near(frame_at(run, 60)->deposits->heaped, 10, 0.01);
    assert_near(surveyed_gain(frame_at(run, 60)), 10, 0.05);
    assert_true(height_at(run, 110, 8, 3) > -1e-3);
    assert_near(frame_at(run, 130)->deposits->heaped, 0, 0.01);
    assert_near(surveyed_gain(frame_at(run, 130)), -4, 0.05);
}

TEST(a_hollow_spares_the_machine_the_truck_and_the_road_and_then_gives_no_more) {
    g_autoptr(replay) run =
        replay_of(PLANT "PATH Road (-30,0,7) (30,0,7); SET PATH Road WIDTH 4; TIME 0;"
                        "REPEAT 200 10 DIG E (7,0,0) T 10 VOLUME 5;");
    const sp_frame *frame = frame_at(run, 2000);
    const sp_material_balance balance = frame->deposits->material;
    assert_in_range(balance.dug, 30, 500);
    assert_near(balance.dug + balance.supplied, 1000, 1e-6);
    assert_near(surveyed_gain(frame), -balance.dug, 0.01 * balance.dug);
    assert_true(sp_terrain_height(frame->terrain, 7, 0) < -2);
    for (int step = -4; step <= 4; step++) {
        const double along = step / 2.0;
        assert_near(sp_terrain_height(frame->terrain, along, 1.5), 0, 1e-4);
        assert_near(sp_terrain_height(frame->terrain, 2 + along, -5.3), 0, 1e-4);
        assert_near(sp_terrain_height(frame->terrain, 5 + along, 5), 0, 1e-4);
    }
}

TEST(what_would_pass_a_limit_is_refused) {
    static const char *const texts[] = {
        "CUT A BOX (0,-30,0) (9,0,9) LIFT 0.01;",
        "CUT A BOX (0,-1,0) (1e9,0,1e9) SLOPE 80 LIFT 1e-3;",
        ("PATH P (-1e12,4.33,4.79) (-2.18,0.23,5.09) (-0.59,2.17,0);"
         "EMBANK A PATH P 2 SLOPE 60;"),
        "CUT A DISC (0,-1,0) 2; EMBANK A DISC (9,1,0) 2;",
        "EMBANK A DISC (9,1,0) 2; TRANSFER 1 1 FROM A;",
        "CUT A DISC (0,-1,0) 2; TRANSFER 1 1 INTO A;"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, texts[i]);
        assert_int_equal(run->diagnostics.count, 1);
        assert_int_equal(run->diagnostics.items->severity, SP_ERROR);
    }
}

// A belt piles a heap on a road, while a draped truck drives to and fro over the heap, and tips.
static char *heap_on_a_road(guint32 seed) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    GString *text = g_string_new(
        "CLASS T dump-truck; SET CLASS T DRAPE; CREATE T T; PLACE T AT (-12,0,0);\n"
        "FUZZYOBJECT F; PLACE F AT (0,7,0); DEPOSIT F HEAP; SETRATE F 30; SETFLOW F 2;\n");
    for (int trip = 0; trip < 6; trip++)
        g_string_append_printf(text, "TIME %d; MOVETO T (%d,0,%d) %d; AFTER %d TIP T 3 HEAP;\n",
                               5 * trip, trip % 2 ? -12 : 12, g_rand_int_range(dice, -2, 3),
                               g_rand_int_range(dice, 3, 6), g_rand_int_range(dice, 0, 4));
    return g_string_free(text, FALSE);
}

static double time_number(int i) {
    return 1.37 * i;
}

TEST(a_draped_truck_climbs_a_growing_heap_alike_by_every_route) {
    enum { TIMES = 20 };
    for (guint32 seed = 1; seed <= seeds(6); seed++) {
        g_autofree char *text = heap_on_a_road(seed);
        g_autoptr(replay) backward = replay_of(text);
        uint64_t known[TIMES];
        double highest = 0;
        for (int i = TIMES - 1; i >= 0; i--) {
            known[i] = frame_hash_at(backward, time_number(i));
            highest = fmax(highest, object_at(backward, time_number(i), "T")->position[1]);
        }
        assert_true(highest > 0.5);
        replay_close(
            replay_piped(text, 2, (known_frames){TIMES, time_number, frame_hash_at, known}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_planned_volume_is_the_shape_s_and_nothing_changes_yet),
        cmocka_unit_test(the_ground_changes_by_the_volume_as_that_is_moved),
        cmocka_unit_test(a_cut_goes_down_a_lift_at_a_time_from_the_side_of_the_machine),
        cmocka_unit_test(an_embankment_rises_in_lifts_from_where_the_truck_tips),
        cmocka_unit_test(with_a_volume_the_shape_advances_in_proportion),
        cmocka_unit_test(a_cut_gives_no_more_than_it_holds),
        cmocka_unit_test(what_a_full_embankment_cannot_take_makes_a_heap),
        cmocka_unit_test(a_stockpile_shrinks_before_the_ground_under_it_is_dug),
        cmocka_unit_test(a_hollow_spares_the_machine_the_truck_and_the_road_and_then_gives_no_more),
        cmocka_unit_test(what_would_pass_a_limit_is_refused),
        cmocka_unit_test(a_draped_truck_climbs_a_growing_heap_alike_by_every_route),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
