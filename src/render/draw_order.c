#include "render/draw_order.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

static uint32_t differing_bits(const sp_draw_order *order) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < order->entries.count; i++)
        bits |= order->entries.items[i].key ^ order->entries.items[0].key;
    return bits;
}

static void sort_by_digit(sp_draw_order *order, int shift) {
    const sp_draw_key *from = order->entries.items;
    const uint32_t count = order->entries.count;
    uint32_t starts[DIGIT_VALUES + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGIT_VALUES + 1]++;
    for (int digit = 1; digit < DIGIT_VALUES; digit++)
        starts[digit] += starts[digit - 1];
    sp_draw_key *to = order->scratch.items;
    for (uint32_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
    order->scratch.count = count;
    *order = (sp_draw_order){.entries = order->scratch, .scratch = order->entries};
}

void sp_order_sort(sp_draw_order *order) {
    sp_reserve(&order->scratch, order->entries.count);
    const uint32_t differing = differing_bits(order);
    for (int shift = 0; shift < 32; shift += DIGIT_BITS)
        if ((differing >> shift) % DIGIT_VALUES != 0)
            sort_by_digit(order, shift);
}

void sp_order_release(sp_draw_order *order) {
    sp_release(&order->entries);
    sp_release(&order->scratch);
}
