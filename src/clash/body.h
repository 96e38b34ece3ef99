// A body is a part of an object, or several parts that move as one. Its life is a row of stages. In
// a stage nothing starts, stops or jumps, and the body is attached to the same things.
#pragma once

#include "clash/box_tree.h"
#include "clash/proximity.h"

static inline uint64_t sp_class_tag(uint32_t class) {
    return (uint64_t)1 << (SP_FIRST_CLASS_TAG + class % (64 - SP_FIRST_CLASS_TAG));
}

static inline uint64_t sp_tag_avoided_by(const sp_safety_rule *rule) {
    return rule->under ? SP_TAG_ATTACHED : sp_class_tag(rule->other_class);
}

typedef struct sp_body_spans sp_body_spans;

typedef struct sp_body {
    sp_box_entry entry;
    sp_object_node part;
    sp_mesh_tree *tree; // NULL for the stand-in that makes an object's bodies anew
    double born;        // when the object's parts were last sorted into bodies

    // The rest is about the present stage.
    sp_interval stage;
    double regrouping;                    // when the body gives way to others
    int moving_tracks;                    // of its carriers; 0 for a body that stands
    bool is_solid;                        // neither a stand-in nor demolished
    SP_ARRAY(const sp_entity *) carriers; // the objects and parts that place the body
    const sp_entity *crane;               // that moves the body, or NULL
    const sp_entity *load;                // the carrier that hangs from that crane, or NULL
    uint64_t is, avoids;                  // tags
    double reach;                         // the largest distance of the body's own rules
    sp_body_spans *spans;                 // NULL unless the body is in the broad phase
    sp_indices lasting_contacts;          // that end with the stage; see encounters.h
    uint64_t last_search;                 // that found the body
} sp_body;

typedef SP_ARRAY(sp_body *) sp_bodies;

// The meshes' trees, which bodies of one model share. All zeros is an empty table.
typedef struct sp_mesh_trees {
    struct sp_shared_tree *by_parts;
} sp_mesh_trees;

void sp_mesh_trees_release(sp_mesh_trees *trees);

// Each part of a model of many parts is a body, so that the broad phase sorts a building's
// elements.
static inline bool sp_has_many_parts(const sp_model *model) {
    return model->part_count > SP_MOST_JOINED_PARTS / 2;
}

// Adds the bodies that an object has from `time` until sp_regrouping_time.
void sp_make_bodies(const sp_scene *scene, sp_mesh_trees *trees, const sp_entity *object,
                    double time, sp_bodies *made);

// When an object's bodies that were `born` at a time give way to others, or the object ends.
double sp_regrouping_time(const sp_scene *scene, const sp_entity *object, double born);

// Drop its spans first.
void sp_body_destroy(sp_body *body);

// Reads the stage that starts at `time`. An end at or past the live edge may yet come sooner.
void sp_body_read_stage(const sp_scene *scene, sp_body *body, double time);

// The sweep of a body while the motions in force at `since` last.
sp_swept_mesh sp_body_sweep(sp_sweeper *sweeper, const sp_body *body, double since,
                            sp_interval during);

bool sp_body_is_carried_by(const sp_body *body, const sp_entity *carrier);

static inline uint32_t sp_class_number(const sp_scene *scene, const sp_entity *object,
                                       double time) {
    return (uint32_t)(sp_class_at(scene, object, time) - scene->classes.items);
}
