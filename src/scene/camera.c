#include "scene/camera.h"

#include "scene/references.h"
#include "scene/statements.h"

static sp_camera_move move_at(const sp_scene *scene, double time) {
    const uint32_t count = sp_count_until(&scene->story.camera, time);
    return count > 0 ? scene->story.camera.items[count - 1] : (sp_camera_move){.follow = SP_NO_ID};
}

static sp_vec3 along(const sp_camera_move *move, const sp_leg *leg, double time) {
    const sp_segment glide = {.start = move->start, .end = move->end, .to = 1, .flags = SP_EASED};
    return sp_vec3_mix(leg->from, leg->to, sp_segment_value(&glide, time));
}

sp_direction sp_direction_at(const sp_scene *scene, double time) {
    const sp_camera_move move = move_at(scene, time);
    sp_direction direction = {.has_view = move.has_view, .follow = SP_NO_ID};
    if (move.has_view) {
        sp_vec3_store(direction.eye, along(&move, &move.eye, time));
        sp_vec3_store(direction.target, along(&move, &move.target, time));
    }
    if (move.follow != SP_NO_ID && sp_exists_at(scene->entities.items[move.follow], time))
        direction.follow = move.follow;
    return direction;
}

static bool check_view(const sp_call *call, const sp_value *eye, const sp_value *target) {
    if (sp_vec3_equal(eye->vector, target->vector))
        sp_reject(call, target, SP_CODE_BAD_ARGUMENT, "expected a target apart from the eye");
    return !sp_vec3_equal(eye->vector, target->vector);
}

static void aim_camera(sp_call *call) {
    enum { EYE, TARGET, DURATION };
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    if (!check_view(call, &args[EYE], &args[TARGET]))
        return;
    const double now = scene->clock.now;
    const sp_camera_move old = move_at(scene, now);
    // With no earlier view to glide from, the camera cuts to the new view.
    const double duration = old.has_view ? sp_number_or(&args[DURATION], 0) : 0;
    *sp_push(&scene->story.camera) =
        (sp_camera_move){.start = now,
                         .end = sp_clock_after(scene, duration),
                         .eye = {along(&old, &old.eye, now), args[EYE].vector},
                         .target = {along(&old, &old.target, now), args[TARGET].vector},
                         .has_view = true,
                         .follow = SP_NO_ID};
    sp_clock_note_busy(&scene->clock, sp_last(&scene->story.camera)->end);
}

static void follow(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_camera_move move = move_at(scene, scene->clock.now);
    move.start = move.end = scene->clock.now;
    move.follow = scene->current.subject ? scene->current.subject->id : SP_NO_ID;
    *sp_push(&scene->story.camera) = move;
}

static void add_viewpoint(sp_call *call) {
    sp_story *story = &call->scene->story;
    if (!sp_claim_name(call, &call->args[0], "a viewpoint", story->view_names) ||
        !check_view(call, &call->args[1], &call->args[2]))
        return;
    sp_viewpoint view = {.name = sp_keep_text(call->scene, call->args[0].text)};
    sp_vec3_store(view.eye, call->args[1].vector);
    sp_vec3_store(view.target, call->args[2].vector);
    sp_names_add(story->view_names, view.name, story->viewpoints.count);
    *sp_push(&story->viewpoints) = view;
}

#define VIEW SP_VALUE("eye", sp_point), SP_VALUE("target", sp_point)

// clang-format off
static const sp_statement rows[] = {
    {"CAMERA", aim_camera, 0, "Directs the camera until the user takes it, gliding there over d.",
     {VIEW, SP_MAYBE("d", sp_duration)}},
    {"FOLLOW", follow, 0, "Goes back to the last CAMERA.", {SP_WORD("NONE")}},
    {"FOLLOW", follow, 0, "Keeps the camera on an object, until the next CAMERA.",
     {SP_VALUE("obj", sp_object_or_part)}},
    {"VIEWPOINT", add_viewpoint, 0, "A named view, for the user and for --view.",
     {SP_VALUE("name", sp_name), VIEW}},
};
// clang-format on

const sp_statement_group sp_camera_statements = SP_GROUP("The camera", rows);
