// Water on ground that is being cut, filled and heaped, against geometry and the one rule.
#include "support/replay.h"

#define SEALED "TIME 0; SOIL PERMEABILITY 0; EVAPORATION 0;"
#define FLOOR "BOX (-5,-2,-5) (5,0,5) SLOPE 45"
#define RAMP "PATH Ramp (0,-1,0) (40,-3,0); EXCAVATE PATH Ramp 12 CELL 0.25;" // 1 in 20
#define TAP "FUZZYOBJECT T; PLACE T AT (2,0,0); DEPOSIT T WATER; SETRATE T 100; SETFLOW T 0.01;"

// What a pit with that floor holds up to a depth. Its sides have round corners.
static double pit_volume(double depth) {
    return 100 * depth + 20 * depth * depth + G_PI * depth * depth * depth / 3;
}

static double cone_volume(double depth) {
    return G_PI * depth * depth * depth / 3;
}

static const sp_waters *water_at(replay *run, double time) {
    const sp_waters *waters = frame_at(run, time)->waters;
    assert_non_null(waters);
    const sp_water_balance *sum = &waters->balance;
    assert_near(sum->standing + sum->flowing + sum->soaked + sum->lost, sum->poured,
                1e-9 * sum->poured);
    return waters;
}

static const sp_pond *pond_near(const sp_waters *waters, double x, double within) {
    for (size_t i = 0; i < waters->pond_count; i++)
        if (fabs(waters->ponds[i].bottom[0] - x) <= within)
            return &waters->ponds[i];
    fail_msg("no pond is near x = %g", x);
    return NULL;
}

// The room under a level within 8 m of the origin, by the midpoint rule.
static double room_under(const sp_terrain *terrain, double level) {
    double room = 0;
    for (int row = -160; row < 160; row++)
        for (int column = -160; column < 160; column++)
            room +=
                fmax(level - sp_terrain_height(terrain, (column + 0.5) / 20, (row + 0.5) / 20), 0);
    return room / 400;
}

TEST(a_pond_sinks_with_the_cut_that_is_being_dug) {
    g_autofree char *text = g_strdup_printf(
        SEALED "CUT Pit " FLOOR " LIFT 1; TRANSFER %g 100 FROM Pit; TIME 200;"
               "CONTAINER Sump POND (0,0,0); FILL Sump 100; TIME 300; TRANSFER 60 100 FROM Pit;"
               "TIME 500; TRANSFER %g 100 FROM Pit; TIME 700;",
        pit_volume(2) - pit_volume(1), pit_volume(1) - 60.5);
    g_autoptr(replay) run = replay_of(text);
    assert_near(pit_volume(water_at(run, 250)->ponds->level + 2) - pit_volume(1), 100, 1);
    double level = 0;
    for (int time = 250; time <= 700; time += 25) {
        const sp_waters *waters = water_at(run, time);
        assert_int_equal(waters->pond_count, 1);
        assert_near(waters->ponds->volume, 100, 1e-9);
        assert_true(waters->ponds->level <= level + 1e-6);
        level = waters->ponds->level;
        const bool is_digging = time % 200 >= 100;
        assert_near(room_under(frame_at(run, time)->terrain, level), 100, is_digging ? 10 : 0.5);
    }
    assert_near(pit_volume(level + 2), 100, 1);
}

TEST(a_cut_catches_the_rain_inside_its_rim_once_it_is_dug) {
    g_autoptr(replay) run = replay_of(SEALED "CUT Pit " FLOOR "; RAIN 36; TIME 1000;"
                                             "TRANSFER 288 10 FROM Pit; TIME 11005;");
    assert_near(water_at(run, 1000)->balance.rained, 0, 0);
    const double caught = 0.1 * (100 + 80 + 4 * G_PI);
    assert_near(water_at(run, 11005)->balance.standing, caught, 0.02 * caught);
}

TEST(an_embankment_displaces_a_pond_and_parts_it) {
    g_autoptr(replay) run =
        replay_of(SEALED "EXCAVATE " FLOOR "; CONTAINER Sump POND (0,0,0); FILL Sump 50;"
                         "EMBANK Dam BOX (-0.5,-2,-7) (0.5,-0.5,7) SLOPE 45; TIME 10;"
                         "TRANSFER 40 600 INTO Dam; TIME 1000;");
    const double before = water_at(run, 5)->ponds->level;
    const sp_waters *waters = water_at(run, 1000);
    assert_int_equal(waters->pond_count, 2);
    assert_near(waters->balance.standing, 50, 1e-9);
    for (int i = 0; i < 2; i++) {
        assert_near(waters->ponds[i].volume, 25, 2.5);
        assert_true(waters->ponds[i].level > before + 0.1);
    }
}

TEST(an_embankment_dams_a_stream) {
    g_autoptr(replay) run =
        replay_of(SEALED RAMP TAP "EMBANK Dam BOX (19,-3,-9) (21,-1,9) SLOPE 45; TIME 500;"
                                  "TRANSFER 39 20 INTO Dam; TIME 2000;");
    const double below = pond_near(water_at(run, 1000), 43, 4)->volume;
    const double above =
        pond_near(water_at(run, 1000), 18, 1)->volume + water_at(run, 1000)->balance.flowing;
    assert_near(pond_near(water_at(run, 2000), 43, 4)->volume, below, 1e-9);
    assert_near(pond_near(water_at(run, 2000), 18, 1)->volume +
                    water_at(run, 2000)->balance.flowing,
                above + 10, 0.01);
}

// How far from the ramp's middle the drawn streams reach.
static double widest_course(replay *run, double time) {
    const sp_waters *waters = sp_player_frame(run->player, time, SP_WITH_INSTANCES)->waters;
    double widest = 0;
    for (const sp_water_surface *surface = waters->surfaces;
         surface < waters->surfaces + waters->surface_count; surface++)
        for (size_t i = 0; surface->origin[0] < 25 && i < surface->vertex_count; i++)
            widest = fmax(widest, fabs(surface->origin[2] + surface->vertices[i].position[2]));
    return widest;
}

TEST(a_heap_turns_a_stream) {
    g_autoptr(replay) run = replay_of(
        SEALED RAMP TAP "FUZZYOBJECT S; PLACE S AT (20,1,0); DEPOSIT S HEAP; SETRATE S 0; TIME 500;"
                        "POUR S 10 20; TIME 2000;");
    assert_true(widest_course(run, 490) < 0.6);
    assert_true(widest_course(run, 2000) > 1.8);
    assert_near(pond_near(water_at(run, 2000), 43, 4)->volume, 20, 1);
}

TEST(a_stream_runs_on_while_the_ground_changes_elsewhere) {
    g_autoptr(replay) run =
        replay_of(SEALED RAMP TAP "TIME 500; EXCAVATE DISC (0,-1,300) 2; TIME 600;");
    const double flowing = water_at(run, 499)->balance.flowing;
    assert_true(flowing > 0.1);
    assert_near(water_at(run, 501)->balance.flowing, flowing, 0.01 * flowing);
}

TEST(a_bund_catches_the_rain_on_the_level_ground_inside_it) {
    g_autoptr(replay) run =
        replay_of(SEALED "PATH Ring (0,1,0) (40,1,0) (40,1,40) (0,1,40) (0,1,0);"
                         "EMBANK Bund PATH Ring 1 SLOPE 45 VOLUME 100; TRANSFER 100 10 INTO Bund;"
                         "TIME 20; RAIN 36; TIME 10020;");
    const sp_waters *waters = water_at(run, 10020);
    assert_near(waters->balance.rained, 0.1 * 43 * 43, 2);
    assert_near(pond_near(waters, 20, 20)->volume, 0.1 * 40 * 40, 2);
}

TEST(small_pits_hold_water_truly_however_large_the_site) {
    const char *const sites[] = {"", "TERRAIN box SIZE (9000,1,9000) AT (0,-1,0) LEVEL -5;"};
    for (size_t i = 0; i < G_N_ELEMENTS(sites); i++) {
        g_autofree char *text = g_strconcat(
            SEALED, sites[i],
            "EXCAVATE DISC (-4000,-2,70) 0 SLOPE 45; EXCAVATE DISC (3500,-2,-3000) 0 SLOPE 45;"
            "CONTAINER A POND (-4000,0,70); CONTAINER B POND (3500,0,-3000); FILL A 1; FILL B 5;",
            NULL);
        g_autoptr(replay) run = replay_of(text);
        assert_near(cone_volume(pond_near(water_at(run, 1), -4000, 1)->level + 2), 1, 0.01);
        assert_near(cone_volume(pond_near(water_at(run, 1), 3500, 1)->level + 2), 5, 0.02);
    }
}

TEST(a_barge_grounds_on_a_rising_fill) {
    g_autoptr(replay) run =
        replay_of("TIME 0; SEA 3; CLASS Hull box SIZE (10,2,4); CREATE B Hull; PLACE B AT (0,0,0);"
                  "FLOAT B DENSITY 200; EMBANK Land BOX (-9,0,-9) (9,2.9,9) VOLUME 100; TIME 10;"
                  "TRANSFER 100 100 INTO Land; TIME 200;");
    assert_near(object_at(run, 50, "B")->position[1], 2.6, 1e-9);
    assert_near(object_at(run, 110, "B")->position[1], 2.9, 1e-3);
    assert_false(water_at(run, 110)->objects->afloat);
}

enum { SHIFTS = 10, SHIFT = 200 };

// A cut is dug in rain, by a machine and by transfers to a bank, while a pump works now and then.
static char *random_dig(guint32 seed) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    GString *text = g_string_new(seed % 2 ? "TERRAIN cone SIZE (60,2,60) CELL 1;\n" : "");
    g_string_append(text,
                    "TIME 0; RAIN 200; CUT Pit " FLOOR " LIFT 0.8; CONTAINER Sump POND (0,0,0);"
                    "EMBANK Bank BOX (12,0,-8) (15,3.5,8); CLASS Digger excavator;\n"
                    "CLASS Truck dump-truck; CREATE E Digger; PLACE E AT (0,0,-11);"
                    "CREATE T Truck; PLACE T AT (-7,0,-12);\n");
    for (int shift = 0; shift < SHIFTS; shift++) {
        const int size = g_rand_int_range(dice, 5, 25);
        g_string_append_printf(text, "TIME %d;", shift * SHIFT + g_rand_int_range(dice, 0, 20));
        switch (shift < 2 ? shift : g_rand_int_range(dice, 0, 4)) {
        case 0: g_string_append_printf(text, "TRANSFER %d 150 FROM Pit INTO Bank;\n", size); break;
        case 1:
            g_string_append(text, "REPEAT 4 30 DIG E Pit T 30; AFTER 130 TIP T 20 HEAP;\n");
            break;
        case 2: g_string_append_printf(text, "RAIN %d; TRANSFER 9 90 FROM Pit;\n", size * 9); break;
        default: g_string_append_printf(text, "DRAIN Sump 0.00%d;\n", size);
        }
    }
    g_string_append_printf(text, "TIME %d;\n", SHIFTS * SHIFT);
    return g_string_free(text, FALSE);
}

static double time_in(int shift) {
    return shift * SHIFT + 25 + 11.3 * shift;
}

static uint64_t digest_at(replay *run, double time) {
    water_at(run, time);
    const sp_frame *frame = sp_player_frame(run->player, time, SP_WITH_INSTANCES);
    uint64_t hash = sp_frame_hash(frame);
    for (size_t i = 0; i < frame->waters->surface_count; i++)
        hash = hash * 31 + frame->waters->surfaces[i].digest;
    return hash;
}

TEST(water_in_a_cut_that_is_being_dug_keeps_its_balance_and_the_one_rule) {
    for (guint32 seed = 1; seed <= seeds(2); seed++) {
        g_autofree char *text = random_dig(seed);
        g_autoptr(replay) played = replay_with((sp_trace_options){0}, text);
        assert_int_equal(sp_trace_progress(played->trace).errors, 0);
        uint64_t known[SHIFTS];
        for (int shift = 0; shift < SHIFTS; shift++) {
            for (int before = 21; before > 0; before -= 7)
                water_at(played, time_in(shift) - before);
            known[shift] = digest_at(played, time_in(shift));
        }
        assert_true(water_at(played, 2 * SHIFT)->balance.standing > 0.1);
        g_autoptr(replay) sought = replay_with((sp_trace_options){0}, text);
        for (int i = 0; i < SHIFTS; i++) {
            const int shift = (SHIFTS - 1 + 7 * i) % SHIFTS;
            assert_int_equal(digest_at(sought, time_in(shift)), known[shift]);
        }
        replay_close(replay_piped(text, SHIFT, (known_frames){SHIFTS, time_in, digest_at, known}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pond_sinks_with_the_cut_that_is_being_dug),
        cmocka_unit_test(a_cut_catches_the_rain_inside_its_rim_once_it_is_dug),
        cmocka_unit_test(an_embankment_displaces_a_pond_and_parts_it),
        cmocka_unit_test(an_embankment_dams_a_stream),
        cmocka_unit_test(a_heap_turns_a_stream),
        cmocka_unit_test(a_stream_runs_on_while_the_ground_changes_elsewhere),
        cmocka_unit_test(a_bund_catches_the_rain_on_the_level_ground_inside_it),
        cmocka_unit_test(small_pits_hold_water_truly_however_large_the_site),
        cmocka_unit_test(a_barge_grounds_on_a_rising_fill),
        cmocka_unit_test(water_in_a_cut_that_is_being_dug_keeps_its_balance_and_the_one_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
