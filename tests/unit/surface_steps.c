// The steps from particles to a surface, one at a time.
#include "effects/surface/voxel_surface.h"
#include "effects/surface/voxels.h"
#include "support/skin.h"

enum { SIDE = 44, CELLS = SIDE * SIDE * SIDE, MARGIN = 12 };

static const int strides[3] = {1, SIDE, SIDE *SIDE};

static int coordinate(int cell, int axis) {
    return cell / strides[axis] % SIDE;
}

static bool is_clear_of_the_rim(int cell, int margin) {
    bool clear = true;
    for (int axis = 0; axis < 3; axis++)
        clear &= coordinate(cell, axis) >= margin && coordinate(cell, axis) < SIDE - margin;
    return clear;
}

static int corner_of(int cell, int corner) {
    return cell + (corner & 1) * strides[0] + (corner >> 1 & 1) * strides[1] +
           (corner >> 2) * strides[2];
}

// Noise puts every case beside most of those that can share a face with it.
TEST(all_256_cases_fit_together) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autofree bool *inside = g_new(bool, CELLS);
    g_autofree uint32_t *vertex_on = g_new0(uint32_t, 3 * CELLS);
    g_autoptr(skin) surface = g_new0(skin, 1);
    bool met[SP_CUBE_CASES] = {0};
    for (int cell = 0; cell < CELLS; cell++)
        inside[cell] = is_clear_of_the_rim(cell, 7) && g_rand_boolean(dice);
    for (int cell = 0; corner_of(cell, 7) < CELLS; cell++) {
        unsigned corners = 0;
        for (int corner = 0; corner < 8; corner++)
            corners |= (unsigned)inside[corner_of(cell, corner)] << corner;
        met[corners] = true;
        const sp_cube_case cube = sp_cube_case_of(corners);
        for (int i = 0; i < cube.count; i++) {
            uint32_t *vertex =
                &vertex_on[3 * corner_of(cell, cube.edges[i] / 3) + cube.edges[i] % 3];
            *vertex = *vertex ? *vertex : ++surface->places.count;
            *sp_push(&surface->corners) = *vertex - 1;
        }
    }
    assert_null(memchr(met, false, sizeof met));
    assert_closed_manifold(surface);
}

// Algorithm 1 as the paper has it: one dense grid, and recursion.
typedef struct paper {
    int neighbourhood, gap;
    bool occupied[CELLS];
    int density[CELLS];
    int left[CELLS]; // 0 if empty, or else 1 more than the steps that may follow
} paper;

// The i-th of the voxels within `radius` along each axis. False past the last.
static bool offset_within(int radius, int i, int to[3], int *cells) {
    const int side = 2 * radius + 1;
    *cells = 0;
    for (int axis = 0; axis < 3; axis++, i /= side) {
        to[axis] = i % side - radius;
        *cells += to[axis] * strides[axis];
    }
    return i == 0;
}

static int moves_for(int x, int y, int z) {
    return MAX(abs(x), MAX(abs(y), abs(z)));
}

// 0 unless the voxel is occupied and in this region.
static int rank_of(const paper *grid, int cell, int region, const int to[3]) {
    const int square = to[0] * to[0] + to[1] * to[1] + to[2] * to[2];
    const int ahead = region % 2 ? to[region / 2] : -to[region / 2];
    return grid->occupied[cell] && square > 0 && square <= grid->gap * grid->gap &&
                   ahead == moves_for(to[0], to[1], to[2])
               ? 100 * grid->density[cell] - square
               : 0;
}

static bool starts_a_path(const int step[3], const int to[3]) {
    bool direct = moves_for(to[0] - step[0], to[1] - step[1], to[2] - step[2]) <
                  moves_for(to[0], to[1], to[2]);
    for (int axis = 0; axis < 3; axis++)
        direct &= abs(to[axis] - step[axis]) <= abs(to[axis]);
    return direct;
}

static void detect(paper *grid, int cell, int left) {
    if (grid->left[cell] >= left)
        return;
    grid->left[cell] = left;
    int to[3];
    int step[3];
    int apart = 0;
    for (int region = 0; region < 6 && left > 1; region++) {
        int best = 1;
        for (int i = 0; offset_within(grid->gap, i, to, &apart); i++)
            best = MAX(best, rank_of(grid, cell + apart, region, to));
        for (int i = 0; offset_within(grid->gap, i, to, &apart); i++)
            if (rank_of(grid, cell + apart, region, to) == best)
                for (int s = 0; offset_within(1, s, step, &apart); s++)
                    if (starts_a_path(step, to) && !grid->occupied[cell + apart])
                        detect(grid, cell + apart, left - 1);
    }
}

static void construct(paper *grid) {
    const int top = grid->neighbourhood + 1;
    int to[3];
    int apart = 0;
    for (int cell = 0; cell < CELLS; cell++)
        for (int i = 0; grid->occupied[cell] && offset_within(grid->neighbourhood, i, to, &apart);
             i++)
            grid->density[cell + apart] +=
                (top - abs(to[0])) * (top - abs(to[1])) * (top - abs(to[2]));
    for (int cell = 0; cell < CELLS; cell++)
        if (grid->occupied[cell])
            detect(grid, cell, grid->gap);
}

static bool is_on_the_border(const paper *grid, int cell) {
    bool open = false;
    for (int axis = 0; axis < 3 && grid->left[cell]; axis++)
        open |= !grid->left[cell - strides[axis]] || !grid->left[cell + strides[axis]];
    return open;
}

typedef struct workplace {
    sp_jobs *jobs;
    sp_mesh_workers *workers;
    sp_voxel_surface *surface;
    SP_ARRAY(sp_particle) particles;
} workplace;

static int open_workplace(void **state) {
    workplace *place = *state = g_new0(workplace, 1);
    place->jobs = sp_jobs_create(3);
    place->workers = sp_mesh_workers_create(place->jobs);
    place->surface = sp_voxel_surface_create();
    return 0;
}

static int close_workplace(void **state) {
    workplace *place = *state;
    sp_voxel_surface_destroy(place->surface);
    sp_mesh_workers_destroy(place->workers);
    sp_jobs_destroy(place->jobs);
    sp_release(&place->particles);
    g_free(place);
    return 0;
}

// It holds the eight voxels from this one on, if they are a metre across.
static void add_particle(workplace *place, int x, int y, int z) {
    *sp_push(&place->particles) = (sp_particle){
        .position = {(float)x + 0.5F, (float)y + 0.5F, (float)z + 0.5F}, .color = {1, 1, 1, 1}};
}

static bool build_within(workplace *place, sp_voxel_settings settings, sp_surface_cost *budget) {
    const sp_batch batch = {{0}, place->particles.items, place->particles.count};
    settings.voxel = 1;
    return sp_voxel_surface_build(place->surface, place->workers,
                                  &(sp_fluid){.batches = &batch, .batch_count = 1}, &settings,
                                  budget);
}

#define PLENTY ((sp_surface_cost){INT32_MAX, INT32_MAX, INT32_MAX})

static sp_surface_counts build(workplace *place, sp_voxel_settings settings) {
    assert_true(build_within(place, settings, &PLENTY));
    return sp_voxel_surface_count(place->surface);
}

static void scatter(workplace *place, paper *grid, guint32 seed) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    place->particles.count = 0;
    while (place->particles.count < 240U / grid->gap) {
        const int cell = g_rand_int_range(dice, 0, CELLS);
        if (!is_clear_of_the_rim(cell, MARGIN))
            continue;
        add_particle(place, coordinate(cell, 0), coordinate(cell, 1), coordinate(cell, 2));
        for (int corner = 0; corner < 8; corner++)
            grid->occupied[corner_of(cell, corner)] = true;
    }
}

// A sphere is twelve vertices, of which the first and the fourth are opposite.
static void assert_spheres_are_the_border(const skin *spheres, const paper *grid) {
    uint32_t border = 0;
    for (int cell = 0; cell < CELLS; cell++)
        border += is_on_the_border(grid, cell);
    assert_int_equal(spheres->places.count, 12 * border);
    for (const sp_vec3 *at = spheres->places.items;
         at < spheres->places.items + 12 * (size_t)border; at += 12) {
        const sp_vec3 centre = sp_vec3_mix(at[0], at[3], 0.5);
        assert_true(is_on_the_border(grid, (int)(lround(centre.x) + lround(centre.y) * strides[1] +
                                                 lround(centre.z) * strides[2])));
    }
    assert_closed_manifold(spheres);
    const sp_vec3 first = sp_vec3_mix(spheres->places.items[0], spheres->places.items[3], 0.48);
    assert_int_equal(skin_crossings(spheres, first).winding, 1);
}

static void blocks_and_a_work_list_fill_what_the_recursion_does(void **state) {
    workplace *place = *state;
    for (int gap = 1; gap <= 6; gap++) {
        g_autofree paper *grid = g_new0(paper, 1);
        grid->gap = gap;
        grid->neighbourhood = 1 + (gap + 1) % 4;
        scatter(place, grid, (guint32)gap);
        construct(grid);
        build(place, (sp_voxel_settings){
                         .neighbourhood = grid->neighbourhood, .gap = gap, .spheres = true});
        sp_instances instances = {0};
        sp_voxel_surface_draw(place->surface, 0, &instances);
        g_autoptr(skin) spheres = skin_of(instances.items, instances.count);
        sp_release(&instances);
        assert_spheres_are_the_border(spheres, grid);
    }
}

static const sp_voxel_settings usual = {.neighbourhood = 2, .gap = 3};

// Down the middle of a row of blocks.
static void lay_bead(workplace *place, int blocks) {
    for (int x = 6; x < 16 * blocks - 6; x += 3)
        add_particle(place, x, 8, 8);
}

static void only_blocks_near_a_change_are_meshed_again(void **state) {
    workplace *place = *state;
    lay_bead(place, 50);
    const sp_surface_counts first = build(place, usual);
    assert_int_equal(first.occupied, 8 * place->particles.count);
    assert_int_equal(first.blocks, 50);
    assert_int_equal(first.meshed, 50);
    assert_int_equal(build(place, usual).meshed, 0);
    place->particles.items[100].position[1] += 0.2F;
    assert_int_equal(build(place, usual).meshed, 0);
    place->particles.items[100].position[1] += 1;
    assert_in_range(build(place, usual).meshed, 1, 3);
}

static void a_build_takes_its_cost_from_the_budget_or_up_to_half(void **state) {
    workplace *place = *state;
    lay_bead(place, 5);
    sp_surface_cost left = PLENTY;
    assert_true(build_within(place, usual, &left));
    const sp_surface_cost cost = {INT32_MAX - left.blocks, INT32_MAX - left.work,
                                  INT32_MAX - left.triangles};
    for (int lacking = 0; lacking < 3; lacking++) {
        const sp_surface_cost mean = {cost.blocks - (lacking == 0), cost.work - (lacking == 1),
                                      cost.triangles - (lacking == 2)};
        left = mean;
        assert_false(build_within(place, usual, &left));
        assert_in_range(left.work, mean.work / 2, mean.work - 1);
        left = cost;
        assert_true(build_within(place, usual, &left));
        assert_memory_equal(&left, &(sp_surface_cost){0}, sizeof left);
    }
}

#define IN_WORKPLACE(test) cmocka_unit_test_setup_teardown(test, open_workplace, close_workplace)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_256_cases_fit_together),
        IN_WORKPLACE(blocks_and_a_work_list_fill_what_the_recursion_does),
        IN_WORKPLACE(only_blocks_near_a_change_are_meshed_again),
        IN_WORKPLACE(a_build_takes_its_cost_from_the_budget_or_up_to_half),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
