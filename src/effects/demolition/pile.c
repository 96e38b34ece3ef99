#include "effects/demolition/pile.h"

// The mound's plane is this many times as long and as wide as the fallen structure.
#define SPREAD 5.0

// Broken material takes up this many times its original volume.
#define BULKING 1.3

// The pile grows for this share longer than the last fragment takes to land.
#define SETTLING 0.06

// The bulk that landed on one node, and the first two moments of the landing time.
typedef struct landing_sums {
    double bulk, time, time_squared;
} landing_sums;

// A sheet has no volume, and is given a thickness.
static double bulk_of(const sp_pile *pile, const sp_rubble_piece *fragment) {
    const sp_piece_shape *shape = fragment->shape;
    const double sheet = shape->area * 0.002 * sp_length(pile->spec->size);
    return fragment->in_ground ? 0 : BULKING * MAX(shape->volume, sheet);
}

// An implosion's plane is laid out from the building, as in the paper. For a topple or a blast, the
// plane is laid out from where the fragments land.
static void lay_out(sp_pile *pile, const sp_rubble_piece *fragments, uint32_t count) {
    const sp_demolition_spec *spec = pile->spec;
    const sp_vec3 along = sp_length(spec->toward) > 0 ? spec->toward : (sp_vec3){1, 0, 0};
    const sp_vec3 across = {-along.z, 0, along.x};
    const bool imploded = spec->mode == SP_IMPLOSION;
    sp_vec3 centre = {0};
    for (uint32_t i = 0; i < count && !imploded; i++)
        centre = sp_add(centre, sp_times(sp_horizontal(fragments[i].rest.position), 1.0 / count));
    double variance[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 offset = sp_subtract(fragments[i].rest.position, centre);
        const double here = sp_rubble_radius(&fragments[i]) * sp_rubble_radius(&fragments[i]) / 6;
        variance[0] += (sp_dot(offset, along) * sp_dot(offset, along) + here) / count;
        variance[1] += (sp_dot(offset, across) * sp_dot(offset, across) + here) / count;
    }
    const double length = MAX(1.9 * sqrt(variance[0]), imploded ? spec->size.x : 0);
    const double width = MAX(1.9 * sqrt(variance[1]), imploded ? spec->size.z : 0);
    pile->side = (int)CLAMP(6 * sqrt(count), 25, 101);
    pile->along = sp_times(along, SPREAD * length / (pile->side - 1));
    pile->across = sp_times(across, SPREAD * width / (pile->side - 1));
    pile->corner =
        sp_subtract(centre, sp_times(sp_add(pile->along, pile->across), (pile->side - 1) / 2.0));
}

static sp_vec3 place_of(const sp_pile *pile, int node) {
    const int row = node / pile->side;
    return sp_add(pile->corner,
                  sp_add(sp_times(pile->along, node % pile->side), sp_times(pile->across, row)));
}

// Returns the first node of the cell under a place, or -1. `within` is the place within the cell.
static int cell_of(const sp_pile *pile, sp_vec3 place, double within[2]) {
    const sp_vec3 offset = sp_subtract(place, pile->corner);
    const double column = sp_dot(offset, pile->along) / sp_dot(pile->along, pile->along);
    const double row = sp_dot(offset, pile->across) / sp_dot(pile->across, pile->across);
    if (!(column >= 0 && column < pile->side - 1 && row >= 0 && row < pile->side - 1))
        return -1;
    within[0] = column - (int)column;
    within[1] = row - (int)row;
    return (int)row * pile->side + (int)column;
}

// Averages each node with its neighbours, `passes` times along each axis. The border is unchanged.
static void blur(landing_sums *sums, int side, int passes) {
    for (int pass = 0; pass < 2 * passes; pass++) {
        const int step = pass % 2 ? side : 1;
        for (int line = 1; line < side - 1; line++) {
            landing_sums *here = sums + line * (side + 1 - step);
            landing_sums before = *here;
            for (int i = 1; i < side - 1; i++) {
                here += step;
                const landing_sums was = *here;
                *here = (landing_sums){
                    (before.bulk + was.bulk + here[step].bulk) / 3,
                    (before.time + was.time + here[step].time) / 3,
                    (before.time_squared + was.time_squared + here[step].time_squared) / 3};
                before = was;
            }
        }
    }
}

static sp_pile_layer layer_of(const sp_pile *pile, double height, double from, double to) {
    const double shortest = SETTLING * pile->growth_end / 2;
    from = CLAMP(from, 0, pile->growth_end - shortest);
    return (sp_pile_layer){(float)height, (float)from,
                           (float)CLAMP(to, from + shortest, pile->growth_end)};
}

// A building is mostly air, even if its model is solid, so the heap is at most `highest`, and no
// fragment counts for much more than `mean_bulk`.
static void build_heap(sp_pile *pile, const sp_rubble_piece *fragments, uint32_t count,
                       double mean_bulk, double highest) {
    const int nodes = pile->side * pile->side;
    const double cell = sp_length(pile->along) * sp_length(pile->across);
    SP_AUTOFREE landing_sums *sums = sp_new_zeroed(landing_sums, nodes);
    for (const sp_rubble_piece *fragment = fragments; fragment < fragments + count; fragment++) {
        double within[2];
        const int first = cell_of(pile, fragment->rest.position, within);
        if (first < 0)
            continue;
        landing_sums *node = &sums[first + (within[0] > 0.5) + (within[1] > 0.5) * pile->side];
        const double bulk = MIN(bulk_of(pile, fragment), 1.5 * mean_bulk) / cell;
        *node = (landing_sums){node->bulk + bulk, node->time + bulk * fragment->landed,
                               node->time_squared + bulk * fragment->landed * fragment->landed};
    }
    blur(sums, pile->side, 3 + pile->side / 9);
    double peak = highest;
    for (int i = 0; i < nodes; i++)
        peak = MAX(peak, sums[i].bulk);
    for (int i = 0; i < nodes; i++) {
        const landing_sums *here = &sums[i];
        const double mean = here->bulk > 0 ? here->time / here->bulk : 0;
        const double variance = here->bulk > 0 ? here->time_squared / here->bulk - mean * mean : 0;
        const double half = 2 * sqrt(MAX(variance, 0));
        pile->nodes[i].heap =
            layer_of(pile, here->bulk * highest / peak, mean - 0.7 * half, mean + half);
    }
}

// The paper's Eq. 2, where `out` is from distance_out. The equation's last two regions are in the
// units of a building about 600 high.
static double mound_height(double height, double out, sp_random_stream *rng) {
    const double borders[] = {1.0 / 12, 1.0 / 10, 1.0 / 8, 1.0 / 6, 1 / sp_uniform(rng, 4, 10)};
    for (int region = 0; region < 5; region++)
        if (out < borders[region])
            return sp_uniform(rng, height / (23 + 2 * region), height / (20 + 2 * region));
    return height / 600 * (out < 0.4 ? sp_uniform(rng, -4, 2) : -4);
}

// A node's distance from the middle, as a share of the plane's width. The regions get round
// corners.
static double distance_out(int node, int side) {
    const int row = node / side;
    const double x = fabs(node % side / (side - 1.0) - 0.5);
    const double z = fabs(row / (side - 1.0) - 0.5);
    return MAX(x, z) / 4 + 0.75 * sqrt(x * x + z * z);
}

// The mound spreads outward from under the heap, once the heap has begun to grow on the pile's
// axis.
static sp_pile_layer mound_layer(const sp_pile *pile, int node, double height) {
    const sp_pile_layer *axis = &pile->nodes[pile->side / 2 * pile->side + node % pile->side].heap;
    const double first = axis->height > 0 ? sp_mix(axis->from, axis->to, 0.2) : pile->growth_end;
    const double out = sp_saturate(distance_out(node, pile->side) / 0.2);
    const double from = sp_mix(first, MAX(first, 0.8 * pile->growth_end), out);
    return layer_of(pile, height, from, from + 0.4 * pile->growth_end);
}

// The steps between the regions are smoothed to slopes.
static void build_mound(sp_pile *pile, double height) {
    const int side = pile->side;
    SP_AUTOFREE landing_sums *sums = sp_new_zeroed(landing_sums, side * side);
    for (int i = 0; i < side * side; i++) {
        sp_random_stream rng = sp_random_for(pile->spec->key, (uint64_t)i << 8 | 'm');
        sums[i].bulk = mound_height(height, distance_out(i, side), &rng);
    }
    blur(sums, side, 1 + side / 50);
    for (int i = 0; i < side * side; i++) {
        sp_random_stream rng = sp_random_for(pile->spec->key, (uint64_t)i << 8 | 'n');
        sp_pile_node *node = &pile->nodes[i];
        const double noise = sp_uniform(&rng, -1, 1);
        const bool inside = MIN(i % side, i / side) > 0 && MAX(i % side, i / side) < side - 1;
        node->ground = (float)sp_ground_under(pile->spec, place_of(pile, i));
        node->mound = mound_layer(pile, i, sums[i].bulk * (1 + 0.15 * noise));
        node->heap.height *= inside ? (float)(1 + 0.06 * noise) : 0;
        node->shade = (float)(1 + 0.04 * noise + sp_uniform(&rng, -0.04, 0.04));
    }
}

void sp_pile_build(sp_pile *pile, const sp_rubble_piece *fragments, uint32_t count) {
    const sp_demolition_spec *spec = pile->spec;
    const double height = sp_structure_height(spec);
    const double thickness = MAX(MIN(spec->size.x, spec->size.z), 0.02 * height);
    const double fallen = spec->mode == SP_TOPPLE ? MIN(height, 1.6 * thickness) : height;
    double bulk = 0;
    for (uint32_t i = 0; i < count; i++) {
        pile->growth_end = MAX(pile->growth_end, (1 + SETTLING) * fragments[i].landed);
        bulk += bulk_of(pile, &fragments[i]);
    }
    if (pile->growth_end == 0)
        return;
    lay_out(pile, fragments, count);
    pile->nodes = sp_new_zeroed(sp_pile_node, pile->side * pile->side);
    // The mound of a building h high covers a ninth of its plane to about h/25. The mound's volume
    // is limited to the bulk that fell.
    const double plane = sp_length(pile->along) * sp_length(pile->across) * pile->side * pile->side;
    const double mound = MIN(MIN(fallen, 6 * thickness), 9 * 25 * bulk / plane);
    pile->initial_depth = mound / 150;
    build_heap(pile, fragments, count, bulk / count,
               spec->mode == SP_BLAST ? 0.5 * height : MIN(0.16 * fallen, 0.9 * thickness));
    build_mound(pile, mound);
}

void sp_pile_release(sp_pile *pile) {
    free(pile->nodes);
    sp_release(&pile->vertices);
    sp_release(&pile->indices);
}

static double growth_of(const sp_pile_layer *layer, double time) {
    return sp_ease(sp_saturate((time - layer->from) / (layer->to - layer->from)));
}

static double rise_at(const sp_pile *pile, const sp_pile_node *node, double time) {
    if (time >= pile->growth_end)
        return (double)node->mound.height + node->heap.height;
    return sp_mix(-pile->initial_depth, node->mound.height, growth_of(&node->mound, time)) +
           node->heap.height * growth_of(&node->heap, time);
}

double sp_pile_height(const sp_pile *pile, sp_vec3 place, double time) {
    const double ground = sp_ground_under(pile->spec, place);
    double within[2];
    const int first = pile->nodes ? cell_of(pile, place, within) : -1;
    if (first < 0)
        return ground;
    // Interpolates on the triangle that is drawn there.
    const sp_pile_node *node = &pile->nodes[first];
    const double most = MAX(within[0], within[1]);
    const double least = MIN(within[0], within[1]);
    const sp_pile_node *corners[3] = {node, node + (within[0] > within[1] ? 1 : pile->side),
                                      node + pile->side + 1};
    const double weights[3] = {1 - most, most - least, least};
    double level = 0;
    for (int i = 0; i < 3; i++)
        level += weights[i] * (corners[i]->ground + rise_at(pile, corners[i], time));
    return MAX(level, ground);
}

static sp_vec3 rise_per_step(const sp_vertex *vertex, int step) {
    return (sp_vec3){0, (vertex[step].position[1] - vertex[-step].position[1]) / 2.0, 0};
}

static void set_vertices(sp_pile *pile, double time) {
    const int side = pile->side;
    sp_reserve(&pile->vertices, side * side);
    sp_vertex *vertices = pile->vertices.items;
    sp_vec3 low = pile->corner;
    sp_vec3 high = low;
    for (int i = 0; i < side * side; i++) {
        const sp_pile_node *node = &pile->nodes[i];
        const sp_vec3 color = sp_times(pile->color, 235 * node->shade);
        sp_vec3 place = place_of(pile, i);
        place.y = node->ground + rise_at(pile, node, time);
        vertices[i] =
            (sp_vertex){.normal = {0, 1, 0},
                        .color = {(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255},
                        .roughness = 255};
        sp_vec3_store_floats(vertices[i].position, place);
        low = sp_vec3_min(low, place);
        high = sp_vec3_max(high, place);
    }
    for (int i = side; i < side * (side - 1); i++) {
        const sp_vec3 along = sp_add(pile->along, rise_per_step(&vertices[i], 1));
        const sp_vec3 across = sp_add(pile->across, rise_per_step(&vertices[i], side));
        sp_vec3_store_floats(vertices[i].normal, sp_normalize(sp_cross(across, along)));
    }
    sp_vec3_store_floats(pile->part.low, low);
    sp_vec3_store_floats(pile->part.high, high);
}

static void add_if_visible(sp_pile *pile, const int corners[3]) {
    bool visible = false;
    for (int i = 0; i < 3; i++)
        visible |= pile->vertices.items[corners[i]].position[1] > pile->nodes[corners[i]].ground;
    for (int i = 0; i < 3 && visible; i++)
        *sp_push(&pile->indices) = (uint32_t)corners[i];
}

const sp_part *sp_pile_part(sp_pile *pile, double time, uint64_t digest) {
    const int side = pile->side;
    digest = sp_hash_number(digest, MIN(time, pile->growth_end)) | 1;
    if (pile->nodes && digest != pile->mesh.digest) {
        pile->part =
            (sp_part){.name = "mound", .parent = -1, .meshes = &pile->mesh, .mesh_count = 1};
        set_vertices(pile, time);
        pile->indices.count = 0;
        for (int i = 0; i < side * (side - 1); i++) {
            if (i % side == side - 1)
                continue;
            add_if_visible(pile, (const int[]){i, i + side + 1, i + 1});
            add_if_visible(pile, (const int[]){i, i + side, i + side + 1});
        }
        // The stones of the rubble finish are a metre long.
        const bool is_large = sp_length(pile->spec->size) > 25;
        pile->mesh = (sp_mesh){.vertices = pile->vertices.items,
                               .vertex_count = (size_t)side * (size_t)side,
                               .indices = pile->indices.items,
                               .index_count = pile->indices.count,
                               .digest = digest,
                               .finish = is_large ? SP_FINISH_RUBBLE : SP_FINISH_EARTH};
    }
    return pile->indices.count > 0 ? &pile->part : NULL;
}
