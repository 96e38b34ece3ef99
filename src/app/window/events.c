// Turns GLFW's callbacks into the interface's events.
#include "app/window/display.h"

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
    sp_size size;
    glfwGetWindowSize(window, &size.width, &size.height);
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

// The character on the key, if that is ASCII, and otherwise the one that a US keyboard has there.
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

// A layout with another script has no R or [ to type, so there the key's place counts.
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

void sp_display_listen(sp_display *display) {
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
}
