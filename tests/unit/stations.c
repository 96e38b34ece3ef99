// Roads and stations, a rule at a time.
#include "siteplay/stations.h"
#include "base/angles.h"
#include "engine/inspect.h"
#include "siteplay/deposit.h"
#include "support/replay.h"

#define TRUCKS "CLASS Truck dump-truck; CREATE A Truck; CREATE B Truck; CREATE C Truck;\n"
#define PIT_AND_DUMP                                                                               \
    TRUCKS "NODE Pit (0,0,0); NODE Dump (600,0,0); ROAD Pit Dump;"                                 \
           "STATION Pit LOAD; STATION Dump TIP HEAP; TIME 0;\n"

static replay *checked(const char *text) {
    return replay_with((sp_trace_options){.check_motion = true}, text);
}

static replay *sound(const char *text) {
    replay *run = checked(text);
    if (run->diagnostics.count > 0)
        fail_msg("%s", run->diagnostics.items[0].message);
    return run;
}

static sp_vec3 position_at(replay *run, double time, const char *name) {
    return sp_vec3_load(object_at(run, time, name)->position);
}

static const char *state_at(replay *run, double time, const char *name) {
    const int state = object_at(run, time, name)->state;
    return state < 0 ? "" : frame_at(run, time)->states[state].name;
}

static sp_node node_at(replay *run, double time, size_t number) {
    return frame_at(run, time)->nodes[number];
}

static double apart(replay *run, size_t first, size_t second) {
    const sp_frame *frame = frame_at(run, 0);
    return sp_distance(sp_vec3_load(frame->nodes[first].position),
                       sp_vec3_load(frame->nodes[second].position));
}

static double speed_at(replay *run, double time, const char *name) {
    return sp_distance(position_at(run, time - 0.05, name), position_at(run, time + 0.05, name)) /
           0.1;
}

static double load_at(replay *run, double time, const char *container) {
    return sp_frame_container(frame_at(run, time), container)->volume;
}

TEST(a_node_has_no_position_until_a_trip_and_then_keeps_it) {
    g_autoptr(replay) run = sound(TRUCKS "NODE P; NODE Q; ROAD P Q LENGTH 400; TIME 0;"
                                         "TIME 5; GO A P 0;"
                                         "TIME 9; NODE R; ROAD Q R LENGTH 300; ROAD P R LENGTH 500;"
                                         "TIME 10; GO A R 60;");
    assert_false(node_at(run, 4, 0).placed);
    const sp_node first = node_at(run, 5, 1);
    assert_true(first.placed);
    assert_false(node_at(run, 9, 2).placed);
    assert_near3(node_at(run, 70, 1).position, first.position[0], 0, first.position[2], 0);
    const sp_vec3 third = sp_vec3_load(node_at(run, 70, 2).position);
    assert_near(sp_distance(third, sp_vec3_load(first.position)), 300, 3);
    assert_true(sp_distance(position_at(run, 70, "A"), third) < 30);
}

TEST(a_ring_and_a_branch_are_drawn_true) {
    g_autoptr(replay) run =
        sound(TRUCKS "NODE P; NODE Q; NODE R; NODE S; NODE T; ROAD P Q LENGTH 300;"
                     "ROAD Q R LENGTH 400; ROAD R S LENGTH 300; ROAD S P LENGTH 400;"
                     "ROAD S T LENGTH 250; GO A P 0;");
    const double lengths[] = {300, 400, 300, 250};
    for (size_t i = 0; i < 4; i++)
        assert_near(apart(run, i, i + 1), lengths[i], 0.03 * lengths[i]);
    assert_true(apart(run, 0, 2) > 400 && apart(run, 1, 3) > 400 && apart(run, 1, 4) > 500);
}

TEST(the_model_s_lengths_choose_the_way_and_share_the_time) {
    g_autoptr(replay) run = sound(
        TRUCKS "NODE P (0,0,0); NODE Q (1000,0,0); NODE R (1000,0,1000); ROAD P R LENGTH 5000;"
               "ROAD P Q LENGTH 3000; ROAD Q R LENGTH 1000; GO A P 0; TIME 1; GO A R 400;");
    assert_true(sp_distance(position_at(run, 151, "A"), (sp_vec3){500, 0, 0}) < 60);
    assert_near(speed_at(run, 350, "A") / speed_at(run, 150, "A"), 3, 0.01);
}

TEST(a_vehicle_gathers_speed_keeps_right_and_slows_down) {
    g_autoptr(replay) run = sound(PIT_AND_DUMP "GO A Pit 0; GO B Dump 0; TIME 1;"
                                               "GO A Dump 100; GO B Pit 100;");
    const double cruising = speed_at(run, 51, "A");
    assert_true(speed_at(run, 1.5, "A") < 0.2 * cruising);
    assert_true(speed_at(run, 100.5, "A") < 0.2 * cruising);
    assert_true(speed_at(run, 100.5, "A") > 0 && speed_at(run, 101.1, "A") == 0);
    assert_true(position_at(run, 51, "A").z > 1.5 && position_at(run, 51, "B").z < -1.5);
}

TEST(a_one_way_road_is_no_way_back) {
    g_autoptr(replay) run = checked(TRUCKS "NODE P; NODE Q; ROAD P Q ONEWAY; GO A P 0; TIME 1;\n"
                                           "GO A Q 9; TIME 10;\n"
                                           "GO A P 9;");
    assert_one_diagnostic(run, SP_CODE_NO_WAY, 4, "from 'Q' to 'P'");
    assert_true(sp_vec3_equal(position_at(run, 10, "A"), position_at(run, 15, "A")));
}

TEST(the_speed_that_is_checked_is_the_model_s) {
    g_autoptr(replay) run = checked(TRUCKS "SET CLASS Truck MAXSPEED 10; NODE P (0,0,0);"
                                           "NODE Q (90,0,0); ROAD P Q LENGTH 900; GO A P 0;\n"
                                           "TIME 1; GO A Q 90; TIME 91;\n"
                                           "GO A P 60;");
    assert_one_diagnostic(run, SP_CODE_TOO_FAST, 4, "speed of 15");
}

TEST(a_model_s_errors_are_findings) {
    static const struct {
        const char *text, *words;
        sp_code code;
    } cases[] = {
        {"SERVE B Pit 60;", "at once at 'Pit'", SP_CODE_NO_FREE_SERVER},
        {"SERVE B Pit 60 SERVER 1;", "still serving 'A'", SP_CODE_NO_FREE_SERVER},
        {"GO B Dump 60; SERVE B Dump 9 VOLUME 0;", "before it has arrived", SP_CODE_NOT_ARRIVED},
        {"GO A Dump 60;", "leaves before its service", SP_CODE_MOTION_CUT_SHORT},
        {"DESTROY A;", "leaves before its service", SP_CODE_MOTION_CUT_SHORT},
        {"GO B Dump 60; AFTER 30 GO B Pit 30;", "trip of 'B'", SP_CODE_MOTION_CUT_SHORT}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(
            PIT_AND_DUMP "GO A Pit 0; GO B Pit 0; SERVE A Pit 99; TIME 10;\n", cases[i].text, NULL);
        g_autoptr(replay) run = checked(text);
        assert_one_diagnostic(run, cases[i].code, 4, cases[i].words);
    }
}

TEST(a_vehicle_with_no_bay_is_still_loaded) {
    g_autoptr(replay) run = checked(PIT_AND_DUMP "GO A Pit 0; GO B Pit 0; SERVE A Pit 99 VOLUME 7;"
                                                 "SERVE B Pit 50 VOLUME 9;");
    assert_int_equal(node_at(run, 20, 0).serving, 2);
    assert_near(load_at(run, 99, "A.load"), 7, 1e-9);
    assert_near(load_at(run, 99, "B.load"), 9, 1e-9);
}

TEST(a_pause_puts_off_an_arrival_and_holds_a_service_with_its_machine) {
    g_autoptr(replay) run = sound(PIT_AND_DUMP "GO A Dump 0; TIME 1; GO A Pit 59; TIME 30; PAUSE A;"
                                               "TIME 40; RESUME A; TIME 80; SERVE A Pit 100;"
                                               "TIME 120; PAUSE A; TIME 220; RESUME A; TIME 400;");
    assert_true(sp_vec3_equal(position_at(run, 30, "A"), position_at(run, 40, "A")));
    assert_string_equal(state_at(run, 69, "A"), "travelling");
    assert_string_equal(state_at(run, 70, "A"), "waiting");
    assert_true(sp_vec3_equal(position_at(run, 121, "Pit.1:bucket"),
                              position_at(run, 219, "Pit.1:bucket")));
    assert_string_equal(state_at(run, 279, "Pit.1"), "busy");
    assert_string_equal(state_at(run, 280, "A"), "idle");
    assert_near(node_at(run, 400, 0).mean_wait, 10, 1e-9);
    assert_near(node_at(run, 400, 0).utilisation, 0.5, 1e-9);
    const sp_container *bed = sp_frame_container(frame_at(run, 280), "A.load");
    assert_near(bed->volume, bed->capacity, 1e-9);
}

TEST(a_paused_machine_loses_none_of_the_load) {
    g_autoptr(replay) run = sound(PIT_AND_DUMP "GO A Pit 0; SERVE A Pit 200 VOLUME 10; TIME 30;"
                                               "PAUSE Pit.1; TIME 90; RESUME Pit.1;");
    assert_near(load_at(run, 200, "A.load"), 10, 1e-9);
}

TEST(a_stopped_trip_never_arrives_and_goes_on_from_there) {
    g_autoptr(replay) run = sound(PIT_AND_DUMP "GO A Pit 0; TIME 1; GO A Dump 100; TIME 50; STOP A;"
                                               "TIME 200; GO A Pit 60;");
    assert_string_equal(state_at(run, 150, "A"), "idle");
    assert_int_equal(node_at(run, 150, 1).waiting, 0);
    assert_true(sp_vec3_equal(position_at(run, 50, "A"), position_at(run, 199, "A")));
    for (int time = 200; time < 260; time++)
        assert_true(position_at(run, time, "A").x < position_at(run, 50, "A").x + 40);
    assert_int_equal(node_at(run, 260, 0).waiting, 1);
}

TEST(another_motion_takes_an_object_out_of_the_line_which_closes_up) {
    g_autoptr(replay) run =
        sound(PIT_AND_DUMP "GO A Pit 0; GO B Pit 0; TIME 5; MOVETO A (0,0,300) 20; TIME 60;");
    assert_int_equal(node_at(run, 5, 0).waiting, 1);
    assert_true(sp_distance(position_at(run, 60, "B"), position_at(run, 0, "A")) < 1e-6);
    sp_sample queue[2];
    sp_trace_node_queue(run->trace, 0, 0, 10, queue, 2);
    assert_true(queue[0].last == 2 && queue[1].last == 1);
}

TEST(a_wait_that_rounding_makes_is_not_charted) {
    g_autoptr(replay) run = sound(PIT_AND_DUMP "GO A Pit 0; TIME 1.0000000004;"
                                               "GO A Dump 60.0000000004; TIME 61.0000000008;"
                                               "SERVE A Dump 30;");
    sp_sample queue;
    sp_trace_node_queue(run->trace, 1, 0, 90, &queue, 1);
    assert_true(queue.high == 0);
}

TEST(a_fluid_object_can_travel) {
    g_autoptr(replay) run = sound(PIT_AND_DUMP "FUZZYOBJECT F; GO F Pit 0; TIME 1; GO F Dump 9;");
    assert_true(position_at(run, 10, "F").x > 550);
}

TEST(an_object_s_own_state_ends_the_automatic_states) {
    g_autoptr(replay) run =
        sound(PIT_AND_DUMP "GO A Pit 0; TIME 5; STATE A broken; TIME 9; SERVE A Pit 60;");
    assert_string_equal(state_at(run, 4, "A"), "waiting");
    assert_string_equal(state_at(run, 30, "A"), "broken");
    assert_int_equal(node_at(run, 30, 0).serving, 1);
}

TEST(end_now_cuts_off_motions_and_statistics) {
    static const char *const endings[] = {"TIME 50; END NOW;", "AFTER 50 END NOW; TIME 70;",
                                          "AFTER 50 END NOW;"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *text = g_strconcat(
            PIT_AND_DUMP "GO A Pit 0; GO B Pit 0; GO B Dump 99; AFTER 25 SERVE A Pit 99;",
            endings[i], NULL);
        g_autoptr(replay) run = sound(text);
        assert_near(sp_trace_progress(run->trace).end, 50, 0);
        assert_true(sp_vec3_equal(position_at(run, 50, "B"), position_at(run, 90, "B")));
        assert_near(node_at(run, 200, 0).utilisation, 0.5, 1e-12);
        assert_int_equal(node_at(run, 200, 0).served, 0);
    }
}

TEST(a_definition_outranks_a_keyword_only_after_it_is_written) {
    g_autoptr(replay) run = sound(TRUCKS "DEFINE PARK x { PLACE $x AT (1,0,0); }"
                                         "AFTER 1 PLACE C AT (3,0,90);"
                                         "DEFINE PLACE x z { PLACE $x AT (2,0,$z); }"
                                         "PARK A; PLACE B 50;");
    assert_near3(object_at(run, 1, "A")->position, 1, 0, 0, 0);
    assert_near3(object_at(run, 1, "B")->position, 2, 0, 50, 0);
    assert_near3(object_at(run, 1, "C")->position, 3, 0, 90, 0);
}

// The bucket passes over the load, so the machine made the pass.
static void assert_machine_loads(const char *truck, const char *machine, const char *ground) {
    g_autofree char *text = g_strdup_printf(
        "%s CLASS Truck %s; CLASS M %s; NODE Pit (100,0,0); STATION Pit LOAD SERVERS 2 %s;"
        "CREATE A Truck; GO A Pit 0; SERVE A Pit 40 SERVER 2 VOLUME 5; HIDE A:load;",
        ground, truck, machine ? machine : "box", machine ? "CLASS M" : "");
    g_autoptr(replay) run = sound(text);
    double nearest = INFINITY;
    for (int tick = 30; tick < 80; tick++) {
        const double time = tick / 2.0;
        nearest = fmin(nearest, sp_length_xz(sp_subtract(position_at(run, time, "Pit.2:bucket"),
                                                         position_at(run, time, "A:load"))));
    }
    if (nearest > 3)
        fail_msg("%s stays %g m from a %s", machine, nearest, truck);
    assert_near(load_at(run, 40, "A.load"), 5, 1e-9);
}

TEST(each_machine_reaches_the_trucks_that_it_suits) {
    static const char *const grounds[] = {"", "TERRAIN cone SIZE (900,45,900) CELL 10;"};
    for (size_t i = 0; i < G_N_ELEMENTS(grounds); i++) {
        assert_machine_loads("dump-truck", NULL, grounds[i]);
        assert_machine_loads("haul-truck", NULL, grounds[i]);
        assert_machine_loads("dump-truck SCALE 3", NULL, grounds[i]);
        assert_machine_loads("haul-truck", "excavator", grounds[i]);
        assert_machine_loads("haul-truck", "mining-shovel", grounds[i]);
        assert_machine_loads("dump-truck", "mining-shovel", grounds[i]);
        assert_machine_loads("dump-truck", "loader", grounds[i]);
    }
}

TEST(only_a_station_with_heap_keeps_what_is_tipped) {
    g_autoptr(replay) run =
        sound(PIT_AND_DUMP "NODE Bin (600,0,300); ROAD Dump Bin; STATION Bin TIP; GO A Pit 0;"
                           "SERVE A Pit 60 VOLUME 10; TIME 60; GO A Dump 60;"
                           "TIME 120; SERVE A Dump 60 VOLUME 4; TIME 180; GO A Bin 60;"
                           "TIME 240; SERVE A Bin 60;");
    assert_near(frame_at(run, 300)->deposits->material.placed, 4, 1e-6);
    assert_near(frame_at(run, 300)->deposits->material.removed, 6, 1e-6);
}

TEST(no_truck_crosses_the_heaps_of_many_loads) {
    enum { LOADS = 120 };
    g_autoptr(replay) run =
        sound(PIT_AND_DUMP "DEFINE HAUL { SERVE A Pit 30 VOLUME 12; AFTER 30 GO A Dump 30;"
                           "AFTER 60 SERVE A Dump 60; AFTER 120 GO A Pit 60; }"
                           "GO A Pit 0; REPEAT 120 180 HAUL;");
    for (int time = 60; time < 180 * LOADS; time += time % 180 < 140 ? 10 : 100) {
        const sp_vec3 truck = position_at(run, time, "A");
        assert_true(sp_heap_height(frame_at(run, time), truck.x, truck.z) < 0.05);
    }
    assert_near(frame_at(run, 180 * LOADS)->deposits->heaped, 12 * LOADS, 1e-3);
}

TEST(a_line_holds_however_many_wait_and_the_first_view_holds_the_site) {
    g_autoptr(GString) text = g_string_new(
        "CLASS Truck haul-truck; NODE P; NODE Q; ROAD P Q LENGTH 99; STATION P; STATION Q LOAD;");
    for (int i = 0; i < 200; i++)
        g_string_append_printf(text, "CREATE T%d Truck; GO T%d %c 0;", i, i, "PQ"[i % 2]);
    g_autoptr(replay) run = sound(text->str);
    const sp_progress progress = sp_trace_progress(run->trace);
    const sp_frame *frame = frame_at(run, 0);
    for (const sp_object *a = frame->objects; a < frame->objects + frame->object_count; a++) {
        for (int axis = 0; axis < 3; axis += 2)
            assert_true(a->position[axis] > progress.low[axis] &&
                        a->position[axis] < progress.high[axis]);
        for (const sp_object *b = frame->objects; b < a; b++)
            assert_true(sp_distance(sp_vec3_load(a->position), sp_vec3_load(b->position)) > 11);
    }
}

TEST(a_full_matrix_of_distances_shares_its_roads) {
    enum { NODES = 11 };
    g_autoptr(GString) text = g_string_new(TRUCKS);
    for (int i = 0; i < NODES; i++) {
        g_string_append_printf(text, "NODE N%d;", i);
        for (int j = 0; j < i; j++)
            g_string_append_printf(text, "ROAD N%d N%d LENGTH %d;", i, j,
                                   2000 + 300 * ((7 * i + 3 * j) % 9));
    }
    g_string_append(text, "TIME 0; GO A N0 0; TIME 1; GO A N7 600;");
    g_autoptr(replay) run = sound(text->str);
    const sp_frame *frame = frame_at(run, 0);
    int long_roads = 0;
    for (const sp_road *road = frame->roads; road < frame->roads + frame->road_count; road++)
        long_roads += sp_distance(sp_vec3_load(road->points[0]),
                                  sp_vec3_load(road->points[road->point_count - 1])) > 200;
    assert_in_range(long_roads, NODES - 1, 2 * NODES);
    assert_true(sp_distance(position_at(run, 601, "A"), sp_vec3_load(node_at(run, 0, 7).position)) <
                60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_has_no_position_until_a_trip_and_then_keeps_it),
        cmocka_unit_test(a_ring_and_a_branch_are_drawn_true),
        cmocka_unit_test(the_model_s_lengths_choose_the_way_and_share_the_time),
        cmocka_unit_test(a_vehicle_gathers_speed_keeps_right_and_slows_down),
        cmocka_unit_test(a_one_way_road_is_no_way_back),
        cmocka_unit_test(the_speed_that_is_checked_is_the_model_s),
        cmocka_unit_test(a_model_s_errors_are_findings),
        cmocka_unit_test(a_vehicle_with_no_bay_is_still_loaded),
        cmocka_unit_test(a_pause_puts_off_an_arrival_and_holds_a_service_with_its_machine),
        cmocka_unit_test(a_paused_machine_loses_none_of_the_load),
        cmocka_unit_test(a_stopped_trip_never_arrives_and_goes_on_from_there),
        cmocka_unit_test(another_motion_takes_an_object_out_of_the_line_which_closes_up),
        cmocka_unit_test(a_wait_that_rounding_makes_is_not_charted),
        cmocka_unit_test(a_fluid_object_can_travel),
        cmocka_unit_test(an_object_s_own_state_ends_the_automatic_states),
        cmocka_unit_test(end_now_cuts_off_motions_and_statistics),
        cmocka_unit_test(a_definition_outranks_a_keyword_only_after_it_is_written),
        cmocka_unit_test(each_machine_reaches_the_trucks_that_it_suits),
        cmocka_unit_test(only_a_station_with_heap_keeps_what_is_tipped),
        cmocka_unit_test(no_truck_crosses_the_heaps_of_many_loads),
        cmocka_unit_test(a_line_holds_however_many_wait_and_the_first_view_holds_the_site),
        cmocka_unit_test(a_full_matrix_of_distances_shares_its_roads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
