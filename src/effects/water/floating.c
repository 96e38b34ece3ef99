// FLOAT. An object counts as the box of its bounds, and keeps the angles that the trace gives it.
#include "effects/deposit/landings.h"
#include "effects/water/currents.h"
#include "effects/water/lumps.h"
#include "fluid/fluids.h"

enum { MOST_STRIDES = 256 };

#define STRIDE 0.5         // seconds
#define LEEWAY 0.03        // the share of the wind's speed at which it crosses a pond
#define SLOWEST_DRIFT 1e-3 // m/s
#define SLOWEST_SINKING 0.1
#define SLIP 0.05       // metres, in one step of a slide
#define STEEP_BANK 0.36 // 20 degrees

// As the trace has it.
typedef struct hull {
    sp_id id;
    sp_vec3 keel;
    sp_vec3 corners[4]; // from the keel
    double height, density;
    double since, from; // when it was let go, and the height of its keel then
    bool free;          // to be moved by the water
    bool resting;       // no motion of the trace has it
    double anchor;
} hull;

static hull hull_of(const sp_scene *scene, const sp_body *body, double time) {
    const sp_entity *entity = scene->entities.items[body->id];
    const sp_pose pose = sp_pose_at(scene, entity, SP_AT(time));
    const sp_model *model = sp_class_at(scene, entity, time)->model;
    const sp_segment *motion = sp_segment_at(&entity->tracks[SP_POSITION], time);
    const sp_vec3 low = sp_vec3_load(model->low);
    const sp_vec3 high = sp_vec3_load(model->high);
    const sp_vec3 size = sp_stretch(sp_subtract(high, low), pose.stretch);
    const sp_mat3 *turn = &pose.rotation;
    const double volume = fabs(size.x * size.y * size.z);
    const double gained = body->held.volume * body->held.liquid.density;
    hull shape = {.id = body->id,
                  .keel = sp_to_world(&pose, sp_vec3_mix(low, high, 0.5)),
                  .height = fabs(turn->x.y * size.x) + fabs(turn->y.y * size.y) +
                            fabs(turn->z.y * size.z),
                  .density = body->traits[SP_FLOATS] + (volume > 0 ? gained / volume : 0),
                  .since = motion ? fmax(body->afloat, motion->end) : body->afloat,
                  .free = body->traits[SP_FLOATS] > 0 && pose.placed && pose.parent == SP_NO_ID,
                  .resting = motion && time >= motion->end,
                  .anchor = motion ? motion->start : 0};
    shape.keel.y -= shape.height / 2;
    shape.from = motion && motion->end < body->afloat ? body->height : shape.keel.y;
    const sp_footprint footprint = sp_footprint_of(scene, body->id, time);
    for (int i = 0; i < 4; i++)
        shape.corners[i] = sp_subtract(footprint.corners[i], shape.keel);
    return shape;
}

static double ground_under(const sp_terrain *terrain, const hull *shape, sp_vec3 keel) {
    double highest = sp_terrain_height(terrain, keel.x, keel.z);
    for (int i = 0; i < 4; i++)
        highest = fmax(highest, sp_terrain_height(terrain, keel.x + shape->corners[i].x,
                                                  keel.z + shape->corners[i].z));
    return highest;
}

// From where it was let go it falls freely, and then sinks at the speed where drag meets its
// weight.
static double height_while_falling(const hull *shape, const sp_sounding *water, double elapsed) {
    const double fallen = shape->from - SP_GRAVITY * elapsed * elapsed / 2;
    const double heaviness = shape->density / water->density - 1;
    if (heaviness <= 0 || fallen >= water->level)
        return fallen;
    const double entry = fmin(shape->from, water->level);
    const double under = elapsed - sqrt(2 * (shape->from - entry) / SP_GRAVITY);
    const double speed = fmax(sqrt(2 * SP_GRAVITY * shape->height * heaviness), SLOWEST_SINKING);
    return fmax(entry - speed * under, fallen);
}

// Archimedes: its draught is its height times its density over the liquid's.
static sp_berth berth_at(const sp_water_state *state, const sp_world *world, const hull *shape,
                         sp_vec3 keel, double time) {
    sp_sounding water = sp_sound(state, keel);
    double floor = ground_under(state->terrain, shape, keel);
    sp_container_liquid contents;
    const bool in_container = sp_container_liquid_at(world, shape->id, keel, time, &contents) &&
                              contents.surface >= water.level;
    if (in_container) {
        water = (sp_sounding){contents.surface, contents.density, {0, 0, 0}, UINT32_MAX};
        floor = contents.floor;
    }
    const double buoyed = shape->density <= water.density
                              ? water.level - shape->height * shape->density / water.density
                              : -INFINITY;
    if (shape->free)
        keel.y = fmax(buoyed, floor);
    if (shape->free && shape->resting)
        keel.y = fmax(keel.y, height_while_falling(shape, &water, time - shape->since));
    if (!in_container && water.stream == UINT32_MAX)
        water.velocity =
            sp_add(water.velocity, sp_times(sp_wind_at(world->scene->fluids, time), LEEWAY));
    water.velocity.y = 0;
    return (sp_berth){.offset = sp_subtract(keel, shape->keel),
                      .keel = keel,
                      .velocity = water.velocity,
                      .draught = fmax(water.level - keel.y, 0),
                      .stream = water.stream,
                      .afloat = shape->free && keel.y == buoyed,
                      .in_container = in_container};
}

static sp_vec3 drifted(const hull *shape, const sp_body *body) {
    const bool holds = shape->free && shape->anchor == body->anchor;
    return holds ? sp_add(shape->keel, (sp_vec3){body->drift[0], 0, body->drift[1]}) : shape->keel;
}

// What has drifted onto a steep bank slides down it as the pond falls, until it floats again.
static sp_vec3 slid(const sp_water_state *state, const hull *shape, sp_vec3 keel) {
    const uint32_t cell = sp_cell_at(state->map, keel.x, keel.z);
    if (cell == SP_NO_CELL || state->map->hollow[cell] == SP_NO_BASIN)
        return keel;
    const uint32_t hollow = state->map->hollow[cell];
    const sp_parcel *pond = &state->pools.items[sp_pond_over(state, hollow)].water;
    const double buoyed =
        pond->volume > 0
            ? sp_level_over(state, hollow) - shape->height * shape->density / pond->liquid.density
            : -INFINITY;
    for (int i = 0; i < MOST_STRIDES; i++) {
        const double ground = ground_under(state->terrain, shape, keel);
        const sp_vec3 fall = {
            ground - ground_under(state->terrain, shape, sp_add(keel, (sp_vec3){SLIP, 0, 0})), 0,
            ground - ground_under(state->terrain, shape, sp_add(keel, (sp_vec3){0, 0, SLIP}))};
        const double drop = sp_length(fall);
        if (ground <= buoyed || drop < STEEP_BANK * SLIP)
            break;
        keel = sp_add(keel, sp_times(fall, SLIP / drop * fmin((ground - buoyed) / drop + 1e-6, 1)));
    }
    return keel;
}

sp_berth sp_berth_of(const sp_water_state *state, const sp_world *world, const sp_body *body,
                     double time) {
    const hull shape = hull_of(world->scene, body, time);
    const sp_vec3 keel = drifted(&shape, body);
    const sp_berth berth = berth_at(state, world, &shape, keel, time);
    if (berth.afloat || sp_vec3_equal(keel, shape.keel))
        return berth;
    return berth_at(state, world, &shape, slid(state, &shape, keel), time);
}

// It stops a stride short of where it would run aground. Says whether it is still under way.
static bool drift(const sp_water_step *step, sp_body *body, hull shape) {
    const double stride = fmax(STRIDE, step->duration / MOST_STRIDES);
    sp_berth berth = berth_at(step->state, step->world, &shape, drifted(&shape, body), step->from);
    shape.resting = false;
    for (int i = 0; i * stride < step->duration; i++) {
        const sp_vec3 velocity = berth.velocity;
        if (!berth.afloat || sp_length(velocity) < SLOWEST_DRIFT)
            return false;
        berth = berth_at(step->state, step->world, &shape,
                         sp_add(berth.keel, sp_times(velocity, stride)), step->from);
        if (!berth.afloat)
            return false;
        const double seconds = fmin(stride, step->duration - i * stride);
        body->drift[0] += velocity.x * seconds;
        body->drift[1] += velocity.z * seconds;
    }
    return true;
}

void sp_drift_bodies(const sp_water_step *step) {
    sp_water_state *state = step->state;
    state->drifting = false;
    sp_each(body, &state->bodies) {
        if (body->traits[SP_FLOATS] == 0)
            continue;
        const hull shape = hull_of(step->scene, body, step->from);
        if (shape.anchor != body->anchor)
            body->drift[0] = body->drift[1] = 0;
        body->anchor = shape.anchor;
        if (shape.resting && shape.free)
            state->drifting |= drift(step, body, shape);
    }
}
