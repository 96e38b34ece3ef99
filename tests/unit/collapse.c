// How things fall and lie, and what the dust does.
#include "effects/demolition/collapse.h"
#include "engine/trace_state.h"
#include "siteplay/demolition.h"
#include "support/replay.h"

#define TOWER "CLASS B building; CREATE T B; PLACE T AT (0,0,0); TIME 0; "
#define CHIMNEY "CLASS C chimney; CREATE T C; PLACE T AT (0,0,0); TIME 0; "
#define HILL "TERRAIN cone SIZE (160,20,160) AT (30,0,0) CELL 2; "

// The wreck of a trace's first charge.
typedef struct site {
    replay *run;
    sp_debris_shapes prototypes;
    sp_collapse *collapse;
} site;

static site *site_of(const char *text) {
    site *own = g_new0(site, 1);
    own->run = replay_of(text);
    own->collapse = sp_collapse_create(own->run->trace->scene->effects->demolition->specs.items[0],
                                       &own->prototypes);
    sp_collapse_generate(own->collapse, INT64_MAX);
    return own;
}

static void site_close(site *own) {
    sp_collapse_destroy(own->collapse);
    sp_debris_shapes_release(&own->prototypes);
    replay_close(own->run);
    g_free(own);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(site, site_close)

static sp_vec3 place_at(const sp_collapse *collapse, const sp_rubble_piece *piece, double time) {
    return sp_rubble_pose(piece, &collapse->fall, time).position;
}

TEST(the_base_fails_first_and_the_storeys_follow_in_turn) {
    g_autoptr(site) own = site_of(TOWER "DEMOLISH T 8 PIECES 400;");
    double times[5] = {0};
    int counts[5] = {0};
    sp_each(piece, &own->collapse->rubble) {
        const int band = MIN((int)(piece->home.y / 6.4), 4);
        times[band] += piece->released;
        counts[band]++;
        if (piece->home.y > 10)
            assert_true(sp_vec3_equal(place_at(own->collapse, piece, 0.1), piece->home));
    }
    for (int band = 1; band < 5; band++)
        assert_true(times[band] / counts[band] > times[band - 1] / counts[band - 1] + 0.25);
}

TEST(loose_pieces_tumble_under_gravity_and_never_jump) {
    g_autoptr(site) own = site_of(TOWER "DEMOLISH T 8 PIECES 200;");
    const sp_collapse *collapse = own->collapse;
    sp_each(piece, &collapse->rubble) {
        const double joints[] = {piece->released, piece->landed, piece->rested};
        for (int i = 0; i < 3; i++)
            assert_near(sp_distance(place_at(collapse, piece, joints[i] - 1e-6),
                                    place_at(collapse, piece, joints[i] + 1e-6)),
                        0, 1e-3);
        const double step = (piece->landed - piece->released) / 4;
        if (step < 0.02)
            continue;
        const double middle = piece->released + 2 * step;
        const double bend = place_at(collapse, piece, middle - step).y +
                            place_at(collapse, piece, middle + step).y -
                            2 * place_at(collapse, piece, middle).y;
        assert_near(bend / (step * step), -9.81, 1e-6);
        assert_true(sp_distance(piece->start.rotation.x, piece->touchdown.rotation.x) > 1e-4);
    }
}

static sp_vec3 world_vertex(const sp_instance *instance, const sp_vertex *vertex) {
    const sp_mat3 axes = {sp_vec3_of_floats(instance->axes[0]),
                          sp_vec3_of_floats(instance->axes[1]),
                          sp_vec3_of_floats(instance->axes[2])};
    return sp_add(sp_vec3_load(instance->position),
                  sp_apply(&axes, sp_vec3_of_floats(vertex->position)));
}

static bool touches(const sp_frame *frame, const sp_instance *piece) {
    for (size_t m = 0; m < piece->part->mesh_count; m++)
        for (size_t i = 0; i < piece->part->meshes[m].vertex_count; i++) {
            const sp_vec3 at = world_vertex(piece, &piece->part->meshes[m].vertices[i]);
            if (at.y <= sp_terrain_height(frame->terrain, at.x, at.z))
                return true;
        }
    return false;
}

TEST(nothing_that_is_drawn_hangs_in_the_air) {
    static const char *const scenes[] = {
        TOWER "DEMOLISH T 8 PIECES 120;",
        TOWER "DEMOLISH T 8 PIECES 2;",
        TOWER "DEMOLISH T 8 PIECES 60 TOPPLE 30;",
        HILL TOWER "PLACE T AT (0,11,0); DEMOLISH T 8 PIECES 80;",
        HILL CHIMNEY "PLACE T AT (30,19,0); DEMOLISH T 8 PIECES 80 TOPPLE 200;",
        CHIMNEY "PLACE T AT (0,40,0); DEMOLISH T 0 PIECES 60;",
        HILL "BLAST T AT (0,12.5,0) VOLUME 300 THROW 40 PIECES 80;"};
    for (size_t s = 0; s < G_N_ELEMENTS(scenes); s++) {
        g_autoptr(replay) run = replay_of(scenes[s]);
        const sp_frame *frame = frame_at(run, sp_trace_progress(run->trace).end);
        const sp_demolition *demolition = frame->demolitions->items;
        assert_int_equal(frame->instance_count,
                         demolition->fragments + demolition->debris + demolition->walls);
        for (size_t i = 0; i < frame->instance_count; i++)
            if (!touches(frame, &frame->instances[i]))
                fail_msg("piece %zu hangs in scene %zu", i, s);
    }
}

// Energy gives ω² = (3g/H)·(cos θ₀ − cos θ), for a rod that leans by θ₀ at the start.
TEST(a_chimney_swings_as_a_hinged_rod) {
    g_autoptr(site) own = site_of(CHIMNEY "DEMOLISH T 8 PIECES 20 TOPPLE 0;");
    const sp_fall *fall = &own->collapse->fall;
    const double lean = 4 + 20 * fall->depth / 50;
    int step = 0;
    while (fall->angles[step] < 60)
        step++;
    const double speed = (fall->angles[step + 1] - fall->angles[step - 1]) /
                         (2 * fall->end / SP_TOPPLE_STEPS) / SP_DEGREES_PER_RADIAN;
    const double drop = sp_sincos(lean).cosine - sp_sincos(lean + fall->angles[step]).cosine;
    assert_near(speed / sqrt(3 * 9.81 / 50 * drop), 1, 0.02);
}

static sp_vec3 middle_of_rubble(const sp_frame *frame) {
    sp_vec3 sum = {0};
    const size_t count = frame->demolitions->items->fragments;
    for (const sp_instance *piece = frame->instances; piece < frame->instances + count; piece++)
        sum = sp_add(sum, world_vertex(piece, piece->part->meshes->vertices));
    return sp_times(sum, 1.0 / (double)count);
}

TEST(headings_are_in_the_world_however_the_object_is_turned) {
    g_autoptr(replay) felled =
        replay_of(CHIMNEY "HORIZORIENT T 37; DEMOLISH T 8 PIECES 100 TOPPLE 90;");
    const sp_vec3 shaft = middle_of_rubble(frame_at(felled, 8));
    assert_near(shaft.x, 0, 1.5);
    assert_near(shaft.z, -25, 7);
    g_autoptr(replay) shot =
        replay_of("CLASS R box SIZE (8,8,8); CREATE T R; PLACE T AT (0,0,0);"
                  "HORIZORIENT T -70; BLAST T FROM (6,0,0) THROW 30 PIECES 100;");
    const sp_vec3 muck = middle_of_rubble(frame_at(shot, 20));
    assert_true(muck.x < -6 && muck.x > -30 && fabs(muck.z) < 2);
}

TEST(debris_has_the_papers_count_scatter_and_stages) {
    g_autoptr(site) own = site_of("CLASS B box SIZE (100,120,100); CREATE T B; PLACE T AT (0,0,0);"
                                  "DEMOLISH T 15 PIECES 20;");
    const sp_collapse *collapse = own->collapse;
    int count = 0;
    int outside = 0;
    double first = INFINITY;
    double last = 0;
    sp_each(piece, &collapse->rubble) {
        if (piece->kind != SP_DEBRIS)
            continue;
        const sp_vec3 at = place_at(collapse, piece, collapse->end);
        assert_true(MAX(fabs(at.x), fabs(at.z)) <= 50 * sqrt(1.7));
        outside += MAX(fabs(at.x), fabs(at.z)) > 50;
        count++;
        first = MIN(first, piece->released);
        last = MAX(last, piece->released);
    }
    assert_int_equal(count, 200);
    assert_near(outside / 200.0, 0.7 / 1.7, 0.1);
    assert_true(last - first > collapse->end / 2);
    assert_int_equal(collapse->rubble.count, 20 + 200 + 50);
}

static double rubble_depth(const sp_frame *frame, double x, double z) {
    const sp_ground_point ground = sp_ground_point_at(frame->terrain, x, z);
    return ground.height - ground.firm;
}

TEST(the_pile_grows_on_the_terrain_in_small_steps_to_the_papers_heights) {
    g_autoptr(replay) run = replay_of(HILL "CLASS B box SIZE (20,30,20); CREATE T B;"
                                           "PLACE T AT (0,12,0); DEMOLISH T 8 PIECES 3 DUST 0;");
    double depth = 0;
    for (int frame = 0; frame <= 8 * 60; frame++) {
        const double next = rubble_depth(frame_at(run, frame / 60.0), 0, 0);
        assert_true(next >= depth && next - depth < (frame == 0 ? 1e-9 : 0.3));
        depth = next;
    }
    // The mound's middle is from h/23 to h/20, under a heap of up to 0.16 h.
    assert_true(depth > 30 / 23.0 + 0.08 * 30 && depth < 30 / 20.0 + 0.16 * 30);
    assert_near(sp_ground_point_at(frame_at(run, 8)->terrain, 8, 3).firm,
                20 * (1 - hypot(22, 3) / 80), 0.1);
    assert_true(rubble_depth(frame_at(run, 8), 50, 0) == 0);
}

TEST(most_fragments_lie_on_their_own_pile_and_show_above_it) {
    static const char *const scenes[] = {
        TOWER "DEMOLISH T 8 PIECES 200;",
        CHIMNEY "HORIZORIENT T 37; DEMOLISH T 8 PIECES 200 TOPPLE 130;",
        "BLAST T AT (5,0,5) VOLUME 300 THROW 30 TOWARD 45 PIECES 200;"};
    for (size_t s = 0; s < G_N_ELEMENTS(scenes); s++) {
        g_autoptr(replay) run = replay_of(scenes[s]);
        const sp_frame *frame = frame_at(run, 30);
        int on_rubble = 0;
        int showing = 0;
        for (const sp_instance *piece = frame->instances; piece < frame->instances + 200; piece++) {
            const sp_mesh *mesh = piece->part->meshes;
            sp_vec3 at = {0};
            bool shows = false;
            for (size_t i = 0; i < mesh->vertex_count; i++) {
                at = world_vertex(piece, &mesh->vertices[i]);
                shows |= at.y > sp_terrain_height(frame->terrain, at.x, at.z);
            }
            on_rubble += rubble_depth(frame, at.x, at.z) > 0;
            showing += shows;
        }
        assert_in_range(on_rubble, 150, 200);
        assert_in_range(showing, 150, 200);
    }
}

TEST(the_grid_finds_the_collisions_that_testing_every_pair_does) {
    enum { COUNT = 400 };
    sp_random_stream rng = {3};
    sp_bounding_sphere spheres[COUNT];
    uint32_t partners[COUNT];
    for (int i = 0; i < COUNT; i++) {
        spheres[i] =
            (sp_bounding_sphere){sp_times(sp_uniform_vector(&rng), 8), .can_hit = i % 4 > 0};
        spheres[i].velocity = sp_uniform_vector(&rng);
        spheres[i].radius = sp_uniform(&rng, 0.1, 1);
    }
    sp_find_collisions(spheres, COUNT, 1, 0.3, partners);
    int found = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        bool any = false;
        bool named = false;
        for (uint32_t k = 0; k < COUNT; k++) {
            const sp_vec3 apart = sp_subtract(spheres[k].centre, spheres[i].centre);
            const bool hits = sp_length(apart) < spheres[i].radius + spheres[k].radius &&
                              sp_dot(sp_subtract(spheres[i].velocity, spheres[k].velocity),
                                     sp_normalize(apart)) > 0.3;
            any |= hits && spheres[i].can_hit;
            named |= hits && partners[i] == k;
        }
        assert_true(any ? named : partners[i] == UINT32_MAX);
        found += any;
    }
    assert_true(found > 30);
}

TEST(collisions_raise_puffs_where_they_happen) {
    g_autoptr(site) own = site_of(TOWER "DEMOLISH T 8 PIECES 300;");
    assert_true(own->collapse->collisions.count > 50);
    sp_each(collision, &own->collapse->collisions) {
        bool raised = false;
        sp_each(puff, &own->collapse->cloud.puffs) {
            raised |= sp_vec3_equal(puff->start, collision->position) &&
                      fabs(puff->born / 8 - collision->time / own->collapse->end) < 1e-9;
        }
        assert_true(raised);
    }
}

typedef struct fog {
    sp_vec3 middle;
    double radius, alpha;
} fog;

static fog fog_at(replay *run, double time) {
    const sp_frame *frame = frame_at(run, time);
    const sp_fluid *cloud = frame->demolitions->clouds;
    assert_int_equal(frame->demolitions->cloud_count, 1);
    fog mean = {0};
    for (size_t i = 0; i < cloud->live; i++) {
        const seen_particle puff = particle_of(cloud, i);
        const sp_vec3 at = sp_vec3_load(puff.position);
        assert_true(at.y > sp_terrain_height(frame->terrain, at.x, at.z));
        mean.middle = sp_add(mean.middle, sp_times(at, 1.0 / (double)cloud->live));
        mean.radius += sp_length_xz(at) / (double)cloud->live;
        mean.alpha += puff.own.color[3] / (double)cloud->live;
    }
    return mean;
}

TEST(the_fog_rolls_out_along_the_ground_and_thins_to_nothing) {
    g_autoptr(replay) run = replay_of(TOWER "DEMOLISH T 8 PIECES 100;");
    const fog early = fog_at(run, 4);
    const fog full = fog_at(run, 12);
    assert_true(full.radius > 1.5 * early.radius && full.radius > 2.5 * full.middle.y);
    assert_true(fog_at(run, 30).alpha < full.alpha / 5);
    assert_int_equal(frame_at(run, 60)->demolitions->cloud_count, 0);
}

TEST(the_fog_follows_the_wind_as_it_changes) {
    g_autoptr(replay) calm =
        replay_of(HILL TOWER "HORIZORIENT T 50; PLACE T AT (0,12,0); DEMOLISH T 8 PIECES 100;");
    g_autoptr(replay) windy =
        replay_of(HILL TOWER "HORIZORIENT T 50; PLACE T AT (0,12,0); DEMOLISH T 8 PIECES 100;"
                             "TIME 10; WIND (4,0,0); TIME 15; WIND (0,0,-2);");
    assert_true(sp_vec3_equal(fog_at(calm, 10).middle, fog_at(windy, 10).middle));
    // The air has moved by (20,0,-10), and the puffs have nearly lost their own way.
    const sp_vec3 carried = sp_subtract(fog_at(windy, 20).middle, fog_at(calm, 20).middle);
    assert_near(carried.x, 17.5, 2.5);
    assert_near(carried.z / carried.x, -0.5, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_base_fails_first_and_the_storeys_follow_in_turn),
        cmocka_unit_test(loose_pieces_tumble_under_gravity_and_never_jump),
        cmocka_unit_test(nothing_that_is_drawn_hangs_in_the_air),
        cmocka_unit_test(a_chimney_swings_as_a_hinged_rod),
        cmocka_unit_test(headings_are_in_the_world_however_the_object_is_turned),
        cmocka_unit_test(debris_has_the_papers_count_scatter_and_stages),
        cmocka_unit_test(the_pile_grows_on_the_terrain_in_small_steps_to_the_papers_heights),
        cmocka_unit_test(most_fragments_lie_on_their_own_pile_and_show_above_it),
        cmocka_unit_test(the_grid_finds_the_collisions_that_testing_every_pair_does),
        cmocka_unit_test(collisions_raise_puffs_where_they_happen),
        cmocka_unit_test(the_fog_rolls_out_along_the_ground_and_thins_to_nothing),
        cmocka_unit_test(the_fog_follows_the_wind_as_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
