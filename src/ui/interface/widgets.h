// Buttons, fields and lists, in canvas units. A `name` tells widgets apart. Screen readers read
// out the name of a button that has no label.
#pragma once

#include "ui/interface/icons.h"
#include "ui/interface/ui.h"

typedef struct sp_button {
    sp_icon icon;
    const char *label;
    bool on;
    sp_color color; // 0 for the usual
} sp_button;

// The rows of a scrolling list that can be seen.
typedef struct sp_list {
    sp_rect rect; // the top is that of row 0
    float row_height, visible_height;
    size_t first, end;
} sp_list;

// Where rectangles overlap, the rectangle that is asked about first gets the mouse.
sp_mouse sp_widget_mouse(const sp_ui *ui, const char *name, size_t index, sp_rect rect);

// A target's usual width or height, or on a touch screen one that a finger can hit.
float sp_widget_size(const sp_ui *ui, float usual);

// Whether to explain a rectangle: the mouse rests on it, or a finger is held on it.
bool sp_widget_is_pointed_at(const sp_ui *ui, sp_mouse mouse);

// On a phone, a button's label lies under its icon, where the label needs little room.
bool sp_widget_stacks_labels(const sp_ui *ui);

float sp_widget_button_width(const sp_ui *ui, const sp_button *button);
sp_mouse sp_widget_button(sp_ui *ui, const char *name, sp_rect rect, const sp_button *button);

// A row of a list, highlighted when hovered or chosen.
sp_mouse sp_widget_row(sp_ui *ui, const char *name, size_t index, sp_rect rect, bool chosen);

// Edits `share`, from 0 to 1, and returns whether the value changed.
bool sp_widget_slider(sp_ui *ui, const char *name, sp_rect rect, double *share);

sp_edit sp_widget_field(sp_ui *ui, const char *name, sp_rect rect, const char *hint,
                        sp_field *field);

// Cuts a title and a close button off the top of a panel. Returns whether the button was clicked.
bool sp_widget_heading(sp_ui *ui, const char *name, sp_rect *panel, const char *title);

// Draws the reason that a panel is empty.
void sp_widget_explain(sp_ui *ui, sp_rect rect, const char *text);

sp_list sp_widget_begin_list(const sp_ui *ui, const char *name, sp_rect rect, size_t count,
                             float row_height);
sp_rect sp_list_row(const sp_list *list, size_t index);
void sp_list_reveal(const sp_ui *ui, const sp_list *list, size_t index);
void sp_widget_end_list(void);

// Asks for a tip beside a rectangle. `keys` may be NULL.
SP_PRINTF(4, 5)
void sp_widget_tip(sp_ui *ui, sp_rect about, const char *keys, const char *format, ...);
void sp_widget_draw_tip(sp_ui *ui);
