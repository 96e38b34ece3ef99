// Counter-based randomness: each draw is a hash of its purpose, so no draw depends on another.
#pragma once

#include <stdint.h>
#include <string.h>

// Folds a word into a key, with SplitMix64's finaliser.
static inline uint64_t sp_hash_word(uint64_t key, uint64_t word) {
    uint64_t bits = (key ^ word) + 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static inline uint64_t sp_hash_number(uint64_t key, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return sp_hash_word(key, bits);
}

// The bytes must include no padding.
static inline uint64_t sp_hash_bytes(uint64_t key, const void *bytes, size_t size) {
    const char *at = bytes;
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        key = sp_hash_word(key, word);
    }
    return size > 0 ? sp_hash_word(key, *(uint64_t *)memcpy(&word, at, size)) : key;
}

// NULL differs from every text, including "".
static inline uint64_t sp_hash_text(uint64_t key, const char *text) {
    if (!text)
        return sp_hash_word(key, UINT64_MAX);
    for (; *text; text++)
        key = sp_hash_word(key, (unsigned char)*text);
    return sp_hash_word(key, 0);
}

static inline uint64_t sp_hash_values(uint64_t hash, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = sp_hash_number(hash, values[i]);
    return hash;
}

#define SP_HASH_VALUES(hash, ...)                                                                  \
    sp_hash_values(hash, (const double[]){__VA_ARGS__},                                            \
                   sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
