// Frames past the last TIME, for a model that is paced by the wall clock.
#include "siteplay/siteplay.h"
#include "support/random_trace.h"
#include "support/replay.h"

static const char opening[] = "CLASS Crate box; TIME 0; CREATE A Crate; PLACE A AT (0,0,0);";

static replay *live_with(const char *text) {
    replay *run = replay_open((sp_trace_options){.realtime = true});
    replay_feed(run, opening);
    replay_feed(run, text);
    return run;
}

static double x_at(replay *run, double time, const char *name) {
    return object_at(run, time, name)->position[0];
}

TEST(what_waits_happens_without_a_later_time) {
    g_autoptr(replay) run = live_with("AFTER 2 SLIDE A (10,0,0) 10;");
    assert_near(x_at(run, 5, "A"), 3, 1e-9);
    assert_near(x_at(run, 1, "A"), 0, 1e-9);
    assert_near(sp_trace_progress(run->trace).end, 0, 0);
}

TEST(queues_form_without_a_later_time) {
    g_autoptr(replay) run = live_with("SET CLASS Crate AFTCLEARANCE 6; PATH P (0,0,0) (100,0,0);"
                                      "CREATE B Crate; MOVE A P 10; MOVE B P 12;");
    assert_near(x_at(run, 20, "A"), 100, 1e-6);
    assert_near(x_at(run, 20, "B"), 94, 1e-6);
}

TEST(a_late_statement_takes_effect_at_its_own_time) {
    g_autoptr(replay) run = live_with("AFTER 4 DESTROY A;");
    assert_false(exists_at(run, 5, "A"));
    replay_feed(run, "TIME 1; STOP A; SLIDE A (10,0,0) 10; AFTER 1 LABEL A saved;");
    assert_near(x_at(run, 5, "A"), 4, 1e-9);
    assert_int_equal(run->diagnostics.count, 0);
}

TEST(so_does_one_under_the_last_time) {
    g_autoptr(replay) run = live_with("AFTER 4 DESTROY A;");
    assert_false(exists_at(run, 5, "A"));
    replay_feed(run, "SLIDE A (10,0,0) 10;");
    assert_near(x_at(run, 3.5, "A"), 3.5, 1e-9);
    replay_feed(run, "AFTER 1 STOP A;");
    assert_near(x_at(run, 5, "A"), 1, 1e-9);
}

TEST(an_error_that_waits_is_reported_once_and_only_when_its_time_is_written) {
    g_autoptr(replay) run = live_with("AFTER 1 DESTROY A; AFTER 2 CREATE B Missing;");
    const uint32_t at_once = run->diagnostics.count;
    frame_at(run, 5);
    assert_int_equal(run->diagnostics.count, at_once);
    replay_feed(run, "TIME 6;");
    assert_int_equal(run->diagnostics.count, 1);
}

// Roads and terrain that are still to come are not shown early.
static uint64_t hash_without_scenery(replay *run, double time) {
    sp_frame frame = *frame_at(run, time);
    frame.road_count = 0;
    frame.terrain = NULL;
    return sp_frame_hash(&frame);
}

static void assert_as_if_ended(replay *live, const char *text, const char *end, double time) {
    g_autofree char *so_far = g_strndup(text, (size_t)(end - text));
    g_autoptr(replay) ended = replay_with((sp_trace_options){0}, so_far);
    assert_int_equal(hash_without_scenery(live, time), hash_without_scenery(ended, time));
}

// The viewer is a little ahead of the model, or a long way.
static void check_seed(guint32 seed) {
    g_autofree char *text = random_trace(seed);
    g_autoptr(replay) file = replay_with((sp_trace_options){0}, text);
    g_autoptr(replay) live = replay_open((sp_trace_options){.realtime = true});
    int count = 0;
    for (const char *at = text, *end = NULL; (end = strchr(at, ';')); at = end + 1) {
        sp_trace_feed(live->trace, at, (size_t)(end + 1 - at));
        const sp_progress progress = sp_trace_progress(live->trace);
        const double time = progress.end + (++count % 13 == 0 ? 2.5 : 0.3);
        if (progress.started && count % 24 == 0)
            assert_as_if_ended(live, text, end + 1, time);
        else if (count % 3 == 0)
            frame_at(live, time);
    }
    sp_trace_finish(live->trace);
    assert_int_equal(live->diagnostics.count, file->diagnostics.count);
    for (int second = 0; second < RANDOM_TRACE_LENGTH; second += 3)
        assert_int_equal(sp_frame_hash(frame_at(live, second)),
                         sp_frame_hash(frame_at(file, second)));
}

TEST(a_frame_ahead_is_that_of_the_text_so_far_and_final_frames_are_the_files) {
    for (guint32 seed = 1; seed <= seeds(4); seed++)
        check_seed(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_waits_happens_without_a_later_time),
        cmocka_unit_test(queues_form_without_a_later_time),
        cmocka_unit_test(a_late_statement_takes_effect_at_its_own_time),
        cmocka_unit_test(so_does_one_under_the_last_time),
        cmocka_unit_test(an_error_that_waits_is_reported_once_and_only_when_its_time_is_written),
        cmocka_unit_test(a_frame_ahead_is_that_of_the_text_so_far_and_final_frames_are_the_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
