#include "effects/paste/contacts.h"

#define SUPPORT_SINE 0.25F // the sine of the least angle by which a support is below

// In diameters. A long viscous reach holds masses apart for many seconds, so it counts as contact.
static float contact_distance(const sp_paste_step *step) {
    return MAX(1.1F * step->link.elastic_reach, 0.55F * step->link.viscous_reach);
}

unsigned sp_mass_contact(const sp_paste_step *step, const sp_grid_member *upper,
                         const sp_grid_member *lower) {
    const float distance = sqrtf(sp_squared_distance(upper->position, lower->position));
    if (distance > contact_distance(step) * (upper->radius + lower->radius))
        return 0;
    float rise = 0;
    for (int axis = 0; axis < 3; axis++)
        rise += (upper->position[axis] - lower->position[axis]) * step->environment.up[axis];
    return SP_CONTACT_TOUCHING | (rise > SUPPORT_SINE * distance ? SP_CONTACT_RESTING : 0);
}

void sp_find_touching(const sp_paste_body *body, const sp_paste_step *step,
                      const sp_hash_grid *grid, const sp_grid_member *own) {
    const float range = contact_distance(step) * (own->radius + body->state.extremes.largest / 2);
    body->scratch->kernel->find(grid, own->position, range, body->scratch->slots);
}

unsigned sp_surface_contact(const sp_paste_body *body, const sp_paste_step *step, uint32_t surface,
                            const sp_grid_member *own) {
    return body->scratch->kernel->contact(&step->environment.conditions.surfaces[surface],
                                          step->environment.up, own->position,
                                          own->radius * step->link.elastic_reach);
}

unsigned sp_surfaces_contact(const sp_paste_body *body, const sp_paste_step *step,
                             const sp_grid_member *own) {
    unsigned contact = 0;
    for (uint32_t i = 0; i < step->environment.conditions.surface_count; i++)
        contact |= sp_surface_contact(body, step, i, own);
    return contact;
}

unsigned sp_sleepers_contact(const sp_paste_body *body, const sp_paste_step *step,
                             const sp_grid_member *own) {
    unsigned contact = 0;
    sp_find_touching(body, step, &body->asleep, own);
    sp_each(slot, body->scratch->slots) {
        const sp_grid_member other = sp_member_at(&body->asleep, *slot);
        contact |= sp_mass_contact(step, own, &other);
    }
    return contact;
}

typedef struct coordinate_range {
    float low, high;
} coordinate_range;

// The range of one unit coordinate, within a box and through a step.
static coordinate_range span_of(const sp_collider *collider, int axis, const float middle[3],
                                const float half[3]) {
    coordinate_range span = {INFINITY, -INFINITY};
    const float *rows[] = {collider->start.rows[axis], collider->end.rows[axis]};
    for (size_t i = 0; i < SP_COUNT_OF(rows); i++) {
        const float *row = rows[i];
        const float value = row[0] * middle[0] + row[1] * middle[1] + row[2] * middle[2] + row[3];
        const float spread =
            fabsf(row[0]) * half[0] + fabsf(row[1]) * half[1] + fabsf(row[2]) * half[2];
        span = (coordinate_range){MIN(span.low, value - spread), MAX(span.high, value + spread)};
    }
    return span;
}

static bool overlaps(coordinate_range span, float reach) {
    return span.low <= reach && span.high >= -reach;
}

bool sp_collider_nears_page(const sp_conditions *conditions, const sp_collider *collider,
                            const sp_page *page, sp_vec3 origin, float margin) {
    if (!page || page->asleep == 0)
        return false;
    float middle[3];
    float half[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = (page->low[axis] + page->high[axis]) / 2;
        half[axis] = (page->high[axis] - page->low[axis]) / 2 + margin;
    }
    sp_shift(middle, middle, page->origin, origin);
    const coordinate_range depth = span_of(collider, 2, middle, half);
    if (collider->kind == SP_PLANE)
        return collider >= conditions->sinks ? depth.high >= 0 : overlaps(depth, 0);
    const float reach = collider->kind == SP_BLOB ? 3 : 1;
    return collider->outside || (overlaps(depth, sp_is_flat(collider->kind) ? 0 : reach) &&
                                 overlaps(span_of(collider, 0, middle, half), reach) &&
                                 overlaps(span_of(collider, 1, middle, half), reach));
}
