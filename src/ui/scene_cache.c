#include "ui/scene_cache.h"

void sp_scene_cache_clear(sp_scene_cache *cache) {
    sp_render_texture_release(&cache->buffer);
    *cache = (sp_scene_cache){0};
}

static bool same_size(sp_size a, sp_size b) {
    return a.width == b.width && a.height == b.height;
}

bool sp_scene_cache_holds(const sp_scene_cache *cache, const sp_runs *runs, const sp_panes *panes,
                          const sp_render_params *params) {
    const sp_view *held = &cache->params.view;
    const sp_rect last = panes->scenes[runs->count - 1];
    const sp_rect held_last = cache->panes.scenes[runs->count - 1];
    return same_size(cache->size, panes->whole) && same_size(cache->params.size, params->size) &&
           held_last.x == last.x && held_last.y == last.y && cache->current_run == runs->current &&
           cache->params.selected == params->selected &&
           cache->params.selected_part == params->selected_part &&
           cache->params.clashing == params->clashing &&
           cache->params.cut_fill_range == params->cut_fill_range &&
           sp_vec3_equal(held->eye, params->view.eye) &&
           sp_vec3_equal(held->target, params->view.target) &&
           held->field_of_view == params->view.field_of_view && held->plan == params->view.plan;
}

unsigned sp_scene_cache_fit(sp_scene_cache *cache, const sp_render_params *params) {
    const sp_size size = sp_drawn_size(params);
    if (same_size(cache->size, params->size) && same_size(cache->stored, size))
        return cache->buffer.framebuffer;
    sp_scene_cache_clear(cache);
    cache->size = params->size;
    cache->stored = size;
    sp_render_texture_create(&cache->buffer, size, GL_RGBA8);
    return cache->buffer.framebuffer;
}

bool sp_scene_cache_draw(sp_scene_cache *cache, sp_compositor *compositor, const sp_runs *runs,
                         const sp_panes *panes, sp_render_params params, unsigned overlays,
                         char **error) {
    // Of several panes, each is enlarged on its way to its place.
    const sp_render_params whole = {.size = panes->whole};
    params.framebuffer = sp_scene_cache_fit(cache, runs->count == 1 ? &params : &whole);
    cache->params = params;
    cache->panes = *panes;
    cache->current_run = runs->current;
    return sp_compositor_draw_runs(compositor, runs, panes, &params, overlays, error);
}

void sp_scene_cache_copy(const sp_scene_cache *cache, unsigned framebuffer, int left, int bottom) {
    const sp_size size = cache->size;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, cache->buffer.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, cache->stored.width, cache->stored.height, left, bottom,
                      left + size.width, bottom + size.height, GL_COLOR_BUFFER_BIT,
                      same_size(size, cache->stored) ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

void sp_scene_cache_show(const sp_scene_cache *cache, sp_size screen) {
    if (!same_size(cache->size, screen)) {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClearColor(0, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    sp_scene_cache_copy(cache, 0, 0, screen.height - cache->size.height);
}
