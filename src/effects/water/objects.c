#include "effects/water/objects.h"

#include "base/spare.h"
#include "effects/deposit/landings.h"
#include "effects/water/currents.h"
#include "effects/water/standing_water.h"
#include "fluid/fluids.h"

enum { MOST_SEARCHED = 1000 }; // in a busier scene, only objects with a property get wet
enum { MOST_SUBSTEPS = 256 };
enum { HALVINGS = 24 }; // in the search for the moment of overloading

#define OBJECT_FILM 2e-4   // metres, on an object's top and sides
#define WETTED_HEIGHT 3.0  // metres up to which an object's sides are wetted
#define LARGEST_TOP 400.0  // square metres; a larger object is scenery
#define RETAINED_SHARE 0.1 // the share of spray that a non-absorbent object may keep
#define POLL_INTERVAL 1.0  // seconds between checks on a moving obstacle
#define SUBSTEP 0.5        // seconds
#define LEEWAY 0.03        // an object's speed across a pond, as a share of the wind's
#define SLOWEST_DRIFT 1e-3 // m/s
#define SLOWEST_SINKING 0.1
#define SLIDE_STEP 0.05      // metres, in one step of a slide
#define FOUNDERING_SPEED 0.3 // m/s, at which an overloaded object goes down
#define STEEP_BANK 0.36      // 20 degrees

static sp_object_footprint footprint_of(const sp_scene *scene, sp_id id, double time) {
    const sp_class *class = sp_class_at(scene, scene->entities.items[id], time);
    const sp_pose pose = sp_pose_at(scene, scene->entities.items[id], SP_AT(time));
    const sp_wheelbase *feet = &class->wheelbase;
    const double bottom = class->model->low[1];
    sp_object_footprint footprint = {
        .corners = {sp_to_world(&pose, (sp_vec3){feet->rear, bottom, feet->left}),
                    sp_to_world(&pose, (sp_vec3){feet->front, bottom, feet->left}),
                    sp_to_world(&pose, (sp_vec3){feet->front, bottom, feet->right}),
                    sp_to_world(&pose, (sp_vec3){feet->rear, bottom, feet->right})},
        .bottom = INFINITY,
        .top = -INFINITY,
        .object = id,
        .placed = pose.placed};
    const double rise = sp_axes_of(&pose).y.y * (class->model->high[1] - bottom);
    for (int i = 0; i < 4; i++) {
        footprint.bottom = fmin(footprint.bottom, footprint.corners[i].y + fmin(rise, 0));
        footprint.top = fmax(footprint.top, footprint.corners[i].y + fmax(rise, 0));
    }
    return footprint;
}

// Whether an object is solid, placed and still at the step's start. If so, sets `footprint`.
static bool is_stationary(const sp_water_step *step, sp_id id, sp_object_footprint *footprint) {
    const sp_entity *entity = step->scene->entities.items[id];
    if (entity->kind != SP_SOLID || sp_still_until(step->scene, entity, step->from) <= step->from)
        return false;
    *footprint = footprint_of(step->scene, id, step->from);
    return footprint->placed;
}

static double side_of(const sp_object_footprint *footprint, int corner) {
    return sp_distance(footprint->corners[corner], footprint->corners[0]);
}

static double top_area(const sp_object_footprint *footprint) {
    return side_of(footprint, 1) * side_of(footprint, 3);
}

static double surface_area(const sp_object_footprint *footprint) {
    const double height = fmin(footprint->top - footprint->bottom, WETTED_HEIGHT);
    return top_area(footprint) + 2 * height * (side_of(footprint, 1) + side_of(footprint, 3));
}

static double capacity_of(const sp_object_water *object, const sp_object_footprint *footprint) {
    return object->properties[SP_ABSORBS] > 0 ? object->properties[SP_ABSORBS]
                                              : OBJECT_FILM * surface_area(footprint);
}

double sp_object_wetness(const sp_scene *scene, const sp_object_water *object, double time) {
    const sp_object_footprint footprint = footprint_of(scene, object->id, time);
    const double held = object->held.volume;
    return held > 0 ? sqrt(fmin(held / capacity_of(object, &footprint), 1)) : 0;
}

// Finds an object's entry, or adds an entry.
static sp_object_water *object_entry(sp_water_state *state, sp_id id) {
    uint32_t place = state->objects.count;
    while (place > 0 && state->objects.items[place - 1].id > id)
        place--;
    if (place > 0 && state->objects.items[place - 1].id == id)
        return &state->objects.items[place - 1];
    sp_object_water *object = sp_push(&state->objects);
    for (; object > state->objects.items + place; object--)
        *object = object[-1];
    *object = (sp_object_water){.id = id};
    return object;
}

// Removes objects that are destroyed, or dry with no property. A destroyed object's water counts as
// pumped.
static void prune_objects(const sp_water_step *step) {
    sp_water_state *state = step->state;
    uint32_t kept = 0;
    sp_each(object, &state->objects) {
        const double *amounts = object->properties;
        const double total = amounts[SP_FLOATS] + amounts[SP_ABSORBS] + amounts[SP_OBSTRUCTS];
        if (!sp_exists_at(step->scene->entities.items[object->id], step->from))
            state->totals.pumped += object->held.volume;
        else if (object->held.volume > 0 || total > 0)
            state->objects.items[kept++] = *object;
    }
    state->objects.count = kept;
}

// Lists the step's obstacles. After a change, the old reaches run dry and new paths are traced.
static void find_obstacles(sp_water_step *step) {
    sp_water_state *state = step->state;
    uint64_t digest = 0;
    sp_object_footprint footprint;
    sp_each(object, &state->objects) {
        if (object->properties[SP_OBSTRUCTS] == 0 || !is_stationary(step, object->id, &footprint))
            continue;
        *sp_push(&step->obstacles) = footprint;
        for (int i = 0; i < 4; i++)
            digest = SP_HASH_VALUES(digest, footprint.corners[i].x, footprint.corners[i].z,
                                    footprint.bottom, footprint.top);
    }
    sp_each(reach, &state->reaches) {
        reach->stale |= digest != state->obstacle_hash;
    }
    state->obstacle_hash = digest;
}

void sp_update_water_objects(sp_water_step *step) {
    sp_water_state *state = step->state;
    const sp_water_record *record = step->scene->effects->water;
    while (state->changes_seen < sp_count_until(&record->changes, step->from)) {
        const sp_property_change *change = &record->changes.items[state->changes_seen++];
        sp_object_water *object = object_entry(state, change->object);
        if (change->property == SP_FLOATS &&
            sp_exists_at(step->scene->entities.items[object->id], step->from)) {
            object->float_height =
                sp_floating_pose_of(state, step->world, object, step->from).base.y;
            object->float_time = change->time;
        }
        if (change->property == SP_FLOATS)
            object->by_model = change->by_model;
        if (change->property == SP_ABSORBS)
            object->absorb_time = change->duration;
        object->properties[change->property] = change->amount;
    }
    prune_objects(step);
    find_obstacles(step);
}

static double next_move(const sp_entity *entity, double time) {
    const sp_track *track = &entity->tracks[SP_POSITION];
    const uint32_t next = sp_count_until(track, time);
    const double start = next < track->count ? track->items[next].start : INFINITY;
    return next > 0 && track->items[next - 1].end > time ? fmin(start, track->items[next - 1].end)
                                                         : start;
}

// Nothing drifts at sea, so the moves of a vessel there need no steps.
static bool floats_inshore(const sp_water_step *step, const sp_object_water *object) {
    const sp_entity *entity = step->scene->entities.items[object->id];
    return object->properties[SP_FLOATS] > 0 &&
           !(step->state->sea.present &&
             sp_is_at_sea(step->state,
                          sp_pose_at(step->scene, entity, SP_AT(step->from)).position));
}

double sp_next_object_change(const sp_water_step *step) {
    const sp_water_state *state = step->state;
    const sp_water_record *record = step->scene->effects->water;
    const uint32_t seen = sp_count_until(&record->changes, step->from);
    double next = seen < record->changes.count ? record->changes.items[seen].time : INFINITY;
    sp_each(object, &state->objects) {
        const sp_entity *entity = step->scene->entities.items[object->id];
        next = fmin(next, entity->destroyed);
        if (floats_inshore(step, object) || object->properties[SP_ABSORBS] > 0)
            next = fmin(next, next_move(entity, step->from));
        if (object->properties[SP_OBSTRUCTS] == 0 || state->reaches.count == 0)
            continue;
        const double still = sp_still_until(step->scene, entity, step->from);
        const double interval = fmax(POLL_INTERVAL, 1e-4 * step->from);
        next = fmin(next, still > step->from ? still : step->from + interval);
    }
    return next;
}

void sp_footprints_within(const sp_water_step *step, sp_vec3 low, sp_vec3 high,
                          sp_object_footprints *targets) {
    static sp_spare spare;
    sp_indices alive;
    sp_borrow(&alive, &spare);
    sp_lifetimes_at(&step->scene->lifetimes, step->from, &alive);
    if (alive.count > MOST_SEARCHED) {
        alive.count = 0;
        sp_each(object, &step->state->objects) {
            *sp_push(&alive) = object->id;
        }
    }
    const sp_vec3 middle = sp_vec3_mix(low, high, 0.5);
    const double radius = sp_length_xz(sp_subtract(high, middle));
    sp_object_footprint footprint;
    sp_each(id, &alive) {
        if (is_stationary(step, *id, &footprint) && top_area(&footprint) <= LARGEST_TOP &&
            sp_footprint_contains(&footprint, middle, radius))
            *sp_push(targets) = footprint;
    }
    sp_give_back(&alive, &spare);
}

void sp_intercept_water(const sp_water_step *step, const sp_object_footprints *targets,
                        sp_vec3 point, double radius, sp_liquid_volume *water) {
    sp_each(footprint, targets) {
        if (footprint->bottom > point.y + WETTED_HEIGHT || footprint->top < point.y - radius ||
            !sp_footprint_contains(footprint, point, radius))
            continue;
        sp_object_water *object = object_entry(step->state, footprint->object);
        const double hit = fmin(top_area(footprint) / (SP_PI * radius * radius), 1);
        const double share = object->properties[SP_ABSORBS] > 0 ? hit : RETAINED_SHARE * hit;
        const double room = capacity_of(object, footprint) - object->held.volume;
        sp_liquid_add(&object->held, sp_liquid_take(water, fmin(share * water->volume, room)));
    }
}

// Takes water from whatever an object stands in. The water of a container or the sea is new to the
// balance.
static sp_liquid_volume take_surrounding_water(const sp_water_step *step,
                                               const sp_floating_pose *pose, double volume) {
    sp_water_state *state = step->state;
    if (pose->in_container || pose->at_sea) {
        state->totals.poured += volume;
        return (sp_liquid_volume){volume, sp_clean_water};
    }
    if (pose->stream < state->reaches.count)
        return sp_liquid_take(&state->reaches.items[pose->stream].water, volume);
    return sp_take_standing_water(step, pose->base, volume);
}

// Lets an absorbent object soak up water. Returns whether the object is in water or rain.
static bool absorb(const sp_water_step *step, sp_object_water *object,
                   const sp_object_footprint *footprint) {
    const sp_floating_pose pose = sp_floating_pose_of(step->state, step->world, object, step->from);
    const double capacity = object->properties[SP_ABSORBS];
    const double rain = fmin(step->rain * step->duration * top_area(footprint),
                             fmax(capacity - object->held.volume, 0));
    step->state->totals.poured += rain;
    step->state->totals.rained += rain;
    sp_liquid_add(&object->held, (sp_liquid_volume){rain, sp_clean_water});
    const double room = fmax(capacity - object->held.volume, 0);
    const double share =
        step->duration < object->absorb_time ? step->duration / object->absorb_time : 1;
    if (pose.draught > 0)
        sp_liquid_add(&object->held,
                      take_surrounding_water(step, &pose, fmin(room, capacity * share)));
    return pose.draught > 0 || step->rain > 0;
}

void sp_absorb_and_dry(const sp_water_step *step) {
    sp_each(object, &step->state->objects) {
        const sp_object_footprint footprint = footprint_of(step->scene, object->id, step->from);
        if ((object->properties[SP_ABSORBS] > 0 && absorb(step, object, &footprint)) ||
            object->held.volume == 0)
            continue;
        const double depth =
            sp_drying_rate(&object->held.liquid, step->evaporation) * step->duration;
        step->state->totals.evaporated +=
            sp_liquid_take(&object->held, depth * surface_area(&footprint)).volume;
    }
}

// An object as the trace places it, taken as its bounding box. Water never rotates an object.
typedef struct floating_box {
    sp_id id;
    sp_hull hull;
    double given_height;         // of the object's origin
    double own_density, density; // the mass over the volume, without and with the cargo
    double float_time;
    double release_time, release_height; // when the object was released, and the base's height then
    bool free;                           // the water may move the object
    bool resting;                        // the trace's last motion has ended
    bool dropped; // the object has been put down or set afloat since it last travelled
    double motion_start;
} floating_box;

static double laden_density(const sp_world *world, const floating_box *box, double time) {
    return box->own_density +
           (box->hull.volume > 0 ? sp_cargo_mass(world, box->id, time) / box->hull.volume : 0);
}

static floating_box floating_box_of(const sp_world *world, const sp_object_water *object,
                                    double time) {
    const sp_scene *scene = world->scene;
    const sp_entity *entity = scene->entities.items[object->id];
    const sp_segment *motion = sp_segment_at(&entity->tracks[SP_POSITION], time);
    sp_pose pose = sp_pose_at(scene, entity, SP_AT(time));
    if (sp_follows_sea(scene, entity, motion, time))
        pose.position = sp_given_local_at(scene, entity, SP_AT(time)).position;
    floating_box box = {
        .id = object->id,
        .given_height = pose.position.y,
        .float_time = object->float_time,
        .release_time = motion ? fmax(object->float_time, motion->end) : object->float_time,
        .free = object->properties[SP_FLOATS] > 0 && pose.placed && pose.parent == SP_NO_ID,
        .resting = motion && time >= motion->end,
        .dropped = motion && (motion->end == motion->start || motion->end <= object->float_time),
        .motion_start = motion ? motion->start : 0};
    box.hull = sp_hull_of(sp_class_at(scene, entity, time), &pose, object->properties[SP_FLOATS],
                          box.free && object->by_model);
    const double gained = object->held.volume * object->held.liquid.density;
    box.own_density = box.hull.density + (box.hull.volume > 0 ? gained / box.hull.volume : 0);
    box.density = box.free ? laden_density(world, &box, time) : box.own_density;
    box.release_height =
        motion && motion->end < object->float_time ? object->float_height : box.hull.base.y;
    return box;
}

// A released object falls freely, and then sinks at its terminal velocity.
static double height_while_falling(const floating_box *box, const sp_water_sample *water,
                                   double elapsed) {
    const double fallen = box->release_height - SP_GRAVITY * elapsed * elapsed / 2;
    const double excess_density = box->density / (box->hull.watertight * water->density) - 1;
    if (excess_density <= 0 || fallen >= water->level)
        return fallen;
    const double entry = fmin(box->release_height, water->level);
    const double under = elapsed - sqrt(2 * (box->release_height - entry) / SP_GRAVITY);
    const double speed =
        fmax(sqrt(2 * SP_GRAVITY * box->hull.height * excess_density), SLOWEST_SINKING);
    return fmax(entry - speed * under, fallen);
}

// The base's height as an object goes down, from the moment when its cargo put the hull awash.
// Minus infinity if the object has had the time to reach the floor.
static double height_while_foundering(const sp_world *world, const floating_box *box,
                                      const sp_water_sample *water, double floor, double time) {
    const double awash = water->level - box->hull.watertight * box->hull.height;
    const double most = box->hull.watertight * water->density;
    double before = fmax(time - (awash - floor) / FOUNDERING_SPEED, box->float_time);
    if (awash <= floor || laden_density(world, box, before) > most)
        return -INFINITY;
    double after = time;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (before + after) / 2;
        *(laden_density(world, box, middle) > most ? &after : &before) = middle;
    }
    return awash - FOUNDERING_SPEED * (time - after);
}

// Archimedes: the draught is the object's height times its density over the liquid's.
static sp_floating_pose floating_pose_at(const sp_water_state *state, const sp_world *world,
                                         const floating_box *box, sp_vec3 base, double time) {
    sp_water_sample water = sp_sample_water(state, base);
    double floor = sp_ground_under(state->terrain, &box->hull, base);
    sp_container_liquid contents;
    const bool in_container = sp_container_liquid_at(world, box->id, base, time, &contents) &&
                              contents.surface >= water.level;
    if (in_container) {
        water = (sp_water_sample){contents.surface, contents.density, {0, 0, 0}, UINT32_MAX};
        floor = contents.floor;
    }
    const double floating_level =
        box->density <= box->hull.watertight * water.density
            ? water.level - box->hull.height * box->density / water.density
            : -INFINITY;
    if (box->free)
        base.y = fmax(floor, isfinite(floating_level)
                                 ? floating_level
                                 : height_while_foundering(world, box, &water, floor, time));
    if (box->free && box->resting && box->dropped)
        base.y = fmax(base.y, height_while_falling(box, &water, time - box->release_time));
    const bool at_sea = !in_container && sp_is_at_sea(state, base);
    if (!in_container && !at_sea && water.stream == UINT32_MAX)
        water.velocity =
            sp_add(water.velocity, sp_times(sp_wind_at(world->scene->fluids, time), LEEWAY));
    water.velocity.y = 0;
    return (sp_floating_pose){.offset = sp_subtract(base, box->hull.base),
                              .base = base,
                              .velocity = water.velocity,
                              .given_height = box->given_height,
                              .draught = fmax(water.level - base.y, 0),
                              .stream = water.stream,
                              .afloat = box->free && base.y == floating_level,
                              .in_container = in_container,
                              .at_sea = at_sea};
}

static sp_vec3 drifted_base(const floating_box *box, const sp_object_water *object) {
    const bool holds = box->free && box->motion_start == object->motion_start;
    return holds ? sp_add(box->hull.base, (sp_vec3){object->drift[0], 0, object->drift[1]})
                 : box->hull.base;
}

// An object stranded on a steep bank slides down as the pond falls, until it floats again.
static sp_vec3 slide_down_bank(const sp_water_state *state, const floating_box *box, sp_vec3 base) {
    const uint32_t hollow = sp_hollow_at(state->map, base);
    if (hollow == SP_NO_BASIN)
        return base;
    const sp_liquid_volume *pond = &state->ponds.items[sp_pond_over(state, hollow)].water;
    const double floating_level =
        pond->volume > 0
            ? sp_level_over(state, hollow) - box->hull.height * box->density / pond->liquid.density
            : sp_sea_level(state) - box->hull.height * box->density / SP_WATER_DENSITY;
    for (int i = 0; i < MOST_SUBSTEPS; i++) {
        const double ground = sp_ground_under(state->terrain, &box->hull, base);
        const sp_vec3 fall = {ground - sp_ground_under(state->terrain, &box->hull,
                                                       sp_add(base, (sp_vec3){SLIDE_STEP, 0, 0})),
                              0,
                              ground - sp_ground_under(state->terrain, &box->hull,
                                                       sp_add(base, (sp_vec3){0, 0, SLIDE_STEP}))};
        const double drop = sp_length(fall);
        if (ground <= floating_level || drop < STEEP_BANK * SLIDE_STEP)
            break;
        base = sp_add(base, sp_times(fall, SLIDE_STEP / drop *
                                               fmin((ground - floating_level) / drop + 1e-6, 1)));
    }
    return base;
}

sp_floating_pose sp_floating_pose_of(const sp_water_state *state, const sp_world *world,
                                     const sp_object_water *object, double time) {
    const floating_box box = floating_box_of(world, object, time);
    const sp_vec3 base = drifted_base(&box, object);
    const sp_floating_pose pose = floating_pose_at(state, world, &box, base, time);
    if (pose.afloat || sp_vec3_equal(base, box.hull.base))
        return pose;
    return floating_pose_at(state, world, &box, slide_down_bank(state, &box, base), time);
}

// Drifts an object, stopping one substep short of grounding. Returns whether it is still moving.
static bool drift(const sp_water_step *step, sp_object_water *object, floating_box box) {
    const double substep = fmax(SUBSTEP, step->duration / MOST_SUBSTEPS);
    sp_floating_pose pose =
        floating_pose_at(step->state, step->world, &box, drifted_base(&box, object), step->from);
    box.resting = false;
    for (int i = 0; i * substep < step->duration; i++) {
        const sp_vec3 velocity = pose.velocity;
        if (!pose.afloat || sp_length(velocity) < SLOWEST_DRIFT)
            return false;
        pose = floating_pose_at(step->state, step->world, &box,
                                sp_add(pose.base, sp_times(velocity, substep)), step->from);
        if (!pose.afloat)
            return false;
        const double seconds = fmin(substep, step->duration - i * substep);
        object->drift[0] += velocity.x * seconds;
        object->drift[1] += velocity.z * seconds;
    }
    return true;
}

void sp_drift_objects(const sp_water_step *step) {
    sp_water_state *state = step->state;
    state->drifting = false;
    sp_each(object, &state->objects) {
        if (object->properties[SP_FLOATS] == 0)
            continue;
        const floating_box box = floating_box_of(step->world, object, step->from);
        if (box.motion_start != object->motion_start)
            object->drift[0] = object->drift[1] = 0;
        object->motion_start = box.motion_start;
        if (box.resting && box.free)
            state->drifting |= drift(step, object, box);
    }
}
