#include "effects/deposit/tracers.h"

#include "base/random.h"
#include "effects/deposit/catches.h"
#include "effects/deposit/gathering.h"
#include "effects/deposit/hold.h"
#include "fluid/driver.h"

enum { STEPS_A_COLLIDER_SCHEDULE = 32 };

#define FINEST_STEP (1.0 / 120)
#define COARSEST_STEP 0.1
#define SKIN 1e-3F // metres over the ground, so that a surface that lies on it does not hide it

struct sp_tracers {
    sp_scratch scratch;
    sp_block *block;
    sp_collider_schedule collider_schedule;
    float before[3][SP_LARGEST_BLOCK]; // where each was a step ago
    bool flying[SP_LARGEST_BLOCK];
    sp_gathering gathering;
};

// A volley in the air.
typedef struct flight {
    sp_tracers *tracers;
    const sp_feed *feed;
    sp_particle_system system;
    const sp_birth *birth;
    const sp_step_span *span;
    sp_conditions conditions;
    double lowest; // nothing that it could land in is below this
    uint32_t left;
} flight;

sp_tracers *sp_tracers_create(void) {
    sp_tracers *tracers = sp_new_zeroed(sp_tracers, 1);
    sp_scratch_open(&tracers->scratch, SP_KERNEL_FOR(sp_kernel, sp_choose_lanes(0)), NULL);
    tracers->block = sp_block_create(SP_LARGEST_BLOCK, false);
    return tracers;
}

void sp_tracers_destroy(sp_tracers *tracers) {
    sp_scratch_close(&tracers->scratch);
    sp_block_destroy(tracers->block);
    sp_collider_schedule_release(&tracers->collider_schedule);
    sp_gathering_release(&tracers->gathering);
    free(tracers);
}

double sp_flight_time(const sp_fluid_record *fluid, double time) {
    const uint32_t runs = sp_count_until(&fluid->emitter.runs, time);
    const double life = runs > 0 ? fluid->emitter.runs.items[runs - 1].life : 0;
    return fmin(life, SP_LONGEST_FLIGHT) + 3 * COARSEST_STEP;
}

static sp_vec3 lane_of(float *const arrays[3], uint32_t lane) {
    return (sp_vec3){arrays[0][lane], arrays[1][lane], arrays[2][lane]};
}

static sp_vec3 mapped(const sp_affine *map, sp_vec3 point) {
    double out[3];
    for (int i = 0; i < 3; i++) {
        const float *row = map->rows[i];
        out[i] = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
    }
    return sp_vec3_load(out);
}

static bool is_credited(const flight *air, uint32_t vessel) {
    const sp_outlet *outlet = sp_outlet_of(air->system.scene, air->feed->fluid);
    for (uint32_t i = air->span->physics->targets.first; i < air->span->physics->targets.end; i++)
        if (outlet->targets.items[i].vessel == vessel &&
            outlet->targets.items[i].pour == SP_NOT_FOUND)
            return true;
    return false;
}

// The container that a last step ends in. Notes if it ends on an outer wall or a heap instead.
static uint32_t find_vessel(const flight *air, sp_vec3 from, sp_vec3 to, bool *grounded) {
    const uint32_t first = air->span->first_obstacle + air->span->surface_count;
    for (uint32_t i = 0; i < air->conditions.sink_count; i++) {
        const sp_obstacle *obstacle =
            air->tracers->collider_schedule.obstacles.items[first + i].obstacle;
        const sp_collider *sink = &air->conditions.sinks[i];
        const sp_vec3 start = mapped(&sink->start, from);
        const sp_vec3 end = mapped(&sink->end, to);
        if (obstacle == &sp_heap_obstacle)
            *grounded |= end.z >= 0 && end.x * end.x + end.y * end.y <= 1.001 * end.z * end.z;
        if (!sink->container || start.z < -sink->skin)
            continue;
        const bool was_within = sp_within_walls(sink->kind, start.x, start.y);
        const bool enters =
            sp_within_walls(sink->kind, end.x, end.y) && end.z <= 1 + 2 * sink->skin;
        const uint32_t number = ((const sp_vessel *)obstacle)->number;
        if ((start.z <= 1 ? was_within : enters) && is_credited(air, number))
            return number;
        *grounded |= enters;
    }
    return SP_NO_VESSEL;
}

// One that is `stranded` has come to rest, or has outlasted the flight.
static void finish(flight *air, uint32_t lane, double time, bool stranded) {
    sp_tracers *tracers = air->tracers;
    const sp_block *block = tracers->block;
    tracers->flying[lane] = false;
    air->left--;
    const sp_vec3 from = {tracers->before[0][lane], tracers->before[1][lane],
                          tracers->before[2][lane]};
    const sp_vec3 to = lane_of(block->lanes.position, lane);
    sp_touchdown down = {air->feed->into, sp_add(block->origin, to),
                         lane_of(block->lanes.velocity, lane)};
    sp_assume(air->span);
    const double ground = sp_terrain_height(air->span->terrain, down.point.x, down.point.z);
    bool grounded = stranded || to.y < air->conditions.floor || down.point.y < ground + 2 * SKIN;
    if (down.vessel == SP_NO_VESSEL)
        down.vessel = find_vessel(air, from, to, &grounded);
    down.point.y = fmax(down.point.y, ground);
    if (down.vessel != SP_NO_VESSEL || (grounded && air->span->physics->ground_deposit))
        sp_gather(&tracers->gathering, &down, time);
}

static void take_step(flight *air, int32_t step, double time) {
    sp_tracers *tracers = air->tracers;
    const sp_lanes *lanes = &tracers->block->lanes;
    for (int axis = 0; axis < 3; axis++)
        memcpy(tracers->before[axis], lanes->position[axis], lanes->count * sizeof(float));
    tracers->scratch.kernel->advance(lanes, &air->conditions, step, step + 1);
    for (uint32_t lane = 0; lane < lanes->count; lane++)
        if (tracers->flying[lane] && !(lanes->status[lane] & SP_AWAKE))
            finish(air, lane, time, lanes->status[lane] == SP_ALIVE);
}

static void begin_span(flight *air, const sp_step_span *span) {
    sp_tracers *tracers = air->tracers;
    const sp_vec3 origin = tracers->block->origin;
    air->span = span;
    air->conditions = sp_conditions_of(&air->system, &tracers->collider_schedule, span, origin,
                                       air->birth->mass, &tracers->scratch.colliders);
    if (span->physics->ground_deposit) {
        air->conditions.floor += SKIN;
        air->conditions.ground.level += SKIN;
    } else {
        air->conditions.floor = fmaxf(air->conditions.floor, (float)(air->lowest - origin.y));
    }
}

static double lowest_of_use(const flight *air, double time) {
    const sp_scene *scene = air->system.scene;
    const sp_outlet *outlet = sp_outlet_of(scene, air->feed->fluid);
    const sp_index_range targets = sp_physics_at(air->feed->fluid, time)->targets;
    double lowest = air->tracers->block->origin.y - sp_domain_reach(&air->birth->source);
    for (uint32_t i = targets.first; i < targets.end; i++) {
        const sp_vessel *vessel =
            scene->effects->deposit->vessels.items[outlet->targets.items[i].vessel];
        if (!sp_vessel_exists(scene, vessel, time))
            continue;
        const sp_hold hold = sp_hold_at(scene, vessel, time);
        lowest = fmin(lowest, sp_hold_centre(&hold, 0).y);
    }
    return lowest - 1;
}

// They are a burst of a copy of the fluid object, on a whole step. False if it is unplaced.
static bool give_birth(flight *air, const sp_volley *volley) {
    sp_tracers *tracers = air->tracers;
    sp_source_pose origin = sp_source_pose_at(air->system.scene, air->feed->fluid->entity,
                                              volley->time, air->birth->inherit != 0);
    if (!origin.pose.placed)
        return false;
    sp_run run = {.start = sp_step_time(&air->system, sp_step_from(&air->system, volley->time)),
                  .count = volley->count,
                  .birth = volley->run->birth};
    sp_fluid_record copy = *air->feed->fluid;
    copy.key = sp_hash_number(sp_hash_text(copy.key, "tracers"), volley->time);
    copy.bursts.items = &origin;
    sp_particle_system system = air->system;
    system.record = &copy;
    system.emitter = &(sp_emitter){.runs = {&run, 1, 1}};
    sp_block_start(tracers->block, &system, (sp_block_id){0});
    memset(tracers->block->lanes.status, 0, SP_LARGEST_BLOCK * sizeof(int32_t));
    sp_block_spawn(tracers->block, &system, volley->count, &tracers->scratch);
    memset(tracers->flying, true, volley->count);
    air->left = volley->count;
    return true;
}

// Returns the time at which the last came down, or the steps ran out.
static double follow(flight *air, int64_t steps) {
    sp_collider_schedule *collider_schedule = &air->tracers->collider_schedule;
    const int64_t first = air->tracers->block->first_step;
    int64_t step = first;
    while (step < first + steps && air->left > 0) {
        sp_collider_schedule_steps(collider_schedule, &air->system, step,
                                   MIN(step + STEPS_A_COLLIDER_SCHEDULE, first + steps));
        sp_each(span, &collider_schedule->spans) {
            const int64_t end = span < sp_last(&collider_schedule->spans)
                                    ? span[1].first_step
                                    : collider_schedule->end_step;
            if (step < end && air->left > 0)
                begin_span(air, span);
            for (; step < end && air->left > 0; step++) {
                const double time = sp_step_time(&air->system, step + 1);
                take_step(air, (int32_t)(step - first), time);
                sp_gathering_pass(&air->tracers->gathering, time);
            }
        }
    }
    return sp_step_time(&air->system, step);
}

const sp_arrivals *sp_tracers_fly(sp_tracers *tracers, const sp_world *world,
                                  const sp_volley *volley) {
    const sp_fluid_record *fluid = volley->feed->fluid;
    const double step = CLAMP(world->scene->clock.timestep, FINEST_STEP, COARSEST_STEP);
    flight air = {.tracers = tracers,
                  .feed = volley->feed,
                  .system = {world->scene, world, fluid, &fluid->emitter, step, NAN, NAN},
                  .birth = &fluid->births.items[volley->run->birth]};
    sp_gathering_begin(&tracers->gathering, volley);
    double time = volley->time;
    if (give_birth(&air, volley)) {
        air.lowest = lowest_of_use(&air, time);
        time = follow(&air, MAX((int64_t)(fmin(air.birth->life, SP_LONGEST_FLIGHT) / step), 1));
        for (uint32_t lane = 0; lane < volley->count; lane++)
            if (tracers->flying[lane])
                finish(&air, lane, time, air.birth->life > SP_LONGEST_FLIGHT);
    } else if (volley->feed->into != SP_NO_VESSEL) {
        for (uint32_t lane = 0; lane < volley->count; lane++)
            sp_gather(&tracers->gathering, &(sp_touchdown){.vessel = volley->feed->into}, time);
    }
    return sp_gathering_end(&tracers->gathering, time);
}
