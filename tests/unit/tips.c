// Where a truck's dirt lands, how many deliveries carry it, and what a long haul costs the ledger.
#include "effects/deposit/ledger.h"
#include "engine/trace_state.h"
#include "support/deposits.h"

// The dirt pools, so that its landings are listed. A TIP of 20 s pours from 4 s to 13 s.
#define TRUCK                                                                                      \
    "CLASS T dump-truck; CREATE T T; PLACE T AT (0,0,0); FUZZYOBJECT T.dirt; DIRT T.dirt; "        \
    "DEPOSIT T.dirt WATER;"
#define TIP "TIME 0; TIP T 20 VOLUME 9;\n"

static sp_landings landings_by(replay *run, double time) {
    sp_player_frame(run->player, time, 0);
    return sp_water_landings(&run->trace->world, time);
}

static sp_vec3 mean_landing(replay *run, double time) {
    const sp_landings landings = landings_by(run, time);
    sp_vec3 sum = {0};
    for (const sp_landing *at = landings.items; at < landings.items + landings.count; at++)
        sum = sp_add(sum, sp_times(at->point, at->rate * (at->end - at->start)));
    return sp_times(sum, 1 / water_landed_by(run, time));
}

TEST(a_standing_truck_makes_one_delivery_where_tracers_would_land) {
    g_autoptr(replay) plain = replay_of(TRUCK TIP);
    g_autoptr(replay) traced =
        replay_of(TRUCK "CONTAINER Far BOX (90,0,0) (91,1,1); DEPOSIT T.dirt INTO Far;" TIP);
    const sp_landings landings = landings_by(plain, 20);
    assert_int_equal(landings.count, 1);
    assert_near(landings.items->end - landings.items->start, 9, 1e-9);
    assert_near(landings.items->start, 4.45, 0.2); // a fall of about a metre
    assert_near(water_landed_by(plain, 20), 9, 1e-9);
    assert_null(plain->trace->world.ledger->tracers);
    assert_true(landings_by(traced, 20).count > 1);
    assert_near(sp_distance(mean_landing(plain, 20), mean_landing(traced, 20)), 0, 0.4);
}

TEST(a_driving_truck_makes_a_delivery_for_each_metre_or_two) {
    static const double speeds[] = {0.05, 0.5, 1, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++) {
        g_autofree char *text = g_strdup_printf(TRUCK TIP "MOVETO T (%g,0,0) 20;", 20 * speeds[i]);
        g_autoptr(replay) run = replay_of(text);
        const double travel = 9 * speeds[i];
        const uint32_t count = landings_by(run, 20).count;
        assert_true(count >= travel / 2 && count <= travel + 1);
        assert_near(water_landed_by(run, 20), 9, 1e-9);
    }
}

static double time_number(int i) {
    return 2.5 * i;
}

TEST(a_truck_that_drives_off_during_a_tip_lands_the_same_when_piped) {
    enum { TIMES = 8 };
    static const char text[] = TRUCK TIP "\nTIME 5;\nTIME 6; MOVETO T (4,0,0) 3;\nTIME 7.3;\n"
                                         "TIME 11; PLACE T AT (20,0,0);\nTIME 30;";
    g_autoptr(replay) whole = replay_of(text);
    uint64_t known[TIMES];
    for (int i = 0; i < TIMES; i++)
        known[i] = frame_hash_at(whole, time_number(i));
    g_autoptr(replay) live =
        replay_piped(text, 3, (known_frames){TIMES, time_number, frame_hash_at, known});
    const sp_landings want = landings_by(whole, 20);
    const sp_landings got = landings_by(live, 20);
    assert_true(want.count >= 4 && got.count == want.count);
    for (uint32_t i = 0; i < want.count; i++)
        assert_true(got.items[i].start == want.items[i].start &&
                    got.items[i].end == want.items[i].end &&
                    sp_vec3_equal(got.items[i].point, want.items[i].point));
    assert_near(want.items[want.count - 1].point.x - want.items->point.x, 20, 0.5);
}

#define BYTES(array) ((array).count * sizeof *(array).items)

TEST(a_pass_costs_the_recording_and_the_ledger_a_few_hundred_bytes) {
    enum { LOADS = 100, PASSES = 5 * LOADS };
    g_autoptr(GString) text =
        g_string_new("CLASS E excavator; CREATE E E; PLACE E AT (-1,0,6.5);" TRUCK);
    for (int i = 0; i < LOADS; i++)
        g_string_append_printf(text, "TIME %d; REPEAT 5 25 DIG E (6,0,8) T 25; AFTER 130 TIP T 30;",
                               200 * i);
    g_autoptr(replay) run = replay_of(text->str);
    assert_int_equal(landings_by(run, 200 * LOADS).count, LOADS);
    const sp_ledger *ledger = run->trace->world.ledger;
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    size_t bytes = BYTES(record->discharges) + BYTES(record->inputs) + BYTES(ledger->outcomes) +
                   BYTES(ledger->landings);
    for (int heading = 0; heading < SP_HEADINGS; heading++)
        bytes += BYTES(ledger->totals[heading]);
    sp_each(account, &ledger->accounts) {
        bytes += BYTES((*account)->volume) + BYTES((*account)->terms);
    }
    sp_each(discharge, &record->discharges) {
        assert_null(discharge->details);
    }
    assert_in_range(bytes / PASSES, 100, 460);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_standing_truck_makes_one_delivery_where_tracers_would_land),
        cmocka_unit_test(a_driving_truck_makes_a_delivery_for_each_metre_or_two),
        cmocka_unit_test(a_truck_that_drives_off_during_a_tip_lands_the_same_when_piped),
        cmocka_unit_test(a_pass_costs_the_recording_and_the_ledger_a_few_hundred_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
