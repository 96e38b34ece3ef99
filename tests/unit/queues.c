// Queues at the ends of paths, and waiting lines.
#include "support/replay.h"

#define SETUP                                                                                      \
    "CLASS C box; SET CLASS C FORECLEARANCE 2; SET CLASS C AFTCLEARANCE 8;"                        \
    "PATH Road (0,0,0) (100,0,0); CREATE A C; CREATE B C; CREATE D C;"

static double x_of(replay *run, double time, const char *name) {
    return object_at(run, time, name)->position[0];
}

TEST(the_order_is_that_of_the_due_times) {
    g_autoptr(replay) run =
        replay_of(SETUP "MOVE A Road 50; TIME 10; MOVE B Road 10; MOVE D Road 40;");
    assert_near(x_of(run, 15, "B"), 50, 1e-9); // it has passed A
    assert_near(x_of(run, 60, "B"), 100, 1e-6);
    assert_near(x_of(run, 60, "A"), 90, 1e-6); // tied with D, and written first
    assert_near(x_of(run, 60, "D"), 80, 1e-6);
}

TEST(one_past_its_slot_waits_there) {
    g_autoptr(replay) run =
        replay_of(SETUP "MOVE A Road 100; TIME 95; MOVE B Road 2; TIME 110; DESTROY B;");
    assert_near(x_of(run, 105, "A"), 95, 1e-6);
    assert_near(x_of(run, 112, "A"), 97, 1e-6);
}

TEST(a_fast_one_closes_up_behind_a_slow_one) {
    g_autoptr(replay) run = replay_of(SETUP "MOVE A Road 1; MOVE B Road 50; TIME 60; MOVE D Road 2;"
                                            "TIME 70; MOVE A Road 5 REVERSE;");
    assert_near(x_of(run, 72, "B"), 94, 1e-6);
    assert_near(x_of(run, 72, "D"), 84, 1e-6);
    assert_near(x_of(run, 80, "A"), 0, 1e-6); // the other direction has its own queue
}

TEST(a_breakdown_on_the_road_loses_its_turn) {
    g_autoptr(replay) run =
        replay_of(SETUP "MOVE A Road 10; MOVE B Road 12; TIME 5; PAUSE A; TIME 20; RESUME A;");
    assert_near(x_of(run, 19, "A"), 50, 1e-6);
    assert_near(x_of(run, 19, "B"), 100, 1e-6);
    assert_near(x_of(run, 22, "A"), 70, 1e-6);
    assert_near(x_of(run, 30, "A"), 90, 1e-6);
}

TEST(a_clearance_may_come_after_the_moves) {
    g_autoptr(replay) run =
        replay_of("CLASS C box; PATH Road (0,0,0) (100,0,0); CREATE A C; CREATE B C; CREATE D C;"
                  "CREATE E C; MOVE E Road 5; MOVE A Road 30; MOVE B Road 20; MOVE D Road 20; TIME "
                  "1; DESTROY E; SET CLASS C AFTCLEARANCE 7;");
    assert_near(x_of(run, 40, "B"), 100, 1e-6);
    assert_near(x_of(run, 40, "D"), 93, 1e-6);
    assert_near(x_of(run, 40, "A"), 86, 1e-6);
}

enum { TRUCKS = 8 };

typedef struct trip {
    double start, due, leaves, speed;
} trip;

static char *random_trips(GRand *dice, trip *trips) {
    GString *text = g_string_new(SETUP "TIME 0;");
    for (int i = 0; i < TRUCKS; i++) {
        const int start = g_rand_int_range(dice, 0, 30);
        const int duration = g_rand_int_range(dice, 4, 40);
        const int leaves = start + duration + g_rand_int_range(dice, 0, 30);
        trips[i] = (trip){start, start + duration, leaves, 100.0 / duration};
        g_string_append_printf(text,
                               "CREATE T%d C; AFTER %d MOVE T%d Road %d; AFTER %d DESTROY T%d;", i,
                               start, i, duration, leaves, i);
    }
    return g_string_free(text, FALSE);
}

// Where the queue's rule puts a truck in the end, with those that are on the road at a time.
static double slot_of(const trip *trips, int truck, double time) {
    double slot = 100;
    for (int i = 0; i < TRUCKS; i++) {
        const trip *a = &trips[i];
        const trip *b = &trips[truck];
        const bool earlier = a->due != b->due       ? a->due < b->due
                             : a->start != b->start ? a->start < b->start
                                                    : i < truck;
        slot -= earlier && a->start <= time && time < a->leaves ? 10 : 0;
    }
    return slot;
}

TEST(nobody_reverses_jumps_or_drives_past_its_slot) {
    const double step = 0.125;
    GRand *dice = g_rand_new_with_seed(1);
    for (int round = 0; round < 12; round++) {
        trip trips[TRUCKS];
        g_autofree char *text = random_trips(dice, trips);
        g_autoptr(replay) run = replay_of(text);
        for (int i = 0; i < TRUCKS; i++) {
            const char name[] = {'T', (char)('0' + i), 0};
            double last = 0;
            for (int tick = 1; trips[i].start + tick * step < trips[i].leaves; tick++) {
                const double time = trips[i].start + tick * step;
                const double x = x_of(run, time, name);
                assert_true(x >= last - 1e-6 && x <= last + trips[i].speed * step + 1e-6);
                assert_true(x <= fmax(last, slot_of(trips, i, time - step)) + 1e-6);
                last = x;
            }
        }
    }
    g_rand_free(dice);
}

TEST(a_line_runs_on_past_its_end_and_closes_up) {
    g_autoptr(replay) run =
        replay_of(SETUP "QUEUE Gate (0,0,0) (0,0,5); PLACE D AT (40,0,20); TIME 0;"
                        "JOIN A Gate; JOIN B Gate; JOIN D Gate 10;"
                        "TIME 20; DESTROY A; TIME 40; JOIN D Gate 4 FRONT;");
    assert_near3(object_at(run, 5, "D")->position, 20, 0, 20, 1e-9);
    assert_near(object_at(run, 10, "D")->heading, 90, 1e-9);
    for (int tenth = 200; tenth < 300; tenth++)
        assert_true(object_at(run, tenth / 10.0, "D")->position[2] >=
                    object_at(run, tenth / 10.0, "B")->position[2] + 10 - 1e-9);
    assert_near3(object_at(run, 30, "B")->position, 0, 0, 0, 1e-9);
    assert_near3(object_at(run, 60, "D")->position, 0, 0, 0, 1e-9);
    assert_near3(object_at(run, 60, "B")->position, 0, 0, 10, 1e-9);
}

TEST(rows_stand_abreast) {
    g_autoptr(replay) run = replay_of(SETUP "QUEUE Yard (0,0,0) (-1,0,0) ABREAST 2 6;"
                                            "JOIN A Yard; JOIN B Yard; JOIN D Yard;");
    assert_near3(object_at(run, 0, "A")->position, 0, 0, -3, 1e-9);
    assert_near3(object_at(run, 0, "B")->position, 0, 0, 3, 1e-9);
    assert_near3(object_at(run, 0, "D")->position, -10, 0, -3, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_is_that_of_the_due_times),
        cmocka_unit_test(one_past_its_slot_waits_there),
        cmocka_unit_test(a_fast_one_closes_up_behind_a_slow_one),
        cmocka_unit_test(a_breakdown_on_the_road_loses_its_turn),
        cmocka_unit_test(a_clearance_may_come_after_the_moves),
        cmocka_unit_test(nobody_reverses_jumps_or_drives_past_its_slot),
        cmocka_unit_test(a_line_runs_on_past_its_end_and_closes_up),
        cmocka_unit_test(rows_stand_abreast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
