#include "scene/palette.h"

#include <limits.h>

enum { CHOSEN = 10, SPREAD = 64 }; // how many are chosen by hand, and how many are kept far apart
enum { LEVELS = 10, CANDIDATES = LEVELS * LEVELS * LEVELS, DARKEST = 90, LIGHTEST = 225 };

static const uint32_t chosen[CHOSEN] = {0x3D9BE9, 0xF2A93B, 0x4DBD74, 0xA884E0, 0x35C4C0,
                                        0xE879B0, 0xC9C94A, 0xB08968, 0x8FA0B3, 0xE5604D};

static int channel(uint32_t rgb, int number) {
    return (int)(rgb >> (16 - 8 * number) & 255);
}

// The squared distance, weighted roughly as the eye weighs red, green and blue.
static int contrast(uint32_t a, uint32_t b) {
    static const int weights[] = {3, 4, 2};
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += weights[i] * (channel(a, i) - channel(b, i)) * (channel(a, i) - channel(b, i));
    return sum;
}

static uint32_t candidate(uint32_t number) {
    const uint32_t steps =
        number / (LEVELS * LEVELS) << 16 | number / LEVELS % LEVELS << 8 | number % LEVELS;
    return 0x1E1E1E + 24 * steps;
}

// Each colour after the chosen ones is the candidate that is farthest from all before it.
static uint32_t spread_color(uint32_t number) {
    int nearest[CANDIDATES]; // 0 for a candidate that would not show on a card, or passes for text
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        const uint32_t rgb = candidate(i);
        const int luma = (3 * channel(rgb, 0) + 6 * channel(rgb, 1) + channel(rgb, 2)) / 10;
        nearest[i] = luma >= DARKEST && luma <= LIGHTEST ? INT_MAX : 0;
    }
    uint32_t farthest = 0;
    for (uint32_t earlier = 0; earlier < number; earlier++) {
        const uint32_t taken = earlier < CHOSEN ? chosen[earlier] : candidate(farthest);
        farthest = 0;
        for (uint32_t i = 0; i < CANDIDATES; i++) {
            const int distance = contrast(candidate(i), taken);
            nearest[i] = distance < nearest[i] ? distance : nearest[i];
            farthest = nearest[i] > nearest[farthest] ? i : farthest;
        }
    }
    return candidate(farthest);
}

// Multiplying by an odd number visits each of 2²¹ light colours before any comes again.
static uint32_t scattered_color(uint32_t number) {
    const uint32_t bits = number * 0x13C6EFU;
    return 0x606060 + ((bits >> 14 & 127) << 16 | (bits >> 7 & 127) << 8 | (bits & 127));
}

uint32_t sp_state_palette(uint32_t number) {
    return number < CHOSEN   ? chosen[number]
           : number < SPREAD ? spread_color(number)
                             : scattered_color(number);
}
