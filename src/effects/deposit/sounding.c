#include "effects/deposit/sounding.h"
#include "base/memory.h"

// Rows are worked on this many nodes at a time, which the compiler turns into one vector.
enum { GROUP = 4 };

void sp_sounding_open(sp_sounding *nodes, sp_vec3 axis, double radius, const sp_terrain *terrain) {
    int exponent = 0;
    frexp(radius / SP_SOUNDING_NODES, &exponent);
    const double spacing = ldexp(0.5, exponent);
    const double left = floor((axis.x - radius) / spacing);
    const double near = floor((axis.z - radius) / spacing);
    nodes->x = axis.x;
    nodes->z = axis.z;
    nodes->base = sp_terrain_height(terrain, axis.x, axis.z);
    nodes->radius = radius;
    nodes->spacing = spacing;
    nodes->rows = (int)(2 * radius / spacing) + 2;
    nodes->columns = (nodes->rows + GROUP - 1) / GROUP * GROUP;
    for (int i = 0; i < nodes->columns; i++) {
        nodes->xs[i] = (float)(left + i - axis.x / spacing);
        nodes->zs[i] = (float)(near + i - axis.z / spacing);
    }
    memset(nodes->heights, 0, (size_t)nodes->rows * sizeof *nodes->heights);
    for (int row = 0; terrain && row < nodes->rows; row++)
        for (int column = 0; column < nodes->columns; column++) {
            const double ground =
                sp_terrain_height(terrain, (left + column) * spacing, (near + row) * spacing);
            nodes->heights[row][column] = (float)((ground - nodes->base) / spacing);
        }
}

static int index_near(const sp_sounding *nodes, const float *places, float place) {
    return (int)CLAMP(place - places[0], 0, (float)(nodes->rows - 1));
}

void sp_sounding_lay(sp_sounding *nodes, const sp_cone *cone) {
    const float x = (float)((cone->apex[0] - nodes->x) / nodes->spacing);
    const float z = (float)((cone->apex[2] - nodes->z) / nodes->spacing);
    const float apex = (float)((cone->apex[1] - nodes->base) / nodes->spacing);
    const float reach = (float)(cone->reach / nodes->spacing);
    const float slope = (float)cone->slope;
    const int left = index_near(nodes, nodes->xs, x - reach) / GROUP * GROUP;
    const int right = index_near(nodes, nodes->xs, x + reach);
    const int last_row = index_near(nodes, nodes->zs, z + reach);
    for (int row = index_near(nodes, nodes->zs, z - reach); row <= last_row; row++) {
        const float aside = nodes->zs[row] - z;
        for (int first = left; first <= right; first += GROUP) {
            float *restrict heights = &nodes->heights[row][first];
            float along[GROUP];
            memcpy(along, &nodes->xs[first], sizeof along);
            for (int i = 0; i < GROUP; i++) {
                const float distance = sqrtf((along[i] - x) * (along[i] - x) + aside * aside);
                const float height = apex - slope * distance;
                heights[i] = ((distance <= reach) & (height > heights[i])) ? height : heights[i];
            }
        }
    }
}

// A node's sill is the height of the apex at which the cone comes to cover it.
static int find_sills(sp_sounding *nodes, float slope) {
    const float radius = (float)(nodes->radius / nodes->spacing);
    int count = 0;
    for (int row = 0; row < nodes->rows; row++)
        for (int column = 0; column < nodes->rows; column++) {
            const float distance =
                sqrtf(nodes->xs[column] * nodes->xs[column] + nodes->zs[row] * nodes->zs[row]);
            nodes->sills[count] = nodes->heights[row][column] + slope * distance;
            nodes->distances[count] = distance;
            count += distance <= radius;
        }
    return count;
}

// Solves Σ max(apex − sill, 0) = volume. Each round drops the nodes that the last left bare.
sp_cone sp_sounding_solve(sp_sounding *nodes, double slope, double volume) {
    const double spacing = nodes->spacing;
    int count = find_sills(nodes, (float)slope);
    double apex = INFINITY;
    float toe = 0;
    for (int before = 0; count != before;) {
        double sum = 0;
        before = apex < INFINITY ? count : -1;
        const int candidates = count;
        count = 0;
        for (int i = 0; i < candidates; i++) {
            const float sill = nodes->sills[i];
            if (sill > apex)
                continue;
            sum += sill;
            nodes->sills[count] = sill;
            nodes->distances[count++] = nodes->distances[i];
        }
        if (count == 0)
            break;
        apex = (volume / (spacing * spacing * spacing) + sum) / count;
    }
    for (int i = 0; i < count; i++)
        toe = MAX(toe, nodes->distances[i]);
    return (sp_cone){
        {nodes->x, nodes->base + apex * spacing, nodes->z}, slope, (toe + 1) * spacing};
}
