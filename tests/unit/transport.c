#include "ui/transport.h"
#include "support/check.h"

#include <string.h>

#define BOX "CLASS Box box; CREATE B Box; PLACE B AT (0,0,0);"

typedef struct bench {
    sp_trace *trace;
    sp_progress progress;
    sp_transport transport;
} bench;

static void advance(bench *b, double elapsed) {
    b->progress = sp_trace_progress(b->trace);
    sp_transport_advance(&b->transport, b->trace, &b->progress, elapsed);
}

static void feed(bench *b, const char *text) {
    sp_trace_feed(b->trace, text, strlen(text));
    advance(b, 0);
}

static bench live(const char *text) {
    bench b = {.trace = sp_trace_create(NULL), .transport = sp_transport_create(1, true)};
    feed(&b, text);
    return b;
}

static bench whole(const char *text) {
    bench b = live(text);
    sp_trace_finish(b.trace);
    advance(&b, 0);
    return b;
}

#define assert_at(b, seconds, state)                                                               \
    (assert_near((b).transport.time, seconds, 1e-9),                                               \
     assert_int_equal(sp_transport_state(&(b).transport, &(b).progress), state))

TEST(it_plays_at_the_view_ratio_times_the_speed) {
    bench b = whole("TIME 100; VIEWRATIO 3; TIME 200;");
    b.transport.speed = 4;
    advance(&b, 0.5);
    assert_at(b, 106, SP_PLAYING);
    sp_transport_reverse(&b.transport);
    advance(&b, 0);
    advance(&b, 0.25);
    assert_at(b, 103, SP_REVERSING);
    advance(&b, 5);
    assert_at(b, 100, SP_PAUSED);
    sp_trace_destroy(b.trace);
}

TEST(it_stops_at_the_end_of_a_file_and_space_starts_again) {
    bench b = whole("TIME 5; TIME 10;");
    advance(&b, 60);
    assert_at(b, 10, SP_ENDED);
    sp_transport_toggle(&b.transport, &b.progress);
    advance(&b, 60); // the time spent stopped does not count
    assert_at(b, 5, SP_PLAYING);
    sp_trace_destroy(b.trace);
}

TEST(it_pauses_on_a_whole_millisecond) {
    bench b = whole("TIME 0; TIME 10;");
    advance(&b, 1.23456);
    sp_transport_toggle(&b.transport, &b.progress);
    advance(&b, 1);
    assert_true(b.transport.time == 1.235);
    sp_trace_destroy(b.trace);
}

TEST(it_waits_for_the_start_and_at_the_last_time_received) {
    bench b = live("CLASS Box box;");
    advance(&b, 1);
    assert_at(b, 0, SP_WAITING);
    feed(&b, "TIME -20; TIME -15; TIME 1");
    advance(&b, 60);
    assert_at(b, -15, SP_WAITING);
    feed(&b, "00;");
    advance(&b, 1);
    assert_at(b, -14, SP_PLAYING);
    sp_trace_destroy(b.trace);
}

TEST(end_keeps_to_the_live_edge_until_the_user_leaves_it) {
    bench b = live("TIME 0; TIME 10;");
    sp_transport_to_end(&b.transport, &b.progress);
    feed(&b, "TIME 500;");
    assert_at(b, 500, SP_LIVE);
    sp_transport_toggle(&b.transport, &b.progress);
    feed(&b, "TIME 600;");
    assert_at(b, 500, SP_PAUSED);
    sp_transport_to_end(&b.transport, &b.progress);
    sp_trace_finish(b.trace);
    advance(&b, 0);
    assert_at(b, 600, SP_ENDED);
    sp_trace_destroy(b.trace);
}

TEST(a_time_not_yet_read_is_waited_for) {
    bench b = live("TIME 0; TIME 10;");
    b.transport.playing = false;
    sp_transport_await(&b.transport, &b.progress, 50);
    feed(&b, "TIME 30;");
    assert_at(b, 30, SP_WAITING);
    feed(&b, "TIME 90;");
    assert_at(b, 50, SP_PAUSED);
    sp_trace_destroy(b.trace);
}

TEST(a_loop_wraps_both_ways_and_takes_in_a_playhead_outside_it) {
    bench b = whole("TIME 0; TIME 100;");
    b.transport.looping = true;
    b.transport.loop = (sp_time_span){20, 30};
    advance(&b, 1);
    assert_at(b, 20, SP_PLAYING);
    advance(&b, 1003);
    assert_at(b, 23, SP_PLAYING);
    b.transport.reverse = true;
    advance(&b, 5);
    assert_at(b, 28, SP_REVERSING);
    b.transport.reverse = false;
    b.transport.loop = (sp_time_span){0};
    advance(&b, 73);
    assert_at(b, 1, SP_PLAYING);
    sp_trace_destroy(b.trace);
}

TEST(idle_time_is_skipped) {
    bench b = whole(BOX "TIME 0; SLIDE B (1,0,0) 10; TIME 5000; SLIDE B (1,0,0) 10; TIME 9000;");
    b.transport.skipping_idle = true;
    advance(&b, 5);
    assert_at(b, 5, SP_PLAYING);
    advance(&b, 20);
    assert_at(b, 5000, SP_PLAYING);
    sp_trace_destroy(b.trace);
}

TEST(the_speed_runs_from_a_sixty_fourth_to_a_hundred_thousand) {
    sp_transport transport = sp_transport_create(3, true);
    sp_transport_shift_speed(&transport, 1);
    assert_near(transport.speed, 4, 0);
    for (int i = 0; i < 40; i++)
        sp_transport_shift_speed(&transport, 1);
    assert_near(transport.speed, 100000, 0);
    for (int i = 0; i < 40; i++)
        sp_transport_shift_speed(&transport, -1);
    assert_near(transport.speed, 1.0 / 64, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_plays_at_the_view_ratio_times_the_speed),
        cmocka_unit_test(it_stops_at_the_end_of_a_file_and_space_starts_again),
        cmocka_unit_test(it_pauses_on_a_whole_millisecond),
        cmocka_unit_test(it_waits_for_the_start_and_at_the_last_time_received),
        cmocka_unit_test(end_keeps_to_the_live_edge_until_the_user_leaves_it),
        cmocka_unit_test(a_time_not_yet_read_is_waited_for),
        cmocka_unit_test(a_loop_wraps_both_ways_and_takes_in_a_playhead_outside_it),
        cmocka_unit_test(idle_time_is_skipped),
        cmocka_unit_test(the_speed_runs_from_a_sixty_fourth_to_a_hundred_thousand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
