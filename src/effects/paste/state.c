#include "effects/paste/state.h"

sp_page *sp_page_retain(sp_page *page) {
    if (page)
        page->references++;
    return page;
}

void sp_page_release(sp_page *page) {
    if (!page || --page->references > 0)
        return;
    *page->total_bytes -= sizeof *page;
    free(page);
}

sp_paste_state sp_paste_state_copy(const sp_paste_state *state) {
    sp_paste_state copy = *state;
    copy.pages.items = sp_duplicate(state->pages.items, state->pages.count * sizeof(sp_page *));
    copy.pages.capacity = copy.pages.count;
    copy.awake.items = sp_duplicate(state->awake.items, state->awake.count * sizeof(sp_mass));
    copy.awake.capacity = copy.awake.count;
    sp_each(page, &copy.pages) {
        sp_page_retain(*page);
    }
    return copy;
}

void sp_paste_state_release(sp_paste_state *state) {
    sp_each(page, &state->pages) {
        sp_page_release(*page);
    }
    sp_release(&state->pages);
    sp_release(&state->awake);
}

size_t sp_paste_state_bytes(const sp_paste_state *state) {
    return sizeof *state + state->pages.count * sizeof(sp_page *) +
           state->awake.count * sizeof(sp_mass);
}

sp_page *sp_page_for_writing(sp_paste_state *state, uint32_t number) {
    sp_page **page = &state->pages.items[number / SP_PAGE - state->first_page];
    if ((*page)->references > 1) {
        (*page)->references--;
        *page = sp_duplicate(*page, sizeof **page);
        (*page)->references = 1;
        (*page)->cache = NULL;
        *(*page)->total_bytes += sizeof **page;
    }
    return *page;
}

static void widen(sp_extremes *extremes, sp_extremes more) {
    extremes->next_death = MIN(extremes->next_death, more.next_death);
    extremes->smallest = MIN(extremes->smallest, more.smallest);
    extremes->largest = MAX(extremes->largest, more.largest);
}

static sp_extremes extremes_of(const sp_paste_grain *grain) {
    return (sp_extremes){grain->dies, grain->size, grain->size};
}

static void open_page(sp_paste_state *state, size_t *total_bytes) {
    sp_page *page = sp_new(sp_page, 1);
    *page = (sp_page){.references = 1,
                      .total_bytes = total_bytes,
                      .origin = state->origin,
                      .extremes = SP_NO_EXTREMES,
                      .low = {INFINITY, INFINITY, INFINITY},
                      .high = {-INFINITY, -INFINITY, -INFINITY}};
    *total_bytes += sizeof *page;
    *sp_push(&state->pages) = page;
}

uint32_t sp_paste_state_add(sp_paste_state *state, const sp_paste_grain *grain,
                            size_t *total_bytes) {
    const sp_page *last = state->pages.count > 0 ? *sp_last(&state->pages) : NULL;
    if (!last || last->count == SP_PAGE || !sp_vec3_equal(last->origin, state->origin))
        open_page(state, total_bytes);
    const uint32_t first = (state->first_page + state->pages.count - 1) * SP_PAGE;
    sp_page *page = sp_page_for_writing(state, first);
    page->grains[page->count] = *grain;
    page->alive++;
    widen(&page->extremes, extremes_of(grain));
    widen(&state->extremes, page->extremes);
    return first + page->count++;
}

// A page that has lost a particle is marked by a `largest` of 0, until it is measured again.
static void measure(sp_page *page) {
    page->extremes = SP_NO_EXTREMES;
    for (uint32_t i = 0; i < page->count; i++)
        if (page->grains[i].status != SP_PASTE_DEAD)
            widen(&page->extremes, extremes_of(&page->grains[i]));
}

void sp_paste_state_compact(sp_paste_state *state) {
    sp_pages *pages = &state->pages;
    state->extremes = SP_NO_EXTREMES;
    sp_each(page, pages) {
        if (*page && (*page)->alive == 0)
            sp_dispose(page, sp_page_release);
        if (*page && (*page)->extremes.largest == 0)
            measure(*page);
        if (*page)
            widen(&state->extremes, (*page)->extremes);
    }
    uint32_t gone = 0;
    while (gone < pages->count && !pages->items[gone])
        gone++;
    pages->count -= gone;
    if (gone > 0)
        memmove(pages->items, pages->items + gone, pages->count * sizeof(sp_page *));
    state->first_page = pages->count > 0 ? state->first_page + gone : 0;
}
