// What a mass touches, and what holds it up.
#include "effects/paste/body.h"

#define BENEATH 0.25F // the sine of the least angle by which a support is below

// In diameters. A long drag holds masses apart for many seconds, and so counts as a touch.
static float touching_of(const sp_stride *stride) {
    return MAX(1.1F * stride->link.elastic_reach, 0.55F * stride->link.viscous_reach);
}

unsigned sp_bearing(const sp_stride *stride, const sp_member *upper, const sp_member *lower) {
    const float distance = sqrtf(sp_squared_distance(upper->position, lower->position));
    if (distance > touching_of(stride) * (upper->radius + lower->radius))
        return 0;
    float rise = 0;
    for (int axis = 0; axis < 3; axis++)
        rise += (upper->position[axis] - lower->position[axis]) * stride->around.up[axis];
    return SP_TOUCHES | (rise > BENEATH * distance ? SP_RESTS : 0);
}

void sp_find_touching(const sp_body *body, const sp_stride *stride, const sp_neighbours *grid,
                      const sp_member *own) {
    const float range = touching_of(stride) * (own->radius + body->state.extremes.largest / 2);
    body->shop->kernel->find(grid, own->position, range, body->shop->spots);
}

unsigned sp_feel_surface(const sp_body *body, const sp_stride *stride, uint32_t surface,
                         const sp_member *own) {
    return body->shop->kernel->feel(&stride->around.conditions.surfaces[surface], stride->around.up,
                                    own->position, own->radius * stride->link.elastic_reach);
}

unsigned sp_feel_surfaces(const sp_body *body, const sp_stride *stride, const sp_member *own) {
    unsigned felt = 0;
    for (uint32_t i = 0; i < stride->around.conditions.surface_count; i++)
        felt |= sp_feel_surface(body, stride, i, own);
    return felt;
}

unsigned sp_feel_sleepers(const sp_body *body, const sp_stride *stride, const sp_member *own) {
    unsigned felt = 0;
    sp_find_touching(body, stride, &body->asleep, own);
    sp_each(spot, body->shop->spots) {
        const sp_member other = sp_member_at(&body->asleep, *spot);
        felt |= sp_bearing(stride, own, &other);
    }
    return felt;
}
