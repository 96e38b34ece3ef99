// Clashes: each planted one is found once, at its line, and sound work draws nothing.
#include "support/clashes.h"

#include "clash/body.h"
#include "scene/drape.h"
#include "support/random_trace.h"

// A box stands on its origin. The crane's hook starts at (20,14.5,0), under a jib at 35 m.
#define SETUP                                                                                      \
    "CLASS Crane tower-crane; CLASS Cube box SIZE (2,2,2); CLASS Post box SIZE (1,2,1);"           \
    "CLASS Block box SIZE (10,10,10); CLASS Slab box SIZE (12,0.25,12); CLASS Truck dump-truck;"   \
    "DEFINE PUT name class at { CREATE $name $class; PLACE $name AT $at; }"                        \
    "PUT K Crane (0,0,0); PUT A Cube (0,0,100); PUT P Post (50,0,103);"                            \
    "DEFINE HANG { CREATE L Cube; ATTACH L K:hook (0,-2,0); }\n"

static replay *checked(const char *rest) {
    g_autofree char *text = g_strconcat(SETUP, rest, NULL);
    return replay_with_clashes(text, SIZE_MAX);
}

typedef struct planted {
    const char *text; // its first line is line 2
    sp_code code;
    uint64_t line;
    const char *words;
    double distance, time; // the time is NAN if it is hard to work out
} planted;

static const planted faults[] = {
    {"PUT L Cube (20,0,0); PLACE P AT (0,0,-20);\nLIFT K L (0,0,-20.8) 90;", SP_CODE_PASSES_THROUGH,
     3, "'L', the load of 'K', passes through 'P'", 0, NAN},
    {"PUT L Cube (20,0,0); PLACE P AT (0,0,-24); KEEPOUT Post UNDER K 3;\nLIFT K L (0,0,-20) 90;",
     SP_CODE_KEEPOUT, 3, "'L'", 2.5, NAN},
    // The sides are 1.5 m apart from when the cube's front is level with the post's back.
    {"CLEARANCE Cube Post 2;\nSLIDE A (100,0,0) 10;", SP_CODE_CLEARANCE, 3,
     "'A' comes within 1.5 m of 'P', and must keep 2 m, at time 4.85", 1.5, 4.85},
    {"CLEARANCE Post Cube 2;\nSLIDE A (100000,0,0) 0.1;", SP_CODE_CLEARANCE, 3, "'P' comes", 1.5,
     0},
    {"CLEARANCE Cube Post 2;\nTIME 5; PLACE A AT (50,0,100);\nTIME 9; ROTATE A HOR 90 1; TIME 20;",
     SP_CODE_CLEARANCE, 3, "1.09 m", 2.5 - G_SQRT2, 9.5},
    {"SLIDE A (50,0,0) 5;\nTIME 9; CLEARANCE Cube Post 2;", SP_CODE_CLEARANCE, 2, "time 9", 1.5, 9},
    {"CLEARANCE Cube Post 2; SLIDE A (100,0,0) 10;\nTIME 1; SLIDE P (0,0,-0.4) 8;",
     SP_CODE_CLEARANCE, 3, "'A'", NAN, NAN},
    {"CLEARANCE Cube Post 1;\nSLIDE A (100,0,0) 10; CREATE S Truck; ATTACH S A (0,0,2);",
     SP_CODE_CLEARANCE, 3, "'A' (with 'S')", 0, NAN},
    {"CLEARANCE Cube Post 2;\nSLIDE A (100,0,0) 10;\nTIME 5; PAUSE A;\nTIME 50; RESUME A;",
     SP_CODE_CLEARANCE, 3, "1.5 m", 1.5, 4.85},
    {"CLEARANCE Cube Post 2; PLACE P AT (500050,0,5000103);\nPLACE A AT (500000,0,5000100);"
     "\nSLIDE A (100,0,0) 10;",
     SP_CODE_CLEARANCE, 4, "1.5 m", 1.5, 4.85},
    {"KEEPOUT Post UNDER K 5; HANG; PLACE P AT (24,0,-30);\nSLIDE P (0,0,60) 6;", SP_CODE_KEEPOUT,
     3, "'P' is within 2.5 m, in plan, of 'L', the load of 'K'", 2.5, 2.85},
    {"PUT B Block (0,26,-30);\nROTATE K:jib HOR 180 0.01;", SP_CODE_PASSES_THROUGH, 3,
     "'K' (part 'jib') passes through 'B'", 0, NAN},
    // The load goes in at one side and out at the other, and the rope through the roof.
    {"HANG; PUT B Block (0,8,-20);\nROTATE K:jib HOR 180 20;", SP_CODE_PASSES_THROUGH, 3,
     "'L', the load of 'K', passes through 'B'", 0, NAN},
    {"HANG; PUT B Block (20,0,0);\nHOOKTO K (20,4,0) 5;\nTIME 60; HOOKTO K (20,20,0) 5;",
     SP_CODE_PASSES_THROUGH, 3, "'B'", 0, NAN},
    {"HANG; PLACE P AT (20,0,0.8);\nHOOKTO K (20,2,0) 5;\nTIME 5; DETACH L;",
     SP_CODE_PASSES_THROUGH, 3, "'P'", 0, NAN},
    {"HANG; HOOKTO K (20,2.5,0) 0; PUT T Truck (20,0,30);\nTIME 5; MOVETO T (20,0,-30) 6;",
     SP_CODE_PASSES_THROUGH, 3, "'T'", 0, NAN},
    {"HANG; CLEARANCE Crane Block 3; PUT B Block (0,8,-20);\nROTATE K:jib HOR 180 20;",
     SP_CODE_CLEARANCE, 3, "'B'", 0, NAN},
};

TEST(each_planted_clash_is_found_once) {
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        const planted *fault = &faults[i];
        g_autoptr(replay) run = checked(fault->text);
        assert_one_diagnostic(run, fault->code, fault->line, fault->words);
        g_autofree clash_list *found = clashes_of(run);
        const sp_clash *clash = found->items;
        const sp_vec3 gap =
            sp_subtract(sp_vec3_load(clash->points[0]), sp_vec3_load(clash->points[1]));
        assert_near(clash->code == SP_CODE_KEEPOUT ? hypot(gap.x, gap.z) : sp_length(gap),
                    clash->distance, 0.003);
        if (!isnan(fault->distance))
            assert_near(clash->distance, fault->distance, 0.003);
        if (!isnan(fault->time))
            assert_near(clash->time, fault->time, 0.05);
    }
}

static const char *const sound_work[] = {
    "CLEARANCE Cube Post 1.5; SLIDE A (100,0,0) 10;",
    "CLEARANCE Cube Post 2; CLEARANCE Post Cube 1; SLIDE A (100,0,0) 10;",
    "CLEARANCE Cube Post 2; SLIDE A (100,0,0) 10; TIME 4; HIDE P; TIME 6; SHOW P;",
    "CLEARANCE Cube Post 2; SLIDE A (100,0,0) 10; TIME 4; DESTROY P;",
    "CLEARANCE Cube Post 2; SLIDE A (100,0,0) 10; TIME 1; DEMOLISH P 1 PIECES 10;",
    "CLEARANCE Cube Post 2; SLIDE A (100,0,0) 10; TIME 4; STOP A; TIME 10;",
    "CLEARANCE Cube Post 2; SLIDE A (100,0,0) 10; TIME 4; END NOW;",
    "CLEARANCE Cube Post 2; TIME 1; PLACE A AT (100,0,100); TIME 2;",
    "CLEARANCE Cube Post 2; ATTACH P A (0,2,0); SLIDE A (100,0,0) 10;",
    "CLEARANCE Cube Post 0; PLACE P AT (50,0,101.5); SLIDE A (100,0,0) 10;",
    "KEEPOUT Post UNDER K 5; PLACE P AT (0,0,-20); ROTATE K:jib HOR 180 20;",
    "KEEPOUT Post UNDER K 5; HANG; PLACE P AT (0,0,-27); ROTATE K:jib HOR 180 20;",
    // The jib clears a roof by 0.3 m, and the load another by as little.
    "HANG; PUT B Block (0,24.6,-35); PUT C Block (0,2.2,-20); ROTATE K:jib HOR 180 20;",
    // The hook is lowered into a load on a truck. The load is set on a slab, as if on the ground.
    ("PUT T Truck (20,0,0); PUT L Cube (19,1,0); PUT S Slab (0,0,-20); HOOKTO K (19,2,0) 5;"
     "TIME 5; ATTACH L K:hook KEEP; HOOKTO K (19,9,0) 5; TIME 10; HOOKTO K (0,9,-20) 9;"
     "TIME 19; HOOKTO K (0,1,-20) 5; TIME 24; DETACH L; TIME 30; HOOKTO K (0,9,-20) 5;"),
    "CREATE L Cube; ATTACH L K:hook; HOOKTO K (20,0,0) 5; TIME 5; DETACH L; HOOKTO K (20,9,0) 5;",
    "PUT T Truck (20,0,0); PUT L Cube (19,1,0); PUT S Slab (0,0,-20); LIFT K L (0,0.25,-20) 90;",
    // A load stands just under a beam, as a skip does under a chute.
    "HANG; HOOKTO K (20,2,0) 0; PUT S Slab (26.6,2.02,0); TIME 9;",
};

TEST(sound_work_draws_nothing) {
    for (size_t i = 0; i < G_N_ELEMENTS(sound_work); i++) {
        g_autoptr(replay) run = checked(sound_work[i]);
        if (run->diagnostics.count > 0)
            fail_msg("%s\n%s", sound_work[i], run->diagnostics.items->message);
    }
}

TEST(each_pass_is_an_encounter) {
    g_autoptr(replay) run = checked("PUT B Block (0,26,-30); ROTATE K:jib HOR 1080 90;");
    g_autofree clash_list *found = clashes_of(run);
    assert_int_equal(found->count, 3);
    for (size_t i = 1; i < 3; i++)
        assert_near(found->items[i].time - found->items[i - 1].time, 30, 0.01);
}

// B sets off 8 s behind A, which shows that headway to be safe on the straight road. C comes last.
static size_t count_clashes_on_road(const char *road, double last_start, double last_duration) {
    g_autofree char *text = g_strdup_printf(
        "CLASS Cube box SIZE (2,2,2); CLEARANCE Cube Cube 1; PATH Road %s;"
        "DEFINE TRIP name d { CREATE $name Cube; MOVE $name Road $d; AFTER $d DESTROY $name; }"
        "TIME 0; TRIP A 100; TIME 8; TRIP B 100; TIME %g; TRIP C %g; TIME 200;",
        road, last_start, last_duration);
    g_autoptr(replay) run = replay_with_clashes(text, SIZE_MAX);
    g_autofree clash_list *found = clashes_of(run);
    return found->count;
}

TEST(vehicles_on_one_trip_clash_only_where_they_meet) {
    const char *straight = "(0,0,0) (200,0,0)";
    assert_int_equal(count_clashes_on_road(straight, 30, 100), 0);
    assert_int_equal(count_clashes_on_road(straight, 9.6, 100), 0); // a gap of 1.2 m
    assert_int_equal(count_clashes_on_road(straight, 9.4, 100), 1); // of 0.8 m
    assert_int_equal(count_clashes_on_road(straight, 30, 40), 2);   // C overtakes both
    // This road crosses itself 20 m and 140 m along, and 120 m take 60 s.
    const char *loop = "(0,0,0) (50,0,0) (50,0,30) (20,0,30) (20,0,-60)";
    assert_int_equal(count_clashes_on_road(loop, 30, 100), 0);
    assert_int_equal(count_clashes_on_road(loop, 60, 100), 1);
}

static void assert_same_clashes(const clash_list *got, const clash_list *wanted) {
    assert_int_equal(got->count, wanted->count);
    for (size_t i = 0; i < got->count; i++) {
        const sp_clash *a = &got->items[i];
        const sp_clash *b = &wanted->items[i];
        assert_string_equal(a->text, b->text);
        assert_true(a->time == b->time && a->distance == b->distance);
        assert_int_equal(a->source.line, b->source.line);
        assert_memory_equal(a->points, b->points, sizeof a->points);
    }
}

TEST(a_live_trace_gives_the_same_clashes_as_its_file) {
    size_t total = 0;
    for (unsigned seed = 0; seed < seeds(12); seed++) {
        g_autofree char *text = random_trace(seed);
        g_autoptr(replay) whole = replay_with_clashes(text, SIZE_MAX);
        g_autoptr(replay) live = replay_with_clashes(text, 7 + seed * 13);
        g_autofree clash_list *wanted = clashes_of(whole);
        g_autofree clash_list *got = clashes_of(live);
        assert_same_clashes(got, wanted);
        total += got->count;
    }
    assert_true(total > 0);
}

// The furthest corner of a body's box stays within the sweep's stray of its straight line.
static void assert_bounded(sp_sweeper *sweeper, const sp_body *body, sp_interval during) {
    const sp_vec3 corner = sp_add(body->tree->root.centre, body->tree->root.half);
    const sp_sweep sweep = sp_body_sweep(sweeper, body, body->stage.from, during).sweep;
    for (int eighth = 1; eighth < 8; eighth++) {
        const double time = sp_mix(during.from, during.to, eighth / 8.0);
        const sp_sweep then = sp_body_sweep(sweeper, body, time, (sp_interval){time, time}).sweep;
        const sp_vec3 aside =
            sp_subtract(sp_point_in_world(&then.ends[0], corner),
                        sp_vec3_mix(sp_point_in_world(&sweep.ends[0], corner),
                                    sp_point_in_world(&sweep.ends[1], corner), eighth / 8.0));
        if (sp_length_xz(aside) > sweep.stray.level + 1e-6 ||
            fabs(aside.y) > sweep.stray.vertical + 1e-6)
            fail_msg("%s:%d strays (%g,%g) at %g, past (%g,%g)", body->part.object->name,
                     body->part.node, sp_length_xz(aside), aside.y, time, sweep.stray.level,
                     sweep.stray.vertical);
    }
}

// Paths and uneven ground have bounds that are measured, which dense sampling tests instead.
static bool has_exact_bounds(const sp_scene *scene, const sp_body *body) {
    sp_each(carrier, &body->carriers) {
        const sp_segment *position =
            sp_segment_at(&(*carrier)->tracks[SP_POSITION], body->stage.from);
        if (position && (position->flags & SP_ON_PATH ||
                         sp_is_draped(scene, *carrier, position, body->stage.from)))
            return false;
    }
    return true;
}

static size_t check_bounds_at(sp_sweeper *sweeper, sp_mesh_trees *trees, double time) {
    const sp_scene *scene = sweeper->scene;
    sp_bodies bodies = {0};
    size_t checked = 0;
    sp_each(object, &scene->entities) {
        if ((*object)->kind == SP_SOLID && sp_exists_at(*object, time))
            sp_make_bodies(scene, trees, *object, time, &bodies);
    }
    sp_each(body, &bodies) {
        sp_body_read_stage(scene, *body, time);
        for (int parts = 1; parts < 99 && (*body)->moving_tracks && has_exact_bounds(scene, *body);
             parts *= 4, checked++)
            assert_bounded(sweeper, *body,
                           (sp_interval){time, sp_mix(time, (*body)->stage.to, 1.0 / parts)});
        sp_body_destroy(*body);
    }
    sp_release(&bodies);
    return checked;
}

TEST(sweeps_bound_the_motion_of_joints_and_loads) {
    size_t checked = 0;
    for (unsigned seed = 0; seed < seeds(12); seed++) {
        g_autofree char *text = random_trace(seed);
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, text);
        sp_scene scene;
        sp_trace_view_recording(run->trace, &scene);
        sp_sweeper sweeper = {.scene = &scene};
        sp_mesh_trees trees = {0};
        for (int step = 0; step < 40; step++)
            checked += check_bounds_at(&sweeper, &trees, RANDOM_TRACE_LENGTH * step / 40);
        sp_mesh_trees_release(&trees);
        sp_sweeper_release(&sweeper);
    }
    assert_true(checked > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_planted_clash_is_found_once),
        cmocka_unit_test(sound_work_draws_nothing),
        cmocka_unit_test(sweeps_bound_the_motion_of_joints_and_loads),
        cmocka_unit_test(each_pass_is_an_encounter),
        cmocka_unit_test(vehicles_on_one_trip_clash_only_where_they_meet),
        cmocka_unit_test(a_live_trace_gives_the_same_clashes_as_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
