// Helpers for OpenGL's vertex arrays, buffers and textures.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "render/gl.h"
#include "render/quality.h"
#include "render/view.h"

// Each sampler has one texture unit in every program.
typedef enum sp_texture_unit {
    SP_UNIT_IMAGE,
    SP_UNIT_SOIL,
    SP_UNIT_MOTTLES,
    SP_UNIT_CLOUDS,
    SP_UNIT_SHADOW,
    SP_UNIT_DEPTH,
    SP_UNIT_HEIGHTS,
    SP_UNIT_SLOPES,
    SP_UNIT_COVERS,
    SP_UNIT_LOOSE,
    SP_UNIT_FINISHES,
    SP_UNIT_STONES,
    SP_UNIT_RIPPLES,
    SP_UNIT_LUMPS,
    SP_UNIT_WET_PAGES,
    SP_UNIT_WET_CELLS,
    SP_UNIT_COUNT,
} sp_texture_unit;

// One field of a vertex. Bytes reach the shader as 0 to 1.
typedef struct sp_vertex_attribute {
    GLint count;
    GLenum type;
    size_t offset;
} sp_vertex_attribute;

typedef struct sp_vertex_layout {
    const sp_vertex_attribute *attributes;
    GLuint count;
    GLuint first_location;
    size_t stride;
    bool per_instance;
} sp_vertex_layout;

// Designated initializers of a layout for items of `type`, from an array of their attributes.
#define SP_LAYOUT(type, fields)                                                                    \
    .attributes = (fields), .count = SP_COUNT_OF(fields), .stride = sizeof(type)

// A vertex array object with its buffers. `extra` is for a second stream of attributes.
typedef struct sp_vertex_array {
    GLuint id, vertices, indices, extra;
} sp_vertex_array;

// Leaves the array bound. `layout` describes `vertices`, and is NULL if it is to be applied later.
sp_vertex_array sp_vertex_array_create(const sp_vertex_layout *layout);
void sp_vertex_array_release(const sp_vertex_array *array);

// Binds the array, and replaces the contents of `vertices` as sp_buffer_stream does.
void sp_vertex_array_stream(const sp_vertex_array *array, const void *bytes, size_t length);

// Points the bound vertex array at the bound array buffer, starting at item `first`.
void sp_layout_apply(const sp_vertex_layout *layout, size_t first);

// These two fill a static buffer, and attach it to the bound vertex array.
void sp_vertices_upload(GLuint buffer, const sp_vertex_layout *layout, const void *vertices,
                        size_t count);
void sp_indices_upload(GLuint buffer, const uint32_t *indices, size_t count);

// GL takes an offset into a buffer as a pointer.
const void *sp_buffer_offset(size_t bytes);

// Binds a buffer, orphans its storage and fills it, so that draws in flight need not finish first.
void sp_buffer_stream(GLenum target, GLuint buffer, const void *bytes, size_t length);

void sp_texture_bind(sp_texture_unit unit, GLuint texture);

// A texture with no levels yet, bound to SP_UNIT_IMAGE.
GLuint sp_texture_create(GLenum filter, GLenum wrap);

// Generates the mipmaps of the bound texture, and turns on their filtering.
void sp_texture_make_mipmaps(const sp_quality_preset *preset);

// A bound framebuffer whose only attachment is this texture.
GLuint sp_framebuffer_create(GLenum attachment, GLuint texture);

// A texture that can be drawn in.
typedef struct sp_render_texture {
    GLuint framebuffer, texture;
} sp_render_texture;

// Leaves the framebuffer bound, and the texture bound to SP_UNIT_IMAGE. `format` is
// GL_DEPTH24_STENCIL8, or has four bytes of colour. False if GL has no room.
bool sp_render_texture_create(sp_render_texture *target, sp_size size, GLint format);
void sp_render_texture_release(const sp_render_texture *target);

static inline bool sp_framebuffer_is_complete(void) {
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

// Colours are premultiplied by alpha, and the picture's own alpha stays 1.
static inline void sp_blend_over_picture(void) {
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

static inline void sp_uniform_vec3(GLuint program, const char *name, sp_vec3 v) {
    glUniform3f(glGetUniformLocation(program, name), (float)v.x, (float)v.y, (float)v.z);
}
