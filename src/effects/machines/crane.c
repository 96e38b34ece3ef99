#include "effects/machines/cycle.h"
#include "effects/machines/machines.h"
#include "effects/machines/solver.h"

enum { CRANE, POINT, DURATION };

void sp_crane_hook_to(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *crane = scene->current.subject;
    const sp_chain *chain = sp_chain_of(call, SP_TOOL_HOOK);
    if (!chain)
        return;
    const sp_pose pose = sp_pose_now(scene, crane);
    sp_vec3 goal = sp_to_local(&pose, call->args[POINT].vector);
    sp_joint_values values = sp_joints_now(scene, crane, chain);
    const sp_shortfall aside = sp_solve_slew(chain, &goal, &values);
    const sp_shortfall shortfall = sp_worse_shortfall(aside, sp_solve_tip(chain, goal, &values));
    if (shortfall.distance > 0) {
        sp_reject_shortfall(call, POINT, "point", shortfall);
        return;
    }
    sp_work_cycle cycle = {.duration = call->args[DURATION].number, .chain = chain};
    sp_cycle_move(&cycle, values, 1)->takes_over = true;
    sp_end_cycle(scene, crane);
    sp_start_cycle(call, &cycle);
    sp_release(&cycle.steps);
    sp_scene_part(scene, crane,
                  sp_slice_of(chain->tool_part->name)); // so that frames list the hook
}
