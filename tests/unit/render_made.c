// Meshes that last for one frame, and are known by their digests.
#include "render/scene.h"
#include "render/uploads.h"
#include "support/studio.h"

static const uint32_t square_indices[] = {0, 2, 1, 1, 2, 3};

typedef struct square {
    sp_vertex corners[4];
    sp_mesh mesh;
    sp_part part;
} square;

// Level and red, and reaching `half` each way.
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
    set->shot.view.plan = true;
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

static void it_is_lit_and_throws_a_shadow_as_a_lasting_one_does(void **state) {
    static square lasting;
    make_square(&lasting, 1.5F);
    lasting.mesh.digest = 0;
    const photo wanted = studio_shoot(with_square(state, &lasting));
    square made;
    make_square(&made, 1.5F);
    const photo picture = studio_shoot(with_square(state, &made));
    assert_int_equal(photo_differences(&wanted, &picture, 0), 0);
}

static void the_least_lately_used_go_first_and_never_those_in_use(void **state) {
    (void)state;
    sp_uploads uploads = {0};
    sp_uploads_init(&uploads, NULL);
    square made;
    static const float halves[] = {1, 2, 3, 1, 4};
    for (uint64_t picture = 0; picture < G_N_ELEMENTS(halves); picture++) {
        make_square(&made, halves[picture]);
        sp_uploads_mesh(&uploads, &made.mesh)->ranked_in = picture;
    }
    sp_uploads_trim(&uploads, 4, uploads.made_bytes / 2);
    assert_int_equal(g_hash_table_size(uploads.made), 2);
    assert_true(g_hash_table_contains(uploads.made, &(uint64_t){1000}));
    sp_uploads_trim(&uploads, 4, 0);
    assert_int_equal(g_hash_table_size(uploads.made), 1);
    assert_true(g_hash_table_contains(uploads.made, &(uint64_t){4000}));
    sp_uploads_release(&uploads);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_is_known_by_its_digest_and_not_its_address),
        cmocka_unit_test(it_is_lit_and_throws_a_shadow_as_a_lasting_one_does),
        cmocka_unit_test(the_least_lately_used_go_first_and_never_those_in_use),
    };
    return studio_run(tests, G_N_ELEMENTS(tests));
}
