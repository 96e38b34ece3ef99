// Holding the frame rate, on made-up frame times and then in the viewer.
#include "support/viewing.h"

#include "render/gl.h"
#include "ui/pacer.h"

typedef struct machine {
    double fixed, pixels, effects; // the seconds for each, in a full picture
    double period;                 // of a screen that makes each picture wait, or 0
    double noise;                  // the share by which the times vary
} machine;

typedef struct playing {
    sp_pacer pacer;
    double now;
    sp_reduction last;
    double taken; // by the last picture
} playing;

// Plays for some seconds, and returns how often the reduction changed.
static int play(playing *run, machine on, double seconds) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int changes = 0;
    for (const double end = run->now + seconds; run->now < end;) {
        const sp_reduction next = sp_pacer_begin(&run->pacer, true, run->now);
        const double kept = 1 - next.shrink;
        assert_true(kept >= 0.5 && (!next.fewer_effects || kept == 0.5));
        changes += next.shrink != run->last.shrink || next.fewer_effects != run->last.fewer_effects;
        const double work =
            (on.fixed + on.pixels * kept * kept + on.effects * !next.fewer_effects) *
            (1 + on.noise * g_rand_double_range(random, -1, 1));
        run->taken = on.period > 0 ? ceil(work / on.period) * on.period : work;
        run->last = next;
        run->now += run->taken;
        sp_pacer_end(&run->pacer, run->now);
    }
    return changes;
}

static const machine quick = {.pixels = 0.008, .period = 1.0 / 60};
static const machine slow = {.fixed = 0.02, .pixels = 0.15, .effects = 0.02};

TEST(a_quick_machine_is_never_reduced) {
    playing run = {.pacer = sp_pacer_create(true)};
    assert_int_equal(play(&run, quick, 60), 0);
}

TEST(a_chosen_quality_is_never_reduced) {
    playing run = {.pacer = sp_pacer_create(false)};
    assert_int_equal(play(&run, slow, 60), 0);
    assert_true(isinf(sp_pacer_wait(&run.pacer, run.now)));
}

TEST(a_slow_machine_gives_up_all_it_can_within_a_second) {
    playing run = {.pacer = sp_pacer_create(true)};
    play(&run, slow, 1);
    assert_true(run.last.shrink == 0.5F && run.last.fewer_effects);
    assert_int_equal(play(&run, slow, 60), 0);
}

TEST(effects_stay_if_resolution_is_enough) {
    playing run = {.pacer = sp_pacer_create(true)};
    play(&run, (machine){.fixed = 0.004, .pixels = 0.04, .effects = 0.004}, 2);
    assert_true(run.last.shrink > 0 && !run.last.fewer_effects);
    assert_true(run.taken < 1.0 / 37);
}

TEST(one_long_picture_changes_nothing) {
    playing run = {.pacer = sp_pacer_create(true)};
    for (int i = 0; i < 20; i++) {
        assert_int_equal(play(&run, (machine){.fixed = 2}, 1), 0);
        assert_int_equal(play(&run, quick, 0.5 + 0.02 * i), 0);
    }
}

TEST(no_steady_load_makes_the_level_flicker) {
    for (int screen = 0; screen < 2; screen++) {
        for (int milliseconds = 10; milliseconds < 150; milliseconds++) {
            const machine on = {0.002, milliseconds / 1000.0, 0.002, screen / 60.0, 0.1};
            playing run = {.pacer = sp_pacer_create(true)};
            play(&run, on, 60);
            assert_in_range(play(&run, on, 600), 0, 20); // one change in half a minute, at worst
        }
    }
}

TEST(the_full_picture_comes_back_when_the_load_ends) {
    playing run = {.pacer = sp_pacer_create(true)};
    play(&run, slow, 30);
    assert_int_equal(play(&run, quick, 12), SP_PACER_LEVELS - 1);
    assert_true(run.last.shrink == 0 && !run.last.fewer_effects);
}

TEST(a_slow_screen_is_not_taken_for_a_slow_machine) {
    playing run = {.pacer = sp_pacer_create(true)};
    const machine saving_power = {.pixels = 0.008, .period = 1.0 / 30};
    play(&run, saving_power, 3);
    assert_true(run.last.shrink == 0);
    assert_int_equal(play(&run, saving_power, 60), 0);
}

TEST(a_picture_at_rest_is_drawn_in_full_once) {
    playing run = {.pacer = sp_pacer_create(true)};
    play(&run, slow, 2);
    assert_true(sp_pacer_begin(&run.pacer, false, run.now + 0.1).shrink > 0);
    assert_true(sp_pacer_wait(&run.pacer, run.now + 0.1) == 0);
    sp_pacer_end(&run.pacer, run.now + 0.2);
    assert_false(sp_pacer_begin_still(&run.pacer, run.now + 0.3));
    assert_near(sp_pacer_wait(&run.pacer, run.now + 0.3), 0.15, 1e-9);
    assert_true(sp_pacer_begin_still(&run.pacer, run.now + 0.46));
    assert_false(sp_pacer_begin_still(&run.pacer, run.now + 1));
    assert_true(isinf(sp_pacer_wait(&run.pacer, run.now + 1)));
    assert_true(sp_pacer_begin(&run.pacer, false, run.now + 2).shrink == 0); // a single step
}

static const sp_size size = {322, 201};

static GBytes *pixels_of(const viewing *view) {
    const unsigned framebuffer = sp_headless_framebuffer(view->headless);
    const size_t length = 4 * (size_t)size.width * size.height;
    uint8_t *pixels = g_malloc(length);
    sp_scene_cache_copy(&view->viewer->cache, framebuffer, 0, 0);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return g_bytes_new_take(pixels, length);
}

static GBytes *picture_at(const viewing *view, double time) {
    viewing_build(view, time);
    viewing_draw_scene(view);
    return pixels_of(view);
}

static double mean_difference(GBytes *one, GBytes *other) {
    size_t length = 0;
    const uint8_t *a = g_bytes_get_data(one, &length);
    const uint8_t *b = g_bytes_get_data(other, NULL);
    double sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += abs(a[i] - b[i]);
    return sum / (double)length;
}

TEST(reduced_pictures_are_alike_and_leave_no_trace_in_the_still) {
    for (sp_quality quality = SP_QUALITY_MEDIUM; quality <= SP_QUALITY_HIGH; quality++) {
        viewing view = viewing_open("traces/water-truck.vtf", size, quality);
        g_autoptr(GBytes) full = picture_at(&view, 10);
        for (int level = 1; level < SP_PACER_LEVELS; level++) {
            sp_pacer *pacer = &view.viewer->pacer;
            *pacer = sp_pacer_create(true);
            pacer->level = level;
            view.viewer->ui->transport.playing = true;
            g_bytes_unref(picture_at(&view, 9));
            g_autoptr(GBytes) moving = picture_at(&view, 10);
            assert_true(view.viewer->cache.stored.width < size.width);
            assert_true(mean_difference(moving, full) > 0 && mean_difference(moving, full) < 5);
            view.viewer->ui->transport.playing = false;
            g_autoptr(GBytes) still = picture_at(&view, 10);
            assert_true(g_bytes_equal(still, full));
        }
        viewing_close(&view);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quick_machine_is_never_reduced),
        cmocka_unit_test(a_chosen_quality_is_never_reduced),
        cmocka_unit_test(a_slow_machine_gives_up_all_it_can_within_a_second),
        cmocka_unit_test(effects_stay_if_resolution_is_enough),
        cmocka_unit_test(one_long_picture_changes_nothing),
        cmocka_unit_test(no_steady_load_makes_the_level_flicker),
        cmocka_unit_test(the_full_picture_comes_back_when_the_load_ends),
        cmocka_unit_test(a_slow_screen_is_not_taken_for_a_slow_machine),
        cmocka_unit_test(a_picture_at_rest_is_drawn_in_full_once),
        cmocka_unit_test(reduced_pictures_are_alike_and_leave_no_trace_in_the_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
