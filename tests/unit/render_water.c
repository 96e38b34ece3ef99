// Ponds, streams and wetness, from hand-built frames.
#include "siteplay/water.h"
#include "support/studio.h"

static const sp_vec3 origin = {0, 0, 0};
static const uint32_t square_indices[] = {0, 2, 1, 1, 2, 3};

typedef struct pond {
    sp_water_vertex corners[4];
    sp_water_surface surface;
    sp_waters waters;
} pond;

// Black water, 100 m square, this high over the level ground.
static void flood(studio *set, pond *water, float depth, float clarity) {
    for (int i = 0; i < 4; i++)
        water->corners[i] = (sp_water_vertex){
            .position = {i & 1 ? 50 : -50, depth, i & 2 ? 50 : -50}, .depth = depth};
    water->surface = (sp_water_surface){.vertices = water->corners,
                                        .vertex_count = 4,
                                        .indices = square_indices,
                                        .index_count = 6,
                                        .clarity = clarity};
    water->waters = (sp_waters){.surfaces = &water->surface, .surface_count = 1};
    set->frame.waters = &water->waters;
}

// With pixels this wide.
static studio *from_above(void **state, double pixel) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, pixel * STUDIO_HEIGHT / (2 * tan(G_PI / 8)), 0}, origin);
    set->params.view.plan = true;
    return set;
}

// Of one channel over some rows, in linear light.
static double mean_light(const photo *picture, int channel, int first_row, int rows) {
    double sum = 0;
    for (int y = first_row; y < first_row + rows; y++)
        for (int x = 0; x < STUDIO_WIDTH; x++)
            sum += linear_light(picture->pixels[y][x][channel]);
    return sum / (rows * STUDIO_WIDTH);
}

static double red_through(studio *set, float depth, float clarity) {
    static pond water;
    flood(set, &water, depth, clarity);
    const photo picture = studio_shoot(set);
    return mean_light(&picture, 0, 0, STUDIO_HEIGHT);
}

static void the_bottom_fades_by_the_law_of_beer_and_lambert(void **state) {
    studio *set = from_above(state, 0.1);
    const double sky = red_through(set, 1, 0.01F);
    const double shallow = red_through(set, 0.5F, 1) - sky;
    assert_near((red_through(set, 1.5F, 1) - sky) / shallow, exp(-1), 0.03);
    assert_near((red_through(set, 1, 2) - sky) / shallow, 1, 0.03);
}

static void the_sea_covers_low_ground_and_hides_the_particles_in_it(void **state) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, 12, 30}, origin);
    const sp_particle grains[] = {{.position = {-5, 5, 0}, .size = 1.5F, .color = {1, 0, 0, 1}},
                                  {.position = {5, 1, 0}, .size = 1.5F, .color = {1, 0, 0, 1}}};
    studio_pour(set, SP_LOOK_BLOB, grains, 2);
    const photo dry = studio_shoot(set);
    sp_sea sea = {0, {0, 0.2F, 0.5F}};
    const sp_waters waters = {.sea = &sea};
    set->frame.waters = &waters;
    const photo level = studio_shoot(set);
    assert_int_equal(photo_differences(&dry, &level, 0), 0);
    sea.level = 3;
    const photo flooded = studio_shoot(set);
    assert_true(is_red(photo_at(&flooded, set, (sp_vec3){-5, 5, 0})));
    const uint8_t *over_grain = photo_at(&flooded, set, (sp_vec3){5, 1, 0});
    assert_true(over_grain[2] > over_grain[0]);
    set->frame.time += 1;
    const photo later = studio_shoot(set);
    assert_true(photo_differences(&flooded, &later, 2) > 1000);
    set->frame.time -= 1;
    const photo again = studio_shoot(set);
    assert_int_equal(photo_differences(&flooded, &again, 0), 0);
}

static void what_is_just_under_the_surface_shows_in_deep_water(void **state) {
    studio *set = from_above(state, 0.1);
    pond water;
    flood(set, &water, 5, 1);
    const sp_vec3 red = {1, 0, 0};
    studio_add(set, "box", (sp_vec3){-4, 0, 0}, (sp_vec3){2, 4.8, 2}, red);
    studio_add(set, "box", (sp_vec3){4, 0, 0}, (sp_vec3){2, 1, 2}, red);
    const photo picture = studio_shoot(set);
    assert_true(is_red(photo_at(&picture, set, (sp_vec3){-4, 0, 0})));
    assert_false(is_red(photo_at(&picture, set, (sp_vec3){4, 0, 0})));
}

static void it_mirrors_more_sky_at_a_glance(void **state) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, 4, 0}, (sp_vec3){0, 1, -4});
    pond water;
    flood(set, &water, 1, 0.01F);
    const photo picture = studio_shoot(set);
    assert_true(mean_light(&picture, 2, STUDIO_HEIGHT - 10, 10) >
                3 * mean_light(&picture, 2, 0, 10));
    assert_true(mean_light(&picture, 2, 0, 10) > mean_light(&picture, 0, 0, 10));
}

static void it_ends_at_its_shore(void **state) {
    studio *set = from_above(state, 0.1);
    const photo dry = studio_shoot(set);
    pond water;
    flood(set, &water, 0.02F, 1);
    water.corners[0].depth = water.corners[2].depth = -5;
    water.corners[1].depth = water.corners[3].depth = 5;
    const photo wet = studio_shoot(set);
    const sp_vec3 beyond = {-0.2, 0, 0};
    assert_memory_equal(photo_at(&wet, set, beyond), photo_at(&dry, set, beyond), 4);
    assert_near(photo_differences(&dry, &wet, 3), STUDIO_WIDTH * STUDIO_HEIGHT / 2.0,
                3 * STUDIO_HEIGHT);
}

// By how many pixels to the right the first picture best matches the second.
static int drift(const photo *first, const photo *second) {
    enum { MOST = 8 };
    int best = 0;
    long least = LONG_MAX;
    for (int shift = -MOST; shift <= MOST; shift++) {
        long sum = 0;
        for (int y = 0; y < STUDIO_HEIGHT; y++)
            for (int x = MOST; x < STUDIO_WIDTH - MOST; x++)
                sum += abs(first->pixels[y][x][2] - second->pixels[y][x + shift][2]);
        best = sum < least ? shift : best;
        least = MIN(sum, least);
    }
    return best;
}

static void ripples_go_with_the_flow_and_by_the_frames_time_alone(void **state) {
    for (int way = -1; way <= 1; way += 2) {
        studio *set = from_above(state, 0.02);
        pond water;
        flood(set, &water, 1, 0.01F);
        water.surface.color[2] = 0.7F;
        for (int i = 0; i < 4; i++)
            water.corners[i].velocity[0] = 0.5F * (float)way;
        set->frame.time = 10.25;
        const photo first = studio_shoot(set);
        set->frame.time = 10.5;
        const photo second = studio_shoot(set);
        assert_near(drift(&first, &second), way * 0.5 * 0.25 / 0.02, 1.5);
        set->params.start = 1.7e9;
        set->frame.time = 1.7e9 + 10.25;
        const photo again = studio_shoot(set);
        assert_memory_equal(&first, &again, sizeof first);
    }
}

static void the_spray_of_a_fall_is_drawn_as_any_drops_are(void **state) {
    studio *set = from_above(state, 0.1);
    const photo bare = studio_shoot(set);
    const sp_particle drop = {.position = {0, 2, 0}, .size = 2, .color = {0, 0, 1, 1}};
    const sp_waters waters = {.spray = *studio_pour(set, SP_LOOK_DROPLET, &drop, 1)};
    const photo poured = studio_shoot(set);
    set->frame.fluid_count = 0;
    set->frame.waters = &waters;
    const photo sprayed = studio_shoot(set);
    assert_true(photo_differences(&bare, &sprayed, 10) > 200);
    assert_int_equal(photo_differences(&poured, &sprayed, 0), 0);
}

static double darkening(const photo *wet, const photo *dry, const studio *set, sp_vec3 place) {
    return 1 -
           linear_light(photo_at(wet, set, place)[0]) / linear_light(photo_at(dry, set, place)[0]);
}

static void wet_cells_darken_ground_and_road_with_no_seam(void **state) {
    static sp_wet_patch patches[] = {{.column = -1, .row = -1}, {.column = 0, .row = -1}};
    for (int j = 8; j < 24; j++) {
        memset(patches[0].wetness[j] + 16, 255, 16);
        memset(patches[1].wetness[j], 255, 24);
    }
    studio *set = from_above(state, 0.2);
    set->frame.roads = &(sp_road){
        .points = (const double[][3]){{8, 0, -20}, {8, 0, 20}}, .point_count = 2, .width = 4};
    set->frame.road_count = 1;
    const photo dry = studio_shoot(set);
    set->frame.waters = &(sp_waters){.patches = patches, .patch_count = 2};
    const photo wet = studio_shoot(set);
    for (int x = -35; x < 55; x++)
        assert_true(darkening(&wet, &dry, set, (sp_vec3){x * 0.2, 0, -8}) > 0.4);
    assert_near(photo_differences(&dry, &wet, 15), 20 * 8 / (0.2 * 0.2), 300);
    sp_renderer_clear_caches(set->renderer);
}

static void a_wet_object_darkens_with_its_parts_and_rain_darkens_all(void **state) {
    studio *set = from_above(state, 0.1);
    static const sp_object objects[] = {
        {.id = 0}, {.id = 1, .is_part = true, .parent = 0}, {.id = 2}};
    set->frame.objects = objects;
    set->frame.object_count = 3;
    for (int i = 0; i < 3; i++)
        studio_add(set, "box", (sp_vec3){6 * i - 6, 0, 0}, (sp_vec3){3, 1, 3},
                   (sp_vec3){0.8, 0, 0});
    const photo dry = studio_shoot(set);
    set->frame.waters = &(sp_waters){.objects = &(sp_wet_object){.wetness = 1}, .object_count = 1};
    const photo splashed = studio_shoot(set);
    set->frame.waters = &(sp_waters){.wetness = 1};
    const photo rained_on = studio_shoot(set);
    for (int i = 0; i < 3; i++) {
        const sp_vec3 top = {6 * i - 6, 1, 0};
        assert_int_equal(darkening(&splashed, &dry, set, top) > 0.2, i < 2);
        assert_true(darkening(&rained_on, &dry, set, top) > 0.2);
    }
    assert_true(darkening(&rained_on, &dry, set, (sp_vec3){0, 0, 6}) > 0.3);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bottom_fades_by_the_law_of_beer_and_lambert),
        cmocka_unit_test(what_is_just_under_the_surface_shows_in_deep_water),
        cmocka_unit_test(the_sea_covers_low_ground_and_hides_the_particles_in_it),
        cmocka_unit_test(it_mirrors_more_sky_at_a_glance),
        cmocka_unit_test(it_ends_at_its_shore),
        cmocka_unit_test(ripples_go_with_the_flow_and_by_the_frames_time_alone),
        cmocka_unit_test(the_spray_of_a_fall_is_drawn_as_any_drops_are),
        cmocka_unit_test(wet_cells_darken_ground_and_road_with_no_seam),
        cmocka_unit_test(a_wet_object_darkens_with_its_parts_and_rain_darkens_all),
    };
    return studio_run(tests, G_N_ELEMENTS(tests));
}
