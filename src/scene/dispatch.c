#include "scene/layout.h"
#include "scene/motion_checker.h"
#include "scene/references.h"
#include "scene/statements.h"

static sp_entity *subject_of(const sp_call *call) {
    const sp_type *type = call->row->parameters[0].type;
    if (type == &sp_object_or_part || type == &sp_whole_object || type == &sp_fluid_object)
        return sp_entity_of(call->scene, &call->args[0]);
    return NULL;
}

void sp_scene_run(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_current outer = scene->current;
    sp_entity *subject = subject_of(call);
    sp_layout_before_statement(scene);
    scene->current = (sp_current){.call = call, .subject = subject};
    if (subject && call->row->flags & SP_MOTION && subject->live->paused)
        sp_wait_for_resume(call);
    else if (subject && scene->motion_checker)
        sp_watch_statement(call);
    else
        call->row->run(call);
    sp_clock_count_statement(&scene->clock);
    sp_layout_after_statement(scene, subject);
    scene->clock.last_work = scene->clock.now;
    scene->current = outer;
}
