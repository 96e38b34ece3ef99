#include "render/road_mesh.h"

#include "render/mesh_info.h"

// The most that the edge turns between two sections, in radians.
static const double smooth_turn = SP_PI / 10;

typedef struct road_segment {
    sp_vec3 from, to; // from the road's first point
    double heading;   // of the right-hand side, from +X toward +Z
    double length;    // horizontal
} road_segment;

typedef struct road_builder {
    sp_road_mesh mesh;
    double half_width, along;
    const sp_terrain *terrain;
    float wear;
} road_builder;

static sp_vec3 level_vector(double heading, double length) {
    return (sp_vec3){cos(heading) * length, 0, sin(heading) * length};
}

static void add_section(road_builder *builder, sp_vec3 middle, sp_vec3 left, sp_vec3 right) {
    for (int across = -2; across <= 2; across++) {
        const sp_vec3 aside = across < 0 ? left : sp_times(right, across > 0);
        sp_road_vertex *vertex = sp_push(&builder->mesh.vertices);
        *vertex = (sp_road_vertex){.across = (float)across,
                                   .aside = {(float)aside.x, (float)aside.z},
                                   .along = (float)builder->along,
                                   .wear = builder->wear};
        sp_vec3_store_floats(vertex->middle, middle);
    }
}

// A round cap: `sweep` is 1 to start a road and -1 to finish it.
static void add_cap(road_builder *builder, sp_vec3 middle, double heading, int sweep) {
    const int steps = (int)round(SP_PI / 2 / smooth_turn);
    builder->wear = 0;
    for (int i = 0; i <= steps; i++) {
        const double swing = smooth_turn * (sweep > 0 ? steps - i : -i);
        add_section(builder, middle, level_vector(heading - swing, -1),
                    level_vector(heading + swing, 1));
    }
    builder->wear = 1;
}

// Long segments are subdivided to follow the terrain, and as a distant road is widened per vertex.
static void add_straight(road_builder *builder, const road_segment *segment) {
    const sp_terrain *terrain = builder->terrain;
    const double step =
        terrain ? MIN(terrain->spacing[0], terrain->spacing[1]) : 6 * builder->half_width;
    const int steps = (int)CLAMP(segment->length / step, 1, terrain ? 4096 : 32);
    for (int i = 1; i < steps; i++) {
        builder->along += segment->length / steps;
        add_section(builder, sp_vec3_mix(segment->from, segment->to, (double)i / steps),
                    level_vector(segment->heading, -1), level_vector(segment->heading, 1));
    }
    builder->along += segment->length / steps;
}

// The outer edge makes a round join. The inner edges meet in a mitre, unless the mitre would reach
// past the middle of a segment: then the inner edge is round too, and the road overlaps itself.
static void add_join(road_builder *builder, const road_segment *in, const road_segment *out) {
    const double turn = remainder(out->heading - in->heading, 2 * SP_PI);
    const sp_vec3 mitre = level_vector(in->heading + turn / 2, 1 / cos(turn / 2));
    if (fabs(turn) < smooth_turn) {
        add_section(builder, in->to, sp_times(mitre, -1), mitre);
        return;
    }
    const double room = MIN(MIN(in->length, out->length) / 2, 4 * builder->half_width);
    const bool fits = fabs(tan(turn / 2)) * builder->half_width <= room;
    const int steps = (int)ceil(fabs(turn) / smooth_turn);
    for (int i = 0; i <= steps; i++) {
        const sp_vec3 swung = level_vector(in->heading + turn * i / steps, 1);
        const sp_vec3 inner = fits ? mitre : swung;
        add_section(builder, in->to, sp_times(turn > 0 ? swung : inner, -1),
                    turn > 0 ? inner : swung);
    }
}

static road_segment segment_between(sp_vec3 from, sp_vec3 to) {
    const sp_vec3 step = sp_subtract(to, from);
    return (road_segment){from, to, atan2(step.x, -step.z), hypot(step.x, step.z)};
}

static void add_sections(road_builder *builder, const sp_road *road) {
    const sp_vec3 origin = sp_vec3_load(road->points[0]);
    road_segment last = {0};
    for (size_t i = 1; i < road->point_count; i++) {
        const road_segment next =
            segment_between(sp_subtract(sp_vec3_load(road->points[i - 1]), origin),
                            sp_subtract(sp_vec3_load(road->points[i]), origin));
        if (next.length == 0)
            continue;
        if (last.length > 0)
            add_join(builder, &last, &next);
        else
            add_cap(builder, next.from, next.heading, 1);
        add_straight(builder, &next);
        last = next;
    }
    if (last.length > 0)
        add_cap(builder, last.to, last.heading, -1);
}

// Adds two strips of quads. Strip n lies between vertices n and n + 1 of every section.
static void add_strips(sp_road_mesh *mesh, uint32_t first_strip, uint32_t second_strip) {
    enum { NEXT = SP_SECTION_VERTICES };
    static const uint32_t quad[] = {0, 1, NEXT, NEXT, 1, NEXT + 1};
    for (uint32_t section = 0; section + NEXT < mesh->vertices.count; section += NEXT)
        for (size_t i = 0; i < 2 * SP_COUNT_OF(quad); i++)
            *sp_push(&mesh->indices) = section + (i < 6 ? first_strip : second_strip) + quad[i % 6];
}

static double ground_aside(const sp_road_vertex *vertex, const sp_road *road,
                           const sp_terrain *terrain, double spread) {
    const double *origin = road->points[0];
    return sp_terrain_height(terrain, origin[0] + vertex->middle[0] + vertex->aside[0] * spread,
                             origin[2] + vertex->middle[2] + vertex->aside[1] * spread) -
           origin[1];
}

// Lays a draped road on the ground. For any other road, puts the feet of the banks on the ground.
static void fit_to_ground(sp_road_vertex *vertex, const sp_road *road, const sp_terrain *terrain) {
    const double ground = ground_aside(vertex, road, terrain, road->width / 2);
    if (road->draped)
        vertex->middle[1] = (float)ground;
    const double height =
        road->draped ? 0 : vertex->middle[1] - ground_aside(vertex, road, terrain, 0);
    // A terrain that is fitted to a road still misses the road by a little.
    vertex->height = (float)(terrain && height < 0.5 ? 0 : height);
    if (fabsf(vertex->across) > 1 && vertex->height != 0)
        vertex->middle[1] = (float)ground_aside(vertex, road, terrain,
                                                road->width / 2 + SP_BANK_SPREAD * fabs(height));
}

sp_road_mesh sp_road_mesh_build(const sp_road *road, const sp_terrain *terrain) {
    road_builder builder = {.half_width = road->width / 2, .terrain = terrain};
    add_sections(&builder, road);
    sp_road_mesh *mesh = &builder.mesh;
    add_strips(mesh, 1, 2);
    mesh->surface_index_count = mesh->indices.count;

    double bank = 0;
    sp_each(vertex, &mesh->vertices) {
        fit_to_ground(vertex, road, terrain);
        bank = MAX(bank, fabsf(vertex->height));
        mesh->sunken |= vertex->height < -0.01F;
        mesh->radius = MAX(mesh->radius, sp_length(sp_vec3_widen(vertex->middle)));
    }
    mesh->radius += 3 * road->width + 4 * SP_BANK_SPREAD * bank;
    if (bank > 0.01)
        add_strips(mesh, 0, 3);
    return *mesh;
}

void sp_road_mesh_release(sp_road_mesh *mesh) {
    sp_release(&mesh->vertices);
    sp_release(&mesh->indices);
}
