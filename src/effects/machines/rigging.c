#include "effects/machines/rigging.h"

#include "effects/effect.h"
#include "scene/drive.h"
#include "scene/motion_checker.h"
#include "trace/parser.h"

#define SLING_REACH 2.0    // metres that a load may be from where the hook expects it
#define SMALLEST_JUMP 0.01 // metres

static bool holds_load(const sp_scene *scene, const sp_lift *lift, double time) {
    return sp_exists_at(lift->load, time) &&
           sp_hook_of_slung(scene, lift->load, time) == lift->hook;
}

const sp_lift *sp_lift_at(const sp_scene *scene, const sp_hook_log *log, double time) {
    const uint32_t count = sp_count_until(&log->lifts, time);
    const sp_lift *lift = count > 0 ? log->lifts.items[count - 1].lift : NULL;
    return lift && holds_load(scene, lift, time) ? lift : NULL;
}

static sp_hook_log *log_of(const sp_scene *scene, const sp_entity *hook) {
    sp_machines_record *record = scene->effects->machines;
    for (uint32_t i = record->hooks.count; i-- > 0;)
        if (record->hooks.items[i]->hook == hook)
            return record->hooks.items[i];
    sp_hook_log *log = sp_new_zeroed(sp_hook_log, 1);
    log->hook = hook;
    return *sp_push(&record->hooks) = log;
}

void sp_release_hook_logs(sp_machines_record *record) {
    sp_each(log, &record->hooks) {
        sp_release(&(*log)->lifts);
        free(*log);
    }
    sp_release(&record->hooks);
}

void sp_clear_hook(sp_scene *scene, const sp_entity *hook, const sp_entity *kept) {
    const sp_lift *lift = sp_lift_at(scene, log_of(scene, hook), scene->clock.now);
    if (lift && lift->load != kept)
        sp_drive_position(scene, lift->load, sp_local_now(scene, lift->load).position, SP_OVER(0));
}

static void check_load_is_there(sp_scene *scene, const sp_lift *lift, double gap) {
    if (!scene->motion_checker || gap <= SLING_REACH)
        return;
    SP_AUTOFREE char *finding =
        sp_format("%s: '%s' has moved %.3g %s away before it is slung", lift->keyword,
                  lift->load->name, SP_LENGTH(sp_parser_units(scene->parser), gap));
    sp_report_finding(scene, &lift->place, sp_whole_object_of(lift->load)->id, SP_CODE_JUMP,
                      scene->clock.now, finding);
}

// A load that has moved since the statement is drawn in under the hook as it is hoisted.
static void sling(sp_scene *scene, sp_lift *lift, double seconds) {
    sp_entity *load = lift->load;
    const sp_pose pose = sp_pose_now(scene, load);
    const sp_vec3 hook = sp_pose_now(scene, lift->hook).position;
    const sp_vec3 offset = sp_apply_inverse(&pose.rotation, sp_subtract(pose.position, hook));
    const double gap = sp_distance(offset, lift->offset);
    check_load_is_there(scene, lift, gap);
    if (load->kind != SP_PART) {
        sp_drive_angles(scene, load, pose.angles);
        sp_set_parent(load, NULL);
        sp_leave_queues(scene, load);
    }
    sp_record_slung(scene, load, lift->hook, (sp_leg){offset, lift->offset},
                    (sp_timing){gap > SMALLEST_JUMP ? seconds : 0, SP_EASED});
    sp_hook_log *log = log_of(scene, lift->hook);
    *sp_push(&log->lifts) = (sp_dated_lift){scene->clock.now, lift};
}

static void turn(sp_scene *scene, const sp_lift *lift, double seconds) {
    if (lift->load->kind != SP_PART &&
        sp_wrap(sp_number_now(scene, lift->load, SP_HEADING) - lift->heading) != 0)
        sp_drive_heading(scene, lift->load, lift->heading, (sp_timing){seconds, SP_EASED});
}

static void let_go(sp_scene *scene, const sp_lift *lift, bool at_once) {
    sp_entity *load = lift->load;
    const sp_vec3 landing = load->kind == SP_PART ? (sp_vec3){0} : lift->landing;
    const bool jumps =
        at_once || sp_distance(sp_local_now(scene, load).position, landing) > SMALLEST_JUMP;
    if (scene->motion_checker)
        sp_checker_set_place(load, &lift->place);
    sp_drive_place(scene, load, NULL, landing, jumps ? SP_JUMPS : 0);
}

void sp_handle_load(sp_scene *scene, sp_entity *crane, const sp_work_cycle *cycle,
                    const sp_cycle_step *step) {
    sp_lift *lift = cycle->lift;
    const double now = scene->clock.now;
    if (step->action == SP_SLING_LOAD) {
        if (lift->load->live && !sp_moves_with(scene, crane, lift->load, now))
            sling(scene, lift, cycle->duration * (SP_HOISTED - step->from));
    } else if (holds_load(scene, lift, now)) {
        if (step->action == SP_TURN_LOAD)
            turn(scene, lift, cycle->duration * (SP_SWUNG - step->from));
        else
            let_go(scene, lift, cycle->duration == 0);
    }
}

static void set_channel_paused(sp_scene *scene, sp_entity *load, sp_channel channel, bool paused,
                               sp_remainder *left) {
    const double now = scene->clock.now;
    const sp_segment *motion = sp_segment_at(&load->tracks[channel], now);
    if (paused && motion && motion->end > now) {
        const double here = sp_segment_value(motion, now);
        *left = (sp_remainder){motion->to, motion->end - now};
        sp_retime(scene, load, channel, here, here, 0);
    } else if (!paused && motion && left->duration > 0) {
        sp_retime(scene, load, channel, sp_segment_value(motion, now), left->to, left->duration);
        left->duration = 0;
    }
}

void sp_set_lift_paused(sp_scene *scene, sp_lift *lift, bool paused) {
    if (!holds_load(scene, lift, scene->clock.now))
        return;
    set_channel_paused(scene, lift->load, SP_POSITION, paused, &lift->paused_position);
    set_channel_paused(scene, lift->load, SP_HEADING, paused, &lift->paused_heading);
}
