#include "assets/joints.h"

#include "base/macros.h"
#include "base/names.h"

#include <math.h>
#include <string.h>

// The joints of parts that have a bundled machine's names, and declare no joint of their own.
static const struct {
    const char *name;
    sp_tool tool;
    sp_joint joint;
} usual_joints[] = {{"cab", SP_TOOL_BUCKET, {SP_JOINT_HOR, -INFINITY, INFINITY}},
                    {"boom", SP_TOOL_BUCKET, {SP_JOINT_VERT, -INFINITY, INFINITY}},
                    {"stick", SP_TOOL_BUCKET, {SP_JOINT_VERT, -INFINITY, INFINITY}},
                    {"arms", SP_TOOL_BUCKET, {SP_JOINT_VERT, -10, 85}},
                    {"bucket", SP_TOOL_BUCKET, {SP_JOINT_VERT, -INFINITY, INFINITY}},
                    {"jib", SP_TOOL_HOOK, {SP_JOINT_HOR, -INFINITY, INFINITY}},
                    {"trolley", SP_TOOL_HOOK, {SP_JOINT_SLIDE, -INFINITY, INFINITY}},
                    {"cable", SP_TOOL_HOOK, {SP_JOINT_HOIST, 0, INFINITY}},
                    {"turret", SP_TOOL_OUTLET, {SP_JOINT_HOR, -INFINITY, INFINITY}},
                    {"boom1", SP_TOOL_OUTLET, {SP_JOINT_VERT, -INFINITY, INFINITY}},
                    {"boom2", SP_TOOL_OUTLET, {SP_JOINT_VERT, -INFINITY, INFINITY}},
                    {"boom3", SP_TOOL_OUTLET, {SP_JOINT_VERT, -INFINITY, INFINITY}},
                    {"boom4", SP_TOOL_OUTLET, {SP_JOINT_VERT, -INFINITY, INFINITY}},
                    {"boom5", SP_TOOL_OUTLET, {SP_JOINT_VERT, -INFINITY, INFINITY}},
                    {"hose", SP_TOOL_OUTLET, {SP_JOINT_HOIST, 0, INFINITY}},
                    {"bed", SP_TOOL_BED, {SP_JOINT_VERT, -INFINITY, INFINITY}}};

// A crane with no jib slews and luffs by an excavator's names.
static bool has_excavator_name(const sp_model *model, const sp_part *part, sp_tool tool) {
    return tool == SP_TOOL_HOOK &&
           (strcmp(part->name, "cab") == 0 || strcmp(part->name, "boom") == 0) &&
           sp_names_find(model->part_numbers, sp_slice_of("jib")) == SP_NOT_FOUND;
}

sp_joint sp_joint_of(const sp_model *model, const sp_part *part, sp_tool tool) {
    const sp_tool named_for = has_excavator_name(model, part, tool) ? SP_TOOL_BUCKET : tool;
    for (size_t i = 0; part->joint.kind == SP_JOINT_NONE && i < SP_COUNT_OF(usual_joints); i++)
        if (usual_joints[i].tool == named_for && strcmp(usual_joints[i].name, part->name) == 0)
            return usual_joints[i].joint;
    return part->joint;
}

void sp_find_crane_parts(sp_model *model) {
    const uint32_t hook = sp_names_find(model->part_numbers, sp_slice_of("hook"));
    if (hook == SP_NOT_FOUND)
        return;
    int first = 0; // the joint that carries the others
    for (int node = (int)hook; node > 0; node = model->parts[node].parent)
        if (sp_joint_of(model, &model->parts[node], SP_TOOL_HOOK).kind != SP_JOINT_NONE)
            first = node;
    if (first > 0 && sp_joint_of(model, &model->parts[first], SP_TOOL_HOOK).kind == SP_JOINT_HOR) {
        model->crane_hook = (int)hook;
        model->crane_slewing = first;
    }
}
