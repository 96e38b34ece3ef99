#include "render/uploads.h"

#include "render/bars.h"

#include <stb_image_resize.h>

static const sp_attribute vertex_fields[] = {
    {3, GL_FLOAT, offsetof(sp_vertex, position)},
    {3, GL_FLOAT, offsetof(sp_vertex, normal)},
    {2, GL_FLOAT, offsetof(sp_vertex, uv)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_vertex, color)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_vertex, roughness)},
};

static const sp_layout vertex_layout = {
    .attributes = vertex_fields, .count = G_N_ELEMENTS(vertex_fields), .stride = sizeof(sp_vertex)};

static const sp_attribute bar_field = {4, GL_FLOAT, 0};

static const sp_layout bar_layout = {
    .attributes = &bar_field, .count = 1, .first_location = 10, .stride = sizeof(sp_bar_vertex)};

static void delete_mesh(gpointer data) {
    sp_gpu_mesh *mesh = data;
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(3, mesh->buffers);
    g_free(mesh);
}

static void delete_texture(gpointer data) {
    glDeleteTextures(1, data);
    g_free(data);
}

void sp_uploads_init(sp_uploads *uploads, const sp_tier *tier) {
    uploads->meshes = g_hash_table_new_full(NULL, NULL, NULL, delete_mesh);
    uploads->images = g_hash_table_new_full(NULL, NULL, NULL, delete_texture);
    uploads->tier = tier;
}

void sp_uploads_release(sp_uploads *uploads) {
    g_clear_pointer(&uploads->meshes, g_hash_table_destroy);
    g_clear_pointer(&uploads->images, g_hash_table_destroy);
}

void sp_uploads_forget(sp_uploads *uploads) {
    g_hash_table_remove_all(uploads->meshes);
    g_hash_table_remove_all(uploads->images);
}

static GLuint upload_image(const sp_image *image, const sp_tier *tier) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const int width = MIN(image->width, limit);
    const int height = MIN(image->height, limit);
    g_autofree uint8_t *shrunk = NULL;
    if (width < image->width || height < image->height) {
        shrunk = g_malloc_n((size_t)width * height, 4);
        stbir_resize_uint8_srgb(image->pixels, image->width, image->height, 0, shrunk, width,
                                height, 0, 4, 3, 0);
    }
    const GLuint texture = sp_texture_create(GL_LINEAR, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 shrunk ? shrunk : image->pixels);
    sp_texture_make_mipmaps(tier);
    return texture;
}

GLuint sp_uploads_image(sp_uploads *uploads, const sp_image *image) {
    GLuint *texture = g_hash_table_lookup(uploads->images, image);
    if (!texture) {
        texture = g_new(GLuint, 1);
        *texture = upload_image(image, uploads->tier);
        g_hash_table_insert(uploads->images, (gpointer)image, texture);
    }
    return *texture;
}

static sp_gpu_mesh *upload_mesh(sp_uploads *uploads, const sp_mesh *mesh) {
    sp_gpu_mesh *uploaded = g_new0(sp_gpu_mesh, 1);
    uploaded->detail = sp_detail_build(mesh);
    uploaded->translucent = mesh->translucent;
    uploaded->texture = mesh->texture ? sp_uploads_image(uploads, mesh->texture) : 0;
    glGenVertexArrays(1, &uploaded->vertex_array);
    glBindVertexArray(uploaded->vertex_array);
    glGenBuffers(3, uploaded->buffers);
    sp_vertices_upload(uploaded->buffers[0], &vertex_layout, mesh->vertices, mesh->vertex_count);
    g_autofree sp_bar_vertex *bars = sp_bars_find(mesh);
    sp_vertices_upload(uploaded->buffers[1], &bar_layout, bars, mesh->vertex_count);
    sp_indices_upload(uploaded->buffers[2], uploaded->detail.indices.items,
                      uploaded->detail.indices.count);
    sp_release(&uploaded->detail.indices);
    return uploaded;
}

sp_gpu_mesh *sp_uploads_mesh(sp_uploads *uploads, const sp_mesh *mesh) {
    sp_gpu_mesh *uploaded = g_hash_table_lookup(uploads->meshes, mesh);
    if (!uploaded) {
        uploaded = upload_mesh(uploads, mesh);
        g_hash_table_insert(uploads->meshes, (gpointer)mesh, uploaded);
    }
    return uploaded;
}
