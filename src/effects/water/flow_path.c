#include "effects/water/flow_path.h"

#include "base/angles.h"

enum { BEARINGS = 11, MIDDLE_BEARING = BEARINGS / 2 }; // directions searched for a fork
enum { SMOOTHING = 2, STRAIGHT_START = 3 }; // nodes each side in the average; nodes before a fork

#define BEARING_STEP 18.0 // degrees
#define LEAST_SHARE 0.1   // a branch that would take less of the flow is ignored
#define LEAST_DIVIDE 0.01 // metres by which the ground between two branches stands over the bed
#define STEEP 1.2         // water leaves a slope of 50 degrees
#define LEAST_DROP 0.5
#define LEAST_SLOPE 0.001 // of a stream's surface, over a flat
#define FRICTION 0.3      // Darcy's factor for shallow water on rough earth
#define LAMINAR 24.0      // the factor also gains this much over the Reynolds number q/ν
#define WIDTH 4.0         // metres, at 1 m³/s
#define LEAST_WIDTH 0.05
#define USUAL_SLOPE_ROOT 0.3 // a slope of 2.7%

static sp_vec3 horizontal(sp_vec3 v) {
    return (sp_vec3){v.x, 0, v.z};
}

// The horizontal direction from a few nodes before the path's end to `next`.
static sp_vec3 heading_of(const sp_flow_path *path, sp_vec3 next) {
    const sp_path_node *last = sp_last(&path->nodes);
    const sp_path_node *earlier = last - MIN(path->nodes.count - 1, 4);
    return sp_normalize(horizontal(sp_subtract(next, earlier->point)));
}

static double steepness(const sp_drainage *map, uint32_t cell) {
    if (map->downhill[cell] == SP_NO_CELL)
        return 0;
    const uint32_t next = map->downhill[cell];
    const sp_vec3 step = sp_subtract(sp_cell_point(map, next), sp_cell_point(map, cell));
    return -step.y / sp_length_xz(step);
}

// Ends the path in a waterfall if the ground drops steeply, and returns whether it did.
static bool ends_at_waterfall(sp_flow_path *path, const sp_drainage *map) {
    const uint32_t brink = sp_last(&path->nodes)->cell;
    uint32_t foot = brink;
    while (steepness(map, foot) > STEEP)
        foot = map->downhill[foot];
    path->falls = map->grid.heights[brink] - map->grid.heights[foot] >= LEAST_DROP;
    if (path->falls)
        path->branches[path->branch_count++] = (sp_path_branch){.share = 1, .cell = foot};
    return path->falls;
}

bool sp_footprint_contains(const sp_object_footprint *footprint, sp_vec3 point, double margin) {
    const sp_vec3 *corners = footprint->corners;
    const sp_vec3 from = horizontal(sp_subtract(point, corners[0]));
    for (int side = 1; side < 4; side += 2) {
        const sp_vec3 edge = horizontal(sp_subtract(corners[side], corners[0]));
        const double along = sp_dot(from, sp_normalize(edge));
        if (along < -margin || along > sp_length(edge) + margin)
            return false;
    }
    return true;
}

// The branch round one `side` of an obstacle. `share` is set to the sideways distance.
static sp_path_branch branch_round(const sp_drainage *map, const sp_object_footprint *footprint,
                                   const sp_path_node *from, sp_vec3 ahead, sp_vec3 side,
                                   double clearance) {
    const sp_vec3 here = from->point;
    double aside = -INFINITY;
    double nearest = INFINITY;
    double farthest = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const sp_vec3 corner = sp_subtract(footprint->corners[i], here);
        aside = fmax(aside, sp_dot(corner, side));
        nearest = fmin(nearest, sp_dot(corner, ahead));
        farthest = fmax(farthest, sp_dot(corner, ahead));
    }
    const sp_vec3 abreast = sp_add(here, sp_times(side, aside + clearance));
    sp_path_branch branch = {
        .share = fmax(aside, 0),
        .via = {here, sp_add(abreast, sp_times(ahead, nearest - clearance / 2))},
        .via_count = 2};
    const sp_vec3 past = sp_add(abreast, sp_times(ahead, farthest + sp_cell_side(map, from->cell)));
    branch.cell = sp_cell_at(map, past.x, past.z);
    return branch;
}

// Splits the path at an obstacle that `next` runs into, and returns whether it did. The shorter way
// round takes more flow. A stream passes under a raised obstacle and over a submerged obstacle.
static bool ends_at_obstacle(sp_flow_path *path, const sp_drainage *map, sp_vec3 next, double width,
                             double depth, const sp_object_footprints *obstacles) {
    const sp_vec3 here = sp_last(&path->nodes)->point;
    const sp_vec3 ahead = heading_of(path, next);
    const double spacing = sp_cell_side(map, sp_last(&path->nodes)->cell);
    const double clearance = (width + spacing) / 2;
    const sp_vec3 probe = sp_add(next, sp_times(ahead, clearance));
    sp_each(footprint, obstacles) {
        if (!sp_footprint_contains(footprint, probe, spacing / 4) ||
            footprint->top <= next.y + depth || footprint->bottom > next.y + depth + spacing)
            continue;
        for (int sign = -1; sign <= 1; sign += 2) {
            const sp_vec3 side = {-sign * ahead.z, 0, sign * ahead.x};
            const sp_path_branch branch =
                branch_round(map, footprint, sp_last(&path->nodes), ahead, side, clearance);
            if (branch.cell != SP_NO_CELL && sp_cell_height(map, branch.cell) < here.y)
                path->branches[path->branch_count++] = branch;
        }
        sp_path_branch *branches = path->branches;
        const double across = branches[0].share + branches[1].share;
        branches[0].share = path->branch_count == 2 && across > 0 ? branches[1].share / across : 1;
        branches[1].share = 1 - branches[0].share;
        return path->branch_count > 0;
    }
    return false;
}

// Splits the path if two channels lie ahead with a divide between, and returns whether it did. Each
// channel's share is proportional to the square root of its slope.
static bool ends_at_fork(sp_flow_path *path, const sp_drainage *map, double width, double depth) {
    const sp_vec3 here = sp_last(&path->nodes)->point;
    const sp_vec3 ahead = heading_of(path, here);
    const double radius = fmax(width, 3 * sp_cell_side(map, sp_last(&path->nodes)->cell));
    sp_path_branch channels[2] = {0};
    int channel = 0;
    for (int i = 0; i < BEARINGS; i++) {
        const sp_sine_cosine turn = sp_sincos((i - MIDDLE_BEARING) * BEARING_STEP);
        const sp_vec3 direction = {radius * (ahead.x * turn.cosine - ahead.z * turn.sine), 0,
                                   radius * (ahead.x * turn.sine + ahead.z * turn.cosine)};
        const uint32_t cell = sp_cell_at(map, here.x + direction.x, here.z + direction.z);
        if (cell == SP_NO_CELL)
            return false;
        const double drop = here.y - sp_cell_height(map, cell);
        if (drop < -LEAST_DIVIDE && channels[0].share > 0)
            channel = 1;
        const double midway = sp_terrain_height(map->grid.terrain, here.x + direction.x / 2,
                                                here.z + direction.z / 2);
        if (drop > 0 && sqrt(drop) > channels[channel].share && midway < here.y + depth)
            channels[channel] = (sp_path_branch){sqrt(drop), {here}, 1, cell};
    }
    const double both = channels[0].share + channels[1].share;
    if (fmin(channels[0].share, channels[1].share) <= LEAST_SHARE * both)
        return false;
    channels[0].share /= both;
    channels[1].share = 1 - channels[0].share;
    memcpy(path->branches, channels, sizeof channels);
    path->branch_count = 2;
    return true;
}

// Newton's method, as libm's last bits differ between machines.
static double cube_root(double value) {
    if (value <= 0)
        return 0;
    int exponent = 0;
    frexp(value, &exponent);
    double root = ldexp(1, exponent / 3);
    for (int i = 0; i < 6; i++)
        root = (2 * root + value / (root * root)) / 3;
    return root;
}

// Gravity along the slope S balances friction where v³ = 8·g·S·q/f, for q m³/s on each metre.
sp_channel_flow sp_channel_for(double flow, const sp_liquid *liquid) {
    const double width = LEAST_WIDTH + WIDTH * sqrt(flow);
    const double q = fmax(flow, 1e-12) / width;
    const double friction = FRICTION + LAMINAR * SP_WATER_VISCOSITY * liquid->viscosity / q;
    return (sp_channel_flow){width, cube_root(8 * SP_GRAVITY * q / friction)};
}

// The slope down from a cell's neighbour in one direction to its neighbour in another.
static double fall_across(const sp_drainage *map, uint32_t cell, int from, int to) {
    const sp_vec3 step = sp_subtract(sp_cell_point(map, sp_neighbour(map, cell, to)),
                                     sp_cell_point(map, sp_neighbour(map, cell, from)));
    return -step.y / sp_length_xz(step);
}

static sp_vec3 downhill_at(const sp_drainage *map, uint32_t cell) {
    return sp_normalize((sp_vec3){fall_across(map, cell, SP_MINUS_X, SP_PLUS_X), 0,
                                  fall_across(map, cell, SP_MINUS_Z, SP_PLUS_Z)});
}

// Always taking the steepest neighbour would align streams with the grid. Of the nearly steepest
// neighbours, this picks the cell that best cancels the path's `deviation` from the fall line.
static uint32_t next_cell(const sp_drainage *map, uint32_t cell, double *deviation) {
    const sp_vec3 here = sp_cell_point(map, cell);
    const sp_vec3 downhill = downhill_at(map, cell);
    uint32_t best = map->downhill[cell];
    const sp_vec3 steepest = sp_subtract(sp_cell_point(map, best), here);
    const double enough = 0.7 * steepest.y / sp_length_xz(steepest);
    double least = *deviation + sp_cross(downhill, steepest).y;
    for (int direction = 0; direction < SP_NEIGHBOURS && enough < 0; direction++) {
        const uint32_t beside = sp_neighbour(map, cell, direction);
        const sp_vec3 step = sp_subtract(sp_cell_point(map, beside), here);
        const double off = *deviation + sp_cross(downhill, step).y;
        if (map->hollow[beside] == map->hollow[cell] && step.y < enough * sp_length_xz(step) &&
            fabs(off) < fabs(least)) {
            best = beside;
            least = off;
        }
    }
    *deviation = CLAMP(least, -sp_cell_side(map, cell), sp_cell_side(map, cell));
    return best;
}

// Adds the nodes that lead through a branch's waypoints to the branch's cell.
static void add_waypoints(sp_flow_path *path, const sp_drainage *map, const sp_path_branch *start) {
    const sp_vec3 goal = sp_cell_point(map, start->cell);
    double height = INFINITY;
    for (uint32_t i = 0; i < start->via_count; i++) {
        const sp_vec3 to = i + 1 < start->via_count ? start->via[i + 1] : goal;
        const double length = sp_length_xz(sp_subtract(to, start->via[i]));
        const int count = (int)fmin(floor(length / sp_cell_side(map, start->cell) + 0.75), 256);
        for (int k = 0; k < count; k++) {
            sp_vec3 point = sp_vec3_mix(start->via[i], to, (double)k / count);
            height =
                fmax(fmin(height, sp_terrain_height(map->grid.terrain, point.x, point.z)), goal.y);
            point.y = height;
            *sp_push(&path->nodes) = (sp_path_node){.point = point, .cell = SP_NO_CELL};
        }
    }
}

// Smooths a path with a moving average (the paper's "internal flow"). The ends do not move.
static void smooth(sp_flow_path *path) {
    const int count = (int)path->nodes.count;
    sp_path_node *nodes = path->nodes.items;
    SP_AUTOFREE sp_path_node *raw = sp_duplicate(nodes, path->nodes.count * sizeof *nodes);
    sp_vec3 before = raw[0].point;
    for (int i = 1; i < count; i++) {
        const int window = MIN(SMOOTHING, MIN(i, count - 1 - i));
        sp_vec3 offset = {0};
        for (int k = i - window; k <= i + window; k++)
            offset = sp_add(offset, sp_subtract(raw[k].point, raw[i].point));
        const sp_vec3 mean = sp_add(raw[i].point, sp_times(offset, 1.0 / (2 * window + 1)));
        const double length = fmax(sp_distance(before, mean), 1e-6);
        const double slope = fmax((before.y - mean.y) / length, LEAST_SLOPE);
        nodes[i].point = (sp_vec3){mean.x, raw[i].point.y, mean.z};
        nodes[i].along = nodes[i - 1].along + length;
        nodes[i].travel_time = nodes[i - 1].travel_time + length / cube_root(slope);
        before = mean;
    }
}

sp_flow_path *sp_flow_path_trace(const sp_drainage *map, const sp_path_branch *start,
                                 sp_channel_flow channel, double flow,
                                 const sp_object_footprints *obstacles) {
    sp_flow_path *path = sp_new_zeroed(sp_flow_path, 1);
    path->references = 1;
    path->hollow = map->hollow[start->cell];
    add_waypoints(path, map, start);
    const double depth = flow / (channel.width * channel.unit_speed * USUAL_SLOPE_ROOT);
    double deviation = 0;
    for (uint32_t cell = start->cell, taken = 0;; taken++) {
        *sp_push(&path->nodes) = (sp_path_node){.point = sp_cell_point(map, cell), .cell = cell};
        if (map->downhill[cell] == SP_NO_CELL || ends_at_waterfall(path, map))
            break;
        cell = next_cell(map, cell, &deviation);
        const sp_vec3 next = sp_cell_point(map, cell);
        if (obstacles &&
            (ends_at_obstacle(path, map, next, channel.width, depth, obstacles) ||
             (taken >= STRAIGHT_START && ends_at_fork(path, map, channel.width, depth))))
            break;
    }
    smooth(path);
    return path;
}

// Renumbers a cell for another map. Returns whether the cell is there, and drains the same way.
static bool move_cell(const sp_drainage *from, const sp_drainage *to, uint32_t *cell) {
    if (*cell == SP_NO_CELL)
        return true;
    const uint32_t below = from->downhill[*cell];
    *cell = sp_same_cell(from, to, *cell);
    if (*cell == SP_NO_CELL || (below == SP_NO_CELL) != (to->downhill[*cell] == SP_NO_CELL))
        return false;
    return below == SP_NO_CELL ||
           sp_vec3_equal(sp_cell_point(from, below), sp_cell_point(to, to->downhill[*cell]));
}

sp_flow_path *sp_flow_path_moved(const sp_flow_path *path, const sp_drainage *from,
                                 const sp_drainage *to) {
    sp_flow_path *moved = sp_duplicate(path, sizeof *path);
    moved->references = 1;
    moved->nodes.items = sp_duplicate(path->nodes.items, path->nodes.count * sizeof(sp_path_node));
    moved->nodes.capacity = path->nodes.count;
    bool is_same = true;
    sp_each(node, &moved->nodes) {
        is_same = is_same && move_cell(from, to, &node->cell);
    }
    for (uint32_t i = 0; i < moved->branch_count; i++)
        is_same = is_same && move_cell(from, to, &moved->branches[i].cell);
    if (!is_same) {
        sp_flow_path_unref(moved);
        return NULL;
    }
    moved->hollow = to->hollow[sp_last(&moved->nodes)->cell];
    return moved;
}

void sp_flow_path_unref(sp_flow_path *path) {
    if (--path->references > 0)
        return;
    sp_release(&path->nodes);
    free(path);
}

sp_path_station sp_station_at(const sp_flow_path *path, double travel_time) {
    if (path->nodes.count == 1)
        return (sp_path_station){path->nodes.items[0].point, {1, 0, 0}, 0, USUAL_SLOPE_ROOT};
    const uint32_t passed = sp_count_until(&path->nodes, travel_time);
    const sp_path_node *to = &path->nodes.items[CLAMP(passed, 1, path->nodes.count - 1)];
    const sp_path_node *from = to - 1;
    const double share = (travel_time - from->travel_time) / (to->travel_time - from->travel_time);
    return (sp_path_station){
        sp_vec3_mix(from->point, to->point, share),
        sp_normalize((sp_vec3){to->point.x - from->point.x, 0, to->point.z - from->point.z}),
        sp_mix(from->along, to->along, share),
        (to->along - from->along) / (to->travel_time - from->travel_time)};
}
