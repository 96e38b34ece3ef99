#include "ui/ruler.h"
#include "support/check.h"

static const sp_units survey_feet = {.time = 1, .length = SP_FOOT, .z_up = true};

TEST(a_leg_has_a_distance_a_plan_distance_a_rise_and_a_grade) {
    const sp_vec3 from = {500000, 320, -5000000};
    const sp_measurement leg = sp_measure(from, sp_add(from, (sp_vec3){3, -12, 4}));
    assert_near(leg.distance, 13, 1e-12);
    assert_near(leg.plan_distance, 5, 1e-12);
    assert_near(leg.rise, -12, 0);
    assert_near(leg.grade, -2.4, 1e-12);
    assert_true(isnan(sp_measure(from, sp_add(from, (sp_vec3){0, 2, 0})).grade));
    assert_string_equal(sp_grade_text(-1).text, "-100.0%  (-45.0°)");
    assert_string_equal(sp_grade_text(-1e-9).text, "0.0%  (0.0°)");
}

TEST(coordinates_keep_their_hundredths_and_have_no_negative_zero) {
    const sp_vec3 point = sp_times((sp_vec3){1640000.126, -0.004, -14760000.5}, SP_FOOT);
    assert_string_equal(sp_coordinates_text(survey_feet, point).text,
                        "X 1640000.13   Y 14760000.50   Z 0.00 ft");
    SP_AUTOFREE char *literal = sp_point_literal(survey_feet, point);
    assert_string_equal(literal, "(1640000.13,14760000.5,0)");
}

TEST(the_camera_of_a_plan_is_straight_above_its_target) {
    const sp_view plan = {{30, 40, 0}, {0, 0, 0}, 40, true};
    SP_AUTOFREE char *statement = sp_camera_statement(SP_PLAIN_UNITS, &plan);
    assert_string_equal(statement, "CAMERA (0,50,0) (0,0,0);");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leg_has_a_distance_a_plan_distance_a_rise_and_a_grade),
        cmocka_unit_test(coordinates_keep_their_hundredths_and_have_no_negative_zero),
        cmocka_unit_test(the_camera_of_a_plan_is_straight_above_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
