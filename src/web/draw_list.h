// The shapes and text of one pass over the interface, kept until paint.js draws them.
#pragma once

#include "ui/toolkit.h"

void sp_draw_list_clear(void);

// Clips what is added until the next sp_draw_list_unclip.
void sp_draw_list_clip(sp_rect rect);
void sp_draw_list_unclip(void);

// Adds a control for screen readers and the Tab key. `id` is the same in every pass.
void sp_draw_list_add_control(uint32_t id, sp_rect rect, const char *label, bool on);
