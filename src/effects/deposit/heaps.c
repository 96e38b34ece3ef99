#include "effects/deposit/heaps.h"

#include "base/random.h"
#include "scene/drape.h"

enum { MOST_WIDENINGS = 40 };

#define SMALLEST_CELL 4.0   // metres, of the spatial hash
#define SNAP 0.25           // metres within which a load falls on the tip of an earlier cone
#define SNAP_SHARE 0.05     // or this share of the earlier cone's reach
#define SMALLEST_LOAD 1e-12 // m³
#define FINEST 1e-10 // the least radius of a cone, as a share of its distance from the origin

// The spacing is a power of two that gives from GRID_NODES nodes along the radius to twice as many.
enum { GRID_NODES = 18, GRID_SIDE = 80 };

// The nodes on which a new cone's volume is summed, in a disc about its axis. Nodes are fixed in
// the world, so the next load makes up what one load misses between nodes. Floats count in
// spacings, from the axis and from `base`.
struct sp_quadrature_grid {
    double x, z, base;
    double radius, spacing;
    int rows, columns; // `columns` is a multiple of 4
    float xs[GRID_SIDE], zs[GRID_SIDE];
    float heights[GRID_SIDE][GRID_SIDE];
    float thresholds[GRID_SIDE * GRID_SIDE], distances[GRID_SIDE * GRID_SIDE];
};

// Rows are processed this many nodes at a time, which the compiler turns into one vector.
enum { GROUP = 4 };

// Starts a grid with the bare ground. `terrain` may be NULL.
static void start_grid(sp_quadrature_grid *grid, sp_vec3 axis, double radius,
                       const sp_terrain *terrain) {
    int exponent = 0;
    frexp(radius / GRID_NODES, &exponent);
    const double spacing = ldexp(0.5, exponent);
    const double left = floor((axis.x - radius) / spacing);
    const double near = floor((axis.z - radius) / spacing);
    grid->x = axis.x;
    grid->z = axis.z;
    grid->base = sp_terrain_height(terrain, axis.x, axis.z);
    grid->radius = radius;
    grid->spacing = spacing;
    grid->rows = (int)(2 * radius / spacing) + 2;
    grid->columns = (grid->rows + GROUP - 1) / GROUP * GROUP;
    for (int i = 0; i < grid->columns; i++) {
        grid->xs[i] = (float)(left + i - axis.x / spacing);
        grid->zs[i] = (float)(near + i - axis.z / spacing);
    }
    memset(grid->heights, 0, (size_t)grid->rows * sizeof *grid->heights);
    for (int row = 0; terrain && row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++) {
            const double ground =
                sp_terrain_height(terrain, (left + column) * spacing, (near + row) * spacing);
            grid->heights[row][column] = (float)((ground - grid->base) / spacing);
        }
}

static int index_near(const sp_quadrature_grid *grid, const float *places, float place) {
    return (int)CLAMP(place - places[0], 0, (float)(grid->rows - 1));
}

static void add_cone_to_grid(sp_quadrature_grid *grid, const sp_cone *cone) {
    const float x = (float)((cone->apex[0] - grid->x) / grid->spacing);
    const float z = (float)((cone->apex[2] - grid->z) / grid->spacing);
    const float apex = (float)((cone->apex[1] - grid->base) / grid->spacing);
    const float reach = (float)(cone->reach / grid->spacing);
    const float slope = (float)cone->slope;
    const int left = index_near(grid, grid->xs, x - reach) / GROUP * GROUP;
    const int right = index_near(grid, grid->xs, x + reach);
    const int last_row = index_near(grid, grid->zs, z + reach);
    for (int row = index_near(grid, grid->zs, z - reach); row <= last_row; row++) {
        const float aside = grid->zs[row] - z;
        for (int first = left; first <= right; first += GROUP) {
            float *restrict heights = &grid->heights[row][first];
            float along[GROUP];
            memcpy(along, &grid->xs[first], sizeof along);
            for (int i = 0; i < GROUP; i++) {
                const float distance = sqrtf((along[i] - x) * (along[i] - x) + aside * aside);
                const float height = apex - slope * distance;
                heights[i] = ((distance <= reach) & (height > heights[i])) ? height : heights[i];
            }
        }
    }
}

// A node's threshold is the height of the apex at which the cone starts to cover the node.
static int find_thresholds(sp_quadrature_grid *grid, float slope) {
    const float radius = (float)(grid->radius / grid->spacing);
    int count = 0;
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->rows; column++) {
            const float distance =
                sqrtf(grid->xs[column] * grid->xs[column] + grid->zs[row] * grid->zs[row]);
            grid->thresholds[count] = grid->heights[row][column] + slope * distance;
            grid->distances[count] = distance;
            count += distance <= radius;
        }
    return count;
}

// Finds the cone that holds a volume over the grid's heights, within the disc, by solving Σ
// max(apex − threshold, 0) = volume. Each round drops the nodes that the last round left bare.
static sp_cone solve_cone(sp_quadrature_grid *grid, double slope, double volume) {
    const double spacing = grid->spacing;
    int count = find_thresholds(grid, (float)slope);
    double apex = INFINITY;
    float toe = 0;
    for (int before = 0; count != before;) {
        double sum = 0;
        before = apex < INFINITY ? count : -1;
        const int candidates = count;
        count = 0;
        for (int i = 0; i < candidates; i++) {
            const float threshold = grid->thresholds[i];
            if (threshold > apex)
                continue;
            sum += threshold;
            grid->thresholds[count] = threshold;
            grid->distances[count++] = grid->distances[i];
        }
        if (count == 0)
            break;
        apex = (volume / (spacing * spacing * spacing) + sum) / count;
    }
    for (int i = 0; i < count; i++)
        toe = MAX(toe, grid->distances[i]);
    return (sp_cone){{grid->x, grid->base + apex * spacing, grid->z}, slope, (toe + 1) * spacing};
}

void sp_heaps_release(sp_heaps *heaps) {
    sp_release(&heaps->mounds);
    sp_release(&heaps->index.links);
    sp_release(&heaps->index.buckets);
    sp_release(&heaps->near);
    sp_dispose(&heaps->grid, free);
}

// The radius of the cone that a volume makes on level ground, to within a quarter.
static double radius_for(double volume, double slope) {
    double radius = 1e-5;
    while (SP_PI / 3 * slope * radius * radius * radius < volume)
        radius *= 1.25;
    return radius;
}

static double cell_side(int tier) {
    return SMALLEST_CELL * (1 << 2 * tier);
}

static uint32_t cell_at(int tier, double column, double row) {
    return (uint32_t)SP_HASH_VALUES((uint64_t)tier, column + 0, row + 0);
}

static uint32_t *bucket_of(const sp_mound_index *index, uint32_t cell) {
    return &index->buckets.items[cell & (index->buckets.count - 1)];
}

static void link_mound(sp_mound_index *index, const sp_mound *mound) {
    const sp_cone *cone = &mound->cone;
    sp_mound_link *link = sp_push(&index->links);
    *link = (sp_mound_link){cone->apex[0], cone->apex[2], cone->reach, 0, SP_NOT_FOUND};
    if (sp_is_buried(mound))
        return;
    int tier = 0;
    while (tier < SP_MOUND_TIERS - 1 && cell_side(tier) < cone->reach)
        tier++;
    index->reaches[tier] = fmax(index->reaches[tier], cone->reach);
    link->cell = cell_at(tier, floor(link->x / cell_side(tier)), floor(link->z / cell_side(tier)));
    link->next = *bucket_of(index, link->cell);
    *bucket_of(index, link->cell) = index->links.count - 1;
}

static void unlink_mound(sp_mound_index *index, uint32_t number) {
    uint32_t *at = bucket_of(index, index->links.items[number].cell);
    while (*at != number)
        at = &index->links.items[*at].next;
    *at = index->links.items[number].next;
}

// The index is built again when it is next used.
static void clear_index(sp_mound_index *index) {
    index->links.count = index->buckets.count = 0;
    memset(index->reaches, 0, sizeof index->reaches);
}

static void update_index(sp_heaps *heaps) {
    sp_mound_index *index = &heaps->index;
    if (index->buckets.count <= heaps->mounds.count) {
        clear_index(index);
        uint32_t count = 16;
        while (count <= heaps->mounds.count)
            count *= 2;
        while (index->buckets.count < count)
            *sp_push(&index->buckets) = SP_NOT_FOUND;
    }
    while (index->links.count < heaps->mounds.count)
        link_mound(index, &heaps->mounds.items[index->links.count]);
}

static bool comes_within(const sp_mound_link *link, sp_vec3 place, double distance) {
    const double x = link->x - place.x;
    const double z = link->z - place.z;
    return x * x + z * z <= (link->reach + distance) * (link->reach + distance);
}

// Adds a tier's cones to `near`. Returns false if there are more cells to search than mounds.
static bool search_tier(sp_heaps *heaps, int tier, sp_vec3 place, double distance) {
    const sp_mound_index *index = &heaps->index;
    const double side = cell_side(tier);
    const double range = 1.001 * (distance + index->reaches[tier]);
    const double left = floor((place.x - range) / side);
    const double near = floor((place.z - range) / side);
    const double columns = floor((place.x + range) / side) - left + 1;
    const double rows = floor((place.z + range) / side) - near + 1;
    if (!(columns * rows <= heaps->mounds.count))
        return false;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const uint32_t cell = cell_at(tier, left + column, near + row);
            for (uint32_t i = *bucket_of(index, cell); i != SP_NOT_FOUND;
                 i = index->links.items[i].next)
                if (index->links.items[i].cell == cell &&
                    comes_within(&index->links.items[i], place, distance))
                    *sp_push(&heaps->near) = i;
        }
    return true;
}

// Lists the cones that show within a distance of a place, in no order and perhaps more than once.
static void find_near(sp_heaps *heaps, sp_vec3 place, double distance) {
    bool searched = true;
    heaps->near.count = 0;
    for (int tier = 0; tier < SP_MOUND_TIERS && searched; tier++)
        searched = heaps->index.reaches[tier] == 0 || search_tier(heaps, tier, place, distance);
    if (searched)
        return;
    heaps->near.count = 0;
    for (uint32_t i = 0; i < heaps->mounds.count; i++)
        if (!sp_is_buried(&heaps->mounds.items[i]) &&
            comes_within(&heaps->index.links.items[i], place, distance))
            *sp_push(&heaps->near) = i;
}

static int compare_numbers(const void *first, const void *second) {
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

// Snaps the point to the tip of a cone close by. Returns how far the heap under the point extends.
static double snap_to_tip(sp_heaps *heaps, sp_vec3 *point) {
    const sp_cone *top = NULL;
    const sp_cone *tip = NULL;
    double height = -INFINITY;
    find_near(heaps, *point, 0);
    if (heaps->near.count > 1) // so that the older cone wins a tie
        qsort(heaps->near.items, heaps->near.count, sizeof *heaps->near.items, compare_numbers);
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
    sp_each(number, &heaps->near) {
        sp_mound *older = &heaps->mounds.items[*number];
        if (sp_is_buried(older) || !buries(&mound->cone, &older->cone, heaps->grid->spacing))
            continue;
        older->buried = mound->born;
        unlink_mound(&heaps->index, *number);
    }
}

// The disc that is searched widens until the cone's toe is inside it.
static sp_cone find_cone(sp_heaps *heaps, const sp_terrain *terrain, sp_vec3 axis, double slope,
                         double volume) {
    double radius = 1.2 * fmax(snap_to_tip(heaps, &axis), radius_for(volume, slope));
    radius = fmax(radius, FINEST * (fabs(axis.x) + fabs(axis.z)));
    for (int round = 0;; round++) {
        start_grid(heaps->grid, axis, radius, terrain);
        find_near(heaps, axis, radius);
        sp_each(number, &heaps->near) {
            add_cone_to_grid(heaps->grid, &heaps->mounds.items[*number].cone);
        }
        const sp_cone cone = solve_cone(heaps->grid, slope, volume);
        if (cone.reach + heaps->grid->spacing / 2 < radius || round == MOST_WIDENINGS)
            return cone;
        radius *= 1.5;
    }
}

void sp_heaps_tip(sp_heaps *heaps, const sp_scene *scene, const sp_landing *landing,
                  const sp_deposit_material *material, double time) {
    const double volume = landing->rate * (time - landing->start);
    if (!(volume > SMALLEST_LOAD))
        return;
    if (!heaps->grid)
        heaps->grid = sp_new(sp_quadrature_grid, 1);
    update_index(heaps);
    const sp_mound mound = {.born = time,
                            .buried = INFINITY,
                            .cone = find_cone(heaps, sp_terrain_at(scene, time), landing->point,
                                              material->slope, volume),
                            .material = *material,
                            .heaped = sp_heaped(heaps) + volume,
                            .fluid = landing->fluid};
    bury(heaps, &mound);
    *sp_push(&heaps->mounds) = mound;
}

void sp_heaps_rewind(sp_heaps *heaps, double time) {
    const uint32_t born = sp_count_until(&heaps->mounds, time);
    if (born == heaps->mounds.count)
        return;
    heaps->mounds.count = born;
    sp_each(mound, &heaps->mounds) {
        if (mound->buried > time)
            mound->buried = INFINITY;
    }
    clear_index(&heaps->index);
}

void sp_heaps_copy_at(sp_heaps *to, const sp_heaps *from, double time) {
    to->mounds.count = 0;
    clear_index(&to->index);
    const uint32_t born = sp_count_until(&from->mounds, time);
    for (uint32_t i = 0; i < born; i++) {
        if (from->mounds.items[i].buried <= time)
            continue;
        *sp_push(&to->mounds) = from->mounds.items[i];
        sp_last(&to->mounds)->buried = INFINITY;
    }
}

uint64_t sp_hash_cone(uint64_t hash, const sp_cone *cone) {
    for (int axis = 0; axis < 3; axis++)
        hash = sp_hash_number(hash, cone->apex[axis]);
    return sp_hash_number(sp_hash_number(hash, cone->slope), cone->reach);
}
