#include "effects/paste/view.h"

#include "base/random.h"

struct sp_page_cache {
    uint64_t frame_number; // of the last frame that showed the page
    uint64_t digest;
    bool ages;
    float low[3], high[3];   // around the sleepers
    uint8_t places[SP_PAGE]; // the index in `particles` of each of the page's grains
    sp_particle particles[];
};

// `age` is a share of the particle's life.
static void set_appearance(sp_particle *particle, const sp_paste_grain *grain,
                           const sp_birth *birth, double age) {
    const sp_aging *aging = &birth->aging;
    const sp_vec3 color = {grain->color[0], grain->color[1], grain->color[2]};
    sp_vec3_store_floats(particle->color,
                         sp_vec3_mix(color, aging->color, aging->recolors ? age : 0));
    particle->color[3] = (float)sp_mix(birth->alpha, aging->alpha, aging->fades ? age : 0);
    particle->size = (float)(grain->size * sp_mix(1, aging->growth, age));
}

static void apply_aging(const sp_page *page, const sp_birth *births, double time) {
    for (uint32_t i = 0; i < page->count; i++) {
        const sp_paste_grain *grain = &page->grains[i];
        if (grain->status != SP_PASTE_DEAD)
            set_appearance(&page->cache->particles[page->cache->places[i]], grain,
                           &births[grain->birth],
                           (time - grain->born) / (grain->dies - grain->born));
    }
}

static sp_page_cache *cache_of(const sp_page *page, const sp_birth *births) {
    sp_page_cache *cache =
        sp_reallocate(NULL, 1, sizeof *cache + page->alive * sizeof(sp_particle));
    *cache = (sp_page_cache){.low = {INFINITY, INFINITY, INFINITY},
                             .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0, count = 0; i < page->count; i++) {
        const sp_paste_grain *grain = &page->grains[i];
        if (grain->status == SP_PASTE_DEAD)
            continue;
        const sp_aging *aging = &births[grain->birth].aging;
        cache->ages |= aging->growth != 1 || aging->recolors || aging->fades;
        cache->places[i] = (uint8_t)count;
        sp_particle *particle = &cache->particles[count++];
        *particle = (sp_particle){.variety = grain->variety};
        set_appearance(particle, grain, &births[grain->birth], 0);
        if (grain->status != SP_PASTE_ASLEEP)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            particle->position[axis] = grain->position[axis];
            cache->low[axis] = MIN(cache->low[axis], grain->position[axis]);
            cache->high[axis] = MAX(cache->high[axis], grain->position[axis]);
        }
        cache->digest += sp_hash_bytes(i, particle, offsetof(sp_particle, velocity));
    }
    return cache;
}

static void release_pages(sp_pages *pages, uint64_t frame_number) {
    sp_each(page, pages) {
        if ((*page)->cache->frame_number != frame_number)
            sp_dispose(&(*page)->cache, free);
        sp_page_release(*page);
    }
    sp_release(pages);
}

void sp_paste_view_release(sp_paste_view *view) {
    release_pages(&view->shown, 0);
    sp_release(&view->batches);
}

static void retain_pages(sp_paste_view *view, const sp_paste_body *body) {
    sp_pages old = view->shown;
    view->shown = (sp_pages){0};
    view->frame_number++;
    sp_each(page, &body->state.pages) {
        if (!*page)
            continue;
        if (!(*page)->cache)
            (*page)->cache = cache_of(*page, body->system.record->births.items);
        (*page)->cache->frame_number = view->frame_number;
        *sp_push(&view->shown) = sp_page_retain(*page);
    }
    release_pages(&old, view->frame_number);
}

static void widen_bounds(sp_fluid *fluid, sp_vec3 origin, const float low[3], const float high[3]) {
    double from[3];
    sp_vec3_store(from, origin);
    for (int axis = 0; axis < 3; axis++) {
        fluid->low[axis] = MIN(fluid->low[axis], from[axis] + low[axis]);
        fluid->high[axis] = MAX(fluid->high[axis], from[axis] + high[axis]);
    }
}

// The digest is a sum, as the order of the awake masses means nothing.
static uint64_t show_awake(const sp_paste_state *state, sp_fluid *fluid) {
    _Static_assert(sizeof(sp_mass) == 14 * sizeof(float) + 2 * sizeof(double), "no padding");
    uint64_t digest = 0;
    sp_each(mass, &state->awake) {
        const sp_page *page = sp_page_of(state, mass->number);
        sp_particle *particle =
            &page->cache->particles[page->cache->places[mass->number % SP_PAGE]];
        sp_shift(particle->position, mass->position, state->origin, page->origin);
        memcpy(particle->velocity, mass->velocity, sizeof mass->velocity);
        widen_bounds(fluid, page->origin, particle->position, particle->position);
        digest += sp_hash_bytes(0, mass, sizeof *mass);
    }
    return digest;
}

// Batches that the fluid object had before it became paste are the oldest, and come first.
static void list_batches(sp_paste_view *view, const sp_paste_body *body, double time,
                         sp_fluid *fluid) {
    view->batches.count = 0;
    for (size_t i = 0; i < fluid->batch_count; i++)
        *sp_push(&view->batches) = fluid->batches[i];
    sp_each(page, &view->shown) {
        if ((*page)->cache->ages)
            apply_aging(*page, body->system.record->births.items, time);
        sp_batch *batch = sp_push(&view->batches);
        *batch = (sp_batch){.particles = (*page)->cache->particles, .count = (*page)->alive};
        sp_vec3_store(batch->origin, (*page)->origin);
    }
    fluid->batches = view->batches.items;
    fluid->batch_count = view->batches.count;
}

uint64_t sp_paste_show(sp_paste_view *view, const sp_paste_body *body, double time,
                       bool with_particles, sp_fluid *fluid) {
    retain_pages(view, body);
    if (view->shown.count == 0)
        return 0;
    for (int axis = 0; axis < 3 && fluid->live == 0; axis++) {
        fluid->low[axis] = INFINITY;
        fluid->high[axis] = -INFINITY;
    }
    uint64_t digest = show_awake(&body->state, fluid);
    sp_each(page, &view->shown) {
        widen_bounds(fluid, (*page)->origin, (*page)->cache->low, (*page)->cache->high);
        fluid->live += (*page)->alive;
        digest = sp_hash_word(digest, (*page)->cache->digest);
    }
    if (with_particles)
        list_batches(view, body, time, fluid);
    return digest;
}
