#include "render/patterns.h"

#include "render/gpu.h"

static const struct {
    sp_program program;
    sp_texture_unit unit;
    int texels;
} kinds[SP_PATTERN_COUNT] = {
    [SP_PATTERN_SOIL] = {SP_PROGRAM_SOIL, SP_UNIT_SOIL, 512},
    [SP_PATTERN_STONES] = {SP_PROGRAM_STONES, SP_UNIT_STONES, 512},
    [SP_PATTERN_RIPPLES] = {SP_PROGRAM_RIPPLES, SP_UNIT_RIPPLES, 256},
    [SP_PATTERN_LUMPS] = {SP_PROGRAM_LUMPS, SP_UNIT_LUMPS, 256},
};

static GLuint draw(sp_pattern which, sp_programs *programs, sp_tiles *tiles) {
    const int texels = kinds[which].texels;
    const GLuint texture = sp_texture_create(GL_LINEAR, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texels, texels, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    const GLuint framebuffer = sp_framebuffer_create(GL_COLOR_ATTACHMENT0, texture);
    glViewport(0, 0, texels, texels);
    sp_programs_use(programs, kinds[which].program);
    sp_tiles_draw_whole(tiles);
    glDeleteFramebuffers(1, &framebuffer);
    sp_texture_make_mipmaps(programs->tier);
    return texture;
}

void sp_patterns_bind(sp_patterns *patterns, sp_pattern which, sp_programs *programs,
                      sp_tiles *tiles) {
    if (!patterns->textures[which])
        patterns->textures[which] = draw(which, programs, tiles);
    sp_texture_bind(kinds[which].unit, patterns->textures[which]);
}

void sp_patterns_release(sp_patterns *patterns) {
    glDeleteTextures(SP_PATTERN_COUNT, patterns->textures);
}
