// Paste that has set keeps its shape on a moving surface. It rides, fixed in the surface's own
// coordinates, until that stops, goes, tips, drops away or brings it up against another.
#include "effects/paste/body.h"

#include <string.h>

// Sudden changes of velocity that shake a rider off, in metres a second.
#define HARDEST_DROP 1.F
#define HARDEST_JOLT 20.F

enum { NO_SURFACE = INT32_MAX };

static const sp_posed_obstacle *posed(const sp_body *body, uint32_t surface) {
    return &body->shop->collider_schedule.obstacles.items[surface];
}

static uint32_t mount_of(const sp_body *body, uint32_t surface) {
    return (uint32_t)(posed(body, surface)->obstacle - body->flow.record->bounces.items) + 1;
}

static uint32_t surface_of(const sp_body *body, const sp_stride *stride, uint32_t mount) {
    for (uint32_t i = 0; i < stride->around.conditions.surface_count; i++)
        if (mount_of(body, i) == mount)
            return i;
    return NO_SURFACE;
}

void sp_mount(const sp_body *body, sp_mass *mass, uint32_t surface, bool from_start) {
    const sp_transform *transform =
        from_start ? &posed(body, surface)->start : &posed(body, surface)->end;
    const sp_vec3 place = {mass->position[0], mass->position[1], mass->position[2]};
    const sp_vec3 away = sp_add(sp_subtract(body->state.origin, transform->origin), place);
    sp_vec3_store_floats(mass->anchor, sp_unapply(&transform->inverse, away));
    mass->mount = mount_of(body, surface);
    mass->links = SP_UNCOUNTED_LINKS;
}

// The rider at the end of the step.
static sp_member carried(const sp_body *body, const sp_stride *stride, const sp_mass *mass,
                         uint32_t surface) {
    const sp_transform *end = &posed(body, surface)->end;
    const sp_vec3 unit = {mass->anchor[0], mass->anchor[1], mass->anchor[2]};
    sp_member rider = {.radius = mass->radius};
    sp_vec3_store_floats(rider.position, sp_add(sp_subtract(end->origin, body->state.origin),
                                                sp_apply(&end->axes, unit)));
    for (int axis = 0; axis < 3; axis++) {
        const float *row = stride->around.conditions.surfaces[surface].motion.rows[axis];
        rider.velocity[axis] =
            row[0] * mass->anchor[0] + row[1] * mass->anchor[1] + row[2] * mass->anchor[2] + row[3];
    }
    return rider;
}

static bool meets_another(const sp_body *body, const sp_stride *stride, const sp_member *rider,
                          uint32_t surface) {
    const sp_id carrier = posed(body, surface)->obstacle->carrier;
    for (uint32_t i = 0; i < stride->around.conditions.surface_count; i++)
        if (posed(body, i)->obstacle->carrier != carrier &&
            (sp_feel_surface(body, stride, i, rider) != 0))
            return true;
    return false;
}

static bool can_ride(const sp_body *body, const sp_stride *stride, const sp_mass *mass,
                     uint32_t surface) {
    const sp_member rider = carried(body, stride, mass, surface);
    const float *normal = stride->around.conditions.surfaces[surface].end.rows[2];
    float level = 0;
    float drop = 0;
    for (int axis = 0; axis < 3; axis++) {
        level += normal[axis] * stride->around.up[axis];
        drop += (mass->velocity[axis] - rider.velocity[axis]) * stride->around.up[axis];
    }
    return fabsf(level) > SP_STEEPEST_REST && drop < HARDEST_DROP &&
           sp_squared_distance(mass->velocity, rider.velocity) < HARDEST_JOLT * HARDEST_JOLT &&
           !meets_another(body, stride, &rider, surface);
}

static void come_loose(sp_mass *mass, double time) {
    mass->mount = 0;
    mass->anchored = time;
    memcpy(mass->anchor, mass->position, sizeof mass->anchor);
}

void sp_try_mounting(const sp_body *body, const sp_stride *stride, sp_mass *mass) {
    const sp_member own = sp_member_from(mass);
    uint32_t surface = NO_SURFACE;
    for (uint32_t i = 0; i < stride->around.conditions.surface_count; i++)
        if (sp_feel_surface(body, stride, i, &own) & SP_CARRIED)
            surface = MIN(surface, i);
    sp_find_touching(body, stride, &body->shop->awake, &own);
    sp_each(spot, body->shop->spots) {
        const sp_member rider = sp_member_at(&body->shop->awake, *spot);
        if (sp_bearing(stride, &own, &rider) & SP_RESTS)
            surface = MIN(surface, surface_of(body, stride, rider.number));
    }
    if (surface == NO_SURFACE || meets_another(body, stride, &own, surface))
        return;
    sp_mount(body, mass, surface, false);
    memcpy(mass->velocity, carried(body, stride, mass, surface).velocity, sizeof mass->velocity);
}

void sp_body_dismount(sp_body *body, const sp_stride *stride) {
    bool any_slept = false;
    sp_each(mass, &body->state.awake) {
        if (!mass->mount)
            continue;
        const uint32_t surface = surface_of(body, stride, mass->mount);
        if (surface != NO_SURFACE &&
            !sp_barrier_moves(&stride->around.conditions.surfaces[surface])) {
            sp_body_lull(body, mass);
            any_slept = true;
        } else if (surface == NO_SURFACE || !can_ride(body, stride, mass, surface)) {
            come_loose(mass, stride->from);
        }
    }
    if (any_slept)
        sp_body_drop_idle(body);
}

void sp_body_carry(sp_body *body, const sp_stride *stride) {
    sp_each(mass, &body->state.awake) {
        if (!mass->mount)
            continue;
        const sp_member rider = carried(body, stride, mass, surface_of(body, stride, mass->mount));
        body->state.touched = body->state.step;
        mass->sunk = body->shop->kernel->sinks(&stride->around, mass->position, rider.position);
        memcpy(mass->position, rider.position, sizeof mass->position);
        memcpy(mass->velocity, rider.velocity, sizeof mass->velocity);
    }
}
