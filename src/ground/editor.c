#include "ground/editor.h"

#include "base/random.h"

enum { MOST_ROUNDS = 60, KEPT_CHOICE = 1024 };

#define VOLUME_TOLERANCE 1e-6 // as a share

void sp_terrain_editor_release(sp_terrain_editor *editor) {
    sp_arena_release(&editor->arena);
    sp_release(&editor->chosen);
    sp_release(&editor->terms);
}

sp_chosen_tile *sp_choose_tile(sp_terrain_editor *editor, const sp_terrain *terrain,
                               sp_tile_key key, const float *design) {
    sp_chosen_tile *tile = sp_push(&editor->chosen);
    tile->key = key;
    tile->design = design;
    tile->summary = sp_summary_of_tile(terrain, key);
    sp_read_tile(editor->cache, terrain, key, &tile->samples);
    return tile;
}

static sp_vec3 axis_of(const sp_ground_edit *edit) {
    return (sp_vec3){edit->x, 0, edit->z};
}

static bool may_change(const sp_ground_edit *edit, const sp_tile_summary *summary,
                       double distance) {
    if (distance > edit->reach || (edit->kind == SP_EDIT_STRIP && !summary->has_loose))
        return false;
    if (edit->kind == SP_EDIT_COMPACT)
        return summary->is_edited;
    return sp_edit_lowers(edit->kind)
               ? fmax(edit->tip + edit->slope * distance, edit->level) < summary->range.highest
               : fmin(edit->tip - edit->slope * distance, edit->level) > summary->range.lowest;
}

static bool is_buried(const sp_terrain *terrain, sp_tile_key key, const sp_tile_summary *summary,
                      double depth) {
    if (summary->range.lowest < sp_survey_range(sp_survey_of(terrain), key).lowest + depth)
        return false;
    const sp_tile_place place = sp_place_of_tile(terrain, key);
    for (int i = 0; i < 9; i++) {
        const div_t at = div(i, 3);
        const sp_ground_point point =
            sp_ground_point_at(terrain, place.x + at.rem * place.cell[0] * SP_TILE_CELLS / 2,
                               place.z + at.quot * place.cell[1] * SP_TILE_CELLS / 2);
        if (point.height - point.firm < depth)
            return false;
    }
    return true;
}

static void choose_within(sp_terrain_editor *editor, const sp_terrain *terrain,
                          const sp_ground_edit *edit, sp_tile_key key,
                          const sp_edit_resolution *wanted) {
    const sp_tile_place place = sp_place_of_tile(terrain, key);
    const double distance = sp_distance_to_tile(&place, axis_of(edit));
    if (distance > edit->reach)
        return;
    const sp_tile_summary summary = sp_summary_of_tile(terrain, key);
    if (!may_change(edit, &summary, distance))
        return;
    const bool merges = wanted->merge_depth > 0 && key.level <= wanted->merged_level &&
                        summary.is_divided &&
                        is_buried(terrain, key, &summary, wanted->merge_depth);
    if (merges || (key.level <= wanted->level && sp_tile_is_exact(terrain, key, &summary)))
        sp_choose_tile(editor, terrain, key, NULL);
    else
        for (int quarter = 0; quarter < 4; quarter++)
            choose_within(editor, terrain, edit, sp_quarter_of(key, quarter), wanted);
}

void sp_choose_tiles_reached(sp_terrain_editor *editor, const sp_terrain *terrain,
                             const sp_ground_edit *edit, sp_edit_resolution wanted) {
    const sp_vec3 axis = axis_of(edit);
    const sp_vec3 around = {edit->reach, 0, edit->reach};
    sp_tile_key keys[4];
    const int count =
        sp_keys_over(terrain, sp_subtract(axis, around), sp_add(axis, around), wanted.level, keys);
    editor->chosen.count = 0;
    for (int i = 0; i < count; i++)
        choose_within(editor, terrain, edit, keys[i], &wanted);
}

// Solving: the volume is a sum of ramps in the advance, so it is piecewise linear and never falls.

// Lists the samples that move before an advance is reached.
static void list_terms(sp_terrain_editor *editor, const sp_terrain *terrain,
                       const sp_ground_edit *edit, float advance) {
    const float *weights = sp_tile_weights();
    sp_reserve(&editor->terms, (size_t)editor->chosen.count * SP_TILE_SAMPLES + 1);
    sp_volume_term *next = editor->terms.items;
    sp_assume(next);
    sp_each(tile, &editor->chosen) {
        const sp_tile_place place = sp_place_of_tile(terrain, tile->key);
        const float area = (float)(place.cell[0] * place.cell[1]);
        sp_edit_response response;
        sp_respond_to_edit(edit, &place, tile->design, &tile->samples, &response);
        for (int i = 0; i < SP_TILE_SAMPLES; i++) {
            *next = (sp_volume_term){response.starts[i], response.depths[i], area * weights[i],
                                     response.distances[i]};
            next += (response.depths[i] > 0) & (response.starts[i] < advance);
        }
    }
    editor->terms.count = (uint32_t)(next - editor->terms.items);
}

typedef struct volume_at {
    double volume, rate; // the rate is the area that is moving
} volume_at;

static volume_at volume_of(const sp_terrain_editor *editor, double advance) {
    volume_at sum = {0};
    sp_each(term, &editor->terms) {
        const double moved = advance - term->start;
        const double area = moved > 0 ? term->area : 0;
        sum.volume += area * MIN(moved, term->depth);
        sum.rate += moved <= term->depth ? area : 0;
    }
    return sum;
}

static void drop_terms_from(sp_terrain_editor *editor, double advance) {
    sp_volume_term *kept = editor->terms.items;
    sp_each(term, &editor->terms) {
        *kept = *term;
        kept += term->start < advance;
    }
    editor->terms.count = (uint32_t)(kept - editor->terms.items);
}

// Newton's method within a bracket, from `high`, where too much is moved.
static double advance_for(sp_terrain_editor *editor, double low, double high, double volume) {
    double advance = high;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const volume_at here = volume_of(editor, advance);
        if (fabs(here.volume - volume) <= VOLUME_TOLERANCE * volume)
            break;
        *(here.volume > volume ? &high : &low) = advance;
        if (here.volume > 1.2 * volume)
            drop_terms_from(editor, high);
        const double next = here.rate > 0 ? advance - (here.volume - volume) / here.rate : low;
        advance = next > low && next < high ? next : (low + high) / 2;
    }
    return advance;
}

sp_edit_solution sp_solve_edit(sp_terrain_editor *editor, const sp_terrain *terrain,
                               sp_ground_edit *edit, double volume) {
    const float sign = sp_edit_lowers(edit->kind) ? -1 : 1;
    list_terms(editor, terrain, edit, sign * edit->tip);
    float first = INFINITY;
    float last = -INFINITY;
    sp_each(term, &editor->terms) {
        first = MIN(first, term->start);
        last = MAX(last, term->start + term->depth);
    }
    double advance = fminf(sign * edit->tip, last);
    sp_edit_solution solution = {volume_of(editor, advance).volume, 0};
    if (solution.volume > volume) {
        advance = advance_for(editor, first, advance, volume);
        edit->tip = sign * (float)advance;
        solution.volume = volume;
    }
    sp_each(term, &editor->terms) {
        solution.extent =
            term->start < advance ? MAX(solution.extent, term->distance) : solution.extent;
    }
    return solution;
}

// Storing: the nodes above each changed leaf are copied. A node that has the new terrain's digest
// is already a copy, and may be changed.

typedef struct next_terrain {
    sp_terrain_editor *editor;
    const sp_terrain *old;
    sp_tiling tiling;
    uint64_t digest;
    bool is_changed;
} next_terrain;

static next_terrain begin_terrain(sp_terrain_editor *editor, const sp_terrain *old,
                                  uint64_t digest) {
    const sp_tiling none = {
        .survey = old, .low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    return (next_terrain){editor, old, old && old->tiles ? *old->tiles : none,
                          sp_hash_word(old ? old->digest : 0, digest), false};
}

static sp_tile *keep_tile(const next_terrain *next, sp_tile tile) {
    tile.summary.digest = next->digest;
    tile.summary.is_edited = true;
    return sp_arena_copy(&next->editor->arena, &tile, sizeof tile);
}

// A copy of one of a tile's arrays, or else `known`, which may be NULL, if that is equal.
static const void *keep_array(const next_terrain *next, const void *array, const void *known) {
    const size_t size = SP_TILE_ROOM * sizeof(float);
    return known && memcmp(array, known, size) == 0
               ? known
               : sp_arena_copy(&next->editor->arena, array, size);
}

// `before` is the leaf that this one replaces, or NULL.
static sp_tile leaf_with(const next_terrain *next, const sp_tile_samples *samples,
                         sp_tile_summary summary, const sp_tile *before) {
    while (before && !before->samples)
        before = before->before;
    const sp_stored_samples old = before ? *before->samples : (sp_stored_samples){0};
    sp_stored_samples stored = {.heights = keep_array(next, samples->heights, old.heights),
                                .covers = keep_array(next, samples->covers, old.covers)};
    stored.firm = keep_array(next, samples->firm, summary.has_loose ? old.firm : stored.heights);
    return (sp_tile){.samples = sp_arena_copy(&next->editor->arena, &stored, sizeof stored),
                     .summary = summary};
}

static const sp_tile *old_ground_as_leaf(const next_terrain *next, sp_tile_key key) {
    sp_tile_samples samples;
    sp_samples_of_tile(next->old, key, &samples);
    sp_tile_summary summary;
    sp_summarize_samples(&samples, &summary);
    return keep_tile(next, leaf_with(next, &samples, summary, NULL));
}

static int quarter_towards(sp_tile_key key, int level) {
    const int shift = level - key.level;
    return (int)(2 * (sp_coarser_index(key.row, shift) & 1) +
                 (sp_coarser_index(key.column, shift) & 1));
}

// The first column or row of the roots one level up. The new pair extends towards `wanted`.
static int64_t grown_index(int64_t first, int64_t wanted) {
    const int64_t above = sp_coarser_index(first, 1);
    return (first & 1) == 0 && wanted < 0 ? above - 1 : above;
}

static void grow_roots(next_terrain *next, int64_t across, int64_t down) {
    sp_tiling *tiling = &next->tiling;
    const sp_tile_key old = tiling->first_root;
    const sp_tile_key first = {grown_index(old.column, across), grown_index(old.row, down),
                               old.level + 1};
    sp_tile *roots[4] = {0};
    for (int i = 0; i < 4; i++) {
        const sp_tile_key key = sp_root_key(tiling, i);
        sp_tile **root = &roots[2 * (sp_coarser_index(key.row, 1) - first.row) +
                                sp_coarser_index(key.column, 1) - first.column];
        if (!tiling->roots[i])
            continue;
        if (!*root)
            *root = keep_tile(next, (sp_tile){.summary.is_divided = true});
        (*root)->quarters[quarter_towards(key, key.level)] = tiling->roots[i];
    }
    for (int i = 0; i < 4; i++)
        tiling->roots[i] = roots[i];
    tiling->first_root = first;
}

// Grows the roots until one holds a key, and returns that root's slot.
static const sp_tile **root_for(next_terrain *next, sp_tile_key key) {
    sp_tiling *tiling = &next->tiling;
    if (tiling->low[0] == INFINITY)
        tiling->first_root = key;
    while (true) {
        const int shift = tiling->first_root.level - key.level;
        const int64_t across =
            shift < 0 ? 0 : sp_coarser_index(key.column, shift) - tiling->first_root.column;
        const int64_t down =
            shift < 0 ? 0 : sp_coarser_index(key.row, shift) - tiling->first_root.row;
        if (shift >= 0 && across >= 0 && across <= 1 && down >= 0 && down <= 1)
            return &tiling->roots[2 * down + across];
        grow_roots(next, across, down);
    }
}

// Returns the slot for a leaf. A coarser leaf that is in the way is divided.
static const sp_tile **slot_for(next_terrain *next, sp_tile_key key) {
    const sp_tile **slot = root_for(next, key);
    bool divides = false;
    for (int level = next->tiling.first_root.level; level > key.level; level--) {
        const sp_tile *old = *slot;
        const bool is_branch = old && old->summary.is_divided;
        divides |= old && !is_branch;
        sp_tile *branch =
            is_branch && old->summary.digest == next->digest
                ? (sp_tile *)old
                : keep_tile(next, is_branch ? *old : (sp_tile){.summary.is_divided = true});
        *slot = branch;
        slot = &branch->quarters[quarter_towards(key, level - 1)];
        const sp_tile_key here = {sp_coarser_index(key.column, level - key.level),
                                  sp_coarser_index(key.row, level - key.level), level};
        for (int quarter = 0; divides && quarter < 4; quarter++)
            if (&branch->quarters[quarter] != slot)
                branch->quarters[quarter] = old_ground_as_leaf(next, sp_quarter_of(here, quarter));
    }
    return slot;
}

static int history_length(const sp_tile *leaf) {
    int length = 0;
    for (; !leaf->samples; leaf = leaf->before)
        length++;
    return length;
}

// `edit` is the change from the old terrain's samples, or NULL. Returns as sp_summarize_samples
// does.
static double store_leaf(next_terrain *next, const sp_chosen_tile *tile,
                         const sp_ground_edit *edit) {
    const sp_tile **slot = slot_for(next, tile->key);
    const sp_tile *before = *slot && !(*slot)->summary.is_divided ? *slot : NULL;
    while (edit && before && !before->samples && before->design == tile->design &&
           sp_edit_supersedes(edit, before->edit))
        before = before->before;
    const bool extends = edit && before && history_length(before) < SP_LONGEST_TILE_HISTORY;
    sp_tile_summary summary;
    const double heaped = sp_summarize_samples(&tile->samples, &summary);
    const sp_tile leaf =
        extends
            ? (sp_tile){.before = before, .edit = edit, .design = tile->design, .summary = summary}
            : leaf_with(next, &tile->samples, summary, before);
    const sp_tile_place place = sp_place_of_tile(next->old, tile->key);
    sp_tiling *tiling = &next->tiling;
    *slot = keep_tile(next, leaf);
    const double corner[] = {place.x, place.z};
    for (int axis = 0; axis < 2; axis++) {
        tiling->low[axis] = fmin(tiling->low[axis], corner[axis]);
        tiling->high[axis] =
            fmax(tiling->high[axis], corner[axis] + SP_TILE_CELLS * place.cell[axis]);
    }
    next->is_changed = true;
    return heaped;
}

// Brings the summaries of the new branches up to date, and returns a square's summary.
static sp_tile_summary sum_up(const next_terrain *next, const sp_tile *tile, sp_tile_key key) {
    if (!tile)
        return sp_summary_of_tile(next->tiling.survey, key);
    if (tile->summary.is_divided && tile->summary.digest == next->digest) {
        sp_tile_summary all = SP_EMPTY_SUMMARY;
        for (int quarter = 0; quarter < 4; quarter++) {
            const sp_tile_summary part =
                sum_up(next, tile->quarters[quarter], sp_quarter_of(key, quarter));
            all = sp_join_summaries(all, &part);
        }
        all.digest = next->digest;
        all.is_divided = true;
        ((sp_tile *)tile)->summary = all;
    }
    return tile->summary;
}

static const sp_terrain *finish_terrain(next_terrain *next) {
    sp_terrain_editor *editor = next->editor;
    editor->chosen.count = 0;
    if (editor->chosen.capacity > KEPT_CHOICE) {
        sp_release(&editor->chosen);
        sp_release(&editor->terms);
    }
    if (!next->is_changed)
        return next->old;
    sp_tiling *tiling = &next->tiling;
    sp_terrain terrain = tiling->survey ? *tiling->survey : (sp_terrain){.spacing = {1, 1}};
    float heap_top = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const sp_tile_summary root = sum_up(next, tiling->roots[i], sp_root_key(tiling, i));
        terrain.lowest = MIN(terrain.lowest, root.range.lowest);
        terrain.highest = MAX(terrain.highest, root.range.highest);
        heap_top = MAX(heap_top, root.heap_top);
    }
    tiling->heaped = heap_top > -INFINITY ? fmax(tiling->heaped, 0) : 0;
    terrain.digest = next->digest;
    terrain.tiles = sp_arena_copy(&editor->arena, tiling, sizeof *tiling);
    return sp_arena_copy(&editor->arena, &terrain, sizeof terrain);
}

static bool differ(const sp_tile_samples *a, const sp_tile_samples *b) {
    const size_t size = SP_TILE_SAMPLES * sizeof(float);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): equal bits are what is asked
    return memcmp(a->heights, b->heights, size) != 0 || memcmp(a->firm, b->firm, size) != 0 ||
           memcmp(a->covers, b->covers, size) != 0;
}

static const sp_ground_edit *keep_edit(sp_terrain_editor *editor, sp_ground_edit edit) {
    if (edit.limits)
        edit.limits = sp_arena_copy(&editor->arena, edit.limits, sizeof *edit.limits);
    return sp_arena_copy(&editor->arena, &edit, sizeof edit);
}

const sp_terrain *sp_apply_edit(sp_terrain_editor *editor, const sp_terrain *terrain,
                                const sp_ground_edit *edit, uint64_t design_digest, double heaped) {
    next_terrain next = begin_terrain(editor, terrain, sp_hash_edit(design_digest, edit));
    next.tiling.heaped += heaped;
    next.is_changed = heaped > 0 && terrain && terrain->tiles;
    const sp_ground_edit *kept = NULL;
    sp_each(tile, &editor->chosen) {
        const sp_tile_place place = sp_place_of_tile(terrain, tile->key);
        if (!may_change(edit, &tile->summary, sp_distance_to_tile(&place, axis_of(edit))))
            continue;
        const sp_tile_samples old = tile->samples;
        sp_edit_tile(edit, &place, tile->design, &tile->samples);
        if (!differ(&old, &tile->samples))
            continue;
        kept = kept ? kept : keep_edit(editor, *edit);
        const double after = store_leaf(&next, tile, kept);
        if (tile->summary.is_edited)
            sp_cache_tile(editor->cache, tile->key, next.digest, &tile->samples);
        if (heaped == 0 && tile->summary.has_loose)
            next.tiling.heaped += (after - sp_summarize_samples(&old, &(sp_tile_summary){0})) *
                                  place.cell[0] * place.cell[1];
    }
    return finish_terrain(&next);
}

const sp_terrain *sp_store_chosen(sp_terrain_editor *editor, const sp_terrain *terrain,
                                  uint64_t digest, double heaped) {
    next_terrain next = begin_terrain(editor, terrain, digest);
    next.tiling.heaped = heaped;
    sp_each(tile, &editor->chosen) {
        store_leaf(&next, tile, NULL);
    }
    return finish_terrain(&next);
}
