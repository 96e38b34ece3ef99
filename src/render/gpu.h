// Small conveniences over OpenGL's buffers and textures.
#pragma once

#include "render/programs.h"

// One field of a vertex. Bytes reach the shader as 0 to 1.
typedef struct sp_attribute {
    GLint count;
    GLenum type;
    size_t offset;
} sp_attribute;

typedef struct sp_layout {
    const sp_attribute *attributes;
    GLuint count;
    GLuint first_location;
    size_t stride;
    bool per_instance;
} sp_layout;

// Points the bound vertex array at the bound array buffer, from its item `first` on.
void sp_layout_apply(const sp_layout *layout, size_t first);

// These fill a buffer once and for all, and make it part of the bound vertex array.
void sp_vertices_upload(GLuint buffer, const sp_layout *layout, const void *vertices, size_t count);
void sp_indices_upload(GLuint buffer, const uint32_t *indices, size_t count);

// GL takes an offset into a buffer as a pointer.
const void *sp_buffer_offset(size_t bytes);

// Binds a buffer and gives it fresh storage, so that draws in flight need not finish first.
void sp_buffer_stream(GLenum target, GLuint buffer, const void *bytes, size_t length);

void sp_texture_bind(sp_texture_unit unit, GLuint texture);

// A texture with no levels yet, bound to SP_UNIT_IMAGE.
GLuint sp_texture_create(GLenum filter, GLenum wrap);

// Fills in the smaller levels of the bound texture, and filters between them.
void sp_texture_make_mipmaps(const sp_tier *tier);

// A bound framebuffer whose only attachment is this texture.
GLuint sp_framebuffer_create(GLenum attachment, GLuint texture);
