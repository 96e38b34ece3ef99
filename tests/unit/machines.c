// The bundled machines at seeded random targets, judged from the parts that a frame draws.
#include "support/replay.h"

enum { SAMPLES = 300 };

#define PASS 30.0 // seconds

typedef struct limit {
    const char *part, *carrier;
    double low, high;
} limit;

static const limit excavator_limits[] = {{"M:boom", "M:cab", -125, 85},
                                         {"M:stick", "M:boom", -46, 89},
                                         {"M:bucket", "M:stick", -160, 130},
                                         {0}};
static const limit loader_limits[] = {
    {"M:arms", "M", -10, 85}, {"M:bucket", "M:arms", -130, 45}, {0}};

static sp_vec3 position_at(replay *run, double time, const char *name) {
    return sp_vec3_load(object_at(run, time, name)->position);
}

static sp_vec3 at_bearing(double radius, double degrees, double height) {
    return (sp_vec3){radius * cos(degrees * G_PI / 180), height,
                     -radius * sin(degrees * G_PI / 180)};
}

static const sp_instance *drawn_part(const sp_frame *frame, sp_id object, const char *name) {
    sp_assume(frame->instances);
    const char *part = strchr(name, ':') ? strchr(name, ':') + 1 : "";
    for (size_t i = 0; i < frame->instance_count; i++)
        if (frame->instances[i].object == object &&
            strcmp(frame->instances[i].part->name, part) == 0)
            return &frame->instances[i];
    fail_msg("%s is not drawn", name);
    abort();
}

static void check_limits(const sp_frame *frame, sp_id machine, const limit *limits) {
    for (const limit *joint = limits; joint->part; joint++) {
        const sp_vec3 ahead = sp_vec3_of_floats(drawn_part(frame, machine, joint->part)->axes[0]);
        const sp_instance *carrier = drawn_part(frame, machine, joint->carrier);
        const double angle = atan2(sp_dot(ahead, sp_vec3_of_floats(carrier->axes[1])),
                                   sp_dot(ahead, sp_vec3_of_floats(carrier->axes[0])));
        assert_near(angle * 180 / G_PI, (joint->low + joint->high) / 2,
                    (joint->high - joint->low) / 2 + 1e-3);
    }
}

static sp_vec3 in_world(const sp_instance *drawn, const float *own) {
    sp_vec3 at = sp_vec3_load(drawn->position);
    for (int axis = 0; axis < 3; axis++)
        at = sp_add(at, sp_times(sp_vec3_of_floats(drawn->axes[axis]), own[axis]));
    return at;
}

static sp_vec3 in_frame_of(const sp_instance *drawn, sp_vec3 point) {
    const sp_vec3 out = sp_subtract(point, sp_vec3_load(drawn->position));
    return (sp_vec3){sp_dot(out, sp_vec3_of_floats(drawn->axes[0])),
                     sp_dot(out, sp_vec3_of_floats(drawn->axes[1])),
                     sp_dot(out, sp_vec3_of_floats(drawn->axes[2]))};
}

// Whether a point in the dump truck's frame is in the truck, and not in the hollow of its bed.
static bool is_in_truck(sp_vec3 at) {
    const bool in_bed = at.x > -3.3 && at.x < 1.2 && fabs(at.z) < 1.1 && at.y > 1.6;
    return fabs(at.x) < 4.15 && fabs(at.z) < 1.3 && at.y < (at.x > 1.2 ? 3.36 : 2.9) && !in_bed;
}

// Fails if any of the machine is in the truck, and gives the height of the bucket's lowest point.
static double check_clearance(const sp_frame *frame, sp_id machine, sp_id truck) {
    const sp_instance *body = drawn_part(frame, truck, "T");
    double lowest = INFINITY;
    for (const sp_instance *drawn = frame->instances;
         drawn < frame->instances + frame->instance_count; drawn++) {
        const bool is_bucket = strcmp(drawn->part->name, "bucket") == 0;
        for (size_t m = 0; drawn->object == machine && m < drawn->part->mesh_count; m++) {
            const sp_mesh *mesh = &drawn->part->meshes[m];
            for (size_t v = 0; !mesh->digest && v < mesh->vertex_count; v += is_bucket ? 1 : 7) {
                const sp_vec3 at = in_world(drawn, mesh->vertices[v].position);
                if (is_in_truck(in_frame_of(body, at)))
                    fail_msg("'%s' is in the truck at %g", drawn->part->name, frame->time);
                lowest = is_bucket ? fmin(lowest, at.y) : lowest;
            }
        }
    }
    return lowest;
}

typedef struct pass_findings {
    double nearest; // the teeth's least distance from the point
    double lowest;  // of the bucket
} pass_findings;

static pass_findings check_pass(replay *run, sp_vec3 point, const limit *limits) {
    const sp_id machine = object_at(run, 0, "M")->id;
    const sp_id truck = object_at(run, 0, "T")->id;
    pass_findings found = {INFINITY, INFINITY};
    for (int i = 0; i <= SAMPLES; i++) {
        const double time = PASS * i / SAMPLES;
        const sp_vec3 teeth = position_at(run, time, "M:teeth");
        const sp_frame *frame = sp_player_frame(run->player, time, SP_WITH_INSTANCES);
        check_limits(frame, machine, limits);
        found.lowest = fmin(found.lowest, check_clearance(frame, machine, truck));
        found.nearest = fmin(found.nearest, sp_distance(teeth, point));
    }
    return found;
}

// Dirt falls at some time, and only over the truck's bed.
static void check_dirt(replay *run) {
    const sp_id truck = object_at(run, 0, "T")->id;
    size_t seen = 0;
    for (int second = 0; second < PASS; second++) {
        const sp_instance body = *drawn_part(frame_at(run, second), truck, "T");
        const sp_fluid *dirt = fluid_at(run, second, "M.dirt");
        for (size_t i = 0; i < dirt->live; i += 50, seen++) {
            const sp_vec3 at = in_frame_of(&body, sp_vec3_load(particle_of(dirt, i).position));
            assert_near(at.x, -1.1, 2.6);
            assert_near(at.z, 0, 1.3);
        }
    }
    assert_true(seen > 0);
}

static replay *dig(const char *model, sp_vec3 point, sp_vec3 truck, double truck_heading) {
    g_autofree char *text = g_strdup_printf(
        "CLASS M %s; CREATE M M; PLACE M AT (0,0,0); SHOW M:teeth; CLASS T dump-truck; CREATE T T;"
        "PLACE T AT (%f,0,%f); HORIZORIENT T %f;\nDIG M (%f,%f,%f) T %f;",
        model, truck.x, truck.z, truck_heading, point.x, point.y, point.z, PASS);
    return replay_with((sp_trace_options){0}, text);
}

TEST(the_hook_ends_at_any_point_in_range_and_refuses_the_rest) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 60; i++) {
        const double radius = g_rand_double_range(random, 0, 55);
        const sp_vec3 goal = at_bearing(radius, g_rand_double_range(random, 0, 360),
                                        g_rand_double_range(random, -30, 40));
        g_autofree char *text =
            g_strdup_printf("CLASS K tower-crane TURN %d; CREATE K K; PLACE K AT (0,0,0);"
                            "HOOKTO K (%.12f,%.12f,%.12f) 9;",
                            i % 2 * 70, goal.x, goal.y, goal.z);
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, text);
        // The trolley runs from 1.6 to 45.3 m out, and the hook rises to 32.9 m.
        const double miss =
            hypot(fmax(fmax(1.6 - radius, radius - 45.3), 0), fmax(goal.y - 32.9, 0));
        g_autofree char *by = g_strdup_printf("out of reach by %.2f m: 'K:", miss);
        if (miss > 0)
            assert_one_diagnostic(run, SP_CODE_OUT_OF_REACH, 1, by);
        else
            assert_near(sp_distance(position_at(run, 9, "K:hook"), goal), 0, 1e-9);
    }
}

TEST(an_excavator_digs_at_random_points_within_its_limits) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 16; i++) {
        const double to_truck = g_rand_double_range(random, 75, 285); // clear of the arm at rest
        const double bearing = to_truck + g_rand_double_range(random, 75, 285);
        const double radius = g_rand_double_range(random, 4, 9);
        const sp_vec3 point = at_bearing(radius, bearing, g_rand_double_range(random, -2, 2));
        g_autoptr(replay) run =
            dig("excavator", point, at_bearing(g_rand_double_range(random, 5, 7.5), to_truck, 0),
                to_truck + 90);
        assert_int_equal(run->diagnostics.count, 0);
        const pass_findings found = check_pass(run, point, excavator_limits);
        assert_true(found.nearest < 0.5);
        assert_true(found.lowest > fmin(point.y, 0) - 0.02 && found.lowest < point.y + 0.1);
    }
}

TEST(a_loader_drives_to_the_point_and_the_truck_and_back) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 40; i++) {
        const double bearing = g_rand_double_range(random, 0, 360);
        const sp_vec3 truck = at_bearing(g_rand_double_range(random, 10, 16), bearing, 0);
        sp_vec3 point = truck;
        while (sp_distance(point, truck) < 7) {
            const double radius = g_rand_double_range(random, 3, 25);
            point = at_bearing(radius, i % 4 ? g_rand_double_range(random, 0, 360) : bearing, 0);
        }
        g_autoptr(replay) run = dig("loader", point, truck, g_rand_double_range(random, 0, 360));
        assert_int_equal(run->diagnostics.count, 0);
        const pass_findings found = check_pass(run, point, loader_limits);
        assert_true(found.nearest < 0.15);
        assert_near(found.lowest, 0.01, 0.03);
        if (i % 8 == 0)
            check_dirt(run);
        assert_near3(object_at(run, PASS, "M")->position, 0, 0, 0, 1e-4);
        assert_near(object_at(run, PASS, "M")->heading, 0, 1e-3);
    }
}

TEST(a_loader_never_slides_sideways) {
    g_autoptr(replay) run = dig("loader", (sp_vec3){8, 0, 0}, (sp_vec3){0, 0, 8}, 0);
    double driven = 0;
    for (int i = 0; i < 10 * SAMPLES; i++) {
        const double time = PASS * i / (10 * SAMPLES);
        const sp_vec3 right = at_bearing(1, object_at(run, time, "M")->heading - 90, 0);
        const sp_vec3 moved =
            sp_subtract(position_at(run, time + 0.01, "M"), position_at(run, time, "M"));
        assert_true(fabs(sp_dot(moved, right)) <= 0.08 * sp_length(moved) + 1e-9);
        driven += sp_length(moved);
    }
    assert_true(driven > 15 && driven < 45);
}

TEST(a_loader_pauses_and_can_be_called_away) {
#define YARD                                                                                       \
    "CLASS M loader; CREATE M M; PLACE M AT (0,0,0); CLASS T dump-truck; CREATE T T;"              \
    "PLACE T AT (0,0,8); TIME 0; DIG M (8,0,0) T 30;"
    g_autoptr(replay) plain = replay_of(YARD);
    g_autoptr(replay) paused = replay_of(YARD "TIME 10; PAUSE M; TIME 15; RESUME M;");
    assert_near(sp_distance(position_at(paused, 14, "M"), position_at(plain, 10, "M")), 0, 1e-6);
    assert_near(sp_distance(position_at(paused, 30, "M"), position_at(plain, 25, "M")), 0, 1e-6);
    g_autoptr(replay) called = replay_of(YARD "TIME 10; MOVETO M (-30,0,0) 10;");
    assert_near3(object_at(called, 40, "M")->position, -30, 0, 0, 0);
}

TEST(a_move_that_ends_a_loader_s_pass_is_a_finding) {
    const sp_trace_options options = {.check_motion = true};
    for (int time = 1; time < 30; time += 2) {
        g_autofree char *text = g_strdup_printf(YARD "TIME %d; MOVETO M (-30,0,0) 10;", time);
        g_autoptr(replay) run = replay_with(options, text);
        assert_one_diagnostic(run, SP_CODE_MOTION_CUT_SHORT, 1, "the work of 'M' is cut short");
    }
    g_autoptr(replay) rounded = replay_with(options, YARD "TIME 29.99; MOVETO M (-30,0,0) 10;");
    assert_int_equal(rounded->diagnostics.count, 0);
    g_autoptr(replay) stopped =
        replay_with(options, YARD "TIME 10; STOP M; MOVETO M (-30,0,0) 10;");
    assert_int_equal(stopped->diagnostics.count, 0);
}

TEST(a_loader_that_starts_at_the_truck_backs_away_first) {
    for (int time = 1; time < PASS; time += 2) {
        g_autofree char *text =
            g_strdup_printf(YARD "SHOW M:teeth; TIME %d; DIG M (8,0,0) T %f;", time, PASS - time);
        g_autoptr(replay) run = replay_of(text);
        check_pass(run, (sp_vec3){8, 0, 0}, loader_limits);
    }
}

TEST(a_truck_that_leaves_before_the_bucket_is_empty_is_a_finding) {
    static const struct {
        const char *model, *then;
        bool found;
    } cases[] = {
        {"excavator", "TIME 20; MOVETO T (100,0,8) 20;", true},
        {"excavator", "TIME 27; MOVETO T (100,0,8) 20;", true},
        {"excavator", "TIME 20; MOVETO T (100,0,8) 20; TIME 29.99; DIG M (8,0,0) U 30;", true},
        {"loader", "TIME 12; MOVETO T (100,0,8) 20;", true},
        {"excavator", "TIME 29.99; HIDE T; PLACE T AT (100,0,8);", false}, // a rounded time
        {"excavator", "TIME 20; MOVETO T (2,0,8) 5;", false},              // still under the bucket
        {"loader", "TIME 28; MOVETO T (100,0,8) 5;", false},               // the loader has dumped
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "CLASS M %s; CREATE M M; PLACE M AT (0,0,0); CLASS T dump-truck; CREATE T T;"
            "PLACE T AT (0,0,8); CREATE U T; PLACE U AT (0,0,-8); TIME 0; DIG M (8,0,0) T 30;\n%s",
            cases[i].model, cases[i].then);
        g_autoptr(replay) run = replay_with((sp_trace_options){.check_motion = true}, text);
        if (cases[i].found)
            assert_one_diagnostic(run, SP_CODE_STREAM_MISSES, 1, "away before 'M' has emptied");
        else
            assert_int_equal(run->diagnostics.count, 0);
    }
}

TEST(a_second_hookto_cuts_the_first_short) {
    g_autoptr(replay) run = replay_with(
        (sp_trace_options){.check_motion = true},
        "CLASS K tower-crane; CREATE K K; PLACE K AT (0,0,0); TIME 0; HOOKTO K (-9,3,20) 10;\n"
        "TIME 4; HOOKTO K (11,20,4) 2;");
    assert_one_diagnostic(run, SP_CODE_MOTION_CUT_SHORT, 2, "the work of 'K' from line 1");
    assert_near3(object_at(run, 6, "K:hook")->position, 11, 20, 4, 1e-6);
}

TEST(a_refusal_names_the_limit) {
    static const struct {
        const char *model;
        sp_vec3 point, truck;
        const char *words;
    } cases[] = {
        {"excavator", {14, 0, 0}, {0, 0, 7}, "m: 'M:stick' is at its upper limit of 89 degrees"},
        {"excavator", {1.3, 0, 0}, {0, 0, 7}, "m: it is within the sweep of the tracks of 'M'"},
        {"excavator", {7, 0, 0}, {0, 0, 20}, "the truck is out of reach by 1"},
        // At -10 degrees the hinge is 2.05 - 2.64 sin 47.3 = 0.11 m up, and it must be at -1.55.
        {"loader", {8, -2, 0}, {0, 0, 8}, "by 1.66 m: 'M:arms' is at its lower limit of -10"},
        {"loader SCALE 0.6", {8, 0, 0}, {0, 0, 8}, "'M:arms' is at its upper limit of 85"},
        {"loader", {8, 0, 0}, {0, 0, 1}, "no room to drive"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = dig(cases[i].model, cases[i].point, cases[i].truck, 0);
        assert_one_diagnostic(run, SP_CODE_OUT_OF_REACH, 2, cases[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hook_ends_at_any_point_in_range_and_refuses_the_rest),
        cmocka_unit_test(an_excavator_digs_at_random_points_within_its_limits),
        cmocka_unit_test(a_loader_drives_to_the_point_and_the_truck_and_back),
        cmocka_unit_test(a_loader_never_slides_sideways),
        cmocka_unit_test(a_loader_pauses_and_can_be_called_away),
        cmocka_unit_test(a_move_that_ends_a_loader_s_pass_is_a_finding),
        cmocka_unit_test(a_loader_that_starts_at_the_truck_backs_away_first),
        cmocka_unit_test(a_truck_that_leaves_before_the_bucket_is_empty_is_a_finding),
        cmocka_unit_test(a_second_hookto_cuts_the_first_short),
        cmocka_unit_test(a_refusal_names_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
