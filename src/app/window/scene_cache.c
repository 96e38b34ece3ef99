#include "app/window/scene_cache.h"

#include <glad/gl.h>

void sp_scene_cache_clear(sp_scene_cache *cache) {
    glDeleteFramebuffers(1, &cache->shot.framebuffer);
    glDeleteRenderbuffers(1, &cache->buffer);
    *cache = (sp_scene_cache){0};
}

static bool same_size(sp_size a, sp_size b) {
    return a.width == b.width && a.height == b.height;
}

bool sp_scene_cache_shows(const sp_scene_cache *cache, const sp_shot *shot) {
    const sp_view *held = &cache->shot.view;
    return same_size(cache->shot.size, shot->size) && cache->shot.selected == shot->selected &&
           sp_vec3_equal(held->eye, shot->view.eye) &&
           sp_vec3_equal(held->target, shot->view.target) &&
           held->field_of_view == shot->view.field_of_view && held->plan == shot->view.plan;
}

static void resize(sp_scene_cache *cache, sp_size size) {
    sp_scene_cache_clear(cache);
    glGenRenderbuffers(1, &cache->buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, cache->buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
    glGenFramebuffers(1, &cache->shot.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, cache->shot.framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, cache->buffer);
}

bool sp_scene_cache_draw(sp_scene_cache *cache, sp_compositor *compositor, sp_trace *trace,
                         const sp_frame *frame, sp_shot shot, unsigned overlays, char **error) {
    if (!same_size(cache->shot.size, shot.size))
        resize(cache, shot.size);
    shot.framebuffer = cache->shot.framebuffer;
    cache->shot = shot;
    return sp_compositor_draw(compositor, trace, frame, &shot, overlays, error);
}

void sp_scene_cache_show(const sp_scene_cache *cache) {
    const sp_size size = cache->shot.size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, cache->shot.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
