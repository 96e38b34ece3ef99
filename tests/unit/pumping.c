// TRANSFER into and out of ponds: volumes, both balances, shortfalls and the one rule.
#include "siteplay/water.h"
#include "support/deposits.h"

// Two sealed pits, and a tank with 6 m³.
#define SITE                                                                                       \
    "TIME 0; SOIL PERMEABILITY 0; EVAPORATION 0; EXCAVATE BOX (0,-1,0) (4,0,4) CELL 0.5;"          \
    "EXCAVATE BOX (20,-1,0) (24,0,4) CELL 0.5; CONTAINER A POND (2,0,2);"                          \
    "CONTAINER B POND (22,0,2); CONTAINER Tank BOX (9,0,9) (11,2,11) MATERIAL WATER;"              \
    "FILL Tank 6;\n"

static replay *checked(const char *rest) {
    g_autofree char *text = g_strconcat(SITE, rest, NULL);
    return replay_with((sp_trace_options){.check_motion = true}, text);
}

static void assert_balances_close(replay *run, double time) {
    const sp_frame *frame = frame_at(run, time);
    const sp_material_balance *all = &frame->deposits->material;
    const sp_water_balance *water = &frame->waters->balance;
    assert_near(all->dug + all->supplied, all->held + all->airborne + all->placed + all->removed,
                1e-9);
    assert_near(water->poured, water->standing + water->flowing + water->soaked + water->lost,
                1e-9);
    assert_near(water->poured - water->rained, all->placed, 1e-9);
    assert_near(water->pumped, all->dug, 1e-9);
}

TEST(a_transfer_moves_its_volume_steadily) {
    static const struct {
        const char *text;
        double a, b, tank, removed; // at 4 s
    } cases[] = {
        {"TRANSFER 5 10 INTO A;", 2, 0, 6, 0},
        {"TRANSFER 5 10 FROM Tank INTO A;", 2, 0, 4, 0},
        {"TRANSFER 5 0 FROM Tank INTO A; DRAIN A 0.5;", 3, 0, 1, 2},
        {"FILL A 8; TRANSFER 5 10 FROM A;", 6, 0, 6, 2},
        {"FILL A 8; TRANSFER 5 10 FROM A INTO B;", 6, 2, 6, 0},
        {"FILL A 8; TRANSFER 5 2 FROM A INTO B; TRANSFER 3 6 FROM A;", 1, 5, 6, 2},
        {"TRANSFER 5 10 FROM B; TRANSFER 5 10 FROM A INTO B; TRANSFER 5 10 FROM Tank INTO A;", 0, 0,
         4, 2},
        {"TIME 1; FILL A 2; TRANSFER 5 0 INTO A; TRANSFER 3 0 FROM A INTO B;", 4, 3, 6, 0},
        {"TIME 1; TRANSFER 5 0 INTO A; FILL A 2; TRANSFER 1 0 INTO A;", 3, 0, 6, 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = checked(cases[i].text);
        if (run->diagnostics.count > 0)
            fail_msg("%s", run->diagnostics.items->message);
        assert_near(container_at(run, 4, "A")->volume, cases[i].a, 1e-9);
        assert_near(container_at(run, 4, "B")->volume, cases[i].b, 1e-9);
        assert_near(container_at(run, 4, "Tank")->volume, cases[i].tank, 1e-9);
        assert_near(frame_at(run, 4)->deposits->material.held, cases[i].tank, 1e-9);
        assert_near(frame_at(run, 4)->deposits->material.removed, cases[i].removed, 1e-9);
        for (int step = 0; step < 16; step++)
            assert_balances_close(run, 0.8 * step);
    }
}

TEST(nothing_gives_more_than_it_has_and_the_shortfall_is_a_finding) {
    static const struct {
        const char *text, *words;
        double time, b;
    } cases[] = {
        {"FILL A 3; TRANSFER 5 10 FROM A INTO B;", "'A' is empty after 3 of 5", 6, 3},
        {"FILL A 3; TIME 2; TRANSFER 5 0 FROM A INTO B;", "a shortfall of 2", 2, 3},
        {"TRANSFER 5 10 FROM A; FILL B 1;", "'A' is empty after 0 of 5", 0, 1},
        {"TRANSFER 5 10 FROM A INTO B; TIME 6; FILL A 9;", "after 2 of 5", 0, 2},
        {"TRANSFER 10 10 FROM Tank INTO B;", "'Tank' is empty after 6 of 10", 6, 6},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = checked(cases[i].text);
        assert_one_diagnostic(run, SP_CODE_SHORTFALL, 2, cases[i].words);
        assert_near(run->diagnostics.items->time, cases[i].time, 1e-6);
        assert_near(container_at(run, 20, "B")->volume, cases[i].b, 1e-9);
        assert_balances_close(run, 20);
    }
}

TEST(a_pump_takes_units_and_waits_for_after) {
    g_autoptr(replay) run = replay_of("UNITS LENGTH ft; UNITS TIME min;" SITE
                                      "FILL A 8; AFTER 1 TRANSFER 6 2 FROM A INTO B;");
    assert_near(container_at(run, 120, "B")->volume, 3 * pow(0.3048, 3), 1e-9);
    assert_near(sp_trace_progress(run->trace).end, 180, 0);
}

TEST(what_cannot_be_pumped_is_refused) {
    static const char *const cases[][2] = {
        {"TRANSFER 1 1 FROM A INTO Tank;", "only into another pond"},
        {"TRANSFER 1 1 FROM A INTO A;", "are both 'A'"},
        {"CUT Pit BOX (40,-1,0) (44,0,4); TRANSFER 1 1 FROM Pit INTO A;", "'Pit' holds DIRT"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = checked(cases[i][0]);
        assert_one_diagnostic(run, i == 1 ? SP_CODE_BAD_ARGUMENT : SP_CODE_WRONG_OBJECT, 2,
                              cases[i][1]);
    }
}

enum { FRAMES = 24 };

static double time_of(int number) {
    return 1.25 * number;
}

TEST(every_route_to_a_time_gives_the_same_frame) {
    static const char text[] = SITE "RAIN 500; TRANSFER 9 12 FROM Tank INTO A;\nTIME 2.5;\n"
                                    "TRANSFER 8 15 FROM A INTO B;\nTRANSFER 60 0 INTO B;\nTIME 5;\n"
                                    "FILL A 1 3;\nAFTER 6 TRANSFER 70 9 FROM B;\nTIME 15;\n"
                                    "TRANSFER 2 0 FROM B INTO A;\nTIME 22;\nTIME 30;\n";
    uint64_t digests[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        g_autoptr(replay) fresh = replay_of(text);
        digests[i] = frame_hash_at(fresh, time_of(i));
    }
    replay_close(replay_piped(text, 4, (known_frames){FRAMES, time_of, frame_hash_at, digests}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transfer_moves_its_volume_steadily),
        cmocka_unit_test(nothing_gives_more_than_it_has_and_the_shortfall_is_a_finding),
        cmocka_unit_test(a_pump_takes_units_and_waits_for_after),
        cmocka_unit_test(what_cannot_be_pumped_is_refused),
        cmocka_unit_test(every_route_to_a_time_gives_the_same_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
