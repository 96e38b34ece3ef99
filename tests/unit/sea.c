// The sea, and floating with a cargo, against Archimedes and the water's balance.
#include "siteplay/deposit.h"
#include "siteplay/water.h"
#include "support/clashes.h"

#define SEALED "TIME 0; SOIL PERMEABILITY 0; EVAPORATION 0;"
#define TAP "FUZZYOBJECT T; PLACE T AT (0,4,0); DEPOSIT T WATER; SETRATE T 100; SETFLOW T 0.01;"
#define PIT "EXCAVATE BOX (-10,-6,-10) (10,0,10) CELL 0.5;"
// 80 m³ and 16 t, with 40 m² at the waterline: an empty draught of 0.4 m.
#define PONTOON                                                                                    \
    "CLASS Hull box SIZE (10,2,4); CREATE B Hull; PLACE B AT (0,0,0); FLOAT B DENSITY 200;"
#define HOLD(on, material) "CONTAINER Hold BOX (-4,2,-2) (4,4,2) ON " on " MATERIAL " material ";"

static const sp_waters *water_at(replay *run, double time) {
    const sp_waters *waters = frame_at(run, time)->waters;
    assert_non_null(waters);
    return waters;
}

static double keel_at(replay *run, double time) {
    return object_at(run, time, "B")->position[1];
}

TEST(the_level_follows_the_tide_until_the_sea_is_taken_away) {
    g_autoptr(replay) run =
        replay_of("TIME 0; SEA 3 COLOR red; AFTER 10 SEA 4; AFTER 20 SEA NONE;" PONTOON "TIME 30;");
    assert_near(water_at(run, 9)->sea->level, 3, 0);
    assert_near(keel_at(run, 9), 2.6, 1e-9);
    assert_near(keel_at(run, 10), 3.6, 1e-9);
    assert_near3(water_at(run, 10)->sea->color, 1, 0, 0, 0);
    assert_null(water_at(run, 20)->sea);
    assert_near(keel_at(run, 20), 0, 0);

    g_autoptr(replay) feet = replay_of("UNITS LENGTH ft; UP Z; SEA 10;");
    assert_near(water_at(feet, 0)->sea->level, 3.048, 1e-12);
}

TEST(a_cargo_deepens_the_draught_in_the_sea_a_pond_and_a_tank) {
    static const char *const waters[] = {
        "SEA 5;", PIT "SEA -1;", PIT "CONTAINER Lake POND (0,0,0); FILL Lake 2000;",
        "CONTAINER Tank BOX (-9,-1,-9) (9,6,9) MATERIAL WATER; FILL Tank 2000;"};
    for (size_t i = 0; i < SP_COUNT_OF(waters); i++) {
        g_autofree char *text =
            g_strconcat(SEALED "SOIL DENSITY 1800;", waters[i], PONTOON HOLD("B", "DIRT"),
                        "TIME 10; FILL Hold 20 100; TIME 200;", NULL);
        g_autoptr(replay) run = replay_of(text);
        for (int time = 10; time <= 110; time += 25) {
            const sp_wet_object *hull = water_at(run, time)->objects;
            assert_near(hull->draught, 0.4 + 0.2 * (time - 10) * 1800 / (1000 * 40), 1e-6);
            assert_true(hull->afloat);
        }
    }
}

TEST(a_cargo_on_an_attached_object_counts_and_is_drawn_on_board) {
    g_autoptr(replay) run =
        replay_of("SEA 5;" PONTOON "CREATE Skip Hull; ATTACH Skip B (0,2,0);" HOLD(
            "Skip", "CONCRETE") "FILL Hold 10; TIME 0; TIME 9;");
    const double keel = 5 - 0.4 - 10 * 2400.0 / (1000 * 40);
    assert_near(keel_at(run, 5), keel, 1e-9);
    const sp_frame *frame = frame_at(run, 5);
    assert_near(frame->deposits->containers[0].centre[1], keel + 4, 1e-9);
    assert_int_equal(frame->instances[0].part->meshes[0].finish, SP_FINISH_WET_CONCRETE);
    assert_near(frame->instances[0].position[1], keel + 4, 1e-9);
}

TEST(an_overloaded_hull_goes_down_steadily_to_the_bed) {
    // The hull is awash with 64 t, which is 40 m³, at 80 s.
    g_autoptr(replay) run =
        replay_of("TIME 0; SEA 8;" PONTOON HOLD("B", "SAND") "FILL Hold 50 100; TIME 200;");
    assert_near(keel_at(run, 79), 6.02, 1e-6);
    assert_near(keel_at(run, 90), 6 - 0.3 * 10, 1e-4);
    assert_false(water_at(run, 90)->objects->afloat);
    assert_near(keel_at(run, 101), 0, 0);
}

TEST(a_hull_rests_on_the_bed_of_a_shallow_sea) {
    g_autoptr(replay) run = replay_of("TIME 0; SEA 0.3;" PONTOON "TIME 9;");
    assert_near(keel_at(run, 5), 0, 0);
    assert_near(water_at(run, 5)->objects->draught, 0.3, 1e-12);
    assert_false(water_at(run, 5)->objects->afloat);
}

TEST(bundled_vessels_float_at_their_waterlines_and_sink_with_the_deck_awash) {
    g_autoptr(replay) run =
        replay_of("TIME 0; SEA 9; CLASS Barge barge; CLASS Dredger cutter-dredger SCALE 2;"
                  "CREATE B Barge; PLACE B AT (0,0,0); FLOAT B;"
                  "CREATE D Dredger; PLACE D AT (0,0,50); FLOAT D;"
                  "CONTAINER Hold BOX (-10,2,-4) (10,6,4) ON B MATERIAL SAND; FILL Hold 500 500;");
    assert_near(keel_at(run, 0), 8.5, 1e-3);
    assert_near(object_at(run, 0, "D")->position[1], 9 - 2 * 1.2, 1e-3);
    int time = 0;
    while (water_at(run, time + 1)->objects->afloat && time < 500)
        time++;
    assert_near(keel_at(run, time), 9 - 2.22, 0.01);
}

TEST(a_vessel_at_sea_neither_drifts_nor_hops_when_it_stops) {
    g_autoptr(replay) run = replay_of("TIME 0;" PIT "SEA -2; WIND (10,0,0);" PONTOON
                                      "PATH P (0,0,0) (0,0,5); TIME 5; MOVE B P 5; TIME 1000;");
    for (int tenth = 40; tenth < 120; tenth++)
        assert_near(keel_at(run, tenth / 10.0), -2.4, 1e-9);
    assert_near3(object_at(run, 1000, "B")->position, 0, -2.4, 5, 1e-9);
}

#define SPOUT "FUZZYOBJECT F; ATTACH F B (0,5,0); SETGRAVITY F (0,0,0); SETRATE F 10; SETLIFE F 1;"

TEST(particles_leave_a_vessel_where_it_floats) {
    g_autoptr(replay) run = replay_of("TIME 0; SEA 4;" PONTOON SPOUT "TIME 10; SEA 6; TIME 20;"
                                      "SEA 0.1; TIME 30; SEA 4; SLIDE B (5,0,0) 1; TIME 40;"
                                      "FLOAT B OFF; TIME 50;");
    static const double keels[] = {3.6, 5.6, 0, 3.6, 0};
    for (size_t i = 0; i < SP_COUNT_OF(keels); i++) {
        const double time = 10.0 * (double)i + 5;
        assert_near(keel_at(run, time), keels[i], 1e-9);
        assert_near(particle_of(fluid_at(run, time, "F"), 0).position[1], keels[i] + 5, 1e-5);
    }
}

// The jet falls 1.3 m in the 5 m to the hold, whose rim is at 8.6 + 4.
TEST(a_hold_catches_where_its_vessel_floats) {
    g_autoptr(replay) run = replay_of("TIME 0; SEA 9;" PONTOON HOLD(
        "B", "SAND") "FUZZYOBJECT F; PLACE F AT (-5,13.9,0);"
                     "SETVELOCITY F (10,0,0); DEPOSIT F INTO Hold; POUR F 2 4; TIME 9;");
    assert_near(sp_frame_container(frame_at(run, 9), "Hold")->volume, 2, 1e-9);
}

TEST(an_object_that_is_dropped_still_falls_into_the_sea) {
    g_autoptr(replay) run = replay_of("TIME 0; SEA 4;" PONTOON "TIME 1; PLACE B AT (0,20,0);");
    assert_near(keel_at(run, 2), 20 - 9.81 / 2, 1e-9);
    assert_near(keel_at(run, 5), 3.6, 1e-9);
}

// The pontoon's top is 1.6 m over the sea, and the bridge's underside is at 8.
TEST(a_vessel_clashes_where_the_tide_holds_it) {
    g_autoptr(replay) run = replay_with_clashes(
        "TIME 0; SEA 4;" PONTOON "CLASS Deck box SIZE (2,1,20); CREATE Bridge Deck;"
        "PLACE Bridge AT (30,8,0); CLEARANCE Hull Deck 1; PATH P (0,0,0) (60,0,0);"
        "MOVE B P 60; TIME 60; MOVE B P 60 REVERSE; TIME 120;\n"
        "SEA 6; MOVE B P 60; TIME 180;",
        SIZE_MAX);
    assert_one_diagnostic(run, SP_CODE_CLEARANCE, 2, "within 0.4 m of 'Bridge'");
}

static void assert_all_runoff(const sp_waters *waters, double poured) {
    assert_near(waters->balance.poured, poured, 0.02 * poured);
    assert_near(waters->balance.runoff, waters->balance.poured, 1e-9 * poured);
    assert_near(waters->balance.standing + waters->balance.soaked, 0, 1e-9);
    assert_int_equal(waters->pond_count, 0);
}

TEST(water_that_reaches_the_sea_is_runoff) {
    g_autoptr(replay) level = replay_of("TIME 0; SEA 1;" TAP);
    assert_all_runoff(water_at(level, 100), 1);
    g_autoptr(replay) pit = replay_of("TIME 0;" PIT "SEA -3;" TAP);
    assert_all_runoff(water_at(pit, 100), 1);
    g_autoptr(replay) rain = replay_of("TIME 0;" PIT "SEA 1; RAIN 10;");
    const double side = 6 / tan(40 * G_PI / 180); // in plan
    assert_all_runoff(water_at(rain, 3600), 0.01 * (400 + 80 * side + G_PI * side * side));
}

TEST(rain_soaks_only_into_the_ground_above_the_sea) {
    g_autoptr(replay) run =
        replay_of("TIME 0; EXCAVATE DISC (0,-10,0) 0 SLOPE 45; SEA -5; RAIN 10;");
    assert_near(water_at(run, 3600)->balance.runoff, 0.01 * G_PI * 25, 0.03);
}

TEST(a_stream_ends_at_the_shore) {
    g_autoptr(replay) run = replay_of(
        SEALED "PATH Ramp (0,-1,0) (40,-3,0); EXCAVATE PATH Ramp 12 CELL 0.25; SEA -2;" TAP);
    const double before = water_at(run, 500)->balance.runoff;
    const sp_waters *waters = water_at(run, 600);
    assert_near(waters->balance.runoff - before, 1, 0.01);
    assert_int_equal(waters->pond_count, 0);
    for (size_t i = 0; i < waters->stream_count; i++)
        assert_true(waters->streams[i].end[0] < 20.5);
}

TEST(a_rising_tide_takes_the_ponds_that_it_reaches) {
    g_autoptr(replay) run = replay_of(
        SEALED PIT "EXCAVATE BOX (20,-1,0) (25,0,5) CELL 0.5; CONTAINER Deep POND (0,0,0);"
                   "CONTAINER High POND (22,0,2); FILL Deep 100; FILL High 5; TIME 10; SEA -2;");
    assert_int_equal(water_at(run, 9)->pond_count, 2);
    assert_near(water_at(run, 10)->balance.runoff, 100, 1e-9);
    assert_near(water_at(run, 10)->balance.standing, 5, 1e-9);
}

TEST(every_route_to_a_time_gives_the_same_frame) {
    static const char *const pieces[] = {"TIME 0;" PIT
                                         "SEA -1; RAIN 50;" TAP PONTOON HOLD("B", "SAND") SPOUT,
                                         "DEPOSIT T INTO Hold; FILL Hold 60 20; TIME 10;",
                                         "SEA 1; AFTER 7 SEA NONE; TIME 20;", "SEA 2; TIME 30;"};
    g_autoptr(replay) live = replay_open((sp_trace_options){0});
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < SP_COUNT_OF(pieces); i++) {
        replay_feed(live, pieces[i]);
        g_string_append(text, pieces[i]);
        frame_at(live, 10.0 * (double)i + 5);
    }
    for (int time = 29; time > 0; time -= 3) {
        g_autoptr(replay) fresh = replay_of(text->str);
        assert_int_equal(sp_frame_hash(frame_at(live, time)), sp_frame_hash(frame_at(fresh, time)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_level_follows_the_tide_until_the_sea_is_taken_away),
        cmocka_unit_test(a_cargo_deepens_the_draught_in_the_sea_a_pond_and_a_tank),
        cmocka_unit_test(a_cargo_on_an_attached_object_counts_and_is_drawn_on_board),
        cmocka_unit_test(an_overloaded_hull_goes_down_steadily_to_the_bed),
        cmocka_unit_test(a_hull_rests_on_the_bed_of_a_shallow_sea),
        cmocka_unit_test(bundled_vessels_float_at_their_waterlines_and_sink_with_the_deck_awash),
        cmocka_unit_test(a_vessel_at_sea_neither_drifts_nor_hops_when_it_stops),
        cmocka_unit_test(particles_leave_a_vessel_where_it_floats),
        cmocka_unit_test(a_hold_catches_where_its_vessel_floats),
        cmocka_unit_test(an_object_that_is_dropped_still_falls_into_the_sea),
        cmocka_unit_test(a_vessel_clashes_where_the_tide_holds_it),
        cmocka_unit_test(water_that_reaches_the_sea_is_runoff),
        cmocka_unit_test(rain_soaks_only_into_the_ground_above_the_sea),
        cmocka_unit_test(a_stream_ends_at_the_shore),
        cmocka_unit_test(a_rising_tide_takes_the_ponds_that_it_reaches),
        cmocka_unit_test(every_route_to_a_time_gives_the_same_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
