#include "ground/roadbed.h"

#define STEEPEST_GRADE 1.0 // a steeper leg is a hoist or a fall, and not on the ground
#define HEADROOM 4.0       // metres; a route this far above another crosses it on a bridge

// Which route holds a sample.
typedef struct bed_claim {
    float outside; // how far the sample is outside the route's edge; below 0 within it
    uint32_t route;
} bed_claim;

typedef struct bed_raster {
    sp_terrain_draft *site;
    const sp_routes *routes;
    bed_claim *claims;
    double visits;
} bed_raster;

static bool prevails(const bed_raster *work, bed_claim newer, bed_claim older, double higher_by) {
    const bool is_road = work->routes->items[newer.route].is_road;
    if (is_road != work->routes->items[older.route].is_road)
        return is_road;
    if (newer.route != older.route && fabs(higher_by) > HEADROOM &&
        fmaxf(newer.outside, older.outside) < 0)
        return higher_by < 0;
    return newer.outside < older.outside;
}

static void offer(bed_raster *work, size_t sample, bed_claim newer, double height) {
    float *ground = &work->site->ground.values[sample];
    if (isnan(*ground) || prevails(work, newer, work->claims[sample], height - *ground)) {
        *ground = (float)height;
        work->claims[sample] = newer;
    }
}

// The ends count from the site's origin.
static void lay_piece(bed_raster *work, uint32_t number, sp_vec3 from, sp_vec3 to) {
    const sp_route *route = &work->routes->items[number];
    const sp_grid *ground = &work->site->ground;
    const double reach = sp_bed_reach(route, sp_widest_spacing(work->site));
    const sp_vec3 around = {reach, 0, reach};
    const sp_sample_rect rect =
        sp_samples_within(work->site, sp_subtract(sp_vec3_min(from, to), around),
                          sp_add(sp_vec3_max(from, to), around));
    const sp_vec3 along = {to.x - from.x, 0, to.z - from.z};
    const sp_vec3 to_share = sp_times(along, 1 / sp_dot(along, along));
    work->visits += 4 * sp_sample_count(rect);
    for (int row = rect.rows.first; row <= rect.rows.last; row++)
        for (int column = rect.columns.first; column <= rect.columns.last; column++) {
            const sp_vec3 place = sp_sample_place(work->site, column, row);
            const sp_vec3 away = {place.x - from.x, 0, place.z - from.z};
            const double projected = sp_dot(away, to_share);
            const double share = CLAMP(projected, 0, 1);
            const double distance = sp_distance(away, sp_times(along, share));
            if (distance <= reach)
                offer(work, (size_t)(sp_grid_at(ground, column, row) - ground->values),
                      (bed_claim){(float)(distance - route->width / 2), number},
                      sp_mix(from.y, to.y, share));
        }
}

// Rasterises a leg in short pieces, as the box around a long slanting leg is most of the grid.
static void lay_leg(bed_raster *work, uint32_t number, sp_vec3 from, sp_vec3 to) {
    const double run = sp_length_xz(sp_subtract(to, from));
    if (run == 0 || fabs(to.y - from.y) > STEEPEST_GRADE * run)
        return;
    const int pieces = (int)ceil(
        run / (4 * sp_bed_reach(&work->routes->items[number], sp_widest_spacing(work->site))));
    for (int i = 0; i < pieces && work->visits <= SP_MOST_VISITS; i++)
        lay_piece(work, number, sp_vec3_mix(from, to, (double)i / pieces),
                  sp_vec3_mix(from, to, (i + 1.0) / pieces));
}

// Points that lie closer together than the grid can show are passed over.
static void lay_route(bed_raster *work, uint32_t number) {
    const sp_polyline *line = &work->routes->items[number].line;
    sp_vec3 from = sp_subtract(line->points[0], work->site->origin);
    for (uint32_t i = 1; i < line->count; i++) {
        const sp_vec3 to = sp_subtract(line->points[i], work->site->origin);
        if (i + 1 == line->count || sp_distance(from, to) >= sp_widest_spacing(work->site)) {
            lay_leg(work, number, from, to);
            from = to;
        }
    }
}

bool sp_lay_beds(sp_terrain_draft *site, const sp_routes *routes) {
    bed_raster work = {site, routes, sp_new_zeroed(bed_claim, sp_grid_size(&site->ground)), 0};
    for (uint32_t number = 0; number < routes->count; number++)
        lay_route(&work, number);
    free(work.claims);
    return work.visits <= SP_MOST_VISITS;
}
