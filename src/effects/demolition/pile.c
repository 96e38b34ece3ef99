#include "effects/demolition/pile.h"

// The mound's plane is this many times as long and as wide as what fell.
#define SPREAD 5.0

// Broken stuff takes up more room than it did whole.
#define BULKING 1.3

// It goes on growing for this share of the time, after the last fragment has landed.
#define SETTLING 0.06

// What fell on one node: its bulk, and the first two moments of when.
typedef struct tally {
    double bulk, time, time_squared;
} tally;

// A sheet has no volume, and is given a thickness.
static double bulk_of(const sp_pile *pile, const sp_rubble *fragment) {
    const sp_shard *shard = fragment->shard;
    const double sheet = shard->area * 0.002 * sp_length(pile->charge->size);
    return fragment->founded ? 0 : BULKING * MAX(shard->volume, sheet);
}

// An implosion's plane is laid out from the building, as in the paper. Any other's is laid out
// from where the fragments land.
static void lay_out(sp_pile *pile, const sp_rubble *fragments, uint32_t count) {
    const sp_charge *charge = pile->charge;
    const sp_vec3 along = sp_length(charge->toward) > 0 ? charge->toward : (sp_vec3){1, 0, 0};
    const sp_vec3 across = {-along.z, 0, along.x};
    const bool imploded = charge->manner == SP_IMPLOSION;
    sp_vec3 centre = {0};
    for (uint32_t i = 0; i < count && !imploded; i++)
        centre = sp_add(centre, sp_times(sp_level(fragments[i].rest.position), 1.0 / count));
    double variance[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 offset = sp_subtract(fragments[i].rest.position, centre);
        const double own = sp_rubble_radius(&fragments[i]) * sp_rubble_radius(&fragments[i]) / 6;
        variance[0] += (sp_dot(offset, along) * sp_dot(offset, along) + own) / count;
        variance[1] += (sp_dot(offset, across) * sp_dot(offset, across) + own) / count;
    }
    const double length = MAX(1.9 * sqrt(variance[0]), imploded ? charge->size.x : 0);
    const double width = MAX(1.9 * sqrt(variance[1]), imploded ? charge->size.z : 0);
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

// The first node of the cell under a place, and how far into the cell it is; or -1.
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

// Averages each with its neighbours, `passes` times each way. The border stays as it is.
static void blur(tally *tallies, int side, int passes) {
    for (int pass = 0; pass < 2 * passes; pass++) {
        const int step = pass % 2 ? side : 1;
        for (int line = 1; line < side - 1; line++) {
            tally *own = tallies + line * (side + 1 - step);
            tally before = *own;
            for (int i = 1; i < side - 1; i++) {
                own += step;
                const tally was = *own;
                *own =
                    (tally){(before.bulk + was.bulk + own[step].bulk) / 3,
                            (before.time + was.time + own[step].time) / 3,
                            (before.time_squared + was.time_squared + own[step].time_squared) / 3};
                before = was;
            }
        }
    }
}

static sp_pile_layer layer_of(const sp_pile *pile, double height, double from, double to) {
    const double shortest = SETTLING * pile->grown / 2;
    from = CLAMP(from, 0, pile->grown - shortest);
    return (sp_pile_layer){(float)height, (float)from,
                           (float)CLAMP(to, from + shortest, pile->grown)};
}

// A building is mostly air, even if its model is solid, so the heap is at most `highest`, and
// no fragment counts for much more than the `usual` bulk.
static void heap_up(sp_pile *pile, const sp_rubble *fragments, uint32_t count, double usual,
                    double highest) {
    const int nodes = pile->side * pile->side;
    const double cell = sp_length(pile->along) * sp_length(pile->across);

    SP_AUTOFREE tally *tallies = sp_new_zeroed(tally, nodes);
    for (const sp_rubble *fragment = fragments; fragment < fragments + count; fragment++) {
        double within[2];
        const int first = cell_of(pile, fragment->rest.position, within);
        if (first < 0)
            continue;
        tally *node = &tallies[first + (within[0] > 0.5) + (within[1] > 0.5) * pile->side];
        const double bulk = MIN(bulk_of(pile, fragment), 1.5 * usual) / cell;
        *node = (tally){node->bulk + bulk, node->time + bulk * fragment->landed,
                        node->time_squared + bulk * fragment->landed * fragment->landed};
    }
    blur(tallies, pile->side, 3 + pile->side / 9);
    double peak = highest;
    for (int i = 0; i < nodes; i++)
        peak = MAX(peak, tallies[i].bulk);
    for (int i = 0; i < nodes; i++) {
        const tally *own = &tallies[i];
        const double mean = own->bulk > 0 ? own->time / own->bulk : 0;
        const double variance = own->bulk > 0 ? own->time_squared / own->bulk - mean * mean : 0;
        const double half = 2 * sqrt(MAX(variance, 0));
        pile->nodes[i].heap =
            layer_of(pile, own->bulk * highest / peak, mean - 0.7 * half, mean + half);
    }
}

// The paper's Eq. 2, at a share of the plane's width from its middle. Its last two regions are in
// the units of a building about 600 high.
static double mound_height(double height, double out, sp_dice *dice) {
    const double borders[] = {1.0 / 12, 1.0 / 10, 1.0 / 8, 1.0 / 6, 1 / sp_roll(dice, 4, 10)};
    for (int region = 0; region < 5; region++)
        if (out < borders[region])
            return sp_roll(dice, height / (23 + 2 * region), height / (20 + 2 * region));
    return height / 600 * (out < 0.4 ? sp_roll(dice, -4, 2) : -4);
}

// From the middle of the plane, as a share of its width. The regions' corners are rounded off.
static double distance_out(int node, int side) {
    const int row = node / side;
    const double x = fabs(node % side / (side - 1.0) - 0.5);
    const double z = fabs(row / (side - 1.0) - 0.5);
    return MAX(x, z) / 4 + 0.75 * sqrt(x * x + z * z);
}

// It spreads outward from under the heap, once that has begun to grow on the pile's axis.
static sp_pile_layer mound_layer(const sp_pile *pile, int node, double height) {
    const sp_pile_layer *axis = &pile->nodes[pile->side / 2 * pile->side + node % pile->side].heap;
    const double first = axis->height > 0 ? sp_mix(axis->from, axis->to, 0.2) : pile->grown;
    const double out = sp_saturate(distance_out(node, pile->side) / 0.2);
    const double from = sp_mix(first, MAX(first, 0.8 * pile->grown), out);
    return layer_of(pile, height, from, from + 0.4 * pile->grown);
}

// The steps between the regions are smoothed to slopes.
static void spread_mound(sp_pile *pile, double height) {
    const int side = pile->side;
    SP_AUTOFREE tally *tallies = sp_new_zeroed(tally, side * side);
    for (int i = 0; i < side * side; i++) {
        sp_dice dice = sp_dice_for(pile->charge->key, (uint64_t)i << 8 | 'm');
        tallies[i].bulk = mound_height(height, distance_out(i, side), &dice);
    }
    blur(tallies, side, 1 + side / 50);
    for (int i = 0; i < side * side; i++) {
        sp_dice dice = sp_dice_for(pile->charge->key, (uint64_t)i << 8 | 'n');
        sp_pile_node *node = &pile->nodes[i];
        const double lump = sp_roll(&dice, -1, 1);
        const bool inside = MIN(i % side, i / side) > 0 && MAX(i % side, i / side) < side - 1;
        node->ground = (float)sp_charge_ground(pile->charge, place_of(pile, i));
        node->mound = mound_layer(pile, i, tallies[i].bulk * (1 + 0.15 * lump));
        node->heap.height *= inside ? (float)(1 + 0.06 * lump) : 0;
        node->shade = (float)(1 + 0.04 * lump + sp_roll(&dice, -0.04, 0.04));
    }
}

void sp_pile_raise(sp_pile *pile, const sp_rubble *fragments, uint32_t count) {
    const sp_charge *charge = pile->charge;
    const double height = sp_charge_height(charge);
    const double girth = MAX(MIN(charge->size.x, charge->size.z), 0.02 * height);
    const double fallen = charge->manner == SP_TOPPLE ? MIN(height, 1.6 * girth) : height;
    double bulk = 0;
    for (uint32_t i = 0; i < count; i++) {
        pile->grown = MAX(pile->grown, (1 + SETTLING) * fragments[i].landed);
        bulk += bulk_of(pile, &fragments[i]);
    }
    if (pile->grown == 0)
        return;
    lay_out(pile, fragments, count);
    pile->nodes = sp_new_zeroed(sp_pile_node, pile->side * pile->side);
    // The mound of a building h high covers a ninth of its plane to about h/25. It holds no more
    // than fell.
    const double plane = sp_length(pile->along) * sp_length(pile->across) * pile->side * pile->side;
    const double mound = MIN(MIN(fallen, 6 * girth), 9 * 25 * bulk / plane);
    pile->sunk = mound / 150;
    heap_up(pile, fragments, count, bulk / count,
            charge->manner == SP_BLAST ? 0.5 * height : MIN(0.16 * fallen, 0.9 * girth));
    spread_mound(pile, mound);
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
    if (time >= pile->grown)
        return (double)node->mound.height + node->heap.height;
    return sp_mix(-pile->sunk, node->mound.height, growth_of(&node->mound, time)) +
           node->heap.height * growth_of(&node->heap, time);
}

double sp_pile_level(const sp_pile *pile, sp_vec3 place, double time) {
    const double ground = sp_charge_ground(pile->charge, place);
    double within[2];
    const int first = pile->nodes ? cell_of(pile, place, within) : -1;
    if (first < 0)
        return ground;
    // On the triangle that is drawn there.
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
        const sp_vec3 along = sp_add(
            pile->along,
            (sp_vec3){0, (vertices[i + 1].position[1] - vertices[i - 1].position[1]) / 2.0, 0});
        const sp_vec3 across = sp_add(
            pile->across,
            (sp_vec3){0, (vertices[i + side].position[1] - vertices[i - side].position[1]) / 2.0,
                      0});
        sp_vec3_store_floats(vertices[i].normal, sp_unit(sp_cross(across, along)));
    }
    sp_vec3_store_floats(pile->part.low, low);
    sp_vec3_store_floats(pile->part.high, high);
}

static void add_if_it_shows(sp_pile *pile, const int corners[3]) {
    bool shows = false;
    for (int i = 0; i < 3; i++)
        shows |= pile->vertices.items[corners[i]].position[1] > pile->nodes[corners[i]].ground;
    for (int i = 0; i < 3 && shows; i++)
        *sp_push(&pile->indices) = (uint32_t)corners[i];
}

const sp_part *sp_pile_part(sp_pile *pile, double time, uint64_t digest) {
    const int side = pile->side;
    digest = sp_hash_number(digest, MIN(time, pile->grown)) | 1;
    if (pile->nodes && digest != pile->mesh.digest) {
        pile->part =
            (sp_part){.name = "mound", .parent = -1, .meshes = &pile->mesh, .mesh_count = 1};
        set_vertices(pile, time);
        pile->indices.count = 0;
        for (int i = 0; i < side * (side - 1); i++) {
            if (i % side == side - 1)
                continue;
            add_if_it_shows(pile, (const int[]){i, i + side + 1, i + 1});
            add_if_it_shows(pile, (const int[]){i, i + side, i + side + 1});
        }
        const bool is_large =
            sp_length(pile->charge->size) > 25; // rubble's stones are a metre long
        pile->mesh = (sp_mesh){.vertices = pile->vertices.items,
                               .vertex_count = (size_t)side * (size_t)side,
                               .indices = pile->indices.items,
                               .index_count = pile->indices.count,
                               .digest = digest,
                               .finish = is_large ? SP_FINISH_RUBBLE : SP_FINISH_EARTH};
    }
    return pile->indices.count > 0 ? &pile->part : NULL;
}
