#include "effects/water/findings.h"

#include "effects/deposit/findings.h"
#include "effects/deposit/ledger.h"
#include "effects/water/solver.h"
#include "effects/water/wetting.h"

// When the last transfer that is checked ends, or minus infinity if there is none.
static double last_checked_end(const sp_pond_orders *orders) {
    double end = -INFINITY;
    sp_each(order, orders) {
        end = order->place ? fmax(end, order->end) : end;
    }
    return end;
}

static void check_transfer(sp_scene *scene, sp_water_solver *solver, sp_world *world,
                           uint32_t number) {
    const sp_pond_order *order = &sp_pond_orders_of(scene)->items[number];
    if (!order->place)
        return;
    world->time = order->end;
    sp_solve_water(solver, world, INT64_MAX);
    sp_each(transfer, &solver->shown.transfers) {
        if (transfer->order == number)
            sp_check_pond_shortfall(scene, order, transfer->moved,
                                    fmin(transfer->short_from, order->end));
    }
}

// The players' world is left alone, as in sp_check_material.
void sp_check_pumps(sp_scene *scene) {
    const sp_pond_orders *orders = sp_pond_orders_of(scene);
    sp_world world = {.scene = scene, .time = last_checked_end(orders), .phase = SP_PHASE_WATER};
    if (world.time < 0)
        return;
    world.ledger = sp_ledger_create(&world);
    scene->ground_view = world.ground = &world.ledger->view;
    world.wetting = sp_wetting_create();
    sp_ledger_advance(world.ledger, world.time, INT64_MAX);
    sp_wetting_prepare(&world, INT64_MAX);
    sp_checkpoint_store checkpoints = SP_CHECKPOINT_STORE(SP_CHECKPOINT_BUDGET / 4);
    sp_water_solver solver = sp_water_solver_of(&checkpoints);
    for (uint32_t i = 0; i < orders->count; i++)
        check_transfer(scene, &solver, &world, i);
    sp_water_solver_release(&solver);
    sp_release(&checkpoints.series);
    sp_wetting_destroy(world.wetting);
    scene->ground_view = NULL;
    sp_ledger_destroy(world.ledger);
}
