// check --motion: each planted fault is found at its line, and a sound model draws nothing.
#include "support/replay.h"

#define SETUP                                                                                      \
    "UNITS TIME min; CLASS T dump-truck; SET CLASS T MAXSPEED 600; CLASS E excavator;"             \
    "PATH Out (0,0,0) (500,0,0); PATH Back (500,0,0) (500,0,30) (0,0,30) (0,0,0);"                 \
    "CREATE A T; CREATE B T; CREATE E E; PLACE E AT (0,0,-7); TIME 0; MOVE A Out 1;\n"

static replay *watched(const char *rest) {
    g_autofree char *text = g_strconcat(SETUP, rest, NULL);
    return replay_with((sp_trace_options){.check_motion = true}, text);
}

TEST(planted_faults_are_found) {
    static const struct {
        const char *text;
        sp_code code;
        const char *words;
    } faults[] = {
        {"TIME 1; CREATE A T;", SP_CODE_NAME_IN_USE, "'A'"},
        {"TIME 2; PLACE A AT (0,0,90);", SP_CODE_JUMP, "'A' jumps 508 m, at time 2"},
        {"TIME 2; MOVE A Out 1;", SP_CODE_JUMP, "jumps 500 m"},
        {"HIDE E; SET PATH Out OFFSET 5; TIME 2; MOVE A Out 1 REVERSE;", SP_CODE_JUMP,
         "jumps 10 m"},
        {"TIME 1; QUEUE Q (900,0,0) (800,0,0); JOIN A Q 0.1;", SP_CODE_TOO_FAST, "speed of 4000"},
        {"TIME 0.5; MOVETO A (250,0,90) 1;", SP_CODE_MOTION_CUT_SHORT, "from line 1"},
        {"TIME 0.5; DESTROY A;", SP_CODE_MOTION_CUT_SHORT, "0.5 of its 1"},
        {"TIME 1; TIP A 1; TIME 1.5; TIP A 1;", SP_CODE_MOTION_CUT_SHORT, "work of 'A'"},
        {"TIME 0.5; PAUSE A; TIME 3; RESUME A; TIME 3.2; SLIDE A (0,0,1) 1;",
         SP_CODE_MOTION_CUT_SHORT, "0.3 of"},
        {"TIME 1; MOVE A Back 1;", SP_CODE_TOO_FAST, "speed of 560"},
        {"TIME 3; MOVE B Out 1;", SP_CODE_OVERLAP, "'B' and 'A' (line 1)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *text =
            g_strconcat(faults[i].code == SP_CODE_TOO_FAST ? "SET CLASS T MAXSPEED 500;" : "",
                        faults[i].text, NULL);
        g_autoptr(replay) run = watched(text);
        assert_one_diagnostic(run, faults[i].code, 2, faults[i].words);
    }
}

TEST(sound_work_draws_nothing) {
    static const char *const sound[] = {
        "TIME 0.99; MOVE A Back 1;", // rounded times
        "TIME 0.5; STOP A; TIME 1; MOVE A Out 1 FROM HERE;",
        "TIME 0.5; MOVE A Out 2 FROM HERE;",
        "TIME 0.5; PAUSE A; TIME 3; RESUME A; TIME 3.5; MOVE A Back 1;",
        "SET CLASS T AFTCLEARANCE 12; MOVE B Out 1.1; TIME 2; MOVE A Back 1; MOVE B Back 1.1;",
        "HIDE E; SET PATH Out OFFSET 5; TIME 2; MOVE A Out 1 REVERSE BLEND 0.1;",
        "TIME 1; QUEUE Q (0,0,0) (9,0,0); JOIN A Q;", // JOIN chose the speed
        "TIME 1; QUEUE Q (0,0,0) (9,0,0); JOIN A Q; TIME 1.02; MOVE A Out 1;",
        ("SET CLASS T AFTCLEARANCE 12; TIME 1; QUEUE Q (500,0,0) (400,0,0); JOIN A Q; JOIN B Q;"
         "TIME 2; DESTROY A; TIME 2.01; MOVE B Back 1;"), // it leaves while closing up
        "TIME 1; HIDE A; PLACE A AT (0,0,90); SHOW A;",
        "PLACE B AT (9,0,9); PLACE B AT (0,0,0); REPEAT 3 0.4 DIG E (7,0,-9) B 0.4;",
        "TIME 1; MOVE B Out 1; TIME 2; MOVE A Back 1;", // one leaves as the other comes
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++) {
        g_autoptr(replay) run = watched(sound[i]);
        sp_each(said, &run->diagnostics) {
            fail_msg("%s: %s", sound[i], said->message);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_faults_are_found),
        cmocka_unit_test(sound_work_draws_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
