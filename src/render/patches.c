#include "render/patches.h"

// A patch by its place in its level.
typedef struct node {
    int level, x, z;
} node;

typedef struct choosing {
    sp_patches *patches;
    const sp_patch_tree *tree;
    const sp_drawing *drawing;
    sp_vec3 origin;     // the terrain's, from the eye
    double finest_cell; // in pixels
} choosing;

static int patches_along(int samples, int level) {
    return (samples - 2) / (SP_PATCH_CELLS << level) + 1;
}

static bool exists(const sp_terrain *terrain, node at) {
    return at.x < patches_along(terrain->columns, at.level) &&
           at.z < patches_along(terrain->rows, at.level);
}

static sp_patch_bounds *bounds_of(const sp_patch_tree *tree, node at) {
    return &tree->levels[at.level][at.z * patches_along(tree->terrain->columns, at.level) + at.x];
}

static node child_of(node parent, int quarter) {
    return (node){parent.level - 1, 2 * parent.x + (quarter & 1), 2 * parent.z + (quarter >> 1)};
}

// Past the edge of the grid, vertices fold back onto it.
static float sample(const sp_terrain *terrain, int column, int row) {
    return terrain->heights[(size_t)MIN(row, terrain->rows - 1) * (size_t)terrain->columns +
                            (size_t)MIN(column, terrain->columns - 1)];
}

static sp_patch_bounds measure_leaf(const sp_terrain *terrain, node at) {
    sp_patch_bounds bounds = {INFINITY, -INFINITY, 0};
    for (int z = 0; z <= SP_PATCH_CELLS; z++) {
        for (int x = 0; x <= SP_PATCH_CELLS; x++) {
            const float height =
                sample(terrain, at.x * SP_PATCH_CELLS + x, at.z * SP_PATCH_CELLS + z);
            bounds.lowest = MIN(bounds.lowest, height);
            bounds.highest = MAX(bounds.highest, height);
        }
    }
    return bounds;
}

// Each vertex that its children add lies halfway along one of its own edges.
static float gap_to_children(const sp_terrain *terrain, node at) {
    const int half = 1 << (at.level - 1);
    float gap = 0;
    for (int z = 0; z <= 2 * SP_PATCH_CELLS; z++) {
        for (int x = 0; x <= 2 * SP_PATCH_CELLS; x++) {
            const int column = (2 * at.x * SP_PATCH_CELLS + x) * half;
            const int row = (2 * at.z * SP_PATCH_CELLS + z) * half;
            const float ends = sample(terrain, column - x % 2 * half, row - z % 2 * half) +
                               sample(terrain, column + x % 2 * half, row + z % 2 * half);
            gap = fmaxf(gap, fabsf(sample(terrain, column, row) - ends / 2));
        }
    }
    return gap;
}

static sp_patch_bounds measure_branch(const sp_patch_tree *tree, node at) {
    sp_patch_bounds bounds = {INFINITY, -INFINITY, 0};
    for (int quarter = 0; quarter < 4; quarter++) {
        if (!exists(tree->terrain, child_of(at, quarter)))
            continue;
        const sp_patch_bounds *child = bounds_of(tree, child_of(at, quarter));
        bounds =
            (sp_patch_bounds){MIN(bounds.lowest, child->lowest),
                              MAX(bounds.highest, child->highest), MAX(bounds.error, child->error)};
    }
    bounds.error += gap_to_children(tree->terrain, at);
    return bounds;
}

// Gives the number of patches in it.
static int add_level(sp_patch_tree *tree) {
    const int level = tree->level_count++;
    const int across = patches_along(tree->terrain->columns, level);
    const int count = across * patches_along(tree->terrain->rows, level);
    tree->levels[level] = sp_new(sp_patch_bounds, count);
    for (int i = 0; i < count; i++) {
        const node at = {level, i % across, i / across};
        tree->levels[level][i] =
            level > 0 ? measure_branch(tree, at) : measure_leaf(tree->terrain, at);
    }
    return count;
}

sp_patch_tree sp_patch_tree_build(const sp_terrain *terrain) {
    sp_patch_tree tree = {.terrain = terrain};
    while (add_level(&tree) > 1)
        continue;
    return tree;
}

void sp_patch_tree_release(sp_patch_tree *tree) {
    for (int i = 0; i < tree->level_count; i++)
        free(tree->levels[i]);
    *tree = (sp_patch_tree){0};
}

// Detail stops at cells of a few pixels, however rough they are: the slopes still shade them.
static bool is_fine_enough(const choosing *work, node at, double pixel) {
    const double *spacing = work->tree->terrain->spacing;
    const double tolerance = work->drawing->tier->terrain_tolerance * pixel;
    return at.level == 0 || bounds_of(work->tree, at)->error <= tolerance ||
           MAX(spacing[0], spacing[1]) * (1 << at.level) <= work->finest_cell * pixel;
}

static void choose(const choosing *work, node at) {
    const sp_terrain *terrain = work->tree->terrain;
    const sp_camera *camera = &work->drawing->camera;
    if (!exists(terrain, at))
        return;
    const sp_patch_bounds *bounds = bounds_of(work->tree, at);
    const int cells = SP_PATCH_CELLS << at.level;
    const sp_vec3 half = {cells * terrain->spacing[0] / 2, (bounds->highest - bounds->lowest) / 2.0,
                          cells * terrain->spacing[1] / 2};
    const sp_vec3 centre =
        sp_add(work->origin, (sp_vec3){(2 * at.x + 1) * half.x, bounds->lowest + half.y,
                                       (2 * at.z + 1) * half.z});
    if (!sp_camera_sees(camera, centre, sp_length(half)))
        return;
    const double depth = sp_dot(centre, camera->forward);
    if (is_fine_enough(work, at, sp_camera_pixel(camera, MAX(depth - sp_length(half), 0)))) {
        const double slack =
            3 * work->finest_cell * sp_camera_pixel(camera, depth + sp_length(half));
        *sp_push(work->patches) =
            (sp_patch){(float)(at.x * cells), (float)(at.z * cells), (float)(1 << at.level),
                       (float)MIN(bounds->error + slack, 2 * half.y + slack / 8)};
        return;
    }
    const int nearest = (centre.x < 0) | (centre.z < 0) << 1;
    for (int quarter = 0; quarter < 4; quarter++)
        choose(work, child_of(at, quarter ^ nearest));
}

void sp_patches_choose(sp_patches *patches, const sp_patch_tree *tree, const sp_drawing *drawing) {
    choosing work = {patches, tree, drawing, sp_from_eye(drawing, tree->terrain->origin),
                     2 * drawing->tier->terrain_tolerance};
    // Rough ground that fills the picture must make do with larger cells. Near the eye every sample
    // is a large cell already, so that may not be enough.
    for (int attempt = 0; attempt < 6; attempt++) {
        patches->count = 0;
        choose(&work, (node){.level = tree->level_count - 1});
        if (patches->count <= drawing->tier->patch_budget)
            return;
        work.finest_cell *= 1.3;
    }
}
