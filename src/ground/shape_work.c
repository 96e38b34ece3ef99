#include "ground/shape_work.h"

#include "base/map.h"
#include "base/random.h"

#define CUT_FACE 1.7F      // the slope of a cut's working face: 60 degrees
#define FILL_FACE 0.75F    // of the front of a lift of fill: 37 degrees
#define THINNEST 1e-3      // metres; a thinner layer belongs to the next lift
#define FARTHEST_AXIS 50.0 // metres from the front to the axis of its cone

// In this file a depth is a height above the terrain's origin times the shape's sign, so that every
// shape is a cut.

typedef struct square_work {
    double volume;
    float top; // the greatest depth of ground that is left to move, or -infinity
    sp_vec3 low, high;
} square_work;

static const square_work no_work = {
    0, -INFINITY, {INFINITY, 0, INFINITY}, {-INFINITY, 0, -INFINITY}};

// A search for the point of the front that is nearest to a place.
typedef struct front_search {
    float depth; // ground above this counts
    sp_vec3 near, found;
    double distance;
} front_search;

// What a shape remembers of one square.
typedef struct shape_tile {
    sp_design_bound bound;
    float *design; // NULL until a leaf is sampled
    bool is_measured;
    uint64_t digest; // of the ground that `work` is for
    square_work work;
    front_search front; // the last in this square; a distance of 0 means none
} shape_tile;

struct sp_shape_tile_entry {
    uint64_t key;
    shape_tile *value;
};

void sp_forget_shape_tiles(sp_ground_shape *shape) {
    for (ptrdiff_t i = 0; i < hmlen(shape->tiles); i++) {
        free(shape->tiles[i].value->design);
        free(shape->tiles[i].value);
    }
    hmfree(shape->tiles);
}

// A shape on one terrain.
typedef struct shape_site {
    sp_ground_shape *shape;
    const sp_terrain *terrain;
    float sign;
    int level;
    sp_tile_key keys[4]; // these hold all of the work
    int key_count;
} shape_site;

// The farthest that a shape's sides can run from its floor.
static double longest_run(const sp_ground_shape *shape, const sp_terrain *terrain) {
    const double level = sp_terrain_level(terrain);
    const double depth = shape->is_cut ? level + (terrain ? terrain->highest : 0) - shape->low.y
                                       : shape->high.y - level - (terrain ? terrain->lowest : 0);
    return shape->grid ? 0 : MAX(depth, 0) / shape->grade;
}

bool sp_shape_may_reach(const sp_ground_shape *shape, const sp_terrain *terrain, sp_vec3 low,
                        sp_vec3 high) {
    const double run = longest_run(shape, terrain);
    return low.x <= shape->high.x + run && high.x >= shape->low.x - run &&
           low.z <= shape->high.z + run && high.z >= shape->low.z - run;
}

static shape_site site_of(const sp_ground_shape *shape, const sp_terrain *terrain) {
    const double run = longest_run(shape, terrain);
    shape_site site = {.shape = (sp_ground_shape *)shape,
                       .terrain = terrain,
                       .sign = (float)sp_shape_sign(shape),
                       .level = sp_level_for_cell(terrain, shape->cell)};
    site.key_count =
        sp_keys_over(terrain, sp_subtract(shape->low, (sp_vec3){run, 0, run}),
                     sp_add(shape->high, (sp_vec3){run, 0, run}), site.level, site.keys);
    return site;
}

static shape_tile *memory_of(const shape_site *site, sp_tile_key key) {
    const sp_terrain *survey = sp_survey_of(site->terrain);
    // stb_ds hashes a key poorly if the top bit of either half is set.
    const uint64_t name = SP_HASH_VALUES(survey ? survey->digest : 0, (double)key.column,
                                         (double)key.row, key.level) &
                          UINT64_C(0x7FFFFFFF7FFFFFFF);
    shape_tile *tile = hmget(site->shape->tiles, name);
    if (!tile) {
        const sp_tile_place place = sp_place_of_tile(site->terrain, key);
        tile = sp_new_zeroed(shape_tile, 1);
        tile->bound = sp_bound_design(site->shape, &place);
        hmput(site->shape->tiles, name, tile);
    }
    return tile;
}

static const float *design_of(const shape_site *site, sp_tile_key key) {
    shape_tile *tile = memory_of(site, key);
    if (!tile->design) {
        const sp_tile_place place = sp_place_of_tile(site->terrain, key);
        tile->design = sp_new(float, SP_TILE_ROOM);
        sp_sample_design(site->shape, &place, sp_terrain_level(site->terrain), tile->design);
    }
    return tile->design;
}

typedef enum square_kind { UNTOUCHED, LEAF, BRANCH } square_kind;

static square_kind kind_of(const shape_site *site, sp_tile_key key, sp_design_bound bound,
                           const sp_tile_summary *ground) {
    const sp_ground_shape *shape = site->shape;
    const double level = sp_terrain_level(site->terrain);
    const double top = shape->is_cut ? ground->range.highest : -ground->range.lowest;
    if (site->sign * (float)(bound.deepest - level) >= top)
        return UNTOUCHED;
    if (shape->keeps_floor_coarse && bound.is_on_floor && !ground->is_divided &&
        shape->high.y - level <= ground->range.lowest)
        return LEAF;
    return key.level <= site->level && sp_tile_is_exact(site->terrain, key, ground) ? LEAF : BRANCH;
}

// A shape may come near to ever so many squares and touch none, so the search has a limit too.
static uint32_t count_within(const shape_site *site, sp_tile_key key, uint32_t limit,
                             uint32_t *visits) {
    enum { MOST_VISITS = 32 * SP_MOST_SHAPE_TILES };
    if (++*visits > MOST_VISITS)
        return limit + 1;
    const sp_tile_place place = sp_place_of_tile(site->terrain, key);
    const sp_tile_summary ground = sp_summary_of_tile(site->terrain, key);
    const square_kind kind = kind_of(site, key, sp_bound_design(site->shape, &place), &ground);
    if (kind != BRANCH || (key.level <= site->level && ground.is_divided))
        return kind != UNTOUCHED;
    uint32_t count = 0;
    for (int quarter = 0; quarter < 4 && count <= limit; quarter++)
        count += count_within(site, sp_quarter_of(key, quarter), limit - count, visits);
    return count;
}

uint32_t sp_count_shape_tiles(const sp_ground_shape *shape, const sp_terrain *terrain,
                              uint32_t limit) {
    const shape_site site = site_of(shape, terrain);
    uint32_t visits = 0;
    uint32_t count = site.key_count > 0 ? 0 : limit + 1;
    for (int i = 0; i < site.key_count && count <= limit; i++)
        count += count_within(&site, site.keys[i], limit - count, &visits);
    return count;
}

static square_work measure_leaf(const shape_site *site, sp_tile_key key) {
    sp_tile_samples samples;
    sp_read_tile(site->shape->cache, site->terrain, key, &samples);
    const float *design = design_of(site, key);
    const float *weights = sp_tile_weights();
    square_work work = no_work;
    for (int i = 0; i < SP_TILE_SAMPLES; i++) {
        const float depth = site->sign * (samples.heights[i] - design[i]);
        work.volume += depth > 0 ? (double)depth * weights[i] : 0;
        work.top = depth > 0 ? MAX(work.top, site->sign * samples.heights[i]) : work.top;
    }
    const sp_tile_place place = sp_place_of_tile(site->terrain, key);
    const sp_vec3 low = {place.x, 0, place.z};
    const sp_vec3 size = sp_times((sp_vec3){place.cell[0], 0, place.cell[1]}, SP_TILE_CELLS);
    return work.volume > 0 ? (square_work){work.volume * place.cell[0] * place.cell[1], work.top,
                                           low, sp_add(low, size)}
                           : no_work;
}

static square_work joined(square_work a, square_work b) {
    return (square_work){a.volume + b.volume, MAX(a.top, b.top), sp_vec3_min(a.low, b.low),
                         sp_vec3_max(a.high, b.high)};
}

static square_work measure(const shape_site *site, sp_tile_key key, square_kind *kind) {
    shape_tile *tile = memory_of(site, key);
    const sp_tile_summary ground = sp_summary_of_tile(site->terrain, key);
    *kind = kind_of(site, key, tile->bound, &ground);
    if (tile->is_measured && tile->digest == ground.digest)
        return tile->work;
    square_work work = *kind == LEAF ? measure_leaf(site, key) : no_work;
    for (int quarter = 0; *kind == BRANCH && quarter < 4; quarter++)
        work = joined(work, measure(site, sp_quarter_of(key, quarter), &(square_kind){0}));
    *tile = (shape_tile){tile->bound, tile->design, true, ground.digest, .work = work};
    return work;
}

static square_work measure_all(const shape_site *site) {
    square_work work = no_work;
    for (int i = 0; i < site->key_count; i++)
        work = joined(work, measure(site, site->keys[i], &(square_kind){0}));
    return work;
}

sp_work_left sp_measure_work(sp_ground_shape *shape, const sp_terrain *terrain) {
    const shape_site site = site_of(shape, terrain);
    const square_work work = measure_all(&site);
    return (sp_work_left){work.volume, sp_terrain_level(terrain) + site.sign * work.top, work.low,
                          work.high};
}

// Chooses the leaves that an edit changes. Sets `is_partial` if its tip leaves some work out.
static void choose_leaves(sp_terrain_editor *editor, const shape_site *site, sp_tile_key key,
                          const sp_ground_edit *edit, bool *is_partial) {
    square_kind kind = UNTOUCHED;
    const float top = measure(site, key, &kind).top;
    if (top <= site->sign * edit->level)
        return;
    const sp_tile_place place = sp_place_of_tile(site->terrain, key);
    const double distance = sp_distance_to_tile(&place, (sp_vec3){edit->x, 0, edit->z});
    if (top <= site->sign * edit->tip + edit->slope * distance)
        *is_partial = true;
    else if (kind == LEAF)
        sp_choose_tile(editor, site->terrain, key, design_of(site, key));
    else
        for (int quarter = 0; quarter < 4; quarter++)
            choose_leaves(editor, site, sp_quarter_of(key, quarter), edit, is_partial);
}

// Returns whether the chosen tiles are all that have work left above the edit's level.
static bool choose_all(sp_terrain_editor *editor, const shape_site *site,
                       const sp_ground_edit *edit) {
    bool is_partial = false;
    editor->chosen.count = 0;
    for (int i = 0; i < site->key_count; i++)
        choose_leaves(editor, site, site->keys[i], edit, &is_partial);
    return !is_partial;
}

const sp_terrain *sp_finish_shape(sp_terrain_editor *editor, const sp_terrain *terrain,
                                  sp_ground_shape *shape, sp_edit_kind kind, uint32_t cover) {
    const shape_site site = site_of(shape, terrain);
    const sp_ground_edit edit = sp_unbounded_edit(kind, cover);
    choose_all(editor, &site, &edit);
    return sp_apply_edit(editor, terrain, &edit, shape->digest, 0);
}

// The depth at which the lift in hand ends, given the top of the work that is left.
static float lift_depth(const sp_lifted_shape *work, const shape_site *site, float top) {
    const double datum = site->sign * (work->datum - sp_terrain_level(site->terrain));
    const double lifts = floor((datum - top + THINNEST) / work->lift) + 1;
    return fminf((float)(datum - lifts * work->lift), nextafterf(top, -INFINITY));
}

double sp_lift_level(const sp_lifted_shape *work, const sp_terrain *terrain) {
    const shape_site site = site_of(work->shape, terrain);
    const float top = measure_all(&site).top;
    return top == -INFINITY ? work->datum
                            : sp_terrain_level(terrain) + site.sign * lift_depth(work, &site, top);
}

static void search_leaf(const shape_site *site, front_search *search, sp_tile_key key,
                        const sp_tile_place *place) {
    sp_tile_samples samples;
    sp_read_tile(site->shape->cache, site->terrain, key, &samples);
    const float *design = design_of(site, key);
    for (int i = 0; i < SP_TILE_SAMPLES; i++) {
        if (site->sign * samples.heights[i] <= MAX(search->depth, site->sign * design[i]))
            continue;
        const div_t at = div(i, SP_TILE_SIDE);
        const sp_vec3 point = {place->x + at.rem * place->cell[0],
                               sp_terrain_level(site->terrain) + samples.heights[i],
                               place->z + at.quot * place->cell[1]};
        const double distance = sp_length_xz(sp_subtract(point, search->near));
        if (distance < search->distance) {
            search->distance = distance;
            search->found = point;
        }
    }
}

static void search_front(const shape_site *site, front_search *search, sp_tile_key key);

static void search_quarters(const shape_site *site, front_search *search, sp_tile_key key,
                            const sp_tile_place *place) {
    const int nearest = (search->near.x > place->x + place->cell[0] * SP_TILE_CELLS / 2) |
                        (search->near.z > place->z + place->cell[1] * SP_TILE_CELLS / 2) << 1;
    for (int quarter = 0; quarter < 4; quarter++)
        search_front(site, search, sp_quarter_of(key, quarter ^ nearest));
}

// A long front passes many squares, of which each load changes few. Only those are searched again.
static void search_front(const shape_site *site, front_search *search, sp_tile_key key) {
    const sp_tile_place place = sp_place_of_tile(site->terrain, key);
    square_kind kind = UNTOUCHED;
    if (sp_distance_to_tile(&place, search->near) >= search->distance ||
        measure(site, key, &kind).top <= search->depth)
        return;
    front_search *own = &memory_of(site, key)->front;
    if (own->distance == 0 || own->depth != search->depth ||
        !sp_vec3_equal(own->near, search->near)) {
        *own = (front_search){search->depth, search->near, .distance = INFINITY};
        (kind == LEAF ? search_leaf : search_quarters)(site, own, key, &place);
    }
    if (own->distance < search->distance)
        *search = *own;
}

static front_search find_front(const sp_lifted_shape *work, const shape_site *site, sp_vec3 near) {
    front_search search = {.near = near, .distance = INFINITY};
    const float top = measure_all(site).top;
    search.depth = top > -INFINITY ? lift_depth(work, site, top) : INFINITY;
    for (int i = 0; i < site->key_count; i++)
        search_front(site, &search, site->keys[i]);
    return search;
}

bool sp_find_front(const sp_lifted_shape *work, const sp_terrain *terrain, sp_vec3 near,
                   sp_vec3 *front) {
    const shape_site site = site_of(work->shape, terrain);
    const front_search search = find_front(work, &site, near);
    *front = search.found;
    return search.distance < INFINITY;
}

// Advances an edit's cone until the cone holds a volume or the whole lift. Returns what it holds.
static double solve_front(sp_terrain_editor *editor, const shape_site *site, sp_ground_edit *edit,
                          const front_search *front, double volume) {
    const double ground = site->sign * (front->found.y - sp_terrain_level(site->terrain));
    for (int doublings = 1;; doublings++) {
        const double advance = ldexp(1, doublings);
        edit->tip = site->sign * (float)(ground - edit->slope * (front->distance + advance));
        if (choose_all(editor, site, edit))
            edit->tip = -site->sign * INFINITY;
        const double held = sp_solve_edit(editor, site->terrain, edit, volume).volume;
        if (held >= volume || isinf(edit->tip))
            return held;
    }
}

const sp_terrain *sp_advance_front(sp_terrain_editor *editor, const sp_terrain *terrain,
                                   const sp_lifted_shape *work, sp_vec3 from, double volume) {
    const bool is_cut = work->shape->is_cut;
    const uint32_t cover = sp_cover_of(is_cut ? SP_COVER_CUT : SP_COVER_FILL,
                                       (uint32_t)fmin(round(100 * work->lift), 0xFFFFFF));
    while (volume > 0) {
        const shape_site site = site_of(work->shape, terrain);
        const front_search front = find_front(work, &site, from);
        if (front.distance == INFINITY)
            break;
        sp_ground_edit edit = sp_unbounded_edit(is_cut ? SP_EDIT_CUT : SP_EDIT_FILL, cover);
        edit.level = site.sign * front.depth;
        if (volume >= measure_all(&site).volume)
            return sp_finish_shape(editor, terrain, work->shape, edit.kind, cover);
        // A far axis would cost the cone its precision.
        const sp_vec3 axis =
            sp_vec3_mix(front.found, from, fmin(FARTHEST_AXIS / front.distance, 1));
        edit.x = axis.x;
        edit.z = axis.z;
        edit.slope = is_cut ? CUT_FACE : FILL_FACE;
        front_search near = front;
        near.distance = fmin(front.distance, FARTHEST_AXIS);
        volume -= solve_front(editor, &site, &edit, &near, volume);
        const sp_terrain *next = sp_apply_edit(editor, terrain, &edit, work->shape->digest, 0);
        if (next == terrain)
            break;
        terrain = next;
    }
    return terrain;
}

const sp_terrain *sp_work_from(sp_terrain_editor *editor, const sp_terrain *terrain,
                               const sp_lifted_shape *work, sp_work_place place, double volume) {
    const sp_work_stages *stages = place.stages;
    if (stages && stages->before_ramp.shape) {
        const double left = sp_measure_work(stages->before_ramp.shape, terrain).volume;
        terrain = sp_advance_front(editor, terrain, &stages->before_ramp, place.from, volume);
        volume -= left;
    }
    return sp_advance_front(editor, terrain, stages ? &stages->rest : work, place.from, volume);
}
