#include "effects/deposit/tracers.h"

#include "base/random.h"
#include "effects/deposit/posed_container.h"
#include "fluid/driver.h"

enum { STEPS_A_SCHEDULE = 32 };

#define FINEST_STEP (1.0 / 120)
#define COARSEST_STEP 0.1
#define SKIN 1e-3F // metres over the ground, so that a surface lying there does not hide it

#define CONTAINER_WAIT 0.1 // seconds
#define GROUND_WAIT 0.5
#define LARGEST_SPREAD 0.4 // metres; a cluster with a larger spread than this is halved

// A batch makes about MOST_CLUSTERS at most. A cluster on a heap costs more, so needs more tracers.
enum { MOST_CLUSTERS = 8, FEWEST_IN_CLUSTER = 8, FEWEST_IN_HEAP = 24 };

typedef struct tracer_hit {
    uint32_t container; // SP_NO_CONTAINER for the ground
    sp_vec3 point, velocity;
} tracer_hit;

// Turns the many hits of a batch into a few arrivals. A hit waits a little for later hits, and all
// are then counted together: by container, and on the ground by place.
typedef struct hit_clusters {
    uint32_t count;  // of tracers in the whole batch
    uint32_t fewest; // tracers in a cluster on the ground, on average
    sp_indices containers;
    SP_ARRAY(tracer_hit) grounded;
    double containers_due, grounded_due; // when each list of hits is turned into arrivals
    sp_arrivals arrivals;
} hit_clusters;

struct sp_tracers {
    sp_scratch scratch;
    sp_block *block;
    sp_collider_schedule schedule;
    float before[3][SP_LARGEST_BLOCK]; // where each tracer was a step ago
    bool flying[SP_LARGEST_BLOCK];
    hit_clusters clusters;
    // The remaining fields describe the batch that is in the air.
    const sp_discharge *discharge;
    uint32_t destination; // the container that takes every tracer, or SP_NO_CONTAINER
    sp_particle_system system;
    const sp_birth *birth;
    const sp_step_span *span;
    sp_conditions conditions;
    sp_extent reach;       // of the tracers, during the schedule
    uint32_t known_target; // a container that is a target during `span`, or SP_NO_CONTAINER
    double lowest;         // no target container is below this height
    uint32_t left;         // how many tracers are flying
};

sp_tracers *sp_tracers_create(void) {
    sp_tracers *tracers = sp_new_zeroed(sp_tracers, 1);
    sp_scratch_open(&tracers->scratch, SP_KERNEL_FOR(sp_kernel, sp_choose_lanes(0)), NULL);
    tracers->block = sp_block_create(SP_LARGEST_BLOCK, false);
    return tracers;
}

void sp_tracers_destroy(sp_tracers *tracers) {
    sp_scratch_close(&tracers->scratch);
    sp_block_destroy(tracers->block);
    sp_collider_schedule_release(&tracers->schedule);
    sp_release(&tracers->clusters.containers);
    sp_release(&tracers->clusters.grounded);
    sp_release(&tracers->clusters.arrivals);
    free(tracers);
}

static void add_hit(hit_clusters *clusters, const tracer_hit *hit, double time) {
    if (hit->container != SP_NO_CONTAINER) {
        *sp_push(&clusters->containers) = hit->container;
        clusters->containers_due = MIN(clusters->containers_due, time + CONTAINER_WAIT);
    } else {
        *sp_push(&clusters->grounded) = *hit;
        clusters->grounded_due = MIN(clusters->grounded_due, time + GROUND_WAIT);
    }
}

static void flush_container_hits(hit_clusters *clusters, double time) {
    sp_arrivals *arrivals = &clusters->arrivals;
    const uint32_t first = arrivals->count;
    sp_each(container, &clusters->containers) {
        uint32_t i = first;
        while (i < arrivals->count && arrivals->items[i].container != *container)
            i++;
        if (i == arrivals->count)
            *sp_push(arrivals) = (sp_arrival){.time = time, .container = *container};
        arrivals->items[i].share += 1.0 / clusters->count;
    }
    clusters->containers.count = 0;
    clusters->containers_due = INFINITY;
}

// Moves the hits below `middle` along x or z to the front, and returns their number.
static uint32_t partition_hits(tracer_hit *hits, uint32_t count, sp_vec3 middle, bool along_x) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tracer_hit hit = hits[i];
        if (along_x ? hit.point.x < middle.x : hit.point.z < middle.z) {
            hits[i] = hits[front];
            hits[front++] = hit;
        }
    }
    return front;
}

static void cluster_hits(hit_clusters *clusters, tracer_hit *hits, uint32_t count, double time) {
    sp_vec3 offset = {0};
    sp_vec3 squares = {0};
    sp_vec3 velocity = {0};
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 away = sp_subtract(hits[i].point, hits->point);
        offset = sp_add(offset, sp_times(away, 1.0 / count));
        squares = sp_add(squares, sp_times(sp_stretch(away, away), 1.0 / count));
        velocity = sp_add(velocity, sp_times(hits[i].velocity, 1.0 / count));
    }
    const sp_vec3 variance = sp_subtract(squares, sp_stretch(offset, offset));
    const double spread = sqrt(fmax(variance.x + variance.z, 0));
    const sp_vec3 middle = sp_add(hits->point, offset);
    const bool plenty = 2 * count >= 3 * clusters->fewest;
    const uint32_t front = plenty && spread > LARGEST_SPREAD
                               ? partition_hits(hits, count, middle, variance.x >= variance.z)
                               : 0;
    if (front > 0 && front < count) {
        cluster_hits(clusters, hits, front, time);
        cluster_hits(clusters, hits + front, count - front, time);
    } else if (isfinite(spread + middle.y)) {
        // An even disc has a radius of √2 times its spread.
        *sp_push(&clusters->arrivals) = (sp_arrival){time,
                                                     (double)count / clusters->count,
                                                     SP_NO_CONTAINER,
                                                     middle,
                                                     velocity,
                                                     fmax(SP_SQRT2 * spread, SP_SMALLEST_LANDING)};
    } else {
        *sp_push(&clusters->arrivals) = (sp_arrival){
            .time = time, .share = (double)count / clusters->count, .container = SP_NOWHERE};
    }
}

static void flush_ground_hits(hit_clusters *clusters, double time) {
    if (clusters->grounded.count > 0)
        cluster_hits(clusters, clusters->grounded.items, clusters->grounded.count, time);
    clusters->grounded.count = 0;
    clusters->grounded_due = INFINITY;
}

static sp_vec3 mapped(const sp_affine *map, sp_vec3 point) {
    double out[3];
    for (int i = 0; i < 3; i++) {
        const float *row = map->rows[i];
        out[i] = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
    }
    return sp_vec3_load(out);
}

// Most tracers of a batch land in one container, so the last target that was found is remembered.
static bool is_target(sp_tracers *self, uint32_t container) {
    if (container == self->discharge->into || container == self->known_target)
        return true;
    if (!sp_has_target(sp_deposit_source_of(self->system.scene, self->discharge->fluid),
                       self->span->physics, container))
        return false;
    self->known_target = container;
    return true;
}

// The container in which a tracer's last step ends. Sets `grounded` at an outer wall.
static uint32_t find_container(sp_tracers *self, sp_vec3 from, sp_vec3 to, bool *grounded) {
    const uint32_t first = self->span->first_obstacle + self->span->surface_count;
    for (uint32_t i = 0; i < self->conditions.sink_count; i++) {
        const sp_obstacle *obstacle = self->schedule.obstacles.items[first + i].obstacle;
        const sp_collider *sink = &self->conditions.sinks[i];
        const sp_vec3 start = mapped(&sink->start, from);
        const sp_vec3 end = mapped(&sink->end, to);
        if (!sink->container || start.z < -sink->skin)
            continue;
        const bool was_within = sp_within_walls(sink->kind, start.x, start.y);
        const bool enters =
            sp_within_walls(sink->kind, end.x, end.y) && end.z <= 1 + 2 * sink->skin;
        const uint32_t number = ((const sp_container_record *)obstacle)->number;
        if ((start.z <= 1 ? was_within : enters) && is_target(self, number))
            return number;
        *grounded |= enters;
    }
    return SP_NO_CONTAINER;
}

// Ends a tracer's flight. A `stranded` tracer has come to rest, or has outlasted the flight.
static void finish(sp_tracers *self, uint32_t lane, double time, bool stranded) {
    const sp_block *block = self->block;
    self->flying[lane] = false;
    self->left--;
    const sp_vec3 from = {self->before[0][lane], self->before[1][lane], self->before[2][lane]};
    const sp_vec3 to = sp_lane_vector(block->lanes.position, lane);
    tracer_hit hit = {self->destination, sp_add(block->origin, to),
                      sp_lane_vector(block->lanes.velocity, lane)};
    sp_assume(self->span);
    const double ground = sp_terrain_height(self->span->terrain, hit.point.x, hit.point.z);
    bool grounded = stranded || to.y < self->conditions.floor || hit.point.y < ground + 2 * SKIN;
    if (hit.container == SP_NO_CONTAINER)
        hit.container = find_container(self, from, to, &grounded);
    hit.point.y = fmax(hit.point.y, ground);
    if (hit.container == SP_NO_CONTAINER && !(grounded && self->span->physics->ground_deposit))
        hit.container = SP_NOWHERE;
    add_hit(&self->clusters, &hit, time);
}

static void take_step(sp_tracers *self, int32_t step, double time) {
    const sp_lanes *lanes = &self->block->lanes;
    for (int axis = 0; axis < 3; axis++)
        memcpy(self->before[axis], lanes->position[axis], lanes->count * sizeof(float));
    self->scratch.kernel->advance(lanes, &self->conditions, step, step + 1);
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        if (self->flying[lane] && !(lanes->status[lane] & SP_AWAKE))
            finish(self, lane, time, lanes->status[lane] == SP_ALIVE);
}

static void begin_span(sp_tracers *self, const sp_step_span *span) {
    const sp_vec3 origin = self->block->origin;
    self->span = span;
    self->known_target = SP_NO_CONTAINER;
    self->conditions =
        sp_conditions_of(&self->system, &self->schedule, span, origin, self->birth->mass, NULL,
                         &self->scratch.advancing.colliders);
    if (span->physics->ground_deposit) {
        self->conditions.floor += SKIN;
        self->conditions.ground.skin = SKIN;
    } else {
        self->conditions.floor = fmaxf(self->conditions.floor, (float)(self->lowest - origin.y));
    }
}

static double lowest_target(const sp_tracers *self, double time) {
    const sp_scene *scene = self->system.scene;
    const sp_deposit_source *source = sp_deposit_source_of(scene, self->discharge->fluid);
    const sp_index_range targets = sp_physics_at(self->discharge->fluid, time)->targets;
    double lowest = self->block->origin.y - sp_domain_reach(&self->birth->source);
    for (uint32_t i = targets.first; i < targets.end; i++) {
        if (!isnan(source->places.items[i].floor)) {
            lowest = MIN(lowest, source->places.items[i].floor);
            continue;
        }
        const sp_container_record *container =
            sp_container_of(scene, source->targets.items[i].container);
        if (!sp_container_exists(scene, container, time))
            continue;
        const sp_posed_container posed = sp_pose_container(scene, container, time);
        lowest = fmin(lowest, sp_container_centre(&posed, 0).y);
    }
    return lowest - 1;
}

// Emits the tracers on a whole step, as a burst of a copy of the fluid object. False if unplaced.
static bool emit_tracers(sp_tracers *self, const sp_tracer_batch *batch) {
    sp_source_pose origin = sp_source_pose_at(self->system.scene, self->discharge->fluid->entity,
                                              batch->time, self->birth->inherit != 0);
    if (!origin.pose.placed)
        return false;
    sp_run run = {.start = sp_step_time(&self->system, sp_step_from(&self->system, batch->time)),
                  .count = batch->count};
    sp_fluid_record copy = *self->discharge->fluid;
    copy.key = sp_hash_number(sp_hash_text(copy.key, "tracers"), batch->time);
    sp_birth birth = *batch->birth;
    copy.births.items = &birth;
    copy.bursts.items = &origin;
    sp_particle_system system = self->system;
    system.record = &copy;
    system.emitter = &(sp_emitter){.runs = {&run, 1, 1}};
    sp_block_start(self->block, &system, (sp_block_id){0});
    memset(self->block->lanes.status, 0, SP_LARGEST_BLOCK * sizeof(int32_t));
    sp_block_spawn(self->block, &system, batch->count, &self->scratch);
    memset(self->flying, true, batch->count);
    self->left = batch->count;
    return true;
}

// Schedules the next few steps, under one physics, with only the targets that tracers can reach.
static void schedule_steps(sp_tracers *self, int64_t from, int64_t end) {
    const sp_particle_system *system = &self->system;
    const sp_physics *physics = sp_physics_at(system->record, sp_step_time(system, from));
    int64_t to = MIN(from + STEPS_A_SCHEDULE, end);
    if (physics < sp_last(&system->record->physics) && physics[1].time < sp_step_time(system, to))
        to = MAX(sp_step_from(system, physics[1].time), from + 1);
    self->reach =
        sp_reach_of(system, physics, &self->block->lanes, self->block->origin, STEPS_A_SCHEDULE);
    self->schedule.reach = &self->reach;
    sp_collider_schedule_steps(&self->schedule, system, from, to);
}

// Returns the time at which the last tracer came down, or the steps ran out.
static double follow(sp_tracers *self, int64_t steps) {
    sp_collider_schedule *schedule = &self->schedule;
    hit_clusters *clusters = &self->clusters;
    const int64_t first = self->block->first_step;
    int64_t step = first;
    while (step < first + steps && self->left > 0) {
        schedule_steps(self, step, first + steps);
        sp_each(span, &schedule->spans) {
            const int64_t end =
                span < sp_last(&schedule->spans) ? span[1].first_step : schedule->end_step;
            if (step < end && self->left > 0)
                begin_span(self, span);
            for (; step < end && self->left > 0; step++) {
                const double time = sp_step_time(&self->system, step + 1);
                take_step(self, (int32_t)(step - first), time);
                if (time >= clusters->containers_due)
                    flush_container_hits(clusters, time);
                if (time >= clusters->grounded_due)
                    flush_ground_hits(clusters, time);
            }
        }
    }
    return sp_step_time(&self->system, step);
}

const sp_arrivals *sp_tracers_fly(sp_tracers *self, const sp_world *world,
                                  const sp_tracer_batch *batch) {
    const sp_fluid_record *fluid = batch->discharge->fluid;
    const double step = CLAMP(world->scene->clock.timestep, FINEST_STEP, COARSEST_STEP);
    self->discharge = batch->discharge;
    self->system =
        (sp_particle_system){world->scene, world, fluid, &fluid->emitter, step, NAN, NAN};
    self->birth = batch->birth;
    self->destination = batch->tests_aim ? SP_NO_CONTAINER : batch->discharge->into;
    hit_clusters *clusters = &self->clusters;
    clusters->count = batch->count;
    clusters->fewest =
        MAX(batch->count / MOST_CLUSTERS, batch->heaps ? FEWEST_IN_HEAP : FEWEST_IN_CLUSTER);
    clusters->arrivals.count = 0;
    clusters->containers_due = clusters->grounded_due = INFINITY;
    double time = batch->time;
    if (emit_tracers(self, batch)) {
        self->lowest = lowest_target(self, time);
        time = follow(self, (int64_t)(SP_LONGEST_FLIGHT / step));
        for (uint32_t lane = 0; lane < batch->count; lane++)
            if (self->flying[lane])
                finish(self, lane, time, true);
    } else {
        const uint32_t into = batch->discharge->into;
        *sp_push(&clusters->arrivals) = (sp_arrival){
            .time = time, .share = 1, .container = into == SP_NO_CONTAINER ? SP_NOWHERE : into};
    }
    flush_container_hits(clusters, time);
    flush_ground_hits(clusters, time);
    return &clusters->arrivals;
}
