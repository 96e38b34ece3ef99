// Finds the puddles near a place. The ground is cut into strips along x and along z, which repeat
// every SP_STRIPS, and each strip has the set of puddles that may reach into the strip.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/angles.h"

enum { SP_MOST_PUDDLES = 256, SP_PUDDLE_WORDS = SP_MOST_PUDDLES / 64, SP_STRIPS = 64 };

// A bit for each puddle.
typedef struct sp_puddle_set {
    uint64_t words[SP_PUDDLE_WORDS];
} sp_puddle_set;

// A puddle is entered again whenever it changes.
typedef struct sp_puddle_index {
    uint32_t count;   // puddles from this number on are not entered; 0 empties the index
    bool are_all_wet; // a search found no dry puddle, and none has been entered dry since
    sp_puddle_set strips[2][SP_STRIPS];
    double radii[SP_MOST_PUDDLES];
} sp_puddle_index;

// `number` is at most the index's count.
void sp_index_puddle(sp_puddle_index *index, uint32_t number, sp_vec3 centre, double radius);

// Every entered puddle whose edge is within a distance of a point, and perhaps others.
sp_puddle_set sp_puddles_near(const sp_puddle_index *index, sp_vec3 point, double distance);

// Removes and returns the lowest number in a set, or SP_MOST_PUDDLES if the set is empty.
static inline uint32_t sp_take_first_puddle(sp_puddle_set *set) {
    for (uint32_t i = 0; i < SP_PUDDLE_WORDS; i++) {
        const uint64_t word = set->words[i];
        if (word == 0)
            continue;
        set->words[i] = word & (word - 1);
        return 64 * i + (uint32_t)__builtin_ctzll(word);
    }
    return SP_MOST_PUDDLES;
}
