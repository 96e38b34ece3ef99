// The keyboard shortcuts, and the buttons that run the same actions.
#pragma once

#include "ui/interface/widgets.h"

// A shortcut is a key, as in sp_input_event, plus these bits for the modifiers.
enum { SP_SHIFT = 0x100, SP_CONTROL = 0x200 };

// Whether the shortcut is bound, and the host can do what the shortcut asks.
bool sp_shortcut_is_offered(const sp_ui *ui, int shortcut);

// Does nothing if the shortcut is not bound. Shift is ignored where it has no meaning.
void sp_shortcut_run(sp_ui *ui, int shortcut);

// A button that runs a shortcut, with a tip that names the key.
void sp_shortcut_button(sp_ui *ui, sp_rect rect, int shortcut, const sp_button *button);

// A shortcut's button, cut from the left or right of a bar, unless the shortcut is not offered.
void sp_shortcut_at_left(sp_ui *ui, sp_rect *bar, int shortcut, const sp_button *button);
void sp_shortcut_at_right(sp_ui *ui, sp_rect *bar, int shortcut, const sp_button *button);
