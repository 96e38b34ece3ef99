// What keys and buttons do.
#pragma once

#include "ui/interface/widgets.h"

// A command is named by its shortcut, as in sp_input_event. These are added for the modifiers.
enum { SP_SHIFT = 0x100, SP_CONTROL = 0x200 };

// Does nothing if the shortcut has no command. Shift is ignored where it has no meaning.
void sp_shortcut_run(sp_ui *ui, int shortcut);

// A button that runs the command, with a tip that tells its key.
void sp_shortcut_button(sp_ui *ui, sp_rect rect, int shortcut, const sp_button *button);

// The same, cut from the left or right of a bar.
void sp_shortcut_at_left(sp_ui *ui, sp_rect *bar, int shortcut, const sp_button *button);
void sp_shortcut_at_right(sp_ui *ui, sp_rect *bar, int shortcut, const sp_button *button);
