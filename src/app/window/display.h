// The window: its GL context, size and title, and a queue of input events.
#pragma once

#include "ui/interface/ui.h"

typedef struct GLFWwindow GLFWwindow;

typedef struct sp_display {
    GLFWwindow *window;
    sp_size size;   // in pixels
    float scale;    // pixels in a unit of the interface
    sp_size extent; // in the pointer's coordinates
    bool minimised;
    bool measured; // the four fields above are up to date
    SP_ARRAY(sp_input_event) events;
    uint32_t next_event;
    bool last_was_motion;
    sp_controls controls;
    int last_key; // the last key pressed, as a US keyboard's character
    double polled;
    double next_present; // when to swap next, on systems whose swap does not wait
    bool damaged;        // the picture must be shown again
    char *dropped;       // the path of a dropped file, or NULL
    char *title;
    sp_rect windowed; // where to go back to from full screen
} sp_display;

// Makes the window's context current, and loads glad. Only one display can be open at a time.
sp_display *sp_display_open(sp_size size, char **error);
void sp_display_close(sp_display *display);

// Waits for input for up to `seconds`, and brings the display's fields up to date.
void sp_display_poll(sp_display *display, double seconds);

// Ends the wait in sp_display_poll, from any thread.
void sp_display_wake(void);

// The oldest event not yet taken, or NULL.
const sp_input_event *sp_display_next_event(sp_display *display);

bool sp_display_is_closed(const sp_display *display);
void sp_display_present(sp_display *display, const char *title);
void sp_display_toggle_fullscreen(sp_display *display);
sp_clipboard sp_display_clipboard(sp_display *display);
