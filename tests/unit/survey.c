// The one rule with the statements that read a site's files, and the bytes of an importer's answer.
#include "assets/survey_file.h"
#include "support/replay.h"

static const char *const site[] = {
    "UP Z;  CRS EPSG:32633;  TERRAIN ground.tif;",
    "CLASS Truck dump-truck;  SET CLASS Truck DRAPE;  CREATE T Truck;",
    "TIME 0;  PATH Road FILE road.dxf;  MOVE T Road 9;  AFTER 1.5 SITEPLAN road.dxf;",
    "AFTER 1 CUT Cutting SURFACE design.xml Formation LIFT 5;",
    "TIME 2;  TRANSFER 600 3 FROM Cutting;  PAUSE T;",
    "TIME 4;  RESUME T;  AFTER 2 TERRAIN design.xml CELL 2;",
    "TIME 8;"};

enum { TIMES = 8 };

static replay *open_site(size_t lines) {
    replay *run = replay_open((sp_trace_options){.folder = "docs/examples/survey"});
    for (size_t i = 0; i < lines; i++)
        replay_feed(run, site[i]);
    return run;
}

static uint64_t hash_at(replay *run, int step) {
    return sp_frame_hash(frame_at(run, step + 0.25));
}

TEST(a_site_from_files_gives_one_hash_by_every_route) {
    g_autoptr(replay) played = open_site(G_N_ELEMENTS(site));
    sp_trace_finish(played->trace);
    assert_int_equal(played->diagnostics.count, 0);
    uint64_t hashes[TIMES];
    for (int step = 0; step < TIMES; step++)
        hashes[step] = hash_at(played, step);
    assert_int_equal(frame_at(played, 1)->plan_count, 0);
    assert_int_equal(frame_at(played, 2)->plan_count, 1);
    const uint64_t uncut = frame_at(played, 1)->terrain->digest;
    assert_true(frame_at(played, 3)->terrain->digest != uncut);

    g_autoptr(replay) reversed = open_site(G_N_ELEMENTS(site));
    sp_trace_finish(reversed->trace);
    sp_player_destroy(reversed->player);
    reversed->player = sp_player_create(reversed->trace, &(sp_player_options){3, 4});
    for (int step = TIMES - 1; step >= 0; step--)
        assert_int_equal(hash_at(reversed, step), hashes[step]);

    g_autoptr(replay) piped = open_site(0);
    int next = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(site); i++) {
        replay_feed(piped, site[i]);
        const double edge = sp_trace_progress(piped->trace).end;
        frame_at(piped, edge + 0.5);
        for (; next < TIMES && next + 0.25 < edge; next++)
            assert_int_equal(hash_at(piped, next), hashes[next]);
    }
    assert_int_equal(next, TIMES);
}

static sp_slice serialized_example(void) {
    const sp_survey_answer answer = {.crs = "EPSG:32633",
                                     .warnings = {(char *[]){"is odd"}, 1, 1},
                                     .sidecars = {(char *[]){"a.prj"}, 1, 1},
                                     .points = {(sp_vec3[]){{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, 3, 3},
                                     .triangles = {(uint32_t[]){0, 2, 1}, 3, 3},
                                     .raster = {{10, 20, 30}, {2, 3}, 2, 1},
                                     .heights = {(float[]){5, NAN}, 2, 2}};
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    assert_true(sp_serialize_survey(stream, &answer));
    fclose(stream);
    return (sp_slice){bytes, length};
}

TEST(an_answer_comes_back_whole) {
    const sp_slice bytes = serialized_example();
    sp_survey_answer answer = {0};
    assert_true(sp_deserialize_survey(bytes, &answer));
    assert_null(answer.error);
    assert_string_equal(answer.crs, "EPSG:32633");
    assert_string_equal(answer.warnings.items[0], "is odd");
    assert_string_equal(answer.sidecars.items[0], "a.prj");
    assert_true(answer.points.items[answer.triangles.items[1]].z == 9);
    assert_true(answer.raster.spacing[1] == 3 && answer.heights.items[0] == 5);
    sp_survey_answer_release(&answer);
    free((char *)bytes.text);
}

TEST(an_answer_that_is_cut_short_or_changed_is_refused_or_sound) {
    const sp_slice whole = serialized_example();
    for (size_t at = 0; at < whole.length; at++) {
        sp_survey_answer answer = {0};
        assert_false(sp_deserialize_survey((sp_slice){whole.text, at}, &answer));
        SP_AUTOFREE char *changed = sp_duplicate(whole.text, whole.length);
        changed[at] ^= 0x41;
        if (!sp_deserialize_survey((sp_slice){changed, whole.length}, &answer))
            continue;
        sp_each(corner, &answer.triangles) assert_true(*corner < answer.points.count);
        assert_int_equal(answer.heights.count, answer.raster.columns * answer.raster.rows);
        sp_survey_answer_release(&answer);
    }
    free((char *)whole.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_site_from_files_gives_one_hash_by_every_route),
        cmocka_unit_test(an_answer_comes_back_whole),
        cmocka_unit_test(an_answer_that_is_cut_short_or_changed_is_refused_or_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
