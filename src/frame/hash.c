// The digest of a frame: values in a fixed order, and never padding or an address.
#include "base/random.h"
#include "siteplay/frame.h"

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = sp_hash_number(hash, numbers[i]);
    return hash;
}

#define HASH_VALUES(hash, ...)                                                                     \
    hash_numbers(hash, (const double[]){__VA_ARGS__},                                              \
                 sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static uint64_t hash_stats(uint64_t hash, const sp_stat *stats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = sp_hash_text(sp_hash_text(hash, stats[i].name), stats[i].text);
        hash = sp_hash_text(HASH_VALUES(hash, stats[i].number), stats[i].unit);
    }
    return sp_hash_word(hash, count);
}

static uint64_t hash_object(uint64_t hash, const sp_object *object) {
    hash = sp_hash_text(sp_hash_text(hash, object->name), object->class_name);
    hash = sp_hash_text(sp_hash_text(hash, object->parent_name), object->label);
    hash = hash_numbers(hash_numbers(hash, object->position, 3), object->scale, 3);
    hash = HASH_VALUES(hash, object->visible, object->heading, object->pitch, object->roll,
                       object->state);
    hash = HASH_VALUES(hash, object->paint[0], object->paint[1], object->paint[2], object->paint[3],
                       object->opacity, object->rolled);
    for (size_t i = 0; i < object->state_time_count; i++)
        hash = HASH_VALUES(hash, object->state_times[i].state, object->state_times[i].seconds);
    return hash_stats(hash, object->stats, object->stat_count);
}

// A particle is six words. Each word has its own hash chain, so that the six run in parallel.
static uint64_t hash_batch(uint64_t hash, const sp_batch *batch) {
    enum { WORDS = 6 };
    _Static_assert(sizeof(sp_particle) == WORDS * sizeof(uint64_t), "a particle has no padding");
    uint64_t chains[WORDS] = {0};
    for (size_t i = 0; i < batch->count; i++) {
        uint64_t words[WORDS];
        memcpy(words, &batch->particles[i], sizeof words);
#pragma GCC unroll 6
        for (int w = 0; w < WORDS; w++)
            chains[w] = sp_hash_word(chains[w], words[w]);
    }
    for (int w = 0; w < WORDS; w++)
        hash = sp_hash_word(hash, chains[w]);
    return hash_numbers(hash, batch->origin, 3);
}

static uint64_t hash_fluid(uint64_t hash, const sp_fluid *fluid) {
    hash = HASH_VALUES(sp_hash_text(hash, fluid->name), (double)fluid->live, fluid->visible,
                       fluid->look, fluid->rate, fluid->restitution, fluid->friction);
    for (size_t i = 0; i < fluid->batch_count; i++)
        hash = hash_batch(hash, &fluid->batches[i]);
    return hash;
}

static uint64_t hash_story(uint64_t hash, const sp_frame *frame) {
    for (size_t i = 0; i < frame->state_count; i++) {
        const float *color = frame->states[i].color;
        hash = HASH_VALUES(sp_hash_text(hash, frame->states[i].name), color[0], color[1], color[2]);
    }
    for (size_t i = 0; i < frame->road_count; i++) {
        const sp_road *road = &frame->roads[i];
        hash = HASH_VALUES(sp_hash_text(hash, road->name), road->width, road->colored,
                           road->color[0], road->color[1], road->color[2], road->draped);
    }
    const sp_direction *direction = &frame->direction;
    hash = hash_numbers(hash_numbers(hash, direction->eye, 3), direction->target, 3);
    hash =
        HASH_VALUES(hash, direction->follow, (double)frame->plan_count, frame->rain, frame->snow);
    hash = sp_hash_text(hash_numbers(hash, frame->wind, 3), frame->caption);
    return hash_stats(hash, frame->stats, frame->stat_count);
}

uint64_t sp_frame_hash(const sp_frame *frame) {
    uint64_t hash = 0;
    for (size_t i = 0; i < frame->object_count; i++)
        hash = hash_object(hash, &frame->objects[i]);
    for (size_t i = 0; i < frame->fluid_count; i++)
        hash = hash_fluid(hash, &frame->fluids[i]);
    if (frame->terrain)
        hash = sp_hash_word(hash, frame->terrain->digest);
    return hash_story(sp_hash_word(hash, frame->effects_digest), frame);
}
