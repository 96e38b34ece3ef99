// Tracers and particles pass over the targets that they cannot reach, which must change nothing.
#include "support/deposits.h"

enum { TRAYS = 40 };

// Each stream crosses a row of trays. A later statement may turn the stream while it is in the air.
static const char *const streams[] = {
    "SETVELOCITY F BLOB (14,4,0) 0.5;",
    "SETVELOCITY F BLOB (0,6,0) 0.3; AFTER 0.9 SETGRAVITY F (35,-9.8,0);",
    "SAND F; SETVELOCITY F BLOB (0,6,0) 0.3; WIND (25,0,0);",
    ("SETVELOCITY F BLOB (0,-25,0) 0.2; SETRESTITUTION F 1; ADDBOUNCE F RECTANGLE (-1,5,-1) "
     "(2,-2,0) (0,0,2);"),
};

// Trays that are `ON` an object are never passed over by tracers.
static replay *yard(const char *stream, const char *carrier) {
    g_autoptr(GString) text = g_string_new(
        "CLASS C cone; CREATE O C; PLACE O AT (0,0,0); FUZZYOBJECT F; PLACE F AT (0,8,0);");
    for (int i = 0; i < TRAYS; i++)
        g_string_append_printf(text, "CONTAINER C%d BOX (%d,2,-4) (%d,3,4) %s; DEPOSIT F INTO C%d;",
                               i, 2 * i + 2, 2 * i + 4, carrier, i);
    g_string_append_printf(text, "TIME 0; %s SETLIFE F 8; POUR F 1 2;", stream);
    return replay_of(text->str);
}

TEST(tracers_find_every_target_on_their_way) {
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        g_autoptr(replay) fixed = yard(streams[i], "");
        g_autoptr(replay) carried = yard(streams[i], "ON O");
        const sp_deposits *got = frame_at(fixed, 12)->deposits;
        const sp_deposits *want = frame_at(carried, 12)->deposits;
        assert_true(want->material.held > 0.5);
        for (int tray = 0; tray < TRAYS; tray++)
            assert_near(got->containers[tray].volume, want->containers[tray].volume, 0);
    }
}

TEST(no_particle_falls_through_a_target_by_seeking_or_playing) {
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        g_autoptr(replay) played = yard(streams[i], "");
        for (int frame = 1; frame <= 50; frame++) {
            const sp_fluid *fluid = fluid_at(played, frame / 10.0, "F");
            for (size_t number = 0; number < fluid->live; number += 7) {
                const sp_vec3 at = sp_vec3_load(particle_of(fluid, number).position);
                assert_false(at.y < 2 && at.y > 1.5 && at.x > 4 && at.x < 2 * TRAYS &&
                             fabs(at.z) < 3);
            }
            if (frame % 10 > 0)
                continue;
            g_autoptr(replay) sought = yard(streams[i], "");
            assert_true(sp_frame_hash(frame_at(sought, frame / 10.0)) ==
                        sp_frame_hash(frame_at(played, frame / 10.0)));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracers_find_every_target_on_their_way),
        cmocka_unit_test(no_particle_falls_through_a_target_by_seeking_or_playing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
