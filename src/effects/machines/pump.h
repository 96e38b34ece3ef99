// A concrete pump's legs, and the poses of its folding boom.
#pragma once

#include "effects/machines/cycle.h"

// The pose to solve from, so that the boom arches over its work whatever it did before.
sp_joint_values sp_arched_boom(const sp_chain *chain);

// Adds the steps that set the legs and unfold the boom toward `goal`, as far as they are needed.
void sp_plan_setting_up(const sp_scene *scene, const sp_entity *pump, const sp_joint_values *goal,
                        sp_work_cycle *cycle);
