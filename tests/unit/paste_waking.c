// Sleeping paste stays put until its support goes.
#include "support/paste.h"

// A pile of 300 that is asleep by 5 s, on a table 1 m above the floor.
#define PILE(rest)                                                                                 \
    "CLASS C empty; CREATE Table C; PLACE Table AT (0,1,0); CREATE Tool C; PLACE Tool AT "         \
    "(1,1,0);" PASTE_OF("SET 1") FLOOR NOZZLE                                                      \
        "ADDBOUNCE P DISC (0,0,0) (0,1,0) 0.4 ON Table; PLACE P AT (0,1.3,0);"                     \
        "TIME 0; SETRATE P 150; TIME 2; SETRATE P 0; TIME 5;" rest

// The furthest that any particle is from where it was, moved by `by`.
static double strayed(const lump *before, const lump *after, sp_vec3 by) {
    assert_int_equal(before->count, after->count);
    double most = 0;
    for (size_t i = 0; i < before->count; i++)
        most = fmax(most, sp_distance(sp_add(place_in(before, i), by), place_in(after, i)));
    return most;
}

TEST(it_falls_when_its_surface_goes) {
    static const char *const traces[] = {PILE("DESTROY Table;"),
                                         PILE("CLEARBOUNCES P;" FLOOR),
                                         PILE("PLACE Table AT (9,1,0);"),
                                         PILE("SLIDE Table (0,-3,0) 0.1;"),
                                         PILE("SLIDE Table (9,0,0) 0.02;"),
                                         PILE("ROTATE Table ROLL 90 1;")};
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autoptr(replay) run = replay_of(traces[i]);
        g_auto(lump) before = lump_at(run, 4.99);
        g_auto(lump) after = lump_at(run, 20);
        assert_true(before.low[1] > 1 && before.moving == 0);
        assert_true(after.count == 300 && after.moving == 0);
        assert_true(after.low[1] > 0 && after.centre.y < 0.3);
    }
}

TEST(changes_that_leave_its_support_do_not_move_it) {
    g_autoptr(replay) run = replay_of(
        PILE("CLEARBOUNCES P; ADDBOUNCE P PLANE (0,1,0) (0,1,0); TIME 6; WIND (9,0,0); SETDRAG P 1;"
             "ADDBOUNCE P DISC (0,0,0) (1,0,0) 1 ON Tool; SLIDE Tool (5,0,0) 2; SETSINK P 0.5;"));
    g_auto(lump) before = lump_at(run, 4.99);
    g_auto(lump) after = lump_at(run, 28800);
    assert_near(strayed(&before, &after, (sp_vec3){0}), 0, 0);
}

TEST(it_falls_when_gravity_turns) {
    g_autoptr(replay) run = replay_of(PILE("SETGRAVITY P (0,5,0);"));
    g_auto(lump) rising = lump_at(run, 6);
    assert_near(rising.velocity.y, 5, 0.1);
}

TEST(what_has_set_rides_a_moving_surface_in_one_piece) {
    g_autoptr(replay) run = replay_of(PILE("SLIDE Table (4,-0.5,0) 2; ROTATE Table HOR 360 2;"));
    g_auto(lump) before = lump_at(run, 4.99);
    g_auto(lump) riding = lump_at(run, 6);
    g_auto(lump) after = lump_at(run, 8);
    assert_near3(riding.all[299].position, 2 - before.all[299].position[0],
                 before.all[299].position[1] - 0.25, -before.all[299].position[2], 1e-5);
    assert_near(riding.velocity.y, -0.25, 1e-4);
    assert_near(strayed(&before, &after, (sp_vec3){4, -0.5, 0}), 0, 1e-5);
    assert_int_equal(after.moving, 0);
}

TEST(it_piles_on_a_surface_that_is_moving) {
    g_autoptr(replay) run =
        replay_of("CLASS C empty; CREATE Lift C; PLACE Lift AT (0,0,0);" PASTE_OF("SET 0.3") NOZZLE
                  "ATTACH P Lift (0,0.3,0); ADDBOUNCE P PLANE (0,0,0) (0,1,0) ON Lift;"
                  "TIME 0; SLIDE Lift (0,1,0) 10; SETRATE P 150; TIME 2; SETRATE P 0;");
    g_auto(lump) early = lump_at(run, 3);
    g_auto(lump) late = lump_at(run, 6);
    assert_true(early.high[1] > 0.3 + 0.1);
    assert_near(strayed(&early, &late, (sp_vec3){0, 0.3, 0}), 0, 1e-5);
}

// It comes from far enough away to be overlooked at first.
TEST(a_blade_pushes_it_and_lets_none_through) {
    g_autoptr(replay) run =
        replay_of(PILE("PLACE Tool AT (9,1,0); ADDBOUNCE P PLANE (0,0,0) (1,0,0) ON Tool;"
                       "SLIDE Tool (-8.7,0,0) 2; TIME 7; SLIDE Tool (-0.3,0,0) 1;"));
    g_auto(lump) pushed = lump_at(run, 11);
    assert_true(pushed.count == 300 && pushed.high[0] < 0 && pushed.moving == 0);
}

// Nobody is left hanging: each is on the table, or touches one that is lower.
static void assert_supported(const lump *paste) {
    assert_int_equal(paste->moving, 0);
    for (size_t i = 0; i < paste->count; i++) {
        const sp_vec3 own = place_in(paste, i);
        bool held = own.y < 1.016;
        for (size_t j = 0; j < paste->count && !held; j++)
            held = place_in(paste, j).y < own.y && sp_distance(place_in(paste, j), own) < 0.028;
        assert_true(held);
    }
}

TEST(it_settles_when_those_beneath_it_die) {
    g_autoptr(replay) run =
        replay_of(PASTE_OF("SET 1") NOZZLE
                  "ADDBOUNCE P PLANE (0,1,0) (0,1,0); PLACE P AT (0,1.3,0); TIME 0;"
                  "SETLIFE P 5; SETRATE P 150; TIME 1.5; SETLIFE P 1h; TIME 2; SETRATE P 0;");
    g_auto(lump) before = lump_at(run, 4.9);
    g_auto(lump) after = lump_at(run, 9);
    assert_int_equal(after.count, 76);
    assert_true(after.high[1] < before.high[1] - 0.02);
    assert_supported(&after);
}

TEST(sinks_take_sleepers_and_the_rest_settle) {
    g_autoptr(replay) swept =
        replay_of(PILE("ADDSINK P INSIDE BOX (-0.3,0,-1) (0.3,0.04,1) ON Tool; TIME 6;"
                       "SLIDE Tool (-2,0,0) 0.05;"));
    g_auto(lump) before = lump_at(swept, 5.9);
    g_auto(lump) after = lump_at(swept, 9);
    size_t low = 0;
    for (size_t i = 0; i < before.count; i++)
        low += before.all[i].position[1] < 1.04;
    assert_true(before.count == 300 && after.count <= 300 - low && after.count > 30);
    assert_supported(&after);

    g_autoptr(replay) buried =
        replay_of(PILE("SETSINK P GROUND; TIME 6; TERRAIN box SIZE (8,3,8) CELL 1;"));
    assert_int_equal(fluid_at(buried, 5.99, "P")->live, 300);
    assert_int_equal(fluid_at(buried, 6.01, "P")->live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_falls_when_its_surface_goes),
        cmocka_unit_test(changes_that_leave_its_support_do_not_move_it),
        cmocka_unit_test(it_falls_when_gravity_turns),
        cmocka_unit_test(what_has_set_rides_a_moving_surface_in_one_piece),
        cmocka_unit_test(it_piles_on_a_surface_that_is_moving),
        cmocka_unit_test(a_blade_pushes_it_and_lets_none_through),
        cmocka_unit_test(it_settles_when_those_beneath_it_die),
        cmocka_unit_test(sinks_take_sleepers_and_the_rest_settle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
