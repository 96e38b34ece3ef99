#include "render/gpu_cache.h"

#include "base/map.h"

#include <stb_image_resize.h>

static const sp_vertex_attribute vertex_fields[] = {
    {3, GL_FLOAT, offsetof(sp_vertex, position)},
    {3, GL_FLOAT, offsetof(sp_vertex, normal)},
    {2, GL_FLOAT, offsetof(sp_vertex, uv)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_vertex, color)},
    {4, GL_UNSIGNED_BYTE, offsetof(sp_vertex, roughness)},
};

static const sp_vertex_layout vertex_layout = {SP_LAYOUT(sp_vertex, vertex_fields)};

static const sp_vertex_attribute wire_fields[] = {{4, GL_FLOAT, 0}};
static const sp_vertex_layout wire_layout = {SP_LAYOUT(sp_wire_vertex, wire_fields),
                                             .first_location = 10};

static sp_gpu_mesh *new_mesh(sp_gpu_cache *cache) {
    static const sp_gpu_mesh blank;
    sp_gpu_mesh *mesh = cache->unused;
    if (!mesh)
        return sp_arena_copy(&cache->records, &blank, sizeof blank);
    cache->unused = mesh->older;
    *mesh = blank;
    return mesh;
}

static void delete_mesh(sp_gpu_cache *cache, sp_gpu_mesh *mesh) {
    sp_vertex_array_release(&mesh->array);
    sp_lod_release(&mesh->lod);
    mesh->older = cache->unused;
    cache->unused = mesh;
}

void sp_gpu_cache_clear(sp_gpu_cache *cache) {
    for (ptrdiff_t i = 0; i < hmlen(cache->meshes); i++)
        delete_mesh(cache, cache->meshes[i].value);
    for (ptrdiff_t i = 0; i < hmlen(cache->transient); i++)
        delete_mesh(cache, cache->transient[i].value);
    for (ptrdiff_t i = 0; i < hmlen(cache->images); i++)
        glDeleteTextures(1, &cache->images[i].value);
    hmfree(cache->meshes);
    hmfree(cache->transient);
    hmfree(cache->images);
    sp_arena_release(&cache->records);
    *cache = (sp_gpu_cache){.preset = cache->preset};
}

static GLuint upload_image(const sp_image *image, const sp_quality_preset *preset) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const int width = MIN(image->width, limit);
    const int height = MIN(image->height, limit);
    SP_AUTOFREE uint8_t *shrunk = NULL;
    if (width < image->width || height < image->height) {
        shrunk = sp_new(uint8_t, (size_t)width * height * 4);
        stbir_resize_uint8_srgb(image->pixels, image->width, image->height, 0, shrunk, width,
                                height, 0, 4, 3, 0);
    }
    const GLuint texture = sp_texture_create(GL_LINEAR, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 shrunk ? shrunk : image->pixels);
    sp_texture_make_mipmaps(preset);
    return texture;
}

GLuint sp_gpu_cache_image(sp_gpu_cache *cache, const sp_image *image) {
    GLuint texture = hmget(cache->images, image);
    if (!texture) {
        texture = upload_image(image, cache->preset);
        hmput(cache->images, image, texture);
    }
    return texture;
}

// Leaves the mesh's vertex array bound, for the indices.
static sp_gpu_mesh *upload_vertices(sp_gpu_cache *cache, const sp_mesh *mesh) {
    sp_gpu_mesh *uploaded = new_mesh(cache);
    uploaded->translucent = mesh->translucent;
    uploaded->finish = mesh->texture ? SP_FINISH_PLAIN : mesh->finish;
    uploaded->texture = mesh->texture ? sp_gpu_cache_image(cache, mesh->texture) : 0;
    uploaded->info = sp_mesh_info_of(mesh);
    uploaded->array = sp_vertex_array_create(NULL);
    sp_vertices_upload(uploaded->array.vertices, &vertex_layout, mesh->vertices,
                       mesh->vertex_count);
    return uploaded;
}

static sp_gpu_mesh *upload_static(sp_gpu_cache *cache, const sp_mesh *mesh) {
    sp_gpu_mesh *uploaded = upload_vertices(cache, mesh);
    sp_lod *lod = &uploaded->lod;
    *lod = sp_lod_build(mesh, uploaded->info.radius);
    sp_vertices_upload(uploaded->array.extra, &wire_layout, lod->wires, mesh->vertex_count);
    sp_indices_upload(uploaded->array.indices, lod->indices.items, lod->indices.count);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        uploaded->has_wires |= lod->wires[i].thickness > 0;
    sp_dispose(&lod->wires, free);
    hmput(cache->meshes, (uintptr_t)mesh, uploaded);
    return uploaded;
}

static sp_gpu_mesh *upload_transient(sp_gpu_cache *cache, const sp_mesh *mesh) {
    enum { DRIVER_BYTES = 4096 }; // for a mesh's buffers and vertex array, however small
    sp_gpu_mesh *uploaded = upload_vertices(cache, mesh);
    uploaded->lod = (sp_lod){.levels = {{.count = (uint32_t)mesh->index_count}}, .level_count = 1};
    sp_indices_upload(uploaded->array.indices, mesh->indices, mesh->index_count);
    uploaded->digest = mesh->digest;
    uploaded->bytes = mesh->vertex_count * sizeof *mesh->vertices +
                      mesh->index_count * sizeof *mesh->indices + DRIVER_BYTES;
    cache->transient_bytes += uploaded->bytes;
    hmput(cache->transient, mesh->digest, uploaded);
    return uploaded;
}

static void unlink_mesh(sp_gpu_cache *cache, const sp_gpu_mesh *mesh) {
    *(mesh->older ? &mesh->older->newer : &cache->oldest) = mesh->newer;
    *(mesh->newer ? &mesh->newer->older : &cache->newest) = mesh->older;
}

sp_gpu_mesh *sp_gpu_cache_mesh(sp_gpu_cache *cache, const sp_mesh *mesh) {
    if (mesh->digest == 0) {
        sp_gpu_mesh *found = hmget(cache->meshes, (uintptr_t)mesh);
        return found ? found : upload_static(cache, mesh);
    }
    sp_gpu_mesh *found = hmget(cache->transient, mesh->digest);
    if (found)
        unlink_mesh(cache, found);
    else
        found = upload_transient(cache, mesh);
    found->older = cache->newest;
    found->newer = NULL;
    *(found->older ? &found->older->newer : &cache->oldest) = found;
    cache->newest = found;
    return found;
}

void sp_gpu_cache_trim(sp_gpu_cache *cache, uint64_t frame_number, size_t bytes) {
    while (cache->transient_bytes > bytes && cache->oldest->last_frame != frame_number) {
        sp_gpu_mesh *oldest = cache->oldest;
        unlink_mesh(cache, oldest);
        sp_assume(cache->oldest != oldest);
        cache->transient_bytes -= oldest->bytes;
        (void)hmdel(cache->transient, oldest->digest);
        delete_mesh(cache, oldest);
    }
}
