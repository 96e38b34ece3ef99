#include "effects/machines/slings.h"

#include "siteplay/siteplay.h"

#define THICKNESS 0.06       // metres
#define SHARE_OF_LENGTH 0.04 // the most that a short sling's thickness may be

static const float sling_paint[4] = {0.16F, 0.17F, 0.18F, 1};

// The frame's pose, which follows a crane that floats.
static const sp_pose *pose_of(const sp_assembly *assembly, const sp_entity *entity) {
    const sp_object *object = sp_frame_object(assembly->frame, entity->id);
    return &assembly->poses->items[object - assembly->frame->objects];
}

static int magnifier_of(const sp_frame *frame, const sp_entity *crane) {
    for (size_t i = 0; i < frame->magnifier_count; i++)
        if (frame->magnifiers[i].object == crane->id)
            return (int)i;
    return -1;
}

// The axes that stretch the unit cylinder along a sling.
static sp_mat3 axes_along(sp_vec3 sling) {
    const double length = sp_length(sling);
    const double thickness = fmin(THICKNESS, SHARE_OF_LENGTH * length);
    const sp_mat3 turn = sp_rotation((sp_angles){sp_heading_of(sling), sp_pitch_of(sling) - 90, 0});
    return (sp_mat3){sp_times(turn.x, thickness), sp_times(turn.y, length),
                     sp_times(turn.z, thickness)};
}

static void draw_slings(const sp_assembly *assembly, const sp_lift *lift) {
    const sp_part *cylinder = assembly->scene->effects->machines->sling->parts;
    const sp_entity *crane = sp_whole_object_of(lift->hook);
    const sp_pose *hook = pose_of(assembly, lift->hook);
    const sp_pose *load = pose_of(assembly, lift->load);
    for (int i = 0; i < lift->sling_count && hook->placed && !hook->hidden && !load->hidden; i++) {
        const sp_vec3 end = sp_add(load->position, sp_apply(&load->rotation, lift->sling_ends[i]));
        sp_instance sling =
            sp_instance_of(cylinder, crane->id, end, axes_along(sp_subtract(hook->position, end)));
        memcpy(sling.paint, sling_paint, sizeof sling.paint);
        sling.opacity = sp_frame_object(assembly->frame, crane->id)->opacity;
        sling.magnifier = magnifier_of(assembly->frame, crane);
        if (sling.opacity > 0)
            *sp_push(assembly->instances) = sling;
    }
}

static void build(sp_simulator *self, const sp_assembly *assembly) {
    (void)self;
    if (!(assembly->extras & SP_WITH_INSTANCES))
        return;
    sp_each(log, &assembly->scene->effects->machines->hooks) {
        const sp_lift *lift = sp_lift_at(assembly->scene, *log, assembly->time);
        if (lift)
            draw_slings(assembly, lift);
    }
}

static void destroy(sp_simulator *self) {
    free(self);
}

sp_simulator *sp_create_sling_simulator(sp_resources resources) {
    (void)resources;
    sp_simulator *self = sp_new(sp_simulator, 1);
    *self = (sp_simulator){.build = build, .destroy = destroy};
    return self;
}
