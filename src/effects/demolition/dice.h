// A run of random draws that depends only on its key.
#pragma once

#include "base/angles.h"
#include "base/random.h"

typedef struct sp_dice {
    uint64_t key;
} sp_dice;

static inline sp_dice sp_dice_for(uint64_t key, uint64_t purpose) {
    return (sp_dice){sp_hash_word(key, purpose)};
}

// C leaves the order of arguments and initialisers open, so roll only once in an expression.
static inline double sp_roll(sp_dice *dice, double low, double high) {
    dice->key = sp_hash_word(dice->key, 1);
    return low + (high - low) * ((double)(dice->key >> 11) * 0x1p-53);
}

// From -1 to 1 each way.
static inline sp_vec3 sp_roll_vector(sp_dice *dice) {
    const double x = sp_roll(dice, -1, 1);
    const double y = sp_roll(dice, -1, 1);
    return (sp_vec3){x, y, sp_roll(dice, -1, 1)};
}

static inline sp_vec3 sp_roll_level_direction(sp_dice *dice) {
    const sp_sine_cosine angle = sp_sincos(sp_roll(dice, 0, 360));
    return (sp_vec3){angle.cosine, 0, angle.sine};
}
