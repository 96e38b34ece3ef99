// The edits that a tile keeps in place of its samples.
#include "base/random.h"
#include "ground/edit.h"
#include "support/check.h"

// A seeded whole number under `count`.
static int draw(uint64_t *seed, int count) {
    *seed = sp_hash_number(*seed, 1);
    return (int)((*seed >> 32) % (uint64_t)count);
}

// The choices are few, so that two edits are often alike.
static sp_ground_edit draw_edit(uint64_t *seed, sp_edit_kind kind) {
    const float sign = sp_edit_lowers(kind) ? -1 : 1;
    sp_ground_edit edit = sp_unbounded_edit(kind, 1 + (draw(seed, 8) == 0));
    edit.x = 8 + (draw(seed, 8) == 0);
    edit.z = 8 + (draw(seed, 8) == 0);
    edit.slope = draw(seed, 8) == 0 ? 0.5F : 0.7F;
    edit.tip = sign * (float)(2 + draw(seed, 3));
    edit.level = sign * (float)(1 + draw(seed, 3));
    edit.reach = (float)(3 + draw(seed, 3));
    return edit;
}

static sp_tile_samples draw_ground(uint64_t *seed) {
    sp_tile_samples ground = {0};
    for (int i = 0; i < SP_TILE_ROOM; i++) {
        ground.firm[i] = (float)(draw(seed, 9) - 6) / 2;
        ground.heights[i] = ground.firm[i] + (float)draw(seed, 3);
    }
    return ground;
}

TEST(a_superseded_edit_changes_no_bit) {
    const sp_tile_place place = {.cell = {1, 1}};
    uint64_t seed = 1;
    int superseded = 0;
    for (int round = 0; round < 2000; round++) {
        const sp_edit_kind kind = (sp_edit_kind)draw(&seed, SP_EDIT_COMPACT);
        const sp_ground_edit earlier = draw_edit(&seed, kind);
        const sp_ground_edit later = draw_edit(&seed, kind);
        if (!sp_edit_supersedes(&later, &earlier))
            continue;
        superseded++;
        sp_tile_samples both = draw_ground(&seed);
        sp_tile_samples alone = both;
        sp_edit_tile(&earlier, &place, NULL, &both);
        sp_edit_tile(&later, &place, NULL, &both);
        sp_edit_tile(&later, &place, NULL, &alone);
        assert_memory_equal(&both, &alone, sizeof both);
    }
    assert_true(superseded > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_superseded_edit_changes_no_bit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
