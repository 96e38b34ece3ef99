// The legend's forms, the states' colours, and where labels point.
#include "support/replay.h"
#include "ui/overlay.h"

TEST(the_legend_is_full_then_compact_then_cut_and_always_fits) {
    assert_false(sp_legend_layout_for(8, 8, 1, 500).compact);
    assert_false(sp_legend_layout_for(1, 20, 20, 500).compact);
    const sp_legend_layout many = sp_legend_layout_for(12, 72, 14, 560);
    assert_true(many.compact && many.classes == 12 && many.states == 14);
    for (size_t classes = 1; classes < 60; classes += 3)
        for (size_t states = 1; states < 90; states += 4)
            for (int room = 100; room < 900; room += 37) {
                const sp_legend_layout form =
                    sp_legend_layout_for(classes, classes * states, states, (float)room);
                assert_true(form.height <= room);
                assert_in_range(form.classes, 1, classes);
                assert_in_range(form.states, 1, states);
                if (form.classes < classes || form.states < states)
                    assert_true(form.height > room - 45); // it has used the room first
            }
}

static double least_distance(const sp_frame *frame, size_t count) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            const float *a = frame->states[i].color;
            const float *b = frame->states[j].color;
            least = fmin(least, 255 * sp_length((sp_vec3){a[0] - b[0], a[1] - b[1], a[2] - b[2]}));
        }
    return least;
}

TEST(later_states_are_as_easy_to_tell_apart_as_the_first_ten) {
    g_autoptr(GString) text = g_string_new("CLASS Box box; CREATE A Box;");
    for (int i = 0; i < 500; i++)
        g_string_append_printf(text, "STATE A s%d;", i);
    g_autoptr(replay) run = replay_of(text->str);
    const sp_frame *frame = frame_at(run, 0);
    assert_near(frame->states[0].color[0] * 255, 0x3D, 1e-3);
    assert_near(frame->states[9].color[0] * 255, 0xE5, 1e-3);
    assert_true(least_distance(frame, 30) >= 0.9 * least_distance(frame, 10));
    assert_true(least_distance(frame, 60) > 30);
    assert_true(least_distance(frame, 500) > 0.5);
}

TEST(the_label_of_a_crane_is_on_its_mast_however_it_is_turned) {
    g_autoptr(replay) run = replay_of("CLASS Crane tower-crane; CREATE C Crane; TIME 0;"
                                      "PLACE C AT (30,2,-7); ROTATE C HOR 360 8; TIME 8;");
    for (int time = 0; time < 8; time++) {
        const sp_object *crane = object_at(run, time, "C");
        assert_near(sp_distance(sp_vec3_load(crane->label_point), (sp_vec3){30, crane->top, -7}), 0,
                    0.5);
    }
}

TEST(the_label_of_a_box_is_on_top_when_it_stands_lies_or_is_upside_down) {
    g_autoptr(replay) run = replay_of("CLASS Box box SIZE (2,6,2); CREATE B Box; TIME 0;"
                                      "PLACE B AT (0,9,0); ROTATE B VERT 180 2; TIME 2;");
    const sp_vec3 tops[] = {{0, 15, 0}, {-3, 10, 0}, {0, 9, 0}};
    for (int time = 0; time < 3; time++)
        assert_near(sp_distance(sp_vec3_load(object_at(run, time, "B")->label_point), tops[time]),
                    0, 1e-6);
}

TEST(a_label_follows_a_floating_object_and_sinks_with_rubble) {
    g_autoptr(replay) run =
        replay_of("CLASS Box box SIZE (2,8,2); CLASS Raft box SIZE (1,0.4,1); CREATE Tower Box;"
                  "PLACE Tower AT (30,0,0); CONTAINER Tank BOX (-2,0,-2) (2,3,2) MATERIAL water;"
                  "CREATE R Raft; PLACE R AT (0,0,0); FLOAT R DENSITY 500;"
                  "TIME 0; FILL Tank 32; DEMOLISH Tower 3 PIECES 20; TIME 10;");
    // The water is 2 m deep, and half of the raft is above the surface.
    assert_near(object_at(run, 9, "R")->label_point[1], 2.2, 1e-6);
    assert_true(object_at(run, 9, "Tower")->label_point[1] < 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_label_follows_a_floating_object_and_sinks_with_rubble),
        cmocka_unit_test(the_legend_is_full_then_compact_then_cut_and_always_fits),
        cmocka_unit_test(later_states_are_as_easy_to_tell_apart_as_the_first_ten),
        cmocka_unit_test(the_label_of_a_crane_is_on_its_mast_however_it_is_turned),
        cmocka_unit_test(the_label_of_a_box_is_on_top_when_it_stands_lies_or_is_upside_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
