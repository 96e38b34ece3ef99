#include "ui/navigator.h"
#include "support/replay.h"

static const sp_size size = {800, 450};

typedef struct pixel {
    double x, y;
} pixel;

static pixel seen(const sp_view *view, sp_size picture, sp_vec3 point) {
    pixel at = {0};
    assert_true(sp_view_project(view, picture, point, &at.x, &at.y));
    return at;
}

static sp_navigator rig_at(sp_vec3 eye) {
    return (sp_navigator){.view = sp_look_at(eye, (sp_vec3){0, 0, 0})};
}

static void assert_vector(sp_vec3 got, double x, double y, double z) {
    assert_near(sp_distance(got, (sp_vec3){x, y, z}), 0, 1e-9);
}

TEST(the_home_view_follows_a_growing_site_until_the_user_takes_it) {
    const sp_frame frame = {.direction.follow = SP_NO_ID};
    g_autoptr(replay) run = replay_open((sp_trace_options){0});
    sp_navigator camera = {0};
    replay_feed(run, "PATH A (0,0,0) (10,0,0) (10,0,10);\n");
    sp_navigator_update(&camera, run->trace, &frame, size);
    const double near = sp_length(camera.view.eye);
    replay_feed(run, "PATH B (0,0,0) (100,0,0) (100,0,100);\n");
    sp_navigator_update(&camera, run->trace, &frame, size);
    assert_near(sp_length(camera.view.eye), 10 * near, 1e-4);
    sp_navigator_orbit(&camera, 10, 0);
    const sp_vec3 eye = camera.view.eye;
    replay_feed(run, "PATH C (0,0,0) (900,0,900);\n");
    sp_navigator_update(&camera, run->trace, &frame, size);
    assert_vector(camera.view.eye, eye.x, eye.y, eye.z);
}

TEST(orbiting_keeps_its_distance_and_stays_above_ground) {
    sp_navigator camera = rig_at((sp_vec3){0, 30, 40});
    sp_navigator_orbit(&camera, 90, 0);
    assert_vector(camera.view.eye, 40, 30, 0);
    sp_navigator_orbit(&camera, 0, -170);
    assert_true(camera.view.eye.y > 0);
    sp_navigator_orbit(&camera, 0, 400);
    assert_true(camera.view.eye.x > 0);
    assert_near(sp_length(camera.view.eye), 50, 1e-9);
}

TEST(panning_and_zooming_hold_on_to_the_point_under_the_pointer) {
    const sp_vec3 point = {7, 0, -4};
    for (int plan = 0; plan < 2; plan++) {
        sp_navigator camera = rig_at(plan ? (sp_vec3){0, 50, 0} : (sp_vec3){10, 30, 40});
        camera.view.plan = plan;
        const pixel before = seen(&camera.view, size, point);
        sp_navigator_pan(&camera, size, point, 35, -20);
        const double scale = sp_view_pixels_per_metre(&camera.view, size, point);
        sp_navigator_zoom(&camera, point, 0.5);
        assert_near(seen(&camera.view, size, point).x, before.x + 35, 1e-6);
        assert_near(seen(&camera.view, size, point).y, before.y - 20, 1e-6);
        assert_near(sp_view_pixels_per_metre(&camera.view, size, point), 2 * scale, 1e-6);
    }
}

TEST(flight_is_level_and_in_proportion_to_the_view) {
    for (int scale = 1; scale <= 100; scale *= 100) {
        sp_navigator camera = rig_at((sp_vec3){0, 30 * scale, 40 * scale});
        sp_navigator_fly(&camera, (sp_vec3){0.1, 0, 0.2});
        assert_vector(camera.view.eye, 5 * scale, 30 * scale, 30 * scale);
    }
}

TEST(following_keeps_the_angle_that_the_user_chose_however_the_object_turns) {
    sp_object truck = {.name = "T1", .visible = true, .radius = 4};
    const sp_frame frame = {.objects = &truck, .object_count = 1};
    sp_navigator camera = {0};
    sp_navigator_automate(&camera, NULL, "T1");
    sp_navigator_update(&camera, NULL, &frame, size);
    sp_navigator_orbit(&camera, 50, 10);
    const sp_vec3 eye = camera.view.eye;
    truck.centre[0] = 100;
    truck.heading = 120;
    sp_navigator_update(&camera, NULL, &frame, size);
    assert_vector(camera.view.eye, eye.x + 100, eye.y, eye.z);
    assert_vector(camera.view.target, 100, 0, 0);
}

TEST(riding_looks_the_way_that_the_object_faces) {
    const sp_view view = sp_auto_camera_ride(&(sp_object){.heading = 90, .radius = 4, .top = 3});
    assert_true(view.eye.y > 3 && view.target.z < view.eye.z);
    assert_near(view.target.x, view.eye.x, 1e-9);
}

// A pit 100 m deep and 100 m across, in ground at height 20.
static const float pit_heights[] = {0, 0, 0, 0, -100, 0, 0, 0, 0};
static const sp_terrain pit = {{-50, 20, -50}, {50, 50}, 3, 3, pit_heights, .lowest = -100};

TEST(the_eye_goes_down_into_a_pit_and_never_into_its_wall) {
    const sp_frame frame = {.terrain = &pit};
    sp_navigator camera = rig_at((sp_vec3){0, 30, 5});
    sp_navigator_release(&camera);
    sp_navigator_update(&camera, NULL, &frame, size);
    sp_navigator_fly(&camera, (sp_vec3){0, -50, 0});
    assert_near(camera.view.eye.y, -70, 0.5);
    sp_navigator_fly(&camera, (sp_vec3){50, 0, 0});
    sp_navigator_update(&camera, NULL, &frame, size);
    assert_near(camera.view.eye.y, 20, 0.5);
}

TEST(what_is_followed_into_a_pit_stays_in_sight) {
    const sp_object truck = {.name = "T", .visible = true, .centre = {0, -78, 0}, .radius = 4};
    const sp_frame frame = {.objects = &truck, .object_count = 1, .terrain = &pit};
    const sp_view view = sp_auto_camera_view(NULL, &frame, &(sp_framing){.follow = "T"}, size);
    for (int i = 0; i <= 100; i++) {
        const sp_vec3 at = sp_vec3_mix(view.target, view.eye, i / 100.0);
        assert_true(at.y > sp_terrain_height(&pit, at.x, at.z));
    }
}

TEST(a_tall_picture_shows_as_much_across_as_a_square_one) {
    const sp_frame frame = {.direction = {.follow = SP_NO_ID, .has_view = true, .eye = {0, 0, 20}}};
    const sp_size square = {400, 400};
    const sp_size tall = {400, 900};
    const sp_vec3 side = {5, 0, 0};
    sp_navigator camera = {0};
    sp_navigator_update(&camera, NULL, &frame, square);
    const double x = seen(&camera.view, square, side).x;
    sp_navigator_update(&camera, NULL, &frame, tall);
    assert_near(seen(&camera.view, tall, side).x, x, 1e-3);
    sp_navigator_release(&camera);
    sp_navigator_update(&camera, NULL, &frame, square);
    assert_near(seen(&camera.view, square, side).x, x, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_home_view_follows_a_growing_site_until_the_user_takes_it),
        cmocka_unit_test(orbiting_keeps_its_distance_and_stays_above_ground),
        cmocka_unit_test(panning_and_zooming_hold_on_to_the_point_under_the_pointer),
        cmocka_unit_test(flight_is_level_and_in_proportion_to_the_view),
        cmocka_unit_test(following_keeps_the_angle_that_the_user_chose_however_the_object_turns),
        cmocka_unit_test(riding_looks_the_way_that_the_object_faces),
        cmocka_unit_test(the_eye_goes_down_into_a_pit_and_never_into_its_wall),
        cmocka_unit_test(what_is_followed_into_a_pit_stays_in_sight),
        cmocka_unit_test(a_tall_picture_shows_as_much_across_as_a_square_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
