#include "effects/machines/cycle.h"
#include "effects/machines/machines.h"
#include "effects/machines/work.h"
#include "scene/drive.h"

enum { DURATION = 1, VOLUME, HEAP, INTO };

#define TIPPED 50.0 // degrees, for a bed that has no upper limit

// Dirt leaves over the part named `lip`, or else over the back of the bed.
static sp_dirt_emitter emitter_of(const sp_call *call, const sp_part *bed) {
    const sp_scene *scene = call->scene;
    const sp_entity *truck = scene->current.subject;
    const sp_model *model = sp_class_at(scene, truck, scene->clock.now)->model;
    const int node = sp_find_node(model, sp_slice_of("lip"));
    const sp_vec3 lip =
        node > 0 ? sp_subtract(sp_vec3_load(model->parts[node].pivot), sp_vec3_load(bed->pivot))
                 : (sp_vec3){bed->low[0], 0, 0};
    const double half = 0.4 * (bed->high[2] - bed->low[2]);
    return (sp_dirt_emitter){
        .part = "bed",
        .source = sp_box_domain(sp_add(lip, (sp_vec3){0, 0, -half}),
                                sp_add(lip, (sp_vec3){0.3 * half, 0.4 * half, half})),
        .velocity = sp_box_domain((sp_vec3){-2.2, 0, -0.3}, (sp_vec3){-0.8, 0.6, 0.3}),
        .rate = 6000,
        .life = 1.5,
        .floor = sp_pose_now(scene, truck).position.y,
        .heaps = call->args[HEAP].given};
}

void sp_truck_tip_at(sp_call *call, sp_work_place place) {
    sp_scene *scene = call->scene;
    sp_entity *truck = scene->current.subject;
    const sp_chain *chain = sp_chain_of(call, SP_TOOL_BED);
    if (!chain)
        return;
    if (call->args[HEAP].given && call->args[INTO].given) {
        sp_reject(call, &call->args[INTO], SP_CODE_BAD_ARGUMENT, "expected HEAP or INTO, not both");
        return;
    }
    const int last = chain->count - 1;
    const sp_chain_joint *bed = &chain->joints[last];
    sp_work_cycle cycle = {.duration = call->args[DURATION].number,
                           .chain = chain,
                           .emitter = emitter_of(call, chain->tool_part)};
    sp_joint_values values = sp_joints_now(scene, truck, chain);
    values.of[last] = isinf(bed->high) ? fmax(TIPPED, bed->low) : bed->high;
    sp_cycle_move(&cycle, values, 0.4);
    sp_cycle_pour(&cycle, 0.2);
    cycle.end = 0.65;
    values.of[last] = CLAMP(0, bed->low, bed->high);
    sp_cycle_move(&cycle, values, 1);
    sp_end_cycle(scene, truck);
    cycle.transfer = sp_plan_tipping(scene, truck, sp_number_or(&call->args[VOLUME], NAN));
    if (call->args[INTO].given) {
        cycle.transfer.earthwork = sp_container_of(scene, call->args[INTO].index);
        cycle.transfer.place = place;
        sp_note_tip(scene, &cycle.transfer.earthwork->earthwork->lifts, truck);
    }
    sp_start_cycle(call, &cycle);
    sp_release(&cycle.steps);
}

void sp_truck_tip(sp_call *call) {
    const sp_pose pose = sp_pose_now(call->scene, call->scene->current.subject);
    sp_truck_tip_at(call, (sp_work_place){pose.position, NULL});
}
