// One trace at the origin, and again at UTM coordinates with epoch times.
#include "support/replay.h"
#include "support/studio.h"
#include "ui/compositor.h"
#include "ui/picking.h"

#include <glad/gl.h>

static const sp_size size = {STUDIO_WIDTH, STUDIO_HEIGHT};

// Places and times that move with the site are written after an @.
static const char level_site[] =
    "CLASS Truck dump-truck; CLASS Block box SIZE (3,4,2); CLASS Stone box;\n"
    "PATH Haul @(-14,0,5) @(6,0,6) @(14,1,-6); SET PATH Haul WIDTH 4;\n"
    "CREATE T Truck; CREATE B Block; PLACE B AT @(-4,0,-3); DUST D T; WIND (1,0,0.5);\n"
    "FUZZYOBJECT Tip; PLACE Tip AT @(3,5,-2); DIRT Tip; SETRATE Tip 200;\n"
    "FUZZYOBJECT Rocks; PLACE Rocks AT @(-9,4,0); SETLOOK Rocks MODEL Stone; SETSIZE Rocks 0.8;\n"
    "SETVELOCITY Rocks (1,2,0); SETRATE Rocks 4;\n"
    "TIME @0; MOVE T Haul 6; TIME @4; RAIN 10; SNOW 1; TIME @8;";

static const char pit[] =
    "CLASS Truck dump-truck; PATH Ramp @(-25,0,0) @(0,-3,0) @(8,-3,8); SET PATH Ramp WIDTH 6;\n"
    "TERRAIN FROMPATHS; CREATE T Truck; TIME @0; MOVE T Ramp 6; TIME @8;";

typedef struct shift {
    sp_vec3 place;
    double time;
} shift;

static gboolean write_shifted(const GMatchInfo *match, GString *out, gpointer data) {
    const shift *by = data;
    g_auto(GStrv) words = g_match_info_fetch_all(match);
    if (g_strv_length(words) > 2)
        g_string_append_printf(out, "(%.3f,%.3f,%.3f)", g_strtod(words[2], NULL) + by->place.x,
                               g_strtod(words[3], NULL) + by->place.y,
                               g_strtod(words[4], NULL) + by->place.z);
    else
        g_string_append_printf(out, "%.3f", g_strtod(words[1], NULL) + by->time);
    return FALSE;
}

static replay *shifted(const char *text, shift by) {
    g_autoptr(GRegex) marked = g_regex_new("@(?:(\\d+)|\\((.+?),(.+?),(.+?)\\))", 0, 0, NULL);
    g_autofree char *moved = g_regex_replace_eval(marked, text, -1, 0, 0, write_shifted, &by, NULL);
    return replay_of(moved);
}

enum { PICKS = 12 };

typedef struct seen {
    photo picture;
    sp_pick picks[PICKS * PICKS]; // from the shift
} seen;

static seen look(const studio *set, const char *text, shift by, double time, const char *view) {
    g_autoptr(replay) run = shifted(text, by);
    const sp_frame *frame = frame_at(run, by.time + time);
    const sp_render_params params = {
        .view = sp_auto_camera_view(run->trace, frame, &(sp_framing){.view = view}, size),
        .size = size,
        .selected = SP_NO_ID,
        .framebuffer = sp_headless_framebuffer(set->headless)};
    seen found;
    assert_true(sp_compositor_draw(set->compositor, run->trace, frame, &params, 0, NULL));
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, found.picture.pixels);
    sp_renderer_clear_caches(set->renderer);
    for (int i = 0; i < PICKS * PICKS; i++) {
        const int row = i / PICKS;
        found.picks[i] =
            sp_pick_at(frame, &params.view, size, (i % PICKS + 0.5) * size.width / PICKS,
                       (row + 0.5) * size.height / PICKS, 4);
        found.picks[i].point = sp_subtract(found.picks[i].point, by.place);
    }
    return found;
}

static void compare(const studio *set, const char *text, double height, double time,
                    const char *view) {
    const shift far = {{512345.678, height, -4567890.123}, 1700000123.25};
    const seen here = look(set, text, (shift){0}, time, view);
    const seen there = look(set, text, far, time, view);
    assert_near(photo_differences(&here.picture, &there.picture, 2), 0, 10);
    int objects = 0;
    for (int i = 0; i < PICKS * PICKS; i++) {
        assert_int_equal(here.picks[i].object, there.picks[i].object);
        assert_near(sp_distance(here.picks[i].point, there.picks[i].point), 0, 1e-3);
        objects += here.picks[i].object != SP_NO_ID;
    }
    assert_true(objects > 0);
}

static void meshes_particles_shadows_and_soil_are_the_same(void **state) {
    compare(*state, level_site, 0, 3, "home");
    compare(*state, level_site, 0, 3, "plan");
}

static void weather_is_the_same(void **state) {
    compare(*state, level_site, 0, 7, "home");
}

static void a_pit_high_above_the_sea_is_the_same(void **state) {
    compare(*state, pit, 1432.1, 4, "home");
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_particles_shadows_and_soil_are_the_same),
        cmocka_unit_test(weather_is_the_same),
        cmocka_unit_test(a_pit_high_above_the_sea_is_the_same),
    };
    return studio_run_at(SP_QUALITY_MEDIUM, tests, G_N_ELEMENTS(tests));
}
