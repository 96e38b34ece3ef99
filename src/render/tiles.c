#include "render/tiles.h"

#include "render/gpu.h"

enum { TILE_PIXELS = 16 };

typedef struct interval {
    double low, high;
} interval;

typedef struct span {
    int first, end;
} span;

void sp_tiles_init(sp_tiles *tiles) {
    static const sp_attribute field = {4, GL_FLOAT, 0};
    static const sp_layout layout = {
        .attributes = &field, .count = 1, .stride = sizeof(sp_rectangle), .per_instance = true};
    glGenVertexArrays(1, &tiles->vertex_array);
    glGenBuffers(1, &tiles->buffer);
    glBindVertexArray(tiles->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, tiles->buffer);
    sp_layout_apply(&layout, 0);
}

void sp_tiles_release(sp_tiles *tiles) {
    glDeleteBuffers(1, &tiles->buffer);
    glDeleteVertexArrays(1, &tiles->vertex_array);
    sp_release(&tiles->marks);
    sp_release(&tiles->rectangles);
}

void sp_tiles_reset(sp_tiles *tiles, sp_size size) {
    tiles->size = size;
    tiles->columns = (size.width + TILE_PIXELS - 1) / TILE_PIXELS;
    tiles->rows = (size.height + TILE_PIXELS - 1) / TILE_PIXELS;
    const size_t count = (size_t)tiles->columns * (size_t)tiles->rows;
    sp_reserve(&tiles->marks, count);
    memset(tiles->marks.items, false, count);
}

static interval extent_along(const sp_block *block, sp_vec3 axis, double margin) {
    const double middle = sp_dot(block->centre, axis);
    for (int i = 0; i < 3; i++)
        margin += fabs(sp_dot(block->half_edges[i], axis));
    return (interval){middle - margin, middle + margin};
}

// `pixel` is the width of a pixel at the block's near and far sides.
static span tiles_under(interval metres, interval pixel, int pixels) {
    const double low = pixels / 2.0 + metres.low / (metres.low < 0 ? pixel.low : pixel.high);
    const double high = pixels / 2.0 + metres.high / (metres.high > 0 ? pixel.low : pixel.high);
    if (!(high >= 0 && low < pixels))
        return (span){0, 0};
    return (span){(int)MAX(low, 0) / TILE_PIXELS, (int)MIN(high, pixels - 1) / TILE_PIXELS + 1};
}

static bool *row_of(const sp_tiles *tiles, int row) {
    return &tiles->marks.items[(size_t)row * (size_t)tiles->columns];
}

void sp_tiles_mark(sp_tiles *tiles, const sp_camera *camera, const sp_block *block, double margin) {
    const interval depth = extent_along(block, camera->forward, margin);
    if (depth.high < camera->near)
        return;
    const interval pixel = {sp_camera_pixel(camera, MAX(depth.low, camera->near / 2)),
                            sp_camera_pixel(camera, depth.high)};
    const span columns =
        tiles_under(extent_along(block, camera->right, margin), pixel, tiles->size.width);
    const span rows =
        tiles_under(extent_along(block, camera->up, margin), pixel, tiles->size.height);
    for (int row = rows.first; row < rows.end; row++)
        memset(row_of(tiles, row) + columns.first, true, (size_t)(columns.end - columns.first));
}

static float edge_of(int tile, int pixels) {
    return (float)(2.0 * MIN(tile * TILE_PIXELS, pixels) / pixels - 1);
}

// One rectangle for each run of tiles along the first of these rows, which are all alike.
static void add_runs(sp_tiles *tiles, span rows, bool marked) {
    const bool *marks = row_of(tiles, rows.first);
    const sp_size size = tiles->size;
    for (span run = {0, 0}; run.first < tiles->columns; run.first = run.end) {
        while (run.end < tiles->columns && marks[run.end] == marks[run.first])
            run.end++;
        if (marks[run.first] == marked)
            *sp_push(&tiles->rectangles) =
                (sp_rectangle){edge_of(run.first, size.width), edge_of(rows.first, size.height),
                               edge_of(run.end, size.width), edge_of(rows.end, size.height)};
    }
}

static void draw_rectangles(const sp_tiles *tiles, const sp_rectangle *rectangles, uint32_t count) {
    if (count == 0)
        return;
    glBindVertexArray(tiles->vertex_array);
    sp_buffer_stream(GL_ARRAY_BUFFER, tiles->buffer, rectangles, count * sizeof *rectangles);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

void sp_tiles_draw(sp_tiles *tiles, bool marked) {
    tiles->rectangles.count = 0;
    for (span rows = {0, 0}; rows.first < tiles->rows; rows.first = rows.end) {
        while (rows.end < tiles->rows && memcmp(row_of(tiles, rows.end), row_of(tiles, rows.first),
                                                (size_t)tiles->columns) == 0)
            rows.end++;
        add_runs(tiles, rows, marked);
    }
    draw_rectangles(tiles, tiles->rectangles.items, tiles->rectangles.count);
}

void sp_tiles_draw_whole(sp_tiles *tiles) {
    draw_rectangles(tiles, &(sp_rectangle){-1, -1, 1, 1}, 1);
}
