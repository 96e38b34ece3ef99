#include "render/film.h"

#include "base/error.h"

void sp_film_release(sp_film *film) {
    const GLuint framebuffers[] = {film->framebuffer, film->color_framebuffer,
                                   film->depth_framebuffer};
    glDeleteFramebuffers(3, framebuffers);
    glDeleteRenderbuffers(2, film->renderbuffers);
    glDeleteTextures(2, (GLuint[]){film->color_texture, film->depth_texture});
    *film = (sp_film){0};
}

static bool is_complete(void) {
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool make_textures(sp_film *film) {
    const sp_size size = film->size;
    film->color_texture = sp_texture_create(GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, size.width, size.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    film->color_framebuffer = sp_framebuffer_create(GL_COLOR_ATTACHMENT0, film->color_texture);
    if (!is_complete())
        return false;
    film->depth_texture = sp_texture_create(GL_NEAREST, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size.width, size.height, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    film->depth_framebuffer = sp_framebuffer_create(GL_DEPTH_ATTACHMENT, film->depth_texture);
    return is_complete();
}

static GLuint attach_renderbuffer(GLenum attachment, GLenum format, sp_size size, int samples) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static bool make_buffers(sp_film *film, int samples) {
    film->framebuffer = sp_framebuffer_create(GL_COLOR_ATTACHMENT0, film->color_texture);
    if (samples > 0)
        film->renderbuffers[0] =
            attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, film->size, samples);
    film->renderbuffers[1] =
        attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, film->size, samples);
    return is_complete();
}

bool sp_film_resize(sp_film *film, sp_size size, const sp_tier *tier, GError **error) {
    if (film->framebuffer && size.width == film->size.width &&
        size.height == film->size.height)
        return true;
    sp_film_release(film);
    film->size = size;
    if (make_textures(film) && make_buffers(film, tier->samples))
        return true;
    sp_film_release(film);
    return sp_fail(error, "OpenGL cannot draw a picture of %dx%d at this quality", size.width,
                   size.height);
}

void sp_film_begin(const sp_film *film) {
    glBindFramebuffer(GL_FRAMEBUFFER, film->framebuffer);
    glViewport(0, 0, film->size.width, film->size.height);
    glClear(GL_DEPTH_BUFFER_BIT);
}

static void copy(sp_size size, GLuint from, GLuint to, GLbitfield what) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, what,
                      GL_NEAREST);
}

void sp_film_copy_depth(const sp_film *film) {
    copy(film->size, film->framebuffer, film->depth_framebuffer, GL_DEPTH_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, film->framebuffer);
    sp_texture_bind(SP_UNIT_DEPTH, film->depth_texture);
}

void sp_film_finish(const sp_film *film, GLuint framebuffer) {
    if (film->renderbuffers[0])
        copy(film->size, film->framebuffer, film->color_framebuffer, GL_COLOR_BUFFER_BIT);
    // The bytes are sRGB already, and must cross unchanged.
    glDisable(GL_FRAMEBUFFER_SRGB);
    copy(film->size, film->color_framebuffer, framebuffer, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}
