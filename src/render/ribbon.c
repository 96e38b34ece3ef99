#include "render/ribbon.h"

#include "render/triangle.h"

// The most that the edge turns between two sections, in radians.
static const double smooth_turn = SP_PI / 10;

typedef struct leg {
    sp_vec3 from, to; // from the road's first point
    double heading;   // of its right-hand side, from +X toward +Z
    double length;    // on plan
} leg;

typedef struct builder {
    sp_ribbon ribbon;
    double half_width, along;
    const sp_terrain *terrain;
    float wear;
} builder;

static sp_vec3 level_vector(double heading, double length) {
    return (sp_vec3){cos(heading) * length, 0, sin(heading) * length};
}

static void add_section(builder *work, sp_vec3 middle, sp_vec3 left, sp_vec3 right) {
    for (int across = -2; across <= 2; across++) {
        const sp_vec3 aside = across < 0 ? left : sp_times(right, across > 0);
        sp_ribbon_vertex *vertex = sp_push(&work->ribbon.vertices);
        *vertex = (sp_ribbon_vertex){.across = (float)across,
                                     .aside = {(float)aside.x, (float)aside.z},
                                     .along = (float)work->along,
                                     .wear = work->wear};
        sp_vec3_store_floats(vertex->middle, middle);
    }
}

// The two edges close round the end: `sweep` is 1 to start a road and -1 to finish it.
static void add_end(builder *work, sp_vec3 middle, double heading, int sweep) {
    const int steps = (int)round(SP_PI / 2 / smooth_turn);
    work->wear = 0;
    for (int i = 0; i <= steps; i++) {
        const double swing = smooth_turn * (sweep > 0 ? steps - i : -i);
        add_section(work, middle, level_vector(heading - swing, -1),
                    level_vector(heading + swing, 1));
    }
    work->wear = 1;
}

// Long legs are cut up, to follow the terrain, and as a distant road is widened vertex by vertex.
static void add_straight(builder *work, const leg *way) {
    const sp_terrain *terrain = work->terrain;
    const double step =
        terrain ? MIN(terrain->spacing[0], terrain->spacing[1]) : 6 * work->half_width;
    const int steps = (int)CLAMP(way->length / step, 1, terrain ? 4096 : 32);
    for (int i = 1; i < steps; i++) {
        work->along += way->length / steps;
        add_section(work, sp_vec3_mix(way->from, way->to, (double)i / steps),
                    level_vector(way->heading, -1), level_vector(way->heading, 1));
    }
    work->along += way->length / steps;
}

// The outer edge swings round the corner. The inner edges meet in a mitre, unless that would reach
// past the middle of a leg: then they swing too, and the road overlaps itself.
static void add_corner(builder *work, const leg *in, const leg *out) {
    const double turn = remainder(out->heading - in->heading, 2 * SP_PI);
    const sp_vec3 mitre = level_vector(in->heading + turn / 2, 1 / cos(turn / 2));
    if (fabs(turn) < smooth_turn) {
        add_section(work, in->to, sp_times(mitre, -1), mitre);
        return;
    }
    const double room = MIN(MIN(in->length, out->length) / 2, 4 * work->half_width);
    const bool fits = fabs(tan(turn / 2)) * work->half_width <= room;
    const int steps = (int)ceil(fabs(turn) / smooth_turn);
    for (int i = 0; i <= steps; i++) {
        const sp_vec3 swung = level_vector(in->heading + turn * i / steps, 1);
        const sp_vec3 inner = fits ? mitre : swung;
        add_section(work, in->to, sp_times(turn > 0 ? swung : inner, -1), turn > 0 ? inner : swung);
    }
}

static leg leg_between(sp_vec3 from, sp_vec3 to) {
    const sp_vec3 step = sp_subtract(to, from);
    return (leg){from, to, atan2(step.x, -step.z), hypot(step.x, step.z)};
}

static void add_sections(builder *work, const sp_road *road) {
    const sp_vec3 origin = sp_vec3_load(road->points[0]);
    leg last = {0};
    for (size_t i = 1; i < road->point_count; i++) {
        const leg next = leg_between(sp_subtract(sp_vec3_load(road->points[i - 1]), origin),
                                     sp_subtract(sp_vec3_load(road->points[i]), origin));
        if (next.length == 0)
            continue;
        if (last.length > 0)
            add_corner(work, &last, &next);
        else
            add_end(work, next.from, next.heading, 1);
        add_straight(work, &next);
        last = next;
    }
    if (last.length > 0)
        add_end(work, last.to, last.heading, -1);
}

// Joins each section to the next, between the vertices `lane` and `lane + 1` of each.
static void add_lanes(sp_ribbon *ribbon, uint32_t first_lane, uint32_t second_lane) {
    enum { NEXT = SP_SECTION_VERTICES };
    static const uint32_t quad[] = {0, 1, NEXT, NEXT, 1, NEXT + 1};
    for (uint32_t section = 0; section + NEXT < ribbon->vertices.count; section += NEXT)
        for (size_t i = 0; i < 2 * SP_COUNT_OF(quad); i++)
            *sp_push(&ribbon->indices) = section + (i < 6 ? first_lane : second_lane) + quad[i % 6];
}

static double ground_aside(const sp_ribbon_vertex *vertex, const sp_road *road,
                           const sp_terrain *terrain, double spread) {
    const double *origin = road->points[0];
    return sp_terrain_height(terrain, origin[0] + vertex->middle[0] + vertex->aside[0] * spread,
                             origin[2] + vertex->middle[2] + vertex->aside[1] * spread) -
           origin[1];
}

// Lays a draped road on the ground, and stands the feet of any other's banks there.
static void settle(sp_ribbon_vertex *vertex, const sp_road *road, const sp_terrain *terrain) {
    const double ground = ground_aside(vertex, road, terrain, road->width / 2);
    if (road->draped)
        vertex->middle[1] = (float)ground;
    const double height =
        road->draped ? 0 : vertex->middle[1] - ground_aside(vertex, road, terrain, 0);
    // A terrain that is fitted to a road still misses it by a little.
    vertex->height = (float)(terrain && height < 0.5 ? 0 : height);
    if (fabsf(vertex->across) > 1 && vertex->height != 0)
        vertex->middle[1] = (float)ground_aside(vertex, road, terrain,
                                                road->width / 2 + SP_BANK_SPREAD * fabs(height));
}

sp_ribbon sp_ribbon_build(const sp_road *road, const sp_terrain *terrain) {
    builder work = {.half_width = road->width / 2, .terrain = terrain};
    add_sections(&work, road);
    sp_ribbon *ribbon = &work.ribbon;
    add_lanes(ribbon, 1, 2);
    ribbon->surface_index_count = ribbon->indices.count;

    double bank = 0;
    sp_each(vertex, &ribbon->vertices) {
        settle(vertex, road, terrain);
        bank = MAX(bank, fabsf(vertex->height));
        ribbon->sunken |= vertex->height < -0.01F;
        ribbon->radius = MAX(ribbon->radius, sp_length(sp_vec3_widen(vertex->middle)));
    }
    ribbon->radius += 3 * road->width + 4 * SP_BANK_SPREAD * bank;
    if (bank > 0.01)
        add_lanes(ribbon, 0, 3);
    return *ribbon;
}

void sp_ribbon_release(sp_ribbon *ribbon) {
    sp_release(&ribbon->vertices);
    sp_release(&ribbon->indices);
}
