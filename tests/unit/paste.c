// Paste's links, what it does in bulk, and the settings that reach it.
#include "support/paste.h"

#define STEP (1.0 / 480)
#define POUR FLOOR NOZZLE "PLACE P AT (0,0.5,0); TIME 0; SETRATE P 150; TIME 6; SETRATE P 0;"

// Two masses without weight: one still at the origin, and one beside it.
static replay *pair(const char *options, double apart, const char *velocity) {
    g_autofree char *text =
        g_strdup_printf(PASTE_OF("%s") "SETGRAVITY P (0,0,0); PLACE P AT (0,0,0); BURST P 1;"
                                       "PLACE P AT (%g,0,0); SETVELOCITY P %s; BURST P 1;",
                        options, apart, velocity);
    return replay_of(text);
}

// Links act from the step after birth, so at 2h there has been one kick.
TEST(a_link_pushes_by_k_times_its_overlap_within_ks) {
    g_autoptr(replay) near = pair("K 9000 Z 0", 0.02, "(0,0,0)");
    g_auto(lump) pushed = lump_at(near, 2 * STEP);
    assert_near3(pushed.all[1].own.velocity, STEP * 9000 * 0.005, 0, 0, 1e-5);
    assert_near3(pushed.all[0].own.velocity, -STEP * 9000 * 0.005, 0, 0, 1e-5);

    g_autoptr(replay) wider = pair("K 9000 KS 1.2 Z 0", 0.026, "(0,0,0)");
    g_auto(lump) reached = lump_at(wider, 2 * STEP);
    assert_near(reached.all[1].own.velocity[0], STEP * 9000 * 0.004, 1e-5);

    g_autoptr(replay) far = pair("K 9000 Z 0", 0.026, "(0,0,0)");
    g_auto(lump) untouched = lump_at(far, 0.5);
    assert_int_equal(untouched.moving, 0);
}

TEST(a_link_drags_along_itself_within_zs) {
    g_autoptr(replay) parting = pair("Z 4", 0.04, "(0.1,0,0)");
    g_auto(lump) dragged = lump_at(parting, 2 * STEP);
    assert_near3(dragged.all[0].own.velocity, STEP * 3 * 4 * 0.1, 0, 0, 1e-5);

    g_autoptr(replay) passing = pair("Z 4", 0.04, "(0,0.1,0)");
    g_auto(lump) sideways = lump_at(passing, 2 * STEP);
    assert_near3(sideways.all[0].own.velocity, 0, 0, 0, 2e-5);

    g_autoptr(replay) beyond = pair("Z 4 ZS 1.5", 0.04, "(0.1,0,0)");
    g_auto(lump) loose = lump_at(beyond, 0.5);
    assert_int_equal(loose.moving, 1);
}

TEST(links_conserve_momentum_across_cells) {
    g_autoptr(replay) run =
        replay_of(PASTE_OF("") "SETSIZE P 0.02 0.03; SETGRAVITY P (0,0,0);"
                               "PLACE P AT (0,0,0); SETSOURCE P SPHERE (0,0,0) 0.12;"
                               "SETVELOCITY P SPHERE (1,0,0) 2; BURST P 400;");
    g_auto(lump) born = lump_at(run, 0);
    g_auto(lump) later = lump_at(run, 0.2);
    assert_near(sp_distance(born.velocity, later.velocity), 0, 1e-5);
    assert_near(later.all[200].own.velocity[0], born.velocity.x, 0.3);
}

// After n steps of symplectic Euler it has fallen g·h²·n(n + 1)/2.
TEST(a_lone_mass_follows_gravity_drag_and_wind) {
    g_autoptr(replay) fall = replay_of(PASTE_OF("") "PLACE P AT (0,0,0); BURST P 1;");
    g_auto(lump) fallen = lump_at(fall, 0.5);
    assert_near(fallen.centre.y, -9.81 * STEP * STEP * 240 * 241 / 2, 1e-5);

    g_autoptr(replay) blown = replay_of(
        PASTE_OF("") "PLACE P AT (0,0,0); SETMASS P 2; SETDRAG P 8; WIND (3,0,0); BURST P 1;");
    g_auto(lump) terminal = lump_at(blown, 5);
    assert_near3(terminal.all[0].own.velocity, 3, -9.81 * 2 / 8, 0, 1e-3);
}

TEST(it_is_born_dressed_and_dies_as_its_settings_say) {
    g_autoptr(replay) run = replay_of(
        "CLASS C empty; CREATE Arm C; PLACE Arm AT (5,0,0); HORIZORIENT Arm 90; FUZZYOBJECT P;"
        "ATTACH P Arm; SETGRAVITY P (0,0,0); TIME 0; BURST P 1; PASTE P; SETSIZE P 0.02 0.04;"
        "SETSOURCE P LINE (1,0,0) (2,0,0); SETVELOCITY P (3,0,0); SETINHERIT P 0.5; SETLIFE P 2;"
        "SETCOLOR P (1,0,0) 0.8; SETAGING P COLOR (0,0,1) ALPHA 0; SLIDE Arm (0,8,0) 4;"
        "SETRATE P 1; TIME 3.5; DESTROY Arm;");
    assert_int_equal(fluid_at(run, 0.999999, "P")->live, 1);
    g_auto(lump) both = lump_at(run, 1.5);
    assert_int_equal(both.count, 2);
    assert_near3(both.all[0].position, 5, 0, 0, 0); // the ordinary one
    const seen_particle *paste = &both.all[1];
    assert_near3(paste->own.velocity, 0, 1, -3, 1e-5);
    assert_near3(paste->position, 5, 2.5, -3, 0.5);
    assert_near(paste->position[1], 2.5, 1e-4);
    assert_near(paste->own.size, 0.03, 0.01);
    assert_near3(paste->own.color, 0.75, 0, 0.25, 1e-6);
    assert_near(paste->own.color[3], 0.6, 1e-6);
    assert_int_equal(fluid_at(run, 2.999999, "P")->live, 3);
    assert_int_equal(fluid_at(run, 4, "P")->live, 2);
    assert_int_equal(frame_at(run, 5)->fluid_count, 0);
}

static double mean_height(const lump *paste, size_t first, size_t count) {
    double sum = 0;
    for (size_t i = first; i < first + count; i++)
        sum += paste->all[i].position[1];
    return sum / (double)count;
}

TEST(it_piles_in_layers_and_sleeps_on_any_seed) {
    for (int seed = 0; seed < (int)seeds(3); seed++) {
        g_autofree char *text = g_strdup_printf("SEED %d;" PASTE_OF("") POUR, seed);
        g_autoptr(replay) run = replay_of(text);
        g_auto(lump) pile = lump_at(run, 9);
        assert_int_equal(pile.count, 900);
        assert_int_equal(pile.moving, 0);
        assert_near(pile.low[1], 0.0125, 0.001);
        assert_near(pile.high[1], 0.2, 0.08);
        assert_true(pile.high[0] - pile.low[0] < 0.5);
        for (size_t first = 150; first < 900; first += 150)
            assert_true(mean_height(&pile, first, 150) >
                        mean_height(&pile, first - 150, 150) + 0.01);
    }
}

static lump poured(const char *text) {
    g_autoptr(replay) run = replay_of(text);
    return lump_at(run, 20);
}

// A cone of volume V and height H has a slope whose tangent is √(πH³/3V).
TEST(grains_heap_lower_than_paste_and_runny_paste_lies_flat) {
    g_auto(lump) grains = poured(PASTE_OF("PRESET GRANULAR") POUR);
    g_auto(lump) runny = poured(PASTE_OF("PRESET RUNNY") POUR);
    const double height = grains.high[1] + 0.0125;
    const double volume = 900 * pow(0.025, 3) * G_PI / 6 / 0.64;
    assert_near(atan(sqrt(G_PI * pow(height, 3) / (3 * volume))) * 180 / G_PI, 30, 8);
    assert_true(runny.high[1] < 0.06 && runny.high[0] - runny.low[0] > 0.6);
    assert_int_equal(grains.moving + runny.moving, 0);
}

TEST(a_finer_paste_is_a_scale_model) {
    g_auto(lump) fine =
        poured(PASTE_OF("") FLOOR "SETSIZE P 0.00625; SETSOURCE P DISC (0,0,0) (0,1,0) 0.01;"
                                  "SETVELOCITY P (0,-0.25,0); PLACE P AT (0,0.125,0); TIME 0;"
                                  "SETRATE P 300; TIME 3; SETRATE P 0;");
    assert_near(4 * fine.high[1], 0.2, 0.08);
}

// Stretches of rope, in order of birth, go round the pile's axis.
TEST(a_stiff_rope_coils_under_a_fixed_nozzle) {
    g_auto(lump) rope =
        poured(PASTE_OF("Z 250 ZS 3 SET 1.4") FLOOR
               "SETSIZE P 0.02; SETSOURCE P DISC (0,0,0) (0,1,0) 0.02; SETVELOCITY P (0,-1,0);"
               "PLACE P AT (0,0.6,0); TIME 0; SETRATE P 225; TIME 2; SETRATE P 0;");
    enum { STRETCH = 10 };
    double turned = 0;
    double out = 0;
    sp_vec3 last = {0};
    for (size_t first = 0; first + STRETCH <= rope.count; first += STRETCH) {
        sp_vec3 here = {0};
        for (size_t i = first; i < first + STRETCH; i++)
            here =
                sp_add(here, sp_times(sp_subtract(place_in(&rope, i), rope.centre), 1.0 / STRETCH));
        if (first > 0)
            turned += fabs(atan2(sp_cross(last, here).y, last.x * here.x + last.z * here.z));
        out += hypot(here.x, here.z) * STRETCH / (double)rope.count;
        last = here;
    }
    assert_true(turned > 3 * 2 * G_PI);
    assert_true(out > 0.05); // a column's stretches would all be on its axis
}

TEST(a_moving_nozzle_lays_each_bead_on_the_last) {
    g_autoptr(replay) run = replay_of(
        PASTE_OF("Z 70 SET 0.05") FLOOR
        "SETSOURCE P DISC (0,0,0) (1,0,0) 0.04; PLACE P AT (0,0.045,0); TIME 0; SETRATE P 300;"
        "DEFINE LAYER by { SLIDE P ($by,0,0) 1; AFTER 1 SLIDE P (0,0.09,0) 0; }"
        "LAYER 0.7; TIME 1; LAYER -0.7; TIME 2; LAYER 0.7; TIME 3; LAYER -0.7; TIME 4; SETRATE P "
        "0;");
    g_auto(lump) first = lump_at(run, 1.3);
    g_auto(lump) wall = lump_at(run, 6);
    for (int layer = 0; layer < 4; layer++)
        assert_near(mean_height(&wall, 300 * (size_t)layer, 300), 0.045 + 0.09 * layer, 0.012);
    assert_true(wall.high[2] - wall.low[2] < 0.2);
    for (size_t i = 0; i < 280; i++)
        assert_memory_equal(first.all[i].position, wall.all[i].position, sizeof(double[3]));
}

TEST(a_burst_at_a_point_swells_and_stays_in_its_form) {
    g_autoptr(replay) run = replay_of(
        PASTE_OF("") FLOOR "ADDBOUNCE P PLANE (0.05,0,0) (1,0,0); PLACE P AT (0,0.02,0);"
                           "ADDBOUNCE P RECTANGLE (-0.05,0,-2) (0,2,0) (0,0,4); BURST P 500;");
    for (int i = 0; i < 6; i++) {
        g_auto(lump) paste = lump_at(run, i * i * 0.1);
        assert_int_equal(paste.count, 500);
        assert_true(paste.low[0] > -0.05 && paste.high[0] < 0.05 && paste.low[1] > 0);
        assert_true(paste.high[1] < 0.6 && paste.high[2] < 1);
    }
}

TEST(a_site_far_from_the_origin_is_the_same) {
    static const char form[] = PASTE_OF("SEED 4") NOZZLE
        "ADDBOUNCE P PLANE (0,%d,0) (0,1,0); PLACE P AT (%d,%d.5,%d); BURST P 60;";
    g_autofree char *here = g_strdup_printf(form, 0, 0, 0, 0);
    g_autofree char *there = g_strdup_printf(form, 900, 500000, 900, -4000000);
    g_auto(lump) near = poured(here);
    g_auto(lump) far = poured(there);
    for (size_t i = 0; i < near.count; i++)
        assert_near3(near.all[i].position, far.all[i].position[0] - 500000,
                     far.all[i].position[1] - 900, far.all[i].position[2] + 4000000, 1e-8);
}

TEST(absurd_paste_is_refused_with_its_limit) {
    static const struct {
        const char *text, *words;
        sp_code code;
    } cases[] = {
        {"PASTE P; BURST P 1000000;", "limit of 50000", SP_CODE_LIMIT},
        {"PASTE P; BURST P 30000; TIME 1; BURST P 30000;", "limit of 50000", SP_CODE_LIMIT},
        {"PASTE P; SETRATE P 30000;", "limit of 50000", SP_CODE_LIMIT},
        {"SETRATE P 30000; PASTE P;", "limit of 50000", SP_CODE_LIMIT},
        {"PASTE P; SETSIZE P 1e-6;", "from 0.001 to 2 m", SP_CODE_LIMIT},
        {"SETSIZE P 30; PASTE P;", "from 0.001 to 2 m", SP_CODE_LIMIT},
        {"PASTE P; BURST P 1; SETSIZE P 0.002;", "limit of 8", SP_CODE_LIMIT},
        {"PASTE P K 1e12;", "to 1000000", SP_CODE_OUT_OF_RANGE},
        {"PASTE P KS 0.025;", "diameters", SP_CODE_OUT_OF_RANGE},
        {"PASTE P SET 1h;", "to 20s", SP_CODE_OUT_OF_RANGE},
        {"RAIN 1; PASTE Rain;", "weather", SP_CODE_WRONG_OBJECT},
        {"CLASS C box; CREATE T C; DUST D T; PASTE D;", "'D'", SP_CODE_WRONG_OBJECT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strconcat("FUZZYOBJECT P; PLACE P AT (0,0,0);", cases[i].text, NULL);
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, text);
        assert_one_diagnostic(run, cases[i].code, 1, cases[i].words);
    }
}

TEST(paste_that_can_never_land_is_lost_in_the_end) {
    g_autoptr(replay) falling = replay_of(PASTE_OF("") "PLACE P AT (0,0,0); BURST P 3;");
    assert_int_equal(fluid_at(falling, 19, "P")->live, 3); // it has fallen 1,770 m
    assert_int_equal(fluid_at(falling, 21, "P")->live, 0);
    g_autoptr(replay) drifting = pair("", 1, "(1,0,0)");
    assert_int_equal(fluid_at(drifting, 59, "P")->live, 2);
    assert_int_equal(fluid_at(drifting, 28800, "P")->live, 1);
    g_autoptr(replay) sliding = replay_of(
        PASTE_OF("") "PLACE P AT (0,0.1,0); ADDBOUNCE P PLANE (0,0,0) (1,0.8,0); BURST P 1;");
    assert_int_equal(fluid_at(sliding, 28800, "P")->live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_pushes_by_k_times_its_overlap_within_ks),
        cmocka_unit_test(a_link_drags_along_itself_within_zs),
        cmocka_unit_test(links_conserve_momentum_across_cells),
        cmocka_unit_test(a_lone_mass_follows_gravity_drag_and_wind),
        cmocka_unit_test(it_is_born_dressed_and_dies_as_its_settings_say),
        cmocka_unit_test(it_piles_in_layers_and_sleeps_on_any_seed),
        cmocka_unit_test(grains_heap_lower_than_paste_and_runny_paste_lies_flat),
        cmocka_unit_test(a_finer_paste_is_a_scale_model),
        cmocka_unit_test(a_stiff_rope_coils_under_a_fixed_nozzle),
        cmocka_unit_test(a_moving_nozzle_lays_each_bead_on_the_last),
        cmocka_unit_test(a_burst_at_a_point_swells_and_stays_in_its_form),
        cmocka_unit_test(a_site_far_from_the_origin_is_the_same),
        cmocka_unit_test(absurd_paste_is_refused_with_its_limit),
        cmocka_unit_test(paste_that_can_never_land_is_lost_in_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
