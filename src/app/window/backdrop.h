// The scene behind the interface, kept in a buffer so that it is drawn only when it changes.
#pragma once

#include "ui/stage.h"

typedef struct sp_backdrop {
    unsigned buffer;
    sp_shot shot; // what the buffer holds
} sp_backdrop;

void sp_backdrop_clear(sp_backdrop *backdrop);

// Whether it was last drawn with this view, size and selection.
bool sp_backdrop_shows(const sp_backdrop *backdrop, const sp_shot *shot);

// As sp_stage_draw, into its own buffer.
bool sp_backdrop_draw(sp_backdrop *backdrop, sp_stage *stage, sp_trace *trace,
                      const sp_frame *frame, sp_shot shot, unsigned overlays, char **error);

// Copies it to the window, and leaves the window bound.
void sp_backdrop_show(const sp_backdrop *backdrop);
