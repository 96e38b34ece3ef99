// The parts of the renderer that need no GL.
#include "assets/library.h"
#include "render/coverage.h"
#include "render/draw_order.h"
#include "render/lod.h"
#include "render/road_mesh.h"
#include "render/sprites.h"
#include "support/check.h"

static const sp_size size = {800, 600};

static sp_vec3 random_point(GRand *random, double reach) {
    return (sp_vec3){g_rand_double_range(random, -reach, reach),
                     g_rand_double_range(random, -reach, reach),
                     g_rand_double_range(random, -reach, reach)};
}

static sp_view random_view(GRand *random) {
    const sp_vec3 eye = random_point(random, 50);
    const sp_vec3 target = random_point(random, 50);
    return (sp_view){eye, target, g_rand_double_range(random, 20, 100), g_rand_boolean(random)};
}

TEST(a_right_angled_view_puts_the_diagonal_on_the_edge) {
    const sp_view view = {.eye = {0, 0, 10}, .field_of_view = 90};
    double x = 0;
    double y = 0;
    assert_true(sp_view_project(&view, size, (sp_vec3){5, 10, 0}, &x, &y));
    assert_near(x, 400 + 150, 1e-9);
    assert_near(y, 0, 1e-9);
    assert_near(sp_view_pixels_per_metre(&view, size, (sp_vec3){0}), 30, 1e-9);
    assert_false(sp_view_project(&view, size, (sp_vec3){0, 0, 11}, &x, &y));
}

TEST(a_plan_has_north_at_the_top_and_one_scale) {
    const sp_view view = {.eye = {6, 0, 8}, .field_of_view = 90, .plan = true};
    double x = 0;
    double y = 0;
    assert_true(sp_view_project(&view, size, (sp_vec3){1, 500, -2}, &x, &y));
    assert_near(x, 400 + 30, 1e-9);
    assert_near(y, 300 - 60, 1e-9);
    assert_true(sp_view_ray(&view, size, x, y).origin.y > 500);
}

TEST(a_view_with_no_heading_still_gives_rays) {
    static const sp_view views[] = {{.eye = {0, 9, 0}, .field_of_view = 45}, {.field_of_view = 45}};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        assert_near(sp_length(sp_view_ray(&views[i], size, 10, 20).direction), 1, 1e-12);
}

TEST(a_point_on_a_ray_falls_on_its_pixel_and_is_seen) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 1000; i++) {
        const sp_view view = random_view(random);
        const double pixel_x = g_rand_double_range(random, 0, size.width);
        const double pixel_y = g_rand_double_range(random, 0, size.height);
        const sp_ray ray = sp_view_ray(&view, size, pixel_x, pixel_y);
        const sp_vec3 point = sp_add(ray.origin, sp_times(ray.direction, 1 + i));
        double x = 0;
        double y = 0;
        assert_true(sp_view_project(&view, size, point, &x, &y));
        assert_near(hypot(x - pixel_x, y - pixel_y), 0, 1e-6);

        const sp_camera camera = sp_camera_from(&view, size);
        const sp_vec3 offset = random_point(random, 300);
        assert_true(sp_camera_sees(&camera, sp_add(sp_subtract(point, camera.eye), offset),
                                   sp_length(offset)));
    }
}

TEST(a_sphere_just_clear_of_the_view_is_culled) {
    const sp_camera camera =
        sp_camera_from(&(sp_view){.target = {0, 0, -1}, .field_of_view = 90}, size);
    const sp_vec3 above = {0, 12, -10}; // the square root of 2 from the top plane
    assert_true(sp_camera_sees(&camera, above, 1.42));
    assert_false(sp_camera_sees(&camera, above, 1.41));
}

TEST(quality_follows_the_renderer_unless_it_is_given) {
    assert_int_equal(sp_preset_for(SP_QUALITY_AUTO, "llvmpipe (LLVM 15.0.6, 256 bits)").quality,
                     SP_QUALITY_MEDIUM);
    assert_int_equal(sp_preset_for(SP_QUALITY_AUTO, "Mesa Intel(R) Xe Graphics").quality,
                     SP_QUALITY_HIGH);
    assert_int_equal(sp_preset_for(SP_QUALITY_LOW, "Mesa Intel(R) Xe Graphics").quality,
                     SP_QUALITY_LOW);
}

TEST(depths_sort_farthest_first_and_ties_keep_their_order) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    float depths[5000];
    sp_draw_order order = {0};
    for (uint32_t i = 0; i < G_N_ELEMENTS(depths); i++) {
        depths[i] = (float)g_rand_int_range(random, -900, 900) / 7;
        *sp_push(&order.entries) = (sp_draw_key){sp_key_for_depth(depths[i]), i};
    }
    sp_order_sort(&order);
    assert_int_equal(order.entries.count, G_N_ELEMENTS(depths));
    for (uint32_t i = 1; i < order.entries.count; i++) {
        const uint32_t a = order.entries.items[i - 1].index;
        const uint32_t b = order.entries.items[i].index;
        assert_true(depths[a] > depths[b] || (depths[a] == depths[b] && a < b));
    }
    sp_order_release(&order);
}

enum { SIDE = 64 };

// Paints the pixels whose centres are in the disc, and says whether all were painted already.
static bool paint(bool pixels[2 * SIDE][2 * SIDE], sp_screen_disc disc) {
    bool hidden = true;
    for (int y = 0; y < 2 * SIDE; y++) {
        for (int x = 0; x < 2 * SIDE; x++) {
            if (hypot(x + 0.5 - SIDE / 2.0 - disc.x, y + 0.5 - SIDE / 2.0 - disc.y) < disc.radius) {
                hidden &= pixels[y][x];
                pixels[y][x] = true;
            }
        }
    }
    return hidden;
}

TEST(a_disc_is_hidden_when_all_its_pixels_are) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    bool pixels[2 * SIDE][2 * SIDE] = {0};
    sp_coverage coverage = {0};
    sp_coverage_reset(&coverage, (sp_size){SIDE, SIDE});
    int hidden = 0;
    for (int i = 0; i < 300; i++) {
        const sp_vec3 at = random_point(random, SIDE / 2.0);
        const sp_screen_disc disc = {(float)(at.x + SIDE / 2.0), (float)(at.y + SIDE / 2.0),
                                     i % 100 == 0 ? SP_COVERAGE_RADIUS
                                                  : (float)(1 + fabs(at.z) / 8)};
        const bool expected = paint(pixels, disc);
        assert_int_equal(sp_coverage_hides(&coverage, disc), expected);
        sp_coverage_add(&coverage, disc);
        hidden += expected;
    }
    assert_in_range(hidden, 30, 270);
    sp_release(&coverage.bits);
}

static const sp_mesh *shape(sp_library *library, const char *name, const sp_fit *fit) {
    return sp_library_model(library, NULL, name, fit, NULL)->parts->meshes;
}

// How far the middles of a level's triangles sink into a ball of radius one half, on average.
static double mean_sag(const sp_mesh *ball, const sp_lod *lod, const sp_lod_level *level) {
    double sum = 0;
    for (uint32_t i = level->first; i < level->first + level->count; i += 3) {
        sp_vec3 middle = {0, -0.5, 0};
        for (uint32_t corner = i; corner < i + 3; corner++)
            middle = sp_add(
                middle, sp_times(sp_vertex_position(ball, lod->indices.items[corner]), 1.0 / 3));
        sum += 0.5 - sp_length(middle);
    }
    return 3 * sum / level->count;
}

TEST(levels_of_a_ball_stray_no_more_than_they_say) {
    sp_library *library = sp_library_create((const char *const[]){NULL});
    const sp_mesh *ball = shape(library, "sphere", &(sp_fit){.scale = 1});
    const sp_mesh_info info = sp_mesh_info_of(ball);
    sp_lod lod = sp_lod_build(ball, info.radius);
    assert_true(info.closed);
    assert_near(info.radius, 0.5, 1e-3);
    assert_true(lod.levels[lod.level_count - 1].count < ball->index_count / 8);
    const double own_sag = mean_sag(ball, &lod, &lod.levels[0]);
    for (int i = 1; i < lod.level_count; i++)
        assert_true(mean_sag(ball, &lod, &lod.levels[i]) <= own_sag + lod.levels[i].error);
    assert_int_equal(sp_lod_select(&lod, 0), 0);
    assert_int_equal(sp_lod_select(&lod, 1), lod.level_count - 1);
    sp_lod_release(&lod);
    sp_library_destroy(library);
}

TEST(a_pole_is_a_wire_and_a_block_is_not) {
    sp_library *library = sp_library_create((const char *const[]){NULL});
    sp_lod pole =
        sp_lod_build(shape(library, "box", &(sp_fit){.size = {0.1, 9, 0.1}, .scale = 1}), 1);
    sp_lod block = sp_lod_build(shape(library, "box", &(sp_fit){.scale = 1}), 1);
    assert_near(pole.wires->thickness, 0.1, 0.001);
    assert_near(block.wires->thickness, 0, 0);
    sp_lod_release(&pole);
    sp_lod_release(&block);
    sp_library_destroy(library);
}

static double surface_area(const sp_road_mesh *mesh, double half_width) {
    double area = 0;
    for (uint32_t i = 0; i < mesh->surface_index_count; i += 3) {
        sp_vec3 corners[3];
        for (uint32_t j = 0; j < 3; j++) {
            const sp_road_vertex *vertex = &mesh->vertices.items[mesh->indices.items[i + j]];
            corners[j] = (sp_vec3){vertex->middle[0] + vertex->aside[0] * half_width, 0,
                                   vertex->middle[2] + vertex->aside[1] * half_width};
        }
        area +=
            fabs(sp_cross(sp_subtract(corners[1], corners[0]), sp_subtract(corners[2], corners[0]))
                     .y) /
            2;
    }
    return area;
}

// Two legs and two half discs; a turn adds a sector outside and loses a kite inside.
TEST(a_road_covers_its_ground_once_through_any_turn) {
    for (int degrees = -140; degrees <= 140; degrees += 10) {
        const double turn = degrees * G_PI / 180;
        const double points[][3] = {{-50, 0, 0}, {0, 0, 0}, {50 * cos(turn), 0, 50 * sin(turn)}};
        sp_road_mesh mesh =
            sp_road_mesh_build(&(sp_road){.points = points, .point_count = 3, .width = 4}, NULL);
        assert_near(surface_area(&mesh, 2), 400 + 4 * (G_PI + fabs(turn) / 2 - tan(fabs(turn) / 2)),
                    0.35);
        sp_road_mesh_release(&mesh);
    }
}

TEST(an_upright_road_has_no_surface) {
    static const double points[][3] = {{1, 0, 1}, {1, 9, 1}};
    sp_road_mesh mesh =
        sp_road_mesh_build(&(sp_road){.points = points, .point_count = 2, .width = 4}, NULL);
    assert_int_equal(mesh.indices.count, 0);
    sp_road_mesh_release(&mesh);
}

TEST(weather_is_repeated_above_the_ground_within_its_budget) {
    enum { COUNT = 100000, TILE = 16 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autofree sp_particle *drops = g_new0(sp_particle, COUNT);
    for (int i = 0; i < COUNT; i++) {
        sp_vec3_store_floats(drops[i].position, random_point(random, 100));
        drops[i].variety = (float)g_rand_double(random);
    }
    const sp_fluid rain = {.live = COUNT,
                           .batches = &(sp_batch){.particles = drops, .count = COUNT},
                           .batch_count = 1,
                           .tile = TILE};
    const sp_quality_preset preset = {.weather_budget = 2000};
    const sp_view level = {.eye = {5e5, 0, 4e6}, .field_of_view = 45};
    sp_weather_particles copies = {0};
    sp_weather_repeat(&copies,
                      &(sp_draw_context){.frame = &(sp_frame){0},
                                         .camera = sp_camera_from(&level, size),
                                         .preset = &preset},
                      &rain);
    assert_near(copies.count, 1000, 250); // the lower half of the view is underground
    sp_each(copy, &copies) {
        assert_true(copy->position[1] >= 0);
        assert_true(sp_length(sp_vec3_widen(copy->position)) <= TILE);
    }
    sp_release(&copies);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_right_angled_view_puts_the_diagonal_on_the_edge),
        cmocka_unit_test(a_plan_has_north_at_the_top_and_one_scale),
        cmocka_unit_test(a_view_with_no_heading_still_gives_rays),
        cmocka_unit_test(a_point_on_a_ray_falls_on_its_pixel_and_is_seen),
        cmocka_unit_test(a_sphere_just_clear_of_the_view_is_culled),
        cmocka_unit_test(quality_follows_the_renderer_unless_it_is_given),
        cmocka_unit_test(depths_sort_farthest_first_and_ties_keep_their_order),
        cmocka_unit_test(a_disc_is_hidden_when_all_its_pixels_are),
        cmocka_unit_test(levels_of_a_ball_stray_no_more_than_they_say),
        cmocka_unit_test(a_pole_is_a_wire_and_a_block_is_not),
        cmocka_unit_test(a_road_covers_its_ground_once_through_any_turn),
        cmocka_unit_test(an_upright_road_has_no_surface),
        cmocka_unit_test(weather_is_repeated_above_the_ground_within_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
