#include "clash/timers.h"

static bool is_sooner(sp_timer a, sp_timer b) {
    return a.time < b.time || (a.time == b.time && a.rank < b.rank);
}

void sp_timers_add(sp_timers *timers, sp_timer timer) {
    *sp_push(timers) = timer;
    sp_timer *heap = timers->items;
    uint32_t at = timers->count - 1;
    for (; at > 0 && is_sooner(timer, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = timer;
}

sp_timer sp_timers_take(sp_timers *timers) {
    const sp_timer last = *sp_last(timers);
    sp_timer *heap = timers->items;
    const sp_timer first = heap[0];
    const uint32_t count = --timers->count;
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && is_sooner(heap[child + 1], heap[child]);
        if (!is_sooner(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}
