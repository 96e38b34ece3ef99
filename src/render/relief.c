#include "render/relief.h"

#include "render/gpu.h"

#include <glib.h>

// The grid of a patch, with a ring round it that hangs down as its skirt.
enum { SIDE = SP_PATCH_CELLS + 3, QUADS = (SIDE - 1) * (SIDE - 1) };

static const sp_attribute vertex_field = {3, GL_FLOAT, 0};
static const sp_attribute patch_field = {4, GL_FLOAT, 0};
static const sp_layout vertex_layout = {
    .attributes = &vertex_field, .count = 1, .stride = sizeof(vec3)};
static const sp_layout patch_layout = {.attributes = &patch_field,
                                       .count = 1,
                                       .first_location = 1,
                                       .stride = sizeof(sp_patch),
                                       .per_instance = true};

static void upload_patch_mesh(const sp_relief *relief) {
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
    sp_vertices_upload(relief->buffers[0], &vertex_layout, vertices, SP_COUNT_OF(vertices));
    sp_indices_upload(relief->buffers[1], indices, SP_COUNT_OF(indices));
}

void sp_relief_init(sp_relief *relief) {
    glGenBuffers(3, relief->buffers);
    glGenVertexArrays(1, &relief->vertex_array);
    glBindVertexArray(relief->vertex_array);
    upload_patch_mesh(relief);
    glBindBuffer(GL_ARRAY_BUFFER, relief->buffers[2]);
    sp_layout_apply(&patch_layout, 0);
}

void sp_relief_forget(sp_relief *relief) {
    sp_patch_tree_release(&relief->tree);
    glDeleteTextures(2, (GLuint[]){relief->heights, relief->slopes});
    relief->heights = relief->slopes = 0;
}

void sp_relief_release(sp_relief *relief) {
    sp_relief_forget(relief);
    sp_release(&relief->patches);
    glDeleteBuffers(3, relief->buffers);
    glDeleteVertexArrays(1, &relief->vertex_array);
}

// The normal at an inner sample, and how far the sample lies in a hollow, as bytes about 128.
static void describe_sample(uint8_t texel[4], const sp_terrain *terrain, const float *height) {
    const double west = height[-1];
    const double east = height[1];
    const double north = height[-terrain->columns];
    const double south = height[terrain->columns];
    const sp_vec3 normal = sp_unit(
        (sp_vec3){(west - east) / terrain->spacing[0], 2, (north - south) / terrain->spacing[1]});
    const double hollow =
        (west + east + north + south - 4.0 * *height) / (terrain->spacing[0] + terrain->spacing[1]);
    const double values[4] = {normal.x, normal.y, normal.z, hollow};
    for (int i = 0; i < 4; i++)
        texel[i] = (uint8_t)(128.5 + 127 * CLAMP(values[i], -1, 1));
}

static GLuint upload_slopes(const sp_terrain *terrain, const sp_tier *tier) {
    const size_t columns = (size_t)terrain->columns;
    const size_t count = columns * (size_t)terrain->rows;
    uint8_t *texels = g_malloc_n(count, 4);
    for (size_t i = 0; i < count; i++) {
        if (i < columns || i + columns >= count || (i + 1) % columns < 2)
            memcpy(&texels[4 * i], (uint8_t[]){128, 255, 128, 128}, 4);
        else
            describe_sample(&texels[4 * i], terrain, &terrain->heights[i]);
    }
    const GLuint texture = sp_texture_create(GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, terrain->columns, terrain->rows, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
    sp_texture_make_mipmaps(tier);
    free(texels);
    return texture;
}

void sp_relief_prepare(sp_relief *relief, const sp_drawing *drawing) {
    const sp_terrain *terrain = drawing->frame->terrain;
    if (terrain != relief->tree.terrain) {
        sp_relief_forget(relief);
        relief->tree = sp_patch_tree_build(terrain);
        relief->slopes = upload_slopes(terrain, drawing->tier);
        relief->heights = sp_texture_create(GL_NEAREST, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, terrain->columns, terrain->rows, 0, GL_RED,
                     GL_FLOAT, terrain->heights);
    }
    sp_patches_choose(&relief->patches, &relief->tree, drawing);
    sp_buffer_stream(GL_ARRAY_BUFFER, relief->buffers[2], relief->patches.items,
                     relief->patches.count * sizeof(sp_patch));
}

void sp_relief_draw(const sp_relief *relief, const sp_drawing *drawing, GLuint program) {
    const sp_terrain *terrain = relief->tree.terrain;
    const sp_vec3 origin = sp_from_eye(drawing, terrain->origin);
    glUniform3f(glGetUniformLocation(program, "origin"), (float)origin.x, (float)origin.y,
                (float)origin.z);
    glUniform2f(glGetUniformLocation(program, "spacing"), (float)terrain->spacing[0],
                (float)terrain->spacing[1]);
    glUniform1f(glGetUniformLocation(program, "height_range"),
                MAX(terrain->highest, -terrain->lowest));
    sp_texture_bind(SP_UNIT_HEIGHTS, relief->heights);
    sp_texture_bind(SP_UNIT_SLOPES, relief->slopes);
    glBindVertexArray(relief->vertex_array);
    glFrontFace(GL_CCW);
    glEnable(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, QUADS * 6, GL_UNSIGNED_INT, NULL,
                            (GLsizei)relief->patches.count);
    glDisable(GL_CULL_FACE);
}
