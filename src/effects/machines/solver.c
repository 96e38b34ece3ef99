// Damped least squares (Levenberg and Marquardt), in which a joint at a limit drops out.
#include "effects/machines/solver.h"

#include "trace/parser.h"

enum { MAX_ITERATIONS = 60, MAX_CORRECTIONS = 8 };

// Shares of the chain's length.
#define CONVERGED 1e-13
#define REACHED 1e-7
#define LONGEST_STEP 0.5

// A chain's pose, with the tip's velocity for each joint. A hinge's unit is the angle that moves
// the end of a lever of `size` by a metre, so that all joints count alike.
typedef struct linearised {
    sp_joint_values values;
    sp_vec3 columns[SP_MAX_JOINTS];
    sp_tip_pose tip;
    sp_vec3 error;
    double distance;
} linearised;

// The joints from `first` to before `end` place the tip.
typedef struct problem {
    const sp_chain *chain;
    int first, end;
    double size;
    sp_vec3 goal;
} problem;

static problem problem_of(const sp_chain *chain, sp_vec3 goal) {
    problem task = {chain, sp_chain_slews(chain), chain->count - (chain->tool == SP_TOOL_BUCKET), 0,
                    goal};
    for (int i = 1; i < task.end; i++)
        task.size += sp_length(chain->joints[i].link);
    task.size = fmax(task.size, 1e-3);
    return task;
}

static void linearise(const problem *task, linearised *pose) {
    const sp_chain_joint *joints = task->chain->joints;
    sp_vec3 at = {0};
    double pitch = 0;
    double rope = 0;
    sp_sine_cosine turn = {0, 1};
    for (int i = 0; i < task->end; i++) {
        const double value = pose->values.of[i];
        sp_vec3 link = joints[i].link;
        if (joints[i].kind == SP_JOINT_VERT) {
            pose->columns[i] = at; // the pivot, until the tip is known
            turn = sp_sincos(pitch += value);
        } else if (joints[i].kind == SP_JOINT_SLIDE) {
            pose->columns[i] = sp_turned(joints[i].direction, turn);
            at = sp_add(at, sp_times(pose->columns[i], value));
        } else if (joints[i].kind == SP_JOINT_HOIST) {
            pose->columns[i] = (sp_vec3){0, -1, 0};
            rope = value;
            break;
        }
        at = sp_add(at, sp_turned(link, turn));
    }
    for (int i = task->first; i < task->end; i++)
        if (joints[i].kind == SP_JOINT_VERT)
            pose->columns[i] = sp_times(
                (sp_vec3){pose->columns[i].y - at.y, at.x - pose->columns[i].x, 0}, 1 / task->size);
    if (joints[task->end - 1].kind == SP_JOINT_HOIST)
        at = sp_add(at, (sp_vec3){joints[task->end - 1].link.x, -rope, 0});
    pose->tip = (sp_tip_pose){at, pitch};
    pose->error = sp_subtract(task->goal, at);
    pose->distance = sp_length(pose->error);
}

sp_tip_pose sp_tip_pose_of(const sp_chain *chain, const sp_joint_values *values) {
    const problem task = problem_of(chain, (sp_vec3){0});
    linearised pose = {.values = *values};
    linearise(&task, &pose);
    if (task.end < chain->count)
        pose.tip.pitch += values->of[task.end];
    return pose.tip;
}

// Whether a limit keeps a joint from moving the tip along `way`.
static bool is_stopped(const problem *task, const linearised *pose, int i, sp_vec3 way) {
    const double push = sp_dot(pose->columns[i], way);
    return push > 0 ? pose->values.of[i] >= task->chain->joints[i].high
                    : push < 0 && pose->values.of[i] <= task->chain->joints[i].low;
}

// Solves (J Jᵀ + damping) force = error, over the joints that are not stopped.
static sp_vec3 force_for(const problem *task, const linearised *pose, const bool *stopped,
                         double damping) {
    double xx = damping;
    double xy = 0;
    double yy = damping;
    for (int i = task->first; i < task->end; i++) {
        const sp_vec3 column = stopped[i] ? (sp_vec3){0} : pose->columns[i];
        xx += column.x * column.x;
        xy += column.x * column.y;
        yy += column.y * column.y;
    }
    const sp_vec3 error = pose->error;
    return sp_times((sp_vec3){yy * error.x - xy * error.y, xx * error.y - xy * error.x, 0},
                    1 / (xx * yy - xy * xy));
}

static void take_step(const problem *task, const linearised *pose, double damping,
                      linearised *next) {
    bool stopped[SP_MAX_JOINTS] = {0};
    bool changed = false;
    sp_vec3 force = force_for(task, pose, stopped, damping);
    for (int i = task->first; i < task->end; i++)
        changed |= stopped[i] = is_stopped(task, pose, i, force);
    if (changed)
        force = force_for(task, pose, stopped, damping);
    next->values = pose->values;
    for (int i = task->first; i < task->end; i++) {
        const sp_chain_joint *joint = &task->chain->joints[i];
        double step = stopped[i] ? 0 : sp_dot(pose->columns[i], force);
        if (joint->kind == SP_JOINT_VERT)
            step = CLAMP(step / task->size, -LONGEST_STEP, LONGEST_STEP) * SP_DEGREES_PER_RADIAN;
        next->values.of[i] = CLAMP(pose->values.of[i] + step, joint->low, joint->high);
    }
    linearise(task, next);
}

// Goes downhill from the pose's values, until the goal or a least distance from it.
static void descend(const problem *task, linearised *pose) {
    for (int i = task->first; i < task->end; i++)
        pose->values.of[i] =
            CLAMP(pose->values.of[i], task->chain->joints[i].low, task->chain->joints[i].high);
    linearise(task, pose);
    double caution = 0.01;
    for (int i = 0; i < MAX_ITERATIONS && pose->distance > CONVERGED * task->size; i++) {
        linearised next;
        take_step(task, pose, caution * pose->distance / task->size + 1e-12, &next);
        const double gain = pose->distance - next.distance;
        if (gain > 0)
            *pose = next;
        if (fabs(gain) <= 1e-9 * pose->distance && (gain > 0 || caution > 1e3))
            return;
        caution *= gain > 0 ? 0.5 : 8;
    }
}

// The stopped joint that would bring the tip nearer the fastest.
static sp_shortfall shortfall_of(const problem *task, const linearised *pose) {
    if (pose->distance <= REACHED * task->size)
        return (sp_shortfall){0};
    sp_shortfall shortfall = {.distance = pose->distance};
    double strongest = 0;
    for (int i = task->first; i < task->end; i++) {
        const double push = sp_dot(pose->columns[i], pose->error);
        const bool is_rigid = task->chain->joints[i].low == task->chain->joints[i].high;
        if (is_stopped(task, pose, i, pose->error) && fabs(push) > strongest && !is_rigid) {
            strongest = fabs(push);
            shortfall = (sp_shortfall){pose->distance, &task->chain->joints[i], push > 0};
        }
    }
    return shortfall;
}

// A descent can end against a limit although another pose reaches the goal, so others begin with
// the hinges at these shares of their ranges. Odd and even hinges take the two shares in turn.
static void search(const problem *task, linearised *best) {
    static const double starts[][2] = {{0.5, 0.5}, {0.8, 0.2}, {0.2, 0.8}, {0.2, 0.2}, {0.8, 0.8}};
    descend(task, best);
    for (size_t k = 0; k < SP_COUNT_OF(starts) && best->distance > REACHED * task->size; k++) {
        linearised other = {.values = best->values};
        for (int i = task->first; i < task->end; i++) {
            const sp_chain_joint *joint = &task->chain->joints[i];
            if (joint->kind == SP_JOINT_VERT)
                other.values.of[i] =
                    sp_mix(isinf(joint->low) ? -90 : joint->low,
                           isinf(joint->high) ? 90 : joint->high, starts[k][i % 2]);
        }
        descend(task, &other);
        if (other.distance < 0.999 * best->distance)
            *best = other;
    }
}

sp_shortfall sp_solve_tip(const sp_chain *chain, sp_vec3 goal, sp_joint_values *values) {
    const problem task = problem_of(chain, goal);
    linearised pose = {.values = *values};
    search(&task, &pose);
    *values = pose.values;
    return shortfall_of(&task, &pose);
}

// The error is normal to the edge of the working range, so each correction follows the edge's
// tangent to the goal's height.
sp_shortfall sp_solve_tip_level(const sp_chain *chain, sp_vec3 goal, sp_joint_values *values) {
    problem task = problem_of(chain, goal);
    linearised pose = {.values = *values};
    search(&task, &pose);
    const sp_shortfall shortfall = shortfall_of(&task, &pose);
    *values = pose.values;
    for (int i = 0; i < MAX_CORRECTIONS && fabs(pose.error.y) > REACHED * task.size &&
                    fabs(pose.error.x) > 0.05 * pose.distance;
         i++) {
        task.goal.x -= pose.distance * pose.distance / pose.error.x;
        descend(&task, &pose);
    }
    if (fabs(pose.error.y) < 1e-3 * task.size)
        *values = pose.values;
    return shortfall;
}

// Sets a joint that turns, and gives the shortfall of a point that is `radius` from its axis.
static sp_shortfall turn_joint(const sp_chain_joint *joint, double angle, double radius,
                               double *value) {
    if (isfinite(joint->low) && isfinite(joint->high) &&
        (angle < joint->low || angle > joint->high)) {
        const double middle = (joint->low + joint->high) / 2;
        angle = middle + sp_wrap(angle - middle);
    }
    *value = CLAMP(angle, joint->low, joint->high);
    if (*value == angle)
        return (sp_shortfall){0};
    return (sp_shortfall){2 * radius * fabs(sp_sincos((angle - *value) / 2).sine), joint,
                          angle > *value};
}

sp_shortfall sp_solve_slew(const sp_chain *chain, sp_vec3 *point, sp_joint_values *values) {
    const sp_vec3 out = sp_subtract(*point, chain->axis);
    const double radius = sp_length_xz(out);
    const double offset = chain->offset;
    const double ahead = sqrt(fmax(radius * radius - offset * offset, 0));
    *point = (sp_vec3){chain->works_behind ? -ahead : ahead, out.y, 0};
    const double slew = sp_heading_of(out) - chain->heading + sp_atan2(offset, point->x);
    return sp_worse_shortfall(turn_joint(&chain->joints[0], slew, radius, &values->of[0]),
                              (sp_shortfall){.distance = fabs(offset) - radius});
}

sp_shortfall sp_solve_point(const sp_chain *chain, sp_vec3 point, sp_joint_values *values) {
    const sp_shortfall aside = sp_solve_slew(chain, &point, values);
    return sp_worse_shortfall(aside, sp_solve_tip(chain, point, values));
}

sp_vec3 sp_tip_point_of(const sp_chain *chain, const sp_joint_values *values) {
    const sp_vec3 tip = sp_tip_pose_of(chain, values).point;
    const sp_mat3 plane = sp_rotation((sp_angles){.heading = chain->heading + values->of[0]});
    return sp_add(chain->axis, sp_apply(&plane, (sp_vec3){tip.x, tip.y, chain->offset}));
}

sp_shortfall sp_solve_pitch(const sp_chain *chain, double pitch, sp_joint_values *values) {
    const int last = chain->count - 1;
    for (int i = 0; i < last; i++)
        if (chain->joints[i].kind == SP_JOINT_VERT)
            pitch -= values->of[i];
    return turn_joint(&chain->joints[last], pitch, sp_length(chain->joints[last].link),
                      &values->of[last]);
}

sp_shortfall sp_solve_bucket_on(const sp_chain *chain, double out, double height, double pitch,
                                sp_joint_values *values) {
    sp_shortfall shortfall = {0};
    double actual = pitch;
    for (int i = 0; i < MAX_CORRECTIONS; i++) {
        const sp_vec3 hinge = {out, height + sp_bucket_depth(chain, actual), 0};
        shortfall = sp_solve_tip_level(chain, hinge, values);
        if (sp_solve_pitch(chain, pitch, values).distance == 0 && i == 0)
            break;
        actual = sp_tip_pose_of(chain, values).pitch;
    }
    return shortfall;
}

static char *describe_limit(const sp_call *call, sp_shortfall shortfall, double scale) {
    const sp_chain_joint *joint = shortfall.joint;
    const char *machine = call->scene->current.subject->name;
    if (!joint)
        return sp_format("no pose of '%s' comes nearer", machine);
    const double limit = shortfall.upper ? joint->high : joint->low;
    const bool turns = joint->kind == SP_JOINT_HOR || joint->kind == SP_JOINT_VERT;
    const sp_units units = sp_parser_units(call->parser);
    return sp_format("'%s:%s' is at its %s limit of %.4g %s", machine, joint->part,
                     shortfall.upper ? "upper" : "lower",
                     turns ? limit : limit * scale / units.length,
                     turns ? "degrees" : sp_length_name(units));
}

void sp_reject_shortfall(const sp_call *call, int argument, const char *thing,
                         sp_shortfall shortfall) {
    const double scale = fabs(sp_local_now(call->scene, call->scene->current.subject).scale.x);
    const sp_units units = sp_parser_units(call->parser);
    SP_AUTOFREE char *limit = describe_limit(call, shortfall, scale);
    sp_reject(call, &call->args[argument], SP_CODE_OUT_OF_REACH,
              "the %s is out of reach by %.2f %s: %s", thing,
              SP_LENGTH(units, fmax(shortfall.distance * scale, 0.01 * units.length)), limit);
}
