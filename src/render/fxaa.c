#include "render/fxaa.h"

#include "base/macros.h"

enum { BORDER = 2, SIDE = SP_TILE_PIXELS + 2 * BORDER, AREA = SIDE * SIDE };

// A slope of 1, from black to white, in the sums of Sobel's filter.
enum { FULL_SLOPE = 4 * 255 };

// Places between pixels are in these parts of a pixel.
enum { STEPS = 64 };

static const float faintest_edge = 0.05F * FULL_SLOPE, clear_edge = 0.14F * FULL_SLOPE;

// A tile with a border of its neighbours' pixels.
typedef struct bordered_tile {
    uint32_t colors[AREA];
    int16_t lumas[AREA];
} bordered_tile;

enum { TILE_AREA = SP_TILE_PIXELS * SP_TILE_PIXELS };

// For each pixel of a tile.
typedef struct tile_slopes {
    int16_t x[TILE_AREA], y[TILE_AREA];
    int16_t is_edge[TILE_AREA];
} tile_slopes;

// Beyond the picture, its outermost pixels are repeated.
static void load_tile(bordered_tile *tile, const uint32_t *pixels, sp_size size, int left,
                      int bottom) {
    for (int y = 0; y < SIDE; y++) {
        const int row = CLAMP(bottom - BORDER + y, 0, size.height - 1);
        const uint32_t *from = pixels + (size_t)row * (size_t)size.width;
        uint32_t *to = &tile->colors[(size_t)y * SIDE];
        if (left >= BORDER && left - BORDER + SIDE <= size.width)
            memcpy(to, from + left - BORDER, SIDE * sizeof *to);
        else
            for (int x = 0; x < SIDE; x++)
                to[x] = from[CLAMP(left - BORDER + x, 0, size.width - 1)];
    }
    for (size_t i = 0; i < AREA; i++) {
        const uint32_t color = tile->colors[i];
        const uint16_t sum = (uint16_t)(77 * (uint8_t)color + 141 * (uint8_t)(color >> 8) +
                                        38 * (uint8_t)(color >> 16));
        tile->lumas[i] = (int16_t)(sum >> 8);
    }
}

static inline int16_t magnitude(int16_t value) {
    return (int16_t)MAX(value, (int16_t)-value);
}

static void find_slopes(tile_slopes *restrict slopes, const bordered_tile *restrict tile) {
    for (int y = 0; y < SP_TILE_PIXELS; y++) {
        for (int x = 0; x < SP_TILE_PIXELS; x++) {
            const int16_t *at = &tile->lumas[(y + BORDER) * SIDE + BORDER + x];
            const int rising = at[SIDE + 1] - at[-SIDE - 1];
            const int falling = at[-SIDE + 1] - at[SIDE - 1];
            const int i = y * SP_TILE_PIXELS + x;
            slopes->x[i] = (int16_t)(rising + falling + 2 * (at[1] - at[-1]));
            slopes->y[i] = (int16_t)(rising - falling + 2 * (at[SIDE] - at[-SIDE]));
        }
    }
    // The sum is at least the slope's length, and at most 1.42 times the length.
    for (int i = 0; i < TILE_AREA; i++)
        slopes->is_edge[i] = (int16_t)(magnitude(slopes->x[i]) + magnitude(slopes->y[i])) >
                             (int16_t)(1.3F * faintest_edge);
}

// A colour's four bytes, each in 16 bits, so that they can be summed and weighted together.
static uint64_t widened(uint32_t color) {
    return (color & 0x00FF00FFU) | (uint64_t)(color & 0xFF00FF00U) << 24;
}

// The mean of two bilinear samples, on either side of a pixel. The offset is in STEPS.
static uint32_t blurred(const uint32_t *at, int x, int y) {
    const int first =
        (y + BORDER * STEPS) / STEPS * SIDE + (x + BORDER * STEPS) / STEPS - BORDER * (SIDE + 1);
    const unsigned right = (unsigned)x % STEPS;
    const unsigned up = (unsigned)y % STEPS;
    // The weights sum to 128.
    const unsigned both = (right * up + 16) >> 5;
    const unsigned weights[4] = {128 - 2 * right - 2 * up + both, 2 * right - both, 2 * up - both,
                                 both};
    static const int corners[4] = {0, 1, SIDE, SIDE + 1};
    uint64_t sum = 0x0080008000800080U;
    for (int i = 0; i < 4; i++)
        sum += weights[i] * (widened(at[first + corners[i]]) + widened(at[-first - corners[i]]));
    return (uint32_t)(sum >> 8 & 0x00FF00FFU) | (uint32_t)(sum >> 32 & 0xFF00FF00U);
}

static inline float ramp(float from, float to, float value) {
    // Written without a comparison, so that the compiler works on several pixels at once.
    const float share = (value - from) * (1 / (to - from));
    return (fabsf(share) - fabsf(share - 1) + 1) / 2;
}

// Up to a tile's worth of pixels on edges, with the offsets of their samples in STEPS.
typedef struct edge_list {
    int count;
    uint8_t places[TILE_AREA];
    int32_t x[TILE_AREA], y[TILE_AREA];
} edge_list;

// Turns four slopes into offsets along their edges.
static inline void find_offsets(int32_t *restrict x, int32_t *restrict y) {
    for (int i = 0; i < 4; i++) {
        const float across = (float)x[i];
        const float up = (float)y[i];
        const float steepness = sqrtf(across * across + up * up + 1);
        const float least = (fabsf(across) + fabsf(up) - fabsf(fabsf(across) - fabsf(up))) / 2;
        const float inverse = 1 / steepness;
        const float reach = 1.15F - 0.6F * ramp(0.1F, 0.45F, least * inverse);
        const float scale = STEPS * reach * ramp(faintest_edge, clear_edge, steepness) * inverse;
        x[i] = (int32_t)(-up * scale);
        y[i] = (int32_t)(across * scale);
    }
}

static void find_edges(edge_list *edges, const bordered_tile *tile) {
    tile_slopes slopes;
    find_slopes(&slopes, tile);
    int count = 0;
    memset(edges->places, 0, sizeof edges->places);
    for (int i = 0; i < TILE_AREA; i++) {
        edges->places[count] = (uint8_t)i;
        count += slopes.is_edge[i];
    }
    edges->count = count;
    for (int i = 0; i < (count + 3) / 4 * 4; i++) {
        edges->x[i] = slopes.x[edges->places[i]];
        edges->y[i] = slopes.y[edges->places[i]];
    }
    for (int i = 0; i < count; i += 4)
        find_offsets(&edges->x[i], &edges->y[i]);
}

typedef struct fxaa_job {
    sp_fxaa *fxaa;
    const uint32_t *pixels;
    const sp_tile_mask *tiles;
} fxaa_job;

static void filter_tile(const fxaa_job *job, int left, int bottom, sp_fxaa_changes *changes) {
    const sp_size size = job->tiles->size;
    bordered_tile tile;
    edge_list edges;
    load_tile(&tile, job->pixels, size, left, bottom);
    find_edges(&edges, &tile);
    for (int i = 0; i < edges.count; i++) {
        const int x = edges.places[i] % SP_TILE_PIXELS;
        const int y = edges.places[i] / SP_TILE_PIXELS;
        if (left + x < size.width && bottom + y < size.height)
            *sp_push(changes) = (sp_fxaa_change){
                (uint32_t)((bottom + y) * size.width + left + x),
                blurred(&tile.colors[(y + BORDER) * SIDE + BORDER + x], edges.x[i], edges.y[i])};
    }
}

static void filter_share(void *context, size_t share, SP_UNUSED int worker) {
    const fxaa_job *job = context;
    const sp_tile_mask *tiles = job->tiles;
    sp_fxaa_changes changes = job->fxaa->shares[share];
    changes.count = 0;
    for (int row = (int)share; row < tiles->rows; row += SP_FXAA_SHARES)
        for (int column = 0; column < tiles->columns; column++)
            if (tiles->marks.items[row * tiles->columns + column])
                filter_tile(job, column * SP_TILE_PIXELS, row * SP_TILE_PIXELS, &changes);
    job->fxaa->shares[share] = changes;
}

void sp_fxaa_apply(sp_fxaa *fxaa, uint32_t *pixels, const sp_tile_mask *tiles, sp_jobs *jobs) {
    sp_jobs_run(jobs, filter_share, &(fxaa_job){fxaa, pixels, tiles}, SP_FXAA_SHARES);
    for (int i = 0; i < SP_FXAA_SHARES; i++)
        sp_each(change, &fxaa->shares[i]) pixels[change->index] = change->color;
}

void sp_fxaa_release(sp_fxaa *fxaa) {
    for (int i = 0; i < SP_FXAA_SHARES; i++)
        sp_release(&fxaa->shares[i]);
}
