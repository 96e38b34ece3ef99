#include "effects/machines/pump.h"

#include "scene/drive.h"

enum { SPREAD_LEGS = 1, LOWER_LEGS };

// Degrees above the horizontal.
#define FIRST_SECTION 65.0
#define LAST_SECTION (-55.0)
#define RAISED_SECTION 80.0

#define FOLDED 20.0    // degrees from rest, at most
#define LEG_SPREAD 0.6 // of the legs' own width

static const char *const leg_names[] = {"left-legs", "right-legs"};

static int count_hinges(const sp_chain *chain) {
    int count = 0;
    for (int i = 0; i < chain->count; i++)
        count += chain->joints[i].kind == SP_JOINT_VERT;
    return count;
}

// The value that gives a section a slope, after the hinges before it have turned by `turned`. A
// hinge with no limits opens away from the section before, so that the two do not cross.
static double value_for_slope(const sp_chain *chain, int joint, double slope, double turned) {
    const sp_chain_joint *own = &chain->joints[joint];
    const double direction = chain->works_behind ? 180 - slope : slope;
    const double value = direction - sp_atan2(own->link.y, own->link.x) - turned;
    const sp_vec3 before = own[-1].link;
    const bool doubles_back = own[-1].kind == SP_JOINT_VERT && sp_dot(before, own->link) < 0;
    const double unlimited = doubles_back ? copysign(180, -sp_cross(before, own->link).z) : 0;
    const double middle =
        isfinite(own->low) && isfinite(own->high) ? (own->low + own->high) / 2 : unlimited;
    return CLAMP(middle + sp_wrap(value - middle), own->low, own->high);
}

sp_joint_values sp_arched_boom(const sp_chain *chain) {
    const int bends = MAX(count_hinges(chain) - 1, 1);
    sp_joint_values values = {0};
    double turned = 0;
    for (int i = 1, hinge = 0; i < chain->count; i++) {
        if (chain->joints[i].kind != SP_JOINT_VERT)
            continue;
        const double slope = sp_mix(FIRST_SECTION, LAST_SECTION, (double)hinge++ / bends);
        values.of[i] = value_for_slope(chain, i, slope, turned);
        turned += values.of[i];
    }
    return values;
}

// Where a set of legs stands, from its rest pose: out to its own side, and down on the ground.
static sp_vec3 working_offset(const sp_part *legs) {
    const double side = legs->pivot[2] + (legs->low[2] + legs->high[2]) / 2;
    return (sp_vec3){0, fmin(-legs->pivot[1] - legs->low[1], 0),
                     copysign(LEG_SPREAD * (legs->high[2] - legs->low[2]), side)};
}

static bool has_legs_to_set(const sp_scene *scene, const sp_entity *pump, const sp_model *model) {
    for (size_t side = 0; side < SP_COUNT_OF(leg_names); side++) {
        const int node = sp_find_node(model, sp_slice_of(leg_names[side]));
        const sp_entity *legs = sp_named_part(pump, sp_slice_of(leg_names[side]));
        const sp_vec3 at = legs ? sp_local_now(scene, legs).position : (sp_vec3){0};
        if (node > 0 && (at.z == 0 || at.y > 0.99 * working_offset(&model->parts[node]).y))
            return true;
    }
    return false;
}

static void move_legs(sp_scene *scene, sp_entity *pump, const sp_work_cycle *cycle,
                      const sp_cycle_step *step) {
    for (size_t side = 0; side < SP_COUNT_OF(leg_names); side++) {
        const int node = sp_find_node(cycle->chain->model, sp_slice_of(leg_names[side]));
        if (node < 0)
            continue;
        sp_entity *legs = sp_scene_part(scene, pump, sp_slice_of(leg_names[side]));
        sp_vec3 to = working_offset(&cycle->chain->model->parts[node]);
        if (step->action == SPREAD_LEGS)
            to.y = sp_local_now(scene, legs).position.y;
        const double seconds =
            sp_instant(cycle->duration * step->to) - sp_instant(cycle->duration * step->from);
        sp_drive_position(scene, legs, to, (sp_timing){seconds, SP_EASED});
    }
}

static bool is_folded(const sp_chain *chain, const sp_joint_values *values) {
    const sp_chain_joint *joints = chain->joints;
    for (int i = 2; i < chain->count; i++)
        if (joints[i].kind == SP_JOINT_VERT && fabs(values->of[i]) > FOLDED)
            return false;
    return chain->count > 2 && joints[1].kind == SP_JOINT_VERT && joints[2].kind == SP_JOINT_VERT &&
           sp_dot(joints[1].link, joints[2].link) < 0;
}

// The first section stands up, the boom slews, and the other sections open one by one, high in the
// air. The cycle's last move then brings the boom down to its work.
static void plan_unfolding(sp_joint_values values, const sp_joint_values *goal,
                           sp_work_cycle *cycle) {
    const sp_chain *chain = cycle->chain;
    const int hinges = count_hinges(chain);
    const double share = (1 - cycle->end) / (hinges + 2);
    const sp_joint_values arch = sp_arched_boom(chain);
    values.of[1] = value_for_slope(chain, 1, RAISED_SECTION, 0);
    sp_cycle_move(cycle, values, cycle->end + share);
    values.of[0] = goal->of[0];
    sp_cycle_move(cycle, values, cycle->end + share);
    for (int i = 2; i < chain->count; i++) {
        if (chain->joints[i].kind != SP_JOINT_VERT)
            continue;
        values.of[i] = arch.of[i];
        sp_cycle_move(cycle, values, cycle->end + share);
    }
}

void sp_plan_setting_up(const sp_scene *scene, const sp_entity *pump, const sp_joint_values *goal,
                        sp_work_cycle *cycle) {
    const sp_chain *chain = cycle->chain;
    const sp_joint_values now = sp_joints_now(scene, pump, chain);
    if (has_legs_to_set(scene, pump, chain->model)) {
        cycle->act = move_legs;
        sp_cycle_move(cycle, now, 0.1)->action = SPREAD_LEGS;
        sp_cycle_move(cycle, now, 0.15)->action = LOWER_LEGS;
    }
    if (is_folded(chain, &now))
        plan_unfolding(now, goal, cycle);
}
