#include "ui/axis.h"
#include "support/check.h"

static const sp_progress shift = {.started = true, .start = 0, .end = 8 * 3600};

static sp_axis fitted(const sp_progress *progress) {
    sp_axis axis = {.left = 100, .width = 1000};
    sp_axis_fit(&axis, progress);
    return axis;
}

TEST(the_axis_spans_the_trace) {
    const sp_axis axis = fitted(&shift);
    assert_near(sp_axis_x(&axis, 2 * 3600), 350, 0);
    assert_near(sp_axis_time(&axis, 350), 2 * 3600, 0);
    assert_near(sp_axis_time(&axis, -20), 0, 0);
    assert_near(sp_axis_time(&axis, 5000), 8 * 3600, 0);
}

TEST(a_trace_with_no_length_still_has_an_axis) {
    const sp_axis axis = fitted(&(sp_progress){.start = 1e18, .end = 1e18});
    assert_near(sp_axis_x(&axis, 1e18), 100, 0);
}

TEST(the_pointer_gives_round_times_that_stay_under_it) {
    const sp_axis axis = fitted(&(sp_progress){.end = 37});
    for (int x = 101; x < 1100; x++)
        assert_near(sp_axis_x(&axis, sp_axis_time(&axis, x)), x, 0.5);
    assert_true(sp_axis_time(&axis, 433) == 12.32); // 333 · 0.037 = 12.321
}

TEST(zooming_keeps_the_time_under_the_pointer) {
    sp_axis axis = fitted(&shift);
    sp_axis_zoom(&axis, &shift, 350, 0.25);
    assert_near(axis.span.from, 1.5 * 3600, 1e-9);
    assert_near(axis.span.to, 3.5 * 3600, 1e-9);
    sp_axis_zoom(&axis, &shift, 900, 100);
    assert_false(axis.zoomed);
    assert_near(axis.span.to, shift.end, 0);
}

TEST(zooming_in_has_an_end) {
    sp_axis axis = fitted(&shift);
    for (int i = 0; i < 200; i++)
        sp_axis_zoom(&axis, &shift, 600, 0.5);
    assert_near(axis.span.to - axis.span.from, 0.05, 1e-6);
}

TEST(a_zoomed_axis_pans_within_the_trace_and_turns_to_the_playhead) {
    sp_axis axis = fitted(&shift);
    sp_axis_zoom(&axis, &shift, 100, 1.0 / 8);
    sp_axis_pan(&axis, &shift, -500);
    assert_near(axis.span.from, 1800, 1e-9);
    sp_axis_pan(&axis, &shift, 5000);
    assert_near(axis.span.from, 0, 0);
    sp_axis_reveal(&axis, &shift, 20000);
    assert_near(sp_axis_x(&axis, 20000), 200, 1e-3);
    assert_near(axis.span.to - axis.span.from, 3600, 1e-9);
}

TEST(only_an_unzoomed_axis_grows_with_a_live_trace) {
    sp_axis whole = fitted(&shift);
    sp_axis zoomed = whole;
    sp_axis_zoom(&zoomed, &shift, 100, 0.5);
    const sp_progress longer = {.end = 10 * 3600};
    sp_axis_fit(&whole, &longer);
    sp_axis_fit(&zoomed, &longer);
    assert_near(whole.span.to, 10 * 3600, 0);
    assert_near(zoomed.span.to, 4 * 3600, 0);
}

TEST(ticks_fall_where_a_clock_would_put_them) {
    const double ends[] = {2, 100, 8 * 3600, 30 * 86400};
    const double steps[] = {0.2, 10, 3600, 5 * 86400};
    for (int i = 0; i < 4; i++) {
        const sp_axis axis = fitted(&(sp_progress){.end = ends[i]});
        assert_near(sp_axis_tick_step(&axis, 80), steps[i], 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_axis_spans_the_trace),
        cmocka_unit_test(a_trace_with_no_length_still_has_an_axis),
        cmocka_unit_test(the_pointer_gives_round_times_that_stay_under_it),
        cmocka_unit_test(zooming_keeps_the_time_under_the_pointer),
        cmocka_unit_test(zooming_in_has_an_end),
        cmocka_unit_test(a_zoomed_axis_pans_within_the_trace_and_turns_to_the_playhead),
        cmocka_unit_test(only_an_unzoomed_axis_grows_with_a_live_trace),
        cmocka_unit_test(ticks_fall_where_a_clock_would_put_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
