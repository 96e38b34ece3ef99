#include "effects/machines/hook_path.h"

#include "effects/machines/solver.h"

enum { PIECES = 12, BISECTIONS = 8 };

#define HEADROOM 1.0 // metres between a load and what it passes over

static bool has_rope(const sp_chain *chain) {
    return chain->joints[chain->count - 1].kind == SP_JOINT_HOIST;
}

static double height_of(const sp_chain *chain, const sp_joint_values *values) {
    return sp_tip_pose_of(chain, values).point.y;
}

static sp_joint_values mix_values(const sp_joint_values *a, const sp_joint_values *b,
                                  double share) {
    sp_joint_values mixed;
    for (int i = 0; i < SP_MAX_JOINTS; i++)
        mixed.of[i] = sp_mix(a->of[i], b->of[i], share);
    return mixed;
}

// Whether the joints before the rope can move the tip without changing its radius.
static bool has_spare_joint(const sp_chain *chain) {
    return chain->count - has_rope(chain) > 2;
}

// The pose with the hook straight above or below, at a height in the crane's frame or as near to it
// as the crane can. The rope alone is used if it will do.
static sp_joint_values at_height(const sp_chain *chain, sp_joint_values values, double height) {
    sp_vec3 tip = sp_tip_pose_of(chain, &values).point;
    if (has_rope(chain)) {
        const sp_chain_joint *rope = &chain->joints[chain->count - 1];
        double *length = &values.of[chain->count - 1];
        const double wanted = *length - (height - tip.y);
        *length = CLAMP(wanted, rope->low, rope->high);
        if (*length == wanted)
            return values;
        tip = sp_tip_pose_of(chain, &values).point;
    }
    double trial = height;
    for (int i = 0; has_spare_joint(chain) && i < BISECTIONS && tip.y != height; i++) {
        sp_joint_values solved = values;
        if (sp_solve_tip(chain, (sp_vec3){tip.x, trial, 0}, &solved).distance == 0) {
            values = solved;
            tip.y = trial;
        } else {
            height = trial;
        }
        trial = (tip.y + height) / 2;
    }
    return values;
}

static void add_piece(sp_work_cycle *cycle, sp_joint_values values, sp_interval stage, int piece) {
    sp_cycle_move(cycle, values, sp_mix(stage.from, stage.to, (double)piece / PIECES))->linear =
        true;
}

// A move by the rope alone is plumb. Any other is cut into pieces, each of which ends plumb.
static void plan_hoist(sp_work_cycle *cycle, const sp_joint_values *from, const sp_joint_values *to,
                       double until) {
    const sp_chain *chain = cycle->chain;
    const sp_interval stage = {cycle->end, until};
    bool by_rope = true;
    for (int i = 1; i < chain->count - has_rope(chain); i++)
        by_rope &= from->of[i] == to->of[i];
    if (by_rope) {
        sp_cycle_move(cycle, *to, until);
        return;
    }
    const sp_vec3 start = sp_tip_pose_of(chain, from).point;
    const sp_vec3 end = sp_tip_pose_of(chain, to).point;
    for (int piece = 1; piece <= PIECES; piece++) {
        const double share = sp_ease((double)piece / PIECES);
        sp_joint_values values = mix_values(from, to, share);
        if (piece < PIECES)
            sp_solve_tip(chain, sp_vec3_mix(start, end, share), &values);
        add_piece(cycle, values, stage, piece);
    }
}

// Between two poses at the level, a trolley keeps to it and one luffing boom arches above it.
// Otherwise the crossing is cut into pieces, each of which ends as near the level as it can.
static void plan_crossing(sp_work_cycle *cycle, const sp_joint_values *from,
                          const sp_joint_values *to, double level, double until) {
    const sp_chain *chain = cycle->chain;
    const sp_interval stage = {cycle->end, until};
    if (!has_spare_joint(chain) &&
        fmin(height_of(chain, from), height_of(chain, to)) > level - 1e-6) {
        sp_cycle_move(cycle, *to, until);
        return;
    }
    for (int piece = 1; piece <= PIECES; piece++) {
        const sp_joint_values values = mix_values(from, to, sp_ease((double)piece / PIECES));
        const bool is_low = piece < PIECES && height_of(chain, &values) < level;
        add_piece(cycle, is_low ? at_height(chain, values, level) : values, stage, piece);
    }
}

// The height, in the crane's frame, at which the hook clears the corridor. A crane that leans needs
// the most at one end.
static double level_for(sp_scene *scene, const sp_pose *crane, const sp_chain *chain,
                        sp_hook_trip *trip) {
    sp_vec3 *points = trip->corridor.points;
    for (int i = 0; i < SP_CORRIDOR_POINTS; i++) {
        const sp_joint_values values =
            mix_values(&trip->from, &trip->to, (double)i / (SP_CORRIDOR_POINTS - 1));
        points[i] = sp_to_world(crane, sp_tip_point_of(chain, &values));
    }
    const double height =
        sp_highest_in_corridor(scene, &trip->corridor, trip->least_height) + HEADROOM + trip->depth;
    double level = height_of(chain, &trip->to);
    for (int i = 0; i < SP_CORRIDOR_POINTS; i++)
        level = fmax(level, sp_to_local(crane, (sp_vec3){points[i].x, height, points[i].z}).y);
    return level;
}

void sp_plan_hook_trip(sp_scene *scene, const sp_pose *crane, sp_hook_trip *trip,
                       sp_work_cycle *cycle) {
    const sp_chain *chain = cycle->chain;
    if (isinf(chain->joints[0].low) && isinf(chain->joints[0].high))
        trip->to.of[0] = trip->from.of[0] + sp_wrap(trip->to.of[0] - trip->from.of[0]);
    const double level = level_for(scene, crane, chain, trip);
    const bool is_low = height_of(chain, &trip->from) < level;
    const sp_joint_values risen = is_low ? at_height(chain, trip->from, level) : trip->from;
    const sp_joint_values crossed = at_height(chain, trip->to, level);
    if (is_low)
        plan_hoist(cycle, &trip->from, &risen, trip->risen);
    const uint32_t crossing = cycle->steps.count;
    plan_crossing(cycle, &risen, &crossed, level, trip->crossed);
    cycle->steps.items[crossing].action = trip->crossing_action;
    plan_hoist(cycle, &crossed, &trip->to, trip->lowered);
}
