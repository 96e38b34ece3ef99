// Sweeps, free flight and the loops for planes give the numbers of the kernel's general loop.
#include "fluid/kernel/kernel.h"
#include "support/check.h"

#include <math.h>

enum { COUNT = SP_LARGEST_BLOCK, STEPS = 300 };

typedef struct test_block {
    _Alignas(64) float position[3][COUNT], velocity[3][COUNT], birth_lag[COUNT];
    int32_t status[COUNT], birth_step[COUNT];
    uint32_t count;
} test_block;

static float between(GRand *random, double low, double high) {
    return (float)g_rand_double_range(random, low, high);
}

// Level half the time.
static sp_collider random_plane(GRand *random, float offset) {
    const float tilt = g_rand_boolean(random) ? between(random, -1.5, 1.5) : 0;
    const float turn = between(random, 0, 6.3);
    const sp_affine map = {
        .rows[2] = {sinf(tilt) * cosf(turn), cosf(tilt), sinf(tilt) * sinf(turn), offset}};
    return (sp_collider){
        .kind = SP_PLANE, .floor_for = {tilt == 0 ? -1 : 0, 0}, .start = map, .end = map};
}

// The colliders are a surface, a sink, and a sink that nothing reaches.
static sp_conditions random_conditions(GRand *random, sp_collider colliders[3]) {
    colliders[0] = random_plane(random, between(random, -2, 5));
    colliders[1] = random_plane(random, between(random, -6, -1));
    colliders[2] = random_plane(random, -1e9F);
    const uint32_t sinks = g_rand_boolean(random);
    return (sp_conditions){.duration = 0.01F,
                           .damping = g_rand_int_range(random, 0, 4) ? 0.2F : 60,
                           .pull = {0, -9.81F, 0},
                           .down = {0, -1, 0},
                           .rest_speed = 0.2F,
                           .rest_creep = 0.01F,
                           .restitution = between(random, 0, 0.6),
                           .slip = between(random, 0.3, 1),
                           .floor = between(random, -20, -2),
                           .surfaces = colliders,
                           .sinks = colliders + 2 - sinks,
                           .surface_count = g_rand_int_range(random, 0, 4) > 0,
                           .sink_count = sinks};
}

static test_block random_block(GRand *random) {
    test_block block = {.count = (uint32_t)g_rand_int_range(random, 1, COUNT + 1)};
    const float spread = between(random, 0, 1);
    const float jet[] = {between(random, -3, 3), between(random, -3, 9), between(random, -3, 3)};
    const uint32_t birth_steps = (uint32_t)g_rand_int_range(random, 1, 20);
    for (uint32_t i = 0; i < block.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            block.position[axis][i] = spread * between(random, -1, 1);
            block.velocity[axis][i] = jet[axis] + spread * between(random, -1, 1);
        }
        block.status[i] = SP_ALIVE | SP_AWAKE;
        block.birth_step[i] = (int32_t)(i * birth_steps / block.count);
    }
    return block;
}

// Takes `at_once` steps in a call, and then shows a part of the next step.
static sp_particle_output simulate(test_block *block, int width, sp_conditions conditions,
                                   int at_once) {
    const sp_kernel *kernel = SP_KERNEL_FOR(sp_kernel, sp_choose_lanes(width));
    const sp_lanes lanes = {{block->position[0], block->position[1], block->position[2]},
                            {block->velocity[0], block->velocity[1], block->velocity[2]},
                            block->status,
                            block->birth_step,
                            block->birth_lag,
                            block->count,
                            NULL};
    for (int step = 0; step < STEPS; step += at_once)
        kernel->advance(&lanes, &conditions, step, MIN(step + at_once, STEPS));
    sp_particle_output output = {.step = STEPS, .first = block->count / 3, .end = block->count};
    conditions.duration /= 2;
    kernel->show(&lanes, &conditions, &output);
    return output;
}

static void assert_same_particles(const test_block *got, const test_block *want) {
    assert_memory_equal(got->status, want->status, sizeof want->status);
    for (uint32_t i = 0; i < want->count; i++)
        for (int axis = 0; axis < 3 && want->status[i] != SP_DEAD; axis++)
            assert_true(got->position[axis][i] == want->position[axis][i] &&
                        got->velocity[axis][i] == want->velocity[axis][i]);
}

TEST(every_loop_gives_the_numbers_of_the_general_loop) {
    unsigned seen = 0; // a bit for each status
    for (unsigned seed = 0; seed < seeds(150); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        sp_collider colliders[4];
        const sp_conditions plain = random_conditions(random, colliders);
        colliders[3] = colliders[2];
        sp_conditions general = plain;
        general.sink_count = 2;
        const test_block start = random_block(random);
        test_block want = start;
        const sp_particle_output shown = simulate(&want, 0, general, STEPS);
        for (int width = 4; width <= 16; width *= 2) {
            test_block got = start;
            const sp_particle_output output =
                simulate(&got, width, plain, g_rand_int_range(random, 1, 100));
            assert_same_particles(&got, &want);
            assert_int_equal(output.live, shown.live);
            assert_memory_equal(output.low, shown.low, sizeof shown.low);
            assert_memory_equal(output.high, shown.high, sizeof shown.high);
        }
        seen |= 1U << want.status[0];
    }
    assert_int_equal(seen, 1U << SP_DEAD | 1U << SP_ALIVE | 1U << (SP_ALIVE | SP_AWAKE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_loop_gives_the_numbers_of_the_general_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
