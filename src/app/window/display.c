#include "app/window/display.h"

#include "base/error.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <glib.h>

enum { LAST_LATIN = 0x24F };

static sp_input_event *add_event(GLFWwindow *window) {
    sp_display *display = glfwGetWindowUserPointer(window);
    sp_input_event *event = sp_push(&display->events);
    *event = (sp_input_event){.controls = display->controls};
    display->last_was_motion = false;
    return event;
}

static sp_controls *controls_of(GLFWwindow *window) {
    return &((sp_display *)glfwGetWindowUserPointer(window))->controls;
}

static void set_modifiers(GLFWwindow *window, int modifiers) {
    controls_of(window)->shift = modifiers & GLFW_MOD_SHIFT;
    controls_of(window)->control = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER);
}

// The pointer comes in screen coordinates, which on some systems are not pixels.
static void on_motion(GLFWwindow *window, double x, double y) {
    sp_display *display = glfwGetWindowUserPointer(window);
    const sp_size size = display->extent;
    display->controls.pointer = (sp_point){(float)x * display->size.width / MAX(size.width, 1),
                                           (float)y * display->size.height / MAX(size.height, 1)};
    if (display->last_was_motion && display->events.count > display->next_event)
        sp_last(&display->events)->controls.pointer = display->controls.pointer;
    else
        add_event(window);
    display->last_was_motion = true;
}

static void on_enter(GLFWwindow *window, int entered) {
    sp_controls *controls = controls_of(window);
    const bool *buttons = controls->buttons;
    if (entered || buttons[SP_BUTTON_LEFT] || buttons[SP_BUTTON_RIGHT] || buttons[SP_BUTTON_MIDDLE])
        return;
    controls->pointer = (sp_point){-1, -1};
    add_event(window);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    if (button >= SP_BUTTON_COUNT)
        return;
    set_modifiers(window, modifiers);
    controls_of(window)->buttons[button] = action == GLFW_PRESS;
    add_event(window);
}

static void on_scroll(GLFWwindow *window, double x SP_UNUSED, double y) {
    add_event(window)->controls.wheel = (float)y;
}

static int named_key(int key) {
    static const uint8_t keys[GLFW_KEY_LAST + 1] = {
        [GLFW_KEY_LEFT] = SP_KEY_LEFT,
        [GLFW_KEY_RIGHT] = SP_KEY_RIGHT,
        [GLFW_KEY_UP] = SP_KEY_UP,
        [GLFW_KEY_DOWN] = SP_KEY_DOWN,
        [GLFW_KEY_PAGE_UP] = SP_KEY_PAGE_UP,
        [GLFW_KEY_PAGE_DOWN] = SP_KEY_PAGE_DOWN,
        [GLFW_KEY_HOME] = SP_KEY_HOME,
        [GLFW_KEY_END] = SP_KEY_END,
        [GLFW_KEY_TAB] = SP_KEY_TAB,
        [GLFW_KEY_DELETE] = SP_KEY_DELETE,
        [GLFW_KEY_BACKSPACE] = SP_KEY_BACKSPACE,
        [GLFW_KEY_ENTER] = SP_KEY_ENTER,
        [GLFW_KEY_KP_ENTER] = SP_KEY_ENTER,
        [GLFW_KEY_ESCAPE] = SP_KEY_ESCAPE,
        [GLFW_KEY_F1] = SP_KEY_F1,
        [GLFW_KEY_F3] = SP_KEY_F3,
        [GLFW_KEY_F5] = SP_KEY_F5,
        [GLFW_KEY_F11] = SP_KEY_F11,
        [GLFW_KEY_F12] = SP_KEY_F12,
    };
    return key >= 0 ? keys[key] : SP_KEY_NONE;
}

// GLFW numbers the printable keys by their ASCII characters on a US keyboard.
static int us_character(int key) {
    return key >= GLFW_KEY_SPACE && key <= GLFW_KEY_GRAVE_ACCENT ? g_ascii_tolower((char)key) : 0;
}

// The character on the key if that is ASCII, and otherwise the US keyboard's character there.
static int key_character(int key) {
    const char *name = us_character(key) ? glfwGetKeyName(key, 0) : NULL;
    return name && g_ascii_isgraph(*name) ? g_ascii_tolower(*name) : us_character(key);
}

// X11 reports the modifiers as they were before the key.
static int modifiers_after(int key, int action, int modifiers) {
    const int own = key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT ? GLFW_MOD_SHIFT
                    : key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL
                        ? GLFW_MOD_CONTROL
                    : key == GLFW_KEY_LEFT_SUPER || key == GLFW_KEY_RIGHT_SUPER ? GLFW_MOD_SUPER
                                                                                : 0;
    return action == GLFW_RELEASE ? modifiers & ~own : modifiers | own;
}

// A key that types something becomes a shortcut by what it types, in on_character.
static void on_key(GLFWwindow *window, int key, int scancode SP_UNUSED, int action, int modifiers) {
    sp_display *display = glfwGetWindowUserPointer(window);
    const int named = named_key(key);
    const int ours = named ? named : key_character(key);
    set_modifiers(window, modifiers_after(key, action, modifiers));
    sp_input_event *event = add_event(window);
    if (action == GLFW_RELEASE) {
        event->released = ours;
        return;
    }
    display->last_key = us_character(key);
    event->controls.key = ours;
    event->shortcut = (named || event->controls.control) && !(modifiers & GLFW_MOD_ALT) ? ours : 0;
}

// A layout with another script has no R or [ to type, so the key's position counts instead.
static void on_character(GLFWwindow *window, unsigned character) {
    const sp_display *display = glfwGetWindowUserPointer(window);
    sp_input_event *event = add_event(window);
    event->controls.character = character;
    if (character <= '~')
        event->shortcut = (unsigned char)g_ascii_tolower((char)character);
    else if (character > LAST_LATIN)
        event->shortcut =
            display->last_key == '/' && event->controls.shift ? '?' : display->last_key;
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    sp_display *display = glfwGetWindowUserPointer(window);
    free(display->dropped);
    display->dropped = count > 0 ? sp_copy_text(paths[0]) : NULL;
}

static void on_refresh(GLFWwindow *window) {
    ((sp_display *)glfwGetWindowUserPointer(window))->damaged = true;
}

// On X11 each of these questions waits for the server. Asked for each pointer move, they would let
// the moves of a drag arrive faster than they are handled.
static void measure(GLFWwindow *window) {
    sp_display *display = glfwGetWindowUserPointer(window);
    sp_size size;
    float scale = 1;
    glfwGetWindowSize(window, &display->extent.width, &display->extent.height);
    glfwGetFramebufferSize(window, &size.width, &size.height);
    glfwGetWindowContentScale(window, &scale, NULL);
    display->size = (sp_size){MAX(size.width, 1), MAX(size.height, 1)};
    display->scale = CLAMP(scale, 1, 8);
    display->minimised = glfwGetWindowAttrib(window, GLFW_ICONIFIED);
    display->measured = true;
}

static void on_minimise(GLFWwindow *window, int minimised SP_UNUSED) {
    ((sp_display *)glfwGetWindowUserPointer(window))->measured = false;
}

static void on_resize(GLFWwindow *window, int width SP_UNUSED, int height SP_UNUSED) {
    ((sp_display *)glfwGetWindowUserPointer(window))->measured = false;
}

static void on_rescale(GLFWwindow *window, float x SP_UNUSED, float y SP_UNUSED) {
    ((sp_display *)glfwGetWindowUserPointer(window))->measured = false;
}

static void set_callbacks(sp_display *display) {
    GLFWwindow *window = display->window;
    glfwSetWindowUserPointer(window, display);
    glfwSetCursorPosCallback(window, on_motion);
    glfwSetCursorEnterCallback(window, on_enter);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetKeyCallback(window, on_key);
    glfwSetCharCallback(window, on_character);
    glfwSetDropCallback(window, on_drop);
    glfwSetWindowRefreshCallback(window, on_refresh);
    glfwSetWindowIconifyCallback(window, on_minimise);
    glfwSetWindowSizeCallback(window, on_resize);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwSetWindowContentScaleCallback(window, on_rescale);
}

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
    // Where there is no Wayland, probing for Wayland prints an error.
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
    set_callbacks(display);
    measure(window);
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
    // GLFW does not say when an event happened. The interface's clock counts only part of a slow
    // frame, so that the two clicks of a double click stay close in time.
    const double now = glfwGetTime();
    display->controls.now += fmin(now - display->polled, 0.25);
    display->polled = now;
    for (uint32_t i = before; i < display->events.count; i++)
        display->events.items[i].controls.now = display->controls.now;
    if (!display->measured)
        measure(display->window);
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
