#include "render/terrain_lod.h"

typedef struct patch_selector {
    sp_terrain_patches *patches;
    sp_terrain_squares *squares;
    const sp_draw_context *context;
    double finest_cell; // in pixels
    uint32_t seen;      // how many of the patches are in view
} patch_selector;

// A square that the selector has come to.
typedef struct candidate {
    sp_terrain_patch patch;
    sp_tile_summary summary;
    sp_terrain_square square;
    sp_vec3 half; // of the patch's box
} candidate;

static sp_patch_use shading_of(uint32_t kinds) {
    const uint32_t worked = kinds & ~(1U << SP_COVER_NATURAL | 1U << SP_COVER_GRADED);
    if (!worked)
        return SP_PATCH_NATURAL;
    if (!(worked & ~(1U << SP_COVER_CUT | 1U << SP_COVER_HOLLOW)))
        return SP_PATCH_DUG;
    return worked & ((1U << SP_COVER_RUBBLE) - 1) ? SP_PATCH_MIXED : SP_PATCH_HEAPED;
}

static void bound(candidate *at, const sp_draw_context *context) {
    const sp_tile_place place = sp_place_of_tile(context->frame->terrain, at->patch.key);
    const sp_height_range range = at->summary.range;
    const sp_vec3 half = {SP_TILE_CELLS * place.cell[0] / 2, (range.highest - range.lowest) / 2.0,
                          SP_TILE_CELLS * place.cell[1] / 2};
    const double corner[3] = {place.x, context->level + range.lowest, place.z};
    at->half = half;
    at->patch.box = (sp_culling_box){sp_add(sp_from_eye(context, corner), half),
                                     {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
}

// Whether the view has any of the space that a square sweeps as it moves by `way`.
static bool sees_swept(const sp_camera *camera, const candidate *at, sp_vec3 way) {
    return sp_camera_sees(camera, sp_add(at->patch.box.centre, sp_times(way, 0.5)),
                          sp_length(at->half) + sp_length(way) / 2);
}

static unsigned uses_of(const candidate *at, const sp_draw_context *context) {
    const sp_camera *camera = &context->camera;
    const float highest = at->summary.range.highest;
    const double fall = highest - context->frame->terrain->lowest;
    unsigned uses = 0;
    if (sees_swept(camera, at, (sp_vec3){0}))
        uses = SP_PATCH_HOLE | (at->square.kinds >> SP_COVER_RUBBLE ? SP_PATCH_LOOSE : 0) |
               shading_of(at->square.kinds);
    else if (highest < 0 && sees_swept(camera, at, (sp_vec3){0, -highest, 0}))
        uses = SP_PATCH_HOLE;
    if (at->square.has_shade &&
        sees_swept(camera, at, sp_times(sp_sun_direction(), -fall / sp_sun_direction().y)))
        uses |= SP_PATCH_CASTER;
    return uses;
}

// The width of a pixel where a square, or the shadow of a square that is out of view, is nearest.
static double finest_pixel(const sp_camera *camera, const candidate *at) {
    const double radius = sp_length(at->half);
    const double depth = sp_dot(at->patch.box.centre, camera->forward);
    const double nearest = at->patch.uses & SP_PATCH_SEEN
                               ? MAX(depth - radius, 0)
                               : MAX(sp_length(at->patch.box.centre) - radius, camera->distance);
    return sp_camera_pixel(camera, nearest);
}

// Splitting stops at cells of a few pixels, however rough: the page's slopes still shade them. A
// patch that fits the ground is split too, if its page would blur the slopes or a cover's border.
static bool is_fine_enough(const patch_selector *selector, const candidate *at, bool is_exact) {
    const double pixel = finest_pixel(&selector->context->camera, at);
    const double cell = 2 * MAX(at->half.x, at->half.z) / SP_PATCH_CELLS;
    const double finest = selector->finest_cell * pixel;
    const bool is_blurred = !is_exact && (at->square.has_border || at->square.error > cell / 16);
    return cell <= finest ||
           (at->square.error <= selector->context->preset->terrain_tolerance * pixel &&
            (!is_blurred || cell <= 4 * finest));
}

// A patch that was split for the sake of its page, or of one rough corner, may be smooth itself.
static int coarsest_grid(const sp_draw_context *context, const candidate *at) {
    const double allowed =
        context->preset->terrain_tolerance * finest_pixel(&context->camera, at) / 2;
    int grid = SP_PATCH_GRIDS - 1;
    while (grid > 0 && at->square.error + at->square.added_errors[grid] > allowed)
        grid--;
    return grid;
}

static void add_patch(patch_selector *selector, candidate *at) {
    const sp_camera *camera = &selector->context->camera;
    const double farthest = sp_dot(at->patch.box.centre, camera->forward) + sp_length(at->half);
    const double margin = 3 * selector->finest_cell * sp_camera_pixel(camera, farthest);
    at->patch.skirt = (float)MIN(at->square.error + margin, 2 * at->half.y + margin / 8);
    at->patch.grid = coarsest_grid(selector->context, at);
    selector->seen += (at->patch.uses & SP_PATCH_SEEN) != 0;
    *sp_push(selector->patches) = at->patch;
}

// `page` is the page of the square's parent. The patch of a quarter of an exact square has every
// sample, and `is_last` says so.
static void select_square(patch_selector *selector, sp_tile_key key, sp_tile_key page,
                          bool is_last) {
    const sp_terrain *terrain = selector->context->frame->terrain;
    candidate at = {.patch = {.key = key}, .summary = sp_summary_of_tile(terrain, key)};
    if (!at.summary.is_edited && at.summary.range.lowest == 0 && at.summary.range.highest == 0)
        return;
    const bool is_exact = sp_tile_is_exact(terrain, key, &at.summary);
    at.patch.page = is_exact ? page : key;
    at.square = sp_square_measure(selector->squares, terrain, key, &at.summary);
    bound(&at, selector->context);
    at.patch.uses = uses_of(&at, selector->context);
    if (!at.patch.uses)
        return;
    if (is_last || at.patch.uses == SP_PATCH_HOLE || is_fine_enough(selector, &at, is_exact)) {
        add_patch(selector, &at);
        return;
    }
    const int nearest = (at.patch.box.centre.x < 0) | (at.patch.box.centre.z < 0) << 1;
    for (int quarter = 0; quarter < 4; quarter++)
        select_square(selector, sp_quarter_of(key, quarter ^ nearest), at.patch.page, is_exact);
}

void sp_patches_select(sp_terrain_patches *patches, sp_terrain_squares *squares,
                       const sp_draw_context *context) {
    const sp_terrain *terrain = context->frame->terrain;
    sp_squares_use(squares, terrain);
    sp_tile_key roots[4];
    const int count = sp_root_squares(terrain, roots);
    patch_selector selector = {patches, squares, context, 2 * context->preset->terrain_tolerance,
                               0};
    // Rough ground that fills the picture gets larger cells, to fit the budget. Near the eye every
    // sample is a large cell already, so the budget may still be passed.
    for (int attempt = 0; attempt < 6; attempt++) {
        patches->count = selector.seen = 0;
        for (int i = 0; i < count; i++)
            select_square(&selector, roots[i], roots[i], false);
        if (selector.seen <= context->preset->patch_budget)
            return;
        selector.finest_cell *= 1.3;
    }
}
