// Machine cycles that are packed into curves, and plans that are used again.
#include "engine/trace_state.h"
#include "fluid/fluids.h"
#include "support/replay.h"

#define PIT                                                                                        \
    "CLASS M excavator; CREATE M M; PLACE M AT (0,0,0); CLASS T dump-truck; CREATE T T;"           \
    "PLACE T AT (0,0,7); TIME 0;"

// Adds the steps of one of a few kinds of cycle, with waits between steps and overlaps.
static void add_cycle(sp_track *track, double start, guint32 kind) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(kind);
    double value = 0;
    const int count = g_rand_int_range(dice, 1, kind == 0 ? 700 : 20);
    for (int i = 0; i < count; i++) {
        const sp_segment step = {
            .start = sp_instant(start + 10.0 * i / count),
            .end = sp_instant(start + 10.0 * (i + g_rand_double_range(dice, 0.5, 1.2)) / count),
            .from = kind == 0 || g_rand_int_range(dice, 0, 30) ? value : 1,
            .to = g_rand_double(dice),
            .source = kind / 2,
            .flags = (i > 0 ? SP_CONTINUES : 0) | (g_rand_boolean(dice) ? SP_EASED : 0)};
        *sp_push(track) = step;
        value = step.to;
    }
}

static void assert_same_step(const sp_track *plain, const sp_track *packed, double time) {
    sp_segment step;
    const sp_segment *got = sp_motion_at(packed, time, &step);
    const sp_segment *want = sp_segment_at(plain, time);
    assert_true(!got == !want);
    if (got && want)
        assert_memory_equal(got, want, sizeof *want);
}

TEST(packed_steps_unpack_to_the_same_bits) {
    static const double starts[] = {0, 0.1, 2.25e6 - 100, 4194304 - 77.7, 1e12};
    for (unsigned seed = 0; seed < seeds(30); seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        sp_curve_table table = {0};
        sp_track plain = {0};
        sp_track packed = {0};
        double start = starts[seed % G_N_ELEMENTS(starts)];
        guint32 kind = 1;
        for (int cycle = 0; cycle < 40; cycle++) {
            kind = g_rand_int_range(dice, 0, 4) ? kind : (guint32)g_rand_int_range(dice, 0, 6);
            add_cycle(&plain, start, kind);
            add_cycle(&packed, start, kind);
            sp_pack_steps(&table, &packed);
            start = sp_instant(start + (g_rand_int_range(dice, 0, 5) ? 10.1 : 13));
        }
        assert_true(packed.count < plain.count);
        sp_each(step, &plain) {
            assert_same_step(&plain, &packed, step->start);
            assert_same_step(&plain, &packed, sp_instant_before(step->start));
            assert_same_step(&plain, &packed, step->end);
        }
        sp_release(&plain);
        sp_release(&packed);
        sp_curve_table_release(&table);
    }
}

static const sp_entity *part_of(const replay *run, const char *part) {
    return sp_named_part(sp_scene_find(run->trace->scene, sp_slice_of("M")), sp_slice_of(part));
}

// The last cycle of a trace is never packed, so the shorter trace gives the expected frames.
TEST(a_later_cycle_changes_no_earlier_frame) {
    static const char *const interruptions[] = {
        "", "TIME 9; PAUSE M; TIME 11; RESUME M;", "TIME 9; PAUSE M:boom; TIME 14; RESUME M:boom;",
        "TIME 9; STOP M;", "TIME 3; VERTORIENT M:stick 20;"};
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++) {
        g_autofree char *once =
            g_strconcat(PIT "DIG M (7,0,-2) T 20;", interruptions[i], "TIME 25;", NULL);
        g_autofree char *more = g_strconcat(once, "REPEAT 3 20 DIG M (7,0,-2) T 20;", NULL);
        g_autoptr(replay) plain = replay_of(once);
        g_autoptr(replay) packed = replay_of(more);
        const sp_track *track = sp_track_of(part_of(packed, "bucket"), SP_PITCH);
        assert_true(i > 0 || sp_segment_at(track, 5)->flags & SP_PACKED);
        for (int tick = 0; tick < 100; tick++) {
            const double time = 0.25 * tick;
            assert_int_equal(sp_frame_hash(frame_at(packed, time)),
                             sp_frame_hash(frame_at(plain, time)));
            assert_true(
                fmin(sp_still_until(packed->trace->scene, part_of(packed, "bucket"), time), 25) ==
                fmin(sp_still_until(plain->trace->scene, part_of(plain, "bucket"), time), 25));
        }
    }
}

// Passes are equal once the hollow is as deep as it will be.
TEST(a_thousand_equal_passes_take_a_few_segments_and_one_run_each) {
    g_autoptr(replay) run = replay_of(PIT "REPEAT 1000 25 DIG M (7,0,-2) T 25;");
    const sp_scene *scene = run->trace->scene;
    assert_in_range(sp_track_of(part_of(run, "boom"), SP_PITCH)->count, 1, 50);
    assert_in_range(sp_track_of(part_of(run, "cab"), SP_HEADING)->count, 1, 10);
    assert_int_equal(
        sp_record_of(scene, sp_scene_find(scene, sp_slice_of("M.dirt")))->emitter.runs.count, 1000);
    for (int second = 0; second < 25; second++) {
        const sp_vec3 earlier = sp_vec3_load(object_at(run, 5000 + second, "M:bucket")->position);
        assert_near3(object_at(run, 20000 + second, "M:bucket")->position, earlier.x, earlier.y,
                     earlier.z, 1e-9);
    }
}

// Each pass follows three equal passes, whose plan must not be taken for its own.
TEST(a_pass_with_other_inputs_is_planned_afresh) {
    static const char *const passes[] = {
        "DIG M (6,-1,-3) T 20;", "PLACE T AT (1,0,8); DIG M (7,0,-2) T 20;",
        "PLACE T AT (0,1,7); DIG M (7,0,-2) T 20;", "PLACE M AT (1,0,0); DIG M (7,0,-2) T 20;"};
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        g_autofree char *later =
            g_strconcat(PIT "REPEAT 3 20 DIG M (7,0,-2) T 20 VOLUME 0; TIME 60;", passes[i], NULL);
        g_autofree char *alone = g_strconcat(PIT, passes[i], NULL);
        g_autoptr(replay) run = replay_of(later);
        g_autoptr(replay) fresh = replay_of(alone);
        for (int second = 6; second <= 20; second++) {
            const sp_vec3 want = sp_vec3_load(object_at(fresh, second, "M:bucket")->position);
            assert_near3(object_at(run, 60 + second, "M:bucket")->position, want.x, want.y, want.z,
                         1e-6);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_steps_unpack_to_the_same_bits),
        cmocka_unit_test(a_later_cycle_changes_no_earlier_frame),
        cmocka_unit_test(a_thousand_equal_passes_take_a_few_segments_and_one_run_each),
        cmocka_unit_test(a_pass_with_other_inputs_is_planned_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
