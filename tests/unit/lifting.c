// LIFT, ERECT and the pump's HOOKTO, judged from where frames put things.
#include "support/replay.h"
#include "support/shelf.h"

#define TOWER "CLASS K tower-crane; CREATE K K; PLACE K AT (0,0,0);"
#define CRAWLER "CLASS K crawler-crane; CREATE K K; PLACE K AT (0,0,0);"
#define GIRDER "CLASS G girder; CREATE G G; PLACE G AT (25,0,0);"
#define BLOCK "CLASS B box SIZE (2,1,2); CREATE B B; PLACE B AT (20,0,0);"
#define PUMP "CLASS P concrete-pump; CREATE P P; PLACE P AT (0,0,0); SHOW P:hose;"

// A post and a beam, both far from their pivots, which OBJ puts at the origin.
static const char portal[] = "o post\nv 8 0 0\nv 8.4 0 0\nv 8 5 0\nv 8 0 0.4\n"
                             "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
                             "o beam\nv 0 5 0\nv 8 5 0\nv 0 5.6 0\nv 0 5 0.4\n"
                             "f 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8\n";

static sp_vec3 position_at(replay *run, double time, const char *name) {
    return sp_vec3_load(object_at(run, time, name)->position);
}

static sp_vec3 at_bearing(double radius, double degrees, double height) {
    return (sp_vec3){radius * cos(degrees * G_PI / 180), height,
                     -radius * sin(degrees * G_PI / 180)};
}

static sp_vec3 random_point(GRand *random, double nearest, double farthest, double highest) {
    const double radius = g_rand_double_range(random, nearest, farthest);
    const double bearing = g_rand_double_range(random, 0, 360);
    return at_bearing(radius, bearing, g_rand_double_range(random, 0, highest));
}

static sp_vec3 in_world(const sp_instance *drawn, sp_vec3 own) {
    const sp_mat3 axes = {sp_vec3_of_floats(drawn->axes[0]), sp_vec3_of_floats(drawn->axes[1]),
                          sp_vec3_of_floats(drawn->axes[2])};
    return sp_add(sp_vec3_load(drawn->position), sp_apply(&axes, own));
}

// The drawn parts of an object that have this name; the slings are a crane's nameless parts after
// its body.
static GPtrArray *drawn_parts(replay *run, double time, const char *object, const char *part) {
    const sp_id id = object_at(run, time, object)->id;
    const sp_frame *frame = frame_at(run, time);
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < frame->instance_count; i++)
        if (frame->instances[i].object == id && strcmp(frame->instances[i].part->name, part) == 0)
            g_ptr_array_add(found, (gpointer)&frame->instances[i]);
    return found;
}

static unsigned count_drawn(replay *run, double time, const char *object, const char *part) {
    g_autoptr(GPtrArray) found = drawn_parts(run, time, object, part);
    return found->len;
}

static sp_vec3 drawn_point(replay *run, double time, const char *part, sp_vec3 own) {
    g_autoptr(GPtrArray) found = drawn_parts(run, time, "F", part);
    assert_int_equal(found->len, 1);
    return in_world(found->pdata[0], own);
}

// The load never jumps, keeps its heading, hangs plumb, and moves across only when it is high.
static void check_carry(replay *run, sp_vec3 from, sp_vec3 to, double heading) {
    sp_vec3 last = from;
    for (int step = 0; step <= 500; step++) {
        const double time = step / 5.0;
        const sp_vec3 at = position_at(run, time, "G");
        const sp_vec3 hook = position_at(run, time, "K:hook");
        const bool is_over_end =
            fmin(hypot(at.x - from.x, at.z - from.z), hypot(at.x - to.x, at.z - to.z)) < 0.05;
        assert_true(sp_distance(at, last) < 1.5);
        assert_near(object_at(run, time, "G")->heading, heading, 1e-9);
        assert_true(is_over_end || at.y > fmax(from.y, to.y) + 2.9);
        if (time >= 25 && time < 97)
            assert_near(hypot(at.x - hook.x, at.z - hook.z), 0, 1e-3);
        last = at;
    }
    assert_near3(object_at(run, 100, "G")->position, to.x, to.y, to.z, 1e-9);
    assert_null(object_at(run, 100, "G")->parent_name);
}

TEST(a_load_rises_swings_and_lands_exactly_without_turning) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < seeds(24); i++) {
        const sp_vec3 from = random_point(random, 8, 32, 6);
        const sp_vec3 to = random_point(random, 8, 32, 6);
        g_autofree char *text = g_strdup_printf(
            "%s HORIZORIENT K %u;" GIRDER "PLACE G AT (%.12f,%.12f,%.12f); HORIZORIENT G 35;"
            "LIFT K G (%.12f,%.12f,%.12f) 100;",
            i % 2 ? TOWER : CRAWLER, 50 * i, from.x, from.y, from.z, to.x, to.y, to.z);
        g_autoptr(replay) run = replay_of(text);
        check_carry(run, from, to, 35);
    }
}

static const char *write_model(void **state, const char *name, const char *text) {
    static char path[4096];
    const shelf *at = *state;
    shelve(at, name, text);
    g_snprintf(path, sizeof path, "%s/%s", at->folder, name);
    return path;
}

// A luffing boom known by its names, a telescopic boom with a rope, and a knuckle boom with none.
static void a_user_s_crane_lifts_plumb(void **state) {
#define ARM "{'name':'arm','translation':[0,2,0],'extras':{'joint':'VERT -45 35'},'children':[2]},"
    static const char *const arms[] = {
        "{'name':'boom','translation':[0,2,0],'children':[2]},"
        "{'name':'cable','translation':[25,25,0],'children':[3]},"
        "{'name':'hook','translation':[0,-5,0]}",
        ARM
        "{'name':'ram','translation':[14,14,0],'extras':{'joint':'SLIDE -5 15'},'children':[3]},"
        "{'name':'cable','children':[4]},{'name':'hook','translation':[0,-5,0]}",
        ARM
        "{'name':'fly','translation':[12,16,0],'extras':{'joint':'VERT -70 60'},'children':[3]},"
        "{'name':'tip','translation':[14,-6,0],'children':[4]},{'name':'hook'}"};
    for (size_t i = 0; i < G_N_ELEMENTS(arms); i++) {
        g_autofree char *model = g_strdelimit(
            g_strdup_printf(
                "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':["
                "{'name':'cab','mesh':0,'children':[1]},%s],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'accessors':[{"
                "'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],'bufferViews':[{"
                "'buffer':0,'byteLength':36}],'buffers':[{'byteLength':36,'uri':'data:application/"
                "octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}",
                arms[i]),
            "'", '"');
        g_autofree char *text = g_strdup_printf(
            "CLASS K \"%s\"; CREATE K K; PLACE K AT (0,0,0);" GIRDER "LIFT K G (-3,8,18) 100;",
            write_model(state, "crane.gltf", model));
        g_autoptr(replay) run = replay_of(text);
        check_carry(run, (sp_vec3){25, 0, 0}, (sp_vec3){-3, 8, 18}, 0);
    }
}

TEST(slings_run_from_the_hook_to_the_top_of_the_load) {
    g_autoptr(replay) run = replay_of(TOWER GIRDER "LIFT K G (0,0,25) 100 HEADING 90;");
    assert_int_equal(count_drawn(run, 20, "K", ""), 1);
    assert_int_equal(count_drawn(run, 99, "K", ""), 1);
    const sp_vec3 hook = position_at(run, 80, "K:hook");
    const sp_vec3 load = position_at(run, 80, "G");
    g_autoptr(GPtrArray) drawn = drawn_parts(run, 80, "K", "");
    assert_int_equal(drawn->len, 3);
    for (unsigned i = 1; i < drawn->len; i++) {
        const sp_vec3 foot = sp_subtract(in_world(drawn->pdata[i], (sp_vec3){0}), load);
        assert_near(sp_distance(in_world(drawn->pdata[i], (sp_vec3){0, 1, 0}), hook), 0, 1e-5);
        assert_near(foot.x, 0, 1e-5);
        assert_near(foot.y, 1.2, 0.03);
        assert_near(fabs(foot.z), 2.75, 0.01);
    }
    assert_near(object_at(run, 48, "G")->heading, 0, 1e-9);
    assert_near(object_at(run, 76, "G")->heading, 90, 1e-9);
}

TEST(a_bucket_hangs_by_its_eye) {
    g_autoptr(replay) run = replay_of(
        TOWER "CLASS B concrete-bucket; CREATE B B; PLACE B AT (9,0,9); LIFT K B (0,0,25) 100;");
    assert_near(position_at(run, 60, "K:hook").y - position_at(run, 60, "B").y, 2.2, 1e-3);
    assert_int_equal(count_drawn(run, 60, "K", ""), 1);
}

TEST(a_load_clears_what_is_on_its_way_and_nothing_else) {
    static const struct {
        const char *then;
        double underside;
    } cases[] = {
        {"PLACE W AT (14,0,14);", 13},
        {"PLACE W AT (-14,0,14);", 3},
        {"PLACE W AT (14,0,14); HIDE W;", 3},
        {"PLACE W AT (14,0,14); SCALE W (1,5,1) 0;", 32.9 - 1 - 1}, // the hook can rise no higher
        {"TERRAIN box SIZE (6,7,6) AT (14,0,14) CELL 1;", 8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            TOWER BLOCK "CLASS W box SIZE (3,12,3); CREATE W W; %s LIFT K B (0,0,20) 100;",
            cases[i].then);
        g_autoptr(replay) run = replay_of(text);
        assert_near(position_at(run, 62, "B").y, cases[i].underside, 0.01);
    }
}

TEST(a_lift_pauses_with_its_crane) {
#define TURNING CRAWLER GIRDER "TIME 0; LIFT K G (0,0,-15) 100 HEADING 90;"
    g_autoptr(replay) plain = replay_of(TURNING);
    g_autoptr(replay) paused = replay_of(TURNING "TIME 60; PAUSE K; TIME 90; RESUME K;");
    assert_near(sp_distance(position_at(paused, 89, "G"), position_at(plain, 60, "G")), 0, 1e-9);
    assert_near(object_at(paused, 89, "G")->heading, object_at(plain, 60, "G")->heading, 1e-9);
    assert_near(sp_distance(position_at(paused, 115, "G"), position_at(plain, 85, "G")), 0, 1e-9);
    assert_near3(object_at(paused, 130, "G")->position, 0, 0, -15, 0);
    assert_near(object_at(paused, 130, "G")->heading, 90, 1e-9);
}

TEST(a_stopped_load_stays_on_the_hook_until_it_is_taken_off) {
    g_autoptr(replay) run =
        replay_of(TURNING "TIME 60; STOP K; TIME 200; HOOKTO K (10,20,10) 10;"
                          "TIME 220; LIFT K G (-20,0,0) 50; TIME 250; DETACH G; TIME 300;");
    assert_near(sp_distance(position_at(run, 199, "G"), position_at(run, 60, "G")), 0, 0);
    assert_near(object_at(run, 215, "G")->heading, object_at(run, 60, "G")->heading, 0);
    assert_near3(object_at(run, 215, "G")->position, 10, 20 - 1.2 * 2.75 - 1.2, 10, 0.03);
    assert_near(sp_distance(position_at(run, 220.01, "G"), position_at(run, 215, "G")), 0, 0.01);
    assert_near(sp_distance(position_at(run, 300, "G"), position_at(run, 249.9999, "G")), 0, 0.01);
    assert_int_equal(count_drawn(run, 251, "K", ""), 1);
}

TEST(either_may_be_destroyed_in_mid_lift) {
    g_autoptr(replay) no_crane = replay_of(TURNING "TIME 80; DESTROY K; TIME 200;");
    assert_near(sp_distance(position_at(no_crane, 150, "G"), position_at(no_crane, 79.9999, "G")),
                0, 0.01);
    assert_null(object_at(no_crane, 150, "G")->parent_name);
    for (int time = 10; time < 100; time += 40) {
        g_autofree char *text = g_strdup_printf(TURNING "TIME %d; DESTROY G;", time);
        g_autoptr(replay) no_load = replay_of(text);
        assert_int_equal(count_drawn(no_load, time + 1, "K", ""), 1);
    }
}

TEST(a_lift_takes_no_time_other_units_or_a_load_from_a_moving_truck) {
    g_autoptr(replay) instant = replay_of(TOWER GIRDER "TIME 5; LIFT K G (0,1,9) 0 HEADING 20;");
    assert_near3(object_at(instant, 5, "G")->position, 0, 1, 9, 0);
    assert_near(object_at(instant, 5, "G")->heading, 20, 0);
    g_autoptr(replay) feet = replay_of("UNITS LENGTH ft; UNITS TIME min; UP Z;" TOWER GIRDER
                                       "TIME 0; AFTER 1 LIFT K G (0,100,10) 2;");
    assert_near3(object_at(feet, 180, "G")->position, 0, 3.048, -30.48, 1e-9);
    g_autoptr(replay) delivered =
        replay_with((sp_trace_options){.check_motion = true}, TOWER GIRDER
                    "CLASS T empty; CREATE T T; PLACE T AT (20,0,60); ATTACH G T (0,1,0);"
                    "TIME 0; MOVETO T (20,0,0) 20; LIFT K G (0,0,20) 100; TIME 60; DESTROY T;");
    assert_int_equal(delivered->diagnostics.count, 0);
    assert_near3(object_at(delivered, 30, "G")->position, 20, 1, 0, 1e-6);
    assert_near3(object_at(delivered, 100, "G")->position, 0, 0, 20, 0);
}

TEST(a_lift_that_goes_wrong_is_a_finding) {
    const sp_trace_options options = {.check_motion = true};
    g_autoptr(replay) moved = replay_with(options, TURNING "\nTIME 5; SLIDE G (0,0,9) 5;");
    assert_one_diagnostic(moved, SP_CODE_JUMP, 1, "'G' has moved 9 m away before it is slung");
    g_autoptr(replay) hurried = replay_with(
        options, TURNING "\nTIME 60;" BLOCK "PLACE B AT (0,0,20); LIFT K B (-20,0,0) 9;");
    assert_one_diagnostic(hurried, SP_CODE_MOTION_CUT_SHORT, 2, "the work of 'K' from line 1");
}

TEST(a_lift_that_cannot_be_made_is_refused) {
    static const struct {
        const char *text;
        sp_code code;
        const char *words;
    } cases[] = {
        {TOWER GIRDER "LIFT K G (0,0,50) 9;", SP_CODE_OUT_OF_REACH,
         "the point is out of reach by 4.70 m: 'K:trolley' is at its upper limit"},
        // At 18 degrees the sheave is 1.4 + 40 cos 18 + 0.3 sin 18 = 39.53 m out.
        {CRAWLER GIRDER "PLACE G AT (45,0,0); LIFT K G (0,0,20) 9;", SP_CODE_OUT_OF_REACH,
         "the load is out of reach by 5.47 m: 'K:boom' is at its lower limit of -42 degrees"},
        {PUMP "HOOKTO P (40,3,0) 9;", SP_CODE_OUT_OF_REACH,
         "m: 'P:boom2' is at its lower limit of -170"},
        {TOWER "LIFT K K (0,0,20) 9;", SP_CODE_ATTACHMENT_CYCLE, "cannot lift itself"},
        {TOWER GIRDER "ATTACH K G; LIFT K G (0,0,20) 9;", SP_CODE_ATTACHMENT_CYCLE, "carries it"},
        {TURNING "TIME 50; ATTACH K G;", SP_CODE_ATTACHMENT_CYCLE, "cycle"},
        {TOWER GIRDER "CREATE H G; LIFT K H (0,0,20) 9;", SP_CODE_WRONG_OBJECT, "not been placed"},
        {TOWER "FUZZYOBJECT F; LIFT K F (0,0,20) 9;", SP_CODE_WRONG_OBJECT, "fluid object"},
        {TOWER GIRDER "ERECT K G FROM (0,0,20) 9;", SP_CODE_WRONG_OBJECT, "expected a part"},
        {TOWER "CLASS T dump-truck; CREATE T T; PLACE T AT (20,0,0); TIME 0;"
               "ERECT K T:bed FROM (0,0,20) 60; TIME 30; SET OBJECT T CLASS K;",
         SP_CODE_WRONG_OBJECT, "hangs from a crane"},
        {PUMP GIRDER "LIFT P G (0,0,9) 9;", SP_CODE_WRONG_OBJECT, "no part 'hook'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, cases[i].text);
        assert_one_diagnostic(run, cases[i].code, 1, cases[i].words);
    }
}

// The model is turned a quarter, so its +X is the world's -Z, and is twice its size.
static void two_cranes_erect_a_turned_model_at_survey_coordinates(void **state) {
    const sp_vec3 site = {512000, 80, -5400000};
    g_autofree char *text = g_strdup_printf(
        "CLASS F \"%s\"; CREATE F F; PLACE F AT (512000,80,-5400000); HORIZORIENT F 90;"
        "SCALE F (2,2,2) 0; HIDE F;" TOWER "PLACE K AT (512020,80,-5400000);"
        "CLASS C crawler-crane; CREATE C C; PLACE C AT (511980,80,-5400000); TIME 0; TIME 10;"
        "ERECT K F:post FROM (512030,80,-5400020) 50; ERECT C F:beam FROM (511980,81,-5399980) 50;"
        "TIME 70; HIDE F;",
        write_model(state, "portal.obj", portal));
    g_autoptr(replay) run = replay_of(text);
    const struct {
        double time;
        const char *part;
        sp_vec3 own, wanted;
    } cases[] = {
        {10, "post", {8.2, 0, 0.2}, {30, 0, -20}}, {25, "post", {8.2, 0, 0.2}, {30, 0, -20}},
        {10, "beam", {4, 5, 0.2}, {-20, 1, 20}},   {57, "beam", {8, 5, 0}, {0, 10, -16}},
        {60, "post", {8, 5, 0.4}, {0.8, 10, -16}}, {60, "beam", {8, 5, 0}, {0, 10, -16}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_near(sp_distance(drawn_point(run, cases[i].time, cases[i].part, cases[i].own),
                                sp_add(site, cases[i].wanted)),
                    0, 1e-5);
    const sp_vec3 hook = position_at(run, 40, "C:hook");
    const sp_vec3 middle = drawn_point(run, 40, "beam", (sp_vec3){4, 5, 0.2});
    assert_near(hypot(hook.x - middle.x, hook.z - middle.z), 0, 1e-5);
    assert_near(
        sp_distance(position_at(run, 40, "F:beam"), drawn_point(run, 40, "beam", (sp_vec3){0})), 0,
        0);
    assert_int_equal(count_drawn(run, 9, "F", "beam") + count_drawn(run, 70, "F", "beam"), 0);
}

static void check_pump_pose(replay *run, double time) {
    const sp_vec3 outlet = position_at(run, time, "P:outlet");
    assert_near(sp_distance(position_at(run, time, "P:hose"), sp_add(outlet, (sp_vec3){0, 1, 0})),
                0, 1e-6);
    assert_true(outlet.y > -1e-5);
}

TEST(a_pump_sets_its_legs_unfolds_and_reaches_with_its_hose_plumb) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned i = 0; i < seeds(60); i++) {
        const sp_vec3 goal = sp_add(random_point(random, 3, 17, 11), (sp_vec3){2.25, 0, 0});
        g_autofree char *text =
            g_strdup_printf(PUMP "HOOKTO P (%.12f,%.12f,%.12f) 100;", goal.x, goal.y, goal.z);
        g_autoptr(replay) run = replay_of(text);
        for (int time = 0; time <= 100; time++)
            check_pump_pose(run, time);
        assert_near3(object_at(run, 15, "P:right-legs")->position, 0, 1.15, 2.4, 0.01);
        assert_near3(object_at(run, 15, "P:left-legs")->position, 0, 1.15, -2.4, 0.01);
        assert_near(object_at(run, 15, "P:boom1")->pitch, 0, 0);
        assert_near(sp_distance(position_at(run, 100, "P:outlet"), goal), 0, 1e-5);
    }
}

TEST(a_pump_that_is_set_up_moves_straight_on) {
    g_autoptr(replay) run =
        replay_of(PUMP "TIME 0; HOOKTO P (2,1,12) 9; TIME 9; HOOKTO P (2,1,14) 9;");
    assert_near3(object_at(run, 13.5, "P:outlet")->position, 2, 1, 13, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_rises_swings_and_lands_exactly_without_turning),
        ON_SHELF(a_user_s_crane_lifts_plumb),
        cmocka_unit_test(slings_run_from_the_hook_to_the_top_of_the_load),
        cmocka_unit_test(a_bucket_hangs_by_its_eye),
        cmocka_unit_test(a_load_clears_what_is_on_its_way_and_nothing_else),
        cmocka_unit_test(a_lift_pauses_with_its_crane),
        cmocka_unit_test(a_stopped_load_stays_on_the_hook_until_it_is_taken_off),
        cmocka_unit_test(either_may_be_destroyed_in_mid_lift),
        cmocka_unit_test(a_lift_takes_no_time_other_units_or_a_load_from_a_moving_truck),
        cmocka_unit_test(a_lift_that_goes_wrong_is_a_finding),
        cmocka_unit_test(a_lift_that_cannot_be_made_is_refused),
        ON_SHELF(two_cranes_erect_a_turned_model_at_survey_coordinates),
        cmocka_unit_test(a_pump_sets_its_legs_unfolds_and_reaches_with_its_hose_plumb),
        cmocka_unit_test(a_pump_that_is_set_up_moves_straight_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
