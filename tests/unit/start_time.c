// When the statements before the first TIME happen, and the date that EPOCH gives time 0.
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

static replay *replay_epoch(const char *date) {
    g_autofree char *text = g_strconcat("EPOCH \"", date, "\";", NULL);
    return replay_with((sp_trace_options){0}, text);
}

// The seconds are those of `date -u +%s`.
TEST(epoch_reads_iso_8601_and_ignores_the_zone) {
    static const struct {
        const char *date;
        double seconds;
    } dates[] = {
        {"2026-03-02", 1772409600},
        {"20260302", 1772409600},
        {"2026-03-02T07:05", 1772435100},
        {"2026-03-02 07:05", 1772435100},
        {"2026-03-02t07:05Z", 1772435100},
        {"2026-03-02T07:05:09", 1772435109},
        {"2026-03-02T07:05:09.999", 1772435109},
        {"2026-03-02T07:05:09,5+05:30", 1772435109},
        {"2026-03-02T07:05:09-08", 1772435109},
        {"20260302T0705", 1772435100},
        {"20260302T070509Z", 1772435109},
        {"20260302T070509-0800", 1772435109},
        {"2026-061T07:05:09", 1772435109},
        {"2026-W10-1", 1772409600},
        {"2026-W01-1", 1766966400},
        {"2026-W53-7", 1798934400},
        {"2000-02-29", 951782400},
        {"2016-12-31T23:59:60", 1483228799},
        {"1969-12-31T23:59:59.5", -1},
        {"0001-01-01", -62135596800},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(dates); i++) {
        g_autoptr(replay) run = replay_epoch(dates[i].date);
        assert_int_equal(run->diagnostics.count, 0);
        assert_true(sp_trace_progress(run->trace).has_epoch);
        assert_near(sp_trace_progress(run->trace).epoch, dates[i].seconds, 0);
    }
}

TEST(epoch_refuses_impossible_dates) {
    static const char *const dates[] = {
        "",
        "Monday",
        "2026",
        "2026-3-2",
        "0000-01-01",
        "2026-00-10",
        "2026-13-01",
        "2026-03-00",
        "2026-04-31",
        "2026-02-29",
        "1900-02-29",
        "2026-366",
        "2025-W53-1",
        "2026-W10-8",
        "2026-03-02T",
        "2026-03-02T24:00",
        "2026-03-02T07:60",
        "2026-03-02T07:00:62",
        "2026-03-02T07:00.5",
        "2026-03-02T07:00:00.",
        "2026-03-02T07:00+25:00",
        "2026-03-02T07:00 pm",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(dates); i++) {
        g_autoptr(replay) run = replay_epoch(dates[i]);
        assert_one_diagnostic(run, SP_CODE_BAD_ARGUMENT, 1, "expected a date");
        assert_false(sp_trace_progress(run->trace).has_epoch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flow_starts_at_zero_unless_the_clock_is_a_calendar),
        cmocka_unit_test(what_takes_no_time_happens_at_the_first_time),
        cmocka_unit_test(three_hours_of_rain_fall_before_the_first_time),
        cmocka_unit_test(epoch_reads_iso_8601_and_ignores_the_zone),
        cmocka_unit_test(epoch_refuses_impossible_dates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
