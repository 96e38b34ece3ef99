#include "app/headless.h"

#include "base/error.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>

enum { MAX_DEVICES = 16 };

struct sp_headless {
    EGLDisplay display;
    EGLContext context;
    bool has_driver; // some display opened, whether or not its OpenGL would do
    GLuint framebuffer, color;
};

static bool make_current(sp_headless *headless, EGLDisplay display) {
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    if (!eglInitialize(display, NULL, NULL))
        return false;
    headless->has_driver = true;
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    headless->display = display;
    headless->context = context;
    return true;
}

// Drivers list their GPUs first, and Mesa's software device last.
static bool open_device(sp_headless *headless) {
    const PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query || !query(MAX_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++)
        if (make_current(headless,
                         eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)))
            return true;
    return false;
}

static bool open_context(sp_headless *headless, GError **error) {
    if (open_device(headless) ||
        make_current(headless, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA,
                                                     EGL_DEFAULT_DISPLAY, NULL)))
        return gladLoadGL(eglGetProcAddress) || sp_fail(error, "cannot load OpenGL's functions");
    if (headless->has_driver)
        return sp_fail(error, "the graphics driver is too old: OpenGL 3.3 is needed");
    return sp_fail(error, "there is no OpenGL driver to draw with; on Debian, install libegl-mesa0 "
                          "and libgl1-mesa-dri");
}

static bool make_framebuffer(sp_headless *headless, sp_size size, GError **error) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &limit);
    if (size.width > limit || size.height > limit)
        return sp_fail(error, "%dx%d is more than this OpenGL can draw: its limit is %dx%d",
                       size.width, size.height, limit, limit);
    glGenRenderbuffers(1, &headless->color);
    glBindRenderbuffer(GL_RENDERBUFFER, headless->color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_SRGB8_ALPHA8, size.width, size.height);
    glGenFramebuffers(1, &headless->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, headless->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              headless->color);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           sp_fail(error, "OpenGL has no room for a picture of %dx%d", size.width, size.height);
}

sp_headless *sp_headless_create(sp_size size, GError **error) {
    sp_headless *headless = g_new0(sp_headless, 1);
    if (open_context(headless, error) && make_framebuffer(headless, size, error))
        return headless;
    sp_headless_destroy(headless);
    return NULL;
}

void sp_headless_destroy(sp_headless *headless) {
    if (headless && headless->context) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(headless->display, headless->context);
        eglTerminate(headless->display);
        eglReleaseThread();
    }
    g_free(headless);
}

unsigned sp_headless_framebuffer(const sp_headless *headless) {
    return headless->framebuffer;
}
