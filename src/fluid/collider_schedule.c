#include "fluid/collider_schedule.h"

#include "ground/ground.h"

enum { MOST_POSED = 1 << 15 };

#define SEAM 2e-4 // metres by which a patch overlaps its neighbours
#define SKIN 1e-3 // metres over a vessel's floor or contents, so that a surface there hides neither
#define FASTEST_REST 0.1        // metres a second
#define LONGEST_LAST_SLIDE 1e-3 // metres
#define LEVEL 0.999999          // the cosine of a floor's slope
#define MOST_DAMPING 1e20       // a second; it keeps k/m within a float

int64_t sp_step_at(const sp_flow *flow, double time) {
    const int64_t step = (int64_t)floor(time / flow->timestep);
    return sp_step_time(flow, step + 1) <= time ? step + 1
                                                : step - (sp_step_time(flow, step) > time);
}

void sp_collider_schedule_release(sp_collider_schedule *collider_schedule) {
    sp_release(&collider_schedule->spans);
    sp_release(&collider_schedule->obstacles);
    sp_release(&collider_schedule->catches);
}

static sp_vec3 carry(const sp_pose *pose, sp_vec3 direction) {
    return sp_apply(&pose->rotation, sp_stretch(direction, pose->stretch));
}

// False if it has been scaled to nothing.
static bool take_transform(const sp_domain *domain, sp_role role, const sp_pose *pose,
                           sp_transform *transform) {
    sp_mat3 axes = {carry(pose, domain->axes.x), carry(pose, domain->axes.y),
                    carry(pose, domain->axes.z)};
    if (sp_is_flat(domain->kind)) {
        const sp_vec3 signs = {copysign(1, pose->stretch.x), copysign(1, pose->stretch.y),
                               copysign(1, pose->stretch.z)};
        const sp_vec3 side = sp_apply(&pose->rotation, sp_stretch(domain->axes.z, signs));
        const sp_vec3 normal = sp_normalize(sp_cross(axes.x, axes.y));
        const bool flipped = (sp_dot(normal, side) < 0) != (role == SP_SINK_OUTSIDE);
        axes.z = sp_times(normal, flipped ? -1 : 1);
    }
    const double volume = sp_dot(sp_cross(axes.x, axes.y), axes.z);
    if (fabs(volume) < 1e-100)
        return false;
    *transform = (sp_transform){sp_to_world(pose, domain->origin),
                                axes,
                                {sp_times(sp_cross(axes.y, axes.z), 1 / volume),
                                 sp_times(sp_cross(axes.z, axes.x), 1 / volume),
                                 sp_times(sp_cross(axes.x, axes.y), 1 / volume)}};
    return true;
}

static bool same_transform(const sp_transform *a, const sp_transform *b) {
    return sp_vec3_equal(a->origin, b->origin) && sp_vec3_equal(a->axes.x, b->axes.x) &&
           sp_vec3_equal(a->axes.y, b->axes.y) && sp_vec3_equal(a->axes.z, b->axes.z);
}

// Poses obstacles through one step, remembering the last carrier, which most share.
typedef struct poser {
    const sp_scene *scene;
    double from, to;
    double steady_until;
    sp_id carrier;
    sp_pose start, end;
} poser;

// A carrier that jumps or is destroyed during a step stays put for that step, and sweeps nothing.
static void pose_carrier(poser *poses, sp_id id) {
    static const sp_pose world = {
        .rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .stretch = {1, 1, 1}, .placed = true};
    poses->carrier = id;
    poses->start = poses->end = world;
    if (id == SP_NO_ID)
        return;
    const sp_entity *carrier = poses->scene->entities.items[id];
    if (carrier->destroyed <= poses->from) {
        poses->start.placed = false;
        return;
    }
    const double still_until = sp_still_until(poses->scene, carrier, poses->from);
    poses->steady_until = fmin(poses->steady_until, still_until);
    poses->start = poses->end = sp_pose_at(poses->scene, carrier, SP_AT(poses->from));
    if (still_until <= poses->to && poses->to < carrier->destroyed &&
        !sp_jumped(poses->scene, carrier, poses->from, poses->to))
        poses->end = sp_pose_at(poses->scene, carrier, SP_AT(poses->to));
}

// Returns whether it is there to be met.
static bool pose_obstacle(sp_collider_schedule *collider_schedule, poser *poses,
                          const sp_obstacle *obstacle, const sp_domain *domain, double level) {
    sp_posed_obstacle posed = {.obstacle = obstacle, .level = level};
    if (obstacle->carrier != poses->carrier)
        pose_carrier(poses, obstacle->carrier);
    if (!poses->start.placed ||
        !take_transform(domain, obstacle->role, &poses->start, &posed.start))
        return false;
    if (!take_transform(domain, obstacle->role, &poses->end, &posed.end))
        posed.end = posed.start;
    sp_last(&collider_schedule->spans)->moving |= !same_transform(&posed.start, &posed.end);
    *sp_push(&collider_schedule->obstacles) = posed;
    return true;
}

static uint32_t pose_obstacles(sp_collider_schedule *collider_schedule, poser *poses,
                               const sp_obstacles *list, sp_range range) {
    uint32_t count = 0;
    for (uint32_t i = range.first; i < range.end; i++)
        count +=
            pose_obstacle(collider_schedule, poses, &list->items[i], &list->items[i].domain, 0);
    return count;
}

static uint32_t pose_catches(sp_collider_schedule *collider_schedule, poser *poses,
                             const sp_flow *flow) {
    collider_schedule->catches.count = 0;
    const double until = flow->scene->fluids->find_catches(flow->world, flow->record, poses->from,
                                                           &collider_schedule->catches);
    poses->steady_until = fmin(poses->steady_until, until);
    uint32_t count = 0;
    sp_each(catch, &collider_schedule->catches) {
        count +=
            pose_obstacle(collider_schedule, poses, catch->obstacle, &catch->domain, catch->level);
    }
    return count;
}

// Adds a span for the step between two times. Returns the time until which nothing changes.
static double add_span(sp_collider_schedule *collider_schedule, const sp_flow *flow, double from,
                       double to) {
    const sp_fluid_record *record = flow->record;
    const sp_rules *rules = sp_rules_at(record, from);
    poser poses = {.scene = flow->scene, .from = from, .to = to};
    poses.steady_until = rules < sp_last(&record->rules) ? rules[1].time : INFINITY;
    if (from < 0) // the first rules stand in for the time before the start, but nothing else does
        poses.steady_until = 0;
    pose_carrier(&poses, SP_NO_ID);
    sp_steps *span = sp_push(&collider_schedule->spans);
    *span = (sp_steps){.rules = rules, .first_obstacle = collider_schedule->obstacles.count};
    if (rules->grounded || rules->lands) {
        span->terrain = sp_terrain_at(flow->scene, from);
        poses.steady_until = fmin(poses.steady_until, sp_terrain_until(flow->scene, from));
    }
    span->surface_count =
        pose_obstacles(collider_schedule, &poses, &record->bounces, rules->bounces);
    span->sink_count = pose_obstacles(collider_schedule, &poses, &record->sinks, rules->sinks);
    if (rules->lands || rules->targets.first < rules->targets.end)
        span->catch_count = pose_catches(collider_schedule, &poses, flow);
    span->sink_count += span->catch_count;
    return poses.steady_until;
}

static bool repeats(const sp_collider_schedule *collider_schedule, const sp_steps *span,
                    const sp_steps *before) {
    if (span->moving || before->moving || span->rules != before->rules ||
        span->terrain != before->terrain || span->surface_count != before->surface_count ||
        span->sink_count != before->sink_count)
        return false;
    for (uint32_t i = 0; i < span->surface_count + span->sink_count; i++) {
        const sp_posed_obstacle *a = &collider_schedule->obstacles.items[span->first_obstacle + i];
        const sp_posed_obstacle *b =
            &collider_schedule->obstacles.items[before->first_obstacle + i];
        if (a->obstacle != b->obstacle || a->level != b->level ||
            !same_transform(&a->start, &b->start))
            return false;
    }
    return true;
}

// Spans are cut by comparing neighbouring steps, from the one before `from`, so where they fall,
// and so when particles wake, does not depend on where a collider schedule begins.
void sp_collider_schedule_steps(sp_collider_schedule *collider_schedule, const sp_flow *flow,
                                int64_t from, int64_t to) {
    collider_schedule->spans.count = collider_schedule->obstacles.count = 0;
    int64_t step = from < to ? from - 1 : to;
    while (step < to &&
           (step <= from ||
            collider_schedule->spans.count + collider_schedule->obstacles.count < MOST_POSED)) {
        const double steady_until = add_span(collider_schedule, flow, sp_step_time(flow, step),
                                             sp_step_time(flow, step + 1));
        sp_steps *span = sp_last(&collider_schedule->spans);
        span->first_step = step;
        span->duration = flow->timestep;
        span->whole = true;
        if (collider_schedule->spans.count > 1 && repeats(collider_schedule, span, span - 1)) {
            collider_schedule->obstacles.count = span->first_obstacle;
            collider_schedule->spans.count--;
        }
        const int64_t changes =
            steady_until > sp_step_time(flow, to) ? to : sp_step_at(flow, steady_until) - 1;
        step = MAX(step + 1, changes);
    }
    collider_schedule->end_step = MIN(step, to);
}

void sp_collider_schedule_short_step(sp_collider_schedule *collider_schedule, const sp_flow *flow,
                                     double from, double to) {
    collider_schedule->spans.count = collider_schedule->obstacles.count = 0;
    add_span(collider_schedule, flow, from, to);
    collider_schedule->spans.items->duration = fmax(to - from, 0);
}

static void set_row(float row[4], sp_vec3 factors, double constant) {
    sp_vec3_store_floats(row, factors);
    row[3] = (float)constant;
}

sp_affine sp_affine_of(const sp_mat3 *axes, sp_vec3 offset) {
    sp_affine map;
    set_row(map.rows[0], (sp_vec3){axes->x.x, axes->y.x, axes->z.x}, offset.x);
    set_row(map.rows[1], (sp_vec3){axes->x.y, axes->y.y, axes->z.y}, offset.y);
    set_row(map.rows[2], (sp_vec3){axes->x.z, axes->y.z, axes->z.z}, offset.z);
    return map;
}

static sp_affine into_unit_shape(const sp_transform *transform, sp_vec3 origin) {
    const sp_vec3 away = sp_subtract(origin, transform->origin);
    sp_affine map;
    set_row(map.rows[0], transform->inverse.x, sp_dot(transform->inverse.x, away));
    set_row(map.rows[1], transform->inverse.y, sp_dot(transform->inverse.y, away));
    set_row(map.rows[2], transform->inverse.z, sp_dot(transform->inverse.z, away));
    return map;
}

static sp_collider barrier_of(const sp_posed_obstacle *posed, const sp_steps *span,
                              sp_vec3 origin) {
    const sp_transform *start = &posed->start;
    const sp_transform *end = &posed->end;
    sp_collider barrier = {.kind = posed->obstacle->domain.kind,
                           .outside = posed->obstacle->role == SP_SINK_OUTSIDE,
                           .vessel = posed->obstacle->role == SP_VESSEL,
                           .level = (float)posed->level,
                           .inner = (float)posed->obstacle->domain.inner,
                           .margin = {(float)(SEAM * sp_length(end->inverse.x)),
                                      (float)(SEAM * sp_length(end->inverse.y))},
                           .start = into_unit_shape(start, origin),
                           .end = into_unit_shape(end, origin)};
    if (barrier.vessel)
        barrier.skin = (float)(SKIN * sp_length(end->inverse.z));
    if (span->moving && span->duration > 0) {
        const double rate = 1 / span->duration;
        const sp_mat3 turning = sp_rate_of_change(&start->axes, &end->axes, rate);
        barrier.motion =
            sp_affine_of(&turning, sp_times(sp_subtract(end->origin, start->origin), rate));
    }
    return barrier;
}

// Of the unit square from -1 or 0 to 1, and from 0 to 1 along c.
static void widen_bounds(const sp_transform *transform, bool round, sp_vec3 *low, sp_vec3 *high) {
    const double least = round ? -1 : 0;
    for (int corner = 0; corner < 8; corner++) {
        const sp_vec3 unit = {corner & 1 ? 1 : least, corner & 2 ? 1 : least, corner & 4 ? 1 : 0};
        const sp_vec3 place = sp_add(transform->origin, sp_apply(&transform->axes, unit));
        *low = sp_vec3_min(*low, place);
        *high = sp_vec3_max(*high, place);
    }
}

static void bound_catches(sp_conditions *conditions, const sp_collider_schedule *collider_schedule,
                          const sp_steps *span, sp_vec3 origin, sp_colliders *barriers) {
    const sp_vec3 leeway = {2 * SKIN, 2 * SKIN, 2 * SKIN};
    conditions->catch_count = span->catch_count;
    conditions->catch_top = -INFINITY;
    for (uint32_t i = barriers->count - span->catch_count; i < barriers->count; i++) {
        const sp_posed_obstacle *posed =
            &collider_schedule->obstacles.items[span->first_obstacle + i];
        sp_collider *barrier = &barriers->items[i];
        sp_vec3 low = posed->end.origin;
        sp_vec3 high = low;
        widen_bounds(&posed->end, barrier->kind != SP_BOX, &low, &high);
        if (span->moving)
            widen_bounds(&posed->start, barrier->kind != SP_BOX, &low, &high);
        sp_vec3_store_floats(barrier->low, sp_subtract(sp_subtract(low, leeway), origin));
        sp_vec3_store_floats(barrier->high, sp_subtract(sp_add(high, leeway), origin));
        conditions->catch_top = MAX(conditions->catch_top, barrier->high[1]);
    }
}

// Counting from a cell near the origin keeps a large grid within the precision of floats.
static sp_grid_axis grid_axis_of(int samples, double spacing, double origin) {
    const double cell = origin / spacing;
    const int32_t base = (int32_t)CLAMP(cell, 0, samples - 1);
    return (sp_grid_axis){samples - 1, base, (float)(cell - base), (float)(1 / spacing)};
}

sp_heightfield sp_heightfield_of(const sp_terrain *terrain, sp_vec3 origin) {
    if (!terrain)
        return (sp_heightfield){.level = (float)-origin.y};
    const sp_vec3 from_corner = sp_subtract(origin, sp_vec3_load(terrain->origin));
    return (sp_heightfield){terrain->heights,
                            {grid_axis_of(terrain->columns, terrain->spacing[0], from_corner.x),
                             grid_axis_of(terrain->rows, terrain->spacing[1], from_corner.z)},
                            (float)-from_corner.y};
}

// Euler never quite stops a particle on a floor: it hops at about one step's worth of its pull,
// every third step or so, and each hop takes the share kf of its sliding.
static void allow_rest(sp_conditions *conditions, sp_colliders *barriers, sp_vec3 pull) {
    const double step = conditions->duration;
    const sp_vec3 down = sp_normalize(pull);
    sp_vec3_store_floats(conditions->down, down);
    conditions->rest_speed = (float)fmin(FASTEST_REST, 1.5 * sp_length(pull) * step);
    conditions->rest_creep = (float)(LONGEST_LAST_SLIDE * (1 - conditions->slip) / (3 * step));
    for (uint32_t i = 0; i < conditions->surface_count; i++) {
        const float *normal = barriers->items[i].end.rows[2];
        const double upright = -sp_dot((sp_vec3){normal[0], normal[1], normal[2]}, down);
        barriers->items[i].floor_for[0] = -(upright > LEVEL);
        barriers->items[i].floor_for[1] = -(upright < -LEVEL);
    }
}

sp_conditions sp_conditions_of(const sp_flow *flow, const sp_collider_schedule *collider_schedule,
                               const sp_steps *span, sp_vec3 origin, double mass,
                               sp_colliders *barriers) {
    barriers->count = 0;
    sp_reserve(barriers, span->surface_count + span->sink_count + 1);
    for (uint32_t i = 0; i < span->surface_count + span->sink_count; i++)
        *sp_push(barriers) =
            barrier_of(&collider_schedule->obstacles.items[span->first_obstacle + i], span, origin);
    const sp_rules *rules = span->rules;
    const sp_vec3 gravity = flow->record->driver ? (sp_vec3){0} : rules->gravity;
    const bool level_ground = (rules->grounded || rules->lands) && !span->terrain;
    const double floor = level_ground ? fmax(rules->floor, 0) : rules->floor;
    const double damping = fmin(rules->drag / mass, MOST_DAMPING);
    sp_conditions conditions = {.duration = (float)span->duration,
                                .damping = (float)damping,

                                .restitution = (float)sp_restitution_of(flow, rules),
                                .slip = (float)(1 - sp_friction_of(flow, rules)),
                                .floor = (float)(floor - origin.y),
                                .ground = sp_heightfield_of(span->terrain, origin),
                                .moving = span->moving,
                                .surfaces = barriers->items,
                                .sinks = barriers->items + span->surface_count,
                                .surface_count = span->surface_count,
                                .sink_count = span->sink_count};
    bound_catches(&conditions, collider_schedule, span, origin, barriers);
    const sp_vec3 pull = sp_add(gravity, sp_times(rules->wind, damping));
    sp_vec3_store_floats(conditions.pull, pull);
    if (span->whole && !span->moving)
        allow_rest(&conditions, barriers, pull);
    if (damping * span->duration > 0.5)
        sp_vec3_store_floats(conditions.terminal,
                             sp_add(rules->wind, sp_times(gravity, 1 / damping)));
    return conditions;
}
