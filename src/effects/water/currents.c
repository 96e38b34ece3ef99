#include "effects/water/currents.h"

#include "base/angles.h"
#include "effects/water/lumps.h"

enum { SAMPLES = 2 }; // to each side, in the moving average

#define WINDOW 8.0       // depths to each side that it spans
#define FASTEST_POND 1.0 // m/s
#define CENTRING 0.5     // a second: how a stream draws what it carries to its middle

static void add_opening(sp_openings *openings, sp_basin_opening opening) {
    sp_basin_opening *place = &openings->items[MIN(openings->count, SP_MOST_OPENINGS - 1)];
    if (openings->count == SP_MOST_OPENINGS && fabs(place->flow) >= fabs(opening.flow))
        return;
    openings->count = MIN(openings->count + 1, SP_MOST_OPENINGS);
    for (; place > openings->items && fabs(place[-1].flow) < fabs(opening.flow); place--)
        *place = place[-1];
    *place = opening;
}

sp_openings sp_openings_of(const sp_water_state *state, uint32_t basin) {
    sp_openings openings = {0};
    const double overflow = state->pools.items[basin].overflow;
    const double level = sp_pond_shape(state, basin).level;
    if (overflow > 0)
        add_opening(
            &openings,
            (sp_basin_opening){sp_cell_point(state->map, state->map->basins.items[basin].outlet),
                               -overflow});
    sp_each(reach, &state->reaches) {
        const sp_course *course = reach->course;
        const sp_node *mouth = &course->nodes.items[reach->mouth];
        const bool falls = course->falls && reach->mouth + 1 == course->nodes.count;
        const sp_vec3 end =
            falls ? sp_cell_point(state->map, course->branches[0].cell) : mouth->point;
        if (reach->flow > 0 && reach->head >= mouth->effort && end.y < level &&
            course->hollow != SP_NO_BASIN && sp_pond_over(state, course->hollow) == basin)
            add_opening(&openings, (sp_basin_opening){end, reach->flow});
    }
    return openings;
}

// Each flow spreads through half a circle about its opening.
sp_vec3 sp_pond_current(const sp_openings *openings, sp_vec3 point, double depth) {
    sp_vec3 velocity = {0};
    for (int i = 0; i < openings->count; i++) {
        const sp_basin_opening *opening = &openings->items[i];
        const sp_vec3 away = {point.x - opening->point.x, 0, point.z - opening->point.z};
        const double spread = SP_PI * (sp_dot(away, away) + 0.1) * CLAMP(depth, 0.05, 0.5);
        velocity = sp_add(velocity, sp_times(away, opening->flow / spread));
    }
    const double speed = sp_length(velocity);
    return speed > FASTEST_POND ? sp_times(velocity, FASTEST_POND / speed) : velocity;
}

// The paper's Eq. 4: the deeper the stream, the less its surface follows the bumps of its bed.
sp_section sp_section_at(const sp_water_state *state, const sp_reach *reach, double effort) {
    const sp_channel_flow channel = sp_channel_for(reach->flow, &reach->water.liquid);
    const sp_station station = sp_station_at(reach->course, effort);
    const double speed = channel.pace * station.ease;
    const double depth = reach->flow / (channel.width * speed);
    const double bed = sp_terrain_height(state->terrain, station.point.x, station.point.z);
    double mean = 0;
    for (int i = -SAMPLES; i <= SAMPLES; i++) {
        const sp_vec3 at =
            sp_add(station.point, sp_times(station.direction, WINDOW * depth * i / SAMPLES));
        mean += (sp_terrain_height(state->terrain, at.x, at.z) - bed) / (2 * SAMPLES + 1);
    }
    const double level = bed + depth + CLAMP(mean, -depth / 2, depth);
    return (sp_section){{station.point.x, level, station.point.z},
                        sp_times(station.direction, speed),
                        channel.width,
                        depth};
}

// One that has reached a pond carries on under it, so that what it carries gets over the shore.
static double nearest_effort(const sp_reach *reach, sp_vec3 point) {
    const bool arrived = reach->head >= sp_effort_at(reach, reach->mouth);
    const sp_node *nodes = reach->course->nodes.items;
    const sp_node *nearest = &nodes[reach->first];
    double least = INFINITY;
    for (const sp_node *node = nearest; node <= &nodes[reach->last]; node++) {
        const sp_vec3 away = {point.x - node->point.x, 0, point.z - node->point.z};
        if (sp_dot(away, away) < least) {
            least = sp_dot(away, away);
            nearest = node;
        }
    }
    const sp_station station = sp_station_at(reach->course, nearest->effort);
    const double ahead =
        sp_dot(sp_subtract(point, station.point), station.direction) / station.ease;
    return CLAMP(nearest->effort + ahead, reach->tail,
                 arrived ? nodes[reach->last].effort : reach->head);
}

static void sound_streams(const sp_water_state *state, sp_vec3 point, uint32_t hollow,
                          sp_sounding *found) {
    double nearest = INFINITY;
    const double still = found->level;
    sp_each(reach, &state->reaches) {
        if (reach->flow == 0 || reach->head <= reach->tail || reach->course->hollow != hollow)
            continue;
        const sp_section section = sp_section_at(state, reach, nearest_effort(reach, point));
        const sp_vec3 inward = {section.point.x - point.x, 0, section.point.z - point.z};
        const double off = sp_length(inward);
        if (off > (section.width + sp_cell_side(state->map)) / 2 || off >= nearest ||
            section.point.y <= still)
            continue;
        nearest = off;
        *found = (sp_sounding){section.point.y, reach->water.liquid.density,
                               sp_add(section.velocity, sp_times(inward, CENTRING)),
                               (uint32_t)(reach - state->reaches.items)};
    }
}

sp_sounding sp_sound(const sp_water_state *state, sp_vec3 point) {
    sp_sounding found = {-INFINITY, SP_WATER_DENSITY, {0, 0, 0}, UINT32_MAX};
    const uint32_t cell = sp_cell_at(state->map, point.x, point.z);
    const double ground = sp_terrain_height(state->terrain, point.x, point.z);
    const sp_puddle *puddle =
        sp_is_level_ground(state->map, cell) ? sp_puddle_at(state, point) : NULL;
    if (puddle) {
        found.level = puddle->centre.y + sp_puddle_depth(puddle);
        found.density = puddle->water.liquid.density;
    } else if (cell != SP_NO_CELL && sp_level_over(state, state->map->hollow[cell]) > ground) {
        const uint32_t basin = sp_pond_over(state, state->map->hollow[cell]);
        const sp_openings openings = sp_openings_of(state, basin);
        found.level = sp_pond_shape(state, basin).level;
        found.density = state->pools.items[basin].water.liquid.density;
        found.velocity = sp_pond_current(&openings, point, found.level - ground);
    }
    if (cell != SP_NO_CELL)
        sound_streams(state, point, state->map->hollow[cell], &found);
    return found;
}
