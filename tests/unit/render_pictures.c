// Whole pictures of hand-built frames, at each quality, against geometry and the sRGB curve.
#include "render/programs.h"
#include "support/check.h"
#include "support/studio.h"

static const sp_vec3 origin = {0, 0, 0}, unit = {1, 1, 1};
static const sp_vec3 red = {1, 0, 0}, blue = {0, 0, 1}, white = {1, 1, 1};

// The width of a pixel at a depth, by the tangent of half the field of view.
static double pixel_at(double depth) {
    return 2 * depth * tan(G_PI / 8) / STUDIO_HEIGHT;
}

static studio *from_above(void **state, double height) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, height, 0}, origin);
    set->params.view.plan = true;
    return set;
}

static studio *from_the_side(void **state, double height, double distance) {
    studio_reset(*state, (sp_vec3){0, height, distance}, (sp_vec3){0, height, 0});
    return *state;
}

static sp_particle particle_at(float x, float y, float z, float size) {
    return (sp_particle){
        .position = {x, y, z}, .size = size, .variety = 0.5F, .color = {1, 0, 0, 1}};
}

static void scatter(sp_particle *particles, size_t count, double side, float size) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < count; i++) {
        particles[i] = particle_at(0, 0, 0, size);
        for (int axis = 0; axis < 3; axis++)
            particles[i].position[axis] = (float)g_rand_double_range(random, 0, side);
        particles[i].variety = (float)g_rand_double(random);
    }
}

static void a_face_covers_the_pixels_that_perspective_gives(void **state) {
    studio *set = from_the_side(state, 2, 10.5);
    studio_add(set, "box", (sp_vec3){0, 1, 0}, (sp_vec3){3, 2, 1}, red);
    const photo picture = studio_shoot(set);
    const double across = 3 / pixel_at(10);
    const double high = 2 / pixel_at(10);
    assert_near(count_red(&picture), across * high, 1.5 * (across + high));
    for (int side = -1; side <= 1; side += 2) {
        assert_true(is_red(photo_at(&picture, set, (sp_vec3){side * 1.4, 2.9, 0.5})));
        assert_false(is_red(photo_at(&picture, set, (sp_vec3){side * 1.6, 2.9, 0.5})));
    }
}

static void a_plan_has_no_perspective_and_cuts_nothing_off(void **state) {
    studio *set = from_above(state, 20);
    studio_add(set, "box", (sp_vec3){6, 0, -4}, (sp_vec3){4, 80, 2}, red);
    const photo picture = studio_shoot(set);
    assert_near(count_red(&picture), 8 / pow(pixel_at(20), 2), 1.5 * 6 / pixel_at(20));
    const int column = (int)(STUDIO_WIDTH / 2.0 + 6 / pixel_at(20));
    assert_true(is_red(picture.pixels[(int)(STUDIO_HEIGHT / 2.0 + 4 / pixel_at(20))][column]));
}

static void the_horizon_is_at_the_height_of_the_eye(void **state) {
    studio *set = from_the_side(state, 30, 50);
    const photo picture = studio_shoot(set);
    for (int x = 0; x < STUDIO_WIDTH; x++) {
        const uint8_t *sky = picture.pixels[STUDIO_HEIGHT / 2 + 1][x];
        const uint8_t *soil = picture.pixels[STUDIO_HEIGHT / 2 - 20][x];
        assert_true(sky[2] > sky[0] && soil[2] < soil[0]);
    }
}

static void a_sunlit_site_plan_shows_its_own_colours_the_right_way_up(void **state) {
    enum { SIDE = 16 };
    static const uint8_t quarters[4][4] = {
        {200, 30, 90, 255}, {10, 128, 240, 255}, {64, 64, 64, 255}, {0, 0, 0, 0}};
    static uint8_t pixels[SIDE * SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++)
        memcpy(pixels[i], quarters[i / (SIDE * SIDE / 2) * 2 + i % SIDE / (SIDE / 2)], 4);
    static const sp_image image = {SIDE, SIDE, pixels[0]};
    studio *set = from_above(state, 20);
    const photo bare = studio_shoot(set);
    set->frame.plans = &(sp_plan){&image, {-4, 0, -4}, {4, 0, 4}};
    set->frame.plan_count = 1;
    const photo picture = studio_shoot(set);
    for (int i = 0; i < 4; i++) {
        const sp_vec3 middle = {i % 2 ? 2 : -2, 0, i < 2 ? -2 : 2};
        const uint8_t *wanted = i < 3 ? quarters[i] : photo_at(&bare, set, middle);
        assert_near3(photo_at(&picture, set, middle), wanted[0], wanted[1], wanted[2], 2);
    }
}

static void a_shadow_falls_where_the_sun_says(void **state) {
    for (int plan = 0; plan < 2; plan++) {
        studio *set = *state;
        studio_reset(set, (sp_vec3){3, 14, 12}, (sp_vec3){2, 0, -2});
        set->params.view.plan = plan;
        const photo bare = studio_shoot(set);
        studio_add(set, "box", (sp_vec3){0, 5, 0}, (sp_vec3){2, 0.1, 2}, red);
        const photo picture = studio_shoot(set);
        const sp_vec3 middle = {-5.0 * SP_SUN_X / SP_SUN_Y, 0, -5.0 * SP_SUN_Z / SP_SUN_Y};
        for (int corner = 0; corner < 4; corner++) {
            const sp_vec3 way = {corner & 1 ? 1 : -1, 0, corner & 2 ? 1 : -1};
            const sp_vec3 in = sp_add(middle, sp_times(way, 0.6));
            const sp_vec3 out = sp_add(middle, sp_times(way, 1.5));
            assert_true(linear_light(photo_at(&picture, set, in)[0]) <
                        linear_light(photo_at(&bare, set, in)[0]) / 3);
            assert_near(photo_at(&picture, set, out)[0], photo_at(&bare, set, out)[0], 2);
        }
    }
}

static void something_out_of_view_still_throws_its_shadow(void **state) {
    studio *set = from_above(state, 10);
    const photo bare = studio_shoot(set);
    studio_add(set, "box", sp_times(sp_sun_direction(), 60), (sp_vec3){2, 0.1, 2}, red);
    const photo picture = studio_shoot(set);
    assert_int_equal(count_red(&picture), 0);
    assert_near(photo_differences(&bare, &picture, 30), 4 / pow(pixel_at(10), 2), 8 / pixel_at(10));
}

static void opacity_mixes_linear_light_and_the_picture_stays_opaque(void **state) {
    studio *set = from_the_side(state, 20, 10);
    const sp_vec3 middle = {0, 22, 0};
    const photo sky = studio_shoot(set);
    sp_instance *box = studio_add(set, "box", (sp_vec3){0, 21, 0}, (sp_vec3){2, 2, 2}, red);
    const photo solid = studio_shoot(set);
    box->opacity = 0.4F;
    const photo faded = studio_shoot(set);
    for (int i = 0; i < 3; i++)
        assert_near(linear_light(photo_at(&faded, set, middle)[i]),
                    0.4 * linear_light(photo_at(&solid, set, middle)[i]) +
                        0.6 * linear_light(photo_at(&sky, set, middle)[i]),
                    0.015);
    for (int y = 0; y < STUDIO_HEIGHT; y++)
        for (int x = 0; x < STUDIO_WIDTH; x++)
            assert_int_equal(faded.pixels[y][x][3], 255);
}

static void what_can_be_seen_through_is_blended_nearest_last(void **state) {
    for (int way = -1; way <= 1; way += 2) {
        studio *set = from_the_side(state, 20, way * 12);
        studio_add(set, "box", (sp_vec3){0, 19.5, 4}, unit, red)->opacity = 0.9F;
        studio_add(set, "box", (sp_vec3){0, 19.5, -4}, unit, blue)->opacity = 0.9F;
        sp_particle between = particle_at(0, 20, 0, 3);
        memcpy(between.color, (float[]){0, 1, 0, 1}, sizeof between.color);
        studio_pour(set, SP_LOOK_BLOB, &between, 1);
        const photo picture = studio_shoot(set);
        const uint8_t *seen = photo_at(&picture, set, (sp_vec3){0, 20, 0});
        const int nearest = way > 0 ? 0 : 2;
        assert_true(seen[nearest] > seen[1] && seen[1] > seen[2 - nearest]);
    }
}

static void a_mirrored_shape_is_not_inside_out(void **state) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){4, 3, 5}, origin);
    sp_instance *box = studio_add(set, "box", origin, (sp_vec3){2, 1, 1}, red);
    const photo plain = studio_shoot(set);
    box->axes[0][0] = -2;
    const photo mirrored = studio_shoot(set);
    assert_true(photo_differences(&plain, &mirrored, 8) < count_red(&plain) / 50);
}

static void a_sheet_is_textured_and_seen_from_both_sides(void **state) {
    static const uint8_t texels[4][4] = {
        {255, 0, 0, 255}, {255, 0, 0, 255}, {0, 0, 255, 255}, {0, 0, 255, 255}};
    static const sp_image image = {1, 4, texels[0]};
    static sp_vertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = (sp_vertex){.position = {i & 1 ? 2 : -2, i & 2 ? 4 : 0, 0},
                                 .normal = {0, 0, 1},
                                 .uv = {0, i & 2 ? 0 : 1},
                                 .color = {255, 255, 255, 255},
                                 .roughness = 255};
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    static const sp_mesh mesh = {.vertices = corners,
                                 .vertex_count = 4,
                                 .indices = indices,
                                 .index_count = 6,
                                 .texture = &image};
    static const sp_part part = {.meshes = &mesh, .mesh_count = 1};
    for (int way = -1; way <= 1; way += 2) {
        studio *set = from_the_side(state, 2, way * 10);
        studio_add(set, "box", origin, unit, white)->part = &part;
        const photo picture = studio_shoot(set);
        assert_true(is_red(photo_at(&picture, set, (sp_vec3){0, 3, 0})));
        const uint8_t *lower = photo_at(&picture, set, (sp_vec3){0, 1, 0});
        assert_true(lower[2] > 2 * lower[0]);
    }
}

static void a_magnifier_keeps_a_least_size_and_never_shrinks(void **state) {
    static const double heights[] = {5000, 5};
    for (size_t i = 0; i < G_N_ELEMENTS(heights); i++) {
        studio *set = from_above(state, heights[i]);
        studio_add(set, "box", origin, (sp_vec3){1, 0.001, 1}, red)->magnifier = 0;
        set->frame.magnifiers = &(sp_magnifier){.size = 1, .pixels = 20};
        set->frame.magnifier_count = 1;
        const photo picture = studio_shoot(set);
        assert_near(sqrt(count_red(&picture)), MAX(20, 1 / pixel_at(heights[i])), 1.5);
    }
}

static void only_the_selected_object_is_tinted(void **state) {
    studio *set = from_the_side(state, 20, 10);
    studio_add(set, "box", (sp_vec3){-2, 19.5, 0}, unit, red);
    const sp_id second = studio_add(set, "box", (sp_vec3){2, 19.5, 0}, unit, red)->object;
    const photo plain = studio_shoot(set);
    set->params.selected = second;
    const photo picked = studio_shoot(set);
    assert_true(photo_at(&picked, set, (sp_vec3){2, 20, 0})[2] > 100);
    assert_near(photo_differences(&plain, &picked, 30), count_red(&plain) / 2.0, 60);
}

static void a_crowd_of_small_spheres_keeps_most_of_its_area(void **state) {
    studio *set = from_above(state, 40);
    for (int i = 0; i < 12; i++)
        studio_add(set, "sphere", (sp_vec3){3.53 * i - 20, 0, 0.31 * i}, (sp_vec3){3, 3, 3}, red);
    const photo picture = studio_shoot(set);
    const double radius = sqrt(count_red(&picture) / (12 * G_PI));
    assert_near(radius, 1.5 / pixel_at(40), 1);
}

static void something_centred_out_of_view_is_not_culled(void **state) {
    studio *set = from_the_side(state, 2, 10);
    studio_add(set, "box", (sp_vec3){52, 0, 0}, (sp_vec3){100, 4, 1}, red);
    const sp_particle large = particle_at(-7, 2, 0, 4);
    studio_pour(set, SP_LOOK_BLOB, &large, 1);
    const photo picture = studio_shoot(set);
    assert_true(is_red(photo_at(&picture, set, (sp_vec3){4, 2, 0.5})));
    assert_true(is_red(photo_at(&picture, set, (sp_vec3){-6.1, 2, 0})));
}

static void something_at_the_eye_is_not_clipped_by_a_far_target(void **state) {
    studio *set = from_the_side(state, 50, 1000);
    studio_add(set, "box", (sp_vec3){0, 49.5, 997}, unit, red);
    const photo picture = studio_shoot(set);
    assert_near(sqrt(count_red(&picture)), 1 / pixel_at(2.5), 1.5);
}

static void a_rope_thinner_than_a_pixel_is_unbroken(void **state) {
    static const sp_vertex rope[] = {
        {.position = {0, 0, 0.01F}},      {.position = {-0.01F, 0, -0.01F}},
        {.position = {0.01F, 0, -0.01F}}, {.position = {1, 9, 0.01F}},
        {.position = {0.99F, 9, -0.01F}}, {.position = {1.01F, 9, -0.01F}}};
    static sp_vertex black[G_N_ELEMENTS(rope)];
    for (size_t i = 0; i < G_N_ELEMENTS(rope); i++) {
        black[i] = rope[i];
        black[i].color[3] = black[i].roughness = 255;
    }
    static const uint32_t indices[] = {0, 1, 2, 3, 5, 4, 0, 3, 1, 1, 3, 4,
                                       1, 4, 2, 2, 4, 5, 2, 5, 0, 0, 5, 3};
    static const sp_mesh mesh = {.vertices = black,
                                 .vertex_count = G_N_ELEMENTS(rope),
                                 .indices = indices,
                                 .index_count = G_N_ELEMENTS(indices)};
    static const sp_part part = {.meshes = &mesh, .mesh_count = 1};
    studio *set = from_the_side(state, 20, 10);
    const photo sky = studio_shoot(set);
    studio_add(set, "box", (sp_vec3){0, 15.5, 0}, unit, white)->part = &part;
    const photo picture = studio_shoot(set);
    for (int y = 0; y < STUDIO_HEIGHT; y++) {
        int darkest = 0;
        for (int x = 0; x < STUDIO_WIDTH; x++)
            darkest = MAX(darkest, sky.pixels[y][x][1] - picture.pixels[y][x][1]);
        assert_true(darkest > 10);
    }
}

static void show_roads(studio *set, const sp_road *roads, size_t count) {
    set->frame.roads = roads;
    set->frame.road_count = count;
}

static void a_road_is_as_wide_as_it_is_now_with_round_corners(void **state) {
    static const double points[][3] = {{-10, 0, -5}, {10, 0, -5}, {10, 0, 5}};
    studio *set = from_above(state, 30);
    for (int width = 2; width <= 6; width += 4) {
        show_roads(set,
                   &(sp_road){.points = points,
                              .point_count = 3,
                              .width = width,
                              .colored = true,
                              .color = {1, 0, 0}},
                   1);
        const photo picture = studio_shoot(set);
        const double area = 30 * width + (3 * G_PI / 4 + G_PI / 2 - 1) * width * width / 4;
        assert_near(count_red(&picture) * pow(pixel_at(30), 2), area, 0.15 * area);
    }
}

static void crossing_roads_and_a_slab_on_them_do_not_fight(void **state) {
    static const double east[][3] = {{-900, 0, 0}, {700, 0, 0}};
    static const double north[][3] = {{0, 0, 800}, {0, 0, -950}};
    static const sp_road roads[] = {
        {.points = east, .point_count = 2, .width = 60, .colored = true, .color = {0, 0, 1}},
        {.points = north, .point_count = 2, .width = 60, .colored = true, .color = {1, 0, 0}}};
    studio *set = *state;
    studio_reset(set, (sp_vec3){150, 70, 200}, origin);
    show_roads(set, roads, 2);
    studio_add(set, "box", (sp_vec3){-90, 0, 0}, (sp_vec3){60, 0.001, 60}, red);
    const photo picture = studio_shoot(set);
    for (int x = -15; x <= 15; x++) {
        for (int z = -15; z <= 15; z++) {
            assert_true(is_red(photo_at(&picture, set, (sp_vec3){x, 0, z})));
            assert_true(is_red(photo_at(&picture, set, (sp_vec3){x - 90, 0, z})));
        }
    }
}

static void a_raised_road_stands_on_a_bank(void **state) {
    static const double points[][3] = {{-50, 5, 0}, {50, 5, 0}};
    studio *set = from_the_side(state, 2, 30);
    studio_add(set, "box", (sp_vec3){0, 0, -20}, (sp_vec3){4, 4, 4}, red);
    const photo open = studio_shoot(set);
    show_roads(set, &(sp_road){.points = points, .point_count = 2, .width = 6}, 1);
    const photo banked = studio_shoot(set);
    assert_true(count_red(&open) > 100);
    assert_int_equal(count_red(&banked), 0);
}

static void a_sunken_road_lies_in_an_open_cutting(void **state) {
    static const double points[][3] = {{-50, -5, 0}, {50, -5, 0}};
    studio *set = from_above(state, 30);
    studio_add(set, "box", (sp_vec3){0, -5, 0}, (sp_vec3){2, 2, 2}, red);
    const photo buried = studio_shoot(set);
    show_roads(set, &(sp_road){.points = points, .point_count = 2, .width = 6}, 1);
    const photo dug = studio_shoot(set);
    assert_int_equal(count_red(&buried), 0);
    assert_near(sqrt(count_red(&dug)), 2 / pixel_at(30), 1.5);
}

static void a_particle_of_each_look_is_about_as_wide_as_its_size(void **state) {
    for (sp_look look = SP_LOOK_DROPLET; look <= SP_LOOK_MODEL; look++) {
        studio *set = from_the_side(state, 20, 10);
        const photo sky = studio_shoot(set);
        const sp_particle particle = particle_at(0, 22, 0, 2);
        sp_fluid *fluid = studio_pour(set, look, &particle, 1);
        fluid->model = studio_model(set, "sphere");
        const photo picture = studio_shoot(set);
        const double width = 2 * sqrt(photo_differences(&sky, &picture, 20) / G_PI);
        assert_near(width * pixel_at(10), 2, 0.45);
        fluid->visible = false;
        const photo hidden = studio_shoot(set);
        assert_int_equal(photo_differences(&sky, &hidden, 0), 0);
    }
}

static void a_streak_lies_along_its_velocity(void **state) {
    studio *set = from_the_side(state, 20, 10);
    sp_particle particle = particle_at(0, 20, 0, 0.2F);
    particle.velocity[0] = particle.velocity[1] = 90;
    studio_pour(set, SP_LOOK_STREAK, &particle, 1);
    const photo picture = studio_shoot(set);
    assert_true(is_red(photo_at(&picture, set, (sp_vec3){1, 21, 0})));
    assert_false(is_red(photo_at(&picture, set, (sp_vec3){-1, 21, 0})));
}

static void smoke_thins_as_it_meets_a_wall(void **state) {
    studio *set = from_the_side(state, 20, 10);
    studio_add(set, "box", (sp_vec3){0, 15, -0.5}, (sp_vec3){10, 10, 1}, blue);
    sp_particle puff = particle_at(0, 20, 0, 2);
    studio_pour(set, SP_LOOK_SMOKE, &puff, 1);
    double last = INFINITY;
    for (int step = 0; step < 3; step++) {
        puff.position[2] = 1.5F - 1.4F * (float)step;
        const photo picture = studio_shoot(set);
        const double redness = linear_light(photo_at(&picture, set, (sp_vec3){0, 20, 0})[0]);
        assert_true(redness < 0.75 * last);
        last = redness;
    }
}

static void grains_far_under_a_pixel_still_make_a_mass(void **state) {
    static sp_particle grains[20000];
    scatter(grains, G_N_ELEMENTS(grains), 4, 0.01F);
    studio *set = from_above(state, 100);
    studio_pour(set, SP_LOOK_GRAIN, grains, G_N_ELEMENTS(grains));
    const photo picture = studio_shoot(set);
    assert_near(sqrt(count_red(&picture)), 4 / pixel_at(100), 2.5);
}

static void dropping_hidden_grains_leaves_no_holes(void **state) {
    static sp_particle grains[40000];
    scatter(grains, G_N_ELEMENTS(grains), 4, 0.25F);
    studio *set = from_above(state, 12);
    studio_pour(set, SP_LOOK_GRAIN, grains, G_N_ELEMENTS(grains));
    const photo picture = studio_shoot(set);
    int holes = 0;
    for (int x = 0; x < 40; x++)
        for (int z = 0; z < 40; z++)
            holes += photo_at(&picture, set, (sp_vec3){x / 10.0, 0, z / 10.0})[1] > 80;
    assert_true(holes < 40 * 40 / 30);
}

static void weather_fills_the_view_from_anywhere(void **state) {
    static sp_particle flakes[3000];
    scatter(flakes, G_N_ELEMENTS(flakes), 10, 0.05F);
    for (int i = 0; i < 3; i++) {
        studio *set = from_the_side(state, 6000, i > 0 ? 4e6 : 20);
        set->params.view.plan = i == 2;
        const photo dry = studio_shoot(set);
        studio_pour(set, SP_LOOK_FLAKE, flakes, G_N_ELEMENTS(flakes))->tile = 10;
        const photo picture = studio_shoot(set);
        int cells[4][4] = {0};
        for (int y = 0; y < STUDIO_HEIGHT; y++)
            for (int x = 0; x < STUDIO_WIDTH; x++)
                cells[y * 4 / STUDIO_HEIGHT][x * 4 / STUDIO_WIDTH] +=
                    picture.pixels[y][x][1] < dry.pixels[y][x][1] - 20;
        for (int cell = 0; cell < 16; cell++)
            assert_true(cells[cell / 4][cell % 4] > 20);
    }
}

static void rain_darkens_the_ground_and_snow_whitens_it(void **state) {
    studio *set = from_above(state, 20);
    const photo dry = studio_shoot(set);
    set->frame.rain = 10;
    const photo wet = studio_shoot(set);
    set->frame = (sp_frame){.snow = 5};
    const photo snowy = studio_shoot(set);
    assert_true(photo_at(&wet, set, origin)[0] < photo_at(&dry, set, origin)[0] - 20);
    assert_true(photo_at(&snowy, set, origin)[2] > photo_at(&dry, set, origin)[2] + 40);
}

// A little of everything, about `at`.
static photo shoot_site(studio *set, sp_vec3 at) {
    static sp_particle particles[300];
    scatter(particles, G_N_ELEMENTS(particles), 3, 0.2F);
    const double points[][3] = {
        {at.x - 9, 0, at.z + 4}, {at.x + 5, 0, at.z + 4}, {at.x + 9, 2, at.z - 9}};
    studio_reset(set, sp_add(at, (sp_vec3){7, 6, 12}), at);
    set->params.anchor = at;
    show_roads(set, &(sp_road){.points = points, .point_count = 3, .width = 3}, 1);
    studio_add(set, "cone", sp_add(at, (sp_vec3){-3, 0, 0}), (sp_vec3){2, 4, 2}, red);
    studio_add(set, "box", sp_add(at, (sp_vec3){-3, 0, 0}), (sp_vec3){2, 1, 2}, blue);
    studio_add(set, "sphere", sp_add(at, (sp_vec3){2, 0, 4}), unit, white)->opacity = 0.5F;
    studio_pour(set, SP_LOOK_GRAIN, particles, 250);
    studio_pour(set, SP_LOOK_SMOKE, particles + 250, 50);
    sp_vec3_store(set->batches[0].origin, at);
    sp_vec3_store(set->batches[1].origin, at);
    const photo picture = studio_shoot(set);
    sp_renderer_clear_caches(set->renderer);
    return picture;
}

static void a_picture_owes_nothing_to_those_before_it(void **state) {
    studio *set = *state;
    const photo first = shoot_site(set, origin);
    studio_reset(set, (sp_vec3){-40, 90, 3}, unit);
    set->params.size = (sp_size){97, 61};
    set->frame.rain = 5;
    studio_add(set, "sphere", origin, (sp_vec3){30, 30, 30}, blue);
    studio_add(set, "box", origin, (sp_vec3){40, 3, 9}, blue);
    studio_shoot(set);
    const photo again = shoot_site(set, origin);
    assert_memory_equal(&first, &again, sizeof first);
}

static void a_site_at_survey_coordinates_looks_the_same(void **state) {
    const photo here = shoot_site(*state, origin);
    const photo there = shoot_site(*state, (sp_vec3){512345.67, 0, -4567890.12});
    assert_true(photo_differences(&here, &there, 1) < 10);
}

static void a_size_beyond_gl_fails_and_does_no_harm(void **state) {
    studio *set = from_above(state, 20);
    const photo before = studio_shoot(set);
    SP_AUTOFREE char *error = NULL;
    sp_render_params huge = set->params;
    huge.size = (sp_size){1000000, 1};
    assert_false(sp_renderer_draw(set->renderer, &set->frame, &huge, &error));
    assert_non_null(strstr(error, "1000000x1"));
    const photo after = studio_shoot(set);
    assert_memory_equal(&before, &after, sizeof before);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_covers_the_pixels_that_perspective_gives),
        cmocka_unit_test(a_plan_has_no_perspective_and_cuts_nothing_off),
        cmocka_unit_test(the_horizon_is_at_the_height_of_the_eye),
        cmocka_unit_test(a_sunlit_site_plan_shows_its_own_colours_the_right_way_up),
        cmocka_unit_test(a_shadow_falls_where_the_sun_says),
        cmocka_unit_test(something_out_of_view_still_throws_its_shadow),
        cmocka_unit_test(opacity_mixes_linear_light_and_the_picture_stays_opaque),
        cmocka_unit_test(what_can_be_seen_through_is_blended_nearest_last),
        cmocka_unit_test(a_mirrored_shape_is_not_inside_out),
        cmocka_unit_test(a_sheet_is_textured_and_seen_from_both_sides),
        cmocka_unit_test(a_magnifier_keeps_a_least_size_and_never_shrinks),
        cmocka_unit_test(only_the_selected_object_is_tinted),
        cmocka_unit_test(a_crowd_of_small_spheres_keeps_most_of_its_area),
        cmocka_unit_test(something_centred_out_of_view_is_not_culled),
        cmocka_unit_test(something_at_the_eye_is_not_clipped_by_a_far_target),
        cmocka_unit_test(a_rope_thinner_than_a_pixel_is_unbroken),
        cmocka_unit_test(a_road_is_as_wide_as_it_is_now_with_round_corners),
        cmocka_unit_test(crossing_roads_and_a_slab_on_them_do_not_fight),
        cmocka_unit_test(a_raised_road_stands_on_a_bank),
        cmocka_unit_test(a_sunken_road_lies_in_an_open_cutting),
        cmocka_unit_test(a_particle_of_each_look_is_about_as_wide_as_its_size),
        cmocka_unit_test(a_streak_lies_along_its_velocity),
        cmocka_unit_test(smoke_thins_as_it_meets_a_wall),
        cmocka_unit_test(grains_far_under_a_pixel_still_make_a_mass),
        cmocka_unit_test(dropping_hidden_grains_leaves_no_holes),
        cmocka_unit_test(weather_fills_the_view_from_anywhere),
        cmocka_unit_test(rain_darkens_the_ground_and_snow_whitens_it),
        cmocka_unit_test(a_picture_owes_nothing_to_those_before_it),
        cmocka_unit_test(a_site_at_survey_coordinates_looks_the_same),
        cmocka_unit_test(a_size_beyond_gl_fails_and_does_no_harm),
    };
    return studio_run(tests, G_N_ELEMENTS(tests)) > 0;
}
