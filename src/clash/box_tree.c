#include "clash/box_tree.h"

#include "base/random.h"

enum { AXIS_BITS = 19 };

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

// Which side of `node` an entry belongs on.
static int side_of(const sp_box_entry *node, const sp_box_entry *entry) {
    return entry->key != node->key ? entry->key > node->key : entry->priority > node->priority;
}

static void include_box(sp_tagged_box *all, const sp_tagged_box *more) {
    *all = (sp_tagged_box){sp_vec3_min(all->low, more->low), sp_vec3_max(all->high, more->high),
                           all->is | more->is, all->avoids | more->avoids};
}

static sp_box_entry *refit(sp_box_entry *node) {
    node->all = node->box;
    for (int side = 0; side < 2; side++)
        if (node->below[side])
            include_box(&node->all, &node->below[side]->all);
    return node;
}

static sp_box_entry *with_entry(sp_box_entry *node, sp_box_entry *entry) {
    if (!node)
        return refit(entry);
    const int side = side_of(node, entry);
    sp_box_entry *child = node->below[side] = with_entry(node->below[side], entry);
    if (child->priority < node->priority) {
        include_box(&node->all, &entry->box);
        return node;
    }
    node->below[side] = child->below[!side];
    child->below[!side] = refit(node);
    return refit(child);
}

void sp_box_tree_add(sp_box_entry **tree, sp_box_entry *entry, const sp_tagged_box *box,
                     uint64_t serial) {
    *entry = (sp_box_entry){.box = *box, .key = key_of(box), .priority = sp_hash_word(0, serial)};
    *tree = with_entry(*tree, entry);
}

static sp_box_entry *join_trees(sp_box_entry *lower, sp_box_entry *upper) {
    if (!lower || !upper)
        return lower ? lower : upper;
    if (lower->priority > upper->priority) {
        lower->below[1] = join_trees(lower->below[1], upper);
        return refit(lower);
    }
    upper->below[0] = join_trees(lower, upper->below[0]);
    return refit(upper);
}

void sp_box_tree_remove(sp_box_entry **tree, const sp_box_entry *entry) {
    sp_box_entry *node = *tree;
    if (node == entry) {
        *tree = join_trees(node->below[0], node->below[1]);
        return;
    }
    sp_box_tree_remove(&node->below[side_of(node, entry)], entry);
    refit(node);
}

static bool boxes_meet(const sp_tagged_box *a, const sp_tagged_box *b) {
    return ((a->is & b->avoids) | (b->is & a->avoids)) && a->low.x <= b->high.x &&
           b->low.x <= a->high.x && a->low.z <= b->high.z && b->low.z <= a->high.z &&
           a->low.y <= b->high.y && b->low.y <= a->high.y;
}

bool sp_box_tree_search(sp_box_entry *tree, const sp_tagged_box *box, size_t most,
                        sp_box_entries *found) {
    for (; tree && boxes_meet(&tree->all, box); tree = tree->below[1]) {
        if (boxes_meet(&tree->box, box))
            *sp_push(found) = tree;
        if (found->count > most || !sp_box_tree_search(tree->below[0], box, most, found))
            return false;
    }
    return true;
}
