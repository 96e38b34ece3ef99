// How cuts, fill and heaps look, the colours of cut and fill, and the card of progress.
#include "support/replay.h"
#include "support/studio.h"
#include "ui/cut_fill_scale.h"
#include "ui/earthwork_progress.h"
#include "ui/navigator.h"
#include "ui/picking.h"

#include <glad/gl.h>

static const char site[] =
    "CUT Pit BOX (-20,-4,-6) (-8,0,6) SLOPE 80;  EMBANK Pad BOX (6,0,-6) (20,1.5,6) SLOPE 45;\n"
    "CLASS Roller roller;  CREATE R Roller;  PLACE R AT (12,0,40);\n"
    "TIME 0;  TIME 10;  TRANSFER 2000 20 FROM Pit;  TRANSFER 313.5 20 INTO Pad;\n"
    "TIME 40;  PLACE R AT (12,0,0);  WORK R Pad 600;  TIME 650;  PLACE R AT (12,0,40);  TIME 700;";

// A transfer may ask for more than a cut holds, which is only a warning.
static replay *read_site(const char *text) {
    replay *run = replay_with((sp_trace_options){0}, text);
    assert_int_equal(sp_trace_progress(run->trace).errors, 0);
    return run;
}

// The studio is left with the view, for photo_at.
static photo shoot(studio *set, replay *run, double time, sp_vec3 eye, sp_vec3 target,
                   double range) {
    studio_reset(set, eye, target);
    set->params.cut_fill_range = range;
    photo picture;
    assert_true(sp_compositor_draw(set->compositor, run->trace, frame_at(run, time), &set->params,
                                   0, NULL));
    glReadPixels(0, 0, STUDIO_WIDTH, STUDIO_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
    return picture;
}

static photo from_above(studio *set, replay *run, double time, sp_vec3 target, double height) {
    return shoot(set, run, time, sp_add(target, (sp_vec3){0, height, height / 50}), target, 0);
}

// The mean and the standard deviation of the green bytes at points along a line.
typedef struct tone {
    double mean, spread;
} tone;

static tone tone_along(const photo *picture, const studio *set, sp_vec3 from, sp_vec3 to) {
    enum { POINTS = 60 };
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < POINTS; i++) {
        const double green = photo_at(picture, set, sp_vec3_mix(from, to, i / (POINTS - 1.0)))[1];
        sum += green / POINTS;
        squares += green * green / POINTS;
    }
    return (tone){sum, sqrt(fmax(squares - sum * sum, 0))};
}

static void a_cut_is_darker_than_the_surface_and_its_floor_is_marked(void **state) {
    g_autoptr(replay) run = read_site(site);
    const photo before = from_above(*state, run, 5, (sp_vec3){-14, 0, 0}, 6);
    const tone surface = tone_along(&before, *state, (sp_vec3){-17, 0, 0}, (sp_vec3){-11, 0, 0});
    const photo after = from_above(*state, run, 35, (sp_vec3){-12, -4, -1}, 6);
    const tone floor = tone_along(&after, *state, (sp_vec3){-15, -4, -1}, (sp_vec3){-9, -4, -1});
    assert_true(floor.mean < 0.8 * surface.mean);
    assert_true(floor.spread / floor.mean > 1.3 * surface.spread / surface.mean);
}

// The north face is sunlit. Its lifts are 2 m, so there is a tread just above -2 m.
static void a_face_has_a_bench_for_each_lift(void **state) {
    g_autoptr(replay) run = read_site(site);
    const photo picture = shoot(*state, run, 35, (sp_vec3){-12, -2, 2}, (sp_vec3){-12, -2, -6}, 0);
    double tones[3];
    for (int i = 0; i < 3; i++) {
        const double y = (double[]){-2.5, -1.65, -1.05}[i];
        const double z = -6 - (y + 4) * 0.176;
        tones[i] = tone_along(&picture, *state, (sp_vec3){-14, y, z}, (sp_vec3){-10, y, z}).mean;
    }
    assert_true(tones[1] > 1.1 * tones[0] && tones[1] > 1.2 * tones[2]);
}

static void a_steep_face_shades_the_floor_right_up_to_its_foot(void **state) {
    g_autoptr(replay) run = read_site(site);
    const photo picture = from_above(*state, run, 35, (sp_vec3){-14, -4, 3}, 9);
    const double lit =
        tone_along(&picture, *state, (sp_vec3){-15, -4, 1}, (sp_vec3){-11, -4, 1}).mean;
    for (int i = 0; i < 5; i++) {
        const double z = 5.8 - 0.3 * i;
        assert_true(
            tone_along(&picture, *state, (sp_vec3){-15, -4, z}, (sp_vec3){-11, -4, z}).mean <
            0.75 * lit);
    }
}

static void fill_is_rough_until_it_is_worked(void **state) {
    g_autoptr(replay) run = read_site(site);
    tone tones[2];
    for (int i = 0; i < 2; i++) {
        const photo picture = from_above(*state, run, i ? 700 : 35, (sp_vec3){13, 1.5, 0}, 7);
        tones[i] = tone_along(&picture, *state, (sp_vec3){10, 1.5, 0}, (sp_vec3){16, 1.5, 0});
    }
    assert_true(tones[1].mean > 1.15 * tones[0].mean);
    assert_true(tones[1].spread < 0.6 * tones[0].spread);
}

static int count_blue(const photo *picture) {
    int count = 0;
    for (int i = 0; i < STUDIO_WIDTH * STUDIO_HEIGHT; i++) {
        const uint8_t *pixel = picture->pixels[i / STUDIO_WIDTH][i % STUDIO_WIDTH];
        count += pixel[2] > pixel[0] + 20;
    }
    return count;
}

// A cone of an eighth of the volume has a quarter of the outline; a dug heap is flatter than that.
static void a_stockpile_has_its_colour_and_shrinks(void **state) {
    g_autoptr(replay) run = read_site(
        "CLASS Loader loader;  CREATE L Loader;  PLACE L AT (-12,0,0);  HIDE L;\n"
        "CLASS Truck dump-truck;  CREATE T Truck;  PLACE T AT (-12,0,9);  HIDE T;\n"
        "FUZZYOBJECT Belt;  PLACE Belt AT (0,5,0);  SETCOLOR Belt blue;  DEPOSIT Belt HEAP;\n"
        "TIME 0;  POUR Belt 40 10;  TIME 50;  REPEAT 7 30 DIG L (0,0,0) T 30 VOLUME 5;  TIME 300;");
    const sp_vec3 eye = {0, 6, -12};
    const photo whole = shoot(*state, run, 45, eye, (sp_vec3){0}, 0);
    const photo dug = shoot(*state, run, 300, eye, (sp_vec3){0}, 0);
    assert_true(count_blue(&whole) > 3000);
    assert_in_range(count_blue(&dug), count_blue(&whole) / 10, count_blue(&whole) * 2 / 3);
}

// Only the sky is blue, so a crack between patches would show as blue from inside a pit.
static void no_crack_shows_between_patches(void **state) {
    g_autoptr(replay) run = read_site("EXCAVATE BOX (0,-40,0) (6000,0,9000);\n"
                                      "EXCAVATE DISC (500,-46,500) 9 SLOPE 50;\n"
                                      "EXCAVATE BOX (480,-43,440) (484,-40,560) SLOPE 80;");
    for (int i = 0; i < 6; i++) {
        const sp_vec3 eye = {500 + 18 * cos(i), -25 + 3 * i, 500 + 18 * sin(i)};
        const photo picture = shoot(*state, run, 0, eye, (sp_vec3){500, -44, 500}, 0);
        assert_int_equal(count_blue(&picture), 0);
    }
}

static void assert_band(const uint8_t *pixel, int band) {
    for (int channel = 0; channel < 3; channel++)
        assert_near(pixel[channel], 255 * sp_cut_fill_colors[band][channel], 6);
}

static void cut_and_fill_have_the_colours_of_the_scale(void **state) {
    studio *set = *state;
    g_autoptr(replay) run = read_site(site);
    const sp_vec3 eye = {0, 50, 1};
    const photo plain = shoot(set, run, 35, eye, (sp_vec3){0}, 0);
    const photo colored = shoot(set, run, 35, eye, (sp_vec3){0}, 5);
    assert_band(photo_at(&colored, set, (sp_vec3){-12, -4, -2}), 1); // 3 to 4 m of cut
    assert_band(photo_at(&colored, set, (sp_vec3){13, 1.5, 0}), 6);  // 1 to 2 m of fill
    assert_memory_equal(photo_at(&colored, set, (sp_vec3){0}), photo_at(&plain, set, (sp_vec3){0}),
                        3);
}

static void a_trench_on_a_wide_site_has_sharp_edges(void **state) {
    studio *set = *state;
    g_autoptr(replay) run =
        read_site("EXCAVATE BOX (0,-4,0) (6000,0,9000);  TIME 0;\n"
                  "TIME 1;  EXCAVATE BOX (5000,-6,8000) (5004,-4,8040) SLOPE 80;  TIME 2;");
    const sp_vec3 eye = {5002, 12, 8020.3};
    const photo plain = shoot(set, run, 2, eye, (sp_vec3){5002, -4, 8020}, 0);
    const photo colored = shoot(set, run, 2, eye, (sp_vec3){5002, -4, 8020}, 2);
    for (int side = -1; side <= 1; side += 2) {
        const sp_vec3 floor = {5002 + side * 1.7, -6, 8020};  // the darkest red, in sun or shade
        const sp_vec3 beside = {5002 + side * 2.8, -4, 8020}; // the rim is at 2.35 m
        assert_in_range(photo_at(&colored, set, floor)[1], 0, 15);
        assert_memory_equal(photo_at(&colored, set, beside), photo_at(&plain, set, beside), 3);
    }
}

static void the_picture_is_the_same_by_seeking_and_by_playing(void **state) {
    studio *set = *state;
    const sp_vec3 eye = {-6, 14, 30};
    for (int range = 0; range <= 5; range += 5) {
        g_autoptr(replay) run = read_site(site);
        sp_renderer_clear_caches(set->renderer);
        const photo sought = shoot(set, run, 14, eye, (sp_vec3){0}, range);
        for (int i = 0; i < 4; i++)
            shoot(set, run, (double[]){100, 0, 11, 13}[i], eye, (sp_vec3){0}, i % 2 * 5);
        const photo played = shoot(set, run, 14, eye, (sp_vec3){0}, range);
        assert_memory_equal(&sought, &played, sizeof sought);
        const photo later = shoot(set, run, 16, eye, (sp_vec3){0}, range);
        assert_true(photo_differences(&sought, &later, 8) > 50);
    }
}

static double range_at(replay *run, double time, double given) {
    return sp_cut_fill_range((sp_cut_fill_view){true, given}, run->trace, frame_at(run, time));
}

TEST(the_scale_covers_the_greatest_change_since_the_start) {
    g_autoptr(replay) run = read_site(site);
    assert_near(range_at(run, 5, 0), 1, 0);
    assert_near(range_at(run, 12, 0), 2, 0); // the first lift
    assert_near(range_at(run, 35, 0), 5, 0);
    g_autoptr(replay) feet =
        read_site("UNITS LENGTH ft;  EXCAVATE BOX (0,-90,0) (300,0,300);  TIME 0;\n"
                  "TIME 1;  EXCAVATE BOX (100,-97,100) (130,0,130);  TIME 2;");
    assert_near(range_at(feet, 2, 0), 3.048, 1e-9);
    assert_near(range_at(feet, 2, 30), 9.144, 1e-9);
}

TEST(the_pointer_and_the_camera_meet_the_changed_ground) {
    g_autoptr(replay) run = read_site(site);
    const sp_size size = {400, 400};
    const sp_view view = {.eye = {-14, 20, 3}, .target = {-14, -4, 0}, .field_of_view = 45};
    assert_near(sp_pick_at(frame_at(run, 5), &view, size, 200, 200, 4).surface.point.y, 0, 1e-3);
    assert_near(sp_pick_at(frame_at(run, 35), &view, size, 200, 200, 4).surface.point.y, -4, 1e-3);
    sp_navigator camera = {.view = {.eye = {13, 0.5, 0}, .field_of_view = 45}, .manual = true};
    sp_navigator_update(&camera, run->trace, frame_at(run, 35), size);
    assert_true(camera.view.eye.y > 1.5);
}

TEST(a_short_card_has_totals_and_the_work_under_way) {
    sp_earthwork works[50];
    for (int i = 0; i < 50; i++)
        works[i] = (sp_earthwork){"", i % 2 == 0, 10, i < 30 ? 10 : i == 41 ? 4 : 0, {0}};
    sp_frame frame = {.earthworks = works, .earthwork_count = 50};
    const float room = sp_progress_full_height(6);
    const sp_progress_rows rows = sp_progress_rows_for(&frame, room);
    assert_true(rows.height <= room && rows.count == 3 && rows.total_count == 2);
    assert_true(rows.shown[0] == &works[30] && rows.shown[2] == &works[41]);
    assert_true(rows.totals[0].planned == 250 && rows.totals[0].done == 150);
    assert_true(rows.totals[1].planned == 250 && rows.totals[1].done == 154);
    frame.earthwork_count = 6;
    assert_int_equal(sp_progress_rows_for(&frame, room).count, 6);
    assert_true(sp_progress_rows_for(&frame, 40).height == 0);
}

// Each test's trace is closed as the test ends.
static int forget_trace(void **state) {
    sp_renderer_clear_caches(((studio *)*state)->renderer);
    return 0;
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_is_darker_than_the_surface_and_its_floor_is_marked),
        cmocka_unit_test(a_face_has_a_bench_for_each_lift),
        cmocka_unit_test(a_steep_face_shades_the_floor_right_up_to_its_foot),
        cmocka_unit_test(fill_is_rough_until_it_is_worked),
        cmocka_unit_test(a_stockpile_has_its_colour_and_shrinks),
        cmocka_unit_test(no_crack_shows_between_patches),
        cmocka_unit_test(cut_and_fill_have_the_colours_of_the_scale),
        cmocka_unit_test(a_trench_on_a_wide_site_has_sharp_edges),
        cmocka_unit_test(the_picture_is_the_same_by_seeking_and_by_playing),
        cmocka_unit_test(the_scale_covers_the_greatest_change_since_the_start),
        cmocka_unit_test(the_pointer_and_the_camera_meet_the_changed_ground),
        cmocka_unit_test(a_short_card_has_totals_and_the_work_under_way),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        tests[i].teardown_func = forget_trace;
    return studio_run_at(SP_QUALITY_MEDIUM, tests, G_N_ELEMENTS(tests));
}
