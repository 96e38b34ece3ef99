// Cutting meshes up. Volumes are measured on the triangles that would be drawn.
#include "effects/demolition/fracture/fracture.h"
#include "assets/raw_model.h"
#include "support/check.h"

typedef struct totals {
    uint32_t pieces, leaky;
    double volume, reported_volume;
    double outer_area, cut_area;
    double least_volume;
} totals;

static sp_vec3 corner_of(const sp_mesh *mesh, size_t index) {
    return sp_vec3_of_floats(mesh->vertices[mesh->indices[index]].position);
}

// The meshes built here are smooth, so what is rough is a cut face.
static void add_up(totals *sum, const sp_piece_shape *shape) {
    sp_vec3 gape = {0};
    double volume = 0;
    for (size_t m = 0; m < shape->part.mesh_count; m++) {
        const sp_mesh *mesh = &shape->part.meshes[m];
        for (size_t i = 0; i < mesh->index_count; i += 3) {
            const sp_vec3 a = corner_of(mesh, i);
            const sp_vec3 twice = sp_cross(sp_subtract(corner_of(mesh, i + 1), a),
                                           sp_subtract(corner_of(mesh, i + 2), a));
            const bool cut = mesh->vertices[mesh->indices[i]].roughness == UINT8_MAX;
            *(cut ? &sum->cut_area : &sum->outer_area) += sp_length(twice) / 2;
            gape = sp_add(gape, twice);
            volume += sp_dot(twice, sp_subtract(a, shape->centre)) / 6;
        }
    }
    sum->pieces++;
    sum->leaky += sp_length(gape) > 2e-3 * shape->area;
    sum->volume += volume;
    sum->reported_volume += shape->volume;
    sum->least_volume = MIN(sum->least_volume, volume);
}

static totals break_up(const sp_raw_mesh *raw, sp_mat3 axes, uint32_t pieces, uint64_t key) {
    const sp_mesh mesh = {.vertices = raw->vertices.items,
                          .indices = raw->indices.items,
                          .index_count = raw->indices.count};
    const sp_part part = {.meshes = &mesh, .mesh_count = 1};
    const sp_posed_part standing = {.part = &part, .axes = axes, .opacity = 1};
    sp_solid whole = {0};
    sp_source_model model = {0};
    sp_solid_add_part(&whole, &model, &standing);
    sp_fracture *fracture = sp_fracture_create(&whole, &model, pieces, key);
    while (sp_fracture_cut(fracture)) {
    }
    totals sum = {0};
    while (sp_fracture_count(fracture) > 0) {
        sp_solid piece = sp_fracture_take(fracture);
        sp_piece_shape *shape = sp_piece_shape_create(&piece, &model, 1);
        add_up(&sum, shape);
        sp_piece_shape_destroy(shape);
        sp_solid_release(&piece);
    }
    sp_fracture_destroy(fracture);
    sp_source_model_release(&model);
    return sum;
}

static void discard(sp_raw_mesh *mesh) {
    sp_release(&mesh->vertices);
    sp_release(&mesh->indices);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sp_raw_mesh, discard)

static void add_quad(sp_raw_mesh *mesh, sp_vec3 a, sp_vec3 b, sp_vec3 c, sp_vec3 d) {
    const uint32_t first = mesh->vertices.count;
    for (int i = 0; i < 4; i++) {
        sp_vertex *vertex = sp_push(&mesh->vertices);
        *vertex = (sp_vertex){.normal = {0, 1, 0}};
        sp_vec3_store_floats(vertex->position, (sp_vec3[]){a, b, c, d}[i]);
    }
    sp_raw_mesh_add_triangle(mesh, first, first + 1, first + 2);
    sp_raw_mesh_add_triangle(mesh, first, first + 2, first + 3);
}

// The top is its last face. A negative side turns it inside out.
static void add_box(sp_raw_mesh *mesh, sp_vec3 low, sp_vec3 sides) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 2, 3, 1},
                                    {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}};
    sp_vec3 at[8];
    for (int i = 0; i < 8; i++)
        at[i] = sp_add(low, sp_stretch(sides, (sp_vec3){i & 1, i >> 1 & 1, i >> 2}));
    for (int i = 0; i < 6; i++)
        add_quad(mesh, at[faces[i][0]], at[faces[i][1]], at[faces[i][2]], at[faces[i][3]]);
}

// A ring whose section is a star, so its cuts have holes, islands and dents. Gives its volume,
// which is that of `sides` wedges: sides·sin(2π/sides)·∬r dA.
static double add_ring(sp_raw_mesh *mesh, sp_random_stream *rng) {
    enum { POINTS = 9 };
    const int sides = (int)sp_uniform(rng, 3, 14);
    double r[POINTS];
    double y[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const double reach = sp_uniform(rng, 0.2, 1);
        r[i] = 1.2 + reach * cos(2 * G_PI * i / POINTS);
        y[i] = reach * sin(2 * G_PI * i / POINTS);
    }
    double moment = 0;
    for (int i = 0, k = POINTS - 1; i < POINTS; k = i++) {
        moment += (r[k] + r[i]) * (r[k] * y[i] - r[i] * y[k]) / 6;
        for (int side = 0; side < sides; side++) {
            const double from = 2 * G_PI * side / sides;
            const double to = 2 * G_PI * ((side + 1) % sides) / sides;
            add_quad(mesh, (sp_vec3){r[k] * cos(from), y[k], r[k] * sin(from)},
                     (sp_vec3){r[i] * cos(from), y[i], r[i] * sin(from)},
                     (sp_vec3){r[i] * cos(to), y[i], r[i] * sin(to)},
                     (sp_vec3){r[k] * cos(to), y[k], r[k] * sin(to)});
        }
    }
    return sides * sin(2 * G_PI / sides) * moment;
}

// Gives its volume.
static double add_random_shape(sp_raw_mesh *mesh, int kind, sp_random_stream *rng) {
    if (kind == 0)
        return add_ring(mesh, rng);
    const double wall = sp_uniform(rng, 0.01, 0.4);
    const double inside = 1 - 2 * wall;
    add_box(mesh, (sp_vec3){0}, (sp_vec3){1, 1, 1});
    if (kind == 2)
        add_box(mesh, (sp_vec3){1 - wall, wall, wall}, (sp_vec3){-inside, inside, inside});
    return kind == 2 ? 1 - inside * inside * inside : 1;
}

static void assert_sound(totals sum, uint32_t pieces, double volume) {
    assert_int_equal(sum.pieces, pieces);
    assert_int_equal(sum.leaky, 0);
    assert_near(sum.volume / volume, 1, 1e-3);
    assert_near(sum.reported_volume / volume, 1, 1e-3);
    assert_true(sum.least_volume > -1e-6 * volume);
}

TEST(the_fragments_of_a_closed_mesh_are_closed_and_add_up_to_its_volume) {
    for (uint64_t seed = 0; seed < seeds(45); seed++) {
        sp_random_stream rng = {seed};
        g_auto(sp_raw_mesh) mesh = {0};
        const double own = add_random_shape(&mesh, (int)(seed % 3), &rng);
        const sp_vec3 angles = sp_times(sp_uniform_vector(&rng), seed % 2 ? 180 : 0);
        const sp_mat3 turn = sp_rotation((sp_angles){angles.x, angles.y, angles.z});
        const sp_vec3 powers = sp_uniform_vector(&rng);
        const double size = pow(10, sp_uniform(&rng, -2, 3));
        const sp_vec3 sides = {size * pow(4, powers.x), size * pow(4, powers.y),
                               (seed % 5 ? size : -size) * pow(4, powers.z)};
        const sp_mat3 axes = {sp_times(turn.x, sides.x), sp_times(turn.y, sides.y),
                              sp_times(turn.z, sides.z)};
        const uint32_t pieces = (uint32_t)pow(300, sp_uniform(&rng, 0, 1));
        assert_sound(break_up(&mesh, axes, pieces, seed), pieces,
                     own * fabs(sides.x * sides.y * sides.z));
    }
}

TEST(the_outer_faces_are_all_kept) {
    g_auto(sp_raw_mesh) mesh = {0};
    add_box(&mesh, (sp_vec3){0}, (sp_vec3){2, 3, 5});
    assert_near(break_up(&mesh, SP_IDENTITY, 100, 1).outer_area, 62, 1e-3);
}

// A plane through a bar that tilts as far as one can, by 0.3 each way in 0.7, has a section
// of 1.17.
TEST(cuts_are_rougher_than_planes) {
    g_auto(sp_raw_mesh) mesh = {0};
    add_box(&mesh, (sp_vec3){0}, (sp_vec3){1, 20, 1});
    double roughest = 0;
    for (uint64_t key = 0; key < 20; key++)
        roughest = fmax(roughest, break_up(&mesh, SP_IDENTITY, 2, key).cut_area / 2);
    assert_true(roughest > 1.2 && roughest < 2);
}

TEST(solids_that_overlap_or_share_faces_and_edges_each_count) {
    g_auto(sp_raw_mesh) mesh = {0};
    const sp_vec3 unit = {1, 1, 1};
    add_box(&mesh, (sp_vec3){0}, unit);
    add_box(&mesh, (sp_vec3){0}, unit);
    add_box(&mesh, (sp_vec3){1, 0, 0}, unit);
    add_box(&mesh, (sp_vec3){2, 1, 0}, unit);
    add_box(&mesh, (sp_vec3){0.3, 0.4, 0.5}, (sp_vec3){2, 1, 1});
    add_box(&mesh, (sp_vec3){0}, (sp_vec3){1, 0.5, 3});
    for (uint64_t key = 0; key < 5; key++)
        assert_sound(break_up(&mesh, SP_IDENTITY, 60, key), 60, 7.5);
}

TEST(faces_that_are_wound_at_random_are_put_right) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        sp_random_stream rng = {seed};
        g_auto(sp_raw_mesh) mesh = {0};
        const double volume = add_ring(&mesh, &rng);
        for (uint32_t *face = mesh.indices.items; face <= sp_last(&mesh.indices); face += 3)
            if (sp_uniform(&rng, 0, 5) < (double)seed) {
                const uint32_t first = face[0];
                face[0] = face[1];
                face[1] = first;
            }
        assert_sound(break_up(&mesh, SP_IDENTITY, 40, seed), 40, volume);
    }
}

TEST(a_lid_with_t_junctions_still_closes_a_box) {
    g_auto(sp_raw_mesh) mesh = {0};
    add_box(&mesh, (sp_vec3){0}, (sp_vec3){3, 1, 1});
    mesh.indices.count -= 6;
    for (int x = 0; x < 3; x++)
        add_quad(&mesh, (sp_vec3){x, 1, 0}, (sp_vec3){x, 1, 1}, (sp_vec3){x + 1, 1, 1},
                 (sp_vec3){x + 1, 1, 0});
    assert_sound(break_up(&mesh, SP_IDENTITY, 50, 1), 50, 3);
}

TEST(a_fin_does_not_open_the_solid_that_it_grows_from) {
    g_auto(sp_raw_mesh) mesh = {0};
    add_box(&mesh, (sp_vec3){0}, (sp_vec3){1, 1, 1});
    add_quad(&mesh, (sp_vec3){1, 1, 0}, (sp_vec3){1, 1, 1}, (sp_vec3){2, 2, 1}, (sp_vec3){2, 2, 0});
    const totals sum = break_up(&mesh, SP_IDENTITY, 50, 1);
    assert_near(sum.reported_volume, 1, 1e-4);
    assert_near(sum.outer_area, 6 + G_SQRT2, 1e-4);
}

// Caps in an open tank would show as walls across it.
TEST(an_open_mesh_is_cut_and_not_capped) {
    g_auto(sp_raw_mesh) mesh = {0};
    add_box(&mesh, (sp_vec3){0}, (sp_vec3){1, 1, 1});
    mesh.indices.count -= 6;
    const totals sum = break_up(&mesh, SP_IDENTITY, 50, 1);
    assert_int_equal(sum.pieces, 50);
    assert_near(sum.outer_area, 5, 1e-4);
    assert_true(sum.cut_area == 0 && sum.reported_volume == 0);
}

TEST(a_soup_of_triangles_keeps_its_area) {
    sp_random_stream rng = {7};
    g_auto(sp_raw_mesh) mesh = {0};
    sp_vec3 points[12];
    for (int i = 0; i < 12; i++)
        points[i] = sp_uniform_vector(&rng);
    for (int i = 0; i < 60; i++) {
        sp_vec3 picked[4];
        for (int k = 0; k < 4; k++)
            picked[k] = points[(int)sp_uniform(&rng, 0, 12)];
        add_quad(&mesh, picked[0], picked[1], picked[2], picked[3]);
    }
    const totals sum = break_up(&mesh, SP_IDENTITY, 80, 1);
    assert_int_equal(sum.pieces, 80);
    assert_near(sum.outer_area, break_up(&mesh, SP_IDENTITY, 1, 1).outer_area, 1e-3);
}

TEST(parts_that_do_not_touch_are_parted_without_a_cut) {
    g_auto(sp_raw_mesh) mesh = {0};
    for (int floor = 0; floor < 4; floor++)
        add_box(&mesh, (sp_vec3){0, 3 * floor, 0}, (sp_vec3){4, 0.3, 4});
    const totals sum = break_up(&mesh, SP_IDENTITY, 4, 1);
    assert_sound(sum, 4, 19.2);
    assert_true(sum.cut_area == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fragments_of_a_closed_mesh_are_closed_and_add_up_to_its_volume),
        cmocka_unit_test(the_outer_faces_are_all_kept),
        cmocka_unit_test(cuts_are_rougher_than_planes),
        cmocka_unit_test(solids_that_overlap_or_share_faces_and_edges_each_count),
        cmocka_unit_test(faces_that_are_wound_at_random_are_put_right),
        cmocka_unit_test(a_lid_with_t_junctions_still_closes_a_box),
        cmocka_unit_test(a_fin_does_not_open_the_solid_that_it_grows_from),
        cmocka_unit_test(an_open_mesh_is_cut_and_not_capped),
        cmocka_unit_test(a_soup_of_triangles_keeps_its_area),
        cmocka_unit_test(parts_that_do_not_touch_are_parted_without_a_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
