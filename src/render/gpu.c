#include "render/gpu.h"

const void *sp_buffer_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

void sp_layout_apply(const sp_vertex_layout *layout, size_t first) {
    for (GLuint i = 0; i < layout->count; i++) {
        const sp_vertex_attribute *field = &layout->attributes[i];
        const GLuint location = layout->first_location + i;
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, field->count, field->type, field->type != GL_FLOAT,
                              (GLsizei)layout->stride,
                              sp_buffer_offset(first * layout->stride + field->offset));
        glVertexAttribDivisor(location, layout->per_instance);
    }
}

sp_vertex_array sp_vertex_array_create(const sp_vertex_layout *layout) {
    GLuint id = 0;
    GLuint buffers[3];
    glGenVertexArrays(1, &id);
    glGenBuffers(3, buffers);
    glBindVertexArray(id);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    if (layout)
        sp_layout_apply(layout, 0);
    return (sp_vertex_array){id, buffers[0], buffers[1], buffers[2]};
}

void sp_vertex_array_release(const sp_vertex_array *array) {
    glDeleteVertexArrays(1, &array->id);
    glDeleteBuffers(3, (GLuint[]){array->vertices, array->indices, array->extra});
}

void sp_vertex_array_stream(const sp_vertex_array *array, const void *bytes, size_t length) {
    glBindVertexArray(array->id);
    sp_buffer_stream(GL_ARRAY_BUFFER, array->vertices, bytes, length);
}

void sp_vertices_upload(GLuint buffer, const sp_vertex_layout *layout, const void *vertices,
                        size_t count) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * layout->stride), vertices, GL_STATIC_DRAW);
    sp_layout_apply(layout, 0);
}

void sp_indices_upload(GLuint buffer, const uint32_t *indices, size_t count) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices,
                 GL_STATIC_DRAW);
}

void sp_buffer_stream(GLenum target, GLuint buffer, const void *bytes, size_t length) {
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)length, bytes, GL_STREAM_DRAW);
}

void sp_texture_bind(sp_texture_unit unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

GLuint sp_texture_create(GLenum filter, GLenum wrap) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    sp_texture_bind(SP_UNIT_IMAGE, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, (GLint)filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, (GLint)filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, (GLint)wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)wrap);
    return texture;
}

void sp_texture_make_mipmaps(const sp_quality_preset *preset) {
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    preset->quality == SP_QUALITY_HIGH ? GL_LINEAR_MIPMAP_LINEAR
                                                       : GL_LINEAR_MIPMAP_NEAREST);
    if (SP_GL_HAS(EXT_texture_filter_anisotropic))
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, preset->anisotropy);
}

GLuint sp_framebuffer_create(GLenum attachment, GLuint texture) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    if (attachment != GL_COLOR_ATTACHMENT0) {
        glDrawBuffers(1, &(GLenum){GL_NONE});
        glReadBuffer(GL_NONE);
    }
    return framebuffer;
}

bool sp_render_texture_create(sp_render_texture *target, sp_size size, GLint format) {
    const bool depth = format == GL_DEPTH24_STENCIL8;
    target->texture = sp_texture_create(depth ? GL_NEAREST : GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, format, size.width, size.height, 0,
                 depth ? GL_DEPTH_STENCIL : GL_RGBA,
                 depth ? GL_UNSIGNED_INT_24_8 : GL_UNSIGNED_BYTE, NULL);
    target->framebuffer = sp_framebuffer_create(
        depth ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0, target->texture);
    return sp_framebuffer_is_complete();
}

void sp_render_texture_release(const sp_render_texture *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
}
