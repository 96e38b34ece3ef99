#include "render/uploads.h"

#include "render/bars.h"

#include <glib.h>
#include <stb_image_resize.h>

static const sp_attribute vertex_fields[] = {
    {3, GL_FLOAT, offsetof(sp_vertex, position)},
    {3, GL_FLOAT, offsetof(sp_vertex, normal)},
    {2, GL_FLOAT, offsetof(sp_vertex, uv)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_vertex, color)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_vertex, roughness)},
};

static const sp_layout vertex_layout = {
    .attributes = vertex_fields, .count = SP_COUNT_OF(vertex_fields), .stride = sizeof(sp_vertex)};

static const sp_attribute bar_field = {4, GL_FLOAT, 0};

static const sp_layout bar_layout = {
    .attributes = &bar_field, .count = 1, .first_location = 10, .stride = sizeof(sp_bar_vertex)};

static void delete_mesh(gpointer data) {
    sp_gpu_mesh *mesh = data;
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(3, mesh->buffers);
    free(mesh);
}

static void delete_texture(gpointer data) {
    glDeleteTextures(1, data);
    free(data);
}

void sp_uploads_init(sp_uploads *uploads, const sp_tier *tier) {
    uploads->meshes = g_hash_table_new_full(NULL, NULL, NULL, delete_mesh);
    uploads->images = g_hash_table_new_full(NULL, NULL, NULL, delete_texture);
    uploads->made = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, delete_mesh);
    uploads->tier = tier;
}

void sp_uploads_release(sp_uploads *uploads) {
    sp_dispose(&uploads->meshes, g_hash_table_destroy);
    sp_dispose(&uploads->made, g_hash_table_destroy);
    sp_dispose(&uploads->images, g_hash_table_destroy);
}

void sp_uploads_forget(sp_uploads *uploads) {
    g_hash_table_remove_all(uploads->meshes);
    g_hash_table_remove_all(uploads->images);
    g_hash_table_remove_all(uploads->made);
    g_queue_init(&uploads->by_use);
    uploads->made_bytes = 0;
}

static GLuint upload_image(const sp_image *image, const sp_tier *tier) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const int width = MIN(image->width, limit);
    const int height = MIN(image->height, limit);
    SP_AUTOFREE uint8_t *shrunk = NULL;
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
        texture = sp_new(GLuint, 1);
        *texture = upload_image(image, uploads->tier);
        g_hash_table_insert(uploads->images, (gpointer)image, texture);
    }
    return *texture;
}

// Leaves its vertex array bound, for the indices.
static sp_gpu_mesh *upload_vertices(sp_uploads *uploads, const sp_mesh *mesh) {
    sp_gpu_mesh *uploaded = sp_new_zeroed(sp_gpu_mesh, 1);
    uploaded->translucent = mesh->translucent;
    uploaded->finish = mesh->texture ? SP_FINISH_PLAIN : mesh->finish;
    uploaded->texture = mesh->texture ? sp_uploads_image(uploads, mesh->texture) : 0;
    glGenVertexArrays(1, &uploaded->vertex_array);
    glBindVertexArray(uploaded->vertex_array);
    glGenBuffers(3, uploaded->buffers);
    sp_vertices_upload(uploaded->buffers[0], &vertex_layout, mesh->vertices, mesh->vertex_count);
    return uploaded;
}

static sp_gpu_mesh *upload_lasting(sp_uploads *uploads, const sp_mesh *mesh) {
    sp_gpu_mesh *uploaded = upload_vertices(uploads, mesh);
    uploaded->detail = sp_detail_build(mesh);
    SP_AUTOFREE sp_bar_vertex *bars = sp_bars_find(mesh);
    sp_vertices_upload(uploaded->buffers[1], &bar_layout, bars, mesh->vertex_count);
    sp_indices_upload(uploaded->buffers[2], uploaded->detail.indices.items,
                      uploaded->detail.indices.count);
    sp_release(&uploaded->detail.indices);
    g_hash_table_insert(uploads->meshes, (gpointer)mesh, uploaded);
    return uploaded;
}

static sp_gpu_mesh *upload_made(sp_uploads *uploads, const sp_mesh *mesh) {
    enum { DRIVER_BYTES = 4096 }; // for its buffers and vertex array, however small they are
    sp_gpu_mesh *uploaded = upload_vertices(uploads, mesh);
    uploaded->detail = sp_detail_measure(mesh);
    sp_indices_upload(uploaded->buffers[2], mesh->indices, mesh->index_count);
    uploaded->digest = mesh->digest;
    uploaded->bytes = mesh->vertex_count * sizeof *mesh->vertices +
                      mesh->index_count * sizeof *mesh->indices + DRIVER_BYTES;
    uploaded->by_use.data = uploaded;
    uploads->made_bytes += uploaded->bytes;
    g_hash_table_insert(uploads->made, &uploaded->digest, uploaded);
    return uploaded;
}

sp_gpu_mesh *sp_uploads_mesh(sp_uploads *uploads, const sp_mesh *mesh) {
    if (mesh->digest == 0) {
        sp_gpu_mesh *lasting = g_hash_table_lookup(uploads->meshes, mesh);
        return lasting ? lasting : upload_lasting(uploads, mesh);
    }
    sp_gpu_mesh *made = g_hash_table_lookup(uploads->made, &mesh->digest);
    if (made)
        g_queue_unlink(&uploads->by_use, &made->by_use);
    else
        made = upload_made(uploads, mesh);
    g_queue_push_tail_link(&uploads->by_use, &made->by_use);
    return made;
}

void sp_uploads_trim(sp_uploads *uploads, uint64_t picture, size_t bytes) {
    while (uploads->made_bytes > bytes) {
        sp_gpu_mesh *oldest = g_queue_peek_head(&uploads->by_use);
        if (oldest->ranked_in == picture)
            return;
        g_queue_unlink(&uploads->by_use, &oldest->by_use);
        uploads->made_bytes -= oldest->bytes;
        g_hash_table_remove(uploads->made, &oldest->digest);
    }
}
