#include "app/window/backdrop.h"

#include <glad/gl.h>

void sp_backdrop_clear(sp_backdrop *backdrop) {
    glDeleteFramebuffers(1, &backdrop->shot.framebuffer);
    glDeleteRenderbuffers(1, &backdrop->buffer);
    *backdrop = (sp_backdrop){0};
}

static bool same_size(sp_size a, sp_size b) {
    return a.width == b.width && a.height == b.height;
}

bool sp_backdrop_shows(const sp_backdrop *backdrop, const sp_shot *shot) {
    const sp_view *held = &backdrop->shot.view;
    return same_size(backdrop->shot.size, shot->size) &&
           backdrop->shot.selected == shot->selected && sp_vec3_equal(held->eye, shot->view.eye) &&
           sp_vec3_equal(held->target, shot->view.target) &&
           held->field_of_view == shot->view.field_of_view && held->plan == shot->view.plan;
}

static void resize(sp_backdrop *backdrop, sp_size size) {
    sp_backdrop_clear(backdrop);
    glGenRenderbuffers(1, &backdrop->buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, backdrop->buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
    glGenFramebuffers(1, &backdrop->shot.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, backdrop->shot.framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              backdrop->buffer);
}

bool sp_backdrop_draw(sp_backdrop *backdrop, sp_stage *stage, sp_trace *trace,
                      const sp_frame *frame, sp_shot shot, unsigned overlays, char **error) {
    if (!same_size(backdrop->shot.size, shot.size))
        resize(backdrop, shot.size);
    shot.framebuffer = backdrop->shot.framebuffer;
    backdrop->shot = shot;
    return sp_stage_draw(stage, trace, frame, &shot, overlays, error);
}

void sp_backdrop_show(const sp_backdrop *backdrop) {
    const sp_size size = backdrop->shot.size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, backdrop->shot.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
