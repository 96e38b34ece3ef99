#include "effects/demolition/mound.h"

#include "effects/demolition/fall.h"
#include "ground/grid.h"

enum { POINTS = 384, POINTS_A_FLYROCK = 32 };

#define BULKING 1.3        // broken material takes up this many times its solid volume
#define CELLS_A_PILE 32.0  // at least, along its longer side
#define FINEST_CELL 0.01   // metres
#define MOUND_REACH 1.2    // from its middle, in lengths and widths of the fallen structure
#define THINNEST_EDGE 0.02 // of a heap, as a share of its peak
#define SPARE_TIME 1.04    // for fragments that come to rest later than any point

typedef struct structure_point {
    sp_vec3 home, rest; // in the local frame
    double landed;
} structure_point;

// What the model's triangles tell of the structure.
typedef struct structure {
    double area, volume;
    sp_vec3 color;
    structure_point points[POINTS];
    int count;
    double bulk; // of what falls
} structure;

// Returns the triangle's area vector.
static sp_vec3 corners_of(const sp_source_triangle *triangle, sp_vec3 corners[3]) {
    for (int i = 0; i < 3; i++)
        corners[i] = sp_source_corner(triangle, i);
    return sp_area_vector(corners, 3);
}

// The volume is by the divergence theorem, about one of the part's own corners, so that a flat
// sheet has none.
static void measure_part(structure *whole, const sp_posed_part *posed) {
    double volume = 0;
    sp_vec3 apex = {NAN, 0, 0};
    for (size_t m = 0; m < posed->part->mesh_count; m++) {
        const sp_mesh *mesh = &posed->part->meshes[m];
        for (size_t i = 0; i < mesh->index_count; i += 3) {
            sp_vec3 corners[3];
            const sp_vec3 area =
                corners_of(&(sp_source_triangle){posed, mesh, &mesh->indices[i]}, corners);
            apex = isnan(apex.x) ? corners[0] : apex;
            whole->area += sp_length(area);
            volume += sp_dot(area, sp_subtract(corners[0], apex)) / 3;
        }
    }
    whole->volume += fabs(volume);
}

// Spreads points evenly by area. `passed` is the area of the triangles so far.
static void sample_mesh(structure *whole, const sp_posed_part *posed, const sp_mesh *mesh,
                        double *passed, sp_random_stream *rng) {
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const sp_source_triangle triangle = {posed, mesh, &mesh->indices[i]};
        sp_vec3 corners[3];
        *passed += sp_length(corners_of(&triangle, corners));
        while (whole->count < POINTS && (whole->count + 0.5) / POINTS * whole->area < *passed) {
            const sp_vec3 on_edge = sp_vec3_mix(corners[1], corners[2], sp_uniform(rng, 0, 1));
            whole->points[whole->count++].home =
                sp_vec3_mix(corners[0], on_edge, sqrt(sp_uniform(rng, 0, 1)));
            whole->color = sp_add(whole->color, sp_times(sp_broken_color(&triangle), 1.0 / POINTS));
        }
    }
}

// The points of a massive structure are drawn in from its surface, to fill it.
static void sample_structure(structure *whole, const sp_demolition_spec *spec) {
    sp_random_stream rng = sp_random_for(spec->key, 'p');
    double passed = 0;
    sp_each(posed, &spec->parts) {
        measure_part(whole, posed);
    }
    sp_each(posed, &spec->parts) {
        for (size_t m = 0; m < posed->part->mesh_count; m++)
            sample_mesh(whole, posed, &posed->part->meshes[m], &passed, &rng);
    }
    const sp_vec3 middle = {0, spec->size.y / 2, 0};
    const bool is_massive = whole->volume > 0.2 * spec->size.x * spec->size.y * spec->size.z;
    for (int i = 0; i < whole->count && is_massive; i++)
        whole->points[i].home =
            sp_vec3_mix(middle, whole->points[i].home, sp_cube_root(sp_uniform(&rng, 0, 1)));
}

// Drops the points on the bare ground, and keeps those that are not foundations. Returns the time
// by which all is at rest. A sheet has no volume, and is given a thickness.
static double drop_points(structure *whole, const sp_demolition_spec *spec) {
    sp_fall fall;
    sp_fall_plan(&fall, spec);
    const sp_piece_shape shape = {.radius = 0.05 * sp_length(spec->size)};
    double rested = sqrt(fall.height / GRAVITY);
    int kept = 0;
    for (int i = 0; i < whole->count; i++) {
        const bool is_flyrock = spec->mode == SP_BLAST && i % POINTS_A_FLYROCK == 0;
        sp_rubble_piece piece = {.shape = &shape,
                                 .kind = is_flyrock ? SP_DEBRIS : SP_FRAGMENT,
                                 .key = sp_hash_word(~spec->key, (uint64_t)i),
                                 .home = whole->points[i].home,
                                 .scale = 1};
        sp_fall_release(&fall, &piece);
        sp_rubble_land(&piece, spec);
        rested = MAX(rested, piece.rested);
        if (!piece.in_ground && !is_flyrock)
            whole->points[kept++] =
                (structure_point){piece.home, sp_horizontal(piece.rest.position), piece.landed};
    }
    const double fallen = spec->mode == SP_BLAST ? 1 : (double)kept / POINTS;
    const double sheet = whole->area * 0.002 * sp_length(spec->size);
    whole->bulk = BULKING * MAX(whole->volume, sheet) * fallen;
    whole->count = kept;
    return rested;
}

// Where and when the points lie, in the local frame.
typedef struct scatter {
    sp_vec3 centre, axes[2];
    double sides[2];        // the length and width of the fallen structure
    double radius;          // over which one point's share of the rubble is spread
    double mean_time, last; // of the landings
} scatter;

// An implosion's mound is laid out from the building, as in the paper. For a topple, the mound is
// laid out from where the points land. Blasted rock runs out, however little it is thrown.
static scatter scatter_of(const structure *whole, const sp_demolition_spec *spec) {
    const sp_vec3 along = sp_length(spec->toward) > 0 ? spec->toward : (sp_vec3){1, 0, 0};
    const bool imploded = spec->mode == SP_IMPLOSION;
    scatter all = {.axes = {along, {-along.z, 0, along.x}}};
    for (int i = 0; i < whole->count; i++) {
        const structure_point *point = &whole->points[i];
        all.centre = sp_add(all.centre, sp_times(point->rest, imploded ? 0 : 1.0 / whole->count));
        all.mean_time += point->landed / whole->count;
        all.last = MAX(all.last, point->landed);
    }
    double deviations[2];
    for (int axis = 0; axis < 2; axis++) {
        double variance = 1e-4 * sp_dot(spec->size, spec->size);
        for (int i = 0; i < whole->count; i++) {
            const double out =
                sp_dot(sp_subtract(whole->points[i].rest, all.centre), all.axes[axis]);
            variance += out * out / whole->count;
        }
        deviations[axis] = sqrt(variance);
        const double built = axis == 0 ? spec->size.x : spec->size.z;
        all.sides[axis] = MAX(1.9 * deviations[axis], imploded ? built : 0);
    }
    all.radius = MIN(deviations[0], deviations[1]) + 0.1 * MAX(deviations[0], deviations[1]);
    if (spec->mode == SP_BLAST)
        all.radius = MAX(all.radius, sp_cube_root(whole->bulk));
    return all;
}

// The pile leaves the crater open, so a point that falls back in goes on the rim.
static void clear_crater(structure *whole, double crater) {
    for (int i = 0; i < whole->count; i++) {
        sp_vec3 *rest = &whole->points[i].rest;
        if (sp_length(*rest) < crater)
            *rest = sp_times(sp_normalize(*rest), 1.4 * crater);
    }
}

// Lays the samples out on the ground's lattice, around the points and the mound.
static void lay_out(sp_demolition_spec *spec, const structure *whole, const scatter *all) {
    sp_vec3 low = sp_world_place(spec, all->centre);
    sp_vec3 high = low;
    for (int i = 0; i < whole->count + (spec->mode == SP_BLAST ? 0 : 4); i++) {
        const sp_vec3 corner =
            sp_add(sp_times(all->axes[0], (i & 1 ? 1 : -1) * MOUND_REACH * all->sides[0]),
                   sp_times(all->axes[1], (i & 2 ? 1 : -1) * MOUND_REACH * all->sides[1]));
        const bool is_point = i < whole->count;
        const sp_vec3 at =
            sp_world_place(spec, is_point ? whole->points[i].rest : sp_add(all->centre, corner));
        const sp_vec3 around = sp_times((sp_vec3){1, 0, 1}, is_point ? all->radius : 0);
        low = sp_vec3_min(low, sp_subtract(at, around));
        high = sp_vec3_max(high, sp_add(at, around));
    }
    const double cell = fmax(fmax(high.x - low.x, high.z - low.z) / CELLS_A_PILE, FINEST_CELL);
    sp_tile_place place =
        sp_place_of_tile(spec->bed, (sp_tile_key){.level = sp_level_for_cell(spec->bed, cell)});
    place.x += (floor((low.x - place.x) / place.cell[0]) - 2) * place.cell[0];
    place.z += (floor((low.z - place.z) / place.cell[1]) - 2) * place.cell[1];
    spec->pile = (sp_rubble_pile){place, .columns = (int)((high.x - place.x) / place.cell[0]) + 4,
                                  .rows = (int)((high.z - place.z) / place.cell[1]) + 4};
}

// The rubble that lands on one sample, and the first two moments of its landing time.
typedef struct landing_sums {
    double depth, time, time_squared;
} landing_sums;

static void add_landing(landing_sums *sums, double depth, double time, double deviation) {
    sums->depth += depth;
    sums->time += depth * time;
    sums->time_squared += depth * (time * time + deviation * deviation);
}

static void spread_point(const sp_rubble_pile *pile, sp_vec3 at, double radius, double landed,
                         landing_sums *heap) {
    const double *cell = pile->place.cell;
    const double x = at.x - pile->place.x;
    const double z = at.z - pile->place.z;
    const sp_sample_range columns =
        sp_samples_between((x - radius) / cell[0], (x + radius) / cell[0], pile->columns);
    const sp_sample_range rows =
        sp_samples_between((z - radius) / cell[1], (z + radius) / cell[1], pile->rows);
    for (int row = rows.first; row <= rows.last; row++)
        for (int column = columns.first; column <= columns.last; column++) {
            const sp_vec3 away = {column * cell[0] - x, 0, row * cell[1] - z};
            const double weight = MAX(1 - sp_dot(away, away) / (radius * radius), 0);
            add_landing(&heap[row * pile->columns + column], weight * weight, landed, 0);
        }
}

static sp_vec3 local_place_of(const sp_demolition_spec *spec, int sample) {
    const sp_vec3 place = sp_place_of_rubble_sample(&spec->pile, sample);
    return sp_apply_inverse(&spec->axes, sp_horizontal(sp_subtract(place, spec->origin)));
}

// The heap's depths, to no scale yet. Rock rolls off the top of a muck pile, and so flattens it.
static void shape_heap(const sp_demolition_spec *spec, const structure *whole, double radius,
                       landing_sums *sums, double *depths) {
    const sp_rubble_pile *pile = &spec->pile;
    const double crater = spec->crater;
    radius = fmax(radius, 1.5 * fmax(pile->place.cell[0], pile->place.cell[1]));
    for (int i = 0; i < whole->count; i++)
        spread_point(pile, sp_world_place(spec, whole->points[i].rest), radius,
                     whole->points[i].landed, sums);
    double peak = 0;
    for (int i = 0; i < pile->columns * pile->rows; i++)
        peak = MAX(peak, sums[i].depth);
    for (int i = 0; i < pile->columns * pile->rows; i++) {
        const double out = sp_length(local_place_of(spec, i));
        const double share = MAX(sums[i].depth / peak - THINNEST_EDGE, 0);
        depths[i] = (spec->mode == SP_BLAST ? share / (1 + 1.5 * share) : share) *
                    (crater > 0 ? sp_fade(0.9 * crater, 1.5 * crater, out) : 1);
    }
}

// A sample's distance from the middle, in lengths and widths. The regions get round corners.
static double distance_out(const sp_demolition_spec *spec, const scatter *all, int sample) {
    const sp_vec3 offset = sp_subtract(local_place_of(spec, sample), all->centre);
    const double x = fabs(sp_dot(offset, all->axes[0])) / all->sides[0];
    const double z = fabs(sp_dot(offset, all->axes[1])) / all->sides[1];
    return MAX(x, z) / 4 + 0.75 * sqrt(x * x + z * z);
}

// The paper's Eq. 2 for a structure of height 1, with the steps between its regions smoothed to
// slopes, and a ragged edge.
static void shape_mound(const sp_demolition_spec *spec, const scatter *all, double *depths) {
    sp_random_stream rng = sp_random_for(spec->key, 'm');
    for (int i = 0; i < spec->pile.columns * spec->pile.rows; i++) {
        const double out = distance_out(spec, all, i);
        const double region = 1 + 4 * sp_fade(0.3, 1, out);
        const double edge = MOUND_REACH * sp_uniform(&rng, 0.95, 1);
        depths[i] = (1 - sp_fade(0.55, edge, out)) / (sp_uniform(&rng, 18, 21) + 2 * region);
    }
}

// Scales depths so that they hold a volume, unless the factor or the peak would pass its limit.
// Returns the volume that the depths hold.
static double scale_depths(const sp_rubble_pile *pile, double *depths, double volume,
                           double largest_factor, double highest) {
    double held = 0;
    double peak = 0;
    for (int i = 0; i < pile->columns * pile->rows; i++) {
        held += depths[i] * pile->place.cell[0] * pile->place.cell[1];
        peak = MAX(peak, depths[i]);
    }
    const double factor = held > 0 ? fmin(fmin(volume / held, largest_factor), highest / peak) : 0;
    for (int i = 0; i < pile->columns * pile->rows; i++)
        depths[i] *= factor;
    return held * factor;
}

// The rubble at a sample grows about the mean of its landings, over their spread. A thin fringe
// starts late, once there is a pile for it to run out from.
static sp_rubble_sample sample_of(const landing_sums *sums, double deepest, double span) {
    if (!(sums->depth > 0))
        return (sp_rubble_sample){0};
    const double mean = sums->time / sums->depth;
    const double variance = sums->time_squared / sums->depth - mean * mean;
    const double half = MAX(2 * sqrt(MAX(variance, 0)), 0.08 * span);
    const double lead = sp_mix(-0.5, 0.7, sp_saturate(2 * sums->depth / deepest));
    const double from = CLAMP(mean - lead * half, 0.01 * span, 0.9 * span);
    return (sp_rubble_sample){(float)sums->depth, (float)from,
                              (float)CLAMP(mean + half, from + 0.08 * span, 0.99 * span)};
}

// A building is mostly air, even if its model is solid, so its heap has a greatest height. Blasted
// rock is all in the heap.
static void fill_pile(sp_demolition_spec *spec, const structure *whole, const scatter *all) {
    sp_rubble_pile *pile = &spec->pile;
    const int count = pile->columns * pile->rows;
    SP_AUTOFREE landing_sums *sums = sp_new_zeroed(landing_sums, count);
    SP_AUTOFREE double *heap = sp_new_zeroed(double, count);
    SP_AUTOFREE double *mound = sp_new_zeroed(double, count);
    const double height = sp_structure_height(spec);
    const double thickness = MAX(MIN(spec->size.x, spec->size.z), 0.02 * height);
    const double fallen = spec->mode == SP_TOPPLE ? MIN(height, 1.6 * thickness) : height;
    if (spec->mode != SP_BLAST)
        shape_mound(spec, all, mound);
    const double in_mound =
        scale_depths(pile, mound, whole->bulk / 3, MIN(fallen, 6 * thickness), INFINITY);
    shape_heap(spec, whole, all->radius, sums, heap);
    scale_depths(pile, heap, whole->bulk - in_mound, INFINITY,
                 spec->mode == SP_BLAST ? INFINITY : MIN(0.16 * fallen, 0.9 * thickness));
    double deepest = 0;
    for (int i = 0; i < count; i++)
        deepest = MAX(deepest, heap[i] + mound[i]);
    pile->samples = sp_new(sp_rubble_sample, count);
    for (int i = 0; i < count; i++) {
        const double share = heap[i] > 0 ? heap[i] / sums[i].depth : 0;
        landing_sums both = {heap[i], share * sums[i].time, share * sums[i].time_squared};
        const double out = distance_out(spec, all, i) / MOUND_REACH;
        add_landing(&both, mound[i], sp_mix(all->mean_time, all->last, sp_saturate(out)),
                    (all->last - all->mean_time) / 3);
        pile->samples[i] = sample_of(&both, deepest, spec->span);
    }
}

static uint32_t cover_of(sp_vec3 color) {
    const sp_vec3 bytes = sp_times(color, 220);
    return sp_cover_of(SP_COVER_RUBBLE,
                       (uint32_t)bytes.x << 16 | (uint32_t)bytes.y << 8 | (uint32_t)bytes.z);
}

void sp_design_mound(sp_demolition_spec *spec) {
    if (spec->parts.count == 0)
        return;
    SP_AUTOFREE structure *whole = sp_new_zeroed(structure, 1);
    sample_structure(whole, spec);
    spec->color = whole->color;
    spec->span = INFINITY;
    spec->span = SPARE_TIME * drop_points(whole, spec);
    if (whole->count == 0)
        return;
    clear_crater(whole, spec->crater);
    const scatter all = scatter_of(whole, spec);
    lay_out(spec, whole, &all);
    fill_pile(spec, whole, &all);
    sp_rubble_pile *pile = &spec->pile;
    pile->cover = cover_of(sp_dusty_color(spec, 0.5));
    pile->digest =
        sp_hash_bytes(SP_HASH_VALUES(0, pile->place.x, pile->place.z), pile->samples,
                      (size_t)pile->columns * (size_t)pile->rows * sizeof *pile->samples);
}
