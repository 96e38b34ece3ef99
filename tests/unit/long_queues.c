// Queues and waiting lines that are long enough to close up in platoons.
#include "engine/trace_state.h"
#include "support/replay.h"

enum { LENGTH = 150, END = 1000 };

// The head of either is at x = 1000, and each member takes 3 m.
#define SETUP                                                                                      \
    "CLASS W dump-truck; SET CLASS W FORECLEARANCE 1; SET CLASS W AFTCLEARANCE 2;"                 \
    "PATH P (0,0,0) (1000,0,0); QUEUE Q (1000,0,0) (990,0,0);"                                     \
    "QUEUE Wide (1000,0,0) (990,0,0) ABREAST 3 4; TIME 0;"

// All close up at 2 m/s. `how` follows the verb and the name.
static GString *lined_up(int count, const char *verb, const char *how) {
    GString *text = g_string_new(SETUP);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "CREATE W%d W; %s W%d %s;", i, verb, i, how);
    return text;
}

static const sp_object *member_at(replay *run, double time, int number) {
    g_autofree char *name = g_strdup_printf("W%d", number);
    return object_at(run, time, name);
}

static const char *const ways[][2] = {{"MOVE", "P 500"}, {"JOIN", "Q"}};

TEST(all_close_up_together_at_the_speed_they_came_with) {
    for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
        g_autoptr(GString) text = lined_up(LENGTH, ways[way][0], ways[way][1]);
        g_string_append(text, "TIME 600; DESTROY W0; TIME 601; DESTROY W1; TIME 700; DESTROY W90;");
        g_autoptr(replay) run = replay_of(text->str);
        for (int i = 2; i < LENGTH; i++) {
            const double rolled = member_at(run, 599, i)->rolled;
            assert_near(member_at(run, 599, i)->position[0], END - 3 * i, 1e-6);
            assert_near(member_at(run, 602, i)->position[0], END - 3 * i + 4, 1e-6);
            assert_near(member_at(run, 699, i)->rolled - rolled, 6, 1e-6);
            if (i != 90)
                assert_near(member_at(run, 701, i)->position[0], END - 3 * i + 6 + 2 * (i > 90),
                            1e-6);
        }
    }
}

TEST(a_pause_far_back_holds_up_only_those_behind) {
    for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
        g_autoptr(GString) text = lined_up(LENGTH, ways[way][0], ways[way][1]);
        g_string_append(text, "TIME 600; DESTROY W0; TIME 601; PAUSE W100; TIME 610; RESUME W100;");
        g_autoptr(replay) run = replay_of(text->str);
        for (int i = 1; i < LENGTH; i++) {
            assert_near(member_at(run, 609, i)->position[0], END - 3 * i + (i < 100 ? 3 : 2), 1e-6);
            assert_near(member_at(run, 611, i)->position[0], END - 3 * i + 3, 1e-6);
        }
    }
}

TEST(a_slow_member_far_back_slows_only_those_behind) {
    g_autoptr(GString) text = lined_up(100, "MOVE", "P 100");
    g_string_append(text, "CREATE W100 W; MOVE W100 P 1000; TIME 950; CREATE W101 W;"
                          "MOVE W101 P 100; TIME 1100; DESTROY W0;");
    g_autoptr(replay) run = replay_of(text->str);
    assert_near(member_at(run, 1100.2, 99)->position[0], END - 3 * 99 + 2, 1e-6);
    assert_near(member_at(run, 1100.2, 100)->position[0], END - 3 * 100 + 0.2, 1e-6);
    assert_near(member_at(run, 1100.2, 101)->position[0], END - 3 * 101 + 0.2, 1e-6);
}

TEST(front_moves_a_long_line_back_and_rows_stay_rows) {
    g_autoptr(GString) stack = lined_up(LENGTH, "JOIN", "Q FRONT");
    g_autoptr(replay) stacked = replay_of(stack->str);
    g_autoptr(GString) rows = lined_up(LENGTH, "JOIN", "Wide");
    g_string_append(rows, "TIME 1; DESTROY W0; DESTROY W1; DESTROY W2; DESTROY W3;");
    g_autoptr(replay) wide = replay_of(rows->str);
    for (int i = 4; i < LENGTH; i++) {
        const int row = (i - 4) / 3;
        assert_near(member_at(stacked, 900, i)->position[0], END - 3 * (LENGTH - 1 - i), 1e-6);
        assert_near(member_at(wide, 0, i)->position[2], 4 * (i % 3 - 1), 1e-6);
        assert_near(member_at(wide, 99, i)->position[0], END - 3 * row, 1e-6);
    }
    assert_int_equal(sp_trace_progress(wide->trace).paths, 1);
}

// Each member leaves, a second after the last, from the head or from anywhere.
static GString *served(int count, const char *const *way, GRand *dice) {
    GString *text = lined_up(count, way[0], way[1]);
    g_autofree int *order = g_new(int, count);
    for (int i = 0; i < count; i++) {
        const int other = dice ? g_rand_int_range(dice, 0, i + 1) : i;
        order[i] = other < i ? order[other] : i;
        order[other] = i;
    }
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "TIME %d; DESTROY W%d;", 600 + i, order[i]);
    return text;
}

static double segments_for(int count, const char *const *way, GRand *dice) {
    g_autoptr(GString) text = served(count, way, dice);
    g_string_replace(text, "FORECLEARANCE 1; SET CLASS W AFTCLEARANCE 2", "AFTCLEARANCE 0.3", 1);
    g_autoptr(replay) run = replay_with((sp_trace_options){.check_motion = true}, text->str);
    double segments = 0;
    sp_each(entity, &run->trace->scene->entities) {
        segments += (*entity)->tracks[SP_POSITION].count;
    }
    return segments;
}

TEST(ten_times_the_line_records_at_most_fifteen_times_the_motions) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
        assert_true(segments_for(3000, ways[way], NULL) <= 15 * segments_for(300, ways[way], NULL));
        assert_true(segments_for(3000, ways[way], dice) <= 15 * segments_for(300, ways[way], dice));
    }
}

// A member's number is its rank, and a frame lists objects in that order.
static void assert_orderly(const sp_frame *frame, double *last_x, double step) {
    for (size_t i = 0; i < frame->object_count; i++) {
        const sp_object *member = &frame->objects[i];
        const double moved = member->position[0] - last_x[member->id];
        assert_true(isnan(moved) || (moved >= -1e-6 && moved <= 2 * step + 1e-6));
        assert_true(i == 0 || member[-1].position[0] - member->position[0] >= 3 - 1e-5);
        last_x[member->id] = member->position[0];
    }
}

TEST(leaving_from_anywhere_keeps_clearances_and_the_one_rule) {
    for (guint32 seed = 0; seed < 2 * seeds(3); seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = served(LENGTH, ways[seed % 2], dice);
        g_autoptr(replay) whole = replay_of(text->str);
        g_autoptr(replay) live = replay_open((sp_trace_options){.check_motion = true});
        double last_x[LENGTH];
        for (int i = 0; i < LENGTH; i++)
            last_x[i] = NAN;
        const char *at = text->str;
        for (int tick = 0; tick < 2 * (LENGTH - 2); tick++) {
            const double time = 600 + 0.5 * tick;
            while (sp_trace_progress(live->trace).end <= time)
                sp_trace_feed(live->trace, at++, 1);
            assert_int_equal(sp_frame_hash(frame_at(live, time)),
                             sp_frame_hash(frame_at(whole, time)));
            assert_orderly(frame_at(whole, time), last_x, 0.5);
        }
    }
}

TEST(particles_ride_with_a_member_far_back) {
    g_autoptr(GString) text = lined_up(LENGTH, "JOIN", "Q");
    g_string_append(text, "TIME 1; FUZZYOBJECT F; ATTACH F W120; SETGRAVITY F (0,0,0); SETLIFE F 9;"
                          "SETRATE F 10; TIME 2; DESTROY W0; TIME 5;");
    g_autoptr(replay) run = replay_of(text->str);
    assert_near(fluid_at(run, 5, "F")->low[0], END - 3 * 120, 1e-3);
    assert_near(fluid_at(run, 5, "F")->high[0], END - 3 * 119, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_close_up_together_at_the_speed_they_came_with),
        cmocka_unit_test(a_pause_far_back_holds_up_only_those_behind),
        cmocka_unit_test(a_slow_member_far_back_slows_only_those_behind),
        cmocka_unit_test(front_moves_a_long_line_back_and_rows_stay_rows),
        cmocka_unit_test(ten_times_the_line_records_at_most_fifteen_times_the_motions),
        cmocka_unit_test(leaving_from_anywhere_keeps_clearances_and_the_one_rule),
        cmocka_unit_test(particles_ride_with_a_member_far_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
