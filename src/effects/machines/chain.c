#include "effects/machines/chain.h"

#include "effects/effect.h"
#include "scene/drive.h"

// Shares of a boom and stick together: the elbow neither locks straight nor folds flat.
#define MAX_EXTENSION 0.99
#define MIN_EXTENSION 0.4
// Degrees above the horizontal, between which a crane luffs.
#define FLATTEST_BOOM 15.0
#define STEEPEST_BOOM 85.0
#define SHORTEST_ROPE 1e-3 // metres

static const struct {
    const char *part, *point, *example;
} tools[] = {[SP_TOOL_BUCKET] = {"bucket", "teeth", "excavator or loader"},
             [SP_TOOL_HOOK] = {"hook", "hook", "tower-crane"},
             [SP_TOOL_BED] = {"bed", "bed", "dump-truck"},
             [SP_TOOL_OUTLET] = {"outlet", "outlet", "concrete-pump"}};

static sp_joint joint_of(const sp_chain *chain, const sp_part *part) {
    return sp_joint_of(chain->model, part, chain->tool);
}

// Lists the parts that are joints, from the body out to the tool. A machine that cannot slew gets
// NULL first, for its driving. Gives their count, or 0 if there are too many.
static int list_joints(const sp_chain *chain, const sp_part **parts) {
    const sp_part *inward[SP_MAX_JOINTS];
    int count = 0;
    for (const sp_part *part = chain->tool_part; part->parent >= 0;
         part = &chain->model->parts[part->parent]) {
        if (joint_of(chain, part).kind == SP_JOINT_NONE)
            continue;
        if (count == SP_MAX_JOINTS - 1)
            return 0;
        inward[count++] = part;
    }
    if (count == 0 || joint_of(chain, inward[count - 1]).kind != SP_JOINT_HOR)
        inward[count++] = NULL;
    for (int i = 0; i < count; i++)
        parts[i] = inward[count - 1 - i];
    return count;
}

static sp_vec3 in_plane(const sp_chain *chain, sp_vec3 point) {
    const sp_mat3 plane = sp_rotation((sp_angles){.heading = chain->heading});
    const sp_vec3 out = sp_apply_inverse(&plane, sp_subtract(point, chain->axis));
    return (sp_vec3){out.x, out.y, 0};
}

// A VERT joint turns about the model's +Z, so only a chain with none may point away from +X.
static void find_plane(sp_chain *chain, const sp_part *const *parts, sp_vec3 tool_point) {
    bool has_hinge = false;
    for (int i = 1; i < chain->count; i++)
        has_hinge |= joint_of(chain, parts[i]).kind == SP_JOINT_VERT;
    if (parts[0])
        chain->axis = (sp_vec3){parts[0]->pivot[0], 0, parts[0]->pivot[2]};
    if (has_hinge)
        chain->offset = chain->tool_part->pivot[2] - chain->axis.z;
    else
        chain->heading = sp_heading_of(sp_subtract(tool_point, chain->axis));
}

// A slide runs along the line from the hinge that carries it, or level if there is no such hinge.
static void measure_links(sp_chain *chain, const sp_part *const *parts, sp_vec3 tool_point) {
    sp_vec3 at = {0};
    sp_vec3 direction = {1, 0, 0};
    for (int i = 0; i < chain->count; i++) {
        const sp_joint joint =
            parts[i] ? joint_of(chain, parts[i]) : (sp_joint){SP_JOINT_SLIDE, -INFINITY, INFINITY};
        const sp_vec3 next =
            in_plane(chain, i + 1 < chain->count ? sp_vec3_load(parts[i + 1]->pivot) : tool_point);
        const sp_vec3 link = sp_subtract(next, at);
        chain->joints[i] = (sp_chain_joint){
            parts[i] ? parts[i]->name : NULL, joint.kind, joint.low, joint.high, link, direction};
        if (joint.kind == SP_JOINT_VERT && sp_length(link) > 0)
            direction = sp_normalize(link);
        at = next;
    }
}

static double direction_of(sp_vec3 v) {
    return sp_atan2(v.y, v.x);
}

// The bend between two links whose far ends are `span` apart, by the law of cosines.
static double bend_for(double first, double second, double span) {
    const double cosine = (span * span - first * first - second * second) / (2 * first * second);
    return sp_atan2(sqrt(fmax(1 - cosine * cosine, 0)), cosine);
}

// Keeps the elbow up.
static void limit_stick(const sp_chain_joint *boom, sp_chain_joint *stick) {
    const double first = sp_length(boom->link);
    const double second = sp_length(stick->link);
    const double rest = sp_wrap(direction_of(stick->link) - direction_of(boom->link));
    const double shortest = fmax(MIN_EXTENSION * (first + second), 1.05 * fabs(first - second));
    if (first == 0 || second == 0)
        return;
    stick->high = -bend_for(first, second, MAX_EXTENSION * (first + second)) - rest;
    stick->low = fmin(-bend_for(first, second, shortest) - rest, stick->high);
}

// Takes from the parts' shapes the limits of joints that the model only names. A trolley stops
// clear of the mast and of the jib's end, and a hook block clear of the trolley.
static void infer_limits(sp_chain *chain, const sp_part *const *parts, double tool_radius) {
    for (int i = 1; i < chain->count; i++) {
        sp_chain_joint *joint = &chain->joints[i];
        if (chain->tool == SP_TOOL_OUTLET && strcmp(joint->part, "hose") == 0) {
            joint->kind = SP_JOINT_HOIST; // it hangs plumb as a rope does, but keeps its length
            joint->low = joint->high = fmax(-joint->link.y, SHORTEST_ROPE);
            continue;
        }
        if (parts[i]->joint.kind != SP_JOINT_NONE)
            continue;
        if (strcmp(joint->part, "stick") == 0 && joint[-1].kind == SP_JOINT_VERT) {
            limit_stick(joint - 1, joint);
        } else if (joint->kind == SP_JOINT_VERT && chain->tool == SP_TOOL_HOOK) {
            joint->low = fmin(FLATTEST_BOOM - direction_of(joint->link), 0);
            joint->high = fmax(STEEPEST_BOOM - direction_of(joint->link), 0);
        } else if (joint->kind == SP_JOINT_SLIDE && parts[i - 1]) {
            joint->low = 2 * parts[i]->high[0] - tool_radius;
            joint->high = fmax(parts[i - 1]->high[0] - parts[i]->high[0] - tool_radius, joint->low);
        } else if (joint->kind == SP_JOINT_HOIST) {
            joint->low = fmax(chain->tool_part->high[1], 0);
        }
    }
}

static int compare_points(const void *first, const void *second) {
    const sp_vec3 *a = first;
    const sp_vec3 *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

// Adds a point to a monotone chain of the convex hull, which began at point number `start`.
static void extend_outline(sp_chain *chain, uint32_t start, sp_vec3 point) {
    while (chain->outline.count >= start + 2) {
        const sp_vec3 *last = sp_last(&chain->outline);
        if (sp_cross(sp_subtract(*last, last[-1]), sp_subtract(point, last[-1])).z > 0)
            break;
        chain->outline.count--;
    }
    *sp_push(&chain->outline) = point;
}

static void measure_bucket(sp_chain *chain) {
    SP_ARRAY(sp_vec3) points = {0};
    *sp_push(&points) = (sp_vec3){0};
    *sp_push(&points) = chain->joints[chain->count - 1].link;
    for (size_t m = 0; m < chain->tool_part->mesh_count; m++) {
        const sp_mesh *mesh = &chain->tool_part->meshes[m];
        for (const sp_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
            *sp_push(&points) = (sp_vec3){v->position[0] + 0.0, v->position[1] + 0.0, 0};
    }
    qsort(points.items, points.count, sizeof *points.items, compare_points);
    for (uint32_t i = 0; i < points.count; i++)
        extend_outline(chain, 0, points.items[i]);
    const uint32_t turn = chain->outline.count - 1;
    for (uint32_t i = points.count - 1; i-- > 0;)
        extend_outline(chain, turn, points.items[i]);
    sp_release(&points);
    for (int pitch = 0; pitch < 360; pitch += 45)
        chain->sweep = fmax(
            chain->sweep,
            sp_bucket_depth(chain, pitch - direction_of(chain->joints[chain->count - 1].link)));
}

// Whether the bucket is out ahead of the axis, and not far to one side of it.
static bool points_ahead(const sp_chain *chain) {
    const double ahead = chain->tool_part->pivot[0] - chain->axis.x;
    return ahead > 0 && fabs(chain->offset) < 0.1 * fmax(ahead, sp_length(chain->joints[1].link));
}

// What makes a chain unfit for its tool, or NULL.
static const char *fault_of(const sp_chain *chain) {
    for (int i = 1; i < chain->count; i++) {
        if (chain->joints[i].kind == SP_JOINT_HOR && chain->tool != SP_TOOL_BED)
            return "has a HOR joint that is not its first";
        if (chain->joints[i].kind == SP_JOINT_HOIST && i + 1 < chain->count)
            return "has a HOIST joint that is not its last";
    }
    if (chain->tool == SP_TOOL_HOOK)
        return sp_chain_slews(chain) ? NULL : "has no joint that slews its hook, such as 'jib'";
    if (chain->tool == SP_TOOL_OUTLET)
        return sp_chain_slews(chain) ? NULL
                                     : "has no joint that slews its outlet, such as 'turret'";
    if (chain->joints[chain->count - 1].kind != SP_JOINT_VERT)
        return "needs a VERT joint for its bucket or bed";
    if (chain->tool == SP_TOOL_BED)
        return NULL;
    if (chain->count < 3)
        return "has no joint that lifts its bucket, such as 'boom' or 'arms'";
    return points_ahead(chain)
               ? NULL
               : "has an arm that does not point along its model's +X; see TURN in CLASS";
}

static const char *read_chain(sp_chain *chain, sp_vec3 tool_point) {
    const sp_part *parts[SP_MAX_JOINTS];
    chain->count = list_joints(chain, parts);
    if (chain->count == 0)
        return "has a chain of more than 7 joints";
    find_plane(chain, parts, tool_point);
    measure_links(chain, parts, tool_point);
    infer_limits(chain, parts, in_plane(chain, tool_point).x);
    chain->works_behind = chain->tool == SP_TOOL_OUTLET && chain->count > 1 &&
                          chain->joints[1].kind == SP_JOINT_VERT && chain->joints[1].link.x < 0;
    const char *fault = fault_of(chain);
    if (!fault && chain->tool == SP_TOOL_BUCKET)
        measure_bucket(chain);
    return fault;
}

static const sp_part *find_part(const sp_call *call, const sp_model *model, sp_tool tool,
                                const char *name) {
    const int node = model ? sp_find_node(model, sp_slice_of(name)) : -1;
    if (node < 0)
        sp_reject(call, &call->args[0], SP_CODE_WRONG_OBJECT,
                  "'%s' has no part '%s'; this needs a model like %s",
                  call->scene->current.subject->name, name, tools[tool].example);
    return node < 0 ? NULL : &model->parts[node];
}

const sp_chain *sp_chain_of(const sp_call *call, sp_tool tool) {
    const sp_scene *scene = call->scene;
    const sp_class *class = sp_class_at(scene, scene->current.subject, scene->clock.now);
    const sp_model *model = class ? class->model : NULL;
    sp_each(known, &scene->effects->machines->chains) {
        if ((*known)->model == model && (*known)->tool == tool)
            return *known;
    }
    const sp_part *part = find_part(call, model, tool, tools[tool].part);
    const sp_part *point = part ? find_part(call, model, tool, tools[tool].point) : NULL;
    if (!point)
        return NULL;
    sp_chain *chain = sp_new(sp_chain, 1);
    *chain = (sp_chain){.model = model, .tool = tool, .tool_part = part};
    const char *fault = read_chain(chain, sp_vec3_load(point->pivot));
    if (!fault)
        return *sp_push(&scene->effects->machines->chains) = chain;
    sp_chain_destroy(chain);
    sp_reject(call, &call->args[0], SP_CODE_WRONG_OBJECT, "'%s' %s", scene->current.subject->name,
              fault);
    return NULL;
}

void sp_chain_destroy(sp_chain *chain) {
    sp_release(&chain->outline);
    free(chain);
}

double sp_bucket_depth(const sp_chain *chain, double pitch) {
    const sp_sine_cosine turn = sp_sincos(pitch);
    double lowest = 0;
    sp_each(point, &chain->outline) {
        lowest = MIN(lowest, sp_turned(*point, turn).y);
    }
    return -lowest;
}

static sp_vec3 slide_direction(const sp_chain *chain, int joint) {
    const sp_mat3 plane = sp_rotation((sp_angles){.heading = chain->heading});
    return sp_apply(&plane, chain->joints[joint].direction);
}

static double rope_at_rest(const sp_chain *chain, int joint) {
    return fmax(-chain->joints[joint].link.y, SHORTEST_ROPE);
}

double sp_joint_now(const sp_scene *scene, const sp_entity *part, const sp_chain *chain,
                    int joint) {
    switch (chain->joints[joint].kind) {
    case SP_JOINT_HOR: return sp_number_now(scene, part, SP_HEADING);
    case SP_JOINT_VERT: return sp_number_now(scene, part, SP_PITCH);
    case SP_JOINT_SLIDE:
        return sp_dot(sp_local_now(scene, part).position, slide_direction(chain, joint));
    default: return sp_local_now(scene, part).scale.y * rope_at_rest(chain, joint);
    }
}

sp_joint_values sp_joints_now(const sp_scene *scene, const sp_entity *machine,
                              const sp_chain *chain) {
    sp_joint_values values = {0};
    for (int i = 0; i < chain->count; i++) {
        const sp_chain_joint *joint = &chain->joints[i];
        const sp_entity *part =
            joint->part ? sp_named_part(machine, sp_slice_of(joint->part)) : NULL;
        if (part)
            values.of[i] = sp_joint_now(scene, part, chain, i);
        else if (joint->kind == SP_JOINT_HOIST)
            values.of[i] = rope_at_rest(chain, i);
    }
    return values;
}

static void drive_rope(sp_scene *scene, sp_entity *part, const sp_chain *chain, int joint,
                       const sp_joint_values *values, sp_timing timing) {
    double plumb = 0;
    for (int i = 0; i < joint; i++)
        if (chain->joints[i].kind == SP_JOINT_VERT)
            plumb -= values->of[i];
    if (plumb != 0 || sp_number_now(scene, part, SP_PITCH) != 0)
        sp_drive_number(scene, part, SP_PITCH, plumb, timing);
    sp_drive_scale(scene, part, (sp_vec3){1, values->of[joint] / rope_at_rest(chain, joint), 1},
                   timing);
}

void sp_drive_joint(sp_scene *scene, sp_entity *part, const sp_chain *chain, int joint,
                    const sp_joint_values *values, sp_timing timing) {
    const sp_chain_joint *own = &chain->joints[joint];
    const double value = values->of[joint];
    if (own->kind == SP_JOINT_HOR && isinf(own->low) && isinf(own->high))
        sp_drive_heading(scene, part, value, timing);
    else if (own->kind == SP_JOINT_HOR || own->kind == SP_JOINT_VERT)
        sp_drive_number(scene, part, own->kind == SP_JOINT_HOR ? SP_HEADING : SP_PITCH, value,
                        timing);
    else if (own->kind == SP_JOINT_SLIDE)
        sp_drive_position(scene, part, sp_times(slide_direction(chain, joint), value), timing);
    else
        drive_rope(scene, part, chain, joint, values, timing);
}
