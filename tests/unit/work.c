// WORK: where a machine runs on an earthwork, and what the machine does to the fill.
#include "ground/tiles.h"
#include "support/replay.h"

#define DOZER "CLASS D dozer; CREATE D D; PLACE D AT (-20,0,-15);\n"
// A lift of this bank holds about 0.3 * 63 * 15 = 280 cubic metres.
#define BANK "EMBANK Bank BOX (0,0,-6) (60,1.5,6) SLOPE 45 VOLUME 1215;\n"

static replay *checked(const char *text) {
    return replay_with((sp_trace_options){.check_motion = true}, text);
}

static sp_vec3 place_at(replay *run, double time, const char *name) {
    return sp_vec3_load(object_at(run, time, name)->position);
}

static sp_ground_point ground_at(replay *run, double time, sp_vec3 place) {
    return sp_ground_point_at(frame_at(run, time)->terrain, place.x, place.z);
}

static sp_cover_kind cover_at(replay *run, double time, sp_vec3 place) {
    return sp_kind_of_cover(ground_at(run, time, place).cover);
}

// What D does between two times.
typedef struct tally {
    double forward, reverse, sideways, top_speed, off_ground;
    sp_vec3 low, high;
} tally;

static tally watch(replay *run, double from, double to) {
    const double step = 0.25;
    sp_vec3 last = place_at(run, from, "D");
    tally seen = {.low = last, .high = last};
    for (int i = 1; from + i * step <= to; i++) {
        const double time = from + i * step;
        const double heading = object_at(run, time, "D")->heading * G_PI / 180;
        const sp_vec3 here = place_at(run, time, "D");
        const sp_vec3 moved = sp_subtract(here, last);
        const double ahead = moved.x * cos(heading) - moved.z * sin(heading);
        *(ahead > 0 ? &seen.forward : &seen.reverse) += fabs(ahead);
        seen.sideways += fabs(moved.x * sin(heading) + moved.z * cos(heading));
        seen.top_speed = fmax(seen.top_speed, sp_length(moved) / step);
        seen.off_ground = fmax(seen.off_ground, fabs(here.y - ground_at(run, time, here).height));
        seen.low = sp_vec3_min(seen.low, here);
        seen.high = sp_vec3_max(seen.high, here);
        last = here;
    }
    return seen;
}

TEST(a_machine_drives_to_the_work_runs_to_and_fro_and_stays_where_it_ends) {
    g_autoptr(replay) run =
        checked(DOZER BANK "TIME 0; TRANSFER 1215 0 INTO Bank; TIME 1; WORK D Bank 400;");
    assert_near(sp_distance(place_at(run, 1, "D"), (sp_vec3){-20, 0, -15}), 0, 1e-9);
    assert_true(watch(run, 0, 401).top_speed < 2);
    const tally seen = watch(run, 40, 401);
    assert_true(seen.forward > 200 && seen.reverse > 150);
    assert_true(seen.sideways < 0.02 * seen.forward);
    assert_true(seen.low.x > 0 && seen.high.x < 60 && seen.low.z > -5 && seen.high.z < 5);
    assert_true(seen.high.x - seen.low.x > 30 && seen.high.z - seen.low.z > 4);
    assert_near(seen.low.y, 1.5, 0.2);
    assert_true(watch(run, 400, 401).top_speed > 0);
    assert_near(watch(run, 401, 410).top_speed, 0, 0);
}

TEST(a_machine_keeps_to_the_little_that_has_been_placed) {
    g_autoptr(replay) run = replay_of(
        DOZER
        "EMBANK Bank BOX (0,0,-10) (900,1.5,10); CLASS T dump-truck; CREATE T T; "
        "PLACE T AT (300,0,0); TIME 0; TIP T 0 VOLUME 30 INTO Bank; TIME 1; WORK D Bank 200;");
    for (int time = 52; time <= 201; time++)
        assert_near(ground_at(run, time, place_at(run, time, "D")).height, 0.3, 0.1);
    assert_true(watch(run, 52, 201).reverse > 20);
}

TEST(a_machine_rises_with_the_fill_and_moves_no_volume) {
    g_autoptr(replay) idle = replay_of(DOZER BANK "TIME 0; TRANSFER 900 600 INTO Bank;");
    g_autoptr(replay) run =
        replay_of(DOZER BANK "TIME 0; TRANSFER 900 600 INTO Bank; WORK D Bank 600;");
    const tally seen = watch(run, 60, 600);
    assert_near(seen.off_ground, 0, 0.3);
    assert_near(seen.high.y, 1.05, 0.2);
    assert_near(frame_at(run, 600)->earthworks[0].done, 900, 1e-6);
    for (int x = 0; x < 60; x += 3)
        assert_near(ground_at(run, 600, (sp_vec3){x, 0, 1}).height,
                    ground_at(idle, 600, (sp_vec3){x, 0, 1}).height, 1e-3);
}

TEST(fill_is_compacted_as_the_machine_passes_until_none_is_loose) {
    g_autoptr(replay) run =
        replay_of(DOZER BANK "TIME 0; TRANSFER 1215 0 INTO Bank; TIME 1; WORK D Bank 1200;");
    for (int time = 40; time < 200; time += 7)
        assert_int_equal(cover_at(run, time + 2, place_at(run, time, "D")), SP_COVER_COMPACTED);
    for (int x = 3; x < 58; x++)
        for (int z = -5; z <= 5; z++) {
            assert_int_equal(cover_at(run, 10, (sp_vec3){x, 0, z}), SP_COVER_FILL);
            assert_int_equal(cover_at(run, 1201, (sp_vec3){x, 0, z}), SP_COVER_COMPACTED);
        }
    assert_int_equal(cover_at(run, 60, (sp_vec3){55, 0, 0}), SP_COVER_FILL);
}

TEST(lanes_follow_a_path_round_its_bend) {
    g_autoptr(replay) run =
        replay_of(DOZER "PATH Line (0,1,0) (40,1,0) (70,1,30) (70,1,70) SMOOTH; EMBANK Bank PATH "
                        "Line 8 VOLUME 1215; "
                        "TIME 0; TRANSFER 1215 0 INTO Bank; TIME 1; WORK D Bank 900;");
    const tally seen = watch(run, 40, 901);
    assert_true(seen.low.y > 0.8 && seen.high.z > 60);
    assert_true(seen.sideways < 0.04 * seen.forward);
}

TEST(in_a_cut_a_machine_keeps_to_the_floor_that_has_been_dug) {
    g_autoptr(replay) run = replay_of(DOZER "CUT Pit BOX (0,-4,-8) (16,0,60) SLOPE 60; TIME 0; "
                                            "TRANSFER 1200 0 FROM Pit; TIME 1; WORK D Pit 300;");
    const tally seen = watch(run, 76, 301);
    assert_near(seen.low.y, -2, 0.01);
    assert_near(seen.high.y, -2, 0.4);
    assert_true(seen.high.z - seen.low.z > 15 && seen.reverse > 80);
}

TEST(any_object_works_an_earthwork_that_is_not_begun_without_a_jump) {
    g_autoptr(replay) run = checked("CLASS D box; CREATE D D; PLACE D AT (-9,3,0);" BANK
                                    "TIME 0; TIME 1; WORK D Bank 100; TIME 200;");
    assert_int_equal(run->diagnostics.count, 0);
    assert_true(watch(run, 0, 101).top_speed < 2.5);
    const tally seen = watch(run, 30, 101);
    assert_true(seen.off_ground == 0 && seen.low.x >= 0 && seen.reverse > 20);
}

TEST(short_work_reaches_the_earthwork_unless_maxspeed_forbids) {
    g_autoptr(replay) run = checked(DOZER BANK "TIME 0; WORK D Bank 12;");
    const tally seen = watch(run, 3.25, 12);
    assert_true(seen.low.x > -1 && seen.forward > 2 && seen.reverse > 2);
    g_autoptr(replay) slow = checked(DOZER BANK "SET CLASS D MAXSPEED 1; TIME 0; WORK D Bank 12;");
    assert_near(watch(slow, 0, 12).top_speed, 1, 0.01);
    assert_int_equal(run->diagnostics.count + slow->diagnostics.count, 0);
}

TEST(two_machines_take_different_lanes) {
    g_autoptr(replay) run =
        checked(DOZER BANK "CREATE E D; PLACE E AT (-20,0,15); TIME 0; TRANSFER 1215 0 INTO Bank; "
                           "TIME 1; WORK D Bank 600; WORK E Bank 600;");
    int meetings = 0;
    for (int time = 1; time <= 601; time++) {
        const sp_vec3 apart = sp_subtract(place_at(run, time, "D"), place_at(run, time, "E"));
        meetings += fabs(apart.x) < 5 && fabs(apart.z) < 3;
    }
    assert_in_range(meetings, 0, 6);
    assert_int_equal(run->diagnostics.count, 0);
}

TEST(a_machine_keeps_off_the_lane_where_trucks_tip_until_they_stop_coming) {
    g_autoptr(replay) run =
        checked(DOZER BANK "CLASS T dump-truck; CREATE T T; PLACE T AT (50,0.6,3); TIME 0; "
                           "TRANSFER 560 0 INTO Bank; REPEAT 10 60 TIP T 10 INTO Bank; "
                           "TIME 1; WORK D Bank 3000;");
    const tally seen = watch(run, 40, 600);
    assert_true(seen.high.z < 3 - 2.9 && seen.forward > 200);
    assert_true(watch(run, 1500, 3000).high.z > 3);
}

TEST(pause_resume_stop_and_a_move_reach_the_work) {
#define WORKING DOZER BANK "TIME 0; TRANSFER 1215 0 INTO Bank; TIME 1; WORK D Bank 300;\n"
    g_autoptr(replay) plain = replay_of(WORKING);
    g_autoptr(replay) paused = replay_of(WORKING "TIME 50; PAUSE D; TIME 90; RESUME D;");
    g_autoptr(replay) stopped = replay_of(WORKING "TIME 50; STOP D;");
    g_autoptr(replay) moved = checked(WORKING "TIME 50; MOVETO D (0,0,-30) 20;");
    assert_near(sp_distance(place_at(paused, 89, "D"), place_at(plain, 50, "D")), 0, 1e-9);
    assert_near(sp_distance(place_at(paused, 120, "D"), place_at(plain, 80, "D")), 0, 1e-6);
    assert_true(watch(paused, 340, 341).top_speed > 0 && watch(paused, 341, 345).top_speed == 0);
    assert_near(sp_distance(place_at(stopped, 400, "D"), place_at(plain, 50, "D")), 0, 1e-9);
    assert_true(frame_at(stopped, 400)->terrain->digest == frame_at(plain, 50)->terrain->digest);
    assert_near3(object_at(moved, 400, "D")->position, 0, 0, -30, 1e-9);
    assert_true(moved->diagnostics.count > 0);
    assert_int_equal(moved->diagnostics.items[0].code, SP_CODE_MOTION_CUT_SHORT);
}

TEST(units_up_and_after_change_nothing) {
    g_autoptr(replay) plain = replay_of(DOZER BANK "TIME 0; TIME 60; WORK D Bank 120;");
    g_autoptr(replay) other =
        replay_of("UNITS TIME min; UP Z; CLASS D dozer; CREATE D D; "
                  "PLACE D AT (-20,15,0); EMBANK Bank BOX (0,-6,0) (60,6,1.5) SLOPE 45; "
                  "TIME 0; AFTER 1 WORK D Bank 2;");
    for (int time = 60; time <= 180; time += 10)
        assert_near(sp_distance(place_at(plain, time, "D"), place_at(other, time, "D")), 0, 1e-6);
}

static double time_number(int i) {
    return 11 + 23 * i;
}

TEST(the_frame_is_the_same_by_seeking_back_and_by_piping) {
    enum { TIMES = 14 };
    static const char text[] =
        DOZER BANK "TIME 0; TRANSFER 600 300 INTO Bank;\n"
                   "TIME 20; WORK D Bank 250;\nTIME 90;\nTIME 200;\nTIME 320;";
    g_autoptr(replay) whole = replay_of(text);
    uint64_t known[TIMES];
    for (int i = TIMES - 1; i >= 0; i--)
        known[i] = frame_hash_at(whole, time_number(i));
    replay_close(replay_piped(text, 90, (known_frames){TIMES, time_number, frame_hash_at, known}));
}

TEST(only_a_cut_or_an_embankment_can_be_worked) {
    g_autoptr(replay) run = checked(DOZER "CONTAINER Skip BOX (0,0,0) (1,1,1); WORK D Skip 9;");
    assert_int_equal(run->diagnostics.count, 1);
    assert_non_null(strstr(run->diagnostics.items[0].message, "Skip"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_machine_drives_to_the_work_runs_to_and_fro_and_stays_where_it_ends),
        cmocka_unit_test(a_machine_keeps_to_the_little_that_has_been_placed),
        cmocka_unit_test(a_machine_rises_with_the_fill_and_moves_no_volume),
        cmocka_unit_test(fill_is_compacted_as_the_machine_passes_until_none_is_loose),
        cmocka_unit_test(lanes_follow_a_path_round_its_bend),
        cmocka_unit_test(in_a_cut_a_machine_keeps_to_the_floor_that_has_been_dug),
        cmocka_unit_test(any_object_works_an_earthwork_that_is_not_begun_without_a_jump),
        cmocka_unit_test(short_work_reaches_the_earthwork_unless_maxspeed_forbids),
        cmocka_unit_test(two_machines_take_different_lanes),
        cmocka_unit_test(a_machine_keeps_off_the_lane_where_trucks_tip_until_they_stop_coming),
        cmocka_unit_test(pause_resume_stop_and_a_move_reach_the_work),
        cmocka_unit_test(units_up_and_after_change_nothing),
        cmocka_unit_test(the_frame_is_the_same_by_seeking_back_and_by_piping),
        cmocka_unit_test(only_a_cut_or_an_embankment_can_be_worked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
