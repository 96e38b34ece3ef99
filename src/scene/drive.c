#include "scene/drive.h"

#include "scene/lines.h"

void sp_leave_queues(sp_scene *scene, sp_entity *entity) {
    scene->entity_called_away(scene, entity);
    if (entity->live->line)
        sp_line_leave(scene, entity);
    else if (entity->live->queue)
        sp_queue_leave(scene, entity);
}

void sp_drive_position(sp_scene *scene, sp_entity *entity, sp_vec3 to, sp_timing timing) {
    const sp_vec3 from = sp_local_now(scene, entity).position;
    sp_leave_queues(scene, entity);
    sp_record_leg(scene, entity, (sp_leg){from, to}, timing);
}

void sp_drive_on_ground(sp_scene *scene, sp_entity *entity, sp_vec3 to, double duration) {
    const sp_track *track = &entity->tracks[SP_POSITION];
    const bool eases = track->count > 0 && !(sp_last(track)->flags & SP_ON_GROUND);
    const sp_local stood = eases ? sp_local_now(scene, entity) : (sp_local){0};
    scene->drapes = true;
    sp_drive_position(scene, entity, to, (sp_timing){duration, SP_ON_GROUND});
    if (stood.placed)
        sp_ease_in(scene, entity, &stood, duration);
}

void sp_drive_place(sp_scene *scene, sp_entity *entity, sp_entity *parent, sp_vec3 offset,
                    uint32_t flags) {
    sp_set_parent(entity, parent);
    sp_leave_queues(scene, entity);
    sp_record_leg(scene, entity, (sp_leg){offset, offset}, (sp_timing){0, flags});
}

void sp_drive_path(sp_scene *scene, sp_entity *entity, sp_segment segment, double duration,
                   double blend) {
    sp_drive_detach(scene, entity);
    sp_leave_queues(scene, entity);
    sp_record_path(scene, entity, segment, duration, blend);
}
