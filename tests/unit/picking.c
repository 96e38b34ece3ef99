#include "ui/picking.h"
#include "support/check.h"

// The lower left half of a square that faces +Z.
static const sp_vertex corners[] = {
    {.position = {-1, -1, 0}}, {.position = {1, -1, 0}}, {.position = {-1, 1, 0}}};
static const uint32_t indices[] = {0, 1, 2};
static const sp_mesh mesh = {
    .vertices = corners, .vertex_count = 3, .indices = indices, .index_count = 3};
static const sp_part part = {
    .low = {-1, -1, 0}, .high = {1, 1, 0}, .meshes = &mesh, .mesh_count = 1};

static const sp_size size = {400, 400};

// At the depth of z = 0, a metre is 20 pixels.
static const sp_view view = {.eye = {0, 5, 10}, .target = {0, 5, 0}, .field_of_view = 90};

static sp_instance placed(sp_id object, double z, float scale) {
    return (sp_instance){.part = &part,
                         .position = {0, 5, z},
                         .axes = {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}},
                         .opacity = 1,
                         .object = object,
                         .magnifier = -1};
}

static sp_pick pick(const sp_frame *frame, double right, double up) {
    return sp_pick_at(frame, &view, size, 200 + right, 200 - up, 10);
}

TEST(the_nearest_triangle_wins_and_gives_its_point) {
    const sp_instance instances[] = {placed(0, -10, 8), placed(1, 0, 2)};
    const sp_frame frame = {.instances = instances, .instance_count = 2};
    const sp_pick near = pick(&frame, -20, -10);
    assert_int_equal(near.object, 1);
    assert_near(sp_distance(near.point, (sp_vec3){-1, 4.5, 0}), 0, 1e-6);
    assert_int_equal(pick(&frame, -60, -10).object, 0);
}

TEST(what_shows_through_a_gap_wins_over_the_bounds_around_the_gap) {
    sp_instance instances[] = {placed(0, 0, 2), placed(1, -10, -8)};
    sp_frame frame = {.instances = instances, .instance_count = 2};
    assert_int_equal(pick(&frame, 20, 20).object, 1);
    frame.instance_count = 1;
    assert_int_equal(pick(&frame, 20, 20).object, 0);
}

TEST(what_belongs_to_no_object_is_picked_as_ground_is) {
    const sp_instance instances[] = {placed(0, -10, 8), placed(SP_NO_ID, 0, 2)};
    const sp_frame frame = {.instances = instances, .instance_count = 2};
    const sp_pick near = pick(&frame, -20, -10);
    assert_int_equal(near.object, SP_NO_ID);
    assert_near(sp_distance(near.point, (sp_vec3){-1, 4.5, 0}), 0, 1e-6);
    assert_int_equal(pick(&frame, 20, 20).object, 0);
}

TEST(an_element_is_picked_by_its_triangles_but_not_on_a_machine) {
    sp_part parts[] = {part, part};
    parts[0].name = "near";
    parts[1].name = "far";
    sp_instance instances[] = {placed(0, 0, 2), placed(0, -10, -8)};
    instances[0].part = &parts[0];
    instances[1].part = &parts[1];
    sp_frame frame = {.instances = instances, .instance_count = 2};
    assert_string_equal(pick(&frame, -20, -10).element, "near");
    assert_string_equal(pick(&frame, 20, 20).element, "far");
    parts[1].wheel_radius = 1;
    assert_null(pick(&frame, -20, -10).element);
    frame.instance_count = 1;
    assert_null(pick(&frame, 20, 20).element);
}

TEST(a_speck_can_be_picked_from_nearby) {
    const sp_object speck = {.id = 7, .visible = true, .centre = {0, 5, -5000}};
    const sp_frame frame = {.objects = &speck, .object_count = 1};
    assert_int_equal(pick(&frame, 6, 6).object, 7);
    assert_int_equal(pick(&frame, 9, 9).object, SP_NO_ID);
}

TEST(an_object_is_picked_at_the_size_that_minpixels_gives_it) {
    sp_instance instance = placed(3, 0, 0.1F);
    const sp_magnifier magnifier = {.anchor = {0, 5, 0}, .size = 0.2F, .pixels = 100};
    const sp_frame frame = {.instances = &instance,
                            .instance_count = 1,
                            .magnifiers = &magnifier,
                            .magnifier_count = 1};
    assert_int_equal(pick(&frame, -45, 0).object, SP_NO_ID);
    instance.magnifier = 0;
    assert_int_equal(pick(&frame, -45, 0).object, 3);
    assert_int_equal(pick(&frame, -55, 0).object, SP_NO_ID);
}

TEST(a_miss_gives_the_ground) {
    const sp_pick miss = pick(&(sp_frame){0}, 0, -100);
    assert_int_equal(miss.object, SP_NO_ID);
    assert_near(sp_length(miss.point), 0, 1e-9);
}

// A peak 10 m high at z = 0, whose near side is y = 10 − 2z.
TEST(a_hill_is_hit_and_hides_what_is_behind_it) {
    const float heights[] = {0, 0, 0, 0, 10, 0, 0, 0, 0};
    const sp_terrain hill = {{-50, 0, -5}, {50, 5}, 3, 3, heights, .highest = 10};
    const sp_instance behind = placed(0, -10, 8);
    const sp_frame frame = {.instances = &behind, .instance_count = 1, .terrain = &hill};
    const sp_pick hit = pick(&frame, 0, -50); // along y = 5 − (10 − z) / 4
    assert_int_equal(hit.object, SP_NO_ID);
    assert_near(hit.point.z, 7.5 / 2.25, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_triangle_wins_and_gives_its_point),
        cmocka_unit_test(what_shows_through_a_gap_wins_over_the_bounds_around_the_gap),
        cmocka_unit_test(what_belongs_to_no_object_is_picked_as_ground_is),
        cmocka_unit_test(an_element_is_picked_by_its_triangles_but_not_on_a_machine),
        cmocka_unit_test(a_speck_can_be_picked_from_nearby),
        cmocka_unit_test(an_object_is_picked_at_the_size_that_minpixels_gives_it),
        cmocka_unit_test(a_miss_gives_the_ground),
        cmocka_unit_test(a_hill_is_hit_and_hides_what_is_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
