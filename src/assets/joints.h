// The joints that the names of a model's parts imply.
#pragma once

#include "siteplay/model.h"

// What a machine's chain of joints ends in.
typedef enum sp_tool { SP_TOOL_BUCKET, SP_TOOL_HOOK, SP_TOOL_BED, SP_TOOL_OUTLET } sp_tool;

// The joint that a part declares, or else the joint that its name implies in a chain to this tool.
sp_joint sp_joint_of(const sp_model *model, const sp_part *part, sp_tool tool);

// Sets `crane_hook` and `crane_slewing` of a model whose parts have been numbered, if it is a
// crane: one whose part `hook` slews.
void sp_find_crane_parts(sp_model *model);
