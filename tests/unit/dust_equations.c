// Each of the paper's equations, against values worked out by hand from docs/dust.md.
#define LANES 4

#include "effects/dust/generation.h"
#include "effects/dust/kernel/stages.h"
#include "support/check.h"

#define assert_triple(got, along_x, along_y, along_z)                                              \
    (assert_near((got).x[0], along_x, 2e-4), assert_near((got).y[0], along_y, 2e-4),               \
     assert_near((got).z[0], along_z, 2e-4))

static const sp_soil soil = {.density = 1800, .grain = 2e-4, .moisture = 0.2, .humidity = 0.5};
static const float gravity[3] = {0, -10, 0};

// The vehicle faces -Z, so its right is +X.
static const sp_wake wake = {.centre = {100, 2, 50},
                             .forward = {0, 0, -1},
                             .up = {0, 1, 0},
                             .right = {1, 0, 0},
                             .length = 18,
                             .height = 4,
                             .width = 3,
                             .speed = 12,
                             .bulk = 4};

static triple vector(float x, float y, float z) {
    return (triple){splat(x), splat(y), splat(z)};
}

// It is 2 m behind the vehicle, 1 m to the right of the axis and 1.5 m below it.
static grain_group sample(void) {
    return (grain_group){vector(101, 0.5F, 52), vector(1, 2, -3), splat(1.25F), splat(2),
                         splat(0.5F)};
}

TEST(eq_1_dense_dry_fine_soil_is_dustiest) {
    assert_near(sp_dustiness(&soil), 1.8 / (0.8 * 0.2 + 0.2 * 0.2), 1e-12);
    assert_near(sp_dustiness(&(sp_soil){.density = 1500, .grain = 1e-9}), 1.5 / 0.03, 1e-12);
}

TEST(eq_2_bulk_weighs_tonnes_height_and_width) {
    assert_near(sp_bulk(50, 4, 3), 0.02 * 50 + 0.49 * 4 + 0.49 * 3, 1e-12);
}

TEST(eq_3_the_rate_follows_speed_soil_vehicle_and_air) {
    const double dry_air = 3 * 0.8 * 0.8 * 10 * (0.25 * 9 + 0.75 * 4);
    assert_near(sp_dust_rate(10, 4, &soil, 0), dry_air / 1.5, 1e-9);
    assert_near(sp_dust_rate(10, 4, &soil, 2), dry_air / 3.5, 1e-9);
    assert_near(sp_dust_rate(0, 4, &soil, 0), 0, 0);
}

TEST(eq_4_attraction_pulls_after_the_vehicle) {
    const wake_offsets at = offsets_in(&wake, sample().position);
    assert_triple(attraction(&wake, &at), 0, 0, -0.8 * 12 * 4 / (2 + 4));
    const wake_offsets at_birth = offsets_in(&wake, vector(101, 0.5F, 50));
    assert_triple(attraction(&wake, &at_birth), 0, 0, -0.8 * 12);
}

TEST(eq_5_the_sides_press_toward_the_axis) {
    const wake_offsets right = offsets_in(&wake, sample().position);
    const wake_offsets left = offsets_in(&wake, vector(99.5F, 0.5F, 58));
    assert_triple(side_pressure(&wake, &right), -1.5 * 12 * 1 / (2 + 4), 0, 0);
    assert_triple(side_pressure(&wake, &left), 1.5 * 12 * 0.5 / (8 + 4), 0, 0);
}

TEST(eq_6_top_and_bottom_press_toward_the_axis) {
    const wake_offsets below = offsets_in(&wake, sample().position);
    const wake_offsets above = offsets_in(&wake, vector(101, 3, 58));
    assert_triple(top_pressure(&wake, &below), 0, 1.5 * 12 * 1.5 / (2 + 4), 0);
    assert_triple(top_pressure(&wake, &above), 0, -1.5 * 12 * 1 / (8 + 4), 0);
}

TEST(the_wake_ends_at_the_faces_of_its_box) {
    const triple outside[] = {vector(100, 2, 49.9F), vector(100, 2, 68.1F), vector(101.6F, 2, 52),
                              vector(98.4F, 2, 52),  vector(100, 4.1F, 52), vector(100, -0.1F, 52)};
    for (size_t i = 0; i < G_N_ELEMENTS(outside); i++) {
        const wake_offsets at = offsets_in(&wake, outside[i]);
        assert_near(suction(&wake, &at)[0], 0, 0);
    }
}

TEST(eq_7_the_air_drags_toward_its_own_velocity) {
    grain_group dust = sample();
    const double drag = 1.6 * 1.25 + 0.5 * 0.4;
    assert_triple(air_damping(&dust, vector(4, 0, 0), 0.4F), 3 * drag, -2 * drag, 3 * drag);
    dust.mass = splat(0.01F); // so light that it takes the air's velocity in one step
    assert_triple(air_damping(&dust, vector(4, 0, 0), 0.4F), 3 * 0.2, -2 * 0.2, 3 * 0.2);
}

TEST(stones_feel_all_of_gravity_and_dust_a_fiftieth) {
    grain_group dust = sample();
    assert_triple(weight(&dust, gravity), 0, -2 * 10 / 50.0, 0);
    dust.size = splat(10);
    assert_triple(weight(&dust, gravity), 0, -2 * 10, 0);
}

TEST(eqs_8_to_12_sum_the_five_forces_over_the_mass) {
    const sp_dust_environment environment = {
        .wake = wake, .gravity = {0, -10, 0}, .humidity = 0.4F};
    grain_group dust = sample();
    const double per_mass = 0.05 / 2;
    assert_triple(velocity_by_forces(&dust, vector(4, 0, 0), &environment),
                  1 + (6.6 - 3) * per_mass, 2 + (-4.4 + 4.5 - 0.4) * per_mass,
                  -3 + (6.6 - 6.4) * per_mass);
    dust.age = splat(2.5F); // it has left the wake
    assert_triple(velocity_by_forces(&dust, vector(4, 0, 0), &environment), 1 + 6.6 * per_mass,
                  2 + (-4.4 - 0.4) * per_mass, -3 + 6.6 * per_mass);
}

static vortex sample_vortex(void) {
    return (vortex){vector(0, 2, 0), vector(1, 0, 0), splat(2), splat(4), splat(3), splat(0.5F)};
}

TEST(eq_14_the_turn_falls_with_the_radius_to_the_tightness) {
    const vortex whirl = sample_vortex();
    assert_near(turn_in_step(&whirl, splat(2))[0], 4 * 0.05 / 2, 1e-6);
    assert_near(turn_in_step(&whirl, splat(5))[0], 4 * 0.05 / (2 * pow(2.5, 1.5)), 1e-6);
    assert_near(turn_in_step(&whirl, splat(0))[0], 4 * 0.05 / (2 * pow(0.25, 1.5)), 1e-6);
}

TEST(eq_17_weighs_bulk_against_speed) {
    assert_near(vigour_of(&wake), (0.3 * 4 + 0.7 * 12) / (4 + 12), 1e-6);
}

// The sample's m/S is 1 s, so the random terms are k·0.5 times -1, 0 or 1.
TEST(eqs_15_to_21_turn_shrink_and_advance_the_grain) {
    for (int picked = -1; picked <= 1; picked++) {
        vortex whirl = sample_vortex();
        grain_group dust = sample();
        dust.position = vector(7, 2, 2);
        const float drawn = 0.9F * (float)picked;
        const triple velocity =
            velocity_in_vortex(&dust, &whirl, vector(0, 0, 1), vector(drawn, drawn, drawn));
        const double radius = 2 * (1 + 0.05 * (-0.25 + 2.5 * 0.5 * picked));
        const double swirl = 4 * (1 + 0.05 * (-0.9 + 1.0 * 0.5 * picked));
        const double advance = 3 * (1 + 0.05 * (-1.4 + 0.4 * 0.5 * (picked > 0)));
        const double turn = swirl * 0.05 / 2;
        assert_near(whirl.swirl[0], swirl, 1e-5);
        assert_near(whirl.advance[0], advance, 1e-5);
        assert_triple(whirl.centre, 0, 2, 0.05);
        assert_triple(velocity, advance, -radius * sin(turn) / 0.05,
                      1 + (radius * cos(turn) - 2) / 0.05);
    }
}

TEST(eqs_22_and_23_let_momentum_decay) {
    const grain_group dust = sample();
    assert_triple(velocity_by_momentum(&dust, vector(4, 0, 0), gravity), 1 + 3 * 0.05,
                  2 + (-2 - 0.2) * 0.05, -3 + 3 * 0.05);
}

TEST(drift_is_where_the_second_stage_would_end_up) {
    grain_group dust = sample();
    assert_triple(drift_velocity(&dust, vector(4, 0, 1), gravity), 4, -0.2, 1);
    for (int step = 0; step < 400; step++)
        dust.velocity = velocity_by_momentum(&dust, vector(4, 0, 1), gravity);
    assert_triple(dust.velocity, 4, -0.2, 1);
}

TEST(the_stages_end_by_the_grains_response_time) {
    const grain_group dust = sample();
    assert_near(vortex_ends(&dust)[0], 2.0 / (1 + 1), 1e-6);
    assert_near(momentum_ends(&dust)[0], 1 + 3, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eq_1_dense_dry_fine_soil_is_dustiest),
        cmocka_unit_test(eq_2_bulk_weighs_tonnes_height_and_width),
        cmocka_unit_test(eq_3_the_rate_follows_speed_soil_vehicle_and_air),
        cmocka_unit_test(eq_4_attraction_pulls_after_the_vehicle),
        cmocka_unit_test(eq_5_the_sides_press_toward_the_axis),
        cmocka_unit_test(eq_6_top_and_bottom_press_toward_the_axis),
        cmocka_unit_test(the_wake_ends_at_the_faces_of_its_box),
        cmocka_unit_test(eq_7_the_air_drags_toward_its_own_velocity),
        cmocka_unit_test(stones_feel_all_of_gravity_and_dust_a_fiftieth),
        cmocka_unit_test(eqs_8_to_12_sum_the_five_forces_over_the_mass),
        cmocka_unit_test(eq_14_the_turn_falls_with_the_radius_to_the_tightness),
        cmocka_unit_test(eq_17_weighs_bulk_against_speed),
        cmocka_unit_test(eqs_15_to_21_turn_shrink_and_advance_the_grain),
        cmocka_unit_test(eqs_22_and_23_let_momentum_decay),
        cmocka_unit_test(drift_is_where_the_second_stage_would_end_up),
        cmocka_unit_test(the_stages_end_by_the_grains_response_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
