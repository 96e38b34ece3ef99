// When the statements before the first TIME happen.
#include "support/replay.h"

#define SETUP                                                                                      \
    "CONTAINER Tank BOX (0,0,0) (2,1,5) MATERIAL WATER; EVAPORATION 0; FUZZYOBJECT F; PLACE F AT " \
    "(1,2,1);"

static double start_of(const char *opening, const char *first_time) {
    g_autofree char *text = g_strconcat(SETUP, opening, "; TIME ", first_time, ";", NULL);
    g_autoptr(replay) run = replay_of(text);
    return sp_trace_progress(run->trace).start;
}

TEST(a_flow_starts_at_zero_unless_the_clock_is_a_calendar) {
    static const char *const flows[] = {"RAIN 60",        "SNOW 1",
                                        "SETRATE F 10",   "POUR F 1 60 INTO Tank",
                                        "FILL Tank 2 60", "DRAIN Tank 0.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(flows); i++) {
        assert_near(start_of(flows[i], "3h"), 0, 0);
        assert_near(start_of(flows[i], "99999999"), 0, 0);
        assert_near(start_of(flows[i], "1e8"), 1e8, 0);
        assert_near(start_of(flows[i], "-5"), -5, 0);
    }
}

TEST(what_takes_no_time_happens_at_the_first_time) {
    static const char *const settings[] = {"RAIN 0", "SETFLOW F 1", "FILL Tank 2", "BURST F 5",
                                           "CLASS T box; CREATE A T; DUST D A"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        assert_near(start_of(settings[i], "3h"), 10800, 0);
}

TEST(three_hours_of_rain_fall_before_the_first_time) {
    g_autoptr(replay) run = replay_of(SETUP "RAIN 60; TIME 3h; RAIN 0;");
    assert_near(frame_at(run, 10800)->deposits->containers[0].volume, 0.060 * 3 * 2 * 5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flow_starts_at_zero_unless_the_clock_is_a_calendar),
        cmocka_unit_test(what_takes_no_time_happens_at_the_first_time),
        cmocka_unit_test(three_hours_of_rain_fall_before_the_first_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
