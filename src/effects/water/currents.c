#include "effects/water/currents.h"

#include "effects/water/standing_water.h"

enum { SAMPLES = 2 }; // to each side, in the moving average

#define WINDOW 8.0       // the average spans this many depths to each side
#define FASTEST_POND 1.0 // m/s
#define CENTRING 0.5     // 1/s: how fast a stream draws floating objects to its middle

static void add_point_flow(sp_pond_flows *flows, sp_point_flow source) {
    sp_point_flow *place = &flows->items[MIN(flows->count, SP_MOST_POND_FLOWS - 1)];
    if (flows->count == SP_MOST_POND_FLOWS && fabs(place->flow) >= fabs(source.flow))
        return;
    flows->count = MIN(flows->count + 1, SP_MOST_POND_FLOWS);
    for (; place > flows->items && fabs(place[-1].flow) < fabs(source.flow); place--)
        *place = place[-1];
    *place = source;
}

sp_pond_flows sp_pond_flows_of(const sp_water_state *state, uint32_t basin) {
    sp_pond_flows flows = {0};
    const double overflow = state->ponds.items[basin].overflow;
    const double level = sp_pond_shape(state, basin).level;
    const sp_vec3 outlet = sp_cell_point(state->map, state->map->basins.items[basin].outlet);
    if (overflow > 0)
        add_point_flow(&flows, (sp_point_flow){outlet, -overflow});
    sp_each(reach, &state->reaches) {
        const sp_flow_path *path = reach->path;
        const sp_path_node *mouth = &path->nodes.items[reach->mouth];
        const bool falls = path->falls && reach->mouth + 1 == path->nodes.count;
        const sp_vec3 end =
            falls ? sp_cell_point(state->map, path->branches[0].cell) : mouth->point;
        if (reach->flow > 0 && reach->front >= mouth->travel_time && end.y < level &&
            path->hollow != SP_NO_BASIN && sp_pond_over(state, path->hollow) == basin)
            add_point_flow(&flows, (sp_point_flow){end, reach->flow});
    }
    return flows;
}

// Each flow spreads through half a circle about its inlet or outlet.
sp_vec3 sp_pond_current(const sp_pond_flows *flows, sp_vec3 point, double depth) {
    sp_vec3 velocity = {0};
    for (int i = 0; i < flows->count; i++) {
        const sp_point_flow *source = &flows->items[i];
        const sp_vec3 away = {point.x - source->point.x, 0, point.z - source->point.z};
        const double spread = SP_PI * (sp_dot(away, away) + 0.1) * CLAMP(depth, 0.05, 0.5);
        velocity = sp_add(velocity, sp_times(away, source->flow / spread));
    }
    const double speed = sp_length(velocity);
    return speed > FASTEST_POND ? sp_times(velocity, FASTEST_POND / speed) : velocity;
}

// The paper's Eq. 4: the deeper the stream, the less its surface follows the bumps of its bed.
sp_cross_section sp_section_at(const sp_water_state *state, const sp_reach *reach,
                               double travel_time) {
    const sp_channel_flow channel = sp_channel_for(reach->flow, &reach->water.liquid);
    const sp_path_station station = sp_station_at(reach->path, travel_time);
    const double speed = channel.unit_speed * station.slope_root;
    const double depth = reach->flow / (channel.width * speed);
    const double bed = sp_terrain_height(state->terrain, station.point.x, station.point.z);
    double mean = 0;
    for (int i = -SAMPLES; i <= SAMPLES; i++) {
        const sp_vec3 at =
            sp_add(station.point, sp_times(station.direction, WINDOW * depth * i / SAMPLES));
        mean += (sp_terrain_height(state->terrain, at.x, at.z) - bed) / (2 * SAMPLES + 1);
    }
    const double level = bed + depth + CLAMP(mean, -depth / 2, depth);
    const sp_vec3 middle = {station.point.x, level, station.point.z};
    return (sp_cross_section){middle, sp_times(station.direction, speed), channel.width, depth};
}

// The place on a reach nearest a point. A reach that has arrived at a pond continues under the
// pond, so that floating objects are carried over the shore.
static double nearest_travel_time(const sp_reach *reach, sp_vec3 point) {
    const bool arrived = reach->front >= sp_travel_time_at(reach, reach->mouth);
    const sp_path_node *nodes = reach->path->nodes.items;
    const sp_path_node *nearest = &nodes[reach->first];
    double least = INFINITY;
    for (const sp_path_node *node = nearest; node <= &nodes[reach->last]; node++) {
        const sp_vec3 away = {point.x - node->point.x, 0, point.z - node->point.z};
        if (sp_dot(away, away) < least) {
            least = sp_dot(away, away);
            nearest = node;
        }
    }
    const sp_path_station station = sp_station_at(reach->path, nearest->travel_time);
    const double ahead =
        sp_dot(sp_subtract(point, station.point), station.direction) / station.slope_root;
    return CLAMP(nearest->travel_time + ahead, reach->back,
                 arrived ? nodes[reach->last].travel_time : reach->front);
}

static void sample_streams(const sp_water_state *state, sp_vec3 point, uint32_t hollow,
                           sp_water_sample *found) {
    double nearest = INFINITY;
    const double still = found->level;
    sp_each(reach, &state->reaches) {
        if (reach->flow == 0 || reach->front <= reach->back || reach->path->hollow != hollow)
            continue;
        const sp_cross_section section =
            sp_section_at(state, reach, nearest_travel_time(reach, point));
        const sp_vec3 inward = {section.point.x - point.x, 0, section.point.z - point.z};
        const double off = sp_length(inward);
        if (off > (section.width + sp_cell_side(state->map, sp_last(&reach->path->nodes)->cell)) /
                      2 ||
            off >= nearest || section.point.y <= still)
            continue;
        nearest = off;
        *found = (sp_water_sample){section.point.y, reach->water.liquid.density,
                                   sp_add(section.velocity, sp_times(inward, CENTRING)),
                                   (uint32_t)(reach - state->reaches.items)};
    }
}

sp_water_sample sp_sample_water(const sp_water_state *state, sp_vec3 point) {
    sp_water_sample found = {-INFINITY, SP_WATER_DENSITY, {0, 0, 0}, UINT32_MAX};
    const uint32_t cell = sp_cell_at(state->map, point.x, point.z);
    const double ground = sp_terrain_height(state->terrain, point.x, point.z);
    const sp_puddle *puddle =
        sp_is_level_ground(state->map, cell) ? sp_puddle_at(state, point) : NULL;
    if (ground < sp_sea_level(state)) {
        found.level = sp_sea_level(state);
        return found;
    }
    if (puddle) {
        found.level = puddle->centre.y + sp_puddle_depth(puddle);
        found.density = puddle->water.liquid.density;
    } else if (cell != SP_NO_CELL && sp_level_over(state, state->map->hollow[cell]) > ground) {
        const uint32_t basin = sp_pond_over(state, state->map->hollow[cell]);
        const sp_pond_flows flows = sp_pond_flows_of(state, basin);
        found.level = sp_pond_shape(state, basin).level;
        found.density = state->ponds.items[basin].water.liquid.density;
        found.velocity = sp_pond_current(&flows, point, found.level - ground);
    }
    if (cell != SP_NO_CELL)
        sample_streams(state, point, state->map->hollow[cell], &found);
    return found;
}

double sp_waterfall_height(const sp_water_state *state, const sp_reach *reach) {
    const sp_flow_path *path = reach->path;
    const sp_path_node *brink = sp_last(&path->nodes);
    if (!path->falls || reach->flow == 0 || reach->front < brink->travel_time ||
        reach->mouth + 1 < path->nodes.count)
        return 0;
    const double foot = fmax(sp_cell_height(state->map, path->branches[0].cell),
                             sp_level_over(state, path->hollow));
    return fmax(brink->point.y - foot, 0);
}
