// Stations that dig a cut, fill an embankment or make heaps, from the first load to the last.
#include "ground/ground.h"
#include "siteplay/deposit.h"
#include "siteplay/stations.h"
#include "support/replay.h"

#define STATIONS "STATION Pit LOAD FROM C; STATION Dump TIP INTO E;"
#define UNPLACED "NODE Pit; NODE Dump; ROAD Pit Dump;"
#define BOXES "CUT C BOX (-20,-4,-8) (20,0,8); EMBANK E BOX (300,0,-9) (350,3,9) LIFT 1;"
#define CYCLE 400.0 // seconds

// Truck A hauls `loads` of a volume each from Pit to Dump.
static replay *haul(const char *site, int loads, double volume) {
    g_autofree char *text =
        g_strdup_printf("CLASS Truck dump-truck; %s CREATE A Truck;"
                        "DEFINE HAUL { SERVE A Pit 100 VOLUME %.17g; AFTER 100 GO A Dump 100;"
                        "AFTER 200 SERVE A Dump 100; AFTER 300 GO A Pit 100; }"
                        "TIME 0; GO A Pit 0; REPEAT %d 400 HAUL;",
                        site, volume, loads);
    replay *run = replay_with((sp_trace_options){.check_motion = true}, text);
    if (run->diagnostics.count > 0)
        fail_msg("%s: %s", site, run->diagnostics.items[0].message);
    return run;
}

static double ground_at(const sp_frame *frame, double x, double z) {
    return sp_terrain_height(frame->terrain, x, z);
}

// An object stands on the ground, which is nowhere steep under it.
static void assert_stands_safely(replay *run, double time, const char *name) {
    const sp_vec3 at = sp_vec3_load(object_at(run, time, name)->position);
    const sp_frame *frame = frame_at(run, time);
    for (int i = 0; i < 4; i++) {
        const double beside = ground_at(frame, at.x + (i & 1 ? 1 : -1), at.z + (i & 2 ? 1 : -1));
        if (fabs(beside - at.y) > 0.8)
            fail_msg("%s is %g m off the ground at %g s", name, at.y - beside, time);
    }
}

static void assert_worked_safely(const char *site, int loads, double volume) {
    g_autoptr(replay) run = haul(site, loads, volume);
    for (int time = 1; time < CYCLE * loads; time += 23) {
        assert_stands_safely(run, time, "A");
        assert_stands_safely(run, time, "Pit.1");
    }
    const sp_material_balance material = frame_at(run, CYCLE * loads)->deposits->material;
    assert_near(material.dug, loads * volume, 1e-6);
    assert_near(material.placed, loads * volume, 1e-6);
    assert_near(frame_at(run, CYCLE * loads)->deposits->heaped, 0, 1e-6);
}

TEST(no_truck_or_machine_crosses_a_wall) {
    assert_worked_safely(BOXES UNPLACED STATIONS, 60, 55);
    assert_worked_safely(BOXES "NODE Pit; NODE Dump;" STATIONS, 60, 55);
    assert_worked_safely(
        "NODE Pit (0,0,0); NODE Dump (45,0,0); ROAD Pit Dump;"
        "CUT C DISC (0,-3,0) 14; EMBANK E BOX (25,0,-9) (70,3,9) LIFT 0.5;" STATIONS,
        50, 44);
    assert_worked_safely(
        "PATH Line (0,-3,0) (40,-3,25) (90,-3,0); CUT C PATH Line 2;"
        "EMBANK E POLYGON (0,2,200) (40,2,230) (25,2,250) (-15,2,220);" UNPLACED STATIONS,
        60, 24);
    assert_worked_safely("TERRAIN cone SIZE (900,60,900) CELL 10; CUT C DISC (150,34,0) 15;"
                         "EMBANK E DISC (-300,23,60) 20 LIFT 0.5;" UNPLACED STATIONS,
                         40, 90);
}

// A load lowers the ground somewhere within 12 m of the machine.
static void assert_digs_nearby(replay *run, int load) {
    enum { REACH = 12, SIDE = 2 * REACH + 1 };
    const sp_vec3 machine = sp_vec3_load(object_at(run, CYCLE * load + 99, "Pit.1")->position);
    double lowered[SIDE * SIDE] = {0};
    double most = 0;
    for (int after = 0; after < 2; after++) {
        const sp_frame *frame = frame_at(run, CYCLE * load + 99 * after);
        for (int i = 0; i < SIDE * SIDE; i++) {
            const div_t at = div(i, SIDE);
            const double height =
                ground_at(frame, machine.x + at.rem - REACH, machine.z + at.quot - REACH);
            lowered[i] += after ? -height : height;
            if (after && hypot(at.rem - REACH, at.quot - REACH) <= REACH)
                most = fmax(most, lowered[i]);
        }
    }
    if (most < 0.05)
        fail_msg("load %d is not dug near the machine", load);
}

// The shapes hold 50 loads each, and end as they were planned: the ramps are gone.
TEST(the_machine_meets_the_face_until_the_cut_is_done) {
    enum { LOADS = 50 };
    g_autoptr(replay) run = haul("CUT C BOX (-20,-4,-8) (20,0,8) VOLUME 500;"
                                 "EMBANK E BOX (300,0,-9) (350,3,9) VOLUME 500;" UNPLACED STATIONS,
                                 LOADS, 10);
    for (int load = 0; load < LOADS; load++)
        assert_digs_nearby(run, load);
    const sp_frame *frame = frame_at(run, CYCLE * LOADS);
    for (int x = -18; x <= 18; x += 6) {
        assert_near(ground_at(frame, x, 0), -4, 1e-3);
        assert_near(ground_at(frame, 325 + x, 0), 3, 1e-3);
    }
}

// The top lifts lie on the uphill side, well off the line from the yard.
TEST(the_machine_climbs_to_the_face_of_a_cut_in_a_hillside) {
    enum { LOADS = 30 };
    g_autoptr(replay) run =
        haul("TERRAIN cone SIZE (700,90,700) CELL 5; CUT C BOX (150,36,-15) (200,60,15);"
             "NODE Pit; NODE Dump (175,0,300); ROAD Pit Dump; STATION Pit LOAD FROM C;"
             "STATION Dump TIP;",
             LOADS, 60);
    for (int load = 0; load < LOADS; load++)
        assert_digs_nearby(run, load);
}

TEST(a_node_keeps_its_own_position_and_its_roads_keep_off_the_earthwork) {
    g_autoptr(replay) run =
        haul("NODE Pit (0,0,0); NODE Dump (-300,0,0); NODE Far (300,0,0); ROAD Pit Dump;"
             "ROAD Dump Far; CUT C BOX (-20,-4,-8) (20,0,8); STATION Pit LOAD FROM C;"
             "STATION Dump TIP;",
             1, 10);
    const sp_frame *frame = frame_at(run, 1);
    assert_near3(frame->nodes[0].position, 0, 0, 0, 0);
    for (const sp_road *road = frame->roads; road < frame->roads + frame->road_count; road++)
        for (size_t i = 0; i < 20 * (road->point_count - 1); i++) {
            const sp_vec3 point =
                sp_vec3_mix(sp_vec3_load(road->points[i / 20]),
                            sp_vec3_load(road->points[i / 20 + 1]), (double)(i % 20) / 20);
            assert_true(fabs(point.x) > 24 || fabs(point.z) > 12);
        }
}

TEST(a_service_with_no_time_or_no_bay_still_moves_its_volume) {
    g_autoptr(replay) run = replay_with(
        (sp_trace_options){0},
        "CLASS Truck dump-truck; CREATE A Truck; CREATE B Truck;" BOXES UNPLACED STATIONS
        "TIME 0; GO A Pit 0; GO B Pit 0; SERVE A Pit 60 VOLUME 7; SERVE B Pit 50 VOLUME 9;"
        "TIME 60; GO A Dump 0; SERVE A Dump 0; TIME 99;");
    const sp_material_balance material = frame_at(run, 99)->deposits->material;
    assert_near(material.dug, 16, 1e-9);
    assert_near(material.placed, 7, 1e-9);
    assert_near(frame_at(run, 99)->deposits->heaped, 0, 1e-9);
}

TEST(an_earthwork_must_suit_its_station) {
    static const char *const cases[][2] = {{"TIP FROM C", "FROM is for"},
                                           {"LOAD INTO E", "INTO is for"},
                                           {"TIP INTO E HEAP", "not both"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(BOXES "NODE N; STATION N %s;", cases[i][0]);
        g_autoptr(replay) run = replay_with((sp_trace_options){0}, text);
        assert_one_diagnostic(run, SP_CODE_BAD_ARGUMENT, 1, cases[i][1]);
    }
}

// 1,000 heaps at 4 m centres cover 1.6 hectares, which in a strip of 42 m with aisles would be 600
// m long.
TEST(many_heaps_stay_near_and_bury_no_road) {
    enum { LOADS = 1000 };
    g_autoptr(replay) run = haul(UNPLACED "NODE Far; ROAD Dump Far; STATION Pit LOAD;"
                                          "STATION Dump TIP HEAP;",
                                 LOADS, 12);
    const double last = CYCLE * LOADS - 110;
    const sp_frame *frame = frame_at(run, last);
    assert_true(sp_distance(sp_vec3_load(object_at(run, last, "A")->position),
                            sp_vec3_load(frame->nodes[1].position)) < 400);
    for (const sp_road *road = frame->roads; road < frame->roads + frame->road_count; road++)
        for (size_t i = 0; i < 20 * (road->point_count - 1); i++) {
            const sp_vec3 point =
                sp_vec3_mix(sp_vec3_load(road->points[i / 20]),
                            sp_vec3_load(road->points[i / 20 + 1]), (double)(i % 20) / 20);
            assert_near(ground_at(frame, point.x, point.z), 0, 1e-3);
        }
    assert_near(frame_at(run, CYCLE * LOADS)->deposits->heaped, 12 * LOADS, 1e-3);
}

// B is paused in the only bay, and C waits, while A hauls.
TEST(no_heap_is_tipped_on_a_truck_or_a_machine_that_stands_by) {
    enum { LOADS = 60 };
    g_autoptr(replay) run =
        haul(UNPLACED "CLASS D dozer; STATION Pit LOAD; STATION Dump TIP HEAP CLASS D;"
                      "CREATE B Truck; CREATE C Truck; TIME 0; GO B Dump 0; GO C Dump 0;"
                      "SERVE B Dump 50 VOLUME 0; AFTER 60 PAUSE B;",
             LOADS, 12);
    static const char *const names[] = {"B", "C", "Dump.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_near(object_at(run, CYCLE * LOADS, names[i])->position[1], 0, 1e-6);
    assert_near(frame_at(run, CYCLE * LOADS)->deposits->heaped, 12 * LOADS, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_truck_or_machine_crosses_a_wall),
        cmocka_unit_test(the_machine_meets_the_face_until_the_cut_is_done),
        cmocka_unit_test(the_machine_climbs_to_the_face_of_a_cut_in_a_hillside),
        cmocka_unit_test(a_node_keeps_its_own_position_and_its_roads_keep_off_the_earthwork),
        cmocka_unit_test(a_service_with_no_time_or_no_bay_still_moves_its_volume),
        cmocka_unit_test(an_earthwork_must_suit_its_station),
        cmocka_unit_test(many_heaps_stay_near_and_bury_no_road),
        cmocka_unit_test(no_heap_is_tipped_on_a_truck_or_a_machine_that_stands_by),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
