#include "render/gpu.h"

const void *sp_buffer_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

void sp_layout_apply(const sp_layout *layout, size_t first) {
    for (GLuint i = 0; i < layout->count; i++) {
        const sp_attribute *field = &layout->attributes[i];
        const GLuint location = layout->first_location + i;
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, field->count, field->type, field->type != GL_FLOAT,
                              (GLsizei)layout->stride,
                              sp_buffer_offset(first * layout->stride + field->offset));
        glVertexAttribDivisor(location, layout->per_instance);
    }
}

void sp_vertices_upload(GLuint buffer, const sp_layout *layout, const void *vertices,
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

void sp_texture_make_mipmaps(const sp_tier *tier) {
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    tier->quality == SP_QUALITY_HIGH ? GL_LINEAR_MIPMAP_LINEAR
                                                     : GL_LINEAR_MIPMAP_NEAREST);
    if (GLAD_GL_EXT_texture_filter_anisotropic)
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, tier->anisotropy);
}

GLuint sp_framebuffer_create(GLenum attachment, GLuint texture) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    if (attachment != GL_COLOR_ATTACHMENT0) {
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    return framebuffer;
}
