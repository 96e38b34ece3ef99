// What every pass of one picture shares.
#pragma once

#include "base/jobs.h"
#include "render/mesh_info.h"
#include "render/programs.h"
#include "render/view.h"
#include "siteplay/frame.h"

typedef struct sp_draw_context {
    const sp_frame *frame;
    sp_camera camera;
    double level;    // the height of the ground plane
    double altitude; // of the eye, above the terrain or the ground plane
    sp_vec3 anchor;  // sp_render_params.anchor, on the ground plane
    double elapsed;  // since sp_render_params.start
    const char *selected_part;
    sp_id selected;
    const sp_id *clashing; // as in sp_render_params
    double cut_fill_range; // sp_render_params.cut_fill_range
    float shrink;          // as in sp_reduction
    const sp_quality_preset *preset;
    sp_programs *programs;
    sp_jobs *jobs;
} sp_draw_context;

// A world position relative to the eye, which floats can hold with no visible loss.
static inline sp_vec3 sp_from_eye(const sp_draw_context *context, const double position[3]) {
    return sp_subtract(sp_vec3_load(position), context->camera.eye);
}

static inline sp_vec3 sp_eye_from_anchor(const sp_draw_context *context) {
    return sp_subtract(context->camera.eye, context->anchor);
}

// About how many metres the view spans. Haze, soil and the range of shadows scale with this.
static inline double sp_view_scale(const sp_draw_context *context) {
    return MAX(context->camera.distance, context->altitude);
}

// A software driver shades vertices on the caller's thread, and starts its other threads on the
// pixels only when it is flushed. `waiting` counts the vertices since then.
static inline void sp_count_vertices(const sp_draw_context *context, uint32_t *waiting,
                                     uint32_t count) {
    enum { WORTH_A_FLUSH = 2000 };
    *waiting += count;
    if (*waiting >= WORTH_A_FLUSH && context->preset->uses_processor) {
        glFlush();
        *waiting = 0;
    }
}

// Converts 0 to 1 into a normalized byte.
static inline uint8_t sp_unorm8(float share) {
    return (uint8_t)(CLAMP(share, 0.0F, 1.0F) * 255 + 0.5F);
}

// Particles that are too scattered to make a surface are drawn as blobs.
static inline sp_look sp_look_drawn(const sp_fluid *fluid) {
    return fluid->look == SP_LOOK_SURFACE ? SP_LOOK_BLOB : fluid->look;
}

static inline bool sp_look_is_opaque(sp_look look) {
    return look == SP_LOOK_BLOB || look == SP_LOOK_GRAIN;
}
