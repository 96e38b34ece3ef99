// A velocity that drag or friction shrinks reaches exactly 0, and is never subnormal on the way.
#include "effects/paste/kernel/kernel.h"
#include "support/check.h"

#include <fenv.h>

#define STEP 0.01F
enum { COUNT = SP_WIDEST, STEPS = 6000 };

typedef struct test_particles {
    _Alignas(64) float position[3][COUNT], velocity[3][COUNT], birth_lag[COUNT];
    int32_t status[COUNT], birth_step[COUNT];
} test_particles;

// The plane y = 0, which is not marked as a floor, so that no particle comes to rest on it.
static const sp_collider plane = {.kind = SP_PLANE,
                                  .start.rows = {{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}},
                                  .end.rows = {{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}}};

static sp_conditions with_drag(float share_lost) {
    return (sp_conditions){.duration = STEP, .damping = share_lost / STEP, .floor = -INFINITY};
}

static sp_conditions with_friction(float share_lost) {
    return (sp_conditions){.duration = STEP,
                           .pull = {0, -10, 0},
                           .slip = 1 - share_lost,
                           .floor = -INFINITY,
                           .surfaces = &plane,
                           .surface_count = 1};
}

// Particle i is born in step 3i, and moves along x. The kernel takes `at_once` steps in a call.
static test_particles simulate(int width, const sp_conditions *conditions, int at_once, int steps) {
    test_particles all = {0};
    const sp_lanes lanes = {{all.position[0], all.position[1], all.position[2]},
                            {all.velocity[0], all.velocity[1], all.velocity[2]},
                            all.status,
                            all.birth_step,
                            all.birth_lag,
                            COUNT,
                            NULL};
    for (int i = 0; i < COUNT; i++) {
        all.velocity[0][i] = (float)(2 * i - 15);
        all.status[i] = SP_ALIVE | SP_AWAKE;
        all.birth_step[i] = 3 * i;
    }
    for (int step = 0; step < steps; step += at_once)
        SP_KERNEL_FOR(sp_kernel, sp_choose_lanes(width))
            ->advance(&lanes, conditions, step, MIN(step + at_once, steps));
    return all;
}

static const float shares_lost[] = {0.03F, 0.5F, 0.9F, 0.9999F};

TEST(particles_stop_and_drag_never_underflows) {
    for (int width = 4; width <= 16; width *= 2)
        for (size_t i = 0; i < 2 * SP_COUNT_OF(shares_lost); i++) {
            const sp_conditions conditions =
                (i % 2 ? with_drag : with_friction)(shares_lost[i / 2]);
            feclearexcept(FE_UNDERFLOW);
            const test_particles end = simulate(width, &conditions, STEPS, STEPS);
            // Drag takes no square of a speed. A bounce does, of a speed that awaits its flush.
            assert_false(i % 2 && fetestexcept(FE_UNDERFLOW));
            for (int lane = 0; lane < COUNT; lane++) {
                assert_true(end.velocity[0][lane] == 0);
                assert_int_equal(end.status[lane], SP_ALIVE | SP_AWAKE);
            }
        }
}

TEST(the_flush_is_the_same_by_every_route_and_width) {
    const sp_conditions cases[] = {with_drag(0.5F), with_drag(0.9999F), with_friction(0.9F)};
    for (size_t i = 0; i < SP_COUNT_OF(cases); i++)
        for (int steps = 1; steps < 160; steps++) {
            const test_particles played = simulate(4, &cases[i], 1, steps);
            for (int lane = 0; lane < COUNT; lane++)
                assert_int_not_equal(fpclassify(played.velocity[0][lane]), FP_SUBNORMAL);
            for (int width = 4; width <= 16; width *= 2) {
                const test_particles sought = simulate(width, &cases[i], width + 3, steps);
                assert_memory_equal(&played, &sought, sizeof played);
            }
        }
}

TEST(paste_stops_with_no_underflow) {
    const sp_paste_environment air = {.conditions = with_drag(0), .drag = 0.5F / STEP};
    for (int width = 4; width <= 16; width *= 2) {
        sp_mass mass = {.radius = 0.01F, .velocity = {3, -2, 1}, .inverse_mass = 1};
        feclearexcept(FE_UNDERFLOW);
        for (int step = 0; step < 200; step++)
            SP_KERNEL_FOR(sp_paste_kernel, sp_choose_lanes(width))
                ->drift(&air, (sp_paste_link){0}, &mass);
        assert_false(fetestexcept(FE_UNDERFLOW));
        assert_near3(mass.velocity, 0, 0, 0, 0);
        assert_near3(mass.position, 3 * STEP, -2 * STEP, STEP, 1e-7); // h·v·(1/2 + 1/4 + ...)
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(particles_stop_and_drag_never_underflows),
        cmocka_unit_test(the_flush_is_the_same_by_every_route_and_width),
        cmocka_unit_test(paste_stops_with_no_underflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
