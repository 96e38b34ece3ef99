// What a software driver is spared must not show: its pictures, against those of the same driver
// under a GPU's name, which is given every triangle.
#include "support/studio.h"

#include <glad/gl.h>

static const GLubyte *GLAD_API_PTR name_of_a_gpu(SP_UNUSED GLenum name) {
    return (const GLubyte *)"A graphics card";
}

static sp_renderer *renderer_for_a_gpu(void) {
    const PFNGLGETSTRINGPROC own = glad_glGetString;
    glad_glGetString = name_of_a_gpu;
    GLAD_GL_EXT_texture_filter_anisotropic = 0; // a GPU's soil would be sharper
    sp_renderer *renderer = sp_renderer_create(SP_QUALITY_MEDIUM, NULL);
    glad_glGetString = own;
    assert_non_null(renderer);
    return renderer;
}

// Balls and drums that cut through and shade each other, some of them mirrored.
static void add_pile(studio *set) {
    for (int i = 0; i < 14; i++) {
        const sp_vec3 base = {3 * sin(i * 2.4), 0.25 * i, 3 * cos(i * 1.7)};
        const sp_vec3 extent = {i % 3 ? 2.5 : -2.5, 1 + i % 4, 2};
        studio_add(set, i % 2 ? "sphere" : "cylinder", base, extent, (sp_vec3){1, i / 28.0, 0});
    }
}

static void culling_changes_no_picture(void **state) {
    static const sp_vec3 eyes[] = {{9, 7, 12}, {-14, 2, 3}, {2, 3, 4.2}, {30, 25, -20}, {0, 20, 0}};
    studio *set = *state;
    sp_renderer *own = set->renderer;
    sp_renderer *plain = renderer_for_a_gpu();
    for (size_t i = 0; i < G_N_ELEMENTS(eyes); i++) {
        studio_reset(set, eyes[i], (sp_vec3){0, 2, 0});
        set->params.view.plan = eyes[i].x == 0;
        add_pile(set);
        const photo culled = studio_shoot(set);
        set->renderer = plain;
        const photo whole = studio_shoot(set);
        set->renderer = own;
        assert_true(count_red(&whole) > 200);
        // A few texels at the edge of a shadow may be rounded the other way.
        assert_in_range(photo_differences(&culled, &whole, 24), 0, 40);
    }
    sp_renderer_destroy(plain);
}

// The sun is 45 degrees high, toward -X and +Z.
static void an_object_out_of_view_casts_its_shadow_into_view(void **state) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, 10, 10}, (sp_vec3){0});
    const photo clear = studio_shoot(set);
    studio_add(set, "box", (sp_vec3){-50, 70, 50}, (sp_vec3){4, 1, 4}, (sp_vec3){1, 0, 0});
    const photo shaded = studio_shoot(set);
    assert_int_equal(count_red(&shaded), 0);
    assert_true(linear_light(photo_at(&shaded, set, (sp_vec3){0})[0]) <
                0.5 * linear_light(photo_at(&clear, set, (sp_vec3){0})[0]));
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(culling_changes_no_picture),
        cmocka_unit_test(an_object_out_of_view_casts_its_shadow_into_view),
    };
    return studio_run_at(SP_QUALITY_MEDIUM, tests, G_N_ELEMENTS(tests));
}
