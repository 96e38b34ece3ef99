// The shape of heaps, the loads of machines, and what holds for all deposits at once.
#include "base/random.h"
#include "ground/tiles.h"
#include "support/deposits.h"

#define BELT "FUZZYOBJECT F; PLACE F AT (0,9,0); SETRATE F 50;\n"
#define PIT                                                                                        \
    "CLASS E excavator; CLASS T dump-truck; CREATE E E; PLACE E AT (0,0,0);\n"                     \
    "CREATE T T; PLACE T AT (1,0,-6.5);\n"

// V = π·h³ / (3·tan²φ)
static double height_of_cone(double volume, double degrees) {
    const double slope = tan(degrees * G_PI / 180);
    return cbrt(3 * volume * slope * slope / G_PI);
}

TEST(a_heap_stands_at_its_angle_of_repose) {
    static const struct {
        const char *text;
        double degrees;
    } cases[] = {{"DEPOSIT F HEAP REPOSE 25;", 25},
                 {"DEPOSIT F HEAP REPOSE 50;", 50},
                 {"DEPOSIT F HEAP;", 35},
                 {"DEPOSIT F HEAP; SAND F;", 33}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(BELT, cases[i].text, "POUR F 30 60;", NULL);
        g_autoptr(replay) run = replay_of(text);
        const sp_frame *frame = frame_at(run, 70);
        const double top = sp_heap_height(frame, 0, 0);
        assert_near(top, height_of_cone(30, cases[i].degrees), 1e-3);
        assert_near(atan((top - sp_heap_height(frame, 1.2, -1.6)) / 2) * 180 / G_PI,
                    cases[i].degrees, 0.02);
    }
}

TEST(it_grows_smoothly_and_particles_land_on_it) {
    g_autoptr(replay) run = replay_of(BELT "DEPOSIT F HEAP; SETFLOW F 0.5; SETRATE F 2000;");
    for (int time = 40; time < 80; time += 3) {
        const double top = sp_heap_height(frame_at(run, time), 0, 0);
        assert_near(top, height_of_cone(0.5 * (time - 1.2), 35), 0.01);
        assert_near(fluid_at(run, time, "F")->low[1], 0.9 * top, 0.13 * top);
    }
}

TEST(a_second_load_leans_on_the_first) {
    g_autoptr(replay) run = replay_of(BELT "DEPOSIT F HEAP; TIME 0; POUR F 10 5;\n"
                                           "TIME 10; PLACE F AT (2,9,0); POUR F 10 5;");
    const sp_frame *frame = frame_at(run, 20);
    assert_near(sp_heap_height(frame, 0, 0), height_of_cone(10, 35), 1e-3);
    assert_true(sp_heap_height(frame, 2, 0) > height_of_cone(10, 35) + 0.1);
    assert_true(sp_heap_height(frame, 2, 0) < height_of_cone(20, 35));
    assert_near(surveyed_gain(frame), 20, 0.02);
}

// On a plane that rises s to the cone's k, V = π·h³·k / (3·(k² − s²)^1.5), with h over the plane.
TEST(a_heap_on_a_slope_runs_out_downhill) {
    g_autoptr(replay) run = replay_of("TERRAIN cone SIZE (2000,300,2000) CELL 4;\n" BELT
                                      "PLACE F AT (500,170,30); DEPOSIT F HEAP REPOSE 45;"
                                      "POUR F 10 5;");
    const sp_frame *frame = frame_at(run, 20);
    double rise[2];
    const double ground = sp_terrain_slope(sp_survey_of(frame->terrain), 500, 30, rise);
    const double slope = hypot(rise[0], rise[1]);
    assert_near(slope, 0.3, 0.01);
    assert_near(sp_heap_height(frame, 500, 30) - ground, cbrt(30 / G_PI) * sqrt(1 - slope * slope),
                0.005);
}

TEST(survey_coordinates_give_the_same_heap) {
    g_autoptr(replay) run = replay_of(BELT "PLACE F AT (512345.6,9,-5412345.7); DEPOSIT F HEAP;"
                                           "POUR F 30 60;");
    const sp_frame *frame = frame_at(run, 70);
    assert_near(sp_heap_top(frame->terrain), height_of_cone(30, 35), 2e-3);
    assert_near(sp_heap_height(frame, 512345.6, -5412345.7), height_of_cone(30, 35), 0.1);
    assert_near(surveyed_gain(frame), 30, 0.03);
}

TEST(a_truck_gains_each_pass_and_tips_it_as_a_heap) {
    g_autoptr(replay) run =
        replay_of(PIT "TIME 0; REPEAT 3 10 DIG E (7,0,2) T 10 VOLUME 2;\n"
                      "TIME 29.35; PAUSE E; TIME 35; RESUME E; TIME 40; TIP T 10 HEAP;");
    assert_near(container_at(run, 8, "T.load")->volume, 0, 0);
    assert_near(container_at(run, 15, "T.load")->volume, 2, 1e-9);
    assert_near(container_at(run, 34, "T.load")->volume, 5, 1e-6);
    assert_near(container_at(run, 40, "T.load")->volume, 6, 1e-9);
    assert_near(container_at(run, 44.25, "T.load")->volume, 3, 1e-9);
    assert_near(container_at(run, 55, "T.load")->volume, 0, 1e-9);
    const sp_frame *frame = frame_at(run, 55);
    assert_near(frame->deposits->heaped, 6, 1e-9);
    assert_near(surveyed_gain(frame), 0, 0.006); // the hollow is as large as the heap
    assert_true(sp_heap_height(frame, -4.2, -6.5) > 0.8);
}

TEST(five_passes_fill_a_truck_and_a_plain_tip_leaves_nothing) {
    g_autoptr(replay) run = replay_of(PIT "TIME 0; REPEAT 7 10 DIG E (7,0,2) T 10;\n"
                                          "TIME 70; TIP T 10; TIME 90; DIG E (7,0,2) T 0;");
    const double capacity = container_at(run, 0, "T.load")->capacity;
    assert_near(container_at(run, 40, "T.load")->volume, 0.8 * capacity, 1e-9);
    assert_near(container_at(run, 70, "T.load")->volume, 1.4 * capacity, 1e-9);
    assert_near(container_at(run, 70, "T.load")->overflowed, 0, 1e-9);
    assert_near(frame_at(run, 85)->deposits->heaped, 0, 0);
    assert_near(container_at(run, 90, "T.load")->volume, 0.2 * capacity, 1e-9);
}

TEST(a_load_grows_with_a_truck_that_is_magnified) {
    g_autoptr(replay) run = replay_of(PIT "SET CLASS T MINPIXELS 40; DIG E (7,0,2) T 10;");
    const sp_id truck = object_at(run, 10, "T")->id;
    const sp_instance *load = frame_at(run, 10)->instances;
    assert_string_equal(load->part->name, "T.load");
    assert_true(load->object == truck && load->magnifier == 0);
}

TEST(a_truck_with_a_model_for_its_load_shows_no_other) {
    g_autoptr(replay) run = replay_of(PIT "CLASS L truck-load; CREATE L L; ATTACH L T:load;\n"
                                          "DIG E (7,0,2) T 10;");
    assert_true(container_at(run, 10, "T.load")->volume > 0);
    const sp_frame *frame = frame_at(run, 10);
    for (size_t i = 0; i < frame->instance_count; i++)
        assert_true(g_strcmp0(frame->instances[i].part->name, "T.load") != 0);
}

static double between(GRand *dice, double low, double high) {
    return round(g_rand_double_range(dice, low, high) * 100) / 100;
}

// Pours from sources that move, over a hill and two containers. Adds up what is poured.
static char *random_site(guint32 seed, double *poured) {
    GRand *dice = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "SEED %u; TERRAIN %s SIZE (%g,%g,%g) AT (%g,0,%g) CELL 0.5;\n", seed,
                    seed % 2 ? "cone" : "sphere", between(dice, 15, 40), between(dice, 1, 5),
                    between(dice, 15, 40), between(dice, -9, 9), between(dice, -9, 9));
    g_string_append(text, "CLASS C empty; CREATE C C; PLACE C AT (0,6,0);\n"
                          "CONTAINER A BOX (-3,0,-2) (0,0.2,2) ON C;\n"
                          "CONTAINER B CYLINDER (1,5,0) (1,5.3,0) 2;\n");
    for (int i = 0; i < 2; i++)
        g_string_append_printf(text,
                               "FUZZYOBJECT F%d; PLACE F%d AT (0,9,0); SETRATE F%d 20; DEPOSIT F%d "
                               "%s; DEPOSIT F%d INTO A; DEPOSIT F%d INTO B;\n",
                               i, i, i, i, i == 1 && seed % 3 == 0 ? "WATER" : "HEAP", i, i);
    *poured = 0;
    for (int i = 0; i < 6; i++) {
        const int fluid = g_rand_int_range(dice, 0, 2);
        const double volume = between(dice, 1, 15);
        *poured += volume;
        g_string_append_printf(
            text,
            "TIME %d; TGTSLIDE F%d (%g,9,%g) %g; SETSOURCE F%d DISC (0,0,0) (0,1,0) %g;\n"
            "TGTSLIDE C (%g,6,0) 1; POUR F%d %g %g;\n",
            3 * i, fluid, between(dice, -5, 5), between(dice, -5, 5), between(dice, 0, 2), fluid,
            between(dice, 0, 1.5), between(dice, -2, 2), fluid, volume, between(dice, 0, 6));
    }
    g_rand_free(dice);
    return g_string_free(text, FALSE);
}

TEST(all_that_is_poured_is_found_again) {
    for (guint32 seed = 1; seed <= seeds(8); seed++) {
        double poured = 0;
        g_autofree char *text = random_site(seed, &poured);
        g_autoptr(replay) run = replay_of(text);
        const double rest = container_at(run, 40, "A")->volume +
                            container_at(run, 40, "B")->volume + water_landed_by(run, 40);
        const sp_frame *frame = frame_at(run, 40);
        assert_near(rest + frame->deposits->heaped, poured, 1e-9);
        assert_near(rest + surveyed_gain(frame), poured, 1e-3 * poured);
    }
}

static uint64_t digest(replay *run, double time) {
    const sp_frame *frame = frame_at(run, time);
    uint64_t hash = sp_frame_hash(frame);
    for (size_t i = 0; i < frame->instance_count; i++)
        hash = sp_hash_word(hash, frame->instances[i].part->meshes->digest);
    return hash;
}

static double time_number(int i) {
    return 2.9 * i;
}

// Players share the ledger, so each route reads the trace afresh.
TEST(deposits_are_the_same_by_seeking_stepping_and_piping) {
    enum { TIMES = 8 };
    for (guint32 seed = 1; seed <= seeds(2); seed++) {
        double poured = 0;
        g_autofree char *text = random_site(seed, &poured);
        uint64_t known[TIMES];
        g_autoptr(replay) backward = replay_of(text);
        for (int i = TIMES - 1; i >= 0; i--)
            known[i] = digest(backward, time_number(i));

        g_autoptr(replay) forward = replay_of(text);
        for (int i = 0; i < TIMES; i++) {
            while (sp_player_prepare(forward->player, time_number(i), 0) < 1)
                continue;
            assert_true(digest(forward, time_number(i)) == known[i]);
        }

        replay_close(replay_piped(text, 4, (known_frames){TIMES, time_number, digest, known}));
    }
}

TEST(a_truck_tips_what_it_holds_however_that_got_there) {
    static const char *const loadings[] = {
        "FILL T.load 3; AFTER 15 TIP T 10 HEAP;",
        "FILL T.load 6 40;",
        "FILL T.load 5; DRAIN T.load 0.2; AFTER 10 DRAIN T.load 0;",
        "POUR S 1 2 INTO T.load; AFTER 5 DIG E (7,0,2) T 10 VOLUME 2;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(loadings); i++) {
        g_autofree char *text =
            g_strconcat(PIT "CONTAINER T.load BOX (-2,1.5,-1) (2,2.5,1) ON T MATERIAL SAND;"
                            "FUZZYOBJECT S; PLACE S AT (1,5,-6.5); TIME 0;",
                        loadings[i], "TIME 20; TIP T 10 VOLUME 9 HEAP;", NULL);
        g_autoptr(replay) run = replay_of(text);
        assert_near(container_at(run, 50, "T.load")->volume, 0, 1e-9);
        assert_near(frame_at(run, 50)->deposits->heaped, 3, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_stands_at_its_angle_of_repose),
        cmocka_unit_test(it_grows_smoothly_and_particles_land_on_it),
        cmocka_unit_test(a_second_load_leans_on_the_first),
        cmocka_unit_test(a_heap_on_a_slope_runs_out_downhill),
        cmocka_unit_test(survey_coordinates_give_the_same_heap),
        cmocka_unit_test(a_truck_gains_each_pass_and_tips_it_as_a_heap),
        cmocka_unit_test(five_passes_fill_a_truck_and_a_plain_tip_leaves_nothing),
        cmocka_unit_test(a_load_grows_with_a_truck_that_is_magnified),
        cmocka_unit_test(a_truck_with_a_model_for_its_load_shows_no_other),
        cmocka_unit_test(all_that_is_poured_is_found_again),
        cmocka_unit_test(deposits_are_the_same_by_seeking_stepping_and_piping),
        cmocka_unit_test(a_truck_tips_what_it_holds_however_that_got_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
