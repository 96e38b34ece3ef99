#include "scene/queue_tree.h"

#include <stddef.h>

static sp_queue_totals add(sp_queue_totals front, const sp_queue_totals *rear) {
    const double least = rear->least_front + front.length;
    const double most = rear->most_front + front.length;
    return (sp_queue_totals){front.count + rear->count, front.length + rear->length,
                             front.slowest < rear->slowest ? front.slowest : rear->slowest,
                             front.least_front > least ? front.least_front : least,
                             front.most_front < most ? front.most_front : most};
}

// Makes a node the parent of its two children, and updates its totals. The node becomes a root.
static sp_queue_node *adopt_children(sp_queue_node *node) {
    node->parent = NULL;
    node->subtree = node->own;
    if (node->ahead) {
        node->ahead->parent = node;
        node->subtree = add(node->ahead->subtree, &node->own);
    }
    if (node->behind) {
        node->behind->parent = node;
        node->subtree = add(node->subtree, &node->behind->subtree);
    }
    return node;
}

void sp_queue_tree_update(sp_queue_node *node) {
    for (sp_queue_node *parent = NULL; node; node = parent) {
        parent = node->parent;
        adopt_children(node);
    }
}

sp_queue_node *sp_queue_tree_join(sp_queue_node *front, sp_queue_node *rear) {
    if (!front || !rear)
        return front ? front : rear;
    if (front->priority > rear->priority) {
        front->behind = sp_queue_tree_join(front->behind, rear);
        return adopt_children(front);
    }
    rear->ahead = sp_queue_tree_join(front, rear->ahead);
    return adopt_children(rear);
}

void sp_queue_tree_split(sp_queue_node *root, uint32_t count, sp_queue_node **front,
                         sp_queue_node **rear) {
    if (!root) {
        *front = *rear = NULL;
        return;
    }
    const uint32_t ahead = root->ahead ? root->ahead->subtree.count : 0;
    if (count <= ahead) {
        sp_queue_tree_split(root->ahead, count, front, &root->ahead);
        *rear = adopt_children(root);
    } else {
        sp_queue_tree_split(root->behind, count - ahead - 1, &root->behind, rear);
        *front = adopt_children(root);
    }
}

sp_queue_node *sp_queue_tree_root(sp_queue_node *node) {
    while (node->parent)
        node = node->parent;
    return node;
}

sp_queue_node *sp_queue_tree_first(sp_queue_node *root) {
    while (root->ahead)
        root = root->ahead;
    return root;
}

sp_queue_node *sp_queue_tree_last(sp_queue_node *root) {
    while (root->behind)
        root = root->behind;
    return root;
}

sp_queue_node *sp_queue_tree_previous(const sp_queue_node *node) {
    if (node->ahead)
        return sp_queue_tree_last(node->ahead);
    while (node->parent && node->parent->ahead == node)
        node = node->parent;
    return node->parent;
}

sp_queue_node *sp_queue_tree_next(const sp_queue_node *node) {
    if (node->behind)
        return sp_queue_tree_first(node->behind);
    while (node->parent && node->parent->behind == node)
        node = node->parent;
    return node->parent;
}

sp_queue_totals sp_queue_tree_ahead_of(const sp_queue_node *node) {
    sp_queue_totals sum = {0};
    for (const sp_queue_node *above = node, *from = NULL; above;
         from = above, above = above->parent) {
        if (from && from == above->ahead)
            continue;
        sum.count += (from ? 1 : 0) + (above->ahead ? above->ahead->subtree.count : 0);
        sum.length +=
            (from ? above->own.length : 0) + (above->ahead ? above->ahead->subtree.length : 0);
    }
    return sum;
}

sp_queue_node *sp_queue_tree_first_slower(sp_queue_node *root, double speed) {
    if (root->ahead && root->ahead->subtree.slowest < speed)
        return sp_queue_tree_first_slower(root->ahead, speed);
    return root->own.slowest < speed || !root->behind
               ? root
               : sp_queue_tree_first_slower(root->behind, speed);
}
