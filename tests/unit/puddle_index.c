// The index that finds the puddles near a place.
#include "effects/water/puddle_index.h"
#include "base/random.h"
#include "support/check.h"

// A seeded number from 0 to 1.
static double draw(uint64_t *seed) {
    *seed = sp_hash_number(*seed, 1);
    return (double)(*seed >> 11) * 0x1p-53;
}

static sp_vec3 draw_place(uint64_t *seed, double origin) {
    const double x = origin + 600 * draw(seed);
    return (sp_vec3){x, 0, origin + 100 * draw(seed)};
}

// The sites are wider than the strips' period, and the last lies beyond all strips.
TEST(every_puddle_within_the_distance_is_found) {
    const double origins[] = {-50, 5e6, -3e12};
    uint64_t seed = 1;
    for (size_t site = 0; site < sizeof origins / sizeof *origins; site++) {
        sp_puddle_index index = {0};
        sp_vec3 centres[SP_MOST_PUDDLES];
        double radii[SP_MOST_PUDDLES];
        for (uint32_t i = 0; i < SP_MOST_PUDDLES; i++) {
            centres[i] = draw_place(&seed, origins[site]);
            radii[i] = (i % 64 == 0 ? 300 : 8) * draw(&seed);
            sp_index_puddle(&index, i, centres[i], radii[i]);
        }
        for (int query = 0; query < 500; query++) {
            const sp_vec3 point = draw_place(&seed, origins[site]);
            const double distance = (query % 10 == 0 ? 200 : 4) * draw(&seed);
            const sp_puddle_set near = sp_puddles_near(&index, point, distance);
            for (uint32_t i = 0; i < SP_MOST_PUDDLES; i++)
                if (sp_length_xz(sp_subtract(point, centres[i])) - radii[i] <= distance)
                    assert_true(near.words[i / 64] >> i % 64 & 1);
        }
    }
}

TEST(only_near_puddles_are_listed_in_order) {
    sp_puddle_index index = {0};
    for (uint32_t i = 0; i < SP_MOST_PUDDLES; i++)
        sp_index_puddle(&index, i, (sp_vec3){i % 100 == 7 ? 0 : 50, 0, 0}, 1);
    sp_puddle_set near = sp_puddles_near(&index, (sp_vec3){0, 0, 0}, 1);
    assert_int_equal(sp_take_first_puddle(&near), 7);
    assert_int_equal(sp_take_first_puddle(&near), 107);
    assert_int_equal(sp_take_first_puddle(&near), 207);
    assert_int_equal(sp_take_first_puddle(&near), SP_MOST_PUDDLES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_puddle_within_the_distance_is_found),
                                       cmocka_unit_test(only_near_puddles_are_listed_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
