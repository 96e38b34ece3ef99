// Objects that water clings to, soaks into, or has to pass round.
#include "effects/water/lumps.h"

enum { MOST_SEARCHED = 1000 }; // in a busier scene, only declared objects get wet

#define FILM 2e-4          // metres, on an object's top and sides
#define HIGHEST_SPLASH 3.0 // that its sides are wetted to
#define LARGEST_TOP 400.0  // square metres; a larger object is scenery
#define CLINGING 0.1       // the share of what hits it that may stay, unless it is absorbent
#define WATCH 1.0          // seconds between looks at an obstacle that is moving

static const sp_entity *entity_of(const sp_scene *scene, sp_id id) {
    return scene->entities.items[id];
}

static sp_footprint footprint_in(const sp_class *class, const sp_pose *pose) {
    const sp_wheelbase *feet = &class->wheelbase;
    const double bottom = class->model->low[1];
    sp_footprint footprint = {
        .corners = {sp_to_world(pose, (sp_vec3){feet->rear, bottom, feet->left}),
                    sp_to_world(pose, (sp_vec3){feet->front, bottom, feet->left}),
                    sp_to_world(pose, (sp_vec3){feet->front, bottom, feet->right}),
                    sp_to_world(pose, (sp_vec3){feet->rear, bottom, feet->right})},
        .bottom = INFINITY,
        .top = -INFINITY};
    const double rise = sp_axes_of(pose).y.y * (class->model->high[1] - bottom);
    for (int i = 0; i < 4; i++) {
        footprint.bottom = fmin(footprint.bottom, footprint.corners[i].y + fmin(rise, 0));
        footprint.top = fmax(footprint.top, footprint.corners[i].y + fmax(rise, 0));
    }
    return footprint;
}

sp_footprint sp_footprint_of(const sp_scene *scene, sp_id object, double time) {
    const sp_pose pose = sp_pose_at(scene, entity_of(scene, object), SP_AT(time));
    return footprint_in(sp_class_at(scene, entity_of(scene, object), time), &pose);
}

static bool stands(const sp_water_step *step, sp_id id, sp_footprint *footprint) {
    const sp_entity *entity = entity_of(step->scene, id);
    if (entity->kind != SP_SOLID || sp_still_until(step->scene, entity, step->from) <= step->from)
        return false;
    const sp_pose pose = sp_pose_at(step->scene, entity, SP_AT(step->from));
    *footprint = footprint_in(sp_class_at(step->scene, entity, step->from), &pose);
    return pose.placed;
}

static double side_of(const sp_footprint *footprint, int corner) {
    return sp_distance(footprint->corners[corner], footprint->corners[0]);
}

static double top_area(const sp_footprint *footprint) {
    return side_of(footprint, 1) * side_of(footprint, 3);
}

static double skin_area(const sp_footprint *footprint) {
    const double height = fmin(footprint->top - footprint->bottom, HIGHEST_SPLASH);
    return top_area(footprint) + 2 * height * (side_of(footprint, 1) + side_of(footprint, 3));
}

static double capacity_of(const sp_body *body, const sp_footprint *footprint) {
    return body->traits[SP_ABSORBS] > 0 ? body->traits[SP_ABSORBS] : FILM * skin_area(footprint);
}

double sp_body_wetness(const sp_scene *scene, const sp_body *body, double time) {
    const sp_footprint footprint = sp_footprint_of(scene, body->id, time);
    return body->held.volume > 0 ? sqrt(fmin(body->held.volume / capacity_of(body, &footprint), 1))
                                 : 0;
}

// Added if it is new.
static sp_body *body_of(sp_water_state *state, sp_id id) {
    uint32_t place = state->bodies.count;
    while (place > 0 && state->bodies.items[place - 1].id > id)
        place--;
    if (place > 0 && state->bodies.items[place - 1].id == id)
        return &state->bodies.items[place - 1];
    sp_body *body = sp_push(&state->bodies);
    for (; body > state->bodies.items + place; body--)
        *body = body[-1];
    *body = (sp_body){.id = id};
    return body;
}

// What a destroyed object held goes with it.
static void forget_bodies(const sp_water_step *step) {
    sp_water_state *state = step->state;
    uint32_t kept = 0;
    sp_each(body, &state->bodies) {
        const double *traits = body->traits;
        if (!sp_exists_at(entity_of(step->scene, body->id), step->from))
            state->totals.pumped += body->held.volume;
        else if (body->held.volume + traits[SP_FLOATS] + traits[SP_ABSORBS] + traits[SP_OBSTRUCTS] >
                 0)
            state->bodies.items[kept++] = *body;
    }
    state->bodies.count = kept;
}

// When the obstacles change, the streams that are running empty, and new ones find their own ways.
static void find_obstacles(sp_water_step *step) {
    sp_water_state *state = step->state;
    uint64_t digest = 0;
    sp_footprint footprint;
    sp_each(body, &state->bodies) {
        if (body->traits[SP_OBSTRUCTS] == 0 || !stands(step, body->id, &footprint))
            continue;
        *sp_push(&step->obstacles) = footprint;
        for (int i = 0; i < 4; i++)
            digest = SP_HASH_VALUES(digest, footprint.corners[i].x, footprint.corners[i].z,
                                    footprint.bottom, footprint.top);
    }
    sp_each(reach, &state->reaches) {
        reach->stale |= digest != state->obstacles;
    }
    state->obstacles = digest;
}

void sp_declare_bodies(sp_water_step *step) {
    sp_water_state *state = step->state;
    const sp_water_record *record = step->scene->effects->water;
    while (state->declarations_seen < sp_count_until(&record->declarations, step->from)) {
        const sp_declaration *said = &record->declarations.items[state->declarations_seen++];
        sp_body *body = body_of(state, said->object);
        if (said->trait == SP_FLOATS &&
            sp_exists_at(entity_of(step->scene, body->id), step->from)) {
            body->height = sp_berth_of(state, step->world, body, step->from).keel.y;
            body->afloat = said->time;
        }
        if (said->trait == SP_ABSORBS)
            body->soaking = said->duration;
        body->traits[said->trait] = said->amount;
    }
    forget_bodies(step);
    find_obstacles(step);
}

static double next_move(const sp_entity *entity, double time) {
    const sp_track *track = &entity->tracks[SP_POSITION];
    const uint32_t next = sp_count_until(track, time);
    const double start = next < track->count ? track->items[next].start : INFINITY;
    return next > 0 && track->items[next - 1].end > time ? fmin(start, track->items[next - 1].end)
                                                         : start;
}

double sp_bodies_next_change(const sp_water_step *step) {
    const sp_water_state *state = step->state;
    const sp_water_record *record = step->scene->effects->water;
    const uint32_t seen = sp_count_until(&record->declarations, step->from);
    double next =
        seen < record->declarations.count ? record->declarations.items[seen].time : INFINITY;
    sp_each(body, &state->bodies) {
        const sp_entity *entity = entity_of(step->scene, body->id);
        next = fmin(next, entity->destroyed);
        if (body->traits[SP_FLOATS] > 0 || body->traits[SP_ABSORBS] > 0)
            next = fmin(next, next_move(entity, step->from));
        if (body->traits[SP_OBSTRUCTS] == 0 || state->reaches.count == 0)
            continue;
        const double still = sp_still_until(step->scene, entity, step->from);
        const double watch = fmax(WATCH, 1e-4 * step->from);
        next = fmin(next, still > step->from ? still : step->from + watch);
    }
    return next;
}

sp_targets sp_targets_within(const sp_water_step *step, sp_vec3 low, sp_vec3 high) {
    sp_targets targets = {0};
    sp_indices alive = {0};
    sp_lifetimes_at(&step->scene->lifetimes, step->from, &alive);
    if (alive.count > MOST_SEARCHED) {
        alive.count = 0;
        sp_each(body, &step->state->bodies) {
            *sp_push(&alive) = body->id;
        }
    }
    const sp_vec3 middle = sp_vec3_mix(low, high, 0.5);
    const double radius = sp_length_xz(sp_subtract(high, middle));
    sp_footprint footprint;
    sp_each(id, &alive) {
        if (stands(step, *id, &footprint) && top_area(&footprint) <= LARGEST_TOP &&
            sp_footprint_holds(&footprint, middle, radius))
            *sp_push(&targets) = (sp_target){*id, footprint};
    }
    sp_release(&alive);
    return targets;
}

void sp_adhere(const sp_water_step *step, const sp_targets *targets, sp_vec3 point, double radius,
               sp_parcel *parcel) {
    sp_each(target, targets) {
        const sp_footprint *footprint = &target->footprint;
        if (footprint->bottom > point.y + HIGHEST_SPLASH || footprint->top < point.y - radius ||
            !sp_footprint_holds(footprint, point, radius))
            continue;
        sp_body *body = body_of(step->state, target->id);
        const double hit = fmin(top_area(footprint) / (SP_PI * radius * radius), 1);
        const double share = body->traits[SP_ABSORBS] > 0 ? hit : CLINGING * hit;
        const double room = capacity_of(body, footprint) - body->held.volume;
        sp_parcel_add(&body->held, sp_parcel_take(parcel, fmin(share * parcel->volume, room)));
    }
}

// From whatever it stands in. What comes from a container or the sky is new to the balance.
static sp_parcel draw_up(const sp_water_step *step, const sp_berth *berth, double volume) {
    sp_water_state *state = step->state;
    const uint32_t cell = sp_cell_at(state->map, berth->keel.x, berth->keel.z);
    sp_puddle *puddle = sp_puddle_at(state, berth->keel);
    if (berth->in_container) {
        state->totals.poured += volume;
        return (sp_parcel){volume, sp_clean_water};
    }
    if (berth->stream < state->reaches.count)
        return sp_parcel_take(&state->reaches.items[berth->stream].water, volume);
    if (cell != SP_NO_CELL && state->map->hollow[cell] != SP_NO_BASIN)
        return sp_take_from_pond(state, state->map->hollow[cell], volume);
    return puddle ? sp_parcel_take(&puddle->water, volume) : (sp_parcel){0};
}

// Says whether it is in water or rain.
static bool absorb(const sp_water_step *step, sp_body *body, const sp_footprint *footprint) {
    const sp_berth berth = sp_berth_of(step->state, step->world, body, step->from);
    const double capacity = body->traits[SP_ABSORBS];
    const double rain = fmin(step->rain * step->duration * top_area(footprint),
                             fmax(capacity - body->held.volume, 0));
    step->state->totals.poured += rain;
    step->state->totals.rained += rain;
    sp_parcel_add(&body->held, (sp_parcel){rain, sp_clean_water});
    const double room = fmax(capacity - body->held.volume, 0);
    const double pace = step->duration < body->soaking ? step->duration / body->soaking : 1;
    if (berth.draught > 0)
        sp_parcel_add(&body->held, draw_up(step, &berth, fmin(room, capacity * pace)));
    return berth.draught > 0 || step->rain > 0;
}

void sp_soak_bodies(const sp_water_step *step) {
    sp_each(body, &step->state->bodies) {
        const sp_footprint footprint = sp_footprint_of(step->scene, body->id, step->from);
        if ((body->traits[SP_ABSORBS] > 0 && absorb(step, body, &footprint)) ||
            body->held.volume == 0)
            continue;
        const double depth = sp_drying_rate(&body->held.liquid, step->evaporation) * step->duration;
        step->state->totals.evaporated +=
            sp_parcel_take(&body->held, depth * skin_area(&footprint)).volume;
    }
}
