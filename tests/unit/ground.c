// Terrain fitted to paths, draping and soil. Files are tested in system/test_terrain.py.
#include "ground/ground.h"
#include "engine/trace_state.h"
#include "ground/grid.h"
#include "support/replay.h"

#define DEGREES(radians) ((radians)*180 / G_PI)

static double height_at(replay *run, double time, double x, double z) {
    return sp_terrain_height(frame_at(run, time)->terrain, x, z);
}

static const sp_scene *scene_of(const replay *run) {
    return run->trace->scene;
}

static const sp_entity *entity_of(const replay *run, const char *name) {
    return sp_scene_find(scene_of(run), sp_slice_of(name));
}

TEST(a_cell_is_two_triangles_and_the_ground_beyond_is_level) {
    const float heights[] = {0, 0, 0, 0, 8, 0, 0, 0, 0};
    const sp_terrain peak = {{100, 50, 200}, {2, 4}, 3, 3, heights, .highest = 8};
    double rise[2];
    assert_near(sp_terrain_height(&peak, 102, 204), 58, 0);
    assert_near(sp_terrain_height(&peak, 101, 202), 54, 0); // on a diagonal that meets the peak
    assert_near(sp_terrain_height(&peak, 103, 202), 50, 0); // on one that does not
    assert_near(sp_terrain_slope(&peak, 101.5, 201, rise), 52, 0);
    assert_near(rise[0], 0, 0);
    assert_near(rise[1], 2, 0);
    assert_near(sp_terrain_height(&peak, 104, 208), 50, 0);
    assert_near(sp_terrain_height(&peak, -1e300, NAN), 50, 0);
    assert_near(sp_terrain_height(NULL, 1, 2), 0, 0);
}

// Between two circles, the solution of Laplace's equation is linear in the log of the radius.
TEST(gaps_are_filled_with_a_stretched_skin) {
    sp_grid grid = sp_grid_make(201, 201, NAN);
    for (int row = 0; row < grid.rows; row++)
        for (int column = 0; column < grid.columns; column++) {
            const double radius = hypot(column - 100, row - 100);
            if (radius <= 20 || radius >= 80)
                *sp_grid_at(&grid, column, row) = radius <= 20 ? 10 : 0;
        }
    sp_grid_fill(&grid);
    assert_near(*sp_grid_at(&grid, 140, 100), 5, 0.4);
    assert_near(*sp_grid_at(&grid, 100, 40), 10 * log(80 / 60.0) / log(4), 0.4);
    g_free(grid.values);
}

// A pit 40 m deep, with a ramp that winds one and a quarter times around it.
static char *pit(double east, double level, const char *rest) {
    GString *text = g_string_new("PATH Ramp");
    for (int i = 0; i <= 10; i++) {
        const double radius = 160 - 10 * i;
        g_string_append_printf(text, " (%.3f,%g,%.3f)", east + radius * cos(i * G_PI / 4),
                               level - 4 * i, radius * sin(i * G_PI / 4));
    }
    g_string_append_printf(text, " SMOOTH; SET PATH Ramp WIDTH 16; %s", rest);
    return g_string_free(text, FALSE);
}

TEST(a_ramp_lies_on_the_ground_across_its_whole_width) {
    for (int survey = 0; survey < 2; survey++) {
        const double east = survey * 5e6;
        const double level = survey * 1500;
        g_autofree char *text = pit(east, level, "TERRAIN FROMPATHS;");
        g_autoptr(replay) run = replay_of(text);
        const sp_frame *frame = frame_at(run, 0);
        const sp_road *road = &frame->roads[0];
        for (size_t i = 1; i + 1 < road->point_count; i++) {
            const double *p = road->points[i];
            const sp_vec3 ahead =
                sp_subtract(sp_vec3_load(road->points[i + 1]), sp_vec3_load(road->points[i - 1]));
            const sp_vec3 right = sp_normalize((sp_vec3){-ahead.z, 0, ahead.x});
            for (int side = -8; side <= 8; side += 4)
                assert_near(
                    sp_terrain_height(frame->terrain, p[0] + side * right.x, p[2] + side * right.z),
                    p[1], 0.02);
        }
        assert_near(height_at(run, 0, east + 250, 0), level, 0);
        assert_true(height_at(run, 0, east, 0) < level - 25); // the middle is dug out too
        assert_near(sp_trace_progress(run->trace).low[1], level - 40, 0.5);
    }
}

#define CAUSEWAY "PATH P (0,30,0) (400,30,0); SET PATH P WIDTH 20; TERRAIN FROMPATHS LEVEL 0 "

// The bed reaches 12 m from the middle, so at 45 degrees the toe is 42 m out.
TEST(a_fill_runs_out_at_its_slope) {
    g_autoptr(replay) run = replay_of(CAUSEWAY "SLOPE 45 BENCH 0 CELL 1;");
    for (int z = 12; z <= 50; z += 2)
        assert_near(height_at(run, 0, 200, z), fmax(42 - z, 0), 1);
    assert_near(height_at(run, 0, 400, 28), 30, 1e-6); // on the pad at its end
}

TEST(benches_have_level_berms_at_whole_benches) {
    g_autoptr(replay) run = replay_of(CAUSEWAY "BENCH 10 CELL 1;");
    int on_berm[2] = {0};
    for (int z = 12; z < 64; z++)
        for (int berm = 0; berm < 2; berm++)
            on_berm[berm] += fabs(height_at(run, 0, 200, z) - 10 * (berm + 1)) < 0.05;
    // A bench is 10 / tan 30° = 17.3 m wide, and three fifths of that is berm.
    assert_in_range(on_berm[0], 8, 13);
    assert_in_range(on_berm[1], 8, 13);
}

TEST(hoists_and_bridges_stay_in_the_air) {
    g_autoptr(replay) run =
        replay_of("PATH Over (0,9,-90) (0,9,90); PATH Under (-90,0,0) (90,0,0);"
                  "SET PATH Over WIDTH 8; SET PATH Under WIDTH 8;"
                  "PATH Hoist (80,0,80) (80,30,80); PATH Cableway (-70,20,-60) (-70,20,60);"
                  "TIME 0; TERRAIN FROMPATHS; TIME 1; TERRAIN FROMPATHS ROADSONLY;");
    assert_near(height_at(run, 0, 0, 0), 0, 0);
    assert_near(height_at(run, 0, 0, 40), 9, 0);
    assert_near(height_at(run, 0, 80, 80), 0, 0);
    assert_near(height_at(run, 0, -70, 0), 0, 0);
    assert_near(height_at(run, 0, -70, 30), 20, 0);
    assert_near(height_at(run, 1, -70, 30), 0, 0);
}

TEST(later_statements_leave_an_earlier_terrain_alone) {
    const char *early = "PATH P (0,0,0) (100,10,0); TIME 0; TIME 1; TERRAIN FROMPATHS; TIME 2;";
    g_autoptr(replay) before = replay_of(early);
    g_autofree char *text = g_strconcat(early, "SET PATH P WIDTH 30; TIME 3; TERRAIN FROMPATHS;",
                                        "TIME 4; TERRAIN NONE;", NULL);
    g_autoptr(replay) run = replay_of(text);
    assert_null(frame_at(run, 0.9)->terrain);
    assert_int_equal(sp_frame_hash(frame_at(run, 1.5)), sp_frame_hash(frame_at(before, 1.5)));
    assert_int_not_equal(sp_frame_hash(frame_at(run, 2.5)), sp_frame_hash(frame_at(run, 3)));
    assert_true(height_at(run, 2.5, 50, 14) < 2);
    assert_near(height_at(run, 3, 50, 14), 5, 1e-4);
    assert_null(frame_at(run, 4)->terrain);
    assert_near(sp_terrain_until(scene_of(run), 1), 3, 0);
    assert_true(isinf(sp_terrain_until(scene_of(run), 4)));
}

TEST(a_terrain_is_made_once) {
    g_autoptr(replay) run = replay_of("TIME 0; REPEAT 500 1 TERRAIN cone CELL 0.01;");
    const sp_terrain *first = frame_at(run, 0)->terrain;
    assert_ptr_equal(frame_at(run, 400)->terrain, first);
}

TEST(absurd_terrains_are_refused) {
    static const struct {
        const char *statement, *words;
        sp_code code;
    } cases[] = {
        {"TERRAIN FROMPATHS CELL 1e-9;", "try CELL", SP_CODE_LIMIT},
        {"TERRAIN FROMPATHS LEVEL 1e12;", "limit", SP_CODE_LIMIT},
        {"TERRAIN FROMPATHS SLOPE 90;", "from 2 to 80", SP_CODE_OUT_OF_RANGE},
        {"TERRAIN FROMPATHS ROADSONLY;", "none with a WIDTH", SP_CODE_OUT_OF_ORDER},
        {"TERRAIN FROMPATHS SIZE (1,1,1);", "SIZE", SP_CODE_BAD_ARGUMENT},
        {"TERRAIN box CELL 1e-9;", "try CELL", SP_CODE_LIMIT},
        {"TERRAIN box SIZE (1,1e12,1);", "limit", SP_CODE_LIMIT},
        {"TERRAIN box LEVEL -1e12;", "limit", SP_CODE_LIMIT},
        {"TERRAIN empty;", "covers no ground", SP_CODE_LIMIT},
        {"TERRAIN box SMOOTH;", "for an image", SP_CODE_BAD_ARGUMENT},
        {"TERRAIN a.png TURN 3;", "for a model", SP_CODE_BAD_ARGUMENT},
        {"TERRAIN a.obj;", "no such file; the ground stays", SP_CODE_BAD_FILE},
        {"TERRAIN a.pgm;", "16-bit PNG", SP_CODE_BAD_FILE},
        {"SOIL MOISTURE 1.5;", "from 0 to 1", SP_CODE_OUT_OF_RANGE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("PATH P (0,0,0) (9,1,0);\n", cases[i].statement, NULL);
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, text);
        assert_one_diagnostic(run, cases[i].code, 2, cases[i].words);
        assert_null(frame_at(run, 0)->terrain);
    }
}

TEST(soil_options_that_are_left_out_stay) {
    g_autoptr(replay) run =
        replay_of("TIME 0; SOIL DENSITY 1200 GRAIN 0.002; SOIL HUMIDITY 0.9;"
                  "TIME 5; SOIL PERMEABILITY 3e-4 POROSITY 0.2 MOISTURE 0.6; TIME 6;");
    const sp_soil early = sp_soil_at(scene_of(run), 4.9);
    const sp_soil late = sp_soil_at(scene_of(run), 5);
    assert_true(early.density == 1200 && early.humidity == 0.9 && early.moisture == 0.05);
    assert_true(late.density == 1200 && late.grain == 0.002 && late.humidity == 0.9);
    assert_true(late.permeability == 3e-4 && late.porosity == 0.2 && late.moisture == 0.6);
    assert_near(sp_soil_until(scene_of(run), 0), 5, 0);
    assert_true(isinf(sp_soil_until(scene_of(run), 5)));
}

// Around the origin the ground is the plane y = 20 + x / 5. North is -z.
#define HILLSIDE                                                                                   \
    "PATH Slope (-100,0,0) (100,40,0); SET PATH Slope WIDTH 200; TERRAIN FROMPATHS CELL 8;"        \
    "CLASS Truck dump-truck; CREATE T Truck; PATH North (0,0,40) (0,0,-40); SET PATH North DRAPE;" \
    "PATH Across (0,0,-40) (40,0,0); SET PATH Across DRAPE; PATH Flat (0,0,0) (9,0,0); TIME 0;"

#define SLOPE_ANGLE DEGREES(atan(0.2))

static void assert_stands(const sp_object *object, double height, double pitch, double roll) {
    assert_near(object->position[1], height, 1e-4);
    assert_near(object->pitch, pitch, 1e-3);
    assert_near(object->roll, roll, 1e-3);
}

TEST(a_draped_vehicle_leans_away_from_the_hill) {
    g_autoptr(replay) run = replay_of(HILLSIDE "MOVE T North 8; TIME 8; MOVE T North 8 REVERSE;");
    assert_stands(object_at(run, 4, "T"), 20, 0, -SLOPE_ANGLE); // the hill is on its right
    assert_stands(object_at(run, 12, "T"), 20, 0, SLOPE_ANGLE);
    assert_false(frame_at(run, 0)->roads[0].draped);
}

TEST(its_up_is_the_normal_of_the_ground) {
    g_autoptr(replay) run = replay_of(HILLSIDE "MOVE T Across 8; SET PATH Across WIDTH 5;");
    const sp_object *truck = object_at(run, 4, "T");
    const sp_mat3 turn = sp_rotation((sp_angles){truck->heading, truck->pitch, truck->roll});
    assert_near3(truck->position, 20, 24, -20, 1e-4);
    assert_near(truck->heading, -45, 1e-9);
    assert_near(sp_distance(turn.y, sp_normalize((sp_vec3){-0.2, 1, 0})), 0, 1e-5);
    assert_true(frame_at(run, 0)->roads[1].draped);
}

// The cone's sides rise 1 in 5, so the ends of a 10 m box on its tip are 1 m below that.
TEST(a_vehicle_spans_a_crest_on_its_wheelbase) {
    g_autoptr(replay) run =
        replay_of("TERRAIN cone SIZE (100,10,100) CELL 0.5; CLASS Plank box SIZE (10,1,0.1);"
                  "CREATE T Plank; PATH P (-20,0,0) (20,0,0); SET PATH P DRAPE; MOVE T P 40;");
    assert_near(object_at(run, 20, "T")->position[1], 9, 0.02);
    assert_near(object_at(run, 20, "T")->pitch, 0, 0.01);
    assert_near(object_at(run, 17.5, "T")->pitch, DEGREES(atan(0.1)), 0.1);
    assert_near(object_at(run, 30, "T")->pitch, -SLOPE_ANGLE, 0.1);
}

TEST(it_keeps_its_lean_until_its_next_path) {
    g_autoptr(replay) run =
        replay_of(HILLSIDE "ROTATE T ROLL 2 0; MOVE T North 8; TIME 4; SLIDE T (0,5,0) 1;"
                           "TIME 6; MOVE T Flat 4 BLEND 2;");
    assert_stands(object_at(run, 3, "T"), 20, 0, 2 - SLOPE_ANGLE);
    assert_stands(object_at(run, 5, "T"), 25, 0, 2 - SLOPE_ANGLE);
    assert_stands(object_at(run, 7, "T"), 12.5, 0, 2 - SLOPE_ANGLE / 2);
    assert_stands(object_at(run, 9, "T"), 0, 0, 2);
}

TEST(a_draped_class_stands_on_the_ground_anywhere) {
    g_autoptr(replay) run = replay_of(
        HILLSIDE "SET CLASS Truck DRAPE; PLACE T AT (0,0,0); MOVETO T (10,0,0) 2;"
                 "CLASS Tree tree; SET CLASS Tree DRAPE UPRIGHT; CREATE Oak Tree;"
                 "PLACE Oak AT (-10,0,0); TIME 3; ATTACH Oak T (0,0,4); TIME 4; DETACH Oak;");
    assert_stands(object_at(run, 1, "T"), 21, SLOPE_ANGLE, 0);
    assert_stands(object_at(run, 1, "Oak"), 18, 0, 0);
    assert_stands(object_at(run, 3, "Oak"), 22, SLOPE_ANGLE, 0);
    assert_stands(object_at(run, 4, "Oak"), 22, 0, 0);
}

TEST(changes_under_a_parked_vehicle_end_its_stillness_with_a_jump) {
    g_autoptr(replay) run =
        replay_of(HILLSIDE "PLACE T ON North; TIME 2; SET PATH North DRAPE OFF; TIME 3;"
                           "TERRAIN FROMPATHS ROADSONLY CELL 9; TIME 4; SET PATH North DRAPE;"
                           "TIME 6; TERRAIN NONE;");
    const double heights[] = {20, 0, 20, 0};
    const sp_entity *truck = entity_of(run, "T");
    for (int i = 0; i < 4; i++) {
        assert_near(object_at(run, 2 * i + 1, "T")->position[1], heights[i], 1e-4);
        assert_true(sp_still_until(scene_of(run), truck, 2 * i) == (i < 3 ? 2 * i + 2 : INFINITY));
        assert_true(sp_jumped(scene_of(run), truck, 2 * i - 0.1, 2 * i));
        assert_false(sp_jumped(scene_of(run), truck, 2 * i, 2 * i + 1.9));
    }
}

TEST(going_from_one_draped_path_to_the_next_is_no_jump) {
    g_autoptr(replay) run =
        replay_with((sp_trace_options){.check_motion = true}, HILLSIDE
                    "MOVE T North 8; TIME 8; MOVE T Across 8; TIME 16; PATH Low (40,0,0) (50,0,0);"
                    "\nMOVE T Low 1;");
    assert_false(sp_jumped(scene_of(run), entity_of(run, "T"), 7, 9));
    assert_one_diagnostic(run, SP_CODE_JUMP, 2, "jumps 28 m");
}

TEST(a_realtime_speculation_runs_on_the_same_ground) {
    const char *text = HILLSIDE "AFTER 1 MOVE T Across 8; TIME 0.5;";
    g_autoptr(replay) live = replay_open((sp_trace_options){.realtime = true});
    g_autoptr(replay) whole = replay_of(text);
    replay_feed(live, text);
    assert_int_equal(sp_frame_hash(frame_at(live, 5)), sp_frame_hash(frame_at(whole, 5)));
    assert_near(object_at(live, 5, "T")->position[1], 24, 1e-4);
}

TEST(paths_of_one_length_do_not_share_a_terrain) {
    g_autoptr(replay) run = replay_of(
        "PATH A (0,-10,0) (100,-10,0); PATH B (0,10,50) (100,10,50); TIME 0; SET PATH A WIDTH 8;"
        "TERRAIN FROMPATHS ROADSONLY LEVEL 0; TIME 1; SET PATH A WIDTH 0; SET PATH B WIDTH 8;"
        "TERRAIN FROMPATHS ROADSONLY LEVEL 0;");
    assert_near(height_at(run, 1, 50, 50), 10, 1e-4);
}

TEST(a_site_of_nine_kilometres_holds_a_narrow_trench) {
    g_autoptr(replay) run = replay_of("EXCAVATE BOX (9000,-2,0) (9020,0,20);"
                                      "PATH P (0,-2,40) (9000,-2,40); EXCAVATE PATH P 4 SLOPE 45;");
    for (int x = 10; x < 9000; x += 997) {
        assert_near(height_at(run, 0, x, 41), -2, 1e-4);
        assert_near(height_at(run, 0, x, 43), -1, 1e-4);
        assert_near(height_at(run, 0, x, 35), 0, 1e-4);
    }
    assert_near(height_at(run, 0, 9010, 10), -2, 1e-4);
}

// A cone 200 m across and 50 m high, with its tip over the origin: its sides fall 1 in 2.
#define HILL "TIME 0; TERRAIN cone SIZE (200,50,200) LEVEL 0 CELL 2; TIME 1;"

// With cells of 1 m, a bed 20 m wide reaches 12 m from its middle.
TEST(a_road_cuts_and_fills_a_terrain_as_far_as_its_slopes_run) {
    g_autoptr(replay) run = replay_of(HILL "PATH P (-300,20,0) (300,20,0); SET PATH P WIDTH 20;"
                                           "TERRAIN FROMPATHS SLOPE 45 BENCH 0 CELL 1;");
    for (int x = -200; x <= 200; x += 25)
        for (int z = -110; z <= 110; z += 2) {
            const double before = height_at(run, 0, x, z);
            const double beyond = fmax(abs(z) - 12, 0);
            assert_near(height_at(run, 1, x, z), CLAMP(before, 20 - beyond, 20 + beyond), 1e-4);
        }
}

TEST(a_ring_road_leaves_the_hill_inside_it_and_a_cliff_far_away) {
    g_autoptr(replay) run = replay_of(
        "TIME 0; TERRAIN cone SIZE (200,50,200) LEVEL 0 CELL 2;"
        "EXCAVATE BOX (150,-200,-5) (160,0,5) SLOPE 80 CELL 2; TIME 1;"
        "PATH P (-60,9,-60) (60,9,-60) (60,9,60) (-60,9,60) (-60,9,-60); TERRAIN FROMPATHS;");
    assert_near(height_at(run, 1, 60, 0), 9, 0);
    assert_near(height_at(run, 1, 156, 0), -200, 0);
    for (int z = -100; z <= 100; z += 2)
        assert_near(height_at(run, 1, 140, z), height_at(run, 0, 140, z), 0);
    g_autoptr(replay) low =
        replay_of(HILL "PATH P (-110,2,-110) (110,2,-110) (110,2,110) (-110,2,110) (-110,2,-110);"
                       "TERRAIN FROMPATHS;");
    assert_near(height_at(low, 1, 110, 0), 2, 0);
    for (int x = -96; x <= 96; x += 2)
        assert_near(height_at(low, 1, x, 4), height_at(low, 0, x, 4), 0);
}

TEST(benches_in_a_terrain_stay_between_the_road_and_the_old_ground) {
    g_autoptr(replay) run =
        replay_of(HILL "PATH P (-300,0,0) (300,0,0); TERRAIN FROMPATHS SLOPE 40 BENCH 8;");
    int on_berm = 0;
    for (int z = 0; z < 100; z++) {
        assert_true(height_at(run, 1, 0, z) <= height_at(run, 0, 0, z) + 1e-5);
        on_berm += fabs(height_at(run, 1, 0, z) - 16) < 0.05;
    }
    assert_in_range(on_berm, 4, 8); // three fifths of 8 / tan 40° is 5.7 m
}

TEST(a_later_stage_is_fitted_to_the_ground_before_the_first) {
    const char *second =
        "PATH B (0,5,-90) (0,5,90); SET PATH B WIDTH 8; TERRAIN FROMPATHS ROADSONLY;";
    g_autofree char *direct = g_strconcat(HILL, second, NULL);
    g_autofree char *staged =
        g_strconcat(HILL "PATH A (-90,5,0) (90,5,0); TERRAIN FROMPATHS; TIME 2;", second, NULL);
    g_autoptr(replay) once = replay_of(direct);
    g_autoptr(replay) twice = replay_of(staged);
    assert_near(height_at(twice, 1, 70, 0), 5, 0);
    assert_int_equal(frame_at(twice, 2)->terrain->digest, frame_at(once, 1)->terrain->digest);
}

TEST(the_same_paths_on_other_ground_make_another_terrain) {
    g_autoptr(replay) run = replay_of("PATH P (200,3,0) (260,3,0); TIME -1; TERRAIN FROMPATHS;" HILL
                                      "TERRAIN FROMPATHS;");
    assert_near(height_at(run, 1, 230, 0), 3, 0);
    assert_near(height_at(run, 1, 0, 0), 50, 0.01);
}

TEST(draped_paths_and_a_level_shape_nothing_on_a_terrain) {
    g_autoptr(replay) draped =
        replay_with((sp_trace_options){0},
                    HILL "PATH P (-90,0,0) (90,0,0); SET PATH P DRAPE;\nTERRAIN FROMPATHS;");
    assert_one_diagnostic(draped, SP_CODE_OUT_OF_REACH, 2, "draped");
    assert_near(height_at(draped, 1, 0, 0), 50, 0.01);
    g_autoptr(replay) run = replay_with((sp_trace_options){0}, HILL
                                        "PATH P (-90,0,0) (90,0,0); SET PATH P DRAPE;"
                                        "PATH Q (200,3,0) (260,3,0);\nTERRAIN FROMPATHS LEVEL 7;");
    assert_one_diagnostic(run, SP_CODE_BAD_ARGUMENT, 2, "LEVEL is not used");
    assert_near(height_at(run, 1, 0, 0), 50, 0.01);
    assert_near(height_at(run, 1, 230, 0), 3, 0);
    assert_near(height_at(run, 1, 900, 0), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_is_two_triangles_and_the_ground_beyond_is_level),
        cmocka_unit_test(gaps_are_filled_with_a_stretched_skin),
        cmocka_unit_test(a_ramp_lies_on_the_ground_across_its_whole_width),
        cmocka_unit_test(a_fill_runs_out_at_its_slope),
        cmocka_unit_test(benches_have_level_berms_at_whole_benches),
        cmocka_unit_test(hoists_and_bridges_stay_in_the_air),
        cmocka_unit_test(later_statements_leave_an_earlier_terrain_alone),
        cmocka_unit_test(a_terrain_is_made_once),
        cmocka_unit_test(absurd_terrains_are_refused),
        cmocka_unit_test(soil_options_that_are_left_out_stay),
        cmocka_unit_test(a_draped_vehicle_leans_away_from_the_hill),
        cmocka_unit_test(its_up_is_the_normal_of_the_ground),
        cmocka_unit_test(a_vehicle_spans_a_crest_on_its_wheelbase),
        cmocka_unit_test(it_keeps_its_lean_until_its_next_path),
        cmocka_unit_test(a_draped_class_stands_on_the_ground_anywhere),
        cmocka_unit_test(changes_under_a_parked_vehicle_end_its_stillness_with_a_jump),
        cmocka_unit_test(going_from_one_draped_path_to_the_next_is_no_jump),
        cmocka_unit_test(a_realtime_speculation_runs_on_the_same_ground),
        cmocka_unit_test(paths_of_one_length_do_not_share_a_terrain),
        cmocka_unit_test(a_site_of_nine_kilometres_holds_a_narrow_trench),
        cmocka_unit_test(a_road_cuts_and_fills_a_terrain_as_far_as_its_slopes_run),
        cmocka_unit_test(a_ring_road_leaves_the_hill_inside_it_and_a_cliff_far_away),
        cmocka_unit_test(benches_in_a_terrain_stay_between_the_road_and_the_old_ground),
        cmocka_unit_test(a_later_stage_is_fitted_to_the_ground_before_the_first),
        cmocka_unit_test(the_same_paths_on_other_ground_make_another_terrain),
        cmocka_unit_test(draped_paths_and_a_level_shape_nothing_on_a_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
