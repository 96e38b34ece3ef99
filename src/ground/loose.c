#include "ground/loose.h"

#include "base/angles.h"
#include "base/random.h"

enum { MOST_ROUNDS = 64 };

#define FINEST_CELL 0.0625 // metres
#define CELLS_A_LOAD 8.0   // along the radius of the cone that a load would make by itself
#define CELLS_A_HEAP 20.0  // along the radius of the heap that the load joins
#define DEEP_HEAP 2.0 // heights of a load's own cone; on a deeper heap, cells may be twice as wide
#define SMALLEST_LOAD 1e-12 // m³

#define FACE_SLOPE 0.75     // of a heap that is dug
#define HOLLOW_SLOPE 0.7    // of a hollow's sides
#define HOLLOW_FLOOR 0.5    // the greatest radius of a hollow's floor, in reaches of the machine
#define CELLS_A_REACH 30.0  // of a hollow, along the machine's reach
#define NEAR_HEAP 1.5       // metres; a heap that is this near to a point is at the point
#define FARTHEST_FACE 100.0 // metres that a heap's face is followed from a point
#define THINNEST_HEAP 1e-4F // metres
#define STRIDE 0.25         // metres between the places where a line over the ground is sampled

// The radius of the cone that a volume makes on level ground, to within a tenth.
static double radius_for(double volume, double slope) {
    double radius = 1e-2;
    while (SP_PI / 3 * slope * radius * radius * radius < volume)
        radius *= 1.1;
    return radius;
}

// A cone whose axis is on a sample keeps its tip.
static sp_vec3 nearest_sample(const sp_terrain *terrain, sp_vec3 point, double cell) {
    const sp_tile_place unit =
        sp_place_of_tile(terrain, (sp_tile_key){.level = sp_level_for_cell(terrain, cell)});
    return (sp_vec3){unit.x + round((point.x - unit.x) / unit.cell[0]) * unit.cell[0], point.y,
                     unit.z + round((point.z - unit.z) / unit.cell[1]) * unit.cell[1]};
}

// The cone rises until it holds the volume, and its reach widens until its toe is inside.
const sp_terrain *sp_pile_heap(sp_terrain_editor *editor, const sp_terrain *terrain,
                               const sp_heap_load *load, double volume) {
    if (!(volume > SMALLEST_LOAD))
        return terrain;
    const double radius = radius_for(volume, load->slope);
    const double cell = fmax(fmax(radius, load->spread) / CELLS_A_LOAD, FINEST_CELL);
    const sp_vec3 axis = nearest_sample(terrain, load->point, cell);
    const sp_ground_point ground = sp_ground_point_at(terrain, axis.x, axis.z);
    sp_ground_edit edit = sp_unbounded_edit(SP_EDIT_PILE, load->cover);
    edit.x = axis.x;
    edit.z = axis.z;
    edit.slope = (float)load->slope;
    edit.reach = (float)(1.2 * (radius + (ground.height - ground.firm) / load->slope) + 2 * cell);
    double rise = load->slope * radius;
    const bool is_buried = ground.height - ground.firm > DEEP_HEAP * rise;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double spacing = fmax(cell, edit.reach / CELLS_A_HEAP);
        edit.tip = (float)(ground.height - sp_terrain_level(terrain) + rise);
        sp_choose_tiles_reached(
            editor, terrain, &edit,
            (sp_edit_resolution){sp_level_for_cell(terrain, spacing),
                                 is_buried ? DEEP_HEAP * load->slope * radius : 0,
                                 sp_level_for_cell(terrain, fmin(spacing, 2 * cell))});
        const sp_edit_solution solution = sp_solve_edit(editor, terrain, &edit, volume);
        if (solution.extent + spacing > edit.reach && solution.volume >= volume)
            edit.reach *= 2;
        else if (solution.volume < volume)
            rise *= 1.5;
        else
            break;
    }
    return sp_apply_edit(editor, terrain, &edit, 0, volume);
}

typedef struct loose_search {
    const sp_terrain *terrain;
    sp_vec3 near, found;
    double distance;
} loose_search;

static void search_samples(loose_search *search, sp_tile_key key, const sp_tile_place *place) {
    sp_tile_samples samples;
    sp_samples_of_tile(search->terrain, key, &samples);
    for (int i = 0; i < SP_TILE_SAMPLES; i++) {
        const div_t at = div(i, SP_TILE_SIDE);
        const sp_vec3 point = {place->x + at.rem * place->cell[0], 0,
                               place->z + at.quot * place->cell[1]};
        if (samples.heights[i] - samples.firm[i] > THINNEST_HEAP &&
            sp_length_xz(sp_subtract(point, search->near)) < search->distance) {
            search->distance = sp_length_xz(sp_subtract(point, search->near));
            search->found = point;
        }
    }
}

static void search_loose(loose_search *search, sp_tile_key key) {
    const sp_tile_place place = sp_place_of_tile(search->terrain, key);
    const sp_tile_summary summary = sp_summary_of_tile(search->terrain, key);
    if (!summary.has_loose || sp_distance_to_tile(&place, search->near) >= search->distance)
        return;
    if (!summary.is_divided) {
        search_samples(search, key, &place);
        return;
    }
    const int nearest = (search->near.x > place.x + place.cell[0] * SP_TILE_CELLS / 2) |
                        (search->near.z > place.z + place.cell[1] * SP_TILE_CELLS / 2) << 1;
    for (int quarter = 0; quarter < 4; quarter++)
        search_loose(search, sp_quarter_of(key, quarter ^ nearest));
}

static int keys_around(const sp_terrain *terrain, sp_vec3 point, double radius,
                       sp_tile_key keys[4]) {
    const sp_vec3 around = {radius, 0, radius};
    return sp_keys_over(terrain, sp_subtract(point, around), sp_add(point, around),
                        sp_level_for_cell(terrain, radius / SP_TILE_CELLS), keys);
}

// Whether the ground between two points has been scraped bare, but for NEAR_HEAP of the way.
static bool is_scraped_between(const sp_terrain *terrain, sp_vec3 from, sp_vec3 to) {
    const int strides = (int)(sp_length_xz(sp_subtract(to, from)) / STRIDE);
    double unscraped = 0;
    for (int i = 0; i < strides && unscraped <= NEAR_HEAP; i++) {
        const sp_vec3 at = sp_vec3_mix(from, to, (double)i / strides);
        if (sp_kind_of_cover(sp_ground_point_at(terrain, at.x, at.z).cover) != SP_COVER_SCRAPED)
            unscraped += STRIDE;
    }
    return unscraped <= NEAR_HEAP;
}

bool sp_find_heap_face(const sp_terrain *terrain, sp_vec3 point, sp_vec3 machine, sp_vec3 *toe) {
    loose_search search = {terrain, point, point, FARTHEST_FACE};
    sp_tile_key keys[4];
    for (int i = keys_around(terrain, point, FARTHEST_FACE, keys); i-- > 0;)
        search_loose(&search, keys[i]);
    if (search.distance == FARTHEST_FACE || !is_scraped_between(terrain, point, search.found))
        return false;
    const double away = sp_length_xz(sp_subtract(machine, search.found));
    *toe = search.found;
    for (int i = 1; i * STRIDE < fmin(away - 2 * NEAR_HEAP, FARTHEST_FACE); i++) {
        const sp_vec3 at = sp_vec3_mix(search.found, machine, i * STRIDE / away);
        const sp_ground_point ground = sp_ground_point_at(terrain, at.x, at.z);
        if (ground.height - ground.firm <= THINNEST_HEAP)
            break;
        *toe = at;
    }
    toe->y = sp_terrain_height(terrain, toe->x, toe->z);
    return true;
}

// One bite takes no more than a cone about the toe holds, so that it spares other heaps.
static const sp_terrain *bite_heap(sp_terrain_editor *editor, const sp_terrain *terrain,
                                   sp_vec3 toe, double *volume) {
    const double radius = 2 * radius_for(*volume, FACE_SLOPE) + STRIDE;
    sp_ground_edit edit = sp_unbounded_edit(SP_EDIT_STRIP, sp_cover_of(SP_COVER_SCRAPED, 0));
    edit.x = toe.x;
    edit.z = toe.z;
    edit.slope = FACE_SLOPE;
    edit.tip = (float)(toe.y - sp_terrain_level(terrain) - FACE_SLOPE * radius);
    edit.reach = (float)(radius + FARTHEST_FACE);
    const double cell = fmax(radius / (2 * CELLS_A_LOAD), STRIDE);
    sp_choose_tiles_reached(editor, terrain, &edit,
                            (sp_edit_resolution){.level = sp_level_for_cell(terrain, 2 * cell)});
    *volume -= sp_solve_edit(editor, terrain, &edit, *volume).volume;
    return sp_apply_edit(editor, terrain, &edit, 0, 0);
}

// Equal for two edits and terrains only if the same can be dug from both.
static uint64_t hash_hollow(const sp_ground_edit *edit, const sp_terrain *terrain) {
    uint64_t hash = sp_hash_edit(0, edit);
    sp_tile_key keys[4];
    for (int i = keys_around(terrain, (sp_vec3){edit->x, 0, edit->z}, edit->reach, keys); i-- > 0;)
        hash = sp_hash_word(hash, sp_summary_of_tile(terrain, keys[i]).digest);
    return hash;
}

static const sp_terrain *dig_hollow(sp_terrain_editor *editor, const sp_terrain *terrain,
                                    const sp_dig_site *site, double *volume) {
    const float level = (float)sp_terrain_level(terrain);
    sp_scoop_limits limits = site->limits;
    limits.reach.height -= level;
    for (int i = 0; i < limits.keep_out_count; i++)
        limits.keep_outs[i].height -= level;
    sp_ground_edit edit = {
        .x = site->point.x,
        .z = site->point.z,
        .limits = &limits,
        .tip = (float)(site->floor - level - HOLLOW_SLOPE * HOLLOW_FLOOR * limits.reach.radius),
        .slope = HOLLOW_SLOPE,
        .reach = 2 * limits.reach.radius,
        .level = (float)(site->floor - level),
        .cover = sp_cover_of(SP_COVER_HOLLOW, 0),
        .kind = SP_EDIT_CUT};
    const uint64_t hash = hash_hollow(&edit, terrain);
    uint64_t *spent = &editor->spent_hollows[hash % SP_SPENT_HOLLOWS];
    if (*spent == hash)
        return terrain;
    const double cell = fmax(limits.reach.radius / CELLS_A_REACH, FINEST_CELL);
    sp_choose_tiles_reached(editor, terrain, &edit,
                            (sp_edit_resolution){.level = sp_level_for_cell(terrain, cell)});
    const double dug = sp_solve_edit(editor, terrain, &edit, *volume).volume;
    if (dug < *volume && dug < cell * cell * cell) { // only slivers are left
        editor->chosen.count = 0;
        *spent = dug == 0 ? hash : *spent;
        return terrain;
    }
    *volume -= dug;
    return sp_apply_edit(editor, terrain, &edit, 0, 0);
}

const sp_terrain *sp_dig_ground(sp_terrain_editor *editor, const sp_terrain *terrain,
                                const sp_dig_site *site, double *volume) {
    sp_vec3 toe;
    for (int round = 0; round<MOST_ROUNDS && * volume> 0 &&
                        sp_find_heap_face(terrain, site->point, site->machine, &toe);
         round++)
        terrain = bite_heap(editor, terrain, toe, volume);
    return *volume > 0 ? dig_hollow(editor, terrain, site, volume) : terrain;
}

const sp_terrain *sp_compact_fill(sp_terrain_editor *editor, const sp_terrain *terrain,
                                  sp_vec3 from, sp_vec3 to, double radius) {
    const sp_vec3 half = sp_times(sp_subtract(to, from), 0.5);
    const sp_scoop_limits limits = {
        .reach = {
            {(float)-half.x, (float)-half.z}, {(float)half.x, (float)half.z}, (float)radius, 0}};
    const sp_ground_edit edit = {.x = from.x + half.x,
                                 .z = from.z + half.z,
                                 .limits = &limits,
                                 .reach = (float)(sp_length_xz(half) + radius),
                                 .kind = SP_EDIT_COMPACT};
    sp_choose_tiles_reached(editor, terrain, &edit,
                            (sp_edit_resolution){.level = sp_level_for_cell(terrain, edit.reach)});
    return sp_apply_edit(editor, terrain, &edit, 0, 0);
}

// The narrowest cell among a terrain's leaves that hold loose material and overlap a tile's place.
static double finest_loose(const sp_terrain *terrain, sp_tile_key key, const sp_tile_place *over) {
    const sp_tile_place place = sp_place_of_tile(terrain, key);
    const sp_tile_summary summary = sp_summary_of_tile(terrain, key);
    if (!summary.has_loose || place.x >= over->x + SP_TILE_CELLS * over->cell[0] ||
        over->x >= place.x + SP_TILE_CELLS * place.cell[0] ||
        place.z >= over->z + SP_TILE_CELLS * over->cell[1] ||
        over->z >= place.z + SP_TILE_CELLS * place.cell[1])
        return INFINITY;
    double cell = summary.is_divided ? INFINITY : fmax(place.cell[0], place.cell[1]);
    for (int quarter = 0; summary.is_divided && quarter < 4; quarter++)
        cell = fmin(cell, finest_loose(terrain, sp_quarter_of(key, quarter), over));
    return cell;
}

static void choose_carried(sp_terrain_editor *editor, const sp_terrain *old,
                           const sp_terrain *ground, sp_tile_key key) {
    const sp_tile_place place = sp_place_of_tile(ground, key);
    const sp_tile_summary summary = sp_summary_of_tile(ground, key);
    double cell = INFINITY;
    for (int i = 0; old && old->tiles && i < 4; i++)
        cell = fmin(cell, finest_loose(old, sp_root_key(old->tiles, i), &place));
    if (cell == INFINITY && !summary.has_loose)
        return;
    if (fmax(place.cell[0], place.cell[1]) > 1.5 * cell ||
        !sp_tile_is_exact(ground, key, &summary)) {
        for (int quarter = 0; quarter < 4; quarter++)
            choose_carried(editor, old, ground, sp_quarter_of(key, quarter));
        return;
    }
    sp_tile_samples *samples = &sp_choose_tile(editor, ground, key, NULL)->samples;
    for (int i = 0; i < SP_TILE_SAMPLES; i++) {
        const div_t at = div(i, SP_TILE_SIDE);
        const sp_ground_point was = sp_ground_point_at(old, place.x + at.rem * place.cell[0],
                                                       place.z + at.quot * place.cell[1]);
        const bool is_loose = sp_kind_of_cover(was.cover) >= SP_COVER_RUBBLE;
        if (is_loose || samples->heights[i] > samples->firm[i])
            samples->covers[i] = is_loose ? was.cover : sp_cover_of(SP_COVER_SCRAPED, 0);
        samples->heights[i] = samples->firm[i] + (is_loose ? (float)(was.height - was.firm) : 0);
    }
}

const sp_terrain *sp_carry_loose(sp_terrain_editor *editor, const sp_terrain *old,
                                 const sp_terrain *ground) {
    sp_vec3 low = {INFINITY, 0, INFINITY};
    sp_vec3 high = {-INFINITY, 0, -INFINITY};
    const sp_terrain *both[] = {old, ground};
    for (int i = 0; i < 2; i++) {
        const sp_tiling *tiles = both[i] ? both[i]->tiles : NULL;
        low = tiles ? sp_vec3_min(low, (sp_vec3){tiles->low[0], 0, tiles->low[1]}) : low;
        high = tiles ? sp_vec3_max(high, (sp_vec3){tiles->high[0], 0, tiles->high[1]}) : high;
    }
    if (low.x > high.x || old == ground)
        return ground;
    sp_tile_key keys[4];
    editor->chosen.count = 0;
    for (int i = sp_keys_over(ground, low, high, 0, keys); i-- > 0;)
        choose_carried(editor, old, ground, keys[i]);
    return sp_store_chosen(editor, ground, old ? old->digest : 0, sp_heaped_volume(old));
}
