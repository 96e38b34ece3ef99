#include "render/patterns.h"

typedef struct pattern_source {
    sp_texture_unit unit;
    sp_program program;
    int side;
    bool is_grey;
} pattern_source;

static const pattern_source sources[SP_PATTERN_COUNT] = {
    [SP_PATTERN_SOIL] = {SP_UNIT_SOIL, SP_PROGRAM_SOIL, 512, false},
    [SP_PATTERN_MOTTLES] = {SP_UNIT_MOTTLES, SP_PROGRAM_MOTTLES, 512, true},
    [SP_PATTERN_CLOUDS] = {SP_UNIT_CLOUDS, SP_PROGRAM_SKY_CLOUDS, 512, true},
    [SP_PATTERN_STONES] = {SP_UNIT_STONES, SP_PROGRAM_STONES, 512, false},
    [SP_PATTERN_RIPPLES] = {SP_UNIT_RIPPLES, SP_PROGRAM_RIPPLES, 256, false},
    [SP_PATTERN_LUMPS] = {SP_UNIT_LUMPS, SP_PROGRAM_LUMPS, 256, false},
};

// A new texture, bound to SP_UNIT_IMAGE, which a program has filled. The program's own `image` is
// `source`.
static GLuint bake(sp_size size, sp_program program, GLuint source, sp_programs *programs,
                   sp_tile_mask *tiles) {
    sp_render_texture target;
    sp_render_texture_create(&target, size, GL_RGBA8);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glViewport(0, 0, size.width, size.height);
    sp_texture_bind(SP_UNIT_IMAGE, source);
    sp_programs_use(programs, program);
    sp_tiles_draw_fullscreen(tiles);
    glDeleteFramebuffers(1, &target.framebuffer);
    sp_texture_bind(SP_UNIT_IMAGE, target.texture);
    return target.texture;
}

static GLuint bake_pattern(const pattern_source *source, sp_programs *programs,
                           sp_tile_mask *tiles) {
    const int side = source->side;
    const GLuint mipmapped = bake((sp_size){side, side}, source->program, 0, programs, tiles);
    sp_texture_make_mipmaps(programs->preset);
    if (!programs->preset->stacked_levels)
        return mipmapped;
    const sp_program stacking =
        source->is_grey ? SP_PROGRAM_STACKED_GREY_LEVELS : SP_PROGRAM_STACKED_LEVELS;
    const GLuint stacked = bake((sp_size){side, 4 * side}, stacking, mipmapped, programs, tiles);
    if (source->is_grey) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    glDeleteTextures(1, &mipmapped);
    return stacked;
}

void sp_patterns_bind(sp_patterns *patterns, sp_pattern which, sp_programs *programs,
                      sp_tile_mask *tiles) {
    if (!patterns->textures[which])
        patterns->textures[which] = bake_pattern(&sources[which], programs, tiles);
    sp_texture_bind(sources[which].unit, patterns->textures[which]);
}

void sp_patterns_release(sp_patterns *patterns) {
    glDeleteTextures(SP_PATTERN_COUNT, patterns->textures);
}
