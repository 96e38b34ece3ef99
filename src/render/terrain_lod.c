#include "render/terrain_lod.h"

// A node of the quadtree: a patch's level, and its position in that level.
typedef struct quadtree_node {
    int level, x, z;
} quadtree_node;

typedef struct patch_selector {
    sp_terrain_patches *patches;
    const sp_patch_tree *tree;
    const sp_draw_context *context;
    sp_vec3 origin;     // of the terrain, relative to the eye
    double finest_cell; // in pixels
} patch_selector;

static int patches_along(int samples, int level) {
    return (samples - 2) / (SP_PATCH_CELLS << level) + 1;
}

static bool exists(const sp_terrain *terrain, quadtree_node at) {
    return at.x < patches_along(terrain->columns, at.level) &&
           at.z < patches_along(terrain->rows, at.level);
}

static sp_patch_bounds *bounds_of(const sp_patch_tree *tree, quadtree_node at) {
    return &tree->levels[at.level][at.z * patches_along(tree->terrain->columns, at.level) + at.x];
}

static quadtree_node child_of(quadtree_node parent, int quarter) {
    return (quadtree_node){parent.level - 1, 2 * parent.x + (quarter & 1),
                           2 * parent.z + (quarter >> 1)};
}

// Vertices past the edge of the grid are clamped to the edge.
static float sample(const sp_terrain *terrain, int column, int row) {
    return terrain->heights[(size_t)MIN(row, terrain->rows - 1) * (size_t)terrain->columns +
                            (size_t)MIN(column, terrain->columns - 1)];
}

static sp_patch_bounds measure_leaf(const sp_terrain *terrain, quadtree_node at) {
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

// Each vertex that a node's children add lies halfway along an edge of the node's triangles.
static float gap_to_children(const sp_terrain *terrain, quadtree_node at) {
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

static sp_patch_bounds measure_branch(const sp_patch_tree *tree, quadtree_node at) {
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

// Gives the number of patches in the new level.
static int add_level(sp_patch_tree *tree) {
    const int level = tree->level_count++;
    const int across = patches_along(tree->terrain->columns, level);
    const int count = across * patches_along(tree->terrain->rows, level);
    tree->levels[level] = sp_new(sp_patch_bounds, count);
    for (int i = 0; i < count; i++) {
        const quadtree_node at = {level, i % across, i / across};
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

// Splitting stops at cells of a few pixels, however rough: the texture of slopes still shades them.
static bool is_fine_enough(const patch_selector *selector, quadtree_node at, double pixel) {
    const double *spacing = selector->tree->terrain->spacing;
    const double tolerance = selector->context->preset->terrain_tolerance * pixel;
    return at.level == 0 || bounds_of(selector->tree, at)->error <= tolerance ||
           MAX(spacing[0], spacing[1]) * (1 << at.level) <= selector->finest_cell * pixel;
}

static void select_node(const patch_selector *selector, quadtree_node at) {
    const sp_terrain *terrain = selector->tree->terrain;
    const sp_camera *camera = &selector->context->camera;
    if (!exists(terrain, at))
        return;
    const sp_patch_bounds *bounds = bounds_of(selector->tree, at);
    const int cells = SP_PATCH_CELLS << at.level;
    const sp_vec3 half = {cells * terrain->spacing[0] / 2, (bounds->highest - bounds->lowest) / 2.0,
                          cells * terrain->spacing[1] / 2};
    const sp_vec3 centre =
        sp_add(selector->origin, (sp_vec3){(2 * at.x + 1) * half.x, bounds->lowest + half.y,
                                           (2 * at.z + 1) * half.z});
    if (!sp_camera_sees(camera, centre, sp_length(half)))
        return;
    const double depth = sp_dot(centre, camera->forward);
    if (is_fine_enough(selector, at, sp_camera_pixel(camera, MAX(depth - sp_length(half), 0)))) {
        const double margin =
            3 * selector->finest_cell * sp_camera_pixel(camera, depth + sp_length(half));
        *sp_push(selector->patches) =
            (sp_terrain_patch){(float)(at.x * cells), (float)(at.z * cells), (float)(1 << at.level),
                               (float)MIN(bounds->error + margin, 2 * half.y + margin / 8)};
        return;
    }
    const int nearest = (centre.x < 0) | (centre.z < 0) << 1;
    for (int quarter = 0; quarter < 4; quarter++)
        select_node(selector, child_of(at, quarter ^ nearest));
}

void sp_patches_select(sp_terrain_patches *patches, const sp_patch_tree *tree,
                       const sp_draw_context *context) {
    patch_selector selector = {patches, tree, context, sp_from_eye(context, tree->terrain->origin),
                               2 * context->preset->terrain_tolerance};
    // Rough ground that fills the picture gets larger cells, to fit the budget. Near the eye every
    // sample is a large cell already, so the budget may still be passed.
    for (int attempt = 0; attempt < 6; attempt++) {
        patches->count = 0;
        select_node(&selector, (quadtree_node){.level = tree->level_count - 1});
        if (patches->count <= context->preset->patch_budget)
            return;
        selector.finest_cell *= 1.3;
    }
}
