#include "scene/platoon.h"

#include "scene/channels.h"

// What is left of a platoon's motion.
typedef struct platoon_motion {
    double velocity, distance, duration;
} platoon_motion;

double sp_member_distance(const sp_scene *scene, const sp_queue_member *member) {
    return sp_travel_at(scene, sp_last_travel(member->entity), SP_AT(scene->clock.now));
}

double sp_member_setback(const sp_queue_member *member) {
    return sp_queue_tree_ahead_of(&member->in_queue).length + member->clearance.fore;
}

sp_queue_member *sp_platoon_root(sp_queue_member *member) {
    return sp_queue_tree_root(&member->in_platoon)->member;
}

sp_queue_member *sp_platoon_head(sp_queue_member *member) {
    return sp_queue_tree_first(sp_queue_tree_root(&member->in_platoon))->member;
}

sp_queue_member *sp_platoon_tail(sp_queue_member *member) {
    return sp_queue_tree_last(sp_queue_tree_root(&member->in_platoon))->member;
}

static platoon_motion motion_of(const sp_scene *scene, const sp_queue_member *root) {
    const sp_segment *travel = sp_last_travel(root->entity);
    return (platoon_motion){root->velocity, travel->to - sp_member_distance(scene, root),
                            fmax(travel->end - scene->clock.now, 0)};
}

static void record_motion(sp_scene *scene, sp_queue_member *root, platoon_motion motion) {
    const double here = sp_member_distance(scene, root);
    root->velocity = motion.velocity;
    sp_retime(scene, root->entity, SP_POSITION, here, here + motion.distance, motion.duration);
}

// A split or a join gives new parents only to the members beside the cut, and to their ancestors.
static void record_parents(sp_scene *scene, const sp_queue_member *beside_cut) {
    for (const sp_queue_node *node = &beside_cut->in_platoon; node->parent; node = node->parent) {
        const sp_queue_member *leader = node->parent->member;
        const sp_segment *travel = sp_last_travel(node->member->entity);
        if (!(travel->flags & SP_FOLLOWS) || travel->leader != leader->entity->id)
            sp_drive_behind(scene, node->member->entity, leader->entity,
                            sp_member_setback(leader) - sp_member_setback(node->member));
    }
}

void sp_platoon_split(sp_scene *scene, sp_queue_member *head) {
    const sp_queue_node *tail = sp_queue_tree_previous(&head->in_platoon);
    if (!tail)
        return;
    sp_queue_member *root = sp_platoon_root(head);
    const platoon_motion motion = motion_of(scene, root);
    sp_queue_node *front = NULL;
    sp_queue_node *rear = NULL;
    sp_queue_tree_split(&root->in_platoon, sp_queue_tree_ahead_of(&head->in_platoon).count, &front,
                        &rear);
    record_motion(scene, sp_platoon_root(front == &root->in_platoon ? head : tail->member), motion);
    record_parents(scene, tail->member);
    record_parents(scene, head);
}

void sp_platoon_join(sp_scene *scene, sp_queue_member *tail, sp_queue_member *head) {
    sp_queue_member *front = sp_platoon_root(tail);
    sp_queue_member *rear = sp_platoon_root(head);
    if (sp_queue_tree_join(&front->in_platoon, &rear->in_platoon) == &rear->in_platoon)
        record_motion(scene, rear, motion_of(scene, front));
    record_parents(scene, tail);
    record_parents(scene, head);
}
