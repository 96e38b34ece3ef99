#include "effects/deposit/heaps.h"

#include "base/random.h"
#include "scene/drape.h"

// A cone is measured on the nodes of a lattice that is fixed in the world, so that what one load
// misses between nodes the next makes up. Its spacing is a power of two, for this many nodes or up
// to twice as many from the axis to the edge of the disc that is searched.
enum { NODES = 20, MOST_WIDENINGS = 40 };

#define SNAP 0.25         // metres within which a load falls on the tip of an earlier cone
#define SNAP_SHARE 0.04   // or this share of that cone's reach
#define SMALLEST_LOAD 1e-12 // m³

// The nodes around a new cone's axis.
typedef struct lattice {
    double x, z, radius, slope; // of the cone
    double spacing;
    double first[2]; // the place of node (0, 0), from the axis
    int side;
} lattice;

void sp_heaps_release(sp_heaps *heaps) {
    sp_release(&heaps->mounds);
    sp_release(&heaps->showing);
    sp_release(&heaps->near);
    sp_release(&heaps->sills);
}

static lattice lattice_about(sp_vec3 axis, double radius, double slope) {
    int exponent = 0;
    frexp(radius / NODES, &exponent);
    const double spacing = ldexp(0.5, exponent);
    const double first[2] = {floor((axis.x - radius) / spacing) * spacing - axis.x,
                             floor((axis.z - radius) / spacing) * spacing - axis.z};
    return (lattice){axis.x,  axis.z, radius, slope, spacing, {first[0], first[1]},
                     (int)(2 * radius / spacing) + 2};
}

static double place_of(const lattice *nodes, int axis, int index) {
    return nodes->first[axis] + index * nodes->spacing;
}

static int index_near(const lattice *nodes, int axis, double place) {
    return (int)CLAMP((place - nodes->first[axis]) / nodes->spacing, 0, nodes->side - 1);
}

static double distance_of(const lattice *nodes, int column, int row) {
    return sp_level_length((sp_vec3){place_of(nodes, 0, column), 0, place_of(nodes, 1, row)});
}

static void lay_cone(const lattice *nodes, const sp_cone *cone, double *heights) {
    const double x = cone->apex[0] - nodes->x;
    const double z = cone->apex[2] - nodes->z;
    const int left = index_near(nodes, 0, x - cone->reach);
    const int right = index_near(nodes, 0, x + cone->reach);
    const int last_row = index_near(nodes, 1, z + cone->reach);
    for (int row = index_near(nodes, 1, z - cone->reach); row <= last_row; row++)
        for (int column = left; column <= right; column++) {
            const double distance = sp_level_length(
                (sp_vec3){place_of(nodes, 0, column) - x, 0, place_of(nodes, 1, row) - z});
            const double height = cone->apex[1] - cone->slope * distance;
            double *node = &heights[row * nodes->side + column];
            *node = distance <= cone->reach && height > *node ? height : *node;
        }
}

// A node's sill is the height of the apex at which the cone comes to cover it.
static void find_sills(sp_heaps *heaps, const sp_terrain *terrain, const lattice *nodes) {
    heaps->sills.count = heaps->near.count = 0;
    for (int row = 0; row < nodes->side; row++)
        for (int column = 0; column < nodes->side; column++)
            *sp_push(&heaps->sills) =
                terrain ? sp_terrain_height(terrain, nodes->x + place_of(nodes, 0, column),
                                            nodes->z + place_of(nodes, 1, row))
                        : 0;
    sp_each(number, &heaps->showing) {
        const sp_cone *cone = &heaps->mounds.items[*number].cone;
        if (sp_cone_distance(cone, nodes->x, nodes->z) > cone->reach + nodes->radius)
            continue;
        *sp_push(&heaps->near) = *number;
        lay_cone(nodes, cone, heaps->sills.items);
    }
    double *sill = heaps->sills.items;
    for (int row = 0; row < nodes->side; row++)
        for (int column = 0; column < nodes->side; column++, sill++) {
            const double distance = distance_of(nodes, column, row);
            *sill = distance <= nodes->radius ? *sill + nodes->slope * distance : INFINITY;
        }
}

// Solves Σ max(apex − sill, 0) = depth. Each round drops the nodes that the last left bare.
static double find_apex(const sp_heaps *heaps, double depth) {
    double lowest = INFINITY;
    sp_each(sill, &heaps->sills) {
        lowest = MIN(lowest, *sill);
    }
    double rise = depth;
    for (uint32_t covered = UINT32_MAX;;) {
        double sum = 0;
        uint32_t count = 0;
        sp_each(sill, &heaps->sills) {
            const bool under = *sill - lowest <= rise;
            sum += under ? *sill - lowest : 0;
            count += under;
        }
        if (count >= covered || count == 0)
            return lowest + rise;
        covered = count;
        rise = (depth + sum) / count;
    }
}

// How far out the furthest node that it covers is.
static double find_toe(const sp_heaps *heaps, const lattice *nodes, double apex) {
    double toe = 0;
    for (int row = 0; row < nodes->side; row++)
        for (int column = 0; column < nodes->side; column++)
            if (heaps->sills.items[row * nodes->side + column] <= apex)
                toe = fmax(toe, distance_of(nodes, column, row));
    return toe;
}

// Of the cone that a volume makes on level ground, to within a quarter.
static double radius_for(double volume, double slope) {
    double radius = 1e-5;
    while (G_PI / 3 * slope * radius * radius * radius < volume)
        radius *= 1.25;
    return radius;
}

// Moves the point to the tip of a cone close by. Gives the reach of the highest cone under it.
static double aim(const sp_heaps *heaps, sp_vec3 *point) {
    const sp_cone *top = NULL;
    double height = -INFINITY;
    sp_each(number, &heaps->showing) {
        const sp_cone *cone = &heaps->mounds.items[*number].cone;
        const double distance = sp_cone_distance(cone, point->x, point->z);
        if (distance <= cone->reach && cone->apex[1] - cone->slope * distance > height) {
            height = cone->apex[1] - cone->slope * distance;
            top = cone;
        }
    }
    if (!top)
        return 0;
    const double distance = sp_cone_distance(top, point->x, point->z);
    if (distance > fmax(fmin(SNAP, top->reach / 2), SNAP_SHARE * top->reach))
        return top->reach - distance;
    *point = sp_vec3_load(top->apex);
    return top->reach;
}

static bool buries(const sp_cone *cone, const sp_cone *older, double spacing) {
    const double distance = sp_cone_distance(cone, older->apex[0], older->apex[2]);
    const double over = cone->apex[1] - cone->slope * distance - older->apex[1];
    return over >= fmax(cone->slope - older->slope, 0) * older->reach &&
           (older->reach <= cone->reach + 2 * spacing);
}

static void bury(sp_heaps *heaps, const sp_mound *mound, double spacing) {
    sp_each(number, &heaps->near) {
        sp_mound *older = &heaps->mounds.items[*number];
        if (buries(&mound->cone, &older->cone, spacing))
            older->buried = mound->born;
    }
    uint32_t kept = 0;
    sp_each(number, &heaps->showing) {
        if (heaps->mounds.items[*number].buried == INFINITY)
            heaps->showing.items[kept++] = *number;
    }
    heaps->showing.count = kept;
}

void sp_heaps_tip(sp_heaps *heaps, const sp_scene *scene, const sp_landing *landing,
                  const sp_stuff *stuff, double time) {
    const double volume = landing->rate * (time - landing->start);
    if (!(volume > SMALLEST_LOAD))
        return;
    const sp_terrain *terrain = sp_terrain_at(scene, time);
    const double slope = stuff->slope;
    sp_vec3 axis = landing->point;
    double radius = 1.2 * fmax(aim(heaps, &axis), radius_for(volume, slope));
    radius = fmax(radius, 1e-12 * NODES * (fabs(axis.x) + fabs(axis.z)));
    lattice nodes;
    double toe = 0;
    for (int round = 0; round < MOST_WIDENINGS; round++, radius *= 1.5) {
        nodes = lattice_about(axis, radius, slope);
        find_sills(heaps, terrain, &nodes);
        axis.y = find_apex(heaps, volume / (nodes.spacing * nodes.spacing));
        toe = find_toe(heaps, &nodes, axis.y) + nodes.spacing;
        if (toe + nodes.spacing / 2 < radius)
            break;
    }
    const sp_mound mound = {time,  INFINITY, {{axis.x, axis.y, axis.z}, slope, toe},
                            *stuff, sp_heaped(heaps) + volume, landing->fluid};
    bury(heaps, &mound, nodes.spacing);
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

double sp_heap_height(const sp_frame *frame, double x, double z) {
    double height = sp_terrain_height(frame->terrain, x, z);
    for (size_t i = 0; frame->deposits && i < frame->deposits->cone_count; i++) {
        const sp_cone *cone = &frame->deposits->cones[i];
        const double distance = sp_cone_distance(cone, x, z);
        if (distance <= cone->reach)
            height = fmax(height, cone->apex[1] - cone->slope * distance);
    }
    return height;
}
