// The entry points that draw a page's first trace.
#include "web/web.h"

#include "render/renderer.h"
#include "ui/auto_camera.h"

#include <emscripten/html5.h>
#include <math.h>

static sp_renderer *renderer;
static char *failure;

// Gives NULL, or the reason for failing.
SP_ENTRY const char *sp_web_start_gl(sp_quality quality) {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    attributes.alpha = attributes.depth = attributes.antialias = false;
    const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context =
        emscripten_webgl_create_context("#picture", &attributes);
    if (!context)
        return "This page needs WebGL 2, which this browser lacks or has turned off.";
    emscripten_webgl_make_context_current(context);
    renderer = sp_renderer_create(quality, &failure);
    return failure;
}

// Call this before the traces are closed.
SP_ENTRY void sp_web_clear_picture(void) {
    if (renderer)
        sp_renderer_clear_caches(renderer);
}

SP_ENTRY double sp_web_prepare_picture(double seconds, double budget) {
    return isnan(seconds) ? 1 : sp_player_prepare(sp_web_trace_at(0)->player, seconds, budget);
}

// NAN seconds are the trace's start. Gives NULL, or the reason for failing.
SP_ENTRY const char *sp_web_draw(double seconds, int width, int height) {
    const sp_web_trace *web = sp_web_trace_at(0);
    const double start = sp_trace_progress(web->trace).start;
    const bool fine = sp_renderer_quality(renderer) == SP_QUALITY_HIGH;
    const sp_frame *frame =
        sp_player_frame(web->player, isnan(seconds) ? start : seconds,
                        SP_WITH_INSTANCES | SP_WITH_PARTICLES | (fine ? SP_WITH_DETAIL : 0));
    const sp_size size = {width, height};
    const sp_render_params params = {
        .view = sp_auto_camera_view(web->trace, frame, &(sp_framing){0}, size),
        .size = size,
        .selected = SP_NO_ID,
        .anchor = sp_trace_site_summary(web->trace).anchor,
        .start = start};
    sp_renderer_draw(renderer, frame, &params, &failure);
    return failure;
}
