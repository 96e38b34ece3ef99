#include "base/lifetimes.h"

#include <math.h>

enum { BITS = 4, FANOUT = 1 << BITS };

void sp_lifetimes_release(sp_lifetimes *index) {
    sp_release(&index->starts);
    for (int level = 0; level < SP_LIFETIME_LEVELS; level++)
        sp_release(&index->ends[level]);
}

void sp_lifetimes_begin(sp_lifetimes *index, double start) {
    uint32_t number = index->starts.count;
    *sp_push(&index->starts) = start;
    for (int level = 0; level < SP_LIFETIME_LEVELS; level++, number >>= BITS) {
        if (number == index->ends[level].count)
            (void)sp_push(&index->ends[level]);
        index->ends[level].items[number] = INFINITY;
    }
}

void sp_lifetimes_end(sp_lifetimes *index, uint32_t number, double end) {
    for (int level = 0; level < SP_LIFETIME_LEVELS; level++, number >>= BITS) {
        double *ends = index->ends[level].items;
        if (ends[number] == end)
            return;
        ends[number] = end;
        const uint32_t first = number - number % FANOUT;
        for (uint32_t i = first; i < MIN(first + FANOUT, index->ends[level].count); i++)
            end = MAX(end, ends[i]);
    }
}

typedef struct lifetime_query {
    const sp_lifetimes *index;
    double time;
    uint32_t last; // the last lifetime to have started
    sp_indices *found;
} lifetime_query;

static void descend(const lifetime_query *query, int level, uint32_t first) {
    const uint32_t last = MIN(first + FANOUT - 1, query->last >> (BITS * level));
    for (uint32_t i = first; i <= last; i++) {
        if (query->index->ends[level].items[i] <= query->time)
            continue;
        if (level == 0)
            *sp_push(query->found) = i;
        else
            descend(query, level - 1, i * FANOUT);
    }
}

void sp_lifetimes_at(const sp_lifetimes *index, double time, sp_indices *found) {
    const uint32_t started = sp_count_until(&index->starts, time);
    found->count = 0;
    if (started > 0)
        descend(&(lifetime_query){index, time, started - 1, found}, SP_LIFETIME_LEVELS - 1, 0);
}
