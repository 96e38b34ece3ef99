// Makes a whole picture: the scene and what is written over it. It needs a current GL context with
// glad loaded, and no window. The pixels depend on the arguments alone.
#pragma once

#include "render/renderer.h"
#include "ui/director.h"

typedef struct sp_stage sp_stage;

enum {
    SP_OVERLAY_CLOCK = 1,
    SP_OVERLAY_LEGEND = 2,
    SP_OVERLAY_STATS = 4,
    SP_OVERLAY_LABELS = 8,
    SP_OVERLAY_CAPTION = 16,
    SP_OVERLAY_ALL = 31,
};

// Reads a list such as "clock,legend", "all" or "none". The error names the choices.
bool sp_stage_parse_overlays(const char *list, unsigned *overlays, char **error);

sp_stage *sp_stage_create(sp_quality quality, char **error);
void sp_stage_destroy(sp_stage *stage);

// The stage owns it.
sp_renderer *sp_stage_renderer(sp_stage *stage);

// Draws a frame of `trace`, built with instances and particles, and the SP_OVERLAY_ bits asked for.
// sp_director_view gives the shot's view, and the trace its anchor and start. Leaves the shot's
// framebuffer bound.
bool sp_stage_draw(sp_stage *stage, sp_trace *trace, const sp_frame *frame, const sp_shot *shot,
                   unsigned overlays, char **error);
