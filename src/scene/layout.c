#include "scene/layout.h"

#include "scene/pose.h"

void sp_layout_point(sp_scene *scene, sp_vec3 point) {
    if (!sp_layout_is_open(scene))
        return;
    if (scene->low.x > scene->high.x)
        scene->anchor = point;
    scene->low = sp_vec3_min(scene->low, point);
    scene->high = sp_vec3_max(scene->high, point);
}

void sp_layout_polyline(sp_scene *scene, const sp_polyline *line) {
    for (uint32_t i = 0; i < line->count; i++)
        sp_layout_point(scene, line->points[i]);
}

static void take_in(sp_scene *scene, const sp_entity *entity, double lead) {
    const sp_pose pose = sp_pose_at(scene, entity, (sp_moment){scene->clock.now, lead});
    const sp_class *class = sp_class_at(scene, entity, scene->clock.now);
    if (!pose.placed)
        return;
    for (int corner = 0; class && corner < 8; corner++) {
        const sp_model *model = class->model;
        const sp_vec3 offset = {(corner & 1 ? model->high : model->low)[0],
                                (corner & 2 ? model->high : model->low)[1],
                                (corner & 4 ? model->high : model->low)[2]};
        sp_layout_point(scene, sp_to_world(&pose, offset));
    }
    // Particles that fall are taken to stop at the ground.
    const sp_vec3 reach = entity->live->reach;
    const double drop = fmin(reach.x, fmax(pose.position.y, 0));
    sp_layout_point(scene, sp_add(pose.position, (sp_vec3){reach.z, reach.y, reach.z}));
    sp_layout_point(scene, sp_subtract(pose.position, (sp_vec3){reach.z, drop, reach.z}));
}

void sp_layout_entity(sp_scene *scene, const sp_entity *entity) {
    if (!entity->live || !sp_layout_is_open(scene))
        return;
    take_in(scene, entity, 0);
    take_in(scene, entity, INFINITY);
}
