#include "render/tile_mask.h"

enum { TILE_PIXELS = 16 };

typedef struct axis_interval {
    double low, high;
} axis_interval;

typedef struct tile_span {
    int first, end;
} tile_span;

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
    tiles->columns = (size.width + TILE_PIXELS - 1) / TILE_PIXELS;
    tiles->rows = (size.height + TILE_PIXELS - 1) / TILE_PIXELS;
    const size_t count = (size_t)tiles->columns * (size_t)tiles->rows;
    sp_reserve(&tiles->marks, count);
    memset(tiles->marks.items, false, count);
}

static axis_interval extent_along(const sp_culling_box *box, sp_vec3 axis, double margin) {
    const double middle = sp_dot(box->centre, axis);
    for (int i = 0; i < 3; i++)
        margin += fabs(sp_dot(box->half_edges[i], axis));
    return (axis_interval){middle - margin, middle + margin};
}

// `pixel` is the width of a pixel at the box's near and far sides.
static tile_span tiles_under(axis_interval metres, axis_interval pixel, int pixels) {
    const double low = pixels / 2.0 + metres.low / (metres.low < 0 ? pixel.low : pixel.high);
    const double high = pixels / 2.0 + metres.high / (metres.high > 0 ? pixel.low : pixel.high);
    if (!(high >= 0 && low < pixels))
        return (tile_span){0, 0};
    return (tile_span){(int)MAX(low, 0) / TILE_PIXELS,
                       (int)MIN(high, pixels - 1) / TILE_PIXELS + 1};
}

static bool *row_of(const sp_tile_mask *tiles, int row) {
    return &tiles->marks.items[(size_t)row * (size_t)tiles->columns];
}

void sp_tiles_mark(sp_tile_mask *tiles, const sp_camera *camera, const sp_culling_box *box,
                   double margin) {
    const axis_interval depth = extent_along(box, camera->forward, margin);
    if (depth.high < camera->near)
        return;
    const axis_interval pixel = {sp_camera_pixel(camera, MAX(depth.low, camera->near / 2)),
                                 sp_camera_pixel(camera, depth.high)};
    const tile_span columns =
        tiles_under(extent_along(box, camera->right, margin), pixel, tiles->size.width);
    const tile_span rows =
        tiles_under(extent_along(box, camera->up, margin), pixel, tiles->size.height);
    for (int row = rows.first; row < rows.end; row++)
        memset(row_of(tiles, row) + columns.first, true, (size_t)(columns.end - columns.first));
}

static float edge_of(int tile, int pixels) {
    return (float)(2.0 * MIN(tile * TILE_PIXELS, pixels) / pixels - 1);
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
