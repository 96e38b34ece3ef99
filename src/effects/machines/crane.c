// HOOKTO, for a crane's hook or a pump's outlet.
#include "effects/machines/machines.h"
#include "effects/machines/pump.h"
#include "effects/machines/solver.h"

enum { MACHINE, POINT, DURATION };

static sp_tool tool_of(const sp_scene *scene, const sp_entity *machine) {
    const sp_class *class = sp_class_at(scene, machine, scene->clock.now);
    const bool is_pump = class && sp_find_node(class->model, sp_slice_of("hook")) < 0 &&
                         sp_find_node(class->model, sp_slice_of("outlet")) > 0;
    return is_pump ? SP_TOOL_OUTLET : SP_TOOL_HOOK;
}

void sp_crane_hook_to(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *machine = scene->current.subject;
    const sp_chain *chain = sp_chain_of(call, tool_of(scene, machine));
    if (!chain)
        return;
    const bool is_pump = chain->tool == SP_TOOL_OUTLET;
    const sp_pose pose = sp_pose_now(scene, machine);
    sp_joint_values values = is_pump ? sp_arched_boom(chain) : sp_joints_now(scene, machine, chain);
    const sp_shortfall shortfall =
        sp_solve_point(chain, sp_to_local(&pose, call->args[POINT].vector), &values);
    if (shortfall.distance > 0) {
        sp_reject_shortfall(call, POINT, "point", shortfall);
        return;
    }
    sp_work_cycle cycle = {.duration = call->args[DURATION].number, .chain = chain};
    if (is_pump)
        sp_plan_setting_up(scene, machine, &values, &cycle);
    sp_cycle_move(&cycle, values, 1);
    cycle.steps.items[0].takes_over = true;
    sp_end_cycle(scene, machine);
    sp_start_cycle(call, &cycle);
    sp_release(&cycle.steps);
    sp_scene_part(scene, machine, sp_slice_of(chain->tool_part->name)); // so that frames list it
}
