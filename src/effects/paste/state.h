// A paste at one whole step. Particles are kept in pages, in order of birth, and the pages are
// copied on write. So a checkpoint's cost depends only on the particles that are awake.
#pragma once

#include "effects/paste/kernel/kernel.h"

enum { SP_PAGE = 256 };

typedef enum sp_paste_status { SP_PASTE_DEAD, SP_PASTE_AWAKE, SP_PASTE_ASLEEP } sp_paste_status;

// A particle's lifelong properties, and its position while it sleeps.
typedef struct sp_paste_grain {
    double born, dies;
    float position[3]; // from the page's origin; valid only while asleep
    float size, variety, color[3];
    uint32_t birth; // the index of the particle's sp_birth
    sp_paste_status status;
} sp_paste_grain;

// The extreme values among some living particles.
typedef struct sp_extremes {
    double next_death;
    float smallest, largest;
} sp_extremes;

#define SP_NO_EXTREMES ((sp_extremes){INFINITY, INFINITY, 0})

typedef struct sp_page_cache sp_page_cache;

typedef struct sp_page {
    uint32_t references;
    size_t *total_bytes;  // the counter of the bytes in all pages
    sp_page_cache *cache; // the page's particles for the frame, while the view holds the page
    sp_vec3 origin;
    sp_extremes extremes;
    float low[3], high[3]; // the bounds of all particles that have slept in the page
    uint32_t count, alive, asleep;
    sp_paste_grain grains[SP_PAGE];
} sp_page;

typedef SP_ARRAY(sp_page *) sp_pages;
typedef SP_ARRAY(sp_mass) sp_masses;

typedef struct sp_paste_state {
    int64_t step;        // in SP_PASTE_TICKs
    int64_t work;        // the ticks that were simulated, and not skipped
    int64_t idle_ticks;  // the length of the last step, if nothing moved in that step; else 0
    int64_t last_active; // the last step in which a mass was born, woke or had a support
    sp_vec3 origin;
    int64_t origin_step;  // when `origin` was chosen
    uint64_t static_hash; // a digest of the physics, and of the surfaces and sinks that were still
    sp_extremes extremes;
    sp_pages pages; // NULL where all of a page's particles are dead
    uint32_t first_page;
    sp_masses awake;
} sp_paste_state;

#define SP_NEW_PASTE ((sp_paste_state){.extremes = SP_NO_EXTREMES})

sp_paste_state sp_paste_state_copy(const sp_paste_state *state);
void sp_paste_state_release(sp_paste_state *state);

// The bytes of a state, without its pages.
size_t sp_paste_state_bytes(const sp_paste_state *state);

sp_page *sp_page_retain(sp_page *page);
void sp_page_release(sp_page *page);

// NULL if the state has no page of this number.
static inline sp_page *sp_page_numbered(const sp_paste_state *state, uint32_t page) {
    const uint32_t place = page - state->first_page;
    return place < state->pages.count ? state->pages.items[place] : NULL;
}

// The page of a living particle.
static inline sp_page *sp_page_of(const sp_paste_state *state, uint32_t number) {
    return state->pages.items[number / SP_PAGE - state->first_page];
}

static inline const sp_paste_grain *sp_grain_of(const sp_paste_state *state, uint32_t number) {
    return &sp_page_of(state, number)->grains[number % SP_PAGE];
}

// The page of a living particle, copied first if another state shares the page.
sp_page *sp_page_for_writing(sp_paste_state *state, uint32_t number);

// Adds an awake particle, and returns the particle's number.
uint32_t sp_paste_state_add(sp_paste_state *state, const sp_paste_grain *grain,
                            size_t *total_bytes);

// After deaths: releases the empty pages, and recomputes the extremes of the changed pages.
void sp_paste_state_compact(sp_paste_state *state);

// Converts a position from one origin to another.
static inline void sp_shift(float shifted[3], const float place[3], sp_vec3 from, sp_vec3 to) {
    sp_vec3_store_floats(shifted,
                         sp_add((sp_vec3){place[0], place[1], place[2]}, sp_subtract(from, to)));
}
