// Properties of water over random terrains: its volume is conserved, and it keeps the one rule.
#include "effects/water/drainage.h"
#include "ground/draft.h"
#include "support/replay.h"

enum { TIMES = 16, LAST = 2400 };

typedef struct site {
    GRand *dice;
    GString *text;
    double poured; // by its taps
} site;

static double between(const site *made, double low, double high) {
    return round(g_rand_double_range(made->dice, low, high) * 100) / 100;
}

static void add_point(const site *made, double low, double high) {
    const double x = between(made, -20, 20);
    const double y = between(made, low, high);
    g_string_append_printf(made->text, " (%g,%g,%g) ", x, y, between(made, -20, 20));
}

static void add(const site *made, const char *words, double low, double high) {
    g_string_append_printf(made->text, "%s %g", words, between(made, low, high));
}

static void dig(const site *made) {
    g_string_append(made->text, "EXCAVATE DISC");
    add_point(made, -3, -0.6);
    add(made, "", 0.5, 3);
    add(made, " CELL 0.5 SLOPE", 10, 75);
    g_string_append(made->text, ";\n");
}

static void add_event(site *made) {
    GString *text = made->text;
    switch (g_rand_int_range(made->dice, 0, 10)) {
    case 0: dig(made); return;
    case 1: add(made, "RAIN 0; DRAIN Sump", 0, 0.05); break;
    case 2: add(made, "RAIN", 0.01, 0.3); break;
    case 3: add(made, "EVAPORATION", 0, 30); break;
    case 4:
        g_string_append_printf(text, "SOIL PERMEABILITY 1e-%d",
                               g_rand_int_range(made->dice, 4, 12));
        break;
    case 5:
        g_string_append_printf(text, "MOVETO B%d", g_rand_int_range(made->dice, 0, 3));
        add_point(made, -1, 0);
        add(made, "", 0, 20);
        break;
    default: {
        const int tap = g_rand_int_range(made->dice, 0, 3);
        const double volume = between(made, 0.1, 30);
        g_string_append_printf(text, "MOVETO T%d", tap);
        add_point(made, 5, 6);
        add(made, "", 0, 3);
        g_string_append_printf(text, "; POUR T%d %g", tap, volume);
        add(made, "", 1, 140);
        made->poured += volume;
    }
    }
    g_string_append(text, ";\n");
}

static site random_site(guint32 seed) {
    site made = {g_rand_new_with_seed(seed), g_string_new("TIMESTEP 0.05; CLASS Box box;\n"), 0};
    if (seed % 2)
        g_string_append(made.text, "TERRAIN cone SIZE (50,4,50) CELL 0.5;\n");
    if (seed % 4 == 1)
        g_string_append(made.text, "PATH Road (-35,1,9) (9,2,-5); TERRAIN FROMPATHS CELL 0.5;\n");
    for (int i = 0; i < 3; i++) {
        dig(&made);
        dig(&made);
        g_string_append_printf(made.text, "PATH P%d", i);
        add_point(&made, -1, -0.3);
        add_point(&made, -2, -0.5);
        g_string_append_printf(
            made.text,
            "; EXCAVATE PATH P%d 1 CELL 0.5; FUZZYOBJECT T%d; PLACE T%d AT (0,6,0); DEPOSIT T%d "
            "WATER; SETRATE T%d 0; CREATE B%d Box; PLACE B%d AT",
            i, i, i, i, i, i, i);
        add_point(&made, 0, 0);
        g_string_append(made.text, ";\n");
    }
    g_string_append(made.text, "DUST D B0 AMOUNT 0.2; SETLIFE D 150;\n");
    g_string_append(made.text, "OBSTACLE B0; FLOAT B1 DENSITY 50; ABSORB B2 0.2; LIQUID T2 DIESEL; "
                               "WIND (1,0,1);\nCONTAINER Sump POND");
    add_point(&made, 0, 0);
    g_string_append(made.text, ";\n");
    for (int time = 0; time < LAST; time += 150) {
        g_string_append_printf(made.text, "TIME %d;", time);
        add_event(&made);
    }
    g_rand_free(made.dice);
    return made;
}

// A pit that falls inside a deeper one draws a warning.
static replay *read_site(const site *made) {
    replay *run = replay_with((sp_trace_options){0}, made->text->str);
    assert_int_equal(sp_trace_progress(run->trace).errors, 0);
    return run;
}

static double time_number(int i) {
    return i == TIMES - 1 ? 1e6 : 150 * i + (i % 2) * 7.3 * i;
}

TEST(volume_is_conserved_over_random_terrains) {
    double flowed = 0;
    for (guint32 seed = 1; seed <= MAX(seeds(12), 12); seed++) { // in fewer, too little flows
        const site made = random_site(seed);
        g_autoptr(replay) run = read_site(&made);
        sp_water_balance sum = {0};
        for (int i = 0; i < TIMES; i++) {
            const sp_waters *waters = sp_player_frame(run->player, time_number(i), 0)->waters;
            sum = waters->balance;
            assert_near(sum.standing + sum.flowing + sum.soaked + sum.lost, sum.poured,
                        1e-9 * sum.poured);
            assert_true(sum.standing >= 0 && sum.flowing >= 0 && sum.soaked >= 0 && sum.lost >= 0);
            flowed += sum.flowing;
        }
        assert_near(sum.poured - sum.rained, made.poured, 0.001 * made.poured);
        g_string_free(made.text, TRUE);
    }
    assert_true(flowed > 1);
}

static uint64_t digest(replay *run, double time) {
    const sp_frame *frame = frame_at(run, time);
    uint64_t hash = sp_frame_hash(frame);
    for (size_t i = 0; i < frame->waters->surface_count; i++)
        hash = hash * 31 + frame->waters->surfaces[i].digest;
    for (size_t i = 0; i < frame->waters->patch_count; i++)
        hash = hash * 31 + frame->waters->patches[i].digest;
    return hash;
}

TEST(water_is_the_same_by_every_route) {
    for (guint32 seed = 1; seed <= seeds(3); seed++) {
        const site made = random_site(seed);
        g_autoptr(replay) played = read_site(&made);
        uint64_t known[TIMES];
        for (int i = 0; i < TIMES; i++) {
            sp_player_frame(played->player, time_number(i) - 0.4, 0);
            known[i] = digest(played, time_number(i));
        }
        g_autoptr(replay) sought = read_site(&made);
        while (sp_player_prepare(sought->player, LAST, 0) < 1) {
        }
        for (int i = 0; i < TIMES; i++) {
            const int which = (TIMES - 1 + i * 7) % TIMES;
            assert_int_equal(digest(sought, time_number(which)), known[which]);
        }
        replay_close(
            replay_piped(made.text->str, 200, (known_frames){TIMES, time_number, digest, known}));
        g_string_free(made.text, TRUE);
    }
}

// What the terrain holds when it is flooded and then left to drain over its border.
static double flooded_volume(const sp_terrain *terrain) {
    const int columns = terrain->columns;
    const int beside[] = {1, -1, columns, -columns, columns + 1, -columns - 1};
    sp_grid level = sp_grid_make(columns, terrain->rows, INFINITY);
    sp_grid_set_border(&level, 0);
    for (bool sank = true; sank;) {
        sank = false;
        for (int row = 1; row < terrain->rows - 1; row++)
            for (int at = row * columns + 1; at < (row + 1) * columns - 1; at++)
                for (size_t i = 0; i < G_N_ELEMENTS(beside); i++) {
                    const float lowest = MAX(level.values[at + beside[i]], terrain->heights[at]);
                    sank |= lowest < level.values[at];
                    level.values[at] = MIN(level.values[at], lowest);
                }
    }
    double volume = 0;
    for (size_t i = 0; i < sp_grid_size(&level); i++)
        volume += (double)level.values[i] - terrain->heights[i];
    g_free(level.values);
    return volume;
}

// Whole heights make many flats and ties. The larger grids have more hollows than are kept.
TEST(the_basins_of_rough_ground_hold_what_a_flood_leaves) {
    for (guint32 seed = 1; seed <= seeds(20); seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        const int side = 3 + (int)(seed % 21) * 4;
        sp_terrain_draft draft = {.origin.y = 100, .spacing = {1, 1}};
        sp_terrain_draft_open(&draft, side, side, 0, SP_GROUND_SITE);
        const sp_grid grid = draft.ground;
        for (size_t i = 0; i < sp_grid_size(&grid); i++)
            grid.values[i] = (float)g_rand_int_range(dice, -2, seed % 2 ? 3 : 200);
        sp_terrain *terrain = sp_terrain_make(&draft);
        sp_drainage *map = sp_drainage_make(terrain, 0, NULL);
        double held = 0;
        for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
            const sp_vec3 at = sp_cell_point(map, cell);
            held += (at.y - sp_terrain_height(terrain, at.x, at.z)) * map->grid.areas[cell];
        }
        sp_each(basin, &map->basins) {
            held += basin->parent == SP_NO_BASIN ? basin->capacity : 0;
        }
        assert_near(held, flooded_volume(terrain), 1e-6);
        assert_true(map->basins.count < 2 * 192);
        sp_drainage_free(map);
        sp_terrain_free(terrain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(volume_is_conserved_over_random_terrains),
        cmocka_unit_test(water_is_the_same_by_every_route),
        cmocka_unit_test(the_basins_of_rough_ground_hold_what_a_flood_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
