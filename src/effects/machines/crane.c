#include "effects/machines/cycle.h"
#include "effects/machines/machines.h"
#include "scene/drive.h"
#include "trace/parser.h"

enum { JIB, TROLLEY, CABLE, HOOK, PARTS };
enum { CRANE, POINT, DURATION };

// In the crane's own frame.
typedef struct working_range {
    double nearest, furthest, highest;
} working_range;

static working_range range_of(const sp_part *const *parts) {
    const double trolley = parts[TROLLEY]->high[0];
    // The trolley stops clear of the mast, and the hook block clear of the trolley.
    return (working_range){2 * trolley, parts[JIB]->high[0] - trolley,
                           parts[CABLE]->pivot[1] - parts[HOOK]->high[1]};
}

static bool can_reach(const sp_call *call, const sp_part *const *parts, double radius,
                      double height) {
    const working_range range = range_of(parts);
    const sp_entity *crane = call->scene->current.subject;
    if (radius >= range.nearest && radius <= range.furthest && height <= range.highest)
        return true;
    const sp_vec3 scale = sp_local_now(call->scene, crane).scale;
    const sp_units units = sp_parser_units(call->parser);
    sp_reject(call, &call->args[POINT], SP_CODE_OUT_OF_REACH,
              "the point is out of reach: it is %.1f %s from the mast and %.1f %s up, and '%s' "
              "works from %.1f to %.1f %s out and up to %.1f %s",
              SP_LENGTH(units, radius * scale.x), SP_LENGTH(units, height * scale.y), crane->name,
              range.nearest * scale.x / units.length, SP_LENGTH(units, range.furthest * scale.x),
              SP_LENGTH(units, range.highest * scale.y));
    return false;
}

void sp_crane_hook_to(sp_call *call) {
    static const char *const names[] = {"jib", "trolley", "cable", "hook", NULL};
    sp_scene *scene = call->scene;
    sp_entity *crane = scene->current.subject;
    const sp_part *parts[PARTS];
    if (!sp_find_joints(call, "tower-crane", names, parts))
        return;
    const sp_pose pose = sp_pose_now(scene, crane);
    const sp_vec3 mast = sp_vec3_load(parts[JIB]->pivot);
    const sp_vec3 goal = sp_to_local(&pose, call->args[POINT].vector);
    const sp_vec3 out = sp_subtract(goal, mast);
    const double radius = sp_length_xz(out);
    if (!can_reach(call, parts, radius, goal.y))
        return;

    sp_entity *joints[PARTS];
    for (int i = 0; i < PARTS; i++)
        joints[i] = sp_scene_part(scene, crane, sp_slice_of(names[i]));
    sp_vec3 along = sp_subtract(sp_vec3_load(parts[HOOK]->pivot), mast);
    along.y = 0;
    const double top = parts[CABLE]->pivot[1];
    const double stretch = (top - goal.y) / fmax(top - parts[HOOK]->pivot[1], 1e-3);
    const sp_timing timing = {call->args[DURATION].number, SP_EASED};
    sp_drive_heading(scene, joints[JIB], sp_heading_of(out) - sp_heading_of(along), timing);
    sp_drive_position(scene, joints[TROLLEY],
                      sp_times(sp_normalize(along), radius - sp_length(along)), timing);
    sp_drive_scale(scene, joints[CABLE], (sp_vec3){1, stretch, 1}, timing);
}
