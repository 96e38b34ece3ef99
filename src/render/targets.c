#include "render/targets.h"

#include "base/error.h"

void sp_targets_release(sp_render_targets *targets) {
    glDeleteFramebuffers(1, &targets->framebuffer);
    glDeleteRenderbuffers(2, targets->renderbuffers);
    free(targets->pixels);
    sp_fxaa_release(&targets->fxaa);
    sp_render_texture_release(&targets->color);
    sp_render_texture_release(&targets->depth);
    sp_render_texture_release(&targets->scratch);
    *targets = (sp_render_targets){0};
}

static bool is_within_limits(sp_size size) {
    GLint texture = 0;
    GLint renderbuffer = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &renderbuffer);
    return MIN(size.width, size.height) > 0 &&
           MAX(size.width, size.height) <= MIN(texture, renderbuffer);
}

static GLuint attach_renderbuffer(GLenum attachment, GLenum format, sp_size size, int samples) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static bool make_buffers(sp_render_targets *targets, int samples) {
    targets->framebuffer = sp_framebuffer_create(GL_COLOR_ATTACHMENT0, targets->color.texture);
    if (samples > 0)
        targets->renderbuffers[0] =
            attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, targets->size, samples);
    targets->renderbuffers[1] = attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT,
                                                    GL_DEPTH24_STENCIL8, targets->size, samples);
    return sp_framebuffer_is_complete();
}

bool sp_targets_resize(sp_render_targets *targets, sp_size size, const sp_quality_preset *preset,
                       char **error) {
    if (targets->framebuffer && size.width == targets->size.width &&
        size.height == targets->size.height &&
        (targets->renderbuffers[0] != 0) == (preset->samples > 0))
        return true;
    sp_targets_release(targets);
    targets->size = size;
    if (is_within_limits(size) &&
        sp_render_texture_create(&targets->color, size, GL_SRGB8_ALPHA8) &&
        sp_render_texture_create(&targets->depth, size, GL_DEPTH24_STENCIL8) &&
        sp_render_texture_create(&targets->scratch, size, GL_RGBA8) &&
        make_buffers(targets, preset->samples)) {
        if (preset->uses_processor)
            targets->pixels = sp_new(uint32_t, (size_t)size.width * (size_t)size.height);
        return true;
    }
    sp_targets_release(targets);
    return sp_fail(error, "OpenGL cannot draw a picture of %dx%d at this quality", size.width,
                   size.height);
}

void sp_targets_begin(const sp_render_targets *targets) {
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffer);
    glViewport(0, 0, targets->size.width, targets->size.height);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void blit(sp_size size, GLuint from, GLuint to, GLbitfield what) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, what,
                      GL_NEAREST);
}

void sp_targets_copy_depth(const sp_render_targets *targets) {
    // With the stencil included, the blit is a plain copy of memory.
    blit(targets->size, targets->framebuffer, targets->depth.framebuffer,
         GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffer);
    sp_texture_bind(SP_UNIT_DEPTH, targets->depth.texture);
}

void sp_targets_apply_ssao(const sp_render_targets *targets, sp_programs *programs,
                           sp_tile_mask *tiles) {
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, targets->scratch.framebuffer);
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    sp_programs_use(programs, SP_PROGRAM_SSAO);
    sp_tiles_draw(tiles, true);
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffer);
    sp_texture_bind(SP_UNIT_IMAGE, targets->scratch.texture);
    sp_programs_use(programs, SP_PROGRAM_SSAO_BLUR);
    sp_tiles_draw(tiles, true);
    glEnable(GL_DEPTH_TEST);
}

void sp_targets_begin_layer(const sp_render_targets *targets, sp_size size) {
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, targets->scratch.framebuffer);
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    glViewport(0, 0, size.width, size.height);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void sp_targets_end_layer(const sp_render_targets *targets, sp_size size, sp_programs *programs,
                          sp_tile_mask *tiles) {
    sp_blend_over_picture();
    glBindFramebuffer(GL_FRAMEBUFFER, targets->framebuffer);
    glViewport(0, 0, targets->size.width, targets->size.height);
    sp_texture_bind(SP_UNIT_IMAGE, targets->scratch.texture);
    const GLuint program = sp_programs_use(programs, SP_PROGRAM_UPSAMPLE);
    glUniform2f(glGetUniformLocation(program, "layer_size"), (float)size.width, (float)size.height);
    sp_tiles_draw(tiles, true);
    glEnable(GL_DEPTH_TEST);
}

// A software driver converts each pixel of a blit between formats, but copies them through memory.
static void resolve_on_processor(sp_render_targets *targets, GLuint to,
                                 const sp_draw_context *context, const sp_tile_mask *tiles) {
    const sp_size size = targets->size;
    glBindFramebuffer(GL_FRAMEBUFFER, targets->color.framebuffer);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, targets->pixels);
    if (context->preset->fxaa)
        sp_fxaa_apply(&targets->fxaa, targets->pixels, tiles, context->jobs);
    GLint texture = 0;
    glBindFramebuffer(GL_FRAMEBUFFER, to);
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &texture);
    sp_texture_bind(SP_UNIT_IMAGE, (GLuint)texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    targets->pixels);
}

static void encode(const sp_render_targets *targets, GLuint to, sp_programs *programs,
                   sp_tile_mask *tiles) {
    glBindFramebuffer(GL_FRAMEBUFFER, to);
    sp_texture_bind(SP_UNIT_IMAGE, targets->color.texture);
    sp_programs_use(programs, SP_PROGRAM_ENCODE);
    sp_tiles_draw_fullscreen(tiles);
}

// Copies the picture's sRGB bytes unchanged, and to the scratch texture too if FXAA will read them.
// WebGL's blit would decode them, so a pass encodes.
static void copy_bytes(const sp_render_targets *targets, GLuint to, sp_programs *programs,
                       sp_tile_mask *tiles) {
    const GLuint scratch = targets->scratch.framebuffer;
    if (SP_WEBGL) {
        encode(targets, to, programs, tiles);
        if (programs->preset->fxaa)
            encode(targets, scratch, programs, tiles);
        return;
    }
    blit(targets->size, targets->color.framebuffer, scratch, GL_COLOR_BUFFER_BIT);
    blit(targets->size, scratch, to, GL_COLOR_BUFFER_BIT);
}

static void resolve_on_driver(const sp_render_targets *targets, GLuint to, sp_programs *programs,
                              sp_tile_mask *tiles) {
    copy_bytes(targets, to, programs, tiles);
    if (!programs->preset->fxaa)
        return;
    glBindFramebuffer(GL_FRAMEBUFFER, to);
    sp_texture_bind(SP_UNIT_IMAGE, targets->scratch.texture);
    sp_programs_use(programs, SP_PROGRAM_FXAA);
    sp_tiles_draw(tiles, true);
}

void sp_targets_resolve(sp_render_targets *targets, GLuint framebuffer,
                        const sp_draw_context *context, sp_tile_mask *tiles) {
    if (targets->renderbuffers[0])
        blit(targets->size, targets->framebuffer, targets->color.framebuffer, GL_COLOR_BUFFER_BIT);
    sp_gl_encode_srgb(false);
    glDisable(GL_DEPTH_TEST);
    if (targets->pixels)
        resolve_on_processor(targets, framebuffer, context, tiles);
    else
        resolve_on_driver(targets, framebuffer, context->programs, tiles);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}
