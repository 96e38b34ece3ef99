// Particles, against closed forms.
#include "support/replay.h"

#define FLUID "FUZZYOBJECT F; PLACE F AT (0,0,0);"
#define WEIGHTLESS FLUID "SETGRAVITY F (0,0,0);"

static seen_particle only_particle(replay *run, double time) {
    assert_int_equal(fluid_at(run, time, "F")->live, 1);
    return particle_of(fluid_at(run, time, "F"), 0);
}

// With q = 1 - hk/m and the terminal velocity T: v(n) = T + (v0 - T)·qⁿ, and x(n) is h·Σv.
TEST(euler_with_gravity_drag_and_wind) {
    g_autoptr(replay) run =
        replay_of("TIMESTEP 0.01;" FLUID "SETMASS F 4; SETDRAG F 2; WIND (3,0,0);"
                  "SETVELOCITY F (0,5,1); BURST F 1;");
    const double terminal[] = {3, -9.81 * 2, 0};
    const double first[] = {0, 5, 1};
    const double decay = pow(0.995, 300);
    const seen_particle seen = only_particle(run, 3);
    for (int axis = 0; axis < 3; axis++) {
        const double excess = first[axis] - terminal[axis];
        assert_near(seen.own.velocity[axis], terminal[axis] + excess * decay, 1e-4);
        assert_near(seen.position[axis], 3 * terminal[axis] + 0.01 * excess * (1 - decay) / 0.005,
                    2e-4);
    }
}

TEST(strong_drag_gives_the_terminal_velocity) {
    g_autoptr(replay) run =
        replay_of(FLUID "SETMASS F 1e-9; SETDRAG F 1e-6; WIND (0,0,2); BURST F 1;");
    assert_near3(only_particle(run, 1).own.velocity, 0, -0.00981, 2, 1e-6);
}

TEST(short_steps_begin_and_end_a_flight) {
    g_autoptr(replay) run =
        replay_of("TIMESTEP 1; TIME 0; TIME 0.25;" FLUID "BURST F 1; SETGRAVITY F (8,0,0);"
                  "TIME 1.5; SETGRAVITY F (0,0,0);");
    assert_near(only_particle(run, 0.5).own.velocity[0], 2, 1e-6);
    assert_near(only_particle(run, 1.75).position[0], 4.5, 1e-6); // this step began before 1.5
    assert_near(only_particle(run, 1.75).own.velocity[0], 12, 1e-6);
    assert_near(only_particle(run, 3).position[0], 6 + 14, 1e-6);
}

TEST(births_follow_the_integral_of_the_rate) {
    g_autoptr(replay) run =
        replay_of("UNITS TIME min;" WEIGHTLESS "SETVELOCITY F (1,0,0); SETLIFE F 10s;"
                  "TIME 0; SETRATE F 0.5; TIME 3s; SETRATE F 0; TIME 4s; SETRATE F 2;"
                  "TIME 4.75s; SETRATE F 0; SETSIZE F 1;");
    static const double births[] = {2, 4.25, 4.75};
    assert_int_equal(fluid_at(run, 1.999, "F")->live, 0);
    assert_int_equal(fluid_at(run, 9, "F")->live, 3);
    for (size_t i = 0; i < 3; i++)
        assert_near(particle_of(fluid_at(run, 9, "F"), i).position[0], 9 - births[i], 1e-4);
    assert_int_equal(fluid_at(run, 11.999, "F")->live, 3);
    assert_int_equal(fluid_at(run, 12, "F")->live, 2);
}

TEST(bursts_happen_in_the_order_written) {
    g_autoptr(replay) run =
        replay_of(WEIGHTLESS "BURST F 1; PLACE F AT (5,0,0); SETSIZE F 2; BURST F 1; DESTROY F;");
    assert_near(particle_of(fluid_at(run, 1, "F"), 0).position[0], 0, 0);
    assert_near(particle_of(fluid_at(run, 1, "F"), 0).own.size, 0.05, 1e-7);
    assert_near(particle_of(fluid_at(run, 1, "F"), 1).position[0], 5, 0);
}

TEST(a_turning_source_gives_its_own_velocity) {
    g_autoptr(replay) run =
        replay_of(WEIGHTLESS "SETSOURCE F (2,0,0); SETVELOCITY F (1,0,0); SETINHERIT F 0.5;"
                             "ROTATE F HOR 360 4; TIME 1; BURST F 1;");
    assert_near3(only_particle(run, 1).position, 0, 0, -2, 1e-6);
    assert_near3(only_particle(run, 1).own.velocity, -0.5 * 2 * G_PI / 2, 0, -1, 1e-3);
}

TEST(aging_is_steady) {
    g_autoptr(replay) run =
        replay_of(FLUID "SETLIFE F 4; SETSIZE F 1; SETCOLOR F red 0.8;"
                        "SETAGING F ALPHA 0 COLOR blue SIZE 3; TIME 0; TIME 0.303; BURST F 1;");
    const sp_particle particle = only_particle(run, 1.303).own;
    assert_near(particle.size, 1.5, 1e-5);
    assert_near3(particle.color, 0.75, 0, 0.25, 1e-5);
    assert_near(particle.color[3], 0.6, 1e-5);
}

// The mean and the mean square of each coordinate.
TEST(domains_are_uniform) {
    static const struct {
        const char *domain;
        double mean[3], square[3];
    } cases[] = {
        {"LINE (0,0,0) (3,0,0)", {1.5, 0, 0}, {3, 0, 0}},
        {"TRIANGLE (0,0,0) (3,0,0) (0,3,0)", {1, 1, 0}, {1.5, 1.5, 0}},
        {"RECTANGLE (0,0,0) (3,0,0) (0,0,3)", {1.5, 0, 1.5}, {3, 0, 3}},
        {"DISC (0,0,0) (5,0,0) 2 1", {0, 0, 0}, {0, 1.25, 1.25}},
        {"PLANE (1,2,0) (0,1,0)", {1, 2, 0}, {1, 4, 0}},
        {"CUBE (3,3,3) (0,0,0)", {1.5, 1.5, 1.5}, {3, 3, 3}},
        {"SPHERE (0,0,0) 2 1", {0, 0, 0}, {31.0 / 35, 31.0 / 35, 31.0 / 35}},
        {"CYLINDER (0,0,0) (0,0,3) 2", {0, 0, 1.5}, {1, 1, 3}},
        {"CONE (0,0,0) (0,2,0) 2", {0, 1.5, 0}, {0.6, 2.4, 0.6}},
        {"BLOB (1,0,0) 1", {1, 0, 0}, {2, 1, 1}},
    };
    enum { COUNT = 40000 };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf(FLUID "SETSOURCE F %s; BURST F %d;", cases[i].domain, COUNT);
        g_autoptr(replay) run = replay_of(text);
        const sp_fluid *fluid = fluid_at(run, 0, "F");
        for (int axis = 0; axis < 3; axis++) {
            double sum = 0;
            double squares = 0;
            for (size_t p = 0; p < COUNT; p++) {
                const double value = particle_of(fluid, p).position[axis];
                sum += value;
                squares += value * value;
            }
            assert_near(sum / COUNT, cases[i].mean[axis], 0.02);
            assert_near(squares / COUNT, cases[i].square[axis], 0.05);
        }
    }
}

// Of a uniform cloud in a cube of volume 64, each sink takes its own volume's share.
TEST(sinks_take_their_volume) {
    static const struct {
        const char *sink;
        double volume;
    } cases[] = {
        {"INSIDE PLANE (1,0,0) (1,0,0)", 16},
        {"OUTSIDE PLANE (1,0,0) (1,0,0)", 48},
        {"INSIDE BOX (0,0,0) (2,-2,1)", 4},
        {"OUTSIDE SPHERE (0,0,0) 2 1", 64 - 28 * G_PI / 3},
        {"INSIDE CYLINDER (0,-1,0) (0,2,0) 2", 12 * G_PI},
        {"INSIDE CONE (0,0,-2) (0,0,1) 2 ON F", 4 * G_PI},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            WEIGHTLESS "SETSOURCE F BOX (-2,-2,-2) (2,2,2); BURST F 64000; ADDSINK F %s;",
            cases[i].sink);
        g_autoptr(replay) run = replay_of(text);
        assert_near((double)fluid_at(run, 0.1, "F")->live, 1000 * (64 - cases[i].volume), 500);
    }
}

TEST(a_drain_takes_what_crosses_it_until_it_is_cleared) {
    g_autoptr(replay) run =
        replay_of(WEIGHTLESS "SETVELOCITY F (0,-100,0); ADDSINK F INSIDE DISC (0,-5,0) (0,1,0) 1;"
                             "TIME 0; BURST F 3; TIME 1; CLEARSINKS F; BURST F 1;");
    assert_near(only_particle(run, 2).position[1], -100, 1e-3);
}

TEST(a_bounce_follows_the_formula_from_either_side) {
    g_autoptr(replay) run = replay_of(
        WEIGHTLESS
        "SETRESTITUTION F 0.5; SETFRICTION F 0.25; ADDBOUNCE F TRIANGLE (2,0,-5) (2,0,5) (0,2,0);"
        "SETVELOCITY F (4,0,0); PLACE F AT (0,1,0); BURST F 1; SETVELOCITY F (-4,0,0);"
        "PLACE F AT (2,1,0); BURST F 1; PLACE F AT (2,1,4); BURST F 1;");
    // The normal is (1,1,0)/√2, so vn = (2,2,0) and vt = (2,-2,0).
    assert_near3(particle_of(fluid_at(run, 1, "F"), 0).own.velocity, 0.5, -2.5, 0, 1e-5);
    assert_near3(particle_of(fluid_at(run, 1, "F"), 1).own.velocity, -0.5, 2.5, 0, 1e-5);
    assert_near3(particle_of(fluid_at(run, 1, "F"), 2).own.velocity, -4, 0, 0, 0);
}

#define CLOSED_BOX(on)                                                                             \
    "ADDBOUNCE F RECTANGLE (-1,-1,-1) (2,0,0) (0,2,0)" on                                          \
    "; ADDBOUNCE F RECTANGLE (1,1,1) (-2,0,0) (0,-2,0)" on ";"                                     \
    "ADDBOUNCE F RECTANGLE (-1,-1,-1) (0,2,0) (0,0,2)" on                                          \
    "; ADDBOUNCE F RECTANGLE (1,1,1) (0,-2,0) (0,0,-2)" on ";"                                     \
    "ADDBOUNCE F RECTANGLE (-1,-1,-1) (0,0,2) (2,0,0)" on                                          \
    "; ADDBOUNCE F RECTANGLE (1,1,1) (0,0,-2) (-2,0,0)" on ";"

TEST(nothing_leaks_from_a_tumbling_box) {
    g_autoptr(replay) run = replay_of("TIMESTEP 0.05;" FLUID CLOSED_BOX(
        " ON F") "ADDSINK F OUTSIDE BOX (-1.001,-1.001,-1.001) (1.001,1.001,1.001) ON F;"
                 "SETVELOCITY F SPHERE (0,0,0) 80; SETLIFE F 9; BURST F 2000; SETRATE F 100;"
                 "SLIDE F (90,20,0) 3; ROTATE F HOR 700 5; ROTATE F ROLL 500 6; TIME 3.02; MOVETO "
                 "F (0,0,0) 2;");
    for (int i = 1; i < 9; i++)
        assert_int_equal(fluid_at(run, i - 0.013, "F")->live, 2000 + 100 * i - 2);
}

TEST(nothing_leaks_from_a_sharp_wedge) {
    g_autoptr(replay) run = replay_of(
        FLUID "SETVELOCITY F SPHERE (0,0,0) 40; SETRESTITUTION F 1; SETFRICTION F 0;"
              "ADDBOUNCE F PLANE (0,-9,0) (1,0.05,0); ADDBOUNCE F PLANE (0,-9,0) (-1,0.05,0);"
              "BURST F 2000;");
    const sp_fluid *fluid = fluid_at(run, 4.004, "F");
    for (size_t i = 0; i < 2000; i++) {
        const seen_particle seen = particle_of(fluid, i);
        assert_true(fabs(seen.position[0]) <= 0.05 * (seen.position[1] + 9) + 1e-4);
    }
}

TEST(a_panel_that_is_put_elsewhere_sweeps_nothing) {
    g_autoptr(replay) run =
        replay_of(WEIGHTLESS "CLASS P empty; CREATE P P; PLACE P AT (0,-1,0);"
                             "ADDBOUNCE F PLANE (0,0,0) (0,1,0) ON P; BURST F 1; TIME 0;"
                             "TIME 1; PLACE P AT (0,50,0);");
    assert_near3(only_particle(run, 2).position, 0, 0, 0, 0);
}

TEST(particles_rest_on_a_floor_and_fall_when_it_goes) {
    g_autoptr(replay) run =
        replay_of(FLUID "SETLIFE F 1h; ADDBOUNCE F PLANE (0,-1,0) (0,1,0); BURST F 1; TIME 0;"
                        "TIME 1800; CLEARBOUNCES F;");
    assert_near(only_particle(run, 1799).position[1], -1, 1e-3);
    assert_near(only_particle(run, 1799).own.velocity[1], 0, 0);
    assert_near(only_particle(run, 1801).position[1], -1 - 9.81 * 119 / 240, 1e-3);
}

TEST(nothing_rests_on_a_wall_or_a_ceiling) {
    g_autoptr(replay) run =
        replay_of(FLUID "SETRESTITUTION F 0; SETFRICTION F 1; ADDBOUNCE F PLANE (1,0,0) (1,0,0);"
                        "ADDBOUNCE F PLANE (0,1,0) (0,1,0); SETVELOCITY F (50,0,0); BURST F 1; "
                        "SETVELOCITY F (0,50,0); BURST F 1;");
    for (size_t i = 0; i < 2; i++)
        assert_near(particle_of(fluid_at(run, 2, "F"), i).own.velocity[1], -9.81 * (2 - 0.025),
                    0.1);
}

TEST(each_fluid_and_seed_has_its_own_stream) {
    static const char form[] =
        "SEED %d; FUZZYOBJECT %s;" FLUID "SETSOURCE F SPHERE (0,0,0) 1; BURST F 1;";
    double x[3];
    for (int i = 0; i < 3; i++) {
        g_autofree char *text = g_strdup_printf(form, i / 2, i == 1 ? "Other" : "Spare");
        g_autoptr(replay) run = replay_of(text);
        x[i] = only_particle(run, 0).position[0];
    }
    assert_true(x[0] == x[1] && x[0] != x[2]);
}

TEST(weather_falls_in_proportion_and_leans_with_the_wind) {
    g_autoptr(replay) run = replay_of("TIME 0; RAIN 2; TIME 10; RAIN 6; SNOW 1; WIND (5,0,0);");
    const double light = (double)fluid_at(run, 9, "Rain")->live;
    assert_near((double)fluid_at(run, 20, "Rain")->live, 3 * light, 3);
    const seen_particle drop = particle_of(fluid_at(run, 20, "Rain"), 0);
    assert_near(drop.own.velocity[0], 5, 0.1);
    assert_near(drop.own.velocity[1], -8, 4);
    assert_near(particle_of(fluid_at(run, 20, "Snow"), 0).own.velocity[1], -1, 0.99);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(euler_with_gravity_drag_and_wind),
        cmocka_unit_test(strong_drag_gives_the_terminal_velocity),
        cmocka_unit_test(short_steps_begin_and_end_a_flight),
        cmocka_unit_test(births_follow_the_integral_of_the_rate),
        cmocka_unit_test(bursts_happen_in_the_order_written),
        cmocka_unit_test(a_turning_source_gives_its_own_velocity),
        cmocka_unit_test(aging_is_steady),
        cmocka_unit_test(domains_are_uniform),
        cmocka_unit_test(sinks_take_their_volume),
        cmocka_unit_test(a_drain_takes_what_crosses_it_until_it_is_cleared),
        cmocka_unit_test(a_bounce_follows_the_formula_from_either_side),
        cmocka_unit_test(nothing_leaks_from_a_tumbling_box),
        cmocka_unit_test(nothing_leaks_from_a_sharp_wedge),
        cmocka_unit_test(a_panel_that_is_put_elsewhere_sweeps_nothing),
        cmocka_unit_test(particles_rest_on_a_floor_and_fall_when_it_goes),
        cmocka_unit_test(nothing_rests_on_a_wall_or_a_ceiling),
        cmocka_unit_test(each_fluid_and_seed_has_its_own_stream),
        cmocka_unit_test(weather_falls_in_proportion_and_leans_with_the_wind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
