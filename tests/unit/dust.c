// DUST, as a trace sees it.
#include "support/replay.h"

static const char *const models[] = {"FORCES", "STAGES"};

// A truck T with dust D, and then `rest`.
static replay *site(const char *model, const char *rest) {
    g_autofree char *text =
        g_strdup_printf("CLASS Truck box SIZE (8,3,3); PATH Road (0,0,0) (4000,0,0);\n"
                        "CREATE T Truck; PLACE T ON Road; DUST D T MODEL %s; %s",
                        model, rest);
    return replay_of(text);
}

static double live_at(replay *run, double time) {
    return (double)fluid_at(run, time, "D")->live;
}

static double count_of(const char *model, const char *rest) {
    g_autoptr(replay) run = site(model, rest);
    return live_at(run, 30);
}

static bool is_stone(const seen_particle *grain) {
    return grain->own.color[3] == 1;
}

static double mean_along(const sp_fluid *dust, int axis) {
    double sum = 0;
    for (size_t i = 0; i < dust->live; i++)
        sum += particle_of(dust, i).position[axis];
    return sum / (double)dust->live;
}

// By Eqs. 1 to 3, for 21.6 t on the usual soil.
#define GRAINS_A_METRE (3 * 0.95 * 0.95 * (0.25 * 1.6 / 0.09 + 0.75 * (0.432 + 2.94)) / 1.4)

TEST(every_way_of_moving_raises_dust_by_the_metre) {
    static const char *const ten_metres[] = {
        "MOVESPEED T Road 5;",
        "MOVESPEED T Road 5 BACKWARD;",
        "MOVETO T (6,0,8) 2;",
        "SLIDE T (10,0,0) 0.5;",
        "SLIDE T (4,0,0) 0.3; TIME 1.25; SLIDE T (-6,0,0) 0.5;",
        "MOVESPEED T Road 10; TIME 0.5; PAUSE T; TIME 1.5; RESUME T;",
        "MOVESPEED T Road 10; TIME 1; STOP T;",
        "MOVESPEED T Road 10; TIME 1; DESTROY T;",
        "PATH Hill (0,0,0) (8,6,0); MOVE T Hill 1;",
        "CREATE Tug Truck; ATTACH T Tug (-9,0,0); MOVESPEED Tug Road 5;",
        ("SET CLASS Truck AFTCLEARANCE 10; PATH Short (0,0,0) (20,0,0); CREATE First Truck;"
         "MOVE First Short 0; MOVE T Short 2;"),
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(ten_metres); i++) {
        g_autoptr(replay) run = site(models[i % 2], ten_metres[i / 2]);
        assert_near(live_at(run, 1.99), 10 * GRAINS_A_METRE, 3);
    }
}

TEST(the_time_unit_and_the_timestep_change_nothing) {
    g_autoptr(replay) seconds = site("FORCES", "MOVESPEED T Road 5;");
    g_autoptr(replay) minutes =
        replay_of("UNITS TIME min; TIMESTEP 2; CLASS Truck box SIZE (8,3,3); CREATE T Truck;"
                  "PATH Road (0,0,0) (4000,0,0); DUST D T; MOVESPEED T Road 300;");
    assert_near(live_at(minutes, 30), live_at(seconds, 30), 0);
    assert_near(fluid_at(minutes, 30, "D")->high[1], fluid_at(seconds, 30, "D")->high[1], 1e-4);
}

TEST(the_plume_follows_speed_size_weight_soil_and_air) {
    for (int i = 0; i < 2; i++) {
        const double usual = count_of(models[i], "MOVESPEED T Road 8;");
        assert_near(count_of(models[i], "MOVESPEED T Road 24;") / usual, 3, 0.3);
        assert_near(count_of(models[i], "MOVESPEED T Road 1;") / usual, 0.125, 0.015);
        assert_near(count_of(models[i], "SETDUST D AMOUNT 2; MOVESPEED T Road 8;") / usual, 2, 0.1);
        assert_true(count_of(models[i], "SCALE T (2,2,2) 0; MOVESPEED T Road 8;") > 1.5 * usual);
        assert_true(count_of(models[i], "SETDUST D WEIGHT 200; MOVESPEED T Road 8;") > 1.3 * usual);
        assert_true(count_of(models[i], "SOIL MOISTURE 0.6; MOVESPEED T Road 8;") < 0.2 * usual);
        assert_true(count_of(models[i], "SOIL DENSITY 400; MOVESPEED T Road 8;") < 0.6 * usual);
        assert_true(count_of(models[i], "SOIL GRAIN 0.002; MOVESPEED T Road 8;") < 0.5 * usual);
        assert_true(count_of(models[i], "SOIL HUMIDITY 1; MOVESPEED T Road 8;") < 0.8 * usual);
        assert_true(count_of(models[i], "RAIN 4; MOVESPEED T Road 8;") < 0.3 * usual);
    }
}

TEST(what_does_not_travel_raises_none) {
    static const char *const idle[] = {
        "",
        "ROTATE T HOR 720 40;",
        "SLIDE T (0,50,0) 40;",
        "REPEAT 400 0.1 SLIDE T (1,0,0) 0;",
        "SOIL MOISTURE 1; MOVESPEED T Road 9;",
        "SETDUST D AMOUNT 0; MOVESPEED T Road 9;",
        "DETACH D; MOVESPEED T Road 9;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(idle); i++)
        assert_near(count_of("FORCES", idle[i]), 0, 0);
}

TEST(each_grain_lives_from_3_to_12_seconds_or_as_long_as_it_is_told) {
    for (int i = 0; i < 2; i++) {
        g_autoptr(replay) run = site(models[i], "SLIDE T (1,0,0) 0.05;");
        const double born = live_at(run, 0);
        assert_true(born > 10);
        assert_near(live_at(run, 3), born, 0);
        assert_true(live_at(run, 9) > born / 2);
        assert_near(live_at(run, 12), 0, 0);
        g_autoptr(replay) brief = site(models[i], "SETLIFE D 1; SLIDE T (1,0,0) 0.05;");
        assert_near(live_at(brief, 0.99), born, 0);
        assert_near(live_at(brief, 1), 0, 0);
    }
}

TEST(it_trails_the_vehicle_round_a_corner_and_drifts_with_the_wind) {
    for (int i = 0; i < 2; i++) {
        g_autoptr(replay) run = site(models[i], "PATH Bend (0,0,0) (100,0,0) (100,0,900);"
                                                "MOVESPEED T Bend 10; TIME 40; WIND (4,0,0);");
        const sp_fluid *calm = fluid_at(run, 40, "D");
        assert_near(mean_along(calm, 0), 100, 1);
        assert_near(mean_along(calm, 2), 300 - 10 * 5.5, 8);
        assert_true(calm->high[2] < 304 && calm->high[1] > 3);
        assert_near(mean_along(fluid_at(run, 60, "D"), 0), 100 + 4 * 5, 3);
    }
}

TEST(it_stays_above_a_hill_in_a_crosswind) {
    for (int i = 0; i < 2; i++) {
        g_autoptr(replay) run =
            site(models[i], "TERRAIN cone SIZE (200,40,200) AT (100,0,20) LEVEL 0 CELL 2;"
                            "SET PATH Road DRAPE; WIND (0,0,3); MOVESPEED T Road 10;");
        for (int tick = 1; tick < 12; tick++) {
            const sp_terrain *hill = frame_at(run, 1.73 * tick)->terrain;
            const sp_fluid *dust = fluid_at(run, 1.73 * tick, "D");
            assert_true(dust->live > 100 && dust->high[1] > 2 * MIN(tick, 8));
            for (size_t n = 0; n < dust->live; n++) {
                const seen_particle grain = particle_of(dust, n);
                assert_true(grain.position[1] >=
                            sp_terrain_height(hill, grain.position[0], grain.position[2]));
            }
        }
    }
}

TEST(a_vehicle_below_the_ground_raises_it_on_the_surface) {
    for (int i = 0; i < 2; i++) {
        g_autoptr(replay) run = site(models[i], "PLACE T AT (0,-20,0); SLIDE T (200,0,0) 20;");
        const sp_fluid *dust = fluid_at(run, 19, "D");
        assert_true(dust->live > 1000 && dust->low[1] >= 0 && dust->high[1] < 12);
    }
}

TEST(dust_pressed_to_the_ground_fades_and_dies) {
    g_autoptr(replay) run = site("STAGES", "WIND (0,-4,0); SLIDE T (1,0,0) 0.05;");
    const float fresh = particle_of(fluid_at(run, 1, "D"), 0).own.color[3];
    const seen_particle last = particle_of(fluid_at(run, 3, "D"), 0);
    assert_true(last.position[1] >= 0 && last.position[1] < 0.05);
    assert_true(last.own.color[3] < fresh / 5);
    assert_near(live_at(run, 5), 0, 0);
}

// Nothing dies in the first 3 s, so a grain keeps its number.
static int count_bounces(replay *run, size_t number) {
    int bounces = 0;
    float before = 0;
    for (int step = 0; step < 58; step++) {
        const seen_particle stone = particle_of(fluid_at(run, 0.05 * step + 0.01, "D"), number);
        bounces += is_stone(&stone) && before < 0 && stone.own.velocity[1] > 0;
        before = stone.own.velocity[1];
    }
    return bounces;
}

TEST(stones_fall_back_and_bounce_or_break_into_dust) {
    for (int i = 0; i < 2; i++) {
        g_autoptr(replay) run =
            site(models[i], "SETRESTITUTION D 0.5; SOIL GRAIN 0.001; SLIDE T (1.5,0,0) 0.05;"
                            "SETDUST D AMOUNT 9;");
        int bounced = 0;
        int broken = 0;
        for (size_t n = 0; n < (size_t)live_at(run, 0); n++) {
            const seen_particle thrown = particle_of(fluid_at(run, 0.11, "D"), n);
            if (!is_stone(&thrown))
                continue;
            const seen_particle later = particle_of(fluid_at(run, 0.31, "D"), n);
            assert_near(later.own.velocity[1] - thrown.own.velocity[1], -9.81 * 0.2, 0.05);
            const seen_particle last = particle_of(fluid_at(run, 2.99, "D"), n);
            broken += !is_stone(&last);
            bounced += is_stone(&last) && count_bounces(run, n) > 0 && last.position[1] < 0.2;
        }
        assert_true(bounced >= 2 && broken >= 2);
    }
}

TEST(ordinary_settings_apply) {
    g_autoptr(replay) run =
        site("FORCES", "SETCOLOR D red 0.5; SETSIZE D 2; SETAGING D SIZE 1; SETLOOK D SMOKE;"
                       "ADDSINK D INSIDE PLANE (0,2,0) (0,1,0); ADDBOUNCE D PLANE (0,0,3) (0,0,1);"
                       "WIND (0,0,3); MOVESPEED T Road 9; TIME 20; HIDE T;");
    const sp_fluid *dust = fluid_at(run, 10, "D");
    assert_true(dust->visible && dust->look == SP_LOOK_SMOKE && dust->live > 100);
    assert_true(dust->high[1] <= 2 && dust->high[2] < 3);
    for (size_t n = 0; n < dust->live; n++) {
        const seen_particle grain = particle_of(dust, n);
        assert_near3(grain.own.color, 1, 0, 0, 0);
        assert_true(is_stone(&grain) || (grain.own.size == 2 && grain.own.color[3] <= 0.25F));
    }
    assert_false(fluid_at(run, 20, "D")->visible);
}

TEST(bad_statements_are_errors) {
    static const struct {
        const char *text;
        sp_code code;
        const char *words;
    } cases[] = {
        {"SETRATE D 5;", SP_CODE_WRONG_OBJECT, "cannot apply to 'D'"},
        {"BURST D 5;", SP_CODE_WRONG_OBJECT, "SETDUST"},
        {"SETMASS D 5;", SP_CODE_WRONG_OBJECT, "cannot apply"},
        {"SETDRAG D 5;", SP_CODE_WRONG_OBJECT, "cannot apply"},
        {"SAND D;", SP_CODE_WRONG_OBJECT, "cannot apply"},
        {"DUST E D;", SP_CODE_WRONG_OBJECT, "expected a vehicle"},
        {"DUST D T;", SP_CODE_NAME_IN_USE, "'D'"},
        {"FUZZYOBJECT F; SETDUST F AMOUNT 2;", SP_CODE_WRONG_OBJECT, "'F' is not dust"},
        {"DUST E T;", SP_CODE_LIMIT, "--max-particles"},
        {"SETLIFE D 30;", SP_CODE_LIMIT, "--max-particles"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat("CLASS C box; CREATE T C; DUST D T;\n", cases[i].text, NULL);
        g_autoptr(replay) run = replay_with((sp_trace_options){.max_particles = 20000}, text);
        assert_one_diagnostic(run, cases[i].code, 2, cases[i].words);
    }
}

static uint64_t hash_by_seeking(sp_trace *trace, double time) {
    sp_player *fresh = sp_player_create(trace, &(sp_player_options){.threads = 1, .lanes = 4});
    const uint64_t hash = sp_frame_hash(sp_player_frame(fresh, time, SP_WITH_PARTICLES));
    sp_player_destroy(fresh);
    return hash;
}

TEST(every_width_plays_and_reverses_to_the_same_bits) {
    static const double times[] = {3, 14.02, 14.07, 25, 24.98, 24.5, 23, 24.2, 19, 9, 30};
    for (int i = 0; i < 6; i++) {
        g_autoptr(replay) run =
            site(models[i % 2], "TERRAIN cone SIZE (200,20,200) CELL 4; SET PATH Road DRAPE;"
                                "ADDSINK D INSIDE SPHERE (150,0,0) 9; TIME 0; MOVESPEED T Road 9;"
                                "TIME 12.33; PAUSE T; TIME 14.5; RESUME T; WIND (0,0,2);");
        sp_player *player = sp_player_create(run->trace, &(sp_player_options){2, 4 << i / 2});
        for (size_t n = 0; n < G_N_ELEMENTS(times); n++)
            assert_int_equal(sp_frame_hash(sp_player_frame(player, times[n], SP_WITH_PARTICLES)),
                             hash_by_seeking(run->trace, times[n]));
        sp_player_destroy(player);
    }
}

// Drops fall at 2 m/s on a cone 10 m high, whose side is 5 m high where they meet it.
TEST(a_ground_sink_follows_the_terrain) {
    g_autoptr(replay) run =
        replay_of("FUZZYOBJECT F; PLACE F AT (500010,12,0); SETGRAVITY F (0,0,0); SETLIFE F 20;"
                  "SETVELOCITY F (0,-2,0); SETRATE F 100; SETSINK F GROUND; TIME 0; TIME 10;"
                  "TERRAIN cone SIZE (40,10,40) AT (500000,0,0) LEVEL 0 CELL 0.5;"
                  "TIME 20; SETSINK F 3; TIME 30; SETSINK F GROUND; TERRAIN NONE;");
    assert_near(fluid_at(run, 9, "F")->low[1], 0.01, 0.011);
    const double side = sp_terrain_height(frame_at(run, 19)->terrain, 500010, 0);
    assert_near(side, 5, 0.1);
    assert_near(fluid_at(run, 10.1, "F")->low[1], side + 0.01, 0.011);
    assert_near(fluid_at(run, 19, "F")->low[1], side + 0.01, 0.011);
    assert_near(fluid_at(run, 29, "F")->low[1], 3.01, 0.011);
    assert_near(fluid_at(run, 39, "F")->low[1], 0.01, 0.011);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_moving_raises_dust_by_the_metre),
        cmocka_unit_test(the_time_unit_and_the_timestep_change_nothing),
        cmocka_unit_test(the_plume_follows_speed_size_weight_soil_and_air),
        cmocka_unit_test(what_does_not_travel_raises_none),
        cmocka_unit_test(each_grain_lives_from_3_to_12_seconds_or_as_long_as_it_is_told),
        cmocka_unit_test(it_trails_the_vehicle_round_a_corner_and_drifts_with_the_wind),
        cmocka_unit_test(it_stays_above_a_hill_in_a_crosswind),
        cmocka_unit_test(a_vehicle_below_the_ground_raises_it_on_the_surface),
        cmocka_unit_test(dust_pressed_to_the_ground_fades_and_dies),
        cmocka_unit_test(stones_fall_back_and_bounce_or_break_into_dust),
        cmocka_unit_test(ordinary_settings_apply),
        cmocka_unit_test(bad_statements_are_errors),
        cmocka_unit_test(every_width_plays_and_reverses_to_the_same_bits),
        cmocka_unit_test(a_ground_sink_follows_the_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
