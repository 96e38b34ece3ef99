#include "render/road_mesh.h"

#include "base/random.h"
#include "render/mesh_info.h"
#include "render/terrain_squares.h"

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
    double step; // sp_road_step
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
    const bool follows = isfinite(builder->step);
    const double step = follows ? builder->step : 6 * builder->half_width;
    const int steps = (int)CLAMP(segment->length / step, 1, follows ? 4096 : 32);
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

// Roads lie on the firm ground, under any heap.
static double ground_aside(const sp_road_vertex *vertex, const sp_road *road,
                           const sp_terrain *terrain, double spread) {
    const double *origin = road->points[0];
    const double x = origin[0] + vertex->middle[0] + vertex->aside[0] * spread;
    const double z = origin[2] + vertex->middle[2] + vertex->aside[1] * spread;
    return sp_ground_point_at(terrain, x, z).firm - origin[1];
}

// Lays a draped road on the ground. For any other road, puts the feet of the banks on the ground.
static void fit_to_ground(sp_road_vertex *vertex, const sp_road *road, const sp_terrain *terrain) {
    if (road->draped) {
        vertex->middle[1] = (float)ground_aside(vertex, road, terrain, road->width / 2);
        return;
    }
    const double ground = ground_aside(vertex, road, terrain, 0);
    const double height = vertex->middle[1] - ground;
    const bool is_on_plane = !sp_survey_of(terrain) && fabs(ground + road->points[0][1]) < 1e-6;
    // A terrain that is fitted to a road still misses the road by a little.
    vertex->height = (float)(!is_on_plane && height < 0.5 ? 0 : height);
    if (fabsf(vertex->across) > 1 && vertex->height != 0)
        vertex->middle[1] = (float)ground_aside(vertex, road, terrain,
                                                road->width / 2 + SP_BANK_SPREAD * fabs(height));
}

// A digest of the ground under a stretch and its banks.
static uint64_t digest_under(const sp_road_stretch *stretch, const sp_road *road,
                             const sp_terrain *terrain) {
    if (!terrain)
        return 0;
    const double reach = 3 * road->width + 4 * SP_BANK_SPREAD * stretch->bank;
    const sp_vec3 origin = sp_vec3_load(road->points[0]);
    const sp_vec3 low = sp_add(stretch->low, sp_subtract(origin, (sp_vec3){reach, 0, reach}));
    const sp_vec3 high = sp_add(stretch->high, sp_add(origin, (sp_vec3){reach, 0, reach}));
    sp_tile_key keys[4];
    const int count = sp_keys_over(terrain, low, high, SP_FINEST_LEVEL, keys);
    uint64_t digest = sp_lattice_digest(terrain);
    for (int i = 0; i < count; i++)
        digest = sp_hash_word(digest, sp_summary_of_tile(terrain, keys[i]).digest);
    return digest;
}

static void fit_stretch(sp_road_mesh *mesh, sp_road_stretch *stretch, const sp_road *road,
                        const sp_terrain *terrain) {
    *stretch = (sp_road_stretch){.first = stretch->first,
                                 .count = stretch->count,
                                 .low = {INFINITY, INFINITY, INFINITY},
                                 .high = {-INFINITY, -INFINITY, -INFINITY},
                                 .is_new = true};
    for (uint32_t i = stretch->first; i < stretch->first + stretch->count; i++) {
        sp_road_vertex *vertex = &mesh->vertices.items[i];
        vertex->middle[1] = mesh->design.items[i];
        fit_to_ground(vertex, road, terrain);
        stretch->bank = MAX(stretch->bank, fabsf(vertex->height));
        stretch->sunken |= vertex->height < -0.01F;
        stretch->low = sp_vec3_min(stretch->low, sp_vec3_widen(vertex->middle));
        stretch->high = sp_vec3_max(stretch->high, sp_vec3_widen(vertex->middle));
    }
    stretch->digest = digest_under(stretch, road, terrain);
}

static void sum_up(sp_road_mesh *mesh, const sp_road *road) {
    double bank = 0;
    mesh->radius = 0;
    mesh->sunken = false;
    sp_each(stretch, &mesh->stretches) {
        bank = MAX(bank, stretch->bank);
        mesh->sunken |= stretch->sunken;
        mesh->radius =
            MAX(mesh->radius, sp_length(sp_vec3_max(stretch->high, sp_times(stretch->low, -1))));
    }
    mesh->radius += 3 * road->width + 4 * SP_BANK_SPREAD * bank;
    mesh->banked = bank > 0.01;
}

void sp_road_mesh_refit(sp_road_mesh *mesh, const sp_road *road, const sp_terrain *terrain) {
    sp_each(stretch, &mesh->stretches) {
        stretch->is_new = false;
        if (stretch->digest != digest_under(stretch, road, terrain))
            fit_stretch(mesh, stretch, road, terrain);
    }
    sum_up(mesh, road);
}

double sp_road_step(const sp_road *road, const sp_terrain *terrain) {
    const sp_terrain *survey = sp_survey_of(terrain);
    const double surveyed = survey ? MIN(survey->spacing[0], survey->spacing[1]) : INFINITY;
    return terrain && terrain->tiles ? MIN(surveyed, road->width / 3) : surveyed;
}

sp_road_mesh sp_road_mesh_build(const sp_road *road, const sp_terrain *terrain) {
    enum { STRETCH_VERTICES = 16 * SP_SECTION_VERTICES };
    road_builder builder = {.half_width = road->width / 2, .step = sp_road_step(road, terrain)};
    add_sections(&builder, road);
    sp_road_mesh *mesh = &builder.mesh;
    add_strips(mesh, 1, 2);
    mesh->surface_index_count = mesh->indices.count;
    if (!road->draped)
        add_strips(mesh, 0, 3);
    sp_each(vertex, &mesh->vertices) * sp_push(&mesh->design) = vertex->middle[1];
    for (uint32_t first = 0; first < mesh->vertices.count; first += STRETCH_VERTICES) {
        sp_road_stretch *stretch = sp_push(&mesh->stretches);
        *stretch = (sp_road_stretch){.first = first,
                                     .count = MIN(STRETCH_VERTICES, mesh->vertices.count - first)};
        fit_stretch(mesh, stretch, road, terrain);
    }
    sum_up(mesh, road);
    return *mesh;
}

void sp_road_mesh_release(sp_road_mesh *mesh) {
    sp_release(&mesh->vertices);
    sp_release(&mesh->indices);
    sp_release(&mesh->design);
    sp_release(&mesh->stretches);
}
