// Sliding, turning and scaling, each in the parent's frame.
#include "scene/drive.h"
#include "scene/references.h"
#include "scene/statements.h"

enum { OBJECT, GOAL, DURATION };

static sp_timing timing_of(const sp_call *call) {
    return SP_OVER(call->args[DURATION].number);
}

static sp_local subject_now(const sp_call *call) {
    return sp_local_now(call->scene, call->scene->current.subject);
}

static void slide_to(sp_call *call) {
    sp_drive_position(call->scene, call->scene->current.subject, call->args[GOAL].vector,
                      timing_of(call));
}

static void slide_by(sp_call *call) {
    call->args[GOAL].vector = sp_add(subject_now(call).position, call->args[GOAL].vector);
    slide_to(call);
}

// With no horizontal part to the direction, the heading stays.
static void face(const sp_call *call, sp_vec3 direction, sp_timing timing) {
    if (sp_length_xz(direction) > 1e-9)
        sp_drive_heading(call->scene, call->scene->current.subject, sp_heading_of(direction),
                         timing);
}

static void move_to(sp_call *call) {
    const sp_vec3 travel = sp_subtract(call->args[GOAL].vector, subject_now(call).position);
    face(call, travel, SP_OVER(0));
    slide_to(call);
    if (call->args[DURATION].number > 0)
        call->scene->current.subject->live->speed = sp_length(travel) / call->args[DURATION].number;
}

static void aim_at_point(sp_call *call) {
    const sp_pose pose = sp_pose_now(call->scene, call->scene->current.subject);
    const sp_mat3 own = sp_rotation(subject_now(call).angles);
    const sp_vec3 in_world = sp_subtract(call->args[GOAL].vector, pose.position);
    const bool has_frame = pose.parent != SP_NO_ID;
    face(call, has_frame ? sp_apply(&own, sp_apply_inverse(&pose.rotation, in_world)) : in_world,
         timing_of(call));
}

static void aim_at_object(sp_call *call) {
    const sp_entity *target = sp_entity_of(call->scene, &call->args[GOAL]);
    const sp_pose pose = sp_pose_now(call->scene, target);
    call->args[GOAL].vector = pose.position;
    if (pose.placed)
        aim_at_point(call);
    else
        sp_reject(call, &call->args[GOAL], SP_CODE_WRONG_OBJECT, "'%s' has not been placed",
                  target->name);
}

static sp_channel axis_of(const sp_call *call) {
    return (sp_channel)(SP_HEADING + call->args[GOAL].word);
}

static void rotate_to(sp_call *call) {
    sp_drive_number(call->scene, call->scene->current.subject, axis_of(call),
                    call->args[GOAL].number, timing_of(call));
}

static void rotate_by(sp_call *call) {
    call->args[GOAL].number +=
        sp_number_now(call->scene, call->scene->current.subject, axis_of(call));
    rotate_to(call);
}

static void set_heading(sp_call *call) {
    sp_drive_number(call->scene, call->scene->current.subject, SP_HEADING, call->args[GOAL].number,
                    SP_OVER(0));
}

static void set_pitch(sp_call *call) {
    sp_drive_number(call->scene, call->scene->current.subject, SP_PITCH, call->args[GOAL].number,
                    SP_OVER(0));
}

static void scale_to(sp_call *call) {
    const sp_vec3 to = call->args[GOAL].vector;
    if (fmax(fabs(to.x), fmax(fabs(to.y), fabs(to.z))) > SP_LARGEST)
        sp_reject(call, &call->args[GOAL], SP_CODE_LIMIT, "the scale would pass the limit of %g",
                  SP_LARGEST);
    else
        sp_drive_scale(call->scene, call->scene->current.subject, to, timing_of(call));
}

static void scale_by(sp_call *call) {
    call->args[GOAL].vector = sp_stretch(subject_now(call).scale, call->args[GOAL].vector);
    scale_to(call);
}

#define OBJ SP_VALUE("obj", sp_object_or_part)
#define TURN SP_NAMED("HOR|VERT|ROLL", "deg", sp_angle)
#define D SP_VALUE("d", sp_duration)

// clang-format off
static const sp_statement rows[] = {
    {"MOVETO", move_to, SP_MOTION, "Turns its heading to p at once, and goes straight there.",
     {OBJ, SP_VALUE("p", sp_point), D}},
    {"SLIDE", slide_by, SP_MOTION, "Moves by v, without turning.",
     {OBJ, SP_VALUE("v", sp_point), D}},
    {"TGTSLIDE", slide_to, SP_MOTION, "Moves to p, without turning. A part's p is from its rest pose.",
     {OBJ, SP_VALUE("p", sp_point), D}},
    {"ROTATE", rotate_by, SP_MOTION, "Turns its heading, pitch or roll by deg.", {OBJ, TURN, D}},
    {"TGTROTATE", rotate_to, SP_MOTION, "Turns it to deg, with no wrapping: 0 to 270 turns 270.",
     {OBJ, TURN, D}},
    {"HORIZORIENT", set_heading, SP_MOTION, "Sets its heading at once.",
     {OBJ, SP_VALUE("deg", sp_angle)}},
    {"VERTORIENT", set_pitch, SP_MOTION, "Sets its pitch at once.",
     {OBJ, SP_VALUE("deg", sp_angle)}},
    {"AIM", aim_at_point, SP_MOTION, "Turns its heading to a point in the world, the short way.",
     {OBJ, SP_VALUE("p", sp_point), D}},
    {"AIM", aim_at_object, SP_MOTION, "The same, to where another object is now.",
     {OBJ, SP_VALUE("target", sp_object_or_part), D}},
    {"SCALE", scale_by, SP_MOTION, "Multiplies its scale by v.",
     {OBJ, SP_VALUE("v", sp_factors), D}},
    {"TGTSCALE", scale_to, SP_MOTION, "Takes its scale to v.",
     {OBJ, SP_VALUE("v", sp_factors), D}},
};
// clang-format on

const sp_statement_group sp_motion_statements = SP_GROUP("Motion", rows);
