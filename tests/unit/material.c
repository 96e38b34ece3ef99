// The balance of material, the loads of trucks, and the findings that depend on volumes.
#include "support/deposits.h"
#include "support/random_trace.h"

#define PIT                                                                                        \
    "CLASS E excavator; CLASS T dump-truck; CREATE E E; PLACE E AT (0,0,0); CREATE T T; "          \
    "PLACE T AT (1,0,-6.5); TIME 0;\n"
#define SKIP                                                                                       \
    "CONTAINER Slab BOX (-3,0,-2) (3,1,2); CONTAINER Skip BOX (0,3,0) (1,4,1) MATERIAL CONCRETE; " \
    "FUZZYOBJECT F; CONCRETE F; PLACE F AT (0,2.5,0); TIME 0; FILL Skip 0.6;\n"

static replay *checked(const char *text) {
    return replay_with((sp_trace_options){.check_motion = true}, text);
}

static sp_material_balance balance_at(replay *run, double time) {
    const sp_deposits *deposits = sp_player_frame(run->player, time, 0)->deposits;
    return deposits ? deposits->material : (sp_material_balance){0};
}

static void assert_balance(replay *run, double time, sp_material_balance want) {
    const sp_material_balance got = balance_at(run, time);
    assert_near(got.dug, want.dug, 1e-8);
    assert_near(got.supplied, want.supplied, 1e-8);
    assert_near(got.held, want.held, 1e-8);
    assert_near(got.airborne, want.airborne, 1e-8);
    assert_near(got.placed, want.placed, 1e-8);
    assert_near(got.removed, want.removed, 1e-8);
}

TEST(each_statement_counts_under_its_own_heading) {
    static const struct {
        const char *text;
        sp_material_balance at_end;
    } cases[] = {
        {PIT "REPEAT 4 10 DIG E (7,0,2) T 10 VOLUME 10;", {.dug = 40, .held = 40}},
        {PIT "REPEAT 4 10 DIG E (7,0,2) T 10 VOLUME 10; TIME 40; TIP T 9 HEAP;",
         {.dug = 40, .placed = 40}},
        {PIT "DIG E (7,0,2) T 0 VOLUME 5; TIP T 0 VOLUME 3 HEAP;",
         {.dug = 5, .held = 2, .placed = 3}},
        {PIT "DIG E (7,0,2) T 0 VOLUME 5; TIP T 9; TIME 10; TIP T 9;", {.dug = 5, .removed = 5}},
        {PIT "DIG E (7,0,2) T 0 VOLUME 5; TIME 1; DESTROY T;", {.dug = 5, .removed = 5}},
        {PIT "DIG E (7,0,2) T 10 VOLUME 5; TIME 7; STOP E;", {.dug = 5, .held = 5}},
        {PIT "FUZZYOBJECT E.dirt; DEPOSIT E.dirt HEAP; DIG E (7,0,2) T 9 VOLUME 5;",
         {.dug = 5, .held = 5}},
        {PIT "CLASS B box; CREATE B B; PLACE B AT (0,0,7); DIG E (7,0,2) B 9 VOLUME 30;",
         {.dug = 30, .held = 30}},
        {PIT "TIP T 9 HEAP; TIME 10; TIP T 9 VOLUME 5;", {.supplied = 17, .placed = 17}},
        {PIT "CONTAINER Any BOX (0,0,0) (1,1,1) ON T; TIP T 9;", {.supplied = 12, .removed = 12}},
        {PIT "CONTAINER Any BOX (0,0,0) (1,1,1) ON T; FILL Any 0.5; TIP T 0; TIP T 9;",
         {.supplied = 0.5, .removed = 0.5}},
        {PIT "CLASS B box; CREATE B B; ATTACH B T:load; CONTAINER Any BOX (0,0,0) (1,1,1) ON B; "
             "FILL Any 0.5; TIP T 9 HEAP;",
         {.supplied = 0.5, .placed = 0.5}},
        {PIT "CONTAINER Any BOX (0,0,0) (1,1,1) ON T; FILL Any 0; TIP T 9;", {.supplied = 0}},
        {PIT "CREATE F E; PLACE F AT (0,0,-13); DIG E (7,0,2) T 10 VOLUME 3; "
             "DIG F (7,0,-15) T 10 VOLUME 2; TIME 9.99; TIP T 0;",
         {.dug = 5, .removed = 5}},
        {SKIP "FILL Skip 0.2 5;", {.supplied = 0.6, .held = 0.2, .removed = 0.4}},
        {SKIP "DRAIN Slab 1; POUR F 2 9 INTO Slab;", {.supplied = 2.6, .held = 0.6, .removed = 2}},
        {SKIP "POUR F 0.5 9 FROM Skip;", {.supplied = 0.6, .held = 0.1, .removed = 0.5}},
        {SKIP "DEPOSIT F HEAP; ADDSINK F INSIDE BOX (-1,1,-1) (1,2,1); POUR F 2 9;",
         {.supplied = 2.6, .held = 0.6, .removed = 2}},
        {SKIP "DEPOSIT F INTO Slab; SETLIFE F 0.1; POUR F 2 9;", {.supplied = 2.6, .held = 2.6}},
        {"CONTAINER C BOX (0,0,0) (2,1,5) MATERIAL WATER; TIME 0; RAIN 360; TIME 10; RAIN 0;",
         {.supplied = 0.01, .held = 0.01}},
        {"EXCAVATE BOX (0,-1,0) (4,0,4); CONTAINER P POND (2,0,2); TIME 0; FILL P 5; TIME 1; DRAIN "
         "P 1; TIME 3; DRAIN P 0;",
         {.dug = 2, .supplied = 5, .placed = 5, .removed = 2}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = checked(cases[i].text);
        if (run->diagnostics.count > 0)
            fail_msg("%s", run->diagnostics.items->message);
        assert_balance(run, 60, cases[i].at_end);
    }
}

// The fall of 100 m takes 4.5 s.
TEST(a_stream_is_airborne_until_it_lands) {
    g_autoptr(replay) run = replay_of(
        "FUZZYOBJECT F; PLACE F AT (0,100,0); SETLIFE F 1; DEPOSIT F HEAP; TIME 0; POUR F 3 3;");
    assert_balance(run, 2, (sp_material_balance){.supplied = 2, .airborne = 2});
    assert_balance(run, 4.4, (sp_material_balance){.supplied = 3, .airborne = 3});
    assert_balance(run, 9, (sp_material_balance){.supplied = 3, .placed = 3});
}

TEST(a_pour_and_its_particles_end_when_the_container_is_empty) {
    static const char *const settings[] = {"", "PASTE F; SETRATE F 20;"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autofree char *text = g_strconcat(SKIP "SETLIFE F 0.4;", settings[i],
                                            "POUR F 6 60 INTO Slab FROM Skip;\n"
                                            "TIME 10; FILL Skip 1; TIME 11; PAUSE F; TIME 12; "
                                            "RESUME F; TIME 20; POUR F 0.5 5 INTO Slab FROM Skip;",
                                            NULL);
        g_autoptr(replay) run = checked(text);
        assert_one_diagnostic(run, SP_CODE_SHORTFALL, 2, "'Skip' is empty after 0.6 of 6");
        assert_near(run->diagnostics.items->time, 6, 1e-9);
        assert_near(container_at(run, 19, "Slab")->volume, 0.6, 1e-12);
        assert_near(container_at(run, 70, "Slab")->volume, 1.1, 1e-12);
        static const double running[] = {5.9, 22};
        static const double dry[] = {6.6, 15, 30};
        for (size_t k = 0; k < G_N_ELEMENTS(running); k++)
            assert_true(fluid_at(run, running[k], "F")->live > 0);
        for (size_t k = 0; k < G_N_ELEMENTS(dry); k++)
            assert_true(fluid_at(run, dry[k], "F")->live == 0 &&
                        fluid_at(run, dry[k], "F")->rate == 0);
    }
}

TEST(an_empty_truck_tips_no_particles) {
    g_autoptr(replay) run = replay_of(PIT "DIG E (7,0,2) T 0; TIP T 10; TIME 20; TIP T 10;");
    assert_true(fluid_at(run, 4, "T.dirt")->live > 0);
    assert_int_equal(fluid_at(run, 24, "T.dirt")->live, 0);
}

// The pass of 0.5 min may lose 0.015 min.
TEST(a_pass_that_rounding_cuts_short_moves_its_whole_volume) {
    static const char *const cuts[] = {"DIG E (7,0,2) T 0.5 VOLUME 0;", "STOP E;", "DESTROY E;",
                                       "TIP T 0;"};
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        g_autofree char *text =
            g_strconcat("UNITS TIME min;" PIT "DIG E (7,0,2) T 0.5 VOLUME 2; TIME 0.49;", cuts[i],
                        "TIME 2; TIP T 0;", NULL);
        g_autoptr(replay) run = checked(text);
        assert_int_equal(run->diagnostics.count, 0);
        assert_near(container_at(run, 100, "T.load")->volume, i == 3 ? 0 : 2, 1e-12);
        assert_balance(run, 130, (sp_material_balance){.dug = 2, .removed = 2});
    }
}

// The bucket empties from 8.7 to 10 s, and the next pass only tops it up.
TEST(a_pass_that_is_really_cut_short_leaves_the_rest_in_the_bucket) {
    g_autoptr(replay) run =
        replay_of(PIT "DIG E (7,0,2) T 10 VOLUME 2; TIME 9.35; DIG E (7,0,2) T 10 VOLUME 2;");
    assert_near(container_at(run, 12, "T.load")->volume, 1, 1e-9);
    assert_balance(run, 12, (sp_material_balance){.dug = 2, .held = 2});
    assert_near(container_at(run, 20, "T.load")->volume, 3, 1e-9);
    assert_balance(run, 20, (sp_material_balance){.dug = 3, .held = 3});
}

TEST(a_bucket_stops_filling_when_its_machine_stops) {
#define PASS PIT "DIG E (7,0,2) T 10 VOLUME 5;"
    g_autoptr(replay) plain = replay_of(PASS);
    const double dug = balance_at(plain, 4.5).dug;
    assert_true(dug > 0.5 && dug < 4.5);
    g_autoptr(replay) destroyed = replay_of(PASS "TIME 4.5; DESTROY E;");
    assert_balance(destroyed, 60, (sp_material_balance){.dug = dug, .removed = dug});
    g_autoptr(replay) stopped =
        replay_of(PASS "TIME 4.5; STOP E; TIME 20; DIG E (7,0,2) T 10 VOLUME 5;");
    assert_balance(stopped, 19, (sp_material_balance){.dug = dug, .held = dug});
    assert_balance(stopped, 60, (sp_material_balance){.dug = 5, .held = 5});
    g_autoptr(replay) paused = replay_open((sp_trace_options){0});
    replay_feed(paused, PASS "TIME 4.5;");
    balance_at(paused, 40);
    replay_feed(paused, "PAUSE E; TIME 14.5; RESUME E; TIME 30;");
    assert_balance(paused, 14, (sp_material_balance){.dug = dug, .held = dug});
    for (int tenths = 45; tenths < 100; tenths += 3)
        assert_balance(paused, 10 + tenths / 10.0, balance_at(plain, tenths / 10.0));
}

TEST(findings_name_their_statement_by_file_and_by_pipe) {
    static const struct {
        const char *text;
        sp_code code;
        const char *words;
        double placed;
    } cases[] = {
        {PIT "SET CLASS T CAPACITY 3; DIG E (7,0,2) T 9 VOLUME 5;", SP_CODE_SPILL, "'T' spills 2,",
         2},
        {PIT "DIG E (7,0,2) T 0; SET CLASS T CAPACITY 30; TIP T 0; DIG E (7,0,2) T 0 VOLUME 34;",
         SP_CODE_SPILL, "spills 4, over its capacity of 30", 4},
        {PIT "CONTAINER Box BOX (0,0,0) (1,1,1) ON T:bed; DIG E (7,0,2) T 9 VOLUME 4;",
         SP_CODE_SPILL, "'Box' of 'T' spills 3,", 3},
        {PIT "SET CLASS T CAPACITY 3; CONTAINER Box BOX (0,0,0) (4,1,2) ON T MATERIAL SAND; FILL "
             "Box 5;",
         SP_CODE_SPILL, "'Box' spills 2, over its capacity of 3", 2},
        {PIT "SET CLASS T CAPACITY 3; CONTAINER Box BOX (-2,0,-1) (2,1,1) ON T; FUZZYOBJECT F; "
             "SAND F; PLACE F AT (1,2,-6.5); POUR F 5 9 INTO Box;",
         SP_CODE_SPILL, "'Box' spills 2, over its capacity of 3", 2},
        {PIT "DIG E (7,0,2) T 0 VOLUME 5; TIME 1; SET CLASS T CAPACITY 3;", SP_CODE_SPILL,
         "SET: the load 'T.load' of 'T' spills 2,", 2},
        {SKIP "POUR F 25 9 INTO Slab;", SP_CODE_SPILL, "'Slab' spills 1,", 1},
        {SKIP "CONTAINER C BOX (9,0,0) (10,1,1) MATERIAL SAND; FILL C 3;", SP_CODE_SPILL,
         "'C' spills 2,", 2},
        {SKIP "PLACE F AT (9,2,0); POUR F 1 9 INTO Slab;", SP_CODE_STREAM_MISSES, "outside 'Slab'",
         0},
        {SKIP "SLIDE F (9,0,0) 9; POUR F 1 9 INTO Slab;", SP_CODE_STREAM_MISSES, "outside 'Slab'",
         0},
        {PIT "CREATE U T; PLACE U AT (50,0,0); DIG E (7,0,2) T 9; TIP U 9 HEAP;",
         SP_CODE_NOMINAL_LOAD, "'U', so it tips a nominal load of 12", 12},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i].text, "\nTIME 5; TIME 30;", NULL);
        g_autoptr(replay) whole = checked(text);
        assert_one_diagnostic(whole, cases[i].code, 2, cases[i].words);
        assert_near(balance_at(whole, 60).placed, cases[i].placed, 1e-8);
        g_autoptr(replay) live = replay_open((sp_trace_options){.check_motion = true});
        for (const char *at = text; *at; at++) {
            sp_trace_feed(live->trace, at, 1);
            if (*at == ';')
                balance_at(live, 40);
        }
        sp_trace_finish(live->trace);
        assert_one_diagnostic(live, cases[i].code, 2, whole->diagnostics.items->message);
    }
}

static double top_of_load(replay *run, double time) {
    const sp_frame *frame = frame_at(run, time);
    for (size_t i = 0; i < frame->instance_count; i++)
        if (g_strcmp0(frame->instances[i].part->name, "T.load") == 0)
            return frame->instances[i].part->high[1];
    return 0;
}

TEST(a_bed_over_its_capacity_is_drawn_heaped) {
    g_autoptr(replay) run = replay_of(PIT "REPEAT 5 0 DIG E (7,0,2) T 0; TIME 1; DIG E (7,0,2) T 0 "
                                          "VOLUME 25; TIME 2; DIG E (7,0,2) T 0 VOLUME 1e6;");
    const double full = top_of_load(run, 0);
    assert_true(top_of_load(run, 1) > full + 0.5);
    assert_true(top_of_load(run, 2) < full + 2);
}

// Only what is held or airborne ever falls. Returns all that has entered the site.
static double check_balance(replay *run, guint32 seed) {
    sp_material_balance last = {0};
    for (int tick = 0; tick < 130; tick++) {
        const double time = tick < 120 ? tick * (tick % 2 ? 0.25004 : 0.25) : 9.0 * (tick - 116);
        const sp_material_balance now = balance_at(run, time);
        const double entered = now.dug + now.supplied;
        const double rounding = 1e-8 * (1 + entered);
        if (!(fabs(entered - now.held - now.airborne - now.placed - now.removed) < rounding))
            fail_msg("seed %u is out of balance at %g", seed, time);
        assert_true(now.held >= 0 && now.airborne >= 0);
        assert_true(now.dug >= last.dug - rounding && now.supplied >= last.supplied - rounding);
        assert_true(now.placed >= last.placed - rounding && now.removed >= last.removed - rounding);
        last = now;
    }
    return last.dug + last.supplied;
}

// Crowds the statements that move material, so that they overlap and interrupt each other.
static char *random_haul(guint32 seed) {
    static const char *const forms[] = {"DIG E (7,0,2) T @d VOLUME @v",
                                        "DIG E (7,0,2) T @d",
                                        "TIP T @d",
                                        "TIP T @d VOLUME @v HEAP",
                                        "POUR F @v @d INTO @c FROM @c",
                                        "POUR G @v @d FROM @c",
                                        "POUR G @v @d INTO @c",
                                        "FILL @c @v @d",
                                        "DRAIN @c @d",
                                        "DEPOSIT T.dirt INTO A",
                                        "DEPOSIT G INTO @c",
                                        "DEPOSIT G HEAP",
                                        "SETFLOW G @d; SETRATE G 5",
                                        "SETRATE F 0",
                                        "PAUSE E; AFTER @d RESUME E",
                                        "PAUSE T; AFTER @d RESUME T",
                                        "STOP T",
                                        "STOP E",
                                        "STOP F",
                                        "SET CLASS T CAPACITY @v",
                                        "SLIDE G (@d,0,0) @d",
                                        "DESTROY T; CREATE T T; PLACE T AT (1,0,-6.5)",
                                        "DESTROY E; CREATE E E; PLACE E AT (0,0,0)",
                                        "DESTROY G; FUZZYOBJECT G; PLACE G AT (0,4,0)"};
    static const char *const containers[] = {"A", "B", "T.load"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(
        PIT "CONTAINER A BOX (-6,0,-8) (2,0.05,2); CONTAINER B BOX (-1,1,-1) (1,2,1) MATERIAL SAND;"
            "FUZZYOBJECT F; PLACE F AT (0,3,0); SETLIFE F 0.1; FUZZYOBJECT G; PLACE G AT (0,4,0); "
            "SETLIFE G 0.1; FUZZYOBJECT T.dirt;");
    for (int i = 0; i < 75; i++) {
        g_string_append_printf(text, ";\nTIME %d; ", i / 3);
        for (const char *at = forms[g_rand_int_range(random, 0, G_N_ELEMENTS(forms))]; *at; at++) {
            if (*at != '@')
                g_string_append_c(text, *at);
            else if (*++at == 'c')
                g_string_append(text, containers[g_rand_int_range(random, 0, 3)]);
            else
                g_string_append_printf(text, "%g",
                                       g_rand_int_range(random, 0, 6) * (*at == 'd' ? 0.5 : 1.7));
        }
    }
    return g_string_free(g_string_append(text, ";"), FALSE);
}

TEST(the_balance_closes_at_every_instant_of_random_traces) {
    for (guint32 seed = 1; seed <= seeds(24); seed++) {
        g_autofree char *text = seed % 8 == 0 ? random_trace(seed) : random_haul(seed);
        g_autoptr(replay) run = checked(text);
        assert_true(check_balance(run, seed) > 0 || seed % 8 == 0);
    }
}

TEST(crowded_transfers_are_the_same_by_file_and_by_pipe) {
    for (guint32 seed = 1; seed <= seeds(6); seed++) {
        g_autofree char *text = random_haul(seed);
        g_autoptr(replay) whole = checked(text);
        g_autoptr(replay) live = replay_open((sp_trace_options){0});
        g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
        for (char **line = lines; *line; line++) {
            replay_feed(live, *line);
            const double edge = sp_trace_progress(live->trace).end;
            balance_at(live, edge + 2);
            if (edge > 0 && sp_frame_hash(frame_at(live, edge - 0.01)) !=
                                sp_frame_hash(frame_at(whole, edge - 0.01)))
                fail_msg("seed %u differs before %g", seed, edge);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_statement_counts_under_its_own_heading),
        cmocka_unit_test(a_stream_is_airborne_until_it_lands),
        cmocka_unit_test(a_pour_and_its_particles_end_when_the_container_is_empty),
        cmocka_unit_test(an_empty_truck_tips_no_particles),
        cmocka_unit_test(a_pass_that_rounding_cuts_short_moves_its_whole_volume),
        cmocka_unit_test(a_pass_that_is_really_cut_short_leaves_the_rest_in_the_bucket),
        cmocka_unit_test(a_bucket_stops_filling_when_its_machine_stops),
        cmocka_unit_test(findings_name_their_statement_by_file_and_by_pipe),
        cmocka_unit_test(a_bed_over_its_capacity_is_drawn_heaped),
        cmocka_unit_test(the_balance_closes_at_every_instant_of_random_traces),
        cmocka_unit_test(crowded_transfers_are_the_same_by_file_and_by_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
