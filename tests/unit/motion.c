// Poses, against geometry.
#include "support/replay.h"

#define SETUP                                                                                      \
    "CLASS C box; CREATE A C; CREATE B C; PATH Road (0,0,0) (100,0,0);"                            \
    "PATH Bend (0,0,0) (100,0,0) (100,0,-100);"

TEST(angles_are_heading_then_pitch_then_roll) {
    g_autoptr(replay) run = replay_of(SETUP "PLACE A AT (0,0,0); ATTACH B A (0,1,0);"
                                            "TIME 0; HORIZORIENT A 90; VERTORIENT A 90;"
                                            "TIME 1; VERTORIENT A 0; ROTATE A ROLL 90 0;"
                                            "TIME 2; TGTROTATE A ROLL 0 0; TGTROTATE A HOR 360 9;");
    assert_near3(object_at(run, 0, "B")->position, 0, 0, 1,
                 1e-12); // nose up, so its top faces back
    assert_near3(object_at(run, 1, "B")->position, 1, 0, 0, 1e-12); // its top falls to its right
    assert_near(object_at(run, 8, "A")->heading, -90, 1e-9);
}

TEST(a_child_is_moved_by_scale_but_not_scaled) {
    g_autoptr(replay) run = replay_of(
        "CLASS K tower-crane; CLASS C box; CREATE K K; PLACE K AT (0,0,0); CREATE L C;"
        "ATTACH L K:hook (0,-1,0); HIDE K:cable; TIME 0; TIME 1; TGTSCALE K:cable (1,1.5,1) 0;");
    const double top = object_at(run, 0, "K:cable")->position[1];
    const double drop = top - object_at(run, 0, "K:hook")->position[1];
    assert_near(object_at(run, 1, "L")->position[1], top - 1.5 * drop - 1, 1e-9);
    assert_near3(object_at(run, 1, "K:hook")->scale, 1, 1, 1, 0);
    assert_false(object_at(run, 1, "L")->visible);
}

TEST(changing_parent_keeps_the_pose_in_the_world) {
    g_autoptr(replay) run =
        replay_of(SETUP "PLACE A AT (5,1,2); HORIZORIENT A 30; VERTORIENT A 20; SCALE A (2,3,4) 0;"
                        "PLACE B AT (9,9,9); HORIZORIENT B -70; ROTATE B ROLL 15 0; TIME 0;"
                        "ATTACH B A KEEP; TIME 1; SLIDE A (1,0,0) 1; TIME 3; DETACH B; DESTROY A;");
    for (int time = 0; time <= 4; time += 2) {
        const sp_object *child = object_at(run, time, "B");
        assert_near3(child->position, time > 0 ? 10 : 9, 9, 9, 1e-9);
        assert_near(child->heading, -70, 1e-9);
        assert_near(child->pitch, 0, 1e-9);
        assert_near(child->roll, 15, 1e-9);
    }
}

TEST(attachment_stops_at_256_levels) {
    g_autoptr(GString) text = g_string_new("CLASS C empty; CREATE L0 C; PLACE L0 AT (0,0,0);");
    for (int i = 1; i <= 257; i++)
        g_string_append_printf(text, "\nCREATE L%d C; ATTACH L%d L%d (1,0,0);", i, i, i - 1);
    g_autoptr(replay) run = replay_with((sp_trace_options){0}, text->str);
    assert_one_diagnostic(run, SP_CODE_LIMIT, 258, "256 levels");
    assert_near(object_at(run, 0, "L256")->position[0], 256, 0);
}

TEST(a_turn_takes_the_heading_from_the_path_and_leaves_the_travel) {
    g_autoptr(replay) run = replay_of(SETUP "MOVE A Bend 20; TIME 12; ROTATE A HOR 40 4;"
                                            "TIME 18; SLIDE A (0,4,0) 2;");
    assert_near(object_at(run, 14, "A")->heading, 110, 1e-9);
    assert_near3(object_at(run, 14, "A")->position, 100, 0, -40, 1e-9);
    assert_near3(object_at(run, 30, "A")->position, 100, 4, -80, 1e-9);
}

TEST(a_vertical_move_keeps_the_heading) {
    g_autoptr(replay) run =
        replay_of(SETUP "PATH Lift (100,0,-100) (100,9,-100); MOVE A Bend 1;"
                        "TIME 1; MOVE A Lift 1; HORIZORIENT B 33; MOVETO B (0,5,0) 1;");
    assert_near(object_at(run, 1.5, "A")->heading, 90, 0);
    assert_near(object_at(run, 1.5, "B")->heading, 33, 0);
}

TEST(move_options_choose_the_stretch_and_the_facing) {
    g_autoptr(replay) run = replay_of(
        SETUP "MOVE A Road 4 REVERSE FROM 0.2 TO 0.6 BACKWARD; PLACE B AT (30,0,8); TIME 0;"
              "TIME 5; MOVESPEED B Road 10 FROM HERE BLEND 2; MOVE A Road 6 FROM HERE;");
    assert_near3(object_at(run, 1, "A")->position, 70, 0, 0, 1e-9);
    assert_near(object_at(run, 1, "A")->heading, 0, 0);
    assert_near(object_at(run, 8, "A")->position[0], 70, 1e-9);
    assert_near3(object_at(run, 5, "B")->position, 30, 0, 8, 1e-9);
    assert_near3(object_at(run, 6, "B")->position, 40, 0, 4, 1e-9);
    assert_near3(object_at(run, 8, "B")->position, 60, 0, 0, 1e-9);
}

static double largest_step(replay *run, double until, double *largest_turn) {
    double largest = 0;
    sp_object last = *object_at(run, 0, "A");
    *largest_turn = 0;
    for (int i = 1; i <= 1000; i++) {
        const sp_object *next = object_at(run, until * i / 1000, "A");
        largest =
            fmax(largest, sp_distance(sp_vec3_load(last.position), sp_vec3_load(next->position)));
        *largest_turn = fmax(*largest_turn, fabs(next->heading - last.heading));
        last = *next;
    }
    return largest;
}

TEST(traffic_keeps_right_without_a_jump_at_corners) {
    g_autoptr(replay) run =
        replay_of(SETUP "SET PATH Bend OFFSET 2; MOVE A Bend 20; MOVE B Bend 20 REVERSE;");
    assert_near3(object_at(run, 5, "A")->position, 50, 0, 2, 1e-9);
    assert_near3(object_at(run, 15, "B")->position, 50, 0, -2, 1e-9);
    double turn = 0;
    assert_true(largest_step(run, 20, &turn) < 0.3);
}

TEST(a_smooth_path_goes_through_its_points_at_a_steady_speed) {
    g_autoptr(replay) run =
        replay_of(SETUP "PATH Arc (0,0,0) (50,0,-30) (100,0,0) SMOOTH; MOVESPEED A Arc 10;");
    const double end = sp_trace_progress(run->trace).end;
    assert_near3(object_at(run, end / 2, "A")->position, 50, 0, -30, 1e-6);
    assert_near(object_at(run, end / 2, "A")->heading, 0, 1e-6);
    double turn = 0;
    assert_near(largest_step(run, end, &turn), end / 100, 1e-6);
    assert_true(turn < 0.5);
}

TEST(aiming_goes_the_short_way_in_any_frame) {
    g_autoptr(replay) run =
        replay_of(SETUP "PLACE A AT (0,0,0); HORIZORIENT A 170; ATTACH B A; TIME 0;"
                        "AIM B (0,0,-5) 1; TIME 2; AIM A (-1,0,1) 2;");
    assert_near(object_at(run, 1, "B")->heading, 90, 1e-9);
    assert_near(object_at(run, 3, "A")->heading, -162.5, 1e-9);
}

TEST(wheels_roll_with_the_distance_travelled) {
    g_autoptr(replay) run = replay_of("CLASS T dump-truck; CREATE A T; PATH P (0,0,0) (30,0,0);"
                                      "MOVE A P 3; TIME 3; SLIDE A (-10,0,0) 1;");
    assert_near(object_at(run, 1, "A")->rolled, 10, 1e-9);
    assert_near(object_at(run, 5, "A")->rolled, 20, 1e-9);
    const sp_frame *frame = frame_at(run, 0.05);
    size_t wheels = 0;
    for (size_t i = 0; i < frame->instance_count; i++) {
        const double radius = frame->instances[i].part->wheel_radius;
        wheels += radius > 0;
        // The front of a wheel that rolls forward goes down.
        assert_near(frame->instances[i].axes[0][1], radius > 0 ? -sin(0.5 / radius) : 0, 1e-6);
    }
    assert_true(wheels > 0);
}

TEST(survey_coordinates_and_epoch_times_lose_nothing) {
    g_autoptr(replay) run = replay_of(SETUP "PLACE A AT (500000,0,4500000); TIME 1700000000;"
                                            "SLIDE A (0.01,0,0) 0.01;");
    assert_near(object_at(run, 1700000000.005, "A")->position[0], 500000.005, 1e-6);
}

TEST(nothing_aims_at_what_has_no_place) {
    g_autoptr(replay) run =
        replay_with((sp_trace_options){0},
                    "CLASS C box; CREATE A C; CREATE B C; PLACE A AT (5,0,5);\nAIM A B 0;");
    assert_one_diagnostic(run, SP_CODE_WRONG_OBJECT, 2, "'B' has not been placed");
    assert_near(object_at(run, 0, "A")->heading, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(angles_are_heading_then_pitch_then_roll),
        cmocka_unit_test(a_child_is_moved_by_scale_but_not_scaled),
        cmocka_unit_test(changing_parent_keeps_the_pose_in_the_world),
        cmocka_unit_test(attachment_stops_at_256_levels),
        cmocka_unit_test(a_turn_takes_the_heading_from_the_path_and_leaves_the_travel),
        cmocka_unit_test(a_vertical_move_keeps_the_heading),
        cmocka_unit_test(move_options_choose_the_stretch_and_the_facing),
        cmocka_unit_test(traffic_keeps_right_without_a_jump_at_corners),
        cmocka_unit_test(a_smooth_path_goes_through_its_points_at_a_steady_speed),
        cmocka_unit_test(aiming_goes_the_short_way_in_any_frame),
        cmocka_unit_test(wheels_roll_with_the_distance_travelled),
        cmocka_unit_test(survey_coordinates_and_epoch_times_lose_nothing),
        cmocka_unit_test(nothing_aims_at_what_has_no_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
