// What a software driver is spared must not show: its pictures, against those of the same driver
// under a GPU's name, which is given every triangle.
#include "render/silhouettes.h"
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

static int draw_map(sp_silhouettes *map, const sp_mesh_instances *instances, sp_vec3 corner) {
    const sp_shadow_view view = {.light = {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
                                 .x = corner.x,
                                 .y = -corner.z,
                                 .texel = 0.125,
                                 .size = {160, 160},
                                 .near = -50,
                                 .far = 50};
    sp_silhouettes_begin(map, &view);
    sp_each(instance, &instances->all)
        assert_true(sp_silhouettes_add(map, instance, instance->mesh->lod.levels));
    return (int)map->drawn;
}

// The sun is overhead here, and the map's corner is at (-10, 0, 10) in the world.
static void only_a_caster_that_has_moved_is_drawn_again(void **state) {
    studio *set = *state;
    studio_reset(set, (sp_vec3){0, 10, 10}, (sp_vec3){0});
    studio_add(set, "sphere", (sp_vec3){-4, 0, 0}, (sp_vec3){3, 3, 3}, (sp_vec3){1, 0, 0});
    sp_instance *box = studio_add(set, "box", (sp_vec3){4, 0, 0}, (sp_vec3){2, 5, 4}, (sp_vec3){0});
    const sp_quality_preset preset = sp_preset_for(SP_QUALITY_MEDIUM, "llvmpipe");
    sp_gpu_cache cache = {.preset = &preset};
    sp_mesh_instances instances = {0};
    sp_silhouettes map = {0};
    static const struct {
        sp_vec3 eye;
        double box_x;
        int drawn;
    } steps[] = {{{0, 10, 10}, 4, 2}, {{3.3, 7.1, 21.7}, 4, 0}, {{3.3, 7.1, 21.7}, 4.03, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const sp_vec3 eye = set->params.view.eye = steps[i].eye;
        box->position[0] = steps[i].box_x;
        const sp_draw_context context = {
            .frame = &set->frame, .camera = sp_camera_from(&set->params.view, set->params.size)};
        sp_instances_gather(&instances, &context, &cache);
        assert_int_equal(draw_map(&map, &instances, sp_subtract((sp_vec3){-10, 0, 10}, eye)),
                         steps[i].drawn);
        int on_top = 0;
        for (int texel = 0; texel < 160 * 160; texel++)
            on_top += fabs(map.depths.items[texel] - (50 + eye.y - 5) / 100) < 1e-5;
        assert_int_equal(on_top, 16 * 32);
    }
    sp_silhouettes_release(&map);
    sp_release(&instances.all);
    sp_gpu_cache_clear(&cache);
}

// Each picture keeps some silhouettes of the one before, and uses more or less of the maps.
static void kept_shadows_change_no_picture(void **state) {
    studio *set = *state;
    sp_renderer *own = set->renderer;
    sp_renderer *other = sp_renderer_create(SP_QUALITY_MEDIUM, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int i = 0; i < 24; i++) {
        const double angle = g_rand_double_range(random, 0, 0.8);
        const double reach = i % 8 < 6 ? 14 : 5;
        studio_reset(set, (sp_vec3){reach * sin(angle), 6, reach * cos(angle)}, (sp_vec3){0, 2, 0});
        add_pile(set);
        set->frame.instance_count = (size_t)g_rand_int_range(random, 1, 15);
        set->instances[0].position[0] += g_rand_double_range(random, -9, 9);
        const photo kept = studio_shoot(set);
        sp_renderer_clear_caches(other);
        set->renderer = other;
        const photo fresh = studio_shoot(set);
        // The other renderer's maps are left holding something else.
        studio_reset(set, (sp_vec3){0, 40, 9}, (sp_vec3){0});
        studio_add(set, "box", (sp_vec3){0}, (sp_vec3){30, 1, 30}, (sp_vec3){0});
        studio_shoot(set);
        set->renderer = own;
        assert_memory_equal(&kept, &fresh, sizeof kept);
    }
    sp_renderer_destroy(other);
}

// A road's core is left unshaded for its surface to cover, so whatever was there must not show.
static void nothing_of_the_last_picture_shows_through_a_road(void **state) {
    static const double bent[][3] = {{-60, 0, 3}, {0, 0, 0}, {20, 0, -200}};
    static const double raised[][3] = {{-9, 0, 30}, {0, 3, 0}, {9, -2, -30}};
    const sp_road roads[] = {{.points = bent, .point_count = 3, .width = 9},
                             {.points = raised, .point_count = 3, .width = 5}};
    studio *set = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int i = 0; i < 20; i++) {
        const sp_vec3 eye = {g_rand_double_range(random, -9, 9), pow(1.45, i - 4),
                             g_rand_double_range(random, 2, 20)};
        photo after[2];
        for (int paint = 0; paint < 2; paint++) {
            studio_reset(set, (sp_vec3){0, 1, 3}, (sp_vec3){0, 1, 0});
            studio_add(set, "box", (sp_vec3){0, -4, 0}, (sp_vec3){20, 20, 1},
                       (sp_vec3){paint, 0, 1 - paint});
            studio_shoot(set);
            studio_reset(set, eye, (sp_vec3){0});
            set->params.view.plan = i % 5 == 4;
            set->frame.roads = roads;
            set->frame.road_count = G_N_ELEMENTS(roads);
            after[paint] = studio_shoot(set);
        }
        assert_memory_equal(&after[0], &after[1], sizeof after[0]);
    }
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
        cmocka_unit_test(only_a_caster_that_has_moved_is_drawn_again),
        cmocka_unit_test(kept_shadows_change_no_picture),
        cmocka_unit_test(nothing_of_the_last_picture_shows_through_a_road),
        cmocka_unit_test(an_object_out_of_view_casts_its_shadow_into_view),
    };
    return studio_run_at(SP_QUALITY_MEDIUM, tests, G_N_ELEMENTS(tests));
}
