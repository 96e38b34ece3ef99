// HOSE, judged from the tube that a frame draws.
#include "effects/hose/tube.h"
#include "support/replay.h"
#include "support/shelf.h"

#define POSTS "CLASS P empty; CREATE A P; CREATE B P; TIME 0;"

typedef struct seen_hose {
    const sp_instance *instance; // NULL if it is not drawn
    sp_vec3 points[SP_HOSE_POINTS];
    double length, lowest;
} seen_hose;

static seen_hose hose_at(replay *run, double time) {
    const sp_frame *frame = frame_at(run, time);
    seen_hose seen = {.lowest = INFINITY};
    for (size_t i = 0; i < frame->instance_count; i++) {
        const sp_object *object = sp_frame_object(frame, frame->instances[i].object);
        if (object && strcmp(object->name, "H") == 0)
            seen.instance = &frame->instances[i];
    }
    for (int i = 0; seen.instance && i < SP_HOSE_POINTS; i++) {
        const sp_vertex *ring = &seen.instance->part->meshes->vertices[(size_t)i * SP_TUBE_SIDES];
        seen.points[i] =
            sp_add(sp_vec3_load(seen.instance->position),
                   sp_vec3_mix(sp_vec3_of_floats(ring[0].position),
                               sp_vec3_of_floats(ring[SP_TUBE_SIDES / 2].position), 0.5));
        seen.length += i > 0 ? sp_distance(seen.points[i], seen.points[i - 1]) : 0;
        seen.lowest = fmin(seen.lowest, seen.points[i].y);
    }
    return seen;
}

// On y = 4·cosh(x / 4), from x = -3 to x = 6.
TEST(a_hose_in_the_air_is_a_catenary) {
    g_autofree char *text =
        g_strdup_printf(POSTS "PLACE A AT (-3,%.0fe-6,0); PLACE B AT (6,%.0fe-6,0); HOSE H A B "
                              "LENGTH %.0fe-6 DIAMETER 0.1;",
                        4e6 * cosh(0.75), 4e6 * cosh(1.5), 4e6 * (sinh(1.5) + sinh(0.75)));
    g_autoptr(replay) run = replay_of(text);
    const seen_hose hose = hose_at(run, 0);
    for (int i = 0; i < SP_HOSE_POINTS; i++)
        assert_near(hose.points[i].y, 4 * cosh(hose.points[i].x / 4), 2e-3);
    const double octagon = 2 * sqrt(2) * 0.05 * 0.05;
    assert_near(enclosed_volume(hose.instance->part->meshes), octagon * hose.length, 1e-3);
}

// Each end hangs on y = 2·(cosh(x / 2) − 1) for 2 m in plan, and 6 m lie between.
TEST(a_hose_lies_where_it_reaches_the_ground) {
    const double height = 0.035 + 2 * (cosh(1) - 1);
    g_autofree char *text = g_strdup_printf("HOSE H (0,%.0fe-6,0) (0,%.0fe-6,10) LENGTH %.0fe-6;",
                                            1e6 * height, 1e6 * height, 1e6 * (6 + 4 * sinh(1)));
    g_autoptr(replay) run = replay_of(text);
    const seen_hose hose = hose_at(run, 0);
    for (int i = 0; i < SP_HOSE_POINTS; i++) {
        const double hung = fmax(fabs(hose.points[i].z - 5) - 3, 0);
        assert_near(hose.points[i].y, 0.035 + 2 * (cosh(hung / 2) - 1), 5e-3);
    }
}

TEST(a_hose_keeps_its_length_and_its_ends_and_stays_out_of_the_ground) {
    g_autoptr(replay) run = replay_of("EXCAVATE BOX (3,-2,-9) (7,0,9) SLOPE 45;" POSTS
                                      "PLACE A AT (0,1,0); PLACE B AT (0,4,0);"
                                      "HOSE H A B LENGTH 16 TO (0,0.5,0); SLIDE B (12,-3,3) 10;");
    for (int time = 0; time <= 10; time++) {
        const seen_hose hose = hose_at(run, time);
        const sp_vec3 end = {1.2 * time, 4.5 - 0.3 * time, 0.3 * time};
        assert_near(hose.length, 16, 0.5);
        assert_near(sp_distance(hose.points[0], (sp_vec3){0, 1, 0}), 0, 1e-5);
        assert_near(sp_distance(hose.points[SP_HOSE_POINTS - 1], end), 0, 1e-5);
        const sp_terrain *ground = frame_at(run, time)->terrain;
        for (const sp_vec3 *at = hose.points; at < hose.points + SP_HOSE_POINTS; at++)
            assert_true(at->y > sp_terrain_height(ground, at->x, at->z) + 0.03);
    }
    assert_true(hose_at(run, 10).lowest < -1);
}

TEST(a_short_hose_is_straight_and_one_with_no_length_is_slack) {
    g_autoptr(replay) taut = replay_of("UNITS LENGTH ft; HOSE H (0,10,0) (30,50,0) LENGTH 20;");
    assert_near(hose_at(taut, 0).length, 50 * 0.3048, 1e-3);
    g_autoptr(replay) slack = replay_of("UP Z; HOSE H (0,0,20) (0,10,20);");
    assert_near(hose_at(slack, 0).length, 11.2, 1e-3);
    g_autoptr(replay) nothing = replay_of("HOSE H (1,1,1) (1,1,1);");
    assert_near(hose_at(nothing, 0).length, 0, 0.02);
}

TEST(a_hose_is_an_object) {
    g_autoptr(replay) run = replay_of(
        POSTS
        "PLACE A AT (0,2,0); HOSE H A B COLOR red; TIME 1; PLACE B AT (4,2,0); TIME 2; HIDE H;"
        "TIME 3; SHOW H; COLOR H blue; OPACITY H 0.5; TIME 4; DESTROY B; TIME 5; DESTROY H;"
        "AFTER 1 HOSE H A (9,0,0);");
    for (int time = 0; time <= 6; time++)
        assert_int_equal(hose_at(run, time).instance != NULL, "-#-#--#"[time] == '#');
    assert_near3(object_at(run, 1, "H")->position, 2, 2, 0, 0);
    assert_near3(hose_at(run, 1).instance->paint, 1, 0, 0, 0);
    assert_near3(hose_at(run, 3).instance->paint, 0, 0, 1, 0);
    assert_near(hose_at(run, 3).instance->opacity, 0.5, 0);
    g_autoptr(replay) twice = replay_with((sp_trace_options){0}, POSTS "HOSE A A B;");
    assert_one_diagnostic(twice, SP_CODE_NAME_IN_USE, 1, "'A'");
}

// A hose's last shape is kept, so it must be dropped when the ground under a still hose changes.
TEST(a_hose_is_the_same_by_playing_reversing_or_seeking) {
    const char *text = POSTS "PLACE A AT (0,1,0); HOSE G A (5,0,5); HOSE H A (12,1,0) LENGTH 16;"
                             "TIME 1.5; EXCAVATE BOX (3,-2,-9) (7,0,9); TIME 2.5; DESTROY G;"
                             "TIME 3; SLIDE A (0,0,4) 2;";
    g_autoptr(replay) played = replay_of(text);
    for (int step = 0; step <= 10; step++) {
        const int time = 5 - abs(step - 5);
        g_autoptr(replay) sought = replay_of(text);
        const seen_hose got = hose_at(played, time);
        const seen_hose wanted = hose_at(sought, time);
        assert_memory_equal(got.points, wanted.points, sizeof got.points);
        assert_true((got.lowest < 0) == (time >= 2));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hose_in_the_air_is_a_catenary),
        cmocka_unit_test(a_hose_lies_where_it_reaches_the_ground),
        cmocka_unit_test(a_hose_keeps_its_length_and_its_ends_and_stays_out_of_the_ground),
        cmocka_unit_test(a_short_hose_is_straight_and_one_with_no_length_is_slack),
        cmocka_unit_test(a_hose_is_an_object),
        cmocka_unit_test(a_hose_is_the_same_by_playing_reversing_or_seeking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
