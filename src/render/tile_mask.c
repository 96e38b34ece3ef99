#include "render/tile_mask.h"

enum { SMALL_BLOCK = 12, MOST_SPLITS = 7 };

typedef struct axis_interval {
    double low, high;
} axis_interval;

typedef struct tile_span {
    int first, end;
} tile_span;

typedef struct tile_block {
    tile_span columns, rows;
} tile_block;

void sp_tiles_init(sp_tile_mask *tiles) {
    static const sp_vertex_attribute fields[] = {{4, GL_FLOAT, 0}};
    static const sp_vertex_layout layout = {SP_LAYOUT(sp_clip_rectangle, fields),
                                            .per_instance = true};
    tiles->array = sp_vertex_array_create(&layout);
}

void sp_tiles_release(sp_tile_mask *tiles) {
    sp_vertex_array_release(&tiles->array);
    sp_release(&tiles->marks);
    sp_release(&tiles->rectangles);
}

void sp_tiles_reset(sp_tile_mask *tiles, sp_size size) {
    tiles->size = size;
    tiles->columns = (size.width + SP_TILE_PIXELS - 1) / SP_TILE_PIXELS;
    tiles->rows = (size.height + SP_TILE_PIXELS - 1) / SP_TILE_PIXELS;
    const size_t count = (size_t)tiles->columns * (size_t)tiles->rows;
    sp_reserve(&tiles->marks, count);
    memset(tiles->marks.items, false, count);
}

static axis_interval extent_along(const sp_culling_box *box, sp_vec3 axis, double margin) {
    const double middle = sp_dot(box->centre, axis);
    const double reach = sp_box_reach(box, axis, margin);
    return (axis_interval){middle - reach, middle + reach};
}

// `pixel` is the width of a pixel at the box's near and far sides.
static tile_span tiles_under(axis_interval metres, axis_interval pixel, int pixels) {
    const double low = pixels / 2.0 + metres.low / (metres.low < 0 ? pixel.low : pixel.high);
    const double high = pixels / 2.0 + metres.high / (metres.high > 0 ? pixel.low : pixel.high);
    if (!(high >= 0 && low < pixels))
        return (tile_span){0, 0};
    return (tile_span){(int)MAX(low, 0) / SP_TILE_PIXELS,
                       (int)MIN(high, pixels - 1) / SP_TILE_PIXELS + 1};
}

static bool *row_of(const sp_tile_mask *tiles, int row) {
    return &tiles->marks.items[(size_t)row * (size_t)tiles->columns];
}

// The tiles that a box may touch: none, if it is out of view.
static tile_block block_under(const sp_tile_mask *tiles, const sp_camera *camera,
                              const sp_culling_box *box, double margin) {
    const axis_interval depth = extent_along(box, camera->forward, margin);
    if (depth.high < camera->near)
        return (tile_block){0};
    const axis_interval pixel = {sp_camera_pixel(camera, MAX(depth.low, camera->near / 2)),
                                 sp_camera_pixel(camera, depth.high)};
    return (tile_block){
        tiles_under(extent_along(box, camera->right, margin), pixel, tiles->size.width),
        tiles_under(extent_along(box, camera->up, margin), pixel, tiles->size.height)};
}

static bool is_marked(const sp_tile_mask *tiles, tile_block block) {
    for (int row = block.rows.first; row < block.rows.end; row++)
        if (memchr(row_of(tiles, row) + block.columns.first, false,
                   (size_t)(block.columns.end - block.columns.first)))
            return false;
    return true;
}

static void mark_block(sp_tile_mask *tiles, tile_block block) {
    for (int row = block.rows.first; row < block.rows.end; row++)
        memset(row_of(tiles, row) + block.columns.first, true,
               (size_t)(block.columns.end - block.columns.first));
}

// Gives the half of a box that is on one `side`, 1 or -1, along its longest edge.
static sp_culling_box half_of(sp_culling_box box, double side) {
    sp_vec3 *longest = box.half_edges;
    for (sp_vec3 *edge = longest + 1; edge < box.half_edges + 3; edge++)
        longest = sp_dot(*edge, *edge) > sp_dot(*longest, *longest) ? edge : longest;
    *longest = sp_times(*longest, 0.5);
    box.centre = sp_add(box.centre, sp_times(*longest, side));
    return box;
}

// A block fits a long, slanting or near box loosely, so such a box is marked by halves.
static void mark_halves(sp_tile_mask *tiles, const sp_camera *camera, const sp_culling_box *box,
                        double margin, int splits) {
    const tile_block block = block_under(tiles, camera, box, margin);
    const int count =
        (block.columns.end - block.columns.first) * (block.rows.end - block.rows.first);
    if (count <= SMALL_BLOCK || splits == 0) {
        mark_block(tiles, block);
        return;
    }
    for (int side = -1; side <= 1 && !is_marked(tiles, block); side += 2) {
        const sp_culling_box half = half_of(*box, side);
        mark_halves(tiles, camera, &half, margin, splits - 1);
    }
}

void sp_tiles_mark(sp_tile_mask *tiles, const sp_camera *camera, const sp_culling_box *box,
                   double margin) {
    mark_halves(tiles, camera, box, margin, MOST_SPLITS);
}

static float edge_of(int tile, int pixels) {
    return (float)(2.0 * MIN(tile * SP_TILE_PIXELS, pixels) / pixels - 1);
}

// Adds a rectangle for each run of tiles in `rows`, which all have the same marks.
static void add_runs(sp_tile_mask *tiles, tile_span rows, bool marked) {
    const bool *marks = row_of(tiles, rows.first);
    const sp_size size = tiles->size;
    for (tile_span run = {0, 0}; run.first < tiles->columns; run.first = run.end) {
        while (run.end < tiles->columns && marks[run.end] == marks[run.first])
            run.end++;
        if (marks[run.first] == marked)
            *sp_push(&tiles->rectangles) = (sp_clip_rectangle){
                edge_of(run.first, size.width), edge_of(rows.first, size.height),
                edge_of(run.end, size.width), edge_of(rows.end, size.height)};
    }
}

static void draw_rectangles(const sp_tile_mask *tiles, const sp_clip_rectangle *rectangles,
                            uint32_t count) {
    if (count == 0)
        return;
    sp_vertex_array_stream(&tiles->array, rectangles, count * sizeof *rectangles);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

void sp_tiles_draw(sp_tile_mask *tiles, bool marked) {
    tiles->rectangles.count = 0;
    for (tile_span rows = {0, 0}; rows.first < tiles->rows; rows.first = rows.end) {
        while (rows.end < tiles->rows && memcmp(row_of(tiles, rows.end), row_of(tiles, rows.first),
                                                (size_t)tiles->columns) == 0)
            rows.end++;
        add_runs(tiles, rows, marked);
    }
    draw_rectangles(tiles, tiles->rectangles.items, tiles->rectangles.count);
}

void sp_tiles_draw_fullscreen(sp_tile_mask *tiles) {
    draw_rectangles(tiles, &(sp_clip_rectangle){-1, -1, 1, 1}, 1);
}
