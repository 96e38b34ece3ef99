// A cut gives way where a machine's teeth are.
#include "support/replay.h"

#define FLEET "CLASS E excavator; CREATE E E; CLASS T dump-truck; CREATE T T;\n"
// A bench 3 m high, with its toe along x = 7.
#define BENCH "EMBANK Hill BOX (8.1,0,-20) (40,3,20) SLOPE 70 VOLUME 1; TRANSFER 1 0 INTO Hill;\n"

static double height_at(replay *run, double time, double x, double z) {
    return sp_terrain_height(frame_at(run, time)->terrain, x, z);
}

// Each pass takes 20 s. At some moment of each, the teeth are in ground that the pass takes away.
static void assert_teeth_meet_the_ground(replay *run, int passes) {
    assert_int_equal(run->diagnostics.count, 0);
    for (int start = 1; start < 20 * passes; start += 20) {
        int meetings = 0;
        for (int i = 70; i <= 104 && meetings == 0; i += 4) {
            const sp_vec3 teeth = sp_vec3_load(object_at(run, start + 0.1 * i, "Tip")->position);
            const double before = height_at(run, start, teeth.x, teeth.z);
            meetings +=
                teeth.y < before && height_at(run, start + 19, teeth.x, teeth.z) < before - 0.1;
        }
        assert_true(meetings > 0);
    }
}

#define PASSES                                                                                     \
    "CLASS Tip empty; CREATE Tip Tip; ATTACH Tip E:teeth; TIME 1; REPEAT 12 20 DIG E Cut T 20 "    \
    "VOLUME 2; TIME 250;"

TEST(the_bucket_bites_into_a_face_above_the_machine) {
    g_autoptr(replay) run =
        replay_of(FLEET "PLACE E AT (0,0,0); PLACE T AT (-1,0,7); TIME 0;" BENCH
                        "TIME 1; CUT Cut BOX (0,0,-6) (30,3,6) SLOPE 70 LIFT 3;" PASSES);
    assert_teeth_meet_the_ground(run, 12);
}

TEST(the_bucket_follows_a_pit_down_from_its_edge) {
    g_autoptr(replay) run = replay_of(FLEET "PLACE E AT (0,0,0); PLACE T AT (-1,0,7); "
                                            "CUT Cut BOX (6,-2,-6) (12,0,6) SLOPE 70;" PASSES);
    assert_teeth_meet_the_ground(run, 12);
}

TEST(a_machine_on_the_floor_leaves_no_ground_standing_beside_it) {
    g_autoptr(replay) run = replay_of(
        FLEET
        "EXCAVATE BOX (-20,-2,-2) (6,0,2) SLOPE 80; PLACE E AT (0,-2,0); PLACE T AT (-8,-2,0); "
        "CUT Cut BOX (-2,-2,-3) (30,0,3) SLOPE 80;" PASSES);
    assert_near(height_at(run, 250, 0, 2.8), -2, 0.01);
    assert_near(height_at(run, 250, 0, -2.8), -2, 0.01);
    assert_near(height_at(run, 250, 8, 0), 0, 0.01);
}

TEST(a_dredger_digs_at_its_cutter_and_not_under_its_pipe) {
    g_autoptr(replay) run = replay_of(
        "CLASS D cutter-dredger; CREATE D D; PLACE D AT (0,2,0); FUZZYOBJECT Pipe; SAND Pipe; "
        "ATTACH Pipe D:outlet; CUT Cut BOX (-30,-2,-9) (30,0,9); TIME 0; POUR Pipe 40 9 FROM Cut; "
        "TIME 20;");
    assert_near(height_at(run, 20, 11.8, 0), -2, 0.01);
    assert_near(height_at(run, 20, -12, 0), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bucket_bites_into_a_face_above_the_machine),
        cmocka_unit_test(the_bucket_follows_a_pit_down_from_its_edge),
        cmocka_unit_test(a_machine_on_the_floor_leaves_no_ground_standing_beside_it),
        cmocka_unit_test(a_dredger_digs_at_its_cutter_and_not_under_its_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
