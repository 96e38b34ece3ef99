#include "render/wet_ground.h"

// A page has a border of its neighbours' cells, so that filtering runs from page to page.
// ground.frag has the same side and count to a row.
enum { PAGE_SIDE = SP_WET_SIDE + 2, ROW_PAGES = 64, ROW_CELLS = ROW_PAGES * PAGE_SIDE };
enum { MAX_PAGES = ROW_PAGES * ROW_PAGES, TABLE_REACH = 400 };

static const double patch_side = SP_WET_SIDE * SP_WET_CELL;

// The patches that the page table covers. The outermost patches are all dry.
typedef struct page_table_area {
    int64_t column, row;
    int columns, rows;
} page_table_area;

void sp_wet_ground_init(sp_wet_ground *wet) {
    wet->textures[0] = sp_texture_create(GL_NEAREST, GL_CLAMP_TO_EDGE);
    wet->textures[1] = sp_texture_create(GL_LINEAR, GL_CLAMP_TO_EDGE);
}

void sp_wet_ground_release(sp_wet_ground *wet) {
    glDeleteTextures(2, wet->textures);
    sp_release(&wet->shown);
    sp_release(&wet->page_table);
    sp_release(&wet->cells);
}

// The middle of a patch on the ground plane, relative to the eye.
static sp_vec3 middle_of(const sp_draw_context *context, const sp_wet_patch *patch) {
    return sp_from_eye(context,
                       (double[]){((double)patch->column + 0.5) * patch_side, context->level,
                                  ((double)patch->row + 0.5) * patch_side});
}

// The test is conservative, as a patch may lie up a cliff or on an embankment.
static bool may_show(const sp_draw_context *context, const sp_wet_patch *patch) {
    const sp_camera *camera = &context->camera;
    sp_vec3 centre = middle_of(context, patch);
    const sp_vec3 place = sp_add(camera->eye, centre);
    centre.y = sp_terrain_height(context->frame->terrain, place.x, place.z) - camera->eye.y;
    const sp_vec3 off_target = sp_subtract(centre, sp_times(camera->forward, camera->distance));
    return MAX(fabs(off_target.x), fabs(off_target.z)) < TABLE_REACH * patch_side &&
           sp_camera_sees(camera, centre, 4 * patch_side);
}

static void select_patches(sp_wet_ground *wet, const sp_draw_context *context) {
    const sp_waters *waters = context->frame->waters;
    wet->shown.count = 0;
    for (size_t i = 0; waters && i < waters->patch_count && wet->shown.count + 1 < MAX_PAGES; i++)
        if (may_show(context, &waters->patches[i]))
            *sp_push(&wet->shown) = &waters->patches[i];
}

static page_table_area area_of(const sp_wet_ground *wet) {
    int64_t west = INT64_MAX;
    int64_t east = INT64_MIN;
    sp_each(patch, &wet->shown) {
        west = MIN(west, (*patch)->column);
        east = MAX(east, (*patch)->column);
    }
    const int64_t north = wet->shown.items[0]->row;
    const int64_t south = (*sp_last(&wet->shown))->row;
    return (page_table_area){west - 1, north - 1, (int)(east - west) + 3, (int)(south - north) + 3};
}

static uint16_t *table_entry(const sp_wet_ground *wet, page_table_area area,
                             const sp_wet_patch *patch) {
    return &wet->page_table
                .items[(patch->row - area.row) * area.columns + (patch->column - area.column)];
}

static void fill_page_table(sp_wet_ground *wet, page_table_area area) {
    const size_t count = (size_t)area.columns * (size_t)area.rows;
    sp_reserve(&wet->page_table, count);
    memset(wet->page_table.items, 0, count * sizeof *wet->page_table.items);
    for (uint32_t i = 0; i < wet->shown.count; i++)
        *table_entry(wet, area, wet->shown.items[i]) = (uint16_t)(i + 1);
}

// Row `j` of the patch at this entry of the page table.
static const uint8_t *row_at(const sp_wet_ground *wet, const uint16_t *entry, int j) {
    static const uint8_t dry[SP_WET_SIDE];
    return *entry ? wet->shown.items[*entry - 1]->wetness[j] : dry;
}

static void fill_page(sp_wet_ground *wet, page_table_area area, const uint16_t *entry) {
    const size_t page = *entry;
    uint8_t *out = &wet->cells.items[(page / ROW_PAGES * ROW_CELLS + page % ROW_PAGES) * PAGE_SIDE];
    for (int j = -1; j <= SP_WET_SIDE; j++, out += ROW_CELLS) {
        const uint16_t *middle = entry + (j < 0 ? -area.columns : j / SP_WET_SIDE * area.columns);
        const int row = (j + SP_WET_SIDE) % SP_WET_SIDE;
        out[0] = row_at(wet, middle - 1, row)[SP_WET_SIDE - 1];
        memcpy(out + 1, row_at(wet, middle, row), SP_WET_SIDE);
        out[PAGE_SIDE - 1] = row_at(wet, middle + 1, row)[0];
    }
}

// Gives how many rows of cells there are. Page 0 is dry.
static int fill_cells(sp_wet_ground *wet, page_table_area area) {
    const int rows = (int)(wet->shown.count / ROW_PAGES + 1) * PAGE_SIDE;
    sp_reserve(&wet->cells, (size_t)rows * ROW_CELLS);
    memset(wet->cells.items, 0, (size_t)rows * ROW_CELLS);
    sp_each(patch, &wet->shown) fill_page(wet, area, table_entry(wet, area, *patch));
    return rows;
}

// The box of a patch's wet cells, with room for ground.frag's distortion of their edge.
static sp_culling_box wet_box(const sp_draw_context *context, const sp_wet_patch *patch) {
    int low[2] = {SP_WET_SIDE, SP_WET_SIDE};
    int high[2] = {0, 0};
    for (int j = 0; j < SP_WET_SIDE; j++) {
        for (int i = 0; i < SP_WET_SIDE; i++) {
            if (patch->wetness[j][i] == 0)
                continue;
            low[0] = MIN(low[0], i);
            low[1] = MIN(low[1], j);
            high[0] = MAX(high[0], i + 1);
            high[1] = j + 1;
        }
    }
    const double half_cell = SP_WET_CELL / 2;
    const sp_vec3 offset = {(low[0] + high[0] - SP_WET_SIDE) * half_cell, 0,
                            (low[1] + high[1] - SP_WET_SIDE) * half_cell};
    return (sp_culling_box){sp_add(middle_of(context, patch), offset),
                            {{(high[0] - low[0]) * half_cell + 1.5, 0, 0},
                             {0, 0, (high[1] - low[1]) * half_cell + 1.5}}};
}

static void mark(const sp_wet_ground *wet, const sp_draw_context *context, sp_tile_mask *tiles) {
    sp_each(patch, &wet->shown) {
        const sp_culling_box box = wet_box(context, *patch);
        sp_tiles_mark(tiles, &context->camera, &box, 0);
    }
}

bool sp_wet_ground_prepare(sp_wet_ground *wet, const sp_draw_context *context, sp_tile_mask *tiles,
                           sp_frame_uniforms *uniforms) {
    select_patches(wet, context);
    if (wet->shown.count == 0)
        return false;
    mark(wet, context, tiles);
    const page_table_area area = area_of(wet);
    fill_page_table(wet, area);
    const int rows = fill_cells(wet, area);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 2);
    sp_texture_bind(SP_UNIT_WET_PAGES, wet->textures[0]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R16UI, area.columns, area.rows, 0, GL_RED_INTEGER,
                 GL_UNSIGNED_SHORT, wet->page_table.items);
    sp_texture_bind(SP_UNIT_WET_CELLS, wet->textures[1]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ROW_CELLS, rows, 0, GL_RED, GL_UNSIGNED_BYTE,
                 wet->cells.items);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    uniforms->wet_origin[0] = (float)(context->camera.eye.x / patch_side - (double)area.column);
    uniforms->wet_origin[1] = (float)(context->camera.eye.z / patch_side - (double)area.row);
    return true;
}
