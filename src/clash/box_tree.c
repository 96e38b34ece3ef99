#include "clash/box_tree.h"

enum { AXIS_BITS = 19, KEY_BITS = 128 };

// Puts two zeros after each of the low bits of a coordinate, in whole metres.
static uint64_t spread_bits(double coordinate) {
    const double metres = fabs(coordinate) < 1e15 ? floor(coordinate) : 0;
    uint64_t bits = (uint64_t)(int64_t)metres & ((1 << AXIS_BITS) - 1);
    bits = (bits | bits << 32) & 0x1F00000000FFFF;
    bits = (bits | bits << 16) & 0x1F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
}

static uint64_t key_of(const sp_tagged_box *box) {
    const sp_vec3 middle = sp_times(sp_add(box->low, box->high), 0.5);
    const double size = fmax(box->high.x - box->low.x, box->high.z - box->low.z);
    const uint64_t tier = (uint64_t)(ilogb(fmin(fmax(size, 4), 1e15)) / 2) * 2 + (box->avoids != 0);
    return tier << 3 * AXIS_BITS | spread_bits(middle.x) << 2 | spread_bits(middle.z) << 1 |
           spread_bits(middle.y);
}

static int bit_of(const sp_box_entry *entry, int bit) {
    return (int)(entry->key[bit / 64] >> (63 - bit % 64) & 1);
}

static int first_difference(const sp_box_entry *a, const sp_box_entry *b) {
    for (int word = 0; word < 2; word++)
        if (a->key[word] != b->key[word])
            return 64 * word + __builtin_clzll(a->key[word] ^ b->key[word]);
    return KEY_BITS;
}

static void refit(sp_box_entry *fork) {
    const sp_tagged_box *a = &fork->below[0]->box;
    const sp_tagged_box *b = &fork->below[1]->box;
    fork->box = (sp_tagged_box){sp_vec3_min(a->low, b->low), sp_vec3_max(a->high, b->high),
                                a->is | b->is, a->avoids | b->avoids, MAX(a->reach, b->reach)};
}

static sp_box_entry *with_entry(sp_box_entry *node, sp_box_entry *entry) {
    const int bit = first_difference(node, entry);
    if (bit < node->bit) {
        sp_box_entry fork = {.key = {entry->key[0], entry->key[1]}, .bit = bit};
        fork.below[bit_of(entry, bit)] = entry;
        fork.below[!bit_of(entry, bit)] = node;
        node = sp_duplicate(&fork, sizeof fork);
    } else {
        sp_box_entry **below = &node->below[bit_of(entry, node->bit)];
        *below = with_entry(*below, entry);
    }
    refit(node);
    return node;
}

void sp_box_tree_add(sp_box_entry **tree, sp_box_entry *entry, const sp_tagged_box *box,
                     uint64_t serial) {
    *entry = (sp_box_entry){.box = *box, .key = {key_of(box), serial}, .bit = KEY_BITS};
    *tree = *tree ? with_entry(*tree, entry) : entry;
}

void sp_box_tree_remove(sp_box_entry **tree, const sp_box_entry *entry) {
    sp_box_entry *node = *tree;
    if (node == entry) {
        *tree = NULL;
        return;
    }
    const int side = bit_of(entry, node->bit);
    if (node->below[side] == entry) {
        *tree = node->below[!side];
        free(node);
        return;
    }
    sp_box_tree_remove(&node->below[side], entry);
    refit(node);
}
