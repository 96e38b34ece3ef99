// Names in a narrow place. Similar names tend to differ at their ends, so the middle gives way.
#pragma once

#include "ui/canvas.h"

// The name, or as much of both its ends as fits in `width` around "…". The caller frees the text.
char *sp_shortened_name(sp_canvas *canvas, sp_face face, float width, const char *name);

// As sp_draw_text, but shortened in the middle.
void sp_draw_name(sp_canvas *canvas, sp_rect rect, sp_pen pen, const char *name);

// The name as a statement takes it: in quotes, unless it is a plain word. The caller frees the
// text.
char *sp_written_name(const char *name);
