#include "effects/deposit/heaps.h"

#include "base/random.h"
#include "scene/drape.h"

enum { MOST_WIDENINGS = 40 };

#define SNAP 0.25           // metres within which a load falls on the tip of an earlier cone
#define SNAP_SHARE 0.05     // or this share of that cone's reach
#define SMALLEST_LOAD 1e-12 // m³
#define FINEST 1e-10        // of a place's distance from the origin, for the radius of a cone there

void sp_heaps_release(sp_heaps *heaps) {
    sp_release(&heaps->mounds);
    sp_release(&heaps->showing);
    sp_release(&heaps->near);
    sp_dispose(&heaps->nodes, free);
}

// Of the cone that a volume makes on level ground, to within a quarter.
static double radius_for(double volume, double slope) {
    double radius = 1e-5;
    while (SP_PI / 3 * slope * radius * radius * radius < volume)
        radius *= 1.25;
    return radius;
}

// Lists the cones that come within a distance of a place.
static void find_near(sp_heaps *heaps, sp_vec3 place, double distance) {
    heaps->near.count = 0;
    sp_each(number, &heaps->showing) {
        const sp_cone *cone = &heaps->mounds.items[*number].cone;
        const double x = cone->apex[0] - place.x;
        const double z = cone->apex[2] - place.z;
        if (x * x + z * z <= (cone->reach + distance) * (cone->reach + distance))
            *sp_push(&heaps->near) = *number;
    }
}

// Moves the point to the tip of a cone close by. Gives how far the heap under it runs on.
static double aim(sp_heaps *heaps, sp_vec3 *point) {
    const sp_cone *top = NULL;
    const sp_cone *tip = NULL;
    double height = -INFINITY;
    find_near(heaps, *point, 0);
    sp_each(number, &heaps->near) {
        const sp_cone *cone = &heaps->mounds.items[*number].cone;
        const double distance = sp_cone_distance(cone, point->x, point->z);
        if (cone->apex[1] - cone->slope * distance > height) {
            height = cone->apex[1] - cone->slope * distance;
            top = cone;
        }
        if (distance <= fmax(fmin(SNAP, cone->reach / 2), SNAP_SHARE * cone->reach) &&
            (!tip || distance < sp_cone_distance(tip, point->x, point->z)))
            tip = cone;
    }
    if (tip)
        *point = sp_vec3_load(tip->apex);
    return tip ? tip->reach : top ? top->reach - sp_cone_distance(top, point->x, point->z) : 0;
}

static bool buries(const sp_cone *cone, const sp_cone *older, double spacing) {
    const double distance = sp_cone_distance(cone, older->apex[0], older->apex[2]);
    const double over = cone->apex[1] - cone->slope * distance - older->apex[1];
    return over >= fmax(cone->slope - older->slope, 0) * older->reach &&
           older->reach <= cone->reach + 2 * spacing;
}

static void bury(sp_heaps *heaps, const sp_mound *mound) {
    const uint32_t *near = heaps->near.items;
    uint32_t next = 0;
    uint32_t kept = 0;
    sp_each(number, &heaps->showing) {
        sp_mound *older = &heaps->mounds.items[*number];
        const bool is_near = next < heaps->near.count && near[next] == *number;
        next += is_near;
        if (is_near && buries(&mound->cone, &older->cone, heaps->nodes->spacing))
            older->buried = mound->born;
        else
            heaps->showing.items[kept++] = *number;
    }
    heaps->showing.count = kept;
}

// The disc that is searched widens until the cone's toe is inside it.
static sp_cone find_cone(sp_heaps *heaps, const sp_terrain *terrain, sp_vec3 axis, double slope,
                         double volume) {
    double radius = 1.2 * fmax(aim(heaps, &axis), radius_for(volume, slope));
    radius = fmax(radius, FINEST * (fabs(axis.x) + fabs(axis.z)));
    for (int round = 0;; round++) {
        sp_sounding_open(heaps->nodes, axis, radius, terrain);
        find_near(heaps, axis, radius);
        sp_each(number, &heaps->near) {
            sp_sounding_lay(heaps->nodes, &heaps->mounds.items[*number].cone);
        }
        const sp_cone cone = sp_sounding_solve(heaps->nodes, slope, volume);
        if (cone.reach + heaps->nodes->spacing / 2 < radius || round == MOST_WIDENINGS)
            return cone;
        radius *= 1.5;
    }
}

void sp_heaps_tip(sp_heaps *heaps, const sp_scene *scene, const sp_landing *landing,
                  const sp_stuff *stuff, double time) {
    const double volume = landing->rate * (time - landing->start);
    if (!(volume > SMALLEST_LOAD))
        return;
    if (!heaps->nodes)
        heaps->nodes = sp_new(sp_sounding, 1);
    const sp_mound mound = {
        .born = time,
        .buried = INFINITY,
        .cone = find_cone(heaps, sp_terrain_at(scene, time), landing->point, stuff->slope, volume),
        .stuff = *stuff,
        .heaped = sp_heaped(heaps) + volume,
        .fluid = landing->fluid};
    bury(heaps, &mound);
    *sp_push(&heaps->showing) = heaps->mounds.count;
    *sp_push(&heaps->mounds) = mound;
}

void sp_heaps_copy_at(sp_heaps *to, const sp_heaps *from, double time) {
    to->mounds.count = to->showing.count = 0;
    const uint32_t born = sp_count_until(&from->mounds, time);
    for (uint32_t i = 0; i < born; i++) {
        if (from->mounds.items[i].buried <= time)
            continue;
        *sp_push(&to->showing) = to->mounds.count;
        *sp_push(&to->mounds) = from->mounds.items[i];
        sp_last(&to->mounds)->buried = INFINITY;
    }
}

uint64_t sp_hash_cone(uint64_t hash, const sp_cone *cone) {
    for (int axis = 0; axis < 3; axis++)
        hash = sp_hash_number(hash, cone->apex[axis]);
    return sp_hash_number(sp_hash_number(hash, cone->slope), cone->reach);
}
