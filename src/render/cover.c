#include "render/cover.h"

#include <glib.h>
#include <string.h>

enum { BORDER = SP_COVER_RADIUS + 8 };

// The pixels of one row that lie in a disc, as bits of the 64 that start at a byte.
typedef struct chord {
    size_t byte;
    uint64_t mask;
} chord;

void sp_cover_reset(sp_cover *cover, sp_size size) {
    cover->row_bytes = ((size_t)size.width + 2 * (size_t)BORDER) / 8 + sizeof(uint64_t);
    const size_t bytes = cover->row_bytes * ((size_t)size.height + 2 * (size_t)BORDER);
    sp_reserve(&cover->bits, bytes);
    memset(cover->bits.items, 0, bytes);
}

// The first pixel whose centre is past this place, counted from the edge of the border.
static int first_after(float place) {
    return (int)(place + (BORDER + 0.5F));
}

static chord chord_of(const sp_cover *cover, sp_disc disc, int row) {
    const float rise = (float)row - (BORDER - 0.5F) - disc.y;
    const float half = sqrtf(fabsf(disc.radius * disc.radius - rise * rise));
    const unsigned first = (unsigned)first_after(disc.x - half);
    const unsigned count = (unsigned)first_after(disc.x + half) - first;
    return (chord){(size_t)row * cover->row_bytes + first / 8,
                   GUINT64_TO_LE(((UINT64_C(1) << count) - 1) << first % 8)};
}

static uint64_t bits_at(const sp_cover *cover, size_t byte) {
    uint64_t bits = 0;
    memcpy(&bits, cover->bits.items + byte, sizeof bits);
    return bits;
}

void sp_cover_add(sp_cover *cover, sp_disc disc) {
    disc.radius = MIN(disc.radius, (float)SP_COVER_RADIUS);
    const int end = first_after(disc.y + disc.radius);
    for (int row = first_after(disc.y - disc.radius); row < end; row++) {
        const chord cut = chord_of(cover, disc, row);
        const uint64_t bits = bits_at(cover, cut.byte) | cut.mask;
        memcpy(cover->bits.items + cut.byte, &bits, sizeof bits);
    }
}

bool sp_cover_hides(const sp_cover *cover, sp_disc disc) {
    const unsigned column = (unsigned)(disc.x + BORDER);
    const uint8_t middle =
        cover->bits.items[(size_t)(disc.y + BORDER) * cover->row_bytes + column / 8];
    if (!(middle >> column % 8 & 1) || !(disc.radius <= SP_COVER_RADIUS))
        return false;
    const int end = first_after(disc.y + disc.radius);
    for (int row = first_after(disc.y - disc.radius); row < end; row++) {
        const chord cut = chord_of(cover, disc, row);
        if (~bits_at(cover, cut.byte) & cut.mask)
            return false;
    }
    return true;
}
