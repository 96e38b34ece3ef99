// Reads the recording at the start of each step, and converts the kernel's inputs to floats.
#include "effects/dust/dust.h"

#include "base/random.h"
#include "effects/dust/generation.h"
#include "effects/dust/kernel/kernel.h"
#include "effects/water/wetting.h"

enum { MOST_PER_STEP = SP_LARGEST_BLOCK / SP_DRIVER_WINDOW, STEPS_PER_EDDY = 7 };

#define FASTEST_WAKE 30.0 // metres a second; a faster vehicle stirs the air no harder
#define WAKE_SECONDS 1.5  // the wake's box is as long as this much travel
#define USUAL_GRAIN 1e-4
#define USUAL_DUSTINESS 18.0
#define USUAL_SPEED 12.0
#define WATERED 0.8  // the moisture of a road that is fully wet
#define TRACK 0.35   // from the middle to the wheels, as a share of the vehicle's width
#define SLOWEST 1e-3 // metres a second; a smaller velocity is mostly rounding
#define SMALLEST 0.5 // metres each way, so that an empty model raises some dust
#define TONNES_PER_CUBIC_METRE 0.3

_Static_assert((int)SP_GRAIN_ARRAYS <= (int)SP_DRIVER_ARRAYS, "a block holds the grain arrays");

// The vehicle that a dust object is attached to, as a box that moves over the ground.
// The box is aligned with the travel, so the wake also trails a vehicle that backs or slides.
typedef struct vehicle_box {
    double speed;   // over the supporting surface; if 0, the other fields are not set
    sp_vec3 tail;   // the middle of the trailing face's bottom edge, or the ground if higher
    sp_mat3 axes;   // forward, up and to the right
    sp_vec3 extent; // length, height and width
} vehicle_box;

// How long a box with these edges is along a direction.
static double span_along(const sp_mat3 *edges, sp_vec3 direction) {
    const sp_vec3 spans = sp_apply_inverse(edges, direction);
    return fmax(fabs(spans.x) + fabs(spans.y) + fabs(spans.z), SMALLEST);
}

static void measure(vehicle_box *vehicle, const sp_pose *pose, const sp_model *model) {
    const sp_vec3 low = sp_vec3_load(model->low);
    const sp_vec3 high = sp_vec3_load(model->high);
    sp_pose box = *pose;
    box.stretch = sp_stretch(pose->stretch, sp_subtract(high, low));
    const sp_mat3 edges = sp_axes_of(&box);
    const sp_mat3 *axes = &vehicle->axes;
    vehicle->extent = (sp_vec3){span_along(&edges, axes->x), span_along(&edges, axes->y),
                                span_along(&edges, axes->z)};
    const sp_vec3 to_tail = {-vehicle->extent.x / 2, -vehicle->extent.y / 2, 0};
    vehicle->tail = sp_add(sp_to_world(pose, sp_vec3_mix(low, high, 0.5)), sp_apply(axes, to_tail));
}

// A slide up a ramp leaves the body level, so "up" is square to the travel. Being hoisted is not
// travel, so the speed is over the floor of the body.
static vehicle_box vehicle_at(const sp_scene *scene, const sp_entity *dust, double time) {
    vehicle_box vehicle = {0};
    const sp_segment *mount = sp_segment_at(&dust->tracks[SP_POSITION], time);
    if (!mount || mount->parent == SP_NO_ID)
        return vehicle;
    const sp_entity *body = sp_whole_object_of(scene->entities.items[mount->parent]);
    const sp_class *class = sp_class_at(scene, body, time);
    if (!class || !sp_exists_at(body, time))
        return vehicle;
    const sp_source_pose motion = sp_source_pose_at(scene, body, time, true);
    const sp_vec3 velocity =
        sp_times(sp_subtract(motion.later.position, motion.pose.position), 1 / SP_VELOCITY_LEAD);
    const sp_vec3 aside = sp_cross(velocity, motion.pose.rotation.y);
    if (!motion.pose.placed || fmin(sp_length(aside), sp_length_xz(velocity)) < SLOWEST)
        return vehicle;
    vehicle.speed = sp_length(aside);
    vehicle.axes.x = sp_normalize(velocity);
    vehicle.axes.z = sp_normalize(aside);
    vehicle.axes.y = sp_cross(vehicle.axes.z, vehicle.axes.x);
    measure(&vehicle, &motion.pose, class->model);
    const double ground =
        sp_terrain_height(sp_terrain_at(scene, time), vehicle.tail.x, vehicle.tail.z);
    vehicle.tail.y = fmax(vehicle.tail.y, ground);
    return vehicle;
}

static sp_dust_block dust_block_of(const sp_block *block, const sp_particle_system *system) {
    const sp_block *next = block->upcoming ? block->upcoming : block;
    return (sp_dust_block){&block->lanes, block->driver_arrays,
                           block->width,  next->driver_arrays,
                           next->width,   sp_random_key_of(block, system),
                           block->step};
}

static double bulk_of(const vehicle_box *vehicle, const sp_birth *birth) {
    const double usual =
        TONNES_PER_CUBIC_METRE * vehicle->extent.x * vehicle->extent.y * vehicle->extent.z;
    const double weight = birth->driver_params[SP_DUST_WEIGHT];
    return sp_bulk(weight > 0 ? weight : usual, vehicle->extent.y, vehicle->extent.z);
}

static sp_wake wake_of(const vehicle_box *vehicle, double bulk, sp_vec3 origin) {
    const double speed = fmin(vehicle->speed, FASTEST_WAKE);
    sp_wake wake = {.speed = (float)speed,
                    .bulk = (float)bulk,
                    .length = (float)(speed * WAKE_SECONDS),
                    .height = (float)vehicle->extent.y,
                    .width = (float)vehicle->extent.z};
    const sp_vec3 centre = sp_add(vehicle->tail, sp_times(vehicle->axes.y, vehicle->extent.y / 2));
    sp_vec3_store_floats(wake.centre, sp_subtract(centre, origin));
    sp_vec3_store_floats(wake.forward, vehicle->axes.x);
    sp_vec3_store_floats(wake.up, vehicle->axes.y);
    sp_vec3_store_floats(wake.right, vehicle->axes.z);
    return wake;
}

static sp_dust_environment environment_of(const sp_block *block, const sp_particle_system *system,
                                          double time) {
    const sp_physics *physics = sp_physics_at(system->record, time);
    sp_dust_environment environment = {
        .model = (sp_dust_model)sp_birth_of(block, system)->driver_params[SP_DUST_MODEL],
        .humidity = (float)sp_soil_at(system->scene, time).humidity,
        .restitution = (float)sp_restitution_of(system, physics),
        .slip = (float)(1 - sp_friction_of(system, physics)),
        .life = (float)sp_birth_of(block, system)->life,
        .ground = sp_heightfield_of(sp_terrain_at(system->scene, time), block->origin)};
    sp_vec3_store_floats(environment.wind, physics->wind);
    sp_vec3_store_floats(environment.gravity, physics->gravity);
    return environment;
}

// A fraction of a grain is rounded by the golden ratio's sequence, which is even over any few steps
// and needs no state.
static uint32_t count_births(const sp_particle_system *system, int64_t step, double rate) {
    const uint64_t turn = system->record->key + (uint64_t)step * 0x9E3779B97F4A7C15U;
    return (uint32_t)fmin(rate * SP_DRIVER_STEP + (double)(turn >> 11) * 0x1p-53, MOST_PER_STEP);
}

// Each component is from -1 to 1. Eddies come in opposite pairs, so the whole plume stays put.
static sp_vec3 eddy_number(const sp_particle_system *system, int64_t number) {
    const uint64_t bits = sp_hash_word(~system->record->key, (uint64_t)number / 2);
    return sp_times((sp_vec3){(int16_t)bits, (int16_t)(bits >> 16), (int16_t)(bits >> 32)},
                    number % 2 ? 0x1p-15 : -0x1p-15);
}

// Grains raised at about one time share an eddy, which makes the plume billow.
static sp_vec3 eddy_at(const sp_particle_system *system, int64_t step) {
    const int64_t number = step / STEPS_PER_EDDY;
    return sp_vec3_mix(eddy_number(system, number), eddy_number(system, number + 1),
                       sp_ease((double)(step % STEPS_PER_EDDY) / STEPS_PER_EDDY));
}

// The count of grains says only how much dust lies along each metre. A faster vehicle or a dustier
// soil also makes each puff larger.
static double usual_puff(const vehicle_box *vehicle, const sp_soil *soil) {
    const double vigour = vehicle->speed / USUAL_SPEED * sqrt(sp_dustiness(soil) / USUAL_DUSTINESS);
    return 0.3 * vehicle->extent.y * sqrt(CLAMP(vigour, 0.4, 2.5));
}

// Water and rain that have landed moisten the soil, until the ground dries.
static sp_soil soil_under(const sp_world *world, const vehicle_box *vehicle, double time) {
    double wetness = 0;
    for (int side = -1; side <= 1; side += 2) {
        const sp_vec3 wheel =
            sp_add(vehicle->tail, sp_times(vehicle->axes.z, side * TRACK * vehicle->extent.z));
        wetness += sp_ground_wetness(world, wheel.x, wheel.z, time) / 2;
    }
    sp_soil soil = sp_soil_at(world->scene, time);
    soil.moisture += fmax(WATERED - soil.moisture, 0) * wetness;
    return soil;
}

static sp_dust_emission plan_births(const sp_block *block, const sp_particle_system *system,
                                    const vehicle_box *vehicle, double time) {
    const int64_t step = block->first_step + block->step;
    const sp_birth *birth = sp_birth_of(block, system);
    const sp_soil soil = soil_under(system->world, vehicle, time);
    const double rain = sp_number_at(&system->scene->fluids->rain, time, 0);
    const double rate = birth->driver_params[SP_DUST_AMOUNT] *
                        sp_dust_rate(vehicle->speed, bulk_of(vehicle, birth), &soil, rain);
    const double coarseness = sqrt(sqrt(soil.grain / USUAL_GRAIN));
    const double puff = usual_puff(vehicle, &soil);
    sp_dust_emission emission = {.puff = (float)(birth->size > 0 ? birth->size : 0.7 * puff),
                                 .largest_puff =
                                     (float)(birth->size > 0 ? birth->largest_size : 1.3 * puff),
                                 .end = block->lanes.count + count_births(system, step, rate),
                                 .length = (float)vehicle->extent.x,
                                 .coarseness = (float)CLAMP(coarseness, 0.75, 2)};
    sp_vec3_store_floats(emission.eddy, eddy_at(system, step));
    return emission;
}

// The wake acts only on young grains, and under MODEL STAGES only at birth.
static bool feels_wake(const sp_block *block, const sp_particle_system *system) {
    return sp_birth_of(block, system)->driver_params[SP_DUST_MODEL] == SP_DUST_FORCES &&
           (block->step - SP_DRIVER_WINDOW) * SP_DRIVER_STEP < SP_WAKE_AGE;
}

static void begin_step(sp_block *block, const sp_particle_system *system, bool emitting,
                       int lanes) {
    const sp_dust_kernel *kernel = SP_KERNEL_FOR(sp_dust_kernel, lanes);
    const double time = sp_step_time(system, block->first_step + block->step);
    const vehicle_box vehicle = emitting || feels_wake(block, system)
                                    ? vehicle_at(system->scene, system->record->entity, time)
                                    : (vehicle_box){0};
    if (!block->has_origin)
        block->origin = vehicle.tail;
    sp_dust_environment environment = environment_of(block, system, time);
    if (vehicle.speed > 0)
        environment.wake =
            wake_of(&vehicle, bulk_of(&vehicle, sp_birth_of(block, system)), block->origin);
    if (emitting && vehicle.speed > 0) {
        const sp_dust_emission emission = plan_births(block, system, &vehicle, time);
        sp_block_reserve(block, emission.end);
        kernel->emit(dust_block_of(block, system), &environment, &emission);
        block->lanes.count = emission.end;
        block->has_origin |= emission.end > 0;
    }
    kernel->set_velocities(dust_block_of(block, system), &environment);
}

static void set_appearance(const sp_block *block, const sp_particle_system *system, double elapsed,
                           const sp_lane_appearance *lane_appearance, int lanes) {
    const sp_birth *birth = sp_birth_of(block, system);
    const sp_puff_parameters parameters = {
        .elapsed = (float)elapsed,
        .life = (float)birth->life,
        .growth = (float)birth->aging.growth,
        .alpha = (float)birth->alpha,
        .last_alpha = (float)(birth->aging.fades ? birth->aging.alpha : birth->alpha)};
    SP_KERNEL_FOR(sp_dust_kernel, lanes)
        ->set_appearance(dust_block_of(block, system), &parameters, lane_appearance);
}

static double idle_until(const sp_particle_system *system, double time) {
    return sp_still_until(system->scene, system->record->entity, time);
}

const sp_particle_driver sp_dust_driver = {
    .refused = (const char *const[]){"SETRATE", "BURST", "SETSOURCE", "SETVELOCITY", "SETINHERIT",
                                     "SETMASS", "SETDRAG", "WATER", "CONCRETE", "SHOTCRETE", "DIRT",
                                     "SAND", "SLURRY", NULL},
    .reason = "whose grains come from its vehicle and the SOIL; SETDUST changes how many",
    .idle_until = idle_until,
    .begin_step = begin_step,
    .set_appearance = set_appearance};
