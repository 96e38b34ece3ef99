#include "render/coverage.h"

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define LITTLE_ENDIAN_64 __builtin_bswap64
#else
#define LITTLE_ENDIAN_64
#endif

enum { BORDER = SP_COVERAGE_RADIUS + 8 };

// The pixels of one row that lie in a disc, as a mask of the 64 bits that start at `byte`.
typedef struct row_mask {
    size_t byte;
    uint64_t mask;
} row_mask;

void sp_coverage_reset(sp_coverage *coverage, sp_size size) {
    coverage->row_bytes = ((size_t)size.width + 2 * (size_t)BORDER) / 8 + sizeof(uint64_t);
    const size_t bytes = coverage->row_bytes * ((size_t)size.height + 2 * (size_t)BORDER);
    sp_reserve(&coverage->bits, bytes);
    memset(coverage->bits.items, 0, bytes);
}

// The first pixel whose centre is past this coordinate, counted from the edge of the border.
static int first_after(float coordinate) {
    return (int)(coordinate + (BORDER + 0.5F));
}

static row_mask mask_of(const sp_coverage *coverage, sp_screen_disc disc, int row) {
    const float rise = (float)row - (BORDER - 0.5F) - disc.y;
    const float half = sqrtf(fabsf(disc.radius * disc.radius - rise * rise));
    const unsigned first = (unsigned)first_after(disc.x - half);
    const unsigned count = (unsigned)first_after(disc.x + half) - first;
    return (row_mask){(size_t)row * coverage->row_bytes + first / 8,
                      LITTLE_ENDIAN_64(((UINT64_C(1) << count) - 1) << first % 8)};
}

static uint64_t bits_at(const sp_coverage *coverage, size_t byte) {
    uint64_t bits = 0;
    memcpy(&bits, coverage->bits.items + byte, sizeof bits);
    return bits;
}

void sp_coverage_add(sp_coverage *coverage, sp_screen_disc disc) {
    disc.radius = MIN(disc.radius, (float)SP_COVERAGE_RADIUS);
    const int end = first_after(disc.y + disc.radius);
    for (int row = first_after(disc.y - disc.radius); row < end; row++) {
        const row_mask span = mask_of(coverage, disc, row);
        const uint64_t bits = bits_at(coverage, span.byte) | span.mask;
        memcpy(coverage->bits.items + span.byte, &bits, sizeof bits);
    }
}

bool sp_coverage_hides(const sp_coverage *coverage, sp_screen_disc disc) {
    const unsigned column = (unsigned)(disc.x + BORDER);
    const uint8_t middle =
        coverage->bits.items[(size_t)(disc.y + BORDER) * coverage->row_bytes + column / 8];
    if (!(middle >> column % 8 & 1) || !(disc.radius <= SP_COVERAGE_RADIUS))
        return false;
    const int end = first_after(disc.y + disc.radius);
    for (int row = first_after(disc.y - disc.radius); row < end; row++) {
        const row_mask span = mask_of(coverage, disc, row);
        if (~bits_at(coverage, span.byte) & span.mask)
            return false;
    }
    return true;
}
