// The steps of recent cycles, by what they were planned from, so that a cycle which repeats an
// earlier one is not solved again.
#pragma once

#include "effects/machines/cycle.h"

// All that a cycle's steps may depend on. Points are in the machine's frame; unused ones are zero.
typedef struct sp_plan_inputs {
    const sp_chain *chain;
    sp_joint_values start;
    sp_vec3 points[3];
    uint64_t comes_near; // a flag, as wide as the rest so that there is no padding
} sp_plan_inputs;

// Gives an empty cycle the steps that were kept for the same inputs, if there are any.
bool sp_recall_plan(const sp_scene *scene, const sp_plan_inputs *inputs, sp_work_cycle *cycle);
void sp_keep_plan(const sp_scene *scene, const sp_plan_inputs *inputs, const sp_work_cycle *cycle);

void sp_release_plans(sp_machines_record *record);
