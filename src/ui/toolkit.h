// Shapes, text and hit tests: Dear ImGui in the window (ui/native/), and a 2D canvas in the web
// page. Lengths are pixels, and every name is our own text.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sp_toolkit sp_toolkit;
typedef struct sp_font sp_font;
typedef uint32_t sp_color; // red in the low byte, alpha in the high

typedef struct sp_point {
    float x, y;
} sp_point;

typedef struct sp_rect {
    float x, y, width, height;
} sp_rect;

typedef enum sp_key {
    SP_KEY_NONE,
    SP_KEY_LEFT,
    SP_KEY_RIGHT,
    SP_KEY_UP,
    SP_KEY_DOWN,
    SP_KEY_PAGE_UP,
    SP_KEY_PAGE_DOWN,
    SP_KEY_HOME,
    SP_KEY_END,
    SP_KEY_TAB,
    SP_KEY_DELETE,
    SP_KEY_BACKSPACE,
    SP_KEY_ENTER,
    SP_KEY_ESCAPE,
    SP_KEY_F1,
    SP_KEY_F3,
    SP_KEY_F5,
    SP_KEY_F11,
    SP_KEY_F12,
    // From ' ' on, a key is the ASCII character on it, in lower case.
} sp_key;

enum { SP_BUTTON_LEFT, SP_BUTTON_RIGHT, SP_BUTTON_MIDDLE, SP_BUTTON_COUNT };

// The mouse and keyboard during one pass over the interface.
typedef struct sp_controls {
    double now; // seconds
    sp_point pointer;
    bool buttons[SP_BUTTON_COUNT];
    bool shift, control;
    bool touch; // the pointer is a finger: one is the left button, and two are the right
    float wheel;
    int key;            // an sp_key just pressed, or SP_KEY_NONE
    uint32_t character; // just typed, or 0
} sp_controls;

// What the mouse did to a rectangle in this pass.
typedef struct sp_mouse {
    bool hovered;
    bool pressed, held, clicked; // of any button; a click is a release while hovered
    bool double_clicked;
} sp_mouse;

typedef struct sp_edit {
    bool editing, entered;
} sp_edit;

typedef struct sp_clipboard {
    const char *(*get)(void *context);
    void (*set)(void *context, const char *text);
    void *context;
} sp_clipboard;

typedef enum sp_layer { SP_LAYER_BASE, SP_LAYER_MENU, SP_LAYER_TIP } sp_layer;

// Creating a toolkit selects it. The other calls work on the selected toolkit.
sp_toolkit *sp_toolkit_create(void);
void sp_toolkit_destroy(sp_toolkit *toolkit);
void sp_toolkit_select(sp_toolkit *toolkit);
void sp_toolkit_set_clipboard(const sp_clipboard *clipboard);
void sp_toolkit_set_style(float scale, sp_color text, sp_color faint, sp_color selection);

void sp_toolkit_begin(sp_point size, const sp_controls *controls, float elapsed);
void sp_toolkit_end(void);
void sp_toolkit_render(void);

void sp_toolkit_begin_layer(sp_layer layer);
void sp_toolkit_end_layer(void);
float sp_toolkit_begin_scroll(const char *name, sp_rect rect, float height, bool bar, bool wheel);
void sp_toolkit_scroll_to(float offset);
void sp_toolkit_end_scroll(void);

// Where rectangles overlap, the first to be asked about gets the mouse. `rect` must not be empty.
sp_mouse sp_toolkit_mouse(const char *name, int index, sp_rect rect);
// Names the rectangle that was last asked about, for screen readers. `label` may be a user's text.
void sp_toolkit_label(const char *label, bool on);
sp_edit sp_toolkit_edit(const char *name, sp_rect rect, sp_font *font, const char *hint, char *text,
                        size_t capacity, bool focus);

void sp_toolkit_fill(sp_rect rect, float rounding, sp_color color);
void sp_toolkit_outline(sp_rect rect, float rounding, float width, sp_color color);
void sp_toolkit_disc(sp_point centre, float radius, sp_color color);
void sp_toolkit_ring(sp_point centre, float radius, float width, sp_color color);
void sp_toolkit_line(const sp_point *points, int count, bool closed, float width, sp_color color);
void sp_toolkit_polygon(const sp_point *points, int count, sp_color color); // convex, clockwise
void sp_toolkit_text(sp_font *font, sp_point at, sp_color color, const char *text, const char *end);

// The width of as much of the text as fits in `limit`; `rest` gets where that stops.
float sp_toolkit_measure(sp_font *font, float limit, const char *text, const char *end,
                         const char **rest);

#ifdef __cplusplus
}
#endif
