// Pictures of terrain and dust, at each quality.
#include "render/programs.h"
#include "render/sprites.h"
#include "render/terrain_lod.h"
#include "support/check.h"
#include "support/studio.h"

// A cone of this radius, in a grid of 1 m cells, on a plateau.
enum { RADIUS = 60, SAMPLES = 2 * RADIUS + 11, LEVEL = 1500 };

typedef struct cone {
    sp_terrain terrain;
    float heights[SAMPLES * SAMPLES];
} cone;

static cone hill, pit;
static const sp_vec3 centre = {0, LEVEL, 0}, red = {1, 0, 0};

static void shape_cone(cone *made, float apex) {
    const int middle = SAMPLES / 2;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++)
            made->heights[row * SAMPLES + column] =
                apex * fmaxf(0, 1 - hypotf(column - middle, row - middle) / RADIUS);
    made->terrain = (sp_terrain){.origin = {-middle, LEVEL, -middle},
                                 .spacing = {1, 1},
                                 .columns = SAMPLES,
                                 .rows = SAMPLES,
                                 .heights = made->heights,
                                 .digest = apex > 0 ? 1 : 2,
                                 .lowest = MIN(apex, 0),
                                 .highest = MAX(apex, 0)};
    made->terrain.ranges = sp_survey_ranges(&made->terrain);
}

static studio *on(void **state, const cone *ground, sp_vec3 eye) {
    studio *set = *state;
    studio_reset(set, sp_add(centre, eye), centre);
    set->frame.terrain = &ground->terrain;
    return set;
}

static sp_vec3 on_ground(const cone *ground, double x, double z) {
    return (sp_vec3){x, sp_terrain_height(&ground->terrain, x, z), z};
}

static bool is_sky(const uint8_t *pixel) {
    return pixel[2] > pixel[0];
}

static void a_hill_stands_against_the_sky_at_its_own_height(void **state) {
    studio *set = on(state, &hill, (sp_vec3){0, 2, 150});
    const photo picture = studio_shoot(set);
    for (int x = -40; x <= 40; x += 10) {
        const double height = LEVEL + 40 * (1 - abs(x) / (double)RADIUS);
        assert_true(is_sky(photo_at(&picture, set, (sp_vec3){x, height + 4, 0})));
        assert_false(is_sky(photo_at(&picture, set, (sp_vec3){x, height - 4, 0})));
    }
}

static void a_hill_is_lit_on_the_side_of_the_sun(void **state) {
    studio *set = on(state, &hill, (sp_vec3){0, 200, 0});
    set->params.view.plan = true;
    const photo picture = studio_shoot(set);
    const sp_vec3 sunward = sp_times(sp_sun_direction(), 40);
    assert_true(
        linear_light(photo_at(&picture, set, on_ground(&hill, sunward.x, sunward.z))[0]) >
        1.5 * linear_light(photo_at(&picture, set, on_ground(&hill, -sunward.x, -sunward.z))[0]));
}

static void a_pit_is_open_and_the_ground_round_it_is_not(void **state) {
    studio *set = on(state, &pit, (sp_vec3){0, 150, 90});
    sp_instance *box = studio_add(set, "box", on_ground(&pit, 0, 0), (sp_vec3){12, 12, 12}, red);
    const photo in_the_pit = studio_shoot(set);
    assert_true(is_red(photo_at(&in_the_pit, set, (sp_vec3){0, LEVEL - 28, 0})));
    box->position[0] = 90;
    const photo beside_it = studio_shoot(set);
    assert_int_equal(count_red(&beside_it), 0);
}

// Something red lies under it all, to show through any crack.
static void there_are_no_cracks_between_patches_or_at_the_rim(void **state) {
    for (int distance = 30; distance < 300; distance *= 2) {
        studio *set = on(state, &pit, (sp_vec3){distance * 0.7, distance * 0.5, distance});
        studio_add(set, "box", (sp_vec3){0, LEVEL - 60, 0}, (sp_vec3){900, 10, 900}, red);
        const photo picture = studio_shoot(set);
        assert_int_equal(count_red(&picture), 0);
    }
}

static void a_draped_road_climbs_a_hill_and_passes_under_what_stands_on_it(void **state) {
    static const double points[][3] = {{-90, 0, 20}, {90, 0, 20}};
    studio *set = on(state, &hill, (sp_vec3){0, 90, 140});
    set->frame.roads = &(sp_road){.points = points,
                                  .point_count = 2,
                                  .width = 10,
                                  .colored = true,
                                  .color = {1, 0, 0},
                                  .draped = true};
    set->frame.road_count = 1;
    const photo empty = studio_shoot(set);
    for (int x = -80; x <= 80; x++)
        assert_true(is_red(photo_at(&empty, set, on_ground(&hill, x, 20))));
    studio_add(set, "box", on_ground(&hill, 70, 20), (sp_vec3){8, 0.3, 8}, (sp_vec3){0, 0, 1});
    const photo covered = studio_shoot(set);
    assert_false(is_red(photo_at(&covered, set, on_ground(&hill, 70, 20))));
}

static void a_site_plan_lies_in_a_pit_and_on_the_level_beyond(void **state) {
    static const sp_image image = {1, 1, (const uint8_t *)"\xff\0\0\xff"};
    studio *set = on(state, &pit, (sp_vec3){0, 200, 100});
    set->frame.plans = &(sp_plan){&image, {0, 0, -20}, {100, 0, 20}};
    set->frame.plan_count = 1;
    const photo picture = studio_shoot(set);
    for (int x = -35; x < 120; x += 10) {
        assert_int_equal(is_red(photo_at(&picture, set, on_ground(&pit, x, 0))), x > 0 && x < 100);
        assert_false(is_red(photo_at(&picture, set, on_ground(&pit, x, 30))));
    }
}

static void a_shadow_falls_on_the_side_of_a_hill(void **state) {
    studio *set = on(state, &hill, (sp_vec3){0, 70, 110});
    const sp_vec3 place = on_ground(&hill, 0, 30);
    const photo bare = studio_shoot(set);
    studio_add(set, "box", sp_add(place, sp_times(sp_sun_direction(), 20)), (sp_vec3){8, 0.5, 8},
               red);
    const photo picture = studio_shoot(set);
    assert_true(linear_light(photo_at(&picture, set, place)[0]) <
                linear_light(photo_at(&bare, set, place)[0]) / 2);
}

static void one_terrain_leaves_no_trace_on_the_next(void **state) {
    const sp_vec3 eye = {50, 60, 120};
    const photo first = studio_shoot(on(state, &hill, eye));
    const photo other = studio_shoot(on(state, &pit, eye));
    const photo again = studio_shoot(on(state, &hill, eye));
    assert_true(photo_differences(&first, &other, 10) > 1000);
    assert_memory_equal(&first, &again, sizeof first);
}

// How much of the sky's blue one red grain hides, in pixels, and how widely that is spread.
typedef struct veil {
    double area, width;
} veil;

static veil veil_of(void **state, sp_particle grain) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, 20, 10}, (sp_vec3){0, 20, 0});
    memcpy(grain.position, (float[]){0, 22, 0}, sizeof grain.position);
    const photo sky = studio_shoot(set);
    studio_pour(set, SP_LOOK_DUST, &grain, 1);
    const photo picture = studio_shoot(set);
    double sums[3] = {0};
    for (int y = 0; y < STUDIO_HEIGHT; y++) {
        for (int x = 0; x < STUDIO_WIDTH; x++) {
            const double hidden =
                1 - linear_light(picture.pixels[y][x][2]) / linear_light(sky.pixels[y][x][2]);
            for (int power = 0; power < 3; power++)
                sums[power] += hidden * pow(x, power);
        }
    }
    return (veil){sums[0], sqrt(sums[2] / sums[0] - pow(sums[1] / sums[0], 2))};
}

static void finer_dust_is_smeared_farther_and_hides_no_more(void **state) {
    const veil still = veil_of(state, (sp_particle){.size = 1, .color = {1, 0, 0, 0.3F}});
    const veil fine =
        veil_of(state, (sp_particle){.size = 1, .velocity = {15}, .color = {1, 0, 0, 0.3F}});
    const veil coarse = veil_of(
        state,
        (sp_particle){.size = 1, .velocity = {15}, .variety = 0.99F, .color = {1, 0, 0, 0.3F}});
    assert_true(fine.width > 2 * coarse.width && coarse.width > still.width);
    assert_near(fine.area / still.area, 1, 0.25);
}

static void a_stone_among_dust_is_solid_and_sharp(void **state) {
    const veil stone =
        veil_of(state, (sp_particle){.size = 1, .velocity = {15}, .color = {1, 0, 0, 1}});
    const double radius = 0.5 * STUDIO_HEIGHT / (20 * tan(G_PI / 8));
    assert_near(sqrt(stone.area / G_PI), radius, 0.25 * radius);
    assert_near(stone.width, radius / 2, 0.15 * radius);
}

TEST(the_puffs_of_a_grain_share_its_cloud) {
    const sp_particle grain = {.size = 2, .variety = 0.37F, .color = {1, 1, 1, 0.2F}};
    for (int count = 1; count <= 5; count++) {
        double hidden = 0;
        for (int i = 0; i < count; i++) {
            const sp_particle puff = sp_dust_puff(&grain, i, count);
            hidden += puff.size * puff.size * puff.color[3];
            assert_true(sp_length(sp_vec3_widen(puff.position)) <= grain.size / 2);
        }
        assert_near(hidden, 4 * 0.2, 1e-5);
    }
}

// In a plan that shows it all, from close enough that the apex needs every sample.
TEST(patches_cover_the_hill_once_and_are_fine_at_the_apex) {
    const sp_view view = {
        .eye = {0, LEVEL + 200, 0}, .target = centre, .field_of_view = 45, .plan = true};
    const sp_quality_preset preset = {.terrain_tolerance = 1, .patch_budget = 1000};
    const sp_draw_context context = {.camera = sp_camera_from(&view, (sp_size){800, 800}),
                                     .frame = &(sp_frame){.terrain = &hill.terrain},
                                     .level = LEVEL,
                                     .preset = &preset};
    sp_terrain_squares squares = {0};
    sp_terrain_patches patches = {0};
    sp_patches_select(&patches, &squares, &context);
    int coarsest = -1;
    for (int cell = 0; cell < SAMPLES * SAMPLES; cell++) {
        int count = 0;
        sp_each(patch, &patches) {
            const int side = SP_PATCH_CELLS << (patch->key.level + 1);
            if (cell % SAMPLES / side != patch->key.column ||
                cell / SAMPLES / side != patch->key.row)
                continue;
            count++;
            coarsest = MAX(coarsest, patch->key.level);
            if (hill.heights[cell] == hill.terrain.highest)
                assert_int_equal(patch->key.level, -1);
        }
        assert_in_range(count, hill.heights[cell] > 0, 1);
    }
    assert_true(coarsest > -1);
    sp_release(&patches);
    sp_squares_clear(&squares);
}

int main(void) {
    shape_cone(&hill, 40);
    shape_cone(&pit, -40);
    const struct CMUnitTest plain[] = {
        cmocka_unit_test(the_puffs_of_a_grain_share_its_cloud),
        cmocka_unit_test(patches_cover_the_hill_once_and_are_fine_at_the_apex)};
    int failures = cmocka_run_group_tests(plain, NULL, NULL);
    struct CMUnitTest pictures[] = {
        cmocka_unit_test(a_hill_stands_against_the_sky_at_its_own_height),
        cmocka_unit_test(a_hill_is_lit_on_the_side_of_the_sun),
        cmocka_unit_test(a_pit_is_open_and_the_ground_round_it_is_not),
        cmocka_unit_test(there_are_no_cracks_between_patches_or_at_the_rim),
        cmocka_unit_test(a_draped_road_climbs_a_hill_and_passes_under_what_stands_on_it),
        cmocka_unit_test(a_site_plan_lies_in_a_pit_and_on_the_level_beyond),
        cmocka_unit_test(a_shadow_falls_on_the_side_of_a_hill),
        cmocka_unit_test(one_terrain_leaves_no_trace_on_the_next),
        cmocka_unit_test(finer_dust_is_smeared_farther_and_hides_no_more),
        cmocka_unit_test(a_stone_among_dust_is_solid_and_sharp),
    };
    failures += studio_run(pictures, G_N_ELEMENTS(pictures));
    return failures > 0;
}
