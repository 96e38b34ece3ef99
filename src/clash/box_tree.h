// The broad phase: a changing set of boxes, searched by place. It is a radix tree on the boxes'
// sizes and Morton codes, so its shape does not depend on the order in which the boxes arrive.
#pragma once

#include "base/array.h"
#include "base/vector.h"

// A box, with bits for what it holds and for what that must be kept from.
typedef struct sp_tagged_box {
    sp_vec3 low, high;
    uint64_t is, avoids;
} sp_tagged_box;

// The first member of whatever the tree holds, or else a fork of the tree's own. NULL is an empty
// tree, and a tree is freed by removing its entries.
typedef struct sp_box_entry {
    sp_tagged_box box;             // of a fork, around all below it
    struct sp_box_entry *below[2]; // NULL for an entry
    uint64_t key[2];               // of a fork, that of any entry that has been below it
    int bit;                       // of a fork, the first in which the keys below it differ
} sp_box_entry;

// `serial` must differ between the entries of a tree.
void sp_box_tree_add(sp_box_entry **tree, sp_box_entry *entry, const sp_tagged_box *box,
                     uint64_t serial);
void sp_box_tree_remove(sp_box_entry **tree, const sp_box_entry *entry);

// Whether two boxes overlap, and one avoids what the other is. One branch for all the comparisons
// is quicker than seven that cannot be foreseen.
static inline bool sp_boxes_meet(const sp_tagged_box *a, const sp_tagged_box *b) {
    return (((a->is & b->avoids) | (b->is & a->avoids)) != 0) & (a->low.x <= b->high.x) &
           (b->low.x <= a->high.x) & (a->low.z <= b->high.z) & (b->low.z <= a->high.z) &
           (a->low.y <= b->high.y) & (b->low.y <= a->high.y);
}
