#include "render/ground.h"

// The grid of a patch, with an outer ring that hangs down as a skirt.
enum { SIDE = SP_PATCH_CELLS + 3, QUADS = (SIDE - 1) * (SIDE - 1) };

static const sp_vertex_attribute vertex_fields[] = {{3, GL_FLOAT, 0}},
                                 patch_fields[] = {{4, GL_FLOAT, 0}};
static const sp_vertex_layout vertex_layout = {SP_LAYOUT(vec3, vertex_fields)};
static const sp_vertex_layout patch_layout = {SP_LAYOUT(sp_terrain_patch, patch_fields),
                                              .first_location = 1, .per_instance = true};

static void upload_patch_mesh(const sp_gpu_terrain *gpu) {
    vec3 vertices[SIDE * SIDE]; // a column, a row, and 1 on the skirt
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE - 1;
        const int z = i / SIDE - 1;
        vertices[i][0] = (float)CLAMP(x, 0, SP_PATCH_CELLS);
        vertices[i][1] = (float)CLAMP(z, 0, SP_PATCH_CELLS);
        vertices[i][2] = MIN(x, z) < 0 || MAX(x, z) > SP_PATCH_CELLS ? 1 : 0;
    }
    static const uint32_t quad[] = {0, SIDE, SIDE + 1, 0, SIDE + 1, 1};
    uint32_t indices[QUADS * 6];
    for (uint32_t i = 0; i < QUADS * 6; i++)
        indices[i] = i / 6 + i / 6 / (SIDE - 1) + quad[i % 6];
    sp_vertices_upload(gpu->array.vertices, &vertex_layout, vertices, SP_COUNT_OF(vertices));
    sp_indices_upload(gpu->array.indices, indices, SP_COUNT_OF(indices));
}

void sp_gpu_terrain_init(sp_gpu_terrain *gpu) {
    gpu->array = sp_vertex_array_create(NULL);
    upload_patch_mesh(gpu);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->array.extra);
    sp_layout_apply(&patch_layout, 0);
}

void sp_gpu_terrain_clear(sp_gpu_terrain *gpu) {
    sp_patch_tree_release(&gpu->tree);
    glDeleteTextures(2, (GLuint[]){gpu->heights, gpu->slopes});
    gpu->heights = gpu->slopes = 0;
}

void sp_gpu_terrain_release(sp_gpu_terrain *gpu) {
    sp_gpu_terrain_clear(gpu);
    sp_release(&gpu->patches);
    sp_vertex_array_release(&gpu->array);
}

// Encodes an inner sample's normal and concavity, as bytes centred on 128.
static void encode_slope(uint8_t texel[4], const sp_terrain *terrain, const float *height) {
    const double west = height[-1];
    const double east = height[1];
    const double north = height[-terrain->columns];
    const double south = height[terrain->columns];
    const sp_vec3 normal = sp_normalize(
        (sp_vec3){(west - east) / terrain->spacing[0], 2, (north - south) / terrain->spacing[1]});
    const double concavity =
        (west + east + north + south - 4.0 * *height) / (terrain->spacing[0] + terrain->spacing[1]);
    const double values[4] = {normal.x, normal.y, normal.z, concavity};
    for (int i = 0; i < 4; i++)
        texel[i] = (uint8_t)(128.5 + 127 * CLAMP(values[i], -1, 1));
}

static GLuint upload_slopes(const sp_terrain *terrain, const sp_quality_preset *preset) {
    const size_t columns = (size_t)terrain->columns;
    const size_t count = columns * (size_t)terrain->rows;
    uint8_t *texels = sp_new(uint8_t, 4 * count);
    for (size_t i = 0; i < count; i++) {
        if (i < columns || i + columns >= count || (i + 1) % columns < 2)
            memcpy(&texels[4 * i], (uint8_t[]){128, 255, 128, 128}, 4);
        else
            encode_slope(&texels[4 * i], terrain, &terrain->heights[i]);
    }
    const GLuint texture = sp_texture_create(GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, terrain->columns, terrain->rows, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
    sp_texture_make_mipmaps(preset);
    free(texels);
    return texture;
}

// Uploads the frame's terrain if it is new, and selects the patches for this view.
static void prepare(sp_gpu_terrain *gpu, const sp_draw_context *context) {
    const sp_terrain *terrain = context->frame->terrain;
    if (terrain != gpu->tree.terrain) {
        sp_gpu_terrain_clear(gpu);
        gpu->tree = sp_patch_tree_build(terrain);
        gpu->slopes = upload_slopes(terrain, context->preset);
        gpu->heights = sp_texture_create(GL_NEAREST, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, terrain->columns, terrain->rows, 0, GL_RED,
                     GL_FLOAT, terrain->heights);
    }
    sp_patches_select(&gpu->patches, &gpu->tree, context);
    sp_buffer_stream(GL_ARRAY_BUFFER, gpu->array.extra, gpu->patches.items,
                     gpu->patches.count * sizeof(sp_terrain_patch));
}

// Draws the selected patches with the program in use, which is built on terrain.vert.
static void draw_patches(const sp_gpu_terrain *gpu, const sp_draw_context *context,
                         GLuint program) {
    const sp_terrain *terrain = gpu->tree.terrain;
    sp_uniform_vec3(program, "origin", sp_from_eye(context, terrain->origin));
    glUniform2f(glGetUniformLocation(program, "spacing"), (float)terrain->spacing[0],
                (float)terrain->spacing[1]);
    glUniform1f(glGetUniformLocation(program, "height_range"),
                MAX(terrain->highest, -terrain->lowest));
    sp_texture_bind(SP_UNIT_HEIGHTS, gpu->heights);
    sp_texture_bind(SP_UNIT_SLOPES, gpu->slopes);
    glBindVertexArray(gpu->array.id);
    glFrontFace(GL_CCW);
    glEnable(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, QUADS * 6, GL_UNSIGNED_INT, NULL,
                            (GLsizei)gpu->patches.count);
    glDisable(GL_CULL_FACE);
}

// A depth bias to match the tolerance keeps the terrain from hiding the wheels on it.
void sp_terrain_draw(sp_gpu_terrain *gpu, const sp_draw_context *context) {
    if (!context->frame->terrain)
        return;
    prepare(gpu, context);
    const GLuint program = sp_programs_use(context->programs, SP_PROGRAM_TERRAIN);
    glUniform1f(glGetUniformLocation(program, "setback"), 2 * context->preset->terrain_tolerance);
    glPolygonOffset(1, 12);
    draw_patches(gpu, context, program);
    glPolygonOffset(0, 0);
}

// The camera never rolls, so the horizon is a level line. Gives the line's y in clip space.
static float horizon_height(const sp_camera *camera) {
    const double rise = camera->up.y * camera->pixel_growth * camera->size.height / 2;
    if (fabs(camera->forward.y) >= rise)
        return camera->forward.y < 0 ? 1 : -1;
    return (float)(-camera->forward.y / rise);
}

static void use_band(const sp_draw_context *context, sp_program which, float bottom, float top) {
    const GLuint program = sp_programs_use(context->programs, which);
    glUniform2f(glGetUniformLocation(program, "band"), bottom, top);
}

void sp_background_draw(const sp_draw_context *context, sp_tile_mask *shaded) {
    const float horizon = horizon_height(&context->camera);
    glEnable(GL_DEPTH_CLAMP);
    if (horizon < 1) {
        use_band(context, SP_PROGRAM_SKY, horizon, 1);
        sp_tiles_draw_fullscreen(shaded);
    }
    glPolygonOffset(1, 12);
    use_band(context, SP_PROGRAM_UNSHADOWED_GROUND, -1, horizon);
    sp_tiles_draw(shaded, false);
    use_band(context, SP_PROGRAM_GROUND, -1, horizon);
    sp_tiles_draw(shaded, true);
    glPolygonOffset(0, 0);
    glDisable(GL_DEPTH_CLAMP);
}

static GLuint use_rectangle(const sp_draw_context *context, sp_program which, sp_vec3 low,
                            sp_vec3 high) {
    const GLuint program = sp_programs_use(context->programs, which);
    glUniform4f(glGetUniformLocation(program, "corners"), (float)low.x, (float)low.z, (float)high.x,
                (float)high.z);
    return program;
}

void sp_terrain_draw_hole(const sp_draw_context *context, sp_tile_mask *tiles) {
    const sp_terrain *terrain = context->frame->terrain;
    if (!terrain)
        return;
    // The hole stops half a cell short of the terrain's rim, so that no crack can show.
    const sp_vec3 cell = {terrain->spacing[0], 0, terrain->spacing[1]};
    const sp_vec3 low = sp_add(sp_from_eye(context, terrain->origin), sp_times(cell, 0.5));
    const sp_vec3 extent = sp_stretch(cell, (sp_vec3){terrain->columns - 2, 0, terrain->rows - 2});
    use_rectangle(context, SP_PROGRAM_HOLE, low, sp_add(low, extent));
    sp_tiles_draw_fullscreen(tiles);
}

void sp_site_plans_draw(const sp_draw_context *context, sp_gpu_cache *cache,
                        const sp_gpu_terrain *gpu, sp_tile_mask *tiles) {
    glPolygonOffset(0.5F, 4);
    for (size_t i = 0; i < context->frame->plan_count; i++) {
        const sp_plan *plan = &context->frame->plans[i];
        const sp_vec3 low = sp_from_eye(context, plan->low);
        const sp_vec3 high = sp_from_eye(context, plan->high);
        sp_texture_bind(SP_UNIT_IMAGE, sp_gpu_cache_image(cache, plan->image));
        use_rectangle(context, SP_PROGRAM_PLAN, low, high);
        glEnable(GL_STENCIL_TEST);
        sp_tiles_draw_fullscreen(tiles);
        glDisable(GL_STENCIL_TEST);
        if (context->frame->terrain)
            draw_patches(gpu, context, use_rectangle(context, SP_PROGRAM_DRAPED_PLAN, low, high));
    }
    glPolygonOffset(0, 0);
}
