// DEMOLISH and BLAST among the other statements, and the one rule.
#include "siteplay/demolition.h"
#include "base/random.h"
#include "ground/tiles.h"
#include "siteplay/deposit.h"
#include "support/replay.h"

#define BLOCK "CLASS B box SIZE (20,30,20); CREATE T B; PLACE T AT (0,0,0); TIME 0;\n"

static sp_demolition demolition_at(replay *run, double time) {
    const sp_demolitions *all = frame_at(run, time)->demolitions;
    assert_true(all && all->count == 1);
    return all->items[0];
}

static size_t drawn(replay *run, double time, const char *name) {
    const sp_id id = object_at(run, time, name)->id;
    const sp_frame *frame = frame_at(run, time);
    size_t count = 0;
    for (size_t i = 0; i < frame->instance_count; i++)
        count += frame->instances[i].object == id;
    return count;
}

TEST(it_starts_at_once_and_is_at_rest_when_its_time_is_up) {
    static const double durations[] = {0.5, 10, 7200};
    for (size_t i = 0; i < G_N_ELEMENTS(durations); i++) {
        const double d = durations[i];
        g_autofree char *text = g_strdup_printf(BLOCK "TIME 5; DEMOLISH T %g PIECES 50;", d);
        g_autoptr(replay) run = replay_of(text);
        assert_null(frame_at(run, 4.999)->demolitions);
        assert_near(demolition_at(run, 5).top, 30, 1e-4);
        assert_near(demolition_at(run, 5).volume, 12000, 0.1);
        const double half = demolition_at(run, 5 + d / 2).top;
        const double last = demolition_at(run, 5 + d).top;
        assert_true(half < 28 && last < half && last < 15);
        assert_true(last == demolition_at(run, 1e9).top);
        assert_true(sp_trace_progress(run->trace).end == 5 + d);
    }
}

TEST(no_time_leaves_the_rubble_and_no_dust) {
    g_autoptr(replay) run = replay_of(BLOCK "DEMOLISH T 0 PIECES 50;");
    assert_true(demolition_at(run, 0).top < 15);
    assert_int_equal(frame_at(run, 1)->demolitions->cloud_count, 0);
}

TEST(it_takes_the_object_as_it_is_scaled_turned_and_carried) {
    g_autoptr(replay) run = replay_of(BLOCK "CLASS E empty; CREATE P E; PLACE P AT (5,2,5);"
                                            "HORIZORIENT P 33; ATTACH T P (0,1,0);"
                                            "SCALE T (2,0.5,-1) 0; DEMOLISH T 5 PIECES 30;");
    const sp_demolition own = demolition_at(run, 0);
    assert_near(own.volume, 12000, 0.1);
    assert_near(own.top, 18, 1e-4);
    assert_int_equal(own.debris, 47); // 75 / 1.6
}

TEST(a_basement_stays_in_the_ground_and_does_not_swell_the_pile) {
    g_autoptr(replay) run = replay_of(BLOCK "PLACE T AT (0,-22,0); DEMOLISH T 5 PIECES 400;");
    assert_near(demolition_at(run, 0).top, 8, 1e-4);
    assert_int_equal(demolition_at(run, 0).debris, 44);
    assert_true(demolition_at(run, 5).top > 0 && demolition_at(run, 5).top < 8);
    assert_true(frame_at(run, 5)->terrain->highest < 8 / 20.0 + 0.16 * 8);
}

TEST(a_site_at_survey_coordinates_falls_the_same_way) {
    g_autoptr(replay) near = replay_of(BLOCK "DEMOLISH T 5 PIECES 40;");
    g_autoptr(replay) far =
        replay_of(BLOCK "PLACE T AT (512345.5,0,-5412345.25); DEMOLISH T 5 PIECES 40;");
    assert_near(demolition_at(near, 2).top, demolition_at(far, 2).top, 1e-6);
    // The pile is sampled on the ground's own lattice, which the site has moved across.
    assert_near(demolition_at(near, 5).top, demolition_at(far, 5).top, 0.2);
}

TEST(what_is_attached_comes_down_too_until_it_is_taken_off) {
    g_autoptr(replay) run = replay_of(
        BLOCK "CLASS K box SIZE (2,4,2); CREATE Tank K; ATTACH Tank T (0,30,0); CREATE Mast K;"
              "ATTACH Mast Tank (0,4,0); DEMOLISH T 5 PIECES 30; TIME 9; PLACE Tank AT (90,0,0);");
    assert_near(demolition_at(run, 0).top, 38, 1e-4);
    assert_near(demolition_at(run, 0).volume, 12032, 0.1);
    assert_int_equal(drawn(run, 6, "Tank") + drawn(run, 6, "Mast"), 0);
    assert_int_equal(drawn(run, 9, "Tank") + drawn(run, 9, "Mast"), 2);
}

TEST(the_rubble_can_be_hidden_faded_painted_and_cleared) {
    g_autoptr(replay) run =
        replay_of(BLOCK "COLOR T (1,0,0); DEMOLISH T 5 PIECES 30; TIME 1; HIDE T; TIME 2; SHOW T;"
                        "OPACITY T 0.5; COLOR T (0,0,1); TIME 6; DESTROY T;"
                        "TIME 7; CREATE T B; PLACE T AT (0,0,0); TIME 8; DEMOLISH T 1 PIECES 9;"
                        "TIME 10; SET OBJECT T CLASS B;");
    const sp_mesh *mesh = frame_at(run, 1e-6)->instances->part->meshes;
    assert_true(mesh->digest != 0 && mesh->vertices->color[0] > 2 * mesh->vertices->color[2]);
    assert_int_equal(drawn(run, 1.5, "T"), 0);
    const sp_frame *frame = frame_at(run, 5);
    assert_true(frame->instances[5].opacity == 0.5F && frame->instances[5].paint[2] == 1);
    frame = frame_at(run, 6);
    assert_int_equal(frame->instance_count + frame->demolitions->count, 0);
    assert_int_equal(frame->demolitions->cloud_count, 1);
    assert_int_equal(drawn(run, 7, "T"), 1);
    assert_int_equal(demolition_at(run, 9).fragments, 9);
    assert_int_equal(drawn(run, 10, "T"), 1);
}

TEST(a_blast_in_the_ground_throws_its_volume_and_can_be_cleared) {
    g_autoptr(replay) run = replay_of("TIME 0; BLAST M AT (3,0,4) VOLUME 250 THROW 30 PIECES 80;"
                                      "TIME 60; DESTROY M;");
    assert_near(demolition_at(run, 0).volume, 250, 0.01);
    assert_near(demolition_at(run, 0).top, 0, 1e-4);
    // Thrown straight up, a stone would reach half of its greatest range.
    const double flying = demolition_at(run, 1.2).top;
    assert_true(flying > 6 && flying < 17 && demolition_at(run, 59).top < flying);
    assert_null(frame_at(run, 60)->demolitions);
}

typedef struct ground_volumes {
    double cut, rubble;
} ground_volumes;

// By the midpoint rule, over a square about the origin of a site that was level.
static ground_volumes volumes_at(replay *run, double time, double half_side) {
    enum { CELLS = 300 };
    const sp_terrain *terrain = frame_at(run, time)->terrain;
    const double cell = 2 * half_side / CELLS;
    ground_volumes sum = {0};
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++) {
            const sp_ground_point at = sp_ground_point_at(
                terrain, (column + 0.5) * cell - half_side, (row + 0.5) * cell - half_side);
            sum.cut -= at.firm * cell * cell;
            sum.rubble += (at.height - at.firm) * cell * cell;
        }
    return sum;
}

TEST(a_blast_leaves_its_crater_with_the_bulked_rock_around_it) {
    g_autoptr(replay) run = replay_of("TIME 0; TIME 1; BLAST M AT (3,0,4) VOLUME 250 PIECES 20;"
                                      "TIME 60; DESTROY M;");
    assert_true(volumes_at(run, 0.9, 40).cut == 0);
    assert_near(volumes_at(run, 59, 40).cut, 250, 1);
    assert_near(volumes_at(run, 59, 40).rubble, 1.3 * 250, 1);
    // A cone as deep as its radius holds πr³/3.
    const double radius = cbrt(3 * 250 / G_PI);
    const sp_terrain *terrain = frame_at(run, 59)->terrain;
    assert_near(sp_terrain_height(terrain, 3, 4), -radius, 0.05);
    assert_near(sp_terrain_height(terrain, 3 + radius / 2, 4), -radius / 2, 0.05);
    assert_true(sp_terrain_height(terrain, 3 + 1.5 * radius, 4) > 0.1);
    assert_near(volumes_at(run, 60, 40).cut, 250, 1);
    assert_true(volumes_at(run, 60, 40).rubble == 0);
}

#define SHED "CLASS S box SIZE (4,3,4); CREATE T S; PLACE T AT (0,0,0); TIME 0;"
#define PEG "CLASS P box SIZE (0.1,1,0.1); SET CLASS P DRAPE UPRIGHT; CREATE Peg P;"

TEST(a_draped_peg_stands_on_rubble_until_the_rubble_is_cleared) {
    static const char *const endings[] = {"DESTROY T;", "SET OBJECT T CLASS P;"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *text = g_strconcat(
            PEG "PLACE Peg AT (1,0,1);" BLOCK "DEMOLISH T 5 PIECES 20; TIME 9;", endings[i], NULL);
        g_autoptr(replay) run = replay_of(text);
        assert_true(object_at(run, 0, "Peg")->position[1] == 0);
        // The mound is from h/23 to h/20 high there, under a heap of up to 0.16 h.
        const double height = object_at(run, 5, "Peg")->position[1];
        assert_true(height > 30 / 23.0 + 0.08 * 30 && height < 30 / 20.0 + 0.16 * 30);
        assert_near(height, sp_terrain_height(frame_at(run, 5)->terrain, 1, 1), 1e-9);
        assert_true(object_at(run, 9, "Peg")->position[1] == 0);
    }
}

TEST(piles_stack_and_each_is_cleared_by_itself_even_while_it_falls) {
    g_autoptr(replay) run =
        replay_of(SHED "BLAST T FROM (0,0,0) PIECES 5; TIME 10; CREATE U S; PLACE U AT (1,0,0);"
                       "BLAST U FROM (1,0,0) PIECES 5; TIME 20; DESTROY T; CREATE V S;"
                       "PLACE V AT (0,0,1); DEMOLISH V 10 PIECES 5; TIME 27; DESTROY V; TIME 40;");
    assert_near(volumes_at(run, 19, 20).rubble, 2 * 1.3 * 48, 0.3);
    assert_near(volumes_at(run, 20, 20).rubble, 1.3 * 48, 0.5);
    assert_true(volumes_at(run, 26.9, 20).rubble > 1.3 * 48 + 3);
    assert_near(volumes_at(run, 40, 20).rubble, 1.3 * 48, 0.7);
}

#define CLEARING                                                                                   \
    SHED "CLASS Lo loader; CLASS Tr dump-truck; CREATE L Lo; PLACE L AT (-18,0,0);"                \
         "CREATE U Tr; PLACE U AT (-18,0,8); SCALE T (1.5,1.5,1.5) 0; DEMOLISH T 3 PIECES 60;"     \
         "TIME 10; REPEAT 20 30 DIG L (0,0,0) U 30 VOLUME 3; TIME 700;"

TEST(rubble_is_dug_away_with_its_fragments_and_the_balance_closes) {
    g_autoptr(replay) run = replay_with((sp_trace_options){0},
                                        CLEARING "CREATE V S; PLACE V AT (0,0,0); DEMOLISH V 0;");
    const double whole = volumes_at(run, 9, 15).rubble;
    const size_t pieces = drawn(run, 9, "T");
    assert_true(whole > 12 && whole < 20 * 3 && pieces > 60);
    assert_near(volumes_at(run, 130, 15).rubble, whole - 12, 0.05);
    assert_in_range(drawn(run, 130, "T"), 1, pieces - 1);
    const sp_deposits *deposits = frame_at(run, 130)->deposits;
    assert_near(deposits->material.dug, 12, 1e-3);
    assert_near(deposits->material.held, deposits->material.dug + deposits->material.supplied,
                1e-9);
    assert_true(deposits->heaped == 0);
    assert_near(volumes_at(run, 699, 15).rubble, 0, 0.01);
    assert_int_equal(drawn(run, 699, "T"), 0);
    assert_int_equal(drawn(run, 700, "T"), 0);
}

TEST(odd_models_and_numbers_stay_finite) {
    static const char *const odd[] = {
        "CLASS E empty; SET OBJECT T CLASS E; DEMOLISH T 5",
        "SCALE T (1,0,1) 0; DEMOLISH T 5 PIECES 20",
        "SCALE T (0,1,1) 0; DEMOLISH T 5 PIECES 20 TOPPLE 0",
        "SCALE T (0,1,0) 0; BLAST T FROM (0,0,0)",
        "SCALE T (0,0,0) 0; DEMOLISH T 5",
        "SCALE T (1e-6,1e-6,1e-6) 0; DEMOLISH T 1e12 PIECES 20",
        "SCALE T (1e-9,100,1e-9) 0; DEMOLISH T 1e-9 PIECES 20",
        "PLACE T AT (1e12,1e12,-1e12); DEMOLISH T 5 PIECES 20",
        "PLACE T AT (0,-500,0); DEMOLISH T 5 PIECES 20",
        "PLACE T AT (0,-500,0); BLAST T FROM (1e12,0,0) PIECES 20 THROW 1e4",
        "VERTORIENT T 120; DEMOLISH T 5 PIECES 1 DUST 4",
        "WIND (1e12,1e12,0); BLAST T FROM (0,15,0) THROW 0 PIECES 1",
        "BLAST M AT (0,0,0) VOLUME 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(odd); i++) {
        g_autofree char *text = g_strdup_printf(BLOCK "%s;", odd[i]);
        g_autoptr(replay) run = replay_of(text);
        for (int time = 0; time < 9; time += 2) {
            const sp_demolition own = demolition_at(run, time);
            const sp_frame *frame = frame_at(run, time);
            double sum = own.top + own.volume;
            for (const sp_instance *at = frame->instances;
                 at < frame->instances + frame->instance_count; at++)
                sum += at->position[0] + at->position[1] + at->axes[0][0] + at->paint[3];
            for (size_t k = 0;
                 frame->demolitions->cloud_count && k < frame->demolitions->clouds->live; k++)
                sum += particle_of(frame->demolitions->clouds, k).position[1];
            if (!isfinite(sum))
                fail_msg("%s, at %d", odd[i], time);
        }
    }
}

TEST(what_cannot_be_demolished_is_refused_with_the_reason) {
    static const struct {
        const char *text;
        sp_code code;
        const char *words;
    } faults[] = {
        {"DEMOLISH T 5; DEMOLISH T 5", SP_CODE_WRONG_OBJECT, "already"},
        {"CREATE U B; ATTACH U T; DEMOLISH T 5; BLAST U FROM (0,0,0)", SP_CODE_WRONG_OBJECT,
         "already"},
        {"CREATE U B; DEMOLISH U 5", SP_CODE_WRONG_OBJECT, "not been placed"},
        {"FUZZYOBJECT F; DEMOLISH F 5", SP_CODE_WRONG_OBJECT, "fluid"},
        {"BLAST T AT (0,0,0)", SP_CODE_NAME_IN_USE, "'T'"},
        {"DEMOLISH T -1", SP_CODE_OUT_OF_RANGE, "duration"},
        {"DEMOLISH T 5 IMPLODE TOPPLE 0", SP_CODE_BAD_ARGUMENT, "not both"},
        {"DEMOLISH T 5 PIECES 0", SP_CODE_OUT_OF_RANGE, "from 1"},
        {"DEMOLISH T 5 PIECES 1e9", SP_CODE_OUT_OF_RANGE, "limit of 20000"},
        {"SCALE T (1e9,1,1) 0; DEMOLISH T 5", SP_CODE_LIMIT, "100 km"},
        {"BLAST M AT (0,0,0) PIECES 2e4; BLAST N AT (0,0,0) PIECES 2e4; DEMOLISH T 5 PIECES 2e4",
         SP_CODE_LIMIT, "60000"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *text = g_strdup_printf(BLOCK "%s;", faults[i].text);
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, text);
        assert_one_diagnostic(run, faults[i].code, 2, faults[i].words);
    }
}

static const char busy_site[] =
    "SEED 4; TERRAIN cone SIZE (160,9,160) CELL 4; CLASS B building; CLASS C chimney;"
    "CREATE T B; PLACE T AT (0,8,0); CREATE S C; PLACE S AT (50,3,0); HORIZORIENT S 20;"
    "TIME 1; DEMOLISH T 6 PIECES 60; WIND (2,0,0); TIME 3; DEMOLISH S 7 TOPPLE 70 PIECES 40;"
    "TIME 5; WIND (0,0,3); BLAST M AT (-40,4,0) PIECES 30; TIME 8; DESTROY S;"
    "CLASS E excavator; CLASS D dump-truck; CREATE X E; PLACE X AT (-7,8,0); CREATE U D;"
    "PLACE U AT (-7,8,7);" PEG
    "PLACE Peg AT (0,0,1); REPEAT 3 10 DIG X (0,8,0) U 10 VOLUME 9; TIME 40;";

static const double times[] = {0.5, 1, 2.7, 3, 4.99, 5, 6.5, 8, 13, 39};

static uint64_t digest(sp_player *player, double time) {
    const uint64_t bare = sp_frame_hash(sp_player_frame(player, time, SP_WITH_PARTICLES));
    const sp_frame *frame = sp_player_frame(player, time, SP_WITH_INSTANCES | SP_WITH_PARTICLES);
    assert_int_equal(sp_frame_hash(frame), bare);
    uint64_t hash = bare;
    for (const sp_instance *at = frame->instances; at < frame->instances + frame->instance_count;
         at++) {
        hash = sp_hash_number(sp_hash_number(hash, at->position[1]), at->axes[0][2]);
        hash = sp_hash_word(sp_hash_number(hash, at->paint[3]), at->part->meshes->digest);
    }
    return hash;
}

TEST(seeking_reversing_preparing_and_piping_give_the_same_bits) {
    enum { TIMES = G_N_ELEMENTS(times) };
    g_autoptr(replay) run = replay_of(busy_site);
    uint64_t sought[TIMES];
    for (int i = 0; i < TIMES; i++) {
        sp_player *fresh = sp_player_create(run->trace, &(sp_player_options){.threads = 1 + i % 2});
        sought[i] = digest(fresh, times[i]);
        assert_true(i == 0 || sought[i] != sought[i - 1]);
        sp_player_destroy(fresh);
    }
    // With no time to spare, each turn is one short step.
    int turns = 0;
    while (sp_player_prepare(run->player, 6, -1) < 1)
        turns++;

    assert_true(turns > 300);
    for (int i = TIMES - 1; i >= 0; i--)
        assert_int_equal(digest(run->player, times[i]), sought[i]);

    g_autoptr(replay) live = replay_open((sp_trace_options){0});
    int next = 0;
    for (const char *at = busy_site; *at; at++) {
        sp_trace_feed(live->trace, at, 1);
        const double edge = sp_trace_progress(live->trace).end;
        if (*at == ';')
            digest(live->player, edge + 2);
        for (; next < TIMES && times[next] < edge; next++)
            assert_int_equal(digest(live->player, times[next]), sought[next]);
    }
    assert_int_equal(next, TIMES);
}

TEST(another_seed_gives_another_collapse) {
    g_autoptr(replay) first = replay_of("SEED 1;" BLOCK "DEMOLISH T 5 PIECES 20;");
    g_autoptr(replay) second = replay_of("SEED 2;" BLOCK "DEMOLISH T 5 PIECES 20;");
    assert_true(demolition_at(first, 5).top != demolition_at(second, 5).top);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_starts_at_once_and_is_at_rest_when_its_time_is_up),
        cmocka_unit_test(no_time_leaves_the_rubble_and_no_dust),
        cmocka_unit_test(it_takes_the_object_as_it_is_scaled_turned_and_carried),
        cmocka_unit_test(a_basement_stays_in_the_ground_and_does_not_swell_the_pile),
        cmocka_unit_test(a_site_at_survey_coordinates_falls_the_same_way),
        cmocka_unit_test(what_is_attached_comes_down_too_until_it_is_taken_off),
        cmocka_unit_test(the_rubble_can_be_hidden_faded_painted_and_cleared),
        cmocka_unit_test(a_blast_in_the_ground_throws_its_volume_and_can_be_cleared),
        cmocka_unit_test(a_blast_leaves_its_crater_with_the_bulked_rock_around_it),
        cmocka_unit_test(a_draped_peg_stands_on_rubble_until_the_rubble_is_cleared),
        cmocka_unit_test(piles_stack_and_each_is_cleared_by_itself_even_while_it_falls),
        cmocka_unit_test(rubble_is_dug_away_with_its_fragments_and_the_balance_closes),
        cmocka_unit_test(odd_models_and_numbers_stay_finite),
        cmocka_unit_test(what_cannot_be_demolished_is_refused_with_the_reason),
        cmocka_unit_test(seeking_reversing_preparing_and_piping_give_the_same_bits),
        cmocka_unit_test(another_seed_gives_another_collapse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
