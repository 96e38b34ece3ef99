// SETLOOK SURFACE, through the public API.
#include "base/random.h"
#include "support/skin.h"

#define STILL "FUZZYOBJECT F; PLACE F AT (0,0,0); SETGRAVITY F (0,0,0); SETSIZE F 0.1;"
#define LUMP STILL "SETSOURCE F SPHERE (0,0,0) 0.2; BURST F 100;"

static skin *skin_at(replay *run, double time) {
    const sp_frame *frame = frame_at(run, time);
    return skin_of(frame->instances, frame->instance_count);
}

static skin *skin_for(const char *text) {
    g_autoptr(replay) run = replay_of(text);
    return skin_at(run, 0);
}

static void assert_encloses(const skin *surface, const sp_fluid *fluid) {
    assert_true(fluid->surfaced);
    for (size_t i = 0; i < fluid->live; i++)
        assert_int_equal(
            skin_crossings(surface, sp_vec3_load(particle_of(fluid, i).position)).winding, 1);
}

static char *random_cloud(guint32 seed) {
    static const char *const sources[] = {"BOX (-0.4,-0.4,-0.4) (0.4,0.4,0.4)", "BLOB (0,0,0) 0.15",
                                          "SPHERE (0,0,0) 0.35 0.3", "LINE (-2,-2,-2) (2,2,2)",
                                          "DISC (0,0,0) (1,2,3) 0.8 0.3"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "SEED %u;" STILL "PLACE F AT %s; SETSOURCE F %s;", seed,
                    seed % 3 ? "(0.3,-0.2,0)" : "(512345.6,310,-5412345.7)", sources[seed % 5]);
    g_string_append_printf(text, "SETSIZE F 0.0%d 0.14;", g_rand_int_range(dice, 1, 10));
    g_string_append_printf(text, "BURST F %d; SETLOOK F SURFACE", g_rand_int_range(dice, 1, 200));
    if (g_rand_boolean(dice))
        g_string_append_printf(text, " VOXEL 0.%03d", g_rand_int_range(dice, 20, 150));
    if (g_rand_boolean(dice))
        g_string_append_printf(text, " NEIGHBOURHOOD %d", g_rand_int_range(dice, 1, 5));
    if (g_rand_boolean(dice))
        g_string_append_printf(text, " GAP %d", g_rand_int_range(dice, 1, 7));
    return g_string_free(g_string_append_c(text, ';'), false);
}

TEST(a_surface_is_closed_and_manifold_and_encloses_every_particle) {
    for (guint32 seed = 0; seed < seeds(40); seed++) {
        g_autofree char *text = random_cloud(seed);
        g_autoptr(replay) run = replay_of(text);
        g_autoptr(skin) surface = skin_at(run, 0);
        assert_closed_manifold(surface);
        assert_encloses(surface, fluid_at(run, 0, "F"));
    }
}

// Two beads along Z, one on the other. Each has 19 particles to a section, packed in a hexagon
// with a corner towards +X, and so is five particles wide.
#define SPACING 0.1
#define ROW (SPACING * 0.8660254)
enum { BEAD_LENGTH = 12 };

static GArray *touching_beads(void) {
    GArray *centres = g_array_new(false, false, sizeof(sp_vec3));
    for (int row = 0; row < 10; row++) {
        const int across = 5 - abs(row % 5 - 2);
        for (int i = 0; i < across * BEAD_LENGTH; i++) {
            const int along = i / across;
            const sp_vec3 centre = {(i % across - (across - 1) / 2.0) * SPACING, (row - 4.5) * ROW,
                                    (along - BEAD_LENGTH / 2.0) * SPACING};
            g_array_append_val(centres, centre);
        }
    }
    return centres;
}

// The usual blobs: (1 − r²/R²)³ from each particle, with R of three spacings.
static double blob_density(const GArray *centres, sp_vec3 at) {
    double density = 0;
    for (guint i = 0; i < centres->len; i++) {
        const double r = sp_distance(g_array_index(centres, sp_vec3, i), at) / (3 * SPACING);
        density += pow(fmax(1 - r * r, 0), 3);
    }
    return density;
}

TEST(touching_beads_keep_a_groove_that_a_density_threshold_fills_in) {
    g_autoptr(GArray) centres = touching_beads();
    g_autoptr(GString) text = g_string_new(STILL "SETLOOK F SURFACE;");
    for (const sp_vec3 *at = (sp_vec3 *)centres->data; at < (sp_vec3 *)centres->data + centres->len;
         at++)
        g_string_append_printf(text, "SETSOURCE F (%f,%f,%f); BURST F 1;", at->x, at->y, at->z);
    g_autoptr(skin) surface = skin_for(text->str);
    assert_int_equal(skin_euler_number(surface), 2);
    for (int i = 0; i < 10; i++) {
        const double z = (i - 5.01) * 0.03;
        const double crest = skin_crossings(surface, (sp_vec3){0, 2.5 * ROW, z}).last_x;
        const double groove = skin_crossings(surface, (sp_vec3){0, 0.001, z}).last_x;
        assert_near(crest, 2.5 * SPACING, 0.25 * SPACING);
        // The threshold that gives the beads the same width.
        const double threshold = blob_density(centres, (sp_vec3){crest, 2.5 * ROW, z});
        sp_vec3 melted = {0, 0.001, z};
        while (blob_density(centres, melted) > threshold)
            melted.x += 0.002;
        assert_true(crest - groove > 0.7 * SPACING);
        assert_true(crest - melted.x < 0.5 * (crest - groove));
    }
}

// Each holds two voxels along X, and three lie between.
TEST(the_gap_says_how_far_apart_particles_are_joined) {
    for (int gap = 1; gap <= 6; gap++) {
        g_autofree char *text = g_strdup_printf(
            STILL "SETLOOK F SURFACE VOXEL 0.0625 GAP %d; SETSOURCE F (-0.16,0.03,0.03); BURST F 1;"
                  "SETSOURCE F (0.16,0.03,0.03); BURST F 1;",
            gap);
        g_autoptr(skin) surface = skin_for(text);
        assert_int_equal(skin_euler_number(surface), gap >= 4 ? 2 : 4);
    }
}

TEST(a_ball_is_shaded_smoothly) {
    g_autoptr(skin) surface =
        skin_for(STILL "SETSOURCE F SPHERE (0,0,0) 0.5; BURST F 20000; SETLOOK F SURFACE;");
    assert_int_equal(skin_euler_number(surface), 2);
    for (uint32_t i = 0; i < surface->places.count; i++) {
        const float *own = surface->vertices.items[i].normal;
        const sp_vec3 normal = {own[0], own[1], own[2]};
        assert_near(sp_length(surface->places.items[i]), 0.55, 0.04);
        assert_near(sp_length(normal), 1, 1e-6);
        assert_true(sp_dot(normal, sp_normalize(surface->places.items[i])) > 0.97);
    }
}

TEST(colours_are_carried_onto_the_surface) {
    g_autoptr(skin) surface = skin_for(
        STILL "SETLOOK F SURFACE GAP 6; SETCOLOR F red; SETSOURCE F BOX (-1,0,0) (0,0.3,0.3);"
              "BURST F 60; SETCOLOR F blue 0.4; SETSOURCE F BOX (0,0,0) (1,0.3,0.3);"
              "BURST F 60;");
    assert_true(surface->places.count > 1000);
    for (uint32_t i = 0; i < surface->places.count; i++) {
        const uint8_t *color = surface->vertices.items[i].color;
        const double x = surface->places.items[i].x;
        assert_near(color[0] + color[2], 255, 2);
        if (fabs(x) > 0.3)
            assert_memory_equal(
                color, x < 0 ? ((uint8_t[]){255, 0, 0, 255}) : ((uint8_t[]){0, 0, 255, 102}), 4);
    }
}

static bool is_surfaced(replay *run, double time, unsigned extras) {
    const sp_frame *frame = sp_player_frame(run->player, time, extras);
    assert_int_equal(frame->instance_count > 0, frame->fluids[0].surfaced);
    return frame->fluids[0].surfaced;
}

TEST(the_look_and_the_quality_say_when_there_is_a_surface) {
    enum { PLAIN = SP_WITH_INSTANCES | SP_WITH_PARTICLES, FINE = PLAIN | SP_WITH_DETAIL };
    g_autoptr(replay) run = replay_of(
        "TIME 0; FUZZYOBJECT F; PLACE F AT (0,0,0); SETLIFE F 9; BURST F 5; SETLOOK F FLAKE;"
        "TIME 1; SETLOOK F SURFACE QUALITY HIGH; TIME 2; SETLOOK F BLOB;"
        "TIME 3; SETLOOK F SURFACE; TIME 4; HIDE F; TIME 5; SHOW F; TIME 6; SAND F;");
    for (int time = 0; time <= 6; time++) {
        assert_int_equal(is_surfaced(run, time, PLAIN), time == 3 || time == 5);
        assert_int_equal(is_surfaced(run, time, FINE), time % 2);
        assert_false(is_surfaced(run, time, SP_WITH_PARTICLES));
    }
    const uint64_t hash = sp_frame_hash(sp_player_frame(run->player, 1, SP_WITH_PARTICLES));
    assert_int_equal(sp_frame_hash(sp_player_frame(run->player, 1, FINE)), hash);
    assert_int_equal(fluid_at(run, 1, "F")->look, SP_LOOK_FLAKE);
}

TEST(absurd_sizes_still_give_a_surface) {
    const char *const settings[] = {"SETLOOK F SURFACE VOXEL 1e-300;",
                                    "SETLOOK F SURFACE VOXEL 1e12;",
                                    "SETLOOK F SURFACE; SETSIZE F 1e12; BURST F 1;",
                                    "SETLOOK F SURFACE; SETSIZE F 0.001; BURST F 1;"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autofree char *text = g_strconcat(LUMP, settings[i], NULL);
        g_autoptr(replay) run = replay_of(text);
        g_autoptr(skin) surface = skin_at(run, 0);
        assert_closed_manifold(surface);
        assert_encloses(surface, fluid_at(run, 0, "F"));
    }
}

TEST(scattered_particles_are_left_as_particles) {
    g_autoptr(replay) run = replay_of(
        STILL "SETLOOK F SURFACE; SETSOURCE F BOX (0,0,0) (1e4,1e4,1e4); BURST F 100000;");
    assert_false(is_surfaced(run, 0, SP_WITH_INSTANCES | SP_WITH_PARTICLES));
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)bytes + i, sizeof word);
        hash = sp_hash_word(hash, word);
    }
    return hash;
}

// Also checks that no two different meshes have had one digest, which `seen` maps to their bits.
static uint64_t bits_of_meshes(const sp_frame *frame, GHashTable *seen) {
    uint64_t hash = 0;
    for (size_t i = 0; i < frame->instance_count; i++) {
        const sp_instance *instance = &frame->instances[i];
        const sp_mesh *mesh = instance->part->meshes;
        const uint64_t pair[2] = {
            mesh->digest, hash_bytes(hash_bytes(mesh->finish, mesh->indices,
                                                mesh->index_count * sizeof(uint32_t)),
                                     mesh->vertices, mesh->vertex_count * sizeof(sp_vertex))};
        if (!g_hash_table_contains(seen, pair))
            g_hash_table_add(seen, g_memdup2(pair, sizeof pair));
        assert_memory_equal(g_hash_table_lookup(seen, pair), pair, sizeof pair);
        hash = hash_bytes(hash, pair, sizeof pair);
        hash = hash_bytes(hash, instance->position, sizeof instance->position);
        hash = hash_bytes(hash, instance->axes, sizeof instance->axes);
    }
    return hash;
}

TEST(meshes_are_the_same_however_the_time_was_reached) {
    enum { FRAMES = 24, PER_SECOND = 8 };
    const char *const seconds[] = {
        "FUZZYOBJECT P; PLACE P AT (0,0.08,0); PASTE P SET 0.2; SETSIZE P 0.025; SETLIFE P 2;"
        "SETSOURCE P DISC (0,0,0) (0,1,0) 0.04; SETVELOCITY P (0,-0.5,0); SETLOOK P SURFACE;"
        "ADDBOUNCE P PLANE (0,0,0) (0,1,0); FUZZYOBJECT C; CONCRETE C; PLACE C AT (3,1,0);"
        "SETVELOCITY C BLOB (0,0,0) 0.2; SETSINK C 0; SETLOOK C SURFACE GAP 5;"
        "TIME 0; SETRATE P 150; SLIDE P (1,0,0) 3; SETRATE C 200; TIME 1;",
        "SETCOLOR P red; SETLOOK P SURFACE GAP 2; SETSIZE C 0.07; AFTER 0.5 SLURRY C; TIME 2;",
        "SETLOOK P SURFACE GAP 2 SPHERES; AFTER 0.5 SETLOOK P SURFACE NEIGHBOURHOOD 1; TIME 3;"};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(replay) piped = replay_open((sp_trace_options){0});
    uint64_t played[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        if (i % PER_SECOND == 0)
            replay_feed(piped, seconds[i / PER_SECOND]);
        played[i] = bits_of_meshes(frame_at(piped, (i + 0.5) / PER_SECOND), seen);
        assert_int_not_equal(played[i], i > 0 ? played[i - 1] : 0);
    }
    assert_int_equal(piped->diagnostics.count, 0);
    sp_trace_finish(piped->trace);
    for (int i = FRAMES - 1; i >= 0; i--) {
        const double time = (i + 0.5) / PER_SECOND;
        assert_int_equal(bits_of_meshes(frame_at(piped, time), seen), played[i]);
        sp_player *fresh =
            sp_player_create(piped->trace, &(sp_player_options){.threads = 1 + i % 4});
        assert_int_equal(
            bits_of_meshes(sp_player_frame(fresh, time, SP_WITH_INSTANCES | SP_WITH_PARTICLES),
                           seen),
            played[i]);
        sp_player_destroy(fresh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surface_is_closed_and_manifold_and_encloses_every_particle),
        cmocka_unit_test(touching_beads_keep_a_groove_that_a_density_threshold_fills_in),
        cmocka_unit_test(the_gap_says_how_far_apart_particles_are_joined),
        cmocka_unit_test(a_ball_is_shaded_smoothly),
        cmocka_unit_test(colours_are_carried_onto_the_surface),
        cmocka_unit_test(the_look_and_the_quality_say_when_there_is_a_surface),
        cmocka_unit_test(absurd_sizes_still_give_a_surface),
        cmocka_unit_test(scattered_particles_are_left_as_particles),
        cmocka_unit_test(meshes_are_the_same_however_the_time_was_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
