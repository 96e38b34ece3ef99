// The broad phase: a changing set of boxes, searched by place. It is a radix tree on the boxes'
// sizes and Morton codes, so its shape does not depend on the order in which the boxes arrive.
#pragma once

#include "base/array.h"
#include "base/vector.h"

// Tags for the broad phase. The bits above these stand for classes.
enum { SP_TAG_ANYTHING = 1, SP_TAG_ATTACHED = 2, SP_FIRST_CLASS_TAG = 2 };

// A box, with bits for what it holds and for what that must be kept from.
typedef struct sp_tagged_box {
    sp_vec3 low, high;
    uint64_t is, avoids;
    double reach; // how far off it must be kept, though SP_TAG_ANYTHING may touch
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

// Whether one box is within reach of another that avoids it. Whoever must keep out from under loads
// avoids them at every height. One branch for all the comparisons is quicker than seven that cannot
// be foreseen.
static inline bool sp_boxes_meet(const sp_tagged_box *a, const sp_tagged_box *b) {
    const uint64_t by_a = a->avoids & b->is;
    const uint64_t by_b = b->avoids & a->is;
    const double reach =
        MAX(a->reach * (by_a > SP_TAG_ANYTHING), b->reach * (by_b > SP_TAG_ANYTHING));
    const sp_vec3 gap = sp_vec3_max(sp_subtract(a->low, b->high), sp_subtract(b->low, a->high));
    return ((by_a | by_b) != 0) & (MAX(gap.x, gap.z) <= reach) &
           ((gap.y <= reach) | (((by_a | by_b) & SP_TAG_ATTACHED) != 0));
}
