#include "render/terrain_page.h"

#include "base/random.h"
#include "render/context.h"

enum { RINGED_SIDE = SP_PAGE_SIDE + 2 };

// A page's samples, and a ring of its neighbours' heights, so that slopes agree across its edges.
typedef struct page_samples {
    sp_tile_place place; // with the cells of the page
    float ringed[RINGED_SIDE][RINGED_SIDE];
    float depths[SP_PAGE_TEXELS]; // of loose material
    uint32_t covers[SP_PAGE_TEXELS];
    bool is_edited;
} page_samples;

uint64_t sp_page_digest(const sp_page_source *source, sp_tile_key key) {
    uint64_t digest = sp_hash_word(source->squares->lattice, source->compares);
    if (source->compares && source->first)
        digest = sp_hash_word(digest, source->first->digest);
    static const int around[][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {1, 1}};
    for (size_t i = 0; i < SP_COUNT_OF(around); i++) {
        const sp_tile_key near = {key.column + around[i][0], key.row + around[i][1], key.level};
        digest = sp_hash_word(digest, sp_summary_of_tile(source->terrain, near).digest);
    }
    return digest;
}

static double height_at(const sp_terrain *terrain, const sp_tile_place *place, double column,
                        double row) {
    return sp_terrain_height(terrain, place->x + column * place->cell[0],
                             place->z + row * place->cell[1]);
}

static void read_quarter(page_samples *all, const sp_tile_samples *part, int quarter) {
    for (int i = 0; i < SP_TILE_SAMPLES; i++) {
        const int column = (quarter & 1) * SP_TILE_CELLS + i % SP_TILE_SIDE;
        const int row = (quarter >> 1) * SP_TILE_CELLS + i / SP_TILE_SIDE;
        all->ringed[row + 1][column + 1] = part->heights[i];
        all->depths[row * SP_PAGE_SIDE + column] = part->heights[i] - part->firm[i];
        all->covers[row * SP_PAGE_SIDE + column] = part->covers[i];
    }
}

static void read_samples(page_samples *all, const sp_page_source *source, sp_tile_key key) {
    const sp_terrain *terrain = source->terrain;
    all->is_edited = sp_summary_of_tile(terrain, key).is_edited;
    all->place = sp_place_of_tile(terrain, sp_quarter_of(key, 0));
    for (int quarter = 0; quarter < 4; quarter++) {
        sp_tile_samples scratch;
        const sp_tile_key inner = sp_quarter_of(key, quarter);
        read_quarter(all, sp_square_samples(source->squares, terrain, inner, &scratch), quarter);
    }
    for (int i = 0; i < SP_PAGE_SIDE; i++) {
        for (int end = -1; end <= SP_PAGE_SIDE; end += SP_PAGE_SIDE + 1) {
            all->ringed[i + 1][end + 1] =
                (float)(height_at(terrain, &all->place, end, i) - terrain->origin[1]);
            all->ringed[end + 1][i + 1] =
                (float)(height_at(terrain, &all->place, i, end) - terrain->origin[1]);
        }
    }
}

// `heights` are the sample's own, and those a step to the west, east, north and south.
static void encode_slope(uint8_t texel[4], const double heights[5], double step_x, double step_z) {
    const sp_vec3 normal = sp_normalize(
        (sp_vec3){(heights[1] - heights[2]) / step_x, 2, (heights[3] - heights[4]) / step_z});
    const double concavity =
        (heights[1] + heights[2] + heights[3] + heights[4] - 4 * heights[0]) / (step_x + step_z);
    const double values[4] = {normal.x, normal.y, normal.z, concavity};
    for (int i = 0; i < 4; i++)
        texel[i] = (uint8_t)(128.5 + 127 * CLAMP(values[i], -1, 1));
}

// Natural ground takes its slope from the survey, over the survey's own cells. Otherwise a finer
// tile would show as facets, and the rim of a cut as a bright line.
static void set_slope(uint8_t texel[4], const page_samples *all, const sp_terrain *survey,
                      int column, int row) {
    static const int steps[5][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const sp_tile_place *place = &all->place;
    const double reach = survey ? MAX(survey->spacing[0] / place->cell[0], 1) : 1;
    const bool is_surveyed = (reach > 1 || all->is_edited) &&
                             all->covers[row * SP_PAGE_SIDE + column] == SP_COVER_NATURAL;
    double heights[5];
    for (int i = 0; i < 5; i++)
        heights[i] = is_surveyed ? height_at(survey, place, column + reach * steps[i][0],
                                             row + reach * steps[i][1])
                                 : all->ringed[row + 1 + steps[i][1]][column + 1 + steps[i][0]];
    const double cells = is_surveyed ? reach : 1;
    encode_slope(texel, heights, cells * place->cell[0], cells * place->cell[1]);
}

// A sample's own cover if its kind is among `kinds`, or else the greatest such cover next to the
// sample, or 0. A colour or a lift's height then stays the same right up to its cover's border.
static uint32_t cover_near(const page_samples *all, int column, int row, uint32_t kinds) {
    const uint32_t own = all->covers[row * SP_PAGE_SIDE + column];
    if (kinds >> sp_kind_of_cover(own) & 1)
        return own;
    uint32_t found = 0;
    for (int z = MAX(row - 1, 0); z <= MIN(row + 1, SP_PAGE_CELLS); z++) {
        for (int x = MAX(column - 1, 0); x <= MIN(column + 1, SP_PAGE_CELLS); x++) {
            const uint32_t cover = all->covers[z * SP_PAGE_SIDE + x];
            found = kinds >> sp_kind_of_cover(cover) & 1 ? MAX(found, cover) : found;
        }
    }
    return found;
}

// Centimetres up to a metre, and decimetres from there. earthworks.glsl decodes the result.
static uint8_t encode_lift(uint32_t cover) {
    const uint32_t lift = cover & 0xFFFFFF;
    return (uint8_t)(lift <= 100 ? lift : MIN(90 + (lift + 5) / 10, UINT8_MAX));
}

static uint8_t share_of(uint32_t cover, uint32_t kinds) {
    return kinds >> sp_kind_of_cover(cover) & 1 ? UINT8_MAX : 0;
}

static void set_covers(sp_terrain_page *page, const page_samples *all, int column, int row) {
    enum {
        CUT = 1 << SP_COVER_CUT,
        HOLLOW = 1 << SP_COVER_HOLLOW,
        FILLED = 1 << SP_COVER_FILL | 1 << SP_COVER_COMPACTED,
        SMOOTHED = 1 << SP_COVER_SCRAPED | 1 << SP_COVER_COMPACTED,
        LOOSE = (2 << SP_COVER_WET_HEAP) - (1 << SP_COVER_RUBBLE),
    };
    const int i = row * SP_PAGE_SIDE + column;
    const uint32_t own = all->covers[i];
    // The thin toe of a heap lies on ground like the ground next to the heap.
    const uint32_t firm = cover_near(all, column, row, ~(uint32_t)LOOSE);
    const uint32_t loose = cover_near(all, column, row, LOOSE);
    const double thickness = share_of(own, LOOSE) ? 0.15 + all->depths[i] / all->place.cell[0] : 0;
    const uint8_t texels[3][4] = {
        {share_of(firm, CUT | HOLLOW), share_of(firm, FILLED), share_of(firm, SMOOTHED),
         encode_lift(cover_near(all, column, row, CUT | FILLED))},
        {(uint8_t)(loose >> 16), (uint8_t)(loose >> 8), (uint8_t)loose,
         sp_unorm8((float)thickness)},
        {share_of(loose, 1 << SP_COVER_RUBBLE), share_of(loose, 1 << SP_COVER_SAND_HEAP),
         share_of(loose, 1 << SP_COVER_WET_HEAP), share_of(firm, HOLLOW)}};
    memcpy(page->covers[i], texels[0], 4);
    memcpy(page->loose[i], texels[1], 4);
    memcpy(page->finishes[i], texels[2], 4);
}

void sp_page_make(sp_terrain_page *page, const sp_page_source *source, sp_tile_key key) {
    page_samples all;
    read_samples(&all, source, key);
    memset(page, 0, sizeof *page);
    for (int i = 0; i < SP_PAGE_TEXELS; i++) {
        const int column = i % SP_PAGE_SIDE;
        const int row = i / SP_PAGE_SIDE;
        const float height = page->heights[i][0] = all.ringed[row + 1][column + 1];
        if (source->compares)
            page->heights[i][1] = (float)(source->terrain->origin[1] + height -
                                          height_at(source->first, &all.place, column, row));
        set_slope(page->slopes[i], &all, sp_survey_of(source->terrain), column, row);
        if (all.is_edited)
            set_covers(page, &all, column, row);
    }
}
