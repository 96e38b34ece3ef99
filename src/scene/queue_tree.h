// The members of a queue in order, as a treap: a binary tree that random priorities keep balanced.
// Each node sums up its subtree, so every function here takes a time that grows as log(members).
// A tree is known by its root, which is NULL for an empty one.
#pragma once

#include <stdint.h>

typedef struct sp_queue_member sp_queue_member;

// The totals of a run of neighbouring members.
typedef struct sp_queue_totals {
    uint32_t count;
    double length;  // the sum of the members' clearances
    double slowest; // the least of the members' speeds
    // The members' plans hold while the front of the run's slots stays between these distances.
    double least_front, most_front;
} sp_queue_totals;

typedef struct sp_queue_node {
    struct sp_queue_node *ahead, *behind, *parent;
    uint64_t priority; // a parent's is higher
    sp_queue_totals own, subtree;
    sp_queue_member *member;
} sp_queue_node;

// Brings the totals above a node up to date, after a change to its `own`.
void sp_queue_tree_update(sp_queue_node *node);

// Puts one tree behind another, and returns the root.
sp_queue_node *sp_queue_tree_join(sp_queue_node *front, sp_queue_node *rear);

// Cuts a tree after its first `count` nodes.
void sp_queue_tree_split(sp_queue_node *root, uint32_t count, sp_queue_node **front,
                         sp_queue_node **rear);

sp_queue_node *sp_queue_tree_root(sp_queue_node *node);
sp_queue_node *sp_queue_tree_first(sp_queue_node *root);
sp_queue_node *sp_queue_tree_last(sp_queue_node *root);

// A node's neighbours, or NULL at the ends.
sp_queue_node *sp_queue_tree_previous(const sp_queue_node *node);
sp_queue_node *sp_queue_tree_next(const sp_queue_node *node);

// The count and the length of all the nodes ahead of a node.
sp_queue_totals sp_queue_tree_ahead_of(const sp_queue_node *node);

// The first node whose speed is less than `speed`. There must be such a node.
sp_queue_node *sp_queue_tree_first_slower(sp_queue_node *root, double speed);
