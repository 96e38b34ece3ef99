#include "render/terrain.h"

// The grid of a patch, with an outer ring that hangs down as a skirt.
enum { SIDE = SP_PATCH_CELLS + 3 };

// The indices are those of each of the patch's grids, and then of one quad that spans the patch.
enum { SPANNING_QUAD = SP_PATCH_GRIDS };

static const sp_vertex_attribute vertex_fields[] = {{3, GL_FLOAT, 0}};
static const sp_vertex_attribute patch_fields[] = {
    {4, GL_FLOAT, offsetof(sp_patch_instance, corner)},
    {4, GL_FLOAT, offsetof(sp_patch_instance, page)},
    {2, GL_FLOAT, offsetof(sp_patch_instance, stride)},
};
static const sp_vertex_layout vertex_layout = {SP_LAYOUT(vec3, vertex_fields)};
static const sp_vertex_layout patch_layout = {SP_LAYOUT(sp_patch_instance, patch_fields),
                                              .first_location = 1, .per_instance = true};

static uint32_t quads_across(int grid) {
    return grid == SPANNING_QUAD ? 1 : (SP_PATCH_CELLS >> grid) + 2;
}

static uint32_t indices_before(int grid) {
    uint32_t count = 0;
    for (int i = 0; i < grid; i++)
        count += 6 * quads_across(i) * quads_across(i);
    return count;
}

// The row or the column of vertices for a line of a grid.
static uint32_t vertex_line(int grid, uint32_t line) {
    return line == 0 ? 0 : line == quads_across(grid) ? SIDE - 1 : 1 + ((line - 1) << grid);
}

static void upload_patch_indices(const sp_gpu_terrain *gpu) {
    static const uint32_t corners[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    uint32_t indices[2 * 6 * SIDE * SIDE];
    uint32_t count = 0;
    for (int grid = 0; grid <= SPANNING_QUAD; grid++) {
        const uint32_t across = quads_across(grid);
        for (uint32_t i = 0; i < 6 * across * across; i++)
            indices[count++] = vertex_line(grid, i / 6 % across + corners[i % 6][0]) +
                               vertex_line(grid, i / 6 / across + corners[i % 6][1]) * SIDE;
    }
    sp_indices_upload(gpu->array.indices, indices, count);
}

static void upload_patch_mesh(const sp_gpu_terrain *gpu) {
    vec3 vertices[SIDE * SIDE]; // a column, a row, and 1 on the skirt
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE - 1;
        const int z = i / SIDE - 1;
        vertices[i][0] = (float)CLAMP(x, 0, SP_PATCH_CELLS);
        vertices[i][1] = (float)CLAMP(z, 0, SP_PATCH_CELLS);
        vertices[i][2] = MIN(x, z) < 0 || MAX(x, z) > SP_PATCH_CELLS ? 1 : 0;
    }
    sp_vertices_upload(gpu->array.vertices, &vertex_layout, vertices, SP_COUNT_OF(vertices));
    upload_patch_indices(gpu);
}

void sp_gpu_terrain_init(sp_gpu_terrain *gpu) {
    gpu->array = sp_vertex_array_create(NULL);
    upload_patch_mesh(gpu);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->array.extra);
    sp_layout_apply(&patch_layout, 0);
}

void sp_gpu_terrain_clear(sp_gpu_terrain *gpu) {
    sp_squares_clear(&gpu->squares);
    sp_atlas_clear(&gpu->atlas);
}

void sp_gpu_terrain_release(sp_gpu_terrain *gpu) {
    sp_gpu_terrain_clear(gpu);
    sp_release(&gpu->patches);
    sp_release(&gpu->instances);
    sp_release(&gpu->batch);
    sp_vertex_array_release(&gpu->array);
}

static sp_patch_instance instance_of(const sp_terrain_patch *patch) {
    const sp_vec3 centre = patch->box.centre;
    const double half[2] = {patch->box.half_edges[0].x, patch->box.half_edges[2].z};
    const int64_t across = INT64_C(1) << (patch->page.level - patch->key.level);
    const float texels = (float)SP_PAGE_CELLS / (float)across;
    return (sp_patch_instance){
        .corner = {(float)(centre.x - half[0]), (float)(centre.z - half[1])},
        .cell = {(float)(2 * half[0] / SP_PATCH_CELLS), (float)(2 * half[1] / SP_PATCH_CELLS)},
        .first = {(float)(patch->key.column - patch->page.column * across) * texels,
                  (float)(patch->key.row - patch->page.row * across) * texels},
        .stride = texels / SP_PATCH_CELLS,
        .skirt = patch->skirt};
}

void sp_terrain_prepare(sp_gpu_terrain *gpu, const sp_draw_context *context) {
    const sp_frame *frame = context->frame;
    gpu->patches.count = gpu->instances.count = gpu->uses = 0;
    if (!frame->terrain)
        return;
    sp_patches_select(&gpu->patches, &gpu->squares, context);
    sp_atlas_begin(&gpu->atlas, gpu->patches.count);
    const sp_page_source source = {&gpu->squares, frame->terrain, context->cut_fill_range > 0,
                                   frame->first_terrain};
    sp_each(patch, &gpu->patches) {
        sp_patch_instance *instance = sp_push(&gpu->instances);
        *instance = instance_of(patch);
        if (patch->uses != SP_PATCH_HOLE)
            sp_atlas_find(&gpu->atlas, &source, patch->page, instance->page);
        gpu->uses |= patch->uses;
    }
}

static void draw_grid(sp_gpu_terrain *gpu, sp_patch_use uses, int grid) {
    gpu->batch.count = 0;
    for (uint32_t i = 0; i < gpu->patches.count; i++) {
        const sp_terrain_patch *patch = &gpu->patches.items[i];
        if (patch->uses & uses && (patch->grid == grid || grid == SPANNING_QUAD))
            *sp_push(&gpu->batch) = gpu->instances.items[i];
    }
    if (gpu->batch.count == 0)
        return;
    sp_buffer_stream(GL_ARRAY_BUFFER, gpu->array.extra, gpu->batch.items,
                     gpu->batch.count * sizeof(sp_patch_instance));
    const uint32_t first = indices_before(grid);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(indices_before(grid + 1) - first),
                            GL_UNSIGNED_INT, sp_buffer_offset(first * sizeof(uint32_t)),
                            (GLsizei)gpu->batch.count);
}

void sp_terrain_draw_patches(sp_gpu_terrain *gpu, sp_patch_use uses) {
    glBindVertexArray(gpu->array.id);
    glFrontFace(uses == SP_PATCH_CASTER ? GL_CW : GL_CCW);
    glEnable(GL_CULL_FACE);
    if (uses == SP_PATCH_HOLE)
        draw_grid(gpu, uses, SPANNING_QUAD);
    for (int grid = 0; grid < SP_PATCH_GRIDS && uses != SP_PATCH_HOLE; grid++)
        draw_grid(gpu, uses, grid);
    glDisable(GL_CULL_FACE);
}

// A depth bias to match the tolerance keeps the terrain from hiding the wheels on it.
void sp_terrain_draw(sp_gpu_terrain *gpu, const sp_draw_context *context, sp_program which,
                     sp_patch_use uses) {
    if (!(gpu->uses & uses))
        return;
    const double grain_period = 360; // metres, as in earthworks.glsl
    const sp_vec3 eye = sp_eye_from_anchor(context);
    const sp_terrain *survey = sp_survey_of(context->frame->terrain);
    const GLuint program = sp_programs_use(context->programs, which);
    glUniform1f(glGetUniformLocation(program, "setback"), 2 * context->preset->terrain_tolerance);
    glUniform1f(glGetUniformLocation(program, "height_range"),
                survey ? MAX(survey->highest, -survey->lowest) : 0);
    glUniform2f(glGetUniformLocation(program, "grain_origin"),
                (float)remainder(eye.x, grain_period), (float)remainder(eye.z, grain_period));
    glPolygonOffset(1, 12);
    sp_terrain_draw_patches(gpu, uses);
    glPolygonOffset(0, 0);
}
