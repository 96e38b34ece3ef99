#include "render/film.h"

#include "base/error.h"

static void release_target(const sp_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
}

void sp_film_release(sp_film *film) {
    glDeleteFramebuffers(1, &film->framebuffer);
    glDeleteRenderbuffers(2, film->renderbuffers);
    release_target(&film->color);
    release_target(&film->depth);
    release_target(&film->spare);
    *film = (sp_film){0};
}

static bool is_within_limits(sp_size size) {
    GLint texture = 0;
    GLint renderbuffer = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &renderbuffer);
    return MIN(size.width, size.height) > 0 &&
           MAX(size.width, size.height) <= MIN(texture, renderbuffer);
}

static bool is_complete(void) {
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool make_target(sp_target *target, sp_size size, GLint format) {
    const bool depth = format == GL_DEPTH24_STENCIL8;
    target->texture = sp_texture_create(depth ? GL_NEAREST : GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, format, size.width, size.height, 0,
                 depth ? GL_DEPTH_STENCIL : GL_RGBA,
                 depth ? GL_UNSIGNED_INT_24_8 : GL_UNSIGNED_BYTE, NULL);
    target->framebuffer = sp_framebuffer_create(
        depth ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0, target->texture);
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
    film->framebuffer = sp_framebuffer_create(GL_COLOR_ATTACHMENT0, film->color.texture);
    if (samples > 0)
        film->renderbuffers[0] =
            attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, film->size, samples);
    film->renderbuffers[1] =
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, film->size, samples);
    return is_complete();
}

bool sp_film_resize(sp_film *film, sp_size size, const sp_tier *tier, char **error) {
    if (film->framebuffer && size.width == film->size.width && size.height == film->size.height)
        return true;
    sp_film_release(film);
    film->size = size;
    if (is_within_limits(size) && make_target(&film->color, size, GL_SRGB8_ALPHA8) &&
        make_target(&film->depth, size, GL_DEPTH24_STENCIL8) &&
        make_target(&film->spare, size, GL_RGBA8) && make_buffers(film, tier->samples))
        return true;
    sp_film_release(film);
    return sp_fail(error, "OpenGL cannot draw a picture of %dx%d at this quality", size.width,
                   size.height);
}

void sp_film_begin(const sp_film *film) {
    glBindFramebuffer(GL_FRAMEBUFFER, film->framebuffer);
    glViewport(0, 0, film->size.width, film->size.height);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void copy(sp_size size, GLuint from, GLuint to, GLbitfield what) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, what,
                      GL_NEAREST);
}

void sp_film_copy_depth(const sp_film *film) {
    // With its stencil, it is a plain copy of memory.
    copy(film->size, film->framebuffer, film->depth.framebuffer,
         GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, film->framebuffer);
    sp_texture_bind(SP_UNIT_DEPTH, film->depth.texture);
}

void sp_film_occlude(const sp_film *film, sp_programs *programs, sp_tiles *tiles) {
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, film->spare.framebuffer);
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    sp_programs_use(programs, SP_PROGRAM_OCCLUSION);
    sp_tiles_draw(tiles, true);
    glBindFramebuffer(GL_FRAMEBUFFER, film->framebuffer);
    sp_texture_bind(SP_UNIT_IMAGE, film->spare.texture);
    sp_programs_use(programs, SP_PROGRAM_DARKEN);
    sp_tiles_draw(tiles, true);
    glEnable(GL_DEPTH_TEST);
}

void sp_film_begin_layer(const sp_film *film, sp_size size) {
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, film->spare.framebuffer);
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    glViewport(0, 0, size.width, size.height);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void sp_film_end_layer(const sp_film *film, sp_size size, sp_programs *programs, sp_tiles *tiles) {
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glBindFramebuffer(GL_FRAMEBUFFER, film->framebuffer);
    glViewport(0, 0, film->size.width, film->size.height);
    sp_texture_bind(SP_UNIT_IMAGE, film->spare.texture);
    const GLuint program = sp_programs_use(programs, SP_PROGRAM_LAYER);
    glUniform2f(glGetUniformLocation(program, "layer_size"), (float)size.width, (float)size.height);
    sp_tiles_draw(tiles, true);
    glEnable(GL_DEPTH_TEST);
}

void sp_film_smooth(const sp_film *film, sp_programs *programs, sp_tiles *tiles) {
    glDisable(GL_FRAMEBUFFER_SRGB);
    copy(film->size, film->color.framebuffer, film->spare.framebuffer, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, film->color.framebuffer);
    sp_texture_bind(SP_UNIT_IMAGE, film->spare.texture);
    sp_programs_use(programs, SP_PROGRAM_SMOOTH);
    sp_tiles_draw(tiles, true);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glBindFramebuffer(GL_FRAMEBUFFER, film->framebuffer);
}

void sp_film_finish(const sp_film *film, GLuint framebuffer) {
    if (film->renderbuffers[0])
        copy(film->size, film->framebuffer, film->color.framebuffer, GL_COLOR_BUFFER_BIT);
    // The bytes are sRGB already, and must cross unchanged.
    glDisable(GL_FRAMEBUFFER_SRGB);
    copy(film->size, film->color.framebuffer, framebuffer, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}
