#include "ui/stage.h"

#include "base/error.h"
#include "engine/trace_state.h"
#include "scene/layout.h"
#include "ui/overlay.h"

#include <glib.h>

struct sp_stage {
    sp_renderer *renderer;
    sp_canvas *canvas; // made on first use, as finding fonts takes time
};

bool sp_stage_parse_overlays(const char *list, unsigned *overlays, char **error) {
    static const struct {
        const char *name;
        unsigned bits;
    } choices[] = {{"clock", SP_OVERLAY_CLOCK},
                   {"legend", SP_OVERLAY_LEGEND},
                   {"stats", SP_OVERLAY_STATS},
                   {"labels", SP_OVERLAY_LABELS},
                   {"caption", SP_OVERLAY_CAPTION},
                   {"all", SP_OVERLAY_ALL},
                   {"none", 0}};
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    *overlays = 0;
    for (char **word = words; *word; word++) {
        size_t i = 0;
        while (g_ascii_strcasecmp(g_strstrip(*word), choices[i].name) != 0)
            if (++i == SP_COUNT_OF(choices))
                return sp_fail(error,
                               "there is no overlay \"%s\"; the overlays are clock, legend, stats, "
                               "labels, caption, all and none",
                               *word);
        *overlays |= choices[i].bits;
    }
    return true;
}

sp_stage *sp_stage_create(sp_quality quality, char **error) {
    sp_renderer *renderer = sp_renderer_create(quality, error);
    if (!renderer)
        return NULL;
    sp_stage *stage = sp_new_zeroed(sp_stage, 1);
    stage->renderer = renderer;
    return stage;
}

void sp_stage_destroy(sp_stage *stage) {
    if (!stage)
        return;
    sp_dispose(&stage->canvas, sp_canvas_destroy);
    sp_renderer_destroy(stage->renderer);
    free(stage);
}

sp_renderer *sp_stage_renderer(sp_stage *stage) {
    return stage->renderer;
}

static bool has_overlays(const sp_frame *frame, unsigned overlays) {
    bool any = overlays & SP_OVERLAY_CLOCK || frame->stat_count > 0 || *frame->caption ||
               frame->state_count > 0;
    for (size_t i = 0; i < frame->object_count && !any; i++)
        any = *frame->objects[i].label;
    return any && overlays != 0;
}

static sp_shot tied_to(sp_trace *trace, sp_shot shot) {
    sp_scene *scene = trace->scene;
    sp_lock_take(&scene->lock);
    shot.anchor = sp_layout_opening(scene)->anchor;
    shot.start = scene->clock.start;
    sp_lock_give(&scene->lock);
    return shot;
}

bool sp_stage_draw(sp_stage *stage, sp_trace *trace, const sp_frame *frame, const sp_shot *shot,
                   unsigned overlays, char **error) {
    const sp_shot anchored = tied_to(trace, *shot);
    if (!sp_renderer_draw(stage->renderer, frame, &anchored, error))
        return false;
    if (!has_overlays(frame, overlays))
        return true;
    if (!stage->canvas)
        stage->canvas = sp_canvas_create();
    sp_canvas *canvas = stage->canvas;
    sp_placed placed;
    do {
        sp_canvas_begin(canvas, shot->size, sp_overlay_scale(shot->size), &(sp_controls){0});
        sp_overlay_draw(canvas, &(sp_overlay){trace, frame, shot, overlays, canvas->bounds},
                        &placed);
    } while (!sp_canvas_end(canvas));
    sp_canvas_render(canvas);
    return true;
}
