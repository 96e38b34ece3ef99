// The base's arithmetic and indexes, against libm and brute force.
#include "base/angles.h"
#include "base/instant.h"
#include "base/lifetimes.h"
#include "base/names.h"
#include "support/check.h"

TEST(trigonometry_agrees_with_libm) {
    for (int i = -2000; i <= 2000; i++) {
        const double degrees = i * 0.37;
        const double radians = degrees / SP_DEGREES_PER_RADIAN;
        assert_near(sp_sincos(degrees).sine, sin(radians), 4e-15);
        assert_near(sp_sincos(degrees).cosine, cos(radians), 4e-15);
        assert_near(sp_wrap(sp_atan2(3 * sin(radians), 3 * cos(radians)) - degrees), 0, 1e-12);
    }
}

TEST(right_angles_are_exact) {
    assert_near(sp_sincos(90).cosine, 0, 0);
    assert_near(sp_sincos(-540).sine, 0, 0);
    assert_near(sp_sincos(270).sine, -1, 0);
    assert_near(sp_atan2(-0.0, -1), 180, 0);
    assert_near(sp_atan2(2, 2), 45, 0);
    assert_near(sp_wrap(-180), 180, 0);
}

TEST(angles_survive_a_rotation) {
    for (int i = 0; i < 500; i++) {
        const sp_angles given = {sp_wrap(i * 37.1), sp_wrap(i * 11.3) / 2.01, sp_wrap(i * 23.7)};
        const sp_mat3 rotation = sp_rotation(given);
        const sp_angles found = sp_angles_of(&rotation);
        assert_near(sp_wrap(found.heading - given.heading), 0, 1e-9);
        assert_near(found.pitch, given.pitch, 1e-9);
        assert_near(sp_wrap(found.roll - given.roll), 0, 1e-9);
    }
}

TEST(times_tie_when_their_decimals_do) {
    assert_true(sp_instant(0.1 + 0.2) == 0.3);
    assert_true(sp_instant(0.1 * 60) == 6);
    assert_true(sp_instant_before(1.7e9) < 1.7e9);
}

TEST(lifetimes_match_a_plain_search) {
    enum { COUNT = 5000 };
    static double ends[COUNT];
    GRand *dice = g_rand_new_with_seed(1);
    sp_lifetimes index = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        sp_lifetimes_begin(&index, i);
        ends[i] = INFINITY;
        const uint32_t other = i - (uint32_t)g_rand_int_range(dice, 0, MIN((int)i + 1, 40));
        if (ends[other] == INFINITY)
            sp_lifetimes_end(&index, other, ends[other] = i + 0.5);
    }
    sp_indices found = {0};
    for (int time = -1; time < COUNT + 50; time += 41) {
        sp_lifetimes_at(&index, time, &found);
        uint32_t matched = 0;
        for (int i = 0; i < COUNT && i <= time; i++)
            matched +=
                time < ends[i] && matched < found.count && found.items[matched] == (uint32_t)i;
        uint32_t wanted = 0;
        for (int i = 0; i < COUNT && i <= time; i++)
            wanted += time < ends[i];
        assert_int_equal(found.count, wanted);
        assert_int_equal(matched, wanted);
    }
    sp_release(&found);
    sp_lifetimes_release(&index);
    g_rand_free(dice);
}

TEST(names_match_a_plain_list) {
    enum { COUNT = 600 };
    static char texts[COUNT][32];
    bool held[COUNT] = {false};
    GRand *dice = g_rand_new_with_seed(2);
    sp_names *names = sp_names_create(false);
    for (int i = 0; i < COUNT; i++)
        g_snprintf(texts[i], sizeof texts[i], "%.*s%d", i % 20, "tTtruck.of.the.fleet", i);
    for (int round = 0; round < 20000; round++) {
        const uint32_t i = (uint32_t)g_rand_int_range(dice, 0, COUNT);
        assert_int_equal(sp_names_find(names, sp_slice_of(texts[i])), held[i] ? i : SP_NOT_FOUND);
        if (held[i])
            sp_names_remove(names, texts[i]);
        else
            sp_names_add(names, texts[i], i);
        held[i] = !held[i];
    }
    sp_names_destroy(names);
    g_rand_free(dice);
}

TEST(only_letters_fold) {
    sp_names *names = sp_names_create(true);
    sp_names_add(names, "SETRESTITUTION", 1);
    sp_names_add(names, "A@Z[", 2);
    assert_int_equal(sp_names_find(names, sp_slice_of("SetRestitution")), 1);
    assert_int_equal(sp_names_find(names, sp_slice_of("a@z[")), 2);
    assert_int_equal(sp_names_find(names, sp_slice_of("a`z[")), SP_NOT_FOUND);
    assert_int_equal(sp_names_find(names, sp_slice_of("a@z{")), SP_NOT_FOUND);
    sp_names_destroy(names);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_agrees_with_libm),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(angles_survive_a_rotation),
        cmocka_unit_test(times_tie_when_their_decimals_do),
        cmocka_unit_test(lifetimes_match_a_plain_search),
        cmocka_unit_test(names_match_a_plain_list),
        cmocka_unit_test(only_letters_fold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
