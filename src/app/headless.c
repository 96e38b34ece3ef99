#include "app/headless.h"

#include "base/error.h"
#include "render/gpu.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glib.h>

enum { MAX_DEVICES = 64 };

typedef struct device_list {
    EGLDeviceEXT items[MAX_DEVICES];
    EGLint count;
} device_list;

struct sp_headless {
    EGLDisplay display;
    EGLContext context;
    bool has_driver; // some EGL display opened, even if its OpenGL is too old
    sp_render_texture target;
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

static void close_context(sp_headless *headless) {
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(headless->display, headless->context);
    eglTerminate(headless->display);
    eglReleaseThread();
}

// Drivers list their GPUs first, and Mesa's software device last.
static device_list list_devices(void) {
    const PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    device_list devices = {0};
    if (query)
        query(MAX_DEVICES, devices.items, &devices.count);
    return devices;
}

static bool is_software(EGLDeviceEXT device) {
    const PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static bool open_device(sp_headless *headless, EGLDeviceEXT device) {
    return make_current(headless, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL));
}

static bool open_wanted(sp_headless *headless, const device_list *devices, sp_device wanted) {
    for (EGLint i = 0; i < devices->count; i++) {
        const bool suits = wanted.kind == SP_DEVICE_BEST ||
                           (wanted.kind == SP_DEVICE_NUMBERED && i == wanted.number) ||
                           (wanted.kind == SP_DEVICE_SOFTWARE && is_software(devices->items[i]));
        if (suits && open_device(headless, devices->items[i]))
            return true;
    }
    return wanted.kind == SP_DEVICE_BEST &&
           make_current(headless, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA,
                                                        EGL_DEFAULT_DISPLAY, NULL));
}

// A line for each device, with its number and its renderer.
static char *describe_devices(const device_list *devices) {
    GString *lines = g_string_new(NULL);
    for (EGLint i = 0; i < devices->count; i++) {
        sp_headless trial = {0};
        const bool works = open_device(&trial, devices->items[i]) && gladLoadGL(eglGetProcAddress);
        g_string_append_printf(lines, "\n  %d  %s%s", i,
                               works ? (const char *)glGetString(GL_RENDERER) : "no OpenGL 3.3",
                               is_software(devices->items[i]) ? " (software)" : "");
        if (trial.context)
            close_context(&trial);
    }
    return g_string_free(lines, false);
}

static bool open_context(sp_headless *headless, sp_device wanted, char **error) {
    const device_list devices = list_devices();
    if (open_wanted(headless, &devices, wanted))
        return gladLoadGL(eglGetProcAddress) || sp_fail(error, "cannot load OpenGL's functions");
    if (wanted.kind != SP_DEVICE_BEST && devices.count > 0) {
        SP_AUTOFREE char *lines = describe_devices(&devices);
        return sp_fail(error, "--device names no device that can draw; this machine has:%s", lines);
    }
    if (headless->has_driver)
        return sp_fail(error, "the graphics driver is too old: OpenGL 3.3 is needed");
    return sp_fail(error, "there is no OpenGL driver to draw with; on Debian, install libegl-mesa0 "
                          "and libgl1-mesa-dri");
}

static bool make_framebuffer(sp_headless *headless, sp_size size, char **error) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (size.width > limit || size.height > limit)
        return sp_fail(error, "%dx%d is more than this OpenGL can draw: its limit is %dx%d",
                       size.width, size.height, limit, limit);
    return sp_render_texture_create(&headless->target, size, GL_RGBA8) ||
           sp_fail(error, "OpenGL has no room for a picture of %dx%d", size.width, size.height);
}

sp_headless *sp_headless_create(sp_size size, sp_device device, char **error) {
    sp_headless *headless = sp_new_zeroed(sp_headless, 1);
    if (open_context(headless, device, error) && make_framebuffer(headless, size, error))
        return headless;
    sp_headless_destroy(headless);
    return NULL;
}

void sp_headless_destroy(sp_headless *headless) {
    if (headless && headless->context)
        close_context(headless);
    free(headless);
}

unsigned sp_headless_framebuffer(const sp_headless *headless) {
    return headless->target.framebuffer;
}
