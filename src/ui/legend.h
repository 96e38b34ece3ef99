// Each class's states, with how many objects are in them now and their share of the time so far.
#pragma once

#include "siteplay/frame.h"
#include "ui/canvas.h"

// In full, each class has a row for each of its states. The compact form has a bar for each class,
// and one key to the states. A list that is cut short ends by saying how many more there are.
typedef struct sp_legend_form {
    bool compact;
    size_t classes, states; // how many are shown
    float height;
} sp_legend_form;

// `rows` counts each state once for each class that has been in it.
float sp_legend_full_height(size_t classes, size_t rows);
sp_legend_form sp_legend_form_for(size_t classes, size_t rows, size_t states, float room);

// Draws in the top left corner of `room`, and gives the place taken, which may be empty.
sp_rect sp_legend_draw(sp_canvas *canvas, sp_rect room, const sp_frame *frame);
