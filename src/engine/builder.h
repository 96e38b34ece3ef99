// Builds a frame's objects, instances and story from the recording.
#pragma once

#include "effects/effect.h"

// A part of the model being drawn, with the paint and opacity inherited from its parent parts.
typedef struct sp_drawn_part {
    sp_pose pose;
    const float *paint;
    float opacity;
    bool is_posed;
    bool is_held; // a statement has moved it, or something is attached to it: its linkage rests
} sp_drawn_part;

// The arrays that a frame points into, kept from frame to frame. All zeros is empty.
typedef struct sp_builder {
    sp_indices alive;
    sp_objects objects;
    sp_poses poses; // of `objects`
    SP_ARRAY(sp_stat) object_stats, stats;
    SP_ARRAY(sp_state_time) state_times;
    SP_ARRAY(sp_state) states;
    SP_ARRAY(sp_road) roads;
    SP_ARRAY(sp_plan) plans;
    sp_instances instances;
    SP_ARRAY(sp_magnifier) magnifiers;
    SP_ARRAY(int) magnifier_of; // for each of `objects`
    SP_ARRAY(bool) carries;     // likewise: whether anything is attached to it
    SP_ARRAY(sp_drawn_part) parts;
} sp_builder;

// Each function sets its own fields of the frame. Times are the recording's. Instances need
// objects, and are added to the builder's.
void sp_build_objects(sp_builder *builder, const sp_scene *scene, double time, sp_frame *frame);
void sp_build_instances(sp_builder *builder, const sp_scene *scene, double time, sp_frame *frame);
void sp_build_story(sp_builder *builder, const sp_scene *scene, double time, sp_frame *frame);
