#include "effects/machines/dig.h"

#include "effects/machines/dig_site.h"
#include "effects/machines/machines.h"
#include "scene/references.h"

// Dirt goes to the part named `load`, or else to the middle of the truck's top. A truck that is
// still pulling in is loaded where it will be.
static void find_truck(sp_dig_pass *pass, const sp_entity *truck) {
    static const sp_model no_model = {0};
    const sp_scene *scene = pass->call->scene;
    const sp_class *class = sp_class_at(scene, truck, scene->clock.now);
    const sp_model *model = pass->truck_model = class ? class->model : &no_model;
    pass->truck_pose =
        sp_pose_at(scene, truck, (sp_moment){scene->clock.now, SP_LOADING * pass->cycle.duration});
    sp_vec3 top = sp_vec3_mix(sp_vec3_load(model->low), sp_vec3_load(model->high), 0.5);
    top.y = model->high[1];
    const int node = sp_find_node(model, sp_slice_of("load"));
    sp_assume(node <= 0 || model->parts);
    pass->truck_top = sp_to_world(&pass->truck_pose, top);
    pass->load =
        sp_to_world(&pass->truck_pose, node > 0 ? sp_vec3_load(model->parts[node].pivot) : top);
}

static sp_dirt_emitter emitter_of(const sp_dig_pass *pass) {
    const sp_vec3 teeth = pass->chain->joints[pass->chain->count - 1].link;
    const sp_vec3 aside = {0, 0, 0.8 * pass->chain->tool_part->high[2]};
    return (sp_dirt_emitter){
        .part = "bucket",
        .source = sp_box_domain(sp_subtract(sp_times(teeth, 0.8), aside), sp_add(teeth, aside)),
        .velocity = sp_box_domain((sp_vec3){-0.3, -0.3, -0.2}, (sp_vec3){0.3, 0.3, 0.2}),
        .rate = 4000,
        .life = 1.5,
        .floor = pass->load.y};
}

static bool plan_pass(sp_dig_pass *pass, sp_vec3 point, bool comes_near) {
    pass->point = point;
    pass->comes_near = comes_near;
    pass->cycle.steps.count = 0;
    pass->cycle.end = 0;
    return sp_chain_slews(pass->chain) ? sp_plan_excavator_pass(pass) : sp_plan_loader_pass(pass);
}

// The point as written must be in reach, wherever the ground then takes the bucket.
static bool plan_at_point(sp_dig_pass *pass, sp_vec3 point) {
    const sp_vec3 aim = sp_aim_at_point(pass, point);
    return plan_pass(pass, point, false) &&
           (sp_vec3_equal(aim, point) || plan_pass(pass, aim, true) ||
            plan_pass(pass, point, false));
}

// A loader that has no room to reach the front digs wherever it has room.
static bool plan_in_cut(sp_dig_pass *pass, sp_vec3 aim) {
    enum { DIRECTIONS = 4 };
    const double length =
        fabs(pass->pose.scale.x) * (pass->chain->model->high[0] - pass->chain->model->low[0]);
    for (int i = 0; i < DIRECTIONS; i++) {
        if (plan_pass(pass, aim, true))
            return true;
        const sp_angles turned = {.heading = pass->pose.angles.heading + 360.0 * i / DIRECTIONS};
        aim = sp_add(pass->pose.position, sp_times(sp_rotation(turned).x, length));
    }
    return plan_pass(pass, aim, false);
}

// `cut` and `face` are NULL for a pass at a point.
static void dig(sp_call *call, const sp_container_record *cut, const sp_dig_face *face) {
    sp_scene *scene = call->scene;
    sp_entity *machine = scene->current.subject;
    sp_entity *truck = sp_object_of(scene, &call->args[SP_DIG_TRUCK]);
    const sp_chain *chain = sp_chain_of(call, SP_TOOL_BUCKET);
    if (!chain)
        return;
    sp_dig_pass pass = {.call = call,
                        .chain = chain,
                        .pose = sp_pose_now(scene, machine),
                        .cycle = {.duration = call->args[SP_DIG_DURATION].number, .chain = chain}};
    find_truck(&pass, truck);
    const sp_vec3 point = face  ? face->point
                          : cut ? sp_front_for(&pass, &cut->earthwork->lifts)
                                : call->args[SP_DIG_POINT].vector;
    const sp_vec3 aim =
        cut && !face ? sp_aim_at_front(&pass, &cut->earthwork->lifts, point) : point;
    if (cut || face ? plan_in_cut(&pass, aim) : plan_at_point(&pass, point)) {
        pass.cycle.emitter = emitter_of(&pass);
        pass.cycle.loaded_truck = truck;
        pass.cycle.truck_position = pass.truck_pose.position;
        sp_end_cycle(scene, machine);
        sp_transfer *transfer = &pass.cycle.transfer;
        *transfer = sp_plan_loading(scene, machine, &pass.bowl, truck,
                                    sp_number_or(&call->args[SP_DIG_VOLUME], NAN));
        transfer->earthwork = cut;
        transfer->place = face ? face->place : (sp_work_place){point, NULL};
        transfer->site = cut || face ? NULL : sp_dig_site_of(&pass, transfer->bucket, point);
        sp_start_cycle(call, &pass.cycle);
    }
    sp_release(&pass.cycle.steps);
}

void sp_machine_dig(sp_call *call) {
    dig(call, NULL, NULL);
}

void sp_machine_dig_cut(sp_call *call) {
    dig(call, sp_container_of(call->scene, call->args[SP_DIG_POINT].index), NULL);
}

void sp_machine_dig_at(sp_call *call, const sp_dig_face *face) {
    dig(call, face->cut, face);
}
