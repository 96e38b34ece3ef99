// OpenGL 3.3 on the desktop, and WebGL 2 in a page. The renderer keeps to what both have, apart
// from the few differences that are named here.
#pragma once

#include <stdbool.h>

#ifdef __EMSCRIPTEN__

#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>
#include <emscripten/html5_webgl.h>

#define SP_WEBGL true
#define SP_GLSL_VERSION                                                                            \
    "#version 300 es\nprecision highp float;\nprecision highp int;\n"                              \
    "precision highp sampler2D;\nprecision highp usampler2D;\nprecision highp sampler2DShadow;\n"
#define SP_GL_HAS(extension)                                                                       \
    emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(), #extension)
#define SP_GL_FILTERS_FLOATS SP_GL_HAS(OES_texture_float_linear)
#define SP_GL_DEPTH_RANGE glDepthRangef

// A browser names the real renderer only through an extension.
static inline const char *sp_gl_renderer_name(void) {
    enum { UNMASKED_RENDERER = 0x9246 };
    return (const char *)glGetString(SP_GL_HAS(WEBGL_debug_renderer_info) ? UNMASKED_RENDERER
                                                                          : GL_RENDERER);
}

// WebGL always encodes what is drawn into an sRGB target, and always sizes points in shaders.
static inline void sp_gl_encode_srgb(bool on) {
    (void)on;
}

static inline void sp_gl_size_points_in_shaders(void) {}

// Without the extension, the ground and the sea are cut off at the near plane, as meshes are.
static inline void sp_gl_clamp_depth(bool on) {
    enum { DEPTH_CLAMP = 0x864F };
    if (SP_GL_HAS(EXT_depth_clamp))
        (on ? glEnable : glDisable)(DEPTH_CLAMP);
}

#else

#include <glad/gl.h>

#define SP_WEBGL false
#define SP_GLSL_VERSION "#version 330 core\n"
#define SP_GL_HAS(extension) GLAD_GL_##extension
#define SP_GL_FILTERS_FLOATS true
#define SP_GL_DEPTH_RANGE glDepthRange

static inline const char *sp_gl_renderer_name(void) {
    return (const char *)glGetString(GL_RENDERER);
}

static inline void sp_gl_encode_srgb(bool on) {
    (on ? glEnable : glDisable)(GL_FRAMEBUFFER_SRGB);
}

static inline void sp_gl_size_points_in_shaders(void) {
    glEnable(GL_PROGRAM_POINT_SIZE);
}

static inline void sp_gl_clamp_depth(bool on) {
    (on ? glEnable : glDisable)(GL_DEPTH_CLAMP);
}

#endif
