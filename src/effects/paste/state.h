// A paste at one whole step. Its particles are kept in pages, in order of birth, and copies of a
// state share each page until one of them changes it. So a checkpoint costs what is awake.
#pragma once

#include "effects/paste/kernel/kernel.h"

enum { SP_PAGE = 256 };

typedef enum sp_paste_status { SP_PASTE_DEAD, SP_PASTE_AWAKE, SP_PASTE_ASLEEP } sp_paste_status;

// What a particle keeps all its life, and where it sleeps.
typedef struct sp_paste_grain {
    double born, dies;
    float position[3]; // from its page's origin, while it is asleep
    float size, variety, color[3];
    uint32_t birth; // the number of its at-birth settings
    sp_paste_status status;
} sp_paste_grain;

// What holds for some particles that are not gone.
typedef struct sp_extremes {
    double next_death;
    float smallest, largest;
} sp_extremes;

#define SP_NO_EXTREMES ((sp_extremes){INFINITY, INFINITY, 0})

typedef struct sp_page_cache sp_page_cache;

typedef struct sp_page {
    uint32_t references;
    size_t *total_bytes;  // of the bytes in all pages
    sp_page_cache *cache; // how it looks, while the view holds it
    sp_vec3 origin;
    sp_extremes extremes;
    float low[3], high[3]; // around all that have slept in it
    uint32_t count, alive, asleep;
    sp_paste_grain grains[SP_PAGE];
} sp_page;

typedef SP_ARRAY(sp_page *) sp_pages;
typedef SP_ARRAY(sp_mass) sp_masses;

typedef struct sp_paste_state {
    int64_t step;        // in SP_PASTE_TICKs
    int64_t work;        // how many of those it has gone through without skipping
    int64_t idle_ticks;  // if nothing stirred in the last step, the length of that step; else 0
    int64_t last_active; // the last step in which one was born, woke, or was felt to have a support
    sp_vec3 origin;
    int64_t origin_step;  // when that was chosen
    uint64_t static_hash; // a digest of the rules, and of the surfaces and sinks that were still
    sp_extremes extremes;
    sp_pages pages; // NULL where all are gone
    uint32_t first_page;
    sp_masses awake;
} sp_paste_state;

#define SP_NEW_PASTE ((sp_paste_state){.extremes = SP_NO_EXTREMES})

sp_paste_state sp_paste_state_copy(const sp_paste_state *state);
void sp_paste_state_release(sp_paste_state *state);

// Beside those of its pages.
size_t sp_paste_state_bytes(const sp_paste_state *state);

sp_page *sp_page_retain(sp_page *page);
void sp_page_release(sp_page *page);

// NULL if there is none of this number.
static inline sp_page *sp_page_numbered(const sp_paste_state *state, uint32_t page) {
    const uint32_t place = page - state->first_page;
    return place < state->pages.count ? state->pages.items[place] : NULL;
}

// The page of a particle that is not gone.
static inline sp_page *sp_page_of(const sp_paste_state *state, uint32_t number) {
    return state->pages.items[number / SP_PAGE - state->first_page];
}

// Likewise, as this state's own, to change.
sp_page *sp_page_for_writing(sp_paste_state *state, uint32_t number);

// Adds a particle that is stirring, and returns its number.
uint32_t sp_paste_state_add(sp_paste_state *state, const sp_paste_grain *grain,
                            size_t *total_bytes);

// After some have gone: lets go of empty pages, and works out the extremes of those changed.
void sp_paste_state_compact(sp_paste_state *state);

// Adds the way from one origin to another to a place.
static inline void sp_shift(float shifted[3], const float place[3], sp_vec3 from, sp_vec3 to) {
    sp_vec3_store_floats(shifted,
                         sp_add((sp_vec3){place[0], place[1], place[2]}, sp_subtract(from, to)));
}
