// What effects make: meshes that last for one frame, their finishes, and clouds of dust.
#include "base/map.h"
#include "render/gpu_cache.h"
#include "render/programs.h"
#include "siteplay/demolition.h"
#include "support/studio.h"

static const uint32_t square_indices[] = {0, 2, 1, 1, 2, 3};

typedef struct square {
    sp_vertex corners[4];
    sp_mesh mesh;
    sp_part part;
} square;

// A level red square that reaches `half` each way.
static void make_square(square *made, float half) {
    for (int i = 0; i < 4; i++)
        made->corners[i] = (sp_vertex){.position = {i & 1 ? half : -half, 0, i & 2 ? half : -half},
                                       .normal = {0, 1, 0},
                                       .color = {255, 0, 0, 255},
                                       .roughness = 128};
    made->mesh = (sp_mesh){.vertices = made->corners,
                           .vertex_count = 4,
                           .indices = square_indices,
                           .index_count = 6,
                           .digest = (uint64_t)(half * 1000)};
    made->part = (sp_part){.meshes = &made->mesh, .mesh_count = 1};
}

static studio *with_square(void **state, const square *made) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, 20, 0}, (sp_vec3){0});
    set->params.view.plan = true;
    sp_instance *instance =
        studio_add(set, "box", (sp_vec3){0, 5, 0}, (sp_vec3){1, 1, 1}, (sp_vec3){0});
    instance->part = &made->part;
    instance->object = SP_NO_ID;
    return set;
}

static void a_mesh_is_known_by_its_digest_and_not_its_address(void **state) {
    square made = {0};
    studio *set = with_square(state, &made);
    const double pixel = 2 * 20 * tan(G_PI / 8) / STUDIO_HEIGHT;
    static const float halves[] = {1, 2, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++) {
        make_square(&made, halves[i]);
        const photo picture = studio_shoot(set);
        assert_near(sqrt(count_red(&picture)), 2 * halves[i] / pixel, 1.5);
    }
}

static void a_transient_mesh_is_lit_and_casts_a_shadow_as_a_static_mesh_does(void **state) {
    static square lasting;
    make_square(&lasting, 1.5F);
    lasting.mesh.digest = 0;
    const photo wanted = studio_shoot(with_square(state, &lasting));
    square made;
    make_square(&made, 1.5F);
    const photo picture = studio_shoot(with_square(state, &made));
    assert_int_equal(photo_differences(&wanted, &picture, 0), 0);
}

static void the_least_recently_used_meshes_are_evicted_unless_in_use(void **state) {
    (void)state;
    sp_gpu_cache cache = {0};
    square made;
    static const float halves[] = {1, 2, 3, 1, 4};
    for (uint64_t picture = 0; picture < G_N_ELEMENTS(halves); picture++) {
        make_square(&made, halves[picture]);
        sp_gpu_cache_mesh(&cache, &made.mesh)->last_frame = picture;
    }
    sp_gpu_cache_trim(&cache, 4, cache.transient_bytes / 2);
    assert_int_equal(hmlen(cache.transient), 2);
    assert_non_null(hmget(cache.transient, 1000));
    sp_gpu_cache_trim(&cache, 4, 0);
    assert_int_equal(hmlen(cache.transient), 1);
    assert_non_null(hmget(cache.transient, 4000));
    sp_gpu_cache_clear(&cache);
}

// The mean and the standard deviation of red, in linear light, over the middle of the picture.
typedef struct spread {
    double mean, deviation;
} spread;

static spread spread_of(const photo *picture) {
    enum { SIDE = 80, LEFT = (STUDIO_WIDTH - SIDE) / 2, BOTTOM = (STUDIO_HEIGHT - SIDE) / 2 };
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const double red = linear_light(picture->pixels[BOTTOM + i / SIDE][LEFT + i % SIDE][0]);
        sum += red / (SIDE * SIDE);
        squares += red * red / (SIDE * SIDE);
    }
    return (spread){sum, sqrt(MAX(squares - sum * sum, 0))};
}

static void a_finish_adds_grain_and_keeps_the_colour(void **state) {
    square made = {0};
    studio *set = with_square(state, &made);
    set->params.view.eye.y = 8;
    double deviations[SP_FINISH_SAND + 1];
    for (sp_finish finish = SP_FINISH_PLAIN; finish <= SP_FINISH_SAND; finish++) {
        make_square(&made, 4);
        for (int i = 0; i < 4; i++)
            made.corners[i].color[0] = 150;
        made.mesh.finish = finish;
        made.mesh.digest += 1 + finish;
        const photo picture = studio_shoot(set);
        const spread found = spread_of(&picture);
        assert_near(found.mean / linear_light(150), 1, 0.25);
        deviations[finish] = found.deviation / found.mean;
    }
    assert_true(deviations[SP_FINISH_PLAIN] < 0.01 && deviations[SP_FINISH_WET_CONCRETE] > 0.02);
    assert_true(deviations[SP_FINISH_EARTH] > deviations[SP_FINISH_WET_CONCRETE]);
    assert_true(deviations[SP_FINISH_EARTH] > deviations[SP_FINISH_SAND]);
    assert_true(deviations[SP_FINISH_RUBBLE] > deviations[SP_FINISH_EARTH]);
}

static photo shoot_cloud(studio *set, const sp_particle *puffs, size_t count) {
    const sp_batch batch = {.particles = puffs, .count = count};
    const sp_fluid cloud = {.batches = &batch, .batch_count = 1, .visible = true};
    const sp_demolitions demolitions = {.clouds = &cloud, .cloud_count = 1};
    set->frame.demolitions = &demolitions;
    const photo picture = studio_shoot(set);
    set->frame.demolitions = NULL;
    return picture;
}

static void a_cloud_puff_is_lit_from_the_sun_and_shades_the_ground(void **state) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, 60, 0}, (sp_vec3){0});
    set->params.view.plan = true;
    const photo bare = studio_shoot(set);
    const sp_particle puff = {.position = {0, 21, 0}, .size = 16, .color = {0.8F, 0, 0, 1}};
    const photo picture = shoot_cloud(set, &puff, 1);
    const double pixel = 2 * 60 * tan(G_PI / 8) / STUDIO_HEIGHT;
    assert_near(sqrt(count_red(&picture) / G_PI) * pixel, 8, 1.2);
    assert_true(photo_at(&picture, set, (sp_vec3){-4, 0, 4})[0] >
                photo_at(&picture, set, (sp_vec3){4, 0, -4})[0] + 20);
    const sp_vec3 shaded = {-3.0 * SP_SUN_X, 0, -3.0 * SP_SUN_Z};
    assert_true(photo_at(&picture, set, shaded)[0] < photo_at(&bare, set, shaded)[0] - 25);
}

static void a_deep_cloud_hides_what_is_behind_it_and_not_what_is_before(void **state) {
    static sp_particle puffs[400];
    for (int i = 0; i < 400; i++)
        puffs[i] = (sp_particle){.position = {(float)(i % 5 - 2), 20, (float)-i / 20},
                                 .size = 14,
                                 .variety = (float)i / 400,
                                 .color = {0, 0, 1, 0.3F}};
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, 20, 40}, (sp_vec3){0, 20, 0});
    sp_instance *box =
        studio_add(set, "box", (sp_vec3){0, 18, 15}, (sp_vec3){4, 4, 1}, (sp_vec3){1, 0, 0});
    const photo clear = studio_shoot(set);
    const photo before = shoot_cloud(set, puffs, G_N_ELEMENTS(puffs));
    assert_near(count_red(&before), count_red(&clear), 0.05 * count_red(&clear));
    box->position[2] = -35;
    const photo behind = shoot_cloud(set, puffs, G_N_ELEMENTS(puffs));
    assert_true(linear_light(photo_at(&behind, set, (sp_vec3){0, 20, 0})[0]) < 0.04);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_is_known_by_its_digest_and_not_its_address),
        cmocka_unit_test(a_transient_mesh_is_lit_and_casts_a_shadow_as_a_static_mesh_does),
        cmocka_unit_test(the_least_recently_used_meshes_are_evicted_unless_in_use),
        cmocka_unit_test(a_finish_adds_grain_and_keeps_the_colour),
        cmocka_unit_test(a_cloud_puff_is_lit_from_the_sun_and_shades_the_ground),
        cmocka_unit_test(a_deep_cloud_hides_what_is_behind_it_and_not_what_is_before),
    };
    return studio_run(tests, G_N_ELEMENTS(tests));
}
