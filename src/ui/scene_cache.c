#include "ui/scene_cache.h"

#include "render/gl.h"

void sp_scene_cache_clear(sp_scene_cache *cache) {
    glDeleteFramebuffers(1, &cache->params.framebuffer);
    glDeleteRenderbuffers(1, &cache->buffer);
    *cache = (sp_scene_cache){0};
}

static bool same_size(sp_size a, sp_size b) {
    return a.width == b.width && a.height == b.height;
}

bool sp_scene_cache_holds(const sp_scene_cache *cache, const sp_render_params *params) {
    const sp_view *held = &cache->params.view;
    return same_size(cache->params.size, params->size) &&
           cache->params.selected == params->selected &&
           cache->params.selected_part == params->selected_part &&
           cache->params.clashing == params->clashing &&
           cache->params.cut_fill_range == params->cut_fill_range &&
           sp_vec3_equal(held->eye, params->view.eye) &&
           sp_vec3_equal(held->target, params->view.target) &&
           held->field_of_view == params->view.field_of_view && held->plan == params->view.plan;
}

static void resize_cache(sp_scene_cache *cache, sp_size size) {
    sp_scene_cache_clear(cache);
    glGenRenderbuffers(1, &cache->buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, cache->buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
    glGenFramebuffers(1, &cache->params.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, cache->params.framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, cache->buffer);
}

bool sp_scene_cache_draw(sp_scene_cache *cache, sp_compositor *compositor, sp_trace *trace,
                         const sp_frame *frame, sp_render_params params, unsigned overlays,
                         char **error) {
    if (!same_size(cache->params.size, params.size))
        resize_cache(cache, params.size);
    params.framebuffer = cache->params.framebuffer;
    cache->params = params;
    return sp_compositor_draw(compositor, trace, frame, &params, overlays, error);
}

void sp_scene_cache_show(const sp_scene_cache *cache, sp_size screen) {
    const sp_size size = cache->params.size;
    if (!same_size(size, screen)) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClearColor(0, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, cache->params.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, screen.height - size.height, size.width,
                      screen.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
