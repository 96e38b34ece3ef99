// Each of water's activities, against an answer from geometry or from the equations.
#include "support/replay.h"

// Nothing soaks in or dries, and hardly anything clings.
#define SEALED "TIME 0; SOIL PERMEABILITY 0; EVAPORATION 0;"
#define TAP                                                                                        \
    "DEFINE TAP name at q { FUZZYOBJECT $name; PLACE $name AT $at; DEPOSIT $name WATER; SETRATE "  \
    "$name 100; SETFLOW $name $q; }"
#define CONE "EXCAVATE DISC (0,-2,0) 0 SLOPE 45;" // 2 m deep and in radius
#define RAMP "PATH Ramp (0,-1,0) (40,-3,0); EXCAVATE PATH Ramp 12 CELL 0.25;" // 1 in 20
#define BLOCK "CLASS Block box SIZE (1,0.5,1); CREATE B Block; PLACE B AT (0,0,0);"

static const sp_waters *water_at(replay *run, double time) {
    const sp_waters *waters = frame_at(run, time)->waters;
    assert_non_null(waters);
    return waters;
}

static const sp_watercourse *stream_from(const sp_waters *waters, double x, double z) {
    for (size_t i = 0; i < waters->stream_count; i++)
        if (hypot(waters->streams[i].start[0] - x, waters->streams[i].start[2] - z) < 0.5)
            return &waters->streams[i];
    fail_msg("no stream starts at (%g, %g)", x, z);
    return NULL;
}

static double cone_volume(double depth) {
    return G_PI * depth * depth * depth / 3;
}

// The darkest that the picture has the ground at a place.
static double stain_at(const sp_waters *waters, double x, double z) {
    const int i = (int)floor(x / SP_WET_CELL);
    const int j = (int)floor(z / SP_WET_CELL);
    for (const sp_wet_patch *patch = waters->patches; patch < waters->patches + waters->patch_count;
         patch++)
        if (patch->column == (int)floor((double)i / SP_WET_SIDE) &&
            patch->row == (int)floor((double)j / SP_WET_SIDE))
            return patch->wetness[j - patch->row * SP_WET_SIDE][i - patch->column * SP_WET_SIDE] /
                   255.0;
    return 0;
}

TEST(water_is_poured_once_it_has_fallen_and_lands_downwind) {
    g_autoptr(replay) run = replay_of(SEALED TAP "TAP T (0,19.62,0) 0.01;");
    assert_near(water_at(run, 1.9)->balance.poured, 0, 0);
    assert_near(water_at(run, 12)->balance.poured, 0.1, 0.001);

    // With k/m = 1 it takes 2.95 s to fall, and is carried w·(t - 1 + exp(-t)).
    g_autoptr(replay) windy =
        replay_of(SEALED TAP "TAP T (0,19.62,0) 0.01; SETDRAG T 1; WIND (4,0,0);");
    assert_near(water_at(windy, 20)->ponds[0].bottom[0], 4 * (1.947 + exp(-2.947)), 0.15);
}

TEST(the_level_in_a_cone_follows_its_volume_until_it_overflows) {
    g_autoptr(replay) run = replay_of(SEALED TAP CONE "TAP T (0,-1.9,0) 0.01;");
    for (int i = 1; i <= 3; i++) {
        const double depth = 0.6 * i;
        const sp_waters *waters = water_at(run, cone_volume(depth) / 0.01);
        assert_int_equal(waters->pond_count, 1);
        assert_near(waters->ponds[0].level, depth - 2, 0.005);
        assert_near(waters->ponds[0].area, G_PI * depth * depth, 0.03 * G_PI * depth * depth);
    }
    const double full = cone_volume(2) / 0.01;
    assert_near(water_at(run, 0.998 * full)->ponds[0].overflow, 0, 0);
    assert_true(water_at(run, 1.002 * full)->ponds[0].overflow > 0);
    assert_near(water_at(run, 2 * full)->ponds[0].overflow, 0.01, 1e-5);
    assert_near(water_at(run, 2 * full)->ponds[0].level, 0, 1e-9);
}

// Two cones 3 m apart meet 1.5 m above their tips.
TEST(a_pond_spills_at_its_lowest_lip_then_joins_its_neighbour_and_parts_again) {
    g_autoptr(replay) run =
        replay_of(SEALED TAP CONE "EXCAVATE DISC (3,-2,0) 0 SLOPE 45; CONTAINER Left POND (0,0,0);"
                                  "TAP T (0,-1.9,0) 0.01; TIME 900; SETRATE T 0; DRAIN Left 0.1;");
    const sp_waters *waters = water_at(run, (cone_volume(1.5) + cone_volume(1)) / 0.01);
    assert_int_equal(waters->pond_count, 2);
    assert_near(waters->ponds[0].level, -0.5, 1e-6);
    assert_near(waters->ponds[1].level, -1, 0.02);
    waters = water_at(run, 900);
    assert_int_equal(waters->pond_count, 1);
    assert_near(waters->ponds[0].volume, 9, 0.02);
    waters = water_at(run, 2000);
    assert_int_equal(waters->pond_count, 1);
    assert_near3(waters->ponds[0].bottom, 3, -2, 0, 1e-6);
    assert_near(waters->ponds[0].volume, cone_volume(1.5), 0.01);
    assert_near(waters->balance.pumped, 9 - cone_volume(1.5), 0.02);
}

static double speed_on(double slope, double flow, double viscosity) {
    const double q = flow / (0.05 + 4 * sqrt(flow));
    return cbrt(8 * 9.81 * slope * q / (0.3 + 24 * viscosity / q));
}

TEST(a_stream_advances_at_the_speed_where_friction_balances_its_slope) {
    g_autoptr(replay) run =
        replay_of(SEALED TAP RAMP "TAP T (2,-1.09,0) 0.04; TIME 100; SETRATE T 0;");
    const double speed = speed_on(0.05, 0.04, 1e-6);
    const sp_watercourse *stream = stream_from(water_at(run, 20), 2, 0);
    assert_near(stream->speed, speed, 0.01 * speed);
    assert_near3(stream->end, 2 + 20 * speed, -1.1 - speed, 0, 0.3);
    assert_near(stream->width * stream->depth * stream->length, 0.8, 0.02);
    assert_near(water_at(run, 20)->balance.flowing, 0.8, 0.01);
    assert_near(water_at(run, 110)->streams[0].start[0], 2 + 10 * speed, 0.5);
    assert_near(water_at(run, 400)->balance.flowing, 0, 0);
    assert_near(water_at(run, 400)->balance.standing, 4, 0.01);
}

TEST(a_stream_follows_the_fall_line_and_not_the_grid) {
    g_autoptr(replay) run =
        replay_of(SEALED TAP "EXCAVATE DISC (0,-8,0) 0 SLOPE 11 CELL 0.5; TAP T (36,0,12) 0.04;");
    const double *end = stream_from(water_at(run, 20), 36, 12)->end;
    assert_true(end[0] < 15);
    assert_near(end[2], end[0] / 3, 0.4);
}

TEST(oil_runs_slower_and_buoys_less) {
    g_autoptr(replay) run =
        replay_of(SEALED TAP RAMP "TAP T (2,-1.09,0) 0.004; LIQUID T OIL VISCOSITY 500;");
    const double speed = speed_on(0.05, 0.004, 5e-4);
    assert_true(speed < 0.7 * speed_on(0.05, 0.004, 1e-6));
    assert_near(stream_from(water_at(run, 20), 2, 0)->speed, speed, 0.01 * speed);

    g_autoptr(replay) bath =
        replay_of(SEALED TAP CONE BLOCK "FLOAT B DENSITY 440; TAP T (0,-1.9,0) 0.1; LIQUID T OIL;");
    assert_near(water_at(bath, 70)->objects[0].draught, 0.5 * 440 / 880, 0.001);
}

TEST(streams_that_meet_go_on_as_one) {
    g_autoptr(replay) run = replay_of(
        SEALED TAP "PATH A (0,-1,-5) (10,-1.5,0) (30,-2.5,0); PATH B (0,-1,5) (10,-1.5,0);"
                   "EXCAVATE PATH A 0.05 CELL 0.125; EXCAVATE PATH B 0.05 CELL 0.125;"
                   "TAP P (0,-0.9,-5) 0.02; TAP Q (0,-0.9,5) 0.03;");
    const sp_waters *waters = water_at(run, 120);
    assert_int_equal(waters->stream_count, 3);
    assert_near(stream_from(waters, 0, -5)->flow, 0.02, 1e-4);
    assert_near(stream_from(waters, 0, 5)->flow, 0.03, 1e-4);
    assert_near(stream_from(waters, 10, 0)->flow, 0.05, 5e-4);
}

TEST(a_stream_splits_at_a_fork_and_the_steeper_branch_takes_more) {
    g_autoptr(replay) run = replay_of(
        SEALED TAP
        "PATH A (0,-1,0) (10,-1.5,0) (20,-2.5,7); PATH B (10,-1.5,0) (20,-2.1,-7);"
        "EXCAVATE PATH A 0.2 CELL 0.125; EXCAVATE PATH B 0.2 CELL 0.125; TAP T (0,-0.9,0) 0.05;");
    const sp_waters *waters = water_at(run, 24);
    assert_int_equal(waters->stream_count, 3);
    const int steep = waters->streams[1].end[2] > 0 ? 1 : 2;
    assert_true(waters->streams[steep].end[2] > 3 && waters->streams[3 - steep].end[2] < -3);
    assert_near(waters->streams[1].flow + waters->streams[2].flow, 0.05, 5e-4);
    assert_near(waters->streams[steep].flow / waters->streams[3 - steep].flow, sqrt(1 / 0.6), 0.25);
}

// It strikes a quarter of the way across.
TEST(a_stream_splits_at_an_obstacle_until_that_is_taken_away) {
    g_autoptr(replay) run =
        replay_of(SEALED TAP RAMP
                  "CLASS Wall box SIZE (1,1,4); CREATE W Wall; PLACE W AT (12,-1.7,1); OBSTACLE W;"
                  "TAP T (2,-1.09,0) 0.04; TIME 100; DESTROY W;");
    const sp_waters *waters = water_at(run, 90);
    assert_int_equal(waters->stream_count, 3);
    assert_near(waters->streams[0].end[0], 11, 0.5);
    const int near = waters->streams[1].end[2] < 0 ? 1 : 2;
    assert_true(waters->streams[near].end[2] < -1 && waters->streams[3 - near].end[2] > 3);
    assert_near(waters->streams[near].flow, 0.03, 5e-4);
    assert_near(waters->streams[3 - near].flow, 0.01, 5e-4);
    assert_int_equal(water_at(run, 400)->stream_count, 1);
}

TEST(over_a_drop_a_stream_is_particles) {
    g_autoptr(replay) run =
        replay_of(SEALED TAP "PATH A (0,-0.5,0) (10,-1,0); EXCAVATE PATH A 1 CELL 0.125; EXCAVATE "
                             "BOX (10,-4,-5) (20,0,5) SLOPE 80 CELL 0.125;"
                             "TAP T (1,-0.5,0) 0.05;");
    assert_int_equal(water_at(run, 5)->spray.live, 0);
    const sp_waters *waters = water_at(run, 40);
    assert_near(waters->streams[0].drop, 3, 0.1);
    assert_true(waters->spray.live > 500);
    for (size_t i = 0; i < waters->spray.live; i++) {
        const seen_particle drop = particle_of(&waters->spray, i);
        const double fallen = drop.own.velocity[1] * drop.own.velocity[1] / (2 * 9.81);
        assert_near(drop.position[1] + fallen, waters->streams[0].end[1], 0.2);
    }
    assert_near(waters->balance.standing + waters->balance.flowing, 2, 0.01);
}

TEST(a_pond_sinks_by_the_permeability_until_its_bed_is_saturated) {
    g_autoptr(replay) run = replay_of(
        "SOIL PERMEABILITY 0.0001 POROSITY 0.4 MOISTURE 0; EVAPORATION 0;"
        "EXCAVATE BOX (-5,-2,-5) (5,0,5) SLOPE 80; CONTAINER Pit POND (0,0,0); FILL Pit 100;");
    const double level = water_at(run, 0)->ponds[0].level;
    assert_near(water_at(run, 1000)->ponds[0].level, level - 0.1, 1e-6);
    assert_near(water_at(run, 1e5)->ponds[0].level, level - 0.5 * 0.4, 0.003);
    assert_near(water_at(run, 1e5)->balance.soaked, 0.2 * 107, 0.3);
}

TEST(a_pond_evaporates_by_the_same_depth_whatever_its_shape) {
    g_autoptr(replay) run = replay_of("SOIL PERMEABILITY 0; EVAPORATION 10;" CONE
                                      "CONTAINER Pit POND (0,0,0); FILL Pit 1;");
    const double level = water_at(run, 0)->ponds[0].level;
    assert_near(water_at(run, 36000)->ponds[0].level, level - 0.1, 1e-6);
    assert_near(water_at(run, 1e6)->balance.evaporated, 1, 1e-9);
}

// The pit's rim is 2 m out from its floor.
TEST(rain_ponds_in_an_excavation_once_the_ground_can_take_no_more_and_a_pump_draws_it_down) {
    g_autoptr(replay) run =
        replay_of("SOIL PERMEABILITY 0.0001 POROSITY 0.1 MOISTURE 0; EVAPORATION 0;"
                  "EXCAVATE BOX (-5,-2,-5) (5,0,5) SLOPE 45; CONTAINER Pit POND (0,0,0);"
                  "TIME 0; RAIN 50; TIME 3h; RAIN 0; DRAIN Pit 0.01;");
    const double gathered = 0.1 * (100 + 4 * 20 + 4 * G_PI);
    assert_near(water_at(run, 3590)->balance.standing, 0, 0);
    assert_near(water_at(run, 10800)->balance.standing, gathered, 0.03 * gathered);
    const double full = water_at(run, 10800)->balance.standing;
    assert_near(water_at(run, 11800)->balance.standing, full - 10, 0.05);
    assert_near(water_at(run, 20000)->balance.standing, 0, 0);
}

TEST(puddles_on_level_ground_join_and_run_over_an_edge) {
    g_autoptr(replay) run =
        replay_of(SEALED TAP CONE "TAP A (8,0.1,0) 0.001; TAP B (8,0.1,5) 0.001;");
    assert_int_equal(water_at(run, 20)->pond_count, 2);
    assert_int_equal(water_at(run, 200)->pond_count, 1);
    assert_near(water_at(run, 2000)->ponds[0].bottom[1], -2, 0);
    assert_true(water_at(run, 2000)->ponds[0].volume > 1.5);
}

TEST(water_stays_when_the_ground_is_dug_under_it) {
    g_autoptr(replay) run = replay_of(
        SEALED CONE
        "CONTAINER Pit POND (0,0,0); FILL Pit 1; TIME 10; EXCAVATE DISC (0,-3,0) 0 SLOPE 45;");
    assert_near(water_at(run, 10)->ponds[0].level, -3 + cbrt(3 / G_PI), 0.005);
}

TEST(a_block_floats_at_its_draught_rises_with_the_level_and_carries_its_load) {
    g_autoptr(replay) run =
        replay_of(SEALED CONE BLOCK "CREATE Load Block; ATTACH Load B (0,0.5,0); FLOAT B DENSITY "
                                    "600; CONTAINER Pit POND (0,0,0);"
                                    "TIME 10; FILL Pit 8 100; TIME 200; FLOAT B DENSITY 2400;");
    const double aground = -2 + sqrt(0.5);
    assert_near(object_at(run, 0.2, "B")->position[1], -9.81 * 0.02, 1e-9);
    assert_near(object_at(run, 9, "B")->position[1], aground, 0.01);
    for (int time = 60; time <= 110; time += 25) {
        const double level = -2 + cbrt(3 * 0.08 * (time - 10) / G_PI);
        assert_near(object_at(run, time, "B")->position[1], level - 0.3, 0.005);
        assert_near(object_at(run, time, "Load")->position[1], level + 0.2, 0.005);
    }
    assert_true(object_at(run, 200.1, "B")->position[1] > -0.8);
    assert_near(object_at(run, 210, "B")->position[1], aground, 0.01);
}

TEST(a_block_floats_in_a_tank) {
    g_autoptr(replay) run = replay_of(
        "CONTAINER Tank BOX (-1,0,-1) (1,3,1) MATERIAL WATER; FILL Tank 8;" BLOCK "FLOAT B;");
    assert_near(object_at(run, 5, "B")->position[1], 2 - 0.25, 1e-9);
}

TEST(what_floats_drifts_with_the_stream_and_the_wind) {
    g_autoptr(replay) run = replay_of(
        SEALED TAP RAMP "CLASS Cork box SIZE (0.2,0.1,0.2); TAP T (2,-1.09,0) 0.04;"
                        "TIME 30; CREATE C Cork; PLACE C AT (5,-1.25,0); FLOAT C DENSITY 200;");
    assert_near(object_at(run, 50, "C")->position[0], 5 + 20 * speed_on(0.05, 0.04, 1e-6), 0.4);

    g_autoptr(replay) pond =
        replay_of(SEALED BLOCK "EXCAVATE BOX (-9,-1,-9) (9,0,9); CONTAINER Pit POND (0,0,0); FILL "
                               "Pit 300; FLOAT B; WIND (0,0,5);");
    assert_near(object_at(pond, 20, "B")->position[2], 0.03 * 5 * 20, 0.1);
    assert_near(object_at(pond, 1e5, "B")->position[2], 9.3, 0.5);
}

TEST(an_absorbent_object_gains_mass_sinks_lower_and_dries_again) {
    g_autoptr(replay) run =
        replay_of(SEALED CONE BLOCK
                  "FLOAT B DENSITY 200; ABSORB B 0.1 100; CONTAINER Pit POND (0,0,0); FILL Pit 6;"
                  "TIME 500; FILL Pit 0; EVAPORATION 9;");
    assert_near(water_at(run, 50)->objects[0].gained, 50, 1);
    assert_near(water_at(run, 400)->objects[0].gained, 100, 1e-6);
    assert_near(water_at(run, 400)->objects[0].draught, 0.5 * 400 / 1000, 1e-6);
    assert_near(water_at(run, 400)->ponds[0].volume, 5.9, 1e-9);
    // 36 mm an hour, off 3 m².
    assert_near(water_at(run, 1500)->objects[0].gained, 70, 0.1);
    assert_near(water_at(run, 5000)->objects[0].wetness, 0, 0);
}

TEST(water_clings_to_what_it_hits_and_to_the_ground_until_they_dry) {
    g_autoptr(replay) run = replay_of(
        "TIME 0; EVAPORATION 1;" TAP BLOCK
        "CREATE Far Block; PLACE Far AT (30,0,0); TAP T (0,2,0) 0.001; TIME 60; SETRATE T 0;");
    const sp_waters *waters = water_at(run, 60);
    assert_int_equal(waters->object_count, 1);
    assert_near(waters->objects[0].gained, 0.2 * 3, 0.05);
    assert_near(waters->objects[0].wetness, 1, 0.05);
    assert_near(stain_at(waters, 0.1, 0.1), 1, 0);
    assert_near(stain_at(waters, 12, 0), 0, 0);
    assert_int_equal(water_at(run, 3600)->object_count, 0);
    assert_int_equal(water_at(run, 3600)->patch_count, 0);
}

// It spreads 1 mm, which lasts 15 minutes.
TEST(trucks_behind_a_water_truck_raise_less_dust_until_the_road_dries) {
    g_autoptr(replay) run = replay_of(
        "EVAPORATION 1; CLASS Truck dump-truck; PATH Road (0,0,0) (300,0,0); PATH Beside (0,0,30) "
        "(300,0,30);"
        "CREATE W Truck; FUZZYOBJECT Bar; ATTACH Bar W (-4,1,0); SETSOURCE Bar LINE (0,0,-3) "
        "(0,0,3);"
        "DEPOSIT Bar WATER; SETRATE Bar 500; SETFLOW Bar 0.06;"
        "CREATE A Truck; DUST Wet A; CREATE B Truck; DUST Dry B;"
        "TIME 0; MOVE W Road 30; TIME 30; SETRATE Bar 0;"
        "TIME 60; MOVE A Road 30; MOVE B Beside 30; TIME 1200; MOVE A Road 30; MOVE B Beside 30;");
    const double dry = (double)fluid_at(run, 80, "Dry")->live;
    assert_true(dry > 500 && (double)fluid_at(run, 80, "Wet")->live < 0.1 * dry);
    assert_near((double)fluid_at(run, 1220, "Wet")->live, dry, 0.05 * dry);
    for (int x = 20; x < 280; x++)
        assert_true(stain_at(water_at(run, 60), x, 0) > 0.9 &&
                    stain_at(water_at(run, 60), x, 8) == 0);
}

TEST(the_ground_stays_wet_for_a_while_after_rain) {
    g_autoptr(replay) run = replay_of("EVAPORATION 1; TIME 0; RAIN 20; TIME 600; RAIN 0;");
    assert_near(water_at(run, 700)->wetness, 1, 0);
    assert_near(water_at(run, 1410)->wetness, 0.5, 1e-6);
    assert_near(water_at(run, 1500)->wetness, 0, 1e-3);
}

TEST(a_site_at_survey_coordinates_behaves_as_one_at_the_origin) {
    g_autoptr(replay) run = replay_of(
        SEALED TAP
        "PATH Ramp (452600,-1,-5411450) (452640,-3,-5411450); EXCAVATE PATH Ramp 12 CELL 0.25;"
        "TAP T (452602,-1.09,-5411450) 0.04;");
    g_autoptr(replay) home = replay_of(SEALED TAP RAMP "TAP T (2,-1.09,0) 0.04;");
    const sp_waters *far = water_at(run, 100);
    const sp_waters *near = water_at(home, 100);
    assert_near(far->ponds[0].level, near->ponds[0].level, 1e-6);
    assert_near(far->streams[0].length, near->streams[0].length, 1e-6);
    assert_near(far->surfaces[0].vertices[7].position[0], near->surfaces[0].vertices[7].position[0],
                1e-5);
}

TEST(bad_statements_are_refused) {
    static const struct {
        const char *text;
        sp_code code;
        const char *words;
    } cases[] = {
        {"FUZZYOBJECT F; FLOAT F;", SP_CODE_WRONG_OBJECT, "solid object"},
        {BLOCK "FLOAT B DENSITY 0;", SP_CODE_OUT_OF_RANGE, "density"},
        {"EXCAVATE DISC (0,1,0) 3;", SP_CODE_OUT_OF_REACH, "nothing is dug"},
        {"EXCAVATE DISC (0,-1,0) 900 CELL 0.01;", SP_CODE_LIMIT, "limit"},
        {"EXCAVATE DISC (0,-1e9,0) 1;", SP_CODE_LIMIT, "from the level ground"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, cases[i].text);
        assert_one_diagnostic(run, cases[i].code, 1, cases[i].words);
    }
}

TEST(a_block_floats_over_a_sunken_form_and_with_a_hold_of_its_own) {
    g_autoptr(replay) run =
        replay_of(SEALED BLOCK "EXCAVATE BOX (-5,-3,-5) (5,0,5); CONTAINER Pit POND (0,0,0);"
                               "CONTAINER Form BOX (-3,-3,-3) (3,-2.5,3); FILL Pit 300; FLOAT B;"
                               "CONTAINER Hold BOX (-0.4,0.02,-0.4) (0.4,0.5,0.4) ON B;");
    assert_near(object_at(run, 5, "B")->position[1], water_at(run, 5)->ponds[0].level - 0.25, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_is_poured_once_it_has_fallen_and_lands_downwind),
        cmocka_unit_test(the_level_in_a_cone_follows_its_volume_until_it_overflows),
        cmocka_unit_test(a_pond_spills_at_its_lowest_lip_then_joins_its_neighbour_and_parts_again),
        cmocka_unit_test(a_stream_advances_at_the_speed_where_friction_balances_its_slope),
        cmocka_unit_test(a_stream_follows_the_fall_line_and_not_the_grid),
        cmocka_unit_test(oil_runs_slower_and_buoys_less),
        cmocka_unit_test(streams_that_meet_go_on_as_one),
        cmocka_unit_test(a_stream_splits_at_a_fork_and_the_steeper_branch_takes_more),
        cmocka_unit_test(a_stream_splits_at_an_obstacle_until_that_is_taken_away),
        cmocka_unit_test(over_a_drop_a_stream_is_particles),
        cmocka_unit_test(a_pond_sinks_by_the_permeability_until_its_bed_is_saturated),
        cmocka_unit_test(a_pond_evaporates_by_the_same_depth_whatever_its_shape),
        cmocka_unit_test(
            rain_ponds_in_an_excavation_once_the_ground_can_take_no_more_and_a_pump_draws_it_down),
        cmocka_unit_test(puddles_on_level_ground_join_and_run_over_an_edge),
        cmocka_unit_test(water_stays_when_the_ground_is_dug_under_it),
        cmocka_unit_test(a_block_floats_at_its_draught_rises_with_the_level_and_carries_its_load),
        cmocka_unit_test(a_block_floats_in_a_tank),
        cmocka_unit_test(what_floats_drifts_with_the_stream_and_the_wind),
        cmocka_unit_test(an_absorbent_object_gains_mass_sinks_lower_and_dries_again),
        cmocka_unit_test(water_clings_to_what_it_hits_and_to_the_ground_until_they_dry),
        cmocka_unit_test(trucks_behind_a_water_truck_raise_less_dust_until_the_road_dries),
        cmocka_unit_test(the_ground_stays_wet_for_a_while_after_rain),
        cmocka_unit_test(a_site_at_survey_coordinates_behaves_as_one_at_the_origin),
        cmocka_unit_test(bad_statements_are_refused),
        cmocka_unit_test(a_block_floats_over_a_sunken_form_and_with_a_hold_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
