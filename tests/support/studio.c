#include "support/studio.h"

#include <glad/gl.h>

static const sp_size size = {STUDIO_WIDTH, STUDIO_HEIGHT};

static void require(bool succeeded, char *const *error) {
    if (!succeeded)
        g_error("%s", *error);
}

static studio *studio_open(sp_quality quality) {
    char *error = NULL;
    studio *set = g_new0(studio, 1);
    set->headless = sp_headless_create(size, (sp_device){.kind = SP_DEVICE_BEST}, &error);
    require(set->headless, &error);
    set->compositor = sp_compositor_create(quality, &error);
    require(set->compositor, &error);
    set->renderer = sp_compositor_renderer(set->compositor);
    set->library = sp_library_create((const char *const[]){NULL});
    return set;
}

static void studio_close(studio *set) {
    sp_compositor_destroy(set->compositor);
    sp_headless_destroy(set->headless);
    sp_library_destroy(set->library);
    g_free(set);
}

int studio_run_at(sp_quality quality, struct CMUnitTest *tests, size_t count) {
    studio *set = studio_open(quality);
    for (size_t i = 0; i < count; i++)
        tests[i].initial_state = set;
    print_message("quality %d\n", quality);
    const int failures = _cmocka_run_group_tests("pictures", tests, count, NULL, NULL);
    studio_close(set);
    return failures;
}

int studio_run(struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (sp_quality quality = SP_QUALITY_LOW; quality <= SP_QUALITY_HIGH; quality++)
        failures += studio_run_at(quality, tests, count);
    return failures;
}

void studio_reset(studio *set, sp_vec3 eye, sp_vec3 target) {
    set->frame = (sp_frame){.instances = set->instances, .fluids = set->fluids};
    set->params = (sp_render_params){.view = {.eye = eye, .target = target, .field_of_view = 45},
                                     .size = size,
                                     .selected = SP_NO_ID,
                                     .framebuffer = sp_headless_framebuffer(set->headless)};
}

const sp_model *studio_model(studio *set, const char *name) {
    sp_text_list warnings = {0};
    const sp_model *model =
        sp_library_model(set->library, NULL, name, &(sp_fit){.scale = 1}, &warnings);
    assert_int_equal(warnings.count, 0);
    return model;
}

sp_instance *studio_add(studio *set, const char *shape, sp_vec3 base, sp_vec3 extent,
                        sp_vec3 color) {
    assert_true(set->frame.instance_count < STUDIO_CAPACITY);
    sp_instance *instance = &set->instances[set->frame.instance_count];
    *instance = (sp_instance){
        .part = studio_model(set, shape)->parts,
        .position = {base.x, base.y, base.z},
        .axes = {{(float)extent.x, 0, 0}, {0, (float)extent.y, 0}, {0, 0, (float)extent.z}},
        .paint = {(float)color.x, (float)color.y, (float)color.z, 1},
        .opacity = 1,
        .object = (sp_id)set->frame.instance_count++,
        .magnifier = -1,
    };
    return instance;
}

sp_fluid *studio_pour(studio *set, sp_look look, const sp_particle *particles, size_t count) {
    const size_t index = set->frame.fluid_count++;
    assert_true(index < STUDIO_CAPACITY);
    set->batches[index] = (sp_batch){.particles = particles, .count = count};
    set->fluids[index] = (sp_fluid){.live = count,
                                    .batches = &set->batches[index],
                                    .batch_count = 1,
                                    .visible = true,
                                    .look = look};
    return &set->fluids[index];
}

photo studio_shoot(studio *set) {
    char *error = NULL;
    require(sp_renderer_draw(set->renderer, &set->frame, &set->params, &error), &error);
    photo picture;
    glReadPixels(0, 0, STUDIO_WIDTH, STUDIO_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return picture;
}

const uint8_t *photo_at(const photo *picture, const studio *set, sp_vec3 point) {
    double x = 0;
    double y = 0;
    assert_true(sp_view_project(&set->params.view, size, point, &x, &y));
    assert_true(x >= 0 && x < STUDIO_WIDTH && y >= 0 && y < STUDIO_HEIGHT);
    return picture->pixels[STUDIO_HEIGHT - 1 - (int)y][(int)x];
}

int photo_differences(const photo *a, const photo *b, int within) {
    int count = 0;
    for (int y = 0; y < STUDIO_HEIGHT; y++) {
        for (int x = 0; x < STUDIO_WIDTH; x++) {
            const uint8_t *p = a->pixels[y][x];
            const uint8_t *q = b->pixels[y][x];
            count += MAX(abs(p[0] - q[0]), MAX(abs(p[1] - q[1]), abs(p[2] - q[2]))) > within;
        }
    }
    return count;
}

bool is_red(const uint8_t *pixel) {
    return pixel[0] > 100 && pixel[0] > 2 * pixel[1] && pixel[0] > 2 * pixel[2];
}

int count_red(const photo *picture) {
    int count = 0;
    for (int y = 0; y < STUDIO_HEIGHT; y++)
        for (int x = 0; x < STUDIO_WIDTH; x++)
            count += is_red(picture->pixels[y][x]);
    return count;
}

double linear_light(uint8_t byte) {
    const double value = byte / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}
