#include "ui/clock.h"
#include "support/check.h"

static const sp_progress minutes = {.time_unit = 60};

// 2026-03-02T07:00, a Monday: 20,514 days after 1970 began.
static const sp_progress dated = {
    .time_unit = 60, .has_epoch = true, .epoch = 20514 * 86400.0 + 7 * 3600};

static double parsed(const sp_progress *progress, const char *text, double now) {
    double time = 0;
    assert_true(sp_clock_parse(progress, text, now, &time));
    return time;
}

TEST(the_clock_grows_fields_as_it_needs_them) {
    assert_string_equal(sp_clock_time(&minutes, 0, 0).text, "0:00");
    assert_string_equal(sp_clock_time(&minutes, 245.25, 2).text, "4:05.25");
    assert_string_equal(sp_clock_time(&minutes, 3845, 0).text, "1:04:05");
    assert_string_equal(sp_clock_time(&minutes, 3 * 86400 + 3845, 1).text, "3d 01:04:05.0");
    assert_string_equal(sp_clock_time(&minutes, -90.5, 1).text, "-1:30.5");
    assert_string_equal(sp_clock_time(&minutes, 1e300, 1).text, "1e+300 s");
}

TEST(the_clock_rounds_down_but_shows_a_decimal_as_written) {
    assert_string_equal(sp_clock_time(&minutes, 59.999, 0).text, "0:59");
    assert_string_equal(sp_clock_time(&minutes, 1.001, 3).text, "0:01.001");
    assert_string_equal(sp_clock_time(&minutes, 0.29, 2).text, "0:00.29");
    assert_string_equal(sp_clock_statement(&minutes, 89.9).text, "TIME 1.49");
    assert_string_equal(sp_clock_time(&dated, 0.29, 2).text, "07:00:00.29");
}

TEST(an_epoch_gives_the_date_and_the_time_of_day) {
    assert_string_equal(sp_clock_date(&minutes, 0).text, "");
    assert_string_equal(sp_clock_date(&dated, 0).text, "Mon 2 Mar 2026");
    assert_string_equal(sp_clock_time(&dated, 17.5 * 3600, 0).text, "00:30:00");
    assert_string_equal(sp_clock_date(&dated, 17.5 * 3600).text, "Tue 3 Mar 2026");
    assert_string_equal(sp_clock_time(&dated, -8 * 3600, 0).text, "23:00:00");
    assert_string_equal(sp_clock_date(&dated, -8 * 3600).text, "Sun 1 Mar 2026");
}

TEST(ticks_say_no_more_than_tells_them_apart) {
    assert_string_equal(sp_clock_tick(&minutes, 1.5, 0.5).text, "0:01.5");
    assert_string_equal(sp_clock_tick(&minutes, 2 * 86400, 86400).text, "2d");
    assert_string_equal(sp_clock_tick(&dated, 1800, 1800).text, "07:30");
    assert_string_equal(sp_clock_tick(&dated, 17 * 3600, 3600).text, "3 Mar");
}

TEST(a_time_can_be_typed_as_the_trace_or_the_clock_gives_it) {
    assert_near(parsed(&minutes, "90", 0), 5400, 0);
    assert_near(parsed(&minutes, " 1.5h ", 0), 5400, 0);
    assert_near(parsed(&minutes, "4:05.25", 0), 245.25, 0);
    assert_near(parsed(&minutes, "1:04:05", 0), 3845, 0);
    assert_near(parsed(&minutes, "3d 01:04:05", 0), 3 * 86400 + 3845, 0);
    assert_near(parsed(&dated, "07:30", 0), 1800, 0);
    assert_near(parsed(&dated, "07:30", 86400), 86400 + 1800, 0);
    assert_near(parsed(&dated, "2026-03-04 08:00", 0), 2 * 86400 + 3600, 0);
    assert_near(parsed(&dated, "2026-03-02T07:00:30", 0), 30, 0);
}

TEST(a_sign_counts_from_now_unless_the_trace_has_negative_times) {
    assert_near(parsed(&minutes, "+5min", 100), 400, 0);
    assert_near(parsed(&dated, "-1:30", 100), 10, 0);
    assert_near(parsed(&(sp_progress){.time_unit = 1, .start = -60}, "-5", 100), -5, 0);
}

TEST(what_is_no_time_is_refused) {
    const char *const texts[] = {"",           "noon",      "1:75", "1:2:3:4",
                                 "2026-03-02", "5 parsecs", "+",    "nan"};
    double time = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_false(sp_clock_parse(&minutes, texts[i], 0, &time));
}

TEST(durations_numbers_and_speeds_read_easily) {
    assert_string_equal(sp_clock_duration(4.26).text, "4.3 s");
    assert_string_equal(sp_clock_duration(0.012).text, "0.012 s");
    assert_string_equal(sp_clock_duration(1.9e-10).text, "0 s");
    assert_string_equal(sp_clock_duration(200).text, "3 min 20 s");
    assert_string_equal(sp_clock_duration(7199).text, "2 h");
    assert_string_equal(sp_clock_duration(2400).text, "40 min");
    assert_string_equal(sp_number(-123456.7).text, "-123 457");
    assert_string_equal(sp_number(3.2501).text, "3.25");
    assert_string_equal(sp_number(100).text, "100");
    assert_string_equal(sp_speed_text(1.0 / 64).text, "1/64×");
    assert_string_equal(sp_speed_text(100000).text, "100 000×");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_grows_fields_as_it_needs_them),
        cmocka_unit_test(the_clock_rounds_down_but_shows_a_decimal_as_written),
        cmocka_unit_test(an_epoch_gives_the_date_and_the_time_of_day),
        cmocka_unit_test(ticks_say_no_more_than_tells_them_apart),
        cmocka_unit_test(a_time_can_be_typed_as_the_trace_or_the_clock_gives_it),
        cmocka_unit_test(a_sign_counts_from_now_unless_the_trace_has_negative_times),
        cmocka_unit_test(what_is_no_time_is_refused),
        cmocka_unit_test(durations_numbers_and_speeds_read_easily),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
