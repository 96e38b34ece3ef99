// Rams, cranks, steering, tracks and legs, judged from the parts that a frame draws.
#include "support/replay.h"
#include "support/shelf.h"

static const sp_instance *find_drawn(const sp_frame *frame, const char *name) {
    for (size_t i = 0; i < frame->instance_count; i++)
        if (strcmp(frame->instances[i].part->name, name) == 0)
            return &frame->instances[i];
    return NULL;
}

static const sp_instance *drawn(const sp_frame *frame, const char *name) {
    const sp_instance *instance = find_drawn(frame, name);
    if (!instance) {
        fail_msg("%s is not drawn", name);
        abort();
    }
    return instance;
}

// Where a drawn part has taken a point that is given in the model's frame, at rest.
static sp_vec3 carried(const sp_instance *part, sp_vec3 at_rest) {
    const sp_mat3 axes = {sp_vec3_of_floats(part->axes[0]), sp_vec3_of_floats(part->axes[1]),
                          sp_vec3_of_floats(part->axes[2])};
    return sp_add(sp_vec3_load(part->position),
                  sp_apply(&axes, sp_subtract(at_rest, sp_vec3_load(part->part->pivot))));
}

// The part that carries a point part, as drawn, and the point's place at rest.
static sp_vec3 target_of(const sp_frame *frame, const sp_model *model, const sp_part *part,
                         sp_vec3 *at_rest) {
    const sp_part *target = &model->parts[part->linkage.target];
    *at_rest = sp_vec3_load(target->pivot);
    return carried(drawn(frame, model->parts[target->parent].name), *at_rest);
}

static void check_rams(const sp_frame *frame, const sp_model *model) {
    int checked = 0;
    for (const sp_part *part = model->parts; part < model->parts + model->part_count; part++) {
        const bool is_link = strcmp(part->name, "bucket-link") == 0;
        if (part->linkage.kind != SP_LINKAGE_RAM && part->linkage.kind != SP_LINKAGE_TELESCOPE)
            continue;
        sp_vec3 lug_at_rest;
        const sp_vec3 lug = target_of(frame, model, part, &lug_at_rest);
        const sp_vec3 pivot = sp_vec3_load(part->pivot);
        const sp_vec3 foot = carried(drawn(frame, model->parts[part->parent].name), pivot);
        const sp_instance *stage = drawn(frame, part->name);
        const sp_vec3 tail = carried(stage, pivot);
        const sp_vec3 tip = carried(stage, lug_at_rest);
        assert_near(
            sp_distance(sp_normalize(sp_subtract(tip, tail)), sp_normalize(sp_subtract(lug, foot))),
            0, 1e-5);
        if (part->linkage.amount == 0)
            assert_near(sp_distance(tail, foot), 0, 1e-5);
        if (part->linkage.amount == 1 || is_link)
            assert_near(sp_distance(tip, lug), 0, 1e-4);
        checked++;
    }
    assert_true(checked >= 2);
}

TEST(every_ram_and_link_stays_pinned_at_both_ends) {
    const shelf *at = *state;
    const char *const cases[][2] = {
        {"excavator", "ROTATE M:cab HOR 70 9; ROTATE M:boom VERT -50 9; ROTATE M:stick VERT 60 9;"
                      "ROTATE M:bucket VERT -100 9;"},
        {"mining-shovel", "ROTATE M:boom VERT 20 9; ROTATE M:bucket VERT 50 9;"},
        {"loader", "ROTATE M:arms VERT 75 9; ROTATE M:bucket VERT -110 9;"},
        {"dozer", "ROTATE M:blade VERT 15 9; ROTATE M:ripper VERT 20 9;"},
        {"grader", "ROTATE M:ripper VERT 20 9;"},
        {"dump-truck", "TIP M 30;"},
        {"haul-truck", "ROTATE M:bed VERT 50 9;"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "CLASS M %s; CREATE M M; PLACE M AT (5,1,2); HORIZORIENT M 35; VERTORIENT M 8;"
            "TGTSCALE M (1.5,1.5,1.5) 0; TIME 0; %s",
            cases[i][0], cases[i][1]);
        g_autoptr(replay) run = replay_of(text);
        for (int time = 9; time > 2; time--)
            check_rams(frame_at(run, time), take(at, cases[i][0], &as_is));
    }
}

TEST(a_closed_telescope_is_not_drawn) {
    g_autoptr(replay) run = replay_of("CLASS M dump-truck; CREATE M M; PLACE M AT (0,0,0);"
                                      "TIME 1; TIP M 10; TIME 12;");
    assert_null(find_drawn(frame_at(run, 0), "bed-rod1"));
    assert_non_null(find_drawn(frame_at(run, 6), "bed-rod1"));
    assert_null(find_drawn(frame_at(run, 12), "bed-rod1"));
}

// A wheel's axle is its z axis, however far it has rolled.
static double steering_of(const sp_frame *frame, const char *name) {
    const sp_instance *body = drawn(frame, "");
    const sp_vec3 axle = sp_vec3_of_floats(drawn(frame, name)->axes[2]);
    return atan2(sp_dot(axle, sp_vec3_of_floats(body->axes[0])),
                 sp_dot(axle, sp_vec3_of_floats(body->axes[2])));
}

// Half a circle of 20 m that turns left.
static replay *on_a_circle(const char *model, const char *statements) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "CLASS M %s; CREATE M M; PATH P", model);
    for (int degrees = 0; degrees <= 180; degrees++)
        g_string_append_printf(text, " (%.0fe-6,0,%.0fe-6)", 20e6 * sin(degrees * G_PI / 180),
                               20e6 * cos(degrees * G_PI / 180));
    return replay_of(g_string_append(g_string_append(text, "; TIME 0;"), statements)->str);
}

TEST(front_wheels_point_along_circles_about_the_centre_of_the_turn) {
    const char *const moves[] = {"MOVE M P 10;", "MOVE M P 10 REVERSE;", "MOVE M P 10 BACKWARD;"};
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        g_autoptr(replay) run = on_a_circle("dump-truck", moves[i]);
        const sp_frame *frame = frame_at(run, 5);
        const sp_instance *body = drawn(frame, "");
        const double centre =
            -sp_dot(sp_vec3_load(body->position), sp_vec3_of_floats(body->axes[2]));
        const double wheelbase = 2.65 + 1.25;
        const double half_track = 1.25 - 0.23;
        assert_near(fabs(centre), 20, 0.01);
        assert_near(steering_of(frame, "wheels1-left"), atan(wheelbase / (-half_track - centre)),
                    2e-3);
        assert_near(steering_of(frame, "wheels1-right"), atan(wheelbase / (half_track - centre)),
                    2e-3);
        assert_near(steering_of(frame, "wheels2"), 0, 1e-6);
    }
}

TEST(wheels_steer_off_a_path_too_and_an_articulated_machine_bends) {
    g_autoptr(replay) truck =
        replay_of("CLASS M dump-truck; CREATE M M; PLACE M AT (0,0,0); TIME 0;"
                  "SLIDE M (10,0,0) 5; ROTATE M HOR 28.648 5; TIME 9;");
    assert_near(steering_of(frame_at(truck, 1), "wheels1-right"), atan(3.9 / 21.02), 2e-3);
    assert_near(steering_of(frame_at(truck, 9), "wheels1-right"), 0, 1e-6);
    g_autoptr(replay) loader = on_a_circle("loader", "MOVE M P 10;");
    assert_near(steering_of(frame_at(loader, 5), "wheels2"), -3.3 / 20, 3e-3);
}

// How far along X the tip of a cleat is, near the middle of the track's top or bottom.
static double cleat_near(const sp_frame *frame, const char *name, double height, double x) {
    const sp_instance *track = drawn(frame, name);
    const sp_mesh *mesh = track->part->meshes;
    double nearest = INFINITY;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const sp_vertex *vertex = &mesh->vertices[i];
        if (fabs(track->part->pivot[1] + vertex->position[1] - height) < 1e-3 &&
            vertex->normal[0] > 0.9 && fabs(vertex->position[0] - x) < fabs(nearest - x))
            nearest = vertex->position[0];
    }
    return nearest;
}

TEST(a_track_stands_still_on_the_ground_and_runs_forward_on_top) {
    g_autoptr(replay) run = replay_of("CLASS M dozer; CREATE M M; PLACE M AT (0,0,0); TIME 0;"
                                      "SLIDE M (1,0,0) 1; TIME 1; ROTATE M HOR 9 1;");
    const double bottom = cleat_near(frame_at(run, 0), "left-track", 0, 0);
    const double top = cleat_near(frame_at(run, 0), "left-track", 1.05, 0);
    for (int step = 1; step <= 20; step++) {
        const double gone = step / 20.0;
        const sp_frame *frame = frame_at(run, gone);
        assert_near(cleat_near(frame, "left-track", 0, bottom - gone), bottom - gone, 0.02);
        assert_near(cleat_near(frame, "left-track", 1.05, top + gone), top + gone, 0.02);
    }
    const double arc = 1.01 * 9 * G_PI / 180; // of each track, as the dozer turns on the spot
    const sp_frame *turned = frame_at(run, 2);
    assert_near(cleat_near(turned, "left-track", 0, bottom - 1 + arc), bottom - 1 + arc, 0.02);
    assert_near(cleat_near(turned, "right-track", 0, bottom - 1 - arc), bottom - 1 - arc, 0.02);
}

static sp_vec3 end_of(replay *run, double time, const char *limb) {
    const sp_instance *part = drawn(frame_at(run, time), limb);
    return carried(part, (sp_vec3){0, 0, part->part->pivot[2]});
}

#define WORKER "CLASS M worker; CREATE M M; PLACE M AT (0,0,0); TIME 0;"

// Two steps are 0.8 of the height of 1.808 m, so at this speed they take a second.
TEST(a_walker_steps_as_far_as_it_goes_and_stands_when_it_stops) {
    g_autoptr(replay) run =
        replay_of(WORKER "SLIDE M (14.464,0,0) 10; TIME 4.25; PAUSE M; TIME 6;");
    const sp_vec3 planted = end_of(run, 2.25, "right-leg");
    assert_near(planted.x - end_of(run, 2.25, "left-leg").x, 1.4464 / 2, 0.01);
    assert_near(end_of(run, 2.75, "right-leg").x, planted.x, 0.01);
    assert_true(end_of(run, 2.25, "right-arm").x < end_of(run, 2.25, "left-arm").x - 0.5);
    assert_near(end_of(run, 5, "right-leg").x, end_of(run, 5, "left-leg").x, 1e-6);
}

TEST(legs_never_cross_in_a_step_to_the_side) {
    g_autoptr(replay) run = replay_of(WORKER "SLIDE M (0,0,-3) 3;");
    double widest = 0;
    for (int step = 0; step < 60; step++) {
        const sp_vec3 apart = sp_subtract(end_of(run, step / 20.0, "right-leg"),
                                          end_of(run, step / 20.0, "left-leg"));
        assert_near(apart.x, 0, 1e-6);
        assert_true(apart.z > 0.199);
        widest = fmax(widest, apart.z);
    }
    assert_true(widest > 0.4);
}

TEST(a_limb_that_is_posed_or_carries_something_does_not_swing) {
    g_autoptr(replay) run =
        replay_of(WORKER "CLASS B box; CREATE B B; ATTACH B M:right-hand; COLOR M:left-leg red;"
                         "VERTORIENT M:left-arm 90; SLIDE M (14.464,0,0) 10;");
    const sp_frame *frame = frame_at(run, 2.25);
    assert_near3(drawn(frame, "right-arm")->axes[0], 1, 0, 0, 1e-6);
    assert_near3(drawn(frame, "left-arm")->axes[0], 0, 1, 0, 1e-6);
    assert_near(drawn(frame, "left-leg")->axes[0][1], -sin(23 * G_PI / 180), 1e-3);
}

// One triangle, at (0,0,0), (1,0,0) and (0,1,0), for each part.
static void shelve_gate(const shelf *at, const char *joint) {
    g_autofree char *text = g_strdup_printf(
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0,2]}],\"nodes\":["
        "{\"name\":\"gate\",\"mesh\":0,\"children\":[1]},"
        "{\"name\":\"Lug 1\",\"translation\":[4,0,0]},"
        "{\"name\":\"rod\",\"mesh\":0,\"translation\":[0,-3,0],\"extras\":{\"joint\":\"%s\"}}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\","
        "\"min\":[0,0,0],\"max\":[1,1,0]}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
        "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}",
        joint);
    shelve(at, "gate.gltf", text);
}

static replay *gate_with(const shelf *at, const char *joint) {
    shelve_gate(at, joint);
    return replay_with((sp_trace_options){.folder = at->folder},
                       "CLASS G gate.gltf; CREATE G G; PLACE G AT (0,0,0); VERTORIENT G:gate 90;");
}

// The ram grows from 5 m to 7 m.
TEST(a_file_declares_its_own_linkages) {
    g_autoptr(replay) run = gate_with(*state, "ram 0.5 Lug 1");
    assert_int_equal(run->diagnostics.count, 0);
    assert_near3(drawn(frame_at(run, 0), "rod")->position, 0, -2, 0, 1e-6);
}

TEST(a_faulty_linkage_is_a_warning_and_its_part_stays_at_rest) {
    const char *const cases[][2] = {{"RAM lug", "name of another part"},
                                    {"RAM rod", "not be moved"},
                                    {"RAM nan gate", "number"},
                                    {"CRANK gate", "a child"},
                                    {"TRACK 40", "along X"},
                                    {"WALK", "angle"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(replay) run = gate_with(*state, cases[i][0]);
        assert_one_diagnostic(run, SP_CODE_BAD_FILE, 1, cases[i][1]);
        assert_near3(drawn(frame_at(run, 0), "rod")->position, 0, -3, 0, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_SHELF(every_ram_and_link_stays_pinned_at_both_ends),
        cmocka_unit_test(a_closed_telescope_is_not_drawn),
        cmocka_unit_test(front_wheels_point_along_circles_about_the_centre_of_the_turn),
        cmocka_unit_test(wheels_steer_off_a_path_too_and_an_articulated_machine_bends),
        cmocka_unit_test(a_track_stands_still_on_the_ground_and_runs_forward_on_top),
        cmocka_unit_test(a_walker_steps_as_far_as_it_goes_and_stands_when_it_stops),
        cmocka_unit_test(legs_never_cross_in_a_step_to_the_side),
        cmocka_unit_test(a_limb_that_is_posed_or_carries_something_does_not_swing),
        ON_SHELF(a_file_declares_its_own_linkages),
        ON_SHELF(a_faulty_linkage_is_a_warning_and_its_part_stays_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
