#include "scene/curves.h"

#include "base/instant.h"
#include "base/map.h"
#include "base/random.h"

enum {
    MOST_STEPS = 256,     // in one curve
    MOST_SHARED = 1 << 14 // in the table, which then starts afresh, so that it stays small
};

// In seconds from the curve's start. The struct has no padding, as its bytes are compared.
typedef struct step_timing {
    double start, end;
    uint64_t flags;
} step_timing;

// Step i goes from value i to value i + 1. Cycles that differ only in their poses share `steps`.
struct sp_curve {
    const step_timing *steps;
    uint64_t count;
    double values[];
};

typedef struct byte_span {
    const void *bytes;
    size_t size;
} byte_span;

struct sp_shared_bytes {
    uint64_t key;
    byte_span value;
};

void sp_curve_table_release(sp_curve_table *table) {
    hmfree(table->by_hash);
    sp_arena_release(&table->arena);
}

// Weaker than sp_hash_bytes but quicker, and the size is a whole number of words.
static uint64_t checksum_of(const char *bytes, size_t size) {
    uint64_t sum = size;
    for (size_t at = 0; at < size; at += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        sum = (sum << 7 | sum >> 57) + word;
    }
    return sp_hash_word(0, sum);
}

// A lasting copy of some bytes, which is an earlier copy if the table has an equal one.
static const void *shared_copy(sp_curve_table *table, const void *bytes, size_t size) {
    const uint64_t hash = checksum_of(bytes, size);
    const byte_span known = hmget(table->by_hash, hash);
    if (known.size == size && memcmp(known.bytes, bytes, size) == 0)
        return known.bytes;
    if (hmlen(table->by_hash) >= MOST_SHARED)
        hmfree(table->by_hash);
    const byte_span copy = {sp_arena_copy(&table->arena, bytes, size), size};
    hmput(table->by_hash, hash, copy);
    return copy.bytes;
}

static bool is_plain(const sp_segment *segment) {
    return (segment->flags & ~(uint32_t)(SP_EASED | SP_CONTINUES)) == 0;
}

static bool continues(const sp_segment *step, const sp_segment *before) {
    return step->flags & SP_CONTINUES && is_plain(step) && is_plain(before) &&
           step->source == before->source && step->from == before->to &&
           signbit(step->from) == signbit(before->to);
}

// NULL if a step's time would not unpack to the same bits.
static const sp_curve *curve_of(sp_curve_table *table, const sp_segment *steps, uint32_t count) {
    step_timing timings[MOST_STEPS];
    union {
        sp_curve curve;
        char room[sizeof(sp_curve) + (MOST_STEPS + 1) * sizeof(double)];
    } draft;
    const double start = steps->start;
    draft.curve.values[0] = steps->from;
    for (uint32_t i = 0; i < count; i++) {
        timings[i] = (step_timing){sp_instant(steps[i].start - start),
                                   sp_instant(steps[i].end - start), steps[i].flags};
        if (sp_instant(start + timings[i].start) != steps[i].start ||
            sp_instant(start + timings[i].end) != steps[i].end)
            return NULL;
        draft.curve.values[i + 1] = steps[i].to;
    }
    draft.curve.steps = shared_copy(table, timings, count * sizeof *timings);
    draft.curve.count = count;
    return shared_copy(table, &draft, sizeof(sp_curve) + (count + 1) * sizeof(double));
}

static double start_of_cycle(const sp_segment *packed, uint32_t cycle) {
    return cycle == 0 ? packed->start : sp_instant(packed->start + cycle * packed->period);
}

// Adds a packed cycle to the segment before, if the cycle is the next of that segment's.
static bool add_repetition(sp_segment *before, const sp_segment *cycle) {
    if (!(before->flags & SP_PACKED) || before->curve != cycle->curve ||
        before->source != cycle->source)
        return false;
    if (before->cycles == 1)
        before->period = sp_instant(cycle->start - before->start);
    if (start_of_cycle(before, before->cycles) != cycle->start)
        return false;
    before->cycles++;
    before->end = cycle->end;
    return true;
}

void sp_pack_steps(sp_curve_table *table, sp_track *track) {
    sp_segment *const last = sp_last(track);
    sp_segment *first = last;
    while (first > track->items && last - first + 1 < MOST_STEPS && continues(first, first - 1))
        first--;
    const sp_curve *curve =
        first < last ? curve_of(table, first, (uint32_t)(last - first + 1)) : NULL;
    if (!curve)
        return;
    *first = (sp_segment){.start = first->start,
                          .end = last->end,
                          .period = INFINITY,
                          .curve = curve,
                          .cycles = 1,
                          .source = first->source,
                          .flags = SP_PACKED};
    const bool repeats = first > track->items && add_repetition(first - 1, first);
    track->count = (uint32_t)(first - track->items) + !repeats;
}

// Division finds the cycle to within rounding; the cycles' own starts settle it.
static uint32_t cycle_at(const sp_segment *packed, double time) {
    uint32_t cycle = (uint32_t)fmin((time - packed->start) / packed->period, packed->cycles - 1);
    while (cycle > 0 && start_of_cycle(packed, cycle) > time)
        cycle--;
    while (cycle + 1 < packed->cycles && start_of_cycle(packed, cycle + 1) <= time)
        cycle++;
    return cycle;
}

sp_segment sp_unpack_step(const sp_segment *packed, double time, double *next) {
    const sp_curve *curve = packed->curve;
    const uint32_t cycle = cycle_at(packed, time);
    const double start = start_of_cycle(packed, cycle);
    *next = cycle + 1 < packed->cycles ? start_of_cycle(packed, cycle + 1) : INFINITY;
    uint64_t step = 0;
    for (uint64_t later = curve->count; later - step > 1;) {
        const uint64_t middle = (step + later) / 2;
        const double begins = sp_instant(start + curve->steps[middle].start);
        if (begins <= time) {
            step = middle;
        } else {
            later = middle;
            *next = begins;
        }
    }
    return (sp_segment){.start = sp_instant(start + curve->steps[step].start),
                        .end = sp_instant(start + curve->steps[step].end),
                        .from = curve->values[step],
                        .to = curve->values[step + 1],
                        .source = packed->source,
                        .flags = (uint32_t)curve->steps[step].flags};
}
