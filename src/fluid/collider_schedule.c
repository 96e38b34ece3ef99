#include "fluid/collider_schedule.h"

#include "ground/ground.h"

enum { MOST_POSED = 1 << 15 };

#define SEAM 2e-4 // metres by which a patch overlaps its neighbours
#define SKIN 1e-3 // metres over a container's floor or contents, so no surface there hides them
#define FASTEST_REST 0.1        // metres a second
#define LONGEST_LAST_SLIDE 1e-3 // metres
#define LEVEL 0.999999          // the cosine of a floor's slope
#define LEEWAY 0.1              // metres added to the reach of particles, for rounding
#define MOST_DAMPING 1e20       // a second, to keep k/m within a float

int64_t sp_step_at(const sp_particle_system *system, double time) {
    const int64_t step = (int64_t)floor(time / system->timestep);
    return sp_step_time(system, step + 1) <= time ? step + 1
                                                  : step - (sp_step_time(system, step) > time);
}

void sp_collider_schedule_release(sp_collider_schedule *schedule) {
    sp_release(&schedule->spans);
    sp_release(&schedule->obstacles);
    sp_release(&schedule->deposit_sinks);
}

static sp_vec3 to_world_direction(const sp_pose *pose, sp_vec3 direction) {
    return sp_apply(&pose->rotation, sp_stretch(direction, pose->stretch));
}

// Returns false if the domain has been scaled to nothing.
static bool pose_domain(const sp_domain *domain, sp_role role, const sp_pose *pose,
                        sp_transform *transform) {
    sp_mat3 axes = {to_world_direction(pose, domain->axes.x),
                    to_world_direction(pose, domain->axes.y),
                    to_world_direction(pose, domain->axes.z)};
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
typedef struct pose_cache {
    const sp_scene *scene;
    double from, to;
    double steady_until;
    sp_id carrier;
    sp_pose start, end;
} pose_cache;

// A carrier that jumps or is destroyed during a step stays put for that step, and sweeps nothing.
static void pose_carrier(pose_cache *poses, sp_id id) {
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

// Adds the obstacle to the last span, unless its carrier is unplaced or scaled to nothing.
static bool pose_obstacle(sp_collider_schedule *schedule, pose_cache *poses,
                          const sp_obstacle *obstacle, const sp_domain *domain, double level) {
    sp_posed_obstacle posed = {.obstacle = obstacle, .level = level};
    if (obstacle->carrier != poses->carrier)
        pose_carrier(poses, obstacle->carrier);
    if (!poses->start.placed || !pose_domain(domain, obstacle->role, &poses->start, &posed.start))
        return false;
    if (!pose_domain(domain, obstacle->role, &poses->end, &posed.end))
        posed.end = posed.start;
    sp_last(&schedule->spans)->moving |= !same_transform(&posed.start, &posed.end);
    *sp_push(&schedule->obstacles) = posed;
    return true;
}

static uint32_t pose_obstacles(sp_collider_schedule *schedule, pose_cache *poses,
                               const sp_obstacles *list, sp_index_range range) {
    uint32_t count = 0;
    for (uint32_t i = range.first; i < range.end; i++)
        count += pose_obstacle(schedule, poses, &list->items[i], &list->items[i].domain, 0);
    return count;
}

static sp_extent swept_extent(const sp_posed_obstacle *posed) {
    const sp_domain_kind kind = posed->obstacle->domain.kind;
    const sp_extent end = sp_extent_of(kind, posed->end.origin, &posed->end.axes);
    if (same_transform(&posed->start, &posed->end))
        return end;
    const sp_extent start = sp_extent_of(kind, posed->start.origin, &posed->start.axes);
    return (sp_extent){sp_vec3_min(start.low, end.low), sp_vec3_max(start.high, end.high)};
}

static uint32_t pose_deposit_sinks(sp_collider_schedule *schedule, pose_cache *poses,
                                   const sp_particle_system *system) {
    schedule->deposit_sinks.count = 0;
    const double until = system->scene->fluids->find_deposit_sinks(
        system->world, system->record, poses->from,
        schedule->reach ? schedule->reach : &SP_EVERYWHERE, &schedule->deposit_sinks);
    poses->steady_until = fmin(poses->steady_until, until);
    uint32_t count = 0;
    sp_each(sink, &schedule->deposit_sinks) {
        if (!pose_obstacle(schedule, poses, sink->obstacle, &sink->domain, sink->level))
            continue;
        sp_last(&schedule->obstacles)->extent = swept_extent(sp_last(&schedule->obstacles));
        count++;
    }
    return count;
}

// Adds a span for the step between two times. Returns the time until which nothing changes.
static double add_span(sp_collider_schedule *schedule, const sp_particle_system *system,
                       double from, double to) {
    const sp_fluid_record *record = system->record;
    const sp_physics *physics = sp_physics_at(record, from);
    pose_cache poses = {.scene = system->scene, .from = from, .to = to};
    poses.steady_until = physics < sp_last(&record->physics) ? physics[1].time : INFINITY;
    if (from <
        0) // the first physics stands in for the time before the start, but nothing else does
        poses.steady_until = 0;
    pose_carrier(&poses, SP_NO_ID);
    sp_step_span *span = sp_push(&schedule->spans);
    *span = (sp_step_span){.physics = physics, .first_obstacle = schedule->obstacles.count};
    if (physics->ground_sink || physics->ground_deposit) {
        span->terrain = sp_terrain_at(system->scene, from);
        poses.steady_until = fmin(poses.steady_until, sp_terrain_until(system->scene, from));
    }
    span->surface_count = pose_obstacles(schedule, &poses, &record->bounces, physics->bounces);
    span->sink_count = pose_obstacles(schedule, &poses, &record->sinks, physics->sinks);
    if (physics->ground_deposit || physics->targets.first < physics->targets.end)
        span->deposit_count = pose_deposit_sinks(schedule, &poses, system);
    span->sink_count += span->deposit_count;
    return poses.steady_until;
}

static bool repeats_span(const sp_collider_schedule *schedule, const sp_step_span *span,
                         const sp_step_span *before) {
    if (span->moving || before->moving || span->physics != before->physics ||
        span->terrain != before->terrain || span->surface_count != before->surface_count ||
        span->sink_count != before->sink_count)
        return false;
    for (uint32_t i = 0; i < span->surface_count + span->sink_count; i++) {
        const sp_posed_obstacle *a = &schedule->obstacles.items[span->first_obstacle + i];
        const sp_posed_obstacle *b = &schedule->obstacles.items[before->first_obstacle + i];
        if (a->obstacle != b->obstacle || a->level != b->level ||
            !same_transform(&a->start, &b->start))
            return false;
    }
    return true;
}

// Spans are cut by comparing neighbouring steps, from the step before `from`, so the cuts, at which
// particles wake, do not depend on where a schedule begins.
void sp_collider_schedule_steps(sp_collider_schedule *schedule, const sp_particle_system *system,
                                int64_t from, int64_t to) {
    schedule->spans.count = schedule->obstacles.count = 0;
    int64_t step = from < to ? from - 1 : to;
    while (step < to &&
           (step <= from || schedule->spans.count + schedule->obstacles.count < MOST_POSED)) {
        const double steady_until =
            add_span(schedule, system, sp_step_time(system, step), sp_step_time(system, step + 1));
        sp_step_span *span = sp_last(&schedule->spans);
        span->first_step = step;
        span->duration = system->timestep;
        span->whole = true;
        if (schedule->spans.count > 1 && repeats_span(schedule, span, span - 1)) {
            schedule->obstacles.count = span->first_obstacle;
            schedule->spans.count--;
        }
        const int64_t changes =
            steady_until > sp_step_time(system, to) ? to : sp_step_at(system, steady_until) - 1;
        step = MAX(step + 1, changes);
    }
    schedule->end_step = MIN(step, to);
}

void sp_collider_schedule_short_step(sp_collider_schedule *schedule,
                                     const sp_particle_system *system, double from, double to) {
    schedule->spans.count = schedule->obstacles.count = 0;
    add_span(schedule, system, from, to);
    schedule->spans.items->duration = fmax(to - from, 0);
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

static sp_collider collider_of(const sp_posed_obstacle *posed, const sp_step_span *span,
                               sp_vec3 origin) {
    const sp_transform *start = &posed->start;
    const sp_transform *end = &posed->end;
    sp_collider collider = {.kind = posed->obstacle->domain.kind,
                            .outside = posed->obstacle->role == SP_SINK_OUTSIDE,
                            .container = posed->obstacle->role == SP_CONTAINER,
                            .level = (float)posed->level,
                            .inner = (float)posed->obstacle->domain.inner,
                            .margin = {(float)(SEAM * sp_length(end->inverse.x)),
                                       (float)(SEAM * sp_length(end->inverse.y))},
                            .start = into_unit_shape(start, origin),
                            .end = into_unit_shape(end, origin)};
    if (collider.container)
        collider.skin = (float)(SKIN * sp_length(end->inverse.z));
    if (span->moving && span->duration > 0) {
        const double rate = 1 / span->duration;
        const sp_mat3 turning = sp_rate_of_change(&start->axes, &end->axes, rate);
        collider.motion =
            sp_affine_of(&turning, sp_times(sp_subtract(end->origin, start->origin), rate));
    }
    return collider;
}

// The kernel tests the same extents, and `deposit_top` counts every sink, so leaving out the sinks
// beyond `reach` changes no particle.
static void add_deposit_sinks(sp_conditions *conditions, const sp_collider_schedule *schedule,
                              const sp_step_span *span, sp_vec3 origin, const sp_extent *reach,
                              sp_colliders *colliders) {
    const sp_vec3 leeway = {2 * SKIN, 2 * SKIN, 2 * SKIN};
    const uint32_t end = span->first_obstacle + span->surface_count + span->sink_count;
    double top = -INFINITY;
    for (uint32_t i = end - span->deposit_count; i < end; i++) {
        const sp_posed_obstacle *posed = &schedule->obstacles.items[i];
        top = MAX(top, posed->extent.high.y);
        if (reach && sp_extents_are_apart(reach, &posed->extent))
            continue;
        sp_collider collider = collider_of(posed, span, origin);
        sp_vec3_store_floats(collider.low,
                             sp_subtract(sp_subtract(posed->extent.low, leeway), origin));
        sp_vec3_store_floats(collider.high,
                             sp_subtract(sp_add(posed->extent.high, leeway), origin));
        *sp_push(colliders) = collider;
        conditions->deposit_count++;
    }
    conditions->sink_count += conditions->deposit_count;
    conditions->deposit_top = (float)(top + leeway.y - origin.y);
}

static bool has_carried_surface(const sp_fluid_record *record, const sp_physics *physics) {
    for (uint32_t i = physics->bounces.first; i < physics->bounces.end; i++)
        if (record->bounces.items[i].carrier != SP_NO_ID)
            return true;
    return false;
}

static sp_vec3 magnitudes(sp_vec3 v) {
    return (sp_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

// Drag takes a velocity towards the wind's, and a fixed surface turns a velocity but adds nothing.
// A carried surface may throw a particle anywhere.
sp_extent sp_reach_of(const sp_particle_system *system, const sp_physics *physics,
                      const sp_lanes *lanes, sp_vec3 origin, int64_t steps) {
    if (has_carried_surface(system->record, physics))
        return SP_EVERYWHERE;
    sp_extent now = {SP_EVERYWHERE.high, SP_EVERYWHERE.low};
    sp_vec3 fastest = magnitudes(physics->wind);
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        if (!(lanes->status[lane] & SP_ALIVE))
            continue;
        const sp_vec3 position = sp_lane_vector(lanes->position, lane);
        now = (sp_extent){sp_vec3_min(position, now.low), sp_vec3_max(position, now.high)};
        fastest = sp_vec3_max(magnitudes(sp_lane_vector(lanes->velocity, lane)), fastest);
    }
    const double duration = (double)(steps + 2) * system->timestep;
    sp_vec3 travel =
        sp_times(sp_add(fastest, sp_times(magnitudes(physics->gravity), duration)), duration);
    if (physics->bounces.first < physics->bounces.end)
        travel = sp_times((sp_vec3){1, 1, 1}, sp_length(travel));
    travel = sp_add(travel, (sp_vec3){LEEWAY, LEEWAY, LEEWAY});
    return (sp_extent){sp_add(origin, sp_subtract(now.low, travel)),
                       sp_add(origin, sp_add(now.high, travel))};
}

// Counting from a cell near the origin keeps a large grid within the precision of floats.
static sp_grid_axis grid_axis_of(int samples, double spacing, double origin) {
    const double cell = origin / spacing;
    const int32_t base = (int32_t)CLAMP(cell, 0, samples - 1);
    return (sp_grid_axis){samples - 1, base, (float)(cell - base), (float)(1 / spacing)};
}

sp_heightfield sp_heightfield_of(const sp_terrain *terrain, sp_vec3 origin) {
    sp_heightfield ground = {.level = (float)(sp_terrain_level(terrain) - origin.y)};
    if (sp_survey_of(terrain)) {
        const sp_vec3 from_corner = sp_subtract(origin, sp_vec3_load(terrain->origin));
        ground.heights = terrain->heights;
        ground.axes[0] = grid_axis_of(terrain->columns, terrain->spacing[0], from_corner.x);
        ground.axes[1] = grid_axis_of(terrain->rows, terrain->spacing[1], from_corner.z);
    }
    if (terrain && terrain->tiles) {
        ground.tiled = terrain;
        sp_vec3_store(ground.origin, origin);
        for (int axis = 0; axis < 2; axis++) {
            ground.low[axis] = (float)(terrain->tiles->low[axis] - ground.origin[2 * axis]);
            ground.high[axis] = (float)(terrain->tiles->high[axis] - ground.origin[2 * axis]);
        }
        ground.high[2] = ground.level + terrain->highest;
    }
    return ground;
}

// The kernel looks up tiles only below the top of the ground, which a far heap should not raise.
static sp_heightfield ground_within(const sp_terrain *terrain, sp_vec3 origin,
                                    const sp_extent *reach) {
    sp_heightfield ground = sp_heightfield_of(terrain, origin);
    if (ground.tiled && reach && isfinite(sp_distance(reach->low, reach->high)))
        ground.high[2] = ground.level + sp_highest_within(terrain, reach->low, reach->high);
    return ground;
}

// Euler never quite stops a particle on a floor: the particle hops at about one step's worth of its
// pull, every third step or so, and each hop takes the share kf of its sliding.
static void allow_rest(sp_conditions *conditions, sp_colliders *colliders, sp_vec3 pull) {
    const double step = conditions->duration;
    const sp_vec3 down = sp_normalize(pull);
    sp_vec3_store_floats(conditions->down, down);
    conditions->rest_speed = (float)fmin(FASTEST_REST, 1.5 * sp_length(pull) * step);
    conditions->rest_creep = (float)(LONGEST_LAST_SLIDE * (1 - conditions->slip) / (3 * step));
    for (uint32_t i = 0; i < conditions->surface_count; i++) {
        const float *normal = colliders->items[i].end.rows[2];
        const double upright = -sp_dot((sp_vec3){normal[0], normal[1], normal[2]}, down);
        colliders->items[i].floor_for[0] = -(upright > LEVEL);
        colliders->items[i].floor_for[1] = -(upright < -LEVEL);
    }
}

sp_conditions sp_conditions_of(const sp_particle_system *system,
                               const sp_collider_schedule *schedule, const sp_step_span *span,
                               sp_vec3 origin, double mass, const sp_extent *reach,
                               sp_colliders *colliders) {
    colliders->count = 0;
    sp_reserve(colliders, span->surface_count + span->sink_count + 1);
    for (uint32_t i = 0; i < span->surface_count + span->sink_count - span->deposit_count; i++)
        *sp_push(colliders) =
            collider_of(&schedule->obstacles.items[span->first_obstacle + i], span, origin);
    const sp_physics *physics = span->physics;
    const sp_vec3 gravity = system->record->driver ? (sp_vec3){0} : physics->gravity;
    const bool level_ground = (physics->ground_sink || physics->ground_deposit) && !span->terrain;
    const double floor = level_ground ? fmax(physics->floor, 0) : physics->floor;
    const double damping = fmin(physics->drag / mass, MOST_DAMPING);
    sp_conditions conditions = {.duration = (float)span->duration,
                                .damping = (float)damping,
                                .restitution = (float)sp_restitution_of(system, physics),
                                .slip = (float)(1 - sp_friction_of(system, physics)),
                                .floor = (float)(floor - origin.y),
                                .ground = ground_within(span->terrain, origin, reach),
                                .moving = span->moving,
                                .surfaces = colliders->items,
                                .sinks = colliders->items + span->surface_count,
                                .surface_count = span->surface_count,
                                .sink_count = span->sink_count - span->deposit_count};
    add_deposit_sinks(&conditions, schedule, span, origin, reach, colliders);
    const sp_vec3 pull = sp_add(gravity, sp_times(physics->wind, damping));
    sp_vec3_store_floats(conditions.pull, pull);
    if (span->whole && !span->moving)
        allow_rest(&conditions, colliders, pull);
    if (damping * span->duration > 0.5)
        sp_vec3_store_floats(conditions.terminal,
                             sp_add(physics->wind, sp_times(gravity, 1 / damping)));
    return conditions;
}
