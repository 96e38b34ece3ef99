#include "app/window/display.h"

#include "base/error.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <glib.h>

enum { USUAL_REFRESH_RATE = 60 };

static const char *last_failure(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

// Wayland never asks a hidden window for a picture, so a swap that waited for the screen would
// hang.
static bool swap_may_wait(void) {
#ifdef GLFW_PLATFORM_WAYLAND
    return glfwGetPlatform() != GLFW_PLATFORM_WAYLAND;
#else
    return !strstr(glfwGetVersionString(), "Wayland");
#endif
}

static GLFWwindow *create_window(sp_size size, char **error) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "siteplay");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "siteplay");
    GLFWwindow *window = glfwCreateWindow(size.width, size.height, "siteplay", NULL, NULL);
    if (!window) {
        sp_fail(error,
                "the window needs OpenGL 3.3, which this display's driver does not give (%s)",
                last_failure());
        return NULL;
    }
    glfwMakeContextCurrent(window);
    gladLoadGL(glfwGetProcAddress);
    glfwSwapInterval(swap_may_wait());
    return window;
}

sp_display *sp_display_open(sp_size size, char **error) {
#ifdef GLFW_PLATFORM_X11
    // Where there is no Wayland, looking for it prints an error.
    glfwInitHint(GLFW_PLATFORM,
                 g_getenv("WAYLAND_DISPLAY") ? GLFW_ANY_PLATFORM : GLFW_PLATFORM_X11);
#endif
    if (!glfwInit()) {
        sp_fail(error, "there is no display to open a window on (%s); `siteplay render` needs none",
                last_failure());
        return NULL;
    }
    GLFWwindow *window = create_window(size, error);
    if (!window) {
        glfwTerminate();
        return NULL;
    }
    sp_display *display = sp_new_zeroed(sp_display, 1);
    display->window = window;
    display->controls.pointer = (sp_point){-1, -1};
    sp_display_listen(display);
    sp_display_poll(display, 0);
    return display;
}

void sp_display_close(sp_display *display) {
    glfwTerminate();
    sp_release(&display->events);
    free(display->dropped);
    free(display->title);
    free(display);
}

void sp_display_poll(sp_display *display, double seconds) {
    const uint32_t before = display->events.count;
    if (seconds > 0 && display->next_event == before)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    // GLFW does not say when an event happened. Lest a slow picture part the halves of a double
    // click, the interface's clock counts only so much of it.
    const double now = glfwGetTime();
    display->controls.now += fmin(now - display->polled, 0.25);
    display->polled = now;
    for (uint32_t i = before; i < display->events.count; i++)
        display->events.items[i].controls.now = display->controls.now;
    sp_size size;
    float scale = 1;
    glfwGetFramebufferSize(display->window, &size.width, &size.height);
    glfwGetWindowContentScale(display->window, &scale, NULL);
    display->size = (sp_size){MAX(size.width, 1), MAX(size.height, 1)};
    display->scale = CLAMP(scale, 1, 8);
}

void sp_display_wake(void) {
    glfwPostEmptyEvent();
}

const sp_input_event *sp_display_next_event(sp_display *display) {
    if (display->next_event < display->events.count)
        return &display->events.items[display->next_event++];
    display->next_event = display->events.count = 0;
    return NULL;
}

bool sp_display_is_closed(const sp_display *display) {
    return glfwWindowShouldClose(display->window);
}

bool sp_display_is_minimised(const sp_display *display) {
    return glfwGetWindowAttrib(display->window, GLFW_ICONIFIED);
}

// Wayland does not say which monitor a window is on.
static int fastest_refresh_rate(void) {
    int count = 0;
    int rate = USUAL_REFRESH_RATE;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        rate = MAX(rate, mode ? mode->refreshRate : 0);
    }
    return rate;
}

static void keep_pace(sp_display *display) {
    const double now = glfwGetTime();
    const double due = fmax(display->next_present, now);
    g_usleep((gulong)((due - now) * G_USEC_PER_SEC));
    display->next_present = due + 1.0 / fastest_refresh_rate();
}

void sp_display_present(sp_display *display, const char *title) {
    if (!swap_may_wait())
        keep_pace(display);
    glfwSwapBuffers(display->window);
    display->damaged = false;
    if (g_strcmp0(title, display->title) == 0)
        return;
    free(display->title);
    display->title = sp_copy_text(title);
    glfwSetWindowTitle(display->window, title);
}

static GLFWmonitor *monitor_at(sp_point point) {
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int x = 0;
        int y = 0;
        glfwGetMonitorPos(monitors[i], &x, &y);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && sp_contains((sp_rect){x, y, mode->width, mode->height}, point))
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

void sp_display_toggle_fullscreen(sp_display *display) {
    GLFWwindow *window = display->window;
    if (glfwGetWindowMonitor(window)) {
        const sp_rect old = display->windowed;
        glfwSetWindowMonitor(window, NULL, old.x, old.y, old.width, old.height, GLFW_DONT_CARE);
        return;
    }
    int x = 0;
    int y = 0;
    sp_size size;
    glfwGetWindowPos(window, &x, &y);
    glfwGetWindowSize(window, &size.width, &size.height);
    display->windowed = (sp_rect){x, y, size.width, size.height};
    GLFWmonitor *monitor = monitor_at(sp_middle(display->windowed));
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (mode)
        glfwSetWindowMonitor(window, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

static const char *get_clipboard(void *window) {
    return glfwGetClipboardString(window);
}

static void set_clipboard(void *window, const char *text) {
    glfwSetClipboardString(window, text);
}

sp_clipboard sp_display_clipboard(sp_display *display) {
    return (sp_clipboard){get_clipboard, set_clipboard, display->window};
}
